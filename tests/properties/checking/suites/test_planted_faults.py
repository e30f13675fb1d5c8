"""Each property of the core suites catches a fault that is planted for it."""

import math
from dataclasses import replace

import numpy as np
import pytest

import spec
from properties.checking.suites.catalogue import PROPERTIES, SUITES

CLASS = "impl.classes.base:HypothesisClass"
PHASE = "impl.learners.loop:Phase"


def result(change):
    """Spoil what a function returns."""
    return lambda real: lambda *args, **kwargs: change(real(*args, **kwargs))


def argument(position, change):
    """Spoil what a function is given."""

    def spoil(real):
        def spoiled(*args, **kwargs):
            args = list(args)
            args[position] = change(args[position])
            return real(*args, **kwargs)

        return spoiled

    return spoil


def instead(function):
    return lambda real: function


def cached(change):
    return lambda real: property(lambda self: change(real.func(self)))


def theta_plus(extra):
    return lambda real: lambda problem, **kwargs: real(problem, **kwargs) + extra(problem)


def one_fewer(mask):
    mask = np.array(mask)
    mask[mask.argmax()] = mask.sum() == 1
    return mask


def one_sided_distance(problem, h, g):
    return spec.probability(problem, [x for x in problem.points if h[x] > g[x]])


def ignoring(keyword):
    return lambda real: lambda *args, **kwargs: real(*args, **{**kwargs, keyword: 0.0})


def in_single_precision(values):
    return values.astype(np.float32).astype(np.float64)


