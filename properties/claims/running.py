"""Run the auditors in worker processes, each claim within its time limit."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from impl.limits import LimitReached
from properties.claims.claim import Claim, Context
from properties.claims.reading import read_claim
from properties.core import progress
from properties.core.results import Json, Result, Verdict
from properties.core.seeds import derive_seed
from properties.runtime.child import begin_step
from properties.runtime.process import OUT_OF_TIME, Stopped
from properties.runtime.workers import Workers

VALIDATION_SECONDS = 10
"""Bad input is looked for before the long work. What takes longer is left to the audit."""


def audited(
    claims: Sequence[Claim], context: Context, jobs: int, scheduler: str | None
) -> list[Result]:
    for claim in claims:
        # Loaded here, an auditor's libraries are there for every worker.
        claim.subject.auditor()
    results: list[Result] = []
    with Workers(jobs, scheduler, shared=[context.learner]) as workers:
        list(workers.map(_validate, claims, VALIDATION_SECONDS))
        found = _results(workers, _audit, claims, context)
        for claim in claims:
            progress.step(claim.id, len(results), len(claims))
            results.append(next(found))
            progress.found(results[-1])
    return results


def replay_claim(witness: Json, learner: object, effort: float, seed: int, jobs: int) -> Result:
    """Check a witness again. It holds the claim as written, and nothing else in it is trusted."""
    claim = read_claim(witness.get("claim"), "the witness's claim")
    context = Context(derive_seed(seed, "replay"), effort, learner=learner)
    claim.subject.auditor()
    with Workers(jobs, shared=[learner]) as workers:
        return next(_results(workers, partial(_replay, witness), [claim], context))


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
    return claim.subject.auditor().audit_claim(claim, context)


def _replay(witness: Json, claim: Claim, context: Context) -> Result:
    return claim.subject.auditor().replay(claim, witness, context)
