"""Rows that `select` asks about, beside uniform sampling with the same stopping rule.

Give it .npz files with `predictions` (rows × models) and `labels`. Alone, it uses the example's
pool and times two large ones.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.measuring import apart, duration, markdown, memory, timed

DELTA, EPSILONS, RUNS = 0.05, (0.05, 0.01), 101


def pools(paths: list[str]) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    for path in paths:
        with np.load(path) as pool:
            yield Path(path).stem, pool["predictions"], pool["labels"]
    if not paths:
        import pandas as pd

        table = pd.read_csv(Path(__file__).parents[1] / "examples/penguin_models.csv")
        yield "penguins", table.filter(like="model_").to_numpy(), table["species"].to_numpy()


def selected(predictions: np.ndarray, labels: np.ndarray, epsilon: float, seed: int) -> tuple:
    import properties

    found = properties.select(predictions, labels.take, epsilon=epsilon, delta=DELTA, seed=seed)
    return found.best, found.labels


def uniform(predictions: np.ndarray, labels: np.ndarray, epsilon: float, seed: int) -> tuple:
    """Label every row in a uniformly random order, until the same tests name a model."""
    from impl.selection.order import LEAST_WEIGHT
    from impl.selection.race import Race

    table = np.c_[predictions, labels]
    *models, truth = np.unique(table, return_inverse=True)[1].reshape(table.shape).T
    race, asked = Race(np.array(models), DELTA, seed, np.full(len(truth), LEAST_WEIGHT)), 0
    while not (leader := race.leader(int(epsilon * len(truth) + 1e-9)))[1]:
        rows = race.order[asked : asked + 1 + asked // 100]
        race.record(dict(zip(rows, truth[rows], strict=True)))
        asked += len(rows)
    return leader[0], asked


def labels_table(paths: list[str], runs: int = RUNS) -> str:
    rows = []
    for name, predictions, labels in pools(paths):
        errors = (predictions != labels[:, None]).mean(axis=0)
        for epsilon in EPSILONS:
            rows.append([name, f"{len(labels):,} × {len(errors)}", f"{epsilon:g}"])
            for method in (selected, uniform):
                found = [method(predictions, labels, epsilon, seed) for seed in range(runs)]
                failures = sum(errors[best] - errors.min() > epsilon for best, _ in found)
                rows[-1] += [f"{median(asked for _, asked in found):,}", f"{failures} of {runs}"]
    header = ["Pool", "Rows × models", "ε", "`select`", "Failed", "Uniform sampling", "Failed"]
    return markdown(header, rows)


def large(rows: int, models: int, epsilon: float) -> list[str]:
    """Each model errs on its own 10% to 20% of the rows, among three classes."""
    import properties

    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=rows, dtype=np.int8)
    predictions = np.empty((rows, models), dtype=np.int8)
    for model, error in enumerate(np.linspace(0.1, 0.2, models)):
        predictions[:, model] = (labels + (rng.random(rows) < error) * rng.integers(1, 3, rows)) % 3
    cost = timed(lambda: properties.select(predictions, labels.take, epsilon=epsilon).labels)
    figures = [f"{cost.value:,}", duration(cost.cpu_seconds), memory(cost)]
    return [f"{rows:,} × {models:,}", f"{epsilon:g}", *figures]


def tables() -> Iterator[str]:
    yield labels_table([])
    sizes = [(10**6, 100, 0.01), (10**6, 100, 0), (10**4, 1000, 0.01), (10**4, 1000, 0)]
    header = ["Rows × models", "ε", "Labels", "CPU time of the whole selection", "Memory"]
    yield markdown(header, (apart(large, *size) for size in sizes))


if __name__ == "__main__":
    print(*([labels_table(sys.argv[1:])] if sys.argv[1:] else tables()), sep="\n\n")
