"""Random trees, and their values by brute force."""

import itertools
import random
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog

from zerosum.tree import GameTree, chance_node, max_node, min_node


def random_tree(seed, *, chance=True, hidden=False, forgetful=False, depth=4, sets=4):
    """With `hidden` the players see only some moves; with `forgetful`, not even all their own."""
    rng = random.Random(seed)
    widths = {"max": {}, "min": {}}

    def grow(level, seen):
        kind = rng.choice(["max", "min", "max", "min", "chance"] if chance else ["max", "min"])
        name = f"{kind} {rng.randrange(3) if forgetful else seen.get(kind)}"
        full = kind != "chance" and name not in widths[kind] and len(widths[kind]) >= sets
        if level == depth or full or (level > 1 and rng.random() < 0.15):
            return Fraction(rng.randint(-9, 9), rng.choice([1, 1, 2, 3]))
        width = rng.choice([1, 2, 2, 2, 3])
        if kind != "chance":
            width = widths[kind].setdefault(name, width)
        children = []
        for move in range(width):
            after = dict(seen)
            for player in seen:
                if player == kind or not hidden or rng.random() < 0.15:
                    after[player] += f"{kind[1]}{move}"
            children.append(grow(level + 1, after))
        if kind == "chance":
            weights = [rng.randint(1, 4), *(rng.randint(0, 4) for _ in children[1:])]
            return chance_node(
                [(Fraction(w, sum(weights)), c) for w, c in zip(weights, children, strict=True)]
            )
        return (max_node if kind == "max" else min_node)(children, infoset=name)

    return GameTree(grow(0, {"max": "", "min": ""}))


def trees(**options):
    return st.builds(
        lambda seed, chance: random_tree(seed, chance=chance, **options),
        st.integers(0, 10**6),
        st.booleans(),
    )


def pure_strategies(tree, player):
    own = [infoset for infoset in tree.infosets if infoset.player == player]
    for moves in itertools.product(*(infoset.moves for infoset in own)):
        yield {infoset.name: {move: 1} for infoset, move in zip(own, moves, strict=True)}


def expected(tree, odds, number=0):
    """The payoff of both players' `{information set: {move: probability}}`."""
    node = tree.nodes[number]
    if node.kind == "leaf":
        return node.payoff
    weights = node.probabilities or [
        odds[tree.infosets[tree.infoset_of[number]].name].get(move, 0) for move in node.moves
    ]
    return sum(
        w * expected(tree, odds, c) for w, c in zip(weights, node.children, strict=True) if w
    )


def full_matrix(tree):
    columns = list(pure_strategies(tree, "min"))
    return [[expected(tree, r | c) for c in columns] for r in pure_strategies(tree, "max")]


def secured(tree, player, behaviour):
    """What a behaviour strategy gets against the best of the other's pure strategies."""
    other, worst = ("min", min) if player == "max" else ("max", max)
    return worst(expected(tree, behaviour | reply) for reply in pure_strategies(tree, other))


def value(tree):
    matrix = np.array(full_matrix(tree), dtype=float) + 10
    rows, columns = matrix.shape
    return 1 / linprog(np.ones(rows), -matrix.T, -np.ones(columns)).fun - 10
