"""The claim as it was read, in text and in LaTeX. Every result begins with it."""

from collections.abc import Iterator, Sequence

from properties.claims.claim import Claim
from properties.claims.orders.allowance import allowance
from properties.core.results import Json
from properties.logic import typesetting
from properties.logic.problems import as_proposition
from properties.logic.terms import OUTCOME, Call, Relation, Term, call, written
from properties.logic.text import random_names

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


def describe(steps: Sequence[Claim]) -> Json:
    """What all the steps assume is said once, after them."""
    assumed = [[*step.domain.side_conditions, *filter(_is_shown, step.general)] for step in steps]
    spans = {name: span for step in steps for name, span in step.parameters.items()}
    shared = {
        name: span
        for name, span in sorted(spans.items())
        if all(s.parameters.get(name, span) == span for s in steps)
    }
    conditions = [term for term in assumed[0] if all(term in own for own in assumed)]
    parts = []
    for step, own in zip(steps, assumed, strict=True):
        ranges = [
            c
            for name, span in step.parameters.items()
            if name not in shared
            for c in span.conditions(name)
        ]
        parts.append(([*ranges, *(term for term in own if term not in conditions)], shown(step)))
    claim = "; ".join(
        _listed(premises) + " => " * bool(premises) + written(as_proposition(relation), fully=True)
        for premises, relation in parts
    )
    claim += f", if {_listed(conditions)}" if conditions else ""
    terms = [term for step in steps for term in (step.relation, *step.assumptions, *step.general)]
    random = random_names(*terms)
    stems = sorted({str(entry.parts[0]) for term in terms for entry in term.entries})
    ranges_in_words = [span.in_words(name) for name, span in shared.items()]
    ranges_in_words += [f"real {stem}_i at every index i" for stem in stems]
    ranges_in_words += dict.fromkeys(
        f"{kind} {name}" for step in steps for name, kind in step.members.items()
    )
    ranges_in_words += [f"random {name}" for name in random]
    lines = [
        f"read as {claim}",
        *([f"for {', '.join(ranges_in_words)}"] if ranges_in_words else []),
    ]
    latex = [typesetting.statement(parts, conditions)]
    latex += [typesetting.ranges(shared, stems)] if shared or stems else []
    lines += dict.fromkeys(_remarks(steps))
    return {"reading": "\n".join(lines), "latex": latex}


def _is_shown(assumption: Term) -> bool:
    return not assumption.calls("converges")


def _listed(propositions: Sequence[Term]) -> str:
    return " and ".join(
        written(_always(as_proposition(proposition)), 3, fully=True) for proposition in propositions
    )


def _always(proposition: Term) -> Term:
    """X ≥ 0 is plainly about every outcome."""
    return proposition.rewrite(
        lambda p: (
            p.binder.body
            if isinstance(p, Call) and p.function == "all" and p.binder.variables == (OUTCOME,)
            else p
        )
    )


def _remarks(steps: Sequence[Claim]) -> Iterator[str]:
    for step in steps:
        if step.hidden:
            fixed = sorted(step.constants & {*step.parameters, *step.relation.names})
            yield f"the constant may depend on {', '.join(fixed) or 'nothing'}"
        if step.hidden == "Otilde" and step.over == "numbers":
            yield f"Otilde hides any power of {allowance(step)}"
        for part in (part for r in (step.relation, *step.assumptions) for part in r.walk()):
            name = part.function if isinstance(part, Call) else getattr(part, "name", "")
            if name in _MEANINGS and (
                isinstance(part, Call)
                or name in step.subject.computed.keys() - step.parameters.keys()
            ):
                yield _MEANINGS[name]
        if not all(map(_is_shown, step.general)):
            yield "each expectation that it names is taken to be finite"
    if any(step.unfloored for step in steps):
        yield "inside O, a logarithm that can grow without bound has a floor of 1"
