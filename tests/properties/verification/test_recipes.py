from fractions import Fraction

import numpy as np
import pytest

from properties.problems.conversion import to_fast
from properties.problems.noise import EXAMPLES, noise_model
from properties.problems.shrinking import smaller_problems
from properties.verification.building import build
from properties.verification.recipes import FEW_POINTS, JUST_ABOVE, draw_recipe

MODELS = [*EXAMPLES, "rcn:flip=0.45", "rcn:flip=0"]
EPSILON = Fraction(1, 100)


def built(model, count):
    rng = np.random.default_rng(0)
    recipes = [draw_recipe(rng, large=False) for _ in range(count)]
    return [(recipe, build(recipe, EPSILON, noise_model(model))) for recipe in recipes]


@pytest.mark.parametrize("model", [*MODELS, "tsybakov:beta=0.5,c=5", "tsybakov:beta=3,c=10"])
def test_the_problems_lie_in_their_model_with_a_gap_just_above_epsilon(model):
    problems = built(model, 40)
    assert all(noise_model(model).contains(problem) for _, problem in problems)
    assert all(len(problem.mass) <= FEW_POINTS for _, problem in problems)
    gaps = [
        to_fast(p).excess_errors / float(EPSILON) for r, p in problems if r.stretch == JUST_ABOVE
    ]
    assert np.mean([((gap > 1) & (gap < 1.01)).any() for gap in gaps]) > 0.8


def test_shrinking_ends_at_one_point_and_one_hypothesis():
    for _, problem in built("agnostic", 10):
        while smaller := next(smaller_problems(problem), None):
            problem = smaller
        assert len(problem.mass) == len(problem.hypotheses) == 1
