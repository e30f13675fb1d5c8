"""Named numbers, functions and sequences, and putting their formulas into a claim."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from properties.core.text import counted
from properties.logic.terms import Call, Lambda, Name, Relation, Term, call, number, unused
from properties.models.exact import decide, rational
from properties.reader.conditions import Comparison, stem_of
from properties.reader.tokens import MAX_DEPTH

MAX_PARTS = 6000


@dataclass(frozen=True)
class _Definition:
    parameters: tuple[str, ...]
    formula: Term
    origin: Comparison


class Definitions:
    """Takes the definitions out of a claim's conditions. `rest` holds the others."""

    def __init__(
        self,
        lets: Sequence[Comparison],
        assumed: Sequence[Comparison],
        functions: Collection[str],
        asserted: Sequence[Relation],
        random: Collection[str],
    ) -> None:
        """An assumed equation also defines a name in `random`, which would else be fixed by it."""
        self._free = frozenset[str]().union(*(relation.names for relation in asserted))
        self._known: dict[str, _Definition] = {}
        self._expanded: dict[str, Term] = {}
        self._sequences: set[str] = set()
        self._taken: list[Comparison] = []
        equations = [c for c in (*lets, *assumed) if c.relation.operator in ("==", ":=")]
        for equation in equations:
            match equation.relation.left:
                case Name(name) if (
                    equation in lets or equation.relation.operator == ":=" or name in random
                ):
                    self._add(name, (), equation.relation.right, equation)
                case Call(name, parts) if name in functions and all(
                    isinstance(part, Name) for part in parts
                ):
                    names = tuple(name for part in parts for name in part.names)
                    self._add(name, names, equation.relation.right, equation)
                case Call("entry", (Name(name), index)) if (
                    len(index.names) == 1 and equation not in self._taken
                ):
                    own = [e for e in equations if _stem(e.relation.left) == name]
                    if equation in lets or not _is_one_term(equation, asserted):
                        self._add_sequence(name, index, equation, own)
        self._ranges = [c for c in (*lets, *assumed) if c not in self._taken]
        self.rest = [self.into(c) for c in (*lets, *assumed) if c not in self._taken]

    def __contains__(self, variable: object) -> bool:
        """With X = Σ X_i, X has a formula and X_i has none."""
        assert isinstance(variable, Term)
        definition = self._known.get(name := stem_of(variable))
        if definition is None or not variable.parts or definition.parameters:
            return definition is not None
        return name not in map(_stem, definition.formula.entries)

    def into(self, comparison: Comparison) -> Comparison:
        relation = comparison.relation
        left, right = (self._put(side, comparison, ()) for side in (relation.left, relation.right))
        return replace(comparison, relation=Relation(left, relation.operator, right))

    def _add(
        self, name: str, parameters: tuple[str, ...], formula: Term, *origins: Comparison
    ) -> None:
        if name in self._known:
            origins[0].source.fail(f"{name} is defined twice", origins[0].at)
        self._known[name] = _Definition(parameters, formula, origins[0])
        self._taken += origins

    def _add_sequence(
        self, name: str, index: Term, equation: Comparison, own: list[Comparison]
    ) -> None:
        """A formula for each term, or a first term and a step. Any other stays an assumption."""
        (k,), formula = index.names, equation.relation.right
        if (shift := _shift(index, k)) is None:
            return
        self._sequences.add(name)
        earlier = {term for term in formula.entries if _stem(term) == name}
        others = [other for other in own if other is not equation]
        if not earlier and not others:
            moved = formula.substitute({k: Name(k) - shift} if shift else {})
            return self._add(name, (k,), moved, equation)
        if len(others) != 1 or {_shift(term.arguments[1], k) for term in earlier} != {shift - 1}:
            return
        start = others[0].relation
        first = start.left.entries[-1].arguments[1]
        if first.names or start.right.entries or formula.sums:
            return
        previous = Name(unused(f"{name}_{k}", formula.names))
        step = formula.replaced(dict.fromkeys(earlier, previous))
        step = step.substitute({k: Name(k) + number(1 - shift)} if shift != 1 else {})
        whole = call(
            "recurrence", Lambda((k, previous.name), step), first, Name("#last"), start.right
        )
        self._add(name, ("#last",), whole, equation, *others)

    def _put(self, formula: Term, origin: Comparison, active: tuple[str, ...]) -> Term:
        def put(part: Term, bound: frozenset[str]) -> Term:
            if isinstance(part, Lambda):
                return Lambda(part.variables, put(part.body, bound.union(part.variables)))
            name = _stem(part) or getattr(part, "name", getattr(part, "function", ""))
            arguments = [put(x, bound) for x in part.parts[bool(_stem(part)) :]]
            plain = name.rstrip("'") if arguments and name not in self._known else name
            # With δ_k defined, δ alone is still a number of its own.
            is_own = not arguments and plain in self._sequences
            is_own |= bool(_stem(part)) and plain in self._known and part not in self
            if plain not in self._known or name in bound or is_own:
                return part.with_parts([*part.parts[: bool(_stem(part))], *arguments])
            value = self._value(plain, len(name) - len(plain), arguments, origin, active)
            for index in sorted(bound & self._expanded[plain].names & self._free):
                if origin.source.takes_second(
                    origin.at, f"{plain}_{index} for {plain}", f"another index than {index}"
                ):
                    value = value.substitute({index: Name(f"#{index}")})
            return value

        whole = _limited(put(formula, frozenset()), origin) if self._known else formula
        return whole.substitute(
            {
                name: Name(name[1:])
                for name in whole.names
                if name[1:] in self._free and name[0] == "#"
            }
        )

    def _value(
        self,
        name: str,
        primes: int,
        arguments: list[Term],
        origin: Comparison,
        active: tuple[str, ...],
    ) -> Term:
        """A definition at its arguments. Each prime differentiates it in the last of them."""
        definition = self._known[name]
        if name in active:
            definition.origin.source.fail(f"{name} is defined by itself", definition.origin.at)
        holes = [f"{parameter}#{name}" for parameter in definition.parameters]
        if name not in self._expanded:
            # Its parameters hide the definitions of other things with their names.
            body = definition.formula.substitute(
                dict(zip(definition.parameters, map(Name, holes), strict=True))
            )
            self._expanded[name] = self._put(body, definition.origin, (*active, name))
        if len(holes) != len(arguments):
            origin.source.fail(
                f"{name} is defined with {counted(len(holes), 'argument')}", origin.at
            )
        value = self._expanded[name]
        for _ in range(primes):
            x = unused(definition.parameters[-1], value.names)
            value = call(
                "derivative", Lambda((x,), value.substitute({holes[-1]: Name(x)})), Name(holes[-1])
            )
        value = value.substitute(dict(zip(holes, arguments, strict=True)))
        for condition in self._domain(name, arguments):
            if not condition.names and decide(condition, {}) is False:
                origin.source.fail(f"{name} is used outside the range of its definition", origin.at)
            value = call("cases", condition, value, call("/", 1, 0)) if condition.names else value
        return _limited(value, origin)

    def _domain(self, name: str, arguments: list[Term]) -> Iterator[Term]:
        """What a range beside a definition, as in f(x) = x² for x ≥ 0, asks of these arguments."""
        definition = self._known[name]
        for parameter, argument in zip(definition.parameters, arguments, strict=True):
            for own in (c for c in self._ranges if c.source is definition.origin.source):
                bound = own.relation.ascending
                is_first_index = name in self._sequences and bound.left in (number(0), number(1))
                is_range = bound.names == {parameter} and Name(parameter) in bound.parts
                if is_range and argument != Name(parameter) and not is_first_index:
                    yield bound.substitute({parameter: argument})


def _limited(formula: Term, origin: Comparison) -> Term:
    if formula.depth > 2 * MAX_DEPTH or any(islice(formula.walk(), MAX_PARTS, None)):
        origin.source.fail("with its definitions written out, the formula is too large", origin.at)
    return formula


def _is_one_term(equation: Comparison, asserted: Sequence[Relation]) -> bool:
    """As an assumption, a_n = 1 may be about the n of the claim. a_n = 1/n is about every n."""
    left, right = equation.relation.left, equation.relation.right
    names = left.parts[1].names
    if names & right.names or not any(names & relation.names for relation in asserted):
        return False
    return not equation.source.takes_second(
        equation.at, f"{right} <= {left} <= {right} for that one term", f"let {left} = {right}"
    )


def _stem(value: Term) -> str:
    return str(value.parts[0]) if getattr(value, "function", "") == "entry" else ""


def _shift(index: Term, k: str) -> int | None:
    """The c of an index k + c."""
    match index:
        case Name(name) if name == k:
            return 0
        case Call("+" | "-" as sign, (Name(name), offset)) if name == k:
            if (value := rational(offset)) is not None and value.denominator == 1:
                return int(value) * (1 if sign == "+" else -1)
    return None
