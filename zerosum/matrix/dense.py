"""The tuned route for a large dense game: the cheapest promising method first."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from zerosum.matrix.certificate import scaled_bounds
from zerosum.matrix.crossover import cross_over, rank
from zerosum.matrix.first_order import Estimate, estimates
from zerosum.matrix.generation import generate, sample
from zerosum.matrix.interior_point import solve_by_interior_point
from zerosum.matrix.methods import Attempts
from zerosum.matrix.operators import operator_for
from zerosum.matrix.payoffs import Floats
from zerosum.matrix.scaling import ScaledMatrix, Strategies, as_mix
from zerosum.matrix.small import SMALL_CELLS, solve_by_simplex
from zerosum.matrix.support import polish
from zerosum.progress import Progress

_LOPSIDED = 6
_SPARE = 0.25


def dense_attempts(matrix: ScaledMatrix, gap: float, progress: Progress) -> Attempts:
    short, long = sorted(matrix.shape)

    def solve_block(block: Floats) -> Strategies:
        return _solve_block(block, gap / 2, progress)

    if long >= _LOPSIDED * short:
        rows, columns = (sample(size, 2 * short) for size in matrix.shape)
        yield "generation", generate(matrix, rows, columns, solve_block, gap, progress)
    else:
        rows, columns = (sample(size, 8) for size in matrix.shape)
        few = 1.5 * math.sqrt(short)
        yield "generation", generate(matrix, rows, columns, solve_block, gap, progress, few)
        yield from screened_attempts(matrix, gap, progress)


def screened_attempts(matrix: ScaledMatrix, gap: float, progress: Progress) -> Attempts:
    estimate = _screen(matrix, gap, progress)
    if estimate.gap <= gap:
        yield "first-order", (as_mix(estimate.row), as_mix(estimate.column))
    yield from finishing_attempts(matrix, estimate, gap, progress)


def finishing_attempts(
    matrix: ScaledMatrix, estimate: Estimate, gap: float, progress: Progress
) -> Attempts:
    """From a good estimate: pivots if the game is not degenerate, else the interior point."""
    guess: Strategies | None = estimate.row, estimate.column
    for _ in range(3):  # again if a strategy that was screened out turns out to be needed
        if guess is not None:
            guess = cross_over(matrix, guess, progress, _SPARE)
            yield "crossover", guess

    value = float((estimate.row * estimate.earned).sum())
    rankings = (
        rank(estimate.row, value - estimate.earned),
        rank(estimate.column, estimate.conceded - value),
    )
    rows, columns = (
        side.order[: 16 + side.used + int(_SPARE * min(len(side.order) - side.used, side.used))]
        for side in rankings
    )

    def solve_block(block: Floats) -> Strategies:
        return solve_by_interior_point(block, gap / 2, progress)

    yield "interior-point", generate(matrix, rows, columns, solve_block, gap, progress)


def _screen(matrix: ScaledMatrix, gap: float, progress: Progress) -> Estimate:
    # A pivot costs as much as a step, and larger games have more close calls to settle.
    steps = int(8 * math.sqrt(min(matrix.shape)))
    for step, estimate in enumerate(itertools.islice(estimates(operator_for(matrix)), steps)):
        if step % 16 == 0:
            progress(f"screening: step {step} of {steps}, gap {estimate.gap:.1e}")
            if estimate.gap <= gap / 2:
                break
    return estimate


def _solve_block(block: Floats, gap: float, progress: Progress) -> Strategies:
    """A subgame's optimum, or failing that the best of the attempts at it."""
    matrix = ScaledMatrix(block, span=1.0)

    def attempts() -> Iterator[Strategies | None]:
        if min(block.shape) ** 2 <= SMALL_CELLS:
            yield (vertex := solve_by_simplex(block))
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


def warm_attempts(
    matrix: ScaledMatrix, start: Strategies, gap: float, progress: Progress
) -> Attempts:
    """From the optimum of a game that differs a little."""
    guess: Strategies | None = start
    for _ in range(3):
        if guess is not None:
            guess = cross_over(matrix, guess, progress, _SPARE)
            yield "warm-start", guess


def is_mostly_zeros(matrix: ScaledMatrix) -> bool:
    """Whether a sample of the rows says that sparse methods will be faster."""
    rows = matrix.source[sample(matrix.shape[0], 8)]
    return not matrix.shift and np.count_nonzero(rows) * 50 <= rows.size
