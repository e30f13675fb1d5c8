import signal
from xml.etree import ElementTree

import pytest

from properties.claims.command import audit
from properties.claims.survey import running
from properties.core.errors import InputError
from properties.drafts.chains import formula_of
from properties.drafts.context import displays_in
from properties.drafts.outline import outline_of
from properties.reports.mathml import to_mathml
from properties.reports.page import to_page
from properties.reports.terminal import to_text
from properties.reports.views import view
from properties.runtime.interruption import Interrupted, interrupted_after

PAPER = r"""\newtheorem{lem}{Lemma}
\begin{lem}\label{lem:a} Let $0 < p < 1$, and define
\[ h(u) = u (1 - u). \]
Then \[ h(p) \le \frac14. \]
\end{lem}
\begin{lem} Let $p > 2$. Then \[ \det A \succeq p. \] \end{lem}
\begin{proof}[Proof of Lemma~\ref{lem:a}] We have
\begin{align}
  \nabla g &\le h(p) \\
    &= p - p^2 \\
    &\le p/2.
\end{align}
\end{proof}
"""


def saved(tmp_path, text):
    (tmp_path / "paper.tex").write_text(text)
    return tmp_path / "paper.tex"


def last(tmp_path, text):
    return max(audit(saved(tmp_path, text), jobs=0), key=lambda result: result.details["display"])


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return audit(saved(tmp_path_factory.mktemp("paper"), PAPER), jobs=0)


def test_each_display_has_a_result_and_the_failing_one_is_first(report):
    assert [(r.details["lines"], r.verdict, r.details.get("reason")) for r in report] == [
        ([8, 12], "undecided", None),
        ([3, 3], "skipped", "it defines or supposes"),
        ([4, 4], "proved", None),
        ([6, 6], "skipped", "a matrix"),
    ]
    assert report.exit_status == 3
    assert not any(result.witness for result in report)


def test_a_proof_has_the_hypotheses_of_its_own_lemma(report):
    details = report["line-8"].details
    assert [step["verdict"] for step in details["steps"]] == ["skipped", "proved", "undecided"]
    assert details["counterexample"] == {"values": {"p": "1/10"}, "line": 11}
    assert "from line 2: 0 < p < 1" in details["reading"]


def test_the_terminal_sums_up_by_reason(report):
    text = to_text(view(report, full=False))
    assert text.index("step 3 (line 11) fails as read") < text.index("proved  line-4")
    assert "1 skipped  a matrix" in text
    assert report["line-8"].details["mark"] in text


def test_the_page_has_the_displays_in_order_typeset_and_with_plots(report):
    page = to_page(view(report, full=True))
    entries = page.split("<tr><td><span")[1:5]
    assert [entry.split("<b>")[1].split("<")[0] for entry in entries] == [
        f"line-{n}" for n in (3, 4, 6, 8)
    ]
    assert all("<math" in entry for entry in entries)
    assert ["<svg" in entry for entry in entries] == [False, True, False, True]


def test_a_display_stays_text_on_a_page():
    markup = to_mathml(
        r"\[ \href{javascript:go()}{x} < \text{<script>go()</script>} \style{a:b}{y} \]"
    )
    tree = ElementTree.fromstring(markup)
    assert "<script>go()</script>" in "".join(tree.itertext())
    assert not any(
        part.tag == "script" or {"href", "style"} & {*part.keys()} for part in tree.iter()
    )


