from .game import DestinyBattle

__all__ = ["DestinyBattle"]
