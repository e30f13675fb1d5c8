"""Print the tables of docs/reference/benchmarks.md."""

import argparse
import os
import platform
from importlib.metadata import version

from benchmarks import agnostic, cores, crp, labels, overhead, scale, selection

SECTIONS = {
    "agnostic": agnostic.tables,
    "labels": labels.tables,
    "overhead": overhead.tables,
    "selection": selection.tables,
    "crp": crp.tables,
    "scale": scale.tables,
    "cores": cores.tables,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    chosen = parser.parse_args().sections or SECTIONS
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"unknown section {unknown.pop()!r}: choose from {', '.join(SECTIONS)}")
    libraries = ", ".join(f"{n} {version(n)}" for n in ("numpy", "scipy", "PuLP", "highspy"))
    print(
        f"Measured on {os.cpu_count()} cores ({platform.machine()}, {platform.system()}), "
        f"with Python {platform.python_version()}, {libraries}.\n"
    )
    for name in chosen:
        for table in SECTIONS[name]():
            print(table, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
