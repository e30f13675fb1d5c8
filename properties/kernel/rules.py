"""The rules of proof. Each gives the hypotheses and the conclusion of a new theorem.

Γ ⊢ φ says that φ follows from the hypotheses Γ. Most rules of calculus state an implication, so
their conditions are left to be proved like anything else.
"""

from collections.abc import Callable, Mapping, Sequence

from properties.kernel import boxes, solver
from properties.kernel.table import axioms
from properties.kernel.theorems import Judgement, Theorem, require, rule
from properties.logic import calculus
from properties.logic.calculus import defined
from properties.logic.sorts import argument_sorts, has_sort
from properties.logic.symbols import (
    END,
    HYPOTHESIS_PLACES,
    NUMBER,
    PROPOSITION,
    START,
    SYMBOLS,
    Binds,
    within,
)
from properties.logic.terms import (
    INFINITIES,
    TRUE,
    Call,
    Lambda,
    Name,
    Relation,
    Term,
    bind,
    call,
    chained,
    conjunction,
    conjuncts,
    implication,
    unused,
)

Oracle = Callable[[Term, Sequence[Term]], bool]
"""Whether a proposition `order(…)` follows from some others."""


@rule
def assume(proposition: Term) -> Judgement:
    """φ ⊢ φ."""
    return [proposition], proposition


@rule
def discharge(theorem: Theorem, premise: Term) -> Judgement:
    """From Γ, φ ⊢ ψ to Γ ⊢ φ ⇒ ψ. If φ is a conjunction, all its parts leave Γ."""
    left = theorem.hypotheses - {premise, *conjuncts(premise)}
    return left, call("=>", premise, theorem.conclusion)


@rule
def modus_ponens(conditional: Theorem, premises: Sequence[Theorem]) -> Judgement:
    """From φ ⇒ ψ, and theorems that give each part of φ, to ψ."""
    require(_is_call(conditional.conclusion, "=>"), "the first theorem is no implication")
    condition, conclusion = conditional.conclusion.parts
    require(_are_given(condition, premises), "the premises do not give the condition")
    return _hypotheses([conditional, *premises]), conclusion


@rule
def generalize(theorem: Theorem, name: str) -> Judgement:
    """From Γ ⊢ φ(x) to Γ ⊢ φ(x) for all x, if Γ says nothing of x."""
    is_free = any(name in hypothesis.names for hypothesis in theorem.hypotheses)
    require(not is_free, f"a hypothesis speaks of {name}")
    return theorem.hypotheses, bind("all", name, theorem.conclusion)


@rule
def instance(theorem: Theorem, value: Term) -> Judgement:
    """From φ(x) for all x to φ at one value."""
    require(_is_call(theorem.conclusion, "all"), "the theorem is not about all values")
    (function,) = theorem.conclusion.parts
    assert isinstance(function, Lambda)
    return theorem.hypotheses, _substituted(function.body, {function.variables[0]: value})


@rule
def substitute(theorem: Theorem, values: Mapping[str, Term]) -> Judgement:
    """Put terms for free names, in the hypotheses and in the conclusion alike."""
    hypotheses = [_substituted(hypothesis, values) for hypothesis in theorem.hypotheses]
    return hypotheses, _substituted(theorem.conclusion, values)


@rule
def axiom(name: str, values: Mapping[str, Term]) -> Judgement:
    """A row of the table of axioms, with terms for its names."""
    require(name in axioms(), f"no axiom is called {name}")
    statement = _substituted(row := axioms()[name].statement, values)
    for whole in statement.calls("largest") if row.calls("largest") else ():
        fault = "what is maximized must depend on its variable only as on a hypothesis"
        require(_is_of_a_hypothesis(whole.binder.body, whole.binder.variables[0]), fault)
    return [], statement


@rule
def definition(term: Call) -> Judgement:
    """Inside its domain, a symbol is what its entry says. For example, √x = x^(1/2) if x ≥ 0."""
    meaning = calculus.definition(term)
    if has_sort(term, PROPOSITION):
        return [], call("and", call("=>", term, meaning), call("=>", meaning, term))
    domain = SYMBOLS[term.function].domain(*term.arguments)
    return [], implication(domain, Relation(term, "==", meaning))


