"""Let a user's file import the modules beside it, and never another module of the same name."""

import ast
import importlib
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType

from properties.core.errors import InputError

_added_directories: set[str] = set()
_imported: dict[str, ModuleType] = {}
"""The neighbours of the files that were loaded so far."""


@contextmanager
def importing_beside(
    directory: Path, code: bytes | str, file: Path | None = None
) -> Iterator[list[ModuleType]]:
    """Run `code` inside. Afterwards, the list holds the neighbours that it imported."""
    # Those of an earlier load may have been edited, or belong to another directory.
    for name, module in _imported.items():
        if sys.modules.get(name) is module:
            del sys.modules[name]
    _imported.clear()
    _put_on_path(str(directory))
    _refuse_clashes(directory, code, {file} if file else set())
    before, neighbours = set(sys.modules), list[ModuleType]()
    try:
        yield neighbours
    finally:
        for name in sorted(set(sys.modules) - before):
            if (own := _file_of(directory, name)) and own == _resolved(name):
                _imported[name] = sys.modules[name]
        neighbours += _imported.values()


def _put_on_path(directory: str) -> None:
    """After the libraries, which a neighbouring random.py would break, and before earlier ones."""
    if directory in _added_directories or directory not in sys.path:
        _added_directories.add(directory)
        earlier = [entry for entry in sys.path if entry in _added_directories - {directory}]
        others = [entry for entry in sys.path if entry not in _added_directories]
        sys.path[:] = [*others, directory, *earlier]
    importlib.invalidate_caches()


def _refuse_clashes(directory: Path, code: bytes | str, seen: set[Path]) -> None:
    """Follow the imports among the neighbours. Python alone would give each of them priority."""
    for name in _imports(code):
        if (own := _file_of(directory, name)) is None or own in seen:
            continue
        seen.add(own)
        if "." not in name and (other := _resolved(name)) != own:
            mine = own.parent if own.name == "__init__.py" else own
            raise InputError(
                f"the name {name!r} clashes: `import {name}` would give "
                f"{other or 'a module of Python itself'}, and not your {mine}. Rename yours"
            )
        _refuse_clashes(directory, own.read_bytes(), seen)


def _imports(code: bytes | str) -> Iterator[str]:
    """The modules that this code may import by their full names, each after its package."""
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
                package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    parts = f"{package}{alias.name}".split(".")
                    yield from (".".join(parts[: end + 1]) for end in range(len(parts)))


def _file_of(directory: Path, name: str) -> Path | None:
    base = directory.joinpath(*name.split("."))
    files = (base / "__init__.py", base.with_name(f"{base.name}.py"))
    return next((file.resolve() for file in files if file.is_file()), None)


def _resolved(name: str) -> Path | None:
    """The file that importing this name gives."""
    if name in sys.modules:
        file = getattr(sys.modules[name], "__file__", None)
    else:
        found = importlib.util.find_spec(name)
        file = found.origin if found and found.has_location else None
    return Path(file).resolve() if file else None
