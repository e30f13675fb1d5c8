"""The learner in which each rival bets once for the whole run: see docs/proofs/betting.md."""
