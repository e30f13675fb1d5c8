"""Try a claim on instances of its unknowns, and look for a proof."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from random import Random

from properties.claims.claim import Claim, Context
from properties.claims.numbers.explicit import MANY_PARAMETERS, Audit
from properties.claims.numbers.hidden import audit_of
from properties.claims.numbers.judge import Counterexample
from properties.claims.proofs.proving import Proving
from properties.claims.unknowns import functions, laws, sequences
from properties.claims.unknowns.instance import Instance
from properties.claims.unknowns.plans import FIRST_CASES, Plan, instances
from properties.core.results import Result, Verdict
from properties.core.text import counted
from properties.logic.symbols import LAWS
from properties.logic.terms import INFINITIES
from properties.models.points import Constants, as_constants
from properties.models.sampling import extreme_point
from properties.reader.quantifiers import indices_in
from properties.tactics.context import OutOfTime, check_time, time_limit

CASES = 40
"""How many instances are searched after the search for a proof."""
SEARCH_SECONDS = 8
"""CPU time for each round of the search."""
MOST_CONTINUATIONS = 25
_JOINED = 3
"""Of so many draws of a function's values, one must be joined to show that there is a function."""
FEW_POINTS = 10
"""So few do not support a claim on any number of random variables, of which only 3 were tried."""
ITERATED = (5, 10, 20, 40, 80, 160, 300)
"""The lengths to which a recursive inequality is followed at equality."""


def admitting(instance: Instance, audit: Audit) -> Audit:
    """The audit, which now refutes only by terms that can be continued."""
    missed = 0

    def is_admitted(point: Constants) -> bool:
        nonlocal missed
        defined = {name: formula.substitute(point) for name, formula in audit.defined.items()}
        found = missed < MOST_CONTINUATIONS and instance.continues({**point, **defined})
        missed += not found
        return found

    audit.judge.is_admitted = is_admitted
    return audit


