"""Games that are not zero-sum, in which playing safe and playing an equilibrium part ways."""

from zerosum.matrix.game import NormalFormGame

_PLAYERS = ("Row", "Column")


def battle_of_the_sexes() -> NormalFormGame:
    payoffs = [[[2, 0], [0, 1]], [[1, 0], [0, 2]]]
    return NormalFormGame(payoffs, _PLAYERS, [("Opera", "Match")] * 2, title="Battle of the sexes")


def stag_hunt() -> NormalFormGame:
    payoffs = [[[4, 0], [3, 3]], [[4, 3], [0, 3]]]
    return NormalFormGame(payoffs, _PLAYERS, [("Stag", "Hare")] * 2, title="The stag hunt")
