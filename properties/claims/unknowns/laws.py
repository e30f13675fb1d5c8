"""Give the random variables of a claim a joint law with few atoms, or their named laws."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from properties.claims.claim import Claim
from properties.claims.unknowns.instance import Instance
from properties.claims.unknowns.sequences import terms_of
from properties.logic.ranges import PROBABILITY, Range
from properties.logic.symbols import LAWS, SYMBOLS
from properties.logic.terms import (
    ONE,
    OUTCOME,
    ZERO,
    Call,
    Lambda,
    Name,
    Term,
    call,
    chained,
    conjunction,
    number,
    unused,
)
from properties.logic.text import random_names
from properties.models import laws
from properties.models.exact import enclose, rational, show
from properties.models.points import Constants
from properties.models.polynomials import Unsupported

_MOST_OUTCOMES = 64
_STRUCTURE = (*LAWS, "independent", "identical", "converges")


def value_of(name: str) -> Term:
    return call("apply", Name(name), Name(OUTCOME))


@dataclass(frozen=True)
class _Block:
    """Variables that are drawn together, and independently of all others."""

    names: Sequence[str]
    atoms: Sequence[tuple[Term, Sequence[Term]]] = ()
    """The mass of each, with the value of each variable there."""
    law: Call | None = None
    """Or else the named law of one variable, which they all equal."""

    def at(self, term: Term, values: Sequence[Term]) -> Term:
        return term.replaced(dict(zip(map(value_of, self.names), values, strict=True)))

    def described(self, point: Constants) -> str:
        if self.law:
            return f"{' = '.join(self.names)}" if len(self.names) > 1 else ""
        masses = defaultdict[tuple[Term, ...], list[Term]](list)
        for mass, values in self.atoms:
            exact = (value.substitute(point) for value in values)
            masses[tuple(x if (r := rational(x)) is None else number(r) for x in exact)].append(
                mass
            )
        rows = []
        for values, own in masses.items():
            pairs = zip(self.names, values, strict=True)
            row = " and ".join(f"{name} = {show(enclose(value, point))}" for name, value in pairs)
            chance = show(enclose(chained("+", own), point))
            rows.append(f"{row} with probability {chance}" if len(masses) > 1 else f"{row} always")
        return ", or ".join(rows)


def has_randomness(claim: Claim) -> bool:
    return any(term.calls("E") or random_names(term) for term in terms_of(claim))


def leaves_out_dependence(claim: Claim) -> bool:
    """Whether a mean depends on how two variables are coupled, and hardly a coupling is tried."""
    facts = [fact for fact in claim.general if isinstance(fact, Call)]
    groups = [{*random_names(fact)} for fact in facts if fact.function == "independent"]
    apart = {random_names(fact)[0] for fact in facts if fact.function in LAWS}.union(*groups)
    joint = (apart.intersection(random_names(mean)) for mean in claim.relation.calls("E"))
    return any(len(names) > 1 and not any(names <= group for group in groups) for names in joint)


def with_atoms(instance: Instance, atoms: int, coupled: bool) -> Instance:
    """Each block of variables has so many atoms. If `coupled`, two named laws are dependent."""
    claim = instance.claim
    if not has_randomness(claim):
        return instance
    blocks, ranges = _blocks(claim, atoms, coupled)

    def plain(term: Term) -> Term:
        term = term.with_parts(map(plain, term.parts))
        if not (
            isinstance(term, Call)
            and term.function in ("E", "all")
            and term.binder.variables == (OUTCOME,)
        ):
            return term
        body = term.binder.body
        used = [block for block in blocks if body.names & {*block.names}]
        if atoms ** len(used) > _MOST_OUTCOMES:
            raise Unsupported
        # A named law comes first, while its event can still be seen.
        return _over(used, body, claim) if term.function == "E" else _at_every_atom(used, body)

    kept = [term for term in claim.general if not term.calls(*_STRUCTURE)]
    named = [law for law in claim.general if isinstance(law, Call) and law.function in LAWS]
    kept += [SYMBOLS[law.function].domain(*law.parts) for law in named]
    found = (
        replace(instance, claim=replace(claim, general=tuple(kept)))
        .given((), ranges)
        .changed(plain)
    )
    if any(OUTCOME in term.names or random_names(term) for term in terms_of(found.claim)):
        raise Unsupported
    values = [name for name, span in ranges.items() if span == Range()]
    words = [block.described for block in blocks]
    saved = instance.saved | {
        "law": instance.saved.get("law", {}) | {"atoms": atoms, "coupled": coupled}
    }
    return replace(
        found.solved(values),
        saved=saved,
        words=(*instance.words, *words),
        own=instance.own.union(ranges),
    )


def _over(blocks: Sequence[_Block], body: Term, claim: Claim) -> Term:
    if not blocks:
        return body
    *inner, block = sorted(blocks, key=lambda b: b.law is None)
    if block.law is None:
        return chained(
            "+",
            [mass * _over(inner, block.at(body, values), claim) for mass, values in block.atoms],
        )
    x = Name(unused("x", body.names))
    rest = _over(inner, block.at(body, [x] * len(block.names)), claim)
    return laws.mean(block.law, Lambda((x.name,), rest), claim.domain)


def _at_every_atom(blocks: Sequence[_Block], proposition: Term) -> Term:
    options = []
    for block in blocks:
        if block.law and (block.law.function, block.law.parts[1]) != ("Binomial", ONE):
            raise Unsupported
        options.append(
            [[x] * len(block.names) for x in (ZERO, ONE)]
            if block.law
            else [v for _, v in block.atoms]
        )
    found = []
    for outcome in product(*options):
        each = proposition
        for block, values in zip(blocks, outcome, strict=True):
            each = block.at(each, values)
        found.append(each)
    return conjunction(*found)


def _blocks(claim: Claim, atoms: int, coupled: bool) -> tuple[list[_Block], dict[str, Range]]:
    """Variables stay together unless an assumption or a named law parts them."""
    facts = [
        part for part in claim.general if isinstance(part, Call) and part.calls(*_STRUCTURE[:-1])
    ]
    if any(fact.function not in _STRUCTURE for fact in facts):
        raise Unsupported
    named = {random_names(fact)[0]: fact for fact in facts if fact.function in LAWS}
    apart = {
        name for fact in facts if fact.function == "independent" for name in random_names(fact)
    }
    pairs = [
        [random_names(part)[0] for part in fact.parts]
        for fact in facts
        if fact.function == "identical"
    ]
    classes: list[set[str]] = []
    for pair in map(set, pairs):
        joined = pair.union(*(same for same in classes if same & pair))
        classes = [*(same for same in classes if not same & pair), joined]
    firsts = [min(same & named.keys() or same) for same in classes]
    pairs = [
        [first, other]
        for first, same in zip(firsts, classes, strict=True)
        for other in sorted(same - {first})
    ]
    copies = {other: first for first, other in pairs}
    names = random_names(*terms_of(claim))
    if len(named) < sum(fact.function in LAWS for fact in facts) or not apart >= {
        *copies,
        *copies.values(),
    }:
        raise Unsupported
    for first, other in pairs:
        if first in named:
            own = named.setdefault(other, named[first])
            if (own.function, own.parts[1:]) != (named[first].function, named[first].parts[1:]):
                raise Unsupported
        elif other in named:
            raise Unsupported
    blocks, ranges, taken = list[_Block](), dict[str, Range](), {*claim.parameters, *names}
    coins = {
        name: law.parts[2]
        for name, law in named.items()
        if coupled and name not in apart and (law.function, law.parts[1]) == ("Binomial", ONE)
    }
    # An assumption on every outcome would be asked of the atoms with no mass too.
    if len(coins) != 2 or any(term.calls("all") for term in claim.general):
        coins = {}
    else:
        ranges[overlap := unused("overlap", taken)] = Range(0, 1)
        blocks.append(_two_coins(coins, Name(overlap)))
    for name, law in named.items():
        if name in coins:
            continue
        twin = next(
            (
                b
                for b in blocks
                if coupled
                and b.law
                and (b.law.function, b.law.parts[1:]) == (law.function, law.parts[1:])
                and not {name, *b.names} & apart
            ),
            None,
        )
        blocks = [b for b in blocks if b is not twin] + [
            _Block([*(twin.names if twin else ()), name], law=law)
        ]
    groups = [[name] for name in names if name in apart and name not in named]
    if rest := [name for name in names if name not in apart and name not in named]:
        groups = (
            [groups[0] + rest, *groups[1:]]
            if coupled and groups and not copies
            else [*groups, rest]
        )
    is_event = {
        name
        for name in names
        if call("all", Lambda((OUTCOME,), call("==", value_of(name) * (1 - value_of(name)), 0)))
        in claim.general
    }

    def parameter(stem: str, span: Range) -> Term:
        ranges[name := unused(stem, taken)] = span
        return Name(name)

    for group in groups:
        stems, left, rows = [copies.get(name, name) for name in group], ONE, []
        for atom in range(1, atoms + 1):
            share = parameter(f"p_{stems[0]}_{atom}", PROBABILITY) if atom < atoms else ONE
            spans = [Range(0, 1, integer=True) if name in is_event else Range() for name in group]
            rows.append(
                (
                    share if left == ONE else left if share == ONE else left * share,
                    [parameter(f"{n}_at_{atom}", s) for n, s in zip(stems, spans, strict=True)],
                )
            )
            left = 1 - share if left == ONE else left * (1 - share)
        blocks.append(_Block(group, rows))
    return blocks, ranges


def _two_coins(chances: Mapping[str, Term], overlap: Term) -> _Block:
    """Any joint law. As `overlap` goes from 0 to 1, both are 1 from least often to most often."""
    p, q = chances.values()
    both = (1 - overlap) * call("max", 0, p + q - 1) + overlap * call("min", p, q)
    masses = (both, p - both, q - both, 1 - p - q + both)
    return _Block([*chances], [*zip(masses, product((ONE, ZERO), repeat=2), strict=True)])