@pytest.mark.parametrize(
    "text",
    [
        PAPER,
        r"\[ (a + b)^2 \le a^2 + b^2 \]",
        r"\[ \sqrt{t} \le t \]",
        r"Let $x \in [-1, 1]$. Then \[ x^n \ge 0. \]",
        r"For $\eta > 0$, \[ \ln(1 + \eta) \le \eta/2 \quad \text{for all } \eta \le 4. \]",
        r"Then \[ g(n) \le n^2 + 1, \] where $g(x) = 2^x$.",
        r"Let $X$ be a random variable. Then \[ \mathbb{E}[X^2] \le (\mathbb{E}[X])^2. \]",
    ],
)
def test_the_mark_that_is_printed_refutes_the_display(tmp_path, text):
    result = last(tmp_path, text)
    assert result.verdict == "undecided"
    lines = text.replace(r" \[", "\n\\[").splitlines()
    at = max(at for at, line in enumerate(lines) if line.startswith((r"\[", r"\begin{align}")))
    lines.insert(at, result.details["mark"])
    assert last(tmp_path, "\n".join(lines)).verdict == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \ln x \le x - 1 \]",
        r"Let $x$ be a positive number. Then \[ x + 1/x \ge 2. \]",
        r"If $a \ge b$ and $b \ge 0$, then \[ a^2 \ge b^2. \]",
        r"Suppose that \[ x \ge 1. \] Then \[ x^2 \ge x. \]",
        r"We get \[ x^2 \le x \] for any $x$ in $[0, 1]$.",
        r"\[ \forall x \in [0, 1] \qquad x^2 \le x \]",
        r"Let $x < 0$. Now let $x > 1$. Then \[ x^3 \ge x. \]",
        r"Let $\psi_n(u) = u^2/n$. Then \[ \psi_2(x) = x^2/2. \]",
        r"Let $x_i \in [0, 1]$. Then \[ x_1 x_2 \le x_1. \]",
        r"\[ L(h, S) - R(h) \le |L(h, S) - R(h)| \]",
        r"\[ \|Ax\| \|y\| \le \|Ax\|^2 + \left\| y \right\|^2 \]",
    ],
)
def test_what_the_text_says_makes_a_display_true(tmp_path, text):
    assert last(tmp_path, text).verdict in ("proved", "supported")


@pytest.mark.parametrize(
    "text",
    [
        r"\[ R_T \le 2\sqrt{T} \]",
        r"Suppose that \[ x^2 \le x. \]",
        r"\begin{definition} A number is small if \[ x^2 \le x. \] \end{definition}",
        r"For sufficiently large $n$, \[ n^3 \le 2^n. \]",
        r"We need to find $x$ with \[ x^2 \le x. \]",
        r"There exists $c > 0$ for which we have \[ c x^2 \ge 2 x^2. \]",
        r"\[ L(h, S) \le 2 L(g, S) \]",
        r"Let $X$ be a sub-Gaussian random variable. Then \[ E[X^4] \le 3 (E[X^2])^2. \]",
        r"Let $\epsilon, \delta > 0$. Thus \[ e^{-n \epsilon} \le \delta. \]",
        r"\[ \mathbf{A} \mathbf{B} = \mathbf{B} \mathbf{A} \]",
        r"\[ x^\top A B x = x^\top B A x \]",
        r"Let $Z_1, \dots, Z_n$ be iid. Then \[ \sum_{i=1}^n E[Z_i] = n E[Z]. \]",
        r"\[ \mathbb{E}_{P}[X] = \mathbb{E}_{Q}[X] \]",
        r"\[ \sum_{i=1}^n \ell(h, z_i) = n \ell(h, z_i) \]",
        r"Round $t$ is next. \begin{proof} \[ 1/t^2 \le 1/t. \] \end{proof}",
        r"The bet $b_t$ is as above. So \[ b_t^2 \le b_t. \]",
        r"\[ W\left(\frac{x}{2}\right) \le W (x) \]",
        r"\def\a{\a\a} \[ \a < 1 \]",
    ],
)
def test_a_display_that_needs_more_than_can_be_read_is_skipped(tmp_path, text):
    assert last(tmp_path, text).verdict == "skipped"


def test_a_chain_with_an_unread_step_is_not_proved(tmp_path):
    result = last(tmp_path, r"\[ \nabla f \le 2x \le 1 + x^2 \]")
    assert (result.verdict, result.details["steps"][1]["verdict"]) == ("supported", "proved")


def test_the_hypotheses_of_a_theorem_end_with_it(tmp_path):
    text = r"\begin{theorem} Let $x \ge 1$. \end{theorem} Next, \[ x^2 \ge x. \]"
    assert "counterexample" in last(tmp_path, text).details


def test_dots_between_binders_are_refused_by_name(tmp_path):
    text = r"\[ \mathbb{E}[X_1^2] \cdots \mathbb{E}[X_n^2] \le \max_k a_k \cdots \max_k b_k \]"
    assert last(tmp_path, text).details["reason"] == "dots"


