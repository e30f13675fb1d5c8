"""What is checked: impl against spec, a learner against its promise, a bound against the truth."""

import lazy_loader

from properties.core.display import Displayable, Renderer

# The exports are listed in __init__.pyi and load on first use, so `pacspec --help` starts fast.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _renderer() -> Renderer:
    from properties.reports import renderer

    return renderer


Displayable._renderer = _renderer
