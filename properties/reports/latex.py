"""A table as LaTeX, to be `\\input` into a paper."""

import re
import unicodedata
from collections.abc import Iterable

from pylatexenc import latexencode

from properties.reports.document import Cell, Entries, Formula, Span, Table, Toned, text_of

PREAMBLE = (
    r"\usepackage[T1]{fontenc} \usepackage[table]{xcolor} "
    r"\usepackage{amsmath,amssymb,booktabs,longtable}"
)

_SHADES = {"positive": "orange!30", "negative": "blue!15"}


def _script(match: re.Match[str]) -> str:
    """2⁻ᵏ and k₀, a whole run at a time."""
    position = "sub" if "<sub>" in unicodedata.decomposition(match[0][0]) else "super"
    plain = _ENCODER.unicode_to_latex(unicodedata.normalize("NFKC", match[0]))
    return rf"\text{position}script{{{plain}}}"


_ENCODER = latexencode.UnicodeToLatexEncoder(
    conversion_rules=[
        latexencode.UnicodeToLatexConversionRule(
            latexencode.RULE_REGEX,
            [
                # Pairs such as `--` and `,,` would become one sign.
                (re.compile(r"([-,])(?=\1)"), r"\1{}"),
                (re.compile("[²³¹⁰ⁱ⁴-ⁿʰ-ʸᴬ-ᵡᶜᶠ]+|[₀-₎ₕ-ₜᵢⱼ]+"), _script),
                (re.compile(r"\|"), r"\\textbar{}"),
                (re.compile(r'(?<![^\s(])"'), "``"),
                (re.compile(r"\n"), r"\\newline{}"),
                # A row that began with one of these would be an argument of the last `\\`.
                (re.compile(r"[*\[]"), r"{\g<0>}"),
            ],
        ),
        "defaults",
    ],
    unknown_char_policy="unihex",
    unknown_char_warning=False,
)


def to_latex(table: Table) -> str:
    """A longtable, so that a ledger breaks across pages."""
    if isinstance(table, Entries):
        alignments = r"l>{\raggedright\arraybackslash}p{0.84\linewidth}"
        titles = [_cell(title) for title in table.columns[:2]]
        rows = [_story(*row) for row in table.rows]
    else:
        alignments = "".join("lr"[numeric] for numeric in table.numeric)
        titles = [_stacked(title) for title in table.columns]
        rows = [_row(_cell(cell, table.digits) for cell in row) for row in table.rows]
    lines = [
        f"% Needs {PREAMBLE}",
        r"\begingroup\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\begin{{longtable}}{{{alignments}}}",
        rf"\caption{{{_cell(table.title)}}}\\",
        r"\toprule",
        _row(titles),
        r"\midrule\endhead",
        *rows,
        r"\bottomrule",
        r"\end{longtable}\endgroup",
    ]
    return "\n".join(lines) + "\n"


def _story(kind: Cell, name: Cell, *rest: Cell) -> str:
    lines = [rf"\textbf{{{_cell(name)}}}", *(_cell(cell) for cell in rest if cell)]
    return _row([_cell(kind), r" \newline{}".join(lines)]) + r" \addlinespace"


def _stacked(title: str | Formula) -> str:
    """A word on each line keeps a column of numbers narrow."""
    words = [_cell(word) for word in (title.split() if isinstance(title, str) else [title])]
    return words[0] if len(words) == 1 else r"\shortstack[r]{" + r"\\".join(words) + "}"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell, digits: int = 3) -> str:
    if isinstance(cell, Formula):
        return f"${cell.latex}$"
    text = str(_ENCODER.unicode_to_latex(text_of(cell, digits)))
    if isinstance(cell, float | Span):
        return re.sub(r"e\+?(-?)0*(\d+)", r"$\\times10^{\1\2}$", text)
    shade = _SHADES.get(cell.tone) if isinstance(cell, Toned) else None
    return rf"\cellcolor{{{shade}}}{text}" if shade else text
