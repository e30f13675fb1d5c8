"""The sphere's task and its learners, held against plain geometry in two and three dimensions."""

import math
from fractions import Fraction
from itertools import combinations, count, islice
from typing import Any, cast

import numpy as np
from hypothesis import strategies as st
from scipy.special import betainc

from impl.arrays import Counts, Floats, Mask
from impl.assumption import Assumption
from impl.learners.halfspaces import disagreement, margin, noisy_margin, passive
from impl.sphere import Sphere, SphereTask
from impl.task import Conditions
from properties.checking.suites.replay import DELTAS
from properties.checking.suites.sampling import frequency_width
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, at_most, close, equal
from properties.core.tolerances import PROMISE_SLACK, ROUNDING, SOLVER_GAP
from properties.problems.strategies import seeds
from spec.learners import noisy_margin as exact

_RUN = st.sampled_from([3, 2]), st.sampled_from([0.25, 0.11, 0.6]), DELTAS, seeds()
_SLACK = float(SOLVER_GAP)


class _Recording(SphereTask):
    """It keeps each draw with its band, each single label, and the size and chance of each toss."""

    def __init__(self, d: int, seed: int, flip: float = 0) -> None:
        told = Assumption("rcn", flip) if flip else Assumption("realizable")
        super().__init__(Sphere(d, flip), Conditions(told), seed)
        self.labelled: list[Floats] = []
        """y·x, for each batch of labels."""
        self.draws: list[tuple[Floats, Any, float]] = []
        self.asked: set[bytes] = set()
        self.tosses: list[tuple[int, float]] = []
        self._own_coins = self.rng
        self.rng = cast(np.random.Generator, self)

    def draw(self, n: int, *, near: Any = None, width: float = 1.0) -> Floats:
        self.draws.append((super().draw(n, near=near, width=width), near, width))
        return self.draws[-1][0]

    def label(self, points: Any) -> Counts:
        labels = super().label(points)
        self.labelled.append(labels[:, None] * points)
        return labels

    def ask(self, point: Any) -> int:
        self.asked.add(point.tobytes())
        return super().ask(point)

    def binomial(self, n: int, chance: float) -> int:
        self.tosses.append((n, float(chance)))
        return int(self._own_coins.binomial(n, chance))

    def examples(self, draws: int | None = None) -> Floats:
        """y·x for the points of the first so many draws, whether or not they were labelled."""
        points = np.vstack([points for points, _, _ in self.draws[:draws]])
        return np.asarray(points * np.sign(points @ self._target)[:, None])


def _band_mass(d: int, width: Any) -> Any:
    return betainc(0.5, (d - 1) / 2, np.minimum(width, 1) ** 2)


def _sample_size(d: int, epsilon: float, delta: Fraction) -> int:
    """The least n with P[Binomial(n, ε) < d] ≤ δ."""

    def tail(n: int) -> float:
        return sum(math.comb(n, i) * epsilon**i * (1 - epsilon) ** (n - i) for i in range(d))

    return next(n for n in count(d) if tail(n) <= delta)


def _targets(epsilon: float) -> list[float]:
    return [epsilon * 2**k for k in reversed(range(math.ceil(-math.log2(epsilon))))]


def _is_widest(w: Floats, examples: Floats) -> Comparison:
    """A unit separator is widest if it is a non-negative sum of the examples nearest to it."""
    margins = examples @ w
    nearest = examples[margins <= margins.min() * (1 + _SLACK)]
    shares = np.linalg.lstsq(nearest.T, w)[0].clip(0) if len(nearest) else np.zeros(0)
    return at_most(0, margins.min(), "the margin") and close(
        [*(shares @ nearest), w @ w], [*w, 1], "the widest separator", within=_SLACK
    )


def _corners(examples: Floats) -> Floats:
    """The edges of the cone of halfspaces that fit the examples."""
    if examples.shape[1] == 2:
        rays = examples[:, ::-1] * [1, -1]
    else:
        rays = np.cross(*examples[np.array(list(combinations(range(len(examples)), 2))).T])
    rays = np.vstack([rays, -rays]) / np.tile(np.linalg.norm(rays, axis=1), 2)[:, None]
    return np.asarray(rays[(rays @ examples.T).min(axis=1) >= -1e-11])


