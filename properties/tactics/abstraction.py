"""Gather the theorems from which arithmetic alone may prove a goal about ln, exp, roots and so on.

To the kernel, each such part is an unknown. A definition, such as ln(xy) = ln x + ln y, puts a
formula in the place of an unknown. A fact, such as ⌈x⌉ < x + 1, bounds one.
"""

from collections.abc import Hashable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import mul

from flint import fmpz

from properties.kernel import rules
from properties.kernel.table import axioms
from properties.kernel.theorems import Theorem
from properties.logic import calculus
from properties.logic.symbols import FIELD, FUNCTIONS
from properties.logic.terms import (
    ZERO,
    Call,
    Name,
    Relation,
    Term,
    call,
    chained,
    conjuncts,
    negation,
    number,
)
from properties.tactics.algebra import Algebra, product
from properties.tactics.boxes import enclosed
from properties.tactics.context import (
    Context,
    NoProof,
    arithmetic,
    attempt,
    axiom,
    is_call,
    is_opaque,
)
from properties.tactics.pairs import UNIT, Pair, of_exponent, of_positive
from properties.tactics.patterns import triggered

_MAX_ROOT, _MAX_DEGREE, _MAX_SHIFT = 6, 24, 4
_SIGN_STEPS = 8000


class Abstraction:
    def __init__(self, context: Context, goal: Term) -> None:
        self.definitions: list[Theorem] = []
        self.facts: list[Theorem] = sorted(context.about(goal), key=lambda t: t.conclusion.size)
        self.spare_facts: list[Theorem] = []
        """True as well, but worth their cost only when a model breaks them."""
        self.pairs: dict[Hashable, Pair] = {}
        self.splits: list[Term] = []
        """Propositions such that more could be said if one knew whether they hold."""
        self.choices: list[Term] = []
        """The same, where z3 can mostly try the cases itself."""
        self.integers: list[Term] = [
            Name(n) for n in sorted(context.integers & _names(self.facts, goal))
        ]
        self.algebra = Algebra()
        self.stated = [*(fact.conclusion for fact in self.facts), goal]
        self.roots: dict[Term, tuple[Term, Term]] = {}
        self._basis: list[Pair] = []
        """Pairs whose logarithms are independent over the rationals."""
        self._visited: set[Term] = set()
        self._atoms: dict[Hashable, Call] = {}
        self._shown: dict[Term, Theorem] = {}
        self._signs: dict[Term, int] = {}
        self._in_lemma = False
        for fact in self.facts:
            self.algebra.mark_integer(fact.conclusion)
        for proposition in self.stated:
            self.visit(proposition)
        attempt(self._exponentiated, goal)

    @property
    def premises(self) -> list[Theorem]:
        return [*self.definitions, *self.facts]

    def follows(self, goal: Term) -> Theorem:
        """A side condition, by arithmetic from what is gathered so far."""
        if goal not in self._shown:
            near = [fact for fact in self.facts if fact.conclusion.names <= goal.names]
            known = [d for d in self.definitions if d.conclusion.parts[0].names <= goal.names]
            found = attempt(arithmetic, goal, [*known, *near], _SIGN_STEPS)
            if not found and len(near) == len(self.facts):
                raise NoProof
            self._shown[goal] = found or arithmetic(goal, self.premises, _SIGN_STEPS)
        return self._shown[goal]

    def sign(self, term: Term) -> int:
        """1 or −1 where that is provable, else 0."""
        if term not in self._signs:
            cases = ((1, Relation(term, ">", 0)), (-1, Relation(-term, ">", 0)))
            self._signs[term] = next((s for s, goal in cases if attempt(self.follows, goal)), 0)
        return self._signs[term]

    def visit(self, term: Term) -> None:
        if term in self._visited or not isinstance(term, Call):
            return
        self._visited.add(term)
        with suppress(ArithmeticError):
            if is_opaque(term) and term.function not in FIELD:
                return None
            if term.function == "cases":
                return self._choice(term, term, None)
            for part in term.parts:
                self.visit(part)
            if term.function == "integer":
                self._integer(term.arguments[0])
            elif term.function == "indicator":
                self._by_definition(term)
            elif term.function == "^" or term.function in FUNCTIONS:
                self._atom(term)
        return None

    def pair_of(self, u: Term) -> Pair:
        """Split over the factors whose sign is known. u must be provably positive."""
        if (key := self.algebra.key(u)) in self.pairs:
            return self.pairs[key]
        positive = self.follows(Relation(u, ">", 0))
        content, factors = self.algebra.factors(u)
        pairs, rest = [], dict[Term, int]()
        for factor, power in factors:
            if sign := self.sign(factor):
                content *= sign ** abs(power)
                pairs.append(self._of_factor(factor if sign > 0 else -factor) ** power)
            else:
                rest[factor] = power
        if rest:
            pairs.append(self._of_factor(product(Fraction(1 if content > 0 else -1), rest)))
        for whole, side in ((abs(content.numerator), 1), (content.denominator, -1)):
            for prime, power in fmpz(whole).factor_smooth(6) if whole > 1 else ():
                pairs.append(self._of_factor(number(int(prime))) ** (side * int(power)))
        pair = reduce(mul, pairs) if pairs else UNIT
        return self._related(pair if self.algebra.key(pair.value) == key else of_positive(positive))

    def _exponentiated(self, goal: Term) -> None:
        """ln u ≤ ln v + x says that u ≤ v·exp(x)."""
        if isinstance(goal, Relation) and goal.calls("ln", "log2") and not goal.calls("inf"):
            weights = (
                self.algebra.combination(goal.left - goal.right, [p.logarithm for p in self._basis])
                or []
            )
            pairs = [p ** number(w) for p, w in zip(self._basis, weights, strict=False) if w]
            if len(pairs) > 2 and all(w.denominator == 1 and _is_simple(w) for w in weights):
                self._related(reduce(mul, pairs))

    def _know(self, theorem: Theorem) -> None:
        self.facts.append(theorem)

    def _define(self, equation: Theorem) -> None:
        self.visit(equation.conclusion.parts[1])
        self.algebra.define(equation.conclusion)
        self.definitions.append(equation)

    def _concluded(self, conditional: Theorem, *known: Theorem) -> Theorem:
        """The conclusion of an implication. Any other theorem as it is."""
        if not is_call(conditional.conclusion, "=>"):
            return conditional
        given = {theorem.conclusion for theorem in known}
        wanted = [c for c in conjuncts(conditional.conclusion.parts[0]) if c not in given]
        for condition in wanted:
            self.visit(condition) if is_call(condition, "integer") else None
        return rules.modus_ponens(conditional, [*known, *map(self.follows, wanted)])

    def _atom(self, term: Call) -> None:
        if term.function == "^":
            base, exponent = term.arguments
            power = self.algebra.constant(exponent)
            if power is not None and power.denominator == 1 and abs(power) <= _MAX_DEGREE:
                return
        key = term.function, *map(self.algebra.key, term.arguments)
        if key in self._atoms:
            return
        self._atoms[key] = term
        with suppress(ArithmeticError):
            match term.function, term.arguments:
                case "^", (base, exponent):
                    self._power(base, exponent)
                case "exp", (x,):
                    self._exp(x)
                case "ln", (x,):
                    self._ln(x)
                case "ceil", (x,):
                    self._ceil(x)
                case "sin" | "cos", (x,):
                    self._wave(term, x)
                case _ if not self._by_gamma(term) and FUNCTIONS[term.function].definition:
                    self._by_definition(term)
        if (term.function != "^" and not FUNCTIONS[term.function].definition) or term in self.roots:
            attempt(self._pin, term)
        self._lemmas(term)

    def _lemmas(self, term: Call) -> None:
        """The parts that a lemma brings in get no lemmas of their own."""
        if self._in_lemma:
            return
        self._in_lemma = True
        for name, instance in triggered(term, list(self._atoms.values())):
            is_joint = len(axioms()[name].triggers[0]) > 1
            theorem = attempt(self._concluded, instance)
            if not axioms()[name].is_theorem and (theorem or not is_joint):
                self.visit((theorem or instance).conclusion)
                is_spare = term.function == "^" and not is_joint
                (self.spare_facts if is_spare else self.facts).append(theorem or instance)
        self._in_lemma = False

    def _by_definition(self, term: Call) -> None:
        equation = self._concluded(rules.definition(term))
        meaning = calculus.definition(term)
        if isinstance(meaning, Call) and meaning.function == "cases":
            return self._choice(term, meaning, equation)
        return self._define(equation)

    def _choice(self, term: Call, choice: Call, equation: Theorem | None) -> None:
        """`equation` says that the term is this choice between two values."""
        condition, *values = choice.arguments
        self.visit(condition)
        reasons = [equation] if equation else []
        ways = [(condition, values[0]), (negation(condition), values[1])]
        if term.function in ("min", "max") and isinstance(condition, Relation):
            ways[1] = Relation(condition.right, condition.operator, condition.left), values[1]
        for holds, value in ways:
            if reason := attempt(self.follows, holds):
                self.visit(value)
                chosen = _chosen(choice, value, reason)
                if equation:
                    self._define(chosen)
                return self._define(equation or chosen)
        if term.function == "factorial":
            return self._define(self._concluded(axiom("factorial-as-gamma", x=term.arguments[0])))
        self._visited.add(choice)
        if term.function in ("min", "max", "cases"):
            for value in values:
                self.visit(value)
        if term.function != "indicator":
            (self.choices if term.function in ("min", "max") else self.splits).append(condition)
        for reason in reasons:
            self._define(reason)
        return None

    def _integer(self, x: Term) -> None:
        for part in x.outside_binders():
            if is_call(part, "^") and self.algebra.constant(part.parts[1]) is None:
                with suppress(ArithmeticError):
                    row = axiom("integer-power", x=part.parts[0], n=part.parts[1])
                    self._know(self._concluded(row))

    def _pin(self, constant: Term) -> None:
        if not constant.names:
            self._know(self._concluded(enclosed(constant)))

    def _related(self, pair: Pair) -> Pair:
        if (key := self.algebra.key(pair.value)) not in self.pairs:
            self.pairs[key] = pair
            if self.algebra.constant(pair.value) is None:
                self._know(pair.lemma("sign-of-ln"))
        return self.pairs[key]

    def _of_factor(self, u: Term) -> Pair:
        if (key := self.algebra.key(u)) in self.pairs:
            return self.pairs[key]
        if u in self.roots:
            base, power = self.roots[u]
            return self._related(self.pair_of(base) ** power)
        pair = self._related(of_positive(self.follows(Relation(u, ">", 0))))
        self._basis.append(pair)
        attempt(self._pin, pair.logarithm)
        return pair

    def _ln(self, u: Term) -> None:
        if not attempt(self.follows, Relation(u, ">", 0)):
            self.splits.append(Relation(u, ">", 0))
            raise NoProof
        pair = self.pair_of(u)
        if pair not in self._basis or not is_call(pair.logarithm, "ln"):
            row = axiom("ln-of-exp", v=u, u=pair.value, L=pair.logarithm)
            self._define(self._concluded(row, pair.theorem))

    def _exp(self, x: Term) -> None:
        """exp(ln u + y) is u·exp(y), and exp(y) is a product of earlier ones if it can be."""
        algebra, pair = self.algebra, None
        known = {p.logarithm: p for p in self._basis if is_call(p.logarithm, "ln")}
        value, pairs, rest = algebra.value(x), list[Pair](), x
        for weight, powers in algebra.monomials(value.top) if value.bottom.is_one() else ():
            for part in (part for part in powers if powers == {part: 1} and _is_simple(weight)):
                own = next(
                    (p for L, p in known.items() if algebra.key(L) == algebra.key(part)), None
                )
                if own:
                    pairs.append(own ** number(weight))
                    rest -= weight * part
        rest = algebra.tidy(rest) if pairs else x
        weights = algebra.combination(rest, [p.logarithm for p in self._basis])
        if weights is not None and all(map(_is_simple, weights)):
            pairs += [p ** number(w) for p, w in zip(self._basis, weights, strict=True) if w]
        elif pairs:
            self.visit(call("exp", rest))
            pairs.append(of_exponent(rest))
        else:
            self._basis.append(self._related(of_exponent(x)))
            return
        pair = reduce(mul, pairs) if pairs else UNIT
        self.visit(pair.value)
        row = axiom("exp-by-value", x=x, u=pair.value, L=pair.logarithm)
        self._define(self._concluded(row, pair.theorem))
        self._related(pair)

    def _power(self, base: Term, exponent: Term) -> None:
        power = self.algebra.constant(exponent)
        if power is not None and _is_simple(power) and self.algebra.constant(base) != 0:
            p, q = map(number, (power.numerator, power.denominator))
            if power.numerator != 1:
                self._define(self._concluded(axiom("power-of-root", x=base, y=exponent, p=p, q=q)))
                return
            row = axiom("root", x=base, q=q)
            self._know(attempt(self._concluded, row) or row)
            self.roots[self.algebra.tidy(base**exponent)] = base, number(power)
        elif attempt(self.follows, Relation(base, ">", 0)):
            pair = self.pair_of(base)
            if self.algebra.key(pair.value) == self.algebra.key(base):
                self._define((pair**exponent).theorem)
        elif attempt(self.follows, Relation(base, "==", 0)):
            self._define(self._concluded(axiom("power-of-zero", x=base, y=exponent)))
        elif attempt(self.follows, Relation(base, "<", 0)):
            self.visit((-base) ** exponent)
            self._know(self._concluded(axiom("power-of-negative", x=base, n=exponent)))
        else:
            is_low = attempt(self.follows, Relation(base, "<=", 0))
            self.splits.append(Relation(base, "<" if is_low else ">", 0))

    def _ceil(self, x: Term) -> None:
        algebra, value = self.algebra, self.algebra.value(x)
        integers = {algebra.unknowns[place] for place in algebra.integers}
        monomials = algebra.monomials(value.top) if value.bottom.is_one() else []
        whole = [product(c, m) for c, m in monomials if c.denominator == 1 and integers >= {*m}]
        if len(whole) == len(monomials) and value.bottom.is_one():
            return self._define(self._concluded(axiom("ceil-of-integer", x=x)))
        if whole:
            n = chained("+", whole)
            return self._define(
                self._concluded(axiom("ceil-shift", x=x, n=n, y=algebra.tidy(x - n)))
            )
        algebra.value(call("ceil", x))
        self.integers.append(call("ceil", x))
        return self._know(axiom("ceil", x=x))

    def _by_gamma(self, term: Call) -> bool:
        """Γ at a whole step from a known place, or at 1/2 or 1."""
        if term.function != "Gamma":
            return False
        (x,) = term.arguments
        for name in ("gamma-of-one", "gamma-of-a-half"):
            if equation := attempt(self._concluded, axiom(name, x=x)):
                self._define(equation)
                return True
        places = [t.arguments[0] for t in self._atoms.values() if is_call(t, "Gamma") and t != term]
        for place in [*places, *(number(Fraction(n, 2)) for n in (1, 2))]:
            gap = self.algebra.constant(x - place)
            if gap and gap.denominator == 1 and abs(gap) <= _MAX_SHIFT:
                low, high = (x - 1, x) if gap > 0 else (x, x + 1)
                step = self._concluded(axiom("gamma-step", x=low, y=high))
                if gap < 0:
                    solved = Relation(term, "==", call("Gamma", high) / x)
                    step = arithmetic(solved, [step, self.follows(Relation(x, ">", 0))])
                self._define(step)
                return True
        return False

    def _wave(self, term: Call, x: Term) -> None:
        """sin and cos at the sum of two known angles, or at the opposite of one."""
        angles = [t.arguments[0] for t in self._atoms.values() if is_call(t, "sin", "cos")]
        angles = [a for a in angles if self.algebra.key(a) != self.algebra.key(x)]
        for one in angles:
            if self.algebra.constant(x + one) == 0:
                name = "sin-is-odd" if term.function == "sin" else "cos-is-even"
                return self._define(self._concluded(axiom(name, z=x, x=one)))
        monomials = [product(*m) for m in self.algebra.monomials(self.algebra.value(x).top)]
        halves = [a for a in angles if self.algebra.constant(x - 2 * a) == 0]
        parts = (
            halves[:1] * 2 if halves else monomials if self.algebra.value(x).bottom.is_one() else []
        )
        if len(parts) == 2 and (halves or all(part.names or part != ZERO for part in parts)):
            row = axiom(f"{term.function}-of-sum", z=x, x=parts[0], y=parts[1])
            self.visit(row.conclusion.parts[1].parts[1])
            self._know(self._concluded(row))
        return None


def _chosen(choice: Call, value: Term, reason: Theorem) -> Theorem:
    """That a choice is one of its values. Names stand for them meanwhile, for they may be large."""
    condition, then, otherwise = choice.arguments
    x, y = Name("value'"), Name("value''")
    if isinstance(condition, Relation) and {then, otherwise} == {*condition.arguments}:
        whole = call("=>", reason.conclusion, Relation(choice, "==", value))
        general = arithmetic(whole.replaced({then: x, otherwise: y}), [])
        instance = rules.substitute(general, {x.name: then, y.name: otherwise})
        return rules.modus_ponens(instance, [reason])
    named = Relation(call("cases", condition, x, y), "==", x if value == then else y)
    return rules.substitute(arithmetic(named, [reason]), {x.name: then, y.name: otherwise})


def _names(facts: list[Theorem], goal: Term) -> frozenset[str]:
    return goal.names.union(*(fact.conclusion.names for fact in facts))


def _is_simple(power: Fraction) -> bool:
    return power.denominator <= _MAX_ROOT and abs(power.numerator) <= _MAX_DEGREE
