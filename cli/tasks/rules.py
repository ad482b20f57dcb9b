from typing import Annotated, Any

from markov.games import NAMES, all_games
from markov.model.game_type import GameType

from ..options import argument, find_game_type
from ..output.answer import Answer
from ..output.printer import Printer
from ..question import Question, takes

EXAMPLES = ("rules", "rules blood", "rules mine.py")


@takes("* form")
def run(
    question: Question,
    game: Annotated[str | None, argument("[GAME]", "Just this game.", NAMES)] = None,
) -> Answer:
    """The rules in brief, how their gaps are read, and the settings."""
    game_types = all_games() if game is None else [find_game_type(game)]

    def text(out: Printer) -> None:
        for i, game_type in enumerate(game_types):
            out.lines([""] * bool(i))
            out.heading(f"{game_type.title} ({game_type.name})")
            _tell(out, game_type)

    return Answer(text, {"games": list(map(_described, game_types))})


def _described(game_type: GameType) -> dict[str, Any]:
    settings = [
        {
            "name": name,
            "default": setting.values[0],
            "values": None if setting.is_open else setting.values,
            "per_side": setting.per_side,
            "meaning": game_type.meaning(name),
            "house_rule": setting.house,
        }
        for name, setting in game_type.rules_type.declared.items()
    ]
    return {
        "game": game_type.name,
        "title": game_type.title,
        "rules": game_type.brief,
        "readings": game_type.readings,
        "settings": settings,
    }


def _tell(out: Printer, game_type: GameType) -> None:
    for i, paragraph in enumerate(game_type.brief.split("\n\n")):
        if i:
            out.lines()
        out.say(" ".join(paragraph.split()) or "It has no docstring to describe it.", indent="  ")
    if game_type.readings:
        out.lines(["", "  Where the rules leave a gap, we read it so:"])
    out.sentences(f"- {reading}" for reading in game_type.readings)
    usual, house = dict[str, list[str]](), dict[str, list[str]]()
    for name, setting in game_type.rules_type.declared.items():
        values = [f"{value} (a house rule)" if value in setting.house_values else value for value in setting.values]
        (house if setting.house else usual)[name] = values + ["..."] * setting.is_open
    _list(out, game_type, "Settings for --rule, the default first:", usual)
    _list(out, game_type, "House rules, also for --rule:", house)


def _list(out: Printer, game_type: GameType, heading: str, settings: dict[str, list[str]]) -> None:
    if settings:
        out.lines(["", f"  {heading}"])
    for name, values in settings.items():
        out.say(f"{name}={' | '.join(values)}", indent="  ", hang="  ")
        sides = f" For one side: {name}-a, {name}-b." if game_type.rules_type.declared[name].per_side else ""
        out.say(f"{game_type.meaning(name)}{sides}".strip(), indent="      ")
