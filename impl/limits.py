"""The toolkit's own limits. Reaching one says nothing against a learner."""

MAX_DRAW = 10**16
"""numpy's binomial is distorted from 10¹⁷ trials."""

SMALLEST_EPSILON = 1e-15
"""Below this, a difference of two errors is lost in the rounding of the probabilities."""

MAX_CLASS_SIZE = 25_000_000
"""Hypotheses, and points, of a class that has no table. Work takes up to 200 bytes for each."""

MAX_TABLE_CELLS = 10**9
"""The largest table of predictions that is ever built, at one byte a cell."""

MAX_PROGRAM_ROWS = 20_000
"""Candidates that one CRP program may hold as rows at once. Only those that bind are held."""

MAX_PROGRAM_ENTRIES = 50_000_000
"""The points, over all those rows, where a candidate differs from the majority: 8 bytes each."""

MAX_CENTER_WORK = 10**9
"""θ_sup needs a pass for each center. This bounds hypotheses × (hypotheses + points)."""

MAX_CALLS = 2_000_000
"""Calls to the task in one run, by default."""

STREAM_POINTS_PER_CALL = 32
"""This many streamed points count as one call."""


class LimitReached(BaseException):
    """A limit of ours was reached. Not an Exception, so a learner cannot swallow it by accident."""
