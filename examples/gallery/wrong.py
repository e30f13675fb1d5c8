"""Mistakes that people make. Try one: pacspec verify examples/gallery/wrong.py:no_union_bound"""

import math
from itertools import count, islice
from statistics import NormalDist

import numpy as np
from scipy.special import bdtrc

import properties


def _mistakes_on(task, counts):
    """Label a sample, and count each hypothesis's mistakes."""
    return task.hypotheses.mistakes(counts, task.label(counts))


def _everyone(task):
    return np.ones(len(task.hypotheses), dtype=bool)


def _passive_size(task, epsilon, delta):
    """Enough labels for any consistent hypothesis, when labels have no noise."""
    return math.ceil(math.log(len(task.hypotheses) / delta) / epsilon)


def _agnostic_size(task, epsilon, delta):
    """Enough labels for the ERM under any noise, by Hoeffding's inequality."""
    return math.ceil(2 * math.log(len(task.hypotheses) / delta) / epsilon**2)


def _halve(task, alive, target, delta):
    """One sound phase of realizable DBAL: no survivor has error above `target`."""
    region = task.hypotheses.disagreement(alive)
    if (mass := task.mass[region].sum()) <= target:
        return alive
    counts = task.draw(_passive_size(task, target / mass, delta), region)
    return alive & (_mistakes_on(task, counts) == 0)


# Too few labels


@properties.promises(assume="realizable")
def no_union_bound(task, epsilon, delta):
    """ln(1/δ)/ε labels expose one bad hypothesis, but not all of them at once."""
    return _mistakes_on(task, task.draw(math.ceil(math.log(1 / delta) / epsilon))).argmin()


@properties.promises(assume="realizable")
def decimal_logarithm(task, epsilon, delta):
    """The paper's "log" was natural. This sample is 2.3 times too small."""
    size = math.ceil(math.log10(len(task.hypotheses) / delta) / epsilon)
    return _mistakes_on(task, task.draw(size)).argmin()


@properties.promises(assume="realizable")
def ignores_delta(task, epsilon, delta):
    """95% confidence, whatever was asked for."""
    return _mistakes_on(task, task.draw(_passive_size(task, epsilon, 0.05))).argmin()


@properties.promises(assume="realizable")
def capped_sample(task, epsilon, delta):
    """A cap that was added to make the experiments quick, and that binds only at a small ε."""
    return _mistakes_on(task, task.draw(min(_passive_size(task, epsilon, delta), 3000))).argmin()


@properties.promises(assume="realizable")
def first_hundred(task, epsilon, delta):
    """Drop a hypothesis once it errs, with a leftover slice that spares those past the 100th."""
    mistakes = _mistakes_on(task, task.draw(_passive_size(task, epsilon, delta)))
    return mistakes[:100].argmin()


def fast_rate_under_noise(task, epsilon, delta):
    """1/ε is the rate without noise. With noise it is 1/ε²."""
    return _mistakes_on(task, task.draw(8 * _passive_size(task, epsilon, delta))).argmin()


@properties.promises(assume="rcn:flip=0.45")
def underrates_the_noise(task, epsilon, delta):
    """Flips at rate η cost a factor 1/(1 − 2η) in labels. Doubling covers only mild noise."""
    size = 2 * _passive_size(task, epsilon, delta)
    return _mistakes_on(task, task.draw(size)).argmin()


# Wrong phases


@properties.promises(assume="realizable")
def natural_log_phases(task, epsilon, delta):
    """⌈ln 1/ε⌉ halvings do not reach ε. It takes ⌈log₂ 1/ε⌉."""
    alive, phases = _everyone(task), math.ceil(math.log(1 / epsilon))
    for k in range(1, phases + 1):
        alive = _halve(task, alive, 2.0**-k, delta / phases)
    return alive.argmax()


@properties.promises(assume="realizable")
def reports_a_phase_early(task, epsilon, delta):
    """The answer is right, but each report claims the target of the next phase."""
    alive, phases = _everyone(task), math.ceil(math.log2(1 / epsilon))
    for k in range(1, phases + 1):
        task.report(alive, 2.0**-k)
        alive = _halve(task, alive, 2.0**-k, delta / phases)
    return alive.argmax()


@properties.promises(assume="realizable")
def biased_sample_from_dis(task, epsilon, delta):
    """Each point of DIS is equally likely here, whatever its mass."""
    region = task.hypotheses.disagreement(_everyone(task)) & (task.mass > 0)
    if not region.any():
        return 0
    size = _passive_size(task, epsilon / task.mass[region].sum(), delta)
    return _mistakes_on(task, task.rng.multinomial(size, region / region.sum()) * region).argmin()


