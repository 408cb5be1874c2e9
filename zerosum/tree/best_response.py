"""The proof for a tree: what each behaviour strategy gets against the best reply to it."""

from typing import Any

import numpy as np

from zerosum.matrix.payoffs import Indices
from zerosum.tree.flat import MAX, MIN, FlatTree, Numbers, Policy
from zerosum.tree.recall import last_moves


def _multiply_down(parent: Indices, reach: Numbers) -> None:
    for node in range(1, len(parent)):
        above = reach[parent[node]]
        reach[node] = above * reach[node] if above else above


def reach_probabilities(flat: FlatTree, edges: Numbers) -> Numbers:
    """For each node, the product of `edges` along the path to it."""
    reach = edges.copy()
    flat.runner(_multiply_down)(flat.parent, reach)
    return reach


def _choose_best(infosets: Indices, starts: Indices, before: Indices, worth: Numbers) -> None:
    for infoset in infosets[::-1]:
        best = worth[starts[infoset]]
        for slot in range(starts[infoset] + 1, starts[infoset + 1]):
            best = max(best, worth[slot])
        worth[before[infoset]] += best


def best_response_value(flat: FlatTree, policy: Policy, player: int) -> Any:
    """MAX's payoff when this player, who has perfect recall, replies as well as possible."""
    # Weigh each leaf by the odds that chance and the opponent lead to it, ...
    edges = np.where(flat.mover == 1 - player, policy[flat.slot], flat.chance)
    reach = reach_probabilities(flat, edges)[flat.leaves]
    reached = np.flatnonzero(reach)
    # ... credit it to the player's last move on the way, and choose from the last moves back.
    last, sign = last_moves(flat, player), 1 if player == MAX else -1
    worth = flat.zeros(len(policy))
    np.add.at(worth, last[flat.leaves[reached]], sign * reach[reached] * flat.payoffs[reached])
    infosets = np.flatnonzero(flat.owner == player)
    flat.runner(_choose_best)(infosets, flat.starts, last[flat.first_node], worth)
    return sign * worth[0]


def bounds(flat: FlatTree, policy: Policy) -> tuple[Any, Any]:
    """What MAX's strategy is sure of, and the most that MIN's concedes, at the tree's scale."""
    lower, upper = (best_response_value(flat, policy, player) for player in (MIN, MAX))
    # At the optimum, rounding can put either sum a hair on the wrong side of the other.
    return (lower, upper) if flat.exact else (min(lower, upper), max(lower, upper))
