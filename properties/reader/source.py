"""One piece of text with its tokens, and the messages that point into it."""

import re
from typing import NoReturn

from properties.core.errors import InputError
from properties.reader.choices import Choices
from properties.reader.layout import SIZE, labels_in, without_layout
from properties.reader.lexer import Lexer

MAX_LENGTH = 5000


class Unreadable(InputError):
    """The parts of its message, for a caller that knows where the text came from."""

    cause: str
    text: str
    at: int


def pointing(text: str, at: int) -> tuple[int, str]:
    """The column of a place, and its line with a caret under it."""
    first = text.rfind("\n", 0, at) + 1
    start = max(first, at - 50)
    shown = text[start : start + 90].partition("\n")[0].replace("\t", " ")
    excerpt = "".join(c if c.isprintable() else "?" for c in shown)
    return at - first + 1, f"  {excerpt}\n  {' ' * (at - start)}^"


class Source:
    """A piece of text and where it stands. A WORD among its tokens may still be a product."""

    def __init__(
        self, text: str, place: str, choices: Choices | None = None, kept: str | None = None
    ) -> None:
        """With no `choices`, a text with two readings is refused. `kept` is the text with spaces
        in the place of what another source reads."""
        self.typed, self.place, self.choices = text, place, choices
        self.text = re.sub(r"\s", " ", text if kept is None else kept)
        if len(" ".join(text.split())) > MAX_LENGTH or len(text) > 4 * MAX_LENGTH:
            self.fail(f"the text is longer than {MAX_LENGTH} characters", MAX_LENGTH)
        self.is_latex = "\\" in text or "$" in text
        self.bare = without_layout(self.text) if self.is_latex else self.text
        self.tokens = Lexer(self).tokens

    def fail(self, cause: str, at: int | None) -> NoReturn:
        at = at or 0
        column, shown = pointing(self.typed, at)
        row = f"row {self.line_of(at) + 1}, " if "\n" in self.typed.strip() else ""
        error = Unreadable(f"{self.place}, {row}column {column}: {cause}\n{shown}")
        error.cause, error.text, error.at = cause, self.typed, at
        raise error

    def ask(self, at: int | None, *readings: str) -> NoReturn:
        one, other = (" ".join(reading.replace("&", "").split()) for reading in readings)
        self.fail(f"this has two readings. Write  {one}  or  {other}", at)

    def takes_second(self, at: int | None, first: str, second: str) -> bool:
        """Whether the second of two natural readings is wanted this time."""
        return (
            self.choices.takes_second(first, second)
            if self.choices
            else self.ask(at, first, second)
        )

    def line_of(self, at: int) -> int:
        return self.typed.count("\n", 0, at)

    def labels_at(self, at: int) -> list[str]:
        """The labels of the row of a display that holds this place."""
        row = self.text[:at].rpartition("\\\\")[2] + self.text[at:].partition("\\\\")[0]
        return labels_in(row)

    def has_gap(self, at: int) -> bool:
        """Whether space stands before this place, other than the one that ends a command."""
        before = self.text[max(0, at - 40) : at]
        if self.bare[at] in "([":
            before = re.sub(rf"{SIZE}\s*$", "", before)
        return bool(re.search(r"(\s|\\[,;:])$", re.sub(r"\\[a-zA-Z]+ $", "x", before)))
