"""One pytest case for each property, in the user's own tests."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import pytest

from impl.promises import several
from impl.running import Learner
from properties.checking.command import check, list_properties
from properties.checking.universal import Property
from properties.core.results import Report, Result, Verdict
from properties.learners.resolving import name_of, resolve_learner
from properties.verification.command import verify
from properties.verification.requirements import statements

Subject = str | Learner | Property | Iterable[Property]


def parametrize_with_properties(
    *subjects: Subject, suites: Iterable[str] = (), seed: int = 0, effort: float = 1, **options: Any
) -> pytest.MarkDecorator:
    """Decorate a test whose argument is `check`, and whose body is `check()`.

    A subject is a learner, a property or a tuple of properties. `suites` names more properties, as
    `pacspec check` does. A learner is verified once, with `options` as in `verify`, when the first
    of its cases runs. `check()` fails the test if the property is refuted or undecided, skips it
    if it does not apply, and else returns the result.
    """
    cases, names = [], [suites] if isinstance(suites, str) else list(suites)
    named: list[tuple[str, str, Callable[[], Report]]]
    for subject in (*subjects, *(list_properties(*names).values() if names else ())):
        if isinstance(subject, str) or callable(subject):
            report = cache(partial(verify, subject, seed=seed, effort=effort, **options))
            named = [
                (f"{name_of(subject)}-{requirement}", requirement, report)
                for requirement in _requirements(subject, options)
            ]
        else:
            members = [subject] if isinstance(subject, Property) else subject
            named = [(m.id, m.id, partial(check, m, seed=seed, effort=effort)) for m in members]
        cases += [
            pytest.param(partial(_require, report, id), id=name) for name, id, report in named
        ]
    return pytest.mark.parametrize("check", cases)


def _requirements(learner: str | Learner, options: dict[str, Any]) -> list[str]:
    lemmas = (*resolve_learner(learner).promises.lemmas, *several(options.get("lemmas", ())))
    return list(statements(list(dict.fromkeys(lemmas))))


def _require(examine: Callable[[], Report], id: str) -> Result:
    report = examine()
    result = report[id]
    if result.verdict is Verdict.SKIPPED:
        pytest.skip(result.evidence)
    if result.verdict in (Verdict.REFUTED, Verdict.UNDECIDED):
        heading = f"{result.verdict}: {result.statement} (seed {report.seed})"
        pytest.fail(f"{heading}\n{result.evidence}", pytrace=False)
    return result
