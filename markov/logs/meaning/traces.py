"""Rows that are rounds: what each side holds after each round of each game, round 0 being the start.

Round 0 may be left out, and so may the rounds in which nothing changed. Both are put back.
"""

from array import array
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from itertools import accumulate, filterfalse, groupby, pairwise, repeat
from operator import itemgetter

from ...errors import InputError, quoted
from ..cells import cleaned, is_blank, is_number, side, whole
from ..fields import names_lengths, names_winner
from ..lexicon import GAME_NUMBER, INDEX
from ..log import GIVEN_START, Settings, Sides, Trace
from .grid import NEVER_RESET, Grid
from .labels import Labels

_MOST_SKIPPED = 20_000_000  # rounds


def trace_roles(grid: Grid) -> dict[str, int] | None:
    """The columns of a trace, if the table is one."""
    options, roles = grid.options, grid.given.copy()
    if not grid.names and grid.width in (3, 4) and not roles:  # game, round, a, b
        roles = dict(zip(("game", "rounds", "a", "b")[-grid.width :], range(grid.width), strict=True))
        if options.has_result(grid.rows[0][-2:]):  # later, `A` may be a lone Ace
            return None
    for role in "ab":
        if found := [i for i in grid.holdings(role) if i not in roles.values()]:
            roles.setdefault(role, found[0])
    finders: dict[str, Callable[[str], object]] = {
        "rounds": lambda name: names_lengths(name) or name in ("t", "r", "rnd"),
        "game": lambda name: GAME_NUMBER.fullmatch(name) or name == "g",
        "run": lambda name: name not in ("", "unnamed 0", "index", "row") and INDEX.fullmatch(name),
        "winner": lambda name: names_winner(name, options) and not options.lacks("winner"),
    }
    for role, fits in finders.items():
        found = [i for i in range(len(grid.names)) if i not in roles.values() and fits(grid.name(i)[:40])]
        if role == "rounds":
            found = [column for column in found if grid.numbers(column)[:1] in ([0], [1])] or found
        if found and role not in roles:
            roles[role] = found[0]
    run = roles.pop("run", None)
    if not {"rounds", "a", "b"} <= roles.keys() or "count" in roles:
        return None
    roles["round"] = roles.pop("rounds")
    if "game" not in roles and run is not None and len(set(grid.cells[run])) < len(grid.rows):
        roles["game"] = run
    return roles if _follows_rounds(grid, roles) else None


def _follows_rounds(grid: Grid, roles: dict[str, int]) -> bool:
    """Whether most rows start a game or come after the last of theirs."""
    games = grid.cells[roles["game"]] if "game" in roles else [""] * len(grid.rows)
    rounds, last = [whole(cell) for cell in grid.cells[roles["round"]]], dict[str, int]()
    may_skip = bool(grid.names) and ("game" in roles or rounds[0] == 0)
    starts = steps = 0
    for game, number in zip(games, rounds, strict=True):
        gap = number - last[game] if number and game in last else 0
        is_step = gap == 1 or (gap > 1 and may_skip)
        steps, starts = steps + is_step, starts + (not is_step and (number == rounds[0] or game not in last))
        last[game] = number or 0
    if 4 * (starts + steps) < 3 * len(rounds) or (rounds[0] not in (0, 1) and not (may_skip and 3 * steps > starts)):
        return False
    has_totals = "games" in grid.kinds or "rate" in grid.kinds
    if "winner" in roles and not any(map(is_blank, grid.cells[roles["winner"]])):
        return steps > 0 and ("game" in roles or (rounds[0] == 0 and starts + steps == len(rounds) > 8))
    if not grid.names:
        return steps > 2 and rounds[0] == 0 and starts + steps == len(rounds)
    return not has_totals and (steps > 0 or rounds[0] == 0)


def read_trace(grid: Grid, roles: dict[str, int]) -> None:
    table, options, log = grid.table, grid.options, grid.log
    if options.ignore_rounds:
        raise InputError("The log is a trace, which is judged round by round. Leave out --ignore-rounds.")
    for role in "ab":
        others = [i for i in grid.holdings(role) if i not in roles.values()]
        if others and role not in options.columns:
            fix = "Name the columns, with --a-column and --b-column."
            raise grid.doubt(roles[role], f"and {grid.label(others[0])} could each be what {role.upper()} holds. {fix}")
    games = grid.cells[roles["game"]] if "game" in roles else []
    if len(set(games)) > 3 and grid.rises(roles["round"]):
        raise grid.doubt(roles["round"], NEVER_RESET)
    results = [cell for cell in grid.cells[roles["winner"]] if not is_blank(cell)] if "winner" in roles else []
    is_repeated = len(results) == len(games) and len(set(zip(games, results, strict=True))) == len(set(games))
    begun = 1 + sum(later <= number for number, later in pairwise(grid.numbers(roles["round"])))
    if len(results) > (len(set(games)) or begun) and not is_repeated:  # they are each round's winner
        log.leave_untested(quoted(grid.names[roles.pop("winner")]), table.header_at or 1)
    settings = [i for i in range(grid.width) if i not in roles.values() and grid.is_setting(i)]
    log.trace = _TraceReader(grid, roles, settings).read()
    for name in table.names[grid.width :]:  # a key that the first records lacked
        if names_winner(name, options):
            log.leave_untested(quoted(name), table.header_at or 1, is_of_results=True)
    log.reading += ["It is a trace.", *grid.reading(roles, settings)]


