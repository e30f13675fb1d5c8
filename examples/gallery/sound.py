"""Learners that look suspicious and keep their promise. `verify` must refute none of them."""

import math

import numpy as np

import properties


def _erm_mistakes(task, size):
    counts = task.draw(math.ceil(size))
    return task.hypotheses.mistakes(counts, task.label(counts))


@properties.promises(assume="realizable", labels="ceil(ln(hypotheses/delta)/epsilon)")
def textbook(task, epsilon, delta):
    """Any consistent hypothesis. It meets its label bound with equality."""
    return _erm_mistakes(task, math.log(len(task.hypotheses) / delta) / epsilon).argmin()


@properties.promises(assume="realizable")
def fails_on_purpose(task, epsilon, delta):
    """In 0.9δ of its runs it returns the worst hypothesis. The promise allows that."""
    mistakes = _erm_mistakes(task, math.log(10 * len(task.hypotheses) / delta) / epsilon)
    return mistakes.argmax() if task.rng.random() < 0.9 * delta else mistakes.argmin()


@properties.promises(assume="realizable")
def keeps_one_optimum(task, epsilon, delta):
    """It finds the hypotheses of error 0 and reports only the last. One of them is enough."""
    counts = (task.mass > 0).astype(int)
    best = np.flatnonzero(task.hypotheses.mistakes(counts, task.label(counts)) == 0)[-1]
    task.report(np.arange(len(task.hypotheses)) == best, 0.0)
    return best


@properties.promises(assume="realizable")
def breaks_ties_at_random(task, epsilon, delta):
    """Its coins come from task.rng, so one seed gives one answer."""
    mistakes = _erm_mistakes(task, math.log(len(task.hypotheses) / delta) / epsilon)
    return task.rng.choice(np.flatnonzero(mistakes == mistakes.min()))


def spendthrift(task, epsilon, delta):
    """At least 10¹² labels. It declares no bound, so it breaks none."""
    size = max(1e12, 2 * math.log(len(task.hypotheses) / delta) / epsilon**2)
    return _erm_mistakes(task, size).argmin()


@properties.promises(assume="realizable", queries_in_disagreement=True)
def reports_a_float_sum(task, epsilon, delta):
    """It reports P[DIS(V)], which rounding often leaves a hair below the true excess error."""
    alive = np.ones(len(task.hypotheses), dtype=bool)
    while True:
        region = task.hypotheses.disagreement(alive)
        task.report(alive, task.mass[region].sum())
        if task.mass[region].sum() <= epsilon:
            return alive.argmax()
        point = task.draw(1, region).argmax()
        alive &= task.hypotheses.column(point) == task.ask(point)


@properties.promises(assume="realizable")
def one_label_at_a_time(task, epsilon, delta):
    """A slow stream, which the search must afford by making fewer runs."""
    counts, positives = np.zeros((2, len(task.mass)), dtype=int)
    size = math.ceil(math.log(len(task.hypotheses) / delta) / epsilon)
    for _, point in zip(range(size), task.stream(), strict=False):
        counts[point] += 1
        positives[point] += task.ask(point) > 0
    return task.hypotheses.mistakes(counts, positives).argmin()


@properties.promises(assume="realizable")
def nothing_to_spare(task, epsilon, delta):
    """The exact union bound. On a star it fails in nearly δ of the runs."""
    nats = math.log(max(1, len(task.hypotheses) - 1) / delta)
    return _erm_mistakes(task, nats / -math.log1p(-epsilon)).argmin()


@properties.promises(assume="realizable", classes=["thresholds"], labels="ceil(log2(hypotheses))")
def bisects(task, epsilon, delta):
    """It is right on thresholds alone, and says so."""
    low, high = 0, len(task.mass)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if task.ask(middle) > 0 else (middle + 1, high)
    return low


@properties.promises(
    assume="realizable",
    lemmas=["radius_V <= 2^-k", "region == previous(dis_V)", "dis_V <= theta*2^-k"],
    expected_labels="ceil(log2(1/epsilon))*(2*theta*ln(hypotheses*ceil(log2(1/epsilon))/delta) + 1)"
    " + 2*delta*(ln(hypotheses*ceil(log2(1/epsilon))/delta) + 1)*2/epsilon",
)
def follows_its_proof(task, epsilon, delta):
    """DBAL without noise, with the lemmas of its analysis."""
    alive, phases = np.ones(len(task.hypotheses), dtype=bool), math.ceil(math.log2(1 / epsilon))
    for k in range(1, phases + 1):
        region = task.hypotheses.disagreement(alive)
        task.note(region=(mass := task.mass[region].sum()))
        if mass > 2.0**-k:
            size = math.ceil(mass * 2**k * math.log(len(alive) * phases / delta))
            counts = task.draw(size, region)
            alive &= task.hypotheses.mistakes(counts, task.label(counts)) == 0
        task.report(alive, 2.0**-k)
    return alive.argmax()
