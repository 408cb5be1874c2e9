"""Iterated removal of dominated strategies, in exact arithmetic."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from zerosum.matrix.exact_simplex import Tableau, optimise
from zerosum.matrix.game import payoffs_of
from zerosum.matrix.integers import Integers, as_integers
from zerosum.matrix.solve import solve_matrix

Mixture = dict[int, Fraction]


@dataclass(frozen=True)
class Removal:
    """One strategy, and the mixture of the same player's others that does at least as well."""

    player: Literal["row", "column"]
    strategy: int
    by: Mixture
    """Indices in the original game, with their weights. One entry means a pure strategy."""
    strict: bool
    """Whether it does better against everything that the opponent has left."""


@dataclass(frozen=True)
class Dominance:
    """The removals in order, and the indices of the strategies that are left."""

    removals: tuple[Removal, ...]
    rows: tuple[int, ...]
    columns: tuple[int, ...]


def dominance(
    game: Any, *, weak: bool = False, mixed: bool = True, minimize: bool = False
) -> Dominance:
    """Remove dominated strategies until none is left, the plainest reasons first.

    The value is always kept. With `weak`, which also removes repeated strategies, some of the
    optimal strategies can be lost.
    """
    integers, _ = as_integers(payoffs_of(game))
    if minimize:
        integers = -integers
    tests = [
        test
        for test, wanted in (
            (_strictly_by_pure, True),
            (_weakly_by_pure, weak),
            (_strictly_by_mixture, mixed),
            (_weakly_by_mixture, weak and mixed),
        )
        if wanted
    ]
    rows, columns = (list(range(size)) for size in integers.shape)
    removals = []
    while removal := _next_removal(integers, rows, columns, tests):
        removals.append(removal)
        (rows if removal.player == "row" else columns).remove(removal.strategy)
    return Dominance(tuple(removals), tuple(rows), tuple(columns))


def _next_removal(
    integers: Integers,
    rows: list[int],
    columns: list[int],
    tests: Sequence[Callable[[Integers], Mixture | None]],
) -> Removal | None:
    left = integers[np.ix_(rows, columns)]
    sides: list[tuple[Literal["row", "column"], Integers, list[int]]] = [
        ("row", left, rows),
        ("column", -left.T, columns),
    ]
    for test in tests:
        for player, gains, strategies in sides:
            for place in reversed(range(len(strategies) if len(strategies) > 1 else 0)):
                # What each other strategy gains over this one, against each reply.
                advantages = np.delete(gains, place, axis=0) - gains[place]
                if mixture := test(advantages):
                    others = strategies[:place] + strategies[place + 1 :]
                    margins = sum(weight * advantages[other] for other, weight in mixture.items())
                    by = {others[other]: weight for other, weight in mixture.items()}
                    return Removal(player, strategies[place], by, bool(np.min(margins) > 0))
    return None


def _first(qualifies: Any) -> Mixture | None:
    return {int(qualifies.argmax()): Fraction(1)} if qualifies.any() else None


def _mixture(weights: Any) -> Mixture:
    total = weights.sum()
    return {place: weight / total for place, weight in enumerate(weights) if weight}


def _strictly_by_pure(advantages: Integers) -> Mixture | None:
    return _first((advantages > 0).all(axis=1))


def _weakly_by_pure(advantages: Integers) -> Mixture | None:
    return _first((advantages >= 0).all(axis=1))


def _strictly_by_mixture(advantages: Integers) -> Mixture | None:
    if advantages.max(axis=0).min() <= 0:  # it is a best reply to a pure strategy
        return None
    solution = solve_matrix(advantages, exact=True)
    return _mixture(solution.row) if solution.value > 0 else None


def _weakly_by_mixture(advantages: Integers) -> Mixture | None:
    """Maximise the total advantage, over mixtures that are never at a disadvantage."""
    if advantages.max(axis=0).min() < 0:
        return None
    others, replies = advantages.shape
    constraints = np.vstack([-advantages.T, np.ones((1, others), dtype=object)])
    tableau = Tableau(constraints, [0] * replies + [1], advantages.sum(axis=1))
    optimise(tableau)
    return _mixture(tableau.strategies()[1]) if tableau.objective > 0 else None
