"""What is asked of a table: its columns, and the conditions and order of its rows."""

from collections.abc import Sequence

from ..display import MORE_PLAYERS
from ..errors import InputError, quoted
from ..model.lists import Values, entries
from ..model.notation import read_pace
from ..model.settings import spelling
from .columns import CHANCES, DRAMA, MINUTES, read_column, read_columns, usual
from .search import read_conditions


class Query:
    """The options `--show`, `--where`, `--sort` and `--pace`, read and checked.

    `labels` are the sides and the varied settings. A column that is searched is also shown.
    """

    def __init__(
        self, labels: Sequence[str], show: Values | None, where: object, sort: object, reverse: bool, pace: object
    ) -> None:
        self.pace = None if pace is None else read_pace(pace)
        self.conditions, self.reverse = read_conditions(where, labels), reverse
        if sort is None and reverse:
            raise InputError("--reverse turns round the order of --sort. Give a column too, as in --sort mean.")
        self.sort = None if sort is None else str(sort).strip()
        label = next((each for each in labels if spelling(each) == spelling(self.sort or "")), None)
        self.sort, self._sorts_a_column = label or self.sort, sort is not None and not label
        self._searched = [each.column for each in self.conditions] + [self.sort or ""] * self._sorts_a_column
        for name in self._searched:
            if usual(name) == "all":
                raise InputError(f"--where and --sort take one column, and {quoted(name)} is several. Name one.")
        self._shown = None if show is None else [str(name).strip() for name in entries(show) or [""]]

    @property
    def is_search(self) -> bool:
        return bool(self.conditions) or self.sort is not None

    @property
    def may_want_own_outcomes(self) -> bool:
        return self._shown is None or any(usual(name) in (None, "all") for name in self._shown + self._searched)

    def searched_lengths(self) -> list[str]:
        """The columns of the conditions and of the order that depend on which of nearly equal moves is played."""
        names = [each.column for each in self.conditions] + [self.sort or ""] * self._sorts_a_column
        return [name for name in names if usual(name) and name not in (*CHANCES, *DRAMA, "score")]

    def is_named(self, column: str) -> bool:
        return column in map(usual, (self._shown or []) + self._searched)

    def usual_columns(self) -> list[str]:
        """The columns that may be wanted, as far as is known before the game is solved."""
        return read_columns(filter(usual, (self._shown or [*CHANCES]) + self._searched), [], self.pace is not None)

    def resolve(self, found: Sequence[str]) -> list[str]:
        """The table's columns, once solving has `found` the game's own, which are also shown by default."""
        players = [name for name in MORE_PLAYERS if name in found]
        found = sorted(dict.fromkeys([*players, *found]), key="score".__eq__)
        self.conditions = [each.on(read_column(each.column, found)) for each in self.conditions]
        if self._sorts_a_column:
            self.sort = read_column(self.sort or "", found)
        default = ["win_a", *found] if set(found) <= {"score"} else [*CHANCES, *found]
        return read_columns((self._shown or default) + self._searched, found, self.pace is not None)


def in_rounds(columns: Sequence[str]) -> list[str]:
    """The columns that must be solved for: one in minutes needs its length in rounds."""
    return list(dict.fromkeys(MINUTES.get(column, column) for column in columns))
