"""What a claim about problems assumes: its noise model, its labels, and members in its sets."""

from collections.abc import Sequence
from dataclasses import replace

from properties.logic.problems import EVERYTHING, as_relation, is_empty
from properties.logic.terms import (
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    call,
    negation,
)
from properties.models.exact import rational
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
