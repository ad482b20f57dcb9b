"""The built-in games. Each is a folder that exports one `GameType` as `GAME`, and a line here."""

from importlib import import_module

from ..errors import one_of
from ..model.game_type import GameType

# Each game's folder, which is its name, and its long name. A game is imported when first used, for a quick start.
_GAMES = {
    "war": "dice-war",
    "blood": "blood-dice",
    "destiny": "dice-of-destiny",
}
NAMES = tuple(_GAMES)


def game_names() -> dict[str, str]:
    """Each name of a game, with its short one."""
    return {name: short for short, long in _GAMES.items() for name in (short, long)}


def find_game(name: str) -> GameType:
    short = game_names()[one_of("-".join(name.split()), game_names(), "game")]
    game: GameType = import_module(f".{short}", __name__).GAME
    return game


def all_games() -> list[GameType]:
    return list(map(find_game, NAMES))
