"""Merges the ways through a round that reach the same place. `laws.py` explains the method."""
