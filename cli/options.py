"""Options that several tasks declare, and the finding of a game by its name."""

from collections.abc import Iterable
from typing import Annotated, Any

import typer

from markov.errors import InputError, quoted
from markov.games import find_game
from markov.model.game_type import GameType
from markov.model.notation import count, plain
from markov.model.settings import spelling

from .completion import offering


def option(metavar: str, help_text: str, offers: Iterable[str] = (), **more: Any) -> Any:
    """An option that takes a value. Tab `offers` these."""
    return typer.Option(metavar=metavar, help=help_text, autocompletion=offering(offers) if offers else None, **more)


def argument(metavar: str, help_text: str, offers: Iterable[str] = ()) -> Any:
    return typer.Argument(metavar=metavar, help=help_text, autocompletion=offering(offers) if offers else None)


def flag(name: str, help_text: str, **more: Any) -> Any:
    return typer.Option(name, help=help_text, **more)


def large_count(value: object) -> int:
    """A count that may be written `1,000,000` or `1e6`."""
    figures, _, zeros = plain(value).partition("e")
    number, power = count(figures), count(zeros or "0")
    if number is None or power is None or power > 99:
        raise typer.BadParameter(f"{quoted(value)} is not a whole number, such as 10000")
    return int(number * 10**power)


TABLE_FORMATS = ("text", "json", "csv", "markdown")

# Accepted, so that scripts can pass them to any task, but of no effect.
UNUSED: dict[str, Any] = {
    "digits": Annotated[int, typer.Option(hidden=True)],
    "exact": Annotated[bool, typer.Option("--exact", hidden=True)],
}
Games = Annotated[int, option("N", "How many games to play.", parser=large_count)]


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
            return load_game_type(name)
    try:
        return find_game(name)
    except InputError as error:
        from markov.examples import RULE_BOOKS

        if spelling(name) in RULE_BOOKS:
            raise InputError(f"That game comes as a file. Write it with `markov new {spelling(name)}`.") from None
        raise InputError(f"{error} A game of your own is a file, such as mine.py.") from None
