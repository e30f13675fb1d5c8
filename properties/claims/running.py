"""Run the auditors in worker processes, each claim within its time limit."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from impl.limits import LimitReached
from properties.claims.agreement import Audit, agreed
from properties.claims.best import bracketed
from properties.claims.chains import gathered, saved_step
from properties.claims.claim import Claim, Context
from properties.claims.reading import read_claim
from properties.core import progress
from properties.core.results import Json, Result, Verdict
from properties.core.seeds import derive_seed
from properties.reader.spelling import spelled
from properties.runtime.child import begin_step
from properties.runtime.process import OUT_OF_TIME, Stopped
from properties.runtime.workers import Workers

ADVICE_SECONDS = 20
VALIDATION_SECONDS = 10
"""Bad input is looked for before the long work. What takes longer is left to the audit."""


def audited(
    claims: Sequence[Claim], context: Context, jobs: int, scheduler: str | None
) -> list[Result]:
    # With a constant to find, a chain stays whole, since all its steps share the constant.
    parts = [(claim,) if _seeks(claim, context) else claim.parts for claim in claims]
    steps = [step for group in parts for step in group]
    results: list[Result] = []
    with Workers(jobs, scheduler, shared=[context.learner]) as workers:
        list(workers.map(_validate, steps, VALIDATION_SECONDS))
        found = _results(workers, _audit, steps, context)
        for done, (claim, group) in enumerate(zip(claims, parts, strict=True)):
            progress.step(claim.id, done, len(claims))
            results += islice(found, len(group))
            progress.found(_whole(claim, results[-len(group) :]))
        advised = _advised(workers, list(zip(steps, results, strict=True)), context)
        return [
            _whole(c, list(islice(advised, len(g)))) for c, g in zip(claims, parts, strict=True)
        ]


def replay_claim(witness: Json, learner: object, effort: float, seed: int, jobs: int) -> Result:
    """Check a witness again. It holds the claim as written, and nothing else in it is trusted."""
    claim = saved_step(read_claim(witness.get("claim"), "the witness's claim"), witness)
    context = Context(derive_seed(seed, "replay"), effort, learner=learner)
    for key in ("values", "direction"):
        if isinstance(saved := witness.get(key), dict):
            # An older witness may call a parameter α where its claim is now read with alpha.
            witness = witness | {key: {spelled(str(name)): x for name, x in saved.items()} | saved}
    with Workers(jobs, shared=[learner]) as workers:
        result = next(_results(workers, partial(_replay, witness), [claim], context))
    if not claim.step:
        return result
    again = result.witness and result.witness | {"step": witness["step"]}
    return replace(result, evidence=f"{claim.step}: {result.evidence}", witness=again)


def _whole(claim: Claim, results: Sequence[Result]) -> Result:
    return gathered(claim, results) if len(results) > 1 else results[0]


def _seeks(claim: Claim, context: Context) -> bool:
    return any(context.best in step.parameters for step in claim.parts)


def _results(
    workers: Workers,
    work: Callable[[Claim, Context], Result],
    claims: Sequence[Claim],
    context: Context,
) -> Iterator[Result]:
    longest = max((_seconds(claim, context) for claim in claims), default=0)
    outcomes = workers.map(partial(_within_limits, work, context), claims, longest)
    for claim, found in zip(claims, outcomes, strict=True):
        if not isinstance(found, Stopped):
            yield found
        elif found.reason == OUT_OF_TIME:
            limit = f"the limit of {_seconds(claim, context)} seconds, which more effort raises"
            yield claim.result(Verdict.UNDECIDED, f"it reached {limit}")
        else:
            yield claim.result(Verdict.UNDECIDED, found.reason)


def _advised(
    workers: Workers, pairs: Sequence[tuple[Claim, Result]], context: Context
) -> Iterator[Result]:
    """Advice has its own time limit, so that it can never cost a verdict."""

    def wants_advice(claim: Claim, result: Result) -> bool:
        is_decided = result.verdict not in (Verdict.UNDECIDED, Verdict.SKIPPED)
        return claim.over == "numbers" and is_decided and not _seeks(claim, context)

    wanted = [pair for pair in pairs if wants_advice(*pair)]
    outcomes = workers.map(partial(_advise, context), wanted, ADVICE_SECONDS)
    for claim, result in pairs:
        found = next(outcomes) if wants_advice(claim, result) else result
        yield result if isinstance(found, Stopped) else found


def _advise(context: Context, pair: tuple[Claim, Result]) -> Result:
    from properties.claims.advice.advising import advised

    begin_step(ADVICE_SECONDS)
    with suppress(LimitReached, RecursionError):
        return advised(*pair, context)
    return pair[1]


def _seconds(claim: Claim, context: Context) -> int:
    return math.ceil(claim.subject.seconds * max(1, context.effort))


def _within_limits(
    work: Callable[[Claim, Context], Result], context: Context, claim: Claim
) -> Result:
    begin_step(_seconds(claim, context))
    try:
        return work(claim, context)
    except (LimitReached, RecursionError) as limit:
        return claim.result(Verdict.UNDECIDED, f"it reached a limit: {limit}")


def _validate(claim: Claim) -> None:
    if "skip" not in claim.table:
        with suppress(LimitReached, RecursionError):
            claim.subject.auditor().validate(claim)


def _audit(claim: Claim, context: Context) -> Result:
    if "skip" in claim.table:
        return claim.result(Verdict.SKIPPED, claim.table["skip"])
    audit, search = auditors()
    return (
        bracketed(claim, context.best, context, audit, search)
        if _seeks(claim, context)
        else audit(claim, context)
    )


def auditors() -> tuple[Audit, Audit]:
    """The full audit of a step, and a quick one with no proof. Both ask that its readings agree."""
    audit, search = partial(_in_time, _audit_step), partial(_in_time, _search_step)
    return partial(_agreed, audit, audit, search), partial(_agreed, search, audit, search)


def _audit_step(claim: Claim, context: Context) -> Result:
    result: Result = claim.subject.auditor().audit_claim(claim, context)
    return result


def _search_step(claim: Claim, context: Context) -> Result:
    auditor = claim.subject.auditor()
    result: Result = getattr(auditor, "search_claim", auditor.audit_claim)(claim, context)
    return result


def _agreed(first: Audit, audit: Audit, search: Audit, claim: Claim, context: Context) -> Result:
    return agreed(claim, first(claim, context), context, audit, search)


def _in_time(work: Callable[[Claim, Context], Result], claim: Claim, context: Context) -> Result:
    return _within_limits(work, context, claim)


def _replay(witness: Json, claim: Claim, context: Context) -> Result:
    result = claim.subject.auditor().replay(claim, witness, context)
    return agreed(claim, result, context, *auditors()) if result.witness else result
