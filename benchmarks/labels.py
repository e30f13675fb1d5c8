"""Labels of the phased learners, beside a floor, the published constants and a heuristic."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks.measuring import against, apart, duration, markdown

EPSILON, DELTA = 0.001, 0.05
RUNS, PUBLISHED_RUNS = 101, 3
LEARNERS = ("passive", "dbal", "cbal")


@dataclass(frozen=True)
class Case:
    family: str
    flip: float
    favourite: str
    """The learner that has the targets, and whose median is the heuristic's budget."""
    heuristic_runs: int
    most_labels: int | None = None
    beats: tuple[str, int] | None = None
    """Another learner, and how many times fewer labels the favourite should take."""

    @property
    def assume(self) -> str:
        return "agnostic" if self.flip else "realizable"


CASES = (
    Case("thresholds:n=10000,target=0.37", 0, "dbal", 40, most_labels=60),
    Case("thresholds:n=10000,target=0.37,flip=0.1", 0.1, "dbal", 10, most_labels=550),
    Case("spurs:n=5000,line=0.02", 0, "cbal", 40, beats=("dbal", 15)),
    Case("spurs:n=5000,line=0.02,flip=0.1", 0.1, "cbal", 10, beats=("dbal", 10)),
)


def floors(case: Case) -> list[list[str]]:
    from properties.learners.floor import label_floor, worst_target_floor
    from properties.problems.loading import load_problem

    loaded = load_problem(case.family)
    here = label_floor(loaded.problem, loaded.require(case.assume), EPSILON, DELTA)
    worst = worst_target_floor(loaded.problem, EPSILON, DELTA)
    return [
        [f"`{case.family}`, {case.assume}", "floor here", f"{here:.1f}", "", "", ""],
        ["", "floor at the worst target", f"{worst:.1f}", "", "", ""],
    ]


def all_learners(runs: int = RUNS) -> str:
    """Every built-in learner whose promise applies, when it is told the true noise model."""
    import properties

    columns = {}
    for family, flip in product(("thresholds:n=10000,target=0.37", "intervals:n=200"), (0, 0.1)):
        contest = properties.compare(
            f"{family},flip={flip}",
            algorithms="all",
            epsilons=EPSILON,
            assume=f"rcn:flip={flip}" if flip else "realizable",
            trials=runs,
        )
        columns[f"{family.partition(':')[0]}, flip = {flip}"] = {
            row.algorithm: count(row.label_quartiles[1])
            + (f" ({row.failures} failed)" if row.failures else "")
            for row in contest.rows
        }
    names = dict.fromkeys(name for column in columns.values() for name in column)
    rows = [[name, *(column.get(name, "") for column in columns.values())] for name in names]
    return markdown(["Median labels", *columns], rows)


def measured(case: Case) -> tuple[list[list[str]], list[list[str]]]:
    """The rows of the two tables."""
    from skactiveml.pool import UncertaintySampling
    from sklearn.linear_model import LogisticRegression

    import properties

    run = partial(
        properties.run, case.family, epsilon=EPSILON, delta=DELTA, assume=case.assume, jobs=-1
    )
    tight = {name: run(algorithm=name, trials=RUNS) for name in LEARNERS}
    medians = {name: runs.label_quartiles[1] for name, runs in tight.items()}
    labels = medians[case.favourite]
    # Without this weak penalty, the model could not place a boundary to within ε.
    model = LogisticRegression(C=1e6)
    heuristic = properties.from_skactiveml(UncertaintySampling(), model=model, budget=int(labels))
    every = {
        **tight,
        **{
            f"{name}, published": run(algorithm=name, constants="published", trials=PUBLISHED_RUNS)
            for name in LEARNERS
        },
        "uncertainty sampling": run(algorithm=heuristic, trials=case.heuristic_runs),
    }
    rows = floors(case)
    for name, runs in every.items():
        low, median, high = map(count, runs.label_quartiles)
        least, most = runs.failure_interval
        unfinished = sum(trial.outcome == "unfinished" for trial in runs.runs)
        failed = f"{runs.failures} of {len(runs.runs)} ({least:.0%} to {most:.0%})"
        failed += f"; {unfinished} reached a limit" if unfinished else ""
        rows.append(["", name, median, f"{low} to {high}", failed, duration(runs.seconds)])

    targets = []
    if most := case.most_labels:
        targets.append(
            [f"{case.favourite} labels", count(labels), against(f"≤ {most}", labels <= most)]
        )
    if case.beats:
        rival, times = case.beats
        ratio = medians[rival] / labels
        targets.append(
            [f"{rival} / {case.favourite}", f"{ratio:.1f}", against(f"≥ {times}", ratio >= times)]
        )
    return rows, [[f"`{case.family}`", *target] for target in targets]


def penguins() -> list[list[str]]:
    """A table whose best stump is poor, so that active learning has little to save."""
    import properties
    from impl.learners.deviation import erm_size

    loaded = properties.load_problem(
        Path(__file__).parents[1] / "examples/penguins.csv", label="sex"
    )
    rows = [["one-shot ERM", count(erm_size(len(loaded.problem.hypotheses), 0.1, DELTA))]]
    for name in (*LEARNERS, "a2", "dhm", "iwal"):
        runs = properties.run(loaded, algorithm=name, epsilon=0.1, delta=DELTA, trials=RUNS)
        rows.append([name, count(runs.label_quartiles[1])])
    return rows


def count(labels: float) -> str:
    return f"{labels:,.0f}" if labels < 1e6 else f"{labels:.2e}"


def tables() -> Iterator[str]:
    details, targets = zip(*(apart(measured, case) for case in CASES), strict=True)
    yield markdown(
        ["Problem", "Median", "Measured", "Target"], (r for rows in targets for r in rows)
    )
    header = ["Problem", "Learner", "Median labels", "Quartiles", "Failed runs (95%)", "A run"]
    yield markdown(header, (row for rows in details for row in rows))
    yield apart(all_learners)
    yield markdown(["Penguins by sex, ε = 0.1", "Median labels"], apart(penguins))
