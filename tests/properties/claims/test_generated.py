"""Claims whose truth is known by construction. Half are false, by a hair or only at an edge.

`python tests/properties/claims/test_generated.py FIRST COUNT` audits as many seeds as you like.
"""

import re
import signal
import sys
from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from properties.claims.claim import Context
from properties.claims.numbers.hidden import audit_of
from properties.claims.reading import read_claim
from properties.logic.symbols import FUNCTIONS

# Each holds under its conditions, with equality at some point that meets them.
ELEMENTARY = """
2*X - 1 <= X^2 |
1 + X <= exp(X) |
ln(X) <= X - 1 | X > 0
X/(1 + X) <= ln(1 + X) | X > -1
2*sqrt(X) <= 1 + X | X >= 0
X*(1 - X) <= 1/4 |
2 <= X + 1/X | X > 0
X <= abs(X) |
floor(X) <= X |
X <= ceil(X) |
min(X, 1 - X) <= 1/2 |
1/2 <= max(X, 1 - X) |
log2(X) <= 1 | X > 0; X <= 2
X^3 <= X | X >= 0; X <= 1
2^X <= 4 | X <= 2
X <= X^(1/3) | X >= 0; X <= 1
e*X <= exp(X) |
X*(pi - X) <= pi^2/4 |
sin(X) <= X | X >= 0
1 - X^2/2 <= cos(X) |
0 <= arccos(X) | X >= -1; X <= 1
1/2 <= normal_cdf(X) | X >= 0
arctan(X) <= X | X >= 0
"""
SPECIAL = """
entropy(X) <= 1 | X >= 0; X <= 1
0 <= entropy(X) | X >= 0; X <= 1
0 <= kl(X, 1/3) | X >= 0; X <= 1
kl(X, 1/2) <= ln(2) | X >= 0; X <= 1
1 <= Gamma(X) | X >= 2
1 <= factorial(X) | X >= 1
(X - 1)^2*(binet(X) - 1) <= 0 | X > 0
lambertW(X) <= X | X >= 0
digamma(X) <= digamma(2) | X > 0; X <= 2
polygamma(1, X) <= polygamma(1, 2) | X >= 2
binomial_cdf(1, 3, X) <= 1 | X >= 0; X <= 1
1 - normal_cdf(X) <= exp(-X^2/2)/2 | X >= 0
"""
SUMS = """
sum(k, k, 1, N) <= N*(N + 1)/2 |
N^2 <= sum(2*k - 1, k, 1, N) |
sum(2^-k, k, 1, N) <= 1 - 2^-N |
sum(1/(k*(k + 1)), k, 1, N) <= N/(N + 1) |
sum(1/k, k, 1, N) <= 1 + ln(N) |
sum(1/sqrt(k), k, 1, N) <= 2*sqrt(N) - 1 |
0 <= sum(k^2, k, 3, N) |
sum(X^k, k, 0, N) <= N + 1 | X >= 0; X <= 1
0 <= sum(1/(X*k + 1) - 1/(X*(k + 1) + 1), k, 0, N) | X >= 0
sum(X^k, k, 0, inf) <= 2 | X >= 0; X <= 1/2
sum(k*ln(k), k, 1, N) <= N*(N + 1)/2*ln(N) |
sum(ln(k + 1)/(k + 1)^2, k, 1, N) <= N*ln(2)/4 |
prod(1 + 1/k, k, 1, N) <= N + 1 |
prod(X, k, 1, N) <= 1 | X >= 0; X <= 1
sum(sum(2, j, 1, k), k, 1, N) <= N^2 + N |
sum(binom(N, k), k, 0, N) <= 2^N |
N <= binom(N + 1, 2) |
2^(N - 1) <= factorial(N) |
binomial_cdf(0, N, 1/2) <= 2^-N |
"""
SEQUENCES = """
sum(a_i, i, 1, N)^2 <= N*sum(a_i^2, i, 1, N) |
sum(a_i, i, 1, N) <= N | a_i <= 1
1 - sum(a_i, i, 1, N) <= prod(1 - a_i, i, 1, N) | a_i >= 0; a_i <= 1
b_{N} <= 2*N*2^-N | b_1 = 1; b_{j+1} = b_j/2 + 2^-j
"""
FAMILIES = """
thresholds: theta <= 2 |
thresholds: dis(r) <= 2*r |
thresholds: 0 <= phi(r, eta) |
thresholds: theta(r) <= 2 |
thresholds: 0 <= sum(dis(r), k, 1, floor(2*r)) |
intervals: 4 <= theta | width > 0
intervals: dis(r) <= 1 |
sphere: 2 <= theta |
sphere: 2 <= vc |
"""
SEARCHED = """
problems: theta <= points |
problems: radius_V <= diam_V |
problems: dis(r) <= theta*r |
problems: theta(r) <= 1/r |
runs: 0 <= labels - labels_k |
runs: 1 <= k |
"""
TABLES = {"elementary": ELEMENTARY, "special": SPECIAL, "sums": SUMS, "sequences": SEQUENCES} | {
    **{"families": FAMILIES, "searched": SEARCHED}
}
SHARES = {"elementary": 1000, "polynomial": 500, "order": 320, "undefined": 90, "special": 45} | {
    **{"sums": 25, "families": 14, "sequences": 4, "searched": 2}
}
WRONG = {
    ("true", "refuted"),
    ("false", "proved"),
    ("undefined", "proved"),
    ("undefined", "refuted"),
}


