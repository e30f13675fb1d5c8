from fractions import Fraction

import pytest

import spec
from properties.problems.noise import EXAMPLES, noise_model
from properties.runtime.generation import sample
from properties.strategies import problems

AWKWARD = {
    "one hypothesis": lambda p: len(p.hypotheses) == 1,
    "twins": lambda p: len(set(p.hypotheses)) < len(p.hypotheses),
    "mass zero": lambda p: 0 in p.mass,
    "tiny mass": lambda p: any(0 < m < Fraction(1, 10**11) for m in p.mass),
    "a tie": lambda p: spec.diameter(p, spec.optimal_hypotheses(p)) > 0,
    "realizable": spec.is_realizable,
    "random noise": spec.flip_rate,
    "no Bayes classifier": lambda p: spec.tsybakov_constant(p, Fraction(1)) is None,
}


def test_problems_reach_the_awkward_cases():
    drawn = sample(problems(), seed=0, cases=300)
    assert [name for name, is_so in AWKWARD.items() if not any(map(is_so, drawn))] == []


@pytest.mark.parametrize(
    "model", [*EXAMPLES, "rcn:flip=1/3", "tsybakov:beta=1/3,c=8", "tsybakov:beta=2.5,c=30"]
)
@pytest.mark.medium
def test_problems_lie_exactly_in_their_model(model):
    drawn = sample(problems(model), seed=0, cases=60)
    assert all(noise_model(model).contains(problem) for problem in drawn)
    assert all(map(spec.is_realizable, drawn)) == (model == "realizable")