class InstanceSearch:
    def __init__(self, claim: Claim, context: Context) -> None:
        self.claim, self.context = claim, context
        self.audits: list[tuple[Instance, Audit]] = []
        self._instances = instances(claim)
        self._seconds = SEARCH_SECONDS * max(1, context.effort)

    def refutation(self, cases: int) -> Result | None:
        return self._among(islice(self._instances, cases))

    def _among(self, candidates: Iterable[Instance]) -> Result | None:
        with suppress(OutOfTime), time_limit(self._seconds):
            for instance in candidates:
                is_long = len(instance.claim.parameters) > MANY_PARAMETERS + 3
                is_formula = "sequences" in instance.saved
                effort = self.context.effort * (0.2 if is_long or is_formula else 1)
                audit = admitting(
                    instance, audit_of(instance.claim, replace(self.context, effort=effort))
                )
                self.audits.append((instance, audit))
                has_curves = is_formula or bool(self.claim.hidden)
                if found := audit.searched(closely=not is_long, curves=has_curves):
                    return described(instance, audit, found)
                check_time()
        return None

    def by_adjusting(self) -> Result | None:
        """Search over the centre, the width and the height of each function's shape."""
        if not functions.function_names(self.claim):
            return None
        return self._among(islice(instances(self.claim, is_adjustable=True), CASES // 2))

    def by_interpolation(self) -> Result | None:
        """Search over each function's values at the points where the claim takes it.

        Values that fail, and that no line may join, say nothing for the claim or against it.
        """
        sizes = (
            sequences.short_sizes(self.claim)[:3] if functions.function_names(self.claim) else []
        )
        with suppress(OutOfTime), time_limit(self._seconds / 2):
            for own in sizes:
                check_time()
                with suppress(ArithmeticError):
                    instance = Plan(sizes=own, interpolated=True).instance(self.claim)
                    audit = admitting(instance, audit_of(instance.claim, self.context))
                    if found := audit.searched(closely=True, curves=False):
                        return described(instance, audit, found)
                    points = map(as_constants, audit.points[:_JOINED])
                    if not audit.judge.doubtful and any(map(audit.judge.is_admitted, points)):
                        self.audits.append((instance, audit))
        return None

    def by_iteration(self) -> Result | None:
        """Make each term as large, or as small, as the terms before it allow."""
        claim, names = self.claim, sequences.size_names(self.claim)
        is_recursive = any(
            len({index for _, index in indices_in(term)}) > 1 for term in claim.general
        )
        points = [audit.points[:2] for instance, audit in self.audits if not instance.saved]
        for length in ITERATED if is_recursive and not claim.hidden else ():
            with suppress(ArithmeticError):
                instance = Plan(sizes=dict.fromkeys(names, Fraction(length))).instance(claim)
                if instance.claim.general:
                    return None
                audit = admitting(
                    instance, Audit(instance.claim, self.context, instance.claim.parameters)
                )
                for start in [point for some in points[:3] for point in some] or [{}]:
                    for upwards in (True, False):
                        given = {
                            n: x
                            for n, x in start.items()
                            if n in claim.parameters and n not in names
                        }
                        try:
                            if point := extreme_point(audit.domain, given, upwards, Random(0)):
                                audit.judge.examine(as_constants(point))
                        except Counterexample as found:
                            return described(instance, audit, audit.refuted(found.point))
                self.audits += [(instance, audit)] * bool(audit.judge.doubtful)
        return None

    @property
    def is_sound(self) -> bool:
        """Whether the assumptions can be met, and no side was seen to lack a value."""
        audits = [audit for _, audit in self.audits]
        return any(a.is_inhabited() for a in audits) and not any(
            a.judge.undefined or a.judge.doubtful for a in audits
        )

    def evidence(self) -> Result:
        claim, audits = self.claim, [audit for _, audit in self.audits]
        for instance, audit in (pair for pair in self.audits if pair[1].judge.undefined):
            return described(instance, audit, audit.undefined())
        for audit in (audit for audit in audits if audit.judge.doubtful):
            assert audit.judge.doubtful
            reason = (
                f"it fails {audit.at(audit.judge.doubtful).removesuffix(': ')}, but no endless "
                "sequence was found that starts so and meets the conditions. If the sequence "
                "ends, give its conditions a last index"
            )
            return claim.result(Verdict.UNDECIDED, reason)
        is_about_infinity = not {*INFINITIES}.isdisjoint(claim.relation.parts)
        if is_about_infinity and not any(term.calls(*LAWS) for term in claim.general):
            reason = "no proof was found, and the plain instances that were tried cannot test it"
            return claim.result(Verdict.UNDECIDED, reason)
        tested = [audit for audit in audits if audit.is_tested]
        if not tested:
            reason = "no instance was found that meets the assumptions"
            if any(audit.is_inhabited() for audit in audits):
                reason = "no proof was found, and the arithmetic could not settle its instances"
            return claim.result(Verdict.UNDECIDED, reason)
        if laws.leaves_out_dependence(claim):
            reason = "no proof was found, and few of the joint laws that it allows were tried"
            return claim.result(Verdict.UNDECIDED, reason)
        if all(instance.is_narrow for instance, audit in self.audits if audit.is_tested):
            reason = "no proof was found, and only a few plain instances could be tried"
            return claim.result(Verdict.UNDECIDED, reason)
        for instance, audit in self.audits:
            if "sequences" in instance.saved and (shrinking := audit.shrinking()):
                return described(instance, audit, shrinking)
        held = sum(audit.judge.held for audit in tested)
        lengths = sequences.size_names(claim) if laws.has_randomness(claim) else []
        if held < FEW_POINTS and any(claim.parameters[name].high is None for name in lengths):
            reason = "no proof was found, and it could be tried only on the shortest sequences"
            return claim.result(Verdict.UNDECIDED, reason)
        kinds = [
            "the laws that it names, or else laws with at most 4 outcomes"
        ] * laws.has_randomness(claim)
        kinds += ["plain functions"] * bool(functions.function_names(claim))
        kinds += ["short sequences with free terms, and long ones with plain formulas"] * bool(
            sequences.stems_of(claim)
        )
        tried = f"{counted(held, 'point')}, for {' and for '.join(kinds)}"
        evidence = f"no proof was found; it held at {tried}"
        return claim.result(Verdict.SUPPORTED, evidence, points=held)


def audit_claim(claim: Claim, context: Context, *, proves: bool) -> Result:
    search, proving = InstanceSearch(claim, context), Proving(claim, context)
    if found := search.refutation(1):
        return found
    proof = proving.proof(thorough=False) if proves else None
    if proof and not search.is_sound and (found := search.refutation(FIRST_CASES)):
        return found
    if not (proof and search.is_sound):
        if found := search.refutation(2 * FIRST_CASES) or search.by_iteration():
            return found
        proof = proof or (proving.proof(thorough=True) if proves else None)
    if not (proof and search.is_sound) and (
        found := search.refutation(CASES if proves else CASES // 4)
        or search.by_interpolation()
        or (search.by_adjusting() if proves else None)
    ):
        return found
    return proof.result(claim, context) if proof and search.is_sound else search.evidence()


def described(instance: Instance, audit: Audit, result: Result) -> Result:
    """The result on an instance, as one on the claim."""
    witness, evidence = result.witness, result.evidence
    point = audit.read(witness, "values") if witness and "values" in witness else {}
    whole = {
        **point,
        **{name: formula.substitute(point) for name, formula in audit.defined.items()},
    }
    words: list[str] = []
    for describe in instance.words:
        with suppress(ArithmeticError, KeyError):
            words += filter(None, [describe(whole)])
    if point and instance.own:
        evidence = audit.at(point, instance.own) + audit.compared(point)
    evidence = f"with {'; '.join(words)}, {evidence}" if words else evidence
    return replace(result, evidence=evidence, witness=witness and witness | instance.saved)
