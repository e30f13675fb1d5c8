"""`solve_crp` beside the literal program, through PuLP and through SciPy."""

from collections.abc import Callable, Iterator

import numpy as np

from benchmarks import classes
from benchmarks.measuring import Cost, against, apart, duration, markdown, memory, timed
from impl.arrays import Signs
from impl.crp import solve_crp
from properties.core.tolerances import SOLVER_GAP

ETA = 0.01
SHAPE, TENFOLD = (2000, 4000), (6325, 12_650)
SPEED_UPS = {classes.thresholds: 200, classes.stumps: 100, classes.halfspaces: 100}


def ours(signs: Signs) -> float:
    return solve_crp(signs, np.full(signs.shape[1], 1 / signs.shape[1]), ETA).abstention


def literal_pulp(signs: Signs) -> float:
    """Zhang 2017, "Algorithm CRP": three variables a point, and a row for each hypothesis."""
    import pulp

    points = signs.shape[1]
    program = pulp.LpProblem("literal", pulp.LpMinimize)
    xi, zeta, gamma = (
        [program.add_variable(f"{name}{i}", 0) for i in range(points)]
        for name in ("xi", "zeta", "gamma")
    )
    program += pulp.lpSum(gamma)
    for row in signs.tolist():
        wrong = (xi[i] if sign < 0 else zeta[i] for i, sign in enumerate(row))
        program += pulp.lpSum(wrong) <= ETA * points
    for shares in zip(xi, zeta, gamma, strict=True):
        program += pulp.lpSum(shares) == 1
    program.solve(pulp.HiGHS(msg=False))
    return float(sum(share.varValue for share in gamma) / points)


def sparse_scipy(signs: Signs) -> float:
    """The same program as a sparse matrix."""
    from scipy import optimize, sparse

    size, points = signs.shape
    blocks = signs < 0, signs > 0, (size, points)
    result = optimize.linprog(
        np.repeat([0, 0, 1], points),
        A_ub=sparse.hstack([sparse.csr_array(block, dtype=float) for block in blocks]),
        b_ub=np.full(size, ETA * points),
        A_eq=sparse.hstack([sparse.eye_array(points)] * 3),
        b_eq=np.ones(points),
        method="highs",
    )
    return float(result.fun / points)


def cost(
    solver: Callable[[Signs], float],
    make: Callable[[int, int], Signs],
    shape: tuple[int, int],
    repeats: int = 1,
) -> Cost:
    solver(make(40, 40))  # Imports are not timed.
    signs = make(*shape)
    return timed(lambda: solver(signs), repeats)


def tables() -> Iterator[str]:
    rows = []
    for make, target in SPEED_UPS.items():
        baselines = [apart(cost, solver, make, SHAPE) for solver in (literal_pulp, sparse_scipy)]
        fast, larger = (apart(cost, ours, make, shape, 5) for shape in (SHAPE, TENFOLD))
        gain = min(baseline.cpu_seconds for baseline in baselines) / fast.cpu_seconds
        apart_by = max(abs(baseline.value - fast.value) for baseline in baselines)
        rows.append(
            [
                make.__name__,
                f"{fast.value:.6f} ± {apart_by:.0e}",
                *(f"{duration(c.cpu_seconds)}, {memory(c)}" for c in (*baselines, fast)),
                f"{gain:.0f}×",
                against(f"{target}×", gain >= target and apart_by <= SOLVER_GAP * fast.value),
                f"{duration(larger.cpu_seconds)}, {memory(larger)}",
            ]
        )
    solvers = "Literal PuLP", "Sparse SciPy", "`solve_crp`"
    yield markdown(["Class", "Φ", *solvers, "Speed-up", "Target", "Ten times the cells"], rows)
