"""`pacspec measure`: the quantities of one problem, and whether active learning will pay."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import Any, Unpack

from impl.assumption import Assumption
from impl.limits import LimitReached
from properties.core.display import Displayable
from properties.core.errors import InputError
from properties.core.numbers import require_epsilon, require_guarantee, require_probability
from properties.core.results import Json
from properties.core.version import __version__
from properties.experiments.advice import advice, advice_without_runs
from properties.experiments.forecast import forecast
from properties.experiments.quantities import Curves, MeasuredQuantities, curves, quantities
from properties.learners.floor import label_floor, worst_target_floor
from properties.problems.loaded import LoadedProblem
from properties.problems.loading import Reading, load_problem


@dataclass(frozen=True, repr=False)
class Measurement(MeasuredQuantities, Displayable):
    """What `measure` found. The fields that come from runs are None if none could be made."""

    problem: LoadedProblem
    seed: int
    eta: float
    epsilon: float
    delta: float
    assume: str
    advice: str
    """Whether active learning will save labels, by how much, or why not."""
    saves_labels: bool | None = None
    passive_labels: int | None = None
    """A median over runs. Where no label is random, each point counts once."""
    active_labels: int | None = None
    floor: float | None = None
    """A lower bound on the mean calls to the oracle of any learner that is told `assume`."""
    worst_target_floor: float | None = None
    """Fano's lower bound, for the hardest target in the class."""
    floor_multiples: dict[str, float] = field(default_factory=dict)
    """For each learner that was run, its median calls as a multiple of `floor`."""
    _peak: float = 0.0

    @property
    def name(self) -> str:
        return self.problem.name

    @property
    def notes(self) -> tuple[str, ...]:
        notes = list(self.problem.notes)
        if (ties := self.optimal_hypotheses or 1) > 1:
            notes.append(f"{ties:,} hypotheses are optimal. θ and σ are taken at the first.")
        if self.sigma_error:
            notes.append(f"The class is large, so σ is only computed to ± {self.sigma_error:.2g}.")
        return tuple(notes)

    def curves(self) -> Curves:
        """P[DIS(B(h*, r))] and Φ(B(h*, r), η) against r. They are computed on first use."""
        return self._curves

    def to_json(self) -> Json:
        values = {f.name: getattr(self, f.name) for f in fields(self) if f.name[0] != "_"}
        described = {"problem": self.name, "notes": list(self.notes)}
        return {"version": __version__, "command": "measure"} | values | described

    @cached_property
    def _curves(self) -> Curves:
        return curves(self.problem.problem, self.eta, [self._peak] if self._peak else [])


def measure(
    problem: Any,
    *,
    eta: float = 0.01,
    epsilon: float = 0.01,
    delta: float = 0.05,
    assume: str | Assumption | None = None,
    seed: int = 0,
    label: str | None = None,
    positive: object = None,
    features: str | Iterable[str] | None = None,
    predictions: str | Iterable[str] | None = None,
    **reading: Unpack[Reading],
) -> Measurement:
    """The best error, θ, σ(η), P[DIS(H)] and Φ(H, η), and whether active learning will pay.

    problem: anything that `load_problem` takes, with its `label`, `positive`, `features` and
        `predictions`.
    eta: the error guarantee of the confidence-rated predictor in σ and Φ.
    epsilon, delta, assume: the guarantee and the noise model (agnostic by default) of the runs of
        the built-in learners on which the advice rests.
    """
    eta = require_guarantee(eta)
    epsilon, delta = require_epsilon(epsilon), require_probability("delta", delta)
    loaded = load_problem(
        problem,
        label=label,
        positive=positive,
        features=features,
        predictions=predictions,
        **reading,
    )
    model = loaded.require(assume or "agnostic")
    try:
        found, peak = quantities(loaded.problem, eta)
    except LimitReached as limit:
        raise InputError(f"{loaded.name} is too large to measure: {limit}") from None
    floor = fano = None
    if loaded.domain == "finite":
        floor = label_floor(loaded.problem, model, epsilon, delta)
        fano = worst_target_floor(loaded.problem, epsilon, delta)
    measured = partial(
        Measurement,
        **vars(found),
        problem=loaded,
        seed=seed,
        eta=eta,
        epsilon=epsilon,
        delta=delta,
        assume=str(model),
        floor=floor,
        worst_target_floor=fano,
        _peak=peak,
    )
    try:
        costs = forecast(loaded, found, model, epsilon, delta, seed)
    except LimitReached as limit:
        return measured(advice=advice_without_runs(loaded, epsilon, str(limit)))
    return measured(
        advice=advice(loaded, found, costs, epsilon, seed),
        saves_labels=costs.saves_labels,
        passive_labels=costs.passive.labels,
        active_labels=costs.active.labels,
        floor_multiples={
            c.learner: c.calls / floor for c in (costs.passive, *costs.actives) if floor
        },
    )
