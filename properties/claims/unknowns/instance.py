"""A claim in which some of the unknowns have been given a form, and how that was done."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from properties.claims.claim import Claim
from properties.core.results import Json
from properties.logic.ranges import Range
from properties.logic.terms import TRUE, Call, Name, Relation, Term, call, conjuncts
from properties.models.domains import narrowed
from properties.models.exact import rational
from properties.models.points import Constants
from properties.models.polynomials import Unsupported, tidied
from properties.models.sampling import degree


@dataclass(frozen=True)
class Instance:
    claim: Claim
    saved: Json = field(default_factory=dict)
    """What a witness needs, beside the values of the parameters, to make it again."""
    words: tuple[Callable[[Constants], str], ...] = ()
    """Each says what some unknown is, at given values of the parameters."""
    own: frozenset[str] = frozenset()
    """The parameters that those words speak of."""
    continues: Callable[[Constants], bool] = lambda _: True
    """Whether the terms at a point are the start of sequences that meet the conditions."""
    is_narrow: bool = False
    """Whether it is too special for a claim to be supported by holding on it."""

    def changed(self, change: Callable[[Term], Term]) -> "Instance":
        claim, relation = self.claim, change(self.claim.relation)
        assert isinstance(relation, Relation)
        blank = replace(self, claim=replace(claim, relation=relation, assumptions=(), general=()))
        return blank.given(map(change, (*claim.assumptions, *claim.general)))

    def given(
        self, propositions: Iterable[Term], ranges: Mapping[str, Range] | None = None
    ) -> "Instance":
        """Raises Unsupported if they leave a parameter no value."""
        spans = {**self.claim.parameters, **(ranges or {})}
        assumptions, general = list(self.claim.assumptions), list(self.claim.general)
        for part in (part for whole in propositions for part in conjuncts(whole) if part != TRUE):
            if isinstance(part, Relation):
                assumptions.append(part)
            elif (
                isinstance(part, Call)
                and part.function == "integer"
                and str(part.parts[0]) in spans
            ):
                spans[str(part.parts[0])] = spans[str(part.parts[0])].whole
            elif (
                isinstance(part, Call)
                and part.function in ("integer", "or", "not", "=>", "false")
                and not part.calls("all")
            ):
                assumptions.append(Relation(call("indicator", part), "==", 1))
            else:
                general.append(part)
        for assumption in assumptions:
            spans = narrowed(spans, assumption)
        if any(span.is_empty for span in spans.values()):
            raise Unsupported
        kept = tuple(dict.fromkeys(assumptions))
        return replace(
            self,
            claim=replace(self.claim, parameters=spans, assumptions=kept, general=tuple(general)),
        )

    def solved(self, names: Iterable[str]) -> "Instance":
        """With each equation solved for one of these names, since no random draw would meet it."""
        free, assumptions, values = (
            [n for n in names if not self.claim.parameters[n].integer],
            [],
            dict[str, Term](),
        )
        for assumption in self.claim.assumptions:
            assumption = self._without_square(assumption)
            gap = (assumption.left - assumption.right).substitute(values)
            is_open = assumption.operator == "==" and not any(
                isinstance(s, Name) and s.name not in free for s in assumption.parts
            )
            name = next((n for n in reversed(free) if is_open and degree(gap, n) == 1), "")
            if name and gap.size < 400:
                at_0, at_1 = (gap.substitute({name: call("+", 0, x)}) for x in (0, 1))
                if rational(slope := tidied(at_1 - at_0)) != 0:
                    free.remove(name)
                    values[name] = tidied(-at_0) / slope
                    assumptions.append(Relation(Name(name), "==", values[name]))
                    continue
            assumptions.append(assumption)
        return replace(self, claim=replace(self.claim, assumptions=tuple(assumptions)))

    def _without_square(self, assumption: Relation) -> Relation:
        """σ² = v is σ = √v, if σ is not negative."""
        for side, other in (assumption.parts, assumption.parts[::-1]):
            for name in side.names & self.claim.parameters.keys() - other.names:
                span = self.claim.parameters[name]
                is_square = assumption.operator == "==" and side == Name(name) ** 2
                if is_square and span.low is not None and span.low >= 0:
                    return Relation(Name(name), "==", call("sqrt", other))
        return assumption
