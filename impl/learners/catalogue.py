"""The built-in learners by name, and for each name the domains on which it runs."""

from collections.abc import Mapping

from impl.learners.a2 import a2
from impl.learners.active_cover import active_cover
from impl.learners.betting.learner import betting
from impl.learners.cal import cal
from impl.learners.dhm import dhm
from impl.learners.halfspaces import disagreement
from impl.learners.halfspaces.margin import margin
from impl.learners.halfspaces.noisy_margin import noisy_margin
from impl.learners.halfspaces.passive import passive as passive_on_sphere
from impl.learners.hierarchical import hierarchical
from impl.learners.iwal import iwal
from impl.learners.iwal_loss import iwal_loss
from impl.learners.phased import cbal, dbal, passive
from impl.learners.plal import plal
from impl.learners.rademacher import rademacher
from impl.learners.robust_cal import robust_cal
from impl.learners.selective import selective
from impl.learners.splitting import splitting
from impl.learners.surrogate import surrogate
from impl.running import Learner

BUILT_IN: Mapping[str, Mapping[str, Learner]] = {
    "passive": {"finite": passive, "sphere": passive_on_sphere},
    "cal": {"finite": cal, "sphere": disagreement.cal},
    "dbal": {"finite": dbal, "sphere": disagreement.dbal},
    "cbal": {"finite": cbal},
    "betting": {"finite": betting},
    "a2": {"finite": a2},
    "dhm": {"finite": dhm},
    "iwal": {"finite": iwal},
    "splitting": {"finite": splitting},
    "robust_cal": {"finite": robust_cal},
    "rademacher": {"finite": rademacher},
    "surrogate": {"finite": surrogate},
    "iwal_loss": {"finite": iwal_loss},
    "active_cover": {"finite": active_cover},
    "selective": {"finite": selective},
    "hierarchical": {"finite": hierarchical},
    "plal": {"finite": plal},
    "margin": {"sphere": margin},
    "noisy_margin": {"sphere": noisy_margin},
}
