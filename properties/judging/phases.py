"""The values that the phases of a run give to the names of a claim."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from impl.arrays import Mask
from impl.transcript import Reported, Transcript
from properties.core.tolerances import PROMISE_SLACK
from properties.logic.intervals import between
from properties.logic.problems import CANDIDATES, EARLIER_CANDIDATES

OF_CANDIDATES = frozenset({"radius_V", "diam_V", "dis_V", "excess_V", "phi_V"})
OF_PHASE = OF_CANDIDATES | {"size_V", "epsilon_k", "labels_k", CANDIDATES, EARLIER_CANDIDATES}
OF_RUN = OF_PHASE | {"labels", "excess", "abstention"}


@dataclass
class Phase:
    """Phase k of a run: the report that ended it, if one did, and what was noted in it."""

    number: int
    report: Reported | None = None
    notes: dict[str, float] = field(default_factory=dict)

    @property
    def candidates(self) -> Mask | None:
        """V_k, or None if the phase has no report that says anything."""
        report = self.report
        is_telling = report and report.candidates.any() and 0 <= report.excess < np.inf
        return report.candidates if report and is_telling else None

    def values(self, *, rigorous: bool) -> dict[str, Any]:
        """The figures of its report."""
        assert self.report
        return {
            "size_V": int(np.count_nonzero(self.report.candidates)),
            "epsilon_k": rounded(self.report.excess) if rigorous else self.report.excess,
            "labels_k": self.report.labels,
        }


def phases_of(transcript: Transcript) -> list[Phase]:
    """A note belongs to the phase that the next report ends, with two exceptions.

    A name that is noted once after each report belongs to that report. In a run with no report,
    the k-th note of a name belongs to phase k.
    """
    reports = transcript.reports
    phases = {k: Phase(k, report) for k, report in enumerate(reports, start=1)}
    places: dict[str, list[int]] = {}
    for note in transcript.notes:
        places.setdefault(note.name, []).append(note.reports)
    seen: Counter[str] = Counter()
    in_order = {name for name, at in places.items() if at == [*range(1, len(reports) + 1)]}
    for note in transcript.notes:
        seen[note.name] += 1
        k = seen[note.name] if note.name in in_order or not reports else note.reports + 1
        phases.setdefault(k, Phase(k)).notes[note.name] = note.value
    return [phases[k] for k in sorted(phases)]


def rounded(value: float, least_error: float = 0) -> Any:
    """An interval around a number that a learner computed in floats."""
    error = max(PROMISE_SLACK * abs(Fraction(value)), Fraction(least_error))
    return between(Fraction(value) - error, Fraction(value) + error)
