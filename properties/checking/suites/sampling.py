"""The task draws and labels as the problem says, and keeps a true account."""

import math
from fractions import Fraction
from itertools import islice

import numpy as np
from hypothesis import strategies as st

import spec
from impl.assumption import Assumption
from impl.task import Conditions, Task
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, at_most, close, equal
from properties.problems.conversion import to_fast
from properties.problems.strategies import problems, seeds

MISJUDGED = 1e-18
"""The chance that one honest frequency lies outside its Hoeffding interval."""


def frequency_width(n: int) -> float:
    return math.sqrt(math.log(2 / MISJUDGED) / (2 * n))


def _task(problem: spec.Problem, seed: int) -> Task:
    return Task(to_fast(problem), Conditions(Assumption()), seed)


@holds_for(
    problems(), st.lists(st.sampled_from([4, 0, 1, 2]), min_size=6, max_size=6), seeds(), cases=80
)
def counts_follow_the_distribution(
    problem: spec.Problem, quarters: list[int], seed: int
) -> Comparison:
    """10¹⁵ reweighted draws and their labels have the exact frequencies, and none off the support.

    Each frequency gets Hoeffding's interval at level 10⁻¹⁸.
    """
    task, n = _task(problem, seed), 10**15
    weights = [Fraction(quarter, 4) for quarter in quarters[: len(problem.mass)]]
    weights[min(problem.support)] = Fraction(1)
    selected = [m * w for m, w in zip(problem.mass, weights, strict=True)]
    shares = [m / sum(selected) for m in selected]
    counts = task.draw(n, np.array(weights, dtype=np.float64))
    positives = task.label(counts)
    joint = [share * p for share, p in zip(shares, problem.positive, strict=True)]
    impossible = [counts[x] for x in problem.points if shares[x] == 0]
    return all_of(
        [
            equal([counts.sum(), task._transcript.labels], [n, n], "the draws and the labels"),
            equal(sum(impossible), 0, "draws where there is no mass"),
            close(counts / n, shares, "the points' frequencies", within=frequency_width(n)),
            close(positives / n, joint, "the frequencies of +1", within=frequency_width(n)),
        ]
    )


@holds_for(problems(), seeds(), cases=25)
def the_stream_follows_the_distribution(problem: spec.Problem, seed: int) -> Comparison:
    """5,000 streamed points and their labels have the exact frequencies, and none off the support.

    Each frequency gets Hoeffding's interval at level 10⁻¹⁸.
    """
    task, n = _task(problem, seed), 5000
    points = list(islice(task.stream(), n))
    is_positive = [task.ask(x) == 1 for x in points]
    counts, positives = (np.bincount(points, w, len(problem.mass)) for w in (None, is_positive))
    joint = [m * p for m, p in zip(problem.mass, problem.positive, strict=True)]
    account = task._transcript
    return all_of(
        [
            equal([account.labels, account.distinct_labels], [n, len(set(points))], "the account"),
            at_most(set(points), problem.support, "the points, against the support"),
            close(counts / n, problem.mass, "the points' frequencies", within=frequency_width(n)),
            close(positives / n, joint, "the frequencies of +1", within=frequency_width(n)),
        ]
    )


SAMPLING = (counts_follow_the_distribution, the_stream_follows_the_distribution)
