"""Game trees: writing them down, and backward induction."""

from zerosum.tree.induction import Induction, backward_induction
from zerosum.tree.model import GameTree, Infoset
from zerosum.tree.nodes import Node, chance_node, max_node, min_node

__all__ = [
    "GameTree",
    "Induction",
    "Infoset",
    "Node",
    "backward_induction",
    "chance_node",
    "max_node",
    "min_node",
]
