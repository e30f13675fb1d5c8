"""Audit a LaTeX draft: its marked claims in full, and the other displays in a survey."""

from collections.abc import Collection
from dataclasses import replace

from properties.claims.claim import Context
from properties.claims.marked import Draft
from properties.claims.running import audited
from properties.core import progress
from properties.core.results import Result
from properties.core.text import counted
from properties.drafts.context import displays_in


def results_of(
    draft: Draft, ids: Collection[str], context: Context, jobs: int, scheduler: str | None
) -> list[Result]:
    """Those of the displays with these ids. The ones that fail as read come first."""
    numbers = {at: number for number, at in enumerate(draft.ids, 1) if draft.ids[at] in ids}

    def placed(at: int, result: Result) -> Result:
        piece = draft.outline.pieces[at]
        details = {"file": piece.first.file.path, "lines": [*piece.lines], "display": numbers[at]}
        details |= {"marked": at in draft.marked, "expanded": piece.text}
        return replace(result, details={**result.details, **details})

    results: list[Result] = []
    if marked := [at for at in numbers if at in draft.marked]:
        found = audited([draft.marked[at] for at in marked], context, jobs, scheduler)
        results += map(placed, marked, found)
    if others := [at for at in numbers if at not in draft.marked]:
        # The auditors are slow to import, and a claims file may need none of them.
        from properties.claims.survey.running import surveyed

        displays = displays_in(draft.outline)
        wanted = {draft.ids[at]: displays[at] for at in others}
        for at, result in zip(others, surveyed(wanted, context, jobs, scheduler), strict=True):
            results.append(placed(at, result))
            progress.found(results[-1])
    return sorted(results, key=lambda r: ("counterexample" not in r.details, r.details["display"]))


def notes_on(draft: Draft, *, is_survey: bool) -> list[str]:
    left = 0 if is_survey else len(draft.ids) - len(draft.marked)
    verb = "was" if left == 1 else "were"
    note = f"{counted(left, 'display')} with no mark {verb} left: --all tries every one"
    return [*draft.outline.notes, *[note] * bool(left)]
