"""What a learner declares about itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial, wraps
from types import FunctionType
from typing import Any, Literal, TypeVar, cast

from impl.answers import AnswerKind, Scoring
from impl.assumption import Assumption

LearnerT = TypeVar("LearnerT", bound=Callable[..., Any])


@dataclass(frozen=True)
class Promises:
    assume: Assumption | None = None
    labels: str | None = None
    queries_in_disagreement: bool = False
    accuracy: bool = True
    domain: Literal["finite", "sphere"] = "finite"
    classes: tuple[str, ...] = ()
    lemmas: tuple[str, ...] = ()
    expected_labels: str | None = None
    adapts_to: tuple[str, ...] = ()
    answer: AnswerKind = "hypothesis"
    abstention_cost: float = 0.0

    @property
    def scoring(self) -> Scoring:
        return Scoring(self.answer, float(self.abstention_cost))


def promises(
    *,
    assume: str | Assumption | None = None,
    labels: str | None = None,
    queries_in_disagreement: bool = False,
    accuracy: bool = True,
    domain: Literal["finite", "sphere"] = "finite",
    classes: str | Iterable[str] = (),
    lemmas: str | Iterable[str] = (),
    expected_labels: str | None = None,
    adapts_to: str | Iterable[str] = (),
    answer: AnswerKind = "hypothesis",
    abstention_cost: float = 0.0,
) -> Callable[[LearnerT], LearnerT]:
    """Declare what `verify` should hold a learner to.

    assume: the noise model that it relies on, such as "rcn:flip=0.2".
    labels: a formula that bounds its labels with probability 1 − δ.
    queries_in_disagreement: it labels only points in DIS of its last report.
    accuracy: False for a heuristic that does not promise excess error ε with probability 1 − δ.
    domain: "sphere" for a learner of halfspaces, whose points and answer are vectors.
    classes: the only hypothesis classes that it is for, such as ["thresholds"].
    lemmas: claims about its phases, each of which holds with probability 1 − δ.
    expected_labels: a formula that bounds the mean of its labels.
    adapts_to: noise models, such as "rcn", that it serves at whatever parameters it is told.
    answer: "classifier" if it returns the mean of a label for each point, from −1 to 1, or
        "predictor" if it returns an `impl.Predictor`, or +1, −1 or 0 (to abstain) for each point.
    abstention_cost: what a predictor pays where it abstains. A wrong label costs 1.
    """
    model = Assumption(assume) if isinstance(assume, str) else assume
    declared = Promises(
        model,
        labels,
        queries_in_disagreement,
        accuracy,
        domain,
        several(classes),
        several(lemmas),
        expected_labels,
        several(adapts_to),
        answer,
        abstention_cost,
    )

    def declare(learner: LearnerT) -> LearnerT:
        # On a stand-in: the learner may be a built-in, or be declared again with other promises.
        stand_in = _forwarding_to(learner)
        stand_in.__dict__["_promises"] = declared
        return cast(LearnerT, stand_in)

    return declare


def several(texts: str | Iterable[str]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)


def _forwarding_to(learner: Callable[..., Any]) -> Callable[..., Any]:
    if not isinstance(learner, FunctionType):
        return partial(learner)

    @wraps(learner)
    def forward(*arguments: Any, **keywords: Any) -> Any:
        return learner(*arguments, **keywords)

    return forward


def promises_of(learner: Callable[..., Any]) -> Promises:
    """A learner's declaration, also through `functools.partial`."""
    declared = getattr(learner, "_promises", None)
    if isinstance(declared, Promises):
        return declared
    return promises_of(learner.func) if hasattr(learner, "func") else Promises()
