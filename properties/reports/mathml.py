"""A display of a paper as MathML, which a browser typesets."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from properties.drafts.symbols import GROUP
from properties.reader.layout import DISPLAYS

MAX_LENGTH = 5000
_LAYOUT = re.compile(
    rf"\\(?:begin|end)\{{(?:{DISPLAYS}|split|aligned|gathered)\*?\}}(?:\{{[\drclRCL]+\}})?|(?<!\\)\\[][]|\$\$"
    r"|\\(?:label|tag\*?)\s*\{[^{}]*\}|\\(?:nonumber|notag|qedhere)\b|(?<=\\\\)\[[^]]*\]"
)
_TAGS = frozenset(
    [
        "math",
        "mrow",
        "mi",
        "mn",
        "mo",
        "mtext",
        "mspace",
        "mfrac",
        "msqrt",
        "mroot",
        "msub",
        "msup",
        "msubsup",
        "munder",
        "mover",
        "munderover",
        "mtable",
        "mtr",
        "mtd",
        "mstyle",
        "mpadded",
        "mphantom",
    ]
)
_ATTRIBUTES = frozenset(
    [
        "display",
        "displaystyle",
        "mathvariant",
        "stretchy",
        "fence",
        "form",
        "accent",
        "linethickness",
        "minsize",
        "maxsize",
        "movablelimits",
        "scriptlevel",
        "width",
    ]
)
"""Only these pass, so that nothing in a draft becomes a link, a style or a script."""


def to_mathml(latex: str) -> Markup | None:
    """None if the converter cannot follow it."""
    latex = _LAYOUT.sub(" ", latex).replace(r"\mathbbm", r"\mathbb")
    # The physics package puts brackets around an argument in braces.
    latex = re.sub(rf"\\(exp|ln|log)\s*({GROUP})", r"\\\1\\left(\2\\right)", latex)
    rows = [latex] if r"\begin" in latex else latex.replace("&", " ").split("\\\\")
    try:
        trees = [convert_to_element(row, display="block") for row in rows if row.strip()]
        return Markup("".join(map(_markup, trees))) if len(latex) <= MAX_LENGTH else None
    except Exception:
        # The converter has no common base for its errors.
        return None


def _markup(element: Element) -> str:
    tag = element.tag if element.tag in _TAGS else "mrow"
    attributes = "".join(f' {k}="{html.escape(v)}"' for k, v in element.items() if k in _ATTRIBUTES)
    text = html.escape(html.unescape(element.text or ""))
    return f"<{tag}{attributes}>{text}{''.join(map(_markup, element))}</{tag}>"
