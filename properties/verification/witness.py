"""The witness against a learner: its case, and what the learner was held to."""

import re
from fractions import Fraction

from impl.classes.table import Table
from properties.core.errors import InputError
from properties.core.numbers import exact_number, require_epsilon, require_probability
from properties.core.results import Json
from properties.core.witnesses import make_witness
from properties.problems.classes import class_of, require_classes, with_class
from properties.problems.families import load_family
from properties.problems.loaded import FiniteProblem
from properties.problems.loading import load_referenced
from properties.problems.noise import noise_model
from properties.problems.problem_file import problem_from_json
from properties.statistical.findings import Finding
from properties.statistical.tilts import tilt_to_json
from properties.verification import requirements
from properties.verification.setting import Setting
from properties.verification.trials import LearnerTrials

_FIELDS = {"learner": str, "built_in": bool, "assume": str, "seed": str}


DECLARED = ("assume", "labels", "expected_labels", "classes", "answer", "abstention_cost")
"""What a learner declares, and a flag may override."""


def learner_witness(requirement: str, trials: LearnerTrials, found: Finding[Setting]) -> Json:
    assert found.case is not None
    setting, own, held = found.case, trials.learner.promises, trials.promises
    overridden = [name for name in DECLARED[1:] if getattr(held, name) != getattr(own, name)]
    if trials.model != noise_model(own.assume):
        overridden.insert(0, "assume")
    lemma = (
        held.lemmas[int(requirement.removeprefix(requirements.LEMMA)) - 1]
        if requirement in trials.lemmas
        else None
    )
    if lemma and lemma not in own.lemmas:
        overridden.append("lemma")
    is_table = isinstance(getattr(setting.fast, "hypotheses", None), Table)
    optional = {
        "constants": trials.learner.constants,
        "labels": held.labels,
        "expected_labels": held.expected_labels,
        "classes": list(held.classes),
        "answer": held.answer != "hypothesis" and held.answer,
        "abstention_cost": float(held.abstention_cost),
        "lemma": lemma,
        "overridden": overridden,
        "given": dict(trials.given),
        "class": setting.problem.table and not is_table and class_of(setting.problem),
        "tilt": found.tilt and tilt_to_json(found.tilt),
    }
    return make_witness(
        "learner",
        requirement,
        learner=trials.learner.name,
        built_in=trials.learner.built_in,
        assume=str(trials.model),
        **{key: value for key, value in optional.items() if value},
        epsilon=str(setting.epsilon),
        delta=str(setting.delta),
        # As text, since many JSON readers round a number this long.
        seed=str(found.seed or 0),
        problem=setting.problem.saved(),
    )


def saved_setting(witness: Json) -> tuple[Setting, int]:
    """The case in a witness, and the seed of a run that failed on it."""
    for key, kind in _FIELDS.items():
        if not isinstance(witness.get(key), kind):
            raise InputError(f'the witness is damaged: "{key}" is missing or no {kind.__name__}')
    for key in ("overridden", "classes"):
        names = witness.get(key, [])
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise InputError(f'the witness is damaged: "{key}" is no list of names')
    given = witness.get("given", {})
    if not isinstance(given, dict) or not all(map(_is_finite, given.values())):
        raise InputError('the witness is damaged: "given" does not give each name a number')
    is_lemma = (
        re.fullmatch(f"{requirements.LEMMA}[1-9][0-9]{{0,3}}", witness["id"]) and "lemma" in witness
    )
    if witness["id"] not in requirements.STATEMENTS and not is_lemma:
        raise InputError(f"the witness is about {witness['id']!r:.60}, which verify does not check")
    if not re.fullmatch(r"[0-9]{1,60}", witness["seed"]):
        raise InputError("the witness is damaged: its seed is not a whole number")
    if (saved := witness.get("problem")) is None:
        raise InputError("the witness holds no problem: it was too large to save, or is lost")
    epsilon, delta = (_probability(witness, name) for name in ("epsilon", "delta"))
    if isinstance(saved, str):
        problem = load_family(saved)
    elif isinstance(saved, dict) and "table" in saved:
        problem = load_referenced(saved)
    else:
        problem = FiniteProblem.of(problem_from_json(saved, "problem"))
        if name := witness.get("class"):
            require_classes([str(name)])
            problem = with_class(problem, name)
    require_epsilon(epsilon)
    return Setting(problem, epsilon, delta), int(witness["seed"])


def _is_finite(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e300


def _probability(witness: Json, name: str) -> Fraction:
    value = exact_number(witness.get(name), place := f"the witness's {name}")
    require_probability(place, value)
    return value
