"""The manual's examples run, and show the output that they really give."""

import contextlib
import io
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")


def assert_shows(shown, printed):
    """What is shown was printed, in this order. `…` stands for any text, and spacing is free."""
    rest = " ".join(re.sub("─+", "─", printed).split())
    for piece in re.sub("─+", "─", shown).split("…"):
        piece = " ".join(piece.split())
        assert piece in rest, f"the manual shows\n{piece}\nbut the output is\n{printed}"
        rest = rest.partition(piece)[2] if piece else rest


def run_transcript(transcript):
    for entry in re.split(r"^\$ ", transcript.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, shown = entry.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        assert program == "pacspec", f"only pacspec is run from a console block: {command}"
        launcher = shutil.which(program, path=Path(sys.executable).parent)
        done = subprocess.run(
            [launcher, *arguments], capture_output=True, encoding="utf-8", timeout=600
        )
        assert done.returncode in (0, 1, 3) or "error: " in shown, f"{command}\n{done.stderr}"
        assert "Traceback" not in done.stderr, f"{command}\n{done.stderr}"
        assert_shows(shown, done.stderr + done.stdout if done.returncode == 2 else done.stdout)


@pytest.mark.medium
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.syspath_prepend(tmp_path)
    namespace = {"__name__": page.stem}
    with contextlib.chdir(tmp_path):
        for language, text in BLOCK.findall(page.read_text("utf-8")):
            if named := re.match(r"# file: (\S+)\n", text):
                Path(named[1]).write_text(text[named.end() :], "utf-8")
                # Another page may have imported its own file of this name.
                sys.modules.pop(Path(named[1]).stem, None)
            elif language == "python":
                with contextlib.redirect_stdout(printed := io.StringIO()):
                    exec(compile(text, page.name, "exec"), namespace)
            elif language == "output":
                assert_shows(text, printed.getvalue())
            elif language == "console":
                run_transcript(text)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "examples/README.md"], ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in LINK.findall(BLOCK.sub("", page.read_text("utf-8"))):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_catalogue_of_properties_is_current():
    generator = runpy.run_path(str(ROOT / "docs/catalogues/generate_properties.py"))
    assert generator["PAGE"].read_text("utf-8") == generator["page"]()
