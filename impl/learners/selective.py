"""The consistent selective classifier (El-Yaniv and Wiener 2010), for no noise.

It labels one passive sample, predicts where the version space is unanimous, and abstains elsewhere.
That is the confidence-rated predictor at η = 0. The sample size is derived in
docs/proofs/learners.md, in the form of the paper's bound on the coverage of a finite class.
"""

import math

from impl.promises import promises
from impl.task import Task


@promises(
    assume="realizable",
    labels="ceil((ln(2)*min(hypotheses, points) + ln(1/delta))/epsilon)",
    lemmas=["abstention <= epsilon"],
)
def selective(task: Task, epsilon: float, delta: float) -> int:
    """Abstain on at most ε of the mass, and never err elsewhere. Any consistent h extends that."""
    nats = math.log(2) * min(task.hypotheses.shape) - math.log(delta)
    counts = task.draw(math.ceil(nats / epsilon))
    mistakes = task.hypotheses.mistakes(counts, task.label(counts))
    version_space = mistakes == mistakes.min()
    abstention = float(task.mass @ task.hypotheses.solve_crp(version_space, task.mass, 0).gamma)
    task.note(abstention=abstention)
    task.report(version_space, abstention)
    return int(version_space.argmax())
