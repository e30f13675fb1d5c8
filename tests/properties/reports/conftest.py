from dataclasses import replace

import pytest

from properties import Report, Result, Verdict
from properties.claims.reading import read_claim
from properties.core.witnesses import make_witness

HOSTILE = "=1+1 <img src=x onerror=alert(1)> [/bold] $\\nope{ \\input{x} 50% a_b&c#d \x1b[2J\u202e"


@pytest.fixture
def hostile():
    return HOSTILE


@pytest.fixture
def report():
    """Every verdict and every figure, with text that each format would misread."""
    problem = {"weights": [2, 1], "positive": [0, "9/10"], "hypotheses": [[1, 1], [-1, 1]]}
    details = {
        "failure_rates": [{"delta": 0.05, "rate": 0.3, "low": 0, "high": 0.5}],
        "sweep": [
            {"epsilon": epsilon, "labels": labels, "bound": 9 / epsilon, "series": "_$\\nope{$"}
            for epsilon, labels in [(0.1, 0), (0.01, 70)]
        ],
    }
    witness = make_witness("claim", HOSTILE, problem=problem)
    halving, misprint = (
        read_claim({"id": "c", "statement": text, "over": "sphere", "assume": ["d >= 3"]}, "")
        for text in ("ceil(ln(d)) <= d", "theta < sqrt(d)")
    )
    results = (
        replace(halving.result(Verdict.PROVED, "2⁻ᵏ for k₀"), id="halving"),
        replace(misprint.result(Verdict.REFUTED, "at d = 2"), id="misprint", expected=True),
        Result("looked-far", Verdict.SUPPORTED, "held on 100 cases", source="[1] Jamieson 2010"),
        Result("too-hard", Verdict.UNDECIDED, "it ran out of time"),
        Result("not-ours", Verdict.SKIPPED, "free text", statement="Any θ, 中文"),
        Result(HOSTILE, Verdict.REFUTED, f"{HOSTILE}\nmore", witness, HOSTILE, details=details),
    )
    return Report("audit", HOSTILE, 7, results, (HOSTILE,))
