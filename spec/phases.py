"""What a legal phase of DBAL or CBAL is (Zhang 2017, "DBAL" and "CBAL: Algorithmic Framework").

A phase selects where to sample, queries there, and prunes. The slides do each once; a phase here
may do so in several rounds, which is how "adaptively sample just enough" is carried out.
Candidates are indices into the class, so that twins stay apart.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, pairwise

from spec.confidence import minimum_abstention
from spec.disagreement import disagreement_region, distance
from spec.problem import Hypothesis, Problem, Sample, best_hypothesis, error, excess_error, mistakes

Candidates = frozenset[int]


@dataclass(frozen=True)
class Round:
    """`sample` was drawn from Γ ∝ pool × weights, selected for these candidates and guarantee η."""

    candidates: Candidates
    pool: tuple[Fraction, ...]
    """D_X, or the distribution of the unlabeled sample U_k."""
    guarantee: Fraction
    weights: tuple[Fraction, ...]
    sample: Sample

    @cached_property
    def selected(self) -> tuple[Fraction, ...]:
        return tuple(m * w for m, w in zip(self.pool, self.weights, strict=True))

    @cached_property
    def mass(self) -> Fraction:
        """φ."""
        return sum(self.selected, Fraction(0))

    @property
    def size(self) -> int:
        return sum(self.sample.values())


@dataclass(frozen=True)
class Phase:
    """From V_{k−1}, `before`, to V_k, `after`, with the target excess error ε_k.

    A phase that has shown one candidate to be within ε gives it as the `answer`, and is the last.
    """

    target: Fraction
    before: Candidates
    rounds: tuple[Round, ...]
    after: Candidates
    answer: int | None = None


def members(problem: Problem, candidates: Collection[int]) -> list[Hypothesis]:
    return [problem.hypotheses[index] for index in sorted(candidates)]


def pooled(rounds: Iterable[Round]) -> Sample:
    """All the labels of these rounds, as one sample."""
    return sum((Counter(step.sample) for step in rounds), Counter())


def reaches(phases: Sequence[Phase], epsilon: Fraction) -> bool:
    """The targets fall, and the last is at most ε, unless its phase has certified an answer."""
    targets = [phase.target for phase in phases] or [Fraction(1)]
    is_certified = bool(phases) and phases[-1].answer in phases[-1].before
    return all(later <= earlier for earlier, later in pairwise(targets)) and (
        targets[-1] <= epsilon or is_certified
    )


def is_nested(phase: Phase) -> bool:
    """∅ ≠ V_k ⊆ V_{k−1}, and no round brings a candidate back."""
    sets = [phase.before, *(step.candidates for step in phase.rounds), phase.after]
    return bool(phase.after) and all(later <= earlier for earlier, later in pairwise(sets))


def leaves_out_little(problem: Problem, step: Round, slack: Fraction = Fraction(0)) -> bool:
    """The weights lie in [0, 1], and two candidates differ on at most 2η of the mass left out.

    DIS(V) leaves out none. A predictor that errs by at most η against each of two candidates
    answers on at most 2η of the mass where they differ.
    """
    left_out = [m - kept for m, kept in zip(step.pool, step.selected, strict=True)]
    return all(0 <= weight <= 1 for weight in step.weights) and all(
        sum(left_out[x] for x in problem.points if h[x] != g[x]) <= 2 * step.guarantee + slack
        for h, g in combinations(set(members(problem, step.candidates)), 2)
    )


def has_small_guarantees(phase: Phase) -> bool:
    """2η ≤ ε_k, the slides' O(ε_k): the mass left out cannot by itself hide a larger error."""
    return all(0 <= 2 * step.guarantee <= phase.target for step in phase.rounds)


def queries_only_selected(problem: Problem, step: Round) -> bool:
    """Every label is at a point of the support to which Γ gives weight."""
    selected = step.selected
    return all(problem.mass[x] > 0 and selected[x] > 0 for (x, _), n in step.sample.items() if n)


def prunes_on_evidence(problem: Problem, phase: Phase, seen: Sample) -> bool:
    """A candidate is dropped only if a label contradicted it, or if an equal one stays."""
    survivors = members(problem, phase.after)
    return all(
        mistakes(h, seen) > 0 or any(distance(problem, h, g) == 0 for g in survivors)
        for h in members(problem, phase.before - phase.after)
    )


def keeps_the_version_space(problem: Problem, phase: Phase) -> bool:
    """V_k = {h ∈ V_{k−1} : h agrees with S_k}, the pruning of the realizable case."""
    sample = pooled(phase.rounds)
    return phase.after == {i for i in phase.before if mistakes(problem.hypotheses[i], sample) == 0}


def keeps_a_minimizer(
    problem: Problem, before: Candidates, sample: Sample, after: Candidates
) -> bool:
    """A confidence set holds a candidate of least empirical error, however narrow it is."""
    least = min(mistakes(h, sample) for h in members(problem, before))
    return any(mistakes(h, sample) == least for h in members(problem, after))


def selects_the_disagreement_region(problem: Problem, step: Round) -> bool:
    """DBAL: Γ is the pool, restricted to DIS(V)."""
    region = disagreement_region(problem, members(problem, step.candidates))
    return step.weights == tuple(int(x in region) for x in problem.points)


def selects_the_least_abstention(problem: Problem, step: Round, slack: Fraction) -> bool:
    """CBAL: φ_k = Φ(V, η) under the pool, and the predictor abstains only inside DIS(V)."""
    candidates, total = members(problem, step.candidates), sum(step.pool)
    on_pool = replace(problem, mass=tuple(m / total for m in step.pool))
    least = minimum_abstention(on_pool, candidates, step.guarantee)
    region = disagreement_region(problem, candidates)
    return abs(sum(step.selected) - least) <= slack and all(
        x in region for x in problem.points if step.selected[x] > 0
    )


def miss_probability(problem: Problem, phase: Phase) -> Fraction:
    """Realizable case: the union bound on the chance that a candidate worse than ε_k survives."""
    best = best_hypothesis(problem)
    total = Fraction(0)
    for h in members(problem, phase.before):
        survival = Fraction(error(problem, h) > phase.target)
        for step in phase.rounds:
            exposed = sum(m for x, m in enumerate(step.selected) if h[x] != best[x])
            survival *= (1 - Fraction(exposed, sum(step.selected))) ** sum(step.sample.values())
        total += survival
    return total


def keeps_an_optimum(problem: Problem, phase: Phase) -> bool:
    """h* ∈ V_k. Under noise, some phase may fail this or the next with probability δ."""
    return any(excess_error(problem, h) == 0 for h in members(problem, phase.after))


def meets_its_target(problem: Problem, phase: Phase, slack: Fraction = Fraction(0)) -> bool:
    """No member of V_k has an excess error above ε_k, with a relative slack for a rounded ε_k."""
    worst = max(excess_error(problem, h) for h in members(problem, phase.after))
    return worst <= phase.target * (1 + slack)
