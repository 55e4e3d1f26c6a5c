"""What ResearchX costs before it does any work."""

import time
from collections.abc import Iterator
from statistics import median

from harness import BINARY, Figure, call, cost, product, under


def measure() -> Iterator[Figure]:
    with product(None) as fresh:
        starts = [cost([BINARY, "--version"], fresh.env).wall for _ in range(50)]
        yield under("researchx --version, median of 50", 1000 * median(starts), 20, "ms")
        with fresh.serve() as server:
            for route in ("config/status", "methodologies", "runs"):
                call(f"{server.url}/api/{route}")
            time.sleep(3)
            yield under("idle server, resident", server.megabytes("VmRSS"), 50, "MB")
            yield under("idle server, without pages of the binary", server.megabytes("RssAnon"), 50, "MB")
