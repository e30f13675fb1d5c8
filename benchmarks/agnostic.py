"""Labels of the learners that are told nothing of the noise, beside the floor, and their time."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from benchmarks.labels import DELTA, RUNS, count
from benchmarks.measuring import against, apart, duration, markdown, memory, timed

SEED = 102
"""No run with these seeds guided the constants of `betting`."""
PENGUINS = "Stumps on the penguins, Chinstrap"
CASES = (
    ("thresholds:n=10000,target=0.37,flip=0.1", 0.001, 125),
    ("intervals:n=200,flip=0.1", 0.001, 185),
    ("spurs:n=5000,line=0.02,flip=0.1", 0.001, 45),
    (PENGUINS, 0.02, 320),
    ("thresholds:n=1000,beta=1", 0.01, 3000),
    ("thresholds:n=100,flip=0.5", 0.05, None),
)
"""A problem, ε, and the most median labels that `betting` should take."""


def _loaded(name: str):
    import properties

    if name != PENGUINS:
        return properties.load_problem(name)
    sizes = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
    path = Path(__file__).parents[1] / "examples/penguins.csv"
    return properties.load_problem(path, label="species", positive="Chinstrap", features=sizes)


def labels(name: str, epsilon: float, target: int | None) -> list[str]:
    import properties
    from properties.learners.floor import label_floor

    loaded = _loaded(name)
    floor = timed(lambda: label_floor(loaded.problem, loaded.require("agnostic"), epsilon, DELTA))
    row = [name if name == PENGUINS else f"`{name}`", f"{epsilon:g}", f"{floor.value:.1f}"]
    failures, means = [], []
    for learner in ("betting", "cbal", "dbal"):
        runs = properties.run(
            loaded, algorithm=learner, epsilon=epsilon, delta=DELTA, trials=RUNS, seed=SEED, jobs=0
        )
        median = runs.label_quartiles[1]
        row.append(count(median) + (f" ({median / floor.value:.1f}×)" if floor.value else ""))
        failures.append(str(runs.failures))
        means.append(count(fmean(trial.labels for trial in runs.runs)))
        if learner == "betting":
            met = against(f"≤ {target}", median <= target) if target else ""
    return [*row, ", ".join(failures), ", ".join(means), met, duration(floor.cpu_seconds)]


def time_of_a_run(points: int) -> list[str]:
    import properties

    loaded, seeds = _loaded(f"thresholds:n={points},target=0.37,flip=0.1"), iter(range(5))
    options = {"algorithm": "betting", "epsilon": 0.001, "delta": DELTA, "trials": 1, "jobs": 0}
    cost = timed(lambda: properties.run(loaded, seed=next(seeds), **options), 5)
    return [f"{points:,}", duration(cost.cpu_seconds), memory(cost)]


def tables() -> Iterator[str]:
    header = ["Problem", "ε", "Floor", "betting", "cbal", "dbal", "Failed runs", "Means"]
    yield markdown([*header, "Target", "Time of the floor"], (apart(labels, *c) for c in CASES))
    times = (apart(time_of_a_run, 10**k) for k in (4, 5, 6))
    yield markdown(["Thresholds", "CPU time of a run", "Memory"], times)
