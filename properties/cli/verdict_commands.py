"""The commands that give verdicts. Their flags reach the job by name: see `dispatch`."""

from typing import Annotated

from typer import Argument, Context, Option

from properties.cli import options as flag
from properties.cli.dispatch import dispatch, list_suites
from properties.core.tolerances import FALSE_ALARM


def check(
    context: Context,
    suites: Annotated[
        list[str] | None,
        Argument(metavar="[SUITE]...", help="A suite's name, a property's id or FILE.py:NAME."),
    ] = None,
    list_only: Annotated[bool, Option("--list", help="List the properties; run none.")] = False,
    effort: flag.Effort = 1,
    seed: flag.Seed = 0,
    jobs: flag.Jobs = 1,
    scheduler: flag.Scheduler = None,
    witnesses: flag.Witnesses = None,
    json: flag.Json = False,
    report: flag.ReportFile = None,
    export: flag.Export = None,
) -> None:
    """Hold the fast code against the exact definitions."""
    del context.params["list_only"]
    (list_suites if list_only else dispatch)(context, *context.params.pop("suites") or ())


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


def audit(
    context: Context,
    claims: Annotated[
        str | None,
        Argument(
            metavar="[CLAIMS]",
            help="A claims file, a LaTeX draft or one statement. By default, the ledger.",
        ),
    ] = None,
    assume: Annotated[
        list[str] | None,
        Option(metavar="COMPARISON", help="A condition of the statement. Repeatable."),
    ] = None,
    let: Annotated[
        list[str] | None,
        Option(metavar="DECLARATION", help="A type, a range or a definition. Repeatable."),
    ] = None,
    best: Annotated[
        str | None,
        Option(metavar="NAME", help="Find the least or greatest value of this constant."),
    ] = None,
    proofs: Annotated[
        str | None, Option(metavar="DIR", help="Write each proof by z3 here, as SMT-LIB.")
    ] = None,
    over: Annotated[
        str,
        Option(metavar="WORLD", help="numbers, problems, thresholds, intervals, sphere or runs."),
    ] = "numbers",
    only: Annotated[
        list[str] | None, Option(metavar="ID,...", help="Audit just these claims.")
    ] = None,
    learner: Annotated[
        str | None, Option("--learner", metavar="LEARNER", help=f"Over runs: {flag.LEARNER_FORMS}")
    ] = None,
    family: Annotated[
        str | None, Option("--family", metavar="FAMILY", help="Over runs: the problems.")
    ] = None,
    noise: Annotated[
        str | None, Option(metavar="MODEL", help="Over runs: the model that the learner is told.")
    ] = None,
    constants: Annotated[
        str | None,
        Option(
            metavar="NAME,...",
            help="What O's constant may depend on. Over runs: tight or published.",
        ),
    ] = None,
    effort: flag.Effort = 1,
    seed: flag.Seed = 0,
    jobs: flag.Jobs = 1,
    scheduler: flag.Scheduler = None,
    witnesses: flag.Witnesses = None,
    json: flag.Json = False,
    report: flag.ReportFile = None,
    export: flag.Export = None,
) -> None:
    """Prove, support or refute bounds."""
    dispatch(context, assume=assume or (), let=let or (), only=flag.listed(only))


def replay(
    context: Context,
    witness: Annotated[str, Argument(metavar="WITNESS.json", help="A saved counterexample.")],
    learner: Annotated[
        str | None,
        Option("--learner", metavar="LEARNER", help="Your own learner or suite, as FILE.py:NAME."),
    ] = None,
    effort: flag.Effort = 1,
    seed: flag.Seed = 0,
    jobs: flag.Jobs = 1,
    json: flag.Json = False,
    report: flag.ReportFile = None,
    export: flag.Export = None,
) -> None:
    """Repeat the test on a saved counterexample."""
    dispatch(context)
