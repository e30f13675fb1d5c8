"""A second solver checks what z3 proved."""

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
    "statement",
    [
        "(1 - epsilon)^m <= delta if m >= ln(1/delta)/epsilon",
        "x/(1 + x) < 1 if x > 0",
        pytest.param("d/epsilon + ln(1/delta)/epsilon <= O(d ln(1/delta)/epsilon)", marks=slow),
        pytest.param("ln(1 + x) >= x - x^2/2 if x >= 0", marks=slow),
        pytest.param("floor(n/2) + ceil(n/2) == n", marks=slow),
        pytest.param("x <= a + b sqrt(x) => x <= 2a + b^2 if a, b, x >= 0", marks=slow),
        pytest.param("sum(1/sqrt(k), k, 1, n) <= 2 sqrt(n)", marks=slow),
        pytest.param("sum(a_i, i, 1, n)^2 <= n sum(a_i^2, i, 1, n)", marks=slow),
        pytest.param("n! >= sqrt(2 pi n) (n/e)^n", marks=slow),
        pytest.param("1 - normal_cdf(x) <= exp(-x^2/2)/2 if x >= 0", marks=slow),
        pytest.param("kl(p, q) <= (p - q)^2/(q (1 - q)) if p, q in (0, 1)", marks=slow),
    ],
)
def test_cvc5_confirms_each_script(statement, tmp_path):
    (result,) = audit(statement, proofs=tmp_path / "new", jobs=0)
    scripts = [Path(path).read_text("utf-8") for path in result.details["proof_files"]]
    assert result.verdict == "proved" and "smtlib" not in result.details
    assert {by_cvc5(script) for script in scripts} == {"unsat"}


def test_without_its_goal_a_script_is_satisfiable(tmp_path):
    (result,) = audit("x*y <= (x^2 + y^2)/2 if x > 0 and y > x", proofs=tmp_path, jobs=0)
    lines = Path(result.details["proof_files"][-1]).read_text("utf-8").splitlines()
    assert lines.pop(-2).startswith("(assert (not")
    assert by_cvc5("\n".join(lines)) == "sat"
