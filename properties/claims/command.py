"""`audit`: prove, support or refute bounds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from os.path import isfile
from pathlib import Path

from properties.claims.claim import Claim, Context
from properties.claims.drafts import notes_on, results_of
from properties.claims.files import read_claims, read_ledger
from properties.claims.marked import Draft, read_draft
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
    all: bool = False,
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
    `explain` adds each proof to the evidence, in numbered lines. A draft with no mark is surveyed
    whole, and with `all` so is the rest of one with marks.
    """
    effort = require_effort(effort)
    if proofs is not None:
        require_writable_directory(proofs)
    if isinstance(constants, str) and over != "runs" and constants not in _OWN_CONSTANTS:
        constants = constants.replace(",", " ").split()
    best = plain_name(str(best or ""))
    given = {"assume": assume, "let": let, "family": family, "noise": noise, "constants": constants}
    keys = {key: value for key, value in given.items() if value}
    subject, listed, draft = _read(
        claims, keys | ({} if over == "numbers" else {"over": over}), best
    )
    if all and not draft:
        raise InputError("--all goes with a LaTeX draft, whose name ends in .tex")
    is_survey = bool(draft and (all or not listed))
    known = [*draft.ids.values()] if draft and is_survey else [claim.id for claim in listed]
    ids = _chosen(known, [only] if isinstance(only, str) else only)
    chosen = [claim for claim in listed if claim.id in ids]
    if learner is not None and not any(claim.subject.runs_learner for claim in chosen):
        raise InputError('a learner was given, but no claim has over = "runs"')
    if best and not any(best in step.parameters for claim in chosen for step in claim.parts):
        raise InputError(f"no claim has a constant {quoted(best)} whose best value could be found")
    # A share that ignores the selection gives a claim one verdict, alone or among the others.
    share = FALSE_ALARM / max(1, sum(len(c.parts) for c in listed if c.subject.runs_learner))
    context = Context(seed, effort, share, learner, proofs is not None, explain, best)
    results = (
        results_of(draft, ids, context, jobs, scheduler)
        if draft
        else audited(chosen, context, jobs, scheduler)
    )
    if proofs is not None:
        results = [saved(r, Path(proofs), n) for n, r in enumerate(results, 1)]
    if explain:
        results = [
            replace(r, evidence="\n".join([r.evidence, *r.details.get("proof", ())]))
            for r in results
        ]
    notes = tuple(
        f"{result.id} is recorded as a misprint, but it is {result.verdict}"
        for result in results
        if "expect" in result.details and not result.expected
    )
    notes += tuple(notes_on(draft, is_survey=is_survey) if draft else ())
    return Report("audit", subject, seed, tuple(results), notes)


def _read(
    claims: str | PathLike[str] | None, keys: dict[str, object], unknown: str
) -> tuple[str, list[Claim], Draft | None]:
    if isinstance(claims, str) and not _FILE_SUFFIX.search(claims) and not isfile(claims):  # noqa: PTH113
        if _SIGN.search(claims):
            table = {"id": "statement", "statement": claims, **keys}
            return "one statement", [read_claim(table, "the claim", unknown)], None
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
    if claims is None:
        return "the ledger", read_ledger(), None
    if Path(claims).suffix.lower() != ".tex":
        return str(claims), read_claims(claims, unknown), None
    draft = read_draft(str(claims), unknown)
    return str(claims), [*draft.marked.values()], draft


def _chosen(known: Sequence[str], ids: Sequence[str]) -> set[str]:
    for id in (id for id in ids if id not in known):
        raise InputError(f"no claim has the id {quoted(id)}{suggestion(id, known)}")
    return {*(ids or known)}
