"""`select --ask`: the labeller answers in the terminal."""

import signal
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from impl.selection.race import UNKNOWN
from properties.core import progress
from properties.core.errors import InputError
from properties.core.text import listed, quoted, visible
from properties.experiments.selection.answers import LONGEST_CELL, AnswersFile
from properties.experiments.selection.selector import BATCH, Selector
from properties.problems.sheet import as_text


def prompt(selector: Selector, file: AnswersFile | None, shown: Sequence[int]) -> None:
    """Ask about one row at a time, and save each answer at once."""
    progress.hide()
    pool, earlier = selector._pool, len(selector._answers)
    choices = listed(list(map(quoted, pool.classes.spellings)))
    print(visible(f"The classes are {choices}. An empty line skips a row, and Ctrl-D stops."))

    def oracle(rows: Any) -> list[str]:
        if file:
            file.write(selector._answers)
        if (asked := len(selector._answers) - earlier) and asked % BATCH == 0:
            selector._require_predicted_answers()
        print(visible(f"\n{'row' if pool.id is None else 'id'} {pool.ids[rows[0]]}"))
        for column in shown:
            cell = as_text(pool.sheet.columns[column][rows[0]])[:LONGEST_CELL]
            print(visible(f"  {pool.sheet.names[column]}: {cell}"))
        while True:
            try:
                pool.code(answer := keyboard.read("label: "), "try again")
                return [answer]
            except InputError as typo:
                print(visible(str(typo)))

    with _Keyboard() as keyboard:
        with suppress(EOFError, KeyboardInterrupt):
            for row in [row for row, label in selector._answers.items() if label == UNKNOWN]:
                if not selector._race.leader(selector._allowed())[1]:
                    selector.tell([row], oracle([row]))
            selector._consult(oracle, 1)
        if file:
            file.write(selector._answers)


class _Keyboard:
    """Inside, Ctrl-C takes effect only at a question, when every answer so far has been saved."""

    def __enter__(self) -> Self:
        self._is_asking = self._was_interrupted = False
        self._earlier_handler = signal.signal(signal.SIGINT, self._interrupt)
        return self

    def __exit__(self, *_: object) -> None:
        signal.signal(signal.SIGINT, self._earlier_handler)

    def read(self, question: str) -> str:
        self._is_asking = True
        try:
            if self._was_interrupted:
                raise KeyboardInterrupt
            return input(question)
        finally:
            self._is_asking = False

    def _interrupt(self, *_: object) -> None:
        self._was_interrupted = True
        if self._is_asking:
            self._is_asking = False
            raise KeyboardInterrupt
