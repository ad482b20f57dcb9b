from .game import DiceWar

__all__ = ["DiceWar"]
