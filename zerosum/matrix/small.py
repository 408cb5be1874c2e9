"""Runs the small-game loops: uncompiled for the first few games, so that none waits for numba."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from zerosum.matrix.payoffs import Floats
from zerosum.matrix.scaling import Strategies, as_mix
from zerosum.matrix.simplex import simplex
from zerosum.matrix.stack_bounds import stack_bounds

Loops = tuple[Callable[..., Any], Callable[..., Any]]

SMALL_CELLS = 150 * 150
"""Up to here the whole tableau is the fastest way."""

# In cell updates: a fifth of a second or so in all, and eight games at the most.
_LEAST_CHARGE = 40_000
_uncompiled_allowance = 8 * _LEAST_CHARGE


@functools.cache
def compiled_loops() -> Loops:
    from zerosum.compiled import kernel

    return kernel(simplex), kernel(stack_bounds)


def _loops(stack: Floats) -> Loops:
    global _uncompiled_allowance
    if _uncompiled_allowance >= 0:
        _uncompiled_allowance -= max(stack.size * min(stack.shape[1:]), _LEAST_CHARGE)
        if _uncompiled_allowance >= 0:
            quietly = np.errstate(all="ignore")  # as compiled code is
            return quietly(simplex), quietly(stack_bounds)
    return compiled_loops()


def _frozen(stack: Any) -> Floats:
    """The one array type that the loops are compiled for."""
    stack = np.ascontiguousarray(stack, dtype=np.float64).view()
    stack.setflags(write=False)
    return stack


def solve_stack(stack: Any, tolerance: float) -> tuple[Floats, Floats, Floats, int]:
    """Each game's two mixes, its two bounds (NaN where they miss), and the number of misses."""
    stack = _frozen(stack)
    games, rows, columns = stack.shape
    row, column, bounds = np.empty((games, rows)), np.empty((games, columns)), np.empty((2, games))
    find, prove = _loops(stack)
    find(stack, row, column)
    return row, column, bounds, prove(stack, row, column, tolerance, bounds)


def solve_by_simplex(block: Floats) -> Strategies:
    stack = _frozen(block[None])
    row, column = np.empty((1, block.shape[0])), np.empty((1, block.shape[1]))
    _loops(stack)[0](stack, row, column)
    return as_mix(row[0]), as_mix(column[0])
