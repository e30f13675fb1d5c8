"""Each step of a proof alone: wherever its result holds at a point, so does its input."""

from fractions import Fraction
from itertools import chain, product

import pytest
from properties.claims.proofs.binomials import binomial_steps, bounds_on
from properties.claims.proofs.cases import by_cases, least_value_apart, naming_terms
from properties.claims.proofs.induction import induction_steps
from properties.claims.proofs.logarithms import in_logarithms
from properties.claims.proofs.monotonicity import plans
from properties.claims.proofs.prover import Prover
from properties.claims.proofs.steps import Goal
from properties.claims.proofs.summands import by_formula, by_sign, sum_steps

from properties.claims.reading import read_claim
from properties.logic.intervals import bounds
from properties.logic.ranges import Range
from properties.logic.terms import Relation, number
from properties.models.domains import Domain
from properties.models.exact import decide, enclose
from properties.reader.syntax import parse_formula

VALUES = {"x": ["0", "1", "-1", "1/2"], "n": ["0", "1", "20"]}
HAIR = Fraction(1, 10**6)
SIDES = {
    "writing out the terms": "sum(x^k, k, 1/2, 3)",
    "taking an empty sum apart": "sum(1 + x, k, 2, n)",
    "a formula for the sum": "sum(1/(x*k + 3/2) - 1/(x*(k + 1) + 3/2), k, 0, n)",
    "the extreme terms of a sum": "sum(x*ceil(k/3), k, 1, n)",
    "splitting a sum": "sum(x*k - ceil(k/3), k, 1, n)",
    "a weighted mean of the terms": "sum((k - 3*x)*ceil(k/3), k, 1, n)",
    "a product as a sum of logarithms": "prod(2*x, k, 1, n)",
    "the sign of the terms": "-sum(x*ceil(k/3), k, 1, n)",
    "a bound on a binomial sum": "sum(binom(4, k), k, 0, n)",
    "the cases of entropy": "entropy(x)",
    "the cases of binom": "binom(3, n)",
    "taking logarithms": "(x + 2)^n/exp(x)",
}


def steps_for(goal):
    if not goal.relation.sums:
        return chain(by_cases(goal), in_logarithms(goal))
    optimistic = sum_steps(goal, lambda _: True)
    cautious = sum_steps(goal, lambda _: False)
    return chain(optimistic, cautious, by_sign(goal), binomial_steps(goal))


def follows(step, prover):
    left = prover.discharged(step)
    return left is not None and all(prover.shows(goal.relation, goal.domain) for goal in left[0])


@pytest.mark.slow
@pytest.mark.parametrize("name", SIDES)
def test_a_step_proves_what_is_true_at_a_point_and_nothing_false(name):
    side, was_used = parse_formula(SIDES[name], VALUES, "test"), False
    names = sorted(side.names)
    for texts in product(*(VALUES[name] for name in names)):
        point, prover = dict(zip(names, map(Fraction, texts), strict=True)), Prover()
        domain = Domain({n: Range(x, x, integer=n == "n") for n, x in point.items()})
        try:
            low, high = bounds(enclose(side, point, 256))
        except ArithmeticError:
            continue
        for operator, end in (("<=", low - HAIR), (">=", high + HAIR), ("<=", high + 10**9)):
            goal = Goal(Relation(side, operator, number(end)), domain)
            for step in (step for step in steps_for(goal) if step.name == name):
                if follows(step, prover):
                    assert decide(goal.relation, point), (goal.relation, point)
                    was_used = True
    assert was_used


def test_a_series_with_a_slope_of_zero_gets_no_formula():
    side = parse_formula("sum(1/(x*k + 1) - 1/(x*(k + 1) + 1), k, 0, inf)", "x", "test")
    for span, has_formula in ((Range(0), False), (Range(0, low_open=True), True)):
        (step,) = by_formula(Goal(Relation(side, ">=", number(1)), Domain({"x": span})), side)
        assert follows(step, Prover()) == has_formula


def by_slope(goal):
    gap = goal.relation.right - goal.relation.left
    return plans(gap, goal.relation.operator, "x", goal.domain)


@pytest.mark.parametrize(
    ("steps", "true", "false"),
    [
        (induction_steps, "sum(k, k, 1, n) <= n^2", "sum(k, k, 1, n) <= 2*n"),
        (induction_steps, "sum(1, k, 1, n) <= n", "sum(1, k, 1, n) <= n - 1"),
        (induction_steps, "sum(-1, k, 1, n) <= -n", "sum(1, k, 3, n) <= n - 2"),
        (
            induction_steps,
            "sum(a_i, i, 1, n) >= 0 if a_i >= 0",
            "sum(a_i, i, 1, n) <= 1 if a_i <= 1",
        ),
        (by_slope, "x <= x^2 + 1/4 if x >= 1/2", "x <= x^2 if x >= 1/2"),
        (by_slope, "1/x <= 1 if x >= 1", "1/(x - 2) <= 1 if x >= 1 and x != 2"),
        (least_value_apart, "n <= n^2", "n < n^2"),
        (lambda goal: [naming_terms(goal)], "a_{n+1} <= a_{1+n}", "a_{n+1} <= a_n"),
    ],
)
def test_a_step_over_a_whole_range_tells_a_true_claim_from_its_false_neighbour(steps, true, false):
    for statement in (true, false):
        claim = read_claim({"id": "c", "statement": statement}, "test")
        found = (follows(step, Prover()) for step in steps(Goal(claim.relation, claim.domain)))
        assert any(found) == (statement == true), statement


@pytest.mark.parametrize("text", ["sum(binom(n, i), i, 0, k)", "binomial_cdf(k, n, p)"])
def test_each_bound_on_a_binomial_sum_holds_under_its_conditions(text):
    part, checked = parse_formula(text, "nkp", "test"), set()
    known = bounds_on(part, frozenset("nk"))
    for n, k, p in product((0, 1, 2, 9, 70), (0, 1, 2, 4, 9, 35), ("1/10", "1/2", "99/100")):
        point = {"n": n, "k": k, "p": Fraction(p)}
        for at, (conditions, sign, bound) in enumerate(known):
            if all(decide(condition, point) for condition in conditions):
                assert decide(Relation(part, sign, bound), point) is not False, (bound, point)
                checked.add(at)
    assert len(checked) == len(known) > 0


def test_a_far_binomial_tail_encloses_its_value(monkeypatch):
    tail = parse_formula("binomial_cdf(k, 500, 1/3)", "k", "test")
    exact = {k: bounds(enclose(tail, {"k": k})) for k in (0, 100, 166, 167, 200, 499)}
    monkeypatch.setattr("properties.logic.special._MOST_TRIALS", 100)
    for k, (least, most) in exact.items():
        low, high = bounds(enclose(tail, {"k": k}))
        assert low <= most and least <= high and (k != 100 or high < 3 * low)
