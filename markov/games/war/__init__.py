"""Dice War: its rule book, which defines it, and the parts that stand beside that."""

from ...model.game_type import type_of
from .game import DiceWar as DiceWar

GAME = type_of(DiceWar)
