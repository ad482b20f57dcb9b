"""Which column holds what, in a table that has a result to a row."""

import re
from collections import Counter
from itertools import accumulate

from ...errors import InputError
from ..cells import is_number, names_no_side, whole
from ..fields import FIGURES, field_of, names_lengths, names_no_result, names_winner
from ..lexicon import GAME_NUMBER, INDEX, LOSER, NOT_LENGTHS, NOT_WINNERS, ROLES, WHO
from ..options import Options
from .doubts import (
    NEVER_RESET,
    are_endings,
    columns_left,
    no_winner,
    refuse_rounds_as_games,
    refuse_whose,
    require_both_sides,
)
from .grid import Grid


class Columns:
    """`roles` gives the column of the winner, count, rate, rounds, sides and what they have left, if it has one."""

    def __init__(self, grid: Grid, options: Options) -> None:
        self.grid, self.options = grid, options
        self.roles: dict[str, int] = {}
        self.settings: list[int] = []
        for role, column in grid.given(options).items():
            self._assign(role, column)
        self.settings = [c for c in self._free() if grid.is_setting(c, options) and not INDEX.fullmatch(grid.name(c))]
        finders = {"winner": self._find_winner, "count": self._find_count, "rounds": self._find_lengths}
        for role in ROLES:
            if role not in options.columns:
                self._assign(role, finders[role]() if role in finders else self._only(role, self._named(role)))
        self._settle_sides()
        refuse_rounds_as_games(grid, self.roles)
        self._settle_totals()
        if not ("rounds" in self.roles or "rounds" in options.columns or options.ignore_rounds):
            self._settle_likely_lengths()
        if not {"winner", "a left", "rounds"} & self.roles.keys():
            raise InputError(f"{grid.where}: with neither results nor lengths, there is nothing to check. Keep one.")

    @property
    def are_totals(self) -> bool:
        """Whether each row is all that a run of games says of one result."""
        kinds = {self.kind(column) for column in self._free()}
        is_broken_down = "rounds" in self.roles or bool(kinds & {"unknown", "rounds", "aside"})
        return "winner" in self.roles and ("rate" in self.roles or ("count" in self.roles and not is_broken_down))

    def kind(self, column: int) -> str:
        return field_of(self.grid.names[column], self.options).kind if self.grid.names else "unknown"

    def _assign(self, role: str, column: int | None) -> None:
        taken = {other for other, its in self.roles.items() if its == column}
        if column is not None and taken and taken | {role} != {"a", "b"}:
            label = self.grid.label(column)
            raise InputError(f"The log's {label} is given two meanings. Give each option its own column.")
        if column is not None:
            self.roles[role] = column

    def _free(self) -> list[int]:
        return [column for column in range(self.grid.width) if column not in (*self.roles.values(), *self.settings)]

    def _named(self, role: str) -> list[int]:
        return [column for column in self._free() if ROLES[role].fullmatch(self.grid.name(column)[:60])]

    def _only(self, role: str, columns: list[int]) -> int | None:
        if len(columns) > 1:
            other = self.grid.label(columns[1])
            raise self.grid.doubt(columns[0], f"and {other} could each be meant. Name one: --{role}-column {{}}.")
        return columns[0] if columns else None

    def _find_winner(self) -> int | None:
        grid, options = self.grid, self.options
        found = [column for column in self._free() if grid.names and names_winner(grid.names[column], options)]
        by_value = [column for column in self._free() if grid.has_results(column, options)]
        # Beside a column of results, numbers under `wins` count games.
        tallies = [column for column in found if self.kind(column) == "wins" and grid.mostly(column, is_number)]
        named = [column for column in found if column not in tallies and not self._may_name_loser(column)]
        has_wins = any(re.search(r"\bw[io]n", grid.name(c)) for c in self._free() if self.kind(c) in ("wins", "rate"))
        by_name = [column for column in by_value if not NOT_WINNERS.search(grid.name(column))]
        found = named or [column for column in by_name if has_wins or self._says_won(column)] or tallies
        if len(found) == 1 and grid.mostly(found[0], names_no_side):
            refuse_whose(grid, found[0], [each for each in by_name if not grid.mostly(each, names_no_side)], options)
        if not found and not grid.names:
            found = [column for column in self._free() if not grid.counts_up(column, 3)]
            found = found if len(found) == 1 else []
        if found:
            return self._only("winner", found)
        refuse_rounds_as_games(grid, self.roles)
        if left := columns_left(grid, options):
            self.roles |= left
            return None
        raise no_winner(grid, by_value, options)

    def _may_name_loser(self, column: int) -> bool:
        return bool(NOT_WINNERS.search(self.grid.name(column))) and not self._says_won(column)

    def _says_won(self, column: int) -> bool:
        """Whether a column of results is known for that of the winners. Under `knocked_out`, A and B are not."""
        grid = self.grid
        if not grid.names:  # the words beside it are all the name that it has
            return not any(LOSER.search(cells[0]) for cells in grid.cells[:column])
        are_bare = grid.mostly(column, lambda value: not (names_no_side(value) or re.search("w[io]n|victor", value)))
        return bool(WHO.fullmatch(grid.name(column))) or not are_bare

    def _find_count(self) -> int | None:
        found = [column for column in self._named("count") if not self._is_running_tally(column)]
        wins = [column for column in found if self.grid.name(column) == "wins"]
        return self._only("count", wins or found)

    def _is_running_tally(self, column: int) -> bool:
        return self.grid.counts_up(column, 4) or self._tallies_results(column)

    def _tallies_results(self, column: int) -> bool:
        """Whether the column counts the rows so far that have the row's result, or some one result."""
        grid, numbers = self.grid, self.grid.numbers(column)
        if "winner" not in self.roles or len(numbers) < 4:
            return False
        results, so_far = grid.cells[self.roles["winner"]], Counter[str]()
        own = []
        for result in results:
            so_far[result] += 1
            own.append(so_far[result])
        tallies = [own, *(list(accumulate(int(each == result) for each in results)) for result in so_far)]
        return numbers in tallies and len(so_far) < len(results)

    def _find_lengths(self) -> int | None:
        grid = self.grid
        if self.options.ignore_rounds:
            return None
        found = [column for column in self._free() if names_lengths(grid.name(column))]
        found = [column for column in found if not ("count" in self.roles and self.kind(column) == "total")]
        found = [column for column in found if "count" not in self.roles or grid.numbers(column)]
        found = [column for column in found if not (grid.counts_up(column, 5) or grid.rises(column))] or found
        if len(found) == 1 and "count" not in self.roles and (grid.counts_up(found[0], 8) or grid.rises(found[0])):
            refuse_rounds_as_games(grid, self.roles)
            raise grid.doubt(found[0], NEVER_RESET)
        return self._only("rounds", found)

    def _settle_sides(self) -> None:
        grid, roles = self.grid, self.roles
        has_both = "a" in roles and "b" in roles
        ended = has_both and are_endings(grid, roles, self.options)
        are_tallies = has_both and all(self._tallies_results(roles[side]) for side in "ab")
        is_given = "a" in self.options.columns or "b" in self.options.columns
        if self.options.lacks("a") or self.options.lacks("b") or ((ended or are_tallies) and not is_given):
            self.roles = {role: column for role, column in roles.items() if role not in ("a", "b")}
        else:
            require_both_sides(grid, roles, self._free())

    def _settle_totals(self) -> None:
        """Find a column of rates, and vet that of counts: it multiplies rows only if no two are alike without it."""
        grid, count = self.grid, self.roles.get("count")
        rates = [c for c in self._free() if self.kind(c) == "rate" and names_no_result(grid.names[c], self.options)]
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
            fix = (
                f"If it is a row's number of games, pass --count-column {{}}{as_lengths}; if not, --count-column none."
            )
            raise grid.doubt(count, f"is named like a count of games, but does not look like one. {fix}")

    def _rows_differ(self, but: int) -> bool:
        grid, keys = self.grid, []
        for column in set(range(grid.width)) - {but}:
            is_unique = len(set(grid.cells[column])) == len(grid.rows)
            if GAME_NUMBER.fullmatch(grid.name(column)) and is_unique and column not in self.settings:
                return False
            is_figure = self.kind(column) in FIGURES and self.kind(column) != "rounds"
            if column in self.roles.values() or self.kind(column) == "rounds" or not (is_unique or is_figure):
                keys.append(grid.cells[column])
        return len(set(zip(*keys, strict=True))) == len(grid.rows)

    def _settle_likely_lengths(self) -> None:
        """Take, or ask about, a column of whole numbers that nothing else explains."""
        grid, likely = self.grid, []
        has_totals = "count" in self.roles or "rate" in self.roles
        for column in self._free():
            name = grid.name(column)
            known = grid.names and (INDEX.fullmatch(name) or NOT_LENGTHS.search(name) or self._is_running_tally(column))
            is_figure = self.kind(column) in ("wins", "rate") or (has_totals and self.kind(column) != "unknown")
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
