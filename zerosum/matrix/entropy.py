"""The optimal strategy of greatest entropy, which is unique, for ranking from a table of results.

Copies of a strategy count as one and share its weight equally, so that entering an agent twice
changes nobody else's standing.
"""

import numpy as np
from scipy.linalg import lstsq, qr

from zerosum.matrix.certificate import scaled_bounds
from zerosum.matrix.interior_point import solve_by_interior_point
from zerosum.matrix.methods import Attempts
from zerosum.matrix.payoffs import Floats, Indices, as_dense
from zerosum.matrix.scaling import ScaledMatrix, as_mix, spread
from zerosum.progress import Progress

_ZERO = 1e-13
_RANK_TOLERANCE = 1e-10
_NEWTON_STEPS = 50


def entropy_attempts(matrix: ScaledMatrix, gap: float, progress: Progress) -> Attempts:
    whole = as_dense(matrix.whole()) + 0.0  # adding zero makes -0.0 and 0.0 the same bytes
    (rows, row_kinds), (columns, column_kinds) = _distinct(whole), _distinct(whole.T)
    block = matrix.block(rows, columns)
    distinct = ScaledMatrix(block, matrix.span)
    # The central path ends strictly inside the optimal face, and so shows which face that is.
    row, column = solve_by_interior_point(block, min(gap, _ZERO), progress)
    value = scaled_bounds(distinct, row, column).lower
    progress("maximising entropy")
    used_rows = np.flatnonzero(row > np.maximum(value - distinct.row_payoffs(column), _ZERO))
    used_columns = np.flatnonzero(column > np.maximum(distinct.column_payoffs(row) - value, _ZERO))
    row = _most_even(block - value, row, used_rows, used_columns)
    column = _most_even(value - block.T, column, used_columns, used_rows)
    yield "max-entropy", (_share_out(row, row_kinds), _share_out(column, column_kinds))


def _distinct(lines: Floats) -> tuple[Indices, Indices]:
    """The first of each kind of line, and each line's kind."""
    numbering: dict[bytes, int] = {}
    kinds = np.array([numbering.setdefault(line.tobytes(), len(numbering)) for line in lines])
    return np.unique(kinds, return_index=True)[1], kinds


def _share_out(mix: Floats, kinds: Indices) -> Floats:
    return (mix / np.bincount(kinds))[kinds]


def _most_even(surplus: Floats, start: Floats, used: Indices, tight: Indices) -> Floats:
    """Maximise entropy over `x @ surplus >= 0` by a barrier method, within the optimal face."""
    equalities = np.column_stack([np.ones(len(used)), surplus[np.ix_(used, tight)]])
    basis, triangle, _ = qr(equalities, pivoting=True)
    rank = np.count_nonzero(np.abs(triangle.diagonal()) > _RANK_TOLERANCE)
    directions, mix = basis[:, rank:], start[used]
    replies = np.delete(surplus[used], tight, axis=1)
    replies = replies[:, (replies < 0).any(axis=0) & (mix @ replies > 0)]
    if directions.size:
        for barrier in np.logspace(-2, -16, 8):
            mix = _centre(mix, directions, replies, barrier)
    return as_mix(spread(mix, used, len(surplus)))


def _centre(mix: Floats, directions: Floats, replies: Floats, barrier: float) -> Floats:
    """Newton's method on `sum(x log x) - barrier * sum(log(x @ replies))`."""

    def objective(point: Floats) -> float:
        slacks = point @ replies
        if point.min() <= 0 or slacks.min(initial=1.0) <= 0:
            return np.inf
        return float(point @ np.log(point) - barrier * np.log(slacks).sum())

    slack_directions, root = replies.T @ directions, np.sqrt(barrier)
    for _ in range(_NEWTON_STEPS):
        # As least squares, since forming the Hessian would square its condition number.
        slacks = mix @ replies
        system = np.vstack(
            [directions / np.sqrt(mix)[:, None], slack_directions * (root / slacks)[:, None]]
        )
        target = np.concatenate([-np.sqrt(mix) * np.log(mix), np.full(len(slacks), root)])
        step = directions @ lstsq(system, target, lapack_driver="gelsy")[0]
        before = objective(mix)
        while objective(mix + step) > before + 1e-15:
            step /= 2
        mix = mix + step
        if np.abs(step).max() < 1e-14:
            break
    return mix
