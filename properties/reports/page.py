"""A document as HTML: one page that needs nothing else, or a fragment for a notebook."""

import base64
import platform
from importlib import metadata

import jinja2
from markupsafe import Markup

from properties.core.version import __version__
from properties.reports.document import Chart, Document, Excerpt, Formula, text_of

_LIBRARIES = (
    "numpy",
    "scipy",
    "sympy",
    "python-flint",
    "z3-solver",
    "hypothesis",
    "PuLP",
    "highspy",
)
"""Those whose version can change a result."""


def to_page(document: Document, command: str | None = None) -> str:
    """`command` is the shell line that repeats the work, if one does."""
    versions = [f"pacspec {__version__}", f"Python {platform.python_version()}"]
    versions += [f"{library} {metadata.version(library)}" for library in _LIBRARIES]
    template = _TEMPLATES.get_template("page.html")
    return template.render(document=document, command=command, versions=versions)


def to_fragment(document: Document) -> str:
    return _TEMPLATES.get_template("document.html").render(document=document)


def _svg(chart: Chart) -> Markup:
    from properties.reports.figures import draw

    image = draw(chart, "svg", for_browser=True).decode()
    return Markup(image[image.index("<svg") :])


def _data_url(formula: Formula) -> str:
    from properties.reports.figures import typeset

    return f"data:image/svg+xml;base64,{base64.b64encode(typeset(formula.latex)).decode()}"


def _mathml(excerpt: Excerpt) -> Markup | str:
    from properties.reports.mathml import to_mathml

    return to_mathml(excerpt.latex) or text_of(excerpt)


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("properties.reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(text=text_of, svg=_svg, data_url=_data_url, mathml=_mathml)
_TEMPLATES.tests["a"] = lambda value, kind: type(value).__name__ == kind
