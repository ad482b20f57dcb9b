"""Tables whose columns could be read in a way that gives a false verdict. Each is refused, with the way on."""

import re
import shlex
from itertools import pairwise

from ...errors import InputError
from ..cells import is_out, whole
from ..fields import names_lengths
from ..lexicon import BOTH_SIDES, GAME_NUMBER, HELD, TRUTHS
from ..options import Options
from .grid import Grid

NEVER_RESET = "counts up from game to game, as a counter that is never reset would. Count each game's rounds anew."


def refuse_whose(grid: Grid, results: int, players: list[int], options: Options) -> None:
    """Refuse a column of `win` and `loss` beside one of players: `b,win` is hardly a win for A."""
    if not players:
        return
    option = f"--winner-column {grid.option_value(results)}"
    spelled = {options.result(each) or TRUTHS.get(each): each for each in grid.values(results)}
    whose = set(map(options.result, grid.values(players[0])))
    if whose == {"b"}:
        way_on = f"If it is B's, pass {option} --b-label {spelled.get('a', 'win')}"
        way_on += f" --a-label {spelled['b']}" if "b" in spelled else ""
    elif spelled.keys() <= {"a", "draw"}:
        way_on = f"If that is the winner, pass --winner-column {grid.option_value(players[0])}"
    else:
        way_on = f"If it is always A's, pass {option}; if not, log the winner"
    raise InputError(f"{grid.where}: {grid.label(players[0])} may say whose {grid.label(results)} is. {way_on}.")


def refuse_rounds_as_games(grid: Grid, roles: dict[str, int]) -> None:
    """Refuse rows that are rounds, in a table that is no trace. No option can make games of them."""
    named = [column for column in range(grid.width) if names_lengths(grid.name(column))]
    if len(named) != 1 or "count" in roles:
        return
    steps = list(pairwise(grid.numbers(named[0])))
    rises = sum(later == number + 1 for number, later in steps)
    restarts = sum(later <= min(number, 1) for number, later in steps)
    games = [grid.values(column) for column in range(grid.width) if GAME_NUMBER.fullmatch(grid.name(column))]
    has_games = any(len(set(numbers)) < len(numbers) for numbers in games) or (restarts and len(steps) >= 15)
    if has_games and rises + restarts == len(steps) and 3 * rises > len(steps):
        fix = "Name what the sides hold, with --a-column and --b-column."
        raise grid.doubt(named[0], f"counts up within each game, so the rows are rounds. {fix}")


def no_winner(grid: Grid, with_results: list[int], options: Options) -> InputError:
    if not with_results:
        fix = "Name it with --winner-column" if grid.width > 1 else "To judge lengths alone, pass --winner-column none"
        return InputError(f"{grid.where}: no column is known to say who won. {fix}.")
    spelled = {options.result(each): shlex.quote(each) for each in grid.values(with_results[0])}
    swap = f"if the loser, add --a-label {spelled.get('b', 'b')} --b-label {spelled.get('a', 'a')}"
    return grid.doubt(with_results[0], f"may name the winner, or not. If it does, pass --winner-column {{}}; {swap}.")


def columns_left(grid: Grid, options: Options) -> dict[str, int]:
    """The columns of what the sides hold at the end, if that says who won: a side that has run out has lost."""
    found = {f"{side} left": list(filter(grid.values, grid.holdings(side)))[-1:] for side in "ab"}
    if not options.vocabulary.is_lost_by_running_out or not all(found.values()):
        return {}
    rows = list(zip(*(grid.cells[column] for (column,) in found.values()), strict=True))
    are_over = 2 * sum(is_out(a) or is_out(b) for a, b in rows) > len(rows)
    return {role: column for role, (column,) in found.items()} if are_over else {}


def are_endings(grid: Grid, roles: dict[str, int], options: Options) -> bool:
    """Whether the columns a and b say how the games ended. A game that starts with an empty side has no rounds."""
    unknown = [""] * len(grid.rows)
    rounds, results = (grid.cells[roles[role]] if role in roles else unknown for role in ("rounds", "winner"))
    held = list(zip(grid.cells[roles["a"]], grid.cells[roles["b"]], strict=True))
    are_out = [any(map(is_out, pair)) for pair in held]
    if not any(ended and length != "0" for ended, length in zip(are_out, rounds, strict=True)):
        return False
    counts = [(whole(a) or 0, whole(b) or 0) for a, b in held]
    leaders = ["a" if a > b else "b" if b > a else "draw" for a, b in counts]
    has_upsets = any(options.result(won) not in (led, "unfinished") for won, led in zip(results, leaders, strict=True))
    return all(are_out) or ("rounds" in roles and not has_upsets)


def require_both_sides(grid: Grid, roles: dict[str, int], free: list[int]) -> None:
    if ("a" in roles) != ("b" in roles):
        have, lack = ("a", "b") if "a" in roles else ("b", "a")
        raise grid.doubt(roles[have], f"is one side. Give --{lack}-column, or pass --{have}-column none.")
    varying = [] if "a" in roles else [column for column in free if len(set(grid.values(column))) > 1]
    held = [column for column in free if HELD.fullmatch(grid.name(column)[:60]) and _may_be_starts(grid, column)]
    if len(held) == 2 and set(held) & set(varying):
        fix = "If so, say which is which, with --a-column and --b-column; if not, pass --a-column none."
        raise grid.doubt(held[0], f"and {grid.label(held[1])} may be the sides. {fix}")
    for column in varying:
        if BOTH_SIDES.fullmatch(grid.name(column)[:60]):
            fix = "If so, pass --a-column {} --b-column {}; if not, --a-column none."
            raise grid.doubt(column, f"varies, so the games may have different sides. {fix}")


def _may_be_starts(grid: Grid, column: int) -> bool:
    is_of_the_play = re.search(
        r"left|remain|final|end|roll|lost|los[ei]|w[io]n|total|avg|mean|m(?:ax|in)", grid.name(column)
    )
    return not is_of_the_play and not any(value == "0" or "." in value for value in grid.values(column))
