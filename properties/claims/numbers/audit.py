"""The auditor of claims over numbers."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from random import Random

from properties.claims.claim import Claim, Context
from properties.models.domains import Domain
from properties.claims.numbers import sequences
from properties.claims.numbers.explicit import MANY_PARAMETERS, Audit
from properties.claims.numbers.hidden import OrderAudit
from properties.claims.numbers.judge import Counterexample
from properties.claims.orders.directions import VARIABLE
from properties.claims.proofs.prover import Prover
from properties.models.sampling import samples
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict
from properties.models.exact import rational
from properties.logic.terms import Term
from properties.reader.syntax import parse_formula

FIRST_LENGTHS, LENGTHS = 3, 12
"""How many lengths of free sequences are searched before the search for a proof, and in all."""


def validate(claim: Claim) -> None:
    """Refuse assumptions that nothing satisfies, since they make any statement true."""
    domain = Domain(claim.parameters, tuple(a for a in claim.assumptions if not a.entries))
    if not domain.side_conditions:
        return
    reduced, _ = domain.definitions()
    is_empty = any(span.is_empty for span in reduced.parameters.values())
    points = samples(reduced.parameters, reduced.assumptions, Random(0), patience=40)
    if (is_empty or next(points, None) is None) and Prover().is_empty(reduced):
        ranges = Domain(claim.parameters).describe()
        assumed = " and ".join(map(str, domain.side_conditions))
        scope = f" with {ranges}" if ranges else ""
        raise InputError(f"{claim.place}, assume: nothing satisfies {assumed}{scope}")


def audit_claim(claim: Claim, context: Context) -> Result:
    if sequences.has_sequences(claim):
        return _with_sequences(claim, context, proves=True)
    audit = audit_of(claim, context)
    try:
        return audit.verdict()
    except Counterexample as found:
        return audit.refuted(audit.judge.simplified(found.point))


def search_claim(claim: Claim, context: Context) -> Result:
    """Look for a counterexample, and for no proof."""
    if sequences.has_sequences(claim):
        return _with_sequences(claim, context, proves=False)
    audit = audit_of(claim, context)
    if refutation := audit.searched(closely=True):
        return refutation
    if audit.judge.undefined or not audit.is_inhabited():
        return audit.undefined() if audit.judge.undefined else audit.nothing_evaluated()
    return claim.result(Verdict.SUPPORTED, "a short search found no counterexample")


def replay(claim: Claim, witness: Json, context: Context) -> Result:
    """Check a saved counterexample again, with no search."""
    if sequences.has_sequences(claim):
        return _replay_sequences(claim, witness, context)
    audit = audit_of(claim, context)
    if "direction" not in witness:
        return audit.refuted(audit.read(witness, "values"))
    with suppress(Counterexample):
        if refutation := audit.along(audit.read(witness, "direction", (VARIABLE,))):
            return refutation
    return claim.result(Verdict.UNDECIDED, "no failure could be confirmed in the saved direction")


def audit_of(claim: Claim, context: Context) -> Audit:
    return (OrderAudit if claim.hidden else Audit)(claim, context)


def _with_sequences(claim: Claim, context: Context, *, proves: bool) -> Result:
    audits: list[Audit] = []

    def cases() -> Iterator[tuple[dict[str, Term], Claim] | None]:
        """None stands for the moment at which to look for a proof."""
        short = [(dict[str, Term](), c) for c in sequences.short_cases(claim, LENGTHS)]
        yield from (*short[:FIRST_LENGTHS], None)
        yield from sequences.formula_cases(claim)
        yield from short[FIRST_LENGTHS:]

    def is_sound() -> bool:
        is_inhabited = any(audit.is_inhabited() for audit in audits)
        return is_inhabited and not any(audit.judge.undefined for audit in audits)

    whole, proof = audit_of(claim, context), None
    for case in cases():
        if case is None:
            proof = whole.any_proof() if proves else None
        else:
            formulas, instance = case
            is_long = len(instance.parameters) > MANY_PARAMETERS
            share = 0.2 if is_long or formulas else 1
            audits.append(
                audit := audit_of(instance, replace(context, effort=context.effort * share))
            )
            curves = bool(formulas or claim.hidden)
            if refutation := audit.searched(closely=not is_long, curves=curves):
                return _with_formulas(refutation, formulas)
        if proof and is_sound():
            return whole.proved(proof)
    for audit in (audit for audit in audits if audit.judge.undefined):
        return audit.undefined()
    if not (held := sum(audit.judge.held for audit in audits)):
        return claim.result(Verdict.UNDECIDED, "no sequence was found on which to judge it")
    evidence = (
        f"no proof was found; it held at {held:,} points, for short sequences with free "
        "terms, and for long ones with plain formulas"
    )
    return claim.result(Verdict.SUPPORTED, evidence, points=held)


def _with_formulas(result: Result, formulas: Mapping[str, Term]) -> Result:
    if not formulas or not result.witness:
        return result
    listed = ", ".join(f"{stem}_i = {formula}" for stem, formula in formulas.items())
    witness = result.witness | {"sequences": {stem: str(f) for stem, f in formulas.items()}}
    return replace(result, evidence=f"with {listed}, {result.evidence}", witness=witness)


def _replay_sequences(claim: Claim, witness: Json, context: Context) -> Result:
    def saved(key: str, wanted: list[str], names: list[str]) -> dict[str, Term]:
        texts = witness.get(key)
        if not isinstance(texts, Mapping) or not texts.keys() >= {*wanted}:
            raise InputError(f"the witness needs {key} for {', '.join(wanted)}")
        return {n: parse_formula(str(texts[n]), names, f"the witness's {n}") for n in wanted}

    formulas, names = {}, sequences.size_names(claim)
    if "sequences" in witness:
        formulas = saved("sequences", sequences.stems_of(claim), [sequences.INDEX.name, *names])
        case = sequences.with_formulas(claim, formulas)
    else:
        values = saved("direction" if "direction" in witness else "values", names, [])
        sizes = {name: x for name, value in values.items() if (x := rational(value)) is not None}
        case = sequences.with_terms(claim, sizes)
    if case is None:
        return claim.result(Verdict.UNDECIDED, "the saved sequences do not meet the assumptions")
    return _with_formulas(replay(case, witness, context), formulas)
