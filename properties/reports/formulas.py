"""A claim's statement in LaTeX, as its author wrote it: nothing is simplified or reordered."""

import re
from collections.abc import Sequence
from itertools import accumulate

from properties.claims.subjects import SUBJECTS
from properties.core.errors import InputError
from properties.formulas.expressions import Call, Expression, Name, Number, Relation
from properties.formulas.functions import FUNCTIONS
from properties.formulas.syntax import Source

MAX_NESTING = 8
"""Matplotlib's parser overflows the stack on much deeper formulas, which stay as typed."""

_SUM, _PRODUCT, _FRACTION, _ATOM = range(4)
_RELATIONS = {"<=": r"\leq", ">=": r"\geq", "==": "=", "!=": r"\neq", "<": "<", ">": ">"}
_HIDDEN = {"O": "O", "Otilde": r"\tilde{O}"}
_GREEK = "alpha beta gamma delta zeta eta theta kappa lambda mu nu xi pi rho sigma tau omega"
_SYMBOLS = {name: f"\\{name}" for name in _GREEK.split()} | {
    "epsilon": r"\varepsilon",
    "phi": r"\Phi",
    "inf": r"\infty",
}


def formula(claim: str, conditions: Sequence[str], over: str) -> str | None:
    """The LaTeX of a claim with its conditions, or None for free text and what cannot be set."""
    computed = SUBJECTS[over].computed
    try:
        relation, hidden = Source(claim, "", computed).statement()
        chains = [Source(condition, "", computed).relations() for condition in conditions]
    except InputError:
        return None
    latex = _chain([relation], hidden)
    if chains:
        latex += r"\quad\mathrm{if}\ " + r",\ ".join(map(_chain, chains))
    return latex if latex.isascii() and _nesting(latex) <= MAX_NESTING else None


def _nesting(latex: str) -> int:
    marks = re.findall(r"[{}]|\\left|\\right", latex)
    steps = (1 if mark in ("{", r"\left") else -1 for mark in marks)
    return max(accumulate(steps), default=0)


def _chain(relations: list[Relation], hidden: str = "") -> str:
    latex = _latex(relations[0].left)
    for relation in relations:
        right = _latex(relation.right)
        right = _HIDDEN[hidden] + _bracketed(right) if hidden else right
        latex += f" {_RELATIONS[relation.operator]} {right}"
    return latex


def _latex(expression: Expression, context: int = _SUM, *, inline: bool = False) -> str:
    """`inline` is for an exponent or a fraction's part, where a fraction is set small."""

    def part(argument: Expression, binding: int = _SUM) -> str:
        return _latex(argument, binding, inline=inline)

    def small(argument: Expression) -> str:
        return f"{{{_latex(argument, inline=True)}}}"

    match expression:
        case Number():
            latex = re.sub(r"e(-?\d+)", r"\\times 10^{\1}", str(expression))
            latex = latex.removeprefix(r"1\times ")
        case Name(name):
            latex = _symbol(name)
        case Call("neg", (operand,)):
            latex = f"-{part(operand, _PRODUCT)}"
        case Call("+" | "-" as sign, (left, right)):
            latex = f"{part(left)} {sign} {part(right, _PRODUCT)}"
        case Call("*", (left, right)):
            second = part(right, _PRODUCT)
            dot = re.match(r"\{*(\d|\\d?frac)", second)
            latex = part(left, _PRODUCT) + (r" \cdot " if dot else r"\,") + second
        case Call("/", (left, right)):
            latex = (r"\frac" if inline else r"\dfrac") + small(left) + small(right)
        case Call("^", (base, exponent)):
            latex = f"{{{part(base, _ATOM)}}}^{small(exponent)}"
        case Call("sum", (term, index, first, last)):
            limits = f"_{{{part(index)} = {small(first)}}}^{small(last)}"
            latex = rf"\sum{limits} {part(term, _PRODUCT)}"
        case Call(function, arguments):
            inner = r",\ ".join(map(part, arguments))
            symbol = FUNCTIONS[function].latex if function in FUNCTIONS else ""
            if isinstance(symbol, tuple):
                latex = inner.join(symbol)
            else:
                latex = (symbol or _symbol(function)) + (_bracketed(inner) if arguments else "")
    return _bracketed(latex) if _binding(expression) < context else latex


def _binding(expression: Expression) -> int:
    match expression:
        case Call("+" | "-" | "neg" | "sum"):
            return _SUM
        case Call("*"):
            return _PRODUCT
        case Call("/" | "^"):
            return _FRACTION
        case Number() if "/" in str(expression):
            return _SUM
        case Number() if "e" in str(expression):
            return _PRODUCT
    return _ATOM


def _bracketed(latex: str) -> str:
    # Matplotlib shrinks a \left( to the height of a small letter.
    return rf"\left({latex}\right)" if re.search(r"frac|sum|\^", latex) else f"({latex})"


def _symbol(name: str) -> str:
    """`epsilon_k` is ε with a subscript, and a longer word is set upright."""
    name = name.partition("#")[0]
    stem, _, subscript = name.partition("_")
    return f"{_word(stem)}_{{{_word(subscript)}}}" if stem and subscript else _word(name)


def _word(word: str) -> str:
    escaped = word.replace("_", r"\_")
    return _SYMBOLS.get(word, escaped if len(word) == 1 else rf"\mathrm{{{escaped}}}")
