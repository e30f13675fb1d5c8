import pytest

from impl.transcript import Noted, Reported, Transcript
from properties import InputError, promises, replay, verify
from properties.judging.phases import phases_of
from properties.verification import requirements

ON_A_LINE = {"problems": "thresholds:n=7,target=0", "epsilon": 0.1, "delta": 0.1, "effort": 0.02}


def halves(task, epsilon, delta):
    """V keeps 8, 4, 2 and then 1 of the thresholds, which differ on 7, 3, 1 and 0 points."""
    for size in (8, 4, 2, 1):
        task.note(width=(size - 1) / 7)
        task.label(task.draw(task.rng.integers(3)))
        task.report([h < size for h in range(8)], (size - 1) / 7)
    return 0


LEMMAS = {
    "dis_V <= previous(dis_V)/2": "supported",
    "dis_V <= previous(dis_V)/3": "refuted",
    "size_V == 2^(4 - k)": "supported",
    "size_V < 2^(4 - k)": "refuted",
    "width == dis_V": "supported",
    "0 <= width <= 1 - epsilon": "refuted",
    "previous(previous(size_V)) == 4*size_V": "supported",
    "previous(phi_V(0) + k) == 2*dis_V + 1/7 + k - 1": "supported",
    "excess_V <= epsilon_k <= theta*radius_V": "supported",
    "labels_k <= labels": "supported",
    "widht <= 1": "undecided",
    "k >= 2 and k < 4 => size_V <= 4 and size_V >= 2": "supported",
    "k >= 2 => size_V < 4": "refuted",
    "k > 9 => size_V < 0": "undecided",
    r"7 width + 1 = |V| \le \frac{16}{2^k}": "supported",
    "theta(epsilon) <= theta": "supported",
}


@pytest.fixture(scope="module")
def report():
    return verify(halves, lemmas=LEMMAS, **ON_A_LINE)


@pytest.mark.parametrize(("number", "text"), [*enumerate(LEMMAS, start=1)])
def test_each_lemma_gets_its_own_verdict(report, number, text):
    result = report[f"lemma-{number}"]
    assert (result.verdict, text in result.statement) == (LEMMAS[text], True)


def test_a_witness_shows_the_phases_and_replays(report):
    result = report["lemma-2"]
    assert "it fails in phase 2: 0.428571 <= 0.333333 is false" in result.evidence
    assert "phase 1: size_V = 8" in result.evidence and "width = 1" in result.evidence
    assert replay(result.witness, learner=halves, effort=0.05).exit_status == 1


def test_a_mended_declaration_is_read_again():
    wrong, mended = (promises(lemmas=f"size_V <= {most}")(halves) for most in (7, 8))
    witness = verify(wrong, **ON_A_LINE)["lemma-1"].witness
    assert replay(witness, learner=mended, effort=0.05).ok


@pytest.mark.parametrize(
    ("places", "reports", "values"),
    [
        ([0, 1, 2], 3, [0, 1, 2]),
        ([1, 2, 3], 3, [0, 1, 2]),
        ([0, 0, 2], 3, [1, None, 2]),
        ([0, 0, 0], 0, [0, 1, 2]),
        ([2], 2, [None, None, 0]),
    ],
)
def test_a_note_finds_its_phase(places, reports, values):
    notes = [Noted("x", value, place) for value, place in enumerate(places)]
    transcript = Transcript(reports=[Reported(None, 0, 0)] * reports, notes=notes)
    assert [phase.notes.get("x") for phase in phases_of(transcript)] == values


@pytest.mark.parametrize("text", ["dis_V", "dis_V <= O(1)", 3])
def test_a_malformed_lemma_is_bad_input(text):
    with pytest.raises(InputError, match="lemma"):
        verify(halves, lemmas=[text], **ON_A_LINE)


@pytest.mark.parametrize(("bound", "verdict"), [("4", "supported"), ("3.5", "refuted")])
def test_the_mean_of_the_labels_is_held_to_its_bound(bound, verdict):
    report = verify(halves, expected_labels=bound, **ON_A_LINE | {"effort": 0.05})
    assert report[requirements.MEAN_LABELS].verdict == verdict
