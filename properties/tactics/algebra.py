"""Terms as quotients of polynomials, in the same normal form that the kernel uses."""

from collections.abc import Hashable, Sequence
from fractions import Fraction

from flint import fmpq_mat

from properties.kernel.solver import Polynomial, Quotient, Translation
from properties.logic.terms import ONE, ZERO, Term, chained, number


def fraction(value: Polynomial) -> Fraction:
    return Fraction(int(value.p), int(value.q))


class Algebra(Translation):
    def key(self, term: Term) -> Hashable:
        value = self.value(term)
        return str(value.top), str(value.bottom)

    def constant(self, term: Term) -> Fraction | None:
        return self.value(term).constant

    def monomials(self, polynomial: Polynomial) -> list[tuple[Fraction, dict[Term, int]]]:
        """Each coefficient, with the power of each unknown."""
        return [
            (fraction(c), {self.unknowns[at]: int(n) for at, n in enumerate(powers) if n})
            for powers, c in polynomial.terms()
        ]

    def term(self, polynomial: Polynomial) -> Term:
        return chained("+", [product(c, powers) for c, powers in self.monomials(polynomial)])

    def tidy(self, term: Term) -> Term:
        """An equal term, wherever this one has a value, with like terms collected."""
        value = self.value(term)
        top = self.term(value.top)
        return top if value.bottom.is_one() else top / self.term(value.bottom)

    def factors(self, term: Term) -> tuple[Fraction, list[tuple[Term, int]]]:
        """A number, and the irreducible factors with their powers."""
        value, content, found = self.value(term), Fraction(1), []
        for polynomial, side in ((value.top, 1), (value.bottom, -1)):
            own, parts = polynomial.factor() if len(polynomial) > 1 else (None, ())
            if own is None:
                own, powers = self.monomials(polynomial)[0] if polynomial else (Fraction(0), {})
                found += [(unknown, side * power) for unknown, power in powers.items()]
            content *= (own if isinstance(own, Fraction) else fraction(own)) ** side
            found += [(self.term(part), side * int(power)) for part, power in parts]
        return content, found

    def combination(self, term: Term, basis: Sequence[Term]) -> list[Fraction] | None:
        """Rational weights with which the basis adds up to the term, if there are any."""
        values: list[Quotient] = [self.value(part) for part in (*basis, term)]
        bottom = values[0].bottom
        for value in values:
            bottom = bottom * value.bottom / bottom.gcd(value.bottom)
        columns = [(value.top * (bottom / value.bottom)).to_dict() for value in values]
        rows = list(dict.fromkeys(monomial for column in columns for monomial in column))
        entries = [column.get(monomial, 0) for monomial in rows for column in columns]
        reduced, rank = fmpq_mat(len(rows), len(columns), entries).rref()
        weights = [Fraction(0)] * len(basis)
        for row in range(rank):
            pivot = next(at for at in range(len(columns)) if reduced[row, at])
            if pivot == len(basis):
                return None
            weights[pivot] = fraction(reduced[row, len(basis)])
        return weights


def product(coefficient: Fraction, powers: dict[Term, int]) -> Term:
    factors = [part if n == 1 else part**n for part, n in powers.items()]
    if not coefficient:
        return ZERO
    if coefficient == -1 and factors:
        return -chained("*", factors)
    return chained("*", [number(coefficient)] * (number(coefficient) != ONE) + factors)


def tidy(term: Term) -> Term:
    return Algebra().tidy(term)
