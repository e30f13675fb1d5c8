"""Gather the outcomes of the steps of one display into its result."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from properties.claims.marked import source_of
from properties.claims.survey import reasons
from properties.claims.survey.judging import JudgedStep
from properties.claims.survey.reading import USUAL, StepReading
from properties.core.results import Json, Result, Verdict
from properties.core.text import counted
from properties.drafts.sentences import Display
from properties.logic.ranges import PARAMETERS

_OF_WITNESS = ("values", "direction", "law", "sequences", "functions", "interpolated")


def result_of(id: str, display: Display, outcomes: Sequence[JudgedStep]) -> Result:
    """A display is never refuted, and is proved only if all its steps are."""
    judged = [outcome for outcome in outcomes if outcome.result]
    failed = [outcome for outcome in judged if outcome.fails]
    steps = [_step(display, outcome) for outcome in outcomes]
    details: Json = {"steps": steps}
    lines = [line for step in steps for line in _lines(step, len(display.formula.steps) > 1)]
    if not judged:
        verdict, details["reason"] = (
            Verdict.SKIPPED,
            outcomes[0].reason if outcomes else _why_no_claim(display),
        )
        lines = lines or [display.piece.problem or details["reason"]]
    else:
        first = (
            failed or [o for o in judged if o.result and "plot" in o.result.details] or judged
        )[0]
        assert first.result and first.reading.claim
        is_proved = all(step["verdict"] == "proved" for step in steps)
        verdict = (
            Verdict.UNDECIDED if failed else Verdict.PROVED if is_proved else Verdict.SUPPORTED
        )
        details |= first.reading.claim.reading | {
            "reading": steps[outcomes.index(first)]["reading"]
        }
        details |= {"plot": first.result.details["plot"]} if "plot" in first.result.details else {}
        for key in ("proof", "certificates", "smtlib"):
            if found := [x for o in judged if o.result for x in o.result.details.get(key, ())]:
                details[key] = found
        if len(judged) < len(outcomes):
            lines.insert(
                0, f"{len(judged)} of its {counted(len(outcomes), 'step')} could be judged"
            )
    if failed:
        step = steps[outcomes.index(failed[0])]
        details |= {
            "counterexample": step["counterexample"],
            "mark": _mark(display, failed[0].reading),
        }
        lines += [
            "The text may hold a condition that was missed. If not, this mark pins the claim:",
            details["mark"],
        ]
    piece = display.piece
    return Result(
        id,
        verdict,
        "\n".join(lines),
        None,
        piece.written.strip(),
        source_of(piece),
        details=details,
    )


def _why_no_claim(display: Display) -> str:
    if display.piece.problem:
        return "a macro or a bracket that cannot be followed"
    return reasons.NO_CLAIM if display.formula.steps else reasons.NO_COMPARISON


def _number(display: Display, reading: StepReading) -> int:
    return display.formula.steps.index(reading.step) + 1


def _step(display: Display, outcome: JudgedStep) -> Json:
    reading, result = outcome.reading, outcome.result
    line = display.piece.first.line + display.piece.text.count("\n", 0, reading.step.at)
    found: Json = {
        "step": f"step {_number(display, reading)} (line {line})",
        "line": line,
        "statement": reading.step.text,
    }
    if not result:
        return found | {
            "verdict": "skipped",
            "evidence": outcome.cause or outcome.reason,
            "reason": outcome.reason,
        }
    found |= {"verdict": result.verdict.value, "evidence": result.evidence}
    found |= {"needs": outcome.cause} if outcome.cause else {}
    found["reading"] = "\n".join(_reading(display, reading))
    if witness := result.witness:
        counterexample = {key: witness[key] for key in _OF_WITNESS if key in witness}
        found |= {"verdict": "undecided", "counterexample": counterexample | {"line": line}}
    return found


def _reading(display: Display, reading: StepReading) -> Iterator[str]:
    assert reading.claim
    yield reading.claim.reading["reading"]
    for fact in sorted(reading.facts, key=lambda fact: (fact.file, fact.line)):
        file = "" if fact.file == display.piece.first.file.path else f"{Path(fact.file).name}, "
        yield f"from {file}line {fact.line}: {fact.text}"
    yield from (f"{name} stands for {part}" for name, part in reading.stand_ins.items())


def _lines(step: Json, is_chain: bool) -> Iterator[str]:
    fails = "counterexample" in step
    if is_chain:
        yield f"{step['step']} {'fails as read' if fails else 'is ' + step['verdict']}"
    evidence = ("it fails as read, " if fails and not is_chain else "") + step["evidence"]
    for line in (*evidence.splitlines(), *step.get("reading", "").splitlines()):
        yield "  " * is_chain + line


def _mark(display: Display, reading: StepReading) -> str:
    """A comment with which the display is read in the same way, and so is refuted."""
    claim, formula = reading.written, display.formula
    assert claim
    is_whole = len(formula.steps) == 1 and not formula.conditions and not formula.remarks
    items = [] if is_whole else [f"step: {_number(display, reading)}"]
    items += [f"let {text}" for text in claim.table["let"]]
    items += [text for text in claim.table["assume"] if text.strip("$") not in formula.conditions]
    ranged = frozenset[str]().union(*(a.names for a in claim.assumptions if len(a.names) == 1))
    for name, span in claim.parameters.items():
        # A mark has other usual ranges than a survey, and takes a name with none for a typo.
        is_usual = name in PARAMETERS and PARAMETERS[name] == USUAL.get(name)
        is_plain = name in ranged and name not in {*PARAMETERS, *"NMTK"} and not span.integer
        if not (is_usual or is_plain or name.startswith("|")):
            items.append(f"let {name} {'integer' if span.integer else 'real'}")
            items += [str(end) for end in span.relations(name) if name not in ranged]
    items += map(str, reading.implied)
    return f"% pacspec: {'; '.join(dict.fromkeys(items))}".rstrip()
