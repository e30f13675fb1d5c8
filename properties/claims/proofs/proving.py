"""Look for a proof of a claim. Only a certificate that the kernel accepts gives `proved`."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

from properties.claims.claim import Claim, Context
from properties.claims.orders.allowance import allowance
from properties.claims.proofs.explanation import numbered, summary
from properties.core.results import Json, Result, Verdict
from properties.kernel import certificates, solver
from properties.kernel.theorems import Rejected, Theorem
from properties.logic.calculus import defined
from properties.logic.problems import as_proposition
from properties.logic.terms import INFINITIES, Name, Relation, Term, call, conjuncts
from properties.tactics import context as tactics
from properties.tactics import sizes
from properties.tactics.numeric import ignore
from properties.tactics.prover import Prover
from properties.tactics.pruning import pruned

BRIEF_SECONDS, THOROUGH_SECONDS = 6, 20
"""CPU time for the two searches for a proof. The search for a counterexample has the rest."""
PRUNING_SECONDS = 1


@dataclass(frozen=True)
class Proof:
    """A certificate that the kernel has accepted, and the theorem of each of its lines."""

    certificate: Json
    theorems: Sequence[Theorem]
    assumed: Sequence[Term]

    def result(self, claim: Claim, context: Context, scope: str = "") -> Result:
        details: Json = {"proof": numbered(self.theorems, self.assumed)}
        if context.keeps_proofs:
            details |= {"certificates": [self.certificate], "smtlib": self._scripts}
        evidence = summary(self.theorems) + (f", for {scope}" if scope else "")
        return claim.result(Verdict.PROVED, evidence, **details)

    @property
    def _scripts(self) -> list[str]:
        """What z3 was asked, for another solver to confirm."""
        scripts = []
        for goal, premises, method, _ in (
            t.arguments for t in self.theorems if t.rule == "arithmetic"
        ):
            facts = [premise.conclusion for premise in premises]
            if not {*conjuncts(goal)} <= {part for fact in facts for part in conjuncts(fact)}:
                text = solver.script(goal, facts, method, translation := solver.Translation())
                meanings = "".join(
                    f"; v{n} is {term}\n" for n, term in enumerate(translation.unknowns)
                )
                scripts.append(f"; part of the proof of {goal}\n{meanings}{text}\n(check-sat)\n")
        return list(dict.fromkeys(scripts))


def statement_of(claim: Claim) -> Term:
    """The proposition that it asserts."""
    if not claim.hidden:
        return as_proposition(claim.relation)
    fixed = map(Name, sorted(claim.constants & claim.parameters.keys()))
    return call("order", *claim.relation.parts, allowance(claim), call("constants", 0, *fixed))


def _usable(assumption: Term, statement: Term) -> bool:
    """The kernel takes each sum in an assumption to be finite, which a lower bound does not say.

    Expectations are finite by the reading, unless the claim is about that very question.
    """
    kinds = {
        "sum",
        "prod",
        "integral",
        "sup",
        *["E"] * (not {*INFINITIES}.isdisjoint(statement.parts)),
    }
    for relation in (part.ascending for part in assumption.walk() if isinstance(part, Relation)):
        endless = [c.parts[0] for c in defined(relation.right).calls("converges")]
        if relation.operator != "==" and any(tactics.is_call(whole, *kinds) for whole in endless):
            return False
    return True


class Proving:
    """The search for a proof of one claim, which remembers what it has shown."""

    def __init__(
        self,
        claim: Claim,
        context: Context,
        suspect: tactics.Suspect = ignore,
        observe: Callable[[sizes.Sizes, dict[str, Fraction]], None] = lambda *_: None,
    ) -> None:
        self._statement = statement_of(claim)
        assumed = map(as_proposition, claim.domain.propositions)
        self._assumptions = [each for each in assumed if _usable(each, self._statement)]
        self._effort, self._explains = context.effort, context.explains
        self._prover = Prover(suspect, context.effort, partial(sizes.by_orders, observe=observe))

    @cached_property
    def _known(self) -> tactics.Context | None:
        """The assumptions, with the theorem that both sides have a value if one is found."""
        with (
            suppress(ArithmeticError, RecursionError, tactics.OutOfTime),
            tactics.time_limit(BRIEF_SECONDS * max(1, self._effort)),
        ):
            given = tactics.Context().given(*certificates.hypotheses(self._assumptions))
            return given.knowing(self._prover.patiently(defined(self._statement), given))
        return None

    @property
    def is_defined(self) -> bool:
        return self._known is not None

    def proof(self, *, thorough: bool) -> Proof | None:
        if self._known is None:
            return None
        prove = self._prover.thoroughly if thorough else self._prover.briefly
        seconds = (THOROUGH_SECONDS if thorough else BRIEF_SECONDS) * max(self._effort, 0.25)
        try:
            with tactics.time_limit(seconds):
                known = self._known.knowing(prove(self._statement, self._known))
            theorem = self._prover.quickly(certificates.obligation(self._statement), known)
        except (ArithmeticError, RecursionError, tactics.OutOfTime):
            return None
        with tactics.time_limit(PRUNING_SECONDS * (15 if self._explains else 1)):
            shorter = pruned(theorem)
        return self._checked(shorter) or self._checked(theorem)

    def _checked(self, theorem: Theorem) -> Proof | None:
        """By way of its text, so that what is checked is what a file would hold."""
        written = certificates.certificate(self._statement, self._assumptions, theorem)
        for line in (line for line in written["lines"] if line[0] == "arithmetic"):
            # z3's work depends on the queries before it, and on its version, so leave room.
            line[-1] = min(10 * line[-1], solver.MOST_STEPS)
        text = json.dumps(written)
        with suppress(Rejected):
            theorems = certificates.check(certificate := json.loads(text), sizes.follows)
            if theorems[-1].conclusion == certificates.obligation(self._statement):
                return Proof(certificate, theorems, certificates.hypotheses(self._assumptions))
        return None
