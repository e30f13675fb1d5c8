"""The ways to define a macro or an environment, and what a macro expands to."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from properties.drafts.tokens import Stream, Token, text_of, tokens_at

NO_VALUE = "-NoValue-"


@dataclass(frozen=True)
class MacroParameter:
    kind: str = "plain"
    """Or `optional`, `star`, `delimited`, or `prefix` for text that is no argument."""
    texts: tuple[str, ...] = ()
    """The default, or the delimiter."""

    def taken(self, stream: Stream, use: Token) -> list[Token]:
        if self.kind == "star":
            return [use.saying(r"\BooleanTrue" if stream.takes("*") else r"\BooleanFalse")]
        if self.kind == "optional":
            given = stream.optional()
            return [use.saying(text) for text in self.texts] if given is None else given
        if self.kind == "plain":
            return stream.argument()
        # A package may count on parts of TeX that are not followed, and must not swallow the draft.
        return stream.until(*self.texts) if stream.is_in_paragraph(self.texts[-1]) else []


@dataclass(frozen=True)
class Macro:
    body: tuple[tuple[str, str], ...]
    """The text and the kind of each token."""
    parameters: tuple[MacroParameter, ...] = ()
    doubt: str = field(default="", compare=False)
    """Why TeX may hold another definition."""
    is_usual: bool = field(default=False, compare=False)
    """Whether it only stands in for the command of a package."""

    def expansion(self, stream: Stream, use: Token) -> list[Token]:
        taken = [(parameter, parameter.taken(stream, use)) for parameter in self.parameters]
        arguments = [tokens for parameter, tokens in taken if parameter.kind != "prefix"]
        found, body = list[Token](), iter(self.body)
        for text, kind in body:
            if text != "#":
                found.append(use.saying(text, kind))
            elif (following := next(body, ("#", ""))[0]) in [*"123456789"[: len(arguments)]]:
                found += arguments[int(following) - 1]
            else:
                found.append(use.saying(following))
        return found


def macro(body: Sequence[Token], parameters: Sequence[MacroParameter] = ()) -> Macro:
    return Macro(tuple((token.text, token.kind) for token in body), tuple(parameters))


Definitions = Iterator[tuple[str, Macro]]


def plain_parameters(stream: Stream) -> list[MacroParameter]:
    """What stands between the name and the body of a \\def. The opening brace is taken."""
    first, *others = "\0".join(t.text for t in stream.until("{")).removeprefix(" ").split("#")
    prefix = tuple(filter(None, first.split("\0")))
    endings = [tuple(filter(None, other.split("\0")))[1:] for other in others]
    return [MacroParameter("prefix", prefix)] * bool(prefix) + [
        MacroParameter("delimited" if ending else "plain", ending) for ending in endings
    ]


def _counted(stream: Stream) -> list[MacroParameter]:
    """As in [2][default]."""
    count = text_of(stream.optional() or ()).strip()
    parameters = [MacroParameter()] * (int(count) if count in [*"123456789"] else 0)
    if parameters and (default := stream.optional()) is not None:
        parameters[0] = MacroParameter("optional", tuple(token.text for token in default))
    return parameters


def _specified(stream: Stream) -> list[MacroParameter]:
    """As in {s O{2} m}."""
    letters, parameters = Stream(stream.argument()), []
    while letter := text_of(letters.next()):
        default = [token.text for token in letters.argument()] if letter == "O" else [NO_VALUE]
        kind = {"s": "star", "o": "optional", "O": "optional"}.get(letter, "plain")
        parameters += [MacroParameter(kind, tuple(default))] * letter.isalpha()
    return parameters


def _command(stream: Stream, use: Token) -> Definitions:
    name, parameters = stream.word(), (_specified if "Document" in use.text else _counted)(stream)
    yield name, macro(stream.argument(), parameters)


def _environment(stream: Stream, use: Token) -> Definitions:
    name, parameters = stream.word(), (_specified if "Document" in use.text else _counted)(stream)
    opening = Stream(stream.argument())
    if use.text.endswith("Environ"):
        yield f"\\{name}", macro(opening.until(r"\BODY"), parameters)
        yield f"\\end{name}", macro(opening.waiting[::-1])
    else:
        yield f"\\{name}", macro(opening.waiting[::-1], parameters)
        yield f"\\end{name}", macro(stream.argument())


def _operator(stream: Stream, use: Token) -> Definitions:
    name, text = stream.word(), text_of(stream.argument())
    word = re.sub(r"\\(?:rm|sf|math(?:rm|sf)|text(?:up|rm|sf|normal)?)\b|\\[,;!]|[{}\s]", "", text)
    yield name, macro(tokens_at(rf"\operatorname{{{word}}}" if word.isalnum() else text, use))


def _delimiters(stream: Stream, use: Token) -> Definitions:
    name, is_general = stream.word(), use.text.endswith("X")
    own = _counted(stream) if is_general else [MacroParameter()]
    left, right = stream.word(), stream.word()
    inside = text_of(stream.argument()).replace(r"\delimsize", "") if is_general else "#1"
    inside = re.sub(r"#(\d)", lambda match: f"#{int(match[1]) + 2}", inside)
    body = tokens_at(rf"\left{left} {inside} \right{right}", use)
    yield name, macro(body, [MacroParameter("star"), MacroParameter("optional"), *own])


DEFINERS: dict[str, Callable[[Stream, Token], Definitions]] = {
    f"\\{name}": definer
    for definer, names in {
        _command: "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd "
        "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand",
        _environment: "newenvironment renewenvironment NewEnviron RenewEnviron "
        "NewDocumentEnvironment RenewDocumentEnvironment",
        _operator: "DeclareMathOperator",
        _delimiters: "DeclarePairedDelimiter DeclarePairedDelimiterX",
    }.items()
    for name in names.split()
}
