"""The tree of a run's random choices. A run follows one path, and the paths are taken in order."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

MOST_OPTIONS = 2001
MOST_CHOICES = 400
"""Of one choice, and in one run. The second ends the walk of a tree with no last level."""


class NotWalkable(BaseException):
    """The runs cannot all be listed. Not an Exception, so a learner cannot swallow it."""


@dataclass
class _Choice:
    taken: int
    options: int
    probability: Fraction | None = None
    """Of the path up to and with this choice, once it is known."""


class Path:
    """A run repeats the choices that are stored, and then takes the first option of each new one.

    With `probe`, it takes a random option.
    """

    def __init__(self, probe: Random | None = None) -> None:
        self._choices: list[_Choice] = []
        self._depth, self._probe = 0, probe
        self.probability = Fraction(1)
        self.obstacle: str | None = None
        """Kept here too, since a bare `except:` catches anything."""
        self.is_rounded = False
        """Whether some chance was a float that the learner computed."""

    def choose(self, options: int, chance: Callable[[int], Fraction]) -> int:
        """One of so many options, each of which has a positive chance."""
        if options == 1:
            return 0
        if options > MOST_OPTIONS:
            raise self.refuse(f"one of its draws has {options:,} outcomes")
        if self._depth == MOST_CHOICES:
            raise self.refuse(f"a run makes more than {MOST_CHOICES} random choices")
        if self._depth == len(self._choices):
            self._choices.append(
                _Choice(self._probe.randrange(options) if self._probe else 0, options)
            )
        choice = self._choices[self._depth]
        if choice.options != options:
            raise self.refuse(UNREPEATABLE)
        if choice.probability is None:
            choice.probability = self.probability * (1 if self._probe else chance(choice.taken))
        self._depth, self.probability = self._depth + 1, choice.probability
        return choice.taken

    def pick(self, weights: Sequence[Fraction]) -> int:
        """An index, in proportion to the weights."""
        possible = [index for index, weight in enumerate(weights) if weight]
        return possible[self.choose(len(possible), lambda i: weights[possible[i]] / sum(weights))]

    def uniform(self, options: int) -> int:
        return self.choose(options, lambda _: Fraction(1, options))

    def binomial(self, n: int, p: Fraction) -> int:
        if p in (0, 1):
            return n * int(p)
        return self.choose(n + 1, lambda k: math.comb(n, k) * p**k * (1 - p) ** (n - k))

    def multinomial(self, n: int, weights: Sequence[Fraction]) -> list[int]:
        counts, rest = [], sum(weights, Fraction(0))
        for weight in weights:
            counts.append(self.binomial(n, weight / rest) if n and weight else 0)
            n, rest = n - counts[-1], rest - weight
        return counts

    def hypergeometric(self, good: int, bad: int, n: int) -> int:
        least = max(0, n - bad)

        def chance(extra: int) -> Fraction:
            ways = math.comb(good, least + extra) * math.comb(bad, n - least - extra)
            return Fraction(ways, math.comb(good + bad, n))

        return least + self.choose(min(n, good) - least + 1, chance)

    def refuse(self, reason: str) -> NotWalkable:
        self.obstacle = self.obstacle or reason
        return NotWalkable(reason)

    @property
    def estimated_size(self) -> int:
        """On a probe, its mean is the number of paths (Knuth's estimator)."""
        return math.prod(choice.options for choice in self._choices)

    def rewind(self) -> None:
        """Get ready to take the same path again."""
        if self._depth != len(self._choices):
            raise self.refuse(UNREPEATABLE)
        self._depth, self.probability = 0, Fraction(1)

    def advance(self) -> bool:
        """Get ready for the next path, if there is one."""
        self.rewind()
        while self._choices and (last := self._choices[-1]).taken == last.options - 1:
            self._choices.pop()
        if self._choices:
            last.taken, last.probability = last.taken + 1, None
        return bool(self._choices)


UNREPEATABLE = "it has coins that do not come from task.rng, or keeps something between runs"
