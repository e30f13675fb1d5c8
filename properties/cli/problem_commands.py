"""The commands about one problem. Their flags reach the job by name: see `dispatch`."""

from typing import Annotated

from typer import Argument, Context, Option

from properties.cli import options as flag
from properties.cli.dispatch import dispatch


def measure(
    context: Context,
    problem: flag.Problem,
    eta: Annotated[
        float, Option(parser=flag.number, metavar="NUMBER", help="The predictor's error guarantee.")
    ] = 0.01,
    epsilon: flag.Epsilon = 0.01,
    delta: flag.Delta = 0.05,
    assume: flag.Assume = None,
    label: flag.Label = None,
    positive: flag.Positive = None,
    features: flag.Features = None,
    predictions: flag.Predictions = None,
    header: flag.Header = None,
    format: flag.Format = None,
    all_features: flag.AllFeatures = False,
    keep_missing: flag.KeepMissing = False,
    seed: flag.Seed = 0,
    json: flag.Json = False,
    report: flag.ReportFile = None,
    export: flag.Export = None,
) -> None:
    """Say whether active learning will pay on a problem."""
    dispatch(context)


def run(
    context: Context,
    problem: flag.Problem,
    algorithm: Annotated[str, Option(metavar="LEARNER", help=flag.LEARNER_FORMS)] = "dbal",
    epsilon: flag.Epsilon = 0.05,
    delta: flag.Delta = 0.05,
    assume: flag.Assume = None,
    constants: flag.Constants = "tight",
    trials: flag.Trials = 1,
    timeout: flag.Timeout = 120,
    label: flag.Label = None,
    positive: flag.Positive = None,
    features: flag.Features = None,
    predictions: flag.Predictions = None,
    header: flag.Header = None,
    format: flag.Format = None,
    all_features: flag.AllFeatures = False,
    keep_missing: flag.KeepMissing = False,
    seed: flag.Seed = 0,
    jobs: flag.Jobs = 1,
    scheduler: flag.Scheduler = None,
    memory: flag.Memory = None,
    json: flag.Json = False,
    report: flag.ReportFile = None,
    export: flag.Export = None,
) -> None:
    """Run one learner, and show each phase."""
    dispatch(context)


def compare(
    context: Context,
    problem: Annotated[
        list[str], Argument(metavar="PROBLEM...", help=flag.PROBLEM_FORMS, show_default=False)
    ],
    algorithms: Annotated[
        list[str] | None,
        Option(
            "--algorithm",
            metavar="LEARNER,...",
            help=f"{flag.LEARNER_FORMS} Or all. By default the main ones.",
        ),
    ] = None,
    epsilons: Annotated[
        list[str] | None,
        Option("--epsilon", metavar="NUMBER,...", help="By default 0.1, 0.03 and 0.01."),
    ] = None,
    sweep: Annotated[
        str | None,
        Option(metavar="NAME=A,B,...", help="Vary delta or a family's flip, n or d, not epsilon."),
    ] = None,
    bounds: Annotated[
        list[str] | None,
        Option("--bound", metavar="FORMULA", help="Draw this bound on the labels. Repeatable."),
    ] = None,
    delta: flag.Delta = 0.05,
    assume: flag.Assume = None,
    constants: flag.Constants = "tight",
    trials: flag.Trials = 20,
    timeout: flag.Timeout = 120,
    label: flag.Label = None,
    positive: flag.Positive = None,
    features: flag.Features = None,
    predictions: flag.Predictions = None,
    header: flag.Header = None,
    format: flag.Format = None,
    all_features: flag.AllFeatures = False,
    keep_missing: flag.KeepMissing = False,
    seed: flag.Seed = 0,
    jobs: flag.Jobs = 1,
    scheduler: flag.Scheduler = None,
    memory: flag.Memory = None,
    json: flag.Json = False,
    report: flag.ReportFile = None,
    export: flag.Export = None,
) -> None:
    """Run several learners side by side."""
    dispatch(
        context,
        bounds=bounds or (),
        algorithms=flag.listed(algorithms) if algorithms else None,
        epsilons=[flag.number(text) for text in flag.listed(epsilons)] if epsilons else None,
    )


def select(
    context: Context,
    pool: Annotated[str, Argument(metavar="POOL", help="A table with a column for each model.")],
    predictions: Annotated[
        str, Option(metavar="A,B,...", help="The models' columns, or a pattern such as 'model_*'.")
    ],
    labels: Annotated[
        str | None, Option(metavar="FILE.csv", help="The answers. The next rows are added to it.")
    ] = None,
    ask: Annotated[bool, Option("--ask", help="Ask for the labels in the terminal.")] = False,
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="Take the labels from here, to try it out.")
    ] = None,
    epsilon: flag.Epsilon = 0.05,
    delta: flag.Delta = 0.05,
    batch: Annotated[
        int | None, Option(metavar="N", help="The rows to ask about at once. For a file, 20.")
    ] = None,
    id: Annotated[
        str | None, Option(metavar="COLUMN", help="The rows' ids. By default they are numbered.")
    ] = None,
    show: Annotated[
        str | None, Option(metavar="A,B,...", help="The columns that the labeller gets to see.")
    ] = None,
    classes: Annotated[
        str | None, Option(metavar="A,B,...", help="Allow these labels, if no model predicts them.")
    ] = None,
    trials: Annotated[int | None, Option(metavar="N", help="With --label, run N times.")] = None,
    header: flag.Header = None,
    format: flag.Format = None,
    seed: flag.Seed = 0,
    json: flag.Json = False,
    report: flag.ReportFile = None,
    export: flag.Export = None,
) -> None:
    """Choose among trained models, with few labels."""
    from properties.experiments.selection.command import select_on_file

    dispatch(context, job=select_on_file)
