"""A positive number together with its logarithm, and the theorem u = exp(L) that ties them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from properties.kernel import rules
from properties.kernel.theorems import Theorem
from properties.logic.terms import ONE, ZERO, Name, Relation, Term, call, number
from properties.tactics.context import arithmetic, axiom


@dataclass(frozen=True, eq=False)
class Pair:
    value: Term
    logarithm: Term
    prove: Callable[[], Theorem]
    """Most pairs are only looked at, so the theorem is made when it is wanted."""
    parents: tuple["Pair", ...] = ()
    """The two pairs of which it is the product or the quotient, if it is one."""

    @cached_property
    def theorem(self) -> Theorem:
        return self.prove()

    def lemma(self, name: str, **more: Term) -> Theorem:
        """An axiom whose condition is `u == exp(L)`, at this pair."""
        return rules.modus_ponens(
            axiom(name, u=self.value, L=self.logarithm, **more), [self.theorem]
        )

    def jointly(self, name: str, other: "Pair") -> Theorem:
        """An axiom whose condition is `u == exp(L) and v == exp(M)`."""
        row = axiom(name, u=self.value, L=self.logarithm, v=other.value, M=other.logarithm)
        return rules.modus_ponens(row, [self.theorem, other.theorem])

    def __mul__(self, other: "Pair") -> "Pair":
        value, logarithm = self.value * other.value, self.logarithm + other.logarithm
        return Pair(value, logarithm, lambda: self.jointly("exp-of-sum", other), (self, other))

    def __truediv__(self, other: "Pair") -> "Pair":
        value, logarithm = self.value / other.value, self.logarithm - other.logarithm
        return Pair(
            value, logarithm, lambda: self.jointly("exp-of-difference", other), (self, other)
        )

    def __pow__(self, power: Term | int) -> "Pair":
        p = power if isinstance(power, Term) else number(power)
        if p == ONE:
            return self
        return Pair(self.value**p, p * self.logarithm, lambda: self.lemma("exp-of-product", p=p))


UNIT = Pair(ONE, ZERO, lambda: axiom("exp-of-zero"))


def of_exponent(logarithm: Term) -> Pair:
    value = call("exp", logarithm)
    return Pair(value, logarithm, lambda: _reflexive(value))


def of_positive(positive: Theorem) -> Pair:
    """From the theorem u > 0."""
    u = positive.conclusion.parts[0]
    return Pair(u, call("ln", u), lambda: rules.modus_ponens(axiom("exp-of-ln", u=u), [positive]))


def _reflexive(value: Term) -> Theorem:
    """By way of a name, since a term with a divisor is not its own equal to `arithmetic`."""
    return rules.substitute(arithmetic(Relation(Name("x"), "==", Name("x")), []), {"x": value})
