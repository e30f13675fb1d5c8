import numpy as np
import pytest

from impl.assumption import Assumption
from impl.limits import LimitReached
from impl.problem import Problem
from impl.running import run_learner
from impl.task import Conditions, Task

PROBLEM = Problem([[1, 1, 1], [-1, 1, 1], [-1, -1, -1]], [1, 1, 0], [0, 1, 1])


def task(seed=0, **conditions):
    return Task(PROBLEM, Conditions(Assumption(), **conditions), seed)


def outcome(learner):
    return run_learner(learner, PROBLEM, 0.1, 0.1, Conditions(Assumption(), max_calls=100), 0)


def test_a_huge_draw_puts_nothing_on_a_last_point_of_mass_zero():
    counts = task().draw(10**16)
    assert (counts.sum(), counts[-1]) == (10**16, 0)


def test_no_draws_need_no_mass():
    assert not task().draw(0, [0, 0, 1]).any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.draw(2.5), "whole number"),
        (lambda t: t.draw(-1), "whole number"),
        (lambda t: t.draw(1, [0, 0, 1]), "no mass"),
        (lambda t: t.draw(1, [1, np.nan, 0]), "finite"),
        (lambda t: t.draw(1, [2, -1, 0]), "non-negative"),
        (lambda t: t.label([1, 1]), "one entry for each"),
        (lambda t: t.label([1, -1, 0]), "whole numbers"),
        (lambda t: t.label([0.5, 1, 0]), "whole numbers"),
        (lambda t: t.ask(-1), "index"),
        (lambda t: t.report([0, 1, 2], 0.1), "mask"),
        (lambda t: t.predictions.fill(1), "read-only"),
        (lambda t: t.mass.fill(1), "read-only"),
    ],
)
def test_misuse_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call(task())


def test_a_draw_past_the_limit_is_ours_to_answer_for():
    with pytest.raises(LimitReached):
        task().draw(10**17)


def test_the_learners_coins_do_not_move_natures():
    gambler = task()
    gambler.rng.random(5)
    assert (gambler.draw(10**6) == task().draw(10**6)).all()
    assert (task(seed=1).draw(10**6) != task().draw(10**6)).any()


def test_the_task_keeps_the_account():
    watched = task(watch_disagreement=True)
    assert watched.label([3, 2, 0]).tolist() == [0, 2, 0]
    watched.report([True, True, False], 0.5)
    assert watched.ask(0) == -1
    account = watched._transcript
    assert (account.labels, account.distinct_labels, account.outside_disagreement) == (6, 2, None)
    watched.ask(1)
    watched.ask(2)
    assert (account.outside_disagreement, account.outside_support) == (1, 2)


@pytest.mark.parametrize("answer", [None, -1, 3, 1.0, True, [1]])
def test_an_invalid_answer_is_a_value(answer):
    assert outcome(lambda *_: answer).invalid


def test_a_crash_and_an_endless_loop_are_values():
    def stubborn(task, epsilon, delta):
        while True:
            try:
                task.ask(0)
            except Exception:
                continue

    assert isinstance(outcome(lambda *_: 1 / 0).crash, ZeroDivisionError)
    assert "100 calls" in outcome(stubborn).limit
    assert outcome(lambda *_: np.int64(0)).excess == 0.5
