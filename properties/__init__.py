"""What is checked: impl against spec, a learner against its promise, a bound against the truth."""

from importlib.util import find_spec
from pathlib import Path

import lazy_loader

from properties.core.display import Displayable, Renderer

# The exports are listed in __init__.pyi and load on first use, so `pacspec --help` starts fast.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _require_own_package(name: str) -> None:
    """A user's package of this name, earlier on the path, would take the place of ours."""
    found = find_spec(name)
    ours = Path(__file__).parents[1] / name / "__init__.py"
    if found and found.origin and Path(found.origin).resolve() != ours.resolve():
        raise ImportError(f"the name {name!r} clashes: {found.origin} hides pacspec's. Rename it")


def _renderer() -> Renderer:
    from properties.reports import renderer

    return renderer


_require_own_package("spec")
_require_own_package("impl")
Displayable._renderer = _renderer
