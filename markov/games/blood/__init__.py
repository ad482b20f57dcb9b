from .game import BloodDice

__all__ = ["BloodDice"]
