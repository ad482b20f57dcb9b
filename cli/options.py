"""Options that several tasks declare, and the reading of a game and its settings."""

from typing import Annotated, Any

import typer

from markov.errors import InputError, listed, quoted
from markov.games import find_game
from markov.model.game_type import GameType
from markov.model.model import type_of
from markov.model.notation import count, plain
from markov.model.settings import Rules, spelling

from .completion import complete_setting
from .completion import offering as offering
from .watchdog import watch_for_endless_loops

OUTPUT = "Output"


def format_option(*formats: str) -> Any:
    help_text = f"{listed(formats)}."
    return typer.Option(
        "--format", metavar="FORMAT", help=help_text, autocompletion=offering(formats), rich_help_panel=OUTPUT
    )


def large_count(value: object) -> int:
    """A count that may be written `1,000,000` or `1e6`."""
    figures, _, zeros = plain(value).partition("e")
    number, power = count(figures), count(zeros or "0")
    if number is None or power is None or power > 99:
        raise typer.BadParameter(f"{quoted(value)} is not a whole number, such as 10000")
    return int(number * 10**power)


TABLE_FORMATS = ("text", "json", "csv", "markdown")

# Accepted, so that scripts can pass them to any task, but of no effect.
UNUSED = {
    "digits": Annotated[int, typer.Option(hidden=True)],
    "exact": Annotated[bool, typer.Option("--exact", hidden=True)],
}
Vary = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=V1,V2", help="Compare values of a setting; may be repeated.", autocompletion=complete_setting
    ),
]
Seed = Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same games.")]
Games = Annotated[int, typer.Option(metavar="N", parser=large_count, help="How many games to play.")]
Pace = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="The time that a round takes, to show minutes too.")
]
OutputFile = Annotated[str | None, typer.Option(metavar="FILE", help="Write to this file.", rich_help_panel=OUTPUT)]
PlotFile = Annotated[
    str | None, typer.Option(metavar="FILE", help="Also draw a picture: .png, .svg or .pdf.", rich_help_panel=OUTPUT)
]
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="A title of your own.", rich_help_panel=OUTPUT)]
SideNames = Annotated[
    str | None, typer.Option(metavar="A,B", help="Names for the sides, such as Child,Parent.", rich_help_panel=OUTPUT)
]
VariantNames = Annotated[
    str | None, typer.Option(metavar="N1,N2", help="A name for each variant, in order.", rich_help_panel=OUTPUT)
]


def pairs(texts: list[str] | None, option: str, example: str) -> list[tuple[str, str]]:
    """The names and values of a repeated option."""
    found = []
    for text in texts or ():
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(
                f"{option} {quoted(text)} has no value. Write it as name=value, such as {option} {example}."
            )
        found.append((name, value))
    return found


def find_game_type(name: str) -> GameType:
    """One of the three games, or the game in a file."""
    if ".py" in name.lower():
        from markov.model.loading import load_game_type, names_a_file

        if names_a_file(name):
            watch_for_endless_loops()
            return load_game_type(name)
    try:
        return type_of(find_game(name))
    except InputError as error:
        from markov.examples import RULE_BOOKS

        if spelling(name) in RULE_BOOKS:
            raise InputError(f"That game comes as a file. Write it with `markov new {spelling(name)}`.") from None
        raise InputError(f"{error} A game of your own is a file, such as mine.py.") from None


def settings(game_type: GameType, rule: list[str] | None) -> dict[str, Any]:
    """The settings of `--rule`, checked, by their own names."""
    examples = (f"{name}={setting.values[-1]}" for name, setting in game_type.rules_type.declared().items())
    given = pairs(rule, "--rule", next(examples, "cap=2"))
    game_type.rules_type.of(given)
    return {game_type.rules_type.canonical_name(name): value for name, value in given}


def rules_of(game_type: GameType, rule: list[str] | None) -> Rules:
    return game_type.rules_type.of(settings(game_type, rule).items())