@holds_for(
    st.sampled_from([3, 2, 12]),
    st.sampled_from([0.25, 0]),
    st.sampled_from([0.3, 1, 0.8, 1e-6]),
    seeds(),
    cases=20,
)
def the_sphere_follows_its_distribution(d: int, flip: float, width: float, seed: int) -> Comparison:
    """Points are uniform on their band, labels flip at their rate, and the excess is the angle's.

    Each frequency gets Hoeffding's interval at level 10⁻¹⁸.
    """
    task, n = SphereTask(Sphere(d, flip), Conditions(Assumption()), seed), 10_000
    axis, across = np.linalg.qr(task.rng.normal(size=(d, 2))).Q.T
    points = task.draw(n, near=3 * axis, width=width)
    heights, levels = points @ axis, np.linspace(-1, 1, 9)
    sideways = points @ across / np.sqrt(1 - heights**2)
    flipped = task.label(points) != np.sign(points @ task._target)
    streamed = list(islice(task.stream(), 40))
    asked = [task.ask(x) == np.sign(x @ task._target) for x in streamed]
    below = (1 + np.sign(levels) * _band_mass(d, abs(levels) * width) / _band_mass(d, width)) / 2
    within, angle = frequency_width(n), math.acos(axis @ task._target)
    return all_of(
        [
            close(np.linalg.norm([*points, *streamed], axis=1).max(), 1, "the longest point"),
            close(np.linalg.norm(points, axis=1).min(), 1, "the shortest point"),
            at_most(abs(heights).max(), width + ROUNDING, "the band"),
            close((heights[:, None] <= levels * width).mean(axis=0), below, "w·x", within=within),
            close((sideways > 0).mean(), 0.5, "the points on one side", within=within),
            close((sideways**2).mean(), 1 / (d - 1), "their spread", within=within),
            close(flipped.mean(), flip, "the share of flipped labels", within=within),
            equal(all(asked) or flip > 0, True, "the single labels are right"),
            equal(task._transcript.labels, n + 40, "the labels"),
            close(task._excess(2 * axis), (1 - 2 * flip) * angle / math.pi, within=PROMISE_SLACK),
        ]
    )


@holds_for(*_RUN, source="Campi and Garatti 2008", cases=25)
def passive_fits_enough_points(d: int, epsilon: float, delta: Fraction, seed: int) -> Comparison:
    """It labels the least n with P[Binomial(n, ε) < d] ≤ δ, and returns their widest separator."""
    task, n = _Recording(d, seed), _sample_size(d, epsilon, delta)
    answer = passive.passive(task, epsilon, float(delta))
    phases = [(p.target, p.sampled_mass, p.labels) for p in task._transcript.phases]
    return equal(phases, [(epsilon, 1, n)], "the phase") and _is_widest(answer, task.examples())


@holds_for(st.booleans(), *_RUN, source="Cohn, Atlas and Ladner 1994", cases=30)
def halfspace_learners_ask_exactly_in_disagreement(
    is_cal: bool, d: int, epsilon: float, delta: Fraction, seed: int
) -> Comparison:
    """CAL and DBAL read the passive sample, ask just in DIS(V), and return the passive answer."""
    task, targets = _Recording(d, seed), _targets(epsilon)
    answer = (disagreement.cal if is_cal else disagreement.dbal)(task, epsilon, float(delta))
    sizes = np.diff([d, *(_sample_size(d, target, delta) for target in targets)])
    checks = [equal([n for n, _ in task.tosses], sizes, "the batches")]
    known, phases = task.examples(1), task._transcript.phases
    for k, (points, near, width) in enumerate(task.draws[1:]):
        corners, before = _corners(known), len(known)
        reach = np.sqrt(1 - (corners @ near).clip(0, 1) ** 2).max()
        checks.append(at_most(reach, width + _SLACK, "DIS(V), against the band"))
        checks.append(close(task.tosses[k][1], _band_mass(d, width), within=PROMISE_SLACK))
        for point in points:
            sides: Mask = corners @ point > 0
            is_contested = sides.any() and not sides.all()
            checks.append(equal(point.tobytes() in task.asked, is_contested, "it asked"))
            if is_contested:
                known = np.vstack([known, point * np.sign(point @ task._target)])
                corners = _corners(known) if is_cal else corners
        asked, phase = len(known) - before, phases[k]
        expected = [targets[k], asked / max(sizes[k], 1), asked + d * (k == 0)]
        checks.append(close([phase.target, phase.sampled_mass, phase.labels], expected, "a phase"))
    return all_of([*checks, _is_widest(answer, task.examples())])


