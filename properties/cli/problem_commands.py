"""The commands about one problem. Their flags reach the job by name: see `dispatch`."""

from typing import Annotated

from typer import Context, Option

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
    problem: flag.Problem,
    algorithms: Annotated[
        list[str] | None,
        Option(
            "--algorithm",
            metavar="LEARNER,...",
            help=f"{flag.LEARNER_FORMS} By default passive, dbal, and cbal or margin.",
        ),
    ] = None,
    epsilons: Annotated[
        list[str] | None,
        Option("--epsilon", metavar="NUMBER,...", help="By default 0.1, 0.03 and 0.01."),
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
        algorithms=flag.listed(algorithms) if algorithms else None,
        epsilons=[flag.number(text) for text in flag.listed(epsilons)] if epsilons else None,
    )
