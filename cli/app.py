"""The tasks, grouped by purpose, as one Typer command."""

import re
from importlib import import_module
from typing import Annotated, Any

import typer

import markov
from markov.model.notation import count

from .options import as_the_task_takes_them, spare_powershell
from .output.screen import Screen
from .question import Question

TASKS = {
    "For players": ("odds", "length", "score", "survivors", "advise", "strategy", "reign", "rules", "page"),
    "For designers": ("new", "table", "drama", "need", "rank", "formula", "campaign"),
    "For programmers": ("simulate", "check", "export"),
}
_ONLY_DESTINY = ("reign", "rank", "campaign")
_EXAMPLES = ("odds war 6 6d6+d12", 'odds destiny "10 Q K" "9 8 A"', "table blood 1..6 1..6", "check war 4 6 log.csv")


def _show_version(asked: bool) -> None:
    if asked:
        Screen().write(f"markov {markov.__version__}\n")
        raise typer.Exit


def _markov(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Exact odds for Dice War (war), Blood Dice (blood) and Dice of Destiny (destiny), and for games of your own.

    Start with: markov odds blood
    """


def _epilog(examples: tuple[str, ...]) -> str:
    return "\n".join(["Examples:", *(f"markov {example}" for example in examples)])


def command_line(arguments: list[str]) -> Any:
    """The command. Where the arguments name a task, only that one is loaded."""
    for number in re.findall("[0-9]{100,}", " ".join(arguments)):
        count(number)  # refuses one that is past the limit, wherever it stands
    panels = {task: panel for panel, tasks in TASKS.items() for task in tasks}
    chosen = [task for task in arguments[:1] if task in panels]
    app = typer.Typer(
        add_completion=not chosen,
        context_settings={"help_option_names": ["--help", "-h"], "token_normalize_func": _normalized},
        subcommand_metavar="TASK [ARGS]...",
    )
    app.callback(epilog=_epilog(_EXAMPLES))(_markov)
    for task in chosen or panels:
        module = import_module(f".destiny.{task}" if task in _ONLY_DESTINY else f".tasks.{task}", __package__)
        app.command(task, rich_help_panel=panels[task], epilog=_epilog(module.EXAMPLES))(module.run)
    command = typer.main.get_command(app)
    for option in command.params:
        if option.name == "install_completion":
            spare_powershell(option)
    return command


def read_question(arguments: list[str]) -> Question | int:
    """What the arguments ask; or the exit status, if they are dealt with already, as --help is."""
    command = command_line(arguments)
    name, *rest = arguments or ["--help"]
    if task := command.commands.get(_normalized(name)):
        with_values = {option for each in task.params if not getattr(each, "is_flag", True) for option in each.opts}
        rest = as_the_task_takes_them(task.name, rest, with_values)
    return command.main([name, *rest], "markov", standalone_mode=False, windows_expand_args=False) or 0


def _normalized(name: str) -> str:
    return name.lower().replace("_", "-")


def usage_message(error: typer.TyperException) -> str:
    message, context = error.format_message(), getattr(error, "ctx", None)
    if re.match(r"No such option: '?-[0-9]", message):
        return "A count cannot be negative. Give a whole number from 0 up."
    message = re.sub(
        "a valid (float|int(eger)?)", lambda m: "a number" if m[1] == "float" else "a whole number", message
    )
    hint = ' Put vs between the sides, or quotes around each, as in "10 Q K".' if "extra argument" in message else ""
    sentence = message if message.endswith((".", "?", "?)")) else f"{message}."
    return f"{sentence}{hint} See `{context.command_path if context else 'markov'} --help`."
