import pytest

from properties import replay
from properties.claims.command import audit
from properties.claims.files import read_claims
from properties.claims.marked import read_draft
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


def marked(path):
    return [*read_draft(str(path)).marked.values()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_marked_displays_are_read_with_their_macros(tmp_path, encoding):
    chain, order = marked(saved(tmp_path, DRAFT, encoding))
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
        (r"\def\b{2} \edef\c{\b} \def\b{3}", "2"),
        (r"\newif\ifours \ifours \def\c{2} \else \def\c{3} \fi", "3"),
        (
            r"\newif\ifours \ourstrue \ifours \iffalse \def\c{4} \fi \def\c{2} \else \def\c{3} \fi",
            "2",
        ),
        (r"\newif\ifours \unless\ifours \def\c{2} \fi", "2"),
        (r"\iffalse \ifx\a\b \else \fi $a \iff b$ \def\c{2} \fi", "1"),
        (r"\def\n{12} \ifnum\n>9 \def\c{2} \else \def\c{3} \fi", "2"),
        (r"\ifdefined\c \def\c{2} \fi \ifx\other\undefined \else \def\c{3} \fi", "2"),
        (r"\newtoggle{a} \toggletrue{a} \iftoggle{a}{\def\c{2}}{\def\c{3}}", "2"),
        (r"\newboolean{a} \ifthenelse{\boolean{a}}{\def\c{2}}{\def\c{3}}", "3"),
        (r"\makeatletter \@ifundefined{c}{\def\c{2}}{\def\c{3}} \makeatother", "3"),
        (r"\ifpdf \def\c{1} \else \def\other{2} \fi", "1"),
        (r"\expandafter\def\csname c\endcsname{2}", "2"),
        ("\\def\\scan#1\\stop{} \\scan a\n\n\\def\\c{2}", "2"),
        (r"\def\second(#1,#2){#2} \def\c{\second(2,3)}", "3"),
        (r"\newcommand{\make}[1]{\def#1##1{##1}} \make\same \def\c{\same{2}}", "2"),
        (
            r"\NewDocumentCommand{\f}{s O{2} m}{\IfBooleanTF{#1}{#3}{#2}} \def\c{\f{3} - \f*{4}}",
            "2 - 4",
        ),
        (r"\newenvironment{two}{\def\c{2}}{} \begin{two}", "2"),
        (r"\def\c{\abs{\del{n - 1}\sbr[2]{n + 1}}}", "abs((n - 1)*(n + 1))"),
        (r"\providecommand{\abs}[1]{2#1} \def\c{\abs{n}}", "2*n"),
        (r"\DeclareMathOperator*{\kl}{{\rm kl}} \def\c{\kl(\delta, 1/2)}", "kl(delta, 1/2)"),
    ],
)
def test_a_macro_means_what_it_means_to_tex(tmp_path, later, value):
    (claim,) = marked(saved(tmp_path, f"\\def\\c{{1}} {later}\n% pacspec:\n\\[ \\c < 5 \\]"))
    assert str(claim.relation.left) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("No formula.", "holds no display"),
        ("% pacspec:\nAs $2 \\le 1$,\n\\[ 1 \\le 2 \\]", "comparison in line 2 is in no display"),
        ("% pacspec:\n\\unknown 2 \\le 1 \\other\n\\[ 1 \\le 2 \\]", "comparison in line 2"),
        (
            "\\ifpdf\\def\\c{1}\\else\\def\\c{2}\\fi\n% pacspec:\n\\[ \\c < 2 \\]",
            r"\\c depends on \\ifpdf",
        ),
        ("\\input{draft}", "includes itself"),
        ("% pacspec: step: 3\n\\[ 1 < 2 < 3 \\]", "step must be a number from 1 to 2"),
        (
            "\\def\\g{\\nabla f}\n% pacspec:\n\\[ 0 < \\g \\]",
            r"column 8: .*a gradient.*\n  \\\[ 0 < \\g",
        ),
        ("% pacspec:\n$n \\le 1$", "line 1: no display follows"),
        ("% pacspec:\n\\[ n \\le 1", "never closed"),
        ("\\def\\a{\\a\\a}\n% pacspec:\n\\[ \\a \\]", "expands without end"),
        (
            "% pacspec:\n\\[\n n \\le \\foo \\]",
            r"line 3, column 8: unexpected \\foo",
        ),
        ("% pacspec: let = ['x\n\\[ n \\le 1 \\]", "malformed"),
    ],
)
def test_a_bad_draft_gets_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        marked(saved(tmp_path, text))