def fraction(rng, low=1):
    return f"({Fraction(rng.choice([n for n in range(low, 13) if n]), rng.randint(1, 6))})"


def from_table(kind, rng, is_true):
    fact, _, conditions = rng.choice(TABLES[kind].strip().splitlines()).partition(" |")
    over, _, fact = fact.rpartition(": ")
    # The map is onto the reals, so the point of equality stays in range.
    x = rng.choice(["x", "x", f"({fraction(rng, -12)}*x + {fraction(rng, -12)})"])
    n = rng.choice(["n", "n", f"(m - {(shift := rng.randint(1, 5))})"])

    def spelled(text):
        return text.replace("X", x).replace("N", n)

    table = {"assume": [spelled(text) for text in conditions.split(";") if text.strip()]}
    table["assume"] += [f"m > {shift}"] if "N" in fact and n != "n" else []
    table["let"] = ["x real"] if "X" in fact else []
    table |= {"over": over} if over else {}
    if over == "runs":
        table |= {"learner": "dbal", "family": "thresholds:n=30"}
    left, right = spelled(fact).split(" <= ")
    # Each of these keeps the order of the two sides, and so their tie.
    wrappers = ["{}", f"{fraction(rng)}*({{}})", f"({{}}) + {fraction(rng, -12)}"]
    wrappers += ["({})/epsilon", "({}) + ln(d)", "exp({})"] if kind == "elementary" else []
    wrapper, hair = rng.choice(wrappers), f"1e-{rng.choice([2, 6] if over else [2, 6, 15, 40])}"
    ways = [("<=", ""), ("<", f" + {hair}")] if is_true else [("<", ""), ("<=", f" - {hair}")]
    operator, change = rng.choice(ways)
    sides = [wrapper.format(left), wrapper.format(f"{right}{change}")]
    if rng.random() < 0.5:
        sides, operator = sides[::-1], operator.replace("<", ">")
    return table | {"statement": f"{sides[0]} {operator} {sides[1]}"}


def polynomial(rng, is_true):
    """A sum of squares that vanishes at one point, which may be far out."""
    a, b, far = fraction(rng, -12), fraction(rng), rng.choice([1, 7, 300, 7919, 10**9])
    squares = rng.choice([f"(x - {a})^2", f"(x - {a})^2 + {b}*(n - {far})^2", f"(n*x - {b})^2"])
    endings = [">= 0", "> -1e-30"] if is_true else ["> 0", ">= 1e-30"]
    return {"statement": f"{squares} {rng.choice(endings)}", "let": ["x real"]}


