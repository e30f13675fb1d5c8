"""Check the keys of one claim, and read what it asserts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from properties.claims.claim import Claim
from properties.claims.description import describe
from properties.claims.short_names import with_short_names
from properties.claims.subjects import SUBJECTS
from properties.core.errors import InputError
from properties.core.results import Json
from properties.judging.phases import OF_PHASE
from properties.logic.ranges import PARAMETERS, Range
from properties.logic.terms import ONE, Name, Relation
from properties.reader.choices import Choice, Choices
from properties.reader.hidden_terms import floored, outside_logarithms
from properties.reader.kinds import SIGNS_OF_FIELD
from properties.reader.meaning import Vocabulary
from properties.reader.randomness import stems_in
from properties.reader.scope import suggestion
from properties.reader.spelling import plain_name
from properties.reader.statements import Statement, Step, read_statement
from properties.reader.texts import Texts
from properties.reader.variables import function_names

MAX_ASSUMPTIONS = MAX_STEPS = 40
MAX_CHOICES = 12
USUAL_CONSTANTS = frozenset({"beta", "C"})
_TEXT_KEYS = ("id", "statement", "over", "source", "expect", "note", "skip")
_LIST_KEYS = {"assume": '["n >= d"]', "let": '["t real > 0"]', "constants": '["kappa"]'}
_UNPARSED = Relation(ONE, "==", ONE)
_HOMES = {name: over for over, subject in reversed(SUBJECTS.items()) for name in subject.computed}  # type: ignore[call-overload]


def read_claim(
    table: object, place: str, unknown: str = "", usual: Mapping[str, Range] | None = None
) -> Claim:
    """Check and parse one [[claim]] table. The name `unknown` needs no declaration.

    With other `usual` ranges, no name does, and the claim is over numbers.
    """
    table = _checked(table, place)
    texts = " ".join([table["statement"], *table.get("assume", ()), *table.get("let", ())])
    if "over" in table or "skip" in table or usual:
        return _read_over(table, table.get("over", "numbers"), place, unknown, usual)
    if not SIGNS_OF_FIELD.search(texts):
        return _also_over_problems(_read_over(table, "numbers", place, unknown), unknown)
    if re.search(r"\|\s*\\mathcal\W*X", texts):
        return _read_over(table, "problems", place, unknown)
    with suppress(InputError):
        return _read_over(table, "numbers", place, unknown)
    return _read_over(table, "problems", place, unknown)


def _also_over_problems(claim: Claim, unknown: str) -> Claim:
    """θ and |H| may be any two numbers, or those of one problem."""
    if claim.hidden or not claim.parameters.keys() >= {"theta", "|H|"}:
        return claim
    with suppress(InputError):
        other = _read_over(claim.table, "problems", claim.place, unknown)
        reading = Choice("--over numbers", "--over problems"), list(other.parts)
        steps = [
            replace(step, others=(*step.others, *_counterparts(at, claim.parts, [reading])))
            for at, step in enumerate(claim.parts)
        ]
        return replace(claim, steps=tuple(steps)) if claim.steps else steps[0]
    return claim


def _read_over(
    table: Json, over: str, place: str, unknown: str, usual: Mapping[str, Range] | None = None
) -> Claim:
    blank = Claim(table["id"], over, SUBJECTS[over], _UNPARSED, "", (), {}, table, place)
    if "skip" in table:
        return blank
    is_open = usual is not None
    usual = usual or {
        **({unknown: Range()} if unknown else {}),
        **PARAMETERS,
        **blank.subject.parameters,
    }
    read = partial(
        _read, blank, Vocabulary(blank.subject.computed, usual, _HOMES, _own_phase, is_open)
    )
    choices, readings, refusal = Choices(), dict[Choice | None, list[Claim]](), None
    try:
        readings[None] = read(choices)
    except InputError as error:
        refusal = error
    if len(choices.met) > MAX_CHOICES:
        raise InputError(f"{place}: more than {MAX_CHOICES} places have two readings")
    for choice in choices.met:
        with suppress(InputError):
            readings[choice] = read(Choices([choice]))
    if refusal and len(readings) != 1:
        raise refusal
    if len(readable := [choice for choice in readings if choice]) > 1:
        # ‖x‖² ≤ G² and ‖y‖² ≤ D² bound ⟨x, y⟩ by GD only if both are positive.
        firsts, seconds = zip(*((choice.first, choice.second) for choice in readable), strict=True)
        with suppress(InputError):
            readings[Choice(", ".join(firsts), ", ".join(seconds))] = read(Choices(readable))
    steps, *_ = readings.values()
    others = [
        (choice, other) for choice, other in readings.items() if choice and other is not steps
    ]
    steps = [
        replace(step, others=tuple(_counterparts(at, steps, others)), doubts=tuple(choices.doubts))
        for at, step in enumerate(steps)
    ]
    return steps[0] if len(steps) == 1 else replace(steps[0], steps=tuple(steps), step="")


def _counterparts(
    at: int, steps: Sequence[Claim], others: Sequence[tuple[Choice, list[Claim]]]
) -> Iterator[tuple[Choice, Claim]]:
    """What each other reading makes of one step. If it has other steps, all of them count."""
    own = steps[at]
    for choice, reading in others:
        for other in [reading[at]] if len(reading) == len(steps) else reading:
            is_kept = len(reading) > len(steps) and any(_says_the_same(other, s) for s in steps)
            if not (is_kept or _says_the_same(other, own)):
                yield choice, other


def _says_the_same(one: Claim, other: Claim) -> bool:
    return (one.relation, one.domain) == (other.relation, other.domain)


def _read(blank: Claim, vocabulary: Vocabulary, choices: Choices) -> list[Claim]:
    statement = read_statement(blank.table, blank.place, vocabulary, choices)
    if len(statement.steps) > MAX_STEPS:
        raise InputError(f"{blank.place}: a chain has at most {MAX_STEPS} steps")
    steps = [with_short_names(_claim_of(step, statement, blank)) for step in statement.steps]
    if blank.over != "numbers" and any(
        function_names(s.relation, *s.assumptions, *s.general) for s in steps
    ):
        raise InputError(f"{blank.place}: a sequence with no definition needs a claim over numbers")
    if blank.over != "numbers" and any(step.general for step in steps):
        cause = "a condition about all values of a number needs a claim over numbers"
        raise InputError(f"{blank.place}: {cause}")
    reading = describe(steps)
    return [replace(step, reading=reading) for step in steps]


def _claim_of(step: Step, statement: Statement, blank: Claim) -> Claim:
    bound, domain, texts = step.bound, step.domain, statement.texts
    relation, right = bound.relation, bound.relation.right
    if bound.takes_floor:
        relation = Relation(relation.left, "<=", floored(right, domain, blank.subject.computed))
    is_floored = right != relation.right
    taken = {*statement.computed, *blank.subject.parameters, *texts.scope.declared}
    if "vc" in statement.computed and "d" not in taken.union(
        *(a.names for a in domain.assumptions)
    ):
        relation = relation.substitute({"d": Name("vc")})
    names = relation.names.union(*(term.names for term in (*domain.assumptions, *domain.general)))
    constants = _constants(blank.table, statement, blank.place)
    if bound.hidden and constants is USUAL_CONSTANTS and set() < relation.names <= constants:
        readings = (
            f"{word} among the constants"
            for word in ("no name", " and ".join(sorted(relation.names)))
        )
        constants = (
            constants
            if step.comparison.source.takes_second(step.comparison.at, *readings)
            else frozenset()
        )
    said = stems_in([*texts.assumed.declarations, *texts.declared.declarations], ["constant"])
    constants |= said & domain.parameters.keys() if bound.hidden else set()
    for name in sorted(said & {"c", "C"}) if not (bound.hidden or relation.calls("E")) else ():
        texts.fail_at(
            name, f"if only some {name} is meant, hide it in O(…), or find it with --best"
        )
    parameters = {name: span for name, span in domain.parameters.items() if name in names}
    bounded = {
        a.left.name
        for r in domain.assumptions
        for a in (r, r.mirrored)
        if isinstance(a.left, Name) and not a.right.names
    }
    written = bounded | {*map(str, texts.assumed.types), *texts.scope.declared}
    return replace(
        blank,
        relation=relation,
        hidden=bound.hidden,
        assumptions=domain.assumptions,
        general=domain.general,
        parameters=parameters,
        constants=constants,
        members={
            name: kind for name, kind in sorted((texts.scope.kinds or {}).items()) if name in names
        },
        defaulted=frozenset(parameters.keys() & PARAMETERS.keys() - written),
        logarithmic=outside_logarithms(right) & parameters.keys() - constants,
        unfloored=right if is_floored else None,
        step=_step_name(step, blank.table.get("line")),
    )


def _step_name(step: Step, line: int | None) -> str:
    link, role = step.comparison, step.bound.role
    name, half = f"step {step.number}" if step.number else "", f"the {role}" if role else ""
    if step.number:
        places = [f"line {line + link.source.line_of(link.at)}"] if line else []
        places += link.source.labels_at(link.at)
        name += f" ({', '.join(places)})" if places else ""
    return " of ".join(filter(None, (half, name)))


def _own_phase(texts: Texts, relations: Sequence[Relation]) -> list[str]:
    """Over runs, k is the phase, unless the claim makes it a number of its own."""
    parts = (part for relation in relations for part in relation.walk())
    has_phases = any(getattr(p, "name", getattr(p, "function", "")) in OF_PHASE for p in parts)
    is_fixed = any(r.operator == "==" and Name("k") in (r.left, r.right) for r in relations[1:])
    return ["k"] * (Name("k") in texts.declared.subjects or (is_fixed and not has_phases))


def _constants(table: Json, statement: Statement, place: str) -> frozenset[str]:
    """Over runs the key may instead name the learner's constants, in one word."""
    texts, computed = statement.texts, statement.computed
    listed = table["constants"] if isinstance(table.get("constants"), list) else None
    if listed is None and not texts.scope.constants:
        return USUAL_CONSTANTS
    names = {plain_name(name) for name in listed or ()} | texts.scope.constants
    known = [*(name for step in statement.steps for name in step.domain.parameters), *computed]
    for name in sorted(names - {*known}):
        raise InputError(f"{place}, constants: the claim has no {name!r}.{suggestion(name, known)}")
    for name in sorted(names & computed - USUAL_CONSTANTS):
        raise InputError(f"{place}, constants: {name} is computed. Assume {name} <= C instead")
    return frozenset(names)


