"""Solve a payoff matrix: where should a penalty taker aim, and where should the keeper dive?"""

from pathlib import Path

import zerosum as zs

game = zs.load(Path(__file__).with_name("penalties.csv"))  # the percentages scored
solution = zs.solve(game)

print(f"With best play, {solution.value:.1f}% of penalties are scored.")
for names, mix in ((game.row_names, solution.row), (game.column_names, solution.column)):
    for name, share in zip(names, mix, strict=True):
        print(f"  {name:<18} {share:.1%}")
print(f"The proof: {solution.lower:.9f} <= value <= {solution.upper:.9f}")

# Anybody's strategy can be scored in the same way.
coin = zs.certify(game, [0.5, 0.5], solution.column)
reply = game.column_names[coin.best_column]
print(f"A kicker who tosses a coin scores {coin.lower:.1f}% against the reply '{reply}'.")

# Lists and arrays work too, and fractions are there for the asking.
exact = zs.solve([[3, -1], [-2, 1]], exact=True)
print(f"[[3, -1], [-2, 1]] is worth exactly {exact.value}.")
