import numpy as np
import pytest
from hypothesis import strategies as st

import impl
from properties import InputError, check, class_agreement, holds_for, solver_agreement
from properties.checking.command import list_properties


class Suffixes(impl.HypothesisClass):
    def __init__(self, n):
        self.shape = (n, n)

    def positive_sums(self, weights):
        return weights[::-1].cumsum()[::-1]

    def positive_votes(self, votes):
        return votes.cumsum()


class OffByOne(Suffixes):
    def positive_votes(self, votes):
        return votes.cumsum() - votes


def suffixes(n):
    return [[1 if x >= t else -1 for x in range(n)] for t in range(n)]


def always_abstain(predictions, mass, eta):
    silent, always = np.zeros(len(mass)), np.ones(len(mass))
    return impl.Predictor(silent, silent, always, np.zeros(len(predictions)), 1.0)


def test_a_users_class_is_held_against_spec():
    assert check(class_agreement(Suffixes, suffixes, st.integers(1, 6)), effort=0.1).ok
    wrong = class_agreement(OffByOne, suffixes, st.integers(1, 6))
    assert check(wrong[:2], effort=0.1).exit_status == 1


def test_a_users_solver_is_held_against_spec():
    verdicts = [result.verdict for result in check(solver_agreement(always_abstain), effort=0.2)]
    assert verdicts == ["supported", "supported", "refuted"]


def test_suites_are_chosen_by_group_name_or_id_and_run_once():
    listed = list_properties("sigma-is-at-most-theta", "invariants", "facts")
    ids = [member.id for members in listed.values() for member in members]
    assert ids[0] == "sigma-is-at-most-theta"
    assert len(ids) == len(set(ids))
    assert "symmetries" in listed


def test_a_result_depends_on_the_seed_alone():
    together = check("symmetries", seed=5, effort=0.3, jobs=2)
    last = together.results[-1]
    assert check(last.id, seed=5, effort=0.3).results == (last,)


def test_a_suite_comes_from_a_users_file(tmp_path):
    mine = tmp_path / "mine.py"
    mine.write_text(
        "from properties import holds_for, strategies\n"
        "@holds_for(strategies.epsilons())\n"
        "def small(epsilon):\n    return epsilon < 1\n"
    )
    assert check(f"{mine}:small")["small"].verdict == "supported"
    with pytest.raises(InputError, match="neither a property"):
        check(f"{mine}:holds_for")


def test_bad_requests_name_their_cause():
    with pytest.raises(InputError, match="did you mean geometry"):
        check("geometri")
    with pytest.raises(InputError, match="effort"):
        check(effort=0)
    with pytest.raises(InputError, match="two different properties"):
        check([holds_for(st.none())(lambda _: True) for _ in range(2)])
