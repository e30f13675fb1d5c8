"""Judge one run: its accuracy, its labels, or a comparison that must hold in each of its phases.

Floats only propose a failure. Exact arithmetic or an enclosure confirms it, on a problem of any
size, and with room for the learner's own rounding.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, TypeGuard

from impl.answers import Scoring
from impl.assumption import Assumption
from impl.limits import LimitReached
from impl.running import Run
from properties.core.errors import InputError
from properties.core.text import counted
from properties.core.tolerances import PROMISE_SLACK, SOLVER_GAP
from properties.judging.phases import OF_PHASE, OF_RUN, Phase, phases_of
from properties.judging.values import EARLIER, MEASURED, OF_PROBLEM, Case, Values
from properties.learners.transcripts import is_inaccurate, report_rounding
from properties.logic.intervals import Imprecise, Undefined, between, bounds
from properties.logic.problems import (
    CANDIDATES,
    EARLIER_CANDIDATES,
    as_proposition,
    has_field_terms,
)
from properties.logic.symbols import AT_RADIUS
from properties.logic.terms import Call, Name, Relation, Term
from properties.models.evaluation import PROBLEM
from properties.models.exact import decide, enclose
from properties.models.floats import approximate, slack
from properties.problems.conversion import as_written
from properties.problems.noise import NOISE_MODELS
from properties.reader.syntax import parse_formula, parse_lemma

NOISE = tuple(dict.fromkeys(name for model in NOISE_MODELS.values() for name in model.parameters))
FUNCTIONS = {"previous": 1, "sigma": 1, "dis": 1, "phi": 2, "phi_V": 1, AT_RADIUS: 1}
KNOWN = OF_PROBLEM | OF_RUN | {"k", "epsilon", "delta", "d", PROBLEM, *NOISE}
COSTLY = frozenset({"sigma", "theta_sup", "vc", "star", "phi", "phi_V", "diam_V", PROBLEM})
MOST_OPTIMA = 16
"""Any optimal hypothesis may be called h*. With more of them, a failure cannot be confirmed."""
NEAR = 10 * float(SOLVER_GAP)
"""Floats do not decide between two sides this close."""

Constants = Mapping[str, Fraction]
Link = tuple[Sequence[Relation], Relation]
"""A comparison, after its premises."""


class Judgement(NamedTuple):
    """What one run shows about one promise. A run that does not put it to the test has none."""

    fault: str | None = None
    """How it certainly failed."""
    is_close: bool = False
    """Whether it may have failed, but by no more than rounding."""


HOLDS, TOO_CLOSE = Judgement(), Judgement(is_close=True)


def judge_accuracy(case: Case, run: Run, scoring: Scoring) -> Judgement:
    """Whether the excess error of a run's answer is at most ε."""
    assert run.excess is not None
    excess, epsilon = run.excess, float(case.epsilon)
    if case.exact_table:
        exact = case.exact_excess(run.answer, scoring)
        rounding = Fraction(0 if scoring.kind == "hypothesis" else report_rounding(epsilon))
        holds, fails = exact <= case.epsilon, exact > case.epsilon * (1 + PROMISE_SLACK) + rounding
        excess = float(exact)
    else:
        holds, fails = excess <= epsilon, is_inaccurate(case.problem.problem, run, epsilon)
    if not fails:
        return HOLDS if holds else TOO_CLOSE
    answer = f"hypothesis {run.answer}" if scoring.kind == "hypothesis" else f"a {scoring.kind}"
    answer = answer if case.problem.domain == "finite" else "a halfspace"
    return Judgement(f"it returned {answer}, with excess error {excess:.6g}")


