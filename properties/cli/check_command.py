"""The flags of `pacspec check`. They reach the job by name: see `dispatch`."""

from typing import Annotated

from typer import Argument, Context, Option

from properties.cli import options as flag
from properties.cli.dispatch import dispatch, list_suites


def check(
    context: Context,
    suites: Annotated[
        list[str] | None,
        Argument(metavar="[SUITE]...", help="A suite, a property's id, or FILE.py[:NAME]."),
    ] = None,
    list_only: Annotated[bool, Option("--list", help="List the properties; run none.")] = False,
    effort: flag.Effort = 1,
    seed: flag.Seed = 0,
    jobs: flag.Jobs = 1,
    scheduler: flag.Scheduler = None,
    witnesses: flag.Witnesses = None,
    verbose: flag.Verbose = False,
    json: flag.Json = False,
    report: flag.ReportFile = None,
    export: flag.Export = None,
) -> None:
    """Hold the fast code against the exact definitions."""
    del context.params["list_only"]
    (list_suites if list_only else dispatch)(context, *context.params.pop("suites") or ())
