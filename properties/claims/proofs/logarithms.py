"""Take the logarithm of both sides, which turns exponentials into polynomials."""

from properties.claims.domains import Domain
from properties.formulas.expressions import ZERO, Call, Expression, Relation, call


def in_logarithms(goal: Relation, domain: Domain) -> Relation | None:
    """The same claim, if both sides are plainly positive and an exponential is a factor of one."""
    sides = (goal.left, goal.right)
    if not any(map(_has_exponential_factor, sides)):
        return None
    if not all(_is_positive(side, domain) for side in sides):
        return None
    return Relation(_logarithm(goal.left, domain), goal.operator, _logarithm(goal.right, domain))


def _is_positive(expression: Expression, domain: Domain) -> bool:
    return domain.plainly(Relation(expression, ">", ZERO))


def _has_exponential_factor(expression: Expression) -> bool:
    match expression:
        case Call("*" | "/", factors):
            return any(map(_has_exponential_factor, factors))
        case Call("exp" | "^", arguments):
            return bool(arguments[-1].names)
    return False


def _logarithm(positive: Expression, domain: Domain) -> Expression:
    match positive:
        case Call("exp", (exponent,)):
            return exponent
        case Call("^", (base, exponent)) if _is_positive(base, domain):
            return exponent * _logarithm(base, domain)
        case Call("*" | "/" as function, (x, y)) if _is_positive(x, domain):
            parts = _logarithm(x, domain), _logarithm(y, domain)
            return call("+" if function == "*" else "-", *parts)
    return call("ln", positive)
