"""The values for which a claim is asserted: a range for each parameter, and assumptions."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace

from properties.logic.intervals import Arithmetic, Real, between, signs
from properties.logic.ranges import Range
from properties.logic.symbols import SYMBOLS
from properties.logic.terms import INF, ZERO, Call, Name, Number, Relation, Term
from properties.models.exact import Values, evaluate, rational, truth_in

LENIENT = Arithmetic(64, lenient=True)
MAX_PARTS = 2000
"""A definition is not substituted if the result could have more parts than this."""


@dataclass(frozen=True)
class Domain:
    """A point lies in it if each assumption is defined and true there."""

    parameters: Mapping[str, Range]
    assumptions: tuple[Relation, ...] = ()
    general: tuple[Term, ...] = ()
    """The assumptions that are no comparisons: about every index, a law, or independence."""
    fixed: frozenset[str] = frozenset()
    """The parameters on which a hidden constant may depend."""

    @property
    def propositions(self) -> list[Term]:
        """All that it says, with the ranges first."""
        ranges = [c for name, span in self.parameters.items() for c in span.conditions(name)]
        return [*ranges, *self.side_conditions, *self.general]

    @property
    def integers(self) -> frozenset[str]:
        return frozenset(name for name, span in self.parameters.items() if span.integer)

    @property
    def box(self) -> dict[str, Real]:
        return {name: between(span.low, span.high) for name, span in self.parameters.items()}

    @property
    def side_conditions(self) -> tuple[Relation, ...]:
        """The assumptions that the ranges do not already express."""
        ranges = self.parameters.items()
        expressed = {end for name, span in ranges for end in span.relations(name)}
        free = {name: Range(integer=span.integer) for name, span in ranges}
        return tuple(
            a for a in self.assumptions if a not in expressed and narrowed(free, a) == free
        )

    def given(self, *assumptions: Relation, **parameters: Range) -> "Domain":
        ranges = {**self.parameters, **parameters}
        for assumption in assumptions:
            ranges = narrowed(ranges, assumption)
        return replace(self, parameters=ranges, assumptions=self.assumptions + assumptions)

    def describe(self) -> str:
        ranges = [span.describe(name) for name, span in self.parameters.items()]
        return ", ".join(ranges) + (" under the assumptions" if self.side_conditions else "")

    def plainly(self, relation: Relation) -> bool:
        """Whether one enclosure, or the signs of the factors, show it wherever it is defined."""
        if relation.right == ZERO and relation.admits(1) and self._is_positive(relation.left):
            return True
        return relation in self.assumptions or truth_on(relation, self.box) is True

    def definitions(self, kept: Container[str] = ()) -> tuple["Domain", dict[str, Term]]:
        """Remove each parameter that an assumption `name == formula` defines.

        A name in `kept` is replaced only by a constant.
        """
        for assumption in self.assumptions:
            for equation in (assumption, assumption.mirrored):
                if isinstance(equation.left, Name) and self._defines(equation):
                    name, formula = equation.left.name, equation.right
                    if name in kept and formula.names:
                        continue
                    domain, later = self._without(name, formula, assumption).definitions(kept)
                    return domain, {name: formula.substitute(later), **later}
        return self, {}

    def _defines(self, equation: Relation) -> bool:
        (name,), formula = equation.left.names, equation.right
        if equation.operator != "==" or name in formula.names or name not in self.parameters:
            return False
        uses = sum(part == equation.left for a in self.assumptions for part in a.walk())
        return (
            (name not in self.integers or formula.is_integer(self.integers))
            and INF not in formula.walk()
            and formula.names <= self.parameters.keys()
            and uses * formula.size < MAX_PARTS
        )

    def _without(self, name: str, formula: Term, definition: Relation) -> "Domain":
        # `formula < inf` keeps out the points at which the definition has no value.
        kept = [a for a in self.assumptions if a != definition]
        kept += self.parameters[name].relations(name) or [Relation(formula, "<", INF)]
        others = {other: span for other, span in self.parameters.items() if other != name}
        general = tuple(a.substitute({name: formula}) for a in self.general)
        domain = Domain(others, (), general, self.fixed).given(
            *(a.substitute({name: formula}) for a in kept)
        )
        return replace(domain, assumptions=tuple(dict.fromkeys(domain.assumptions)))

    def _is_positive(self, expression: Term) -> bool:
        match expression:
            case Name(name) if self.parameters.get(name, Range()).narrowed("<=", 0).is_empty:
                return True
            case Call(function, parts) if (entry := SYMBOLS.get(function)) and (
                entry.positive or (entry.keeps_positive and all(map(self._is_positive, parts)))
            ):
                return True
            case Call("^", (base, _)) if self._is_positive(base):
                return True
            case Call("-", (Number(end), Name(name))) if name in self.parameters:
                return self.parameters[name].narrowed(">=", end).is_empty
        try:
            value = evaluate(expression, self.box, LENIENT)
        except (ArithmeticError, KeyError):
            return False
        return not isinstance(value, float) and min(signs(value)) > 0


def truth_on(relation: Term, box: Values) -> bool | None:
    """Its truth at all the points of a box where it is defined, if one enclosure shows it."""
    try:
        return truth_in(relation, box, LENIENT)
    except (ArithmeticError, KeyError):
        return None


def narrowed(parameters: Mapping[str, Range], assumption: Relation) -> dict[str, Range]:
    """The ranges, narrowed if the assumption compares a parameter with a rational."""
    ranges = dict(parameters)
    for relation in (assumption, assumption.mirrored):
        if isinstance(relation.left, Name) and (name := relation.left.name) in ranges:
            bound = rational(relation.right)
            if bound is not None:
                ranges[name] = ranges[name].narrowed(relation.operator, bound)
    return ranges
