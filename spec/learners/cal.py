"""CAL (Cohn, Atlas and Ladner 1994), with the stop of docs/proofs/phase-loop.md."""

import math
from fractions import Fraction

from spec.learners.oracle import Oracle, on_disagreement, weighted_mass, whole_class
from spec.problem import Problem
from spec.reals import ln


def cal(problem: Problem, epsilon: Fraction, delta: Fraction, oracle: Oracle) -> int:
    """Ask about the streamed points in DIS(V), until P[DIS(V)] ≤ ε or (1 − ε)ᵐ ≤ δ/|H|."""
    candidates = whole_class(problem)
    region = on_disagreement(problem, candidates)
    for _ in range(math.ceil(ln(delta / len(candidates)) / ln(1 - epsilon))):
        if region[x := oracle.next_point()]:
            y = oracle.ask(x)
            candidates = frozenset(i for i in candidates if problem.hypotheses[i][x] == y)
            region = on_disagreement(problem, candidates)
        if weighted_mass(problem, region) <= epsilon:
            break
    oracle.report(candidates, epsilon)
    return min(candidates)
