"""Solve zero-sum games, with a proof."""
