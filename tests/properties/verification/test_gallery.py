"""The gallery at the least effort that will do. benchmarks/gallery.py has five seeds at full."""

import pytest

from benchmarks.gallery import learners_in
from properties import replay, verify
from properties.verification import duties

WRONG, SOUND = learners_in("wrong"), learners_in("sound")
BROKEN = {
    "reports_a_phase_early": duties.REPORTS,
    "best_on_the_abstention_region": duties.REPORTS,
    "unseeded": duties.REPEATS,
    "labels_every_point": duties.SUPPORT,
    "draws_from_empty_dis": duties.ANSWERS,
    "bound_forgets_to_round_up": duties.LABELS,
    "stale_region": duties.DISAGREEMENT,
    "expects_the_region_to_halve": "lemma-1",
    "forgets_its_second_look": duties.MEAN_LABELS,
}
NEED_MANY_POINTS = {"expects_a_small_class", "votes_without_a_union_bound"}
pytestmark = pytest.mark.medium


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_learner_is_refuted_and_its_witness_replays(name):
    duty = BROKEN.get(name, duties.ACCURACY)
    # The effort limits the shrinking as well as the search. The default must be enough for both.
    for effort in (0.06, 0.25, 1):
        result = verify(WRONG[name], effort=effort)[duty]
        if result.verdict == "refuted" and (
            name in NEED_MANY_POINTS or len(result.witness["problem"]["positive"]) <= 12
        ):
            break
    else:
        pytest.fail(f"no small witness: {result.verdict}, {result.evidence}")
    assert (
        replay(result.witness, learner=WRONG[name], effort=max(0.3, effort))[duty].verdict
        == "refuted"
    )


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_learner_is_supported(name):
    assert verify(SOUND[name], effort=0.05).ok
