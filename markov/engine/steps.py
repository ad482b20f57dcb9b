"""Keeps a released import path working. These names are defined in `markov.model.steps`."""

from ..model.steps import Chance, Choice, End, Game, Step

__all__ = ["Chance", "Choice", "End", "Game", "Step"]
