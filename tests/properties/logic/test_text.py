"""Any term that is printed reads back as itself."""

from fractions import Fraction
from random import Random

import pytest

from properties.logic import symbols
from properties.logic.sorts import has_sort
from properties.logic.symbols import BINDERS, NUMBER, PROPOSITION, SET, SYMBOLS, Binds
from properties.logic.terms import (
    INF,
    OUTCOME,
    Call,
    Lambda,
    Name,
    Number,
    call,
    expectation,
    probability,
    written,
)
from properties.logic.text import parse, random_names

NAMES = ["x", "k", "n", "epsilon", "x_1", "k'", "α", "e", "pi", "best", "sum", "E", "|H|", OUTCOME]
"""Some are also the names of symbols."""
RANDOM = ["X", "Z_bar"]


def numeral(rng):
    value = Fraction(rng.randint(-120, 120), rng.choice([1, 1, 1, 2, 3, 8, 125, 1000, 1024]))
    return Number(value * Fraction(10) ** rng.choice([0, 0, 0, -7, -3, 4, 9, 70]))


def term(rng, sort, depth):
    if isinstance(sort, Binds):
        return Lambda(tuple(rng.sample(NAMES, sort.variables)), term(rng, sort.body, depth))
    if sort == symbols.FUNCTION:
        return Name(rng.choice(["f", "a", "g'"]))
    if sort == symbols.BINDING:
        return applied(rng, rng.choice([*BINDERS]), depth)
    if sort in (symbols.START, symbols.END, symbols.SIDE):
        ends = {symbols.START: [-INF], symbols.END: [INF]}.get(sort, [INF, -INF])
        return rng.choice(ends) if rng.random() < 0.2 else term(rng, NUMBER, depth)
    if depth <= 0 or rng.random() < 0.1:
        return leaf(rng, sort)
    if sort == NUMBER and rng.random() < 0.15:
        value = term(rng, NUMBER, depth - 1)
        variance = expectation((value - expectation(value)) ** 2)
        member = call("apply", Name(RANDOM[0]), value, Name(OUTCOME))
        chance = probability(term(rng, PROPOSITION, depth - 1))
        return rng.choice([expectation(value), variance, member, chance])
    table = symbols.OPERATORS if sort == NUMBER and rng.random() < 0.5 else SYMBOLS
    return applied(
        rng, rng.choice([n for n, symbol in table.items() if symbol.sort == sort]), depth
    )


def leaf(rng, sort):
    if sort == PROPOSITION:
        return call(rng.choice(["<", ">=", "==", "!="]), leaf(rng, NUMBER), leaf(rng, NUMBER))
    if sort == SET:
        return rng.choice([Name("V"), call("empty"), call("everything")])
    random = call("apply", Name(rng.choice(RANDOM)), Name(OUTCOME))
    return rng.choice([numeral(rng), numeral(rng), Name(rng.choice(NAMES)), Name("x"), random])


def applied(rng, name, depth):
    sorts = SYMBOLS[name].arguments
    least = name in ("and", "or")  # With one operand, such a call is only that operand.
    sorts += sorts[-1:] * (rng.randint(least, 2) if SYMBOLS[name].repeats else 0)
    return call(name, *(term(rng, sort, depth - 1) for sort in sorts))


def generated(count):
    for seed in range(count):
        rng = Random(seed)
        sort = rng.choice([PROPOSITION, PROPOSITION, NUMBER, SET])
        whole = term(rng, sort, rng.randint(1, 4))
        assert has_sort(whole, sort)
        yield whole


@pytest.mark.parametrize("fully", [False, True])
def test_a_printed_term_reads_back_as_itself(fully):
    seen = set()
    for whole in generated(2500):
        text = written(whole, fully=fully)
        assert parse(text, random_names(whole)) == whole, text
        seen |= {part.function for part in whole.walk() if isinstance(part, Call)}
    assert seen == SYMBOLS.keys()


def test_a_function_reads_back_under_any_name_for_its_variable():
    assert parse(str(Lambda(("k",), parse("k + j")))) == Lambda(("i",), parse("i + j"))
    assert parse("sum(k + j, k, 1, n)") != parse("sum(j + j, j, 1, n)")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "x +",
        "2 x",
        "(x",
        "x)",
        "f(x,)",
        "sum(k, 2, 1, n)",
        "(" * 300 + "x" + ")" * 300,
        "9" * 5000,
    ],
    ids=lambda text: text[:20],
)
def test_any_other_text_is_refused(text):
    with pytest.raises(ValueError, match=r"expected|too deep"):
        parse(text)
