"""Turns any game into a Markov chain and solves it exactly. Knows no game."""
