"""The suites by name."""

from properties.checking.suites.accounts import ACCOUNTS
from properties.checking.suites.algorithms import ALGORITHMS
from properties.checking.suites.axioms import AXIOMS
from properties.checking.suites.betting import BETTING
from properties.checking.suites.classes import CLASSES
from properties.checking.suites.coins import COINS
from properties.checking.suites.continuous import CONTINUOUS
from properties.checking.suites.decisions import DECISIONS
from properties.checking.suites.epochs import EPOCHS
from properties.checking.suites.facts import FACTS
from properties.checking.suites.families import FAMILIES
from properties.checking.suites.floor import FLOOR
from properties.checking.suites.geometry import GEOMETRY
from properties.checking.suites.guarantees import GUARANTEES
from properties.checking.suites.halfspaces import HALFSPACES
from properties.checking.suites.large import LARGE
from properties.checking.suites.little_noise import LITTLE_NOISE
from properties.checking.suites.phases import PHASES
from properties.checking.suites.published import PUBLISHED
from properties.checking.suites.rounds import ROUNDS
from properties.checking.suites.sampling import SAMPLING
from properties.checking.suites.selection import SELECTION
from properties.checking.suites.solver import SOLVER
from properties.checking.suites.symmetries import SYMMETRIES
from properties.checking.suites.tilts import TILTS
from properties.checking.universal import Property

GROUPS: dict[str, dict[str, tuple[Property, ...]]] = {
    "agreement": {
        "classes": CLASSES,
        "geometry": GEOMETRY,
        "solver": SOLVER,
        "rounds": ROUNDS,
        "sampling": SAMPLING,
        "large": LARGE,
        "accounts": ACCOUNTS,
        "tilts": (*TILTS, *COINS),
        "phases": PHASES,
        "decisions": (*DECISIONS, *EPOCHS, *LITTLE_NOISE, *BETTING),
        "selection": SELECTION,
        "published": PUBLISHED,
        "halfspaces": HALFSPACES,
        "families": FAMILIES,
        "continuous": CONTINUOUS,
    },
    "invariants": {
        "facts": FACTS,
        "axioms": AXIOMS,
        "symmetries": SYMMETRIES,
        "guarantees": GUARANTEES,
        "algorithms": ALGORITHMS,
        "floor": FLOOR,
    },
}
SUITES = {name: suite for group in GROUPS.values() for name, suite in group.items()}
PROPERTIES = {member.id: member for suite in SUITES.values() for member in suite}
