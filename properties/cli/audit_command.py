"""The flags of `pacspec audit`. They reach the job by name: see `dispatch`."""

from typing import Annotated

from typer import Argument, Context, Option

from properties.cli import options as flag
from properties.cli.dispatch import dispatch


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
        str | None, Option(metavar="DIR", help="Write the certificate of each proof here.")
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Show each proof, in numbered lines.")
    ] = False,
    over: Annotated[
        str,
        Option(metavar="WORLD", help="numbers, problems, thresholds, intervals, sphere or runs."),
    ] = "numbers",
    only: Annotated[
        list[str] | None, Option(metavar="ID,...", help="Audit just these claims.")
    ] = None,
    all: Annotated[
        bool, Option("--all", help="In a draft with marks, try the other displays too.")
    ] = False,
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
