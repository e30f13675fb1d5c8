"""A program or a file that works with one release works with every later one.

Each `interface-VERSION.json` records a release. `python tests/release/test_interface.py` writes
the record of the installed version.
"""

import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import pkgutil
import shlex
import tempfile
from pathlib import Path

import pytest
import typer

import properties
from properties.cli import main
from properties.cli.app import app

HERE = Path(__file__).parent
SAMPLES = HERE / "samples"
MODULES = ("spec", "impl", "properties", "properties.strategies", "spec.bounds", "spec.phases")
SHOWN_IN_THE_MANUAL = (
    "impl.learners.hierarchical:hierarchical",
    "impl.geometry:ball",
    "impl.geometry:sup_disagreement_coefficient",
    "properties.cli:main",
)
COMMAND_LINES = (
    "check class-sums-exactly --effort 0.02",
    "check --list",
    "verify cal --assume agnostic --problem singletons:n=2,flip=0.4 --delta 0.1 --effort 0.02",
    "verify cal --problem singletons:n=2 --delta 0.1 --effort 0.02",
    "audit 'n <= 2^n'",
    "audit 'n^2 <= 2^n'",
    f"replay {shlex.quote(str(SAMPLES / 'witness-v1-numbers.json'))}",
    "measure thresholds:n=20",
    "run thresholds:n=20",
    "compare thresholds:n=20 --trials 2 --epsilon 0.1 --algorithm dbal",
    f"select {shlex.quote(str(SAMPLES / 'answers-v1-pool.csv'))} --predictions 'model_*' --label 2",
)


def parameters(value):
    """Each parameter's name, kind and default, in order. None for what has no signature."""
    try:
        listed = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        [p.name, p.kind.name, None if p.default is p.empty else described(p.default)]
        for p in listed
        if not p.name.startswith("_")
    ]


def described(default):
    return getattr(default, "__name__", None) or repr(default)


def members(value):
    """The public attributes that pacspec gives to a class or to an object."""
    kind = value if isinstance(value, type) else type(value)
    own = [base for base in kind.__mro__ if base.__module__.partition(".")[0] in MODULES]
    fields = [f.name for f in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    names = {*fields, *(name for base in own for name in vars(base))}
    found = {name: inspect.getattr_static(kind, name, None) for name in sorted(names)}
    return {
        name: parameters(member) if inspect.isfunction(member) else None
        for name, member in found.items()
        if not name.startswith("_")
    }


def exports(module):
    names = getattr(module, "__all__", None) or [
        name
        for name, value in vars(module).items()
        if name.isupper() or getattr(value, "__module__", None) == module.__name__
        if not name.startswith("_")
    ]
    return [f"{module.__name__}:{name}" for name in names]


def python_interface():
    named = [name for module in MODULES for name in exports(importlib.import_module(module))]
    found = {}
    for name in (*named, *SHOWN_IN_THE_MANUAL):
        value = pkgutil.resolve_name(name)
        is_ours = inspect.isfunction(value) or isinstance(value, type)
        found[name] = parameters(value) if is_ours and name != "properties:Verdict" else None
        if isinstance(value, type):
            found |= {f"{name}.{key}": signature for key, signature in members(value).items()}
    runs = properties.run("thresholds:n=4")
    returned = {
        "load_problem()": properties.load_problem("thresholds:n=4"),
        "measure()": properties.measure("thresholds:n=4"),
        "compare()": properties.compare("thresholds:n=4", algorithms="dbal", trials=1),
        "run()": runs,
        "run().runs[0]": runs.runs[0],
        "run().runs[0].phases[0]": runs.runs[0].phases[0],
    }
    for name, value in returned.items():
        found |= {f"{name}.{key}": signature for key, signature in members(value).items()}
    return found


def flags():
    return {
        f"{name} {option}": repr(parameter.default)
        for name, command in typer.main.get_command(app).commands.items()
        for parameter in command.params
        for option in parameter.opts
    }


def key_paths(value, path):
    if isinstance(value, list):
        return {found for entry in value for found in key_paths(entry, f"{path}[]")}
    entries = value.items() if isinstance(value, dict) else ()
    return {path, *(found for key, entry in entries for found in key_paths(entry, f"{path}.{key}"))}


def json_keys():
    keys = set()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for line in COMMAND_LINES:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                main([*shlex.split(line), "--json"])
            keys |= key_paths(json.loads(printed.getvalue()), line.split()[0])
    return sorted(keys)


def accepts_every_old_call(old, new):
    """Old parameters keep their kinds, defaults and positions, and new ones are optional."""
    required = [p[:2] for p in old if p[2] is None]
    # One that was required may gain a default.
    new = [[*p[:2], None] if p[:2] in required else p for p in new]
    positional = [p for p in old if p[1].startswith("POSITIONAL")]
    return (
        new[: len(positional)] == positional
        and all(p in new for p in old)
        and all(p in old or p[2] is not None or p[1].startswith("VAR") for p in new)
    )


@pytest.fixture(scope="module", params=sorted(HERE.glob("interface-*.json")), ids=lambda p: p.stem)
def released(request):
    return json.loads(request.param.read_text("utf-8"))


def test_every_export_takes_the_calls_that_it_took(released):
    now = python_interface()
    assert set(released["python"]) - set(now) == set()
    signatures = {name: old for name, old in released["python"].items() if old is not None}
    assert [n for n, old in signatures.items() if not accepts_every_old_call(old, now[n])] == []


def test_every_flag_keeps_its_default(released):
    now = flags()
    assert {name: now.get(name) for name in released["flags"]} == released["flags"]


def test_every_json_key_is_still_printed(released):
    assert set(released["json"]) - set(json_keys()) == set()


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("witness-*")), ids=lambda path: path.stem)
def test_a_stored_witness_replays(path):
    (result, *_) = properties.replay(path, effort=0.2)
    # The property of this sample is true, so only a faulty version ever failed on its case.
    assert result.verdict == ("supported" if "property" in path.stem else "refuted")


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("certificate-*")), ids=lambda path: path.stem)
def test_a_stored_certificate_is_accepted(path):
    assert [result.verdict for result in properties.replay(path)] == ["proved"]


def test_a_stored_problem_and_stored_claims_open():
    for path in SAMPLES.glob("problem-*"):
        assert properties.load_problem(path).exact().features is not None
    for path in SAMPLES.glob("claims-*"):
        stored = path.read_text("utf-8").count("[[claim]]")
        assert len(properties.audit(path, effort=0.1).results) == stored


if __name__ == "__main__":
    record = {"python": python_interface(), "flags": flags(), "json": json_keys()}
    lines = []
    for part, entries in record.items():
        if isinstance(entries, dict):
            rows = ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in entries.items())
            lines.append(f'"{part}": {{\n{rows}\n}}')
        else:
            lines.append(f'"{part}": {json.dumps(entries, indent=0)}')
    version = importlib.import_module("importlib.metadata").version("pacspec")
    (HERE / f"interface-{version}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
