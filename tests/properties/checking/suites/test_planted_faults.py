"""Each property of the core suites catches a fault that is planted for it."""

import math
from dataclasses import replace

import numpy as np
import pytest

import spec
from properties.checking.suites.catalogue import PROPERTIES, SUITES

CLASS = "impl.classes.base:HypothesisClass"
PHASE = "impl.learners.loop:Phase"
RACE = "impl.learners.race:Race"


@pytest.fixture(autouse=True)
def without_shrinking(plant):
    """Any witness will do here, and shrinking would take most of the time."""
    plant("properties.runtime.generation:PHASES", lambda phases: phases[:1])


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
    "built-in-vc-bounds-are-sharp": ("impl.classes.stumps:Stumps.vc_dimension", instead(3)),
    "optima-agree": ("impl.problem:Problem.least_gap", instead(1.0)),
    "added-rows-reach-the-optimum": (
        "impl.crp.generation:dual_bound",
        result(lambda bound: bound + 0.02),
    ),
    "rounding-never-breaks-the-guarantee": ("impl.crp.contest:MARGIN", instead(-1e-12)),
    "stated-limits-hold": ("impl.task:MAX_DRAW", instead(10**17)),
    "large-tables-multiply-exactly": ("impl.classes.packed:row_sums", argument(1, np.abs)),
    "large-programs-are-solved": (
        "impl.crp.solve:generate",
        argument(3, lambda gap: 0.05),
    ),
    "sigma-is-within-its-stated-error": (
        "impl.geometry:confidence_peak",
        result(lambda peak: peak._replace(error=0)),
    ),
    "the-account-is-true": ("impl.task:Task._note_strays", argument(1, lambda points: points[:1])),
    "only-valid-arguments-are-accepted": ("impl.task:draw_size", instead(lambda n: 1)),
    "tilted-weights-are-exact": (
        "impl.tilt:TiltedLaws.log_normalizers",
        result(np.zeros_like),
    ),
    "tilted-samples-follow-a-member": (
        "impl.tilted_sampler:TiltedSampler._factors",
        cached(np.ones_like),
    ),
    "shifted-coins-have-mean-weight-one": (
        "impl.coins.laws:Poisson.log_ratio",
        result(lambda ratio: (ratio[0], 0 * ratio[1])),
    ),
    "tilted-picks-have-mean-weight-one": (
        "impl.coins.subsampling:SubsamplingSampler._record_picking",
        argument(3, np.zeros_like),
    ),
    "tilted-spheres-have-mean-weight-one": (
        "impl.sphere_tilt:TiltedSphereSampler._add",
        argument(3, np.zeros_like),
    ),
    "betting-stops-as-the-spec": (
        "impl.learners.betting.wealth:log_factors",
        result(lambda factors: (factors[0], 0.9 * factors[1])),
    ),
    "a-bet-against-the-optimum-is-fair": (
        "spec.learners.betting:break_even",
        argument(2, lambda bet: 2 * bet),
    ),
    "stratified-draws-follow-their-law": (
        "properties.checking.suites.betting:stratified_counts",
        argument(1, lambda law: law**2 / (law**2).sum()),
    ),
    "dbal-decides-as-the-spec": ("impl.learners.tight:union_nats", argument(0, lambda size: 2)),
    "cbal-decides-as-the-spec": ("impl.learners.tight:_nats_per_label", argument(2, lambda _: 0)),
    "race-bounds-as-the-spec": (f"{RACE}._upper_bounds", argument(2, lambda flips: 0.99 * flips)),
    "cal-decides-as-the-spec": ("impl.learners.cal:cal", argument(2, lambda delta: 2 * delta)),
    "a2-decides-as-the-spec": ("impl.learners.a2:_error_bounds", argument(1, lambda c: 0.8 * c)),
    "dhm-decides-as-the-spec": ("impl.learners.dhm:dhm_steps", argument(1, lambda d: 2 * d)),
    "iwal-decides-as-the-spec": (
        "impl.learners.iwal:bernstein_bounds",
        argument(4, lambda c: c / 2),
    ),
    "learners-stop-at-the-specs-epsilon": (
        "impl.learners.dhm:bernstein_bounds",
        result(lambda bound: 0.999 * bound),
    ),
    "published-rounds-stop-at-the-papers-deviation": (
        "impl.learners.published:deviation",
        argument(2, lambda delta: 1.01 * delta),
    ),
    "ties-end-as-the-spec": ("impl.learners.dhm:erm_size", result(lambda n: n - 1)),
    "hidden-errors-are-sought-as-the-spec": (
        "impl.learners.tight:_nats_per_label",
        result(lambda nats: 1.02 * nats),
    ),
    "long-runs-decide-as-the-spec": ("impl.learners.tight:SHRINKING", instead(0.5)),
    "published-light-regions-get-their-labels": (
        "impl.learners.published:realizable_labels",
        result(lambda m: m * (m > 1)),
    ),
    "plal-decides-as-the-spec": ("impl.learners.plal:_budget", argument(0, lambda level: 1)),
    "hierarchical-decides-as-the-spec": ("impl.learners.hierarchical:ADMISSIBLE", instead(1)),
    "epochs-decide-as-the-spec": ("impl.learners.epochs:erm_size", argument(2, lambda d: 2 * d)),
    "epochs-turn-at-the-specs-thresholds": (
        "impl.learners.robust_cal:bernstein_bounds",
        argument(4, lambda c: 0.98 * c),
    ),
    "a-full-cover-decides-as-the-spec": ("impl.learners.active_cover:COVER", instead(11)),
    "splitting-decides-as-the-spec": (
        "impl.learners.splitting:splitting",
        argument(2, lambda delta: 2 * delta),
    ),
    "selective-decides-as-the-spec": (
        "impl.learners.selective:selective",
        argument(2, lambda delta: 1.1 * delta),
    ),
    "select-races-as-the-spec": ("impl.selection.race:UNKNOWN", instead(-2)),
    "select-rejects-at-the-specs-level": ("impl.selection.betting:ROUNDING", instead(-0.01)),
    "select-weighs-rows-as-the-spec": ("impl.selection.race:agreement", result(np.negative)),
    "select-orders-rows-by-their-weights": (
        "properties.checking.suites.selection:random_order",
        argument(0, np.sqrt),
    ),
    "noisy-margin-turns-as-the-spec": (
        "impl.learners.halfspaces.noisy_margin:_sample_size",
        argument(2, lambda nats: nats - math.log(2)),
    ),
    "the-sphere-follows-its-distribution": ("impl.sphere:SphereTask._heights", result(np.abs)),
    "passive-fits-enough-points": (
        "impl.learners.halfspaces.passive:sample_size",
        result(lambda n: n - 1),
    ),
    "halfspace-learners-ask-exactly-in-disagreement": (
        "impl.learners.halfspaces.version_space:BOX_SLACK",
        instead(0.5),
    ),
    "margin-halves-its-band": ("impl.learners.halfspaces.margin:C1", instead(2)),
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
    "mean-labels-are-above-the-floor": (
        "properties.checking.suites.floor:_with_floor",
        result(lambda found: (found[0], 20 * found[1])),
    ),
    "phases-keep-an-optimum": (f"{PHASE}.keep", argument(1, one_fewer)),
    "phases-meet-their-targets": (f"{PHASE}.is_done", instead(lambda phase: True)),
}
TESTED_BESIDE_THEIR_CODE = {"axioms", "families", "continuous", "algorithms"}
CORE = [p.id for name in SUITES if name not in TESTED_BESIDE_THEIR_CODE for p in SUITES[name]]


