import pytest

from properties.claims.files import read_ledger
from properties.claims.reading import read_claim
from properties.reports.figures import typeset
from properties.reports.views.verdicts import MAX_NESTING, can_typeset


def formulas(statement, over="numbers"):
    let = [f"{name} real" for name in ("a", "b", "c", "log2_n", "x_", "_x", "größe")]
    table = {"id": "c", "statement": statement, "let": let, "over": over}
    return read_claim(table, "here").reading["latex"]


@pytest.mark.parametrize(
    ("statement", "latex"),
    [
        ("a-(b-c) <= (a-b)-c", "a-(b-c)\\leqa-b-c"),
        ("(a+b)*c > a+b*c", "(a+b)c>a+bc"),
        ("(-a)^2 == -a^2", "{(-a)}^{2}=-{a}^{2}"),
        ("(a^b)^c < a^b^c", "{({a}^{b})}^{c}<{a}^{{b}^{c}}"),
        ("a*-b >= 2*3^k", "a(-b)\\geq2\\cdot{3}^{k}"),
        ("2*(1/d) < 0.5^d", "2\\cdot\\dfrac{1}{d}<{(1/2)}^{d}"),
        ("1e-60^2 < 2.5e9", "{(10^{-60})}^{2}<2.5\\times10^{9}"),
        ("sum(k+1, k, 1, n)*2 < inf", "(\\sum_{k={1}}^{n}(k+1))\\cdot2<\\infty"),
        ("ceil(log2(n)) <= O(ln(d))", "\\lceil\\log_2(n)\\rceil\\leqO(\\max(1,\\ln(d)))"),
        ("log2_n < x_", "\\mathrm{log2}_{n}<\\mathrm{x\\_}"),
        ("phi_V(eta) < Otilde(epsilon_k)", "\\Phi_{V}(\\eta)\\leq\\tilde{O}(\\varepsilon_{k})"),
        ("dis(r) < _x, if r <= a", "\\mathrm{dis}(r)<\\mathrm{\\_x}\\quad\\mathrm{if}r\\leqa"),
        ("binom(n, m)! <= theta(r)", "\\binom{n}{m}!\\leq\\theta(r)"),
        ("n^2 = n + O(n)", "{n}^{2}-n\\leqO(n);\\quadn-{n}^{2}\\leqO(n)"),
    ],
)
def test_the_typeset_formula_says_what_was_typed(statement, latex):
    plain = typed = formulas(statement, "runs")[0]
    for spacing in (r"\left", r"\right", r"\,", "\\ ", " "):
        plain = plain.replace(spacing, "")
    assert plain == latex
    assert b"<svg" in typeset(typed)


@pytest.mark.parametrize("shape", ["1/({})", "sqrt({})", "2^({})", "ceil({})"])
def test_the_deepest_formula_is_typeset_and_a_deeper_one_stays_text(shape):
    side = "n"
    for _ in range(MAX_NESTING):
        side = shape.format(side)
    (deepest, _), (deeper, _) = (formulas(f"{text} < 1") for text in (side, shape.format(side)))
    assert can_typeset(deepest) and b"<svg" in typeset(deepest)
    assert not can_typeset(deeper)


def test_a_name_that_latex_lacks_stays_text():
    assert not can_typeset(formulas("größe < 1")[0])


def test_ranges_sequences_and_sizes_are_typeset():
    statement, ranges = formulas(
        r"\prod_{i=1}^n \hat{p}_i \le |H| \epsilon' \text{ if } \hat{p}_i < \epsilon' < 1"
    )
    assert r"n \in \mathbb{Z} \cap [1, \infty)" in ranges
    assert b"<svg" in typeset(statement) and b"<svg" in typeset(ranges)


def test_the_whole_ledger_has_a_typeset_form():
    for claim in read_ledger():
        assert "skip" in claim.table or all(map(can_typeset, claim.reading["latex"])), claim.id
