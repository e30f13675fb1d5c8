"""Give a random sequence of any length a law under which its sum and its extremes are known."""

from dataclasses import replace

from properties.claims.claim import Claim
from properties.claims.unknowns.instance import Instance
from properties.claims.unknowns.laws import value_of, with_atoms
from properties.claims.unknowns.sequences import FAMILIES, terms_of, without_constant_sum
from properties.logic.ranges import PROBABILITY, Range
from properties.logic.symbols import LAWS, SYMBOLS
from properties.logic.terms import (
    ONE,
    OUTCOME,
    TRUE,
    ZERO,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    call,
    conjunction,
    unused,
)
from properties.logic.text import random_names
from properties.models import laws
from properties.models.exact import enclose, rational, show
from properties.models.points import Constants
from properties.models.polynomials import Unsupported
from properties.tactics.algebra import Algebra
from properties.tactics.context import is_call

_ADDED = {"Binomial": (True, False), "Poisson": (True,), "Normal": (True, True)}
"""The laws that a sum of independent terms keeps, and which of their parameters add up."""


def with_long_family(instance: Instance, independent: bool, extreme: bool) -> Instance:
    """The terms of one random sequence are independent with one law, or else all equal.

    That law is the one that the claim names, or else has two values. If `extreme`, these are the
    least and the greatest that are allowed.
    """
    claim, family = instance.claim, _Family(instance.claim, independent)
    general = [t for t in claim.general if not t.calls(*FAMILIES, *LAWS, "converges")]
    general += [SYMBOLS[law.function].domain(*law.parts) for law in family.named]
    found = (
        replace(instance, claim=replace(claim, general=tuple(general)))
        .given((), family.ranges)
        .changed(lambda term: family.plain(term).rewrite(without_constant_sum))
    )
    found = found.given(family.law_of_total())
    if extreme:
        found = _at_the_ends(found, family)
    saved = instance.saved | {
        "law": {"long": "independent" if independent else "equal", "extreme": extreme}
    }
    words, own = (*instance.words, family.described), instance.own.union(family.ranges)
    found = with_atoms(replace(found, saved=saved, words=words, own=own), 2, False)
    return found.solved([name for name in family.ranges if name != str(family.chance)])


