"""Each command's value as a document. A `full` one, for files, has the figures and every row."""

from collections.abc import Mapping

from properties.core.results import Report
from properties.reports.document import Document


def view(value: object, *, full: bool, replays: Mapping[int, str] | None = None) -> Document:
    """`replays` gives, by a result's position, the command that replays its saved witness."""
    from properties.experiments.measure import Measurement
    from properties.experiments.runs import Contest, Runs
    from properties.experiments.selection.result import Selection
    from properties.reports.views import (
        catalogue,
        learning,
        measurement,
        paper,
        selection,
        verdicts,
    )

    match value:
        case Report() if paper.is_survey(value):
            return paper.of_paper(value, full, replays or {})
        case Report():
            return verdicts.of_report(value, full, replays or {})
        case Runs():
            return learning.of_runs(value, full)
        case Contest():
            return learning.of_contest(value, full)
        case Measurement():
            return measurement.of_measurement(value, full)
        case Selection():
            return selection.of_selection(value, full)
        case catalogue.Catalogue():
            return catalogue.of_catalogue(value)
    raise TypeError(f"no view of {type(value).__name__}")
