"""Repeat the test of a learner on the case that a witness holds."""

from dataclasses import replace
from typing import Any

from impl.promises import Promises
from impl.running import Learner
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict
from properties.core.search import Search
from properties.core.seeds import derive_seed
from properties.learners.resolving import NamedLearner, require_answer, resolve_learner
from properties.problems.classes import require_classes
from properties.problems.noise import noise_model
from properties.runtime.workers import Workers
from properties.statistical.tilts import tilt_from_json
from properties.verification import request, requirements
from properties.verification.exact.verdicts import judge_exactly
from properties.verification.examination import Examination
from properties.verification.trials import trials_of
from properties.verification.verdicts import judge
from properties.verification.witness import DECLARED, saved_setting


def replay_learner(
    witness: Json, learner: str | Learner | None, search: Search, jobs: int
) -> tuple[NamedLearner, list[Result]]:
    setting, saved_seed = saved_setting(witness)
    requirement, domain = witness["id"], request.domain_of([setting.problem])
    # A file may come from anyone, so it never names code to run.
    if learner is None and (not witness["built_in"] or ":" in witness["learner"]):
        raise InputError(
            f"the witness is about {witness['learner']!r:.80}, a learner of your own: "
            "name it with --learner FILE.py:NAME"
        )
    constants = witness.get("constants", "tight")
    named = resolve_learner(learner or witness["learner"], constants=constants, domain=domain)
    promises = _promises(witness, named.promises)
    require_answer(promises, domain)
    statement = requirements.statements(promises.lemmas)[requirement]
    try:
        request.require_covered(setting.problem, noise_model(promises.assume), promises.classes)
    except InputError as outside:
        return named, [Result(requirement, Verdict.SKIPPED, str(outside), None, statement)]
    examined = list(dict.fromkeys([requirement, requirements.ANSWERS]))
    trials = trials_of(named, promises, examined, search.effort, given=witness.get("given"))
    search = replace(search, seed=derive_seed(search.seed, "replay"))
    tilt, case = tilt_from_json(witness.get("tilt")), trials.rigorous(setting, requirement)
    with Workers(jobs, shared=[named.func]) as workers:
        if witness.get("exact"):
            result, *crashes = judge_exactly(
                trials, setting, examined, search.effort, workers
            ).values()
        else:
            examination = Examination(trials, search, workers)
            if requirement == requirements.REPEATS:
                examination.retry_repeating(case, saved_seed)
            else:
                examination.retry(case, saved_seed, tilt)
            result, *crashes = (
                judge(examination.searcher, trials, requirement) for requirement in examined
            )
    if result.verdict in (Verdict.SUPPORTED, Verdict.PROVED):
        evidence = f"the saved case no longer refutes it, but no other was tried\n{result.evidence}"
        result = replace(result, evidence=evidence)
    return named, [result, *(crash for crash in crashes if crash.verdict is Verdict.REFUTED)]


def _promises(witness: Json, own: Promises) -> Promises:
    """The mend may be to the declaration, so it is read again unless a flag overrode it."""
    overridden = witness.get("overridden", ())
    held: dict[str, Any] = {
        name: witness.get(name) if name in overridden else getattr(own, name) or witness.get(name)
        for name in DECLARED
    }
    held["assume"], held["classes"] = noise_model(held["assume"]), tuple(held["classes"] or ())
    require_classes(held["classes"])
    held["answer"] = held["answer"] or "hypothesis"
    # A cost of 0 may be the mend, so it is not taken for one that was left out.
    is_flag = "abstention_cost" in overridden
    held["abstention_cost"] = witness.get("abstention_cost", 0) if is_flag else own.abstention_cost
    if witness["id"] not in requirements.STATEMENTS:
        number, text = int(witness["id"].removeprefix(requirements.LEMMA)), witness["lemma"]
        was_mended = not ("lemma" in overridden or text in own.lemmas) and number <= len(own.lemmas)
        held["lemmas"] = own.lemmas if was_mended else (text,) * number
    return replace(own, **held)
