"""How each method of a Generator is drawn under a tilt.

Each takes numpy's own result and then numpy's arguments. It returns new numbers, or None to leave
the call alone. That choice may depend on the result's shape and type, but never on its values.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from impl.coins.laws import Binomial, Categorical, Gamma, Law, Multinomial, Normal, Poisson
from impl.coins.shifting import Shifter
from impl.coins.subsampling import MOST_ITEMS, Items, SubsamplingSampler, within_a_side

FEW_CHOICES = 64
"""Up to so many equally likely choices are tilted as such, and more through a uniform number."""
MOST_CHOICES = 2**40
"""Beyond it a float cannot give each choice its chance."""
LARGEST_RATE = 1e15
GRID = 2.0**-53
"""numpy's uniform numbers are multiples of this."""

_NORMAL = Normal()


class Redrawer:
    """A call about the points goes to the subsampler, if there is one. Any other is shifted."""

    def __init__(
        self,
        source: np.random.Generator,
        shifter: Shifter | None,
        subsampler: SubsamplingSampler | None,
        cut: float | None,
    ) -> None:
        self._source, self._shifter, self._subsampler, self._cut = source, shifter, subsampler, cut

    def random(self, plain: Any, size: Any = None, dtype: Any = None, out: Any = None) -> Any:
        return self._uniforms(plain) if _is_double(dtype) else None

    def uniform(self, plain: Any, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        low, high = _each(plain, low), _each(plain, high)
        return _then(self._uniforms(plain), lambda u: low + (high - low) * u)

    def integers(
        self,
        plain: Any,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = None,
        endpoint: bool = False,
    ) -> Any:
        low, high = (0, low) if high is None else (low, high)
        if np.ndim(low) or np.ndim(high) or max(abs(int(low)), abs(int(high))) > MOST_CHOICES:
            return None
        choices = int(high) - int(low) + bool(endpoint)
        return _then(self._indices(plain, choices, choices, None), lambda index: int(low) + index)

    def choice(
        self,
        plain: Any,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        listed = np.asarray(a)
        if listed.ndim > 1 or listed.dtype.kind not in "biuf":
            return None
        choices = len(listed) if listed.ndim else int(listed)
        if replace or size is None:
            indices = self._indices(plain, listed, choices, p)
        elif p is None and shuffle and self._subsampler and (items := self._population(listed)):
            picked = self._subsampler.without_replacement(items, np.ones(choices, int), plain.size)
            indices = self._source.permutation(np.flatnonzero(picked))
        else:
            return None
        return _then(indices, lambda index: listed[index] if listed.ndim else index)

    def permutation(self, plain: Any, x: Any, axis: int = 0) -> Any:
        if not self._subsampler or axis or not (items := self._population(x)):
            return None
        order = self._subsampler.order(items)
        return np.asarray(x)[order] if np.ndim(x) else order

    def shuffle(self, plain: None, x: Any, axis: int = 0) -> None:
        # numpy has shuffled it already, so only its values can tell the points.
        is_plain = type(x) is np.ndarray or (type(x) is list and {*map(type, x)} <= {int, np.int64})
        if not (self._subsampler and is_plain and np.ndim(x) == 1 and len(x)):
            return
        places = np.argsort(x, kind="stable") if np.asarray(x).dtype.kind in "iu" else None
        if places is not None and (items := self._population(np.asarray(x)[places])):
            x[:] = [x[place] for place in places[self._subsampler.order(items)].tolist()]

    def multinomial(self, plain: Any, n: Any, pvals: Any, size: Any = None) -> Any:
        if np.ndim(n) or np.ndim(pvals) != 1 or not n:
            return None
        # numpy gives the last cell what the others leave.
        shares = np.array(pvals, dtype=np.float64)
        shares[-1] = max(0.0, 1 - math.fsum(shares[:-1]))
        if self._subsampler and (items := self._subsampler.items(plain.shape)):
            return self._subsampler.with_replacement(items, int(n), shares)
        law = Multinomial(shares, np.arange(len(shares), dtype=float), int(n))
        return self._shifted(plain[..., 0], law)

    def multivariate_hypergeometric(
        self, plain: Any, colors: Any, nsample: int, size: Any = None, method: str = ""
    ) -> Any:
        copies = np.asarray(colors, dtype=np.int64)
        if not self._subsampler or size is not None or not 0 < copies.sum() < 10**9:
            return None
        items = self._subsampler.items(plain.shape, copies)
        return items and self._subsampler.without_replacement(items, copies, int(nsample))

    def binomial(self, plain: Any, n: Any, p: Any, size: Any = None) -> Any:
        trials, chances = _each(plain, n, np.int64), _each(plain, p)
        if self._subsampler and (items := self._subsampler.items(np.shape(plain), trials)):
            spread = (np.broadcast_to(x, items.points.shape) for x in (trials, chances))
            return self._subsampler.thin(items, *spread)
        is_high = chances > 0.5
        rarer = self._shifted(plain, Binomial(trials, abs(is_high - chances)))
        return _then(rarer, lambda count: abs(is_high * trials - count))

    def poisson(self, plain: Any, lam: Any = 1.0, size: Any = None) -> Any:
        if np.max(rates := _each(plain, lam)) > LARGEST_RATE:
            return None
        if self._subsampler and (items := self._subsampler.items(np.shape(plain))):
            return self._subsampler.poisson(items, np.broadcast_to(rates, items.points.shape))
        return self._shifted(plain, Poisson(rates))

    def standard_normal(
        self, plain: Any, size: Any = None, dtype: Any = None, out: Any = None
    ) -> Any:
        return self._shifted(plain, _NORMAL) if _is_double(dtype) else None

    def normal(self, plain: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        loc, scale = _each(plain, loc), _each(plain, scale)
        return _then(self._shifted(plain, _NORMAL), lambda z: loc + scale * z)

    def lognormal(self, plain: Any, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
        return _then(self.normal(plain, mean, sigma), np.exp)

    def gamma(self, plain: Any, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        shape, scale = _each(plain, shape), _each(plain, scale)
        return _then(self._shifted(plain, Gamma(shape)), lambda number: scale * number)

    def standard_gamma(
        self, plain: Any, shape: Any, size: Any = None, dtype: Any = None, out: Any = None
    ) -> Any:
        return self.gamma(plain, shape) if _is_double(dtype) else None

    def exponential(self, plain: Any, scale: Any = 1.0, size: Any = None) -> Any:
        return self.gamma(plain, 1.0, scale)

    def standard_exponential(
        self, plain: Any, size: Any = None, dtype: Any = None, method: str = "", out: Any = None
    ) -> Any:
        return self.standard_gamma(plain, 1.0, size, dtype)

    def chisquare(self, plain: Any, df: Any, size: Any = None) -> Any:
        return self.gamma(plain, np.divide(df, 2), 2.0)

    def geometric(self, plain: Any, p: Any, size: Any = None) -> Any:
        if not 1 / LARGEST_RATE < np.min(p) <= np.max(p) < 1:
            return None
        waits = self.exponential(plain, -1 / np.log1p(np.negative(p)))
        return _then(waits, lambda wait: np.floor(wait).astype(np.int64) + 1)

    def laplace(self, plain: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        from scipy.special import log_ndtr

        def quantile(z: Any) -> Any:
            return -np.sign(z) * (math.log(2) + log_ndtr(-abs(z)))

        loc, scale = _each(plain, loc), _each(plain, scale)
        return _then(self._shifted(plain, _NORMAL), lambda z: loc + scale * quantile(z))

    def beta(self, plain: Any, a: Any, b: Any, size: Any = None) -> Any:
        from scipy.special import betaincinv, ndtr

        a, b = _each(plain, a), _each(plain, b)
        return _then(self._shifted(plain, _NORMAL), lambda z: betaincinv(a, b, ndtr(z)))

    def _shifted(self, plain: Any, law: Law) -> Any:
        if self._shifter is None:
            return None
        if not isinstance(plain, np.ndarray):
            return self._shifter.one(law)
        return self._shifter.many(law, plain.size)

    def _uniforms(self, plain: Any) -> Any:
        if self._subsampler and (items := self._subsampler.items(np.shape(plain))):
            return self._subsampler.uniforms(items)
        if (cut := self._cut) is not None:
            rarer = self._shifted(plain, Binomial(1, min(cut, 1 - cut)))
            return _then(rarer, lambda side: within_a_side(self._source, side != (cut > 0.5), cut))
        return _then(self._shifted(plain, _NORMAL), lambda z: GRID * _rank(z, 2**53))

    def _indices(self, plain: Any, population: Any, choices: int, p: Any) -> Any:
        """Picks with replacement, with the chances p or with equal ones."""
        shares = None if p is None else np.asarray(p, dtype=np.float64)
        shares = None if shares is None else shares / shares.sum()
        if self._subsampler and (items := self._population(population)):
            shares = np.full(choices, 1 / choices) if shares is None else shares
            counts = self._subsampler.with_replacement(items, np.size(plain), shares)
            return self._source.permutation(np.arange(choices).repeat(counts))
        if shares is not None:
            is_scored = np.ndim(population) and np.isfinite(population).all()
            scores = np.asarray(population if is_scored else np.arange(choices), dtype=np.float64)
            return self._shifted(plain, Categorical(shares, scores))
        if choices <= FEW_CHOICES:
            return self._shifted(plain, _equally_likely(choices))
        if choices > MOST_CHOICES:
            return None
        return _then(self._shifted(plain, _NORMAL), lambda z: _rank(z, choices))

    def _population(self, given: Any) -> Items | None:
        assert self._subsampler
        is_small = (len(given) if np.ndim(given) else given) <= MOST_ITEMS
        return self._subsampler.population(given) if is_small else None


def _then(numbers: Any, change: Callable[[Any], Any]) -> Any:
    return None if numbers is None else change(numbers)


def _each(plain: Any, parameter: Any, dtype: Any = np.float64) -> Any:
    """A parameter as one number, or as a flat copy with one for each number of the result."""
    given = np.asarray(parameter).astype(dtype)
    return np.broadcast_to(given, plain.shape).flatten() if given.ndim else given.item()


def _is_double(dtype: Any) -> bool:
    return dtype is None or np.dtype(dtype) == np.float64


def _rank(z: Any, choices: int) -> Any:
    """Which of so many equal parts of the normal law holds z, counted from the nearer end."""
    from scipy.special import ndtr

    inwards = np.minimum(ndtr(-abs(z)) * choices, (choices - 1) // 2).astype(np.int64)
    return abs((z > 0) * (choices - 1) - inwards)


@lru_cache(maxsize=FEW_CHOICES)
def _equally_likely(choices: int) -> Categorical:
    return Categorical(np.full(choices, 1 / choices), np.arange(choices, dtype=float))
