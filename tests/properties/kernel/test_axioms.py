"""Search each cited fact for a counterexample. The rows on problems are held against `spec`."""

import tomllib
from pathlib import Path

import pytest

from properties.kernel import table
from properties.logic.sorts import has_sort
from properties.logic.symbols import PROPOSITION
from properties.logic.text import parse

FILES = sorted(Path(table.__file__).with_name("axioms").glob("*.toml"))
DOCUMENTS = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in FILES}
ROWS = {
    name: " ".join(row["statement"].split())
    for stem, document in DOCUMENTS.items()
    for name, row in document.items()
    if stem != "problems" and name != "random"
}
INSTANCES = 60


def test_each_row_is_a_proposition_with_a_source_and_a_name_of_its_own():
    names = [name for document in DOCUMENTS.values() for name in document if name != "random"]
    assert len(names) == len(table.axioms())
    for name, row in table.axioms().items():
        assert has_sort(row.statement, PROPOSITION) and row.source, name


@pytest.mark.medium
@pytest.mark.parametrize("name", ROWS)
def test_a_row_has_no_counterexample_and_is_settled_on_some_instances(name, search):
    counterexample, settled = search(table.axioms()[name].statement, INSTANCES)
    assert counterexample is None
    assert settled >= 3


@pytest.mark.medium
@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("ceil-shift", "integer(n) and ", ""),
        ("power-step", " and (m >= 0 or x != 0)", ""),
        ("tangent", " or u == 1", ""),
        ("pade-2-1", "u + 5", "u + 4"),
        ("sin", "x^3/6", "x^3/7"),
        ("cos-of-sum", "- sin(x)", "+ sin(x)"),
        ("stirling", "12*binet", "13*binet"),
        ("sum-empty", "b < a", "b <= a"),
        ("sum-last", "integer(b) and ", ""),
        ("telescope", " and a <= b + 1", ""),
        ("argmax-is-largest", "<= f(arg", ">= f(arg"),
        ("harmonic", "1/x + ln(y + 1/2)", "ln(y + 1/2)"),
        ("geometric-series-1", "q/(1 - q)^2", "1/(1 - q)^2"),
        ("integral-of-exp", "exp(-c*a)/c", "exp(-c*a)"),
        ("integral-of-whole-bell", "sqrt(pi/c)", "sqrt(2*pi/c)"),
        ("independent-product", "independent(X, outcome, Y, outcome) and ", ""),
        ("variance-of-sum", "independent_family(X_{i}, i, outcome, a, b) and ", ""),
        ("hoeffdings-lemma", "^2/8", "^2/16"),
        ("chebyshev", "/t^2", "/t"),
        ("Binomial-tail-1", "-2*(x", "-4*(x"),
        ("Poisson-moments", "m + m^2", "m^2"),
        ("Normal-mgf", "s^2*v/2", "s^2*v"),
        ("Uniform-moments", "a*b + ", ""),
    ],
)
def test_the_search_finds_a_planted_fault(name, right, wrong, search):
    assert right in ROWS[name]
    planted = parse(ROWS[name].replace(right, wrong), DOCUMENTS["probability"]["random"])
    assert search(planted, INSTANCES)[0]
