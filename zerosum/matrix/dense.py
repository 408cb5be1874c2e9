"""The tuned route for a large dense game: the cheapest promising method first."""

import math
from collections.abc import Iterator

from zerosum.matrix.certificate import scaled_bounds
from zerosum.matrix.generation import generate, sample
from zerosum.matrix.interior_point import solve_by_interior_point
from zerosum.matrix.methods import Attempts
from zerosum.matrix.payoffs import Floats
from zerosum.matrix.scaling import ScaledMatrix, Strategies
from zerosum.matrix.screening import screened_attempts
from zerosum.matrix.small import SMALL_CELLS, compiled_loops, is_mostly_zeros, solve_by_simplex
from zerosum.matrix.sparse import sparse_attempts, sparse_copy
from zerosum.matrix.support import polish
from zerosum.progress import Progress

_LOPSIDED = 6


def dense_attempts(matrix: ScaledMatrix, gap: float, progress: Progress) -> Attempts:
    compiled_loops()  # the subgames are small, but there are many of them
    short, long = sorted(matrix.shape)

    def solve_block(block: Floats) -> Strategies:
        return _solve_block(block, gap / 2, progress)

    if long >= _LOPSIDED * short:
        rows, columns = (sample(size, 2 * short) for size in matrix.shape)
        yield "generation", generate(matrix, rows, columns, solve_block, gap, progress)
        return
    if is_mostly_zeros(matrix.source) and not matrix.shift:
        yield from sparse_attempts(sparse_copy(matrix), gap, progress, patient=False)
    # Looking for a small support costs a few percent of the time when there is none.
    rows, columns = (sample(size, 8) for size in matrix.shape)
    few = 1.2 * math.sqrt(short)
    yield "generation", generate(matrix, rows, columns, solve_block, gap, progress, few)
    yield from screened_attempts(matrix, gap, progress)


def _solve_block(block: Floats, gap: float, progress: Progress) -> Strategies:
    """A subgame's optimum, or failing that the best of the attempts at it."""
    vertex = None
    if min(block.shape) ** 2 <= SMALL_CELLS:
        vertex, close_enough = solve_by_simplex(block, gap / 2)  # the range is 2 at the most
        if close_enough:
            return vertex
    matrix = ScaledMatrix(block, span=1.0)

    def attempts() -> Iterator[Strategies | None]:
        if vertex:
            yield vertex
            yield polish(matrix, vertex)
            yield solve_by_interior_point(block, gap, progress)
        else:
            yield from (found for _, found in screened_attempts(matrix, gap, progress))

    scored = []
    for found in filter(None, attempts()):
        scored.append((scaled_bounds(matrix, *found).gap, found))
        if scored[-1][0] <= gap:
            break
    return min(scored, key=lambda entry: entry[0])[1]
