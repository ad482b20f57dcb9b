"""Blood Dice: its rule book, which defines it, and the parts that stand beside that."""

from ...model.game_type import type_of
from .game import BloodDice as BloodDice

GAME = type_of(BloodDice)
