"""Find the domain of `verify`'s problems, and the requirements that do not apply."""

from collections.abc import Iterable

from impl.promises import Promises
from properties.core.errors import InputError
from properties.problems.classes import class_of
from properties.problems.loaded import LoadedProblem
from properties.problems.noise import NoiseModel
from properties.verification import requirements


def exemptions(promises: Promises, domain: str) -> dict[str, str]:
    """The requirements that do not apply, each with the reason."""
    reasons = {}
    if not promises.accuracy:
        reasons[requirements.ACCURACY] = "it declares that it does not promise this"
    if promises.labels is None:
        reasons[requirements.LABELS] = "it declares no label bound"
    if promises.expected_labels is None:
        reasons[requirements.MEAN_LABELS] = "it declares no bound on its expected labels"
    if not promises.queries_in_disagreement:
        reasons[requirements.DISAGREEMENT] = "it does not declare this"
    if domain == "sphere":
        finite_only = (
            requirements.SUPPORT,
            requirements.REPORTS,
            requirements.DISAGREEMENT,
            requirements.PHASES,
        )
        reasons |= dict.fromkeys(finite_only, "it applies to finite problems only")
    return reasons


def domain_of(problems: Iterable[LoadedProblem]) -> str | None:
    kinds = {problem.domain for problem in problems}
    if len(kinds) > 1:
        raise InputError("one learner cannot answer both finite problems and the sphere")
    return next(iter(kinds), None)


def require_covered(problem: LoadedProblem, model: NoiseModel, classes: tuple[str, ...]) -> None:
    """Raise InputError unless the learner's promise covers this problem."""
    problem.require(model)
    if classes and not class_of(problem, classes):
        raise InputError(
            f"the learner is for {' and '.join(classes)} only, in their natural order, "
            f"and {problem.name} has another class"
        )
