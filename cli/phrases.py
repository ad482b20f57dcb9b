"""A question as a player says it, such as `odds dice of destiny 10 Q K vs 9 8 A`, in the words that a task takes."""

import re
from collections.abc import Collection

from markov.examples import IN_FULL, RULE_BOOKS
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
