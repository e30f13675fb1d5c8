"""Write properties.md from the code: `python docs/catalogues/generate_properties.py`."""

# ruff: noqa: E501

import inspect
import pkgutil
from pathlib import Path

from properties.checking.suites.catalogue import GROUPS

PAGE = Path(__file__).with_name("properties.md")

DEFINITIONS = [
    ("Notes, Definition 1", "ERM", "spec.empirical_risk_minimizers", "impl.HypothesisClass.mistakes"),
    ("Notes, Definition 2", "True risk", "spec.error", "impl.Problem.errors"),
    ("Notes, Definition 3", "Version space", "spec.version_space", "impl.cal"),
    ("Notes, Definition 4", "DIS(V)", "spec.disagreement_region", "impl.HypothesisClass.disagreement"),
    ("Notes, Definition 5", "B(h, r)", "spec.ball", "impl.geometry.ball"),
    ("Notes, Definition 6", "θ at h", "spec.disagreement_coefficient", "impl.disagreement_coefficient"),
    ("Notes, Theorem 1", "Error of a version space", "spec.bounds.VERSION_SPACE_ERROR", None),
    ("Notes, Lemma 1", "λ_n", "spec.bounds.HALVING_LABELS", None),
    ("Notes, Theorem 2", "Error after t labels", "spec.bounds.CAL_ERROR", None),
    ("Slides, model", "h\\*", "spec.best_hypothesis", "impl.Problem.best"),
    ("Slides, model", "Excess error", "spec.excess_error", "impl.Problem.excess_errors"),
    ("Slides, model", "Empirical error", "spec.empirical_error", "impl.HypothesisClass.mistakes"),
    ("Slides, noise", "Realizable", "spec.is_realizable", None),
    ("Slides, noise", "RCN", "spec.has_random_classification_noise", None),
    ("Slides, noise", "Tsybakov", "spec.has_tsybakov_noise", None),
    ("Slides, noise", "Agnostic", "spec.is_agnostic", None),
    ("Slides, noise", "VC dimension", "spec.vc_dimension", "impl.HypothesisClass.vc_dimension"),
    ("Slides, noise", "Passive sample complexity", "spec.bounds.PASSIVE_LABELS", "impl.passive"),
    ("Slides, DBAL", "Confidence set", "spec.confidence_set", "impl.tight_with_memory"),
    ("Slides, DBAL", "The algorithm", "spec.learners.phased.dbal", "impl.dbal"),
    ("Slides, DBAL", "A phase", "spec.phases.selects_the_disagreement_region", "impl.dbal"),
    ("Slides, DBAL", "ρ", "spec.distance", "impl.HypothesisClass.distances"),
    ("Slides, DBAL", "radius(V)", "spec.radius", None),
    ("Slides, DBAL", "θ_sup", "spec.sup_disagreement_coefficient", "impl.geometry.sup_disagreement_coefficient"),
    ("Slides, DBAL", "Radius table", "spec.bounds.RADIUS", None),
    ("Slides, DBAL", "Region table", "spec.bounds.DBAL_REGION", None),
    ("Slides, DBAL", "Label table", "spec.bounds.DBAL_LABELS", None),
    ("Slides, DBAL", "Improvement table", "spec.bounds.IMPROVEMENT", None),
    ("Slides, CBAL", "A predictor's error", "spec.predictor_error", None),
    ("Slides, CBAL", "Its abstention", "spec.abstention", "impl.Predictor"),
    ("Slides, CBAL", "The CRP program", "spec.is_feasible", "impl.solve_crp"),
    ("Slides, CBAL", "The algorithm", "spec.learners.phased.cbal", "impl.cbal"),
    ("Slides, CBAL", "A phase", "spec.phases.selects_the_least_abstention", "impl.cbal"),
    ("Slides, CBAL", "Φ(V, η)", "spec.minimum_abstention", "impl.minimum_abstention"),
    ("Slides, CBAL", "σ(η)", "spec.confidence_coefficient", "impl.confidence_coefficient"),
    ("Slides, CBAL", "Region table", "spec.bounds.CBAL_REGION", None),
    ("Slides, CBAL", "Label table", "spec.bounds.CBAL_LABELS", None),
]  # fmt: skip

INTRODUCTION = """\
# Definitions and properties

`python docs/catalogues/generate_properties.py` writes this page from the code.

## From the sources to the code

The notes are Jamieson 2010, and the slides are Zhang 2017.
"""


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _linked(name: str | None) -> str:
    """A link to the file that defines a name. A name that no longer exists raises."""
    if name is None:
        return ""
    value = pkgutil.resolve_name(name)
    owner = value if inspect.isfunction(value) or inspect.isclass(value) else None
    module = inspect.getmodule(owner or pkgutil.resolve_name(name.rpartition(".")[0]))
    return f"[`{name}`](../../{module.__name__.replace('.', '/')}.py)"


def page() -> str:
    lines = [INTRODUCTION, _row("Where", "What", "Exact", "Fast"), "|---|---|---|---|"]
    lines += [_row(where, what, _linked(a), _linked(b)) for where, what, a, b in DEFINITIONS]
    for group, suites in GROUPS.items():
        lines += ["", f"## `pacspec check {group}`"]
        for name, suite in suites.items():
            lines += ["", f"### {name}", "", _row("Id", "Statement", "Source"), "|---|---|---|"]
            lines += [_row(f"`{p.id}`", p.statement.replace("*", "\\*"), p.source) for p in suite]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
