import json
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

import spec
from properties.core.errors import InputError
from properties.problems.loading import load_problem
from properties.problems.problem_file import parse_json, problem_from_json, problem_to_json
from properties.runtime.generation import sample
from properties.strategies import problems

SAMPLE = Path(__file__).parents[2] / "release/samples/problem-v1.json"
EXPECTED = spec.Problem(
    (F(60, 73), F(3, 73), F(10, 73)),
    (F(0), F(9, 10), F(3, 10)),
    ((1, 1, 1), (-1, 1, 1), (-1, -1, 1)),
    ((F(0), F(3, 2)), (F(1), F(1, 3)), (F(2), F(-4))),
)


def document(**changes):
    """The text of a valid problem, with some values replaced by other text or left out."""
    fields = {"positive": "[0, 1]", "hypotheses": "[[1, 1], [-1, 1]]"} | changes
    return "{" + ", ".join(f'"{key}": {text}' for key, text in fields.items() if text) + "}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_version_1_reads_exactly_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "problem.txt"
    path.write_text(SAMPLE.read_text(), encoding, newline="\r\n")
    assert load_problem(path).exact() == EXPECTED


def test_a_problem_survives_the_round_trip():
    for problem in [EXPECTED, *sample(problems(), seed=0, cases=60)]:
        text = json.dumps(problem_to_json(problem))
        assert problem_from_json(parse_json(text, "here"), "here") == problem


def test_a_decimal_keeps_every_digit():
    text = document(positive="[0.30000000000000000000000001, 1e-30]")
    positive = problem_from_json(parse_json(text, "here"), "here").positive
    assert positive == (F(3, 10) + F(1, 10**26), F(1, 10**30))


@pytest.mark.parametrize("table", [[[0, 1]], [[-1.0, 1.0]], [[False, True]], np.array([[-1, 1]])])
def test_predictions_may_be_signs_or_bits_and_weights_default_to_equal(table):
    problem = load_problem({"positive": [0.1, "1/3"], "hypotheses": table}).exact()
    assert problem == spec.Problem((F(1, 2), F(1, 2)), (F(1, 10), F(1, 3)), ((-1, 1),))


MALFORMED = {
    r"hypotheses\[1\] has length 1, but positive gives 2": document(hypotheses="[[1, 1], [1]]"),
    r"weights\[1\] is negative": document(weights="[1, -1]"),
    "weights has length 3": document(weights="[1, 1, 1]"),
    "weights are all zero": document(weights="[0, 0]"),
    r"weights\[0\] is below 1e-300": document(weights="[1e-200, 1e200]"),
    r"positive\[1\] is 1.5, but a probability": document(positive="[0, 1.5]"),
    "at least one point": document(positive="[]"),
    "at least one hypothesis": document(hypotheses="[]"),
    '"hypotheses" is missing': document(hypotheses=""),
    r"hypotheses\[0\] must be a list": document(hypotheses="[1, -1]"),
    r"hypotheses\[0\]\[1\] is 2": document(hypotheses="[[1, 2]]"),
    r"hypotheses\[0\]\[1\] must be a number": document(hypotheses="[[1, [1]]]"),
    r"\[0\]\[0\] is 0 and hypotheses\[1\]\[1\] is −1": document(hypotheses="[[0, 1], [1, -1]]"),
    r"positive\[0\] must be a number .* 'NaN'": document(positive="[NaN, 1]"),
    r"weights\[0\] must be 0 or of size": document(weights="[1e999999999999999999999, 1]"),
    r"weights\[1\] must be 0 or of size": document(weights='[1, "1e-999999"]'),
    "divides by zero": document(weights='[1, "1/0"]'),
    "a number is past the limit": document(weights=f"[1, {'9' * 5000}]"),
    "common denominator": document(
        weights=json.dumps([f"{10**1999}/{10**2000 + k}" for k in (1, 3)])
    ),
    r"unknown key 'weigths' \(did you mean 'weights'": document(weigths="[1, 1]"),
    "'positive' is given 2 times": '{"positive": [0], "positive": [1], "hypotheses": [[1]]}',
    "version is 2": document(version="2", novelty="1"),
    r"features\[1\] has length 1": document(features="[[1, 2], [1]]"),
    "line 2, column 1: not valid JSON": '{"positive": [0]\n]',
    "nested too deeply": "[" * 200_000,
    "is a JSON object": "[1, 2]",
}


@pytest.mark.parametrize("message", MALFORMED)
def test_a_malformed_problem_gets_its_cause_and_place(tmp_path, message):
    path = tmp_path / "bad.json"
    path.write_text(MALFORMED[message])
    with pytest.raises(InputError, match=rf"bad\.json.*{message}"):
        load_problem(path)
