"""Do a command's job, and deliver its value: the one path that every command takes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import typer

import properties
from properties.core.errors import InputError
from properties.core.results import Report, Result

INTERRUPTED = 130

_CODE_FLAGS = ("learner", "algorithm")


def dispatch(
    context: typer.Context, *arguments: Any, job: Callable[..., Any] | None = None, **converted: Any
) -> None:
    """Call `job`, or else the function of the command's name, with each flag as a keyword."""
    from properties.cli.isolation import isolated
    from properties.cli.output import Output
    from properties.cli.progress_bar import progress_bar
    from properties.runtime.launcher import launcher

    command, keywords = str(context.info_name), context.params | converted
    named = (*arguments, *map(keywords.get, _CODE_FLAGS), *(keywords.get("algorithms") or ()))
    own_code = _own_code(named)
    output = Output.asked_for(keywords, context.obj, own_code)
    known: list[object] = []
    try:
        with _limits_explained(), progress_bar(known), isolated(own_code=bool(own_code)):
            if keywords.get("jobs") and not keywords.get("scheduler"):
                # It imports the job's code while this process does.
                launcher().preload([f"properties:{command}"])
            value = (job or getattr(properties, command))(*arguments, **keywords)
    except KeyboardInterrupt:
        output.deliver_unfinished(command, _partial_value(command, keywords["seed"], known))
        raise typer.Exit(INTERRUPTED) from None
    except SystemExit as end:
        # Its status could pass for a verdict.
        raise InputError(f"your code called sys.exit({end.code!r})") from None
    with _limits_explained():
        output.deliver(value)
    raise typer.Exit(getattr(value, "exit_status", 0))


def list_suites(context: typer.Context, *suites: str) -> None:
    from properties.cli.isolation import isolated
    from properties.cli.output import Output
    from properties.reports.views.catalogue import Catalogue

    output = Output.asked_for(context.params, context.obj, ())
    with isolated(own_code=bool(_own_code(suites))):
        from properties.checking.command import list_properties

        catalogue = Catalogue(list_properties(*suites))
    output.deliver(catalogue)


@contextmanager
def _limits_explained() -> Iterator[None]:
    from impl.limits import LimitReached

    try:
        yield
    except LimitReached as limit:
        raise InputError(f"the input is past a limit: {limit}") from None
    except MemoryError:
        raise InputError("the input needs more memory than this machine has") from None


def _own_code(named: Sequence[str | None]) -> list[str]:
    """A built-in's name has no colon, and is no file."""
    return [target for target in named if target and (":" in target or target.endswith(".py"))]


def _partial_value(command: str, seed: int, known: Sequence[Any]) -> Any:
    """The value of an interrupted job, as far as it got, or None."""
    if results := tuple(found for found in known if isinstance(found, Result)):
        return Report(command, "", seed, results)
    if len(known) < 2:
        return None
    # `run` and `compare` announce their value while it is empty, and then each part of it.
    blank, *parts = known
    return replace(blank, **{"runs" if command == "run" else "rows": tuple(parts)})