def _checked(table: object, place: str) -> Json:
    if not isinstance(table, dict):
        raise InputError(f"{place}: a claim is a table with an id and a statement")
    for key in _TEXT_KEYS:
        if not isinstance(table.get(key, ""), str):
            raise InputError(f"{place}: {key} must be text in quotes")
    over = table.get("over", "numbers")
    if over not in SUBJECTS:
        raise InputError(f"{place}: over must be one of {', '.join(SUBJECTS)}, not {over!r}")
    keys = (*_TEXT_KEYS, *_LIST_KEYS, "line", *SUBJECTS[over].settings)
    for key in (key for key in table if key not in keys):
        advice = suggestion(str(key), keys) or f" The keys: {', '.join(keys)}."
        raise InputError(f"{place}: unknown key {key!r} in a claim over {over}.{advice}")
    for key in ("id", "statement"):
        if not table.get(key, "").strip():
            raise InputError(f"{place}: the claim has no {key}")
    if table.get("expect", "refuted") != "refuted":
        raise InputError(f'{place}: expect can only be "refuted", not {table["expect"]!r}')
    if type(table.get("line", 1)) is not int:
        raise InputError(f"{place}: line must be the number of a line")
    lists = {}
    for key in (key for key in _LIST_KEYS if key in table):
        if isinstance(texts := table[key], str) and key in SUBJECTS[over].settings:
            continue
        texts = [texts] if isinstance(texts, str) else texts
        if not isinstance(texts, list | tuple) or not all(isinstance(t, str) for t in texts):
            noun = {"assume": "comparisons", "let": "declarations"}.get(key, "names")
            raise InputError(f"{place}: {key} must be a list of {noun}, such as {_LIST_KEYS[key]}")
        if len(texts) > MAX_ASSUMPTIONS:
            raise InputError(f"{place}: a claim has at most {MAX_ASSUMPTIONS} assumptions")
        lists[key] = list(texts)
    return table | lists
