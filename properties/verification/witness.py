"""The witness against a learner: its case, and what the learner was held to."""

import re
from fractions import Fraction

from impl.assumption import Assumption
from properties.core.errors import InputError
from properties.core.numbers import exact_number, require_probability
from properties.core.results import Json
from properties.core.witnesses import make_witness
from properties.problems.families import load_family
from properties.problems.loaded import FiniteProblem
from properties.problems.problem_file import problem_from_json
from properties.verification import duties
from properties.verification.setting import Setting
from properties.verification.trials import LearnerTrials

_FIELDS = {"learner": str, "built_in": bool, "assume": str, "seed": str}


def learner_witness(duty: str, trials: LearnerTrials, setting: Setting, seed: int) -> Json:
    own, labels = trials.learner.promises, trials.bound.text if trials.bound else None
    flags = {"assume": trials.model != (own.assume or Assumption()), "labels": labels != own.labels}
    overridden = [name for name, differs in flags.items() if differs]
    optional = {"constants": trials.learner.constants, "labels": labels, "overridden": overridden}
    return make_witness(
        "learner",
        duty,
        learner=trials.learner.name,
        built_in=trials.learner.built_in,
        assume=str(trials.model),
        **{key: value for key, value in optional.items() if value},
        epsilon=str(setting.epsilon),
        delta=str(setting.delta),
        # As text, since many JSON readers round a number this long.
        seed=str(seed),
        problem=setting.problem.saved(),
    )


def saved_setting(witness: Json) -> tuple[Setting, int]:
    """The case in a witness, and the seed of a run that failed on it."""
    for key, kind in _FIELDS.items():
        if not isinstance(witness.get(key), kind):
            raise InputError(f'the witness is damaged: "{key}" is missing or no {kind.__name__}')
    if not isinstance(witness.get("overridden", []), list):
        raise InputError('the witness is damaged: "overridden" is no list')
    if witness["id"] not in duties.STATEMENTS:
        raise InputError(f"the witness is about {witness['id']!r:.60}, which verify does not check")
    if not re.fullmatch(r"[0-9]{1,60}", witness["seed"]):
        raise InputError("the witness is damaged: its seed is not a whole number")
    if (saved := witness.get("problem")) is None:
        raise InputError("the witness holds no problem: it was too large to save, or is lost")
    epsilon, delta = (_probability(witness, name) for name in ("epsilon", "delta"))
    if isinstance(saved, str):
        problem = load_family(saved)
    else:
        problem = FiniteProblem.of(problem_from_json(saved, "problem"))
    return Setting(problem, epsilon, delta), int(witness["seed"])


def _probability(witness: Json, name: str) -> Fraction:
    value = exact_number(witness.get(name), place := f"the witness's {name}")
    require_probability(place, value)
    return value
