"""Claims about thresholds, intervals and the sphere, through their closed forms."""

from contextlib import suppress
from dataclasses import replace

from properties.claims import over_numbers as numbers
from properties.claims.claim import Claim, Context
from properties.claims.computed.judging import computed_names
from properties.claims.computed.witness import saved_parameters
from properties.claims.continuous import numerical
from properties.claims.continuous.closed_forms import Part, parts_of
from properties.claims.continuous.substitution import (
    NotMonotone,
    is_defined_within_bounds,
    on_part,
    with_bounds,
)
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict
from properties.logic.intervals import Imprecise, Undefined
from properties.logic.terms import Name, number
from properties.models.exact import enclose

_WEAKEST_FIRST = (Verdict.UNDECIDED, Verdict.SUPPORTED, Verdict.PROVED)


def validate(claim: Claim) -> None:
    if not _instances(claim):
        raise InputError(
            f"{claim.place}: no member of the family {claim.over} satisfies the assumptions"
        )


def audit_claim(claim: Claim, context: Context) -> Result:
    results: list[Result] = []
    lines = []
    for part, instance in _instances(claim):
        if results and _is_undefined_throughout(claim, part):
            lines.append(f"for {part.name} a side is undefined, so the claim is not about it")
            continue
        result = _audit_part(instance, part, context)
        result = replace(result, evidence=f"for {part.name}: {result.evidence}")
        if result.witness is not None:
            return replace(result, witness=result.witness | {"part": part.name})
        results.append(result)
        lines.append(result.evidence)
    weakest = min(results, key=lambda result: _WEAKEST_FIRST.index(result.verdict))
    details = dict(weakest.details)
    for key in ("proof", "smtlib", "certificates") if weakest.verdict is Verdict.PROVED else ():
        if gathered := [line for result in results for line in result.details.get(key, ())]:
            details[key] = gathered
    return replace(weakest, evidence="\n".join(lines), details=details)


def replay(claim: Claim, witness: Json, context: Context) -> Result:
    for part, instance in _instances(claim):
        if witness.get("part") != part.name:
            continue
        if not computed_names(instance):
            result = numbers.replay(instance, witness, context)
        elif witness.get("by_bounds"):
            result = numbers.replay(with_bounds(instance, part, harder=False), witness, context)
        else:
            result = numerical.recheck(instance, saved_parameters(instance, witness))
        evidence = f"for {part.name}: {result.evidence}"
        return replace(result, evidence=evidence, witness=result.witness and witness)
    raise InputError(f'the witness\'s "part" is no part of the family {claim.over} for this claim')


def _instances(claim: Claim) -> list[tuple[Part, Claim]]:
    """The claim on each part of its family that the assumptions leave."""
    instances = []
    for part in parts_of(claim.over):
        if (instance := on_part(claim, part)) is not None:
            closed = tuple(a for a in instance.assumptions if not computed_names(instance, a))
            with suppress(InputError):
                numbers.validate(replace(instance, assumptions=closed))
                instances.append((part, instance))
    return instances


def _audit_part(claim: Claim, part: Part, context: Context) -> Result:
    if not computed_names(claim):
        return numbers.audit_claim(claim, context)
    with suppress(NotMonotone):
        harder = with_bounds(claim, part, harder=True)
        result = numbers.audit_claim(harder, context)
        if result.verdict is Verdict.PROVED and is_defined_within_bounds(claim, part):
            return replace(
                result, evidence=f"it follows from {_written(harder)}, {result.evidence}"
            )
    with suppress(NotMonotone):
        easier = with_bounds(claim, part, harder=False)
        if claim.hidden and (result := numbers.audit_claim(easier, context)).witness:
            evidence = f"it implies {_written(easier)}, but {result.evidence}"
            return replace(result, evidence=evidence, witness=result.witness | {"by_bounds": True})
    return numerical.search(claim, context)


def _written(claim: Claim) -> str:
    left, right = claim.relation.left, claim.relation.right
    return f"{left} <= {claim.hidden}({right})" if claim.hidden else str(claim.relation)


def _is_undefined_throughout(claim: Claim, part: Part) -> bool:
    """As 1/width is for the empty target: a part of one member may fall outside a formula."""
    name, operator, bound = part.where
    relation = claim.relation.substitute({name: number(bound)})
    # A sum may be empty, and an undefined term then does no harm.
    relation = relation.replaced(dict.fromkeys(relation.sums, Name(name)))
    pieces = relation.walk() if operator == "==" and name in claim.parameters else ()
    for piece in pieces:
        if not piece.names and not computed_names(claim, piece):
            try:
                enclose(piece, {})
            except Undefined:
                return True
            except Imprecise:
                continue
    return False
