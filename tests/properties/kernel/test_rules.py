"""Every rule gives exactly the theorem that it should, and rejects each misuse."""

import pytest

from properties.kernel import certificates, rules
from properties.kernel.table import axioms
from properties.kernel.theorems import RULES, Rejected
from properties.logic.terms import Lambda
from properties.logic.text import parse


def t(text):
    return parse(text, ["X"])


def given(text):
    return rules.assume(t(text))


def of(body, variable="x"):
    return Lambda((variable,), t(body))


def arithmetic(goal, *premises, method="reals", steps=100_000):
    return rules.arithmetic(t(goal), [*map(given, premises)], method, steps)


def enclosure(claim, ranges="true", boxes=200):
    return rules.enclosure(t(claim), t(ranges), boxes)


def linearity(whole, operator, *pairs):
    return rules.linearity(t(whole), operator, [t(c) for c, _ in pairs], [of(g) for _, g in pairs])


def check(claim, assume, *lines):
    proof = {"claim": claim, "assume": assume, "random": [], "lines": [*lines]}
    return certificates.check(proof, lambda *_: False)[-1]


def names(count):
    return [f"x{place}" for place in range(count)]


ORDER = "order(n, n^2, 1, constants(0))"
SUP = "sup(f(x), x, x > 0, x)"
LARGEST = next(name for name, row in axioms().items() if row.statement.calls("largest"))
BENT = "derivative(max(x, 0), x, 1) > 0"
ENDLESS = "sum(k, k, 1, inf)"

