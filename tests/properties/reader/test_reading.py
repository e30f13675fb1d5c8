"""How a statement is read: its grouping, its variables, and the text that has two readings."""

import re

import pytest

from properties.claims.command import audit
from properties.claims.reading import read_claim
from properties.core.errors import InputError
from properties.models.exact import enclose
from properties.reader.syntax import parse_formula, parse_lemma

NAMES = ["n", "d", "k", "x", "epsilon", "delta", "phi"]


def formula(text):
    return parse_formula(text, NAMES, "here")


def reading(statement, **keys):
    return read_claim({"id": "c", "statement": statement, **keys}, "here").reading["reading"]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"$\frac12 + \tfrac{1}n + \frac\delta2$.", "1/2 + 1/n + delta/2"),
        (r"\sqrt[3]{n}\sqrt2x", "n^(1/3)*sqrt(2)*x"),
        (r"\left\lceil \log_2\left(1/\varepsilon\right) \right\rceil", "ceil(log2(1/epsilon))"),
        (r"\ln^2 n \log_{10} d + \log_k x", "ln(n)^2*(ln(d)/ln(10)) + ln(x)/ln(k)"),
        (r"d \ln 2n + \ln\ln n + \ln n^2 + \ln n!", "d*ln(2*n) + ln(ln(n)) + ln(n^2) + ln(n!)"),
        (r"\ln 1/\delta + \log n/\log\log n", "ln(1/delta) + ln(n)/ln(ln(n))"),
        (r"\ln\frac{2}{\delta}\ln n \cdot d", "ln(2/delta)*ln(n)*d"),
        (r"\frac{en}{d} + 2^kd + e^{-nx}", "e*n/d + 2^k*d + exp(-n*x)"),
        (r"{n \choose k} + \binom nk + {1 \over n}", "binom(n, k) + binom(n, k) + 1/n"),
        (r"\max\{n, d, k\} \bigl[ x \bigr]_+", "max(n, d, k)*max(x, 0)"),
        (r"\bigl||x| - \left|n\right|\bigr| |\ln|x||", "abs(abs(x) - abs(n))*abs(ln(abs(x)))"),
        (r"\sum\limits^n_{i=1} i/d + 1", "sum(i/d, i, 1, n) + 1"),
        (r"\sum_{i \in [n]} i \sum_{i > 0} 2^{-i}", "sum(i, i, 1, n)*sum(2^-i, i, 1, inf)"),
        (r"\sum_{i=1}^n \sum_{0 \le j < i} ij", "sum(sum(i*j, j, 0, i - 1), i, 1, n)"),
        (r"\mathrm{KL}(x \| \delta) + \operatorname{kl}(x||\delta)", "kl(x, delta) + kl(x, delta)"),
        (r"10\,000 n + 1{,}000.5 + \frac{d}{2d}", "10000*n + 1000.5 + d/(2*d)"),
        (r"[n + d]^2 + n [n+1] + \exp\{x\}", "(n + d)^2 + n*(n + 1) + exp(x)"),
        ("2d ln n + k(k + 1) + dn + n² x⁻¹ + √d", "2*d*ln(n) + k*(k+1) + d*n + n^2*x^-1 + sqrt(d)"),
        ("2^-k*3 + 2^ceil(x)^2 - x^2d + 2n!", "(2^(-k))*3 + 2^(ceil(x)^2) - (x^2)*d + 2*(n!)"),
        ("ln(x)^2 + 1/2*n + 2e-3 + εδ", "(ln(x))^2 + (1/2)*n + 0.002 + epsilon*delta"),
    ],
)
def test_a_formula_reads_as_its_plain_form(written, plain):
    assert formula(written) == formula(plain)


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("1/2n", "1/(2n)", "(1/2)n"),
        ("1/k(k+1)", "1/(k(k+1))", "(1/k)(k+1)"),
        (r"\ln 1/\epsilon \cdot d", r"\ln(1/\epsilon) \cdot d", r"\ln(1/\epsilon \cdot d)"),
        ("ln n/d", "ln(n/d)", "ln(n)/d"),
        ("ln n d", "ln(n d)", "ln(n) d"),
        (r"\ln\frac{1}{\delta}(n+1)", r"\ln(\frac{1}{\delta}(n+1))", r"\ln(\frac{1}{\delta})(n+1)"),
        (r"\log(1/\delta)^2", r"(\log(1/\delta))^2", r"\log((1/\delta)^2)"),
        (r"\binom{n}{[n/2]}", "(n/2)", r"\lfloor n/2 \rfloor"),
        (r"[\frac{n}{2}]^2", r"(\frac{n}{2})", r"\lfloor \frac{n}{2} \rfloor"),
        (r"\{x\}", "(x)", r"(x - \lfloor x \rfloor)"),
        ("2^2k", "2^(2k)", "(2^2)*k"),
        (r"\sum_{k=1}^n 1 + k", r"\sum_{k=1}^n (1 + k)", r"(\sum_{k=1}^n 1) + k"),
        (r"\prod_{i=1}^n i/d", r"\prod_{i=1}^n(i/d)", r"(\prod_{i=1}^n i)/d"),
        (r"\delta + 2e-3", r"2 \cdot 10^{-3}", "2 e -3"),
    ],
)
def test_two_readings_are_both_shown_and_each_is_accepted(text, one, other):
    with pytest.raises(InputError, match=re.escape(f"two readings. Write  {one}  or  {other}")):
        formula(text)
    assert formula(one) != formula(other)


