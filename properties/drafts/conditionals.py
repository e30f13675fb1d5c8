"""Decide TeX's conditionals, as far as the draft itself decides them."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence

from properties.drafts.macros import Macro
from properties.drafts.tokens import Stream, Token, text_of

Expand = Callable[[Sequence[Token]], list[Token]]
_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_WITH_ARGUMENTS = re.compile(r"\\if(f|thenelse|toggle|bool|str\w+|blank|def|undef|empty|num\w+)")
_CONSTANT = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}


def is_conditional(token: Token, macros: Mapping[str, Macro]) -> bool:
    """Whether a \\fi ends it."""
    text = token.text
    if token.is_command and text in macros:
        return len(body := macros[text].body) == 1 and body[0][0] in _CONSTANT
    return text.startswith("\\if") and token.kind != "mark" and not _WITH_ARGUMENTS.fullmatch(text)


def outcome(name: str, stream: Stream, macros: Mapping[str, Macro], expand: Expand) -> bool | None:
    """Take the test from the stream. None where only a real run of TeX could tell."""
    if name == r"\ifdefined":
        return text_of(stream.next()) in macros
    if name == r"\ifcsname":
        return "\\" + text_of(expand(stream.until(r"\endcsname"))).strip() in macros
    if name == r"\ifx":
        one, other = (text_of(stream.next()) for _ in range(2))
        are_commands = one[:1] == other[:1] == "\\"
        return macros.get(one) == macros.get(other) if are_commands else one == other
    if name == r"\if":
        one, other = (text_of(expand(stream.next())) for _ in range(2))
        return one == other if len(one) == len(other) == 1 else None
    if name == r"\ifodd":
        return None if (value := _number(stream, macros, expand)) is None else value % 2 == 1
    if name == r"\ifnum":
        left, sign = _number(stream, macros, expand), text_of(stream.next())
        right = _number(stream, macros, expand)
        if left is not None and right is not None and sign in _ORDERS:
            return bool(_ORDERS[sign](left, right))
    return _CONSTANT.get(name)


def outcome_of_test(test: Sequence[Token], expand: Expand) -> bool | None:
    """The same for the first argument of \\ifthenelse."""
    stream = Stream(test)
    if stream.takes(r"\not") or stream.takes(r"\NOT"):
        inner = outcome_of_test(stream.waiting[::-1], expand)
        return None if inner is None else not inner
    if stream.takes(r"\equal"):
        one, other = (text_of(expand(stream.argument())) for _ in range(2))
        return None if stream.peek() else one == other
    if stream.takes(r"\isempty"):
        return not stream.argument()
    head = [test[0].saying(f"\\if{stream.word()}")] if stream.takes(r"\boolean") else []
    if not test or (head and stream.peek()):
        return None
    ends = [test[0].saying(text) for text in (" ", "1", r"\else", "0", r"\fi")]
    answer = text_of(expand([*(head or [test[0].saying(r"\ifnum"), *test]), *ends]))
    return {"1": True, "0": False}.get(answer.strip())


def _number(stream: Stream, macros: Mapping[str, Macro], expand: Expand) -> int | None:
    text = text_of(expand(stream.next())).strip()
    while stream and (
        stream.waiting[-1].text.isdecimal() or (text == "-" and stream.peek() in macros)
    ):
        text += text_of(expand(stream.next()))
    return int(text) if re.fullmatch(r"-?\d{1,10}", text) else None


def skip_branch(stream: Stream, macros: Mapping[str, Macro]) -> bool:
    """Drop all up to the matching \\else or \\fi, and say whether it was an \\else."""
    depth, before = 0, ""
    while stream and stream.waiting[-1].kind != "end":
        token = stream.pop()
        if token.text == r"\fi" or (token.text == r"\else" and not depth):
            if not depth:
                return token.text == r"\else"
            depth -= 1
        elif is_conditional(token, macros) and before != r"\newif":
            depth += 1
        before = token.text
    return False
