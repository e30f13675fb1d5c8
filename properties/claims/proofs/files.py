"""A certificate as a versioned file: writing it, and checking it again."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from properties.claims.proofs.explanation import numbered, summary
from properties.core.errors import InputError
from properties.core.files import make_directory, write_whole
from properties.core.results import Json, Result, Verdict
from properties.kernel import certificates
from properties.kernel.theorems import Rejected
from properties.logic.terms import Term
from properties.logic.text import parse
from properties.runtime.child import begin_step
from properties.runtime.process import Stopped
from properties.runtime.workers import Workers

FORMAT, VERSION = "pacspec-certificate", 1
MAX_CHARACTERS, MAX_PROOFS, SECONDS = 20_000_000, 200, 120
_KEYS = {"claim": str, "assume": list, "random": list, "lines": list}


def saved(result: Result, directory: Path, number: int) -> Result:
    """Write its certificate and its scripts, and name the files in their place."""
    details, stem = dict(result.details), re.sub(r"[^\w-]+", "-", result.id, flags=re.ASCII)[:60]
    scripts, proofs = details.pop("smtlib", ()), details.pop("certificates", ())
    files = {directory / f"{number}-{stem}-{n}.smt2": script for n, script in enumerate(scripts, 1)}
    details |= {"proof_files": [*map(str, files)]} if files else {}
    if result.verdict is Verdict.PROVED and proofs:
        files[path := directory / f"{number}-{stem}.json"] = _text(result.id, proofs)
        details["certificate"] = str(path)
    for path, text in files.items():
        make_directory(directory)
        write_whole(path, text)
    return replace(result, details=details)


def _text(id: str, proofs: Sequence[Json]) -> str:
    """With one line of the file for each line of a proof."""

    def one(proof: Json) -> str:
        head = json.dumps({key: value for key, value in proof.items() if key != "lines"})
        lines = ",\n".join(f"   {json.dumps(line)}" for line in proof["lines"])
        return f'  {head[:-1]}, "lines": [\n{lines}\n  ]}}'

    head = json.dumps({"format": FORMAT, "version": VERSION, "id": id})
    return f'{head[:-1]}, "proofs": [\n' + ",\n".join(map(one, proofs)) + "\n]}\n"


def replay_certificate(document: Json, place: str, jobs: int) -> Result:
    """Nothing in the file is trusted. The result states the claims that its proofs are about."""
    if document.get("version") != VERSION:
        raise InputError(
            f"{place} has format version {document.get('version')!r:.20}, "
            f"but this pacspec reads version {VERSION}"
        )
    proofs, id = document.get("proofs"), str(document.get("id", "certificate"))
    if not isinstance(proofs, list) or not 0 < len(proofs) <= MAX_PROOFS:
        raise InputError(f'{place} needs "proofs", a list of 1 to {MAX_PROOFS} proofs')
    for number, proof in enumerate(proofs, 1):
        for key, kind in _KEYS.items():
            if not isinstance(proof, dict) or not isinstance(proof.get(key), kind):
                raise InputError(f'{place}: proof {number} needs "{key}"')
        if len(proof["lines"]) > certificates.MOST_LINES:
            raise InputError(f"{place}: a proof has at most {certificates.MOST_LINES:,} lines")
    if len(json.dumps(proofs)) > MAX_CHARACTERS:
        raise InputError(f"{place} is past the limit of {MAX_CHARACTERS:,} characters")
    with Workers(jobs) as workers:
        (found,) = workers.map(_checked, [(id, proofs)], SECONDS)
    return (
        Result(id, Verdict.UNDECIDED, f"the check stopped: {found.reason}")
        if isinstance(found, Stopped)
        else found
    )


def _checked(work: tuple[str, Sequence[Json]]) -> Result:
    begin_step(SECONDS)
    (id, proofs), evidence, lines = work, [], []
    statement = "; ".join(
        p["claim"] + (f", if {' and '.join(map(str, p['assume']))}" if p["assume"] else "")
        for p in proofs
    )
    for number, proof in enumerate(proofs, 1):
        lead = f"proof {number}: " if len(proofs) > 1 else ""
        try:
            theorems = certificates.check(proof, _oracle)
        except (Rejected, RecursionError) as fault:
            return Result(
                id, Verdict.UNDECIDED, f"the kernel rejects it: {lead}{fault}", statement=statement
            )
        assumed = certificates.hypotheses(
            [parse(text, proof["random"]) for text in proof["assume"]]
        )
        evidence.append(
            f"{lead}the kernel accepts its {len(theorems):,} lines: {summary(theorems)}"
        )
        lines += numbered(theorems, assumed)
    return Result(
        id, Verdict.PROVED, "\n".join(evidence), statement=statement, details={"proof": lines}
    )


def _oracle(goal: Term, premises: Sequence[Term]) -> bool:
    """Loaded only for a proof about orders, so that any other is checked by the kernel alone."""
    from properties.tactics.sizes import follows

    return follows(goal, premises)
