"""A lemma about the phases of a learner, judged on one run."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from impl.limits import LimitReached
from impl.running import Run
from properties.core.errors import InputError
from properties.formulas.exact import decide
from properties.formulas.expressions import AT_RADIUS, Call, Expression, Name, Relation
from properties.formulas.floats import approximate, slack
from properties.formulas.intervals import Undefined
from properties.formulas.label_bound import COSTLY, MEASURED, MOST_OPTIMA, NOISE
from properties.formulas.parsing.spelling import spelled
from properties.formulas.run_values import OF_PHASE, OF_RUN, Phase, phases_of, rounded
from properties.formulas.syntax import parse_lemma
from properties.learners.transcripts import report_rounding
from properties.problems.conversion import as_written
from properties.problems.noise import NoiseModel
from properties.verification.setting import Setting

FUNCTIONS = {"previous": 1, "sigma": 1, "dis": 1, "phi": 2, "phi_V": 1, AT_RADIUS: 1}
OF_PROBLEM = frozenset({*MEASURED, "sigma", "dis", "phi", AT_RADIUS})
KNOWN = OF_PROBLEM | OF_RUN | {"k", "epsilon", "delta", "d", *NOISE}
CENTERED = frozenset({"theta", AT_RADIUS, "sigma", "dis", "phi", "radius_V"})
"""These depend on which optimal hypothesis is called h*."""
EARLIER = "previous "
"""A name's value in the phase before has this in front, which no name of a user's can."""


class Lemma:
    """It must hold in every phase in which all its names have a value."""

    def __init__(self, text: str, model: NoiseModel) -> None:
        if not isinstance(text, str):
            raise InputError(f"a lemma must be a comparison in a string, not {text!r:.60}")
        self.text, self._model = text, model
        links = parse_lemma(text, KNOWN - FUNCTIONS.keys(), FUNCTIONS | {"theta": 1}, "the lemma")
        relations = [relation for premises, claimed in links for relation in (*premises, claimed)]
        parts = [part for relation in relations for part in relation.walk()]
        calls = {part.function for part in parts if isinstance(part, Call)} & FUNCTIONS.keys()
        self._names = frozenset(calls - {"previous"}).union(*(r.names for r in relations))
        self._links = [
            (
                [premise.rewrite(_without_previous) for premise in premises],
                claimed.rewrite(_without_previous),
            )
            for premises, claimed in links
        ]
        self._needed = {
            part.name if isinstance(part, Name) else part.function
            for relation in (relation.rewrite(_without_previous) for relation in relations)
            for part in relation.walk()
            if (isinstance(part, Name) and part.name in relation.names)
            or (isinstance(part, Call) and part.function.split()[-1] in FUNCTIONS)
        }
        self.noted = sorted(self._names - KNOWN)
        """The names that only a note can give a value."""
        self.is_costly = bool(self._names & {*COSTLY, "phi", "phi_V", "diam_V"})

    def judge(self, case: Setting, run: Run) -> tuple[bool, str | None]:
        """Whether the run put it to the test, and how it failed if it did.

        It fails only if it does whichever optimal hypothesis is called h*.
        """
        phases, faults = phases_of(run.transcript) or [Phase(1)], []
        centers = case.optima if self._names & CENTERED else case.optima[:1]
        with suppress(LimitReached):
            for center in centers if len(centers) <= MOST_OPTIMA else ():
                was_tested, fault = self._judge_at(center, case, run, phases)
                if fault is None:
                    return was_tested, None
                faults.append(fault)
            return bool(faults), next(iter(faults), None)
        return False, None

    def _judge_at(
        self, center: int, case: Setting, run: Run, phases: Sequence[Phase]
    ) -> tuple[bool, str | None]:
        rows, was_tested = list(self._rows(center, case, run, phases, rigorous=False)), False
        for k, values in enumerate(rows):
            for premises, relation in self._links if self._needed <= values.keys() else ():
                if not all(_seems_true(premise, values) for premise in premises):
                    continue
                margin = float(slack(relation, values))
                was_tested |= not math.isnan(margin)
                if margin < 0 or (margin == 0 and not relation.admits(0)):
                    exact = list(self._rows(center, case, run, phases[: k + 1], rigorous=True))[k]
                    with suppress(Undefined):
                        applies = all(decide(premise, exact) for premise in premises)
                        if applies and decide(relation, exact) is False:
                            return True, self._described(relation, rows[: k + 1], phases[: k + 1])
        return was_tested, None

    def _rows(
        self, center: int, case: Setting, run: Run, phases: Sequence[Phase], *, rigorous: bool
    ) -> Iterator[dict[str, Any]]:
        """The value of each name in each phase. A note hides any other name that is spelt alike."""

        def number(value: float) -> Any:
            if not rigorous or not math.isfinite(value):
                return float(value)
            error = report_rounding(float(case.epsilon))
            return Fraction(value) if value == int(value) else rounded(value, error)

        quantities = case.quantities(center)
        whole: dict[str, Any] = {
            "epsilon": rounded(float(case.epsilon)) if rigorous else float(case.epsilon),
            "delta": rounded(float(case.delta)) if rigorous else float(case.delta),
            "d": case.fast.vc_dimension,
            "labels": run.transcript.labels,
            "excess": number(run.excess or 0),
        }
        for name in self._names & {*self._model.parameters}:
            given = getattr(self._model, name)
            whole[name] = as_written(given) if rigorous else given
        if quantities:
            whole |= (quantities.enclosures if rigorous else quantities.floats)(
                self._names & OF_PROBLEM
            )
        hidden = {spelled(name) for phase in phases for name in phase.notes}
        before: dict[str, Any] = {}
        for phase in phases:
            values = whole | {"k": phase.number}
            if case.problem.domain == "finite" and self._names & OF_PHASE:
                values |= phase.values(case.problem.problem, center, self._names, rigorous=rigorous)
            values = {name: value for name, value in values.items() if name not in hidden}
            values |= {
                spelled(name): number(v) for name, v in phase.notes.items() if not math.isnan(v)
            }
            yield (before := values | {EARLIER + name: value for name, value in before.items()})

    def _described(
        self, relation: Relation, rows: Sequence[Mapping[str, Any]], phases: Sequence[Phase]
    ) -> str:
        left, right = (
            float(approximate(side, rows[-1])) for side in (relation.left, relation.right)
        )
        lines = [
            f"it fails in phase {len(rows)}: {left:.6g} {relation.operator} {right:.6g} is false"
        ]
        for values, phase in zip(rows, phases, strict=True):
            cells = {
                name: values.get(name) for name in sorted(self._names & OF_PHASE - FUNCTIONS.keys())
            }
            if report := phase.report:
                usual = {"size_V": report.candidates.sum(), "epsilon_k": report.excess}
                cells = usual | {"labels_k": report.labels} | cells
            shown = (
                f"{name} = {v:.6g}" for name, v in (cells | phase.notes).items() if v is not None
            )
            lines.append(f"phase {phase.number}: {', '.join(shown) or 'nothing was noted'}")
        return "\n".join(lines)


def _seems_true(relation: Relation, values: Mapping[str, Any]) -> bool:
    margin = float(slack(relation, values))
    return margin > 0 or (margin == 0 and relation.admits(0))


def _without_previous(part: Expression) -> Expression:
    """Turn previous(f(x)) into f(previous x)."""
    if not (isinstance(part, Call) and part.function == "previous"):
        return part
    (inner,) = part.arguments

    def earlier(piece: Expression) -> Expression:
        if isinstance(piece, Call) and piece.function.split()[-1] in FUNCTIONS:
            return Call(EARLIER + piece.function, piece.arguments)
        return piece

    return inner.substitute({name: Name(EARLIER + name) for name in inner.names}).rewrite(earlier)
