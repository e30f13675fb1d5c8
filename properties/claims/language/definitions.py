"""Named numbers, functions and sequences, and putting their formulas into a claim."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from properties.formulas.exact import rational
from properties.formulas.expressions import Call, Expression, Name, Relation, call, number
from properties.formulas.parsing.clauses import Comparison
from properties.formulas.parsing.source import MAX_DEPTH
from properties.formulas.unrolling import limits_of

MAX_PARTS = 6000


@dataclass(frozen=True)
class _Definition:
    parameters: tuple[str, ...]
    formula: Expression
    origin: Comparison


class Definitions:
    """Takes the definitions out of a claim's conditions. `rest` holds the others."""

    def __init__(
        self,
        lets: Sequence[Comparison],
        assumed: Sequence[Comparison],
        functions: Collection[str],
        asserted: Sequence[Relation],
    ) -> None:
        self._known: dict[str, _Definition] = {}
        self._expanded: dict[str, Expression] = {}
        self._taken: list[Comparison] = []
        equations = [c for c in (*lets, *assumed) if c.relation.operator in ("==", ":=")]
        for equation in equations:
            match equation.relation.left:
                case Name(name) if equation in lets or equation.relation.operator == ":=":
                    self._add(name, (), equation.relation.right, equation)
                case Call(name, parts) if name in functions and all(
                    isinstance(part, Name) for part in parts
                ):
                    names = tuple(name for part in parts for name in part.names)
                    self._add(name, names, equation.relation.right, equation)
                case Call(name, (index,)) if name.endswith("_") and len(index.names) == 1:
                    own = [e for e in equations if _stem(e.relation.left) == name]
                    if equation in lets or not _is_one_term(equation.relation, asserted):
                        self._add_sequence(name, index, equation, own)
        self.rest = [self.into(c) for c in (*lets, *assumed) if c not in self._taken]

    def __contains__(self, name: str) -> bool:
        return name in self._known

    def into(self, comparison: Comparison) -> Comparison:
        relation = comparison.relation
        left, right = (self._put(side, comparison, ()) for side in (relation.left, relation.right))
        return replace(comparison, relation=Relation(left, relation.operator, right))

    def _add(
        self, name: str, parameters: tuple[str, ...], formula: Expression, *origins: Comparison
    ) -> None:
        if name in self._known:
            origins[0].source.fail(f"{name.rstrip('_')} is defined twice", origins[0].at)
        self._known[name] = _Definition(parameters, formula, origins[0])
        self._taken += origins

    def _add_sequence(
        self, name: str, index: Expression, equation: Comparison, own: list[Comparison]
    ) -> None:
        """A formula for each term, or a first term and a step. Any other stays an assumption."""
        (k,), formula = index.names, equation.relation.right
        if (shift := _shift(index, k)) is None:
            return
        earlier = {term for term in formula.terms if term.function == name}
        others = [other for other in own if other is not equation]
        if not earlier and not others:
            moved = formula.substitute({k: Name(k) - shift} if shift else {})
            return self._add(name, (k,), moved, equation)
        if len(others) != 1 or {_shift(term.arguments[0], k) for term in earlier} != {shift - 1}:
            return
        start = others[0].relation
        first = start.left.terms[-1].arguments[0]
        if first.names or start.right.terms or formula.sums:
            return
        counter, previous = Name(f"{k}#step"), Name(f"{name[:-1]}#previous")
        step = Relation(formula, "==", formula).replaced(dict.fromkeys(earlier, previous)).left
        step = step.substitute({k: counter if shift == 1 else counter + number(1 - shift)})
        whole = call("recurrence", step, counter, previous, first, Name("index#"), start.right)
        self._add(name, ("index#",), whole, equation, *others)

    def _put(self, formula: Expression, origin: Comparison, active: tuple[str, ...]) -> Expression:
        def value(part: Expression) -> Expression:
            name = part.name if isinstance(part, Name) else getattr(part, "function", "")
            if name not in self._known:
                return part
            definition = self._known[name]
            if name in active:
                cause = f"{name.rstrip('_')} is defined by itself"
                definition.origin.source.fail(cause, definition.origin.at)
            if name not in self._expanded:
                # Its parameters hide the definitions of other things with their names.
                own = {p: Name(f"{p}#{name}") for p in definition.parameters}
                body = definition.formula.substitute(own)
                self._expanded[name] = self._put(body, definition.origin, (*active, name))
            holes = (f"{parameter}#{name}" for parameter in definition.parameters)
            arguments = dict(zip(holes, getattr(part, "arguments", ()), strict=True))
            return _limited(self._expanded[name].substitute(arguments), origin)

        return _limited(formula.rewrite(value), origin) if self._known else formula


def _limited(formula: Expression, origin: Comparison) -> Expression:
    if formula.depth > 2 * MAX_DEPTH or any(islice(formula.walk(), MAX_PARTS, None)):
        origin.source.fail("with its definitions written out, the formula is too large", origin.at)
    return formula


def _is_one_term(equation: Relation, asserted: Sequence[Relation]) -> bool:
    """As an assumption, a_n = 1 is about the n of the claim, if it has one."""
    names = equation.left.names
    if any(term.function == _stem(equation.left) for term in equation.right.terms):
        return False
    ends = (end for relation in asserted for whole in relation.sums for end in limits_of(whole))
    is_free = any(names & relation.names for relation in asserted)
    return any(names & end.names for end in ends) or (is_free and not names & equation.right.names)


def _stem(value: Expression) -> str:
    return value.function if isinstance(value, Call) else ""


def _shift(index: Expression, k: str) -> int | None:
    """The c of an index k + c."""
    match index:
        case Name(name) if name == k:
            return 0
        case Call("+" | "-" as sign, (Name(name), offset)) if name == k:
            if (value := rational(offset)) is not None and value.denominator == 1:
                return int(value) * (1 if sign == "+" else -1)
    return None