@properties.promises(assume="realizable")
def rescaled_twice(task, epsilon, delta):
    """A sample from DIS may be P[DIS] times smaller. This one is, and then is again."""
    region = task.hypotheses.disagreement(_everyone(task))
    if (mass := task.mass[region].sum()) == 0:
        return 0
    return _mistakes_on(
        task, task.draw(_passive_size(task, epsilon / mass**2, delta), region)
    ).argmin()


@properties.promises(assume="realizable")
def forgets_to_rescale(task, epsilon, delta):
    """It takes the sample size that suits DIS, and then draws from all of D_X."""
    mass = task.mass[task.hypotheses.disagreement(_everyone(task))].sum()
    size = math.ceil(mass * _passive_size(task, epsilon, delta))
    return _mistakes_on(task, task.draw(size)).argmin()


# Wrong pruning


def version_space_under_noise(task, epsilon, delta):
    """One flipped label throws h* out for good."""
    alive = _everyone(task)
    for _ in range(20):
        region = task.hypotheses.disagreement(alive)
        if task.mass[region].sum() > epsilon:
            point = task.draw(1, region).argmax()
            alive &= task.hypotheses.column(point) == task.ask(point)
    return alive.argmax()


def best_on_the_abstention_region(task, epsilon, delta):
    """CBAL that prunes as DBAL may. But h* need not be the best where the predictor abstains."""
    alive = _everyone(task)
    gamma = task.hypotheses.solve_crp(alive, task.mass, epsilon / 8).gamma
    if task.mass @ gamma <= 0:
        return 0
    size = 400 * _agnostic_size(task, epsilon, delta)
    errors = _mistakes_on(task, task.draw(size, gamma)) / size
    task.report(errors <= errors.min() + epsilon / 20, epsilon)
    return errors.argmin()


def peeking(task, epsilon, delta):
    """A test that is valid at one sample size, repeated at many until it says something."""
    lead, seen = np.zeros(len(task.hypotheses)), 0
    z = NormalDist().inv_cdf(1 - delta / max(2, len(lead) - 1))
    while seen < _agnostic_size(task, epsilon, delta) and len(lead) > 1:
        batch = 1 + seen // 2
        lead, seen = lead + _mistakes_on(task, task.draw(batch)), seen + batch
        first, second = np.partition(lead, 1)[:2]
        if second - first > z * math.sqrt(seen):
            break
    return lead.argmin()


@properties.promises(assume="realizable")
def uncertainty_sampling(task, epsilon, delta):
    """Ask where the vote is closest, until all looks settled. It never visits a lone cluster."""
    alive = _everyone(task)
    while True:
        share = (task.predictions[alive] > 0).mean(axis=0)
        doubt = np.minimum(share, 1 - share) * (task.mass > 0)
        if doubt.max() < 0.2:
            return alive.argmax()
        point = doubt.argmax()
        alive &= task.predictions[:, point] == task.ask(point)


# Broken rules


@properties.promises(assume="realizable")
def unseeded(task, epsilon, delta):
    """Its ties are broken by a generator that no seed reaches."""
    mistakes = _mistakes_on(task, task.draw(_passive_size(task, epsilon, delta)))
    return np.random.default_rng().choice(np.flatnonzero(mistakes == mistakes.min()))


@properties.promises(assume="realizable")
def labels_every_point(task, epsilon, delta):
    """A point of mass zero is never drawn, so nobody can label it."""
    return _mistakes_on(task, np.ones(len(task.mass), dtype=int)).argmin()


@properties.promises(assume="realizable")
def draws_from_empty_dis(task, epsilon, delta):
    """When all hypotheses agree, DIS has no mass to draw from."""
    region = task.hypotheses.disagreement(_everyone(task))
    return _mistakes_on(task, task.draw(_passive_size(task, epsilon, delta), region)).argmin()


@properties.promises(assume="realizable", labels="ln(hypotheses/delta)/epsilon")
def bound_forgets_to_round_up(task, epsilon, delta):
    """The learner is sound. Its theorem is short by less than one label."""
    return _mistakes_on(task, task.draw(_passive_size(task, epsilon, delta))).argmin()


@properties.promises(assume="realizable", queries_in_disagreement=True)
def stale_region(task, epsilon, delta):
    """It reports a smaller version space, and goes on labelling in the old DIS."""
    alive = _everyone(task)
    region = task.hypotheses.disagreement(alive)
    for target in (2 * epsilon, epsilon) if task.mass[region].any() else ():
        alive &= _mistakes_on(task, task.draw(_passive_size(task, target, delta / 2), region)) == 0
        task.report(alive, target)
    return alive.argmax()


# Failures that are too rare for plain runs


