"""The judge refutes nothing on floats alone."""

import math
from fractions import Fraction

import pytest

from impl.assumption import Assumption
from impl.running import Run
from impl.transcript import Transcript
from properties import load_problem
from properties.judging.judge import HOLDS, LabelBound, Lemma
from properties.judging.values import Case

EXACT_UNION = "ceil(ln(delta/hypotheses)/ln(1 - epsilon))"


def case_of(problem, epsilon="1/4"):
    return Case(load_problem(problem), Fraction(epsilon), Fraction(1, 20))


def buying(labels):
    return Run(Transcript(labels=labels), answer=0, excess=0.0)


@pytest.mark.parametrize("points", [3, 1_000_000])
@pytest.mark.parametrize("epsilon", ["1e-10", "3e-13"])
def test_a_bound_that_cancels_in_floats_is_judged_by_its_true_value(points, epsilon):
    case = case_of(f"thresholds:n={points}", epsilon)
    needed = math.ceil(math.log(0.05 / (points + 1)) / math.log1p(-float(epsilon)))
    bound = LabelBound(EXACT_UNION, Assumption())
    lemma = Lemma.read(f"labels <= {EXACT_UNION}", Assumption())
    for formula in (bound, lemma):
        assert formula.judge(case, buying(needed)).fault is None
    assert bound.judge(case, buying(int(needed * (1 + 1e-8)))).fault
    assert lemma.judge(case, buying(int(needed * 1.01))).fault


def test_a_learners_floats_may_cross_a_whole_number_but_prove_nothing():
    case, bound = case_of("thresholds:n=3"), LabelBound("ceil(1/epsilon)", Assumption())
    assert bound.judge(case, buying(5)) == bound.judge(case, buying(4), certain=True) == HOLDS
    assert bound.judge(case, buying(5), certain=True).is_close
    assert bound.judge(case, buying(6)).fault == "it bought 6 labels, and the bound is 5"


def test_a_bound_on_the_sphere_has_its_geometry():
    bound = LabelBound("theta + theta(1/2) + sigma(0) + vc", Assumption())
    assert bound.at(case_of("sphere:d=2")) == pytest.approx(8, rel=1e-5)
    assert LabelBound("ln(hypotheses)", Assumption()).at(case_of("sphere:d=2")) == math.inf
