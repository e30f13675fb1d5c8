"""Bound a probability, or a moment generating function, by a theorem with a name."""

from collections.abc import Iterator
from contextlib import suppress

from properties.kernel import rules
from properties.kernel.theorems import Theorem
from properties.logic.calculus import defined
from properties.logic.terms import (
    ONE,
    ZERO,
    Call,
    Lambda,
    Relation,
    Term,
    call,
    chained,
    conjuncts,
    negation,
)
from properties.tactics import symbolic
from properties.tactics.algebra import tidy
from properties.tactics.context import (
    Context,
    NoProof,
    Prove,
    arithmetic,
    attempt,
    axiom,
    conclude,
    is_call,
)
from properties.tactics.linear import Space
from properties.tactics.probability import (
    Independent,
    as_line,
    half_lines,
    laws_in,
    of_law,
    range_of,
)
from properties.tactics.sums import Indexed


def cited_bounds(whole: Call, context: Context, quickly: Prove) -> Iterator[Theorem]:
    """Upper bounds on a probability or on a moment generating function, by theorems with a name."""
    space = Space.of(whole, context, quickly)
    body = whole.binder(space.x)
    for extreme in body.calls("maximum", "minimum")[:1] if is_call(body, "indicator") else ():
        yield from filter(None, [attempt(_union_bound, body, extreme, space)])
    with suppress(ArithmeticError):
        if is_call(body, "exp"):
            yield from _mgf_bounds(body, space)
        elif is_call(body, "indicator"):
            for event in _containing(body.parts[0]):
                yield from _tail_bounds(body, event, space)
        elif is_call(body, "^") and is_call(body.parts[0], "-"):
            yield _variance(body.parts[0].parts[0], space)
    if is_call(body, "indicator") and isinstance(event := body.parts[0], Relation):
        yield from filter(None, (attempt(way, event, space) for way in (_by_a_moment, _at_a_level)))


def _containing(event: Term) -> list[Term]:
    """Events that hold whenever this one does, and may be unions of half-lines."""
    if isinstance(event, Relation) and event.operator == "==":
        return [Relation(event.left, sign, event.right) for sign in ("<=", ">=")]
    return [_complement(event.parts[0]) if is_call(event, "not") else event]


def _complement(event: Term) -> Term:
    """An intersection fails on a union, whose parts can be bounded one by one."""
    return call("or", *map(_complement, event.parts)) if is_call(event, "and") else negation(event)


def by_complement(whole: Call, context: Context, quickly: Prove) -> Iterator[Theorem]:
    """Lower bounds on the probability of an event, from upper ones on that of its failure."""
    space = Space.of(whole, context, quickly)
    body = whole.binder(space.x)
    if not is_call(body, "indicator"):
        return
    failure = call("indicator", _complement(body.parts[0]))
    split = None
    with suppress(ArithmeticError):
        for bound in cited_bounds(space.total(failure), context, quickly):
            split = split or space.equation(body, [(ONE, ONE), (-ONE, failure)])
            least = 1 - conjuncts(bound.conclusion)[-1].parts[1]
            yield context.derive(Relation(whole, ">=", least), split, bound, *space.unit())


def _mgf_bounds(body: Term, space: Space) -> Iterator[Theorem]:
    value, s, c = as_line(body.parts[0], space)
    low, high = range_of(value, space)
    for name in (
        ("hoeffdings-lemma", "exp-below-chord") if low is not None and high is not None else ()
    ):
        row = axiom(name, X=Lambda((space.x.name,), value), a=low or ZERO, b=high or ZERO, s=s, c=c)
        bound = conclude(row, space.context, space.quickly)
        same = space.knowing(bound).equation(body, [(ONE, call("exp", s * value + c))])
        yield space.context.derive(
            Relation(space.total(body), "<=", conjuncts(bound.conclusion)[-1].parts[1]), same, bound
        )


