"""However a certificate is changed, the kernel accepts no false claim."""

import json
import re
from pathlib import Path
from random import Random

import pytest

from properties.claims.claim import Context
from properties.claims.proofs.proving import Proving
from properties.claims.reading import read_claim
from properties.kernel import certificates
from properties.kernel.theorems import Rejected
from properties.logic.terms import conjunction, implication
from properties.logic.text import parse

SAMPLE = Path(__file__).parents[2] / "release/samples/certificate-v1.json"
CLAIMS = [
    "x/(1 + x) <= 1/2 if 0 <= x <= 1",
    "(1 - epsilon)^m <= exp(-epsilon*m)",
    "sqrt(x + 2) <= 2 if 0 <= x <= 2",
    "floor(n/2) >= (n - 1)/2",
    "sum(2*k - 1, k, 1, n) <= n^2",
    "sum(2^-k, k, 1, n) < 1",
    r"\int_0^b x^2 dx <= b/3 if 0 <= b <= 1",
    r"\Pr[X \ge 2] \le \mathbb{E}[X]/2 if X \ge 0",
    "pi < 22/7",
]
NUMBER, SIGN = r"(?<![\w.-])\d+(?![\w.])", r" (?:<=|>=|<|>|==|!=) "


def accepts(proof):
    try:
        return bool(certificates.check(proof, lambda *_: False))
    except Rejected:
        return False


def statement_of(proof):
    claim, *assumed = (parse(text, proof["random"]) for text in (proof["claim"], *proof["assume"]))
    return implication(conjunction(*certificates.hypotheses(assumed)), claim)


def in_texts(value, change):
    if isinstance(value, dict):
        return {key: in_texts(part, change) for key, part in value.items()}
    if isinstance(value, list):
        return [in_texts(part, change) for part in value]
    return change(value) if isinstance(value, str) else value


def changed_throughout(proof, rng):
    """One number or sign of the claim or an assumption, changed wherever that text stands."""
    old = rng.choice([proof["claim"], proof["claim"], *proof["assume"]])
    places = [*re.finditer(NUMBER, old), *re.finditer(SIGN, old)]
    if not places:
        return proof
    found = rng.choice(places)
    others = ["0", "1", "2", "3", "23"] if found[0].isdigit() else [" < ", " <= ", " >= ", " == "]
    new = old[: found.start()] + rng.choice(others) + old[found.end() :]
    return in_texts(proof, lambda text: text.replace(old, new))


def with_another_number(proof, rng):
    old = rng.choice(re.findall(NUMBER, " ".join([proof["claim"], *proof["assume"]])))
    new = str(max(0, int(old) + rng.choice([-1, 1, 2])))
    return in_texts(
        proof, lambda text: re.sub(NUMBER, lambda m: new if m[0] == old else m[0], text)
    )


def without_a_premise(proof, rng):
    """An assumption goes, and with it each citation of the line that states it."""
    gone = rng.choice(proof["assume"] or [""])
    cited = {n for n, line in enumerate(proof["lines"], 1) if line == ["assume", gone]}
    lines = [
        [[n for n in part if n not in cited] if isinstance(part, list) else part for part in line]
        for line in proof["lines"]
    ]
    return proof | {"assume": [a for a in proof["assume"] if a != gone], "lines": lines}


def with_another_citation(proof, rng):
    lines = json.loads(json.dumps(proof["lines"]))
    line = lines[at := rng.randrange(len(lines))]
    place = rng.randrange(len(line))
    cited = rng.randint(-1, at + 1)
    line[place] = [*line[place][1:], cited] if isinstance(line[place], list) else cited
    return proof | {"lines": lines}


def with_another_claim(proof, rng):
    claim = parse(proof["claim"], proof["random"])
    other = rng.choice([claim.negation, claim.with_parts([claim.left + 1, claim.right])])
    return in_texts(proof, lambda text: text.replace(proof["claim"], str(other)))


CHANGES = [changed_throughout, changed_throughout, with_another_number, without_a_premise]
CHANGES += [with_another_citation, with_another_claim]


def fuzz(proof, search, count):
    assert accepts(proof)
    false = {}
    for seed in range(count):
        rng = Random(seed)
        forged = rng.choice(CHANGES)(proof, rng)
        forged = rng.choice(CHANGES)(forged, rng) if rng.random() < 0.2 else forged
        if (statement := statement_of(forged)) not in false:
            false[statement] = search(statement, 25)[0]
        assert not (accepts(forged) and false[statement]), (seed, str(statement))
    assert sum(map(bool, false.values())) >= 2, "too few of the forged claims are false"


def test_no_change_to_the_stored_certificate_proves_a_false_claim(search):
    fuzz(json.loads(SAMPLE.read_text("utf-8"))["proofs"][0], search, 25)


@pytest.mark.medium
@pytest.mark.parametrize("statement", CLAIMS)
def test_no_change_to_a_fresh_certificate_proves_a_false_claim(statement, search):
    proving = Proving(read_claim({"id": "c", "statement": statement}, "test"), Context())
    proof = proving.proof(thorough=False) or proving.proof(thorough=True)
    fuzz(proof.certificate, search, 80)
