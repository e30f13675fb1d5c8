"""Put a document into files."""

from collections.abc import Iterator
from pathlib import Path

from properties.core.errors import InputError
from properties.core.files import StrPath, make_directory, require_writable, write_whole
from properties.reports.document import Block, Chart, Document, Picture, Table


def require_report_path(path: StrPath) -> None:
    # Else `--report data.csv`, a slip of the hand, would replace the data.
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"cannot write the report to {path}: its name must end in .html")
    require_writable(path)


def write_report(document: Document, path: StrPath, command: str | None = None) -> None:
    from properties.reports.page import to_page

    write_whole(path, to_page(document, command))


def export(document: Document, directory: StrPath) -> list[Path]:
    folder = make_directory(directory)
    files = {
        folder / f"{document.command}-{name}": content
        for block in document.blocks
        for name, content in _files(block)
    }
    for path, content in files.items():
        write_whole(path, content)
    return list(files)


def _files(block: Block) -> Iterator[tuple[str, str | bytes]]:
    from properties.reports.figures import draw
    from properties.reports.latex import to_latex
    from properties.reports.spreadsheet import to_csv

    if isinstance(block, Table):
        yield f"{block.name}.tex", to_latex(block)
        yield f"{block.name}.csv", to_csv(block)
    if isinstance(block, Chart | Picture):
        for kind in ("pdf", "svg", "png"):
            yield f"{block.name}.{kind}", draw(block, kind)
