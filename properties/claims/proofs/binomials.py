"""Chernoff's bounds on sums of binomial coefficients and on the binomial law."""

from collections.abc import Iterator

from properties.claims.proofs.steps import Fact, Goal, Step, fresh
from properties.formulas.expressions import ONE, ZERO, Call, Expression, Relation, call, number
from properties.formulas.vocabulary import Range

Known = list[tuple[list[Relation], str, Expression]]
"""Conditions, and how a value compares with a formula that is defined under them."""


def binomial_steps(goal: Goal) -> Iterator[Step]:
    """Give the outermost such part a name, of which these bounds are known."""
    domain = goal.domain
    for part in reversed(list(goal.relation.walk())):
        if part.names <= domain.parameters.keys() and (known := bounds_on(part, domain.integers)):
            name = fresh("binomial", domain)
            named = Goal(
                goal.relation.replaced({part: name}), domain.given(**{name.name: Range(0)})
            )
            every = [
                Fact((Relation(name, sign, bound),), tuple(Goal(c, domain) for c in conditions))
                for conditions, sign, bound in known
            ]
            relation = goal.relation if goal.relation.left == part else goal.relation.mirrored
            for fact, (_, sign, bound) in zip(every, known, strict=True):
                # Where it is a whole side, the bound can take its place, and logarithms then work.
                if relation.left == part and relation.operator[0] == sign[0]:
                    bounded = Goal(Relation(bound, relation.operator, relation.right), domain)
                    yield Step("a bound on a binomial sum", (bounded,), fact.conditions)
            yield Step("bounds on a binomial sum", (named,), facts=(tuple(every),))
            return


def bounds_on(part: Expression, integers: frozenset[str]) -> Known:
    match part:
        case Call("sum", (Call("binom", (n, i)), index, first, d)) if i == index:
            is_plain = not n.names & index.names and d.is_integer(integers)
            return _of_coefficients(n, d, first == ZERO) if is_plain else []
        case Call("binomial_cdf", (k, n, p)):
            q, inside = k / n, [_less(ZERO, k), _less(ZERO, p), _less(p, ONE)]
            divergence = q * call("ln", q / p) + (1 - q) * call("ln", (1 - q) / (1 - p))
            below = [*inside, Relation(k, "<=", n * p)]
            return [
                (below, "<=", call("exp", -n * divergence)),
                (below, "<=", call("exp", -((n * p - k) ** 2) / (2 * n * p))),
            ]
    return []


def _of_coefficients(n: Expression, d: Expression, from_zero: bool) -> Known:
    """For x ≤ 1, the sum up to d is at most (1 + x)ⁿ/xᵈ. Here x is d/n, or d/(n − d)."""
    power, positive = number(2) ** n, _less(ZERO, d)
    known: Known = [
        ([Relation(n, ">=", ZERO)], "<=", power),
        ([Relation(n, ">=", ZERO), Relation(d, ">=", ZERO)], "<=", (n + 1) ** d),
        ([positive, Relation(d, "<=", n)], "<=", (n / d) ** d * (1 + d / n) ** n),
        ([positive, Relation(2 * d, "<=", n)], "<=", (n / d) ** d * (n / (n - d)) ** (n - d)),
    ]
    lower: Known = [
        ([Relation(n, ">=", ZERO), Relation(d, ">=", n)], ">=", power),
        ([positive, Relation(d, "<=", n)], ">=", (n / d) ** d),
    ]
    return known + (lower if from_zero else [])


def _less(left: Expression, right: Expression) -> Relation:
    return Relation(left, "<", right)
