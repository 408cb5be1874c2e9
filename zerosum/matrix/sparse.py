"""The route for a sparse game, in memory that follows the number of entries."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import splu

from zerosum.matrix.dense import Attempts, finishing_attempts
from zerosum.matrix.first_order import estimates
from zerosum.matrix.operators import operator_for
from zerosum.matrix.payoffs import row_blocks
from zerosum.matrix.scaling import ScaledMatrix, Strategies, as_mix
from zerosum.progress import Progress

_MOST_STEPS = 1 << 18
_FIRST_FINISH = 512
_DENSE_SUPPORT_CELLS = 1 << 22
_THIN = 3


def sparse_attempts(matrix: ScaledMatrix, gap: float, progress: Progress) -> Attempts:
    rows, columns = matrix.shape
    if rows == columns and matrix.source.nnz <= _THIN * rows:
        yield "equalising", _equalise_all(matrix)
    for step, estimate in enumerate(estimates(operator_for(matrix)), 1):
        if step % 8 == 0:
            progress(f"first-order steps: {step:,}, gap {estimate.gap:.1e}")
            if estimate.gap <= gap:
                yield "first-order", (as_mix(estimate.row), as_mix(estimate.column))
        if step == _FIRST_FINISH:
            support = np.count_nonzero(estimate.row) * np.count_nonzero(estimate.column)
            if support <= _DENSE_SUPPORT_CELLS:
                yield from finishing_attempts(matrix, estimate, gap, progress)
        if step == _MOST_STEPS:
            yield "first-order", (as_mix(estimate.row), as_mix(estimate.column))
            return


def _equalise_all(matrix: ScaledMatrix) -> Strategies | None:
    """The optimum if every strategy is used. A matrix this thin factorises at little cost."""
    try:
        factors = splu(matrix.source.tocsc())
    except RuntimeError:  # singular
        return None
    ones = np.ones(matrix.shape[0])
    row, column = factors.solve(ones, trans="T"), factors.solve(ones)
    sign = np.sign(row.sum())
    return as_mix(sign * row), as_mix(sign * column)


def sparse_copy(matrix: ScaledMatrix) -> ScaledMatrix:
    """The non-zero entries of a dense matrix."""
    source, width = matrix.source, matrix.shape[1]
    places = np.concatenate(
        [np.flatnonzero(source[part] != 0) + part.start * width for part in row_blocks(source)]
    )
    rows, columns = np.divmod(places, width)
    starts = np.searchsorted(rows, np.arange(len(source) + 1))
    entries = matrix.convert(source[rows, columns])
    return ScaledMatrix(csr_array((entries, columns, starts), shape=matrix.shape), matrix.span)
