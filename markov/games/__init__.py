"""The games: notation, settings and the step of each. Knows no task."""

from ..errors import one_of
from .base import AnyGame, DiceGame

# The registry: importing a game here adds it to every task, in this order.
# isort: off
from .war import DiceWar as DiceWar
from .blood import BloodDice as BloodDice
from .destiny import DestinyBattle as DestinyBattle

GAMES: tuple[type[AnyGame], ...] = tuple(DiceGame.__subclasses__())


def game_names() -> dict[str, type[AnyGame]]:
    return {name: game for game in GAMES for name in (game.name, game.title.lower().replace(" ", "-"))}


def find_game(name: str) -> type[AnyGame]:
    return game_names()[one_of("-".join(name.split()), game_names(), "game")]
