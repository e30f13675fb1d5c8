"""`task.rng` in a walk: each draw with finitely many outcomes is a choice of the path."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np

from properties.problems.conversion import as_written
from properties.verification.exact.tree import Path

_NOT_COMPARED = "it uses a number from task.rng.random() other than in a comparison with a number"


class Uniform:
    """A uniform number that is never drawn. A comparison decides on which side of a cut it lies."""

    __array_ufunc__ = None

    def __init__(self, path: Path) -> None:
        self._path, self._low, self._high = path, Fraction(0), Fraction(1)

    def __lt__(self, other: Any) -> bool:
        if not isinstance(other, int | float | Fraction | np.integer | np.floating):
            self._refuse()
        if not self._low < other < self._high:
            return bool(other >= self._high)
        cut = min(max(_chance(self._path, other), self._low), self._high)
        is_below = self._path.pick([cut - self._low, self._high - cut]) == 0
        self._low, self._high = (self._low, cut) if is_below else (cut, self._high)
        return is_below

    def __gt__(self, other: Any) -> bool:
        return bool(other == other) and not self < other

    __le__, __ge__ = __lt__, __gt__

    def _refuse(self, *_: object) -> NoReturn:
        raise self._path.refuse(_NOT_COMPARED)

    __float__ = __int__ = __bool__ = __neg__ = __abs__ = __round__ = __hash__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __pow__ = __rpow__ = _refuse
    __truediv__ = __rtruediv__ = __floordiv__ = __mod__ = __format__ = _refuse


class ExactGenerator(np.random.Generator):
    """numpy's own call checks the arguments and gives the shape. `_Draws` gives the numbers."""

    def __init__(self, path: Path) -> None:
        self._plain, self._draws = np.random.default_rng(0), _Draws(path)
        super().__init__(self._plain.bit_generator)

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("_"):
            return super().__getattribute__(name)
        checked, draws = getattr(self._plain, name), self._draws
        if not hasattr(_Draws, name):
            raise draws.path.refuse(f"the outcomes of task.rng.{name} cannot be listed")
        if name == "shuffle":
            return draws.shuffle
        return lambda *given, **named: getattr(draws, name)(
            checked(*given, **named), *given, **named
        )

    def __reduce__(self) -> NoReturn:
        raise self._draws.path.refuse("it copies task.rng")


class _Draws:
    def __init__(self, path: Path) -> None:
        self.path, self.has_uniforms = path, False

    def random(self, plain: Any, size: Any = None, dtype: Any = None, out: Any = None) -> Any:
        self._require(out is None, "random")
        self.has_uniforms = True
        numbers = np.empty(np.size(plain), dtype=object)
        numbers[:] = [Uniform(self.path) for _ in numbers]
        return numbers[0] if size is None else numbers.reshape(plain.shape)

    def uniform(self, plain: Any, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        self._require(np.ndim(low) == np.ndim(high) == 0 and (low, high) == (0, 1), "uniform")
        return self.random(plain, size)

    def integers(
        self,
        plain: Any,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = None,
        endpoint: bool = False,
    ) -> Any:
        ends = (0, low) if high is None else (low, high)
        return _filled(
            plain, lambda a, b: int(a) + self.path.uniform(int(b) - int(a) + endpoint), *ends
        )

    def binomial(self, plain: Any, n: Any, p: Any, size: Any = None) -> Any:
        return _filled(plain, lambda k, q: self.path.binomial(int(k), _chance(self.path, q)), n, p)

    def hypergeometric(
        self, plain: Any, ngood: Any, nbad: Any, nsample: Any, size: Any = None
    ) -> Any:
        return _filled(
            plain, lambda *urn: self.path.hypergeometric(*map(int, urn)), ngood, nbad, nsample
        )

    def multinomial(self, plain: Any, n: Any, pvals: Any, size: Any = None) -> Any:
        self._require(plain.ndim == 1, "multinomial")
        shares = [_chance(self.path, share) for share in pvals]
        # numpy gives the last cell what the others leave, which may be mere rounding.
        if (rest := 1 - sum(shares)) > 1e-12:
            shares[-1] += rest
        return np.array(self.path.multinomial(int(n), shares), dtype=np.int64)

    def multivariate_hypergeometric(
        self, plain: Any, colors: Any, nsample: int, size: Any = None, method: str = ""
    ) -> Any:
        self._require(size is None, "multivariate_hypergeometric")
        rest, wanted = int(np.sum(colors)), int(nsample)
        for color, copies in enumerate(map(int, colors)):
            rest -= copies
            plain[color] = found = self.path.hypergeometric(copies, rest, wanted)
            wanted -= found
        return plain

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
        self._require(shuffle and not axis, "choice")
        options = len(a) if np.ndim(a) else int(a)
        weights = [Fraction(1)] * options if p is None else [_chance(self.path, x) for x in p]
        picks = np.zeros(() if size is None else size, dtype=np.int64)
        for place in np.ndindex(picks.shape):
            picks[place] = index = self.path.pick(weights)
            weights[index] *= bool(replace)
        return np.asarray(a)[picks[()]] if np.ndim(a) else (int(picks) if size is None else picks)

    def permutation(self, plain: Any, x: Any, axis: int = 0) -> Any:
        self._require(not axis, "permutation")
        left = list(range(len(plain)))
        order = np.array([left.pop(self.path.uniform(len(left))) for _ in plain], dtype=np.int64)
        return np.asarray(x)[order] if np.ndim(x) else order

    def shuffle(self, x: Any, axis: int = 0) -> None:
        self._require(not axis and isinstance(x, list | np.ndarray), "shuffle")
        order = self.permutation(x, len(x))
        x[:] = [x[place] for place in order] if isinstance(x, list) else x[order]

    def _require(self, is_listed: bool, name: str) -> None:
        if not is_listed:
            raise self.path.refuse(f"the outcomes of this form of task.rng.{name} cannot be listed")


def _chance(path: Path, number: Any) -> Fraction:
    if isinstance(number, Fraction):
        return number
    path.is_rounded |= bool(number != int(number))
    return as_written(float(number))


def _filled(plain: Any, draw: Callable[..., int], *parameters: Any) -> Any:
    """A result like numpy's, with one draw for each of its entries."""
    columns = (np.broadcast_to(parameter, np.shape(plain)).flat for parameter in parameters)
    numbers = [draw(*row) for row in zip(*columns, strict=True)]
    if isinstance(plain, np.ndarray):
        return np.array(numbers, dtype=plain.dtype).reshape(plain.shape)
    return type(plain)(numbers[0])
