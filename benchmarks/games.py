"""Seeded families of dense games."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

import zerosum as zs

Matrix = NDArray[np.float64]


def _tournament(rng: np.random.Generator, size: int) -> Matrix:
    wins = np.triu(rng.choice([-1.0, 1.0], (size, size)), 1)
    return wins - wins.T


def _elo(rng: np.random.Generator, size: int) -> Matrix:
    """Win rates from ratings with a spread of 100 points, each measured over 20 games."""
    ratings = rng.normal(0, 100, size)
    chances = 1 / (1 + 10 ** ((ratings - ratings[:, None]) / 400))
    edge = np.triu(rng.binomial(20, chances) / 20 - 0.5, 1)
    return 0.5 + edge - edge.T


def _blotto(rng: np.random.Generator, size: int) -> Matrix:
    """Three fields, one troop's advantage, and about `size` strategies a side."""
    troops = round((2 * size) ** 0.5 - 1.5)
    return zs.load(f"blotto:{troops},{troops - 1},3").payoffs.astype(np.float64)


FAMILIES: dict[str, Callable[[np.random.Generator, int], Matrix]] = {
    "normal": lambda rng, n: rng.standard_normal((n, n)),
    "uniform": lambda rng, n: rng.random((n, n)),
    "small integers": lambda rng, n: rng.integers(-5, 6, (n, n)).astype(np.float64),
    "zeros and ones": lambda rng, n: rng.integers(0, 2, (n, n)).astype(np.float64),
    "tournament": _tournament,
    "Elo win rates": _elo,
    "rank 10": lambda rng, n: rng.standard_normal((n, 10)) @ rng.standard_normal((10, n)),
    "Blotto": _blotto,
    "diagonal search": lambda rng, n: np.diag(rng.uniform(0.1, 1.0, n)),
    "badly scaled rows": lambda rng, n: (
        rng.standard_normal((n, n)) * 10 ** rng.uniform(-3, 3, (n, 1))
    ),
}


def make(family: str, size: int, seed: int = 0) -> Matrix:
    return FAMILIES[family](np.random.default_rng(seed), size)


def sparse_game(size: int, entries: int = 10) -> sparse.csr_array:
    """Normal payoffs in random places. By chance some row never loses: it has a saddle point."""
    rng = np.random.default_rng(0)
    rows, columns = np.arange(size).repeat(entries), rng.integers(0, size, size * entries)
    return sparse.csr_array((rng.standard_normal(size * entries), (rows, columns)), (size, size))


def balanced_sparse_game(size: int) -> sparse.csr_array:
    """Five wins and five losses in every row and column, so that there is no saddle point."""
    rng = np.random.default_rng(0)
    rows = np.tile(np.arange(size), 10)
    columns = np.concatenate([rng.permutation(size) for _ in range(10)])
    payoffs = np.abs(rng.standard_normal(10 * size)) * np.repeat([1, -1], 5 * size)
    return sparse.csr_array((payoffs, (rows, columns)), (size, size))