@rule
def congruence(one: Call, other: Call) -> Judgement:
    """Equal arguments give equal values: i = j ⇒ a_i = a_j."""
    require(one.function == other.function, "the two calls have different symbols")
    places = zip(one.arguments, other.arguments, argument_sorts(one) or (), strict=True)
    different = [(x, y, sort) for x, y, sort in places if x != y]
    require(all(sort in (NUMBER, START, END) for *_, sort in different), "only numbers may differ")
    equal = conjunction(*(Relation(x, "==", y) for x, y, _ in different))
    return [], implication(equal, Relation(one, "==", other))


@rule
def rewrite(theorem: Theorem, equation: Theorem, shape: Lambda) -> Judgement:
    """From φ(a), and a = b or b = a, to φ(b)."""
    require(_is_call(equation.conclusion, "=="), "the second theorem is no equation")
    require(has_sort(shape, Binds(PROPOSITION)), "only a number can be rewritten")
    one, other = (
        _substituted(shape.body, {shape.variables[0]: x}) for x in equation.conclusion.parts
    )
    require(theorem.conclusion in (one, other), "the theorem is not of this shape")
    return _hypotheses([theorem, equation]), other if theorem.conclusion == one else one


@rule
def arithmetic(goal: Term, premises: Sequence[Theorem], method: str, steps: int) -> Judgement:
    """What follows by logic and by the laws of +, ·, < alone. z3 decides that: see `solver`."""
    if not _are_given(goal, premises):
        require(has_sort(goal, PROPOSITION), "the goal is no proposition")
        solver.entail(goal, [premise.conclusion for premise in premises], method, steps)
    return _hypotheses(premises), goal


@rule
def enclosure(claim: Term, ranges: Term, most_boxes: int) -> Judgement:
    """Where it has a value, a claim holds on ranges that interval arithmetic covers with boxes."""
    boxes.cover(claim, ranges, most_boxes)
    return [], implication(conjunction(ranges, defined(claim)), claim)


@rule
def induction(claim: Lambda, first: Term) -> Judgement:
    """What holds at an integer, and passes from each n on to n + 1, holds from there on."""
    n = _variable_for(claim, first)
    reached = call("and", call("integer", n), Relation(first, "<=", n))
    step = bind("all", n.name, call("=>", conjunction(reached, claim(n)), claim(n + 1)))
    conclusion = bind("all", n.name, call("=>", reached, claim(n)))
    return [], call("=>", conjunction(call("integer", first), claim(first), step), conclusion)


@rule
def monotone(function: Lambda, low: Term, high: Term, operator: str) -> Judgement:
    """The mean value theorem: if f′ ≥ 0 between two points then f(high) ≥ f(low), and so on.

    For example, x − ln(1 + x) has the slope x/(1 + x), so it is larger at any x > 0 than at 0.
    """
    require(operator in ("<", "<=", "==", ">=", ">"), "a slope cannot be compared in this way")
    x = _variable_for(function, low, high)
    slope = calculus.derivative(function(x), x.name)
    inside = conjunction(defined(function(x)), defined(slope), Relation(slope, operator, 0))
    conditions = conjunction(
        Relation(low, "<", high),
        defined(function(low)),
        defined(function(high)),
        bind("all", x.name, call("=>", within(x, low, high, "<"), inside)),
    )
    return [], call("=>", conditions, Relation(function(high), operator, function(low)))


@rule
def antiderivative(function: Lambda, low: Term, high: Term) -> Judgement:
    """The fundamental theorem of calculus: the integral of F′ is F(high) − F(low)."""
    x = _variable_for(function, low, high)
    slope = calculus.derivative(function(x), x.name)
    smooth = conjunction(defined(function(x)), defined(slope))
    everywhere = bind("all", x.name, call("=>", within(x, low, high), smooth))
    area = bind("integral", x.name, slope, low, high)
    value = Relation(area, "==", function(high) - function(low))
    conditions = call("and", Relation(low, "<=", high), everywhere)
    return [], call("=>", conditions, call("and", call("converges", area), value))


