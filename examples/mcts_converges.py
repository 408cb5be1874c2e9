"""With more random games, Monte Carlo tree search comes to choose as minimax does."""

import zerosum as zs
from zerosum.search import search

game = zs.load("tic-tac-toe")
position = "X...O...X"  # O must take an edge: either corner loses to a fork
best = search(game, position).best
print(f"minimax chooses among {', '.join(best)}")
for simulations in (6, 30, 150, 750):
    choices = [
        search(game, position, algorithm="mcts", simulations=simulations, seed=seed).best[0]
        for seed in range(20)
    ]
    print(f"{simulations:>4} games: {sum(move in best for move in choices):>2} of 20 seeds agree")
