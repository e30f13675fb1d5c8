"""The trees that formulas and propositions are made of. They are data: nothing in them can run.

A term is a `Number`, a `Name`, a `Call` of a symbol, or a `Lambda`. Only a `Lambda` binds a name,
so the sum of 1/k from 1 to n is `Call("sum", (Lambda(("k",), 1/k), 1, n))`. What the symbols mean
is in `symbols.py`.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, Self, TypeAlias, cast

Operand: TypeAlias = "Term | Fraction | int"
OPPOSITE = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}
SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, ">=": {0, 1}, ">": {1}, "!=": {-1, 1}}
"""The signs of left − right with which each comparison holds."""
APPLICATIONS = ("entry", "apply")
"""The entry a_i of a sequence, and the value f(x) of a function. The first argument is the name."""
_FLAT = 16


class Term:
    """Python's operators build larger terms from smaller ones."""

    def __add__(self, other: Operand) -> "Term":
        return call("+", self, other)

    def __radd__(self, other: Operand) -> "Term":
        return call("+", other, self)

    def __sub__(self, other: Operand) -> "Term":
        return call("-", self, other)

    def __rsub__(self, other: Operand) -> "Term":
        return call("-", other, self)

    def __mul__(self, other: Operand) -> "Term":
        return call("*", self, other)

    def __rmul__(self, other: Operand) -> "Term":
        return call("*", other, self)

    def __truediv__(self, other: Operand) -> "Term":
        return call("/", self, other)

    def __rtruediv__(self, other: Operand) -> "Term":
        return call("/", other, self)

    def __pow__(self, other: Operand) -> "Term":
        return call("^", self, other)

    def __neg__(self) -> "Term":
        return call("neg", self)

    def __str__(self) -> str:
        return written(self)

    def __getstate__(self) -> dict[str, Any]:
        """The hash of a text differs between processes, so a kept one must not travel."""
        return {key: value for key, value in vars(self).items() if key != "_hash"}

    @property
    def parts(self) -> tuple["Term", ...]:
        """The terms directly inside it."""
        return ()

    @cached_property
    def names(self) -> frozenset[str]:
        """Its free names, with those of unknown sequences and functions."""
        return frozenset().union(*(part.names for part in self.parts))

    def walk(self) -> Iterator["Term"]:
        """Every part, each after its own parts, also where a bound name stands in it."""
        for part in self.parts:
            yield from part.walk()
        yield self

    def outside_binders(self) -> Iterator["Term"]:
        """The same, without the insides of any `Lambda`."""
        for part in () if isinstance(self, Lambda) else self.parts:
            yield from part.outside_binders()
        yield self

    def calls(self, *functions: str) -> list["Call"]:
        """The calls of these symbols in it, each after those inside it."""
        return [p for p in self.walk() if isinstance(p, Call) and p.function in functions]

    @cached_property
    def sums(self) -> list["Call"]:
        return self.calls("sum", "prod", "recurrence")

    @cached_property
    def entries(self) -> list["Call"]:
        return self.calls("entry")

    @cached_property
    def depth(self) -> int:
        return max((part.depth + 1 for part in self.parts), default=0)

    @cached_property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts)

    def is_integer(self, integers: Container[str]) -> bool:
        """Whether its form alone makes it an integer, given that these names are."""
        match self:
            case Number(value):
                return value.denominator == 1
            case Name(name):
                return name in integers
            case Call("+" | "-" | "*" | "neg" | "min" | "max", arguments):
                return all(argument.is_integer(integers) for argument in arguments)
            case Call("^", (base, Number(value))):
                return value >= 0 and value.denominator == 1 and base.is_integer(integers)
        return isinstance(self, Call) and self.function in ("floor", "ceil")

    def with_parts(self, parts: Iterable["Term"]) -> Self:
        return self

    def rewrite(self, rule: Callable[["Term"], "Term"]) -> Self:
        """Apply a rule to every part, innermost first. The rule must mind bound names itself."""
        return cast(Self, rule(self.with_parts(part.rewrite(rule) for part in self.parts)))

    def replaced(self, values: Mapping[Any, "Term"]) -> Self:
        """Put other terms for whole parts, the outermost first. No name is captured."""
        if self in values:
            return cast(Self, values[self])
        if isinstance(self, Lambda):
            free = {old: new for old, new in values.items() if old.names <= self.names}
            apart = self.apart_from(frozenset().union(*(new.names for new in free.values())))
            return cast(Self, Lambda(apart.variables, apart.body.replaced(free)))
        return self.with_parts(part.replaced(values) for part in self.parts)

    def substitute(self, values: Mapping[str, "Term"]) -> Self:
        """Put terms for free names. A `Lambda` that is put for a function is applied at once."""
        if self.names.isdisjoint(values):
            return self
        if isinstance(self, Name):
            return cast(Self, values[self.name])
        if isinstance(self, Lambda):
            free = {name: values[name] for name in self.names if name in values}
            apart = self.apart_from(frozenset().union(*(new.names for new in free.values())))
            return cast(Self, Lambda(apart.variables, apart.body.substitute(free)))
        return self.with_parts(part.substitute(values) for part in self.parts)