@pytest.mark.parametrize("id", CORE)
def test_the_property_catches_its_fault(id, plant, assert_caught):
    plant(*FAULTS[id])
    assert_caught(PROPERTIES[id])


def with_one_look(real):
    """Hoeffding's bound for a sample of fixed size, used after every batch."""

    def bounds(race, gaps, flips, leaks):
        if not race.labels:
            return real(race, gaps, flips, leaks)
        return (gaps + np.sqrt(2 * race.nats * flips) + leaks) / race.exposure

    return bounds


SLIPS = {
    "a race that ignores δ": ("dbal", "impl.learners.race:union_nats", argument(1, lambda _: 0.1)),
    "no union bound": ("dbal", "impl.learners.race:union_nats", argument(0, lambda size: 2)),
    "no allowance for peeking": ("dbal", f"{RACE}._upper_bounds", with_one_look),
    "no share of α for each bet": (
        "dbal",
        "impl.learners.race:bets",
        result(lambda bets: [(bet, 1) for bet, _ in bets]),
    ),
    "no allowance for the leak": ("cbal", f"{RACE}._upper_bounds", argument(3, np.zeros_like)),
    "a CAL that stops at 2ε": (
        "cal",
        "impl.learners.cal:cal",
        argument(1, lambda e: min(2 * e, 0.99)),
    ),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_in_a_proof_changes_a_decision(slip, plant, assert_caught):
    learner, *fault = SLIPS[slip]
    plant(*fault)
    assert_caught(PROPERTIES[f"{learner}-decides-as-the-spec"])


def with_the_first_part_again(real):
    def top_up(wealth):
        wealth._top_ups = 0
        real(wealth)

    return top_up


def with_the_stakes_kept_whole(real):
    def top_up(wealth):
        stakes = wealth._stakes
        real(wealth)
        wealth._stakes = stakes

    return top_up


def at_any_distance(wealth):
    return sum(wealth._stakes.values(), np.zeros(len(wealth.distances))) * wealth._epsilon


WEALTH = "impl.learners.betting.wealth:Wealth"
BETTING_SLIPS = {
    "wealth that a rounded price flatters": (
        f"{WEALTH}._over_disagreement",
        result(lambda gains: gains + 0.001),
    ),
    "full credit for a distant leader": (f"{WEALTH}._credit", instead(at_any_distance)),
    "top-ups beyond the reserve": (f"{WEALTH}._top_up", with_the_first_part_again),
    "a top-up that keeps the stakes": (f"{WEALTH}._top_up", with_the_stakes_kept_whole),
}


@pytest.mark.parametrize("slip", BETTING_SLIPS)
def test_a_slip_in_the_wealth_of_betting_is_caught(slip, plant, assert_caught):
    plant(*BETTING_SLIPS[slip])
    assert_caught(PROPERTIES["betting-stops-as-the-spec"])
