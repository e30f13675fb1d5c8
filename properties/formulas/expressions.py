"""The tree that a formula is parsed into. It is data: nothing in it can run."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

Operand: TypeAlias = "Expression | Fraction | int"
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "neg": 2, "^": 3}
_TIGHTEST = 4
_FLAT = 16
BINDERS = {"sum": 1, "prod": 1, "recurrence": 2}
"""How many names each binds. They follow its first argument, and only that argument sees them.

sum and prod take (term, k, first, last). recurrence(step, k, a, first, last, initial) starts with
a = initial at k = first, and takes `step` for the next a until k = last.
"""
AT_RADIUS = "theta_at"
"""The function θ(r). The name `theta` is its value at 0."""
OPPOSITE = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}
SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, ">=": {0, 1}, ">": {1}, "!=": {-1, 1}}
"""The signs of left − right with which each comparison holds."""


class Expression:
    """A `Number`, a `Name` or a `Call`. Python's operators build larger ones."""

    def __add__(self, other: Operand) -> "Expression":
        return call("+", self, other)

    def __radd__(self, other: Operand) -> "Expression":
        return call("+", other, self)

    def __sub__(self, other: Operand) -> "Expression":
        return call("-", self, other)

    def __rsub__(self, other: Operand) -> "Expression":
        return call("-", other, self)

    def __mul__(self, other: Operand) -> "Expression":
        return call("*", self, other)

    def __rmul__(self, other: Operand) -> "Expression":
        return call("*", other, self)

    def __truediv__(self, other: Operand) -> "Expression":
        return call("/", self, other)

    def __rtruediv__(self, other: Operand) -> "Expression":
        return call("/", other, self)

    def __pow__(self, other: Operand) -> "Expression":
        return call("^", self, other)

    def __neg__(self) -> "Expression":
        return call("neg", self)

    def __str__(self) -> str:
        """Text in the claim language that parses to the same value."""
        return _written(self, 0)

    def walk(self) -> Iterator["Expression"]:
        """Every part, each after its own parts."""
        if isinstance(self, Call):
            for argument in self.arguments:
                yield from argument.walk()
        yield self

    @property
    def depth(self) -> int:
        level: Iterable[Expression] = [self]
        depth = 0
        while calls := {id(part): part for part in level if isinstance(part, Call)}:
            level, depth = [a for part in calls.values() for a in part.arguments], depth + 1
        return depth

    @property
    def names(self) -> frozenset[str]:
        """The free names, but not the names of functions."""
        match self:
            case Name(name):
                return frozenset([name])
            case Call(function, (term, *rest)) if function in BINDERS:
                bound, outer = rest[: BINDERS[function]], rest[BINDERS[function] :]
                inner = term.names.difference(*(name.names for name in bound))
                return inner.union(*(part.names for part in outer))
            case Call(_, arguments):
                return frozenset().union(*(argument.names for argument in arguments))
        return frozenset()

    @property
    def sums(self) -> list["Call"]:
        """The sums, products and recurrences in it, each after those inside it."""
        return [part for part in self.walk() if isinstance(part, Call) and part.function in BINDERS]

    @property
    def terms(self) -> list["Call"]:
        """The terms of free sequences in it. The term a_i is a call of the function `a_`."""
        return [p for p in self.walk() if isinstance(p, Call) and p.function.endswith("_")]

    @property
    def bracketed(self) -> str:
        """Its text, with brackets wherever a reader might group it in another way."""
        return _written(self, 0, fully=True)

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

    def rewrite(self, rule: Callable[["Expression"], "Expression"]) -> "Expression":
        """Apply a rule to every part, innermost first."""
        if isinstance(self, Call):
            return rule(Call(self.function, tuple(part.rewrite(rule) for part in self.arguments)))
        return rule(self)

    def substitute(self, values: Mapping[str, "Expression"]) -> "Expression":
        """Put expressions for the free names."""
        match self:
            case Name(name):
                return values.get(name, self)
            case Call(function, (term, *rest)) if function in BINDERS:
                bound, outer = rest[: BINDERS[function]], rest[BINDERS[function] :]
                inner = {name: values[name] for name in term.names if name in values}
                own = [name for part in bound for name in part.names]
                arriving = [inner[name].names for name in inner if name not in own]
                taken = (term.names - {*own}).union(*arriving)
                for name in own:
                    # A bound name gives way, so that it captures no name that is put in.
                    unused = name
                    while unused in taken:
                        unused += "'"
                    inner[name] = Name(unused)
                moved = (part.substitute(values) for part in outer)
                return Call(
                    function, (term.substitute(inner), *map(inner.__getitem__, own), *moved)
                )
            case Call(function, arguments):
                return Call(function, tuple(part.substitute(values) for part in arguments))
        return self


@dataclass(frozen=True)
class Number(Expression):
    value: Fraction