@pytest.mark.parametrize(
    ("statement", "keys", "read"),
    [
        ("t <= t^2", {}, "read as t <= t^2\nfor integer t ≥ 1"),
        ("t <= t^2", {"let": "t real > 0"}, "for real t > 0"),
        (r"\eta \le t \quad \forall t \in [0, 1]", {"let": "eta > 0"}, "eta > 0, real t in [0, 1]"),
        ("j <= 2^j", {"let": "j integer"}, "for integer j"),
        (r"\sum_{t=1}^T 1 = T", {}, "for integer T ≥ 1"),
        ("sum(1, t, 1, T) <= T", {"assume": "T >= 1"}, "for integer T ≥ 1"),
        ("1/2*n <= a^b^n", {"assume": "a, b > 1"}, "(1/2)*n <= a^(b^n)"),
        ("x^2 >= 0 for all x", {}, "for real x"),
        ("if x > 1, then x^2 > x", {}, "x^2 > x\nfor real x > 1"),
        ("1 <= O(ln(1 + epsilon))", {}, "1 <= O(ln(1 + epsilon))"),
        ("1 <= O(ln((n + 1)/n))", {}, "1 <= O(ln((n + 1)/n))"),
        ("1 <= O(ln(n/d))", {"assume": "d <= n <= 2*d"}, "1 <= O(ln(n/d))"),
        ("1 <= O(ln(1/epsilon))", {}, "O(max(1, ln(1/epsilon)))"),
        ("n >= d - O(k)", {}, "d - n <= O(k)"),
        ("n = d(1 + O(epsilon))", {}, "n - 1*d <= O(epsilon*d); 1*d - n <= O(epsilon*d)"),
        (r"n \le e^{-\Omega(d)}", {}, "d <= O(-ln(n))"),
        (
            "x^2 <~ x - ln(1 + x) + 1/ln(1 + x)",
            {"let": "x > 0"},
            "O(x - ln(1 + x) + (1/ln(1 + x)))",
        ),
        ("1 <= O(n/ln(n))", {}, "O(n/max(1, ln(n)))"),
        (r"n \gtrsim \kappa", {"assume": "kappa > 1", "constants": [r"\kappa"]}, "depend on kappa"),
        (r"n \le O_n(1)", {}, "depend on n"),
        (r"n \ln n = \tilde{O}(n)", {}, "hides any power of ln(e + n)"),
        ("n*ln(n) = Otilde(n*d)", {}, "hides any power of ln(e + d*n)"),
        (
            "a_n <= 1",
            {"let": ["a_0 = 1", "a_k = a_{k-1}/k"]},
            "recurrence(a_k/(k + 1), k, a_k, 0, n, 1)",
        ),
        ("h(n) <= m", {"let": ["h(n) = n^2 + m", "m = 2n"]}, "n^2 + 2*n <= 2*n"),
        ("sum(a_i, i, 1, n) >= 0", {"assume": "a_n > 1"}, "if a_{n} > 1"),
        (
            r"\sum_{j=1}^n a_j \ge 0",
            {"assume": r"a_j > 0, j \in [n]"},
            "j >= 1 and j <= n => a_{j} > 0, j)",
        ),
        (
            "a_t <= a_0",
            {"assume": ["a_{t+1} <= a_t", "a_0 > 0"]},
            "0 <= t => a_{t + 1} <= a_{t}, t)",
        ),
        ("a_t <= 1 => a_{t+1} <= 2 a_t", {"let": "a_t = 2^-t"}, "if 2^(-t) <= 1"),
        (
            "sum(a_i, i, 1, n) >= 1",
            {"assume": "a_n = 1"},
            "sum(a_{i}, i, 1, n) >= 1, if a_{n} == 1",
        ),
        (r"\sum_{i=1}^{\alpha n} 1 \le n", {"assume": "0 < alpha <= 1"}, "real alpha in (0, 1]"),
        (r"\binom{n}{\le d} \le 2^n", {}, "sum(binom(n, i), i, 0, d) <= 2^n"),
        (r"L \le \mathcal{L}", {"let": [r"L, \mathcal{L} > 0"]}, "L <= L_cal"),
        (r"$x \le 2x$ $x > 0$", {}, "x <= 2*x\nfor real x > 0"),
        (r"x \le e^x \;\; x < 1", {}, "x <= exp(x)\nfor real x < 1"),
        ("theta((nu + epsilon)) <= 1", {"over": "problems"}, "theta_at(nu + epsilon) <= 1"),
        ("theta(r) <= |H|", {"over": "problems"}, "theta_at(r) <= hypotheses"),
        (r"\|x\| \le 1", {}, "sqrt(sum(x_{i}^2, i, 1, d)) <= 1"),
        (r"n \le 1 + \dots + n", {}, "n <= sum(i, i, 1, n)"),
        (
            "sum(a_i, i, 1, n) > 0",
            {"assume": r"a_i > 0 \text{ for } i \ge 2"},
            "i >= 2 => a_{i} > 0, i)",
        ),
        (r"n^2 &\le 2^n, && n \ge 4, \\ d &\le n, && d \ge 2", {}, "n >= 1 => d <= n"),
        (r"\frac{d}{dt} e^t = e^t", {}, "derivative(exp(t), t, t) == exp(t)"),
        (r"\max_{k \le n} k \le n", {}, "maximum(k, k, 1, n) <= n"),
        ("t <= 1", {"assume": "0 < t < 1"}, "for real t in (0, 1)"),
        ("epsilon <= n", {"assume": "epsilon > 1"}, "for real epsilon > 1"),
        ("theta <= hypotheses", {"over": "problems"}, "also those that are equal"),
        ("epsilon_k <= 2^-k", {"over": "runs"}, "k is the number of the phase"),
        ("labels <= k", {"over": "runs", "assume": "k == ceil(1/epsilon)"}, "integer k ≥ 1"),
    ],
)
def test_the_reading_is_shown(statement, keys, read):
    assert read in reading(statement, **keys)


