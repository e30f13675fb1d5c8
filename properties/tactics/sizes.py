"""Prove an O-claim by reasoning about orders of magnitude.

If no constant works, the ratio grows without bound along some sequence of points. Along it (on an
ultrafilter) each quantity x has a sign, a size ln |x|, and a residue x, the last two up to bounded
terms. Sizes and residues lie in an ordered real vector space, where a product adds sizes, a sum
takes the larger, ln turns a size into a residue, and exp turns it back. Such a space obeys the
linear facts that the reals do, so if z3 finds these facts contradictory, no such sequence exists.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product

import sympy

from properties.kernel import rules, solver
from properties.kernel.theorems import Theorem
from properties.logic.calculus import defined
from properties.logic.intervals import bounds
from properties.logic.symbols import FUNCTIONS
from properties.logic.terms import FALSE, INF, ONE, ZERO, Call, Name, Relation, Term, call, chained
from properties.models.domains import LENIENT
from properties.models.exact import evaluate
from properties.models.polynomials import Polynomial, Polynomials, Unsupported
from properties.tactics.abstraction import Abstraction
from properties.tactics.context import Context, attempt, check_time, opaque_parts
from properties.tactics.prover import Prover
from properties.tactics.size_facts import Facts, SignAndSize

_MARGIN = 1000
_0, _1 = sympy.Integer(0), sympy.Integer(1)


class _Constants:
    """The terms that do not vary, as rational functions of the unknowns of one script."""

    def __init__(self, context: Context, names: frozenset[str]) -> None:
        everything = Relation(chained("+", [*map(Name, sorted(names))]), "<", INF)
        self._abstraction = Abstraction(context, everything)

    @property
    def script(self) -> str:
        premises = [theorem.conclusion for theorem in self._abstraction.premises]
        return solver.script(FALSE, premises, "reals", self._abstraction.algebra)

    def term(self, constant: Term) -> Polynomial:
        self._abstraction.visit(constant)
        value = self._abstraction.algebra.value(constant)
        top, bottom = (sympy.sympify(str(p).replace("^", "**")) for p in (value.top, value.bottom))
        return top / bottom

    def sign(self, constant: Term) -> Polynomial:
        """1 or −1 where that is provable, and else the constant itself."""
        self._abstraction.visit(constant)
        return sympy.Integer(self._abstraction.sign(constant)) or self.term(constant)


class Sizes:
    """The facts about a sequence along which left / (right·allowanceᵖ) grows for every p."""

    def __init__(self, goal: Term, premises: Sequence[Term]) -> None:
        *sides, constants = goal.parts
        self._context, self._prover, self._algebra = (
            Context().given(*premises),
            Prover(),
            Polynomials(),
        )
        if any(opaque_parts(goal)) or not all(not part.parts for part in constants.parts):
            raise Unsupported
        # The facts below take for granted that each term has a value.
        self._prover.quickly(defined(goal), self._context)
        domain = self._context.domain(goal)
        usable = [a for a in domain.side_conditions if self._shows(defined(a))]
        self.domain = replace(domain, assumptions=tuple(usable), fixed=constants.names)
        about_fixed = self._context.keeping(lambda fact: fact.names <= constants.names)
        self.constants = _Constants(about_fixed, constants.names)
        self._facts = Facts()
        self._orders: dict[Term, SignAndSize] = {}
        self._residues: dict[Term, Polynomial] = {}
        self._factors: dict[Polynomial, bool] = {_1: False}
        """The constants that multiply a size, and whether each depends on a parameter."""
        self._cancelling: set[Term] = set()
        left, right, spare = map(self.order, sides)
        for assumption in usable:
            if not assumption.names <= self.domain.fixed:
                self._assume(assumption.ascending)
        large = self._large_constant()
        self._separate_scales(large)
        self._facts.when([(right.sign, ">=")], (left.sign, ">"))
        gap = left.size - right.size
        self._facts.when([(right.sign, ">")], (gap, ">"), (gap - large * spare.size, ">"))

    def solve(self) -> dict[str, Fraction] | bool:
        """A model of such a sequence, or else whether there is certainly none."""
        check_time()
        return self._facts.solve(self.constants.script)

    def value(self, term: Polynomial, model: dict[str, Fraction]) -> Fraction:
        value = term.subs({s: sympy.Rational(model.get(s.name, 1)) for s in term.free_symbols})
        return Fraction(int(value.p), int(value.q)) if value.is_Rational else Fraction(1)

    def rate(self, expression: Term, model: dict[str, Fraction]) -> Fraction | None:
        """Its size in a model, or None where it is 0."""
        order = self.order(expression)
        return self.value(order.size, model) if self.value(order.sign, model) else None

    def order(self, expression: Term) -> SignAndSize:
        if expression not in self._orders:
            if expression.names <= self.domain.fixed:
                self._orders[expression] = SignAndSize(self.constants.sign(expression), _0)
            else:
                self._orders[expression] = order = self._translate(expression)
                self._bound(expression, order)
                self._connect(expression, order)
        return self._orders[expression]

    def _shows(self, goal: Term) -> bool:
        return attempt(self._prover.quickly, goal, self._context) is not None

    def _translate(self, expression: Term) -> SignAndSize:
        if not isinstance(expression, Call):
            return self._unknown(expression)
        match expression.function, expression.arguments:
            case "neg", [x]:
                return -self.order(x)
            case "*" | "/" as function, [x, y]:
                a, b = self.order(x), self.order(y)
                size = a.size + b.size if function == "*" else a.size - b.size
                return SignAndSize(self._facts.product_sign(a.sign, b.sign), size)
            case "+" | "-" as function, [x, y]:
                b = self.order(y) if function == "+" else -self.order(y)
                return self._sum(self.order(x), b, expression)
            case "sqrt", [x]:
                return SignAndSize(self.order(x).sign, self.order(x).size / 2)
            case "^", [x, y] if y.names <= self.domain.fixed:
                return self._power(self.order(x), self._factor(y), expression)
            case "^", [x, y] if self._shows(Relation(x, ">", ZERO)):
                return self.order(call("exp", y * call("ln", x)))
            case "exp", [x]:
                return SignAndSize(_1, self._residue(x))
            case "log2", [x]:
                return self.order(call("ln", x))
            case "ln", [x]:
                result, near_one = self._unknown(expression), self.order(x - 1)
                self._facts.same([(self.order(x).size, "==")], result, near_one)
                return result
            case "ceil" | "floor", [x]:
                result, a = self._unknown(expression), self.order(x)
                self._facts.same([(a.sign, "!="), (a.size, ">")], result, a)
                self._facts.when([(a.size, "<=")], (result.size, "=="))
                self._facts.when([(a.sign, "==")], (result.sign, "=="))
                return result
            case "min" | "max" as function, [x, y]:
                result, parts = self._unknown(expression), (self.order(x), self.order(y))
                choice = self._facts.variable()
                for part, chosen in zip(parts, (">", "<="), strict=True):
                    self._facts.same([(choice, chosen)], result, part)
                    self._facts.at_most(*((part, result) if function == "max" else (result, part)))
                return result
            case function, arguments if (entry := FUNCTIONS.get(function)) and entry.definition:
                if not (meaning := entry.definition(*arguments)).calls("cases"):
                    return self.order(meaning)
        return self._unknown(expression)

    def _unknown(self, expression: Term, *, ask: bool = False) -> SignAndSize:
        """A new size, and what is known of the sign. `ask` also tries the slower prover."""
        tests: list[Callable[[Relation], bool]] = [self.domain.plainly]
        if ask:
            tests.append(self._shows)
        for operators in ((">", "<"), (">=", "<=")):
            for shows, operator in product(tests, operators):
                if shows(Relation(expression, operator, ZERO)):
                    sign = _1 if "=" not in operator else self._facts.variable(nonnegative=True)
                    return SignAndSize(sign if ">" in operator else -sign, self._facts.variable())
        return SignAndSize(self._facts.variable(), self._facts.variable())

    def _sum(self, a: SignAndSize, b: SignAndSize, expression: Term) -> SignAndSize:
        result = SignAndSize(a.sign, self._facts.variable())
        if a.sign != b.sign or not a.sign.is_Rational:
            result = self._unknown(expression, ask=True)
        for x, y in ((a, b), (b, a)):
            self._facts.same([(y.sign, "==")], result, x)
            self._facts.same([(x.sign, "!="), (x.size - y.size, ">")], result, x)
        tied = [(a.size - b.size, "==")]
        for side in (">", "<"):
            self._facts.same([*tied, (a.sign, side), (b.sign, side)], result, a)
        self._facts.when([*tied, (result.sign, "!=")], (result.size - a.size, "<="))
        if (a.sign * b.sign).is_nonnegative is not True:
            self._cancelling.add(expression)
        return result

    def _power(self, base: SignAndSize, exponent: Polynomial, expression: Term) -> SignAndSize:
        if base.sign == 1:
            return SignAndSize(_1, exponent * base.size)
        if exponent.is_Integer and exponent != 0:
            sign = base.sign if exponent % 2 else self._facts.product_sign(base.sign, base.sign)
            return SignAndSize(sign, exponent * base.size)
        result = self._unknown(expression)
        self._facts.same([(base.sign, ">")], result, SignAndSize(_1, exponent * base.size))
        self._facts.when([(base.sign, "=="), (exponent, "!=")], (result.sign, "=="))
        self._facts.same([(exponent, "==")], result, SignAndSize(_1, _0))
        return result

    def _bound(self, expression: Term, order: SignAndSize) -> None:
        """What its enclosure, and its being an integer, say of it."""
        try:
            value = evaluate(expression, self.domain.box, LENIENT)
        except ArithmeticError:
            return
        low, high = (None, None) if isinstance(value, float) else bounds(value)
        is_away = (low is not None and low > 0) or (high is not None and high < 0)
        if is_away or expression.is_integer(self.domain.integers):
            self._facts.when([(order.sign, "!=")], (order.size, ">="))
        if low is not None and high is not None:
            self._facts.when([(order.sign, "!=")], (order.size, "<="))

    def _connect(self, expression: Term, order: SignAndSize) -> None:
        """Tie a part in which terms may cancel to another way of writing it."""
        match expression:
            case Call("exp", (x,)):
                a = self.order(x)
                self._facts.same([(a.size, "<=")], self.order(expression - 1), a)
            case Call("ln", _):
                self._residue(expression)
            case _ if expression in self._cancelling:
                self._facts.same([], order, self.order(self._algebra.factored(expression)))

    def _assume(self, assumption: Relation) -> None:
        sides = (assumption.left, assumption.right)
        if INF in assumption.walk() or assumption.operator == "!=":
            return
        for small, large in permutations(sides) if assumption.operator == "==" else [sides]:
            a, b = self.order(small), self.order(large)
            self._facts.at_most(a, b)
            if assumption.operator == "<":
                self._facts.when([(a.sign, "==")], (b.sign, ">"))
            if small in self._residues or large in self._residues:
                self._facts.when([], (self._residue(small) - self._residue(large), "<="))

    def _factor(self, constant: Term) -> Polynomial:
        term = self.constants.term(constant)
        self._factors[term] = bool(constant.names)
        return term

    def _residue(self, expression: Term) -> Polynomial:
        if expression.names <= self.domain.fixed:
            return _0
        if expression not in self._residues:
            self._residues[expression] = self._new_residue(expression)
        return self._residues[expression]

    def _new_residue(self, expression: Term) -> Polynomial:
        match expression:
            case Call("ln", (x,)):
                return self.order(x).size
            case Call("log2", (x,)):
                return self._residue(call("ln", x) / call("ln", 2))
            case Call("ceil" | "floor", (x,)):
                return self._residue(x)
            case Call("neg", (x,)):
                return -self._residue(x)
            case Call("+" | "-" as function, (x, y)):
                return self._residue(x) + self._residue(y) * (1 if function == "+" else -1)
            case Call("*", (x, y)) if x.names <= self.domain.fixed:
                return sympy.expand(self._factor(x) * self._residue(y))
            case Call("*" | "/" as function, (x, y)) if y.names <= self.domain.fixed:
                factor = self._factor(y if function == "*" else ONE / y)
                return sympy.expand(factor * self._residue(x))
            case Call("min" | "max" as function, (x, y)):
                result, a, b = self._facts.variable(), self._residue(x), self._residue(y)
                beats = ">=" if function == "max" else "<="
                self._facts.when([(a - b, beats)], (result - a, "=="))
                self._facts.when([(b - a, beats)], (result - b, "=="))
                return result
        return self._facts.variable()

    def _large_constant(self) -> Polynomial:
        """A number that does not vary, and dwarfs the exponents, their gaps and their inverses."""
        factors = sorted(self._factors, key=str)
        scales = {*factors, *(sympy.cancel(a - b) for a, b in combinations(factors, 2))} - {0}
        least = (_MARGIN * max(max(abs(c), 1 / abs(c)) for c in scales if c.is_Rational)) ** 2
        varying = sorted((c for c in scales if not c.is_Rational), key=str)
        if not any(self._factors.values()):
            return least
        large = self._facts.variable()
        self._facts.when([], (large - least, ">="))
        for c in (sign * c for c in varying for sign in (1, -1)):
            self._facts.when([(c, ">")], (large - _MARGIN * c, ">="), (large * c - _MARGIN, ">="))
        return large

    def _separate_scales(self, large: Polynomial) -> None:
        """An unbounded quantity dwarfs its own logarithm, and any quantity of smaller size."""
        scales: dict[Term, tuple[SignAndSize, Polynomial]] = {}
        while new := [part for part in self._residues if part not in scales]:
            for part in new:
                order, residue, extent = (
                    self.order(part),
                    self._residues[part],
                    self._facts.variable(),
                )
                scales[part] = order, extent
                self._facts.when([(order.sign, "==")], (residue, "=="))
                self._facts.when([(order.size, "<=")], (residue, "=="))
                self._facts.when([(order.sign, ">=")], (extent - residue, "=="))
                self._facts.when([(order.sign, "<")], (extent + residue, "=="))
                self._facts.when(
                    [(order.sign, "!="), (order.size, ">")], (extent - large * order.size, ">")
                )
        if len(scales) > 24:
            raise Unsupported
        for (a, x), (b, y) in permutations(scales.values(), 2):
            larger = [(a.sign, "!="), (a.size, ">"), (a.size - b.size, ">")]
            self._facts.when(larger, (x - large * y, ">"))


def follows(goal: Term, premises: Sequence[Term]) -> bool:
    """The oracle of the kernel's rule `orders`."""
    return Sizes(goal, premises).solve() is True


def by_orders(
    goal: Term, context: Context, observe: Callable[[Sizes, dict[str, Fraction]], None]
) -> Theorem:
    """`observe` receives the model of a sequence along which the goal may fail."""

    def oracle(claim: Term, premises: Sequence[Term]) -> bool:
        answer = (sizes := Sizes(claim, premises)).solve()
        if isinstance(answer, dict):
            observe(sizes, answer)
        return answer is True

    return rules.orders(oracle, goal, context.about(goal))
