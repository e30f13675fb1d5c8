"""The claim as it was read, in text and in LaTeX. Every result begins with it."""

from collections.abc import Iterator, Sequence

from properties.claims.claim import Claim
from properties.claims.domains import Domain
from properties.claims.orders.allowance import allowance
from properties.core.results import Json
from properties.formulas import typesetting
from properties.formulas.expressions import Call, Name, Relation, call
from properties.formulas.unrolling import term_at

_MEANINGS = {
    "hypotheses": "hypotheses counts every row of the class, also those that are equal",
    "k": "k is the number of the phase",
    "theta_at": "theta(r) is the supremum of dis(s)/s over s ≥ r",
    "entropy": "entropy is in bits",
    "kl": "kl is in nats",
}


def shown(claim: Claim) -> Relation:
    """Its comparison, with the O around the right side."""
    left, operator, right = claim.relation.left, claim.relation.operator, claim.relation.right
    return Relation(left, operator, call(claim.hidden, right) if claim.hidden else right)


def describe(steps: Sequence[Claim], domain: Domain, floors: bool) -> Json:
    """`domain` holds what all the steps assume."""
    conditions = [*domain.side_conditions, *domain.sequences, *_recurrences(steps)]
    parts = [
        ([a for a in step.assumptions if a not in domain.assumptions], shown(step))
        for step in steps
    ]
    claim = "; ".join(
        " and ".join(p.bracketed for p in premises) + " => " * bool(premises) + relation.bracketed
        for premises, relation in parts
    )
    if conditions:
        claim += f", if {' and '.join(condition.bracketed for condition in conditions)}"
    stems = sorted({term.function for _, relation in parts for term in relation.terms})
    ranges = [span.in_words(name) for name, span in domain.parameters.items()]
    ranges += [f"real {stem}i at every index i" for stem in stems]
    lines = [f"read as {claim}", *([f"for {', '.join(ranges)}"] if ranges else [])]
    latex = [typesetting.statement(parts, conditions)]
    latex += [typesetting.ranges(domain.parameters, stems)] if ranges else []
    lines += dict.fromkeys(_remarks(steps, floors))
    return {"reading": "\n".join(lines), "latex": latex}


def _recurrences(steps: Sequence[Claim]) -> Iterator[Relation]:
    wholes = (w for step in steps for w in step.relation.sums if w.function == "recurrence")
    for whole in {w.arguments[2]: w for w in wholes}.values():
        _, index, previous, first, _, initial = whole.arguments
        stem, k = f"{previous}_", Name(str(index))
        yield Relation(call(stem, first), "==", initial)
        yield Relation(call(stem, k + 1), "==", term_at(whole, k, call(stem, k)))


def _remarks(steps: Sequence[Claim], floors: bool) -> Iterator[str]:
    for step in steps:
        if step.hidden:
            fixed = sorted(step.constants & {*step.parameters, *step.relation.names})
            yield f"the constant may depend on {', '.join(fixed) or 'nothing'}"
        if step.hidden == "Otilde" and step.over == "numbers":
            yield f"Otilde hides any power of {allowance(step)}"
        for part in (part for r in (step.relation, *step.assumptions) for part in r.walk()):
            name = part.function if isinstance(part, Call) else getattr(part, "name", "")
            if name in _MEANINGS and (isinstance(part, Call) or name not in step.parameters):
                yield _MEANINGS[name]
    if floors:
        yield "inside O, a logarithm that can grow without bound has a floor of 1"