ONCE_VARIABLES = "abs binom gamma Gamma dn sin kl prod O Omega and in real if np x_1"


@pytest.mark.parametrize("name", ONCE_VARIABLES.split())
def test_a_variable_of_the_first_release_keeps_its_name(name):
    statement = f"{name}^2 - {name}*d/n <= 2^{name} + ln({name})"
    claim = read_claim({"id": "c", "statement": statement, "assume": [f"{name} > 0"]}, "here")
    assert claim.parameters.keys() == {name, "d", "n"}
    assert enclose(claim.relation.left, {name: 3, "d": 2, "n": 6}) == 8


@pytest.mark.parametrize(
    ("statement", "assumed"),
    [
        (r"n^2 \le 2^n \quad \text{(since $n \ge 4$)}", ["n >= 4"]),
        (r"n^2 \le 2^n \quad \text{(using $\ln n \le n$, $x < e^x$)}", []),
        (r"n^2 \overset{\text{Lemma 1}}{\le} 2^n \tag{3}", []),
    ],
)
def test_a_remark_that_leaves_out_no_range_is_ignored(statement, assumed):
    claim = read_claim({"id": "c", "statement": statement, "assume": assumed}, "here")
    assert (str(claim.relation), [*map(str, claim.assumptions)]) == ("n^2 <= 2^n", assumed)


