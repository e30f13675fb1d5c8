"""Render a command's value, for the methods of `Displayable`."""

from pathlib import Path

from properties.core.files import StrPath
from properties.reports import saving
from properties.reports.terminal import to_text
from properties.reports.views import view


def text(value: object) -> str:
    return to_text(view(value, full=False))


def html(value: object) -> str:
    from properties.reports.page import to_fragment

    return to_fragment(view(value, full=False))


def write_report(value: object, path: StrPath) -> None:
    saving.require_report_path(path)
    saving.write_report(view(value, full=True), path)


def export(value: object, directory: StrPath) -> list[Path]:
    return saving.export(view(value, full=True), directory)