THETA = "impl.geometry:disagreement_coefficient"
FAULTS = {
    "class-predicts-its-table": (
        "impl.classes.intervals:Intervals.positive_sums",
        argument(1, np.flip),
    ),
    "class-sums-exactly": ("impl.classes.stumps:Stumps.positive_sums", result(in_single_precision)),
    "class-finds-the-disagreement-region": (f"{CLASS}.disagreement", argument(1, one_fewer)),
    "class-counts-mistakes": (f"{CLASS}.mistakes", result(lambda m: m - m.min())),
    "class-measures-distances-and-theta": (
        f"{CLASS}.distances",
        instead(lambda self, labels, weights: self._differences(labels, weights)),
    ),
    "class-solves-the-crp": (f"{CLASS}.solve_crp", argument(1, np.ones_like)),
    "class-bounds-its-vc-dimension": ("impl.classes.intervals:Intervals.vc_dimension", instead(1)),
    "errors-agree": ("impl.problem:Problem.errors", cached(lambda errors: 1 - errors)),
    "excess-errors-agree": ("impl.problem:TIE", instead(0.05)),
    "balls-agree": ("impl.geometry:ball", argument(1, lambda r: r * (1 - 1e-9))),
    "theta-agrees": (THETA, result(lambda theta: max(theta, 1))),
    "supremum-of-theta-agrees": ("impl.geometry:sup_disagreement_coefficient", ignoring("floor")),
    "phi-agrees": ("impl.geometry:minimum_abstention", argument(1, lambda eta: eta / 2)),
    "sigma-agrees": ("impl.geometry:confidence_coefficient", ignoring("floor")),
    "curves-agree": ("impl.geometry:disagreement_curve", result(lambda c: (c[0][1:], c[1][1:]))),
    "predictor-is-well-formed": (
        "impl.crp:solve_crp",
        result(lambda p: replace(p, gamma=1 - p.xi)),
    ),
    "predictor-keeps-its-guarantee": ("impl.crp:solve_crp", argument(2, lambda eta: eta + 1e-11)),
    "predictor-is-certified-optimal": ("impl.crp:solve_crp", argument(2, lambda eta: 0.99 * eta)),
    "counts-follow-the-distribution": ("impl.task:Task.draw", argument(2, lambda w: w > 0)),
    "the-stream-follows-the-distribution": ("impl.task:Task.ask", result(lambda label: -label)),
    "recorded-runs-are-legal": (
        "impl.learners.phased:abstention_region",
        argument(3, lambda eta: 1.5 * eta),
    ),
    "dbal-samples-the-disagreement-region": (
        "impl.learners.phased:disagreement_region",
        argument(1, np.ones_like),
    ),
    "cbal-samples-the-least-abstention": (
        "impl.learners.phased:abstention_region",
        argument(3, lambda eta: eta / 2),
    ),
    "realizable-phases-keep-the-version-space": (f"{PHASE}.keep", argument(1, one_fewer)),
    "noisy-phases-keep-a-minimizer": (
        f"{PHASE}.query",
        result(lambda sample: (sample[0], sample[0] - sample[1])),
    ),
    "tight-samples-are-large-enough": (f"{PHASE}.query", argument(2, lambda m: math.ceil(m / 2))),
    "skipping-a-phase-is-safe": ("impl.learners.loop:diameter_bound", result(lambda d: 0.9 * d)),
    "published-sample-sizes-are-unscaled": (
        "impl.learners.published:realizable_labels",
        result(lambda m: m - 1),
    ),
    "published-doubling-stops-and-prunes-on-time": (
        "impl.learners.published:deviation",
        result(lambda s: s / 2),
    ),
    "distance-is-a-pseudometric": ("spec:distance", result(lambda rho: rho * rho)),
    "errors-differ-by-at-most-the-distance": ("spec:distance", instead(one_sided_distance)),
    "random-noise-scales-the-distance": ("spec:flip_rate", result(lambda flip: flip / 2)),
    "noise-models-are-nested": ("spec:has_tsybakov_noise", argument(2, lambda c: c / 2)),
    "fitted-tsybakov-constant-is-the-least": ("spec:tsybakov_constant", result(lambda c: c + 1)),
    "candidate-sets-surround-the-minimizers": ("spec:confidence_set", argument(2, lambda w: w + 1)),
    "disagreement-is-at-most-theta-times-radius": (
        "spec:disagreement_coefficient",
        result(lambda theta: min(theta, 1)),
    ),
    "theta-and-vc-dimension-are-at-most-the-star-number": (
        "spec:star_number",
        instead(spec.vc_dimension),
    ),
    "sigma-is-at-most-theta": ("spec:confidence_coefficient", result(lambda sigma: 2 * sigma)),
    "without-errors-confidence-is-disagreement": (
        "spec:minimum_abstention",
        instead(lambda problem, candidates, eta: spec.diameter(problem, candidates)),
    ),
    "phi-falls-convexly": ("spec:minimum_abstention", argument(2, lambda eta: eta * eta)),
    "phi-grows-with-the-candidates": ("spec:minimum_abstention", result(lambda phi: 1 - phi)),
    "phi-lies-between-diameter-and-disagreement": (
        "spec:minimum_abstention",
        argument(2, lambda eta: eta / 2),
    ),
    "singletons-share-the-guarantee": ("spec:minimum_abstention", argument(1, lambda v: v[:2])),
    "any-certificate-brackets-phi": ("spec.confidence:made_feasible", instead(lambda *a: a[-1])),
    "reordering-points-changes-nothing": (THETA, theta_plus(lambda p: p.mass[0])),
    "reordering-hypotheses-changes-nothing": (THETA, theta_plus(lambda p: p.errors[-1])),
    "splitting-a-point-changes-nothing": (THETA, theta_plus(lambda p: p.mass.max())),
    "repeating-a-hypothesis-changes-nothing": (THETA, theta_plus(lambda p: p.errors.mean())),
    "a-point-of-mass-zero-changes-nothing": (THETA, theta_plus(lambda p: p.mass.min())),
    "flipping-all-signs-changes-nothing": (THETA, theta_plus(lambda p: abs(p.positive[0]))),
    "phases-keep-an-optimum": (f"{PHASE}.keep", argument(1, one_fewer)),
    "phases-meet-their-targets": (f"{PHASE}.is_done", instead(lambda phase: True)),
}
TESTED_BESIDE_THEIR_CODE = {"families", "continuous", "algorithms"}
CORE = [p.id for name in SUITES if name not in TESTED_BESIDE_THEIR_CODE for p in SUITES[name]]


@pytest.mark.parametrize("id", CORE)
def test_the_property_catches_its_fault(id, plant, assert_caught):
    plant(*FAULTS[id])
    assert_caught(PROPERTIES[id])