@dataclass(frozen=True)
class Number(Term):
    value: Fraction


@dataclass(frozen=True)
class Name(Term):
    name: str

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset([self.name])


@dataclass(frozen=True, eq=False)
class Call(Term):
    """A symbol with its arguments. Build one with `call`."""

    function: str
    arguments: tuple[Term, ...] = ()

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Call)
            and self._hash == other._hash
            and (self.function, self.arguments) == (other.function, other.arguments)
        )

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.function, self.arguments))

    @property
    def parts(self) -> tuple[Term, ...]:
        return self.arguments

    def with_parts(self, parts: Iterable[Term]) -> Self:
        return cast(Self, call(self.function, *parts))

    @property
    def binder(self) -> "Lambda":
        """What a sum sums, or an integral integrates: a symbol's first argument binds, if any."""
        return cast(Lambda, self.arguments[0])


@dataclass(frozen=True, eq=False)
class Lambda(Term):
    """A term as a function of its bound variables. What they are called does not count."""

    variables: tuple[str, ...]
    body: Term

    def __call__(self, *arguments: Operand) -> Term:
        return self.body.substitute(dict(zip(self.variables, map(_term, arguments), strict=True)))

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Lambda) and self._shape == other._shape)

    def __hash__(self) -> int:
        return hash(self._shape)

    @cached_property
    def _shape(self) -> tuple[int, Term]:
        """Its body, with each variable named by how many binders deep the body goes."""
        count = len(self.variables)
        return count, self(*(Name(f"#{self._height}.{place}") for place in range(count)))

    @cached_property
    def _height(self) -> int:
        inner = (part for part in self.body.outside_binders() if isinstance(part, Lambda))
        return 1 + max((part._height for part in inner), default=0)

    @cached_property
    def names(self) -> frozenset[str]:
        return self.body.names.difference(self.variables)

    @property
    def parts(self) -> tuple[Term, ...]:
        return (self.body,)

    def with_parts(self, parts: Iterable[Term]) -> Self:
        return cast(Self, Lambda(self.variables, *parts))

    def apart_from(self, names: frozenset[str]) -> "Lambda":
        """The same function, with no variable that has one of these names."""
        if names.isdisjoint(self.variables):
            return self
        variables: list[str] = []
        for variable in self.variables:
            variables.append(unused(variable, {*names, *self.names, *variables}))
        return Lambda(tuple(variables), self(*map(Name, variables)))


