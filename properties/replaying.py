"""`replay`: repeat the test that a saved counterexample failed."""

from typing import Any

from properties.core.files import StrPath
from properties.core.numbers import require_effort
from properties.core.results import Json, Report
from properties.core.search import Search
from properties.core.witnesses import read_json, read_witness


def replay(
    witness: StrPath | Json, *, learner: Any = None, effort: float = 1, seed: int = 0, jobs: int = 1
) -> Report:
    """Test the case in a witness again, with no search for others.

    witness: the path of a saved one, or the `witness` of a result. It may be a certificate too.
    learner: your own learner, or your own property, which a witness never loads by itself.
    effort: multiplies the runs that a learner gets.
    jobs: worker processes. With 0 the learner runs in this process, for a debugger.
    """
    document = witness if isinstance(witness, dict) else read_json(witness)
    if isinstance(document, dict) and document.get("format") == "pacspec-certificate":
        from properties.claims.proofs.files import replay_certificate

        place = "the certificate" if isinstance(witness, dict) else str(witness)
        return Report("replay", place, seed, (replay_certificate(document, place, jobs),))
    saved, search = read_witness(witness, document), Search(seed, require_effort(effort))
    subject = saved["id"] if isinstance(witness, dict) else str(witness)
    if saved["kind"] == "learner":
        from properties.verification.replaying import replay_learner

        named, results = replay_learner(saved, learner, search, jobs)
        subject = f"{named.name} on {subject}"
    elif saved["kind"] == "claim":
        from properties.claims.running import replay_claim

        results = [replay_claim(saved, learner, effort, seed, jobs)]
    else:
        from properties.checking.command import replay_property

        results = [replay_property(saved, learner, seed, jobs)]
    return Report("replay", subject, seed, tuple(results))
