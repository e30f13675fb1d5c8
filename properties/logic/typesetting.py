"""Formulas in the LaTeX that Matplotlib can typeset too. Nothing is simplified or reordered."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from properties.logic.problems import as_proposition
from properties.logic.ranges import Range
from properties.logic.symbols import AT_RADIUS, FUNCTIONS
from properties.logic.terms import OUTCOME, Call, Lambda, Name, Number, Relation, Term, expectation

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"
_OTHERS = "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = (*_SMALL.split(), *_OTHERS.split())
_PROPOSITION, _SUM, _PRODUCT, _FRACTION, _ATOM = range(5)
_CONNECTIVES = {"and": r",\ ", "or": r"\ \mathrm{or}\ ", "=>": r" \Rightarrow "}
_OF_SETS = {
    "in": r"\in",
    "subset": r"\subseteq",
    "union": r"\cup",
    "intersection": r"\cap",
    "without": r"\setminus",
}
_BIG = {"sum": r"\sum", "prod": r"\prod", "maximum": r"\max", "minimum": r"\min"}
_RELATIONS = {"<=": r"\leq", ">=": r"\geq", "==": "=", "!=": r"\neq", "<": "<", ">": ">"}
_SYMBOLS = {name: f"\\{name}" for name in (*GREEK, "ell", "varphi")} | {
    **{"epsilon": r"\varepsilon", "phi": r"\Phi", "inf": r"\infty", "Otilde": r"\tilde{O}"},
    **{"best": "h^*", "empty": r"\emptyset", "mass": r"\mathbb{P}", "not": r"\neg"},
}


def statement(parts: Sequence[tuple[Sequence[Term], Relation]], conditions: Sequence[Term]) -> str:
    """Comparisons, each after its own premises, and then the conditions of them all."""
    latex = r";\quad ".join(
        (rf"{_listed(premises)} \Rightarrow " if premises else "") + _listed([relation])
        for premises, relation in parts
    )
    return latex + (rf"\quad\mathrm{{if}}\ {_listed(conditions)}" if conditions else "")


def ranges(parameters: Mapping[str, Range], sequences: Sequence[str]) -> str:
    sets = [rf"{_symbol(name)} \in {_set(span)}" for name, span in parameters.items()]
    sets += [rf"{_symbol(f'{stem}_i')} \in \mathbb{{R}}" for stem in sequences]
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


def _listed(propositions: Sequence[Term]) -> str:
    return r",\ ".join(map(_latex, propositions))


def typeset(term: Term) -> str:
    return _latex(term, _PROPOSITION)


def _latex(expression: Term, context: int = _SUM, *, inline: bool = False) -> str:
    """`inline` is for an exponent or a fraction's part, where a fraction is set small."""

    def part(argument: Term, binding: int = _SUM) -> str:
        return _latex(argument, binding, inline=inline)

    def small(argument: Term) -> str:
        return f"{{{_latex(argument, inline=True)}}}"

    expression = _sign_first(expression)
    match expression:
        case Relation() if as_proposition(expression) != expression:
            latex = part(as_proposition(expression), _PROPOSITION)
        case Call(sign, (left, right)) if sign in _OF_SETS:
            latex = f"{part(left, _ATOM)} {_OF_SETS[sign]} {part(right, _ATOM)}"
        case Call("set", (Lambda((member,), condition),)):
            latex = rf"\{{{_symbol(member)} : {part(condition, _PROPOSITION)}\}}"
        case Call("largest", (Lambda((member,), body), members)):
            latex = rf"\max_{{{_symbol(member)} \in {part(members)}}} {part(body, _PRODUCT)}"
        case Call("theta_of", (center, radius)):
            latex = rf"\theta_{small(center)}" + _bracketed(part(radius)) * (
                radius != Number(Fraction(0))
            )
        case Relation():
            sign = _RELATIONS[expression.operator]
            latex = f"{part(expression.left)} {sign} {part(expression.right)}"
        case Call(connective, operands) if connective in _CONNECTIVES:
            latex = _CONNECTIVES[connective].join(map(part, operands))
        case Lambda():
            latex = part(expression.body)
        case Call("all", (Lambda((variable,), body),)):
            latex = (
                part(body)
                if variable == OUTCOME
                else rf"\forall {_symbol(variable)}\,{_bracketed(part(body, _PROPOSITION))}"
            )
        case Call("integer", (operand,)):
            latex = rf"{part(operand)} \in \mathbb{{Z}}"
        case Call("E", (Lambda(_, Call("indicator", (event,))),)):
            latex = r"\mathbb{P}" + _bracketed(part(event, _PROPOSITION))
        case Call("E", (Lambda(_, Call("^", (Call("-", (x, mean)), Number(2)))),)) if (
            mean == expectation(x)
        ):
            latex = r"\mathrm{Var}" + _bracketed(part(x))
        case Call("E", (function,)):
            latex = rf"\mathbb{{E}}\left[{part(function)}\right]"
        case Call("integral", (Lambda((variable,), body), low, high)):
            latex = rf"\int_{small(low)}^{small(high)} {part(body, _PRODUCT)}\,d{_symbol(variable)}"
        case Call("limit", (Lambda((variable,), body),)):
            latex = rf"\lim_{{{_symbol(variable)} \to \infty}} {part(body, _PRODUCT)}"
        case Call("sup", (Lambda((variable,), body), Lambda() as condition)):
            under = condition(Name(variable))
            latex = (
                rf"\sup_{small(under if under.parts else Name(variable))} {part(body, _PRODUCT)}"
            )
        case Call("derivative", (Lambda((variable,), body), point)):
            latex = rf"\frac{{d}}{{d{_symbol(variable)}}}{_bracketed(part(body))}"
            latex += "" if point == Name(variable) else f"|_{{{_symbol(variable)} = {part(point)}}}"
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
        case Call(function, (Lambda((index,), body), first, last)) if function in _BIG:
            limits = f"_{{{_symbol(index)} = {small(first)}}}^{small(last)}"
            latex = f"{_BIG[function]}{limits} {part(body, _PRODUCT)}"
        case Call("apply", (name, Name(last))) if last == OUTCOME:
            latex = part(name)
        case Call("entry", (name, index)):
            latex = f"{{{part(name)}}}_{small(index)}"
        case Call("apply", (name, index, Name(last))) if last == OUTCOME:
            latex = f"{{{part(name)}}}_{small(index)}"
        case Call("apply", (name, *arguments)):
            latex = part(name) + _bracketed(r",\ ".join(map(part, arguments)))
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


def _sign_first(expression: Term) -> Term:
    """(−a)·b is set as −ab."""
    match expression:
        case Call("*", (left, right)):
            match _sign_first(left):
                case Call("neg", (operand,)):
                    return -(operand * right)
    return expression


def _binding(expression: Term) -> int:
    match expression:
        case Call("or" | "=>"):
            return _PROPOSITION
        case Call(
            "+"
            | "-"
            | "neg"
            | "integral"
            | "limit"
            | "sup"
            | "largest"
            | "union"
            | "intersection"
            | "without"
            | "sum"
            | "prod"
            | "maximum"
            | "minimum"
        ):
            return _SUM
        case Number(value) if value < 0:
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
    if name.endswith("'"):
        return rf"{{{{{_symbol(name[:-1])}}}^\prime}}"
    if name.startswith("|"):
        return name
    stem, _, subscript = name.partition("_")
    return f"{_word(stem)}_{{{_word(subscript)}}}" if stem and subscript else _word(name)


def _word(word: str) -> str:
    escaped = word.replace("_", r"\_")
    return _SYMBOLS.get(word, escaped if len(word) == 1 else rf"\mathrm{{{escaped}}}")
