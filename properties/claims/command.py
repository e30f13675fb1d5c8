"""`audit`: prove, support or refute bounds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from os.path import isfile
from pathlib import Path

from properties.claims.claim import Claim, Context
from properties.claims.files import read_claims, read_ledger
from properties.claims.proofs.files import saved
from properties.claims.reading import read_claim
from properties.claims.running import audited
from properties.core.errors import InputError
from properties.core.files import require_writable_directory
from properties.core.numbers import require_effort
from properties.core.results import Report
from properties.core.text import quoted, suggestion
from properties.core.tolerances import FALSE_ALARM
from properties.reader.spelling import plain_name

_FILE_SUFFIX = re.compile(r"\.(toml|tex)$", re.IGNORECASE)
_SIGN = re.compile(r"[<>=≤≥≲≳≍^*(\\$]")
_OWN_CONSTANTS = ("tight", "published")


def audit(
    claims: str | PathLike[str] | None = None,
    *,
    assume: str | Sequence[str] = (),
    over: str = "numbers",
    only: str | Sequence[str] = (),
    learner: object = None,
    family: str | None = None,
    noise: str | None = None,
    constants: str | Sequence[str] | None = None,
    let: str | Sequence[str] = (),
    best: str | None = None,
    proofs: str | PathLike[str] | None = None,
    explain: bool = False,
    seed: int = 0,
    effort: float = 1,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Report:
    """Audit a claims file, a LaTeX draft, one statement, or by default the ledger.

    `assume`, `let`, `over`, `family`, `noise` and `constants` are the keys of one statement.
    `only` picks claims by id. `learner` is the learner of the claims over runs. `best` names a
    constant whose least or greatest value is wanted. `proofs` is a directory for certificates.
    `explain` adds each proof to the evidence, in numbered lines.
    """
    effort = require_effort(effort)
    if proofs is not None:
        require_writable_directory(proofs)
    if isinstance(constants, str) and over != "runs" and constants not in _OWN_CONSTANTS:
        constants = constants.replace(",", " ").split()
    best = plain_name(str(best or ""))
    given = {"assume": assume, "let": let, "family": family, "noise": noise, "constants": constants}
    keys = {key: value for key, value in given.items() if value}
    subject, listed = _read(claims, keys | ({} if over == "numbers" else {"over": over}), best)
    chosen = _chosen(listed, [only] if isinstance(only, str) else only)
    if learner is not None and not any(claim.subject.runs_learner for claim in chosen):
        raise InputError('a learner was given, but no claim has over = "runs"')
    if best and not any(best in step.parameters for claim in chosen for step in claim.parts):
        raise InputError(f"no claim has a constant {quoted(best)} whose best value could be found")
    # A share that ignores the selection gives a claim one verdict, alone or among the others.
    share = FALSE_ALARM / max(1, sum(len(c.parts) for c in listed if c.subject.runs_learner))
    context = Context(seed, effort, share, learner, proofs is not None, explain, best)
    results = audited(chosen, context, jobs, scheduler)
    if proofs is not None:
        results = [saved(r, Path(proofs), n) for n, r in enumerate(results, 1)]
    if explain:
        results = [replace(r, evidence="\n".join([r.evidence, *r.details.get("proof", ())])) for r in results]
    notes = tuple(
        f"{claim.id} is recorded as a misprint, but it is {result.verdict}"
        for claim, result in zip(chosen, results, strict=True)
        if "expect" in claim.table and not result.expected
    )
    return Report("audit", subject, seed, tuple(results), notes)


def _read(
    claims: str | PathLike[str] | None, keys: dict[str, object], unknown: str
) -> tuple[str, list[Claim]]:
    if isinstance(claims, str) and not _FILE_SUFFIX.search(claims) and not isfile(claims):  # noqa: PTH113
        if _SIGN.search(claims):
            table = {"id": "statement", "statement": claims, **keys}
            return "one statement", [read_claim(table, "the claim", unknown)]
        if re.search(r"[/+ ]", claims):
            raise InputError(
                f"cannot read {quoted(claims)}: it is no file, and as a statement it lacks a "
                "comparison such as <="
            )
    if keys:
        raise InputError(
            f"{next(iter(keys))} goes with one statement, such as 'n <= 2^n'. "
            "In a claims file it is a key of each claim"
        )
    return (
        ("the ledger", read_ledger())
        if claims is None
        else (str(claims), read_claims(claims, unknown))
    )


def _chosen(claims: list[Claim], ids: Sequence[str]) -> list[Claim]:
    known = [claim.id for claim in claims]
    for id in (id for id in ids if id not in known):
        raise InputError(f"no claim has the id {quoted(id)}{suggestion(id, known)}")
    return [claim for claim in claims if claim.id in ids or not ids]
