"""The flags of `pacspec replay`. They reach the job by name: see `dispatch`."""

from typing import Annotated

from typer import Argument, Context, Option

from properties.cli import options as flag
from properties.cli.dispatch import dispatch


def replay(
    context: Context,
    witness: Annotated[
        str, Argument(metavar="FILE.json", help="A saved counterexample or certificate.")
    ],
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
    """Repeat the test on a saved counterexample, or check a certificate."""
    dispatch(context)
