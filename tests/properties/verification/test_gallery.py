"""The gallery at the least effort that will do. benchmarks/gallery.py has five seeds at full."""

import pytest

from benchmarks.gallery import learners_in
from properties import replay, verify
from properties.verification import requirements

WRONG, SOUND = learners_in("wrong"), learners_in("sound")
BROKEN = {
    "reports_a_phase_early": requirements.REPORTS,
    "best_on_the_abstention_region": requirements.REPORTS,
    "unseeded": requirements.REPEATS,
    "labels_every_point": requirements.SUPPORT,
    "draws_from_empty_dis": requirements.ANSWERS,
    "bound_forgets_to_round_up": requirements.LABELS,
    "stale_region": requirements.DISAGREEMENT,
    "expects_the_region_to_halve": "lemma-1",
    "forgets_its_second_look": requirements.MEAN_LABELS,
}
NEED_MANY_POINTS = {"expects_a_small_class", "votes_without_a_union_bound"}
pytestmark = pytest.mark.medium


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_learner_is_refuted_and_its_witness_replays(name):
    requirement = BROKEN.get(name, requirements.ACCURACY)
    # The effort limits the shrinking as well as the search. The default must be enough for both.
    for effort in (0.06, 0.25, 1):
        result = verify(WRONG[name], effort=effort)[requirement]
        if result.verdict == "refuted" and (
            name in NEED_MANY_POINTS or len(result.witness["problem"]["positive"]) <= 12
        ):
            break
    else:
        pytest.fail(f"no small witness: {result.verdict}, {result.evidence}")
    assert (
        replay(result.witness, learner=WRONG[name], effort=max(0.3, effort))[requirement].verdict
        == "refuted"
    )


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_learner_is_supported(name):
    assert verify(SOUND[name], effort=0.05).ok
