"""Meet a condition on all values of a number, such as E[exp(λX)] ≤ exp(λ²/2) for all λ.

No random draw can be checked against it. So the other names in it get small values, at which it
is proved.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product

from properties.claims.claim import Claim
from properties.claims.unknowns.instance import Instance
from properties.kernel.certificates import obligation
from properties.logic.ranges import PROBABILITY, Range
from properties.logic.terms import Call, Term, number
from properties.models.exact import decide
from properties.models.polynomials import Unsupported
from properties.tactics.context import Context, attempt, check_time
from properties.tactics.prover import Prover

_VALUES = tuple(map(Fraction, ("0", "1", "-1", "2", "1/2")))
_CHANCES = (Fraction(1, 2),)
_TRIALS = tuple(map(Fraction, ("1", "-1", "1/64", "-1/64", "2", "1/2", "0", "9", "-9")))
_MOST_SCREENED, _MOST_KEPT = 700, 8


def names_in(claim: Claim) -> list[str]:
    return sorted(claim.parameters.keys() & {n for term in claim.general for n in term.names})


def instances(instance: Instance) -> Iterator[Instance]:
    """One for each of the first few values at which the conditions are proved."""
    claim, names = instance.claim, names_in(instance.claim)
    own = [term for term in (*claim.assumptions, *claim.general) if term.names <= {*names}]
    options = [
        [x for x in (_CHANCES if span == PROBABILITY else _VALUES) if x in span]
        for span in (claim.parameters[name] for name in names)
    ]
    kept = 0
    for option in sorted(islice(product(*options), _MOST_SCREENED), key=_largest_rank):
        check_time()
        values = dict(zip(names, option, strict=True))
        point = {name: number(x) for name, x in values.items()}
        with suppress(ArithmeticError):
            if kept < _MOST_KEPT and all(_may_hold(term.substitute(point)) for term in own):
                kept += 1
                yield with_values(instance, values)


def _largest_rank(values: tuple[Fraction, ...]) -> int:
    return max(map(_VALUES.index, (x for x in values if x not in _CHANCES)), default=0)


def _may_hold(condition: Term) -> bool:
    """Whether it is not seen to fail at a few numbers."""
    if isinstance(condition, Call) and condition.function == "all":
        return all(_may_hold(condition.binder(number(x))) for x in _TRIALS)
    if isinstance(condition, Call) and condition.function == "=>":
        return not decide(condition.parts[0], {}) or _may_hold(condition.parts[1])
    return decide(condition, {}) is not False


def with_values(instance: Instance, values: Mapping[str, Fraction]) -> Instance:
    """Raises Unsupported unless the conditions are proved at these values."""
    claim, point = instance.claim, {name: number(x) for name, x in values.items()}
    if not all(x in claim.parameters[name] for name, x in values.items()):
        raise Unsupported
    if not all(_is_proved(term.substitute(point)) for term in claim.general):
        raise Unsupported
    ranges = {name: Range(x, x, integer=x % 1 == 0) for name, x in values.items()}
    rest = replace(instance, claim=replace(claim, general=()), is_narrow=True)
    return rest.given((), ranges).changed(lambda term: term.substitute(point))


@lru_cache(maxsize=256)
def _is_proved(condition: Term) -> bool:
    return bool(attempt(Prover().patiently, obligation(condition), Context()))
