"""`check`: run property suites, built-in or the user's own."""

import difflib
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain

from properties.checking.suites.catalogue import GROUPS, PROPERTIES, SUITES
from properties.checking.universal import Property
from properties.core import progress
from properties.core.errors import InputError
from properties.core.numbers import require_effort
from properties.core.results import Json, Report, Result, Verdict
from properties.core.search import Search
from properties.core.tolerances import FALSE_ALARM
from properties.runtime.process import Stopped
from properties.runtime.user_code import load_all, load_object
from properties.runtime.workers import Workers

Suite = str | Property | Iterable[Property]


def check(
    *suites: Suite, seed: int = 0, effort: float = 1, jobs: int = 1, scheduler: str | None = None
) -> Report:
    """Run suites, by default all the built-in ones.

    A suite is a name, a property's id, `FILE.py:NAME`, a property, or several properties. A
    `FILE.py` alone stands for all the properties in it.
    """
    require_effort(effort)
    listed = list_properties(*suites)
    chosen = list(chain.from_iterable(listed.values()))
    # A share that ignores the selection gives a property one verdict, alone or among the others.
    search = Search(seed, effort, FALSE_ALARM / max(len(chosen), len(PROPERTIES)))
    sent = [_as_sent(member) for member in chosen]
    own = [member for member in sent if isinstance(member, Property)]
    results: list[Result] = []
    with Workers(jobs, scheduler, shared=own) as workers:
        examined = workers.map(partial(_examine, search), sent)
        for suite, members in listed.items():
            for member in members:
                progress.step(member.id, len(results), len(chosen))
                result = _result(member, next(examined))
                home = next((name for name, known in SUITES.items() if member in known), suite)
                results.append(replace(result, details={**result.details, "suite": home}))
                progress.found(results[-1])
    return Report("check", ", ".join(listed) if suites else "all suites", seed, tuple(results))


def list_properties(*suites: Suite) -> dict[str, tuple[Property, ...]]:
    """The properties that `check` would run, by suite. Each appears once."""
    listed: dict[str, tuple[Property, ...]] = {}
    seen: dict[str, Property] = {}
    for name, members in chain.from_iterable(_resolve(s).items() for s in suites or GROUPS):
        for member in members:
            if member.id not in seen:
                listed[name] = (*listed.get(name, ()), member)
            if seen.setdefault(member.id, member) is not member:
                raise InputError(f"two different properties have the id {member.id}")
    return listed


def replay_property(witness: Json, suite: Suite | None, seed: int, jobs: int) -> Result:
    """Repeat the test of a property on the case that a witness holds."""
    members = chain.from_iterable(list_properties(*([suite] if suite else [])).values())
    member = next((member for member in members if member.id == witness["id"]), None)
    if member is None or member.recheck is None:
        raise InputError(
            f"no property {witness['id']!r} to replay: name your own with --learner FILE.py:NAME"
        )
    sent = _as_sent(member)
    with Workers(jobs, shared=[sent]) as workers:
        return _result(member, *workers.map(partial(_recheck, witness, Search(seed)), [sent]))


def _as_sent(member: Property) -> str | Property:
    """A built-in property travels as its id, which is all that a worker needs."""
    return member.id if PROPERTIES.get(member.id) is member else member


def _recheck(witness: Json, search: Search, member: str | Property) -> Result:
    recheck = (PROPERTIES[member] if isinstance(member, str) else member).recheck
    assert recheck is not None
    return recheck(witness, search)


def _examine(search: Search, member: str | Property) -> Result:
    return (PROPERTIES[member] if isinstance(member, str) else member).examine(search)


def _result(member: Property, found: Result | Stopped) -> Result:
    if isinstance(found, Result):
        return found
    evidence = f"a case did not finish: {found.reason}"
    return Result(member.id, Verdict.UNDECIDED, evidence, None, member.statement, member.source)


def _resolve(suite: Suite) -> dict[str, tuple[Property, ...]]:
    if not isinstance(suite, str):
        return {"own": _as_properties(suite, f"{suite!r:.80}")}
    if suite in GROUPS:
        return GROUPS[suite]
    if suite in SUITES:
        return {suite: SUITES[suite]}
    if suite in PROPERTIES:
        return {suite: (PROPERTIES[suite],)}
    if suite.endswith(".py"):
        if not (members := tuple(load_all(suite, Property))):
            raise InputError(f"{suite} has no property. Make one with the decorator holds_for")
        return {suite: members}
    if ":" in suite:
        return {suite: _as_properties(load_object(suite), suite)}
    near = difflib.get_close_matches(suite, [*GROUPS, *SUITES, *PROPERTIES], n=1)
    raise InputError(
        f"no suite or property {suite!r}{f' (did you mean {near[0]}?)' if near else ''}: "
        f"use {', '.join([*GROUPS, *SUITES])}, a property's id, FILE.py or FILE.py:NAME"
    )


def _as_properties(value: object, name: str) -> tuple[Property, ...]:
    members = tuple(value) if isinstance(value, Iterable) else (value,)
    if not members or not all(isinstance(member, Property) for member in members):
        raise InputError(f"{name} is neither a property made by holds_for nor a tuple of them")
    return members
