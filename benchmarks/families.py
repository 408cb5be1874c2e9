"""Each family of dense games beside the fastest peer on that very game."""

from collections.abc import Iterator
from statistics import geometric_mean

import numpy as np

from benchmarks.games import FAMILIES, make
from benchmarks.harness import Row, times, versus
from benchmarks.peers import fastest_peer, time_ours

# nashpy solves the same program twice with HiGHS, so it is never the fastest.
_PEERS = ("HiGHS interior point", "QuantEcon", "HiGHS simplex")
_LIMITS = {50: 1, 300: 2, 1000: 10, 2000: 4}


def run(quick: bool) -> Iterator[Row]:
    budget = 0.05 if quick else 0.25
    for size in (50, 300) if quick else _LIMITS:
        speeds = []
        for family in FAMILIES:
            matrix = make(family, size)
            ours = time_ours(matrix, budget * (1 + size // 300))
            name, peer = fastest_peer(matrix, _LIMITS[size], budget, _PEERS)
            speeds.append(peer.seconds / ours.seconds)
            yield versus(f"{family}, {'×'.join(map(str, matrix.shape))}", ours, name, peer, 1)
        if size == 1000:
            mean = geometric_mean(speeds)
            yield Row("Geometric mean at 1000×1000", "", "", times(mean), "≥ 10×", mean >= 10)
    columns = 2_000 if quick else 100_000
    matrix = np.random.default_rng(0).standard_normal((100, columns))
    ours = time_ours(matrix, 4 * budget)
    name, peer = fastest_peer(matrix, 2 if quick else 10, budget, _PEERS)
    yield versus(f"normal, 100×{columns:,}", ours, name, peer, 1)
