"""Every function of the language goes through every interpreter, which agrees or declines."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

from properties.claims.command import audit
from properties.logic.intervals import Imprecise, Undefined, to_float
from properties.logic.symbols import FUNCTIONS, NUMBER, SYMBOLS, Symbol
from properties.logic.terms import ONE, ZERO, Name, Relation, call, number
from properties.logic.text import parse
from properties.logic.typesetting import statement as latex
from properties.models.exact import decide, enclose
from properties.models.floats import approximate
from properties.models.series import S, eventually
from properties.reader import words
from properties.reader.functions import ARITIES
from properties.reader.syntax import parse_formula
from properties.tactics.context import attempt
from properties.tactics.prover import shows
from properties.tactics.sizes import follows

GRID = [Fraction(x) for x in ("-7/3", "0", "1/5", "1", "9/2")]
SMALL = Fraction(1, 1000)
MADE_UP = {
    "square": Symbol(enclosure=lambda a, x: a.power(x, Fraction(2))),
    "added": Symbol((NUMBER, NUMBER), enclosure=lambda a, x, y: a.add(x, y)),
}
each_function = pytest.mark.parametrize("name", [*FUNCTIONS, *MADE_UP])


@pytest.fixture(autouse=True)
def made_up_functions(monkeypatch):
    for name, entry in MADE_UP.items():
        monkeypatch.setitem(FUNCTIONS, name, entry)
        monkeypatch.setitem(SYMBOLS, name, entry)
        monkeypatch.setitem(ARITIES, name, len(entry.arguments))
    monkeypatch.setattr(words, "BUILT_IN", words.BUILT_IN.union(MADE_UP))


def applied(name):
    return call(name, *map(Name, "xyzw"[: len(FUNCTIONS[name].arguments)]))


def values(name):
    """The points of the grid where it is defined, each with its rigorous value as a float."""
    for arguments in product(GRID, repeat=len(FUNCTIONS[name].arguments)):
        point = dict(zip("xyzw", arguments, strict=False))
        with suppress(Undefined):
            yield point, to_float(enclose(applied(name), point))


@each_function
def test_it_is_parsed_and_typeset(name):
    assert parse_formula(str(applied(name)), "xyzw", "test") == applied(name)
    assert parse(str(applied(name))) == applied(name)
    assert "".join(FUNCTIONS[name].latex[:1]) in latex(
        [([], Relation(applied(name), "<=", ONE))], []
    )


@each_function
def test_an_entry_agrees_with_its_enclosure(name):
    entry, f, known = FUNCTIONS[name], applied(name), list(values(name))
    assert known
    for arguments in product(GRID, repeat=len(entry.arguments)):
        point = dict(zip("xyzw", arguments, strict=False))
        is_defined = any(point == other for other, _ in known)
        assert decide(entry.domain(*f.arguments), point) == is_defined, point
    for point, value in known:
        if entry.floats or entry.definition:
            assert approximate(f, point) == pytest.approx(value)
        if entry.definition:
            assert to_float(enclose(entry.definition(*f.arguments), point)) == pytest.approx(value)
        if entry.derivative and point[(x := f.arguments[-1]).name] not in (0, 1):
            slope = (f.substitute({x.name: x + SMALL**3}) - f) / SMALL**3
            wanted = pytest.approx(to_float(enclose(slope, point)), 1e-6)
            assert to_float(enclose(entry.derivative(*f.arguments), point)) == wanted
        if entry.taylor:
            series = sum(c * SMALL**power for power, c in enumerate(entry.taylor))
            error = call("abs", f - series)
            assert decide(Relation(error, "<", number(SMALL ** len(entry.taylor))), {"x": SMALL})
        if entry.complement:
            assert approximate(entry.complement(*f.arguments), point) == pytest.approx(1 - value)
        if entry.positive or (entry.keeps_positive and min(point.values()) > 0):
            assert value > 0
        if entry.increasing:
            assert all(value <= v for p, v in known if all(point[x] <= p[x] for x in p))


@each_function
def test_the_prover_allows_its_true_value(name):
    for point, value in list(values(name))[::2]:
        facts = [Relation(Name(x), "==", at) for x, at in point.items()]
        for operator, step in (("<", -SMALL), (">", SMALL)):
            false = Relation(applied(name), operator, number(Fraction(value) + step))
            assert not shows(false, *facts), point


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
    for left, right in ((f, ONE), (Name("n"), call("max", f, ZERO))):
        goal = call("order", left, right, 1, call("constants", 0))
        if attempt(follows, goal, [parse("n >= 2")]):
            assert decide(Relation(left, "<=", 20 * right), {"n": 10**12})


@pytest.mark.parametrize(
    ("statement", "wrong"),
    [
        ("square(n) <= 4", "proved"),
        ("square(n) >= n", "refuted"),
        ("added(n, m) == added(n, 1)", "proved"),
        ("added(n, 1) <= O(1)", "proved"),
        ("n <= O(added(n, 1))", "refuted"),
    ],
)
def test_a_minimal_entry_gives_no_wrong_verdict(statement, wrong):
    (result,) = audit(statement, effort=0.05, jobs=0)
    assert result.verdict != wrong, result.evidence
