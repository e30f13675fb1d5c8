"""Take the logarithm of both sides, which turns exponentials into polynomials."""

from properties.kernel import rules
from properties.kernel.theorems import Theorem
from properties.logic.calculus import defined
from properties.logic.symbols import FUNCTIONS
from properties.logic.terms import Call, Name, Relation, Term, call, conjunction
from properties.tactics.context import Context, NoProof, Prove, arithmetic, attempt, conclude
from properties.tactics.pairs import Pair, of_exponent, of_positive


def in_logarithms(goal: Term, context: Context, quickly: Prove, prove: Prove) -> Theorem:
    """If both sides are positive, and an exponential is a factor of one."""
    if not isinstance(goal, Relation) or not any(map(has_exponential_factor, goal.parts)):
        raise NoProof
    left, right = (_pair(side, context, quickly) for side in goal.parts)
    simpler = Relation(left.logarithm, goal.operator, right.logarithm)
    theorem = prove(simpler, context.knowing(quickly(defined(simpler), context)))
    return by_logic(goal, theorem, left.jointly("exp-is-increasing", right))


def by_logic(goal: Relation, *theorems: Theorem) -> Theorem:
    """By arithmetic with a name for each side of each comparison, so that no divisor matters."""
    premises = conjunction(*(theorem.conclusion for theorem in theorems))
    relations = [part for part in (goal, *premises.outside_binders()) if isinstance(part, Relation)]
    sides = dict.fromkeys(side for relation in relations for side in relation.parts if side.parts)
    names: dict[Term, Term] = {side: Name(f"side{n}'") for n, side in enumerate(sides)}
    general = arithmetic(call("=>", premises, goal).replaced(names), [])
    instance = rules.substitute(general, {str(name): side for side, name in names.items()})
    return rules.modus_ponens(instance, theorems)


def has_exponential_factor(term: Term) -> bool:
    match term:
        case Call("*" | "/", factors):
            return any(map(has_exponential_factor, factors))
        case Call("exp" | "^", arguments):
            return bool(arguments[-1].names)
        case Call("Gamma", arguments):
            return bool(term.names)
    return False


def _pair(term: Term, context: Context, quickly: Prove) -> Pair:
    """A positive term with its logarithm, which is a sum as far as its factors are positive."""

    def of(part: Term) -> Pair:
        return _pair(part, context, quickly)

    match term:
        case Call("exp", (exponent,)):
            return of_exponent(exponent)
        case Call("^", (base, exponent)) if pair := attempt(of, base):
            return Pair(
                term, exponent * pair.logarithm, lambda: pair.lemma("exp-of-product", p=exponent)
            )
        case Call("*" | "/" as sign, (x, y)) if (a := attempt(of, x)) and (b := attempt(of, y)):
            whole = a * b if sign == "*" else a / b
            if whole.value == term:
                return whole
        case Call("e" | "sqrt" | "Gamma" as function) if FUNCTIONS[function].definition:
            equation = conclude(rules.definition(term), context, quickly)
            inner = of(equation.conclusion.parts[1])
            goal = Relation(term, "==", call("exp", inner.logarithm))
            return Pair(term, inner.logarithm, lambda: by_logic(goal, equation, inner.theorem))
    return of_positive(quickly(Relation(term, ">", 0), context))
