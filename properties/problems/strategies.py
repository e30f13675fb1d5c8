"""Hypothesis strategies for exact problems and parameters. Every case is valid by construction."""

from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

from hypothesis import strategies as st

import spec
from impl.assumption import Assumption
from properties.problems.noise import NoiseModel, noise_model
from spec.problem import Hypothesis

_HALF = Fraction(1, 2)
_SCRAMBLE = 0x9E3779B97F4A7C15
_PROBABILITIES = tuple(
    map(Fraction, ["0", "1", "1/2", "1/10", "9/10", "1/4", "3/4", "1/3", "49/100", "51/100"])
)
_WEIGHTS = (
    st.just(Fraction(1)),
    st.sampled_from([Fraction(weight) for weight in (2, 3)]),
    st.sampled_from([Fraction(weight) for weight in (1, 2, 0, 3, 5, 10)]),
    st.sampled_from([Fraction(d, 10**k) for k in range(13) for d in (1, 3)] + [Fraction(0)]),
)


def problems(
    assume: str | Assumption = "agnostic", *, max_points: int = 6, max_hypotheses: int = 6
) -> st.SearchStrategy[spec.Problem]:
    """Problems that lie exactly in a noise model. The agnostic model holds all the others.

    They include single hypotheses, twins, ties, points of mass zero, masses that span twelve
    decades, and noise at the very edge of the model.
    """
    return _problems(noise_model(assume), max_points, max_hypotheses)


def error_guarantees() -> st.SearchStrategy[Fraction]:
    """The CRP's η: 0 ≤ η < 1/2, from zero and 10⁻¹³ up."""
    coarse = st.integers(0, 23).map(lambda k: Fraction(k, 48))
    return coarse | st.integers(1, 13).map(lambda k: Fraction(1, 10**k))


def epsilons() -> st.SearchStrategy[Fraction]:
    """Target excess errors from 9/10 down to 1/100, some of them powers of two."""
    return _fractions("1/4 1/2 9/10 1/8 1/10 1/20 1/32 1/100")


def deltas() -> st.SearchStrategy[Fraction]:
    """Failure probabilities from 1/2 down to 1/100."""
    return _fractions("1/10 1/2 1/4 1/20 1/100")


def rare_deltas() -> st.SearchStrategy[Fraction]:
    """Failure probabilities down to 10⁻¹², for properties whose runs can be tilted."""
    return _fractions("1/10 1/2 1/100 1e-4 1e-12")


def seeds() -> st.SearchStrategy[int]:
    """Seeds for a run. They repeat, so runs made from them are not independent trials."""
    return integers(0, 2**32 - 1)


def integers(low: int, high: int) -> st.SearchStrategy[int]:
    """Like Hypothesis's own, but a function of the seed alone.

    Hypothesis also draws the literals from 100 up that it finds in imported modules, so that its
    cases differ between the command line and pytest. Digits in base 100 are safe from that.
    """
    if (size := high - low + 1) <= 100:
        return st.integers(0, size - 1).map(lambda offset: low + offset)
    places = (len(str(size - 1)) + 1) // 2
    digits = st.tuples(*[st.integers(0, 99)] * places)
    return digits.map(lambda drawn: low + sum(d * 100**i for i, d in enumerate(drawn)) % size)


def _fractions(listed: str) -> st.SearchStrategy[Fraction]:
    return st.sampled_from([Fraction(text) for text in listed.split()])


@st.composite
def _problems(
    draw: st.DrawFn, model: NoiseModel, max_points: int, max_hypotheses: int
) -> spec.Problem:
    hypotheses = draw(_classes(draw(_sizes(max_points)), draw(_sizes(max_hypotheses))))
    problem = draw(problems_over(hypotheses, model))
    first = draw(st.integers(0, len(hypotheses) - 1))
    return replace(problem, hypotheses=hypotheses[first:] + hypotheses[:first])


@st.composite
def problems_over(
    draw: st.DrawFn, hypotheses: tuple[Hypothesis, ...], model: NoiseModel
) -> spec.Problem:
    kind = draw(st.sampled_from(_WEIGHTS))
    weights = [draw(kind) for _ in hypotheses[0]]
    if not any(weights):
        weights[0] = Fraction(1)
    mass = tuple(weight / sum(weights) for weight in weights)
    if model.is_agnostic and draw(st.booleans()):
        positive = [draw(st.sampled_from(_PROBABILITIES)) for _ in mass]
    else:
        # θ is largest at the centre of a star, which comes first.
        target = draw(st.just(hypotheses[0]) | st.sampled_from(hypotheses))
        margins = draw(_margins(model, mass))
        positive = [_HALF + y * margin for y, margin in zip(target, margins, strict=True)]
    return spec.Problem(mass, tuple(positive), hypotheses)


def _sizes(most: int) -> st.SearchStrategy[int]:
    """Larger sizes more often: the smallest have few problems, and need few cases."""
    sizes = [n for n in range(1, most + 1) for _ in range(min(n, 6) ** 2)]
    return integers(0, len(sizes) - 1).map(sizes.__getitem__)


@st.composite
def _classes(draw: st.DrawFn, points: int, size: int) -> tuple[Hypothesis, ...]:
    """Each hypothesis flips some points of a base: one point, all up to a cut, or any.

    Hypothesis likes to repeat its choices, which would give little but twins. So the i-th choice is
    an offset from the i-th pattern, and equal choices give different hypotheses.
    """
    star = [(1 << x) >> 1 for x in range(points + 1)]
    chain = [(1 << x) - 1 for x in range(points + 1)]
    patterns = draw(st.sampled_from([star, chain, star, star + chain[2:], None, None]))
    anywhere = integers(0, 2**points - 1)
    base = draw(anywhere)
    if patterns is None:
        flips = [draw(anywhere) ^ (i * _SCRAMBLE >> 7) % 2**points for i in range(size)]
    else:
        offsets = st.sampled_from([0] * 2 * len(patterns) + [*range(len(patterns))])
        flips = [patterns[(i + draw(offsets)) % len(patterns)] for i in range(size)]
    rows = [base ^ flip for flip in flips]
    return tuple(tuple(1 if row >> x & 1 else -1 for x in range(points)) for row in rows)


@st.composite
def _margins(draw: st.DrawFn, model: NoiseModel, mass: tuple[Fraction, ...]) -> list[Fraction]:
    """1/2 − η(x) at each point, where η(x) is the chance that a label contradicts the target."""
    if not (model.has_one_rate or model.is_agnostic):
        order = draw(st.permutations(range(len(mass))))
        noisier = dict(zip(order, accumulate(mass[x] for x in order), strict=True))
        room = draw(st.sampled_from([1, 2, 100]))
        least = [model.least_margin(noisier[x]) for x in sorted(order)]
        return [min(_HALF, room * margin) for margin in least]
    most = Fraction(2, 5) if model.is_agnostic else _HALF - model.least_margin(Fraction(1))
    share = draw(st.sampled_from([Fraction(1), Fraction(0), _HALF]))
    return [_HALF - most * share] * len(mass)
