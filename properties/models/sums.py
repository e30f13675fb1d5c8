"""Split what a sum sums into pieces of which something is known.

A piece telescopes, or it is the summand of some rows in the table of axioms: a power, a logarithm
or a geometric term. This only proposes. The kernel checks that the pieces add up to the summand.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy

from properties.logic.terms import INF, ONE, ZERO, Call, Lambda, Name, Term, call, number
from properties.models.evaluation import rational
from properties.models.polynomials import Polynomial, Polynomials, Unsupported

Instance = tuple[str, Mapping[str, Term]]
"""The name of an axiom, and terms for its names."""
_HALF, _FARTHEST_SHIFT = Fraction(1, 2), 16


@dataclass(frozen=True)
class WeightedTerm:
    weight: Term
    function: Lambda
    antidifference: Lambda | None = None
    """F, where the function is F(k + 1) − F(k)."""
    instances: Callable[[Term, Term], list[Instance]] = lambda *_: []
    """The axioms that may bound its sum between two limits."""


def pieces_of(
    function: Lambda, first: Term, last: Term, is_positive: Callable[[Term], bool]
) -> list[WeightedTerm] | None:
    """`is_positive` says whether a term in the index is positive throughout the sum."""
    try:
        return list(_Splitting(function, first, last, is_positive).pieces())
    except (Unsupported, sympy.PolynomialError, NotImplementedError):
        return None


def _as_one_power(part: Term) -> Term:
    match part:
        case Call("sqrt", (Call("^", (base, exponent)),)) if (rational(base) or 0) > 0:
            return base ** (exponent / 2)
    return part


class _Splitting:
    def __init__(
        self, function: Lambda, first: Term, last: Term, is_positive: Callable[[Term], bool]
    ) -> None:
        self.algebra, self.endless, self.is_positive = Polynomials(), last == INF, is_positive
        self.k = Name(function.variables[0])
        self.j = self.algebra.symbol(self.k)
        self.term = self.algebra.term(function.body.rewrite(_as_one_power))

    def pieces(self) -> Iterator[WeightedTerm]:
        parts = self.algebra.parts
        varying = [s for s in self.term.free_symbols if self.k.name in parts[s].names]
        fractions = sympy.Integer(0)
        for addend in map(sympy.factor, sympy.Add.make_args(sympy.expand(self.term))):
            if addend.has(*(symbol for symbol in varying if symbol != self.j)):
                weight, rest = addend.as_independent(*varying, as_Add=False)
                yield self._product(self.algebra.expression(weight), rest.as_powers_dict())
            else:
                fractions += addend
        yield from self._rational(fractions) if fractions != 0 else ()

    def _of_index(self, body: Term) -> Lambda:
        return Lambda((self.k.name,), body)

    def _tidy(self, term: Term) -> Term:
        return self.algebra.expression(sympy.expand(self.algebra.term(term)))

    def _line(self, term: Term) -> tuple[Term, Term]:
        """The slope and the intercept of something linear in the index."""
        line = sympy.expand(self.algebra.term(term))
        slope, start = map(self.algebra.expression, (line.diff(self.j), line.subs(self.j, 0)))
        if self.k.name in slope.names | start.names:
            raise Unsupported
        return slope, start

    def _product(self, weight: Term, powers: dict[Polynomial, Polynomial]) -> WeightedTerm:
        degree, ratio, factorial = int(powers.pop(self.j, 0)), ONE, None
        if not all(symbol.is_Symbol for symbol in powers):
            raise Unsupported
        for symbol, times in powers.items():
            alone, power = len(powers) == 1, int(times)
            match self.algebra.parts[symbol]:
                case Call("exp", (exponent,)):
                    slope, start = self._line(exponent * power)
                    weight, ratio = weight * call("exp", start), ratio * call("exp", slope)
                case Call("^", (base, exponent)) if self.k.name not in base.names:
                    slope, start = self._line(exponent * power)
                    weight, ratio = weight * base**start, ratio * base**slope
                case Call("factorial", (argument,)) if power == -1 and factorial is None:
                    factorial = argument
                case Call("^" | "sqrt", (base, *exponents)) if alone:
                    exponent = (exponents[0] if exponents else number(_HALF)) * power + degree
                    if self.k.name in exponent.names or (degree and base != self.k):
                        raise Unsupported
                    return self._curve(weight, base, self._tidy(exponent))
                case Call("ln", (base,)) if alone and base == self.k and degree == -1 and power < 0:
                    return self._bertrand(weight, number(power))
                case Call("ln" | "log2" as function, (base,)) if alone and (power, degree) == (
                    1,
                    0,
                ):
                    weight = weight / call("ln", 2) if function == "log2" else weight
                    return self._curve(weight, base, None)
                case _:
                    raise Unsupported
        if degree < 0 or (factorial is not None and (degree or not self.endless)):
            raise Unsupported
        if factorial is not None:
            return self._exponential(weight, self._tidy(ratio), factorial)
        if rational(ratio) == 1:
            return replace(self._polynomial(self.j**degree), weight=weight)
        return self._geometric(weight, degree, self._tidy(ratio))

    def _exponential(self, weight: Term, q: Term, argument: Term) -> WeightedTerm:
        names = {self.k: "exponential-series", 2 * self.k: "cosh-series"}
        if argument not in names:
            raise Unsupported
        function = self._of_index(q**self.k / call("factorial", argument))
        return WeightedTerm(
            weight, function, None, lambda a, _: [(names[argument], {"q": q, "a": a})]
        )

    def _geometric(self, weight: Term, degree: int, q: Term) -> WeightedTerm:
        """kᵈ·qᵏ. Summing by parts until the differences vanish gives its antidifference."""
        k, power = self.k, q**self.k
        function = self._of_index(
            power if not degree else (k if degree == 1 else k**degree) * power
        )
        if self.endless and degree <= 3:
            name = f"geometric-series-{degree}"
            return WeightedTerm(weight, function, None, lambda a, _: [(name, {"q": q, "a": a})])
        ratio, difference, primitive = self.algebra.term(q), self.j**degree, sympy.Integer(0)
        if ratio == 1 or self.endless:
            raise Unsupported
        for order in range(degree + 1):
            primitive += (-ratio) ** order * difference / (ratio - 1) ** (order + 1)
            difference = sympy.expand(difference.subs(self.j, self.j + 1) - difference)
        return WeightedTerm(
            weight, function, self._of_index(power * self.algebra.expression(primitive))
        )

    def _rational(self, term: Polynomial) -> Iterator[WeightedTerm]:
        """Partial fractions. Those whose poles lie whole steps apart telescope."""
        weights: dict[tuple[Polynomial, int], Polynomial] = defaultdict(int)
        for addend in sympy.Add.make_args(sympy.apart(term, self.j) if term.has(self.j) else term):
            if addend.is_polynomial(self.j):
                yield self._polynomial(addend)
                continue
            weight, rest = sympy.factor(addend).as_independent(self.j, as_Add=False)
            base, power = rest.as_base_exp()
            if not base.is_polynomial(self.j) or sympy.degree(base, self.j) != 1:
                raise Unsupported
            slope, start = base.as_poly(self.j).all_coeffs()
            weight, start, power = weight * slope**power, sympy.expand(start / slope), int(power)
            near = (s for s, p in weights if p == power and (start - s).is_Integer)
            anchor = next((s for s in near if abs(start - s) <= _FARTHEST_SHIFT), start)
            weights[anchor, power] += weight
            shift = int(start - anchor)
            for x in (anchor + i for i in range(min(shift, 0), max(shift, 0))):
                yield self._difference(-weight * sympy.sign(shift), x, power)
        for (anchor, power), weight in weights.items():
            if sympy.cancel(weight) != 0:
                base = self.algebra.expression(anchor + self.j)
                yield self._curve(self.algebra.expression(weight), base, number(power))

    def _difference(self, weight: Polynomial, start: Polynomial, power: int) -> WeightedTerm:
        s, p = self.algebra.expression(start), number(power)
        return WeightedTerm(
            self.algebra.expression(weight),
            self._of_index((s + self.k) ** p - (s + self.k + 1) ** p),
            None if self.endless else self._of_index(-((s + self.k) ** p)),
            lambda a, _: [("telescoping-series", {"s": s, "p": p, "a": a})] * self.endless,
        )

    def _polynomial(self, term: Polynomial) -> WeightedTerm:
        """Faulhaber's formula."""
        if self.endless:
            raise Unsupported
        primitive = sum(
            weight * sympy.bernoulli(degree + 1, self.j) / (degree + 1)
            for (degree,), weight in term.as_poly(self.j).terms()
        )
        function, whole = (self._of_index(self.algebra.expression(t)) for t in (term, primitive))
        return WeightedTerm(ONE, function, whole)

    def _curve(self, weight: Term, base: Term, power: Term | None) -> WeightedTerm:
        """A power of something linear in the index, or its logarithm for no power."""
        slope, start = self._line(base)
        step, exponent = rational(slope), None if power is None else rational(power)
        if not step or (power is None and abs(step) != 1):
            raise Unsupported
        if exponent is not None and exponent % 1 == 0 and self.is_positive(-base):
            weight, step, start = weight * (-1) ** int(exponent % 2), -step, -start
        s, c = self._tidy(start / abs(step)), number(step / abs(step))

        def instances(a: Term, b: Term) -> list[Instance]:
            ends = [self._tidy(s + c * end) for end in (a, b) if end != INF]
            values = {"s": s, "c": c, "a": a, "p": power or ZERO, "x": ends[-(step < 0)]}
            if b == INF:
                return [(name, values) for name in ("power-series", "zeta") if power]
            names = ["convex-powers", "concave-powers", "harmonic"] if power else ["logarithms"]
            return [(name, values | {"b": b, "y": ends[-(step > 0)]}) for name in names]

        if power is None:
            return WeightedTerm(weight, self._of_index(call("ln", s + c * self.k)), None, instances)
        weight = weight if abs(step) == 1 else weight * number(abs(step)) ** power
        return WeightedTerm(weight, self._of_index((s + c * self.k) ** power), None, instances)

    def _bertrand(self, weight: Term, p: Term) -> WeightedTerm:
        def instances(a: Term, b: Term) -> list[Instance]:
            if b == INF:
                return [("bertrand-series", {"a": a, "p": p})]
            return [(name, {"a": a, "b": b, "p": p}) for name in ("bertrand", "bertrand-at-one")]

        return WeightedTerm(
            weight, self._of_index(call("ln", self.k) ** p / self.k), None, instances
        )
