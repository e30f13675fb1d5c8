"""The fast families and noise checks, held against the exact ones."""

from fractions import Fraction
from itertools import starmap

from hypothesis import strategies as st

import spec
from impl.problem import Problem as FastProblem
from properties.checking.universal import holds_for
from properties.core.comparisons import Comparison, all_of, close, equal
from properties.core.errors import InputError
from properties.core.tolerances import ROUNDING
from properties.problems import families
from properties.problems.conversion import to_fast
from properties.problems.families import load_family
from properties.problems.noise import EXAMPLES, noise_model
from properties.problems.notation import Parameter
from properties.problems.strategies import problems

_MODELS = [noise_model(text) for text in EXAMPLES]
# Twenty-fourths fall on the points of small grids, and halfway between them.
_VALUES = [*(Fraction(k, 24) for k in range(25)), Fraction(1, 10), Fraction(2)]


def _settings(key: str, allowed: Parameter) -> st.SearchStrategy[str]:
    values = range(13) if isinstance(allowed.default, int) else _VALUES
    given = st.sampled_from([f"{key}={v}" for v in values if allowed.least <= v <= allowed.most])
    return st.just("") | given if allowed.default is None else given


def _is_accepted(text: str) -> bool:
    try:
        return bool(load_family(text))
    except InputError:
        return False


_TEXTS = st.one_of(
    [
        st.tuples(*starmap(_settings, family.parameters.items()))
        .map(",".join)
        .map(f"{name}:".__add__)
        for name, family in families.FAMILIES.items()
        if family.exact
    ]
).filter(_is_accepted)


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
            close(fast.features, exact.features, "the features")
            if exact.features
            else equal(fast.features, None, "the features"),
            equal(fast.predictions, exact.hypotheses, "the class"),
            equal(fast.hypotheses.row(fast.best), spec.best_hypothesis(exact), "h*"),
        ]
    )


@holds_for(
    st.sampled_from(_MODELS).flatmap(problems),
    source='Zhang 2017, "Noise Models"',
    cases=200,
)
def noise_check_equals_the_noise_models(problem: spec.Problem) -> Comparison:
    """A problem is refused for an assumption exactly if it lies outside that noise model."""
    fast = to_fast(problem)
    return all_of(
        equal(model.fault(fast) is None, model.contains(problem), f"it meets {model}")
        for model in _MODELS
    )


FAMILIES = (family_equals_its_definition, noise_check_equals_the_noise_models)
