"""The subjects that a claim can be `over`. A new one is an auditor and an entry here."""

from collections.abc import Mapping

from properties.claims.claim import Auditor, Subject
from properties.logic.ranges import PROBABILITY, Range
from properties.logic.symbols import AT_RADIUS

_GEOMETRY = {
    **dict.fromkeys(("theta", "theta_sup", "nu", "vc", "star"), 0),
    **{"sigma": 1, "dis": 1, "phi": 2, AT_RADIUS: 1},
}
_FINITE = _GEOMETRY | {
    **dict.fromkeys(("points", "hypotheses", "radius_V", "diam_V", "dis_V", "excess_V"), 0),
    "phi_V": 1,
}
_RUN = dict.fromkeys(
    ("labels", "excess", "epsilon_k", "labels_k", "size_V", "k", "d", "flip", "beta"), 0
)


def _numbers() -> Auditor:
    from properties.claims import over_numbers as audit

    return audit


def _finite() -> Auditor:
    from properties.claims.finite import audit

    return audit


def _continuous() -> Auditor:
    from properties.claims.continuous import audit

    return audit


def _runs() -> Auditor:
    from properties.claims.runs import audit

    return audit


SUBJECTS: Mapping[str, Subject] = {
    "numbers": Subject(_numbers, seconds=120),
    "problems": Subject(_finite, _FINITE),
    "thresholds": Subject(_continuous, _GEOMETRY, {"target": PROBABILITY}),
    "intervals": Subject(
        _continuous, _GEOMETRY, {"width": Range(0, 1, high_open=True), "start": PROBABILITY}
    ),
    "sphere": Subject(_continuous, _GEOMETRY, {"d": Range(2, integer=True)}),
    "runs": Subject(
        _runs,
        _FINITE | _RUN,
        settings=("learner", "family", "noise", "constants"),
        runs_learner=True,
    ),
}