class _TraceReader:
    def __init__(self, grid: Grid, roles: dict[str, int], settings: list[int]) -> None:
        self._grid, self._roles, self._settings, self._log, self._trace = grid, roles, settings, grid.log, Trace()
        self._in_force: Settings = ()

    def _are_games_mixed(self) -> bool:
        """Whether games take turns in the file, as when they are played side by side."""
        if "game" not in self._roles:
            return False
        games, rounds = self._grid.cells[self._roles["game"]], self._grid.cells[self._roles["round"]]
        turns = [next(rows) for _, rows in groupby(zip(games, rounds, strict=True), itemgetter(0))]
        return len(set(rounds)) == 1 or len(dict(turns)) < len(set(turns))  # a game is taken up at a later round

    def read(self) -> Trace:
        trace, roles = self._trace, self._roles
        labels = Labels(self._grid, roles["winner"]) if "winner" in roles else None
        held, of_round, of_game = itemgetter(roles["a"], roles["b"]), roles["round"], roles.get("game")
        positions, numbers = dict[Hashable, int](), dict[Hashable, int | None]()  # by their cells, as they stand
        is_mixed, open_games, owners = self._are_games_mixed(), dict[Hashable, int](), array("I")
        played, latest = array("I"), array("I")  # by game, the rounds so far and the position after them
        known: dict[Sides, int] = {}  # each position, with its number
        start = None if whole(self._grid.rows[0][of_round]) == 0 else known.setdefault(GIVEN_START, 0)
        blanks = set[int]()  # the positions with an empty cell, which only a game's last row may have
        game, name, last_said, skipped = -1, None, None, 0
        for place, cells in self._grid.table.rows:
            try:
                position, number = positions[held(cells)], numbers[cells[of_round]]
            except (LookupError, TypeError):
                a, b = held(cells)
                position, number = known.setdefault((side(a), side(b)), len(known)), whole(cells[of_round])
                if is_blank(a) or is_blank(b):
                    blanks.add(position)
                with suppress(TypeError):  # a squad as a list
                    positions[a, b] = position
                if len(numbers) < 100_000 and is_number(cells[of_round]):
                    numbers[cells[of_round]] = number
            if of_game is not None and cells[of_game] != name:
                if is_blank(cells[of_game]):
                    raise InputError(f"{self._log.where(place)} does not say which game it is of. Fill in that cell.")
                is_same = number and not is_mixed and cleaned(cells[of_game]) == cleaned(name)
                name = cells[of_game]
                game = game if is_same else open_games.get(name, -1)
            if number is None:
                raise InputError(f"{self._log.where(place)}: {quoted(cleaned(cells[of_round]))} is no round. Mend it.")
            if begins := number == 0 or (start is not None and (game < 0 or number == 1)):
                game = len(played)
                played.append(0)
                latest.append(position if start is None else start)
                trace.firsts.append(len(trace.rows))
                if is_mixed:
                    open_games[name] = game
                if self._settings:
                    self._note_settings(game, cells)
            elif game < 0 or number <= played[game]:
                raise self._out_of_order(place, number, played[game] if game >= 0 else None)
            elif blanks and latest[game] in blanks:
                where = self._log.where(trace.places[len(trace.rows) - 1 - trace.rows[::-1].index(latest[game])])
                raise InputError(f"{where} has an empty cell, but its game goes on. Write what that side holds.")
            if missing := number - played[game] - (not begins):
                if (skipped := skipped + missing) > _MOST_SKIPPED:
                    raise self._out_of_order(place, number, played[game])
                trace.skips[number - played[game] - 1] += 1
                trace.rows.extend(repeat(latest[game], missing))
                trace.places.extend(repeat(place, missing))
            played[game], latest[game] = number, position
            trace.rows.append(position)
            trace.places.append(place)
            if is_mixed:
                owners.extend(repeat(game, missing + 1))
            if labels and (said := (game, cells[roles["winner"] :][:1])) != last_said:  # read once for a game
                last_said = said
                for cell in filterfalse(is_blank, said[1]):
                    trace.winners[game] = labels.result(cell, place)
        del trace.skips[0]
        if is_mixed:
            self._sort(owners, played)
        trace.positions = list(known)
        return trace

    def _note_settings(self, game: int, cells: Sequence[object]) -> None:
        settings = tuple((self._grid.names[column], cleaned(cells[column])) for column in self._settings)
        if settings != self._in_force:
            self._trace.settings[game] = self._in_force = settings

    def _out_of_order(self, place: int, number: int, played: int | None) -> InputError:
        after = "of a game that has no round 0, unlike the first" if played is None else f"after round {played}"
        return InputError(f"{self._log.where(place)} has round {number} {after}. Number each game's rounds from 0.")

    def _sort(self, owners: "array[int]", played: "array[int]") -> None:
        """Put each game's rows together."""
        trace, free = self._trace, array("I", accumulate((rounds + 1 for rounds in played[:-1]), initial=0))
        rows, places, trace.firsts = trace.rows[:], trace.places[:], free[:]
        for game, position, place in zip(owners, rows, places, strict=True):
            trace.rows[free[game]], trace.places[free[game]] = position, place
            free[game] += 1