class _Family:
    """With two values, `total` counts the high terms. With any other law, it is their sum."""

    def __init__(self, claim: Claim, independent: bool) -> None:
        self._claim, self._independent, self._stem = claim, independent, _only_stem(claim)
        if not independent and any(term.calls("independent_family") for term in claim.general):
            raise Unsupported
        stem, taken = self._stem, {*claim.parameters, self._stem}
        self._total, low, high, chance, self._x = (
            unused(name, taken)
            for name in ("count", f"{stem}_low", f"{stem}_high", f"p_{stem}", f"{stem}_each")
        )
        self.low: Term = Name(low)
        self.high: Term = Name(high)
        self.chance: Term = Name(chance)
        self.ranges = {low: Range(), high: Range(), chance: PROBABILITY}
        self.named = [law for term in claim.general for law in term.calls(*LAWS)]
        self._law: Call | None = None
        """The law of each term, if it has more than two values."""
        self._lengths: set[Term] = set()
        for law in self.named:
            names = frozenset[str]().union(*(part.names for part in law.parts[1:]))
            if len(self.named) > 1 or names - claim.parameters.keys():
                raise Unsupported
            self.low, self.high, self.ranges = ZERO, ONE, {}
            if (law.function, law.parts[1]) == ("Binomial", ONE):
                self.chance = law.parts[2]
            else:
                self._law = law

    def plain(self, term: Term) -> Term:
        """With no term of the sequence left in it."""
        if self._independent and (mean := self._by_independence(term)):
            return mean
        term = term.with_parts(map(self.plain, term.parts))
        if not isinstance(term, Call) or not is_call(term, "E", "all", "sum", "maximum", "minimum"):
            return term
        body, variable = term.binder.body, term.binder.variables[0]
        if term.function == "all" and variable != OUTCOME:
            guard, each = body.parts if is_call(body, "=>") else (TRUE, body)
            return each if variable not in each.names and guard != TRUE else term
        if self._stem not in body.names:
            return without_constant_sum(term)
        if term.function == "E":
            return self._mean(body)
        if term.function == "all":
            if self._law:
                raise Unsupported
            return conjunction(self._at(body, self.low), self._at(body, self.high))
        return self._by_total(term) if self._independent else term

    def law_of_total(self) -> list[Term]:
        if not self._lengths:
            return []
        (n, *others), total = self._lengths, Lambda((OUTCOME,), value_of(self._total))
        if others or (self._law and self._law.function not in _ADDED):
            raise Unsupported
        if self._law is None:
            return [call("Binomial", total, n, self.chance)]
        pairs = zip(self._law.parts[1:], _ADDED[self._law.function], strict=True)
        return [call(self._law.function, total, *(n * x if adds else x for x, adds in pairs))]

    def described(self, point: Constants) -> str:
        each = f"{'independent' if self._independent else 'all equal'} {self._stem}_i"
        if self._law:
            return each
        low, high, chance = (show(enclose(x, point)) for x in (self.low, self.high, self.chance))
        return f"{each} = {high} with probability {chance}, or else {low}"

    def _at(self, term: Term, value: Term) -> Term:
        """Where the one term of the sequence that it names has this value."""
        values = {v for v in term.calls("apply") if v.parts[0] == Name(self._stem)}
        # Under a binder, one written term stands for many.
        is_single = len(values) == 1 and values <= {*term.outside_binders()}
        is_bound = any(self._stem in part.names for part in term.walk() if isinstance(part, Lambda))
        if self._total in term.names or (self._independent and (is_bound or not is_single)):
            raise Unsupported
        return term.rewrite(lambda part: value if part in values else part)

    def _mean(self, body: Term) -> Term:
        if self._law is None:
            p = self.chance
            return (1 - p) * self._at(body, self.low) + p * self._at(body, self.high)
        function = self._at(body, Name(self._x)).rewrite(without_constant_sum)
        return laws.mean(self._law, Lambda((self._x,), function), self._claim.domain)

    def _length(self, whole: Call) -> Term:
        """Of a binder that runs over the terms from the first, and treats them all alike."""
        body, (i,), (first, n) = whole.binder.body, whole.binder.variables, whole.parts[1:]
        has_own_term = call("apply", Name(self._stem), Name(i), Name(OUTCOME)) in body.walk()
        is_plain = first == ONE and n.names <= self._claim.parameters.keys()
        if not (has_own_term and is_plain) or i in self._at(body, ZERO).names:
            raise Unsupported
        # The binomial law of a count asks for a whole length itself, and an empty sum is 0.
        if (self._law or whole.function != "sum") and not self._is_count(n):
            raise Unsupported
        return n

    def _is_count(self, n: Term) -> bool:
        """Whether it is certainly one of 1, 2, 3, …."""
        if isinstance(n, Name):
            span = self._claim.parameters[n.name]
            return span.integer and span.low is not None and span.low >= 1
        return (value := rational(n)) is not None and value >= 1 and value % 1 == 0

    def _by_total(self, whole: Call) -> Term:
        """A sum or an extreme over the terms, as a function of `total`."""
        body, n, total = whole.binder.body, self._length(whole), value_of(self._total)
        below, above, x = self._at(body, self.low), self._at(body, self.high), Name(self._x)
        self._lengths.add(n)
        if self._law:
            rest = self._at(body, x) - below - (above - below) * x
            if whole.function != "sum" or Algebra().constant(rest) != 0:
                raise Unsupported
        if whole.function == "sum":
            return n * below + (above - below) * total
        mixed = call(
            "cases", Relation(total, "==", n), above, call(whole.function[:3], below, above)
        )
        return call("cases", Relation(total, "==", 0), below, mixed)

    def _by_independence(self, term: Term) -> Term | None:
        """The mean of a product is a power, and so is the chance that all terms are below t."""
        match term:
            case Call("E", (Lambda(_, Call("prod") as whole),)):
                return self._mean(whole.binder.body) ** self._length(whole)
            case Call("E", (Lambda(_, Call("maximum" | "minimum") as whole),)) if self._law:
                return self._mean_of_extreme(whole, self._law)
            case Call("E", (Lambda(_, Call("indicator", (Relation() as event,))),)):
                rising = event.ascending
            case _:
                return None
        for side, (extreme, other) in enumerate((rising.parts, rising.parts[::-1])):
            if (
                isinstance(extreme, Call)
                and extreme.function in ("maximum", "minimum")
                and rising.operator in ("<", "<=")
                and OUTCOME not in other.names
                and other.names.isdisjoint(extreme.binder.variables)
            ):
                n, each = self._length(extreme), extreme.binder.body
                one = self._mean(call("indicator", rising.replaced({extreme: each})))
                needs_all = (extreme.function == "maximum") == (side == 0)
                return one**n if needs_all else 1 - (1 - one) ** n
        return None

    def _mean_of_extreme(self, whole: Call, law: Call) -> Term:
        """With no ties, each of the n terms is the greatest if all the others are below it."""
        n, body = self._length(whole), whole.binder.body
        if law.function in ("Binomial", "Poisson") or not is_call(body, "apply"):
            raise Unsupported
        level = Name(unused("level", {*self._claim.parameters, self._x}))
        sign = "<=" if whole.function == "maximum" else ">="
        beaten = self._mean(call("indicator", Relation(body, sign, level)))
        return n * self._mean((level * beaten ** (n - 1)).substitute({level.name: body}))


def _only_stem(claim: Claim) -> str:
    terms = terms_of(claim)
    values = (value for term in terms for value in term.calls("apply"))
    stems = {str(value.parts[0]) for value in values if value.parts[2:] == (Name(OUTCOME),)}
    if len(stems) != 1 or random_names(*terms) != [*stems]:
        raise Unsupported
    if any(term.calls("independent", "identical") for term in claim.general):
        raise Unsupported
    return stems.pop()


def _at_the_ends(instance: Instance, family: _Family) -> Instance:
    """With the two values at the bounds that the assumptions put on them."""
    low, high, ranges = family.low, family.high, family.ranges
    rising = [assumption.ascending for assumption in instance.claim.assumptions]
    ends: list[tuple[Term, Term]] = [(low, r.left) for r in rising if r.right == low]
    ends += [(high, r.right) for r in rising if r.left == high]
    ends += [
        (r.left.parts[0], -r.right if r.left.parts[0] == low else r.right)
        for r in rising
        if r.left in (call("abs", low), call("abs", high))
    ]
    fixed = {
        str(value): end
        for value, end in ends
        if str(value) in ranges and not end.names & ranges.keys()
    }
    found = instance.changed(lambda term: term.substitute(fixed))
    return found.given(Relation(Name(name), "==", end) for name, end in fixed.items())
