from contextlib import suppress
from fractions import Fraction as F

import pytest
from hypothesis import strategies as st

import spec
from impl.sphere import Sphere
from properties.core.errors import InputError
from properties.problems.families import FAMILIES, load_family, parse_family
from properties.problems.loading import load_problem
from properties.runtime.generation import explore


@pytest.mark.parametrize(
    ("text", "positive", "best"),
    [
        ("thresholds:n=4,target=0.375", [0, 1, 1, 1], (-1, 1, 1, 1)),
        (" Thresholds: N = 2 , flip = 1/10 ,", [F(1, 10), F(9, 10)], (-1, 1)),
        ("thresholds:n=4,beta=2", [F(7, 32), F(15, 32), F(17, 32), F(25, 32)], (-1, -1, 1, 1)),
        ("thresholds:n=2,beta=1,flip=0.25", [F(3, 8), F(5, 8)], (-1, 1)),
        ("intervals:n=5,a=0.3,b=0.5", [0, 1, 1, 0, 0], (-1, 1, 1, -1, -1)),
        ("singletons:n=2,flip=0.2", [F(1, 5)] * 2, (-1, -1)),
        ("spurs:n=2,line=0.5", [0, 1, 0, 0], (-1, 1, -1, -1)),
    ],
)
def test_small_members_worked_out_on_paper(text, positive, best):
    exact = load_problem(text).exact()
    assert (list(exact.positive), spec.best_hypothesis(exact)) == (positive, best)


def test_the_sphere_is_continuous():
    loaded = load_problem("sphere:d=3,flip=0.1")
    assert loaded.problem == Sphere(3, 0.1)
    with pytest.raises(InputError, match="continuous"):
        loaded.exact()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("treshold:n=5", "unknown family 'treshold' .did you mean 'thresholds'"),
        ("thresholds:m=5", "unknown parameter 'm'"),
        ("thresholds:n=5,n=6", "n is given twice"),
        ("thresholds:n=2.5", "n must be a whole number"),
        ("thresholds:n=1e12", "from 1 to 10,000,000"),
        ("intervals:n=100000", "from 1 to 4,000"),
        ("thresholds:target=0,37", "'37' is not key=value"),
        ("thresholds:flip=0.6", "flip must be a number from 0 to 0.5"),
        ("thresholds:flip=nan", "flip must be a number such as"),
        ("intervals:a=0.7", "a = 0.7 is above b = 0.6"),
        ("sphere:d=1", "d must be a whole number from 2"),
        ("sphere:flip=0.5", "below 1/2"),
    ],
)
def test_a_bad_family_gets_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        load_problem(text)


def test_only_input_errors_come_out_of_the_parser():
    values = st.one_of(
        st.sampled_from(["0", "1", "2", "0.5", "1e-300", "0.49999999999999999999", "100"]),
        st.text("0123456789./eE+-_ ", max_size=8),
        st.text(max_size=4),
        st.floats().map(repr),
        st.fractions(0, 1).map(str),
        st.integers(-2, 30).map(str),
    )

    def texts(name):
        setting = st.tuples(st.sampled_from([*FAMILIES[name].parameters]), values).map("=".join)
        return st.lists(setting, max_size=3).map(lambda settings: f"{name}:{','.join(settings)}")

    built = []

    def crashes(text):
        with suppress(InputError):
            if parse_family(text)[1].get("n", 0) <= 10_000:
                built.append(load_family(text).name)
        return False

    explore(st.one_of([*map(texts, FAMILIES), st.text()]), crashes, seed=0, cases=600)
    assert {name.partition(":")[0] for name in built if "=" in name} == set(FAMILIES)


def test_a_large_family_has_no_exact_table():
    with pytest.raises(InputError, match="past the limit"):
        load_problem("thresholds:n=10000").exact()


@pytest.mark.parametrize(
    ("text", "inside", "outside", "cause"),
    [
        ("thresholds:n=200000,flip=0.1", "rcn:flip=0.1", "realizable", "has error 0.1, not 0"),
        ("spurs:flip=0.3", "rcn:flip=0.4", "rcn:flip=0.29", "rate 0.3, more than 0.29"),
        ("thresholds:beta=1", "tsybakov:beta=1,c=4", "tsybakov:beta=1,c=3", r"needs c ≥ 4\. "),
        ("thresholds:beta=1", "agnostic", "rcn:flip=0.49999", "not at one rate"),
        ("singletons:flip=0.5", "agnostic", "tsybakov:beta=1,c=9", "with probability 0.5"),
        ("sphere:flip=0.2", "rcn:flip=0.2", "realizable", "has error 0.2"),
        ("intervals", "realizable", "noisy", "unknown noise model"),
    ],
)
def test_an_assumption_is_checked_with_no_table(text, inside, outside, cause):
    loaded = load_problem(text)
    assert str(loaded.require(inside)) == inside
    with pytest.raises(InputError, match=cause):
        loaded.require(outside)
