"""What the statistical engine examines: a trial on a case, and the claims that it may break."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from impl.tilt import Tilt
from impl.transcript import Transcript

Case = TypeVar("Case")


@dataclass(frozen=True)
class Outcome:
    """One trial."""

    faults: Mapping[str, str] = field(default_factory=dict)
    """For each claim that it broke, what went wrong."""
    idle: Sequence[str] = ()
    """Claims that it gave nothing to judge."""
    limit: str | None = None
    """The limit of ours that stopped it."""
    transcript: Transcript = field(default_factory=Transcript)
    """That of its run, which has its cost and its weight."""
    trace: Callable[[], Hashable] = tuple
    """What a trial with the same seed should repeat. Most are never asked."""
    symptom: str = ""
    """How it failed, such as the exception that it raised. Shrinking must keep this."""
    amounts: Mapping[str, float] = field(default_factory=dict)
    """For a claim about a mean, this trial's value. It is listed among the faults too."""
    shares: Mapping[str, float] = field(default_factory=dict)
    """For each claim with a bound, the share of it that this trial reached."""


class Experiment(ABC, Generic[Case]):
    """Trials with different seeds must be independent."""

    claims: Sequence[str]
    crash_claim: str | None = None
    """The claim that a trial breaks by ending its process."""

    @abstractmethod
    def trial(self, case: Case, seed: int, tilt: Tilt | None) -> Outcome: ...

    @abstractmethod
    def allowed(self, case: Case, claim: str) -> float:
        """The failure rate that the claim allows: δ, or 0 if it must hold in every trial.

        A claim about a mean allows 1, and its trials give their value as a share of its bound.
        """

    def tolerance(self, case: Case) -> float | None:
        """The excess error above which a hypothesis is a rival. None means no rivals."""
        return None

    def cuts(self, case: Case) -> Sequence[float]:
        """Chances with which a trial may compare its uniform numbers."""
        return ()

    def is_optional(self, case: Case) -> bool:
        """Whether the case is tried only as far as the cost of a trial allows."""
        return False

    def patience(self, case: Case) -> float:
        """The seconds after which a trial is killed."""
        return 60.0

    def cells(self, case: Case) -> int:
        """The size of the arrays that a trial works on."""
        return 0

    def rigorous(self, case: Case, claim: str) -> Case:
        """The case as a confirmation judges it."""
        return case

    def nearby(self, case: Case, seed: int) -> Iterable[Case]:
        """Variations that may fail more often."""
        return ()

    def at_other_deltas(self, case: Case) -> Iterable[Case]:
        return ()

    def smaller(self, case: Case) -> Iterable[Case]:
        """Simpler valid cases, the largest change first."""
        return ()
