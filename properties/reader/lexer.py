"""Cut a text into tokens. Every bracket finds its partner."""

import re
import unicodedata
from typing import Any, NoReturn

from lark import Token

from properties.reader.spelling import (
    ACCENTS,
    ADJECTIVES,
    ADVICE,
    CLOSING,
    SIGNS,
)
from properties.reader.tokens import (
    DIFFERENTIAL,
    ENDS_VALUE,
    MAX_DEPTH,
    STARTS_VALUE,
    TOKEN,
    TOO_DEEP,
    WORD,
    after_atom,
    letter_in,
    span,
    token,
)

_BIG = {name: name for name in ("sum", "prod", "min", "max", "sup", "inf", "argmin", "argmax")} | {
    "lim": "limit"
}
_BEFORE_INTERVAL = ("in", "∈", " on", "\\to", "rightarrow", "->", "→")
_KEYWORDS = {
    "and": "and",
    "then": "=>",
    "implies": "=>",
    "iff": "<=>",
    "or": "or",
    "given": "given",
}


class Lexer:
    def __init__(self, source: Any) -> None:
        """The source gives the text, and raises each error."""
        self.source, self.text = source, source.bare
        self.tokens: list[Token] = []
        self._opened: list[tuple[Token, int]] = []
        """Each open bracket, and the arguments that a command outside it still takes."""
        self._wanted = 0
        self._break: int | None = None
        """Where a wide space stands, until the next token shows whether it separates."""
        self._type: list[Token] = []
        self._integrals: list[int] = []
        """The place among the tokens of each ∫ that has not met its differential."""
        self.start = self.end = 0
        while self.end < len(self.text):
            if self._integrals and (match := DIFFERENTIAL.match(self.text, self.end)):
                self.start, self.end = match.span()
                self._differential(letter_in(match[1]))
                continue
            match = TOKEN.match(self.text, self.end)
            assert match
            self.start, self.end = match.span()
            self._read(match)
        if self._opened:
            source.fail("this bracket is never closed", self._opened[-1][0].start_pos)
        for at in self._integrals:
            source.fail(
                "this integral lacks its differential, such as dx", self.tokens[at].start_pos
            )
        self._drop_punctuation()

    @property
    def _after_value(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].type in ENDS_VALUE

    def _fail(self, cause: str) -> NoReturn:
        self.source.fail(cause, self.start)
        raise AssertionError

    def _read(self, match: re.Match[str]) -> None:
        text = match[0]
        if self._opened and self._opened[-1][0] == "cases" and (match["row"] or text == "&"):
            self._drop_punctuation()
            self._add("JOIN", "row" if match["row"] else "if")
        elif match["cases"]:
            if "end" in text and self.tokens[-1] in (",", "row"):
                self.tokens.pop()
            self._add("CLOSE" if "end" in text else "OPEN", "cases")
        elif match["varied"] and match["order"] == match["again"]:
            self._add("BIG", f"derivative {letter_in(match['varied'])} {match['order'] or 1}")
        elif match["operator"]:
            self._add(
                "NAME", {"P": "Pr", "E": "Mean", "V": "Var"}.get(match["operator"], "indicator")
            )
        elif match["side"] and "to" in self.tokens[-4:]:
            at = len(self.tokens) - 1 - [*map(str, self.tokens[::-1])].index("to")
            self.tokens[at] = token(
                "RELATION", "down to" if "+" in text else "up to", *span(self.tokens[at])
            )
        elif match["side"] and "+" in text and self._after_value:
            self._add("POSTFIX", "+")
        elif match["side"]:
            self._fail(
                "a sign as an exponent has no meaning here: write (-x)_+ for the negative part"
            )
        elif match["signs"]:
            for piece in (("SIGN", "-"), ("NUMBER", "1"), ("JOIN", ","), ("NUMBER", "1")):
                self._add(*piece)
        elif match["chance"]:
            self._add("JOIN", "chance")
            if match["extreme"]:
                self._add("RELATION", ">=" if match["extreme"] == "least" else "<=")
        elif match["interval"]:
            self._fail(f"say what holds of it there, as in: f is convex on {match['interval']}")
        elif match["maps"]:
            self._values_of_function(match)
        elif match["perp"]:
            if len(self.tokens) != 1 or not self.tokens[0][0].isupper():
                self._fail("write this as X, Y independent, in an assumption of its own")
            self._add("JOIN", ",")
            self._type = self._typed("independent", "")
        elif match["arg"]:
            self._add("BIG", f"arg{match['arg']}")
        elif match["subset"]:
            self._add("RELATION", "subset")
        elif match["exists"] or match["such"]:
            self._add("JOIN", "exists" if match["exists"] else ":")
        elif match["transposed"]:
            self._add("POSTFIX", "T")
        elif match["lipschitz"] and len(self.tokens) > 1:
            self._lipschitz()
        elif match["wide"]:
            self._break = self.start
        elif match["row"]:
            self._row()
        elif match["space"] or match["stop"] or match["surely"]:
            if "&" in text and not self.source.is_latex:
                self._fail("unexpected '&': join comparisons with `and`")
            if text == "&" and "&" in self.text[: self.start].rpartition("\\\\")[2]:
                # A later & of a row parts two columns.
                self._break = self.start
        elif match["on"]:
            self._half_line(match)
        elif name := match["set"] or match["typed_set"]:
            name, part = unicodedata.normalize("NFKC", name), match["part"] or ""
            with_zero = "0" in part and (">" not in part or ">=" in part)
            if "+" in part and "++" not in part and name != "N" and not match["dimension"]:
                with_zero = self.source.takes_second(
                    self.start, f"{name}_{{>0}}", f"{name}_{{>=0}}"
                )
            bound = ">=" if with_zero else ">" if part or name == "N" else ""
            if match["dimension"] and (
                part or name != "R" or re.match(r"\s*\{[^{}]*times", self.text[self.end :])
            ):
                self._fail("a matrix is not in the language, and a vector lies in R^d")
            kind = "vector" if match["dimension"] else "real" if name == "R" else "integer"
            self.tokens += self._typed(kind, bound)
            if match["dimension"]:
                self._add("RELATION", "on")
        elif match["type"] or match["keyword"] or match["adjective"]:
            self._phrase(match)
        elif match["number"] or match["thousands"]:
            self._number(re.sub(r"[\\{,}]", "", text))
        elif match["accent"]:
            letter, accent = letter_in(match["accented"]), ACCENTS[match["accent"]]
            is_order = accent == "tilde" and letter in ("O", "Omega", "Theta")
            self._add("NAME", letter + ("" if is_order else "_") + accent)
        elif match["font"]:
            # A script letter is another symbol than the plain one.
            is_script = re.search(r"cal\b|scr\b", text) and letter_in(text) != "O"
            if self.text.count("{", self.start, self.end) > self.text.count(
                "}", self.start, self.end
            ):
                self.end += 1
            self._named(letter_in(text) + ("_cal" if is_script else ""))
        elif match["mark"] and self.tokens and self.tokens[-1].type in ("NAME", "WORD"):
            name = self.tokens.pop()
            self.start = span(name)[0]
            self._add(name.type, name + ("_star" if re.search(r"\*|star|ast", text) else "'"))
        elif match["positive"]:
            self._add("POSTFIX", "+")
        elif match["raised"]:
            self._add("POWER", "^")
            self._add("OPEN", "{")
            for piece in re.findall(r"\d+|.", unicodedata.normalize("NFKC", text)):
                self._add(*SIGNS.get(piece, ("NUMBER" if piece.isdigit() else "NAME", piece)))
            self._add("CLOSE", "}")
        elif size := match["size"]:
            side = {"t": "OPEN" if "left" in size else "CLOSE", "l": "OPEN", "r": "CLOSE"}
            bar = SIGNS[match["sized"]][1]
            self._add(side[size[-1]], bar) if size[-1] in side else self._bar(bar)
        elif match["word"]:
            self._word(text)
        else:
            self._sign(text)

    def _add(self, kind: str, text: str) -> None:
        if self._break is not None and self._after_value and kind in STARTS_VALUE:
            self.tokens.append(token("JOIN", ",", self._break, self._break))
        elif self._break is not None and self._after_value and kind == "SIGN":
            row = self.text[: self._break].rpartition("\\\\")[2]
            if row.strip(" &"):
                self._fail("after a wide space, this may go on or start a condition: add a comma")
        self._break, new = None, token(kind, text, self.start, self.end)
        if kind == "JOIN" and self.tokens and self.tokens[-1].type == "JOIN":
            # In ", and" or "and for all", the stronger word counts.
            if text != "," and self.tokens[-1] in (",", "and", *[":"] * (text in ("if", "exists"))):
                self.tokens[-1] = token(kind, text, span(self.tokens[-1])[0], self.end)
                return
            if text == "," or self.tokens[-1] == text == "if":
                return
        if kind == "BIG" and text == "integral":
            self._integrals.append(len(self.tokens))
        if kind == "OPEN":
            self._opened.append((new, self._wanted - (self.tokens[-1:] != ["root"])))
            if len(self._opened) > MAX_DEPTH:
                self._fail(TOO_DEEP)
        self._wanted = {"BINARY": 2, "UNARY": 1, "ROOT": 1, "OPEN": 0}.get(kind, self._wanted - 1)
        if kind == "CLOSE":
            self._close(text)
        self.tokens += [new, *self._type]
        self._type = []

    def _close(self, text: str) -> None:
        if not self._opened:
            self._fail("this bracket closes nothing")
        opening, self._wanted = self._opened.pop()
        before = self.text[: opening.start_pos].rstrip()
        is_interval = before.endswith(_BEFORE_INTERVAL) and opening in "([" and text in ")]"
        if CLOSING[opening] != text and not is_interval:
            self._fail(f"this bracket does not match the {opening} that is open")

    def _drop_punctuation(self) -> None:
        if self.tokens and self.tokens[-1].type == "JOIN" and self.tokens[-1] in (",", "and"):
            self.tokens.pop()

    def _row(self) -> None:
        """A row goes on from the last, unless it has a left side and a comparison of its own."""
        row = self.text[self.end :].partition("\\\\")[0]
        found = [m for m in TOKEN.finditer(row) if not (m["space"] or m["wide"] or m["stop"])]
        kinds = [SIGNS.get(m[0], ("",))[0] for m in found]
        if self._opened or not found or not (self._after_value or self.tokens[-1:] == [","]):
            return
        has_left = "&" in row[found[0].start() :] and "&" not in row[: found[0].start()]
        is_new = "RELATION" in kinds and kinds[0] not in ("RELATION", "JOIN", "TIMES")
        if found[0]["keyword"]:
            return
        is_new &= any(t.type == "RELATION" for t in self.tokens)
        goes_on = kinds[0] in ("RELATION", "JOIN", "TIMES", "SIGN", "CLOSE")
        if (is_new and kinds[0] == "SIGN" and not has_left) or not (is_new or goes_on):
            self._fail("the next row may go on from this one, or be a new claim: join the rows")
        self._drop_punctuation()
        if is_new:
            self._add("JOIN", "and")

    def _half_line(self, match: re.Match[str]) -> None:
        """The domain of a function: on ℝ says nothing, and on ℝ₊ is on [0, ∞)."""
        name, part = match["set"] or match["typed_set"], match["part"] or ""
        if name not in "Rℝ" or match["dimension"]:
            self._fail("a function has one real argument: write an interval, such as [0, 1]")
        opening = "(" if re.search(r">\s*0|\+\+", part) else "["
        pieces = [("RELATION", "on"), ("OPEN", opening), ("NUMBER", "0"), ("JOIN", ",")]
        pieces += [("NAME", "inf"), ("CLOSE", ")")]
        self.tokens += [token(*piece, self.start, self.end) for piece in pieces if part]

    def _values_of_function(self, match: re.Match[str]) -> None:
        """After `f: ℝ →` stands ℝ, a half of it, or an interval that is still to be read."""
        self.tokens += self._typed("function", "")
        if not match["any_value"]:
            self._add("RELATION", "into")
        elif half := match["half"]:
            is_positive = bool(re.search(r">\s*0", half)) or (
                "+" in half and self.source.takes_second(self.start, "R_{>=0}", "R_{>0}")
            )
            self.tokens += self._typed("positive" if is_positive else "nonnegative", "")

    def _lipschitz(self) -> None:
        """Its constant is all that follows `is` or another word, or else one token."""
        words = (
            at
            for at, t in enumerate(self.tokens)
            if t in ("is", "are", "be", "and", ",") or t.type == "TYPE"
        )
        start = max(words, default=len(self.tokens) - 2) + 1
        if (
            start
            and self.tokens[start - 1] in ("and", ",")
            and self.tokens[start - 2].type != "TYPE"
        ):
            start = len(self.tokens) - 1
        constant, self.tokens = self.tokens[start:], self.tokens[:start]
        if self.tokens[-1] in ("is", "are", "be", "and", ","):
            self.tokens.pop()
        by = token("RELATION", "by", self.start, self.end)
        self.tokens += [*self._typed("Lipschitz", ""), by, *constant]

    def _typed(self, kind: str, bound: str) -> list[Token]:
        parts = [("TYPE", kind), *([("RELATION", bound), ("NUMBER", "0")] if bound else [])]
        return [token(*part, self.start, self.end) for part in parts]

    def _phrase(self, match: re.Match[str]) -> None:
        """A word of English has its meaning only where a name could not stand."""
        text, rest = match[0], self.text[self.end :].lstrip()
        before_value = bool(re.match(r"[\w\\|(]", rest)) and not re.match(r"\\([lg]e|cdot)", rest)
        is_free = not self.tokens or self.tokens[-1].type == "JOIN"
        if match["adjective"] and (
            self._after_value
            or (self.tokens[-2:-1] and self.tokens[-2].type == "TYPE")
            or (is_free and "by" in self.tokens)
        ):
            kind = next(
                k for k, words in ADJECTIVES.items() if re.fullmatch(words, match["adjective"])
            )
            if self.tokens[-1].type == "JOIN":
                self.tokens.pop()
            self._break = None
            self.tokens += self._typed(kind, "")
        elif text in ("otherwise", "else") and self._opened and self._opened[-1][0] == "cases":
            self._add("NAME", "otherwise")
        elif text in ("on", "over") and any(
            t.type == "TYPE" for t in self.tokens[-1:] + self.tokens[:-1] * ("by" in self.tokens)
        ):
            self._add("RELATION", "on")
        elif text == "by" and self.tokens[-1:] == ["bounded"]:
            self._add("RELATION", "by")
        elif text in ("on", "over", "by", "otherwise", "else"):
            self._word(text)
        elif match["type"] and (self._after_value or (is_free and before_value)):
            bound = {None: "", "positive": ">"}.get(match["sign"], ">=")
            self._type = self._typed(match["kind"], bound)
            if self._after_value:
                self.tokens, self._type = self.tokens + self._type, []
        elif match["keyword"] and (self._after_value or (is_free and before_value)):
            self._add(
                *(("RELATION", text) if text == "in" else ("JOIN", _KEYWORDS.get(text, "if")))
            )
        else:
            word = WORD.match(self.text, self.start)
            assert word
            self.end = word.end()
            self._word(word[0])

    def _number(self, text: str) -> None:
        if self._wanted > 0 and text[0] != ".":
            # A command takes one digit, as in \frac12.
            text, self.end = text[0], self.start + 1
        elif self.source.is_latex:
            if re.fullmatch(r"\d[, ]0\d\d", self.text[max(self.start - 2, 0) : self.end]):
                self._fail("write a long number with no comma or space")
            mantissa, _, exponent = text.partition("e")
            if exponent and mantissa != "1":
                self.source.ask(
                    self.start, rf"{mantissa} \cdot 10^{{{exponent}}}", f"{mantissa} e {exponent}"
                )
            if self.tokens[-1:] in (["^"], ["_"]) and len(text.rstrip(".")) > 1:
                script = self.tokens[-1]
                one, other = f"{script}{{{text}}}", rf"{script}{{{text[0]}}} \cdot {text[1:]}"
                self.source.ask(self.start, one, other)
        self._add("NUMBER", text)

    def _word(self, text: str) -> None:
        if text.startswith("_") and (
            self._after_value or (self.tokens[-1:] and self.tokens[-1].type == "BIG")
        ):
            self.end = self.start + 1
            return self._add("SUB", "_")
        subscript = r"\s*[{(\\+]" if self.source.is_latex else r"[{(]"
        if text.endswith("_") and re.match(subscript, self.text[self.end :]):
            text, self.end = text[:-1], self.end - 1
        if self._integrals and len(text) > 2 and text[-2] == "d":
            text, self.end = text[:-2], self.end - 2
        if text in _BIG and self.text.startswith("_", self.end):
            return self._add("BIG", _BIG[text])
        self._add("WORD", text)
        self._wanted -= len(text) - 1
        return None

    def _named(self, name: str) -> None:
        if name in ("argmin", "argmax"):
            self._fail(ADVICE[r"\arg"])
        is_big = name in _BIG and re.match(r"\s*_", self.text[self.end :])
        self._add(*(("BIG", _BIG[name]) if is_big else ("NAME", name)))

    def _differential(self, variable: str) -> None:
        """Give the ∫ its variable. All between its limits and its differential is the integrand."""
        at = self._integrals.pop()
        self.tokens[at] = token("BIG", f"integral {variable}", *span(self.tokens[at]))
        start = at + 1
        while start < len(self.tokens) and self.tokens[start].type in ("SUB", "POWER"):
            start = after_atom(self.tokens, start + 1)
        inside, rest = self.tokens[start:], self.text[self.end :]
        if variable in ("F", "G", "P", "Q") or (inside and rest.startswith("(")):
            self._fail("an integral against a measure is not in the language: write E[…]")
        if rest.lstrip().startswith("^"):
            self._fail(
                "the differential of an integral is one letter: write a factor d as d \\cdot"
            )
        if not inside or sum(t.type == "OPEN" for t in inside) != sum(
            t.type == "CLOSE" for t in inside
        ):
            # As in dx/x, it stands for 1.
            self.tokens += [token("TIMES", "*", self.start, self.start)] * (
                bool(inside) and self._after_value
            )
            return self._add("NUMBER", "1")
        if inside[-1].type == "TIMES":
            self.tokens.pop()
        self.tokens.insert(start, token("OPEN", "{", span(inside[0])[0], span(inside[0])[0]))
        self._break = None
        return self.tokens.append(token("CLOSE", "}", self.start, self.end))

    def _sign(self, text: str) -> None:
        if text not in SIGNS:
            unknown = (
                "this command is not known" if text[1:].isalpha() else "it is not in the language"
            )
            advice = ADVICE.get(text, unknown)
            self._fail(f"unexpected {text if len(text) > 1 else repr(text)}: {advice}")
        kind, meaning = SIGNS[text]
        if meaning == "<=" and self._opened and self._opened[-1][0] is self.tokens[-1]:
            return self._at_most()
        if kind == "NAME" and meaning in ("min", "max"):
            return self._named(meaning)
        if (
            kind == "INFIX"
            and meaning in ("union", "intersection")
            and self.text.startswith("_", self.end)
        ):
            kind = "BIG"
        if kind == "BAR":
            return self._bar(meaning)
        if kind == "UNARY" and self.text[self.end :].lstrip().startswith("["):
            kind, meaning = "ROOT", "root"
        return self._add(kind, meaning)

    def _at_most(self) -> None:
        """In \\binom{n}{\\le d}, the sign turns the coefficient into a sum of them."""
        at = max((at for at, t in enumerate(self.tokens) if t.type == "BINARY"), default=0)
        if self.tokens[at] != "binom" or self._opened[-1][1] or self.tokens[-1] != "{":
            self._fail("a number, a name or a bracket is missing here")
        self.tokens[at] = token("BINARY", "binom_sum", *span(self.tokens[at]))

    def _in_divergence(self) -> bool:
        start = self._opened[-1][0].start_pos if self._opened else 0
        return bool(re.search(r"(kl|KL|\bD)\W*$", self.text[:start])) and self._after_value

    def _bar(self, bar: str) -> None:
        if bar == "|" and self.text.startswith("|", self.end) and self._is_double():
            bar, self.end = "‖", self.end + 1
        if bar == "‖" and self._in_divergence():
            return self._add("JOIN", ",")
        follows = self._after_value and self.tokens[-1] not in ("ln", "log", "log2", "sqrt", "Mean")
        if follows and self._opened and self._opened[-1][0] == bar:
            return self._add("CLOSE", bar)
        if follows and bar == "|" and self._opened and self._bars_left() % 2 == 0:
            return self._add("JOIN", "given")
        if follows and bar == "|" and self.text[self.end :].lstrip().startswith(("+", "-")):
            self._fail("this bar may open or close: write abs(…)")
        return self._add("OPEN", bar)

    def _is_double(self) -> bool:
        """Whether || is one sign, as in ||x||, and not two, as in ||x| − |y||."""
        if self._opened and self._opened[-1][0] in "|‖":
            return str(self._opened[-1][0]) == "‖"
        return self._in_divergence() or bool(re.match(r"\|[^|]+\|\|", self.text[self.end :]))

    def _bars_left(self) -> int:
        """How many more stand inside the bracket that is open."""
        depth = count = 0
        for sign in re.findall(r"\\\||\\vert|[][(){}|]", self.text[self.end :]):
            depth += (sign in "([{") - (sign in ")]}")
            if depth < 0:
                break
            count += sign in ("|", r"\vert")
        return count
