"""Every tolerance between floating point and exact values, with its reason."""

from fractions import Fraction

PROMISE_SLACK = Fraction(1, 10**9)
"""Relative slack on ε and on reports: a true bound summed in floats can fall a hair short."""

ROUNDING = Fraction(1, 10**12)
"""Relative error allowed in a sum of masses or a ratio of two. A float carries 16 digits."""

SOLVER_GAP = Fraction(1, 10**6)
"""The duality gap allowed in an LP answer, relative to P[DIS(V)]. HiGHS works to about 10⁻⁷."""

FALSE_ALARM = 1e-6
"""The chance, by default, that one whole command refutes a true probabilistic claim."""