class LabelBound:
    """A formula for a number of labels. `given` has the values of further names."""

    def __init__(self, text: str, model: Assumption, given: Constants | None = None) -> None:
        if not isinstance(text, str):
            raise InputError(f"the label bound must be a formula in a string, not {text!r:.60}")
        self.text = text
        self._formula = parse_formula(
            text,
            ("epsilon", "delta", "d", *MEASURED, *NOISE, "abstention", *(given or ())),
            "the label bound",
            functions={"sigma": 1, "theta": 1},
            if_hidden="no run can refute a label bound with hidden constants: write the "
            'constants out, or audit it as a claim with over = "runs"',
        )
        self.names = _names_in([self._formula])
        self.is_costly = bool(self.names & COSTLY)
        self._given = {**_parameters_of(model), **(given or {})}
        for name in sorted(self.names.intersection(NOISE) - self._given.keys()):
            raise InputError(f"the label bound uses {name}, which the model {model} lacks")

    def at(self, case: Case, run: Run | None = None) -> float:
        """A number that its value does not exceed, or NaN if it has no value here."""
        if "abstention" in self.names:
            if run is None or run.excess is None:
                return math.nan
            return self._upper_end(case, case.of_run(run, rigorous=True))
        if (key := (self.text, case.epsilon, case.delta, *self._given.items())) not in case.memo:
            case.memo[key] = self._upper_end(case, {})
        return float(case.memo[key])

    def judge(self, case: Case, run: Run, *, certain: bool = False) -> Judgement | None:
        """With `certain`, labels that the bound admits only for its rounding are too close."""
        labels, most = run.transcript.labels, self.at(case, run)
        if math.isnan(most):
            return None
        if labels > most:
            return Judgement(self.describe(labels, most))
        if not certain:
            return HOLDS
        claim = Relation(Name("labels"), "<=", self._formula)
        return Lemma([((), claim)], self._given).judge(case, run, certain=True)

    @staticmethod
    def describe(labels: int, bound: float) -> str:
        return f"it bought {counted(labels, 'label')}, and the bound is {bound:,.8g}"

    def _upper_end(self, case: Case, of_run: Values) -> float:
        centers, ends = case.centers(self.names), [0.0]
        if len(centers) > MOST_OPTIMA:
            return math.nan
        try:
            for center in centers:
                values = case.before_a_run(self.names, self._given, center, rigorous=True)
                value = enclose(self._formula, values | of_run | _widened(case), 256)
                high = value if isinstance(value, float) else bounds(value)[1]
                ends.append(math.inf if high is None or high > 1e300 else float(max(high, 0)))
        except (LimitReached, ValueError, Undefined, Imprecise):
            return math.nan
        # Above 2⁵³ the conversion may have rounded down past a whole number.
        return max(ends) if max(ends) < 2**53 else math.nextafter(max(ends), math.inf)


class Lemma:
    """Comparisons that must hold in every phase in which all their names have a value.

    With `reads_notes`, a number that the learner noted hides any other name that is spelt alike.
    """

    def __init__(
        self, links: Sequence[Link], given: Constants, *, reads_notes: bool = False
    ) -> None:
        self._given, self._reads_notes = given, reads_notes
        self.names = _names_in(_relations_in(links)).difference(given)
        self._links = [
            ([p.rewrite(_without_previous) for p in premises], claimed.rewrite(_without_previous))
            for premises, claimed in links
        ]
        self._needed = _names_in(_relations_in(self._links))
        self.noted = sorted(self.names - KNOWN)
        """The names that only a note can give a value."""
        self.is_costly = bool(self.names & COSTLY)

    @classmethod
    def read(cls, text: str, model: Assumption, given: Constants | None = None) -> "Lemma":
        if not isinstance(text, str):
            raise InputError(f"a lemma must be a comparison in a string, not {text!r:.60}")
        names = KNOWN.union(given or ()) - FUNCTIONS.keys()
        links = parse_lemma(text, names, FUNCTIONS | {"theta": 1}, "the lemma")
        return cls(links, {**_parameters_of(model), **(given or {})}, reads_notes=True)

    def judge(self, case: Case, run: Run, *, certain: bool = False) -> Judgement | None:
        """It fails only if it does whichever optimal hypothesis is called h*.

        With `certain`, floats are not trusted to say that it holds either.
        """
        centers, failed = case.centers(self.names), []
        with suppress(LimitReached):
            for center in centers[:MOST_OPTIMA]:
                found = self._judge_at(center, case, run, certain)
                if found is None or found.fault is None:
                    return found
                failed.append(found)
        return failed[0] if len(failed) == len(centers) else None

    def moments(self, case: Case, run: Run) -> list[Values]:
        """The values in floats, in each phase that gives one to all the names."""
        rows = self._rows(case.centers(self.names)[0], case, run, self._phases(run), rigorous=False)
        return [values for values in rows if self._needed <= values.keys()]

    def _judge_at(self, center: int, case: Case, run: Run, certain: bool) -> Judgement | None:
        phases, found = self._phases(run), None
        rows = self._rows(center, case, run, phases, rigorous=False)
        for k, values in enumerate(rows, start=1):
            for premises, relation in self._links if self._needed <= values.keys() else ():
                if not certain:
                    if not all(_may_hold(premise, values) for premise in premises):
                        continue
                    if math.isnan(margin := float(slack(relation, values))):
                        continue
                    found = found or HOLDS
                    if margin >= (0 if relation.admits(0) else NEAR):
                        continue
                exact = self._rows(center, case, run, phases[:k], rigorous=True)[-1]
                with suppress(Undefined):
                    applies = [decide(premise, exact) for premise in premises]
                    if False in applies:
                        continue
                    if truth := decide(relation, exact):
                        found = found or HOLDS
                    elif truth is False and all(applies) and _fails_clearly(relation, exact, case):
                        return Judgement(self._described(relation, rows[:k], phases[:k]))
                    else:
                        found = TOO_CLOSE
        return found

    def _phases(self, run: Run) -> list[Phase]:
        """A claim about the whole run is judged once."""
        by_phase = self._reads_notes or self.names & {*OF_PHASE, "k"}
        phases = phases_of(run.transcript) if by_phase else []
        if not self._reads_notes:
            phases = [Phase(phase.number, phase.report) for phase in phases if phase.report]
        return phases or [Phase(1)]

    def _rows(
        self, center: int, case: Case, run: Run, phases: Sequence[Phase], *, rigorous: bool
    ) -> list[Values]:
        whole = case.before_a_run(self.names, self._given, center, rigorous=rigorous)
        whole = case.of_run(run, rigorous=rigorous) | whole
        return list(case.in_phases(whole, phases, self.names, center, rigorous=rigorous))

    def _described(self, relation: Relation, rows: list[Values], phases: Sequence[Phase]) -> str:
        left, right = (float(approximate(s, rows[-1])) for s in (relation.left, relation.right))
        digits = next((n for n in (6, 12) if f"{left:.{n}g}" != f"{right:.{n}g}"), 6)
        sides = f"{left:.{digits}g} {relation.operator} {right:.{digits}g} is false"
        sides = sides if as_proposition(relation) == relation else "it is false"
        of_case = sorted(self.names & {*MEASURED, "d", "labels", "excess", "abstention"})
        known = [f"{name} = {rows[-1][name]:.6g}" for name in of_case if name in rows[-1]]
        sides += f", where {', '.join(known)}" if known else ""
        if not any(phase.report or phase.notes for phase in phases):
            return sides
        lines = [f"it fails in phase {len(rows)}: {sides}"]
        for values, phase in zip(rows, phases, strict=True):
            numbers = self.names & OF_PHASE - {*FUNCTIONS, CANDIDATES, EARLIER_CANDIDATES}
            cells = {n: values.get(n) for n in sorted(numbers)}
            if report := phase.report:
                usual = {"size_V": report.candidates.sum(), "epsilon_k": report.excess}
                cells = usual | {"labels_k": report.labels} | cells
            shown = (f"{n} = {v:.6g}" for n, v in (cells | phase.notes).items() if v is not None)
            lines.append(f"phase {phase.number}: {', '.join(shown) or 'nothing was noted'}")
        return "\n".join(lines)


