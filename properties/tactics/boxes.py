"""Prove by interval arithmetic on boxes that cover the ranges."""

from collections.abc import Iterator
from fractions import Fraction

from properties.kernel import rules
from properties.kernel.boxes import Uncovered, middle, value
from properties.kernel.theorems import Theorem
from properties.logic.intervals import Arithmetic, bounds, length
from properties.logic.ranges import Range
from properties.logic.terms import TRUE, Name, Relation, Term, conjunction, implication
from properties.tactics.context import Context, NoProof, Prove, Suspect, check_time, conclude

_SUSPECTS, _CONSTANT_BITS = 12, 44


def by_boxes(goal: Term, context: Context, quickly: Prove, suspect: Suspect, most: int) -> Theorem:
    """One box ignores the assumptions. With more, a box in which one fails is decided too."""
    check_time()
    domain = context.domain(goal)
    conditions = conjunction(*domain.side_conditions) if most > 1 else conjunction()
    claim = implication(conditions, goal)
    spans = {name: span for name, span in domain.parameters.items() if name in claim.names}
    ranges = conjunction(*(c for name, span in spans.items() for c in span.conditions(name)))
    if any(span.is_empty for span in spans.values()):
        raise NoProof
    try:
        rule = rules.enclosure(claim, ranges, most)
    except Uncovered as left:
        for box in left.boxes[:: max(1, len(left.boxes) // _SUSPECTS)] if most > 1 else ():
            suspect({name: middle(span) for name, span in box.items()})
        raise
    theorem = rule if rule.conclusion == claim else conclude(rule, context, quickly)
    return theorem if claim == goal else conclude(theorem, context, quickly)


def enclosed(constant: Term) -> Theorem:
    """That a term with no name lies between two close fractions, if it has a value."""
    low, high = bounds(value(constant, {}, Arithmetic(96)))
    if low is None or high is None or max(abs(low), 1 / (abs(low) or 1)) > 2**4000:
        raise NoProof
    if low == high and length(low) < 4 * _CONSTANT_BITS:
        return rules.enclosure(Relation(constant, "==", low), TRUE, 1)
    size = high or low
    unit = Fraction(2) ** (
        size.numerator.bit_length() - size.denominator.bit_length() - _CONSTANT_BITS
    )
    least, most = (low // unit - 1) * unit, (high // unit + 2) * unit
    return rules.enclosure(
        conjunction(Relation(least, "<=", constant), Relation(constant, "<=", most)), TRUE, 1
    )


def hard_places(boxes: list[dict[str, Range]], whole: Range) -> Iterator[Relation]:
    """Cuts that part a claim in one name into a hard end, and a rest that boxes may cover."""
    (name,) = boxes[0]
    lows, highs = zip(*((box[name].low, box[name].high) for box in boxes), strict=True)
    if None not in highs and max(highs) != whole.high:
        cut = max(highs) + (max(highs) - min(lows) if None not in lows else 0) * 3
        yield Relation(Name(name), "<=", cut if cut in whole else max(highs))
    if None not in lows and min(lows) != whole.low:
        cut = min(lows) - (max(highs) - min(lows) if None not in highs else 0) * 3
        yield Relation(Name(name), ">=", cut if cut in whole else min(lows))