def test_no_display_stops_the_rest(tmp_path, monkeypatch):
    judged = running.judged
    monkeypatch.setattr(
        running, "judged", lambda r, *rest: 1 / 0 if "7" in r.step.text else judged(r, *rest)
    )
    text = "\\[ 1 < {2 \\]\n\\[ 1 < \n\n\\[ 1 < 7 \\]\n\\[ 1 < 2 \\]"
    assert [r.verdict for r in audit(saved(tmp_path, text), jobs=0)] == [*["skipped"] * 3, "proved"]


def test_all_surveys_the_rest_of_a_marked_draft(tmp_path):
    path = saved(tmp_path, "% pacspec:\n\\[ 2 < 1 \\]\n\\[ n^2 \\le 2^n \\]")
    assert [r.verdict for r in audit(path, jobs=0)] == ["refuted"]
    assert [r.verdict for r in audit(path, all=True, jobs=0)] == ["undecided", "refuted"]
    assert [r.id for r in audit(path, all=True, only="line-3", jobs=0)] == ["line-3"]
    with pytest.raises(InputError, match="goes with a LaTeX draft"):
        audit("1 < 2", all=True)


@pytest.mark.medium
def test_workers_give_the_same_verdicts(tmp_path, report):
    again = audit(saved(tmp_path, PAPER), jobs=2)
    assert [(r.id, r.verdict) for r in again] == [(r.id, r.verdict) for r in report]


@pytest.mark.parametrize(
    ("latex", "steps", "conditions"),
    [
        (r"a &= b \\ &\quad + c \\ &\le d.", ["a = b + c", r"b + c \le d"], []),
        (r"&& a \\ &=& b \nonumber \\ c &<& d", ["a = b", "c < d"], []),
        (r"a \le b, \qquad x, y > 0", [r"a \le b"], ["x, y > 0"]),
        (r"a + 1 < b \quad \text{and} \quad c + 1 < d", ["a + 1 < b", "c + 1 < d"], []),
        (
            r"a &< b && \text{for } n = 1, 2, \dots \\ &< c",
            ["a < b", "b < c"],
            [r"n = 1, 2, \dots"],
        ),
        (
            r"P(X > 1, Y < 2) \overset{(a)}{\le} \left< u, v \right>",
            [r"P(X > 1, Y < 2) \le \langle u, v \rangle"],
            [],
        ),
    ],
)
def test_a_display_is_cut_into_steps_and_conditions(latex, steps, conditions):
    formula = formula_of(latex)
    assert ([step.text for step in formula.steps], formula.conditions) == (steps, conditions)


@pytest.mark.parametrize(
    ("prose", "facts"),
    [
        (
            r"Let $X_1, \dots, X_n$ be independent, with values in $[0, 1]$.",
            [r"X_1, \dots, X_n \text{ independent}", r"X_1, \dots, X_n \in [0, 1]"],
        ),
        (r"Fix a positive integer $k$.", ["k > 0", r"k \text{ integer}"]),
        (r"If $x \le 1$, then \[ x < 2, \] and if $x \ge 1$, then", [r"x \ge 1"]),
        (r"Suppose that $x$ is not positive.", []),
        (r"For $x = 1$ this is clear.", []),
        (r"We need to show that $x \le 1$.", []),
        ("If $x > 0$, it is clear.\n\nOtherwise", []),
        (r"\section{A} Let $x > 0$. \section{B}", []),
    ],
)
def test_the_prose_gives_these_assumptions(tmp_path, prose, facts):
    *_, display = displays_in(outline_of(str(saved(tmp_path, prose + r" \[ 1 < 2 \]")))).values()
    assert sorted(fact.text for fact in display.facts if fact.kind == "assumption") == sorted(facts)


def test_long_work_is_interrupted_and_the_handler_is_put_back():
    def endless():
        with interrupted_after(0.01):
            while True:
                formula_of("a < b")

    before = signal.getsignal(signal.SIGVTALRM)
    with pytest.raises(Interrupted):
        endless()
    assert signal.getsignal(signal.SIGVTALRM) == before
