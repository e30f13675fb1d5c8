"""Search each cited fact for a counterexample. The rows on problems are held against `spec`."""

import re
import tomllib
from pathlib import Path

import pytest

from properties.kernel import table
from properties.logic.sorts import has_sort
from properties.logic.symbols import PROPOSITION
from properties.logic.terms import Name, Relation, bind, call, conjunction, conjuncts
from properties.logic.text import parse

FILES = sorted(Path(table.__file__).with_name("axioms").glob("*.toml"))
DOCUMENTS = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in FILES}
ROWS = {
    name: " ".join(row["statement"].split())
    for stem, document in DOCUMENTS.items()
    for name, row in document.items()
    if stem != "problems" and name != "random"
}
SLOW_SERIES = ("bertrand-series", "telescoping-series")
"""No enclosure of them is close enough, so they are tested one term at a time."""


def instances(name):
    return 60 if re.search(r"inf|all\(|Normal|Poisson|Exponential|Uniform", ROWS[name]) else 200


def test_each_row_is_a_proposition_with_a_source_and_a_name_of_its_own():
    names = [name for document in DOCUMENTS.values() for name in document if name != "random"]
    assert len(names) == len(table.axioms())
    for name, row in table.axioms().items():
        assert has_sort(row.statement, PROPOSITION) and row.source, name


@pytest.mark.medium
@pytest.mark.parametrize("name", sorted(ROWS.keys() - {*SLOW_SERIES, "normal-sum"}))
def test_a_row_has_no_counterexample_and_is_settled_on_some_instances(name, search):
    counterexample, settled = search(table.axioms()[name].statement, instances(name))
    assert counterexample is None
    assert settled >= 3


def with_the_law_of_a_normal_sum(statement):
    premise, conclusion = statement.parts
    on_numbers = [part for part in conjuncts(premise) if "X" not in part.names]
    exact = conclusion.replaced({conclusion.left: parse("normal_cdf((s*n*m - x)/sqrt(n*v))")})
    return call("=>", conjunction(*on_numbers, parse("v > 0")), exact)


@pytest.mark.medium
def test_the_bound_on_a_normal_sum_holds_for_the_law_of_that_sum(search):
    row = table.axioms()["normal-sum"].statement
    counterexample, settled = search(with_the_law_of_a_normal_sum(row), 200)
    assert counterexample is None
    assert settled >= 3


@pytest.mark.medium
def test_a_bound_on_a_normal_sum_that_is_too_small_is_caught(search):
    row = table.axioms()["normal-sum"].statement
    (bound,) = row.calls("exp")
    counterexample, _ = search(with_the_law_of_a_normal_sum(row.replaced({bound: bound**2})), 200)
    assert counterexample.startswith("false at")


@pytest.mark.medium
@pytest.mark.parametrize("name", SLOW_SERIES)
def test_a_bound_on_a_slow_series_passes_from_term_to_term_and_tends_to_zero(name, search):
    premise, conclusion = table.axioms()[name].statement.parts
    (series,), a, steps = {*conclusion.calls("sum")}, Name("a"), []
    for relation in (part for part in conjuncts(conclusion) if isinstance(part, Relation)):
        (bound,) = {*relation.parts} - {series}
        steps += [relation.replaced({series: series.binder(a) + bound.substitute({"a": a + 1})})]
        steps += [Relation(bind("limit", "a", bound), "==", 0)]
    counterexample, settled = search(call("=>", premise, conjunction(*steps)), instances(name))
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
        ("Binomial-tail-2", "(2 + d*(s + 1)/2)", "(1/2)"),
        ("Normal-tail-1", "(2*v))/2", "(2*v))/3"),
        ("all-zero", "independent_family(X_{i}, i, outcome, a, b) and ", ""),
        ("popoviciu", "^2/4", "^2/5"),
        ("Binomial-tail-7", "x > -1", "x >= -1"),
        ("Poisson-moments", "m + m^2", "m^2"),
        ("Normal-mgf", "s^2*v/2", "s^2*v"),
        ("Uniform-moments", "a*b + ", ""),
    ],
)
def test_the_search_finds_a_planted_fault(name, right, wrong, search):
    assert right in ROWS[name]
    planted = parse(ROWS[name].replace(right, wrong), DOCUMENTS["probability"]["random"])
    assert search(planted, instances(name))[0]
