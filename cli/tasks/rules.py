from typing import Annotated, Any

import typer

from markov.games import GAMES, find_game
from markov.games.base import AnyGame

from ..options import Format, offering
from ..output.page import Page

EXAMPLES = ("rules", "rules blood")


def run(
    game: Annotated[
        str | None,
        typer.Argument(metavar="[GAME]", help="Just this game.", autocompletion=offering([g.name for g in GAMES])),
    ] = None,
    form: Format = "text",
) -> None:
    """The rules in brief, how their gaps are read, and the settings."""
    page, games = Page(form, 0), GAMES if game is None else (find_game(game),)
    if page.form == "json":
        return page.json({"games": list(map(_described, games))})
    for each in games:
        with page.text(f"{each.title} ({each.name})", {}):
            _tell(page, each)
            page.lines([""] * (each is not games[-1]))


def _described(game: type[AnyGame]) -> dict[str, Any]:
    settings = [
        {
            "name": name,
            "default": setting.values[0],
            "values": None if setting.read else setting.values,
            "per_side": setting.per_side,
            "meaning": setting.meaning,
        }
        for name, setting in game.rules_type.declared().items()
    ]
    return {
        "game": game.name,
        "title": game.title,
        "rules": game.brief,
        "readings": game.readings,
        "settings": settings,
    }


def _tell(page: Page, game: type[AnyGame]) -> None:
    page.say(game.brief, indent="  ")
    page.lines(["", "  Where the rules leave a gap, we read it so:"])
    for reading in game.readings:
        page.say(f"- {reading}", indent="  ", hang="  ")
    page.lines(["", "  Settings for --rule, the default first:"])
    for name, setting in game.rules_type.declared().items():
        page.say(f"{name}={' | '.join([*setting.values, *['...'] * bool(setting.read)])}", indent="  ", hang="  ")
        page.say(setting.meaning + f" For one side: {name}-a, {name}-b." * setting.per_side, indent="      ")