# Each has the use of a rule, the conclusion, and the hypotheses.
RIGHT = [
    (lambda: given("x > 0"), "x > 0", ["x > 0"]),
    (
        lambda: rules.discharge(arithmetic("x + y > z", "x > 0", "y > 0", "z < 0"), t("x > 0")),
        "x > 0 => x + y > z",
        ["y > 0", "z < 0"],
    ),
    (
        lambda: rules.discharge(arithmetic("x*y > 0", "x > 0", "y > 0"), t("x > 0 and y > 0")),
        "x > 0 and y > 0 => x*y > 0",
        [],
    ),
    (
        lambda: rules.modus_ponens(
            given("x > 0 and y > 0 => z > 0"), [given("y > 0"), given("x > 0")]
        ),
        "z > 0",
        ["x > 0 and y > 0 => z > 0", "x > 0", "y > 0"],
    ),
    (
        lambda: rules.generalize(arithmetic("x^2 + y > 0", "y > 0"), "x"),
        "all(x^2 + y > 0, x)",
        ["y > 0"],
    ),
    (lambda: rules.instance(given("all(f(x) > 0, x)"), t("2")), "f(2) > 0", ["all(f(x) > 0, x)"]),
    (
        lambda: rules.instance(given("all(exists(y > x, y), x)"), t("y")),
        "exists(z > y, z)",
        ["all(exists(y > x, y), x)"],
    ),
    (
        lambda: rules.substitute(arithmetic("x > 0", "x > 1"), {"x": t("y^2")}),
        "y^2 > 0",
        ["y^2 > 1"],
    ),
    (
        lambda: rules.axiom("sum-empty", {"f": of("x*k"), "a": t("k")}),
        "b < k => sum(j*k, j, k, b) == 0",
        [],
    ),
    (lambda: rules.definition(t("sqrt(x)")), "x >= 0 => sqrt(x) == x^(1/2)", []),
    (
        lambda: rules.definition(t("in(h, empty)")),
        "(in(h, empty) => false) and (false => in(h, empty))",
        [],
    ),
    (lambda: rules.congruence(t("f(i, 1)"), t("f(j, 1)")), "i == j => f(i, 1) == f(j, 1)", []),
    (
        lambda: rules.rewrite(given("ln(a) > a"), given("a == b"), of("ln(x) > a")),
        "ln(b) > a",
        ["ln(a) > a", "a == b"],
    ),
    (
        lambda: rules.rewrite(given("ln(b) > 0"), given("a == b"), of("ln(x) > 0")),
        "ln(a) > 0",
        ["ln(b) > 0", "a == b"],
    ),
    (lambda: arithmetic("x/x == 1", "x > 1"), "x/x == 1", ["x > 1"]),
    (lambda: arithmetic("a_{n + 1 - 1} == a_{n}"), "a_{n + 1 - 1} == a_{n}", []),
    (lambda: arithmetic("cases(x > 0, x, -x) >= 0"), "cases(x > 0, x, -x) >= 0", []),
    (lambda: arithmetic("x < inf"), "x < inf", []),
    (lambda: arithmetic("f(x) == f(2)", "x == 2"), "f(x) == f(2)", ["x == 2"]),
    (
        lambda: arithmetic("integer(2*n + ceil(x))", "integer(n)"),
        "integer(2*n + ceil(x))",
        ["integer(n)"],
    ),
    (
        lambda: arithmetic("n >= 1", "n > 0", "integer(n)", method="integers"),
        "n >= 1",
        ["n > 0", "integer(n)"],
    ),
    (
        lambda: enclosure("ln(x) < x", "x >= 1/2 and x <= 3"),
        "x >= 1/2 and x <= 3 and x > 0 => ln(x) < x",
        [],
    ),
    (
        lambda: enclosure("n*n >= n", "integer(n) and n >= 0 and n <= 3"),
        "integer(n) and n >= 0 and n <= 3 => n*n >= n",
        [],
    ),
    (lambda: enclosure("sum(k, k, 1/2, 7/2) == 6"), "sum(k, k, 1/2, 7/2) == 6", []),
    (
        lambda: rules.induction(of("f(n) > 0", "n"), t("n")),
        "integer(n) and f(n) > 0 and all(integer(m) and n <= m and f(m) > 0 => f(m + 1) > 0, m)"
        " => all(integer(m) and n <= m => f(m) > 0, m)",
        [],
    ),
    (
        lambda: rules.monotone(of("ln(x)"), t("a"), t("x"), ">"),
        "a < x and a > 0 and x > 0 and all(a < y and y < x => y > 0 and y != 0 and 1/y > 0, y)"
        " => ln(x) > ln(a)",
        [],
    ),
    (
        lambda: rules.antiderivative(of("ln(x)"), t("a"), t("x")),
        "a <= x and all(a <= y and y <= x => y > 0 and y != 0, y)"
        " => converges(integral(1/y, y, a, x)) and integral(1/y, y, a, x) == ln(x) - ln(a)",
        [],
    ),
    (
        lambda: linearity("sum(f(k), k, 1, inf)", "<=", ("k", "g(x)")),
        "converges(sum(g(j), j, 1, inf)) and converges(sum(f(j), j, 1, inf))"
        " and all(integer(j) and 1 <= j => f(j) <= k*g(j), j)"
        " => converges(sum(f(j), j, 1, inf)) and sum(f(j), j, 1, inf) <= k*sum(g(j), j, 1, inf)",
        [],
    ),
    (
        lambda: linearity("E(X)", "==", ("2", "g(x)")),
        "converges(E(g(outcome))) and all(X == 2*g(outcome), outcome)"
        " => converges(E(X)) and E(X) == 2*E(g(outcome))",
        [],
    ),
    (
        lambda: rules.upper_bound(t(SUP), t("a")),
        f"converges({SUP}) and a > 0 => f(a) <= {SUP}",
        [],
    ),
    (
        lambda: rules.least_upper_bound(t(SUP), t("a"), t("x")),
        f"a > 0 and all(y > 0 => f(y) <= x, y) => converges({SUP}) and {SUP} <= x",
        [],
    ),
    (lambda: rules.orders(lambda *_: True, t(ORDER), [given("n > 1")]), ORDER, ["n > 1"]),
    (
        lambda: check("1/x > 0", ["1/x > 0"], ["assume", "x != 0"], ["assume", "1/x > 0"], BOTH),
        "x != 0 and 1/x > 0",
        ["x != 0", "1/x > 0"],
    ),
    (lambda: check("x < inf", ["x < inf"], ["assume", "x < inf"]), "x < inf", ["x < inf"]),
]
BOTH = ["arithmetic", "x != 0 and 1/x > 0", [1, 2], "reals", 1000]
FALSEHOOD = ["arithmetic", "1 < 0", [1], "reals", 1000]

