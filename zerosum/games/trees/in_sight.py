"""Small trees in which nothing is hidden."""

from collections.abc import Callable
from fractions import Fraction

from zerosum.errors import InputError, LimitError
from zerosum.tree.model import GameTree
from zerosum.tree.nodes import Subtree, chance_node, max_node, min_node

_MOST_OBJECTS = 14


def minimax_tree() -> GameTree:
    """The payoffs are those of Russell and Norvig's first example of minimax."""
    replies = {"left": [3, 12, 8], "middle": [2, 4, 6], "right": [14, 5, 2]}
    root = max_node(
        {move: min_node(dict(zip("abc", row, strict=True))) for move, row in replies.items()}
    )
    return GameTree(root, title="Minimax tree")


def dice_tree() -> GameTree:
    """MAX, then MIN, keeps a 2 or rolls a three-sided die. The higher score wins that much."""

    def roll(then: Callable[[int], object]) -> Subtree:
        return chance_node({face: (Fraction(1, 3), then(face)) for face in (1, 2, 3)})

    def reply(score: int) -> Subtree:
        def paid(other: int) -> int:
            return score if score > other else -other if other > score else 0

        return min_node({"keep 2": paid(2), "roll": roll(paid)})

    return GameTree(max_node({"keep 2": reply(2), "roll": roll(reply)}), title="Dice duel")


def nim_tree(first: int = 1, second: int = 2) -> GameTree:
    """Whoever takes the last object wins 1. A move is `heap:count`."""
    if first + second == 0:
        raise InputError("nim-tree needs at least one object")
    if first + second > _MOST_OBJECTS:
        raise LimitError(
            f"nim-tree is written out for up to {_MOST_OBJECTS} objects; "
            f"use: zerosum search nim --position {first},{second}"
        )

    def expand(state: tuple[int, int, bool]) -> object:
        left, right, max_moves = state
        if left == right == 0:
            return -1 if max_moves else 1
        moves = {f"1:{take}": (left - take, right, not max_moves) for take in range(1, left + 1)}
        moves |= {f"2:{take}": (left, right - take, not max_moves) for take in range(1, right + 1)}
        return (max_node if max_moves else min_node)(moves)

    return GameTree((first, second, True), expand=expand, title=f"Nim, heaps {first} and {second}")
