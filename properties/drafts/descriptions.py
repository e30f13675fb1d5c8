"""Turn the words around a name into assumptions, as in "let $X$ be random, with mean $0$".

In the words, each inline formula is its number between ⟦ and ⟧.
"""

import re
from collections.abc import Iterator, Sequence

from properties.drafts.cues import CUE

_F = r"(?:⟦\d+⟧|\d+(?:\.\d+)?|zero|one)"
_SET = r"(?:the )?(?:closed |open )?(?:interval |range |set )?(⟦\d+⟧)"
_IID = r"i\.? ?i\.? ?d\.?|independent(?:ly)?,? (?:and )?identically distributed"
_BERNOULLI = rf"bernoulli[a-z ]*? (?:with|of) (?:mean|parameter|bias|success probability) ({_F})"
_LIES_IN = r"(?:tak\w+ values?|values|bounded|supported|l(?:ie|ies|ying)) (?:in|on|from|within)"
_PHRASES = {
    _IID: r"{all} \text{{ iid}}",
    r"(?<!pairwise )independent(?:ly)?(?! of)": r"{all} \text{{ independent}}",
    _BERNOULLI: r"{all} \sim \mathrm{{Bernoulli}}({0})",
    r"standard (?:normal|gaussian)s?": r"{all} \sim N(0, 1)",
    r"random variables?": r"{all} \text{{ random}}",
    r"zero[- ]mean|mean[- ]zero|cent(?:e?red)": r"\mathbb{{E}}[{one}] = 0",
    rf"(?:mean|expectation) ({_F})": r"\mathbb{{E}}[{one}] = {0}",
    rf"variance ({_F})": r"\mathrm{{Var}}({one}) = {0}",
    rf"(?:{_LIES_IN}|^ ?(?:is |be |are )?in) {_SET}": r"{all} \in {0}",
    rf"between ({_F}) and ({_F})": r"{all} \in [{0}, {1}]",
    r"non-? ?negative(?! semi)": r"{all} \ge 0",
    r"(?<!non-)(?:strictly )?positive(?! (?:semi|def))": r"{all} > 0",
    r"integers?|natural numbers?": r"{all} \text{{ integer}}",
    r"\beven\b": r"{one} = 2 \lfloor {one} / 2 \rfloor",
    r"\bodd\b": r"{one} = 2 \lfloor {one} / 2 \rfloor + 1",
    r"(?<!ly )(?<!-)convex(?! (?:set|comb|hull|body|subset))": r"{all} \text{{ convex}}",
    r"(?<!ly )(?<!-)concave": r"{all} \text{{ concave}}",
    r"non-?decreasing": r"{all} \text{{ nondecreasing}}",
    r"non-?increasing": r"{all} \text{{ nonincreasing}}",
    r"(?<!-)\bincreasing": r"{all} \text{{ increasing}}",
    r"(?<!-)\bdecreasing": r"{all} \text{{ decreasing}}",
    rf"({_F})-lipschitz": r"{all} \text{{ {0}-Lipschitz}}",
    r"(?<!random )vectors?": r"{all} \text{{ vector}}",
}
_IDLE = frozenset(
    [
        "a",
        "an",
        "the",
        "any",
        "all",
        "every",
        "each",
        "some",
        "two",
        "be",
        "is",
        "are",
        "and",
        "that",
        "which",
        "with",
        "from",
        "of",
        "on",
        "drawn",
        "real",
        "reals",
        "valued",
        "number",
        "numbers",
        "scalar",
        "scalars",
        "arbitrary",
        "fixed",
        "finite",
        "mean",
        "variance",
        "expectation",
        "distribution",
        "function",
        "functions",
        "sequence",
        "sequences",
        "almost",
        "surely",
        "s",
        "constant",
        "constants",
        "parameter",
        "parameters",
        "given",
        "sampled",
        "differentiable",
        "continuous",
        "twice",
    ]
)
_RESTRICTING = re.compile(
    r"\b(?:small|large|enough|sufficiently|universal|absolute|suitabl|appropriate|optim|minimi"
    r"|maximi|solution|root|unique|power of|prime|multiple of|divisible|at least|at most|less than"
    r"|greater|close to|matri|exists?\b|some (\w+ )?constant)"
)
_ADJECTIVES = re.compile(
    r"\b(?:(?!(?:and|that|the|of|to|we|in|on|by|is|are|as|with|from)\b)[a-z.-]+ ){1,5}$"
)
_PREDICATE = re.compile(
    r"(?:'s)? ?((?:be|is|are|in(?= the| ⟦)|with(?! respect)|takes?|has|denotes?|i\.?i\.?d)\b.*)"
)


def words_about(before: str, after: str) -> tuple[str, str]:
    """The adjectives before a name, and the predicate after it."""
    adjectives, found = _ADJECTIVES.search(before.rpartition("⟧")[2][-80:]), _PREDICATE.match(after)
    ending = r"[;:]|,(?! with)| and (?=⟦\d+⟧ (?:be|is|are))"
    predicate = re.split(ending, found[1])[0] if found else ""
    predicate = predicate[: cue.start()] if (cue := CUE.search(predicate, 5)) else predicate
    return adjectives[0] if adjectives else "", predicate


def assumptions_in(words: str, names: str, formulas: Sequence[str]) -> tuple[list[str], str]:
    """What the words say of these names, and the words that are left over."""
    if re.search(r"\b(?:not|or)\b", words):
        return [], words
    found = []
    entry = re.match(r"(.*?)_\s*\{?\s*[01]\s*\}?\s*,.*dots", names)
    for pattern, template in _PHRASES.items():
        if match := re.search(pattern, words):
            parts = [*_parts(match, formulas)]
            if "{one}" not in template or entry or "," not in names:
                found.append(
                    template.format(*parts, all=names, one=f"{entry[1]}_i" if entry else names)
                )
                words = words.replace(match[0], " ")
    return found, " ".join(word for word in re.findall(r"[a-z]+|⟦", words) if word not in _IDLE)


def restricts(words: str) -> bool:
    return bool(_RESTRICTING.search(words))


def _parts(match: re.Match[str], formulas: Sequence[str]) -> Iterator[str]:
    for part in filter(None, match.groups()):
        text = (
            formulas[int(part[1:-1])]
            if part[0] == "⟦"
            else {"zero": "0", "one": "1"}.get(part, part)
        )
        # In "values in V = [a, b]" the interval counts, and in "mean p = …" the name.
        name, _, value = text.partition("=")
        yield (value if value.lstrip()[:1] in ("[", "(") else name).strip()
