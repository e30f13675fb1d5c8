"""Formulas in the LaTeX that Matplotlib can typeset too. Nothing is simplified or reordered."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from properties.formulas.expressions import AT_RADIUS, Call, Expression, Name, Number, Relation
from properties.formulas.functions import FUNCTIONS
from properties.formulas.parsing.spelling import GREEK
from properties.formulas.vocabulary import Range

_SUM, _PRODUCT, _FRACTION, _ATOM = range(4)
_RELATIONS = {"<=": r"\leq", ">=": r"\geq", "==": "=", "!=": r"\neq", "<": "<", ">": ">"}
_SYMBOLS = {name: f"\\{name}" for name in (*GREEK, "ell", "varphi")} | {
    **{"epsilon": r"\varepsilon", "phi": r"\Phi", "inf": r"\infty", "Otilde": r"\tilde{O}"},
}


def statement(
    parts: Sequence[tuple[Sequence[Relation], Relation]], conditions: Sequence[Relation]
) -> str:
    """Comparisons, each after its own premises, and then the conditions of them all."""
    latex = r";\quad ".join(
        (rf"{_listed(premises)} \Rightarrow " if premises else "") + _listed([relation])
        for premises, relation in parts
    )
    return latex + (rf"\quad\mathrm{{if}}\ {_listed(conditions)}" if conditions else "")


def ranges(parameters: Mapping[str, Range], sequences: Sequence[str]) -> str:
    sets = [rf"{_symbol(name)} \in {_set(span)}" for name, span in parameters.items()]
    sets += [rf"{_symbol(f'{stem}i')} \in \mathbb{{R}}" for stem in sequences]
    return r"\mathrm{for}\ " + r",\ ".join(sets)


def _set(span: Range) -> str:
    numbers = r"\mathbb{Z}" if span.integer else r"\mathbb{R}"
    if span.low is None and span.high is None:
        return numbers
    low = r"-\infty" if span.low is None else _latex(Number(Fraction(span.low)))
    high = r"\infty" if span.high is None else _latex(Number(Fraction(span.high)))
    opening = "(" if span.low_open or span.low is None else "["
    interval = f"{opening}{low}, {high}{')' if span.high_open or span.high is None else ']'}"
    return rf"{numbers} \cap {interval}" if span.integer else interval


def _listed(relations: Sequence[Relation]) -> str:
    return r",\ ".join(
        f"{_latex(r.left)} {_RELATIONS[r.operator]} {_latex(r.right)}" for r in relations
    )


def _latex(expression: Expression, context: int = _SUM, *, inline: bool = False) -> str:
    """`inline` is for an exponent or a fraction's part, where a fraction is set small."""

    def part(argument: Expression, binding: int = _SUM) -> str:
        return _latex(argument, binding, inline=inline)

    def small(argument: Expression) -> str:
        return f"{{{_latex(argument, inline=True)}}}"

    expression = _sign_first(expression)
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
        case Call("sum" | "prod" as function, (term, index, first, last)):
            limits = f"_{{{part(index)} = {small(first)}}}^{small(last)}"
            latex = rf"\{function}{limits} {part(term, _PRODUCT)}"
        case Call("recurrence", (_, _, sequence, _, index, _)):
            latex = part(Call(f"{sequence}_", (index,)))
        case Call(function, (index,)) if function.endswith("_"):
            latex = f"{{{_symbol(function[:-1])}}}_{small(index)}"
        case Call("binom", (top, bottom)):
            latex = rf"\binom{small(top)}{small(bottom)}"
        case Call("factorial", (Call(function) as operand,)) if function != "binom":
            # ln(n)! could be read as the logarithm of n!.
            latex = _bracketed(part(operand)) + "!"
        case Call("factorial", (operand,)):
            latex = part(operand, _ATOM) + "!"
        case Call(function, arguments):
            inner = r",\ ".join(map(part, arguments))
            symbol = FUNCTIONS[function].latex if function in FUNCTIONS else ""
            if isinstance(symbol, tuple):
                latex = inner.join(symbol)
            else:
                latex = (symbol or _symbol("theta" if function == AT_RADIUS else function)) + (
                    _bracketed(inner) if arguments else ""
                )
    return _bracketed(latex) if _binding(expression) < context else latex


def _sign_first(expression: Expression) -> Expression:
    """(−a)·b is set as −ab."""
    match expression:
        case Call("*", (left, right)):
            match _sign_first(left):
                case Call("neg", (operand,)):
                    return -(operand * right)
    return expression


def _binding(expression: Expression) -> int:
    match expression:
        case Call("+" | "-" | "neg" | "sum" | "prod"):
            return _SUM
        case Call("*"):
            return _PRODUCT
        case Call("/" | "^" | "factorial"):
            return _FRACTION
        case Number() if "/" in str(expression):
            return _SUM
        case Number() if "e" in str(expression):
            return _PRODUCT
    return _ATOM


def _bracketed(latex: str) -> str:
    # Matplotlib shrinks a \left( to the height of a small letter.
    return rf"\left({latex}\right)" if re.search(r"frac|sum|prod|binom|\^", latex) else f"({latex})"


def _symbol(name: str) -> str:
    """`epsilon_k` is ε with a subscript, and a longer word is set upright."""
    name = name.partition("#")[0]
    if name.endswith("'"):
        return rf"{{{{{_symbol(name[:-1])}}}^\prime}}"
    if name.startswith("|"):
        return name
    stem, _, subscript = name.partition("_")
    return f"{_word(stem)}_{{{_word(subscript)}}}" if stem and subscript else _word(name)


def _word(word: str) -> str:
    escaped = word.replace("_", r"\_")
    return _SYMBOLS.get(word, escaped if len(word) == 1 else rf"\mathrm{{{escaped}}}")
