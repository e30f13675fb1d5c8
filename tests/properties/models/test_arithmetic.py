"""What the verdicts rest on: exact values, enclosures, and formulas for sums."""

from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from properties.logic.intervals import Undefined, between, bounds
from properties.logic.terms import Relation
from properties.logic.text import parse
from properties.models.domains import LENIENT
from properties.models.exact import decide, enclose, evaluate
from properties.reader.syntax import parse_formula

REFERENCE = mpmath.mp.clone()
REFERENCE.dps = 400
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=25)
POSITIVE = st.builds(
    lambda base, step, decade: base + Fraction(step, 10**decade),
    st.sampled_from([0, Fraction(1, 4), Fraction(999, 1000), 1, 30]),
    st.integers(1, 999),
    st.integers(0, 70),
)


def formula(text):
    return parse_formula(text, ["x", "y", "n"], "test")


def holds(value, reference):
    low, high = bounds(value)
    margin = abs(reference) * REFERENCE.mpf(10) ** -300
    return low is not None and REFERENCE.convert(low) - margin <= reference <= high + margin


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("ln(x)", lambda x, y: REFERENCE.log(x)),
        ("exp(-x)/(1 + sqrt(y))", lambda x, y: REFERENCE.exp(-x) / (1 + REFERENCE.sqrt(y))),
        ("x^(y/1000) - log2(y)", lambda x, y: x ** (y / 1000) - REFERENCE.log(y, 2)),
        ("max(ln(x), -y)*(-pi)^3", lambda x, y: -max(REFERENCE.log(x), -y) * REFERENCE.pi**3),
        ("ceil(e*x) - floor(e*y)", lambda x, y: -int(y * REFERENCE.e) + int(x * REFERENCE.e) + 1),
    ],
)
@SEEDED
@given(x=POSITIVE, y=POSITIVE)
def test_an_enclosure_holds_the_value(text, reference, x, y):
    expected = REFERENCE.convert(reference(REFERENCE.convert(x), REFERENCE.convert(y)))
    assert holds(enclose(formula(text), {"x": x, "y": y}), expected)
    box = {"x": between(x, 2 * x), "y": between(y / 2, y)}
    assert holds(evaluate(formula(text), box, LENIENT), expected)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0^0", 1),
        ("(-2)^3", -8),
        ("(8/27)^(2/3)", Fraction(4, 9)),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("0.1 + 0.2", Fraction(3, 10)),
        ("ceil(log2(1/(1/8)))", 3),
        ("min(3, inf, 2) + 1/inf", 2),
        ("sum(k, k, 1/2, 3.9) + sum(1/0, k, 2, 1)", 6),
    ],
)
def test_rational_values_stay_exact(text, value):
    assert enclose(formula(text), {}) == value


@pytest.mark.parametrize("text", ["1/0", "ln(0)", "sqrt(-1)", "(-8)^(1/3)", "0^-1", "inf - inf"])
def test_what_has_no_value_is_undefined(text):
    with pytest.raises(Undefined):
        enclose(formula(text), {})


def test_a_divergent_series_is_not_taken_for_finite():
    assert decide(Relation(formula("sum(1/k, k, 1, inf)"), "<", formula("inf")), {}) is False


@pytest.mark.parametrize(
    "term",
    [
        "k^3 - x*k",
        "k^2*x^k/2^(k - 1)",
        "exp(-x*k)*(k + 1)",
        "1/k^2 + 1/k^4",
        "x/(n - k + 1)^3",
        "1/(k*(k + 2))",
        "1/(2*k + x)",
        "sqrt(3*k - 3) - k^1.5",
        "1/sqrt(n + 1 - k)",
        "log2(2*k)",
        "ln(k)/k",
        "ln(1 + x/k) - ln(1 - 1/(2*k))",
        "ln(1 + k^2)",
        "ln(1 - 1/(k + 1)^2)",
        "max(0, k - 30)*sqrt(k)",
        "sum(1/k^2, j, 3, k)",
    ],
)
@pytest.mark.parametrize("first", [1, 4])
def test_the_blocks_of_a_long_sum_enclose_its_terms(term, first):
    total, values = formula(f"sum({term}, k, {first}, n)"), {"x": Fraction(7, 4), "n": 70}
    low, high = bounds(enclose(total, values))
    added = sum(total.binder(k) for k in range(first, 71))
    least, most = bounds(enclose(added, values, 300))
    assert low <= least and most <= high


def test_a_far_binomial_tail_encloses_its_value(monkeypatch):
    tail = parse_formula("binomial_cdf(k, 500, 1/3)", "k", "test")
    exact = {k: bounds(enclose(tail, {"k": k})) for k in (0, 100, 166, 167, 200, 499)}
    monkeypatch.setattr("properties.logic.special._MOST_TERMS", 10)
    for k, (least, most) in exact.items():
        low, high = bounds(enclose(tail, {"k": k}))
        assert low <= most and least <= high and (k != 100 or high < 3 * low)


@pytest.mark.parametrize(("n", "value"), [(2, 1), (3, Fraction(3, 2))])
def test_the_mean_of_the_greatest_normal_variable_is_enclosed(n, value):
    """It is 1/√π for two variables, and 3/(2√π) for three."""
    text = f"{n}*integral(x*exp(-x^2/2)*normal_cdf(x)^{n - 1}, x, -inf, inf)/sqrt(2)"
    low, high = bounds(enclose(parse(text), {}))
    assert low <= value <= high <= low + Fraction(1, 10**9)
