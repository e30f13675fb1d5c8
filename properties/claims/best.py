"""Find the least or the greatest value of one constant for which a claim holds."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from properties.claims.agreement import Audit
from properties.claims.chains import gathered
from properties.claims.claim import Claim, Context
from properties.claims.reading import read_claim
from properties.core.errors import InputError
from properties.core.results import Result, Verdict
from properties.logic.terms import number

DIGITS = 4
MOST_AUDITS = 60
NEAR = Fraction(1, 20)
_PROBES = tuple(map(Fraction, ["1", "2", "1/2", "10", "1/10", "1e3", "1e-3", "1e6", "1e-6", "0"]))
_HOLDS = (Verdict.PROVED, Verdict.SUPPORTED)


def bracketed(claim: Claim, name: str, context: Context, audit: Audit, search: Audit) -> Result:
    """`search` is a quick audit that tries no proof. Only `audit` decides the end that holds."""
    span = next(step.parameters[name] for step in claim.parts if name in step.parameters)
    context = replace(context, false_alarm=context.false_alarm / (MOST_AUDITS + 1))
    results: dict[Fraction, Result] = {}
    audited: set[Fraction] = set()

    def try_at(value: Fraction, method: Audit) -> None:
        table = claim.table | {
            "assume": [*claim.table.get("assume", ()), f"{name} == {number(value)}"]
        }
        try:
            pinned = read_claim(table, claim.place)
            for step in pinned.parts:
                step.subject.auditor().validate(step)
            results[value] = gathered(pinned, [method(step, context) for step in pinned.parts])
        except InputError as error:
            results[value] = claim.result(Verdict.UNDECIDED, str(error))
        audited.update([value] if method is audit else [])

    ends = [Fraction(end) for end in (span.low, span.high) if end is not None]
    probes = (x for x in (*_PROBES, *ends, *(-x for x in _PROBES[::3])) if x in span)
    method = search
    for _ in range(MOST_AUDITS):
        if (bracket := _bracket(results)) is None:
            if (probe := next(probes, None)) is None:
                break
            try_at(probe, method)
        elif (cut := _between(min(bracket), max(bracket), span.integer)) not in (None, *results):
            try_at(cut or Fraction(0), method)
        elif bracket[1] not in audited:
            # If the quick search has missed a failure here, it is not trusted again.
            try_at(bracket[1], method := audit)
        else:
            break
    bracket = _bracket(results)
    if bracket is None or bracket[1] not in audited:
        return _without_bracket(claim, name, results)
    bad, good = bracket
    # Just past the best value a claim may fail only beyond the reach of the search. So an end
    # that is merely supported gives way to a proved one nearby.
    if results[good].verdict is Verdict.SUPPORTED and (safer := _rounder(good, good > bad)) in span:
        if safer not in audited:
            try_at(safer, audit)
        good = safer if results[safer].verdict is Verdict.PROVED else good
    return _result(claim, name, results, bad, good)


def _rounder(value: Fraction, upwards: bool) -> Fraction:
    """The roundest number on one side of it that is near, which may be itself."""
    for digits in range(1, DIGITS if value else 0):
        unit = _last_place(value, digits)
        rounded = (math.ceil if upwards else math.floor)(value / unit) * unit
        if abs(rounded - value) <= NEAR * abs(value):
            return rounded
    return value


def _bracket(results: dict[Fraction, Result]) -> tuple[Fraction, Fraction] | None:
    """A refuted value, and its neighbour at which the claim holds."""
    decided = [x for x in sorted(results) if results[x].verdict is not Verdict.UNDECIDED]
    for pair in pairwise(decided):
        for bad, good in (pair, pair[::-1]):
            if results[bad].verdict is Verdict.REFUTED and results[good].verdict in _HOLDS:
                return bad, good
    return None


def _between(low: Fraction, high: Fraction, is_integer: bool) -> Fraction | None:
    """A round number near the middle, or None if the two agree to all their digits."""
    if low < 0 < high:
        return Fraction(0)
    middle = Fraction(math.sqrt(low * high)) if 0 < 4 * low < high else (low + high) / 2
    unit = Fraction(1) if is_integer else max(_last_place(middle, DIGITS), Fraction(1, 10**9))
    cut = round(middle / unit) * unit
    return cut if low < cut < high else None


def _last_place(value: Fraction, digits: int) -> Fraction:
    """The unit of the last digit, when the value is written with so many."""
    return Fraction(10) ** (math.floor(math.log10(abs(value))) - digits + 1)


def _text(value: Fraction) -> str:
    return str(value) if value.denominator == 1 else f"{float(value):.{DIGITS}g}"


def _result(
    claim: Claim, name: str, results: dict[Fraction, Result], bad: Fraction, good: Fraction
) -> Result:
    held, failed, kind = results[good], results[bad], "least" if bad < good else "greatest"
    low, high = map(_text, sorted((bad, good)))
    lines = [f"the {kind} {name} lies between {low} and {high}"]
    for value, result in ((good, held), (bad, failed)):
        lines += [f"{name} = {_text(value)} is {result.verdict}:"]
        lines += [f"  {line}" for line in result.evidence.splitlines()]
    best = {"name": name, "kind": kind, "holds": float(good), "refuted": float(bad)}
    details = {**held.details, **claim.reading, "best": best | {"witness": failed.witness}}
    details["assume"] = claim.table.get("assume", [])
    return replace(held, evidence="\n".join(lines), details=details)


def _without_bracket(claim: Claim, name: str, results: dict[Fraction, Result]) -> Result:
    if not results:
        return claim.result(Verdict.UNDECIDED, f"no plain value of {name} lies in its range")
    verdicts = {result.verdict for result in results.values()}
    tried = f"{name} that was tried, from {_text(min(results))} to {_text(max(results))}"
    if Verdict.REFUTED not in verdicts and Verdict.SUPPORTED in verdicts:
        return claim.result(Verdict.UNDECIDED, f"it was not refuted at any {tried}")
    if Verdict.REFUTED in verdicts and verdicts.isdisjoint(_HOLDS):
        return claim.result(Verdict.UNDECIDED, f"it held at no {tried}")
    return claim.result(Verdict.UNDECIDED, f"no bracket was found among each {tried}")
