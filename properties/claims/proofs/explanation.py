"""A checked proof as numbered lines, and in one phrase."""

from collections.abc import Sequence

from properties.kernel.certificates import premises_of
from properties.kernel.table import axioms
from properties.kernel.theorems import Theorem
from properties.logic.terms import TRUE, Call, Lambda, Number, Term, conjunction, conjuncts, written

_REASONS = {
    "definition": "its definition",
    "rewrite": "substitution",
    "congruence": "equal arguments",
    "arithmetic": "arithmetic",
    "enclosure": "interval arithmetic",
    "induction": "induction",
    "monotone": "the sign of the derivative",
    "antiderivative": "the fundamental theorem of calculus",
    "linearity": "linearity and monotonicity",
    "upper_bound": "the definition of the supremum",
    "least_upper_bound": "the definition of the supremum",
    "orders": "the calculus of orders, which the kernel takes on trust",
}
_NOTABLE = ("induction", "monotone", "antiderivative", "linearity", "orders")


def summary(theorems: Sequence[Theorem]) -> str:
    """The theorems with a name that it cites, its main methods, and what does the rest."""
    rows = [axioms()[t.arguments[0]] for t in theorems if t.rule == "axiom"]
    used = {theorem.rule for theorem in theorems}
    methods = [row.source.partition(" (")[0] for row in rows if row.is_theorem]
    methods += [_REASONS[rule] for rule in _NOTABLE if rule in used]
    boxes = any(t.rule == "enclosure" and t.arguments[2] > 1 for t in theorems)
    methods += ["interval arithmetic"] * (
        boxes or (not methods and "enclosure" in used and not rows)
    )
    methods += ["arithmetic on standard facts" if rows else "arithmetic"] * (not methods)
    *first, last = dict.fromkeys(methods)
    return f"by {', '.join(first)}{' and ' * bool(first)}{last}"


def numbered(theorems: Sequence[Theorem], assumed: Sequence[Term]) -> list[str]:
    """One line for each step that says something new, apart from that a term has a value."""
    needed = {theorems[-1]}
    for theorem in reversed(theorems):
        needed.update(p for p in premises_of(theorem) if theorem in needed and not _is_routine(p))
    lines: list[str] = []
    cited: dict[Theorem, list[int]] = {}
    known: dict[tuple[Term, frozenset[Term]], int] = {}
    conditionals = {t.arguments[0] for t in theorems if t.rule == "modus_ponens"}
    for theorem in (theorem for theorem in theorems if theorem in needed):
        uses = sorted({n for premise in premises_of(theorem) for n in cited.get(premise, ())})
        reason = _reason(theorem, assumed)
        if (
            not reason
            or _is_routine(theorem)
            or (theorem in conditionals and not premises_of(theorem) and theorem.rule != "assume")
        ):
            cited[theorem] = uses
            continue
        local = theorem.hypotheses.difference(assumed)
        if (key := (theorem.conclusion, local)) not in known:
            known[key] = len(lines) + 1
            case = (
                f"if {written(conjunction(*sorted(local, key=str)))}, then "
                if local and theorem.rule != "assume"
                else ""
            )
            others = f", from {', '.join(map(str, uses))}" if uses else ""
            said = written(_essence(theorem.conclusion))
            lines.append(f"{len(lines) + 1}. {case}{said}  ({reason}{others})")
        cited[theorem] = [known[key]]
    return lines


def _essence(proposition: Term) -> Term:
    """Without the parts that only say that something has a value."""

    def is_routine(part: Term) -> bool:
        match part:
            case Call("all" | "=>", (*_, last)):
                return _essence(last.body if isinstance(last, Lambda) else last) == TRUE
            case Call("!=", (_, Number(0))) | Call("converges" | "integer"):
                return True
        return False

    return conjunction(*(part for part in conjuncts(proposition) if not is_routine(part)))


def _is_routine(theorem: Theorem) -> bool:
    return _essence(theorem.conclusion) == TRUE


def _reason(theorem: Theorem, assumed: Sequence[Term]) -> str:
    rule, arguments = theorem.rule, theorem.arguments
    if rule == "assume":
        return "assumed" if theorem.conclusion in assumed else ""
    if rule == "axiom":
        return axioms()[arguments[0]].source
    if rule == "modus_ponens":
        return _reason(arguments[0], assumed) if not premises_of(arguments[0]) else "logic"
    if rule == "substitute":
        return "with " + ", ".join(f"{name} = {value}" for name, value in arguments[1].items())
    if rule == "arithmetic":
        given = {part for premise in arguments[1] for part in conjuncts(premise.conclusion)}
        is_idle = given.issuperset(conjuncts(theorem.conclusion)) or theorem.conclusion == TRUE
        return (
            ""
            if is_idle
            or not (theorem.conclusion.names or arguments[1] or theorem.conclusion.size > 5)
            else _REASONS[rule]
        )
    return _REASONS.get(rule, "")
