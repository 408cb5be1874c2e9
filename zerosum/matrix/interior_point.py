"""Mehrotra's predictor-corrector method, on the normal equations of the shorter side.

It keeps `s = v - A y` and `z = x A - w` positive while driving `x s` and `y z` to zero. All the
dense algebra goes through SciPy's BLAS: alternating with NumPy's own thread pool is slow.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from zerosum.matrix.certificate import scaled_bounds
from zerosum.matrix.payoffs import Floats
from zerosum.matrix.scaling import ScaledMatrix, Strategies, as_mix
from zerosum.matrix.support import equalise
from zerosum.progress import Progress

_MOST_STEPS = 60
_TO_THE_BOUNDARY = 0.995
_FINISH_BELOW = 1e-8


class _Point(NamedTuple):
    x: Floats
    y: Floats
    s: Floats
    z: Floats
    v: float
    w: float

    @property
    def duality_gap(self) -> float:
        return float((self.x * self.s).sum() + (self.y * self.z).sum())


def solve_by_interior_point(block: Floats, gap: float, progress: Progress) -> Strategies:
    """The best strategies met on the way to this gap. They use every strategy that any optimum does."""
    if block.shape[0] > block.shape[1]:
        column, row = solve_by_interior_point(np.negative(block.T, order="C"), gap, progress)
        return row, column
    matrix = ScaledMatrix(block, span=1.0)
    point = _start(matrix)
    best, best_gap = (point.x, point.y), np.inf
    work = np.empty((block.shape[0], block.shape[1]))
    for _ in range(_MOST_STEPS):
        candidates = [(as_mix(point.x), as_mix(point.y))]
        if point.duality_gap < _FINISH_BELOW:
            rows, columns = np.flatnonzero(point.x > point.s), np.flatnonzero(point.y > point.z)
            if len(rows) and len(columns):
                candidates.append(equalise(matrix, candidates[0], rows, columns))
        for candidate in candidates:
            found = scaled_bounds(matrix, *candidate).gap
            if found < best_gap or found <= gap:
                best, best_gap = candidate, found
        progress(f"interior point on {len(point.x):,} × {len(point.y):,}: gap {best_gap:.1e}")
        if best_gap <= gap or not point.duality_gap > 1e-17:
            break
        newton = _newton(block, point, work)
        if newton is None:
            break
        point = _step(point, newton)
    return best


def _start(matrix: ScaledMatrix) -> _Point:
    x, y = (np.full(size, 1 / size) for size in matrix.shape)
    earned, conceded = matrix.row_payoffs(y), matrix.column_payoffs(x)
    margin = (earned.max() - conceded.min()) / 4 + 1e-9
    v, w = earned.max() + margin, conceded.min() - margin
    return _Point(x, y, v - earned, conceded - w, v, w)


def _newton(block: Floats, at: _Point, work: Floats) -> Callable[[Floats, Floats], _Point] | None:
    """Factorise once; the result maps wanted changes in `x s` and `y z` to a direction."""

    def times(vector: Floats) -> Floats:
        return blas.dgemv(1.0, block.T, vector, trans=1)

    def transposed_times(vector: Floats) -> Floats:
        return blas.dgemv(1.0, block.T, vector)

    weights = at.y / at.z
    total = weights.sum()
    mean = times(weights) / total
    np.subtract(block, mean[:, None], out=work)
    work *= np.sqrt(weights)
    factor = _cholesky(work, at.s / at.x)
    if factor is None:
        return None
    along_ones = lapack.dpotrs(factor, np.ones(len(at.x)))[0]
    row_residual = at.v - times(at.y) - at.s
    column_residual = transposed_times(at.x) - at.w - at.z

    def direction(xs_change: Floats, yz_change: Floats) -> _Point:
        partial = yz_change / at.z - weights * column_residual
        shortfall = 1.0 - at.y.sum() - partial.sum()
        right = xs_change / at.x - row_residual + times(partial) + mean * shortfall
        free = lapack.dpotrs(factor, right)[0]
        dv = (free.sum() - (1.0 - at.x.sum())) / along_ones.sum()
        dx = free - dv * along_ones
        dw = shortfall / total + (mean * dx).sum()
        dz = transposed_times(dx) - dw + column_residual
        dy = (yz_change - at.y * dz) / at.z
        return _Point(dx, dy, (xs_change - at.s * dx) / at.x, dz, dv, dw)

    return direction


def _cholesky(work: Floats, diagonal: Floats) -> Floats | None:
    """Factorise `work @ work.T + diag(diagonal)`, nudged as little as will make it definite."""
    for nudge in (1e-15, 1e-13, 1e-10):
        normal = blas.dsyrk(1.0, work.T, trans=1)
        np.fill_diagonal(normal, normal.diagonal() * (1 + nudge) + diagonal)
        factor, failed = lapack.dpotrf(normal, overwrite_a=True, clean=False)
        if not failed:
            return factor
    return None


def _step(at: _Point, newton: Callable[[Floats, Floats], _Point]) -> _Point:
    predictor = newton(-at.x * at.s, -at.y * at.z)
    centring = (_move(at, predictor, 1.0).duality_gap / at.duality_gap) ** 3
    target = centring * at.duality_gap / (len(at.x) + len(at.y))
    corrector = newton(
        target - at.x * at.s - predictor.x * predictor.s,
        target - at.y * at.z - predictor.y * predictor.z,
    )
    return _move(at, corrector, _TO_THE_BOUNDARY)


def _move(at: _Point, by: _Point, share: float) -> _Point:
    """Each player's program takes its own longest step that keeps it positive."""
    row = share / max(share, (-by.x / at.x).max(), (-by.z / at.z).max())
    column = share / max(share, (-by.y / at.y).max(), (-by.s / at.s).max())
    lengths = (row, column, column, row, column, row)
    return _Point(*(a + length * b for a, length, b in zip(at, lengths, by, strict=True)))
