"""The fast families and noise checks, held against the exact ones."""

from fractions import Fraction

from hypothesis import strategies as st

import spec
from impl.assumption import Assumption
from impl.problem import Problem as FastProblem
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, close, equal
from properties.core.tolerances import ROUNDING
from properties.problems.conversion import satisfies, to_fast
from properties.problems.families import load_family
from properties.problems.noise import noise_fault
from properties.problems.strategies import problems

_MODELS = (
    "realizable",
    "rcn:flip=0.1",
    "rcn:flip=0.4",
    "tsybakov:beta=1,c=2",
    "tsybakov:beta=2,c=3",
)
# Twenty-fourths fall on the points of small grids, and halfway between them.
_SHARES = st.integers(0, 24).map(lambda k: Fraction(k, 24))
_SETTINGS = {
    "thresholds": st.tuples(_SHARES, st.sampled_from(["", ",beta=1", ",beta=2", ",beta=0.1"])).map(
        lambda drawn: "target={}{}".format(*drawn)
    ),
    "intervals": st.tuples(_SHARES, _SHARES).map(lambda ends: f"a={min(ends)},b={max(ends)}"),
    "singletons": st.just(""),
    "spurs": _SHARES.map("line={}".format),
}
_TEXTS = st.one_of(
    [
        st.builds(
            "{}:n={},flip={},{}".format,
            st.just(name),
            st.integers(1, 12),
            st.sampled_from(["0", "0.1", "1/3", "0.5"]),
            settings,
        )
        for name, settings in _SETTINGS.items()
    ]
)


@holds_for(_TEXTS, cases=200)
def family_equals_its_definition(text: str) -> Comparison:
    """A family's masses, labels, features, class and h* are those of its exact definition."""
    loaded = load_family(text)
    fast, exact = loaded.problem, loaded.exact()
    assert isinstance(fast, FastProblem)
    return all_of(
        [
            close(fast.mass, exact.mass, "the masses"),
            close(fast.positive, exact.positive, "P[Y = +1 | x]", within=ROUNDING),
            close(fast.features, exact.features, "the features"),
            equal(fast.predictions, exact.hypotheses, "the class"),
            equal(fast.hypotheses.row(fast.best), spec.best_hypothesis(exact), "h*"),
        ]
    )


@holds_for(
    st.sampled_from([*_MODELS, "agnostic"]).flatmap(problems),
    source='Zhang 2017, "Noise Models"',
    cases=200,
)
def noise_check_equals_the_noise_models(problem: spec.Problem) -> Comparison:
    """A problem is refused for an assumption exactly if it lies outside that noise model."""
    fast = to_fast(problem)
    return all_of(
        equal(noise_fault(fast, model) is None, satisfies(problem, model), f"it meets {model}")
        for model in map(Assumption.parse, _MODELS)
    )


FAMILIES = (family_equals_its_definition, noise_check_equals_the_noise_models)
