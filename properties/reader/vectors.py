"""Write vectors and distributions as sequences, and their norms and inner products as sums."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NoReturn

from properties.logic.terms import (
    INF,
    ONE,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    bind,
    call,
    number,
    unused,
)
from properties.reader.conditions import INDEX, Comparison, Declaration
from properties.reader.source import Source

USUAL_DIMENSION = Name("d")
"""That of a name which stands in a norm or an inner product, and has no declaration."""
_CAPITAL = re.compile(r"[A-Z]")
_OTHER_KINDS = re.compile(r"[A-Z]|[fgh](?![a-z])")
"""These may be matrices, random variables or functions, whose norms differ."""


class Vectors:
    def __init__(
        self,
        declarations: Sequence[Declaration],
        terms: Sequence[Term],
        numbers: Collection[str],
        statement: Source,
    ) -> None:
        """`numbers` have a type or a range of their own, and so are not taken for vectors."""
        self.dimensions: dict[str, Term] = {}
        self._terms, self._statement = terms, statement
        self.conditions: list[Comparison] = []
        """That each distribution is one, and that each divergence is finite."""
        for declaration in (d for d in declarations if d.kind in ("vector", "distribution")):
            ends = [a.right if isinstance(a, Relation) else a for a in declaration.arguments]
            if len(ends) == 2 and ends[0] != ONE:
                declaration.source.fail("write the set as [n]", declaration.at)
            default = USUAL_DIMENSION if declaration.kind == "vector" else Name("n")
            for subject in declaration.subjects:
                if not isinstance(subject, Name):
                    declaration.source.fail(
                        "a sequence of vectors is not in the language", declaration.at
                    )
                self.dimensions[subject.name] = (
                    ends[-1] if ends else self._unsaid(subject.name, default)
                )
                if declaration.kind == "distribution":
                    total = bind(
                        "sum",
                        "i",
                        call("entry", subject, Name("i")),
                        1,
                        self.dimensions[subject.name],
                    )
                    facts = (
                        Relation(call("entry", subject, INDEX), ">=", 0),
                        Relation(total, "==", 1),
                    )
                    self.conditions += [
                        Comparison(f, declaration.source, declaration.at) for f in facts
                    ]
        for whole in (w for term in terms for w in term.calls("norm", "inner")):
            operands = whole.arguments[: 1 + (whole.function == "inner")]
            # Paired with a vector w, the g of ⟨w, g⟩ is no function.
            has_vector = any(not _OTHER_KINDS.match(n) for x in operands for n in _addends(x))
            others = _CAPITAL if has_vector and len(operands) == 2 else _OTHER_KINDS
            for operand in operands:
                if operand.names.isdisjoint(self.dimensions):
                    self.dimensions |= {
                        name: self._unsaid(name, USUAL_DIMENSION)
                        for name in _addends(operand)
                        if name not in numbers and not others.match(name)
                    }

    def _unsaid(self, name: str, default: Name) -> Term:
        """The dimension of a vector that is given none. Any count in the claim may be meant."""
        names = frozenset[str]().union(*(term.names for term in self._terms))
        counts = sorted(names.intersection("dkmnKN"))
        if counts and default.name not in counts:
            advice = f"{name} in R^{counts[0]}, or {name} distribution on [{counts[0]}]"
            self._statement.fail(f"give {name} its dimension, as in {advice}", 0)
        return default

    def written_out(self, comparison: Comparison) -> Comparison:
        self._at = comparison
        relation = comparison.relation
        left, right = map(self._scalar, relation.arguments)
        return replace(comparison, relation=Relation(left, relation.operator, right))

    def _fail(self, cause: str) -> NoReturn:
        self._at.source.fail(cause, self._at.at)

    def _scalar(self, term: Term) -> Term:
        value, dimension = self._read(term)
        return value if dimension is None else self._fail("a vector stands where a number must")

    def _vector(self, term: Term) -> tuple[Term, Term]:
        value, dimension = self._read(term)
        if dimension is None:
            self._fail("a norm or an inner product needs vectors: declare them, as in x in R^d")
        return value, dimension

    def _total(self, binder: str, body: Term, dimension: Term) -> Term:
        index = Name(unused("i", body.names | dimension.names))
        return bind(binder, index.name, body.substitute({INDEX.name: index}), 1, dimension)

    def _pair(self, one: Term, other: Term) -> tuple[Term, Term, Term]:
        (x, dimension), (y, same) = self._vector(one), self._vector(other)
        if dimension != same:
            self._fail("these vectors have different dimensions")
        return x, y, dimension

    def _read(self, term: Term) -> tuple[Term, Term | None]:
        """A number, or a vector's coordinate at INDEX and its dimension."""
        match term:
            case Name(name) if name in self.dimensions:
                return call("entry", term, INDEX), self.dimensions[name]
            case Lambda():
                return term.with_parts([self._scalar(term.body)]), None
            case Call("entry" | "apply", (head, *arguments)):
                return term.with_parts([head, *map(self._scalar, arguments)]), None
            case Call("norm", (vector, power)):
                return self._norm(*self._vector(vector), self._scalar(power)), None
            case Call("^", (Call("norm", (vector, power)), same)) if power == same == number(2):
                x, dimension = self._vector(vector)
                return self._total("sum", x**2, dimension), None
            case Call("inner", (one, other)):
                x, y, dimension = self._pair(one, other)
                return self._total("sum", x * y, dimension), None
            case Call("kl", (one, other)) if self._read(one)[1] is not None:
                return self._divergence(*self._pair(one, other)), None
            case Call("transposed", (vector,)) | Call("^", (vector, Name("T"))) if (
                self._read(vector)[1] is not None
            ):
                return self._read(vector)
            case Call("transposed"):
                self._fail("a matrix is not in the language")
        return self._operation(term)

    def _operation(self, term: Term) -> tuple[Term, Term | None]:
        parts = [self._read(part) for part in term.parts]
        value, dimensions = (
            term.with_parts(x for x, _ in parts),
            [d for _, d in parts if d is not None],
        )
        function = getattr(term, "function", "")
        if not dimensions:
            return value, None
        if function == "*" and len(dimensions) == 2:
            if term.parts[1].calls("transposed") and not term.parts[0].calls("transposed"):
                self._fail("a matrix is not in the language")
            return self._total("sum", value, self._pair(*term.parts)[2]), None
        is_linear = function in ("*", "neg") or (function == "/" and parts[1][1] is None)
        if is_linear or (
            function in ("+", "-") and len(dimensions) == 2 and len({*dimensions}) == 1
        ):
            return value, dimensions[0]
        return self._fail(
            "a vector stands where a number must. A function of a vector is not in the language"
        )

    def _norm(self, x: Term, dimension: Term, power: Term) -> Term:
        if power == number(2):
            return call("sqrt", self._total("sum", x**2, dimension))
        if power in (ONE, INF):
            return self._total("sum" if power == ONE else "maximum", call("abs", x), dimension)
        if power == number(0):
            return self._total("sum", call("indicator", Relation(x, "!=", 0)), dimension)
        return self._total("sum", call("abs", x) ** power, dimension) ** (Fraction(1) / power)

    def _divergence(self, p: Term, q: Term, dimension: Term) -> Term:
        """Like an expectation, it is taken to be finite."""
        is_finite = call("or", Relation(p, "==", 0), Relation(q, ">", 0))
        self.conditions.append(
            replace(self._at, relation=Relation(call("indicator", is_finite), "==", 1))
        )
        return self._total(
            "sum", call("cases", Relation(p, "==", 0), 0, p * call("ln", p / q)), dimension
        )

    @property
    def lengths(self) -> Mapping[str, tuple[Term, Term]]:
        return {name: (ONE, dimension) for name, dimension in self.dimensions.items()}


def _addends(term: Term) -> Iterator[str]:
    match term:
        case Name(name):
            yield name
        case Call("+" | "-" | "neg", parts):
            yield from (name for part in parts for name in _addends(part))
