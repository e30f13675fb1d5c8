"""What `verify` checks."""

from collections.abc import Sequence

ANSWERS = "returns-a-hypothesis"
ENDS = "ends"
SUPPORT = "labels-only-in-support"
REPEATS = "repeats-under-one-seed"
ACCURACY = "excess-error-within-epsilon"
REPORTS = "reports-are-true"
LABELS = "labels-within-bound"
MEAN_LABELS = "expected-labels-within-bound"
DISAGREEMENT = "queries-only-in-disagreement"
PHASES = "phases-are-legal"

STATEMENTS = {
    ANSWERS: "On every valid problem it returns the kind of answer declared, and does not raise.",
    ENDS: "Every run ends.",
    SUPPORT: "It labels no point of mass zero.",
    REPEATS: "With the same seed it does the same thing.",
    ACCURACY: "With probability 1 − δ its answer has excess error at most ε.",
    REPORTS: "With probability 1 − δ all its reports are true.",
    LABELS: "With probability 1 − δ it buys no more labels than it declares.",
    MEAN_LABELS: "On average it buys no more labels than it declares.",
    DISAGREEMENT: "It labels only points in DIS of its last report.",
    PHASES: "Each phase of the phase loop is legal under spec.phases.",
}

WITH_PROBABILITY = (ACCURACY, REPORTS, LABELS)
"""So are lemmas. The others must hold on average, or in every run."""
LEMMA = "lemma-"


def statements(lemmas: Sequence[str]) -> dict[str, str]:
    """The requirements by id, with one for each lemma."""
    numbered = enumerate(lemmas, start=1)
    return STATEMENTS | {
        f"{LEMMA}{number}": f"With probability 1 − δ, in every phase: {text}"
        for number, text in numbered
    }
