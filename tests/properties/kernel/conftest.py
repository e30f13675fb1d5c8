"""A search for counterexamples to a proposition of the kernel's language. It uses no prover."""

import math
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from properties.logic.intervals import Imprecise, Undefined, bounds
from properties.logic.symbols import LAWS, SYMBOLS
from properties.logic.terms import (
    INFINITIES,
    OUTCOME,
    TRUE,
    Call,
    Lambda,
    Name,
    Relation,
    call,
    chained,
    conjuncts,
    number,
)
from properties.logic.text import parse
from properties.models import laws
from properties.models.domains import Domain
from properties.models.exact import PRECISIONS, decide, enclose

CONSTANTS = (
    "0; 0; 1; 1; 1; -1; -1; 2; 2; 3; 4; 5; 9; -2; -3; -4; 1/2; 1/2; -1/2; 1/3; 3/4; 1/10; 1/100;"
    " -1/10; 9/10; 3/2; -3/2; 5/2; 7/3; -7/3; pi; pi/2"
)
NUMBERS = [*map(parse, CONSTANTS.split(";"))]
FORMULAS = {
    1: "0; 1; 1/2; 1/3; 1/4; k; -k; k/3; k^2; 2*k + 1; 2^k; 2^-k; 1/(1 + k^2); exp(1/(1 + k^2));"
    " 1 + 2^-k; 1 - k; abs(k - 2); cases(k == 1, 1/4, 3/4); cases(k == 1, 1, 0)",
    2: "x; x; x; 1 - x; x^2; x/2; x*k; x + k; 0; cases(x > 0, 1, 0); x^2/(1 + k^2)",
}
"""Each has a value everywhere, so a side with no value is the fault of the proposition."""
FUNCTIONS = {
    count: [Lambda(("k", "x")[:count], parse(text)) for text in texts.split(";")]
    for count, texts in FORMULAS.items()
}
INDICES = [*range(-4, 11), 30]
REALS = [*INDICES, *(Fraction(n, 4) for n in range(-15, 40, 2)), Fraction(1, 200), 10**3, 10**600]
"""Where a proposition about all values is tried."""
MARGINALS = [
    [Fraction(1, 2)] * 2,
    [Fraction(9, 10), Fraction(1, 10)],
    [Fraction(1, 3), Fraction(2, 3)],
]
SUPPORTS = [(0, 1), (0, 1), (-1, 1), (1, 3), (Fraction(1, 2), 1), (-2, Fraction(1, 2))]
AGREEMENT = Fraction(1, 10**5)


class Space:
    """Three variables with two values each. X is the first, Y the second, X_i the i-th mod 3."""

    def __init__(self, rng):
        laws = [(rng.choice(MARGINALS), rng.choice(SUPPORTS)) for _ in range(3)]
        laws = laws[:1] * 3 if rng.random() < 0.5 else laws
        is_coupled, self.rows, self.masses = rng.random() < 0.3, [], []
        for bits in [(0, 0, 0), (1, 1, 1)] if is_coupled else product((0, 1), repeat=3):
            pairs = list(zip(laws, bits, strict=True))
            self.rows.append([Fraction(support[bit]) for (_, support), bit in pairs])
            self.masses.append(
                math.prod(mass[bit] for (mass, _), bit in pairs[: 1 if is_coupled else 3])
            )
        self.values = {"drawn": lambda i, outcome: self.rows[int(outcome)][int(i) % 3]}
        self.outcomes = range(len(self.rows))

    def variable(self, name, arguments):
        index = Name("i") if arguments == 2 else number(name != "X")
        return Lambda(("i", OUTCOME)[-arguments:], Call("drawn", (index, Name(OUTCOME))))

    def mean(self, function):
        return chained("+", [mass * function(at) for at, mass in enumerate(self.masses)])

    def law_of(self, *variables):
        law = Counter()
        for at, mass in enumerate(self.masses):
            law[tuple(enclose(variable(at), self.values) for variable in variables)] += mass
        return law

    def are_independent(self, variables):
        own = [self.law_of(variable) for variable in variables]
        return all(
            mass == math.prod(law[(x,)] for law, x in zip(own, values, strict=True))
            for values, mass in self.law_of(*variables).items()
        )


