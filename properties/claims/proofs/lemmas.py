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


LEMMAS: dict[str, Lemma] = {
    # L has the sign of u − 1.
    "sign-below": lambda u, L: ((u - 1, ">="), (L, "<")),
    "sign-above": lambda u, L: ((u - 1, "<"), (L, ">=")),
    "tangent": lambda u, L: ((u - 1 - L, ">"), (u - 1, "==")),
    # The error of a Padé approximant has a power of u − 1 over a positive polynomial as its slope.
    "pade-1-1": lambda u, L: ((2 * (u - 1) / (u + 1) - L, ">"), (u - 1, ">=")),
    "pade-2-1": lambda u, L: (((u - 1) * (u + 5) / (4 * u + 2) - L, ">"), (u - 1, "==")),
    "pade-2-2": lambda u, L: ((3 * (u * u - 1) / (u * u + 4 * u + 1) - L, ">"), (u - 1, ">=")),
    "pade-3-2": lambda u, L: (
        ((u - 1) * (u * u + 19 * u + 10) / (9 * u * u + 18 * u + 3) - L, ">"),
        (u - 1, "=="),
    ),
    # The remainder of a Taylor polynomial of exp has a known sign, and |sinh x| > |x|.
    "taylor-2-above": lambda u, L: ((u - _taylor(L, 2), ">"), (L, "<=")),
    "taylor-2-below": lambda u, L: ((u - _taylor(L, 2), "<"), (L, ">=")),
    "taylor-3": lambda u, L: ((u - _taylor(L, 3), ">"), (L, "==")),
    "sinh": lambda u, L: (((u - 1) ** 2 - u * L * L, ">"), (L, "==")),
    "taylor-4-below": lambda u, L: ((u - _taylor(L, 4), "<"), (L, ">=")),
    "taylor-5": lambda u, L: ((u - _taylor(L, 5), ">"), (L, "==")),
}
ORDER = ("sign-below", "sign-above")
TANGENT = ("tangent",)
PADE = tuple(name for name in LEMMAS if name.startswith("pade"))
TAYLOR = tuple(name for name in LEMMAS if name.startswith(("taylor", "sinh")))