# Each reason for a rejection, with the misuses that must get it.
MISUSES = {
    "not of the sort": [
        lambda: given("x + 1"),
        lambda: given("x + inf > 0"),
        lambda: given("ln(x, y) > 0"),
        lambda: rules.generalize(arithmetic("f(1) == f(1)"), "f"),
        lambda: rules.substitute(given("x > 0"), {"x": t("1 > 0")}),
        lambda: rules.substitute(arithmetic("1 > 0", "x > 0"), {"x": t("1 > 0")}),
    ],
    "no implication": [lambda: rules.modus_ponens(given("x > 0 or x < 0"), [given("x > 0")])],
    "do not give the condition": [
        lambda: rules.modus_ponens(given("x > 0 and y > 0 => z > 0"), [given("x > 0")]),
        lambda: rules.modus_ponens(given("x > 0 => z > 0"), [given("x > 0 or y > 0")]),
    ],
    "a hypothesis speaks of x": [lambda: rules.generalize(given("x > 0"), "x")],
    "not about all values": [lambda: rules.instance(given("exists(x > 0, x)"), t("0"))],
    "inf is no value": [
        lambda: rules.instance(given("all(x < inf, x)"), t("inf")),
        lambda: rules.substitute(arithmetic("x > -inf"), {"x": t("-inf")}),
        lambda: rules.substitute(arithmetic("f(1) < inf"), {"f": of("inf")}),
        lambda: rules.axiom("sum-sign", {"b": t("inf")}),
    ],
    "only as on a hypothesis": [
        lambda: rules.axiom(LARGEST, {"f": of("x")}),
        lambda: rules.axiom(LARGEST, {"f": of("err(x + 1)")}),
        lambda: rules.axiom(LARGEST, {"f": of("theta_of(h, x)")}),
    ],
    "no axiom is called": [lambda: rules.axiom("anything", {})],
    "different symbols": [lambda: rules.congruence(t("sin(x)"), t("cos(x)"))],
    "only numbers may differ": [lambda: rules.congruence(t("f(x)"), t("g(x)"))],
    "no equation": [lambda: rules.rewrite(given("a > 0"), given("a >= b"), of("x > 0"))],
    "only a number can be rewritten": [
        lambda: rules.rewrite(given("a(1) > 0"), given("a == b"), of("x(1) > 0"))
    ],
    "not of this shape": [lambda: rules.rewrite(given("c > 0"), given("a == b"), of("x > 0"))],
    "the goal is no proposition": [lambda: arithmetic("x + 1")],
    "does not follow": [
        lambda: arithmetic("x > 0", "x >= 0"),
        lambda: arithmetic("x > 0 and y > 0", "x > 0"),
        lambda: arithmetic("x/x == 1"),
        lambda: arithmetic("x/x == 1", "x >= 0"),
        lambda: arithmetic("x/x == 1", "x < 1"),
        lambda: arithmetic("x/x == 1", "x > y"),
        lambda: arithmetic("x/x == 1", "x/x > 0"),
        lambda: arithmetic("x/x == 1", "x^2/x != 0"),
        lambda: arithmetic("x*x^-1 == 1"),
        lambda: arithmetic("0*(1/0) == 1"),
        lambda: arithmetic("0*0^-1 == 1"),
        lambda: arithmetic("1/x > 0", "x < 0"),
        lambda: arithmetic("f(x/x) == f(1)"),
        lambda: arithmetic("f(1) == 2", "f(x/x) == 2"),
        lambda: arithmetic("y == 1", "y == x/x"),
        lambda: arithmetic("2^(x/x) == 2"),
        lambda: arithmetic("x^(3/2) == x^3"),
        lambda: arithmetic("x^y == 1"),
        lambda: arithmetic("x^1001 >= 0"),
        lambda: arithmetic("ln(x) == ln(y)"),
        lambda: arithmetic("x > inf"),
        lambda: arithmetic("integer(x)"),
        lambda: arithmetic("integer(x)", "converges(E(x))"),
        lambda: arithmetic("integer(x)", "massart(x)"),
        lambda: arithmetic("massart(1)"),
        lambda: arithmetic("integer(n/2)", "integer(n)"),
        lambda: arithmetic("integer(1/n)", "integer(n)", "n > 0"),
        lambda: arithmetic("integer(x)", "integer(2*x)"),
        lambda: arithmetic("integer(x)", "integer(x/y)", "y > 0"),
        lambda: arithmetic("integer(x)", "integer(x*y/y)"),
        lambda: arithmetic("integer(sqrt(x))"),
        lambda: arithmetic("x >= 1", "x > 0", method="integers"),
        lambda: arithmetic("cases(x > 0, 1, 2) == 1"),
    ],
    "no such method or limit": [
        lambda: arithmetic("x^2 >= 0", method="guess"),
        lambda: arithmetic("x^2 >= 0", steps=0),
        lambda: arithmetic("x^2 >= 0", steps=10**9),
    ],
    "z3 reached its limit": [lambda: arithmetic("x^3 + y^3 > x*y", "x > y", steps=1)],
    "too many unknowns": [lambda: arithmetic(" + ".join(names(97)) + " > 0")],
    "too long": [lambda: arithmetic(f"({' + '.join(names(30))})^3 > 0", steps=1)],
    "too large": [
        lambda: arithmetic("(x^40)^6 > 0", steps=1),
        lambda: arithmetic("1e3000*1e3000*x > 0", steps=1),
    ],
    "does not decide every box": [
        lambda: enclosure("pi < 3"),
        lambda: enclosure("x > 0", "x >= 0 and x <= 1"),
        lambda: enclosure("x < 1", "x >= 0 and x <= 1"),
        lambda: enclosure("x^2 < 1000", "x >= 0"),
        lambda: enclosure("(x - 1/3)^2 > 1e-9", "x >= 0 and x <= 1"),
        lambda: enclosure("x > 0", "x > 1 or x < -1"),
        lambda: enclosure("n < 3", "integer(n) and n >= 0 and n <= 3"),
        lambda: enclosure("1 > 0 and pi < 3"),
        lambda: enclosure("1 > 0 and f(1) > 0"),
        lambda: enclosure("not(f(1) > 0)"),
        lambda: enclosure("not(pi > 3)"),
        lambda: enclosure("pi > 3 => pi > 4"),
        lambda: enclosure("sin(pi) == 0"),
        lambda: enclosure("sum(1, k, 1, x) < 2", "x >= 1 and x <= 2"),
        lambda: enclosure("sum(1, k, x, 2) < 2", "x >= 1 and x <= 2"),
        lambda: enclosure("sum(k, k, 1, 3002) > 0"),
    ],
    "too many boxes": [
        lambda: enclosure("pi > 3", boxes=0),
        lambda: enclosure("pi > 3", boxes=10**9),
    ],
    "an end must be a number": [
        lambda: rules.monotone(of("x"), t("0"), t("inf"), ">"),
        lambda: rules.antiderivative(of("1"), t("-inf"), t("0")),
        lambda: rules.least_upper_bound(t(SUP), t("1"), t("inf")),
    ],
    "a slope cannot be compared": [lambda: rules.monotone(of("x"), t("0"), t("1"), "!=")],
    "not linear": [lambda: linearity("prod(2, k, 1, n)", "==", ("2", "1"))],
    "only ≤, = and ≥": [lambda: linearity("sum(0, k, 1, n)", "<", ("1", "1"))],
    "nothing to compare with": [lambda: linearity("integral(0, x, 1, 0)", "==")],
    "no supremum": [lambda: rules.upper_bound(t("independent(1, x, 1, x)"), t("0"))],
    "inf is no point": [lambda: rules.upper_bound(t("sup(0, x, x > 0, x)"), t("inf"))],
    "only of orders": [lambda: rules.orders(lambda *_: True, t("1 < 0"), [])],
    "does not find that it follows": [lambda: rules.orders(lambda *_: False, t(ORDER), [])],
    "cites no earlier line": [
        lambda: check("x > 0", ["x > 0"], ["assume", "x > 0"], ["substitute", 0, {}]),
        lambda: check("x > 0", ["x > 0"], ["assume", "x > 0"], ["substitute", 2, {}]),
        lambda: check("x > 0", ["x > 0"], ["assume", "x > 0"], ["substitute", True, {}]),
    ],
    "of the wrong kind": [lambda: check("1 > 0", [], ["induction", "n > 0", "1"])],
    "a proof has 1 to": [
        lambda: check("1 > 0", []),
        lambda: check("1 > 0", [], *[["nothing"]] * (certificates.MOST_LINES + 1)),
    ],
    "it is not the claim": [
        lambda: check("x > 1", ["x > 0"], ["assume", "x > 0"]),
        lambda: check("1/0 == 1/0", [], ["arithmetic", "1/0 == 1/0", [], "reals", 1000]),
        lambda: check("1/x > 0", ["x != 0"], ["assume", "x != 0"]),
    ],
    "assumes more than the claim": [
        lambda: check("x > 0", [], ["assume", "x > 0"]),
        lambda: check("1 < 0", [BENT], ["assume", "false"], FALSEHOOD),
        lambda: check("1 < 0", [f"{ENDLESS} == inf"], ["assume", f"{ENDLESS} == inf"], FALSEHOOD),
        lambda: check("1 < 0", [f"{ENDLESS} >= inf"], ["assume", f"{ENDLESS} >= inf"], FALSEHOOD),
        lambda: check("1 < 0", ["x > inf"], ["assume", "x > inf"], FALSEHOOD),
        lambda: check(
            f"{ENDLESS} <= inf",
            [f"{ENDLESS} <= inf"],
            ["assume", f"converges({ENDLESS}) and {ENDLESS} <= inf"],
        ),
    ],
}
REJECTED = [(misuse, reason) for reason, misuses in MISUSES.items() for misuse in misuses]


@pytest.mark.parametrize(("use", "conclusion", "hypotheses"), RIGHT)
def test_a_right_use_gives_this_theorem(use, conclusion, hypotheses):
    theorem = use()
    assert theorem.conclusion == t(conclusion), str(theorem.conclusion)
    assert theorem.hypotheses == {*map(t, hypotheses)}


@pytest.mark.parametrize(("misuse", "reason"), REJECTED)
def test_a_misuse_is_rejected(misuse, reason):
    with pytest.raises(Rejected, match=reason):
        misuse()


def test_every_rule_has_a_right_use():
    assert {use().rule for use, *_ in RIGHT} == RULES.keys()


@pytest.mark.parametrize("function", ["floor(x)", "max(x, 0)", "sum(1, k, 1, x)", "f(x)"])
def test_a_function_that_may_jump_or_bend_has_no_slope(function):
    with pytest.raises(ArithmeticError):
        rules.monotone(of(function), t("0"), t("1"), "==")