class NamedLaw:
    """The outcome is the value of X itself."""

    def __init__(self, law):
        self.law, self.values = law, {}

    def variable(self, *_):
        return Lambda((OUTCOME,), Name(OUTCOME))

    @property
    def outcomes(self):
        match self.law.function, self.law.parts[1:]:
            case "Binomial", (n, _):
                return range(int(enclose(n, {})) + 1)
            case "Uniform", (low, high):
                return [low, (low + high) / 2, high]
        return range(5) if self.law.function == "Poisson" else [0, Fraction(1, 2), 40]

    def mean(self, function):
        if self.law.function == "Normal" and function.calls("exp"):
            # The models leave this mean open. The trapezoidal rule gives it to thirty digits.
            centre, variance = self.law.parts[1:]
            bell = parse("exp(-z^2/2)/sqrt(8*pi)") * function(
                centre + call("sqrt", variance) * Name("z")
            )
            return chained("+", [bell.substitute({"z": number(z) / 2}) for z in range(-80, 81)])
        if self.law.function != "Binomial":
            return laws.mean(self.law, function, Domain({}))
        n, p = self.law.parts[1:]
        terms = [
            call("binom", n, k) * p**k * (1 - p) ** (n - k) * function(k) for k in self.outcomes
        ]
        return chained("+", terms)


def plain(term, space):
    """With each expectation written out, and each extreme index found."""
    if isinstance(term, Call) and term.function == "E":
        return space.mean(plain(term.binder, space))
    if isinstance(term, Call) and term.function in ("argmax", "argmin"):
        pick = max if term.function == "argmax" else min
        middle = lambda k: sum(bounds(enclose(term.binder(k), {})))  # noqa: E731
        return number(pick(indices(*term.parts[1:]), key=middle))
    return term.with_parts(plain(part, space) for part in term.parts) if term.parts else term


def indices(first, last):
    return range(int(enclose(call("ceil", first), {})), int(enclose(call("floor", last), {})) + 1)


def every(truths):
    found = True
    for truth in truths:
        if truth is False:
            return False
        found = found and truth
    return found


def opposite(truth):
    return None if truth is None else not truth


def truth(claim, space, is_conclusion=False):
    """None if it is not settled. In a conclusion, two sides that agree to five digits are equal."""

    def of(part):
        return truth(part, space, is_conclusion)

    match claim.function, claim.arguments:
        case "and", parts:
            return every(map(of, parts))
        case "or", parts:
            return opposite(every(opposite(of(part)) for part in parts))
        case "=>", (premise, conclusion):
            return of(call("or", call("not", premise), conclusion))
        case "not", (part,):
            return opposite(truth(part, space))
        case "all", (function,):
            is_index = call("integer", Name(function.variables[0])) in function.body.walk()
            points = space.outcomes if function.variables == (OUTCOME,) else None
            return every(of(function(x)) for x in points or (INDICES if is_index else REALS))
        case "converges", (whole,):
            with suppress(Imprecise):
                value = enclose(plain(whole, space), space.values)
                return not isinstance(value, float) and (None not in bounds(value) or None)
            return None
        case "order", (f, g, logarithm, _):
            return of(
                call("and", Relation(g, ">=", 0), Relation(f, "<=", 1000 * g * logarithm**1000))
            )
        case "independent", variables:
            return space.are_independent(variables)
        case "identical", (one, other):
            return space.law_of(one) == space.law_of(other)
        case "independent_family" | "same_law" as kind, (family, first, last):
            members = [lambda at, i=i: family(i, at) for i in indices(first, last)]
            if kind == "same_law":
                return all(space.law_of(x) == space.law_of(members[0]) for x in members)
            return space.are_independent(members)
        case law, arguments if law in LAWS:
            return claim == space.law and of(SYMBOLS[law].domain(*arguments))
    claim = plain(claim, space)
    found = decide(claim, space.values, PRECISIONS[:1])
    if found is None and is_conclusion and isinstance(claim, Relation) and claim.admits(0):
        return agree(claim, space) or None
    return found


