"""Mutate `impl`, with `pacspec check` as the only judge: python -m benchmarks.mutation [FILE…]

It needs cosmic-ray and coverage. A mutant meets only the properties that run its line, and the
first that is not supported ends it. The exit status is 1 if too few are caught.
"""

import argparse
import gc
import importlib.machinery
import json
import os
import resource
import signal
import sys
import time
import tomllib
import warnings
from collections import Counter
from pathlib import Path

from benchmarks.mutants import ROOT, Mutant, mutants_of
from properties.checking.suites.catalogue import PROPERTIES
from properties.core.search import Search
from properties.core.tolerances import FALSE_ALARM

SEARCH = Search(0, 1, FALSE_ALARM / len(PROPERTIES))
WANTED = 0.9
MEMORY = 4 * 10**9
EQUIVALENT = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text("utf-8"))
"""For each reason, the mutants that were judged to change no result."""


def profile(id: str) -> dict:
    """The CPU seconds of a property, and the lines of each file that it runs."""
    import coverage

    tracer, start = coverage.Coverage(None, include=[f"{ROOT}/impl/*"]), time.process_time()
    with tracer.collect():
        assert PROPERTIES[id].examine(SEARCH).verdict == "supported", id
    data = tracer.get_data()
    lines = {os.path.relpath(file, ROOT): data.lines(file) for file in data.measured_files()}
    return {"seconds": time.process_time() - start, "lines": lines}


def judges(mutant: Mutant, profiles: dict) -> list[str]:
    """The properties that can see a mutant, with the cheap ones about its file first."""
    path, at_import = mutant.path, mutant.runs_at_import()

    def delay(id: str) -> float:
        lines = profiles[id]["lines"]
        return profiles[id]["seconds"] * sum(map(len, lines.values())) / len(lines.get(path) or [0])

    ran = {id: set(profiles[id]["lines"].get(path, ())) for id in PROPERTIES}
    seeing = (id for id in ran if at_import or not ran[id].isdisjoint(mutant.lines()))
    return sorted(seeing, key=lambda id: (not ran[id], delay(id)))


def judge(mutant: Mutant, profiles: dict, seconds: float) -> str:
    """How the mutant ended, and at which property. It runs in a fork that imports impl afresh."""
    source, ids, (reading, writing) = mutant.source(), judges(mutant, profiles), os.pipe()
    if (child := os.fork()) == 0:
        try:
            with os.fdopen(writing, "w", buffering=1, encoding="utf-8") as pipe:
                for outcome in _outcomes(mutant.path, source, ids, profiles, seconds):
                    print(outcome, file=pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, encoding="utf-8") as pipe:
        last = pipe.read().splitlines()[-1]
    os.waitpid(child, 0)
    return last


def _outcomes(path, source, ids, profiles, seconds):
    """Before each step, what it would mean if the process went no further."""
    yield "unimportable"
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.setitimer(signal.ITIMER_PROF, 10)
    properties = _imported_with(path, source)
    for id in ids:
        if time.process_time() > seconds:
            break
        yield f"undecided {id}"
        signal.setitimer(signal.ITIMER_PROF, 5 + 4 * profiles[id]["seconds"])
        result = properties[id].examine(SEARCH)
        if result.verdict == "refuted":
            yield f"{'crashed' if 'it raised' in result.evidence else 'wrong'} {id}"
        if result.verdict != "supported":
            return
    yield "survived"


def _imported_with(path, source):
    loader = importlib.machinery.SourceFileLoader
    real, target = loader.get_code, str(ROOT / path)
    loader.get_code = lambda self, name: (
        compile(source, target, "exec") if self.path == target else real(self, name)
    )
    for name in [name for name in sys.modules if name.split(".")[0] in ("impl", "properties")]:
        del sys.modules[name]
    importlib.import_module(path.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
    # A smaller witness would not change the verdict, so skip the shrinking.
    generation = importlib.import_module("properties.runtime.generation")
    generation.PHASES = generation.PHASES[:1]
    return importlib.import_module("properties.checking.suites.catalogue").PROPERTIES


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="by default, all of impl")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, help="by default 150, or all with --confidence")
    parser.add_argument("--confidence", action="store_true", help="all mutants of lines with δ")
    parser.add_argument("--seconds", type=float, default=1e9, help="spare a mutant after this")
    parser.add_argument("--memory", type=Path, help="a file of profiles and kills, to go on from")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    is_saved = options.memory and options.memory.exists()
    memory = json.loads(options.memory.read_text()) if is_saved else {"profiles": {}, "kills": {}}
    profiles, kills = memory["profiles"], memory["kills"]
    profiles |= {id: profile(id) for id in PROPERTIES if id not in profiles}
    # The forks inherit the libraries that load late, and the collector leaves their pages shared.
    next(iter(PROPERTIES.values())).examine(SEARCH)
    for library in ("pulp", "highspy", "scipy.optimize"):
        importlib.import_module(library)

    files = options.files or [str(path.relative_to(ROOT)) for path in ROOT.glob("impl/**/*.py")]
    mutants = sorted((m for f in files for m in mutants_of(f)), key=lambda m: m.rank(options.seed))
    if options.confidence:
        mutants = [mutant for mutant in mutants if mutant.touches_confidence()]
    equivalent, tally = {name for names in EQUIVALENT.values() for name in names}, Counter()
    gc.freeze()
    for mutant in mutants:
        name = mutant.name()
        known = "equivalent" if name in equivalent else kills.get(name)
        outcome = known or judge(mutant, profiles, options.seconds)
        if outcome not in ("survived", "equivalent"):
            kills[name] = outcome
        if options.memory and not known:
            options.memory.write_text(json.dumps(memory))
        tally[outcome.split()[0]] += 1
        print(f"{outcome}\t{name}", flush=True)
        judged = tally.total() - tally["equivalent"] - tally["unimportable"]
        if judged == (options.size or (None if options.confidence else 150)):
            break
    caught = judged - tally["survived"]
    print(f"{caught} of {judged} caught, drawn from {len(mutants):,}: {dict(tally)}")
    return int(caught < (1 if options.confidence else WANTED) * judged)


if __name__ == "__main__":
    sys.exit(main())
