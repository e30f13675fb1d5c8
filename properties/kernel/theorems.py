"""A theorem, and the one way to make it: by a rule."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec

from properties.logic.sorts import has_sort
from properties.logic.symbols import PROPOSITION
from properties.logic.terms import Term

Arguments = ParamSpec("Arguments")
Judgement = tuple[Iterable[Term], Term]
"""Hypotheses, and a conclusion."""


class Rejected(ArithmeticError):
    """A rule does not apply. The message names the side condition that fails."""


@dataclass(frozen=True, eq=False)
class Theorem:
    """Its conclusion is true at all values of the free names at which its hypotheses are.

    Here every term stands for a real number. Outside its domain a function has some value of which
    nothing is known, so 1/0 = 1/0 is a theorem and 0·(1/0) = 1 is none. That a claim's sides have
    a value is a proposition of its own, which `certificates.obligation` adds to the claim.
    """

    hypotheses: frozenset[Term]
    conclusion: Term
    rule: str
    arguments: tuple[Any, ...]


RULES: dict[str, Callable[..., Theorem]] = {}


def rule(function: Callable[Arguments, Judgement]) -> Callable[Arguments, Theorem]:
    """Make a function into a rule, whose theorems remember how they were made."""

    @wraps(function)
    def apply(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Theorem:
        hypotheses, conclusion = function(*arguments, **keywords)
        theorem = Theorem(frozenset(hypotheses), conclusion, function.__name__, arguments)
        for proposition in (*theorem.hypotheses, conclusion):
            require(has_sort(proposition, PROPOSITION), "a term is not of the sort that it must be")
        return theorem

    RULES[function.__name__] = apply
    return apply


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Rejected(fault)
