"""Take the logarithm of both sides, which turns exponentials into polynomials."""

from collections.abc import Callable, Iterator

from properties.claims.proofs.steps import Goal, Step
from properties.formulas.expressions import ONE, ZERO, Call, Expression, Relation, call
from properties.formulas.functions import FUNCTIONS


def in_logarithms(goal: Goal) -> Iterator[Step]:
    """If both sides are plainly positive, and an exponential is a factor of one."""

    def is_positive(part: Expression) -> bool:
        return goal.domain.plainly(Relation(part, ">", ZERO))

    sides = goal.relation.left, goal.relation.right
    if any(map(has_exponential_factor, sides)) and all(map(is_positive, sides)):
        factors: list[Expression] = []
        left, right = (logarithm(side, is_positive, factors) for side in sides)
        yield Step(
            "taking logarithms",
            (Goal(Relation(left, goal.relation.operator, right), goal.domain),),
            tuple(Goal(Relation(factor, ">", ZERO), goal.domain) for factor in factors),
        )


def has_exponential_factor(expression: Expression) -> bool:
    match expression:
        case Call("*" | "/", factors):
            return any(map(has_exponential_factor, factors))
        case Call("exp" | "^", arguments):
            return bool(arguments[-1].names)
        case Call(function, arguments) if (entry := FUNCTIONS.get(function)) and entry.definition:
            return has_exponential_factor(entry.definition(*arguments))
    return False


def logarithm(
    product: Expression, seems_positive: Callable[[Expression], bool], factors: list[Expression]
) -> Expression:
    """Its logarithm as a sum, which is right if all that it adds to `factors` are positive."""

    def of(part: Expression) -> Expression:
        return logarithm(part, seems_positive, factors)

    match product:
        case Call("e"):
            return ONE
        case Call("exp", (exponent,)):
            return exponent
        case Call("^", (base, exponent)) if seems_positive(base):
            return exponent * of(base)
        case Call("*" | "/" as function, (x, y)) if seems_positive(x):
            return call("+" if function == "*" else "-", of(x), of(y))
        case Call(function, parts) if (
            (entry := FUNCTIONS.get(function)) and entry.definition and entry.positive
        ):
            return of(entry.definition(*parts))
    factors.append(product)
    return call("ln", product)
