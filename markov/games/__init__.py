"""The games: notation, settings and the step of each. Knows no task."""

from ..errors import one_of
from .base import AnyGame
from .blood import BloodDice
from .destiny import DestinyBattle
from .war import DiceWar

__all__ = ["GAMES", "BloodDice", "DestinyBattle", "DiceWar", "find_game", "game_names"]

GAMES: tuple[type[AnyGame], ...] = (
    DiceWar,
    BloodDice,
    DestinyBattle,
)


def game_names() -> dict[str, type[AnyGame]]:
    return {name: game for game in GAMES for name in (game.name, game.title.lower().replace(" ", "-"))}


def find_game(name: str) -> type[AnyGame]:
    return game_names()[one_of("-".join(name.split()), game_names(), "game")]
