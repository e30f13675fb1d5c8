"""Say where a verdict hangs on a default of ours, by auditing the other reading."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from properties.claims.claim import Claim, Context
from properties.claims.numbers.hidden import audit_of
from properties.claims.reading import USUAL_CONSTANTS, read_claim
from properties.claims.unknowns.plans import has_unknowns, instances
from properties.core.errors import InputError
from properties.core.results import Result
from properties.logic.ranges import PARAMETERS, Range
from properties.logic.terms import Relation
from properties.models.domains import narrowed

_SIZES = frozenset({"epsilon", "delta", "theta", *"dnmtkNT"})
"""No hidden constant is meant to depend on these."""
_LOG = re.compile(r"(?<![a-zA-Z_])log(?![a-zA-Z]|\s*_)(?:(?<=\\log)|(?!\d))")


def failing_readings(claim: Claim, context: Context) -> Iterator[str]:
    """For a claim that holds."""
    for ours, other, moving in _stronger(claim):
        cases = [i.claim for i in islice(instances(other), 2)] if has_unknowns(other) else [other]
        found = (audit_of(case, context).searched(moving=moving) for case in cases)
        if refutation := next(filter(None, found), None):
            yield f"holds {ours}; {_failure(refutation)}"


def holding_readings(claim: Claim, result: Result, context: Context) -> Iterator[str]:
    """For a claim that is refuted."""
    for reading, other in () if has_unknowns(claim) else _weaker(claim, result):
        audit = audit_of(other, context)
        if (
            not audit.searched()
            and audit.is_inhabited()
            and audit.any_proof(thorough=not audit.is_slow)
        ):
            yield f"it is proved {reading}"


def _stronger(claim: Claim) -> Iterator[tuple[str, Claim, list[str] | None]]:
    """Our reading in words, the other one, and the parameters whose ends are worth a look."""
    for name in sorted(claim.defaulted & claim.parameters.keys() & PARAMETERS.keys()):
        span, stated = claim.parameters[name], {name: Range()}
        for assumption in claim.assumptions:
            stated = narrowed(stated, assumption)
        wide = stated[name]
        if wide.low is None:
            wide = wide.narrowed(">=" if 0 in span else ">", 0)
        wider = wide.whole if span.integer else wide
        if wider != span and not wider.is_empty and not claim.hidden:
            parameters = {**claim.parameters, name: wider}
            yield (
                f"for {PARAMETERS[name].describe(name)}",
                replace(claim, parameters=parameters),
                [name],
            )
    if claim.unfloored is not None:
        bare = Relation(claim.relation.left, "<=", claim.unfloored)
        yield "with the floor, but not without it", replace(claim, relation=bare), None
    fixed = sorted(claim.constants & claim.parameters.keys())
    if (
        claim.hidden
        and fixed
        and claim.constants == USUAL_CONSTANTS
        and "constants" not in claim.table
    ):
        uniform = replace(claim, constants=frozenset())
        yield f"with a constant that depends on {' and '.join(fixed)}", uniform, fixed
    for other in _in_base_two(claim):
        yield "with log as ln, but not as log2", other, None


def _weaker(claim: Claim, result: Result) -> Iterator[tuple[str, Claim]]:
    values = (result.witness or {}).get("values", {})
    for name in sorted(values.keys() & claim.parameters.keys() - PARAMETERS.keys()):
        whole = claim.parameters[name].whole
        is_count = (
            not claim.parameters[name].low_open
            and whole.high is None
            and whole.low is not None
            and whole.low >= 1
        )
        if is_count and not re.fullmatch(r"\d+", values[name]):
            parameters = {**claim.parameters, name: whole}
            yield (
                f"for integer {name}, which was taken to be real",
                replace(claim, parameters=parameters),
            )
    curves = (result.witness or {}).get("direction", {}) if claim.hidden else {}
    moving = [name for name, curve in curves.items() if re.search(r"\bs\b", curve)]
    if (shapes := [name for name in moving if name.partition("_")[0] not in _SIZES]) and len(
        shapes
    ) < len(curves):
        lenient = replace(claim, constants=claim.constants.union(shapes))
        yield f"if the constant may depend on {' and '.join(shapes)}", lenient
    if claim.hidden == "Otilde":
        inside = claim.relation.right.names - claim.logarithmic - claim.constants
        if more := sorted(inside - {"d", "theta", "epsilon", "delta", "flip", "nu"}):
            wider = replace(claim, logarithmic=claim.logarithmic.union(more))
            yield f"if Otilde also hides the logarithm of {' and '.join(more)}", wider
    for other in _in_base_two(claim):
        yield "with log as log2, where it was taken to be ln", other


def _in_base_two(claim: Claim) -> Iterator[Claim]:
    """Inside O the base is a constant, and seldom matters."""
    table = claim.table | {"statement": _to_base_two(claim.table["statement"])}
    for key in {"assume", "let"} & table.keys():
        table[key] = [_to_base_two(text) for text in table[key]]
    if table != claim.table and not claim.hidden:
        with suppress(InputError):
            yield from (p for p in read_claim(table, claim.place).parts if p.step == claim.step)


def _to_base_two(text: str) -> str:
    return _LOG.sub("log2", text).replace(r"\log2", r"\log_{2}")


def _failure(refutation: Result) -> str:
    witness = refutation.witness or {}
    way, point = (
        ("at", witness["values"]) if "values" in witness else ("along", witness["direction"])
    )
    place = ", ".join(f"{name} = {value}" for name, value in point.items())
    return f"fails {way} {place}" + (" as s → ∞" if way == "along" else "") if place else "fails"