class Relation(Call):
    """One comparison: <=, <, >=, >, == or !=."""

    def __init__(self, left: Operand, operator: str, right: Operand) -> None:
        super().__init__(operator, (_term(left), _term(right)))

    @property
    def left(self) -> Term:
        return self.arguments[0]

    @property
    def operator(self) -> str:
        return self.function

    @property
    def right(self) -> Term:
        return self.arguments[1]

    @property
    def ascending(self) -> "Relation":
        """The same comparison without > or >=."""
        return self.mirrored if ">" in self.operator else self

    @property
    def mirrored(self) -> "Relation":
        """The same comparison, read from the right."""
        return Relation(self.right, self.operator.translate(str.maketrans("<>", "><")), self.left)

    @property
    def negation(self) -> "Relation":
        return Relation(self.left, OPPOSITE[self.operator], self.right)

    def admits(self, sign: int) -> bool:
        """Whether it holds when left − right has this sign."""
        return sign in SIGNS[self.operator]


def number(value: Fraction | int) -> Number:
    return Number(Fraction(value))


def _term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else number(operand)


def call(function: str, *operands: Operand) -> Term:
    """−3 and 1/2 become numbers, so that a number reads back from its text as itself."""
    arguments = tuple(map(_term, operands))
    match function, arguments:
        case "neg", (Number(value),):
            return Number(-value)
        case "/", (Number(top), Number(bottom)) if bottom:
            return Number(top / bottom)
        case _, (Lambda() as applied, *values) if function in APPLICATIONS:
            return applied(*values)
        case _, (left, right) if function in SIGNS:
            return Relation(left, function, right)
    return Call(function, arguments)


ZERO: Term = number(0)
ONE: Term = number(1)
E, PI, INF, TRUE, FALSE = map(Call, ("e", "pi", "inf", "true", "false"))
INFINITIES = (INF, -INF)
OUTCOME = "outcome"
"""A random variable is a function of the outcome, and an expectation binds this name."""


def unused(name: str, taken: Container[str]) -> str:
    """The name, with as many primes as it takes to be new."""
    while name in taken:
        name += "'"
    return name


def bind(function: str, variable: str, body: Term, *others: Operand) -> Call:
    """For example, `bind("sum", "k", 1/k, 1, n)`."""
    return Call(function, (Lambda((variable,), body), *map(_term, others)))


def conjuncts(proposition: Term) -> list[Term]:
    if isinstance(proposition, Call) and proposition.function == "and":
        return [conjunct for part in proposition.arguments for conjunct in conjuncts(part)]
    return [] if proposition == TRUE else [proposition]


def conjunction(*propositions: Term) -> Term:
    parts = list(dict.fromkeys(part for each in propositions for part in conjuncts(each)))
    return call("and", *parts) if len(parts) > 1 else parts[0] if parts else TRUE


def implication(premise: Term, conclusion: Term) -> Term:
    return conclusion if TRUE in (premise, conclusion) else call("=>", premise, conclusion)


def negation(proposition: Term) -> Term:
    return proposition.negation if isinstance(proposition, Relation) else call("not", proposition)


def for_all(variable: str, proposition: Term) -> Term:
    return proposition if proposition == TRUE else bind("all", variable, proposition)


def expectation(value: Term) -> Call:
    return bind("E", OUTCOME, value)


def probability(event: Term) -> Call:
    return expectation(call("indicator", event))


def chained(operator: str, parts: Sequence[Term]) -> Term:
    """Their sum or product. A long one is grouped, so that it stays shallow."""
    if len(parts) > _FLAT:
        groups = [chained(operator, parts[i : i + _FLAT]) for i in range(0, len(parts), _FLAT)]
        return chained(operator, groups)
    if not parts:
        return ZERO if operator == "+" else ONE
    return reduce(lambda x, y: call(operator, x, y), parts)


def signed_chain(operator: str, signs: Sequence[str], parts: Sequence[Term]) -> Term:
    """A sum with + and −, or a product with * and /. The first sign is not read."""
    pairs = list(zip(signs[1:], parts[1:], strict=True))
    if len(parts) > _FLAT * 2:
        inverse = {"-": Term.__neg__, "/": ONE.__truediv__}
        return chained(
            operator, [parts[0], *(inverse[s](p) if s in inverse else p for s, p in pairs)]
        )
    return reduce(lambda value, pair: call(str(pair[0]), value, pair[1]), pairs, parts[0])