@pytest.mark.parametrize(
    "display",
    [
        r"\def\open{\begin{gather}} \def\shut{\end{gather}} MARK \open 3 < n \shut",
        r"\newcommand{\eq}[1]{\[#1\]} MARK \eq{3 < n}",
        r"\newenvironment{eqn}{\equation}{\endequation} MARK \begin{eqn} 3 < n \end{eqn}",
        r"\NewEnviron{eqn}{\[\BODY\]} MARK \begin{eqn} 3 < n \end{eqn}",
        r"MARK \begin{IEEEeqnarray*}{rCl} 3 & < & n \end{IEEEeqnarray*}",
        r"$a$$b$ MARK For such $n$, $$ 3 < n $$",
        r"\iffalse \[ 1 < 0 MARK \] \else MARK \[ 3 < n \] \fi",
        "\\[ 3 < n \\] % pacspec:\n",
    ],
)
def test_a_mark_stays_on_its_display(tmp_path, display):
    (claim,) = marked(
        saved(tmp_path, display.replace("MARK", "\n% pacspec:\n") + "\n\\[ 1 < 2 \\]")
    )
    assert str(claim.relation) == "3 < n"


def test_files_and_packages_are_followed_and_what_is_left_is_noted(tmp_path):
    (tmp_path / "ours.sty").write_text(
        r"\RequirePackage{ours} \newcommand{\c}{3} \endinput \def\c{0}"
    )
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "one.tex").write_text("\n% pacspec:\n\\[ \\c\n < 2 \\]\n\\[ 1 < 2 \\]")
    text = "\\usepackage{amsmath,ours,lost}\n\\include{parts/one} \\input gone \n"
    text += r"\end{document} \[ 1 < 0 \]"
    report = audit(saved(tmp_path, text), jobs=0)
    (result,) = report
    assert (result.id, result.verdict, result.details["lines"]) == ("one-line-3", "refuted", [3, 4])
    assert result.details["file"] == str(tmp_path / "parts" / "one.tex")
    missing_file, missing_package, left = report.notes
    assert "line 2: gone is missing" in missing_file
    assert missing_package.endswith("missing package: lost")
    assert left.startswith("1 display with no mark was left")


def test_a_mark_can_pick_one_step_with_the_conditions_of_its_display(tmp_path):
    text = "% pacspec: step: 2\n\\[ \\nabla f \\le x \\le x^2, \\quad x \\ge 1 \\]"
    (result,) = audit(saved(tmp_path, text), jobs=0)
    assert result.verdict == "proved"


def test_a_star_after_an_index_is_on_the_sequence(tmp_path):
    text = "% pacspec: w_i^* \\ge 0\n\\[ \\sum_{i=1}^n w_i^* \\le n w_1^* \\]"
    (result,) = audit(saved(tmp_path, text), jobs=0)
    assert result.verdict == "refuted"


@pytest.mark.parametrize("statement", [r"\frac{1}{n} <= 1", r"1 <= 2\theta", r"n \le 2^n"])
def test_latex_between_double_quotes_is_not_misread(tmp_path, statement):
    (tmp_path / "c.toml").write_text(f'[[claim]]\nid = "a"\nstatement = "{statement}"')
    with pytest.raises(InputError, match="single quotes"):
        read_claims(tmp_path / "c.toml")
