"""Settle what only the tokens of all of a claim's texts together can show."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise

from lark import Token

from properties.reader.source import Source
from properties.reader.spelling import LAWS
from properties.reader.tokens import STARTS_VALUE, after_atom, group_after, span, token


def reworded(sources: Sequence[Source], taken: Collection[str]) -> None:
    """`taken` holds the names that are declared, defined or computed."""
    for letter, operator in (("P", "Pr"), ("E", "Mean"), ("I", "indicator")):
        if letter not in taken:
            _as_operator(sources, letter, operator)
    for source in sources:
        source.tokens = [*_with_laws(source.tokens)]
        _indicators(source)
        _runs_of_integers(source)
        _fractional_exponents(source)


def words_first(source: Source) -> None:
    """`X in [0, 1] i.i.d.` is `X i.i.d. in [0, 1]`, as the grammar has it."""
    tokens, depth, first = source.tokens, 0, None
    for at, this in enumerate(tokens):
        depth += (this.type == "OPEN") - (this.type == "CLOSE")
        if this.type == "JOIN" and not depth:
            first = None
        elif this.type == "RELATION" and not depth and first is None:
            first = at
        elif this.type == "TYPE" and first and this not in ("real", "integer", "vector"):
            is_range = tokens[first] in ("in", "~", "by", "on", "into") or (
                at == first + 2 and tokens[at - 1].type == "NUMBER"
            )
            if is_range:
                tokens.insert(first, tokens.pop(at))
                first += 1


def as_probability(source: Source, *, is_field: bool) -> None:
    """`X ≤ t with probability at least p` is P[X ≤ t] ≥ p. These words may also come first."""
    tokens = source.tokens
    depths = accumulate((t.type == "OPEN") - (t.type == "CLOSE") for t in tokens)
    joins = [at for at, depth in enumerate(depths) if not depth and tokens[at].type == "JOIN"]
    marks = [at for at in joins if tokens[at] == "chance"]
    if not marks:
        return
    mark, place = marks[0], span(tokens[marks[0]])
    if is_field:
        source.fail("leave the probability out, and test the claim with --over runs", place[0])
    cut = joins[-1]
    if len(joins) != (1 if mark else 2) or (not mark and tokens[cut] not in (",", ":")):
        cause = "it is not plain how far this probability reaches: write P[…]"
        source.fail(f"{cause}, or give the conditions as assumptions", place[0])
    event, level = (tokens[:cut], tokens[cut + 1 :]) if mark else (tokens[cut + 1 :], tokens[1:cut])
    if not event or not level:
        source.fail("expected an event and its probability", place[0])
    if level[0].type != "RELATION":
        others = {"<=": "with probability at most …", "==": "P[…] = …"}
        first = "with probability at least …"
        signs = [sign for sign, text in others.items() if source.takes_second(0, first, text)]
        level = [token("RELATION", signs[0] if signs else ">=", *place), *level]
    start, end = span(event[0])[0], span(event[-1])[1]
    source.tokens = [
        token("NAME", "Pr", start, start),
        token("OPEN", "[", start, start),
        *event,
        token("CLOSE", "]", end, end),
        *level,
    ]


def with_normal_cdf(sources: Sequence[Source]) -> None:
    """Beside a normal law, Φ(x) is its distribution function."""
    pairs = (pair for source in sources for pair in pairwise(source.tokens))
    if any(b == "standard normal" or (a == "~" and LAWS.get(b) == "Normal") for a, b in pairs):
        for source in sources:
            source.tokens = [
                token("NAME", "normal_cdf", *span(t))
                if source.bare[slice(*span(t))] in ("\\Phi", "Phi", "Φ")
                else t
                for t in source.tokens
            ]


def plurals_last(source: Source) -> None:
    """In `for integers x, y` the type, which has been put after x, is that of the whole list."""
    tokens = source.tokens
    for at in reversed([at for at, this in enumerate(tokens) if this.type == "TYPE" and at]):
        start, end = span(tokens[at])
        if end > span(tokens[at - 1])[0] or not source.bare[start:end].endswith("s"):
            continue
        stop = last = (
            at + 1 + 2 * (tokens[at + 1 : at + 2] != [] and span(tokens[at + 1]) == (start, end))
        )
        while tokens[last : last + 1] in ([","], ["and"]) and _is_lone_name(tokens, last + 1):
            last += 2
        tokens[at:last] = tokens[stop:last] + tokens[at:stop]


def _is_lone_name(tokens: list[Token], at: int) -> bool:
    kinds = [token.type for token in tokens[at : at + 2]]
    return kinds[:1] in (["NAME"], ["WORD"]) and kinds[1:] in ([], ["JOIN"], ["RELATION"])


def _indicators(source: Source) -> None:
    """1(X > 0), I_A and χ_A are indicators."""
    tokens = source.tokens
    has_chance = "Pr" in tokens or "Mean" in tokens
    for at in reversed(range(len(tokens))):
        this, group = tokens[at], group_after(tokens, at)
        has_event = any(part.type == "RELATION" for part in group)
        is_apart = not at or tokens[at - 1].type not in ("POWER", "SUB")
        if (
            this == "1"
            and has_event
            and group[0] != "{"
            and is_apart
            and not source.has_gap(span(group[0])[0])
        ):
            tokens[at] = token("NAME", "indicator", *span(this))
        name = (
            "".join(tokens[at : after_atom(tokens, at + 2)])
            if tokens[at + 1 : at + 2] == ["_"]
            else str(this)
        )
        if has_chance and (
            match := re.fullmatch(r"(?:I|chi)_(?:([A-E])|\{([A-E](?:\^c|_\w)?)\})", name)
        ):
            event = (
                [token("SUB", "_", *span(this)), token("NAME", match[1], *span(this))]
                if this == name
                else []
            )
            tokens[at : at + 1] = [token("NAME", "indicator", *span(this)), *event]


def _as_operator(sources: Sequence[Source], letter: str, operator: str) -> None:
    """A plain P, E or I is the operator if an event or a capital letter is its argument."""
    places = [
        (s, at)
        for s in sources
        for at, t in enumerate(s.tokens)
        if t == letter and t.type == "NAME"
    ]
    groups = [group_after(source.tokens, at) for source, at in places]
    following = [source.tokens[at + 1 : at + 2] for source, at in places]
    is_number = any(
        not after or (after[0].type not in STARTS_VALUE and after[0] != "_") for after in following
    )
    for (source, at), group in zip(places, groups, strict=True):
        is_bare = letter == "E" and not is_number and _is_before_random(source.tokens[at + 1 :])
        is_event = any(part.type == "RELATION" for part in group)
        has_capital = any(
            part.type == "NAME" and (part[0].isupper() or part == "empty") for part in group
        )
        is_plain = (
            letter != "I"
            and group
            and (
                group[0] == "["
                or (has_capital and (all(groups) or (letter == "E" and not is_number)))
            )
        )
        if is_plain or is_bare or (is_event and letter != "E"):
            source.tokens[at] = token("NAME", operator, *span(source.tokens[at]))


def _is_before_random(tokens: list[Token]) -> bool:
    """Whether a capital letter comes first, or an X, a Y or a Z stands in the term."""
    depths = accumulate((t.type == "OPEN") - (t.type == "CLOSE") for t in tokens)
    ends = (
        at
        for at, depth in enumerate(depths)
        if depth < 0 or (not depth and tokens[at].type in ("RELATION", "JOIN", "SIGN"))
    )
    term = tokens[: next(ends, len(tokens))]
    is_capital = tokens[0].type == "NAME" and tokens[0][0].isupper()
    has_operand = tokens[0] not in ("_", "(", "[")
    return is_capital or (has_operand and any(t.type == "NAME" and t[0] in "XYZ" for t in term))


def _with_laws(tokens: list[Token]) -> Iterator[Token]:
    """`i.i.d. Bernoulli(p)` has no sign before its law."""
    for before, this in zip([None, *tokens], tokens, strict=False):
        if before and before.type == "TYPE" and this in LAWS:
            yield token("RELATION", "~", *span(this))
        yield this


def _runs_of_integers(source: Source) -> None:
    """`i = 1, …, n` is `i in {1, …, n}`."""
    tokens = source.tokens
    for at in reversed(range(len(tokens))):
        kinds = " ".join(t.type if t.type in ("NUMBER", "DOTS") else t for t in tokens[at : at + 6])
        if re.match(r"== NUMBER , (NUMBER , )?DOTS", kinds):
            dots = end = next(i for i in range(at, at + 6) if tokens[i].type == "DOTS")
            end += 1 + (tokens[dots + 1 : dots + 2] == [","])
            while end < len(tokens) and tokens[end].type not in ("JOIN", "CLOSE"):
                end = after_atom(tokens, end)
            tokens.insert(
                end, token("CLOSE", "\\}", span(tokens[end - 1])[1], span(tokens[end - 1])[1])
            )
            tokens[at : at + 1] = [
                token(*new, *span(tokens[at])) for new in (("RELATION", "in"), ("OPEN", "\\{"))
            ]


def _fractional_exponents(source: Source) -> None:
    """Typed, n^1/2 and e^-x^2/2 may have the divisor in the exponent."""
    tokens = source.tokens
    for at in reversed([at for at, t in enumerate(tokens) if t.type == "POWER" and at]):
        end = after_atom(tokens, at + 1)
        is_one = [t for t in tokens[at + 1 : end] if t.type != "SIGN"] == ["1"]
        is_bell = tokens[at - 1] == "e" or tokens[end : end + 1] == ["^"]
        is_falling = is_bell and tokens[at + 1 : at + 2] == ["-"]
        if tokens[end - 1].type == "CLOSE" or not (is_one or is_falling):
            continue
        while tokens[end : end + 1] == ["^"]:
            end = after_atom(tokens, end + 1)
        if tokens[end : end + 1] != ["/"] or end + 1 == len(tokens):
            continue
        last = after_atom(tokens, end + 1)
        base, exponent, divisor = (
            source.bare[span(tokens[i])[0] : span(tokens[j - 1])[1]]
            for i, j in ((at - 1, at), (at + 1, end), (end, last))
        )
        readings = f"({base}^{exponent}){divisor}", f"{base}^({exponent}{divisor})"
        if source.takes_second(span(tokens[at])[0], *readings):
            tokens.insert(last, token("CLOSE", ")", *span(tokens[last - 1])))
            tokens.insert(at + 1, token("OPEN", "(", *span(tokens[at + 1])))
