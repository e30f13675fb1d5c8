"""Repeat the test of a learner on the case that a witness holds."""

from dataclasses import replace

from impl.running import Learner
from properties.core.errors import InputError
from properties.core.results import Json, Result, Verdict
from properties.core.search import Search
from properties.core.seeds import derive_seed
from properties.learners.resolving import NamedLearner, resolve_learner
from properties.problems.noise import noise_model
from properties.runtime.workers import Workers
from properties.verification import duties, request
from properties.verification.examination import Examination
from properties.verification.trials import trials_of
from properties.verification.verdicts import judge
from properties.verification.witness import saved_setting


def replay_learner(
    witness: Json, learner: str | Learner | None, search: Search, jobs: int
) -> tuple[NamedLearner, list[Result]]:
    setting, saved_seed = saved_setting(witness)
    duty, domain = witness["id"], request.domain_of([setting.problem])
    # A file may come from anyone, so it never names code to run.
    if learner is None and (not witness["built_in"] or ":" in witness["learner"]):
        raise InputError(
            f"the witness is about {witness['learner']!r:.80}, a learner of your own: "
            "name it with --learner FILE.py:NAME"
        )
    constants = witness.get("constants", "tight")
    named = resolve_learner(learner or witness["learner"], constants=constants, domain=domain)
    # The mend may be to the declaration, so it is read again unless a flag overrode it.
    flags = {name: witness.get(name) for name in ("assume", "labels")}
    flags = {name: value for name, value in flags.items() if name in witness.get("overridden", ())}
    model = noise_model(flags.get("assume", named.promises.assume or witness["assume"]))
    labels = flags.get("labels", named.promises.labels or witness.get("labels"))
    try:
        setting.problem.require(model)
    except InputError as outside:
        return named, [Result(duty, Verdict.SKIPPED, str(outside), None, duties.STATEMENTS[duty])]
    examined = list(dict.fromkeys([duty, duties.ANSWERS]))
    trials = trials_of(named, model, examined, labels, search.effort)
    search = replace(search, seed=derive_seed(search.seed, "replay"))
    with Workers(jobs, shared=[named.func]) as workers:
        examination = Examination(trials, search, workers)
        retry = examination.retry_repeating if duty == duties.REPEATS else examination.retry
        retry(trials.rigorous(setting, duty), saved_seed)
    result, *crashes = (judge(examination.searcher, trials, duty) for duty in examined)
    if result.verdict is Verdict.SUPPORTED:
        evidence = f"the saved case no longer refutes it, but no other was tried\n{result.evidence}"
        result = replace(result, evidence=evidence)
    return named, [result, *(crash for crash in crashes if crash.verdict is Verdict.REFUTED)]
