"""Making the best of a time limit: try for the whole answer, then deepen step by step."""

from collections.abc import Callable
from math import inf

from zerosum.search.clock import Clock, OutOfTimeError
from zerosum.search.outcome import Pass
from zerosum.search.walk import EndlessError

Attempt = Callable[[float], Pass]
"""One pass, to the given depth."""

_DIRECT_SHARE = 0.4


def within_time(attempt: Attempt, depth: float, clock: Clock) -> Pass:
    """The pass to `depth` if there is time, and otherwise the deepest that there is time for.

    Deepening would repeat a small game's work once for every move of its length, so the direct
    pass gets the first share of the time.
    """
    if clock.remaining == inf:
        return attempt(depth)
    clock.allow(_DIRECT_SHARE * clock.remaining)
    try:
        return attempt(depth)
    except (OutOfTimeError, EndlessError):
        return deepen(attempt, depth, clock)


def deepen(attempt: Attempt, depth: float, clock: Clock) -> Pass:
    """Iterative deepening. The pass to depth 1 always ends, so that there is always an answer."""
    clock.allow(inf)
    deepest, reached = attempt(1), 1
    clock.allow(clock.remaining)
    try:
        while reached < depth and not all(deepest.proved):
            reached += 1
            clock.stage = f"looking {reached} moves ahead"
            clock.check()
            deepest = attempt(reached)
    except (OutOfTimeError, EndlessError):
        pass
    return deepest
