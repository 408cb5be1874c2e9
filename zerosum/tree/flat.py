"""A tree as arrays, in floats or in fractions, for the passes that visit every node."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zerosum.errors import InputError
from zerosum.matrix.payoffs import Indices
from zerosum.tree.model import GameTree

Numbers = NDArray[Any]
"""An array of floats, or of `Fraction`s."""
Policy = Numbers
"""A probability for each slot: both players' behaviour strategies, side by side."""

MAX, MIN, CHANCE = 0, 1, 2
_LARGEST_FLOAT = 10**308


@dataclass(frozen=True, eq=False)
class FlatTree:
    """Each move of each information set has a slot, from 1; slot 0 stands for no move at all.

    The payoffs are near unit scale: the true payoff is `shift + scale * payoff`.
    """

    parent: Indices
    mover: Indices
    """Who makes the move into each node."""
    slot: Indices
    """That move's slot, or 0 if chance makes it."""
    chance: Numbers
    """That move's probability, or 1 if a player makes it."""
    leaves: Indices
    payoffs: Numbers
    """One for each of `leaves`."""
    owner: Indices
    """The player of each information set."""
    first_node: Indices
    starts: Indices
    """Information set k has the slots from `starts[k]` up to `starts[k + 1]`."""
    shift: Fraction
    scale: Fraction

    @property
    def exact(self) -> bool:
        return bool(self.payoffs.dtype == object)

    def zeros(self, size: int) -> Numbers:
        return np.full(size, Fraction(0), dtype=object) if self.exact else np.zeros(size)

    def restore(self, value: Any) -> Any:
        """A value in the tree's own units."""
        restored = self.shift + self.scale * Fraction(value)
        if not self.exact and abs(restored) > _LARGEST_FLOAT:
            raise InputError("the payoffs are too large for floats; solve the tree exactly instead")
        return restored if self.exact else float(restored)


def flatten(tree: GameTree, *, exact: bool) -> FlatTree:
    nodes, infosets = tree.nodes, tree.infosets
    parent, branch = (_column(nodes, name) for name in ("parent", "branch"))
    owner = np.array([MAX if infoset.player == "max" else MIN for infoset in infosets], np.intp)
    starts = np.cumsum([1, *(len(infoset.moves) for infoset in infosets)])
    members = [infoset.nodes for infoset in infosets]
    infoset_of = np.full(len(nodes) + 1, -1)  # the spare last entry serves the root's parent, -1
    infoset_of[np.fromiter(chain.from_iterable(members), np.intp)] = np.repeat(
        np.arange(len(members)), np.fromiter(map(len, members), np.intp)
    )
    above = infoset_of[parent]
    has_moves = np.zeros(len(nodes), dtype=bool)
    has_moves[parent[1:]] = True
    leaves = np.flatnonzero(~has_moves)
    chance = np.full(len(nodes), Fraction(1), dtype=object) if exact else np.ones(len(nodes))
    for number in np.flatnonzero(has_moves & (infoset_of[:-1] < 0)).tolist():
        chance[list(nodes[number].children)] = nodes[number].probabilities
    payoffs, shift, scale = _payoffs([nodes[leaf].payoff for leaf in leaves.tolist()], exact)
    return FlatTree(
        parent=parent,
        mover=np.append(owner, CHANCE)[above],
        slot=np.where(above < 0, 0, starts[above] + branch),
        chance=chance,
        leaves=leaves,
        payoffs=payoffs,
        owner=owner,
        first_node=np.array([numbers[0] for numbers in members], np.intp),
        starts=starts,
        shift=shift,
        scale=scale,
    )


def _column(nodes: tuple[Any, ...], name: str) -> Indices:
    return np.fromiter(map(attrgetter(name), nodes), np.intp, len(nodes))


def _payoffs(payoffs: list[Fraction], exact: bool) -> tuple[Numbers, Fraction, Fraction]:
    # Equal payoffs are mostly one object, so each is converted once.
    identities = np.fromiter(map(id, payoffs), np.uint64, len(payoffs))
    _, firsts, places = np.unique(identities, return_index=True, return_inverse=True)
    distinct = [payoffs[first] for first in firsts.tolist()]
    least, most = min(distinct), max(distinct)
    # Shifting only a distant range, and scaling by a power of two, keeps plain payoffs exact.
    span = most - least
    shift = least if least > span or most < -span else Fraction(0)
    scale = Fraction(2) ** (span.numerator.bit_length() - span.denominator.bit_length())
    scaled = np.array([(payoff - shift) / scale for payoff in distinct], object if exact else float)
    return scaled[places], shift, scale


def pure_policy(flat: FlatTree, branches: Any) -> Policy:
    """The policy that takes this branch at each information set."""
    policy = flat.zeros(flat.starts[-1])
    policy[0] = policy[flat.starts[:-1] + np.asarray(branches, dtype=np.intp)] = Fraction(1)
    return policy


def proportional_policy(flat: FlatTree, weights: Numbers) -> Policy:
    """The policy in proportion to these weights; even odds where a set's weights are all 0."""
    policy = flat.zeros(flat.starts[-1])
    policy[0] = Fraction(1)
    if len(flat.owner):
        firsts, sizes = flat.starts[:-1], np.diff(flat.starts)
        unused = np.repeat(np.add.reduceat(weights, firsts) == 0, sizes)
        policy[1:] = np.where(unused, policy[0], weights[1:])
        policy[1:] /= np.repeat(np.add.reduceat(policy, firsts), sizes)
    return policy
