import importlib
import json
import os
import time
from fractions import Fraction

import hypothesis
import pytest
from hypothesis import strategies as st

import spec
from properties import InputError, Verdict, at_most, check, close, equal, holds_for, replay
from properties.runtime.child import begin_step
from properties.runtime.generation import sample
from properties.strategies import error_guarantees, problems, seeds


@holds_for(problems(), error_guarantees())
def theta_is_at_most_two(problem, eta):
    """θ ≤ 2.

    It is so for thresholds.
    """
    return at_most(spec.disagreement_coefficient(problem), 2 + eta)


def only(member, **options):
    (result,) = check(member, **options)
    return result


def test_a_false_property_is_refuted_with_a_small_witness_that_replays():
    result = only(theta_is_at_most_two)
    assert (result.id, result.statement) == ("theta-is-at-most-two", "θ ≤ 2.")
    assert result.verdict is Verdict.REFUTED
    assert "≤ 2 is false" in result.evidence
    assert len(result.witness["problem"]["positive"]) <= 4
    saved = json.loads(json.dumps(result.witness))
    assert replay(saved, learner=theta_is_at_most_two).exit_status == 1


def test_a_mended_property_passes_on_its_old_witness():
    witness = only(theta_is_at_most_two).witness

    def mended(problem, eta):
        return at_most(spec.disagreement_coefficient(problem), spec.star_number(problem))

    mended.__name__ = "theta_is_at_most_two"
    assert replay(witness, learner=holds_for(problems(), error_guarantees())(mended)).ok


def test_the_count_is_of_the_cases_really_tried():
    result = only(holds_for(st.booleans())(lambda flag: True))
    assert (result.verdict, result.details["cases"]) == (Verdict.SUPPORTED, 2)


def test_effort_buys_cases():
    member = holds_for(st.integers(), cases=10)(lambda n: True)
    assert only(member, effort=10).details["cases"] > 5 * only(member).details["cases"]


def test_a_crash_refutes():
    result = only(holds_for(st.integers(0, 9))(lambda n: 1 / (n - 3) != 0))
    assert result.verdict is Verdict.REFUTED
    assert "ZeroDivisionError" in result.evidence


@pytest.mark.parametrize(
    "member",
    [
        holds_for(st.nothing())(lambda n: False),
        holds_for(st.integers())(lambda n: hypothesis.assume(False)),
        holds_for(st.integers())(lambda n, first=iter([False]): next(first, True)),  # noqa: B008
        holds_for(st.integers())(lambda n: begin_step(0.2) or time.sleep(100)),
    ],
    ids=["no case", "all rejected", "impure", "endless"],
)
def test_what_cannot_be_judged_is_undecided(member):
    assert only(member).verdict is Verdict.UNDECIDED


@pytest.mark.parametrize("function", [lambda n: None, lambda n, other: True])
def test_a_malformed_property_is_bad_input(function):
    with pytest.raises(InputError, match="the property"):
        check(holds_for(st.integers())(function))


@pytest.mark.medium
def test_our_cases_do_not_depend_on_what_is_imported(tmp_path, monkeypatch):
    ours = st.tuples(problems(max_points=8, max_hypotheses=8), seeds())
    before = sample(ours, seed=1, cases=300)
    (tmp_path / "many_literals.py").write_text(f"NUMBERS = {list(range(100, 7100, 7))}")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("many_literals")
    assert sample(ours, seed=1, cases=300) == before
    assert sample(ours, seed=2, cases=300) != before


@pytest.mark.parametrize(
    ("fast", "exact"),
    [(float("nan"), 1), (1e-30, 0), ([1.0], [1, 1]), (1.0, [1]), (1.0, float("inf"))],
)
def test_closeness_is_not_fooled(fast, exact):
    assert not close(fast, exact)


def test_a_comparison_shows_both_sides():
    assert str(equal([Fraction(1, 3)], [1], "ρ")) == "ρ: [1/3] = [1] is false"


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("strategy", [problems(), st.floats(0, 1), st.text()])
def test_a_property_runs_in_a_worker_whatever_its_strategy_holds(strategy):
    caller = os.getpid()
    strategy.validate()
    result = only(holds_for(strategy, cases=2)(lambda case: os.getpid() != caller))
    assert result.verdict is Verdict.SUPPORTED
