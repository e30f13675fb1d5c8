"""What is true: the definitions of PAC active learning, exact and literal.

Sources: Chicheng Zhang, "Active Learning in the PAC Setting", slides, 2017; Kevin Jamieson,
"Realizable Active Learning Notes", 2010.
"""

from spec.answers import classifier_error, predictor_loss
from spec.capacity import star_number, vc_dimension
from spec.confidence import (
    Predictor,
    abstention,
    certify,
    confidence_coefficient,
    is_feasible,
    minimum_abstention,
    predictor_error,
)
from spec.disagreement import (
    ball,
    capacity_function,
    confidence_set,
    diameter,
    disagreement_coefficient,
    disagreement_mass,
    disagreement_region,
    distance,
    radius,
    sup_disagreement_coefficient,
    version_space,
)
from spec.noise import (
    flip_rate,
    has_random_classification_noise,
    has_tsybakov_noise,
    is_agnostic,
    is_realizable,
    tsybakov_constant,
)
from spec.problem import (
    Problem,
    best_error,
    best_hypothesis,
    empirical_error,
    empirical_risk_minimizers,
    error,
    excess_error,
    optimal_hypotheses,
    probability,
)

__all__ = [
    "Predictor",
    "Problem",
    "abstention",
    "ball",
    "best_error",
    "best_hypothesis",
    "capacity_function",
    "certify",
    "classifier_error",
    "confidence_coefficient",
    "confidence_set",
    "diameter",
    "disagreement_coefficient",
    "disagreement_mass",
    "disagreement_region",
    "distance",
    "empirical_error",
    "empirical_risk_minimizers",
    "error",
    "excess_error",
    "flip_rate",
    "has_random_classification_noise",
    "has_tsybakov_noise",
    "is_agnostic",
    "is_feasible",
    "is_realizable",
    "minimum_abstention",
    "optimal_hypotheses",
    "predictor_error",
    "predictor_loss",
    "probability",
    "radius",
    "star_number",
    "sup_disagreement_coefficient",
    "tsybakov_constant",
    "vc_dimension",
    "version_space",
]
