"""The ledger's arithmetic: its verdicts, its tie to spec.bounds, and the page of findings."""

import re
from pathlib import Path

import pytest
import sympy

from properties.claims.command import audit
from properties.claims.files import read_ledger
from properties.logic.terms import Lambda, Relation
from properties.models.floats import approximate
from spec import bounds

LEDGER = {claim.id: claim for claim in read_ledger()}
PAGE = (Path(__file__).parents[3] / "docs/catalogues/findings.md").read_text("utf-8")
LISTED = dict(re.findall(r"^\| `([\w-]+)` \| (\w+) \|", PAGE, re.MULTILINE))
POINT = {"epsilon": 0.013, "epsilon_k": 0.031, "delta": 0.07, "flip": 0.17, "nu": 0.11} | {
    **{
        "beta": 0.7,
        "theta": 3.3,
        "sigma": 1.9,
        "region": 0.43,
        "d": 29,
        "n": 370,
        "t": 9001,
        "k": 2,
        "tau": 2.7,
        "h": 0.6,
    }
}
AS_PHASE = {bounds.epsilon_k: bounds.epsilon, bounds.delta_k: bounds.delta}


def rows(pattern, table):
    for model, order in table.items():
        id = pattern.format(model)
        yield (id if id in LEDGER else f"{id}-mended"), order.rate


TIES = [
    *rows("passive-times-improvement-{}", bounds.PASSIVE_LABELS),
    *rows("radius-from-excess-{}", bounds.RADIUS),
    *rows("dbal-region-from-radius-{}", bounds.DBAL_REGION),
    *rows("cbal-region-from-radius-{}", bounds.CBAL_REGION),
    *rows("dbal-labels-from-phases-{}", bounds.DBAL_LABELS),
    *rows("cbal-labels-from-phases-{}", bounds.CBAL_LABELS),
    *rows("improvement-factor-{}", bounds.IMPROVEMENT),
    *rows("passive-times-improvement-{}", bounds.IMPROVEMENT),
    *rows("passive-times-improvement-{}", bounds.DBAL_LABELS),
    *rows("cbal-within-dbal-{}", bounds.DBAL_LABELS),
    *rows("passive-labels-{}", bounds.PASSIVE_LABELS),
    *rows("dbal-radius-{}", bounds.RADIUS),
    *rows("dbal-region-{}", bounds.DBAL_REGION),
    *rows("dbal-labels-{}", bounds.DBAL_LABELS),
    *rows("cbal-region-{}", bounds.CBAL_REGION),
    *rows("cbal-labels-{}", bounds.CBAL_LABELS),
    ("active-lower-bound-within-passive", bounds.PASSIVE_LOWER_BOUND.rate),
    ("active-lower-bound-within-passive", bounds.ACTIVE_LOWER_BOUND.rate),
    ("active-lower-bound-within-dbal", bounds.ACTIVE_LOWER_BOUND.rate),
    ("theorem-1-in-runs", bounds.VERSION_SPACE_ERROR.formula),
    ("lemma-1-in-runs", bounds.HALVING_LABELS.formula.subs(bounds.n, bounds.t)),
    ("theorem-2-in-runs", bounds.CAL_ERROR.formula),
    ("sphere-theta-order", bounds.SPHERE_THETA.rate),
    ("sphere-sigma-order", bounds.SPHERE_SIGMA.rate),
    ("published-confidences-add-up", bounds.PUBLISHED_DELTA.formula),
    ("passive-times-improvement-agnostic-as-printed", bounds.DBAL_AGNOSTIC_LABELS_AS_PRINTED.rate),
    ("phases-reach-epsilon-mended", bounds.PHASES.formula),
    ("phase-labels", bounds.PHASE_LABELS.rate),
    ("published-phases-reach-epsilon", bounds.PUBLISHED_EPSILON.formula),
    ("published-unlabeled-size", bounds.PUBLISHED_UNLABELED.formula.subs(AS_PHASE)),
    ("published-unlabeled-size", bounds.PHASE_UNLABELED.rate.subs(AS_PHASE)),
    ("published-label-size", bounds.PUBLISHED_LABELS.formula.subs(AS_PHASE)),
    ("sphere-gain-at-least-root-d", bounds.SPHERE_SIGMA.rate),
    ("sphere-gain-at-least-root-d", bounds.SPHERE_THETA.rate),
    ("version-space-bound-is-positive-as-printed", bounds.VERSION_SPACE_ERROR.formula),
    ("version-space-bound-is-positive-mended", bounds.VERSION_SPACE_ERROR.formula),
    ("lemma-1-step-3-to-4", bounds.HALVING_LABELS.formula),
    ("theorem-2-from-halvings", bounds.HALVING_LABELS.formula.subs(bounds.n, bounds.t)),
    ("theorem-2-from-halvings", bounds.CAL_ERROR.formula),
]


@pytest.mark.parametrize(("id", "formula"), TIES, ids=[id for id, _ in TIES])
def test_a_claim_has_the_formula_that_spec_has(id, formula):
    formula = formula.replace(bounds.sigma, lambda _: sympy.Symbol("sigma"))
    expected = float(formula.subs({symbol: POINT[symbol.name] for symbol in formula.free_symbols}))
    claim = LEDGER[id]
    point = POINT | {"labels": POINT["t"], "labels_k": POINT["n"]}
    point |= {total.binder.variables[0]: POINT["k"] for total in claim.relation.sums}
    if claim.over != "numbers":
        point |= {"sigma": lambda _: POINT["sigma"], "phi_V": lambda _: 0}
    parts = [part for relation in (claim.relation, *claim.assumptions) for part in relation.walk()]
    parts = [part for part in parts if not isinstance(part, Lambda | Relation)]
    values = [float(approximate(part, point)) for part in parts if part.names <= point.keys()]
    assert pytest.approx(expected, rel=1e-12) in values


@pytest.mark.medium
def test_the_misprints_are_refuted_the_rest_is_proved_and_the_page_agrees():
    report = audit(only=[id for id, claim in LEDGER.items() if claim.over == "numbers"])
    wrong = []
    for result in report:
        table = LEDGER[result.id].table
        verdict = "skipped" if "skip" in table else table.get("expect", "proved")
        if not result.verdict == verdict == LISTED.get(result.id):
            wrong.append(f"{result.id} is {result.verdict}: {result.evidence}")
        assert (result.witness is not None) == result.expected == (result.verdict == "refuted")
    assert not wrong, "\n".join(wrong)
    assert report.ok and not report.notes


def test_the_page_lists_every_claim_and_refutes_the_recorded_misprints():
    assert LISTED.keys() == LEDGER.keys() and len(LEDGER) == len(read_ledger())
    for id, claim in LEDGER.items():
        assert claim.table["source"]
        assert (LISTED[id] == "refuted") == ("expect" in claim.table), id
        assert " ".join(claim.table["statement"].split()) in PAGE.replace("\\|", "|"), id


def test_a_misprint_stands_beside_its_mended_form():
    for id in (id for id in LEDGER if id.endswith("-as-printed") and LEDGER[id].over == "numbers"):
        assert "expect" not in LEDGER[id.replace("-as-printed", "-mended")].table
