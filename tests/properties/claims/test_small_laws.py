"""Generated claims about small laws, against an evaluation in fractions that shares no code."""

import math
import operator
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from properties.claims.command import audit

COMPARISONS = {r"\le": operator.le, "<": operator.lt, r"\ge": operator.ge, ">": operator.gt} | {
    "=": operator.eq
}
CHANCES = [Fraction(1, 2), Fraction(1, 3), Fraction(3, 4), Fraction(1, 10)]
OF_TWO = {
    "X": lambda x, y: x,
    "X + Y": lambda x, y: x + y,
    "X - Y": lambda x, y: x - y,
    "X Y": lambda x, y: x * y,
    "(X + 2 Y)^2": lambda x, y: (x + 2 * y) ** 2,
    r"\max(X, Y)": lambda x, y: max(x, y),
    "|X - Y|": lambda x, y: abs(x - y),
    r"\frac{X}{1 + Y}": lambda x, y: Fraction(x, 1 + y),
}
OF_MANY = {
    r"\sum_{i=1}^n X_i": lambda *xs: sum(xs),
    r"\frac{1}{n} \sum_{i=1}^n X_i": lambda *xs: Fraction(sum(xs), len(xs)),
    r"\sum_{i=1}^n i X_i": lambda *xs: sum(i * x for i, x in enumerate(xs, 1)),
    r"\prod_{i=1}^n X_i": lambda *xs: math.prod(xs),
    r"\prod_{i=1}^n (1 + X_i)": lambda *xs: math.prod(1 + x for x in xs),
    r"\prod_{i=1}^n 2^{X_i}": lambda *xs: 2 ** sum(xs),
    r"\left(\sum_{i=1}^n X_i\right)^2": lambda *xs: sum(xs) ** 2,
    r"\max_{1 \le i \le n} X_i": lambda *xs: max(xs),
    r"X_1 X_n": lambda *xs: xs[0] * xs[-1],
}


def latex(value):
    value = Fraction(value)
    top = rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
    return str(value) if value.denominator == 1 else "-" * (value < 0) + top


def binomial(n, p):
    return {k: math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)}


def independent(*laws):
    atoms = product(*(law.items() for law in laws))
    return {tuple(x for x, _ in atom): math.prod(mass for _, mass in atom) for atom in atoms}


def mean(law, function):
    return sum(mass * function(*values) for values, mass in law.items())


def event(rng, variables):
    (text, function), sign = rng.choice([*variables.items()]), rng.choice([*COMPARISONS])
    bound = rng.choice([0, 1, 1, 2])
    return f"{text} {sign} {bound}", lambda *xs: COMPARISONS[sign](function(*xs), bound)


def quantity(rng, variables):
    """Its text, and its value under a joint law. It has none given an event of probability 0."""
    text, f = rng.choice([*variables.items()])
    (one, a), (other, b) = event(rng, variables), event(rng, variables)

    def given(function):
        return lambda law: mean(law, lambda *xs: function(*xs) * b(*xs)) / mean(law, b)

    forms = {
        rf"\mathbb{{E}}\left[{text}\right]": lambda law: mean(law, f),
        rf"\mathrm{{Var}}\left({text}\right)": lambda law: (
            mean(law, lambda *xs: f(*xs) ** 2) - mean(law, f) ** 2
        ),
        rf"\Pr\left[{one}\right]": lambda law: mean(law, a),
        rf"\Pr\left[{one} \mid {other}\right]": given(a),
        rf"\mathbb{{E}}\left[{text} \mid {other}\right]": given(f),
    }
    return rng.choices([*forms.items()], [3, 2, 3, 1, 1])[0]


def two_independent(rng):
    n, p, q = rng.randint(1, 3), rng.choice(CHANCES), rng.choice(CHANCES)
    laws = [rf"X \sim \mathrm{{Bin}}({n}, {latex(p)})", rf"Y \sim \mathrm{{Ber}}({latex(q)})"]
    joint = independent(binomial(n, p), binomial(1, q))
    return [*laws, r"X, Y \text{ independent}"], OF_TWO, [joint], True


def two_coupled(rng):
    """The joint laws lie on a segment. These are its ends and some points between."""
    p, q = rng.choice(CHANCES), rng.choice(CHANCES)
    low, high = max(0, p + q - 1), min(p, q)
    both = [p * q, *(low + (high - low) * Fraction(step, 60) for step in range(61))]
    joints = [{(1, 1): r, (1, 0): p - r, (0, 1): q - r, (0, 0): 1 - p - q + r} for r in both]
    laws = [rf"{name} \sim \mathrm{{Ber}}({latex(x)})" for name, x in (("X", p), ("Y", q))]
    return laws, OF_TWO, joints, False


def few_iid(rng):
    n, p = rng.randint(2, 4), rng.choice(CHANCES)
    laws = [r"X_1, \dots, X_n \text{ i.i.d.}", rf"X_i \sim \mathrm{{Ber}}({latex(p)})"]
    return [*laws, f"n = {n}"], OF_MANY, [independent(*[binomial(1, p)] * n)], True


def many_iid(rng):
    p, most = rng.choice(CHANCES), rng.randint(3, 7)
    laws = [r"X_1, \dots, X_n \text{ i.i.d.}", rf"X_i \sim \mathrm{{Ber}}({latex(p)})"]
    joints = [independent(*[binomial(1, p)] * n) for n in range(1, most + 1)]
    return [*laws, rf"n \le {most}"], OF_MANY, joints, True


def generated(setting, seed):
    """A claim that is tight or false by a little, its assumptions, and its truth."""
    rng = Random(f"{setting.__name__} {seed}")
    assume, variables, joints, is_complete = setting(rng)
    text, value = quantity(rng, variables)
    try:
        values = [value(joint) for joint in joints]
    except ZeroDivisionError:
        return generated(setting, f"{seed}'")
    sign = rng.choice([r"\le", r"\le", r"\ge", r"\ge", "=", "<"])
    extreme = min(values) if sign == r"\ge" else max(values)
    # Between two of the laws that were tried, a variance may be a little more than at either.
    slack = [0, 0] if is_complete else [Fraction(1, 8) * (-1 if sign == r"\ge" else 1)]
    bounds = [*(extreme + gap for gap in slack), extreme + rng.choice([-1, 1]) * Fraction(1, 100)]
    bound = rng.choice([*bounds, values[0]] if is_complete or sign == "=" else bounds)
    truth = all(COMPARISONS[sign](x, bound) for x in values)
    return f"{text} {sign} {latex(bound)}", assume, truth


@pytest.mark.parametrize(
    "count", [pytest.param(16, marks=pytest.mark.medium), pytest.param(150, marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("setting", [two_independent, two_coupled, few_iid, many_iid])
def test_no_verdict_contradicts_the_exact_value(setting, count):
    verdicts = Counter()
    for seed in range(count):
        statement, assume, truth = generated(setting, seed)
        (result,) = audit(statement, assume=assume, effort=0.1, jobs=0)
        assert result.verdict != ("refuted" if truth else "proved"), (statement, assume)
        verdicts[truth, result.verdict] += 1
    assert verdicts[False, "refuted"] >= count / 8, verdicts
    assert verdicts[True, "proved"] + verdicts[True, "supported"] >= count / 8, verdicts
