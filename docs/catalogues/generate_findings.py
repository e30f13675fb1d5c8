"""Write findings.md from a run of the ledger: `python docs/catalogues/generate_findings.py`."""

from collections import Counter
from itertools import groupby
from pathlib import Path

from properties import Report, Result, Verdict
from properties.claims.command import audit

PAGE = Path(__file__).with_name("findings.md")

INTRODUCTION = """\
# Findings

`pacspec audit` checks the quantitative statements of two sources: Chicheng Zhang's slides "Active
Learning in the PAC Setting" (2017), and Kevin Jamieson's "Realizable Active Learning Notes" (2010).
It also checks a few consequences of a third, Maxim Raginsky and Alexander Rakhlin's "Lower Bounds
for Passive and Active Learning" (2011). The first two are teaching material, which leaves
conditions and constants out. A refutation concerns the
statement in the form written here, and its mended form or its other reading stands beside it in
[the whole ledger](#the-whole-ledger).

`python docs/catalogues/generate_findings.py` writes this page from a run with seed {seed}, which
gave {counts}.
`pacspec audit --only ID` repeats one claim, with its full evidence.
The claims, with notes on how they were read, are in
[properties/claims/ledger](../../properties/claims/ledger), in
[the same format as your own](../reference/claims.md).

## Notation

The slides' κ is read as 1 + β. The notes' empirical risk lacks its factor
1/n, which changes no minimizer. Lemma 1's "for some m ≥ n + λ_n" is read as "after λ_n more
labels". In the claims over numbers, `sigma` is a number, `rho` is a radius, and `C` is a constant
that the hidden constant may depend on.
"""


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _prose(text: str) -> str:
    return text.replace("*", "\\*")


def _statement(result: Result) -> str:
    assumed = ", ".join(f"`{assumption}`" for assumption in result.details["assume"])
    return f"`{result.statement}` if {assumed}" if assumed else f"`{result.statement}`"


def _refutation(result: Result) -> str:
    evidence = "\n".join(f"    {line}" for line in result.evidence.splitlines())
    note = _prose(result.details.get("note", ""))
    return f"### {result.id}\n\n{result.source}: {_statement(result)}\n\n{note}\n\n{evidence}\n"


def _cells(result: Result) -> tuple[str, str]:
    """The statement and the source. The notes stay in the ledger, except the reason for a skip."""
    if result.verdict is Verdict.REFUTED:
        return f"[See above](#{result.id})", result.source
    reason = f": {_prose(result.evidence)}" if result.verdict is Verdict.SKIPPED else ""
    return _statement(result) + reason, result.source


def page(report: Report) -> str:
    totals = Counter(result.verdict for result in report)
    counts = ", ".join(f"{totals[verdict]} {verdict}" for verdict in Verdict if totals[verdict])
    lines = [INTRODUCTION.format(seed=report.seed, counts=counts)]
    lines += ["## False as printed, or in one reading\n"]
    lines += [_refutation(result) for result in report if result.verdict is Verdict.REFUTED]
    lines += ["## The whole ledger"]
    subjects = list(dict.fromkeys(result.details["over"] for result in report))
    ordered = sorted(report, key=lambda result: subjects.index(result.details["over"]))
    for over, results in groupby(ordered, lambda result: result.details["over"]):
        header = _row("Id", "Verdict", "Statement", "Source")
        lines += ["", f"### Over {over}", "", header, "|---|---|---|---|"]
        for r in results:
            lines += [_row(f"`{r.id}`", r.verdict, *_cells(r))]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(audit()), "utf-8")
