"""The claims that `% pacspec:` comments mark in a LaTeX draft."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from properties.claims.claim import Claim
from properties.claims.reading import read_claim
from properties.core.errors import InputError
from properties.core.results import Json
from properties.drafts.chains import formula_of
from properties.drafts.marks import comments_on, settings
from properties.drafts.outline import Outline, Piece, outline_of
from properties.drafts.symbols import symbols_in
from properties.reader.layout import labels_in
from properties.reader.source import Unreadable, pointing


@dataclass(frozen=True)
class Draft:
    """Each display is known by its position among the outline's pieces."""

    outline: Outline
    ids: dict[int, str]
    marked: dict[int, Claim]


def read_draft(path: str, unknown: str = "") -> Draft:
    outline, ids, taken = outline_of(path), dict[int, str](), Counter[str]()
    comments, marked = comments_on(outline.pieces), dict[int, Claim]()
    for at, piece in enumerate(outline.pieces):
        if piece.kind == "display":
            file = piece.first.file.path
            stem = "" if file == path else f"{Path(file).stem}-"
            id = next(iter(labels_in(piece.text)), "") or f"{stem}line-{piece.first.line}"
            taken[id] += 1
            ids[at] = id if taken[id] == 1 else f"{id}-{taken[id]}"
        if at in comments:
            marked[at] = _claim(piece, ids[at], "; ".join(comments[at]), unknown)
            ids[at] = marked[at].id
            if [claim.id for claim in marked.values()].count(ids[at]) > 1:
                raise InputError(f"{piece.first.place}: an earlier claim has the same id")
    if not ids:
        raise InputError("\n".join([f"{path} holds no display", *outline.notes]))
    return Draft(outline, ids, marked)


def source_of(display: Piece) -> str:
    return f"{Path(display.first.file.path).name}, line {display.first.line}"


def _claim(display: Piece, id: str, comment: str, unknown: str) -> Claim:
    place = display.first.place
    if display.problem:
        raise InputError(f"{place}: {display.problem}")
    table: Json = {"id": id, "statement": display.text, "source": source_of(display)}
    table |= {"line": display.first.line} | settings(comment, place)
    if "step" in table:
        table |= _one_step(display, str(table.pop("step")), table.get("assume", []))
    try:
        return read_claim(table, place, unknown)
    except Unreadable as error:
        if error.text != display.text:
            raise
        token = display.token_at(error.at)
        where, shown = pointing(token.file.text, token.at)
        raise InputError(f"{token.place}, column {where}: {error.cause}\n{shown}") from None


def _one_step(display: Piece, number: str, assumed: list[str]) -> Json:
    formula = formula_of(display.text)
    steps = {str(at): step for at, step in enumerate(formula.steps, 1)}
    if number not in steps:
        raise InputError(f"{display.first.place}: step must be a number from 1 to {len(steps)}")
    step = steps[number]
    own = [text for text in formula.conditions if symbols_in(text) & symbols_in(step.text)]
    own = [f"${text}$" for text in own if formula_of(text).steps]
    return {"statement": f"${step.text}$", "assume": [*own, *assumed]}
