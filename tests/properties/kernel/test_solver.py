"""What the rule `arithmetic` accepts is true, whatever value a function has outside its domain."""

import math
import operator
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from properties.kernel import rules
from properties.kernel.theorems import Rejected
from properties.logic.terms import SIGNS, Name, Number, Relation, call, number

GRID = [Fraction(x) for x in ("-1", "0", "1/2", "1", "2")]
OPERATIONS = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"^": operator.pow, "floor": math.floor, "apply": lambda _, x: x * x - 3 * x},
    **{"integer": lambda x: x % 1 == 0, "cases": lambda c, x, y: x if c else y},
    **{"not": operator.not_, "or": operator.or_, "and": operator.and_},
}


def value(term, point, outside):
    """`outside` is the value of a division by 0."""
    if isinstance(term, Number | Name):
        return term.value if isinstance(term, Number) else point.get(term.name)
    parts = [value(part, point, outside) for part in term.parts]
    if isinstance(term, Relation):
        return term.admits((parts[0] > parts[1]) - (parts[0] < parts[1]))
    try:
        found = OPERATIONS[term.function](*parts)
    except ZeroDivisionError:
        return outside + parts[0]
    return found if isinstance(found, bool) else Fraction(found)


def term(rng, depth):
    if not depth or rng.random() < 0.25:
        return rng.choice([Name("x"), Name("x"), Name("y"), *map(number, (0, 1, 2))])
    one, other = term(rng, depth - 1), term(rng, depth - 1)
    unknowns = [call("floor", one), call("apply", Name("f"), one)]
    choice = call("cases", Relation(one, "<", 1), other, one)
    hidden = [one * other / other, one / one, one ** rng.choice([-1, 0, 2])]
    return rng.choice(
        [one + other, one - other, one * other, one / other, choice, *unknowns, *hidden]
    )


def proposition(rng, terms):
    if rng.random() < 0.15:
        return call("integer", rng.choice(terms))
    relation = Relation(rng.choice(terms), rng.choice([*SIGNS, "=="]), rng.choice(terms))
    if rng.random() < 0.15:
        return call(rng.choice(["and", "or"]), relation, proposition(rng, terms))
    return relation


@pytest.mark.parametrize("count", [150, pytest.param(4000, marks=pytest.mark.medium)])
def test_an_accepted_goal_holds_wherever_its_premises_do(count):
    checked = 0
    for seed in range(count):
        rng = Random(seed)
        terms = [term(rng, depth) for depth in (0, 0, 1, 1, 2)]
        goal, *premises = (proposition(rng, terms) for _ in range(rng.randint(1, 4)))
        method = rng.choice(["reals", "cases", "integers"])
        try:
            rules.arithmetic(goal, [*map(rules.assume, premises)], method, 20_000)
        except Rejected:
            continue
        points = product(GRID, GRID, (Fraction(0), Fraction(-7, 3)))
        worlds = [({"x": x, "y": y}, outside) for x, y, outside in points]
        met = [world for world in worlds if all(value(p, *world) for p in premises)]
        assert all(value(goal, *world) for world in met), (seed, str(goal), *map(str, premises))
        checked += bool(met)
    assert checked >= count / 10
