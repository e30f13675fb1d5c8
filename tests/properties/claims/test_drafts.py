import pytest

from properties import replay
from properties.claims.command import audit
from properties.claims.files import read_claims
from properties.core.errors import InputError

DRAFT = r"""\newcommand{\eps}{\varepsilon} \def\half#1{\frac{#1}{2}}
\newcommand{\pow}[2][2]{{#2}^{#1}} \DeclareMathOperator{\kl}{kl}
\DeclarePairedDelimiter\ceil{\lceil}{\rceil}
It costs 5\% more. \[ \text{not marked} \approx 1 \]
% pacspec: m \ge \ln(1/\delta)/\eps
\begin{align}
  (1 - \eps)^m &\le e^{-\eps m} \label{eq:exp} \\ % a remark, with \] in it
               &\le \half\delta. \label{eq:half}
\end{align}
\renewcommand{\eps}{\gamma}
% pacspec: let t real > 1; constants: t
% pacspec: assume = ['0 < \eps < 1']
$$ \pow t \pow[3]{n} \ceil*{\eps} \lesssim n^3 + \kl(\eps, 1/2) $$
\begin{verbatim}
% pacspec: shown, and not meant
\end{verbatim}
"""


def saved(tmp_path, text, encoding="utf-8"):
    (tmp_path / "draft.tex").write_text(text, encoding, newline="\r\n")
    return tmp_path / "draft.tex"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_marked_displays_are_read_with_their_macros(tmp_path, encoding):
    chain, order = read_claims(saved(tmp_path, DRAFT, encoding))
    assert (chain.id, order.id, order.table["source"]) == (
        "eq:exp",
        "line-13",
        "draft.tex, line 13",
    )
    assert order.reading["reading"].splitlines()[:3] == [
        "read as t^2*n^3*ceil(gamma) <= O(n^3 + kl(gamma, 1/2))",
        "for real gamma in (0, 1), integer n ≥ 1, real t > 1",
        "the constant may depend on t",
    ]


def test_each_step_is_reported_by_its_line_and_label(tmp_path):
    (result,) = audit(saved(tmp_path, DRAFT), only="eq:exp", jobs=0)
    assert [(step["step"], step["verdict"]) for step in result.details["steps"]] == [
        ("step 1 (line 7, eq:exp)", "proved"),
        ("step 2 (line 8, eq:half)", "refuted"),
    ]
    assert replay(result.witness, jobs=0).exit_status == 1
    assert replay(result.witness | {"step": 1}, jobs=0).exit_status == 0


@pytest.mark.parametrize(
    ("later", "value"),
    [
        (r"{\renewcommand{\c}{2}}", "1"),
        (r"\begin{proof} \renewcommand{\c}{2} \{ \end{proof}", "1"),
        (r"\begin{proof} \renewcommand{\c}{2}", "2"),
        (r"\begingroup \gdef\c{2} \endgroup", "2"),
        (r"\AtBeginDocument{\renewcommand{\c}{2}}", "2"),
        (r"\providecommand{\c}{2}", "1"),
        (r"\newcommand{\never}{\renewcommand{\c}{2}}", "1"),
        (r"\def\b{2} \let\c\b \def\b{3}", "2"),
        (r"\let\c\delta \let\delta\epsilon", "delta"),
    ],
)
def test_a_macro_means_what_it_means_to_tex(tmp_path, later, value):
    (claim,) = read_claims(saved(tmp_path, f"\\def\\c{{1}} {later}\n% pacspec:\n\\[ \\c < 5 \\]"))
    assert str(claim.relation.left) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\[ n \le 1 \]", "marks no display"),
        ("% pacspec:\n$n \\le 1$", "line 1: no display follows"),
        ("% pacspec:\n\\[ n \\le 1", "no display follows"),
        ("\\def\\a{\\a\\a}\n% pacspec:\n\\[ \\a \\]", "expands without end"),
        (
            "% pacspec:\n\\[\n n \\le \\foo \\]",
            r"line 2, statement, row 2, column 8: unexpected \\foo",
        ),
        ("% pacspec: let = ['x\n\\[ n \\le 1 \\]", "malformed"),
    ],
)
def test_a_bad_draft_gets_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_claims(saved(tmp_path, text))


@pytest.mark.parametrize("statement", [r"\frac{1}{n} <= 1", r"1 <= 2\theta", r"n \le 2^n"])
def test_latex_between_double_quotes_is_not_misread(tmp_path, statement):
    (tmp_path / "c.toml").write_text(f'[[claim]]\nid = "a"\nstatement = "{statement}"')
    with pytest.raises(InputError, match="single quotes"):
        read_claims(tmp_path / "c.toml")
