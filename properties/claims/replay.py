"""Check the witness against a claim again, with no search."""

from typing import Any

from properties.claims.claim import Context
from properties.claims.reading import read_claim
from properties.core.results import Json, Result
from properties.core.seeds import derive_seed


def replay_claim(witness: Json, *, seed: int = 0, learner: Any = None, effort: float = 1) -> Result:
    """The witness holds the claim as it was written. Nothing else in it is trusted."""
    claim = read_claim(witness.get("claim"), "the witness's claim")
    context = Context(derive_seed(seed, "replay"), effort, learner=learner)
    return claim.subject.auditor().replay(claim, witness, context)
