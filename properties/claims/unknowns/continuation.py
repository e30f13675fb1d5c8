"""Show that a few terms are the start of endless sequences that meet a claim's conditions.

A condition such as a_{t+1} ≤ a_t − c is about every t. Terms that meet it only for a while are no
counterexample.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from properties.logic.terms import ONE, Call, Lambda, Name, Relation, Term, call, number, unused
from properties.models.exact import decide, rational
from properties.models.points import Constants
from properties.models.polynomials import tidied
from properties.tactics.prover import shows

_MARGIN, _MOST_TRIES = 3, 40
_RATIOS = tuple(map(Fraction, ("1", "1/2", "2", "0", "1/1000", "1000")))


def links_indices(condition: Term) -> bool:
    """Whether it ties terms at different indices together, and has no last index."""
    if not (isinstance(condition, Call) and condition.function == "all"):
        return False
    i = Name(condition.binder.variables[0])
    indices = {entry.parts[1] for entry in condition.entries if i.name in entry.names}
    guard = condition.binder.body.parts[0]
    ends = (part.ascending for part in guard.walk() if isinstance(part, Relation))
    return len(indices) > 1 and not any(
        end.left == i and not end.right.calls("inf") for end in ends
    )


def continues(conditions: Sequence[Term], known: range, point: Constants) -> bool:
    """Whether plain formulas carry on the terms at these indices. `point` holds each a_k too."""
    conditions = [condition.substitute(point) for condition in conditions]
    if len(conditions) == 1 and _gives_the_next_term(conditions[0]):
        return True
    stems = sorted({str(entry.parts[0]) for each in conditions for entry in each.entries})
    i = Name(unused("i", frozenset[str]().union(*(each.names for each in conditions))))
    choices = product(*(list(_tails(stem, known, point, i)) for stem in stems))
    for formulas in islice(choices, _MOST_TRIES):
        tails = {s: Lambda((i.name,), x) for s, x in zip(stems, formulas, strict=True)}
        with suppress(ArithmeticError):
            if all(_holds_at_first(c, tails, known, point) for c in conditions) and all(
                _holds_later(c, tails, known, i) for c in conditions
            ):
                return True
    return False


def _gives_the_next_term(condition: Term) -> bool:
    """Whether it sets a term against a polynomial in earlier ones, which some number then meets."""
    assert isinstance(condition, Call)
    body = condition.binder.body
    step = body.parts[1] if getattr(body, "function", "") == "=>" else body
    for term, formula in (step.parts, step.parts[::-1]) if isinstance(step, Relation) else ():
        plain = formula.replaced(dict.fromkeys(formula.entries, ONE))
        if term in term.entries and all(getattr(p, "function", "+") in "+-*" for p in plain.walk()):
            lags = [rational(tidied(term.parts[1] - entry.parts[1])) for entry in formula.entries]
            is_index = rational(tidied(term.parts[1] - Name(condition.binder.variables[0])))
            return is_index is not None and all(lag is not None and lag > 0 for lag in lags)
    return False


def _tails(stem: str, known: range, point: Constants, i: Name) -> Iterator[Term]:
    """Geometric and linear ways to go on from the last term."""
    end, steps = known.stop - 1, i - number(known.stop - 1)
    last, before = (point.get(f"{stem}_{k}", number(1)) for k in (end, end - 1))
    own = rational(last / before)
    for ratio in dict.fromkeys([*_RATIOS, *([own] if own and own > 0 else [])]):
        yield last * number(ratio) ** steps if ratio not in (0, 1) else last * number(ratio)
    yield from (last + slope * steps for slope in (last - before, number(1), number(-1)))


def _with_tails(term: Term, tails: Mapping[str, Lambda], point: Constants) -> Term:
    def value(part: Term) -> Term:
        if not (isinstance(part, Call) and part.function == "entry"):
            return part
        stem, index = part.parts
        return point.get(f"{stem}_{rational(index)}") or tails[str(stem)](index)

    return term.rewrite(value)


def _holds_at_first(
    condition: Term, tails: Mapping[str, Lambda], known: range, point: Constants
) -> bool:
    assert isinstance(condition, Call)
    instances = (condition.binder(k) for k in range(known.start, known.stop + _MARGIN))
    return all(
        decide(_with_tails(each, tails, point), {})
        for each in instances
        if all((rational(entry.parts[1]) or 0) >= known.start for entry in each.entries)
    )


def _holds_later(condition: Term, tails: Mapping[str, Lambda], known: range, i: Name) -> bool:
    assert isinstance(condition, Call)
    each = condition.binder(i)
    far = call("integer", i), Relation(i, ">=", known.stop + _MARGIN)
    return all(
        shows(Relation(entry.parts[1], ">=", known.stop), *far) for entry in each.entries
    ) and shows(_with_tails(each, tails, {}), *far)
