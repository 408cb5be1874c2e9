"""Payoff matrices: the game, the certificate, and one file for each way to solve them."""
