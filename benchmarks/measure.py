"""Measures binaries that are already built, prints each figure beside its target, and exits with 1 on a miss."""

import argparse
import sys
from collections.abc import Callable, Iterator

import capacity
import edges
import footprint
import growth
import history
import load
import room
import rulings
import side_by_side
from harness import Figure

JOBS: dict[str, Callable[[], Iterator[Figure]]] = {
    "rapid": lambda: side_by_side.compare(side_by_side.RAPID),
    "deep": lambda: side_by_side.compare(side_by_side.DEEP),
    "footprint": footprint.measure,
    "load": load.measure,
    "history": history.measure,
    "growth": growth.measure,
    "edges": edges.measure,
    "capacity": capacity.measure,
    "rulings": rulings.measure,
    "room": room.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; by default all")
    names = parser.parse_args().jobs or list(JOBS)
    if unknown := set(names) - set(JOBS):
        parser.error(f"no such job: {', '.join(sorted(unknown))}")
    all_hold = True
    for name in names:
        print(f"\n## {name}", flush=True)
        for figure in JOBS[name]():
            print(f"{figure.name}: {figure.measured} ({'meets' if figure.holds else 'MISSES'} {figure.target})")
            all_hold &= figure.holds
    sys.exit(not all_hold)


if __name__ == "__main__":
    main()
