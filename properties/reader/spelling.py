"""What each sign, command and Greek letter stands for, in LaTeX and in typed text."""

import re
import unicodedata

from properties.logic.typesetting import GREEK

ORDERS = ("O", "Otilde", "Omega", "Omegatilde", "Theta", "Thetatilde")
ACCENTS = {"hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar"} | {
    **{"tilde": "tilde", "widetilde": "tilde"}
}
CLOSING = {"(": ")", "[": "]", "{": "}", "\\{": "\\}", "⌈": "⌉", "⌊": "⌋", "|": "|"} | {
    **{"‖": "‖", "⟨": "⟩", "cases": "cases"}
}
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

_COMMANDS = "ln log exp min max sin cos tan cot arccos arcsin arctan sinh cosh tanh Pr"
LAWS = {
    spelling: law
    for law, spellings in {
        "Bernoulli": "Bernoulli Bern Ber",
        "Binomial": "Binomial Binom Bin B",
        "Poisson": "Poisson Pois Poi Po",
        "Uniform": "Uniform Unif U U_cal",
        "Exponential": "Exponential Exp",
        "Normal": "Normal Gaussian N N_cal",
    }.items()
    for spelling in spellings.split()
}
ADJECTIVES = {
    "iid": r"i\.?\s?i\.?\s?d\.?|IID|independent\s+(?:and\s+)?identically\s+distributed",
    "independent": r"(?:mutually\s+)?independent",
    "uncorrelated": r"(?:pairwise\s+)?uncorrelated",
    "random": r"random(?:\s+variables?)?|r\.v\.s?",
    "constant": r"constants?|fixed|deterministic",
    "event": r"events?",
    "disjoint": r"(?:pairwise\s+)?disjoint|mutually\s+exclusive",
    "centered": r"cent(?:e|)re?d|zero[-\s]mean|(?:(?:has|have|with)\s+)?mean[-\s]zero",
    "Rademacher": r"Rademacher",
    "standard normal": r"standard\s+(?:normal|Gaussian)s?",
    "positive": r"positive(?!\s+(?:real|integer))",
    "nonnegative": r"non-?negative(?!\s+(?:real|integer))",
    "function": r"functions?",
    "distribution": r"(?:probability\s+)?distributions?",
    "vector": r"vectors?",
    **{word: word for word in ("convex", "concave", "bounded", "differentiable")},
    **{word: rf"(?:monoton(?:e|ically)\s+)?{word}" for word in ("increasing", "decreasing")},
    **{f"non{word}": rf"non-?{word}" for word in ("increasing", "decreasing")},
    **{f"strictly {word}": rf"strictly\s+{word}" for word in ("increasing", "decreasing")},
}
"""What can be said of a name in words."""
OF_FUNCTIONS = (
    "convex",
    "concave",
    "Lipschitz",
    *(kind for kind in ADJECTIVES if kind.endswith("creasing")),
)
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
        "not in": r"∉ \notin",
        "subset": r"⊆ ⊂ \subseteq \subset",
        "superset": r"⊇ ⊃ \supseteq \supset",
        "~": r"~ ∼ \sim",
        "to": r"→ -> \to \rightarrow \longrightarrow",
        "down to": r"↘ ↓ \searrow \downarrow",
        "up to": r"↗ ↑ \nearrow \uparrow",
    },
    "JOIN": {
        ",": ",",
        ":": r": \colon",
        "and": r"; \land",
        "or": r"\lor",
        "given": r"\mid",
        "exists": r"∃ \exists",
        "if": r"∀ \forall",
        "=>": r"=> ==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow",
        "<=>": r"<=> ⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow",
    },
    "SIGN": {"+": "+", "-": "- − –"},
    "TIMES": {"*": r"* · ⋅ × \cdot \times \ast", "/": r"/ ∕ \slash"},
    "POWER": {"^": "^ **"},
    "SUB": {"_": "_"},
    "POSTFIX": {"!": "!"},
    "INFIX": {"min": r"∧ \wedge", "max": r"∨ \vee", "binom": r"\choose", "/": r"\over"}
    | {"union": r"∪ \cup", "intersection": r"∩ \cap", "without": r"∖ \setminus"}
    | {"either": r"△ \triangle \bigtriangleup"},
    "BINARY": {"/": r"\frac \dfrac \tfrac \nicefrac \sfrac", "binom": r"\binom \dbinom \tbinom"},
    "UNARY": {"sqrt": r"\sqrt"},
    "BIG": {"sum": r"∑ \sum", "prod": r"∏ \prod", "integral": r"∫ \int", "limit": r"\lim"}
    | {"sup": r"\sup", "inf": r"\inf", "union": r"⋃ \bigcup", "intersection": r"⋂ \bigcap"},
    "DOTS": {"…": r"… ⋯ ... \dots \ldots \cdots \dotsb \dotsc \dotsm"},
    "OPEN": {"(": "(", "[": r"[ \lbrack", "{": "{", "\\{": r"\{ \lbrace", "|": r"\lvert"}
    | {"⌈": r"⌈ \lceil", "⌊": r"⌊ \lfloor", "⟨": r"⟨ \langle", "‖": r"\lVert"},
    "CLOSE": {")": ")", "]": r"] \rbrack", "}": "}", "\\}": r"\} \rbrace", "|": r"\rvert"}
    | {"⌉": r"⌉ \rceil", "⌋": r"⌋ \rfloor", "⟩": r"⟩ \rangle", "‖": r"\rVert"},
    "BAR": {"|": r"| \vert", "‖": r"\| ‖ ∥ \Vert \parallel"},
    "NAME": {
        "inf": r"∞ \infty",
        "sqrt": "√",
        "ell": r"\ell",
        "c": r"\complement",
        "not": r"¬ \neg \lnot",
    }
    | {"Pr": "ℙ", "Mean": "𝔼", "indicator": "𝟙", "empty": r"∅ \emptyset \varnothing", "H_cal": "ℋ"}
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
        r"\approx \simeq \ll \gg \propto ≈ ≪ ≫": (
            "an approximation has no exact meaning: use ≤, ≲ or O(…)"
        ),
        r"\nabla ∇ \partial ∂": "a gradient or a partial derivative is not in the language",
        r"\preceq \succeq \prec \succ \det \otimes \tr \Tr \top \dagger": (
            "a matrix is not in the language"
        ),
        r"\limsup \liminf": "an upper or a lower limit is not in the language",
        r"\iint \iiint \oint": "such an integral is not in the language",
        r"\substack": "a sum with several conditions is not in the language",
        r"\pm \mp ±": "make one claim for each sign",
        r"\overset \stackrel": "this mark may change the comparison: use ≤, ≲ or O(…)",
        r"\subset \subseteq \supset \supseteq \emptyset \varnothing \notin \mathbb ⊂ ⊆ ∅ ∉": (
            "a set is not in the language here"
        ),
        r"\arg \argmin \argmax": "a minimiser is not in the language",
        r"\text \textrm \textit \textbf \textup \mbox \intertext \mathrm \operatorname": (
            "these words cannot be read as a part of the formula"
        ),
        r"\begin \end": "a matrix or an array is not in the language",
        r"\equiv \mod \bmod \pmod": "a congruence is not in the language",
        r"\circ \mapsto": "an operation on functions is not in the language",
        r"\lg": r"write \ln, \log_2 or \log_{10}",
    }.items()
    for spelling in spellings.split()
}
NO_FUNCTIONS = {
    "o": "o(…) is not in the language: write f = o(g) as a limit, lim f/g = 0, or use O(…)",
    "omega": "ω(…) is not in the language: write f = ω(g) as a limit, lim g/f = 0, or use Ω(…)",
    **dict.fromkeys(("poly", "polylog"), "a hidden power is not in the language: use O(…) or Õ(…)"),
    **dict.fromkeys(
        ("Phi", "phi"),
        "unknown function Φ. For that of the normal law, declare: let Phi(x) = normal_cdf(x)",
    ),
}
"""What to say of a name that is called, has a usual meaning, and is no function here."""


def spelled(word: str) -> str:
    """A name in its plain form: ε_k is epsilon_k."""
    word = re.sub("[ₐ-ₜᵢⱼ]+", r"_\g<0>", word)
    parts = unicodedata.normalize("NFKC", word).split("_")
    return "_".join(_LETTERS.get(part, part) for part in parts)


def plain_name(text: str) -> str:
    """A name that stands alone, as in a flag: $\\varkappa$ is kappa."""
    text = text.strip(" $")
    return SIGNS[text][1] if text in SIGNS else spelled(re.sub(r"[\\{}]", "", text))
