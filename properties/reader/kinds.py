"""Find out which names are hypotheses, points, or sets of either."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from properties.logic.problems import BEST, EMPTY, EVERYTHING
from properties.problems.marks import HYPOTHESES, HYPOTHESIS, POINT, POINTS
from properties.reader.source import Source

WORDS = frozenset(
    ["DIS", "err", "er", "VC", "VCdim", "diam", "radius", "argmin", "argmax", "realizable"]
)
"""A run of these letters is one word."""
SIGNS_OF_FIELD = re.compile(
    r"VC|diam|radius|\bh\(X\)|H\}?\s*\|.*\|\s*\\mathcal\W*X|"
    r"DIS|\berr\b|\\(?:in|subset\w*)\W*(?:\\math\w+\W*)?H\b|[∈⊆]\s*[Hℋ]|"
    r"\b(?:in|subset) H\b|h\^\W*(?:\*|star)|"
    r"(?:sigma|σ)\s*(?:\\left)?\((?!\W*[xztu]\b)|(?:Phi|Φ)\s*(?:\\left)?\((?![^,()]*\))|"
    r"\b[BR]\s*(?:\\left)?\(\W*(?:\w+\W+)?[fgh](?![a-z])|theta_\W*[fgh](?![a-z])|"
    r"(?:theta|θ)\s*(?:\\left)?\("
)
SET_OF = {HYPOTHESIS: HYPOTHESES, POINT: POINTS}
MEMBER_OF = {HYPOTHESES: HYPOTHESIS, POINTS: POINT}
CONSTANTS = {
    "H": (EVERYTHING, HYPOTHESES),
    "H_cal": (EVERYTHING, HYPOTHESES),
    "X_cal": (EVERYTHING, POINTS),
} | {**{"h_star": (BEST, HYPOTHESIS), "empty": (EMPTY, "")}}


def kinds_of(sources: Sequence[Source]) -> dict[str, str]:
    """What each name is, from an ∈ or a ⊆, or else from its letter and its place."""
    kinds: dict[str, str] = {}
    tokens = [token for source in sources for token in (*source.tokens, None)]
    for at, this in enumerate(tokens):
        if this is None or this.type != "NAME" or this in CONSTANTS:
            continue
        before, after = (
            [str(t) for t in tokens[max(at - 2, 0) : at]],
            [str(t) for t in tokens[at + 1 : at + 3]],
        )
        is_argument = before[-1:] in (["("], ["["], [","], ["_"], ["{"]) or after[:1] == ["("]
        if re.fullmatch(r"[VW](_\w+)?'*", this) or (
            before in (["DIS", "("], ["Phi", "("]) and this != "B"
        ):
            kinds.setdefault(str(this), HYPOTHESES)
        elif re.fullmatch(r"[hgf](_\w+)?'*", this) and is_argument:
            is_used = after[:1] == ["("] or any(
                t in (*WORDS, "R", "B", "theta", "rho") for t in tokens[max(at - 4, 0) : at]
            )
            kinds.update({str(this): HYPOTHESIS} if is_used else {})
        if stem := re.fullmatch(r"theta_([hgf](?:_\w+)?'*)", this):
            kinds.setdefault(stem[1], HYPOTHESIS)
    for _ in range(2):
        for at, this in enumerate(tokens[:-1]):
            first = str(tokens[at + 1])
            kind = CONSTANTS.get(
                first, (None, {"DIS": POINTS, "B": HYPOTHESES}.get(first) or kinds.get(first))
            )[1]
            if this in ("in", "not in", "subset") and kind in MEMBER_OF:
                for name in _names_before(tokens, at):
                    kinds[name] = kind if this == "subset" else MEMBER_OF[kind]
    return {name: kind for name, kind in kinds.items() if name not in (*CONSTANTS, "X", "Y")}


def _names_before(tokens: list[Any], at: int) -> Iterator[str]:
    """The h and g of `h, g ∈`."""
    while at and tokens[at - 1] is not None and tokens[at - 1].type == "NAME":
        before = tokens[at - 2] if at > 1 else None
        if before is not None and before.type not in ("JOIN", "OPEN"):
            return
        yield str(tokens[at - 1])
        at = at - 2 if before == "," else 0
