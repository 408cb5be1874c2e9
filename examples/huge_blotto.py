"""Colonel Blotto with over a billion strategies a side, solved without listing them.

The double oracle needs only the payoff of a pair of splits, and each colonel's best reply to a
mix. That reply is a knapsack problem over the fields, which dynamic programming solves.
"""

import math
from functools import partial

import numpy as np

import zerosum as zs

TROOPS, FIELDS = 30, 12


def payoff(ours, theirs):
    """Fields won less fields lost."""
    return sum((a > b) - (a < b) for a, b in zip(ours, theirs, strict=True))


def best_reply(troops, enemy_mix):
    """The split of our troops that does best against `{split: probability}`."""
    splits, weights = np.array(list(enemy_mix)), np.array(list(enemy_mix.values()))
    forces = np.arange(troops + 1)
    gains = np.sign(forces[:, None] - splits.T[:, None, :]) @ weights  # by field, then force
    left_over = forces[:, None] - forces  # by troops at hand, then troops sent to this field
    best, choices = np.where(forces == 0, 0.0, -np.inf), []
    for gain in gains:
        totals = np.where(left_over >= 0, best[left_over] + gain, -np.inf)
        best = totals.max(axis=1)
        choices.append(totals.argmax(axis=1))
    split = []
    for choice in reversed(choices):
        split.append(int(choice[troops]))
        troops -= split[-1]
    return tuple(reversed(split))


def solve_blotto(troops, enemy, fields, **options):
    start = tuple((army,) + (0,) * (fields - 1) for army in (troops, enemy))
    return zs.double_oracle(
        payoff, partial(best_reply, troops), partial(best_reply, enemy), start=start, **options
    )


if __name__ == "__main__":
    print(f"{math.comb(TROOPS + FIELDS - 1, FIELDS - 1):,} strategies a side")
    solution = solve_blotto(TROOPS, TROOPS, FIELDS)
    print(f"After {solution.rounds} rounds: {solution.lower:.1e} <= value <= {solution.upper:.1e}")
    print(f"The row player's mix uses {len(solution.row)} splits")
