"""Each tactic alone proves a true claim, and finds nothing for its false neighbour."""

from fractions import Fraction
from itertools import product

import pytest

from properties.claims.reading import read_claim
from properties.kernel.certificates import hypotheses, obligation
from properties.logic.calculus import defined
from properties.logic.intervals import bounds
from properties.logic.terms import Name, Relation, number
from properties.logic.text import parse
from properties.models.exact import enclose
from properties.tactics.context import Context, NoProof, attempt, first
from properties.tactics.induction import by_induction
from properties.tactics.logarithms import in_logarithms
from properties.tactics.monotonicity import plans
from properties.tactics.naming import by_naming
from properties.tactics.numeric import Numeric, by_written_cases, least_value_apart
from properties.tactics.prover import Prover, shows

VALUES = {"x": ["0", "1", "-1", "1/2"], "n": ["0", "1", "20"]}
HAIR = Fraction(1, 10**6)
SIDES = [
    "sum(x^k, k, 1/2, 3)",
    "sum(1 + x, k, 2, n)",
    "sum(1/(x*k + 3/2) - 1/(x*(k + 1) + 3/2), k, 0, n)",
    "sum(x*ceil(k/3), k, 1, n)",
    "sum(x*k - ceil(k/3), k, 1, n)",
    "sum((k - 3*x)*ceil(k/3), k, 1, n)",
    "prod(2*x, k, 1, n)",
    "-sum(x*ceil(k/3), k, 1, n)",
    "sum(binom(4, k), k, 0, n)",
    "entropy(x)",
    "binom(3, n)",
    "(x + 2)^n/exp(x)",
]


@pytest.mark.slow
@pytest.mark.parametrize("text", SIDES)
def test_the_prover_shows_what_is_true_at_a_point_and_nothing_false(text):
    side, was_proved = parse(text), False
    names = sorted(side.names)
    for texts in product(*(VALUES[name] for name in names)):
        point = dict(zip(names, map(Fraction, texts), strict=True))
        facts = [Relation(Name(name), "==", x) for name, x in point.items()] + [parse("integer(n)")]
        try:
            low, high = bounds(enclose(side, point, 256))
        except ArithmeticError:
            continue
        assert not shows(Relation(side, "<=", number(low - HAIR)), *facts), point
        assert not shows(Relation(side, ">=", number(high + HAIR)), *facts), point
        was_proved = was_proved or shows(Relation(side, "<=", number(high + 10**9)), *facts)
    assert was_proved


def test_a_series_with_a_slope_of_zero_gets_no_formula():
    claim = parse("sum(1/(x*k + 1) - 1/(x*(k + 1) + 1), k, 0, inf) >= 1")
    assert shows(claim, parse("x > 0")) and not shows(claim, parse("x >= 0"))


def induction(goal, context, prover):
    def finish(step, known):
        return prover._finish(step, known, Numeric(prover.quickly, False))

    return by_induction(goal, Name("n"), context, prover.quickly, prover.quickly, finish)


def slope(goal, context, prover):
    ways = (
        lambda plan=plan: plan.carry_out(context, prover.quickly, prover.quickly)
        for plan in plans(goal, context)
    )
    return context.derive(goal, first(*ways))


def least_apart(goal, context, prover):
    return least_value_apart(goal, context, prover.quickly, lambda g, known: known.derive(g))


def naming(goal, context, _):
    return by_naming(goal, context, lambda g, known: known.derive(g))


def logarithms(goal, context, prover):
    return in_logarithms(goal, context, prover.quickly, prover.quickly)


def written_cases(goal, context, prover):
    return by_written_cases(goal, context, prover.quickly, prover.quickly)


@pytest.mark.parametrize(
    ("tactic", "true", "false"),
    [
        (induction, "sum(k, k, 1, n) <= n^2", "sum(k, k, 1, n) <= 2*n"),
        (induction, "sum(1, k, 1, n) <= n", "sum(1, k, 1, n) <= n - 1"),
        (induction, "sum(-1, k, 1, n) <= -n", "sum(1, k, 3, n) <= n - 2"),
        (induction, "sum(a_i, i, 1, n) >= 0 if a_i >= 0", "sum(a_i, i, 1, n) <= 1 if a_i <= 1"),
        (slope, "x <= x^2 + 1/4 if x >= 1/2", "x <= x^2 if x >= 1/2"),
        (slope, "1/x <= 1 if x >= 1", "1/(x - 2) <= 1 if x >= 1 and x != 2"),
        (least_apart, "n <= n^2", "n < n^2"),
        (naming, "a_{n+1} <= a_{1+n}", "a_{n+1} <= a_n"),
        (logarithms, "(1 + epsilon)^n <= exp(epsilon*n)", "(1 + 2*epsilon)^n <= exp(epsilon*n)"),
        (written_cases, "entropy(epsilon) >= 0", "entropy(nu) > 0"),
    ],
    ids=lambda value: getattr(value, "__name__", value),
)
def test_a_tactic_tells_a_true_claim_from_its_false_neighbour(tactic, true, false):
    for statement in (true, false):
        claim, prover = read_claim({"id": "c", "statement": statement}, "test"), Prover()
        given = hypotheses(claim.domain.propositions)
        context = Context().given(*given)
        context = context.knowing(prover.quickly(defined(claim.relation), context))
        theorem = attempt(tactic, claim.relation, context, prover)
        assert (theorem is not None) == (statement == true), statement
        if theorem:
            assert theorem.conclusion == claim.relation and theorem.hypotheses <= {*given}


def test_a_side_with_no_value_is_never_shown():
    with pytest.raises(NoProof):
        Prover().quickly(obligation(parse("0*(1/x) == 0")), Context())