def order(rng, is_true):
    """Powers of one large quantity, of its logarithm and of the next compare as a dictionary."""
    x, is_tilde = rng.choice(["d", "(1/epsilon)", "theta"]), rng.random() < 0.3
    scales = [x, f"ln(3*{x})", f"ln(ln(20*{x}))"]
    low = [Fraction(rng.randint(0, 6), 2) for _ in scales]
    high, level = list(low), 0 if is_tilde else rng.randrange(3)
    high[level] += rng.choice([1, Fraction(1, 10), Fraction(1, 1000)])
    for later in range(level + 1, 3):
        high[later] = Fraction(rng.randint(0, 6), 2)
    small, large = (
        "*".join([fraction(rng), *(f"{s}^({p})" for s, p in zip(scales, powers, strict=True) if p)])
        for powers in (low, high)
    )
    left, right = (small, large) if is_true else (large, small)
    forms = ["{0} <= O({1})", "{0} <~ {1}", "{1} = Omega({0})", "{0} + 1 <= 1 + O({1})"]
    return {
        "statement": ("{0} <= Otilde({1})" if is_tilde else rng.choice(forms)).format(left, right)
    }


def undefined(rng):
    """It holds wherever it has a value, which is all but one point or one end."""
    x = rng.choice([f"(n - {rng.choice([1, 2, 50, 5000])})", f"(x - {fraction(rng, -12)})", "nu"])
    forms = ["X/X <= 1", "0*ln(X^2) <= 0", "exp(-1/X^2) <= 1", "X^2/X == X", "0 <= (X^2)^(-1/2)"]
    return {"statement": rng.choice(forms).replace("X", x), "let": ["x real"] if "x" in x else []}


def generated(seed, kind=None):
    rng = Random(seed)
    kind, is_true = kind or rng.choices([*SHARES], SHARES.values())[0], seed % 2 == 0
    if kind == "undefined":
        return kind, "undefined", undefined(rng)
    maker = {"polynomial": polynomial, "order": order}.get(kind)
    table = maker(rng, is_true) if maker else from_table(kind, rng, is_true)
    return kind, "true" if is_true else "false", table


def verdict_of(truth, table, seed):
    """The search would hide an unsound prover, so the prover also gets each false claim alone."""
    claim, context = read_claim({"id": "c", **table}, "test"), Context(seed, effort=0.1)
    is_alone = truth != "true" and claim.over == "numbers"
    if is_alone and audit_of(claim, context).any_proof(thorough=False):
        return "proved"
    return str(claim.subject.auditor().audit_claim(claim, context).verdict)


def check(seed, kind=None):
    _, truth, table = generated(seed, kind)
    verdict = verdict_of(truth, table, seed)
    assert (truth, verdict) not in WRONG, table
    return verdict


def test_no_generated_claim_gets_a_wrong_verdict():
    quick = ["elementary", "polynomial", "order", "undefined"]
    verdicts = Counter(check(seed, kind) for kind in quick for seed in range(10))
    assert min(verdicts["proved"], verdicts["refuted"]) >= 12


@pytest.mark.slow
@pytest.mark.parametrize("kind", SHARES)
def test_no_claim_of_any_kind_gets_a_wrong_verdict(kind):
    verdicts = {check(seed, kind) for seed in range(100, 120)}
    assert ("undecided" if kind == "undefined" else "refuted") in verdicts


def test_every_function_stands_in_a_generated_claim():
    assert FUNCTIONS.keys() <= set(re.findall(r"\w+", "".join(TABLES.values())))


class _OutOfTime(BaseException):
    pass


def _stop(*_):
    raise _OutOfTime


def main(first, count, seconds=5):
    """Print each claim that is not decided rightly, and the counts so far after every 500."""
    signal.signal(signal.SIGVTALRM, _stop)
    counts = Counter()
    for seed in range(first, first + count):
        kind, truth, table = generated(seed)
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.5)
            try:
                verdict = verdict_of(truth, table, seed)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except _OutOfTime:
            verdict = "out of time"
        except Exception as error:
            verdict = f"error {type(error).__name__}"
        counts[truth, verdict] += 1
        if verdict != {"true": "proved", "false": "refuted"}.get(truth, "undecided"):
            print(
                "WRONG" if (truth, verdict) in WRONG else "open", seed, kind, truth, verdict, table
            )
        if (seed + 1 - first) % 500 == 0 or seed + 1 == first + count:
            print("counts", counts.total(), sorted(counts.items()), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