@dataclass(frozen=True)
class Name(Expression):
    """A parameter, a computed value, or a sum's index, which ends in # and a number."""

    name: str


@dataclass(frozen=True)
class Call(Expression):
    """An operator (+ - * / ^ neg), a function, or a constant (e, pi, inf) with no argument.

    `log` is parsed as `ln`, and `min` and `max` have two arguments.
    """

    function: str
    arguments: tuple[Expression, ...] = ()


def number(value: Fraction | int) -> Number:
    return Number(Fraction(value))


def call(function: str, *arguments: Operand) -> Call:
    return Call(function, tuple(a if isinstance(a, Expression) else number(a) for a in arguments))


ZERO: Expression = number(0)
ONE: Expression = number(1)
E, PI, INF = Call("e"), Call("pi"), Call("inf")


@dataclass(frozen=True)
class Relation:
    """One comparison: <=, <, >=, >, == or !=."""

    left: Expression
    operator: str
    right: Expression

    def __str__(self) -> str:
        return f"{self.left} {self.operator} {self.right}"

    def walk(self) -> Iterator[Expression]:
        yield from self.left.walk()
        yield from self.right.walk()

    @property
    def names(self) -> frozenset[str]:
        return self.left.names | self.right.names

    @property
    def sums(self) -> list[Call]:
        return self.left.sums + self.right.sums

    @property
    def terms(self) -> list[Call]:
        return self.left.terms + self.right.terms

    @property
    def bracketed(self) -> str:
        return f"{self.left.bracketed} {self.operator} {self.right.bracketed}"

    def replaced(self, parts: Mapping[Expression, Expression]) -> "Relation":
        """Put other formulas for whole parts, the outermost first."""

        def within(part: Expression) -> Expression:
            if part in parts or not isinstance(part, Call):
                return parts.get(part, part)
            return Call(part.function, tuple(map(within, part.arguments)))

        return Relation(within(self.left), self.operator, within(self.right))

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

    def rewrite(self, rule: Callable[[Expression], Expression]) -> "Relation":
        return Relation(self.left.rewrite(rule), self.operator, self.right.rewrite(rule))

    def substitute(self, values: Mapping[str, Expression]) -> "Relation":
        return Relation(self.left.substitute(values), self.operator, self.right.substitute(values))


def chained(operator: str, parts: Sequence[Expression]) -> Expression:
    """Their sum or product. A long one is grouped, so that it stays shallow."""
    if len(parts) > _FLAT:
        groups = [chained(operator, parts[i : i + _FLAT]) for i in range(0, len(parts), _FLAT)]
        return chained(operator, groups)
    if not parts:
        return ZERO if operator == "+" else ONE
    return reduce(lambda x, y: Call(operator, (x, y)), parts)


def signed_chain(operator: str, signs: Sequence[str], parts: Sequence[Expression]) -> Expression:
    """A sum with + and −, or a product with * and /. The first sign is not read."""
    if len(parts) > _FLAT * 2:
        inverse = {"-": Expression.__neg__, "/": ONE.__truediv__}
        pairs = zip(signs[1:], parts[1:], strict=True)
        return chained(
            operator, [parts[0], *(inverse[s](p) if s in inverse else p for s, p in pairs)]
        )
    value = parts[0]
    for sign, part in zip(signs[1:], parts[1:], strict=True):
        value = Call(str(sign), (value, part))
    return value


def _written(expression: Expression, context: float, *, fully: bool = False) -> str:
    def part(inner: Expression, binding: float = 0) -> str:
        return _written(inner, binding, fully=fully)

    binding: float = _TIGHTEST
    text = ""
    match expression:
        case Number(value):
            text = _numeral(value)
            binding = _BINDING["/"] if "/" in text or value < 0 else _TIGHTEST
        case Name(name):
            text = name.partition("#")[0]
        case Call("neg", (operand,)):
            binding, text = _BINDING["neg"], f"-{part(operand, _TIGHTEST if fully else 3)}"
        case Call(function, (left, right)) if function in _BINDING:
            binding = _BINDING[function]
            sign = f" {function} " if function in "+-" else function
            # A term of a sum needs no brackets to show where its quotient ends.
            after = binding + (0.5 if function in "+-" else 1)
            text = part(left, binding + (function == "^")) + sign + part(right, after)
        case Call("recurrence", (_, _, sequence, _, index, _)):
            text = part(Call(f"{sequence}_", (index,)))
        case Call(function, (index,)) if function.endswith("_"):
            text = function + (part(index) if len(part(index)) == 1 else f"{{{part(index)}}}")
        case Call(function, arguments):
            name = "theta" if function == AT_RADIUS else function
            text = f"{name}({', '.join(map(part, arguments))})" if arguments else name
    is_quotient = isinstance(expression, Call) and expression.function == "/"
    is_doubtful = fully and context == binding == _BINDING["/"] and (is_quotient or "/" in text)
    return f"({text})" if binding < context or is_doubtful else text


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
