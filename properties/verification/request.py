"""What the user asked of `verify`, checked: the noise model, the domain and the duties."""

from collections.abc import Iterable

import spec
from impl.assumption import Assumption
from impl.promises import Promises
from impl.sphere import Sphere
from properties.core.errors import InputError
from properties.problems.loaded import LoadedProblem
from properties.verification import duties


def noise_model(assume: str | Assumption | None) -> Assumption:
    if not isinstance(assume, str | Assumption | None):
        raise InputError(f"assume must name a noise model, not {assume!r:.60}")
    try:
        return Assumption.parse("agnostic" if assume is None else assume)
    except ValueError as error:
        raise InputError(str(error)) from None


def exemptions(promises: Promises, domain: str) -> dict[str, str]:
    """The duties that do not apply, each with the reason."""
    reasons = {}
    if not promises.accuracy:
        reasons[duties.ACCURACY] = "it declares that it does not promise this"
    if promises.labels is None:
        reasons[duties.LABELS] = "it declares no label bound"
    if not promises.queries_in_disagreement:
        reasons[duties.DISAGREEMENT] = "it does not declare this"
    if domain == "sphere":
        finite_only = (duties.SUPPORT, duties.REPORTS, duties.DISAGREEMENT, duties.PHASES)
        reasons |= dict.fromkeys(finite_only, "it applies to finite problems only")
    return reasons


def domain_of(problems: Iterable[spec.Problem | LoadedProblem]) -> str | None:
    kinds = {
        "sphere" if isinstance(getattr(loaded, "problem", None), Sphere) else "finite"
        for loaded in problems
    }
    if len(kinds) > 1:
        raise InputError("one learner cannot answer both finite problems and the sphere")
    return next(iter(kinds), None)
