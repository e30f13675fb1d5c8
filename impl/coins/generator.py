"""The Generator that a learner gets. In a plain run it gives the numbers that numpy's own does.

In a tilted run each method first makes numpy's own call, which checks the arguments and gives the
result its shape and type. The numbers are then drawn again, under the tilt. A method or a form of
call that is left alone has the likelihood ratio 1, so it costs the search power but no soundness.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from impl.coins.redrawing import Redrawer
from impl.coins.shifting import Shifter
from impl.coins.subsampling import SubsamplingSampler
from impl.tilt import Tilt
from impl.transcript import Transcript

TILTED_METHODS = tuple(
    name for name in vars(Redrawer) if name[0] != "_" and hasattr(np.random.Generator, name)
)


def own_coins(seed: int, tilt: Tilt | None, transcript: Transcript) -> np.random.Generator:
    """The coins of one run, whose account is kept in its transcript."""
    sampler, redrawer = transcript.sampler, None
    subsampler = sampler if isinstance(sampler, SubsamplingSampler) else None
    if tilt and (tilt.shifts or subsampler):
        source = np.random.default_rng((3, seed))
        transcript.shifter = Shifter(tilt, source) if tilt.shifts else None
        redrawer = Redrawer(source, transcript.shifter, subsampler, tilt.cut)
    return TiltableGenerator(np.random.default_rng((1, seed)), transcript, redrawer)


class TiltableGenerator(np.random.Generator):
    def __init__(
        self, plain: np.random.Generator, transcript: Transcript, redrawer: Redrawer | None
    ) -> None:
        super().__init__(plain.bit_generator)
        self._plain, self._transcript, self._redrawer = plain, transcript, redrawer

    @property
    def bit_generator(self) -> Any:
        self._expose_state()
        return self._plain.bit_generator

    def __reduce__(self) -> Any:
        self._expose_state()
        return self._plain.__reduce__()

    def spawn(self, n_children: int) -> list[np.random.Generator]:
        children = self._plain.spawn(n_children)
        return [TiltableGenerator(child, self._transcript, self._redrawer) for child in children]

    def _expose_state(self) -> None:
        """With the state a learner can repeat its draws, which tilted ones would not do."""
        self._transcript.is_void |= self._redrawer is not None


def _tiltable(name: str) -> Callable[..., Any]:
    draw, redraw = getattr(np.random.Generator, name), getattr(Redrawer, name)

    @wraps(draw)
    def method(self: TiltableGenerator, *arguments: Any, **keywords: Any) -> Any:
        result = draw(self._plain, *arguments, **keywords)
        size = result.size if isinstance(result, np.ndarray) else 1
        self._transcript.tosses += size
        self._transcript.coin_calls += 1
        if self._redrawer is None or size == 0:
            return result
        if (redrawn := redraw(self._redrawer, result, *arguments, **keywords)) is None:
            return result
        if not isinstance(result, np.ndarray):
            return type(result)(np.asarray(redrawn).item())
        # In place, since it may be the caller's `out`.
        result[...] = np.reshape(redrawn, result.shape)
        return result

    return method


for _name in TILTED_METHODS:
    setattr(TiltableGenerator, _name, _tiltable(_name))
