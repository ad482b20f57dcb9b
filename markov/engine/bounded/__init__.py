"""Chains in floating point: guesses at their values, and proofs of how far the guesses can be from the truth."""
