"""The application, and what becomes of an error."""

import errno
import gc
import sys
import traceback
from collections.abc import Sequence
from typing import Annotated

import typer

from properties.cli import (
    audit_command,
    check_command,
    problem_commands,
    replay_command,
    verify_command,
)
from properties.cli.isolation import close_output
from properties.cli.streams import forgive_errors
from properties.core.errors import InputError
from properties.core.text import visible
from properties.core.version import __version__

BAD_INPUT = 2
OWN_FAULT = 70
"""A bug in pacspec. Python's own status would be 1, which means refuted."""

# Plain help: Rich's takes longer to load than all the rest.
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit status: 0 all is well, 1 refuted, 2 bad input, 3 undecided or labels needed.",
)
for _command in (
    check_command.check,
    verify_command.verify,
    audit_command.audit,
    replay_command.replay,
    problem_commands.measure,
    problem_commands.run,
    problem_commands.compare,
    problem_commands.select,
):
    # A statement may begin with a minus sign.
    _signs = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
    app.command(context_settings=_signs if _command is audit_command.audit else None)(_command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"pacspec {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Formal-spec property testing for PAC active learning."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default this process's own, and return its exit status."""
    if arguments is not None:
        return _run(list(arguments))
    # Start-up allocates mostly modules, which a collection would scan in vain.
    gc.set_threshold(10_000)
    output = forgive_errors()
    status = _run(sys.argv[1:])
    sys.stdout.flush()
    close_output()
    # The process is about to end, and a last collection would take a tenth of a second.
    gc.freeze()
    # A closed pipe has seen enough, but output that a full disk refused is lost.
    if output.error and not isinstance(output.error, BrokenPipeError):
        return _refuse(f"cannot write to standard output: {output.error.strerror}")
    return status


def _run(typed: list[str]) -> int:
    try:
        app(typed, prog_name="pacspec", obj=typed)
    except SystemExit as end:
        return int(end.code or 0)
    except InputError as error:
        return _refuse(str(error))
    except BaseException as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return _refuse(f"the disk is full: {error}")
        traceback.print_exc()
        print("error: pacspec did not expect the above, and gives no verdict", file=sys.stderr)
    return OWN_FAULT


def _refuse(message: str) -> int:
    print(f"error: {visible(message)}", file=sys.stderr)
    return BAD_INPUT
