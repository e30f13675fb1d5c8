"""True statements about a positive u and L = ln u.

Each takes sympy terms, or numbers to see whether a model obeys it. It gives alternatives, each of
which compares a value with 0. Applied to 1/u and −L, an upper bound on L becomes a lower one.
"""

from collections.abc import Callable
from math import factorial

from properties.claims.proofs.solver import Clause
from properties.formulas.polynomials import Term

Lemma = Callable[[Term, Term], Clause]


def _taylor(x: Term, degree: int) -> Term:
    return sum(x**power / factorial(power) for power in range(degree + 1))


ORDER: tuple[Lemma, ...] = (
    lambda u, L: ((u - 1, ">="), (L, "<")),
    lambda u, L: ((u - 1, "<"), (L, ">=")),
)
"""L has the sign of u − 1."""

TANGENT: tuple[Lemma, ...] = (lambda u, L: ((u - 1 - L, ">"), (u - 1, "==")),)

PADE: tuple[Lemma, ...] = (
    lambda u, L: ((2 * (u - 1) / (u + 1) - L, ">"), (u - 1, ">=")),
    lambda u, L: (((u - 1) * (u + 5) / (4 * u + 2) - L, ">"), (u - 1, "==")),
    lambda u, L: ((3 * (u * u - 1) / (u * u + 4 * u + 1) - L, ">"), (u - 1, ">=")),
    lambda u, L: (
        ((u - 1) * (u * u + 19 * u + 10) / (9 * u * u + 18 * u + 3) - L, ">"),
        (u - 1, "=="),
    ),
)
"""Padé approximants. Their error's derivative is a power of u − 1 over a positive polynomial."""

TAYLOR: tuple[Lemma, ...] = (
    lambda u, L: ((u - _taylor(L, 2), ">"), (L, "<=")),
    lambda u, L: ((u - _taylor(L, 2), "<"), (L, ">=")),
    lambda u, L: ((u - _taylor(L, 3), ">"), (L, "==")),
    lambda u, L: (((u - 1) ** 2 - u * L * L, ">"), (L, "==")),
    lambda u, L: ((u - _taylor(L, 4), "<"), (L, ">=")),
    lambda u, L: ((u - _taylor(L, 5), ">"), (L, "==")),
)
"""Taylor polynomials of exp, whose remainder has a known sign, and |sinh x| > |x|."""
