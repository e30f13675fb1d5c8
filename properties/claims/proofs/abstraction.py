"""Turn formulas into rational functions of new variables, and true facts about those variables.

Each logarithm, exponential, root, floor and maximum becomes a variable. The facts hold at every
point of the domain where the formulas are defined, so a contradiction among them is a proof.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, product

import sympy

from properties.claims.domains import Domain
from properties.claims.proofs.solver import Clause, Query, solve
from properties.formulas.exact import enclose, rational
from properties.formulas.expressions import BINDERS, INF, Call, Expression, Name, Relation, call
from properties.formulas.functions import FUNCTIONS
from properties.formulas.intervals import bounds
from properties.formulas.polynomials import FIELD, MAX_DEGREE, Term, Unsupported

_MAX_ROOT = 6
_SIGN_STEPS = 5000
_CONSTANT_BITS = 44


class Abstraction:
    def __init__(self, domain: Domain) -> None:
        self.facts: list[Clause] = []
        self.spare_facts: list[Clause] = []
        """True as well, but worth their cost only when a model breaks them."""
        self.logarithms: dict[Term, Term] = {}
        """u ↦ ln u."""
        self.integers: list[Term] = []
        self.roots: dict[Term, tuple[Term, int]] = {}
        self.exponents: dict[Term, Term] = {}
        """Each variable that stands for an exponential, and its exponent."""
        self.parameters: dict[str, Term] = {}
        self.stated: set[Term] = set()
        """The variables that stand in the assumed comparisons themselves."""
        self.sources: dict[Clause, str] = {}
        """The rule or the lemma that each fact is an instance of."""
        self.meanings: dict[Term, str] = {}
        self.queries: list[Query] = []
        """The small proofs that the translation itself rests on."""
        self._atoms: dict[object, Term] = {}
        self._arguments: dict[Term, Term] = {}
        self._terms: dict[Expression, Term] = {}
        self._signs: dict[Term, int] = {}
        for name, span in domain.parameters.items():
            is_positive = span.low is not None and (span.low, span.low_open) > (0, False)
            self.parameters[name] = self._variable(name, positive=is_positive)
            if span.integer:
                self.integers.append(self.parameters[name])
            for end in span.relations(name):
                self._fact((self.term(end.left - end.right), end.operator), rule="range")
        for assumption in sorted(domain.side_conditions, key=lambda a: len(list(a.walk()))):
            try:
                self.assume(assumption)
            except Unsupported:
                continue  # To forget an assumption is sound.

    def assume(self, relation: Relation, rule: str = "assumption") -> None:
        if relation.right == INF:
            self.term(relation.left)
        else:
            gap = self.term(relation.left) - self.term(relation.right)
            self._fact((gap, relation.operator), rule=rule)
            self.stated |= gap.free_symbols

    def query(self, *more: Clause, integers: Sequence[Term] = ()) -> Query:
        return Query([*self.facts, *more], integers, self.sources, self.meanings)

    def term(self, expression: Expression) -> Term:
        if expression not in self._terms:
            self._terms[expression] = term = self._translate(expression)
            if term.has(sympy.zoo, sympy.nan):
                del self._terms[expression]
                raise Unsupported
            if term.is_Symbol and not expression.names:
                self._pin(term, expression)
        return self._terms[expression]

    def sign(self, term: Term) -> int:
        """1 or −1 where that is provable, else 0."""
        if term.is_Rational or term.is_positive:
            return int(sympy.sign(term)) if term.is_Rational else 1
        if term not in self._signs:
            cases = ((1, "<="), (-1, ">="))
            self._signs[term] = next((s for s, other in cases if self._excludes(term, other)), 0)
        return self._signs[term]

    def ln(self, u: Term) -> Term:
        """Split over the factors whose sign is known. u must be positive."""
        if u in self.logarithms:
            return self.logarithms[u]
        self._fact((u, ">"), rule="ln-is-defined")
        rest, total = sympy.Integer(1), sympy.Integer(0)
        content, factors = sympy.factor(u).as_coeff_mul()
        for base, power in (factor.as_base_exp() for factor in factors):
            sign = self.sign(base)
            content *= (sign or 1) ** power
            rest *= 1 if sign else base**power
            total += power * self._ln_of_factor(sign * base) if sign else 0
        if rest != 1:
            total += self._ln_of_factor(rest * sympy.sign(content))
        elif content <= 0:
            raise Unsupported
        for prime, power in sympy.factorrat(abs(content), limit=50, use_rho=False).items():
            total += power * self._ln_of_factor(sympy.Integer(prime))
        self._relate(u, total)
        return total

    def _translate(self, expression: Expression) -> Term:
        if (value := rational(expression)) is not None:
            return sympy.Rational(value)
        if isinstance(expression, Name):
            return self.parameters[expression.name]
        assert isinstance(expression, Call)
        entry = FUNCTIONS.get(expression.function)
        if entry and entry.definition:
            return self.term(entry.definition(*expression.arguments))
        if expression.function in (*BINDERS, "inf"):
            raise Unsupported
        match expression.function, [self.term(part) for part in expression.arguments]:
            case "/", [x, y]:
                self._fact((y, "!="), rule="quotient-is-defined")
                return x / y
            case function, terms if function in FIELD:
                return FIELD[function](*terms)
            case "^", [base, exponent]:
                return self._power(base, exponent)
            case "exp", [x]:
                return self._exp(x)
            case "ln", [x]:
                return self.ln(x)
            case "ceil", [x]:
                return self._ceil(x)
            case "max" | "min" as function, [x, y]:
                return self._extreme(1 if function == "max" else -1, x, y)
            case function, terms if entry:
                # Nothing is known of it but its lemmas, and that equal arguments give equal values.
                value = self._variable((function, *terms), positive=entry.positive)
                self._terms[expression] = value
                lemmas = entry.lemmas(expression, *expression.arguments) if entry.lemmas else {}
                for name, lemma in lemmas.items():
                    clause = [(self.term(r.left - r.right), r.operator) for r in lemma]
                    self._fact(*clause, rule=f"{function}-{name}")
                return value
        raise Unsupported

    def _variable(self, key: object, *, positive: bool = False) -> Term:
        if key not in self._atoms:
            symbol = sympy.Symbol(f"v{len(self._atoms):03}", positive=positive or None)
            self._atoms[key] = symbol
            self.meanings[symbol] = _meaning(key)
            if positive:
                self._fact((symbol, ">"), rule="positive")
        return self._atoms[key]

    def _fact(self, *alternatives: tuple[Term, str], rule: str) -> None:
        if alternatives not in self.facts:
            self.facts.append(alternatives)
            self.sources[alternatives] = rule

    def _excludes(self, term: Term, operator: str) -> bool:
        query = self.query(((term, operator),))
        is_excluded = solve(query.clauses, steps=_SIGN_STEPS).contradictory
        self.queries += [query] if is_excluded else []
        return is_excluded

    def _pin(self, variable: Term, constant: Expression) -> None:
        try:
            value = enclose(constant, {}, _CONSTANT_BITS)
        except ArithmeticError:
            return
        ends = (None, None) if isinstance(value, float) else bounds(value)
        for end, operator in zip(ends, (">=", "<="), strict=True):
            if end is not None and end.denominator.bit_length() < 4000:
                self._fact((variable - sympy.Rational(end), operator), rule="enclosure")

    def _relate(self, u: Term, logarithm: Term) -> None:
        self.logarithms.setdefault(u, logarithm)
        if not u.is_Rational:
            for side, opposite in (("<=", ">"), (">=", "<")):
                self._fact((u - 1, side), (logarithm, opposite), rule="sign-of-ln")
                self._fact((logarithm, side), (u - 1, opposite), rule="sign-of-ln")

    def _ln_of_factor(self, u: Term) -> Term:
        if u in self.exponents:
            return self.exponents[u]
        if u in self.roots:
            return self.ln(self.roots[u][0]) / self.roots[u][1]
        variable = self._variable(("ln", u), positive=bool(u.is_Integer))
        self._arguments[variable] = u
        self._relate(u, variable)
        if u.is_Integer:
            self._pin(variable, call("ln", int(u)))
        return variable

    def _exp(self, exponent: Term) -> Term:
        value, rest = sympy.Integer(1), sympy.Integer(0)
        for addend in sympy.Add.make_args(sympy.expand(exponent)):
            weight, atom = addend.as_coeff_Mul()
            if atom in self._arguments and _is_simple(weight):
                value *= self._power(self._arguments[atom], weight)
            else:
                rest += addend
        value *= self._exponential(rest)
        self._relate(value, exponent)
        return value

    def _exponential(self, exponent: Term) -> Term:
        """A product of earlier exponentials if it is one, and else a new variable."""
        if exponent == 0:
            return sympy.Integer(1)
        known = list(self.exponents.items())
        for ((x, a), (y, b)), p, q in product(combinations(known, 2), (1, -1), (1, -1)):
            if p * a + q * b == exponent:
                return x**p * y**q
        ratios = [(x, sympy.cancel(exponent / a)) for x, a in known]
        for x, ratio in ratios:
            if _is_simple(ratio):
                return self._power(x, ratio)
        variable = self._variable(("exp", exponent), positive=True)
        self.exponents[variable] = exponent
        self._relate(variable, exponent)
        if exponent.is_Rational:
            self._pin(variable, call("exp", Fraction(int(exponent.p), int(exponent.q))))
        return variable

    def _power(self, base: Term, exponent: Term) -> Term:
        if _is_simple(exponent):
            root = base if exponent.is_Integer else self._root(base, exponent.q)
            if exponent < 0:
                self._fact((base, "!="), rule="quotient-is-defined")
            return root**exponent.p
        if self.sign(base) > 0:
            value = self._exp(exponent * self.ln(base))
            # Bernoulli's inequality, either way round.
            excess, curvature = value - 1 - exponent * (base - 1), exponent * (exponent - 1)
            ways = [((curvature, "<"), (excess, ">=")), ((curvature, ">"), (excess, "<="))]
            self.spare_facts += ways
            self.sources |= dict.fromkeys(ways, "bernoulli")
            return value
        size = self._variable(("size", base), positive=True)
        self._fact((base, "=="), (size - base, "=="), (size + base, "=="), rule="power")
        magnitude, value = self._power(size, exponent), self._variable(("power", base, exponent))
        self._fact((base, "<="), (value - magnitude, "=="), rule="power")
        self._fact((base, ">="), (value - magnitude, "=="), (value + magnitude, "=="), rule="power")
        self._fact((base, "!="), (exponent, "!="), (value - 1, "=="), rule="power")
        self._fact((base, "!="), (exponent, "=="), (value, "=="), rule="power")
        return value

    def _root(self, base: Term, degree: int) -> Term:
        root = self._variable(("root", base, degree), positive=bool(base.is_positive))
        self.roots[root] = base, degree
        self._fact((root, ">="), rule="root")
        self._fact((root**degree - base, "=="), rule="root")
        return root

    def _ceil(self, x: Term) -> Term:
        x = sympy.cancel(x)
        whole = sympy.Integer(0)
        for addend in sympy.Add.make_args(x):
            weight, monomial = addend.as_coeff_Mul()
            powers = monomial.as_powers_dict().items()
            if weight.is_Integer and all(
                (b == 1 or b in self.integers) and p > 0 for b, p in powers
            ):
                whole += addend
        x -= whole
        if x.is_Rational:
            return whole + sympy.ceiling(x)
        variable = self._variable(("ceil", x))
        if variable not in self.integers:
            self.integers.append(variable)
        self._fact((variable - x, ">="), rule="ceil")
        self._fact((variable - x - 1, "<"), rule="ceil")
        return whole + variable

    def _extreme(self, direction: int, x: Term, y: Term) -> Term:
        for winner, loser in ((x, y), (y, x)):
            if self._excludes(direction * (winner - loser), "<"):
                return winner
        variable = self._variable(("max" if direction > 0 else "min", *sorted((x, y), key=str)))
        self._fact((direction * (variable - x), ">="), rule="extreme")
        self._fact((direction * (variable - y), ">="), rule="extreme")
        self._fact((variable - x, "=="), (variable - y, "=="), rule="extreme")
        return variable


def _meaning(key: object) -> str:
    if not isinstance(key, tuple):
        return str(key)
    return f"{key[0]}({', '.join(map(str, key[1:]))})"


def _is_simple(exponent: Term) -> bool:
    return bool(exponent.is_Rational and exponent.q <= _MAX_ROOT and abs(exponent.p) <= MAX_DEGREE)
