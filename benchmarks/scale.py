"""Geometry, runs and commands, at their usual size and at ten times that."""

import itertools
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import classes
from benchmarks.measuring import (
    Cost,
    against,
    apart,
    command,
    duration,
    markdown,
    median,
    memory,
    timed,
)
from impl import geometry
from impl.assumption import Assumption
from impl.classes.stumps import Stumps
from impl.learners.phased import cbal, dbal
from impl.problem import Problem
from impl.running import Learner, run_learner
from impl.task import Conditions

GIGABYTE = 10**9
LEARN = "--algorithm", "dbal", "--epsilon", "0.001", "--delta", "0.05"


def theta(equal: bool, times: int) -> Cost:
    side = round(10_000 * times**0.5)
    signs = classes.halfspaces(side, side)
    weights = np.ones(side) if equal else np.random.default_rng(0).random(side)
    positive = np.where(signs[0] > 0, 0.9, 0.1)
    return timed(lambda: geometry.disagreement_coefficient(Problem(signs, weights, positive)), 3)


def sigma(times: int) -> Cost:
    """More rows come from repeating each with noise of a tenth of each feature's deviation."""
    from sklearn.datasets import load_breast_cancer

    features, labels = (data.repeat(times, 0) for data in load_breast_cancer(return_X_y=True))
    precision = {}
    if times > 1:
        features += np.random.default_rng(0).normal(0, features.std(0) / 10, features.shape)
        precision = {"tolerance": 0.01}
    problem = Problem(Stumps(features), np.ones(len(labels)), labels)
    return timed(lambda: geometry.confidence_peak(problem, 0.01, **precision))


def small_run(learner: Learner, times: int) -> Cost:
    """Each run has its own random table, and its own P[Y = +1 | x], uniform on [0, 1]."""
    side, rng, seeds = round(16 * times**0.5), np.random.default_rng(0), itertools.count()
    problems = [
        Problem(rng.choice([-1, 1], (side, side)), np.ones(side), rng.random(side))
        for _ in range(101)
    ]

    def run() -> None:
        seed = next(seeds)
        if (
            run_learner(learner, problems[seed], 0.05, 0.05, Conditions(Assumption()), seed).excess
            is None
        ):
            raise RuntimeError(f"the run with seed {seed} gave no answer")

    return timed(run, len(problems))


def write_csv(path: Path, rows: int) -> None:
    """Ten normal features. The label is the sign of x0 + x1/2 + noise of deviation 1/2."""
    rng = np.random.default_rng(0)
    features = rng.normal(size=(rows, 10))
    labels = features[:, 0] + features[:, 1] / 2 + rng.normal(size=rows) / 2 > 0
    header = ",".join([*(f"x{i}" for i in range(10)), "y"])
    np.savetxt(path, np.column_stack([features, labels]), "%.7g", ",", header=header, comments="")


def on_thresholds(name: str, options: tuple[str, ...], times: int) -> Cost:
    return command(name, f"thresholds:n={1_000_000 * times}", *options)


def on_intervals(times: int) -> Cost:
    """Φ/r is nearly flat here, so σ needs many programs. The class grows as n²."""
    return command("measure", f"intervals:n={round(1000 * times**0.5)}")


def on_csv(name: str, options: tuple[str, ...], times: int) -> Cost:
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "rows.csv")
        apart(write_csv, path, 100_000 * times)
        return command(name, str(path), "--label", "y", "--positive", "1", *options)


WORK: list[tuple[str, Callable[[int], Cost], float | None, int | None]] = [
    ("θ, 10,000 × 10,000 table, equal masses", partial(apart, theta, True), 0.2, None),
    ("the same, unequal masses", partial(apart, theta, False), None, None),
    (
        "σ(0.01), 30,264 breast cancer stumps (the larger size to 1%)",
        partial(apart, sigma),
        3,
        None,
    ),
    ("`measure thresholds:n=1000000`", partial(on_thresholds, "measure", ()), 10, GIGABYTE),
    ("DBAL on the same", partial(on_thresholds, "run", LEARN), 10, GIGABYTE),
    ("`measure intervals:n=1000`", on_intervals, 10, None),
    ("`measure`, CSV of 100,000 × 10", partial(on_csv, "measure", ()), None, None),
    ("DBAL on the same", partial(on_csv, "run", LEARN), 10, GIGABYTE),
    ("Agnostic DBAL, 16 × 16, ε = 0.05", partial(apart, small_run, dbal), 0.002, None),
    ("the same with CBAL", partial(apart, small_run, cbal), None, None),
]
"""A name, the cost at some multiple of the size, and the targets in seconds and in bytes."""


def tables() -> Iterator[str]:
    rows = []
    for name, cost_at, seconds, peak in WORK:
        cost, larger = cost_at(1), cost_at(10)
        rows.append(
            [name, *_figures(cost, seconds, peak), f"{duration(larger.seconds)}, {memory(larger)}"]
        )
    start_up = median([command("--help") for _ in range(5)])
    rows.append(["`pacspec --help`", *_figures(start_up, 0.3, None), ""])
    yield markdown(["Work", "Time", "CPU time", "Memory", "Target", "Ten times the size"], rows)


def _figures(cost: Cost, seconds: float | None, peak: int | None) -> list[str]:
    target = ""
    if seconds:
        wanted = duration(seconds) + (f", {peak / GIGABYTE:g} GB" if peak else "")
        target = against(wanted, cost.seconds <= seconds and cost.peak_bytes <= (peak or np.inf))
    return [duration(cost.seconds), duration(cost.cpu_seconds), memory(cost), target]
