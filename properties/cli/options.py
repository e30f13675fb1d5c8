"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option


def number(text: str | float) -> float:
    """A decimal, or a fraction such as 1/20."""
    from properties.core.numbers import exact_number

    try:
        return float(exact_number(text, "it"))
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def listed(texts: list[str] | None) -> list[str]:
    """A flag may be repeated, or hold several values between commas."""
    return [part.strip() for text in texts or () for part in text.split(",") if part.strip()]


PROBLEM_FORMS = "A JSON file, a table, or a family such as thresholds:n=1000,flip=0.1."
LEARNER_FORMS = "FILE.py:NAME, module:NAME or a built-in's name."
MODELS = "realizable, rcn:flip=0.2, tsybakov:beta=1,c=2 or agnostic"

Problem = Annotated[str, Argument(metavar="PROBLEM", help=PROBLEM_FORMS, show_default=False)]
Label = Annotated[
    str | None, Option(metavar="COLUMN", help="Table: the labels' column, its position, or last.")
]
Positive = Annotated[
    str | None, Option(metavar="VALUE,...", help="Table: the labels that count as +1, or '>=7'.")
]
Features = Annotated[
    str | None, Option(metavar="A,B,...", help="Table: the columns that stumps may cut.")
]
Predictions = Annotated[
    str | None, Option(metavar="A,B,...", help="Table: your models' outputs, as the class.")
]
Header = Annotated[
    bool | None, Option("--header/--no-header", help="Table: whether the first row is names.")
]
Format = Annotated[
    str | None,
    Option(metavar="NAME", help="Table: csv, spaces, arff, libsvm, xlsx, parquet, npy or npz."),
]
AllFeatures = Annotated[bool, Option("--all-features", help="Table: use the text columns too.")]
KeepMissing = Annotated[
    bool, Option("--keep-missing", help="Table: keep the rows that lack a feature.")
]

Epsilon = Annotated[
    float, Option(parser=number, metavar="NUMBER", help="The excess error allowed.")
]
Delta = Annotated[
    float, Option(parser=number, metavar="NUMBER", help="The failure probability allowed.")
]
Assume = Annotated[str | None, Option(metavar="MODEL", help=f"The noise model: {MODELS}.")]
Constants = Annotated[
    str, Option(metavar="tight|published", help="The constants of passive, dbal and cbal.")
]
Trials = Annotated[int, Option(metavar="N", help="The number of independent runs.")]
Timeout = Annotated[
    float, Option(parser=number, metavar="SECONDS", help="Give up on one run after this long.")
]

Effort = Annotated[
    float, Option(parser=number, metavar="FACTOR", help="Multiply the work of the search by this.")
]
Witnesses = Annotated[
    Path | None,
    Option(
        metavar="DIR", help="Save all witnesses here. Unexpected ones go to witnesses/ unasked."
    ),
]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same results.")]
Jobs = Annotated[
    int, Option(metavar="N", help="Worker processes; -1 uses every core, and 0 this process.")
]
Memory = Annotated[
    float | None,
    Option(parser=number, metavar="GB", help="The memory that a worker may take. By default 8."),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Use this Dask scheduler's workers.")
]

Verbose = Annotated[bool, Option("--verbose", "-v", help="Print every result in full.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
ReportFile = Annotated[
    Path | None, Option(metavar="FILE.html", help="Write one self-contained page with figures.")
]
Export = Annotated[
    Path | None,
    Option(metavar="DIR", help="Write figures as PDF, SVG and PNG, tables as LaTeX and CSV."),
]
