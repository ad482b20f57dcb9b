"""The arguments and options that tasks share, with their shell completion."""

from typing import Annotated, Any

import typer

from markov.errors import InputError, listed, quoted
from markov.games import NAMES, find_game
from markov.model.game_type import GameType
from markov.model.model import Model, make, type_of
from markov.model.notation import count, plain
from markov.model.settings import Rules, spelling

from .completion import complete_game
from .completion import complete_setting as complete_setting
from .completion import offering as offering
from .watchdog import heed_no_limit, watch_for_endless_loops

_OUTPUT = "Output"


def format_option(*formats: str) -> Any:
    help_text = f"{listed(formats)}."
    return typer.Option(
        "--format", metavar="FORMAT", help=help_text, autocompletion=offering(formats), rich_help_panel=_OUTPUT
    )


def large_count(value: object) -> int:
    """A count that may be written `1,000,000` or `1e6`."""
    figures, _, zeros = plain(value).partition("e")
    number, power = count(figures), count(zeros or "0")
    if number is None or power is None or power > 99:
        raise typer.BadParameter(f"{quoted(value)} is not a whole number, such as 10000")
    return int(number * 10**power)


TABLE_FORMATS = ("text", "json", "csv", "markdown")

GameName = Annotated[
    str, typer.Argument(metavar="GAME", help=f"{listed([*NAMES, 'a file.py'])}.", autocompletion=complete_game)
]
OnlyDestiny = Annotated[
    str | None,
    typer.Argument(metavar="[GAME]", help="destiny, which may be left out.", autocompletion=offering(["destiny"])),
]
SideA = Annotated[
    str | None,
    typer.Argument(metavar="[A]", help='Side A, such as 6, 6d6+d12 or "10 Q K". Give both sides or neither.'),
]
SideB = Annotated[str | None, typer.Argument(metavar="[B]", help="Side B.")]
RuleSettings = Annotated[
    list[str] | None,
    typer.Option(
        "--rule",
        metavar="NAME=VALUE",
        help="Change a rule; may be repeated. `markov rules` lists them.",
        autocompletion=complete_setting,
    ),
]
Format = Annotated[str, format_option("text", "json")]
Digits = Annotated[int, typer.Option(metavar="N", help="Decimal places in text.", rich_help_panel=_OUTPUT)]
ShowExact = Annotated[bool, typer.Option("--exact", help="Show fractions, however long.", rich_help_panel=_OUTPUT)]
UseBounds = Annotated[
    bool, typer.Option("--bounds", help="Proven bounds in place of fractions: far quicker for large games.")
]
NoLimit = Annotated[
    bool, typer.Option("--no-limit", callback=heed_no_limit, help="Go ahead even past the limits on time and memory.")
]
Seed = Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same games.")]
Games = Annotated[int, typer.Option(metavar="N", parser=large_count, help="How many games to play.")]
Pace = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="The time that a round takes, to show minutes too.")
]
OutputFile = Annotated[str | None, typer.Option(metavar="FILE", help="Write to this file.", rich_help_panel=_OUTPUT)]
PlotFile = Annotated[
    str | None, typer.Option(metavar="FILE", help="Also draw a picture: .png, .svg or .pdf.", rich_help_panel=_OUTPUT)
]
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="A title of your own.", rich_help_panel=_OUTPUT)]
SideNames = Annotated[
    str | None, typer.Option(metavar="A,B", help="Names for the sides, such as Child,Parent.", rich_help_panel=_OUTPUT)
]
VariantNames = Annotated[
    str | None, typer.Option(metavar="N1,N2", help="A name for each variant, in order.", rich_help_panel=_OUTPUT)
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


def matchup(name: str, a: str | None, b: str | None, rule: list[str] | None) -> Model:
    game_type = find_game_type(name)
    rules = rules_of(game_type, rule)
    return make(game_type, game_type.read_matchup(a, b), rules)


def destiny_settings(task: str, name: str | None, rule: list[str] | None) -> dict[str, Any]:
    if name is not None and ".py" in name.lower():
        raise InputError(
            f"`{task}` cannot take a file: it deals squads from a pack to Dice of Destiny's own fast solver, which "
            "knows only the settings of --rule. For a file, see `table` and `simulate`."
        )
    if name is not None and find_game(name) is not find_game("destiny"):
        raise InputError(f"`{task}` is only for Dice of Destiny. For other games, see `table` and `simulate`.")
    return settings(type_of(find_game("destiny")), rule)
