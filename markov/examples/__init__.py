"""Well-known games, which `markov new` writes out, as it does the rule books of the library's own three."""

from ..errors import one_of
from ..games import NAMES, game_names

RULE_BOOKS = {name: f"games/{name}/rulebook.py" for name in NAMES} | {
    "risk": "examples/risk.py",
    "shut-the-box": "examples/shut_the_box.py",
    "chutes": "examples/chutes.py",
    "pig": "examples/pig.py",
    "lcr": "examples/lcr.py",
    "threes": "examples/threes.py",
    "ogre": "examples/ogre.py",
    "simulator": "examples/simulator.py",
}
IN_FULL = game_names() | {"chutes-and-ladders": "chutes", "left-center-right": "lcr"}


def find_rule_book(game: str) -> tuple[str, str]:
    """The game's short name, and the text of its file."""
    from importlib.resources import files

    typed = "-".join(game.lower().replace(",", " ").replace("_", " ").split())
    name = IN_FULL.get(typed) or one_of(typed, RULE_BOOKS, "game")
    return name, files("markov").joinpath(RULE_BOOKS[name]).read_text(encoding="utf-8")
