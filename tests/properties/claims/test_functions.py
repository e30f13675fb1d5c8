"""Every function of the language goes through every interpreter, which agrees or declines."""

import math
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from properties.claims.proofs.refinement import refute_negation

from properties.claims.command import audit
from properties.logic.intervals import Imprecise, Undefined, to_float
from properties.logic.ranges import Range
from properties.logic.symbols import FUNCTIONS, Function, everywhere
from properties.logic.terms import ONE, ZERO, Name, Relation, call, number
from properties.logic.typesetting import statement as latex
from properties.models.domains import Domain
from properties.models.exact import decide, enclose
from properties.models.floats import approximate
from properties.models.series import S, eventually
from properties.reader.syntax import parse_formula
from properties.tactics.sizes import Sizes

GRID = [Fraction(x) for x in ("-7/3", "0", "1/5", "1", "9/2")]
SMALL = Fraction(1, 1000)
MADE_UP = {
    "square": Function(1, lambda x: x * x, lambda a, x: a.power(x, Fraction(2))),
    "plus": Function(2, lambda x, y: x + y, lambda a, x, y: a.add(x, y), everywhere),
    "seven": Function(0, lambda: 7.0, lambda a: Fraction(7), everywhere),
}
each_function = pytest.mark.parametrize("name", [*FUNCTIONS, *MADE_UP])


@pytest.fixture(autouse=True)
def made_up_functions(monkeypatch):
    for name, entry in MADE_UP.items():
        monkeypatch.setitem(FUNCTIONS, name, entry)


def applied(name):
    return call(name, *map(Name, "xyzw"[: FUNCTIONS[name].arity]))


def values(name):
    """The points of the grid where it is defined, each with its rigorous value as a float."""
    for arguments in product(GRID, repeat=FUNCTIONS[name].arity):
        point = dict(zip("xyzw", arguments, strict=False))
        with suppress(Undefined):
            yield point, to_float(enclose(applied(name), point))


@each_function
def test_it_is_parsed_and_typeset(name):
    assert parse_formula(str(applied(name)), "xyzw", "test") == applied(name)
    assert "".join(FUNCTIONS[name].latex[:1]) in latex(
        [([], Relation(applied(name), "<=", ONE))], []
    )


@each_function
def test_an_entry_agrees_with_its_enclosure(name):
    entry, f, known = FUNCTIONS[name], applied(name), list(values(name))
    assert known
    for arguments in product(GRID, repeat=entry.arity):
        point = dict(zip("xyzw", arguments, strict=False))
        is_defined = any(point == other for other, _ in known)
        assert math.isnan(approximate(f, point)) != is_defined
        if entry.domain:
            assert all(decide(c, point) for c in entry.domain(*f.arguments)) == is_defined
    for point, value in known:
        assert approximate(f, point) == pytest.approx(value)
        if entry.definition:
            assert approximate(entry.definition(*f.arguments), point) == pytest.approx(value)
        if entry.derivative and point["x"] not in (0, 1):
            slope = (approximate(f, {"x": float(point["x"]) + 1e-7}) - value) / 1e-7
            assert approximate(entry.derivative(Name("x")), point) == pytest.approx(slope, 1e-4)
        if entry.taylor:
            series = sum(c * SMALL**power for power, c in enumerate(entry.taylor))
            error = call("abs", f - series)
            assert decide(Relation(error, "<", number(SMALL ** len(entry.taylor))), {"x": SMALL})
        if entry.complement:
            assert approximate(entry.complement(*f.arguments), point) == pytest.approx(1 - value)
        cases = entry.cases(*f.arguments) if entry.cases else []
        applying = [v for conditions, v in cases if all(decide(c, point) for c in conditions)]
        assert bool(applying) == bool(cases)
        assert all(approximate(v, point) == pytest.approx(value) for v in applying)
        for lemma in entry.lemmas(f, *f.arguments).values() if entry.lemmas else ():
            assert any(decide(alternative, point) is not False for alternative in lemma)
        if entry.positive or (entry.keeps_positive and min(point.values()) > 0):
            assert value > 0
        if entry.increasing:
            assert all(value <= v for p, v in known if all(point[x] <= p[x] for x in p))


@each_function
def test_z3_allows_its_true_value(name):
    for point, value in list(values(name))[::2]:
        domain = Domain({x: Range(at, at) for x, at in point.items()})
        for operator, step in (("<", -SMALL), (">", SMALL)):
            false = Relation(applied(name), operator, number(Fraction(value) + step))
            assert not refute_negation(false, domain, lambda _: None, thorough=False), point


@each_function
def test_its_series_tends_to_its_value(name):
    for point, _ in values(name):
        near = applied(name).substitute({x: at + 1 / Name("s") for x, at in point.items()})
        try:
            value = Fraction(to_float(enclose(near, {"s": 10**12})))
        except Undefined:
            continue
        for operator, step in (("<", -SMALL), (">", SMALL)):
            with suppress(Imprecise):
                false = Relation(near, operator, number(value + step))
                assert not eventually(false, {"s": S}, frozenset()), point


@each_function
@pytest.mark.medium
def test_orders_of_magnitude_bound_it_only_if_it_is_bounded(name):
    f = applied(name).substitute(dict.fromkeys("xyzw", Name("n")))
    domain = Domain({"n": Range(2)})
    for left, right in ((f, ONE), (Name("n"), call("max", f, ZERO))):
        if Sizes(Relation(left, "<=", right), ONE, domain).solve().contradictory:
            assert decide(Relation(left, "<=", 20 * right), {"n": 10**12})


@pytest.mark.parametrize(
    ("statement", "wrong"),
    [
        ("square(n) <= 4", "proved"),
        ("square(n) >= n", "refuted"),
        ("plus(n, m) == plus(n, 1)", "proved"),
        ("plus(n, 1) <= O(1)", "proved"),
        ("n <= O(plus(n, 1))", "refuted"),
        ("seven*n <= 4*n", "proved"),
    ],
)
def test_a_minimal_entry_gives_no_wrong_verdict(statement, wrong):
    (result,) = audit(statement, effort=0.05, jobs=0)
    assert result.verdict != wrong, result.evidence
