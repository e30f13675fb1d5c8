"""List the instances of a claim's unknowns, the smallest first, or make that of a witness."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction

from properties.claims.claim import Claim
from properties.claims.unknowns import functions, laws, sequences, small_values
from properties.claims.unknowns.instance import Instance
from properties.claims.unknowns.interpolation import with_free_values
from properties.claims.unknowns.long_family import with_long_family
from properties.core.errors import InputError
from properties.core.results import Json
from properties.logic.terms import APPLICATIONS, Lambda, Term
from properties.logic.text import parse
from properties.models.exact import rational
from properties.models.polynomials import Unsupported
from properties.reader.quantifiers import indices_in

FIRST_CASES = 3
"""So many short instances come before the long ones, and before the search for a proof."""


def has_unknowns(claim: Claim) -> bool:
    return bool(claim.general) or _has_values_of_unknowns(claim)


def _has_values_of_unknowns(claim: Claim) -> bool:
    return any(term.calls(*APPLICATIONS, "E") for term in sequences.terms_of(claim))


@dataclass(frozen=True)
class Plan:
    """How to make one instance. A witness holds the same."""

    functions: Mapping[str, Term] = field(default_factory=dict)
    sizes: Mapping[str, Fraction] | None = None
    """The lengths, if each term of a sequence gets a value of its own."""
    formulas: Mapping[str, Term] = field(default_factory=dict)
    atoms: int = 2
    coupled: bool = False
    long: str = ""
    """For a random sequence of any length: whether its terms are `independent` or `equal`."""
    extreme: bool = False
    interpolated: bool = False
    """Whether each value of a function is free, in place of a formula for it."""

    def instance(self, claim: Claim) -> Instance:
        """Raises ArithmeticError if the claim has no such instance.

        Conditions on all values of a number may be left in it.
        """
        # The parameters of a law are put under binders, which must not capture them.
        taken = frozenset(claim.parameters)

        def renamed(part: Term) -> Term:
            return part.apart_from(taken) if isinstance(part, Lambda) else part

        found = Instance(claim).changed(lambda term: term.rewrite(renamed))
        found = functions.with_functions(found, self.functions)
        if self.sizes is None:
            found = sequences.with_formulas(found, self.formulas)
        else:
            found = sequences.with_terms(found, self.sizes)
        if self.long:
            found = with_long_family(found, self.long == "independent", self.extreme)
        else:
            found = laws.with_atoms(found, self.atoms, self.coupled)
        if self.interpolated:
            found = with_free_values(found)
        if _has_values_of_unknowns(found.claim):
            raise Unsupported
        # With one term, a sum, a maximum and independence all say nothing.
        sizes = self.sizes or {}
        is_single = any(size <= 1 and 2 in claim.parameters[name] for name, size in sizes.items())
        return replace(found, is_narrow=found.is_narrow or is_single)


def _plans(claim: Claim, is_adjustable: bool) -> Iterator[Plan]:
    """Each kind of unknown grows in turn, so that a limit on the cases leaves none untried."""
    is_random, sizes = laws.has_randomness(claim), sequences.short_sizes(claim)[:12]
    is_family = any(indices_in(term) for term in sequences.terms_of(claim))
    laws_to_try = (
        [(2, False), (2, True), (3, False), (4, False), (1, False)] if is_random else [(2, False)]
    )
    shapes = [
        Plan(sizes=own, atoms=atoms, coupled=coupled)
        for atoms, coupled in laws_to_try
        for own in sizes[: 12 if atoms == 2 and not is_random else 3]
    ]
    formulas = list(sequences.formula_choices(claim)) if is_family else []
    kinds = ("independent", "equal") if is_random and is_family else ()
    long = [
        Plan(formulas=own, long=kind, extreme=x)
        for own in formulas[:3]
        for x in (True, False)
        for kind in kinds
    ]
    long += [Plan(formulas=own) for own in formulas if own]
    shapes = [*shapes[:FIRST_CASES], *long, *shapes[FIRST_CASES:]]
    options = list(functions.choices(claim, is_adjustable=is_adjustable))
    ranked = sorted(
        ((a + b, shape, own) for a, shape in enumerate(shapes) for b, own in enumerate(options)),
        key=lambda x: x[0],
    )
    return (replace(shape, functions=own) for _, shape, own in ranked)


def instances(claim: Claim, *, is_adjustable: bool = False) -> Iterator[Instance]:
    """If `is_adjustable`, each function has a centre, a width and a height to search over."""
    seen = set()
    for plan in _plans(claim, is_adjustable):
        with suppress(ArithmeticError):
            found = plan.instance(claim)
            if (key := sequences.terms_of(found.claim)) not in seen:
                seen.add(key)
                if not found.claim.general:
                    yield found
                elif plan.atoms <= 2:
                    yield from small_values.instances(found)


def instance_of(claim: Claim, witness: Json) -> Instance | None:
    """The instance that a witness names, if it meets the assumptions."""

    def saved(key: str, wanted: list[str]) -> dict[str, Term]:
        texts = witness.get(key, {})
        if not isinstance(texts, Mapping) or not texts.keys() >= {*wanted}:
            raise InputError(f"the witness needs {key} for {', '.join(wanted)}")
        try:
            return {name: parse(str(texts[name])) for name in wanted}
        except ValueError as error:
            raise InputError(f"the witness's {key} cannot be read: {error}") from None

    law = witness.get("law", {})
    if not isinstance(law, Mapping) or law.get("atoms", 2) not in range(1, 9):
        raise InputError('the witness\'s "law" needs 1 to 8 "atoms"')
    names = [name + prime for name in functions.function_names(claim) for prime in ("", "'")]
    is_interpolated = bool(witness.get("interpolated"))
    plan = Plan(
        saved("functions", [] if is_interpolated else names),
        None,
        {},
        int(law.get("atoms", 2)),
        bool(law.get("coupled")),
        str(law.get("long", "")),
        bool(law.get("extreme")),
        is_interpolated,
    )
    if "sequences" in witness or plan.long:
        plan = replace(plan, formulas=saved("sequences", sequences.stems_of(claim)))
    else:
        values = saved(
            "direction" if "direction" in witness else "values", sequences.size_names(claim)
        )
        plan = replace(
            plan, sizes={name: rational(value) or Fraction(0) for name, value in values.items()}
        )
    with suppress(ArithmeticError, KeyError):
        found = plan.instance(claim)
        if not found.claim.general:
            return found
        values = saved("values", small_values.names_in(found.claim))
        return small_values.with_values(
            found, {name: rational(value) or Fraction(0) for name, value in values.items()}
        )
    return None
