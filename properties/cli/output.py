"""Where a command's value goes: standard output, witnesses, a report and exported files."""

import json
import math
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from rich.console import Console

from properties.cli.progress_bar import progress_bar
from properties.cli.replays import save_for_replay
from properties.core import progress
from properties.core.errors import InputError
from properties.core.files import StrPath, require_writable_directory
from properties.core.results import Report
from properties.core.text import visible
from properties.core.version import __version__
from properties.reports import saving
from properties.reports.terminal import to_text
from properties.reports.views import view
from properties.reports.views.brief import in_brief

PIPE_WIDTH = 80


@dataclass(frozen=True)
class Output:
    typed: Sequence[str]
    seed: int
    own_code: Sequence[str]
    as_json: bool
    is_brief: bool
    report: StrPath | None
    export: StrPath | None
    witnesses: StrPath | None

    @classmethod
    def asked_for(
        cls, flags: dict[str, Any], typed: Sequence[str], own_code: Sequence[str]
    ) -> Self:
        """Take the output's flags out of `flags`, and refuse an unwritable place at once."""
        report, export, witnesses = (flags.pop(k, None) for k in ("report", "export", "witnesses"))
        if report is not None:
            saving.require_report_path(report)
        for directory in (given for given in (export, witnesses) if given is not None):
            require_writable_directory(directory)
        # A command with no --verbose has no routine lines to leave out.
        as_json, is_brief = flags.pop("json"), not flags.pop("verbose", True)
        return cls(typed, flags["seed"], own_code, as_json, is_brief, report, export, witnesses)

    def deliver(self, value: Any) -> None:
        replays = self._show(value, finished=True)
        if self.report is None and self.export is None:
            return
        with progress_bar([]):
            progress.step("drawing the figures")
            document = view(value, full=True, replays=replays)
            if self.report is not None:
                saving.write_report(document, self.report, self._command())
                _say(f"wrote {self.report}")
            if self.export is not None:
                _say(f"wrote {len(saving.export(document, self.export))} files in {self.export}")

    def deliver_unfinished(self, command: str, value: Any) -> None:
        """Print what is known. An earlier, complete report stays as it is."""
        if value is not None:
            self._show(value, finished=False)
        elif self.as_json:
            empty = {"version": __version__, "command": command, "seed": self.seed}
            print(json.dumps(empty | {"interrupted": True}))
        when = " before anything was known" if value is None else ""
        _say(f"interrupted{when} (seed {self.seed})")

    def _show(self, value: Any, *, finished: bool) -> dict[int, str]:
        replays = self._save_witnesses(value) if isinstance(value, Report) else {}
        for note in getattr(value, "notes", ()):
            _say(f"note: {note}")
        if self.as_json:
            content = value.to_json() | ({} if finished else {"interrupted": True})
            for at, result in enumerate(content.get("results", ())):
                result["replay"] = replays.get(at)
            print(json.dumps(_finite(content), allow_nan=False))
            return replays
        is_brief = self.is_brief and isinstance(value, Report)
        document = (
            in_brief(value, replays) if is_brief else view(value, full=False, replays=replays)
        )
        summary = (
            document.summary if finished else [*document.summary, "and then it was interrupted"]
        )
        screen = Console()
        width = screen.width if screen.is_terminal else PIPE_WIDTH
        color = screen.color_system is not None and not screen.no_color
        print(to_text(replace(document, summary=summary, notes=()), width=width, color=color))
        return replays

    def _save_witnesses(self, report: Report) -> dict[int, str]:
        try:
            return save_for_replay(report, self.witnesses, self.own_code)
        except InputError as error:
            # The verdicts matter more, and must not be lost to a read-only directory.
            _say(f"the witnesses were not saved: {error}; choose a place with --witnesses")
            return {}

    def _command(self) -> str:
        has_seed = any(word.partition("=")[0] == "--seed" for word in self.typed)
        words = ["pacspec", *self.typed]
        end = [*words, "--"].index("--")
        seed = [] if has_seed else ["--seed", str(self.seed)]
        return shlex.join(words[:end] + seed + words[end:])


def _finite(value: Any) -> Any:
    """JSON has no infinity and no NaN, so they become the strings "inf", "-inf" and "nan"."""
    if isinstance(value, dict):
        return {key: _finite(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(entry) for entry in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _say(text: str) -> None:
    print(visible(text), file=sys.stderr)
