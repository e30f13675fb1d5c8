"""Whose code a module is, and how a worker comes by the user's.

What the user names by its file, a worker loads from that file, so that it may hold locks, loggers
and pools. What the user passes as an object is copied with the code and the values that it has
now, since the files may no longer say what it does.
"""

import importlib
import linecache
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from properties.core.seeds import derive_seed
from properties.runtime.neighbours import importing_beside

_ROOT = Path(__file__).parents[2]
PACKAGES = tuple(str(_ROOT / package / "_")[:-1] for package in ("spec", "impl", "properties"))
LIBRARIES = (
    "<frozen",
    *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")),
    *(folder for folder in site.getsitepackages() if folder.endswith("-packages")),
    site.getusersitepackages(),
    *PACKAGES,
)
"""How the paths of code that is not the user's begin."""


@dataclass(frozen=True)
class CodeSource:
    """A file with the code that it had when it was read, or the name of a module."""

    name: str
    code: bytes | None = None
    directory: Path = field(default_factory=Path.cwd)

    def run(self) -> ModuleType:
        if self.code is None:
            with importing_beside(self.directory, f"import {self.name}"):
                return importlib.import_module(self.name)
        # The file's own name could be that of a module that is already in use.
        module = ModuleType(f"_loaded_{derive_seed(0, self.name):x}")
        module.__file__ = self.name
        linecache.checkcache(self.name)
        compiled = compile(self.code, self.name, "exec")
        with importing_beside(Path(self.name).parent, self.code, Path(self.name)) as neighbours:
            sys.modules[module.__name__] = module
            exec(compiled, vars(module))
        # A worker of a cluster may not see these files, so their code travels with the work.
        for own in (module, *neighbours):
            cloudpickle.register_pickle_by_value(own)
        return module


@dataclass(frozen=True)
class Origin:
    """Where an object is found: by attribute names and indices, from a source's module."""

    source: CodeSource
    steps: tuple[str | int, ...]

    def fetch(self) -> Any:
        found: Any = _run_once(self.source)
        for step in self.steps:
            found = getattr(found, step) if isinstance(step, str) else found[step]
        return found


_origins: dict[int, tuple[object, Origin]] = {}
"""By the object's id. The entry keeps the object alive, so that no other gets that id."""


def record_origin(value: object, origin: Origin) -> None:
    """It replaces the record of an earlier load from the same place."""
    for key, (_, known) in list(_origins.items()):
        if (known.source.name, known.steps) == (origin.source.name, origin.steps):
            del _origins[key]
    _origins[id(value)] = value, origin


def origin_of(value: object) -> Origin | None:
    return entry[1] if (entry := _origins.get(id(value))) else None


def is_users(name: str) -> bool:
    """Whether the module of this name is Python that the user wrote, and not an installed one."""
    module = sys.modules.get(name)
    # `vars` does not wake a lazy module, as asking for an attribute would.
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    is_own_file = isinstance(file, str) and file.endswith(".py") and not file.startswith(LIBRARIES)
    return is_own_file or name == "__main__"


@contextmanager
def users_modules_copied() -> Iterator[None]:
    """Inside, what the user's modules define is pickled whole, and not by its name."""
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = [
        module
        for name, module in list(sys.modules.items())
        if is_users(name) and name == module.__name__ and name not in registered
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            with suppress(ValueError):
                cloudpickle.unregister_pickle_by_value(module)


@cache
def _run_once(source: CodeSource) -> ModuleType:
    os.chdir(source.directory)
    return source.run()