@pytest.mark.parametrize(
    ("statement", "keys", "cause"),
    [
        ("f(n) <= n", {"assume": "f > 0"}, "unknown function 'f'"),
        (r"x \le 1", {}, "unknown name 'x'"),
        ("err <= 1", {}, "unknown name 'err'"),
        (r"\frac{gap}{2} \le 1", {}, "unknown name 'gap'"),
        (r"e^{-nu^2} \le 1", {"assume": "u > 0"}, "two readings"),
        ("x <= 1", {"assume": "x < 0 or x > 1"}, "one claim for each case"),
        ("x <= 1", {"assume": "x > 0 small"}, "used nowhere else"),
        (r"\epsilon \le 1/2", {"assume": "epsilom < 1/2"}, "Did you mean epsilon"),
        (r"n \approx d", {}, "no exact meaning"),
        (r"n \le 10^10", {}, "two readings"),
        (r"n^{O(1)} \ge d", {}, "as a term"),
        ("n <= d - O(1)", {}, "upper bound"),
        ("n <= d", {"assume": "n = O(d)"}, "cannot be hidden here"),
        ("n <= O(d)", {"constants": ["kappa"]}, "has no 'kappa'"),
        ("sum(epsilon_k, k, 1, n) <= 1", {}, "nothing is known of the sequence"),
        (r"\sum_{i=1}^n x_{ij} \ge 0", {}, "one index"),
        ("sum(epsilon_k, k, 1, 3) <= 1", {"over": "runs"}, "cannot vary"),
        (r"\theta(\nu + \epsilon) \le 1", {"over": "problems"}, "two readings"),
        ("labels <= theta(d + 1)", {"over": "runs"}, "two readings"),
        ("labels <= theta (d/epsilon)", {"over": "runs"}, "two readings"),
        (r"\log^* n \le star", {"over": "problems"}, "unknown name 'log_star'"),
        (r"\ln n \le n \quad -1 < n", {}, "add a comma"),
        (r"1 \le n \, n > 0", {}, "turns round"),
        (r"1 &\le n \\ & d", {}, "join the rows"),
        ("n^2 <= 2^n if n >= 4 and n^3 <= 2^n if n >= 5", {}, "after a condition"),
        (r"2n \stackrel{\cdot}{\le} n", {}, "may change the comparison"),
        (r"2n \overset{\text{w.h.p.}}{\le} n", {}, "may change the comparison"),
        (r"m \overset{\text{def}}{=} d/\epsilon \ge 1", {}, "a definition is no claim"),
        (r"\frac{\mathrm{d}^2 \ln t}{\mathrm{d}t^2} < 0", {}, "a derivative"),
        (r"{d \over d\epsilon} \epsilon = 1", {}, "a derivative"),
        (r"n^2 \le 2^n \quad \text{eventually}", {}, "may qualify the claim"),
        (r"2,500 n \ge n", {}, "not 0,5 or 1,000"),
        (r"\text{for } n \ge 4, \quad n^2 \le 2^n, \quad n \le 3^n", {}, "a condition or a claim"),
        (r"n^2 &\le 2^n \\ n &\ge 10 \implies n^3 \le 2^n", {}, "premises, or claims"),
        (r"\min(1,000, n) \ge 1", {}, "no comma or space"),
        ("theta <= O(1)", {"over": "intervals", "constants": ["theta"]}, "is computed"),
        ("a <= 1", {"let": ["a = b", "b = a"]}, "defined by itself"),
        (r"VC(H \triangle H) \le VC(H)", {}, "class of disagreements"),
        ("Var(X_1) = 0", {"assume": "X_i, X_j uncorrelated"}, "by its name"),
        ("P(A_1) = 0", {"assume": "A_i, A_j disjoint"}, "by its name"),
        ("Gamma(2) <= Gamma(1)", {"assume": "Gamma increasing"}, "give yours another name"),
        ("X <= t with probability at least 1/2 for all t > 0", {}, "how far this probability"),
        ("err(h) <= epsilon with probability at least 1 - delta", {}, "--over runs"),
        ("f(0) <= 1", {"assume": "f: [0, 1] -> R"}, "say what holds of it there"),
        ("f(" * 20 + "n" + ")" * 20 + " > 0", {"let": "f(x) = x + x"}, "too large"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_read_for_certain_is_refused(statement, keys, cause):
    with pytest.raises(InputError, match=cause):
        reading(statement, **keys)


def test_rows_go_on_or_start_a_new_claim():
    rows = r"\begin{align} n &\le n + d \\ &\quad + 1 \\ &< m, \\ -k &\le 0 \end{align}"
    assert "n <= n + d + 1; n + d + 1 < m; -k <= 0" in reading(rows)


@pytest.mark.parametrize(
    "remark",
    [
        r"&& \text{(by Lemma~\ref{a})}",
        r"\quad (\text{Jensen})",
        r"&& \text{Markov's inequality}",
        r"\text{ (ii)}",
    ],
)
def test_a_reason_is_dropped(remark):
    assert "n <= d; d <= m\n" in reading(rf"n &\le d {remark} \\ &\le m")


@pytest.mark.parametrize(
    "statement",
    [
        r"1 &\le n && \text{since } n \le 4 \\ &\le 4",
        r"n^2 &\le 2^n, && n \ge 4 \\ 4d &\le nd",
        r"n^2 \le 2^n \quad \text{(since $n \ge 4$)}",
        r"2\epsilon < 1 \quad \text{(using $0 < \epsilon < 1/2$)}",
        r"n^2 \overset{n \ge 4}{\le} 2^n",
        r"n^2 \le 2^n \tag{for n>3}",
        r"d &\le 2n & d &\le n",
        r"n^3 \le 3^n, n \ge 4, \qquad n^3 \le 2^n, n \ge 5",
        r"2n \le n \quad \text{(by Lemma 2, up to constants)}",
        *(
            rf"n \le d \quad \text{{({said})}}"
            for said in ("$n$ even", "For large $n$", "otherwise")
        ),
    ],
)
def test_what_may_be_a_condition_leaves_a_claim_that_needs_it_open(statement):
    (result,) = audit(statement, jobs=0, effort=0.1)
    assert result.verdict == "undecided", result.evidence
    assert "two readings" in result.evidence or "may put a condition" in result.evidence


def test_a_remark_that_is_never_closed_is_refused():
    with pytest.raises(InputError):
        reading(r"n \le d \quad \text{(" + " {a}" * 99 + "{}")


def test_a_long_flat_sum_is_not_nested():
    assert enclose(formula("+".join("1" * 2400)), {}) == 2400
    assert enclose(formula("1" + "-1" * 2399), {}) == -2398
    assert enclose(formula("1" + "/2*4" * 1000), {}) == 2**1000


def test_a_lemma_keeps_each_word_whole():
    ((premises, claimed),) = parse_lemma(r"k > 1 and d > 1 => 2 dk \le \frac{gap}{2}", "kd", {}, "")
    assert (len(premises), claimed.names) == (2, {"dk", "gap"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [(r"n \le 1/2n", "two readings"), ("1/n", "lacks a comparison"), ("a/b.toml", "cannot read")],
)
def test_a_statement_is_not_taken_for_a_file(text, cause):
    with pytest.raises(InputError, match=cause):
        audit(text)
