"""What Tab offers. It never runs a game's file."""

import io
import os
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout, suppress
from itertools import pairwise
from typing import Any

import typer

from markov.errors import InputError, MarkovError
from markov.games import NAMES, find_game

from .phrases import game_first

_BREAKS = "=:"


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


def is_asked_by_bash() -> bool:
    return os.environ.get("_MARKOV_COMPLETE") == "complete_bash" and os.environ.get("COMP_CWORD", "").isdecimal()


def answer_bash(command: Any) -> None:
    """Print the completions for Bash, which sends `ties=f` as three words and replaces only the last."""
    sent = os.environ.get("COMP_WORDS", "")
    pieces = [*sent.split("\n" if "\n" in sent else None), ""][: int(os.environ["COMP_CWORD"]) + 1]
    words = pieces[:1]
    for before, piece in pairwise(pieces):
        if _is_a_break(piece) or (_is_a_break(before) and piece and not piece.startswith("-")):
            words[-1] += piece
        else:
            words.append(piece)
    os.environ.update(COMP_WORDS="\n".join(words), COMP_CWORD=str(len(words) - 1))
    with redirect_stdout(io.StringIO()) as offers, suppress(SystemExit):
        command.main([], "markov")
    typed = words[-1].partition("=")[2] if words[-1].startswith("--") else words[-1]
    kept = max(len(typed) - (0 if _is_a_break(pieces[-1]) else len(pieces[-1])), 0)
    print("\n".join(offer[kept:] for offer in offers.getvalue().splitlines()))


def _is_a_break(piece: str) -> bool:
    return bool(piece) and not piece.strip(_BREAKS)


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
