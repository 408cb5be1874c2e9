"""Turning whatever was loaded into the kind of game that a command needs."""

from typing import Any

from zerosum.cli.output import note
from zerosum.errors import InputError
from zerosum.matrix.game import MatrixGame, NormalFormGame, as_matrix_game
from zerosum.tree.model import GameTree


def matrix_of(game: Any) -> MatrixGame:
    """A table as it is, and a tree through its reduced normal form."""
    if isinstance(game, GameTree):
        from zerosum.bridge import to_matrix

        matrix = to_matrix(game)
        note(f"Note: using the tree's {matrix.shape[0]} × {matrix.shape[1]} reduced normal form")
        return matrix
    if not isinstance(game, MatrixGame | NormalFormGame):
        raise InputError("this game is given by its rules; use zerosum search, play or bridge")
    return as_matrix_game(game)
