"""What a claim about problems assumes: its noise model, its labels, and members in its sets."""

from collections.abc import Sequence
from dataclasses import replace

from properties.logic.problems import BEST, EVERYTHING, as_proposition, as_relation, is_empty
from properties.logic.terms import (
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    bind,
    call,
    conjunction,
    negation,
)
from properties.models.exact import rational
from properties.reader.kinds import SET_OF
from properties.reader.quantifiers import Condition
from properties.reader.texts import Texts


def with_field_conditions(
    shared: list[Condition], asserted: Sequence[Relation], texts: Texts
) -> list[Condition]:
    """With the noise models by their names, and with a member in each set under a supremum."""
    free = frozenset[str]().union(*(relation.names for relation in asserted))
    found = [
        replace(c, proposition=as_relation(as_noise_model(c.proposition, free)))
        if isinstance(c.proposition, Relation)
        else c
        for c in shared
    ]
    gone = frozenset[str]().union(
        *(a.proposition.names - b.proposition.names for a, b in zip(shared, found, strict=True))
    )
    found = [c for c in found if not (c.proposition.names and c.proposition.names <= gone)]
    for c in found:
        if any(rate.names & c.proposition.names - free for rate in c.proposition.calls("flip_at")):
            usage = "η(x) is the chance that a label contradicts h*: write η(x) ≤ … or η(x) = …"
            c.source.fail(usage, c.at)
    found = _about_all_members(found, free, texts)
    _check_rounds(found, free, texts)
    for name in sorted(free & {"f_star", "g_star"}):
        source, at = texts.place_of(name)
        is_defined = any("argmin" in other.tokens for other in texts.scope.uses)
        if not is_defined and source.takes_second(at, f"a name with no star for {name}", "h^*"):
            is_best = Relation(call("err", Name(name)), "<=", call("err", BEST))
            found.append(Condition(is_best, source, at))
    sets = [
        w.parts[1]
        for relation in asserted
        for w in relation.calls("largest")
        if w.parts[1].names <= free
    ]
    implied = [
        as_relation(negation(is_empty(members))) for members in sets if members != EVERYTHING
    ]
    implied += [condition for condition in texts.scope.conditions if condition.names <= free]  # type: ignore[misc]
    return found + [
        Condition(proposition, texts.statement, 0) for proposition in dict.fromkeys(implied)
    ]


def _about_all_members(
    found: list[Condition], free: frozenset[str], texts: Texts
) -> list[Condition]:
    """A hypothesis or a point that only the conditions name is, or may be, every one in its set."""
    for name, kind in sorted((texts.scope.kinds or {}).items()):
        own = [c for c in found if name in c.proposition.names]
        if name in free or kind not in SET_OF or not own:
            continue
        ranges = [c for c in own if _is_membership(as_proposition(c.proposition), name)]
        bodies = [c for c in own if c not in ranges]
        is_said = any(name in texts.scope.universal.get(c.source, ()) for c in bodies)
        is_open = len(bodies) == 1 and not {"argmin", "argmax"} & {*bodies[0].source.tokens}
        if is_said or (
            is_open
            and bodies[0].source.takes_second(
                bodies[0].at, f"there exists {name} in …", f"for all {name} in …"
            )
        ):
            members, chosen = (
                bind("set", name, conjunction(*(as_proposition(c.proposition) for c in part)))
                for part in (ranges, bodies)
            )
            whole = as_relation(call("subset", members if ranges else EVERYTHING, chosen))
            found = [*(c for c in found if c not in own), replace(bodies[0], proposition=whole)]
    return found


def _is_membership(proposition: Term, name: str) -> bool:
    match proposition:
        case Call("in", (member, _)) | Call("not", (Call("in", (member, _)),)):
            return member == Name(name)
    return False


def _check_rounds(found: list[Condition], free: frozenset[str], texts: Texts) -> None:
    """V_{t+1} ⊆ V_t is meant of every round, and would be read as a fact on two sets."""
    members = (texts.scope.kinds or {}).keys()
    given = frozenset[str]().union(*(c.proposition.names for c in found))
    for c in found:
        names = c.proposition.names & members
        stems = {name.partition("_")[0] for name in names if {f"{name}p1", f"{name}m1"} & names}
        for name in sorted(members & free - given):
            if name.partition("_")[0] in stems and "_" in name:
                cause = f"a sequence of sets is not in the language: say what holds of {name}"
                c.source.fail(cause, c.at)


def as_noise_model(condition: Relation, free: frozenset[str]) -> Term:
    """η(x) = η and η(x) ≤ η are about every x, and Tsybakov's condition is about every t."""
    match condition.mirrored if condition.right.calls("flip_at") else condition:
        case Call("==" | "<=" as sign, (Call("flip_at", (Name(x),)), rate)) if (
            x not in free | rate.names
        ):
            return call("rcn" if sign == "==" else "massart", rate)
        case Call(
            "<=",
            (
                Call(
                    "chance",
                    (Lambda(_, Call(">=", (Call("flip_at"), Call("-", (half, Name(t)))))),),
                ),
                bound,
            ),
        ) if t not in free and half == call("/", 1, 2):
            c, power = (
                bound.parts if getattr(bound, "function", "") == "*" else (call("/", 1, 1), bound)
            )
            if (
                getattr(power, "function", "") == "^"
                and power.parts[0] == Name(t)
                and t not in c.names | power.parts[1].names
            ):
                exponent = power.parts[1]
                is_inverse = exponent.parts[1:] and exponent == 1 / exponent.parts[1]
                return call("tsybakov", exponent.parts[1] if is_inverse else 1 / exponent, c)
    return condition


def has_only_signs(term: Term, label: Term | None = None) -> bool:
    """Whether no label is used in a way that would differ if the labels were 0 and 1."""
    if isinstance(term, Lambda) and len(term.variables) == 2:
        label = Name(term.variables[1])
    others = [
        part for part in term.parts if part != label and getattr(part, "function", "") != "says"
    ]
    is_plain = getattr(term, "function", "") in ("==", "!=", "*") and {*map(rational, others)} <= {
        1,
        -1,
    }
    return (len(others) == len(term.parts) or is_plain) and all(
        has_only_signs(part, label) for part in others
    )
