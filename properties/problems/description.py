"""Describe a problem in words, for a witness."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from itertools import groupby, zip_longest

import spec
from properties.core.text import counted
from properties.problems.marks import HYPOTHESIS, POINT, POINTS, Marks

LISTED = 12
"""Up to this many points or hypotheses are listed one by one."""


def describe_problem(problem: spec.Problem) -> str:
    """Its points, its labels and its class, a line for each. Both are numbered from 0."""
    errors = [spec.error(problem, h) for h in problem.hypotheses]
    best = errors.index(min(errors))
    lines = (
        f"{counted(len(problem.mass), 'point')} of mass {_listing(problem.mass)}",
        _labels(problem, problem.hypotheses[best]),
        _class(problem, best, [error - errors[best] for error in errors]),
    )
    return "\n".join(lines)


def marked(
    problem: spec.Problem, best: int, marks: Marks
) -> tuple[list[str], dict[str, Collection[int]]]:
    """What to write beside each hypothesis, and the sets of points to show."""
    notes, regions = (
        [["h*"] * (h == best) for h in range(len(problem.hypotheses))],
        dict[str, Collection[int]](),
    )
    for name, (kind, members) in marks.items():
        if kind in (POINT, POINTS):
            regions[name] = members if kind == POINTS else members[:1]
        elif kind == HYPOTHESIS:
            notes[members[0]].append(name)
        else:
            regions[f"DIS({name})"] = spec.disagreement_region(
                problem, [problem.hypotheses[h] for h in members]
            )
            for h in members:
                notes[h].append(f"in {name}")
    return [", ".join(own) for own in notes], regions


def table_of(problem: spec.Problem, best: int, marks: Marks) -> list[str]:
    """A small problem, with a row for each hypothesis and a column for each point."""
    notes, regions = marked(problem, best, marks)
    rows = [["point", *map(str, problem.points), "error"]]
    rows += [
        [title, *map(short, values), ""]
        for title, values in (("mass", problem.mass), ("P[Y = +1]", problem.positive))
    ]
    rows += [
        [f"h{n}", *(_signs([y]) for y in h), short(spec.error(problem, h))]
        for n, h in enumerate(problem.hypotheses)
    ]
    rows += [
        [name, *("●" if x in region else "·" for x in problem.points), ""]
        for name, region in regions.items()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]
    return [
        f"{line}  {note}".rstrip()
        for line, note in zip_longest(lines, ["", "", "", *notes], fillvalue="")
    ]


def short(number: Fraction | float) -> str:
    """A fraction while it is easy to read, and else six digits."""
    easy = isinstance(number, Fraction) and number.denominator <= 10_000 and number.numerator < 100
    return str(number) if easy else f"{float(number):.6g}"


def _listing(values: Sequence[Fraction]) -> str:
    """Values in their order, with a run of equal ones written once."""
    runs = [(short(value), len(list(run))) for value, run in groupby(values)]
    if len(runs) > LISTED:
        return f"from {short(min(values))} to {short(max(values))}"
    if len(runs) == 1:
        return runs[0][0]
    return ", ".join(value if times == 1 else f"{value} (×{times})" for value, times in runs)


def _labels(problem: spec.Problem, best: Sequence[int]) -> str:
    says = f"h* says {_signs(best)}"
    flips = [1 - p if y > 0 else p for y, p in zip(best, problem.positive, strict=True)]
    if not any(flips):
        return f"{says}, and no label contradicts it"
    return f"{says}; a label contradicts it with probability {_listing(flips)}"


def _signs(row: Sequence[int]) -> str:
    if len(row) > 1 and len(set(row)) == 1:
        return f"{_signs(row[:1])} everywhere"
    if len(row) > 2 * LISTED:
        return f"+ on {counted(list(row).count(1), 'point')}"
    return "".join("+" if y > 0 else "−" for y in row)


def _class(problem: spec.Problem, best: int, excess: list[Fraction]) -> str:
    if len(excess) == 1:
        return "h* is the only hypothesis"
    star = problem.hypotheses[best]
    others = [h for h in range(len(excess)) if h != best]
    apart = [[x for x in problem.points if problem.hypotheses[h][x] != star[x]] for h in others]
    opening = f"{len(excess):,} hypotheses, of which h* is number {best}"
    gaps = _listing([excess[h] for h in others])
    if len(others) == 1:
        where = f"differs from it on {_points(apart[0])}" if apart[0] else "is its twin"
        return f"{opening}; the other {where}, with excess error {gaps}"
    sizes = _span(map(len, apart))
    return f"{opening}; each other differs from it on {sizes}, with excess error {gaps}"


def _points(points: list[int]) -> str:
    if len(points) > LISTED:
        return counted(len(points), "point")
    return f"{'points' if len(points) > 1 else 'point'} {', '.join(map(str, points))}"


def _span(sizes: Iterable[int]) -> str:
    seen = sorted(set(sizes))
    most = counted(seen[-1], "point")
    return f"{seen[0]} to {most}" if len(seen) > 1 else most
