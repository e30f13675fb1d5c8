"""Check the keys of one claim, and read what it asserts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from properties.claims.claim import Claim
from properties.claims.domains import Domain
from properties.claims.language.definitions import Definitions
from properties.claims.language.description import describe
from properties.claims.language.hidden_terms import bounds_of, floored, outside_logarithms
from properties.claims.language.sequences import apart
from properties.claims.language.texts import Texts, read_texts
from properties.claims.language.variables import narrowed_by, variables_of
from properties.claims.subjects import SUBJECTS
from properties.core.errors import InputError
from properties.core.results import Json
from properties.formulas.expressions import ONE, Call, Name, Relation, call
from properties.formulas.parsing.clauses import Comparison
from properties.formulas.parsing.scope import suggestion
from properties.formulas.parsing.spelling import plain_name
from properties.formulas.syntax import explicit
from properties.formulas.vocabulary import PARAMETERS, Range
from properties.judging.phases import OF_PHASE

MAX_ASSUMPTIONS = MAX_STEPS = 40
USUAL_CONSTANTS = frozenset({"beta", "C"})
_TEXT_KEYS = ("id", "statement", "over", "source", "expect", "note", "skip")
_LIST_KEYS = {"assume": '["n >= d"]', "let": '["t real > 0"]', "constants": '["kappa"]'}
_UNPARSED = Relation(ONE, "==", ONE)


def read_claim(table: object, place: str, unknown: str = "") -> Claim:
    """Check and parse one [[claim]] table. The name `unknown` needs no declaration."""
    table = _checked(table, place)
    over = table.get("over", "numbers")
    blank = Claim(table["id"], over, SUBJECTS[over], _UNPARSED, "", (), {}, table, place)
    if "skip" in table:
        return blank
    usual = {**({unknown: Range()} if unknown else {}), **PARAMETERS, **blank.subject.parameters}
    texts = read_texts(table, place, blank.subject.computed, usual)
    own = texts.scope.functions.keys() - blank.subject.computed.keys()
    definitions = Definitions(
        texts.declared.comparisons,
        texts.assumed.comparisons,
        own,
        [link.comparison.relation for link in texts.links],
    )
    links = [definitions.into(link.comparison) for link in texts.links]
    premises = [[definitions.into(premise) for premise in link.premises] for link in texts.links]
    asserted = [link.relation for link in links]
    conditions, sequences = apart([*definitions.rest, *_whole(texts)], asserted, texts.statement)
    conditions = [replace(c, relation=explicit(c)) for c in conditions]
    assumed = [condition.relation for condition in conditions]
    computed = _computed(blank, texts, definitions, [*asserted, *assumed])
    variables = variables_of(texts, asserted, [*assumed, *sequences], usual, computed)
    domain = Domain(narrowed_by(variables.ranges, conditions), tuple(assumed), tuple(sequences))
    if over != "numbers" and any(r.terms for r in (*asserted, *assumed, *sequences)):
        raise InputError(f"{place}: a sequence with no definition needs a claim over numbers")
    blank = replace(
        blank,
        constants=_constants(table, texts, domain, computed, place),
        sequences=domain.sequences,
        defaulted=variables.defaulted,
    )
    steps = [
        step
        for number, (link, more) in enumerate(zip(links, premises, strict=True), 1)
        for step in _steps(blank, link, more, domain, number if len(links) > 1 else 0)
    ]
    if len(steps) > MAX_STEPS:
        raise InputError(f"{place}: a chain has at most {MAX_STEPS} steps")
    reading = describe(steps, domain, any(step.unfloored for step in steps))
    steps = [replace(step, reading=reading) for step in steps]
    return steps[0] if len(steps) == 1 else replace(steps[0], steps=tuple(steps), step="")


def _steps(
    blank: Claim, link: Comparison, premises: Sequence[Comparison], domain: Domain, number: int
) -> Iterator[Claim]:
    domain = domain.given(*map(explicit, premises))
    for bound in bounds_of(link, domain):
        relation, right = bound.relation, bound.relation.right
        if bound.hidden and bound.takes_floor:
            relation = replace(relation, right=floored(right, domain, blank.subject.computed))
        names = relation.names.union(*(r.names for r in (*domain.assumptions, *domain.sequences)))
        is_tilde = "tilde" in link.source.typed.replace("Otilde", "")
        inside = {*outside_logarithms(right)} & domain.parameters.keys() - blank.constants
        yield replace(
            blank,
            relation=relation,
            hidden=bound.hidden,
            assumptions=domain.assumptions,
            parameters={name: span for name, span in domain.parameters.items() if name in names},
            logarithmic=frozenset(inside if is_tilde else ()),
            unfloored=right if right != relation.right else None,
            is_one_sided=bound.is_one_sided,
            step=_step_name(link, number, bound.role, blank.table.get("line")),
        )


def _step_name(link: Comparison, number: int, role: str, line: int | None) -> str:
    step, half = f"step {number}" if number else "", f"the {role} bound" if role else ""
    if number:
        places = [f"line {line + link.source.line_of(link.at)}"] if line else []
        places += link.source.labels_at(link.at)
        step += f" ({', '.join(places)})" if places else ""
    return " of ".join(filter(None, (half, step)))


def _whole(texts: Texts) -> Iterator[Comparison]:
    """That the terms of a sequence are integers, as a condition."""
    for subject, kind in (texts.assumed.types | texts.declared.types).items():
        if isinstance(subject, Call) and kind == "integer":
            source, at = texts.place_of(subject.function)
            yield Comparison(Relation(subject, "==", call("floor", subject)), source, at)


def _computed(
    blank: Claim, texts: Texts, definitions: Definitions, relations: Sequence[Relation]
) -> set[str]:
    """Over runs, k is the phase, unless the claim makes it a number of its own."""
    computed = set(blank.subject.computed)
    parts = (part for relation in relations for part in relation.walk())
    has_phases = any(getattr(p, "name", getattr(p, "function", "")) in OF_PHASE for p in parts)
    is_fixed = any(r.operator == "==" and Name("k") in (r.left, r.right) for r in relations[1:])
    if Name("k") in texts.declared.subjects or (is_fixed and not has_phases):
        computed.discard("k")
    for name in sorted(computed):
        if name in definitions or Name(name) in texts.declared.subjects:
            source, at = texts.place_of(name)
            source.fail(f"over {blank.over}, {name} has a value of its own: use assume", at)
    return computed


def _constants(
    table: Json, texts: Texts, domain: Domain, computed: set[str], place: str
) -> frozenset[str]:
    """Over runs the key may instead name the learner's constants, in one word."""
    listed = table["constants"] if isinstance(table.get("constants"), list) else None
    if listed is None and not texts.scope.constants:
        return USUAL_CONSTANTS
    names = {plain_name(name) for name in listed or ()} | texts.scope.constants
    known = [*domain.parameters, *computed]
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
