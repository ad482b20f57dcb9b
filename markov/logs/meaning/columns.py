"""Which column holds what, in a table that has a result to a row."""

import re
import shlex
from collections import defaultdict
from itertools import accumulate, combinations, pairwise

from ...errors import InputError
from ..cells import is_number, is_out, names_no_side, whole
from ..fields import FIGURES, names_lengths, names_no_result, names_winner
from ..lexicon import GAME_NUMBER, INDEX, LOSER, NOT_LENGTHS, NOT_WINNERS, ROLES, TRUTHS, WHO
from .grid import NEVER_RESET, Grid

_FEW_KINDS = 8


class Columns:
    """`roles` gives the column of the winner, count, rate, rounds, sides and what they have left, if it has one."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.options, self.roles = grid, grid.options, grid.given.copy()
        for (role, column), (other, its) in combinations(self.roles.items(), 2):
            if column == its and {role, other} != {"a", "b"}:
                raise grid.doubt(column, "is given two meanings. Give each option its own column.")
        settings = filter(grid.is_setting, grid.named(lambda name: not INDEX.fullmatch(name)))
        self.settings = [column for column in settings if column not in self.roles.values()]
        finders = {"winner": self._winners, "count": self._counts, "rounds": self._lengths}
        for role in ROLES:
            if role not in self.options.columns:
                self._take(role, finders[role]() if role in finders else self._named(role))
        self._refuse_rounds_as_games()
        self._settle_sides()
        self._settle_totals()
        if not ("rounds" in self.roles or "rounds" in self.options.columns or self.options.ignore_rounds):
            self._settle_likely_lengths()
        if not {"winner", "a left", "rounds"} & self.roles.keys():
            raise InputError(f"{grid.where}: with neither results nor lengths, there is nothing to check. Keep one.")

    @property
    def are_totals(self) -> bool:
        """Whether each row is all that a run of games says of one result."""
        is_broken_down = "rounds" in self.roles or bool(self._free("unknown", "rounds", "aside"))
        return "winner" in self.roles and ("rate" in self.roles or ("count" in self.roles and not is_broken_down))

    def unexplained(self) -> list[int]:
        """The columns that may tell games of several kinds apart: those of a few words, or so far of one number."""
        found = []
        for column in (
            self._free("unknown", "unread") if self.grid.names and "winner" not in self.options.columns else ()
        ):
            values = set(self.grid.values(column))
            is_few = 0 < len(values) <= (1 if all(map(is_number, values)) else _FEW_KINDS) < len(self.grid.rows)
            found += [column] if is_few and not self.grid.has_results(column) else []
        return found

    def _free(self, *kinds: str) -> list[int]:
        """The columns that have no meaning yet: all of them, or those of some kinds."""
        free = [column for column in range(self.grid.width) if column not in (*self.roles.values(), *self.settings)]
        return [column for column in free if not kinds or self.grid.kinds[column] in kinds]

    def _named(self, role: str) -> list[int]:
        return [column for column in self._free() if ROLES[role].fullmatch(self.grid.name(column)[:60])]

    def _take(self, role: str, columns: list[int]) -> None:
        if len(columns) > 1:
            other = self.grid.label(columns[1])
            raise self.grid.doubt(columns[0], f"and {other} could each be meant. Name one: --{role}-column {{}}.")
        if columns:
            self.roles[role] = columns[0]

    def _winners(self) -> list[int]:
        grid, free = self.grid, self._free()
        found = [column for column in free if grid.names and names_winner(grid.names[column], self.options)]
        by_value = list(filter(grid.has_results, free))
        # Beside a column of results, numbers under `wins` count games.
        tallies = [column for column in found if grid.kinds[column] == "wins" and grid.mostly(column, is_number)]
        may_lose = grid.named(NOT_WINNERS.search)
        named = [column for column in found if column not in may_lose or self._says_won(column)]
        has_wins = any(re.search(r"\bw[io]n", grid.name(column)) for column in self._free("wins", "rate"))
        by_name = [column for column in by_value if column not in may_lose]
        found = [column for column in named if column not in tallies]
        found = found or [column for column in by_name if has_wins or self._says_won(column)] or tallies
        players = [column for column in by_name if not grid.mostly(column, names_no_side)]
        if len(found) == 1 and players and grid.mostly(found[0], names_no_side):
            raise self._whose(found[0], players[0])
        if not found and not grid.names:
            found = [column for column in free if not grid.counts_up(column, 3)]
            found = found if len(found) == 1 else []
        if not found:
            self._refuse_rounds_as_games()
            if not self._take_what_is_left():
                raise self._no_winner(by_value)
        return found

    def _says_won(self, column: int) -> bool:
        """Whether a column of results is known for that of the winners. Under `knocked_out`, A and B are not."""
        grid = self.grid
        if not grid.names:  # the words beside it are all the name that it has
            return not any(LOSER.search(cells[0]) for cells in grid.cells[:column])
        are_bare = grid.mostly(column, lambda value: not (names_no_side(value) or re.search("w[io]n|victor", value)))
        return bool(WHO.fullmatch(grid.name(column))) or not are_bare

    def _whose(self, results: int, players: int) -> InputError:
        """The refusal of a column of `win` and `loss` beside one of players: `b,win` is hardly a win for A."""
        grid, option = self.grid, f"--winner-column {self.grid.option_value(results)}"
        spelled = {self.options.result(each) or TRUTHS.get(each): each for each in grid.values(results)}
        of_b = f"--b-label {spelled.get('a', 'win')}" + (f" --a-label {spelled['b']}" if "b" in spelled else "")
        fix = f"If it is always A's, pass {option}; if it is B's, {option} {of_b}; if the player is the winner, "
        return grid.doubt(players, f"may say whose {grid.label(results)} is. {fix}--winner-column {{}}.")

    def _no_winner(self, by_value: list[int]) -> InputError:
        grid = self.grid
        if not by_value:
            fix = "Name it with --winner-column, or to judge lengths alone, pass --winner-column none."
            return InputError(f"{grid.where}: no column is known to say who won. {fix}")
        spelled = {self.options.result(each): shlex.quote(each) for each in grid.values(by_value[0])}
        swap = f"if the loser, add --a-label {spelled.get('b', 'b')} --b-label {spelled.get('a', 'a')}"
        return grid.doubt(by_value[0], f"may name the winner, or not. If it does, pass --winner-column {{}}; {swap}.")

    def _take_what_is_left(self) -> bool:
        """Take what the sides hold at the end, if that says who won: a side that has run out has lost."""
        a, b = (list(filter(self.grid.values, self.grid.holdings(side))) for side in "ab")
        if not (a and b and self.options.vocabulary.is_lost_by_running_out):
            return False
        self.roles |= {"a left": a[-1], "b left": b[-1]}
        return 2 * sum(self._are_over(a[-1], b[-1])) > len(self.grid.rows)

    def _are_over(self, a: int, b: int) -> list[bool]:
        """By row, whether a side has nothing in these columns."""
        return [any(map(is_out, held)) for held in zip(self.grid.cells[a], self.grid.cells[b], strict=True)]

    def _counts(self) -> list[int]:
        found = [column for column in self._named("count") if not self._is_running_tally(column)]
        return [column for column in found if self.grid.name(column) == "wins"] or found

    def _is_running_tally(self, column: int) -> bool:
        return self.grid.counts_up(column, 4) or self._tallies_results(column)

    def _tallies_results(self, column: int) -> bool:
        """Whether the column counts the rows so far that have the row's result, or some one result."""
        grid, numbers = self.grid, self.grid.numbers(column)
        if "winner" not in self.roles or len(numbers) < 4:
            return False
        results = grid.cells[self.roles["winner"]]
        tallies = {result: list(accumulate(int(each == result) for each in results)) for result in set(results)}
        own = [tallies[result][row] for row, result in enumerate(results)]
        return numbers in (own, *tallies.values()) and len(tallies) < len(results)

    def _lengths(self) -> list[int]:
        grid = self.grid
        found = [c for c in self._free() if names_lengths(grid.name(c)) and not self.options.ignore_rounds]
        if "count" in self.roles:
            found = [column for column in found if grid.kinds[column] != "total" and grid.numbers(column)]
        found = [column for column in found if not (grid.counts_up(column, 5) or grid.rises(column))] or found
        if len(found) == 1 and "count" not in self.roles and (grid.counts_up(found[0], 8) or grid.rises(found[0])):
            self._refuse_rounds_as_games()
            raise grid.doubt(found[0], NEVER_RESET)
        return found

    def _refuse_rounds_as_games(self) -> None:
        """Refuse rows that are rounds, in a table that is no trace. No option can make games of them."""
        grid, named = self.grid, self.grid.named(names_lengths)
        if len(named) != 1 or "count" in self.roles:
            return
        steps = list(pairwise(grid.numbers(named[0])))
        rises = sum(later == number + 1 for number, later in steps)
        restarts = sum(later <= min(number, 1) for number, later in steps)
        games = map(grid.values, grid.named(GAME_NUMBER.fullmatch))
        has_games = any(len(set(numbers)) < len(numbers) for numbers in games) or (restarts and len(steps) >= 15)
        if has_games and rises + restarts == len(steps) and 3 * rises > len(steps):
            fix = "Name what the sides hold, with --a-column and --b-column."
            raise grid.doubt(named[0], f"counts up within each game, so the rows are rounds. {fix}")

    def _settle_sides(self) -> None:
        roles = self.roles
        are_found = "a" in roles and "b" in roles and not self.options.columns.keys() & {"a", "b"}
        are_other = are_found and (self._are_endings() or all(self._tallies_results(roles[side]) for side in "ab"))
        if are_other or self.options.lacks("a") or self.options.lacks("b"):
            self.roles = {role: column for role, column in roles.items() if role not in ("a", "b")}
        else:
            self.grid.require_both_sides(roles, self._free())

    def _are_endings(self) -> bool:
        """Whether the columns a and b say how the games ended. A game that starts with an empty side has no rounds."""
        cells = defaultdict(lambda: [""] * len(self.grid.rows), {r: self.grid.cells[c] for r, c in self.roles.items()})
        are_over = self._are_over(self.roles["a"], self.roles["b"])
        if not any(is_over and length != "0" for is_over, length in zip(are_over, cells["rounds"], strict=True)):
            return False
        leads = [(whole(a) or 0) - (whole(b) or 0) for a, b in zip(cells["a"], cells["b"], strict=True)]
        leaders = ["a" if lead > 0 else "b" if lead < 0 else "draw" for lead in leads]
        results = map(self.options.result, cells["winner"])
        has_upsets = any(won not in (led, "unfinished") for won, led in zip(results, leaders, strict=True))
        return all(are_over) or ("rounds" in self.roles and not has_upsets)

    def _settle_totals(self) -> None:
        """Find a column of rates, and vet that of counts: it multiplies rows only if no two are alike without it."""
        grid, count = self.grid, self.roles.get("count")
        rates = [column for column in self._free("rate") if names_no_result(grid.names[column], self.options)]
        if count is None and rates and "rounds" not in self.roles and self._rows_differ(rates[0]):
            self.roles["rate"] = rates[0]
        results = set(grid.cells[self.roles["winner"]]) if "winner" in self.roles else ()
        for column in self._free() if count is not None and len(results) == 1 else ():
            if "games" in grid.name(column):
                raise grid.doubt(column, "may count the games that had another result. Give each result its own rows.")
        if count is None or "count" in self.options.columns:
            return
        counts = set(grid.values(count))
        is_vague = grid.name(count) in ("wins", "total", "times") and "rounds" in self.roles and len(grid.rows) < 20
        is_constant = len(counts) == 1 and len(grid.rows) > 3
        if counts != {"1"} and (is_vague or is_constant or not self._rows_differ(count)):
            as_lengths = "" if "rounds" in self.roles else "; if its length, --rounds-column {}"
            fix = f"If it counts a row's games, pass --count-column {{}}{as_lengths}; if not, --count-column none."
            raise grid.doubt(count, f"is named like a count of games, but does not look like one. {fix}")

    def _rows_differ(self, but: int) -> bool:
        grid, keys = self.grid, []
        for column in set(range(grid.width)) - {but}:
            is_unique = len(set(grid.cells[column])) == len(grid.rows)
            if GAME_NUMBER.fullmatch(grid.name(column)) and is_unique and column not in self.settings:
                return False
            is_figure = grid.kinds[column] in FIGURES and grid.kinds[column] != "rounds"
            if column in self.roles.values() or grid.kinds[column] == "rounds" or not (is_unique or is_figure):
                keys.append(grid.cells[column])
        return len(set(zip(*keys, strict=True))) == len(grid.rows)

    def _settle_likely_lengths(self) -> None:
        """Take, or ask about, a column of whole numbers that nothing else explains."""
        grid, likely = self.grid, []
        has_totals = "count" in self.roles or "rate" in self.roles
        for column in self._free():
            name = grid.name(column)
            known = grid.names and (INDEX.fullmatch(name) or NOT_LENGTHS.search(name) or self._is_running_tally(column))
            is_figure = grid.kinds[column] in ("wins", "rate") or (has_totals and grid.kinds[column] != "unknown")
            begins_index = column == 0 and whole(grid.rows[0][0]) in (0, 1)
            index = grid.counts_up(column, min(len(grid.rows), 3) if begins_index else 3)
            if not (known or is_figure or index) and grid.mostly(column, lambda value: whole(value) is not None):
                likely.append(column)
        if not likely:
            return
        results = grid.values(self.roles["winner"]) if "winner" in self.roles else ["", ""]
        if len(set(results)) == len(results) and not has_totals:
            raise grid.doubt(likely[0], "may count games or rounds. Pass --count-column {} or --rounds-column {}.")
        if grid.names or len(likely) > 1:
            raise grid.doubt(likely[0], "may be the games' lengths. Name the lengths, as with --rounds-column {}.")
        self.roles["rounds"] = likely[0]
