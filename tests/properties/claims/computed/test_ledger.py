from pathlib import Path

import pytest

from properties.claims.command import audit
from properties.claims.files import read_ledger


@pytest.mark.medium
def test_only_the_recorded_misprints_are_refuted_and_the_page_agrees():
    page = (Path(__file__).parents[4] / "docs/catalogues/findings.md").read_text("utf-8")
    # The sweeps under noise are left out: they take most of the time.
    claims = [claim for claim in read_ledger() if claim.over != "numbers"]
    quick = [c.id for c in claims if not (c.over == "runs" and c.hidden) or "realizable" in c.id]
    report = audit(only=quick, effort=0.05)
    for result in report:
        assert f"| `{result.id}` | {result.verdict} |" in page, result.evidence
    assert report.ok and not report.notes