def _parameters_of(model: Assumption) -> dict[str, Fraction]:
    values = {name: getattr(model, name, None) for name in NOISE}
    return {name: as_written(value) for name, value in values.items() if value is not None}


def _widened(case: Case) -> Values:
    """ε and δ as a learner's floats may have them: under a ceiling, that can make a whole label."""
    exact = {"epsilon": case.epsilon, "delta": case.delta}
    return {
        name: between(value * (1 - PROMISE_SLACK), value * (1 + PROMISE_SLACK))
        for name, value in exact.items()
    }


def _fails_clearly(relation: Relation, exact: Values, case: Case) -> bool:
    """Given that it fails. A strict comparison may fail by a tie, which has no room to give."""
    # A note may have taken the name of ε or δ.
    widened = {n: value for n, value in _widened(case).items() if exact.get(n) == getattr(case, n)}
    return not relation.admits(0) or decide(relation, exact | widened) is False


def _may_hold(relation: Relation, values: Mapping[str, Any]) -> bool:
    margin = float(slack(relation, values))
    return margin >= -NEAR if relation.admits(0) else margin > 0


def _relations_in(links: Sequence[Link]) -> list[Relation]:
    return [relation for premises, claimed in links for relation in (*premises, claimed)]


def _names_in(formulas: Iterable[Term | Relation]) -> frozenset[str]:
    """The free names, and the functions whose values come from the case."""
    return frozenset(
        name
        for formula in formulas
        for name in (
            *formula.names,
            *(p.function for p in formula.walk() if _is_computed(p)),
            *[PROBLEM] * has_field_terms(formula),
        )
    )


def _is_computed(part: Term) -> TypeGuard[Call]:
    return isinstance(part, Call) and part.function.split()[-1] in FUNCTIONS.keys() - {"previous"}


def _without_previous(part: Term) -> Term:
    """Turn previous(f(x)) into f(previous x)."""
    if not (isinstance(part, Call) and part.function == "previous"):
        return part
    (inner,) = part.arguments

    def earlier(piece: Term) -> Term:
        return Call(EARLIER + piece.function, piece.arguments) if _is_computed(piece) else piece

    names = {name: Name(EARLIER + name) for name in inner.names}
    return inner.substitute(names | {CANDIDATES: Name(EARLIER_CANDIDATES)}).rewrite(earlier)
