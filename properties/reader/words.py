"""Decide which runs of letters are one name, and which are products, as `en` is in en/d.

LaTeX sets each letter alone. Typed text keeps a word whole, unless its letters are names too.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from lark import Token

from properties.logic.typesetting import GREEK
from properties.reader.functions import ARITIES
from properties.reader.source import Source
from properties.reader.spelling import LAWS, spelled
from properties.reader.tokens import span, token

BUILT_IN = frozenset(
    {*ARITIES, *(law for law in LAWS if len(law) > 1), "inf", "outcome", "Rademacher", "Rad"}
)
_PIECE = re.compile(r"\d+|[^\W\d_](?:_(?:\d+|[^\W_]))?(?:'+|_star)?")


def keep_words(source: Source) -> None:
    source.tokens = [_name(t) if t.type == "WORD" else t for t in source.tokens]


def split_words(
    sources: Sequence[Source], assumptions: Sequence[Source], known: Collection[str]
) -> None:
    """Turn each WORD of one claim into names. The assumptions are among the sources."""
    whole = {*known, *BUILT_IN, *GREEK}
    words = [(s, t) for s in sources for t in s.tokens if t.type in ("WORD", "NAME")]
    counts = Counter(spelled(t) for _, t in words)
    assumed = {spelled(t) for s, t in words if s in assumptions}
    parts: dict[str, set[str]] = {}
    for source, word in words:
        is_whole = word.type == "NAME" or not source.is_latex or _stem(word) in whole
        parts.setdefault(spelled(word), set()).update(
            map(_stem, [word] if is_whole else _pieces(word))
        )

    def is_product(source: Source, word: Token) -> bool:
        name, pieces = spelled(word), _pieces(word)
        stems = [_stem(piece) for piece in pieces if not piece.isdigit()]
        if len(pieces) < 2:
            return False
        in_use = {"e", "pi"}.union(*(found for other, found in parts.items() if other != name))
        are_used, are_names = (
            in_use.issuperset(stems),
            all(s in in_use or s in known for s in stems),
        )
        if name in whole or _stem(word) in whole:
            # `nu` in LaTeX is n·u, and in typed text it is ν.
            if source.is_latex and are_names and name in GREEK:
                source.ask(word.start_pos, f"\\{name}", " ".join(pieces))
            return False
        if source.is_latex:
            is_power = source.bare.startswith("^", span(word)[1])
            if any(map(str.isdigit, pieces)) and not is_power:
                return False
            return are_names or (len(stems) <= 2 and name not in typed_names)
        if len(stems) < len(pieces) or len(set(stems)) < len(stems):
            return False
        if not are_used and not (are_names and len(stems) == 2):
            return False
        if name not in assumed or counts[name] == 1:
            return True
        return are_used and not source.takes_second(
            word.start_pos, "*".join(pieces), f"let {name} real"
        )

    typed_names = {spelled(t) for s, t in words if not s.is_latex and not is_product(s, t)}
    for source in sources:
        tokens, found = source.tokens, list[Token]()
        for at, word in enumerate(tokens):
            is_label = tokens[max(0, at - 2) : at] == ["_", "{"] and tokens[at + 1] == "}"
            if word.type != "WORD":
                found.append(word)
            elif is_label or not is_product(source, word):
                found.append(_name(word))
            else:
                start = span(word)[0]
                for piece in _pieces(word):
                    kind = "NUMBER" if piece.isdigit() else "NAME"
                    found.append(token(kind, spelled(piece), start, start + len(piece)))
                    start += len(piece)
        source.tokens = found


def _name(word: Token) -> Token:
    bare = word.rstrip("'")
    return token("NAME", spelled(bare) + word[len(bare) :], *span(word))


def _pieces(word: str) -> list[str]:
    pieces: list[str] = _PIECE.findall(word)
    return pieces if "".join(pieces) == word else [word]


def _stem(word: str) -> str:
    return spelled(word.rstrip("'")).partition("_")[0]
