"""Prove by interval enclosure: split the ranges until each box is decided."""

import math
from collections import deque
from dataclasses import replace
from fractions import Fraction

from properties.claims.domains import Domain, truth_on
from properties.claims.proofs.refinement import Suspect
from properties.formulas.expressions import Relation
from properties.formulas.vocabulary import Range

_SUSPECTS = 12


def cover(goal: Relation, domain: Domain, suspect: Suspect, budget: int) -> int:
    """The number of boxes that show the goal wherever it is defined, or 0 if the budget ends."""
    # To forget an assumption is sound, and one with a sum is too slow for each box.
    conditions = [condition for condition in domain.side_conditions if not condition.sums]
    names = sorted(goal.names.union(*(condition.names for condition in conditions)))
    queue, decided = deque([(dict(domain.parameters), 0)]), 0
    for _ in range(budget):
        ranges, depth = queue.popleft()
        box = Domain(ranges).box
        truth = truth_on(goal, box)
        if truth or any(truth_on(condition, box) is False for condition in conditions):
            decided += 1
            if not queue:
                return decided
            continue
        wide = [
            name
            for name in names
            if ranges[name].low is None or ranges[name].low != ranges[name].high
        ]
        if not wide or (truth is False and not conditions):
            queue = deque([(ranges, depth)])
            break
        name = wide[depth % len(wide)]
        span, cut = ranges[name], middle(ranges[name])
        for half in (replace(span, high=cut, high_open=False), span.narrowed(">", cut)):
            queue.append(({**ranges, name: half}, depth + 1))
    for ranges, _ in list(queue)[:: max(1, len(queue) // _SUSPECTS)]:
        suspect({name: middle(span) for name, span in ranges.items()})
    return 0


def middle(span: Range) -> Fraction:
    """A point inside: halfway by scale where the range spans many scales."""
    low, high = span.low, span.high
    if (low is None or low < 0) and (high is None or high > 0):
        return Fraction(0)
    if low is None or low < 0:
        assert high is not None
        mirrored = middle(Range(-high, None if low is None else -low))
        return Fraction(math.floor(-mirrored)) if span.integer else -mirrored
    cut = Fraction(low + high) / 2 if high is not None else Fraction(min(low, 2**64) * low + 2)
    if high is not None and low == 0 and high <= Fraction(1, 4):
        cut = Fraction(max(high, Fraction(1, 2**64)) * high)
    elif high is not None and low > 0 and high > 16 * low:
        cut = Fraction(low) * 2 ** (int(high / low).bit_length() // 2)
    return Fraction(math.floor(cut)) if span.integer else cut
