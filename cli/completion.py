"""What Tab offers. It never runs a game's file."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import typer

from markov.errors import InputError, MarkovError
from markov.games import NAMES, find_game

from .phrases import game_first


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
