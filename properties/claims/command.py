"""`audit`: prove, support or refute bounds."""

import re
from collections.abc import Sequence
from os import PathLike

from properties.claims.claim import Claim, Context
from properties.claims.files import read_claims, read_ledger
from properties.claims.reading import read_claim
from properties.claims.running import audited
from properties.core.errors import InputError
from properties.core.numbers import require_effort
from properties.core.results import Report
from properties.core.text import quoted, suggestion
from properties.core.tolerances import FALSE_ALARM

_STATEMENT = re.compile(r"(?!.*\.toml$).*[<>=≤≥^*(]", re.IGNORECASE | re.DOTALL)
"""Text with a sign of the claim language is a statement, unless it names a TOML file."""


def audit(
    claims: str | PathLike[str] | None = None,
    *,
    assume: str | Sequence[str] = (),
    over: str = "numbers",
    only: str | Sequence[str] = (),
    learner: object = None,
    family: str | None = None,
    noise: str | None = None,
    constants: str | None = None,
    seed: int = 0,
    effort: float = 1,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Report:
    """Audit a claims file, one statement, or by default the ledger of the two sources.

    `assume`, `over`, `family`, `noise` and `constants` are the keys of one statement. `only`
    picks claims by id. `learner` is the learner of the claims over runs.
    """
    effort = require_effort(effort)
    given = {"assume": assume, "family": family, "noise": noise, "constants": constants}
    keys = {key: value for key, value in given.items() if value}
    subject, listed = _read(claims, keys | ({} if over == "numbers" else {"over": over}))
    chosen = _chosen(listed, [only] if isinstance(only, str) else only)
    if learner is not None and not any(claim.subject.runs_learner for claim in chosen):
        raise InputError('a learner was given, but no claim has over = "runs"')
    # A share that ignores the selection gives a claim one verdict, alone or among the others.
    share = FALSE_ALARM / max(1, sum(claim.subject.runs_learner for claim in listed))
    results = audited(chosen, Context(seed, effort, share, learner), jobs, scheduler)
    notes = tuple(
        f"{claim.id} is recorded as a misprint, but it is {result.verdict}"
        for claim, result in zip(chosen, results, strict=True)
        if "expect" in claim.table and not result.expected
    )
    return Report("audit", subject, seed, tuple(results), notes)


def _read(claims: str | PathLike[str] | None, keys: dict[str, object]) -> tuple[str, list[Claim]]:
    if isinstance(claims, str) and _STATEMENT.match(claims):
        table = {"id": "statement", "statement": claims, **keys}
        return "one statement", [read_claim(table, "the claim")]
    if keys:
        raise InputError(
            f"{next(iter(keys))} goes with one statement, such as 'n <= 2^n'. "
            "In a claims file it is a key of each claim"
        )
    return ("the ledger", read_ledger()) if claims is None else (str(claims), read_claims(claims))


def _chosen(claims: list[Claim], ids: Sequence[str]) -> list[Claim]:
    known = [claim.id for claim in claims]
    for id in (id for id in ids if id not in known):
        raise InputError(f"no claim has the id {quoted(id)}{suggestion(id, known)}")
    return [claim for claim in claims if claim.id in ids or not ids]
