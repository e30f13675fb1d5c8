"""The methods with which a command's value prints, shows and saves itself."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, Protocol

from properties.core.files import StrPath


class Renderer(Protocol):
    def text(self, value: object) -> str: ...
    def html(self, value: object) -> str: ...
    def write_report(self, value: object, path: StrPath) -> None: ...
    def export(self, value: object, directory: StrPath) -> list[Path]: ...


class Displayable:
    """A value that prints as a table, shows itself in a notebook, and can be saved."""

    _renderer: ClassVar[Callable[[], Renderer]]
    """The package sets it when it is imported, since the reports lie in a higher layer."""

    def __str__(self) -> str:
        return Displayable._renderer().text(self)

    def _repr_html_(self) -> str:
        return Displayable._renderer().html(self)

    def write_report(self, path: StrPath) -> None:
        """Write one self-contained HTML page, with the figures."""
        Displayable._renderer().write_report(self, path)

    def export(self, directory: StrPath) -> list[Path]:
        """Write each figure as PDF, SVG and PNG, each table as LaTeX and CSV. Returns the files."""
        return Displayable._renderer().export(self, directory)
