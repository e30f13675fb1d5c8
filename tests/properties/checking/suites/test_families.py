"""Each property of the families' suite catches a fault that is planted for it."""

import pytest

from properties.checking.suites.families import (
    family_equals_its_definition,
    noise_check_equals_the_noise_models,
)


@pytest.mark.parametrize(
    ("target", "spoil"),
    [
        ("impl.families:HALF", lambda half: 0 * half),
        ("impl.families:_flipped", lambda real: lambda labels, flip: real(labels, flip / 2)),
        ("impl.families:Spurs", lambda real: lambda n, target: real(n, target=0)),
    ],
)
def test_a_wrong_family_is_caught(plant, assert_caught, target, spoil):
    plant(target, spoil)
    assert_caught(family_equals_its_definition)


@pytest.mark.parametrize("check", ["RandomClassificationNoise", "Tsybakov"])
def test_a_lenient_noise_check_is_caught(monkeypatch, assert_caught, check):
    monkeypatch.setattr(f"properties.problems.noise.{check}._fault", lambda *arguments: None)
    assert_caught(noise_check_equals_the_noise_models)
