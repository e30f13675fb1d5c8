"""The parser points at each mistake, runs nothing, and raises nothing but InputError."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from properties.claims.reading import read_claim
from properties.core.errors import InputError
from properties.logic.terms import Relation, number, written
from properties.logic.typesetting import statement as typeset
from properties.models.exact import enclose
from properties.models.floats import approximate
from properties.reader.syntax import parse_formula

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=250)
WORDS = "n epsilon x 0 1 9 1e999 .5 inf e ( ) , + - * / ^ <= == > ln( sum( min( O( sigma( ' [ ² ε"
WORDS += r" \frac \sum_{k=1}^n \ln { } ] | _ a_k ! \\ & \quad \in \sqrt => \lesssim \Theta( \hat"
FORMULAS = st.recursive(
    st.sampled_from(["n", "0", "1", "9", "1/3", "1e-999", "inf", "e"]),
    lambda part: st.builds(
        str.format,
        st.sampled_from(
            ["{}^{}", "({})^({})", "-{}*{}", "{}/({})", "{}-({})", "exp({})+ln({})", "min({},{})"]
        ),
        part,
        part,
    ),
    max_leaves=6,
)


SHAPES = (
    "(@)+(@) (@)-(@) (@)*(@) (@)/(@) (@)^(@) -(@) ln(@) log2(@) sqrt(@) abs(@) ceil(@) min(@,@)"
)
SHAPES += " sin(@) (@)! sum((@)*j,j,1,3) prod((@)+j,j,1,2) exp(@) kl(1/3,@)"
ANY_FORMULA = st.recursive(
    st.sampled_from(["n", "epsilon", "x_1", "2", "3/7", "2.5e-9", "pi"]),
    lambda part: st.builds(
        str.format, st.sampled_from(SHAPES.replace("@", "{}").split()), part, part
    ),
    max_leaves=7,
)


def claim(statement, *assume, **keys):
    return read_claim({"id": "c", "statement": statement, "assume": list(assume), **keys}, "here")


@pytest.mark.parametrize(
    ("statement", "column", "cause"),
    [
        ("n <= 2 3", 8, "operator is missing"),
        ("n <= d +", 9, "is missing"),
        ("n <= (d + 1", 6, "never closed"),
        ("n <= d)", 7, "closes nothing"),
        ("n + 1", 6, "expected a comparison"),
        ("n <= 0,5", 7, "comma"),
        ("n <= lg(d)", 6, "unknown function 'lg'"),
        ("n <= ln(d, 2)", 6, "takes 1 argument"),
        ("n <= sqrt", 6, "is a function"),
        ("n <= 1/epsilom", 8, "Did you mean epsilon"),
        ("vc <= n", 1, 'over = "problems"'),
        ("n <= sqrt(O(d))", 3, "as a term"),
        ("n >= O(d)", 3, "upper bound"),
        ("n <= sum(k, 2, 1, n)", 13, "name of the index"),
        ("n <= 9^9^9^9", 8, "too large"),
        ("n <= exp(exp(exp(9)))", 10, "too large"),
        ("n <= 1e99999999", 6, "digits"),
        ("n <= " + "(" * 500 + "1" + ")" * 500, 66, "nested"),
        ("n <= " + "-" * 1500 + "1", None, "nested"),
        ("n <= " + "1+" * 5000 + "1", 5001, "longer"),
        ("n <= __import__('os').getpid()", 17, "unexpected"),
        ("n <= d.real", 7, "unexpected"),
        ("n <= (lambda: 1)()", 18, "is missing"),
        ("n <= d if d else n", 19, "expected a comparison"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named_and_placed(statement, column, cause):
    with pytest.raises(
        InputError, match=rf"here, statement, column {column or '[0-9]+'}: .*{cause}"
    ):
        claim(statement)


@pytest.mark.parametrize(
    ("assume", "cause"),
    [
        (["epsilon < 0"], "assumption 1.*no value of epsilon"),
        (["n > 3", "n < 2"], "assumption 2.*no value of n"),
        (["epsilom < 1/2"], "assumption 1.*Did you mean epsilon"),
        (["n >= 1/epsilom"], "assumption 1.*Did you mean epsilon"),
    ],
)
def test_a_mistake_in_an_assumption_is_placed(assume, cause):
    with pytest.raises(InputError, match=cause):
        claim("epsilon <= n", *assume)


def test_the_signs_of_a_draft_read_as_their_plain_forms():
    drafted, plain = claim("θ·ϵ − δ ≤ Õ(ν×π)"), claim("theta*epsilon - delta = Otilde(nu*pi)")
    assert (drafted.relation, drafted.hidden) == (plain.relation, plain.hidden)


def test_assumptions_narrow_the_ranges():
    ranges = claim(
        "lambda <= n", "1/2 < lambda <= 7/2", "lambda == floor(lambda)", "2 < n"
    ).parameters
    described = [span.describe(name) for name, span in ranges.items()]
    assert described == ["integer 1 ≤ lambda ≤ 3", "integer n ≥ 3"]


def test_the_index_of_a_sum_is_its_own():
    assert enclose(parse_formula("sum(k*sum(k, k, 1, k), k, 1, k)", ["k"], "here"), {"k": 2}) == 7


@SEEDED
@given(
    st.one_of(
        st.text(max_size=20),
        st.lists(st.sampled_from(WORDS.split()), max_size=12).map("".join),
        st.lists(st.sampled_from([*WORDS.split(), "if", "real", "and"]), max_size=9).map(" ".join),
        st.builds("{} <= {}".format, FORMULAS, FORMULAS),
    )
)
def test_only_input_errors_come_out(text):
    with suppress(InputError):
        assert claim(text).relation.operator
    with suppress(InputError):
        assert claim("n >= 1", text, over="problems").reading
    with suppress(InputError):
        assert claim("n >= a_k", let=[text]).reading


@SEEDED
@given(st.fractions(), st.integers(-70, 70))
def test_a_number_reads_back_as_it_is_written(value, exponent):
    value *= Fraction(10) ** exponent
    assert enclose(parse_formula(str(number(value) ** 1), (), "here"), {}) == value


@SEEDED
@given(ANY_FORMULA)
@example("(ln(n))!")
def test_the_reading_and_its_latex_read_back_with_the_same_value(text):
    point = {"n": 3, "epsilon": 0.3, "x_1": 1.7}
    try:
        formula = parse_formula(text, point, "here")
    except InputError as error:
        assert "too large" in str(error)
        return
    latex = typeset([([], Relation(formula, "<", number(0)))], []).removesuffix("< 0")
    for text in (written(formula, fully=True), latex):
        value = approximate(parse_formula(text, point, "here"), point)
        assert value == pytest.approx(approximate(formula, point), nan_ok=True), text
