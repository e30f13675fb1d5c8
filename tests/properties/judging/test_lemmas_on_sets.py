"""A lemma of `verify` may use the notation of the field."""

from fractions import Fraction
from math import ceil, log

import numpy as np
import pytest

import properties
from impl.problem import Problem
from impl.running import run_learner
from impl.task import Conditions
from properties.core.errors import InputError
from properties.judging.judge import Lemma
from properties.judging.values import Case
from properties.logic.terms import Name
from properties.problems.loaded import FiniteProblem
from properties.problems.noise import noise_model
from properties.reader.syntax import parse_lemma


def in_phases(task, epsilon, delta):
    kept = np.ones(len(task.hypotheses), bool)
    for k in range(1, ceil(log(1 / epsilon, 2)) + 1):
        counts = task.draw(ceil(log(2 * k * k * len(kept) / delta) * 2**k))
        kept = kept & (task.hypotheses.mistakes(counts, task.label(counts)) == 0)
        task.report(kept, 2.0**-k)
    return int(kept.argmax())


def test_a_term_with_a_short_name_is_read_as_that_name():
    ((_, relation),) = parse_lemma(r"P(DIS(V_k)) \le |V_k|", (), {}, "the lemma")
    assert relation.parts == (Name("dis_V"), Name("size_V"))


def test_a_hypothesis_needs_a_set_to_run_over():
    with pytest.raises(InputError, match="over which set h runs"):
        parse_lemma(r"err(h) \le P(DIS(V_k))", (), {}, "the lemma")


@pytest.mark.medium
def test_terms_with_no_short_name_are_judged_in_each_phase():
    lemmas = [
        r"\sup_{h \in V_k} R(h) \le \epsilon_k",
        r"V_k \subseteq V_{k-1}",
        r"V_{k-1} \subseteq V_k",
    ]
    report = properties.verify(
        in_phases, assume="realizable", epsilon=0.1, lemmas=lemmas, effort=0.05, jobs=0
    )
    verdicts = [report[f"lemma-{number}"].verdict for number in (1, 2, 3)]
    assert verdicts == ["supported", "supported", "refuted"]


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        (r"|H \setminus V_k| + |V_k| \le |H|", True),
        (r"B(h^*, 0) \subseteq V_k", True),
        (r"H \setminus V_k \subseteq \{h \in H : R(h) > 0\}", True),
        (r"\sup_{h \in V_k} R(h) \le previous(\sup_{h \in V_k} R(h))", True),
        (r"H \subseteq V_k", False),
    ],
)
def test_a_problem_with_more_points_than_hypotheses_is_judged_without_its_fractions(text, holds):
    table = [[1, 1, -1, -1, 1], [1, -1, 1, -1, -1]]
    problem = FiniteProblem("two hypotheses", Problem(table, [1] * 5, [1, 1, 0, 0, 1]))
    model = noise_model("realizable")
    run = run_learner(in_phases, problem.problem, 0.1, 0.01, Conditions(model), 0)
    found = Lemma.read(text, model).judge(Case(problem, Fraction(1, 10), Fraction(1, 100)), run)
    assert (found.fault is None) == holds
