"""Check and parse the keys of one claim."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from properties.claims.claim import Claim
from properties.claims.domains import narrowed
from properties.claims.subjects import SUBJECTS
from properties.core.errors import InputError
from properties.core.results import Json
from properties.formulas.expressions import ONE, Call, Expression, Name, Relation
from properties.formulas.functions import FUNCTIONS
from properties.formulas.syntax import Source, suggestion
from properties.formulas.vocabulary import PARAMETERS, Range

MAX_ASSUMPTIONS = 40
_TEXT_KEYS = ("id", "statement", "over", "source", "expect", "note", "skip")
_UNPARSED = Relation(ONE, "==", ONE)


def read_claim(table: object, place: str) -> Claim:
    """Check and parse one [[claim]] table."""
    table = _checked(table, place)
    over = table.get("over", "numbers")
    subject = SUBJECTS[over]
    if "skip" in table:
        return Claim(table["id"], over, subject, _UNPARSED, "", (), {}, table, place)
    statement = Source(table["statement"], f"{place}, statement", subject.computed)
    relation, hidden = statement.statement()
    if hidden:
        relation = replace(relation, right=relation.right.rewrite(_at_least_one))
    sources = [
        Source(text, f"{place}, assumption {number}", subject.computed)
        for number, text in enumerate(table.get("assume", ()), 1)
    ]
    assumed = [(source, assumption) for source in sources for assumption in source.relations()]
    ranges = {**PARAMETERS, **subject.parameters}
    _reject_typos(statement, sources, [*ranges, *subject.computed], over)
    names = {name for source in (statement, *sources) for name in source.columns}
    parameters = {name: ranges.get(name, Range()) for name in sorted(names - set(subject.computed))}
    for _, assumption in assumed:
        if (name := _declared_integer(assumption)) in parameters:
            parameters[name] = parameters[name].whole
    for source, assumption in assumed:
        parameters = narrowed(parameters, assumption)
        for name in (name for name in parameters if parameters[name].is_empty):
            usual = f" The usual range is {ranges[name].describe(name)}." if name in ranges else ""
            source.fail(f"no value of {name} satisfies the assumptions.{usual}", 0)
    assumptions = tuple(assumption for _, assumption in assumed)
    return Claim(
        table["id"],
        over,
        subject,
        relation,
        hidden,
        assumptions,
        parameters,
        table,
        place,
        frozenset({"beta", "C"}),
    )


def _checked(table: object, place: str) -> Json:
    if not isinstance(table, dict):
        raise InputError(f"{place}: a claim is a table with an id and a statement")
    for key in _TEXT_KEYS:
        if not isinstance(table.get(key, ""), str):
            raise InputError(f"{place}: {key} must be text in quotes")
    over = table.get("over", "numbers")
    if over not in SUBJECTS:
        raise InputError(f"{place}: over must be one of {', '.join(SUBJECTS)}, not {over!r}")
    keys = (*_TEXT_KEYS, "assume", *SUBJECTS[over].settings)
    for key in (key for key in table if key not in keys):
        advice = suggestion(str(key), keys) or f" The keys: {', '.join(keys)}."
        raise InputError(f"{place}: unknown key {key!r} in a claim over {over}.{advice}")
    for key in ("id", "statement"):
        if not table.get(key, "").strip():
            raise InputError(f"{place}: the claim has no {key}")
    if table.get("expect", "refuted") != "refuted":
        raise InputError(f'{place}: expect can only be "refuted", not {table["expect"]!r}')
    assume = table.get("assume", [])
    assume = [assume] if isinstance(assume, str) else assume
    if not isinstance(assume, list | tuple) or not all(isinstance(text, str) for text in assume):
        raise InputError(f'{place}: assume must be a list of comparisons, such as ["n >= d"]')
    if len(assume) > MAX_ASSUMPTIONS:
        raise InputError(f"{place}: a claim has at most {MAX_ASSUMPTIONS} assumptions")
    return table | ({"assume": list(assume)} if "assume" in table else {})


def _at_least_one(part: Expression) -> Expression:
    entry = FUNCTIONS.get(part.function) if isinstance(part, Call) else None
    return Call("max", (ONE, part)) if entry and entry.logarithm else part


def _declared_integer(assumption: Relation) -> str:
    """The j of `j == floor(j)`, or else the empty text."""
    for side in (assumption.left, assumption.right):
        rounded = {Call("floor", (side,)), Call("ceil", (side,))}
        is_rounded = not rounded.isdisjoint((assumption.left, assumption.right))
        if isinstance(side, Name) and assumption.operator == "==" and is_rounded:
            return side.name
    return ""


def _reject_typos(
    statement: Source, assumptions: Sequence[Source], known: Sequence[str], over: str
) -> None:
    uses = Counter(name for source in assumptions for name in source.columns)
    for source in (statement, *assumptions):
        for name, column in source.columns.items():
            if name in known:
                continue
            advice = suggestion(name, [*known, *statement.columns, *uses])
            if not uses[name]:
                homes = [home for home, subject in SUBJECTS.items() if name in subject.computed]
                if homes:
                    advice = f' It has a value with over = "{homes[0]}", not over {over}.'
                remedy = f' A new parameter needs a bound in assume, such as "{name} > 0".'
                source.fail(f"unknown name {name!r}, a likely typo.{advice}{remedy}", column)
            if advice and len(name) > 2 and uses[name] == 1 and name not in statement.columns:
                source.fail(f"{name!r} is used nowhere else, a likely typo.{advice}", column)
