"""Verify the whole gallery over several seeds: python -m benchmarks.gallery [--seeds N] [NAME…]

It exits with status 1 if a wrong learner gets through, or a sound one does not.
"""

import argparse
import runpy
import sys
import time
from pathlib import Path

import properties
from impl.learners.catalogue import BUILT_IN
from properties.runtime.workers import Workers

GALLERY = Path(__file__).parent.parent / "examples" / "gallery"


def learners_in(kind):
    """Each public function of a gallery file, as FILE.py:NAME."""
    path = GALLERY / f"{kind}.py"
    defined = runpy.run_path(str(path), run_name=kind)
    own = [name for name, value in defined.items() if getattr(value, "__module__", None) == kind]
    return {name: f"{path}:{name}" for name in own if not name.startswith("_")}


def measure(task):
    """The exit status, the most points in a witness, and the CPU seconds."""
    target, seed, delta = task
    start = time.process_time()
    report = properties.verify(target, seed=seed, delta=delta, jobs=0)
    problems = [result.witness["problem"] for result in report if result.witness]
    points = max((len(p["positive"]) for p in problems if isinstance(p, dict)), default=0)
    return report.exit_status, points, time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="learners, or wrong, sound or built-in")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--delta", type=float, help="verify at this δ alone")
    options = parser.parse_args()
    groups = {kind: learners_in(kind) for kind in ("wrong", "sound")}
    groups["built-in"] = {name: name for name in BUILT_IN}
    mistakes = 0
    print("| Learner | Kind | Right verdicts | Most points in a witness | Most CPU seconds |")
    print("|---|---|---|---|---|")
    with Workers(options.jobs) as workers:
        for kind, learners in groups.items():
            for name, target in learners.items():
                if options.names and not {name, kind} & set(options.names):
                    continue
                tasks = [(target, seed, options.delta) for seed in range(options.seeds)]
                statuses, points, seconds = zip(*workers.map(measure, tasks), strict=True)
                right = statuses.count(1 if kind == "wrong" else 0)
                mistakes += len(tasks) - right
                cells = (name, kind, f"{right}/{len(tasks)}", max(points), round(max(seconds)))
                print("|", " | ".join(map(str, cells)), "|", flush=True)
    return int(mistakes > 0)


if __name__ == "__main__":
    sys.exit(main())
