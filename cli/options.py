"""Reading the command line: phrases as a player says them, what Tab offers, and options that tasks share."""

import os
import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import Annotated, Any

import typer

from markov.errors import InputError, MarkovError, quoted
from markov.examples import IN_FULL, RULE_BOOKS
from markov.games import NAMES, find_game
from markov.model.game_type import GameType
from markov.model.notation import count, plain
from markov.model.settings import spelling

_VERSUS = re.compile(r"(?:^|\s)(?:vs?\.?|versus|against)(?:\s|$)", re.IGNORECASE)
_LONGEST_NAME = 3  # words


def as_the_task_takes_them(task: str, arguments: list[str], options_with_values: Collection[str]) -> list[str]:
    if "--" in arguments:
        return arguments
    words, options, rest = [], [], iter(arguments)
    for argument in rest:
        if argument.startswith("-") and argument != "-":
            options.append(argument)
            if spelling(argument) in options_with_values and (value := next(rest, None)) is not None:
                options.append(value)
        else:
            words.append(argument)
    game, sides = game_first(words, is_optional=task == "reign")
    has_log = task == "check" and not any(spelling(each).startswith(("--counts", "--run")) for each in options)
    sides, log = (sides[:-1], sides[-1:]) if has_log else (sides, [])
    # Two words are the two sides already, whatever they say: a game of your own may have any text as a side.
    if task in ("need", "reign") or (len(sides) != 2 and task != "new"):
        parts = [part.strip() for part in _VERSUS.split(" ".join(sides))]
        if len(parts) > 1:
            sides = list(filter(None, parts))
    return [*game, *sides, *log, *options]


def game_first(words: list[str], is_optional: bool) -> tuple[list[str], list[str]]:
    """The game, whose name may have several words, and the words after it."""
    for length in range(min(len(words), _LONGEST_NAME), 0, -1):
        name = spelling("-".join(" ".join(words[:length]).split()))
        if name in IN_FULL or name in RULE_BOOKS:
            return [" ".join(words[:length])], words[length:]
    return ([], words) if is_optional else (words[:1], words[1:])


def offering(words: Iterable[str]) -> Callable[[str], list[str]]:
    """A completer that offers these words, and offers them afresh after a comma."""

    def complete(incomplete: str) -> list[str]:
        *done, last = incomplete.split(",")
        return [",".join([*done, word]) for word in words if word.startswith(last) and word not in done]

    return complete


def complete_game(incomplete: str) -> list[str]:
    """The games' names and files that fit. Where none does, the shell offers its own choice of files."""
    names = offering(NAMES)(incomplete)
    with suppress(OSError):
        names += offering(sorted(name for name in os.listdir() if name.endswith(".py")))(incomplete) if names else []
    return names


def complete_setting(ctx: typer.Context, incomplete: str) -> list[str]:
    try:
        words = [ctx.params[name] for name in ("game", "a", "b") if ctx.params.get(name)] or ctx.args
        named, _ = game_first(words, is_optional=ctx.info_name == "reign")
        game = find_game(named[0] if named else "destiny")
    except MarkovError:  # also for a file
        return []
    settings = game.rules_type.names()
    name, equals, value = incomplete.partition("=")
    if equals:
        return [f"{name}={each}" for each in offering(settings[name].values if name in settings else ())(value)]
    return [f"{each}={value}" for each in offering(settings)(name) for value in settings[each].values]


def spare_powershell(option: Any) -> None:
    """Guard Typer's --install-completion, which would set PowerShell's execution policy to Unrestricted."""
    install = option.callback

    def guarded(context: typer.Context, parameter: Any, value: Any) -> Any:
        from shellingham import ShellDetectionFailure, detect_shell

        with suppress(ShellDetectionFailure):
            if value and (value if isinstance(value, str) else detect_shell()[0]) in ("powershell", "pwsh"):
                raise InputError(
                    "That would let PowerShell run any script, so nothing was changed. "
                    "Add the completion yourself, with: markov --show-completion | Add-Content $PROFILE"
                )
        return install(context, parameter, value)

    option.callback = guarded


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


def read_labels(a: str | None, b: str | None, draw: str | None) -> dict[str, str]:
    """The result that each of a simulator's labels stands for."""
    given = {result: label for result, label in {"a": a, "b": b, "draw": draw}.items() if label is not None}
    # A simulator that returns None has the outcome `finished`.
    found = {"finished" if label == "None" else label.lower(): result for result, label in given.items()}
    if len(found) < len(given):
        raise InputError("One label is given for two results. Give each its own.")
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
