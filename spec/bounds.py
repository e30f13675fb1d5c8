"""The bounds of the two sources, and the published sample sizes, as sympy expressions.

Slides: Zhang 2017. Notes: Jamieson 2010. Sample sizes: Zhang and Chaudhuri, "Beyond
Disagreement-based Agnostic Active Learning", NIPS 2014, Algorithms 1 and 2. A table has a row for
each noise model. Logarithms are natural unless a base is given.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import sympy
from sympy import E, ceiling, exp, log, sqrt

from spec.problem import require_exact

epsilon, delta, epsilon_k, delta_k, beta, theta = sympy.symbols(
    "epsilon delta epsilon_k delta_k beta theta", positive=True
)
d, n, m, t, k, j = sympy.symbols("d n m t k j", positive=True, integer=True)
nu, flip = sympy.symbols("nu flip", nonnegative=True)
"""ν = err(h*), and the rate of random classification noise, which the slides call η."""
region = sympy.Symbol("region", positive=True)
"""The mass that a phase samples from: P[DIS(V_{k−1})] in DBAL, φ_k in CBAL."""
sigma = sympy.Function("sigma")
tau, h = sympy.symbols("tau h", positive=True)
"""Alexander's capacity function at ε, and Massart's margin: |2·P[Y = +1 | x] − 1| ≥ h."""


@dataclass(frozen=True)
class Explicit:
    """A formula with all its constants, so it has a value."""

    formula: sympy.Expr

    def at(self, **values: Fraction | int) -> sympy.Expr:
        """The exact value, given every symbol by name."""
        require_exact(*values.values())
        symbols = {symbol.name: symbol for symbol in self.formula.free_symbols}
        if symbols.keys() != values.keys():
            raise TypeError(f"the formula takes {sorted(symbols)}, not {sorted(values)}")
        return self.formula.subs({symbols[name]: sympy.Rational(values[name]) for name in values})


@dataclass(frozen=True)
class Order:
    """Õ(rate), or O(rate) if it hides no logarithm. Its constant is unknown, so it has no value."""

    rate: sympy.Expr
    hides_logarithms: bool = True


@dataclass(frozen=True)
class LowerOrder:
    """Ω(rate): on some problem, every learner needs a constant times this."""

    rate: sympy.Expr


def _table(*rates: sympy.Expr) -> Mapping[str, Order]:
    return dict(zip(("realizable", "rcn", "tsybakov", "agnostic"), map(Order, rates), strict=True))


PASSIVE_LABELS = _table(
    d / epsilon,
    d / (1 - 2 * flip) / epsilon,
    d * epsilon ** (1 / (1 + beta) - 2),
    d * (nu + epsilon) / epsilon**2,
)
"""Slides, "Sample Complexity in PAC Passive Learning"."""

RADIUS = _table(
    epsilon_k,
    epsilon_k / (1 - 2 * flip),
    epsilon_k ** (1 / (1 + beta)),
    nu + epsilon_k,
)
"""radius(V_k). Slides, "Factor 1: Shrinkage of the V_k's Radius"."""

DBAL_REGION = _table(
    theta * epsilon_k,
    theta * epsilon_k / (1 - 2 * flip),
    theta * epsilon_k ** (1 / (1 + beta)),
    theta * (nu + epsilon_k),
)
"""P[DIS(V_k)]. Slides, "Shrinkage of Disagreement Region". They print ε for ε_k in row 3."""

DBAL_LABELS = _table(
    theta * d * log(1 / epsilon),
    theta * d / (1 - 2 * flip) ** 2 * log(1 / epsilon),
    theta * d * epsilon ** (2 / (1 + beta) - 2),
    theta * d * (nu + epsilon) ** 2 / epsilon**2,
)
"""Slides, "Label Complexity", with the factor d that the agnostic row lacks there."""

DBAL_AGNOSTIC_LABELS_AS_PRINTED = Order(theta * (nu + epsilon) ** 2 / epsilon**2)

IMPROVEMENT = _table(
    theta * epsilon,
    theta * epsilon / (1 - 2 * flip),
    theta * epsilon ** (1 / (1 + beta)),
    theta * (nu + epsilon),
)
"""DBAL's labels over passive learning's. Slides, "Comparison to Passive Learning"."""

CBAL_REGION = _table(
    sigma(epsilon_k) * epsilon_k,
    sigma(epsilon_k) * epsilon_k / (1 - 2 * flip),
    sigma(epsilon_k) * epsilon_k ** (1 / (1 + beta)),
    sigma(epsilon_k) * (nu + epsilon_k),
)
"""φ_k. Slides, "CBAL: Shrinkage of Uncertainty Region"."""

CBAL_LABELS = _table(
    sigma(epsilon) * d * log(1 / epsilon),
    sigma(epsilon) * d / (1 - 2 * flip) ** 2 * log(1 / epsilon),
    sigma(epsilon) * d * epsilon ** (2 / (1 + beta) - 2),
    sigma(epsilon) * d * (nu + epsilon) ** 2 / epsilon**2,
)
"""Slides, "CBAL: Label Complexity". Their "Comparison" writes κ for 1 + β."""

PHASE_LABELS = Order(d * region / epsilon_k)
"""The labels of one realizable phase. Slides, "DBAL: Realizable Case"."""

PHASE_UNLABELED = Order(d / epsilon_k**2)
"""|U_k|. Slides, "CBAL: Algorithmic Framework"."""

UNIFORM_DEVIATION = Order(sqrt(d / m))
"""max |err(h, S) − err(h)| on m examples. Slides, "Construction of Confidence Sets"."""

SPHERE_THETA = Order(sqrt(d), hides_logarithms=False)
SPHERE_SIGMA = Order(sympy.Min(sqrt(d), log(1 / epsilon)), hides_logarithms=False)
"""θ and σ(ε) for homogeneous halfspaces on the uniform sphere. Slides, "Comparison"."""

PASSIVE_LOWER_BOUND = LowerOrder(((1 - delta) * d * log(tau) + log(1 / delta)) / (epsilon * h**2))
ACTIVE_LOWER_BOUND = LowerOrder(((1 - delta) * d * log(tau) + tau * log(1 / delta)) / h**2)
"""The labels to come within the distance ε of h* (Raginsky and Rakhlin 2011; not proved here)."""

VERSION_SPACE_ERROR = Explicit((4 * d * log(2 * E * n / d) + log(2 / delta)) / n)
"""Notes, Theorem 1: the largest error in the version space of n examples. It needs n ≥ d."""

HALVING_LABELS = Explicit(4 * theta * (4 * d * log(15 * E * theta) + log(2 * n / delta)))
"""Notes, Lemma 1: λ_n, the label requests that halve the largest error."""

CAL_ERROR = Explicit(2 * exp(-t / (6 * theta * (4 * d * log(44 * theta) + log(2 * t / delta)))))
"""Notes, Theorem 2: the error after t label requests."""

PHASES = Explicit(ceiling(log(1 / epsilon, 2)))
"""k₀. The slides print ln, with which ε_k = 2⁻ᵏ stops short of ε."""

_remaining = PHASES.formula - k + 1
PUBLISHED_EPSILON = Explicit(epsilon * 2**_remaining)
PUBLISHED_DELTA = Explicit(delta / (2 * _remaining**2))
"""ε_k and δ_k of the published phase k."""

_unlabeled_scale = 192 * (512 / epsilon_k) ** 2
PUBLISHED_UNLABELED = Explicit(_unlabeled_scale * (d * log(_unlabeled_scale) + log(288 / delta_k)))
"""n_k, before it is rounded up."""

_label_scale = 1536 * region / epsilon_k
PUBLISHED_LABELS = Explicit(_label_scale * (d * log(_label_scale) + log(48 / delta_k)))
"""m_k in the realizable case, before it is rounded up."""

PUBLISHED_DEVIATION = Explicit(
    16 / 2**j * (2 * d * log(2 * E * 2**j / d) + log(24 * j * (j + 1) / delta))
)
"""The deviation of round j of an agnostic phase, which has 2ʲ labels and confidence δ."""
