"""Find the names that are sequences or functions with no formula, from how the texts use them."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from properties.reader.source import Source
from properties.reader.spelling import OF_FUNCTIONS
from properties.reader.tokens import after_atom, group_after

_FUNCTION_LETTERS = frozenset(
    ["f", "g", "h", "F", "G", "H", "T", "varphi", "phi", "psi", "Phi", "Psi", "ell"]
)
_OF_FUNCTIONS = (*OF_FUNCTIONS, "function", "differentiable", "bounded")


def plain_sequences(sources: Sequence[Source], assumptions: Sequence[Source]) -> set[str]:
    """The stems with two subscripts, as in X_1, …, X_n, or as X_i in an assumption and X_1."""
    labels = {source: _labels(source) for source in sources}
    listed = (labels[source] for source in sources if "…" in source.tokens)
    found = {stem for own in listed for stem in own if len(own[stem]) > 1}
    running = {s for source in assumptions for s, own in labels[source].items() if own & {*"ij"}}
    worded = (pair for source in sources for pair in typed_names(source))
    stems = {stem for own in labels.values() for stem in own}
    found |= {
        name
        for name, kind in worded
        if kind.endswith(("creasing", "bounded"))
        and name in stems
        and name not in _FUNCTION_LETTERS
        and name.islower()
    }
    for source in assumptions:
        under = {b for a, b in pairwise(source.tokens) if a.type == "JOIN" and a == "if"}
        found |= {
            stem
            for stem, own in labels[source].items()
            if own & under and any(other.get(stem, own) - own for other in labels.values())
        }
    others = ((s, label) for own in labels.values() for s in own for label in own[s])
    return found | {
        s for s, label in others if s in running and re.fullmatch(r"\d+|[kmnNT]", label)
    }


def _labels(source: Source) -> dict[str, set[str]]:
    tokens, labels = source.tokens, dict[str, set[str]]()
    for at, this in enumerate(tokens):
        stem, _, label = this.rpartition("_")
        if this.type == "NAME" and tokens[at + 1 : at + 2] == ["_"]:
            stem, label = str(this), "".join(tokens[at + 2 : after_atom(tokens, at + 2)])
        if this.type == "NAME" and stem:
            labels.setdefault(stem, set()).add(label.strip("{}"))
    return labels


def typed_names(source: Source) -> Iterator[tuple[str, str]]:
    """Each name of a list such as `f, g convex`, with each of the words after it."""
    tokens = source.tokens
    for at in (at for at, this in enumerate(tokens) if this.type == "TYPE"):
        end = at
        while end and tokens[end - 1].type == "TYPE":
            end -= 1
        while (
            end and tokens[end - 1].type == "NAME" and (end < 2 or tokens[end - 2].type == "JOIN")
        ):
            yield str(tokens[end - 1]), str(tokens[at])
            end -= 2 if end > 1 and tokens[end - 2] in (",", "and") else end


def unknown_functions(sources: Sequence[Source], known: Collection[str]) -> set[str]:
    """The names that are called, and have no formula. The statement is the first source."""
    arguments, bare = dict[str, dict[str, Source]](), dict[str, set[Source]]()
    for source in sources:
        for at, this in enumerate(source.tokens):
            group = (
                group_after(source.tokens, at) if source.tokens[at + 1 : at + 2] == ["("] else []
            )
            if this.type == "NAME" and this not in known and group and this not in group:
                arguments.setdefault(str(this), {})[" ".join(group[1:-1])] = source
            elif this.type == "NAME":
                bare.setdefault(str(this), set()).add(source)
    worded = (pair for source in sources for pair in typed_names(source))
    found = {name for name, kind in worded if kind in _OF_FUNCTIONS and name in arguments}
    signed = {
        name
        for source in sources
        for name, kind in typed_names(source)
        if kind in ("positive", "nonnegative")
    }
    found |= signed & _FUNCTION_LETTERS & arguments.keys()
    for name in sorted(arguments.keys() - found):
        is_function_letter = name.rstrip("'") in _FUNCTION_LETTERS
        is_assumed = any(
            t.rstrip("'") == name.rstrip("'") for source in sources[1:] for t in source.tokens
        )
        shifts = [text for text in arguments[name] if re.fullmatch(r"\w+( [-+] \d+)?", text)]
        are_sums = all(re.search(r"\w [-+] ", text) for text in arguments[name])
        if is_function_letter and name not in bare and is_assumed:
            found.add(name)
        elif are_sums and (
            len(shifts) > 1 or (is_function_letter and sources[0] not in bare.get(name, ()))
        ):
            text, source = next(iter(arguments[name].items()))
            if source.choices and source.takes_second(
                0, f"{name}*({text})", f"let {name} function"
            ):
                found.add(name)
    return found | {name for name in arguments if name.rstrip("'") in found}