def agree(relation, space):
    with suppress(Imprecise):
        ends = [end for side in relation.parts for end in bounds(enclose(side, space.values))]
        return None not in ends and max(ends) - min(ends) <= AGREEMENT * max(1, *map(abs, ends))
    return False


class Walk:
    """Values for the names of a proposition, changed one at a time until its premises hold."""

    def __init__(self, statement, rng):
        is_conditional = statement.function == "=>"
        premise, self.conclusion = statement.parts if is_conditional else (TRUE, statement)
        self.premises, self.rng = conjuncts(premise), rng
        calls = statement.calls("apply", "entry")
        self.arities = {str(c.parts[0]): len(c.parts) - 1 for c in calls}
        self.random = {str(c.parts[0]) for c in calls if c.parts[-1] == Name(OUTCOME)}
        self.law = rng.choice(statement.calls(*LAWS) or [None])
        self.space, self.values = NamedLaw(None) if self.law else Space(rng), {}
        for name in sorted(statement.names):
            self.draw(name)

    def draw(self, name):
        if name in self.random:
            self.space = self.space if self.law else Space(self.rng)
            self.values[name] = self.space.variable(name, self.arities[name])
        else:
            self.values[name] = self.rng.choice(FUNCTIONS.get(self.arities.get(name), NUMBERS))

    def truth(self, claim, is_conclusion=False):
        if self.law:
            self.space = NamedLaw(self.law.substitute(self.values))
        return truth(claim.substitute(self.values), self.space, is_conclusion)

    def failing_premise(self):
        for premise in self.premises:
            with suppress(Undefined, Imprecise):
                if self.truth(premise):
                    continue
            return premise
        return None

    def mend(self, premise):
        """Make a comparison tight where one side is a name, or else draw a name again."""
        while premise.function in ("or", "and"):
            premise = self.rng.choice(premise.parts)
        sides = [premise.parts, premise.parts[::-1]] if isinstance(premise, Relation) else []
        ways = [(x, y) for x, y in sides if isinstance(x, Name) and y not in INFINITIES]
        if ways and premise.admits(0) and self.rng.random() < 0.7:
            name, value = self.rng.choice(ways)
            value = plain(value.substitute(self.values), self.space)
            with suppress(ArithmeticError):
                exact = enclose(value, self.space.values)
                if None not in bounds(exact) if not isinstance(exact, float) else False:
                    self.values[name.name] = number(exact) if type(exact) is Fraction else value
                    return
        self.draw(self.rng.choice(sorted(premise.names or self.values)))

    def meets_premises(self, steps=60):
        for _ in range(steps):
            if (premise := self.failing_premise()) is None:
                return True
            self.mend(premise)
        return False


def search(statement, instances, seed=0):
    """A counterexample in words or None, and on how many instances the conclusion was settled."""
    rng, settled = Random(seed), 0
    for _ in range(instances):
        if not (walk := Walk(statement, rng)).meets_premises():
            continue
        at = ", ".join(f"{name} = {value}" for name, value in walk.values.items())
        try:
            found = walk.truth(walk.conclusion, is_conclusion=True)
        except Undefined as reason:
            return f"no value at {at}: {reason}", settled
        except Imprecise:
            continue
        if found is False:
            return f"false at {at}", settled
        settled += bool(found)
    return None, settled


@pytest.fixture(name="search")
def search_fixture():
    return search
