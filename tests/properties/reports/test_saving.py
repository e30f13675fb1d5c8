import csv
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from properties.core.text import visible
from properties.experiments.compare import compare
from properties.experiments.measure import measure
from properties.experiments.run import run
from properties.reports.document import Span, Table
from properties.reports.latex import PREAMBLE, to_latex
from properties.reports.views import view


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_every_figure_and_table_is_exported_and_text_stays_text(report, hostile, tmp_path):
    files = report.export(tmp_path / "paper")
    assert sorted(files) == sorted((tmp_path / "paper").iterdir())
    kinds = {"verdicts": "tex csv", "1-witness": "tex csv pdf svg png"}
    kinds |= {"1-failures": "pdf svg png", "1-labels": "pdf svg png"}
    assert {file.name for file in files} == {
        f"audit-{name}.{kind}" for name in kinds for kind in kinds[name].split()
    }
    for file in files:
        if file.suffix == ".svg":
            assert ElementTree.parse(file).getroot().tag.endswith("svg")
        assert file.read_bytes().startswith(b"%PDF") == (file.suffix == ".pdf")
    first = read(tmp_path / "paper" / "audit-verdicts.csv")[0]
    assert (first["verdict"], first["id"]) == ("refuted", f"'{visible(hostile)}")
    assert [list(row.values()) for row in read(tmp_path / "paper" / "audit-1-witness.csv")] == [
        ["mass", "2/3", "1/3", ""],
        ["P[Y = +1]", "0", "9/10", ""],
        ["h0", "+", "+", "2/3"],
        ["h1 = h*", "−", "+", "0"],
    ]


def test_csv_keeps_every_digit_and_splits_an_interval(tmp_path):
    contest = compare("thresholds:n=30,flip=0.1", algorithms=["dbal"], epsilons=[0.1], trials=4)
    contest.export(tmp_path)
    ((row,), (runs,)) = read(tmp_path / "compare-summary.csv"), contest.rows
    assert float(row["95% interval, to"]) == runs.failure_interval[1]
    assert float(row["quartiles, from"]) == runs.label_quartiles[0]


def test_latex_sets_powers_of_ten_and_guards_the_start_of_a_row():
    latex = to_latex(Table("t", "T", ("a", "b"), [("[x] --y 2⁻ᵏ", Span(1e-7, 2.5e12))]))
    assert r"{[}x] -{}-y 2\textsuperscript{\ensuremath{-}k}" in latex
    assert r"1$\times10^{-7}$" in latex and r"2.5$\times10^{12}$" in latex


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="pdflatex is not installed")
def test_the_latex_compiles(report, tmp_path):
    values = (report, run("thresholds:n=30", trials=2), measure("thresholds:n=30"))
    blocks = [block for value in values for block in view(value, full=True).blocks]
    body = "".join(to_latex(block) for block in blocks if isinstance(block, Table))
    paper = rf"\documentclass{{article}}{PREAMBLE}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(paper, encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-draftmode", "paper.tex"]
    compiled = subprocess.run(
        command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, timeout=120
    )
    assert compiled.returncode == 0, compiled.stdout.decode(errors="replace")[-2000:]
