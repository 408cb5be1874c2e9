from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import linprog

import zerosum as zs
from zerosum.decision.security import maximin

games = st.lists(st.integers(1, 3), min_size=2, max_size=4).flatmap(
    lambda shape: arrays(int, (len(shape), *shape), elements=st.integers(-5, 5), fill=st.nothing())
)


def levels(game):
    return [(p.pure_maximin, p.mixed_maximin, p.pure_minimax) for p in maximin(game).players]


@given(games)
def test_levels_match_their_definitions(payoffs):
    for player, found in enumerate(levels(list(payoffs))):
        ranges = [range(count) for count in payoffs.shape[1:]]
        own = ranges.pop(player)
        columns = [
            [payoffs[(player, *others[:player], action, *others[player:])] for action in own]
            for others in product(*ranges)
        ]
        program = linprog(
            [0] * len(own) + [-1],
            A_ub=[[*np.negative(column), 1] for column in columns],
            b_ub=[0] * len(columns),
            A_eq=[[1] * len(own) + [0]],
            b_eq=[1],
            bounds=[(0, None)] * len(own) + [(None, None)],
        )
        assert found[0] == max(min(column[action] for column in columns) for action in own)
        assert float(found[1]) == pytest.approx(-program.fun, abs=1e-9)
        assert found[2] == min(map(max, columns))
        assert found[0] <= found[1] <= found[2]


def test_the_others_act_together():
    # The first player loses if both others match them. Independent coins would do so 1 time in 4.
    payoffs = np.zeros((3, 2, 2, 2), int)
    payoffs[0, 0, 0, 0] = payoffs[0, 1, 1, 1] = -1
    assert levels(payoffs)[0] == (-1, Fraction(-1, 2), 0)


def test_a_matrix_is_a_constant_sum_game():
    assert levels([[3, -1], [-2, 1]]) == [(-1, Fraction(1, 7), 1), (-1, Fraction(-1, 7), 1)]
    assert levels(zs.MatrixGame([[3, -1], [-2, 1]], total=10))[1] == (9, Fraction(69, 7), 11)


def test_maximin_is_not_nash_outside_zero_sum():
    import nashpy

    game = nashpy.Game(np.array([[2, 0], [0, 1]]), np.array([[1, 0], [0, 2]]))
    assert levels(game) == levels(zs.load("battle-of-the-sexes")) == [(0, Fraction(2, 3), 1)] * 2
    safe = [level.mixed.row.astype(float) for level in maximin(game).players]
    assert not any(np.allclose(safe, pair) for pair in game.support_enumeration())


def test_one_player_simply_takes_the_best():
    assert levels(zs.NormalFormGame([[1, 5, 2]])) == [(5, 5, 5)]


@pytest.mark.parametrize("game", [[], [[[1, 2]], [[1], [2]]], zs.GameTree([[1], [2]]), "kuhn"])
def test_bad_games_are_refused(game):
    with pytest.raises(zs.InputError):
        maximin(game)