def _by_a_moment(event: Relation, space: Space) -> Theorem:
    """Chebyshev's inequality for |u| ≥ t, and Markov's for any other u ≥ t."""
    t, u = event.ascending.parts
    body = call("indicator", event)
    if space.varies(t) or event.operator in ("==", "!="):
        raise NoProof
    space = space.knowing(space.quickly(Relation(t, ">", 0), space.context))
    if not is_call(u, "abs"):
        return space.compare(body, "<=", [(1 / t, u)], space.quickly)
    row = axiom("chebyshev", X=Lambda((space.x.name,), u.parts[0]), t=t)
    return _by_wider_event(body, Relation(u, ">=", t), row, space)


def _at_a_level(event: Relation, space: Space) -> Theorem:
    """Markov's or Chebyshev's inequality for u > t, where t may be 0, as E[u]/δ may."""
    t, u = event.ascending.parts
    if space.varies(t) or event.ascending.operator != "<" or not t.calls("E"):
        raise NoProof
    if is_call(u, "abs"):
        name, value = "chebyshev-at-a-level", u.parts[0]
        level = space.total(value**2) / (t.parts[0] if is_call(t, "sqrt") else t**2)
    else:
        name, value, level = "markov-at-a-level", u, space.total(u) / t
    row = axiom(name, X=Lambda((space.x.name,), value), t=t, d=tidy(level))
    return _by_wider_event(call("indicator", event), Relation(u, ">", t), row, space)


def _by_wider_event(body: Term, wider: Relation, row: Theorem, space: Space) -> Theorem:
    """Bound the probability of an event by an axiom's bound on one that contains it."""
    bound = conclude(row, space.context, space.quickly)
    covered = space.compare(body, "<=", [(ONE, call("indicator", wider))], space.quickly)
    return space.context.derive(
        Relation(space.total(body), "<=", bound.conclusion.parts[1]), covered, bound
    )


def _variance(variable: Term, space: Space) -> Theorem:
    """Of a multiple of a sum of independent terms, or of a bounded variable."""
    match variable:
        case Call("*", (c, Call("sum") as total)) | Call("/", (Call("sum") as total, c)):
            pass
        case Call("sum") as total:
            c = ONE
        case _:
            low, high = range_of(variable, space)
            if low is None or high is None:
                raise NoProof
            row = axiom("popoviciu", X=Lambda((space.x.name,), variable), a=low, b=high)
            return conclude(row, space.context, space.quickly)
    row = axiom("variance-of-a-multiple", **Independent(total, space).values, c=c)
    return conclude(row, space.context, space.quickly)


def _tail_bounds(body: Term, event: Term, space: Space) -> Iterator[Theorem]:
    """`body` is the indicator of the event, or of a part of it."""
    if len(halves := half_lines(event, space)) > 2:
        return
    bounds = [_Replayed(_bounds_on_half_line(*half, space)) for half in halves]
    parts = [(ONE, call("indicator", Relation(s * value, ">=", x))) for value, s, x in halves]
    covered = None
    for one in bounds[0]:
        for others in [[other] for other in bounds[1]] if len(bounds) > 1 else [[]]:
            covered = covered or space.compare(body, "<=", parts, space.quickly)
            total = chained("+", [bound.conclusion.parts[1] for bound in (one, *others)])
            bound = Relation(space.total(body), "<=", total)
            yield from filter(None, [attempt(space.context.derive, bound, covered, one, *others)])


class _Replayed:
    """An iterator that can be run again, and finds each item only once."""

    def __init__(self, items: Iterator[Theorem]) -> None:
        self._items, self._found = items, list[Theorem]()

    def __iter__(self) -> Iterator[Theorem]:
        yield from self._found
        for item in self._items:
            self._found.append(item)
            yield item


