"""Keeps a released import path working. These names are defined in `markov.model.notation`."""

from ..model.notation import Dice, chance, count, counted_up, dice, plain

__all__ = ["Dice", "chance", "count", "counted_up", "dice", "plain"]
