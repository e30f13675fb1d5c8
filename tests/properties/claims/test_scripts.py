"""A second solver checks what z3 proved."""

import re
from pathlib import Path

import cvc5
import pytest

from properties.claims.command import audit

slow = pytest.mark.slow


def by_cvc5(script):
    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("tlimit-per", "60000")
    parser, answer = cvc5.InputParser(solver, symbols), ""
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "proof")
    while not (command := parser.nextCommand()).isNull():
        answer = command.invoke(solver, symbols)
    return answer.strip()


@pytest.mark.parametrize(
    ("statement", "lemma"),
    [
        ("(1 - epsilon)^m <= delta if m >= ln(1/delta)/epsilon", "tangent"),
        ("d/epsilon + ln(1/delta)/epsilon <= O(d ln(1/delta)/epsilon)", "order"),
        pytest.param("ln(1 + x) >= x - x^2/2 if x >= 0", "pade", marks=slow),
        pytest.param("floor(n/2) + ceil(n/2) == n", "ceil", marks=slow),
        pytest.param("x <= a + b sqrt(x) => x <= 2a + b^2 if a, b, x >= 0", "root", marks=slow),
        pytest.param("sum(1/sqrt(k), k, 1, n) <= 2 sqrt(n)", "root", marks=slow),
        pytest.param("sum(a_i, i, 1, n)^2 <= n sum(a_i^2, i, 1, n)", "assumption", marks=slow),
        pytest.param("n! >= sqrt(2 pi n) (n/e)^n", "binet-stirling", marks=slow),
        pytest.param("1 - normal_cdf(x) <= exp(-x^2/2)/2 if x >= 0", "normal_cdf-", marks=slow),
        pytest.param("kl(p, q) <= (p - q)^2/(q (1 - q)) if p, q in (0, 1)", "tangent", marks=slow),
    ],
)
def test_cvc5_confirms_each_script_and_each_assertion_is_named(statement, lemma, tmp_path):
    (result,) = audit(statement, proofs=tmp_path / "new", jobs=0)
    scripts = [Path(path).read_text("utf-8") for path in result.details["proof_files"]]
    assert result.verdict == "proved" and "smtlib" not in result.details
    assert {by_cvc5(script) for script in scripts} == {"unsat"}
    names = re.findall(r":named (\S+)\)", "".join(scripts))
    assert len(names) == "".join(scripts).count("(assert")
    assert any(name.startswith(lemma) for name in names)


def test_the_lemmas_alone_are_not_contradictory(tmp_path):
    (result,) = audit("ln(x) <= x - 1 if x > 0", proofs=tmp_path, jobs=0)
    script = Path(result.details["proof_files"][-1]).read_text("utf-8")
    assert by_cvc5(script) == "unsat"
    assert by_cvc5(re.sub(r".*:named negated-goal.*", "", script)) == "sat"
