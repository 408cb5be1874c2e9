"""Take a coin from either end of the row; the richer player wins the difference.

Try: zerosum search examples/coins.py:Coins
"""

from zerosum.search import MAX, MIN


class Coins:
    def start(self):
        return (3, 9, 1, 2, 7, 5), MAX, 0  # the row, whose turn it is, and MAX's lead

    def player(self, state):
        return state[1]

    def moves(self, state):
        return ["left", "right"][: len(state[0])]

    def play(self, state, move):
        row, player, lead = state
        coin, rest = (row[0], row[1:]) if move == "left" else (row[-1], row[:-1])
        return (rest, MIN, lead + coin) if player == MAX else (rest, MAX, lead - coin)

    def payoff(self, state):
        return state[2]
