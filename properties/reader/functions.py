"""The functions that a text may call: the language's own, their other names, and abbreviations."""

from collections.abc import Callable

from properties.logic.symbols import BINDERS, FUNCTIONS, Binds
from properties.logic.terms import PI, Term, call, expectation
from properties.reader.spelling import ORDERS

ALIASES = {
    "log": "ln",
    "KL": "kl",
    "D_KL": "kl",
    "D_kl": "kl",
    "acos": "arccos",
    "atan": "arctan",
} | {
    **{"d_TV": "TV", "D_TV": "TV", "lambertw": "lambertW", "var": "Var", "cov": "Cov"},
    **{"Prob": "Pr", "prob": "Pr"},
}


def _cosh(x: Term, sign: str = "+") -> Term:
    return call(sign, call("exp", x), call("exp", -x))


ABBREVIATIONS: dict[str, Callable[..., Term]] = {
    "log10": lambda x: call("ln", x) / call("ln", 10),
    "tan": lambda x: call("sin", x) / call("cos", x),
    "cot": lambda x: call("cos", x) / call("sin", x),
    "arcsin": lambda x: PI / 2 - call("arccos", x),
    "sinh": lambda x: _cosh(x, "-") / 2,
    "cosh": lambda x: _cosh(x) / 2,
    "tanh": lambda x: _cosh(x, "-") / _cosh(x),
    "erf": lambda x: 2 * call("normal_cdf", call("sqrt", 2) * x) - 1,
    "Var": lambda x: expectation((x - expectation(x)) ** 2),
    "Cov": lambda x, y: expectation((x - expectation(x)) * (y - expectation(y))),
    "TV": lambda p, q: call("norm", p - q, 1) / 2,
}
ON_EVENTS = ("Pr", "Mean", "indicator", "cases")
"""Their arguments hold comparisons. `Mean` is what the lexer calls E."""
WRITTEN_OUT = {name: BINDERS[name].arguments for name in BINDERS if name != "E"}
"""The binders as the explicit text form has them, such as sum(term, k, first, last)."""

_OWN = {name: len(symbol.arguments) for name, symbol in FUNCTIONS.items()}
_OWN |= {name: function.__code__.co_argcount for name, function in ABBREVIATIONS.items()}
_OWN |= dict.fromkeys((*ORDERS, *ON_EVENTS), 1)
_OWN |= {
    name: sum(1 + sort.variables if isinstance(sort, Binds) else 1 for sort in sorts)
    for name, sorts in WRITTEN_OUT.items()
}
ARITIES = _OWN | {alias: _OWN[name] for alias, name in ALIASES.items()}
