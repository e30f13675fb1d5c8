"""Expand a draft: follow its files, replace its macros, and drop the branches that TeX drops.

Text is only replaced, and nothing is ever run.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os.path import isfile, realpath
from pathlib import Path

from properties.core.errors import InputError
from properties.core.text import listed, read_text
from properties.drafts import conditionals
from properties.drafts.macros import DEFINERS, Macro, macro, plain_parameters
from properties.drafts.packages import FIXED, USUAL_DEFINITIONS, WELL_KNOWN
from properties.drafts.tokens import File, Stream, Token, text_of, tokens_at, tokens_in

MAX_CHARACTERS = 2_000_000
"""Of all the files together."""
MAX_EXPANSION, MAX_EXPANSIONS = 50_000, 2_000_000
"""The tokens that one use of a macro may give, and that all of them may."""
_MAX_NESTING = 40


@dataclass(frozen=True)
class Expanded:
    tokens: list[Token]
    """\\begin{name} and \\end{name} are one token each."""
    titles: dict[str, str]
    """What each environment of \\newtheorem is called, in lower case."""
    notes: list[str]


def expanded(path: str) -> Expanded:
    return _Expander(path).whole()


class _Expander:
    def __init__(self, path: str) -> None:
        self.path, self.stream, self.found = path, Stream(), list[Token]()
        self.macros: dict[str, Macro] = {}
        self.groups: list[dict[str, Macro | None] | None] = []
        """What each open group must put back. The braces of an argument are no group."""
        self.branches: list[str] = []
        """For each open conditional, its name and place if it could not be decided."""
        self.files: list[tuple[str, int | None]] = []
        """The open files. For a package, how much had been found before it."""
        self.packages: set[str] = set()
        self.titles: dict[str, str] = {}
        self.notes: list[str] = []
        self.missing: list[str] = []
        self.characters = self.spent = self.total = self.floor = self.nesting = 0
        self.is_global = False
        self.commands: dict[str, Callable[[Token], object]] = {
            f"\\{name}": method
            for method, names in (
                (self._def, "def gdef edef xdef"),
                (self._let, "let"),
                (self._global, "global"),
                (self._newif, "newif"),
                (self._newtheorem, "newtheorem"),
                (self._begin, "begin"),
                (self._end, "end"),
                (self._else, "else"),
                (self._fi, "fi"),
                (self._unless, "unless"),
                (self._ifthenelse, "ifthenelse"),
                (self._ifstar, "@ifstar"),
                (self._csname, "csname"),
                (self._expandafter, "expandafter"),
                (self._noexpand, "noexpand"),
                (self._input, "input include subfile import subimport"),
                (self._package, "usepackage RequirePackage documentclass LoadClass"),
                (self._endinput, "endinput"),
                (lambda _: self.groups.append({}), "begingroup"),
                (lambda _: self._close_group(), "endgroup"),
            )
            for name in names.split()
        } | dict.fromkeys(DEFINERS, self._definer)

    def whole(self) -> Expanded:
        self._fully([*tokens_in(File("", USUAL_DEFINITIONS))])
        self.macros = {name: replace(m, is_usual=True) for name, m in self.macros.items()}
        self._open(self.path, is_package=False)
        self._run()
        if self.missing:
            names = listed(dict.fromkeys(self.missing))
            self.notes.append(f"macros are unknown if they come from a missing package: {names}")
        return Expanded(self.found, self.titles, list(dict.fromkeys(self.notes)))

    def _run(self) -> None:
        while self.stream.waiting:
            if len(self.stream) <= self.floor and not self.nesting:
                self.floor, self.spent = len(self.stream) - 1, 0
            self._step(self.stream.pop())

    def _step(self, token: Token) -> None:
        text = token.text
        if token.kind == "end":
            if (before := self.files.pop()[1]) is not None:
                del self.found[before:]
        elif token.kind == "mark":
            self.found.append(token.saying(text_of(self._fully(tokens_at(text, token))), "mark"))
        elif token.is_command and text in self.macros:
            self._expand(token, self.macros[text])
        elif text in self.commands:
            self.commands[text](token)
        elif text.startswith("\\if") and conditionals.is_conditional(token, self.macros):
            self._if(token)
        else:
            if text == "{":
                self.groups.append(None if self.found and self.found[-1].is_command else {})
            elif text == "}":
                self._close_group()
            self.found.append(token)

    def _fully(self, tokens: Sequence[Token]) -> list[Token]:
        """Their expansion, apart from the rest of the draft."""
        if self.nesting > _MAX_NESTING:
            return [
                token.saying("macros are nested without end", "problem") for token in tokens[:1]
            ]
        outer = self.stream, self.found, self.branches
        self.stream, self.found, self.branches = Stream(tokens), [], []
        self.nesting += 1
        self._run()
        self.nesting -= 1
        found, (self.stream, self.found, self.branches) = self.found, outer
        return found

    def _expand(self, use: Token, meaning: Macro) -> None:
        if meaning.doubt:
            self.found.append(use.saying(f"{use.text} depends on {meaning.doubt}", "problem"))
        tokens = meaning.expansion(self.stream, use)
        self.spent, self.total = self.spent + len(tokens) + 1, self.total + len(tokens) + 1
        if self.total > MAX_EXPANSIONS:
            raise InputError(f"{use.place}: the macros expand past {MAX_EXPANSIONS:,} tokens")
        if not self.nesting:
            self.floor = min(self.floor, len(self.stream))
        if self.spent <= MAX_EXPANSION:
            return self.stream.push(tokens)
        del self.stream.waiting[0 if self.nesting else self.floor :]
        return self.found.append(use.saying(f"the macro {use.text} expands without end", "problem"))

    # Definitions

    def _define(self, name: str, meaning: Macro) -> None:
        old, is_global, self.is_global = self.macros.get(name), self.is_global, False
        is_in_package = any(before is not None for _, before in self.files)
        if (self.files and name in FIXED) or (is_in_package and name in (r"\[", r"\]")):
            return
        if (doubt := next(filter(None, self.branches), "")) and old and not old.is_usual:
            meaning = old if old == meaning else replace(meaning, doubt=doubt)
        groups = [group for group in self.groups if group is not None]
        for group in groups if is_global else ():
            group.pop(name, None)
        if groups and not is_global:
            groups[-1].setdefault(name, old)
        self.macros[name] = meaning

    def _close_group(self) -> None:
        for name, old in ((self.groups.pop() if self.groups else None) or {}).items():
            if old:
                self.macros[name] = old
            else:
                del self.macros[name]

    def _definer(self, use: Token) -> None:
        self.stream.takes("*")
        for name, meaning in DEFINERS[use.text](self.stream, use):
            old = self.macros.get(name)
            if "provide" not in use.text.lower() or not old or old.is_usual:
                self._define(name, meaning)

    def _def(self, use: Token) -> None:
        name, parameters = text_of(self.stream.next()), plain_parameters(self.stream)
        body = self.stream.until("}")
        body = self._fully(body) if use.text in (r"\edef", r"\xdef") else body
        self.is_global |= use.text in (r"\gdef", r"\xdef")
        self._define(name, macro(body, parameters))

    def _let(self, _: Token) -> None:
        name = text_of(self.stream.next())
        self.stream.takes("=")
        for other in self.stream.next():
            final = macro([other.saying(other.text, "final")])
            self._define(name, self.macros.get(other.text, final))

    def _global(self, _: Token) -> None:
        self.is_global = self.stream.peek().endswith(("def", "let", "true", "false"))

    def _newif(self, use: Token) -> None:
        name = text_of(self.stream.next())
        for value in ("true", "false"):
            setting = [use.saying(text) for text in (r"\let", name, rf"\if{value}")]
            self._define(f"\\{name[3:]}{value}", macro(setting))
        self._define(name, macro([use.saying(r"\iffalse", "final")]))

    def _newtheorem(self, _: Token) -> None:
        self.stream.takes("*")
        name = self.stream.word()
        self.stream.optional()
        self.titles[name] = self.stream.word().lower()

    def _csname(self, use: Token) -> None:
        name = text_of(self._fully(self.stream.until(r"\endcsname"))).strip()
        self.stream.push([use.saying(f"\\{name}")])

    def _expandafter(self, _: Token) -> None:
        first = self.stream.next()
        following = self.stream.peek()
        if following in self.macros or following in (r"\csname", r"\else", r"\fi"):
            self._step(*self.stream.next())
        self.stream.push(first)

    def _noexpand(self, _: Token) -> None:
        (self.found.extend if self.nesting else self.stream.push)(self.stream.next())

    # Environments

    def _begin(self, use: Token) -> None:
        name = text_of(self._fully(self.stream.argument())).strip()
        self.groups.append({})
        is_own = self._is_own(name)
        self.found.append(use.saying(rf"\begin{{{name}}}", "own" if is_own else "final"))
        self.stream.push([use.saying(f"\\{name}")] * is_own)

    def _end(self, use: Token) -> None:
        name = text_of(self._fully(self.stream.argument())).strip()
        if name == "document" and len(self.files) == 1:
            return self._endinput(use)
        is_own = self._is_own(name)
        closing = use.saying(rf"\end{{{name}}}", "own" if is_own else "final")
        own = [use.saying(f"\\end{name}")] * is_own
        return self.stream.push([*own, use.saying(r"\endgroup"), closing])

    def _is_own(self, name: str) -> bool:
        return f"\\end{name}" in self.macros and not self.macros[f"\\end{name}"].is_usual

    # Conditionals

    def _if(self, use: Token, *, is_negated: bool = False) -> None:
        holds = conditionals.outcome(use.text, self.stream, self.macros, self._fully)
        if holds is None:
            # Both branches are read, and a macro on which they differ is refused where it is used.
            self.branches.append(f"{use.text} ({use.place}), which only TeX can decide")
        elif holds != is_negated or conditionals.skip_branch(self.stream, self.macros):
            self.branches.append("")

    def _unless(self, _: Token) -> None:
        for test in self.stream.next():
            known = self.macros.get(test.text)
            self._if(
                test.saying(known.body[0][0]) if known and known.body else test, is_negated=True
            )

    def _else(self, use: Token) -> None:
        if self.branches and not self.branches[-1]:
            conditionals.skip_branch(self.stream, self.macros)
            self._fi(use)

    def _fi(self, _: Token) -> None:
        del self.branches[-1:]

    def _ifthenelse(self, use: Token) -> None:
        test, one, other = (self.stream.argument() for _ in range(3))
        holds = conditionals.outcome_of_test(test, self._fully)
        if holds is None:
            doubt = f"{use.text} ({use.place}), which only TeX can decide"
            self.branches.append(doubt)
            self.found.append(use.saying(f"it depends on {doubt}", "problem"))
        self.stream.push(
            [*one, *other, use.saying(r"\fi")] if holds is None else one if holds else other
        )

    def _ifstar(self, _: Token) -> None:
        starred, plain = self.stream.argument(), self.stream.argument()
        self.stream.push(starred if self.stream.takes("*") else plain)

    # Files

    def _input(self, use: Token) -> None:
        folder = self.stream.word() if use.text.endswith("import") else ""
        is_braced = self.stream.peek() == "{"
        tokens = self.stream.argument() if is_braced else self.stream.next()
        while not is_braced and self.stream and len(self.stream.waiting[-1].text.strip()) == 1:
            tokens.append(self.stream.pop())
        name = str(Path(folder, text_of(self._fully(tokens)).strip(' "')))
        if not (path := self._find(use, f"{name}.tex", name)):
            self.notes.append(
                f"{use.place}: {name} is missing, so its text and macros are not read"
            )
        elif any(realpath(path) == other for other, _ in self.files):
            raise InputError(f"{use.place}: {name} includes itself")
        else:
            self._open(path, is_package=False)

    def _package(self, use: Token) -> None:
        self.stream.optional()
        is_class = use.text.lower().endswith("class")
        names = [name.strip() for name in self.stream.word().split(",")]
        # The last that is opened is read first.
        for name in reversed([name for name in names if name and name not in self.packages]):
            self.packages.add(name)
            if path := self._find(use, f"{name}.cls" if is_class else f"{name}.sty"):
                self._open(path, is_package=True)
            elif not is_class and name not in WELL_KNOWN and use.file.path.endswith(".tex"):
                self.missing.append(name)

    def _find(self, use: Token, *names: str) -> str:
        folders = Path(self.path).parent, Path(use.file.path).parent
        paths = (str(folder / name) for folder in folders for name in names)
        return next(filter(isfile, paths), "")

    def _open(self, path: str, *, is_package: bool) -> None:
        file = File(path, read_text(path).replace("\N{NO-BREAK SPACE}", " "))
        self.characters += len(file.text) + 1000 * bool(self.files)
        if self.characters > MAX_CHARACTERS:
            raise InputError(f"{self.path} is past the limit of {MAX_CHARACTERS:,} characters")
        self.files.append((realpath(path), len(self.found) if is_package else None))
        self.stream.push([*tokens_in(file), Token("", file, 0, 0, "end")])
        self.floor = len(self.stream)

    def _endinput(self, _: Token) -> None:
        while self.stream and self.stream.waiting[-1].kind != "end":
            self.stream.pop()
