"""The proof for a tree: what each behaviour strategy gets against the best reply to it."""

from typing import Any

import numpy as np

from zerosum.tree.flat import MAX, MIN, FlatTree, Numbers, Policy
from zerosum.tree.recall import last_moves


def reach_probabilities(flat: FlatTree, edges: Numbers) -> Numbers:
    """For each leaf, the product of `edges` along the path to it."""
    reach = [edges[0] if flat.exact else 1.0]
    for parent, edge in zip(flat.parent[1:].tolist(), edges[1:].tolist(), strict=True):
        above = reach[parent]
        reach.append(above if edge == 1 else above and above * edge)
    return np.array(reach, dtype=edges.dtype)[flat.leaves]


def best_response_value(flat: FlatTree, policy: Policy, player: int) -> Any:
    """MAX's payoff when this player, who has perfect recall, replies as well as possible."""
    # Weigh each leaf by the odds that chance and the opponent lead to it, ...
    edges = np.where(flat.mover == 1 - player, policy[flat.slot], flat.chance)
    reach = reach_probabilities(flat, edges)
    reached = np.flatnonzero(reach)
    # ... credit it to the player's last move on the way, and choose from the last moves back.
    last, sign = last_moves(flat, player), 1 if player == MAX else -1
    worth = flat.zeros(len(policy))
    np.add.at(worth, last[flat.leaves[reached]], sign * reach[reached] * flat.payoffs[reached])
    best, starts, before = worth.tolist(), flat.starts.tolist(), last[flat.first_node].tolist()
    for infoset in reversed(np.flatnonzero(flat.owner == player).tolist()):
        best[before[infoset]] += max(best[starts[infoset] : starts[infoset + 1]])
    return sign * best[0]


def bounds(flat: FlatTree, policy: Policy) -> tuple[Any, Any]:
    """What MAX's strategy is sure of, and the most that MIN's concedes, at the tree's scale."""
    lower, upper = (best_response_value(flat, policy, player) for player in (MIN, MAX))
    # At the optimum, rounding can put either sum a hair on the wrong side of the other.
    return (lower, upper) if flat.exact else (min(lower, upper), max(lower, upper))
