"""Each axiom about problems fails when its terms get wrong values, so its property can fail."""

import zlib

import pytest

from properties.checking.suites.axioms import AXIOMS
from properties.checking.suites.catalogue import PROPERTIES

MEMBERS = ("best", "outside", "voter", "attained", "theta_radius", "sigma_radius")


def with_wrong_values(real):
    def value(structure, term, values, arithmetic):
        right = real(structure, term, values, arithmetic)
        numbers = sorted((name, x) for name, x in values.items() if x is not structure)
        sets = sorted((name, sorted(members)) for name, members in structure.sets.items())
        error = zlib.crc32(f"{term} {numbers} {sets}".encode()) % 3 - 1
        if isinstance(right, bool):
            return right != (error > 0)
        return right if term.function in MEMBERS else right + 20 * error

    return value


@pytest.fixture(autouse=True)
def without_shrinking(plant):
    plant("properties.runtime.generation:PHASES", lambda phases: phases[:1])


@pytest.mark.medium
@pytest.mark.parametrize("member", AXIOMS, ids=lambda member: member.id)
def test_wrong_values_are_caught(member, plant, assert_caught):
    plant("properties.models.problems:Structure.__call__", with_wrong_values)
    assert_caught(member)


@pytest.mark.parametrize(
    ("id", "target", "spoil"),
    [
        ("axiom-region-holds-distance", "spec:disagreement_region", lambda _: lambda *_: set()),
        ("axiom-abstention-above-distance", "spec:minimum_abstention", lambda _: lambda *_: 0),
        ("axiom-theta-is-above", "spec:disagreement_coefficient", lambda _: lambda *_: 0),
    ],
)
def test_a_fault_in_spec_is_caught(id, target, spoil, plant, assert_caught):
    plant(target, spoil)
    assert_caught(PROPERTIES[id])