@rule
def linearity(
    whole: Call, operator: str, weights: Sequence[Term], functions: Sequence[Lambda]
) -> Judgement:
    """If f ≤ Σ cⱼ·gⱼ at each point, the same holds between their sums, integrals or expectations.

    So it does for ≥ and for =, and with = the left one converges if the others do. For example,
    1[X ≥ a] ≤ X/a at each outcome gives P(X ≥ a) ≤ E(X)/a.
    """
    symbol, ends = SYMBOLS[whole.function], whole.arguments[1:]
    require(symbol.linear, "the binder is not linear")
    require(operator in ("<=", "==", ">="), "only ≤, = and ≥ pass from the terms to the whole")
    require(functions, "there is nothing to compare with")
    x = _variable_for(whole.binder, whole, *weights, *functions)
    pairs = list(zip(weights, functions, strict=True))
    at_point = Relation(whole.binder(x), operator, chained("+", [c * g(x) for c, g in pairs]))
    in_range = symbol.over(x, *ends) if symbol.over else TRUE
    pointwise = bind("all", x.name, implication(in_range, at_point))
    total = chained("+", [c * call(whole.function, g, *ends) for c, g in pairs])
    own, others = symbol.domain(*whole.arguments), [symbol.domain(g, *ends) for g in functions]
    conditions = conjunction(*others, TRUE if operator == "==" else own, pointwise)
    return [], call("=>", conditions, conjunction(own, Relation(whole, operator, total)))


@rule
def upper_bound(whole: Call, point: Term) -> Judgement:
    """A supremum that is finite is at least the value at any point in its range."""
    function, condition = _supremum(whole, point)
    premise = conjunction(call("converges", whole), condition(point))
    return [], call("=>", premise, Relation(function(point), "<=", whole))


@rule
def least_upper_bound(whole: Call, point: Term, bound: Term) -> Judgement:
    """If some point is in its range, a supremum is finite and at most any bound on the values."""
    function, condition = _supremum(whole, point)
    x = _variable_for(function, whole, bound)
    bounded = bind("all", x.name, call("=>", condition(x), Relation(function(x), "<=", bound)))
    conclusion = call("and", call("converges", whole), Relation(whole, "<=", bound))
    return [], call("=>", conjunction(condition(point), bounded), conclusion)


@rule
def orders(oracle: Oracle, goal: Term, premises: Sequence[Theorem]) -> Judgement:
    """The one rule that takes a word on trust: that of the calculus of orders, about an O(…)."""
    require(_is_call(goal, "order"), "the oracle speaks only of orders")
    is_true = oracle(goal, [premise.conclusion for premise in premises])
    require(is_true, "the calculus of orders does not find that it follows")
    return _hypotheses(premises), goal


def _supremum(whole: Call, point: Term) -> tuple[Lambda, Lambda]:
    require(whole.function == "sup", "the term is no supremum")
    require(point not in INFINITIES, "inf is no point")
    function, condition = whole.arguments
    assert isinstance(function, Lambda) and isinstance(condition, Lambda)
    return function, condition


def _is_of_a_hypothesis(term: Term, name: str) -> bool:
    """Every number stands for some hypothesis, so only then has a finite class a largest value."""
    places = HYPOTHESIS_PLACES.get(term.function, 0) if isinstance(term, Call) else 0
    others = (part for at, part in enumerate(term.parts) if at >= places or part.parts)
    return name not in term.names or (
        bool(term.parts) and all(_is_of_a_hypothesis(part, name) for part in others)
    )


def _is_call(term: Term, function: str) -> bool:
    return isinstance(term, Call) and term.function == function


def _hypotheses(theorems: Sequence[Theorem]) -> frozenset[Term]:
    return frozenset().union(*(theorem.hypotheses for theorem in theorems))


def _are_given(proposition: Term, premises: Sequence[Theorem]) -> bool:
    given = {part for premise in premises for part in conjuncts(premise.conclusion)}
    return given.issuperset(conjuncts(proposition))


def _substituted(term: Term, values: Mapping[str, Term]) -> Term:
    """A name stands for a real number, so infinity cannot take its place."""
    for value in values.values():
        require(
            (value.body if isinstance(value, Lambda) else value) not in INFINITIES,
            "inf is no value",
        )
    return term.substitute(values)


def _variable_for(function: Lambda, *others: Term) -> Name:
    """A name for the variable of a function that is free in none of these terms."""
    require({*others}.isdisjoint(INFINITIES), "an end must be a number")
    taken = function.names.union(*(term.names for term in others))
    return Name(unused(function.variables[0], taken))
