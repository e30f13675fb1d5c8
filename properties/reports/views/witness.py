"""A witness's problem as a small coloured table."""

import spec
from properties.core.results import Json
from properties.problems.description import marked, short
from properties.problems.problem_file import problem_from_json
from properties.reports.document import Cell, Picture, Toned

MOST_POINTS = 14
MOST_HYPOTHESES = 16

_LABELS = {1: Toned("+", "positive"), -1: Toned("−", "negative")}


def picture_of(witness: Json, name: str) -> Picture | None:
    """A column for each point, and a row for each hypothesis. A large problem shows a corner."""
    if not isinstance(witness.get("problem"), dict) or "table" in witness["problem"]:
        return None
    problem = problem_from_json(witness["problem"], "the witness")
    errors = [spec.error(problem, h) for h in problem.hypotheses]
    best = witness.get("best", errors.index(min(errors)))
    notes, regions = marked(problem, best, witness.get("named", {}))
    drawn = sorted([best, *(h for h in range(len(errors)) if h != best)][:MOST_HYPOTHESES])
    points = range(min(len(problem.mass), MOST_POINTS))
    rows: list[list[Cell]] = [
        ["mass", *(short(problem.mass[x]) for x in points), None],
        ["P[Y = +1]", *(short(problem.positive[x]) for x in points), None],
    ]
    for h in drawn:
        labels = (_LABELS[problem.hypotheses[h][x]] for x in points)
        rows.append(
            [
                f"h{h} = {notes[h]}".replace("= in", "in").removesuffix(" = "),
                *labels,
                short(errors[h] - errors[best]),
            ]
        )
    rows += [
        [name, *("●" if x in region else "·" for x in points), None]
        for name, region in regions.items()
    ]
    title = f"The witness against {witness['id']}"
    if (len(drawn), len(points)) != (len(errors), len(problem.mass)):
        title += (
            f" ({len(drawn)} of {len(errors):,} hypotheses,"
            f" {len(points)} of {len(problem.mass):,} points)"
        )
    return Picture(name, title, ["point", *map(str, points), "excess"], rows)
