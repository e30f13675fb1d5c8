"""Name what keeps a step from being judged, in a few words that many displays share."""

import re

from properties.reader.source import Unreadable

NO_CLAIM = "it defines or supposes"
NO_COMPARISON = "no comparison"
MATRIX = "a matrix"
SEVERAL_LAWS = "expectations over different laws"
TWO_READINGS = "two readings"
UNSETTLED = "it could not be evaluated in a short search"
FAULT = "a fault of pacspec"
NEEDS_CONTEXT = "it rests on something else in the paper"

_CONCEPTS = {
    SEVERAL_LAWS: SEVERAL_LAWS,
    MATRIX: "matrix",
    "a gradient or a partial derivative": "gradient|derivative",
    "conditioning on a random variable": "martingale",
    "an integral over a set": "integral",
    "a supremum over a set": "supremum|over what it ranges",
    "a minimiser": "minimiser",
    "a set": r"\bset\b|interval|union",
    "an approximation or a limit": "approximation|no exact meaning|limit is|a limit",
    "a sum over a set": "limits|several conditions",
    "a function with no formula": "unknown function|is a function|is defined with|takes ",
    "a random variable outside P and E": "is random",
    "words in the formula": "words",
    "a command that is not known": "is not known",
    "dots": "dots",
    "a hidden constant": r"O\(…\)|hidden",
    TWO_READINGS: "two readings|may be|may open",
}


def concept_of(error: Exception) -> str:
    cause = cause_of(error)
    return next(
        (name for name, words in _CONCEPTS.items() if re.search(words, cause)), "other notation"
    )


def cause_of(error: Exception) -> str:
    return error.cause if isinstance(error, Unreadable) else str(error).partition(": ")[2]
