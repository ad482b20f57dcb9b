"""Keeps a released import path working. These names are defined in `markov.model.declared`."""

from ..model.declared import AnyGame, DiceGame, Holding, ending

__all__ = ["AnyGame", "DiceGame", "Holding", "ending"]
