"""Check the witness against a claim again, with no search."""

from typing import Any

from properties.claims.claim import Context, read_claim
from properties.core.results import Json, Result
from properties.core.seeds import derive_seed


def replay_claim(witness: Json, *, seed: int = 0, learner: Any = None, effort: float = 1) -> Result:
    """The witness holds the claim as it was written. Nothing else in it is trusted."""
    claim = read_claim(witness.get("claim"), "the witness's claim")
    if claim.over == "runs":
        from properties.claims.runs import audit as runs

        context = Context(derive_seed(seed, "replay"), effort, learner=learner)
        return runs.replay(claim, witness, context)
    if claim.over == "numbers":
        from properties.claims.numbers.audit import replay
    elif claim.over == "problems":
        from properties.claims.finite.witness import replay
    else:
        from properties.claims.continuous.audit import replay
    return replay(claim, witness)
