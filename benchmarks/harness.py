"""Timing and the rows of the results table. A suite is a module with `run(quick) -> rows`."""

import math
import multiprocessing
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Timing:
    """Seconds for one call. With `stopped`, the call was ended there and would have taken more."""

    seconds: float
    result: Any = None
    stopped: bool = False

    def __str__(self) -> str:
        for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)):
            if self.seconds >= size * 0.9995 or unit == "ns":
                return f"{'> ' if self.stopped else ''}{self.seconds / size:.3g} {unit}"
        raise AssertionError


@dataclass(frozen=True)
class Row:
    """One line of the table. `met` is None where there is no target."""

    work: str
    ours: str
    peer: str
    ratio: str
    target: str = ""
    met: bool | None = None


def best_time(call: Callable[[], Any], budget: float = 1.0, most: int = 2000) -> Timing:
    """The best of as many calls as fit in the budget, and at least one. Warm up beforehand."""
    best, deadline = math.inf, time.perf_counter() + budget
    for _ in range(most):
        start = time.perf_counter()
        result = call()
        end = time.perf_counter()
        best = min(best, end - start)
        if end > deadline:
            break
    return Timing(best, result)


def limited_time(call: Callable[[], Any], limit: float, budget: float = 1.0) -> Timing:
    """`best_time` in a forked process that is ended at the limit. The result must pickle."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(best_time(call, budget)))
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(limit + budget) else Timing(limit, stopped=True)
    finally:
        process.kill()
        process.join()


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


def versus(work: str, ours: Timing, name: str, peer: Timing, at_least: float | None = None) -> Row:
    """A row for "at least so many times the peer's speed"; 0.5 means within twice its time."""
    speed = peer.seconds / ours.seconds
    ratio = f"{'> ' if peer.stopped else ''}{times(speed)}"
    if at_least is None:
        return Row(work, str(ours), f"{name} {peer}", ratio)
    return Row(work, str(ours), f"{name} {peer}", ratio, f"≥ {times(at_least)}", speed >= at_least)


def check(condition: object, message: str) -> None:
    """A time counts only if the answer is right."""
    if not condition:
        raise SystemExit(f"wrong answer: {message}")
