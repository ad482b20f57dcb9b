"""Dice of Destiny: its rule book, which defines it, and the parts that stand beside that."""

from ...model.game_type import type_of
from .game import DestinyBattle as DestinyBattle

GAME = type_of(DestinyBattle)
