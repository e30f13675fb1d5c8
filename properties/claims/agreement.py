"""Give `proved` or `refuted` only where all the natural readings of a claim agree."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from properties.claims.claim import Claim, Context
from properties.core.errors import InputError
from properties.core.results import Result, Verdict
from properties.reader.choices import Choice

_HOLDS = (Verdict.PROVED, Verdict.SUPPORTED)
Audit = Callable[[Claim, Context], Result]


def agreed(claim: Claim, result: Result, context: Context, audit: Audit, search: Audit) -> Result:
    """`result` is that of the first reading. `search` is a quick audit that tries no proof."""
    is_refuted = result.verdict is Verdict.REFUTED
    if is_refuted and claim.doubts:
        advice = f"the remark “{claim.doubts[0]}” may put a condition on it: "
        advice += "state that as an assumption, or leave the remark out"
        return claim.result(
            Verdict.UNDECIDED, f"{advice}\nwithout the remark it fails {result.evidence}"
        )
    if not is_refuted and result.verdict not in _HOLDS:
        return result
    for choice in dict.fromkeys(choice for choice, _ in claim.others):
        readings = list(_meaningful(claim, choice))
        found = [search(other, context) for other in readings]
        if is_refuted and not any(r.verdict is Verdict.REFUTED for r in found):
            found = [audit(other, context) for other in readings]
        refutations = [r for r in found if r.verdict is Verdict.REFUTED]
        others = [r for r in found if not r.details.get("undefined")]
        if is_refuted and others and not refutations:
            return _disagreement(claim, choice, result, others[0])
        if refutations and not is_refuted:
            return _disagreement(claim, choice, result, refutations[0])
    return result


def _meaningful(claim: Claim, choice: Choice) -> Iterator[Claim]:
    """No author means a reading whose assumptions nothing satisfies."""
    for other in (other for own, other in claim.others if own == choice):
        try:
            other.subject.auditor().validate(other)
        except InputError:
            continue
        yield other


def _disagreement(claim: Claim, choice: Choice, first: Result, second: Result) -> Result:
    def line(words: str, result: Result) -> str:
        outcome = {Verdict.REFUTED: "it fails", Verdict.UNDECIDED: "it is open"}.get(
            result.verdict, "it holds"
        )
        return f"with  {words}  {outcome}" + (
            f" {result.evidence.splitlines()[0]}" if result.witness else ""
        )

    lines = ["this has two readings, and they differ. Write one of these to choose:"]
    result = claim.result(
        Verdict.UNDECIDED,
        "\n".join([*lines, line(choice.first, first), line(choice.second, second)]),
    )
    return replace(result, details={**result.details, "readings": [choice.first, choice.second]})
