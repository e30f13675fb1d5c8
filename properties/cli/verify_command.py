"""The flags of `pacspec verify`. They reach the job by name: see `dispatch`."""

from typing import Annotated

from typer import Argument, Context, Option

from properties.cli import options as flag
from properties.cli.dispatch import dispatch
from properties.core.tolerances import FALSE_ALARM


def verify(
    context: Context,
    learner: Annotated[str, Argument(metavar="LEARNER", help=flag.LEARNER_FORMS)],
    assume: flag.Assume = None,
    labels: Annotated[
        str | None, Option(metavar="FORMULA", help="A bound on its labels, to be checked.")
    ] = None,
    expected_labels: Annotated[
        str | None, Option(metavar="FORMULA", help="A bound on the mean of its labels.")
    ] = None,
    lemmas: Annotated[
        list[str] | None,
        Option("--lemma", metavar="CLAIM", help="A claim about each phase. Repeatable."),
    ] = None,
    classes: Annotated[
        list[str] | None,
        Option(
            "--class",
            metavar="CLASS,...",
            help="Keep to thresholds, intervals, singletons or stumps.",
        ),
    ] = None,
    answer: Annotated[
        str | None,
        Option(metavar="KIND", help="What it returns: hypothesis, classifier or predictor."),
    ] = None,
    abstention_cost: Annotated[
        float | None,
        Option(parser=flag.number, metavar="NUMBER", help="What a predictor pays to abstain."),
    ] = None,
    queries_in_disagreement: Annotated[
        bool, Option("--queries-in-disagreement", help="Check that it asks only inside DIS.")
    ] = False,
    problems: Annotated[
        list[str] | None,
        Option("--problem", metavar="PROBLEM", help="Test on this problem only. Repeatable."),
    ] = None,
    epsilon: Annotated[
        float | None,
        Option(parser=flag.number, metavar="NUMBER", help="Test at this epsilon only."),
    ] = None,
    delta: Annotated[
        float | None, Option(parser=flag.number, metavar="NUMBER", help="Test at this delta only.")
    ] = None,
    exact: Annotated[
        bool, Option("--exact", help="Walk all the runs of one small case, and prove or refute.")
    ] = False,
    best: Annotated[
        str | None,
        Option(metavar="NAME=LOW..HIGH", help="Bracket the best value of a constant."),
    ] = None,
    constants: flag.Constants = "tight",
    label: flag.Label = None,
    positive: flag.Positive = None,
    features: flag.Features = None,
    predictions: flag.Predictions = None,
    header: flag.Header = None,
    format: flag.Format = None,
    all_features: flag.AllFeatures = False,
    keep_missing: flag.KeepMissing = False,
    effort: flag.Effort = 1,
    false_alarm: Annotated[
        float,
        Option(
            parser=flag.number, metavar="NUMBER", help="The chance of refuting a sound learner."
        ),
    ] = FALSE_ALARM,
    seed: flag.Seed = 0,
    jobs: flag.Jobs = 1,
    scheduler: flag.Scheduler = None,
    memory: flag.Memory = None,
    witnesses: flag.Witnesses = None,
    verbose: flag.Verbose = False,
    json: flag.Json = False,
    report: flag.ReportFile = None,
    export: flag.Export = None,
) -> None:
    """Check whether a learner keeps its promise."""
    dispatch(
        context,
        queries_in_disagreement=queries_in_disagreement or None,
        problems=problems or None,
        lemmas=lemmas or (),
        classes=flag.listed(classes) or None,
    )