@properties.promises(assume="realizable")
def halves_the_logarithm(task, epsilon, delta):
    """A generous constant hides ½·ln(1/δ) until δ is below 10⁻⁶."""
    nats = math.log(len(task.hypotheses)) + 6 + math.log(1 / delta) / 2
    return _mistakes_on(task, task.draw(math.ceil(nats / epsilon))).argmin()


def drops_a_two_from_hoeffding(task, epsilon, delta):
    """The difference of two losses lies in [−1, 1], so ln(1/δ) needs a factor of 2."""
    nats = 2 * math.log(2 * len(task.hypotheses)) + 12 + math.log(1 / delta)
    return _mistakes_on(task, task.draw(math.ceil(nats / epsilon**2))).argmin()


@properties.promises(assume="realizable")
def has_a_smallest_epsilon(task, epsilon, delta):
    """Below 10⁻⁴ it samples as if ε were 10⁻⁴."""
    return _mistakes_on(task, task.draw(_passive_size(task, max(epsilon, 1e-4), delta))).argmin()


@properties.promises(assume="realizable")
def expects_a_small_class(task, epsilon, delta):
    """Its union bound covers 1,800 hypotheses."""
    nats = min(math.log(len(task.hypotheses)), 7.5) + math.log(1 / delta)
    return _mistakes_on(task, task.draw(math.ceil(nats / epsilon))).argmin()


@properties.promises(assume="realizable")
def misses_delta_narrowly(task, epsilon, delta):
    """It covers each rival but for a share 1.15·δ of the runs in all."""
    nats = math.log(max(1, len(task.hypotheses) - 1) / min(1.15 * delta, 0.99))
    return _mistakes_on(task, task.draw(math.ceil(nats / epsilon))).argmin()


def trusts_a_normal_quantile(task, epsilon, delta):
    """At a small ε it fails on one coin in 1.15·δ of the runs, and elsewhere less often."""
    z = -NormalDist().inv_cdf(min(1.15 * delta, 0.4) / max(1, len(task.hypotheses) - 1))
    size = z**2 / epsilon**2 if epsilon < 0.005 else _agnostic_size(task, epsilon, delta)
    return _mistakes_on(task, task.draw(math.ceil(size))).argmin()


@properties.promises(assume="realizable", queries_in_disagreement=True)
def stream_with_a_short_logarithm(task, epsilon, delta):
    """CAL, whose stream is long enough only while δ is at least 10⁻⁷."""
    alive = _everyone(task)
    region = task.hypotheses.disagreement(alive)
    for point in islice(task.stream(), _passive_size(task, epsilon, max(delta, 1e-7))):
        if region[point]:
            alive &= task.hypotheses.column(point) == task.ask(point)
            region = task.hypotheses.disagreement(alive)
    return alive.argmax()


def one_careless_phase(task, epsilon, delta):
    """Each phase drops who trails by a margin. The second takes its margin from δ = 10⁻⁶."""
    alive, phases = _everyone(task), math.ceil(math.log2(2 / epsilon)) + 1
    for k in range(1, phases + 1):
        level = max(delta, 1e-6) if k == 2 else delta
        size = math.ceil(2 * 4**k * math.log(phases * len(alive) / level))
        errors = np.where(alive, _mistakes_on(task, task.draw(size)) / size, np.inf)
        alive &= errors <= errors.min() + 2.0**-k
    return errors.argmin()


@properties.promises(assume="rcn:flip=0.2", classes=["thresholds"])
def votes_without_a_union_bound(task, epsilon, delta):
    """Bisection by majority votes, each of which may err with probability δ/2."""
    votes = next(n for n in count(1, 2) if bdtrc(n // 2, n, 0.2) <= delta / 2)
    low, high = 0, len(task.mass)
    while low < high:
        middle = (low + high) // 2
        is_plus = sum(task.ask(middle) for _ in range(votes)) > 0
        low, high = (low, middle) if is_plus else (middle + 1, high)
    return low


# Wrong theorems about a sound learner


@properties.promises(assume="realizable", lemmas=["dis_V <= previous(dis_V)/2"])
def expects_the_region_to_halve(task, epsilon, delta):
    """The radius of V halves in each phase. DIS(V) need not, when θ is large."""
    alive, phases = _everyone(task), math.ceil(math.log2(1 / epsilon))
    for k in range(1, phases + 1):
        alive = _halve(task, alive, 2.0**-k, delta / phases)
        task.report(alive, 2.0**-k)
    return alive.argmax()


@properties.promises(assume="realizable", expected_labels="ln(hypotheses/delta)/epsilon + 1")
def forgets_its_second_look(task, epsilon, delta):
    """In one run of five it checks its answer on as many labels again, which the bound omits."""
    size = _passive_size(task, epsilon, delta) * (2 if task.rng.random() < 0.2 else 1)
    return _mistakes_on(task, task.draw(size)).argmin()