def _bounds_on_half_line(value: Term, s: Term, x: Term, space: Space) -> Iterator[Theorem]:
    context, quickly = space.context, space.quickly
    found: Iterator[Theorem | None]
    if isinstance(value, Call) and value.function == "sum":
        found = (
            attempt(conclude, row, context, quickly) for row in Independent(value, space).rows(s, x)
        )
    else:
        laws = [law for law in laws_in(value, context, quickly) if law.binder(space.x) == value]
        found = (
            attempt(_of_tail, law, f"tail-{n}", space, s, x) for law in laws for n in range(1, 8)
        )
    for theorem in filter(None, found):
        yield from (arithmetic(part, [theorem]) for part in conjuncts(theorem.conclusion))
    for fact in context.facts:
        if isinstance(fact, Call) and fact.function == "all":
            yield from filter(None, [attempt(_by_chernoffs_method, fact, value, s, x, space)])
    if is_call(value, "apply"):
        t = tidy(x - s * space.total(value))
        row = axiom("cantelli", X=Lambda((space.x.name,), value), s=s, x=x, t=t)
        yield from filter(None, [attempt(conclude, row, context, quickly)])


def _union_bound(body: Term, extreme: Call, space: Space) -> Theorem:
    """What happens to the greatest or the least of some values happens to one of them."""
    context, quickly, name = space.context, space.quickly, f"arg{extreme.function[:3]}"
    i, (a, b) = space.inside.fresh(extreme.binder.variables[0], body), extreme.parts[1:]
    each = body.replaced({extreme: extreme.binder(i)})
    count = Call("sum", (Lambda((i.name,), each), a, b))
    place = Indexed(extreme, space.inside, quickly).by(name)
    at_point = [
        conclude(rules.definition(extreme), space.inside, quickly),
        Indexed(count, space.inside, quickly).by(
            "sum-above-term", place, j=call(name, *extreme.arguments)
        ),
    ]
    mean = conclude(
        axiom("mean-of-sum", X=Lambda((i.name, space.x.name), each), a=a, b=b), context, quickly
    )
    covered = space.knowing(mean).compare(
        body, "<=", [(ONE, count)], lambda goal, known: known.derive(goal, *at_point)
    )
    total = conjuncts(mean.conclusion)[-1].parts[1]
    return context.derive(Relation(space.total(body), "<=", total), covered, mean)


def _by_chernoffs_method(fact: Call, value: Term, s: Term, x: Term, space: Space) -> Theorem:
    """From a bound on E exp(λ·value) for all λ, by Markov's inequality at the best λ."""
    context, quickly, each = space.context, space.quickly, fact.binder.body
    match each.parts[1] if is_call(each, "=>") else each:
        case Call("<=", (Call("E", (Lambda(_, Call("exp")) as function,)), Call("exp", (cost,)))):
            exponent = function(space.x).parts[0]
        case _:
            raise NoProof
    least = exponent.replaced({value: s * x})
    if space.varies(least):
        raise NoProof
    (name,) = fact.binder.variables
    general = [
        t
        for f, t in context.facts.items()
        if isinstance(f, Call) and f.function == "all" and f.binder.variables == (name,)
    ]
    for point in symbolic.stationary_points(Lambda((name,), cost - least)):
        with suppress(ArithmeticError):
            known = space.knowing(quickly(defined(point), context))
            known = known.knowing(
                *(conclude(rules.instance(t, point), known.context, quickly) for t in general)
            )
            own, end = (call("exp", t.substitute({name: point})) for t in (exponent, -least))
            most = tidy((cost - least).substitute({name: point}))
            body = call("indicator", Relation(s * value, ">=", x))
            markov = known.compare(body, "<=", [(end, own)], quickly)
            return quickly(
                Relation(space.total(body), "<=", call("exp", most)), known.context.knowing(markov)
            )
    raise NoProof


def _of_tail(law: Call, topic: str, space: Space, s: Term, x: Term) -> Theorem:
    """For a binomial law, d is how far x lies from the mean, as a share of the mean."""
    d = tidy(x / chained("*", law.arguments[1:]) - s) if law.function == "Binomial" else ZERO
    return of_law(law, topic, space.context, space.quickly, s=s, x=x, d=d)