# The explicit text form. `text.py` reads it back.

INFIX = {"=>": 1, "or": 2, "and": 3, **dict.fromkeys((*SIGNS, "in", "subset"), 4)} | {
    **{"+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
}
"""How tightly each operator binds. A minus sign in front stands between * and ^."""
NEGATED, _TIGHTEST = 7, 9
CONSTANTS = ("e", "pi", "inf", "true", "false", "best", "everything", "empty")


def written(term: Term, context: int = 0, *, fully: bool = False) -> str:
    """Its explicit text. `fully` adds brackets wherever a person might group it in another way."""

    def part(inner: Term, binding: int = 0) -> str:
        return written(inner, binding, fully=fully)

    def listed(arguments: Iterable[Term]) -> str:
        return ", ".join(
            listed([a.body, *map(Name, a.variables)]) if isinstance(a, Lambda) else part(a)
            for a in arguments
        )

    binding, text = _TIGHTEST, ""
    match term:
        case Number(value):
            text = _numeral(value)
            binding = INFIX["/"] if "/" in text or value < 0 else _TIGHTEST
        case Name(name):
            text = f"variable({name})" if name in CONSTANTS else name
        case Lambda():
            text = f"function({listed([term])})"
        case Call("neg", (operand,)):
            binding, text = INFIX["*"], f"-{part(operand, _TIGHTEST if fully else INFIX['^'])}"
        case Call("+" | "-" | "*" | "/" as sign, (left, right)):
            binding, spaced = INFIX[sign], f" {sign} " if sign in "+-" else sign
            is_negative = part(right).startswith("-")
            after = _TIGHTEST if is_negative else binding + 1
            text = part(left, binding) + spaced + part(right, after)
        case Call(sign, operands) if sign in INFIX:
            binding, spaced = INFIX[sign], "^" if sign == "^" else f" {sign} "
            text = spaced.join(part(operand, binding + 1) for operand in operands)
        case Call("entry", (name, index)):
            text = f"{part(name)}_{{{part(index)}}}"
        case Call("apply", (name, *index, Name(last))) if last == OUTCOME:
            text = part(call("entry", name, *index) if index else name)
        case Call("apply", (name, *arguments)):
            text = f"{part(name)}({listed(arguments)})"
        case Call("E", (Lambda((variable,), body),)) if variable == OUTCOME:
            text = _expectation(body, part)
        case Call(function, arguments):
            text = f"{function}({listed(arguments)})" if arguments else function
    is_doubtful = fully and context == binding == INFIX["/"] and "/" in text
    return f"({text})" if binding < context or is_doubtful else text


def _expectation(body: Term, part: Callable[[Term], str]) -> str:
    match body:
        case Call("indicator", (event,)):
            return f"P({part(event)})"
        case Call("^", (Call("-", (value, mean)), Number(2))) if mean == expectation(value):
            return f"Var({part(value)})"
    return f"E({part(body)})"


def _numeral(value: Fraction) -> str:
    """The shortest of a fraction, a decimal and a power of ten, all exact."""
    places = max(value.denominator.bit_length() - 1, 0)
    whole = abs(value) * 10**places
    if whole.denominator > 1 or not whole or whole.numerator.bit_length() > 14_000:
        return str(value)
    digits = str(whole).rstrip("0")
    exponent = len(str(whole)) - places - 1
    sign = "-" if value < 0 else ""
    scientific = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent}"
    if not -5 < exponent < 6:
        return min(str(value), sign + scientific, key=len)
    if value.denominator < 100:
        return str(value)
    padded = "0" * -exponent + digits
    point = max(exponent, 0) + 1
    return min(sign + f"{padded[:point]}.{padded[point:]}", str(value), key=len)
