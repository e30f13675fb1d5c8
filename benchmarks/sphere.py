"""Labels of the halfspace learners as the dimension grows, beside the predicted θ and σ.

Run it as `python -m benchmarks.sphere`. DBAL's bound is θ·d·ln(1/ε) and CBAL's is σ·d·ln(1/ε), so
the ratio of their labels should grow as θ/σ does: as √d, once d is large.
"""

import time
from collections import defaultdict

import numpy as np

from impl.assumption import Assumption
from impl.learners.catalogue import BUILT_IN
from impl.running import run_learner
from impl.sphere import Sphere
from impl.sphere_geometry import confidence_coefficient, disagreement_coefficient
from impl.task import Conditions
from properties.core.seeds import derive_seed
from properties.learners.transcripts import exceeds
from properties.runtime.workers import Workers

EPSILON, DELTA = 0.01, 0.05
LEARNERS = ("passive", "dbal", "margin")
RUNS = {2: 40, 4: 40, 8: 40, 16: 20, 32: 8, 48: 2}
"""For each d. DBAL's programs grow dear with d, and its labels vary less."""
FITTED_FROM = 8


def trial(case: tuple[int, str, int]) -> tuple[int, bool, float]:
    """The labels of one run, whether it failed for any reason, and its CPU seconds."""
    dimension, name, _ = case
    conditions, start = Conditions(Assumption("realizable")), time.process_time()
    learner, seed = BUILT_IN[name]["sphere"], derive_seed(0, *case)
    run = run_learner(learner, Sphere(dimension), EPSILON, DELTA, conditions, seed)
    failed = run.excess is None or exceeds(run.excess, EPSILON)
    return run.transcript.labels, failed, time.process_time() - start


def main() -> None:
    cases = [(d, name, i) for d in reversed(RUNS) for name in LEARNERS for i in range(RUNS[d])]
    outcomes = defaultdict(list)
    with Workers(2) as workers:
        for (d, name, _), outcome in zip(cases, workers.map(trial, cases), strict=True):
            outcomes[d, name].append(outcome)
    labels, failures, seconds = (
        {key: [run[field] for run in runs] for key, runs in outcomes.items()} for field in range(3)
    )

    columns = {name: np.array([np.median(labels[d, name]) for d in RUNS]) for name in LEARNERS}
    columns["dbal/margin"] = columns["dbal"] / columns["margin"]
    columns["θ"] = np.array([disagreement_coefficient(d) for d in RUNS])
    columns["σ(ε)"] = np.array([confidence_coefficient(d, EPSILON) for d in RUNS])
    columns["θ/σ"] = columns["θ"] / columns["σ(ε)"]

    print(f"Median labels at ε = {EPSILON}, δ = {DELTA}\n")
    print("| d | runs |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 2) + "|")
    for row, (d, runs) in enumerate(RUNS.items()):
        print(f"| {d} | {runs} |", " | ".join(f"{c[row]:.4g}" for c in columns.values()), "|")
    dimensions = np.array(list(RUNS))
    large = dimensions >= FITTED_FROM
    powers = (np.polyfit(*np.log([dimensions[large], c[large]]), 1)[0] for c in columns.values())
    print(f"| power of d, from {FITTED_FROM} | |", " | ".join(f"{p:.2f}" for p in powers), "|\n")
    for name in LEARNERS:
        failed, spent = (sum(sum(table[d, name]) for d in RUNS) for table in (failures, seconds))
        print(f"{name}: {failed} of {sum(RUNS.values())} runs failed; {spent:.0f} CPU seconds")


if __name__ == "__main__":
    main()
