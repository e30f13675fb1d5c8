"""What each sign, command and Greek letter stands for, in LaTeX and in typed text."""

import re
import unicodedata

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"
_OTHERS = "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = (*_SMALL.split(), *_OTHERS.split())
ORDERS = ("O", "Otilde", "Omega", "Omegatilde", "Theta", "Thetatilde")
ACCENTS = {"hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar"} | {
    **{"tilde": "tilde", "widetilde": "tilde"}
}
CLOSING = {"(": ")", "[": "]", "{": "}", "\\{": "\\}", "⌈": "⌉", "⌊": "⌋", "|": "|"}
CONDITION = (
    r"for\s+(?:all|every|any|each)|for|if|when(?:ever)?|where|with|provided(?:\s+that)?"
    r"|as\s+long\s+as"
)

_LETTERS = {
    unicodedata.lookup(
        f"GREEK {'CAPITAL' if name.istitle() else 'SMALL'} LETTER {name.replace('mbda', 'mda')}"
    ): name
    for name in GREEK
} | {"Φ": "phi", "φ": "varphi", "Õ": "Otilde", "∞": "inf"}

_COMMANDS = "ln log exp min max sin cos tan arccos arcsin sinh cosh tanh"
_MEANINGS = {
    "RELATION": {
        "<=": r"<= ≤ ⩽ \le \leq \leqslant \leqq",
        ">=": r">= ≥ ⩾ \ge \geq \geqslant \geqq",
        "<": r"< \lt",
        ">": r"> \gt",
        "==": "== =",
        "!=": r"!= ≠ \ne \neq",
        ":=": r":= ≔ \coloneqq \triangleq",
        "≲": r"≲ <~ \lesssim",
        "≳": r"≳ >~ \gtrsim",
        "≍": r"≍ \asymp",
        "in": r"∈ \in",
    },
    "JOIN": {
        ",": ",",
        ":": r": \colon",
        "and": r"; \land",
        "if": r"∀ \forall",
        "=>": r"=> ==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow",
        "<=>": r"<=> ⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow",
    },
    "SIGN": {"+": "+", "-": "- − –"},
    "TIMES": {"*": r"* · ⋅ × \cdot \times \ast", "/": r"/ ∕ \slash"},
    "POWER": {"^": "^ **"},
    "SUB": {"_": "_"},
    "POSTFIX": {"!": "!"},
    "INFIX": {"min": r"∧ \wedge", "max": r"∨ \vee", "binom": r"\choose", "/": r"\over"},
    "BINARY": {"/": r"\frac \dfrac \tfrac \nicefrac \sfrac", "binom": r"\binom \dbinom \tbinom"},
    "UNARY": {"sqrt": r"\sqrt"},
    "BIG": {"sum": r"∑ \sum", "prod": r"∏ \prod"},
    "OPEN": {"(": "(", "[": r"[ \lbrack", "{": "{", "\\{": r"\{ \lbrace", "|": r"\lvert"}
    | {"⌈": r"⌈ \lceil", "⌊": r"⌊ \lfloor"},
    "CLOSE": {")": ")", "]": r"] \rbrack", "}": "}", "\\}": r"\} \rbrace", "|": r"\rvert"}
    | {"⌉": r"⌉ \rceil", "⌋": r"⌋ \rfloor"},
    "BAR": {"|": r"| \vert"},
    "AGAINST": {",": r"\| ‖ ∥ \Vert \parallel"},
    "NAME": {"inf": r"∞ \infty", "sqrt": "√", "ell": r"\ell"}
    | {name: rf"\{name} \var{name}" for name in GREEK if name != "phi"}
    | {"varphi": r"\phi \varphi"}
    | {name: rf"\{name}" for name in _COMMANDS.split()},
}
SIGNS = {
    spelling: (kind, meaning)
    for kind, meanings in _MEANINGS.items()
    for meaning, spellings in meanings.items()
    for spelling in spellings.split()
}
"""The kind of token that each spelling is, and its one plain form."""

ADVICE = {
    spelling: advice
    for spellings, advice in {
        r"\approx \sim \simeq \ll \gg \propto ≈ ≪ ≫ ~": "it has no exact meaning: use ≤, ≲ or O(…)",
        r"\dots \ldots \cdots …": r"write the terms with \sum or \prod",
        r"\pm \mp ±": "make one claim for each sign",
        r"\to \rightarrow \lim →": "a limit is not in the language: state a bound",
        r"\exists ∃": "hide the constant in O(…), or find it with --best",
        r"\sup \inf": "state it for each value in the range",
        r"\overset \stackrel": "this mark may change the comparison: use ≤, ≲ or O(…)",
        r"\lor": "make one claim for each case",
        r"\lg": r"write \ln, \log_2 or \log_{10}",
    }.items()
    for spelling in spellings.split()
}


def spelled(word: str) -> str:
    """A name in its plain form: ε_k is epsilon_k."""
    word = re.sub("[ₐ-ₜᵢⱼ]+", r"_\g<0>", word)
    parts = unicodedata.normalize("NFKC", word).split("_")
    return "_".join(_LETTERS.get(part, part) for part in parts)


def plain_name(text: str) -> str:
    """A name that stands alone, as in a flag: $\\varkappa$ is kappa."""
    text = text.strip(" $")
    return SIGNS[text][1] if text in SIGNS else spelled(re.sub(r"[\\{}]", "", text))