@holds_for(st.sampled_from([3, 2, 9]), *_RUN[1:], source="Balcan and Long 2013", cases=25)
def margin_halves_its_band(d: int, epsilon: float, delta: Fraction, seed: int) -> Comparison:
    """Each round labels the stated number of points, in the stated band around the last fit."""
    task, targets = _Recording(d, seed), _targets(epsilon)
    answer = margin.margin(task, epsilon, float(delta))
    checks = [equal(len(task.draws), len(targets), "rounds"), _is_widest(answer, task.examples())]
    for k, ((_, near, width), phase) in enumerate(
        zip(task.draws, task._transcript.phases, strict=True)
    ):
        size = math.ceil(2 * (d + math.log((len(targets) - k) / delta)))
        band = min(3 * targets[k] / math.sqrt(d), 1) if k else 1
        found = [phase.target, phase.labels, width, phase.sampled_mass]
        checks.append(close(found, [targets[k], size, band, _band_mass(d, band)], f"round {k + 1}"))
        checks += [_is_widest(near, task.examples(k))] if k else []
    return all_of(checks)


@holds_for(
    st.sampled_from([3, 2, 5]),
    st.sampled_from([Fraction(1, 8), Fraction(0), Fraction(1, 4)]),
    st.sampled_from([Fraction(e) for e in (0.05, 0.11, 0.6, 0.19)]),
    DELTAS,
    seeds(),
    source="Balcan, Broder and Zhang 2007",
    cases=20,
)
def noisy_margin_turns_as_the_spec(
    d: int, flip: Fraction, epsilon: Fraction, delta: Fraction, seed: int
) -> Comparison:
    """Each round labels the spec's number of points in its band, and turns towards Σ y·z."""
    task, rounds = _Recording(d, seed, float(flip)), exact.rounds(d, flip, epsilon, delta)
    answer = noisy_margin.noisy_margin(task, float(epsilon), float(delta))
    sizes = [len(examples) for examples in task.labelled]
    if not (same := equal(sizes, [step.size for step in rounds], "the labels of each round")):
        return same
    checks, axes = [], [*(near for _, near, _ in task.draws), answer]
    for k, (step, phase) in enumerate(zip(rounds, task._transcript.phases, strict=True)):
        examples, w, width, turn = task.labelled[k], axes[k], float(step.width), float(step.step)
        across = examples - np.outer(examples @ w, w) if k else examples
        total = (across / np.linalg.norm(across, axis=1, keepdims=True)).sum(axis=0)
        towards = total / np.linalg.norm(total)
        turned = math.cos(turn) * w + math.sin(turn) * towards if k else towards
        found = [task.draws[k][2], phase.target, phase.sampled_mass, *axes[k + 1]]
        target = max(float(step.angle) / math.pi, float(epsilon))
        expected = [width, target, _band_mass(d, width), *turned]
        checks.append(close(found, expected, f"round {k + 1}", within=PROMISE_SLACK))
    return all_of(checks)


HALFSPACES = (
    the_sphere_follows_its_distribution,
    passive_fits_enough_points,
    halfspace_learners_ask_exactly_in_disagreement,
    margin_halves_its_band,
    noisy_margin_turns_as_the_spec,
)
