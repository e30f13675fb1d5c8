"""`pacspec select`: the labels come from a file of answers, the terminal, or a column."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from impl.selection.race import UNKNOWN
from properties.core import progress
from properties.core.errors import InputError
from properties.core.numbers import require_trials
from properties.core.seeds import derive_seed
from properties.core.text import counted
from properties.experiments.selection.answers import AnswersFile
from properties.experiments.selection.prompt import prompt
from properties.experiments.selection.result import Selection, SelectionRun
from properties.experiments.selection.selector import BATCH, Selector
from properties.problems.formats import TableFile
from properties.problems.pool import MAX_POOL_BYTES, MAX_POOL_CELLS, Pool, make_pool


def select_on_file(
    *,
    pool: str,
    predictions: str,
    labels: str | None,
    label: str | None,
    ask: bool,
    id: str | None,
    show: str | None,
    classes: str | None,
    batch: int | None,
    trials: int | None,
    header: bool | None,
    format: str | None,
    **settings: Any,
) -> Selection:
    """The keywords are the command's flags."""
    if (label is None) == (labels is None and not ask):
        raise InputError(
            "say where the labels come from: --labels FILE for a file of answers, --ask for the "
            "terminal, or else --label COLUMN to try it out"
        )
    if trials is not None and label is None:
        raise InputError("--trials needs every label, from --label COLUMN")
    sheet = TableFile(pool, format, label or id, header, MAX_POOL_BYTES, MAX_POOL_CELLS).sheet()
    roles = {"id": id, "label": label}
    found = {
        role: sheet.find(name, f"--{role}") for role, name in roles.items() if name is not None
    }
    models = sheet.find_all(predictions, "--predictions", {c: role for role, c in found.items()})
    reserved = dict.fromkeys(models, "output of a model")
    shown = [] if show is None else sheet.find_all(show, "--show", reserved)
    loaded = make_pool(sheet, models, classes, found.get("id"), found.get("label"))
    if label is not None:
        return _try_out(loaded, found["label"], 1 if trials is None else trials, batch, **settings)
    selector = Selector(loaded, **settings)
    file = None if labels is None else AnswersFile(labels, loaded, settings["seed"], shown)
    selector._record(file.answers() if file else {})
    if ask:
        prompt(selector, file, shown or loaded.other_columns)
        return selector.result()
    assert file
    earlier = len(selector._answers)
    selector.ask(BATCH if batch is None else batch)
    result = selector.result()
    file.write(selector._answers)
    added, empty = len(selector._answers) - earlier, len(selector._answers) - result.labels
    step = f"Added {counted(added, 'row')} to {labels}. " if added else ""
    step += f"Fill in the empty labels in {labels} ({empty:,}), and call again."
    if not (earlier or shown) and loaded.other_columns:
        step += (
            f" The file shows only each row's {'number' if id is None else 'id'}. To add what the "
            f"labeller must see, call with --show and any of {sheet.listing(loaded.other_columns)}."
        )
    return result if result.done else replace(result, _next_step=step)


def _try_out(
    pool: Pool, column: int, trials: int, batch: int | None, *, seed: int, **settings: Any
) -> Selection:
    require_trials(trials)
    sheet = pool.sheet
    truth = pool.codes(sheet.columns[column], lambda row: f"{sheet.source}, {sheet.place(row)}")
    if (truth == UNKNOWN).any():
        gap = sheet.cell(column, int((truth == UNKNOWN).argmax()))
        raise InputError(f"{sheet.source}: --label needs a label in every row, but {gap}")
    mistakes = np.array([np.count_nonzero(model != truth) for model in pool.predictions])
    oracle = partial(np.take, np.array(pool.classes.spellings)[truth])
    runs: list[SelectionRun] = []
    for trial in reversed(range(trials)):
        progress.step("Selecting", len(runs), trials)
        selector = Selector(pool, seed=derive_seed(seed, trial) if trial else seed, **settings)
        selector._consult(oracle, batch)
        result = selector.result()
        excess = int(mistakes[result.best] - mistakes.min()) / pool.rows
        runs.append(
            SelectionRun(pool.names[result.best], result.labels, excess, result.excess_bound)
        )
    return replace(result, _runs=tuple(reversed(runs)))
