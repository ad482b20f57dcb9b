"""Balance tables: many matchups, under several variants of the rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import nullcontext
from fractions import Fraction
from itertools import chain, groupby, product, repeat
from operator import add, itemgetter
from typing import Any

from ..bounds import NEARLY_BEST, Bounded, around
from ..errors import InputError, LimitError, listed, quoted
from ..limits import OR_BOUNDS, Progress, admits, impatient, limited, require
from ..model.game_type import GameType, Matchup
from ..model.model import adapt_class
from ..model.notation import in_minutes, plain
from ..model.settings import SIDES, Rules
from ..model.variants import SideList, Values, Variants, read_sides, read_vary
from ..ratios import rough
from .columns import CHANCES, MINUTES, VARIANT_NAME, Record, in_rounds, usual
from .query import Found, Query, search
from .sweep import Cells, Part, grouping, solve_part, solve_parts
from .wording import read_names

_WAY_ON = "Try fewer or smaller matchups"
_MOST_CELLS = 1.1e7  # with the labels
_MOST_PARTS = 6  # of the largest size
_SAMPLE = 150  # sides of each kind that are looked at first, to refuse a vast table quickly


def table(
    game: type,
    a: SideList | None = None,
    b: SideList | None = None,
    *,
    vary: Mapping[str, Values] | None = None,
    show: Values | None = "win_a",
    where: str | Iterable[str] | None = None,
    sort: str | None = None,
    reverse: bool = False,
    pace: float | None = None,
    variant_names: Values | None = None,
    bounds: Bounded = False,
    executor: Executor | None = None,
    progress: Progress | None = None,
    no_limit: bool = False,
    **settings: object,
) -> list[Record]:
    """One record for each matchup and variant, with the keys `a`, `b`, the varied settings and the columns."""
    game_type = adapt_class(game, "table", takes_sides=b is not None)
    variants = Variants(game_type.rules_type, read_vary(vary), settings)
    query = Query([*SIDES, *variants.varied], show, where, sort, reverse, pace)
    with limited(progress, no_limit):
        return BalanceTable(game_type, a, b, variants, query, bounds, variant_names).found(executor).rows


class BalanceTable:
    """A table that has been read, checked and admitted, but not yet worked out."""

    def __init__(
        self,
        game_type: GameType,
        a: SideList | None,
        b: SideList | None,
        variants: Variants[Any],
        query: Query,
        bounds: Bounded,
        variant_names: Values | None = None,
    ) -> None:
        self.game_type, self.query, self._bounds = game_type, query, bounds
        # A game's own outcomes are known only once it is solved.
        self._own_outcomes = not game_type.is_built_in and query.may_want_own_outcomes
        self.columns = query.usual_columns() if self._own_outcomes else query.resolve([])
        self.a, self.b = _read_both_sides(game_type, a, b)
        self.length = len(self.a) * len(self.b or [0]) * variants.count
        require(rough(self.length) * (3 + len(self.columns)) / _MOST_CELLS, "This table", _WAY_ON)
        self.varied, self.variants, self.rules = variants.varied, variants.each, variants.fixed
        self.variant_names = None if variant_names is None else read_names(variant_names, variants.count, "variant")
        self._rules, self.notes, self._is_nearly_best = variants.rules, list[str](), False
        self._lengths, self._scores = set[str | None](), set[str | None]()  # a simulator's counters, so far
        self.goals: list[str] = []  # of best play, in the rows so far
        if self.length > _SAMPLE**2:
            self._plan(self._matchups(len(self.a) // _SAMPLE + 1, len(self.b or []) // _SAMPLE + 1))
        self._all_matchups = self._matchups(1, 1)
        self._parts = self._plan(self._all_matchups)

    def _matchups(self, a_step: int, b_step: int) -> list[Matchup]:
        """The matchups among every so many of each side's list."""
        a = self.a[::a_step]
        return list(zip(a, a, strict=True) if self.b is None else product(a, self.b[::b_step]))

    def _plan(self, matchups: list[Matchup]) -> list[tuple[Part, float]]:
        """The parts to solve with their sizes, in the order in which the rows first need them. Too many are refused."""
        parts, total, columns = [], 0.0, in_rounds(self.columns)
        for rules in self._rules:
            for part in Part(self.game_type, rules, matchups, columns, self._own_outcomes).split():
                parts.append((part, size := part.size(self._bounds)))
                total += size
                gains = not admits(size) and admits(part.size(True))
                require(max(size, total / _MOST_PARTS), "This table", _WAY_ON + f", {OR_BOUNDS}" * gains)
        if len(self._rules) > 1:
            place = {sides: i for i, sides in enumerate(matchups)}
            parts.sort(key=lambda sized: place[sized[0].matchups[0]])
        return parts

    @property
    def panels(self) -> int:
        """The number of panels in a picture of the table. Where only one side varies, the variants share one."""
        has_heat_maps = min(len(self.a), len(self.b or ())) > 1 and not self.query.conditions
        return len(self.columns) * (len(self.variants) if has_heat_maps else 1)

    @property
    def shareable_size(self) -> float:
        """The size of the work that other processes could take off this one."""
        sizes = [each for _, each in self._parts]
        return sum(sizes) - max(sizes)

    def rows(self, executor: Executor | None = None) -> Iterator[Record]:
        """The rows in their fixed order, each as soon as its part is solved."""
        names = [[name] for name in self.variant_names] if self.variant_names else [[]] * len(self.variants)
        solved = solve_parts([part for part, _ in self._parts], self._bounds, executor)
        if self._own_outcomes:
            parts = list(solved)
            names_found = (name for cells in parts for name in cells.columns if usual(name) in (None, "score"))
            self.columns, solved = self.query.resolve(list(dict.fromkeys(names_found))), iter(parts)
        by_variant = [
            map(add, self._labels(*name, *each.values()), self._cells(rules, solved))
            for name, each, rules in zip(names, self.variants, self._rules, strict=True)
        ]
        # Python's own iterators do the work of each row, since a table may have a million.
        values = chain.from_iterable(zip(*by_variant, strict=False))
        yield from map(dict, map(zip, repeat(self._keys()), values))

    def _labels(self, *variant: str) -> Iterator[tuple[str | None, ...]]:
        """The labels that begin each row of one variant: the sides, and then the varied settings."""
        a, b = (
            [self.game_type.show_side(side, i) for side in sides] for i, sides in enumerate((self.a, self.b or self.a))
        )
        if self.b is None:
            return ((*pair, *variant) for pair in zip(a, b, strict=True))
        return product(a, b, *([each] for each in variant))

    def _cells(self, rules: Rules, solved: Iterator[Cells]) -> Iterator[tuple[Any, ...]]:
        """The answers in each row of one variant. A solved part is taken when its first row is reached."""
        waiting: dict[Any, Iterator[Any]] = defaultdict(lambda: self._by_matchup(next(solved)))
        family_of = grouping(self.game_type, self._parts[0][0].columns)
        return map(next, map(waiting.__getitem__, map(family_of, self._all_matchups, repeat(rules))))

    def found(self, executor: Executor | None = None) -> Found:
        """The rows that the query keeps, in its order."""
        rows, query = list(self.rows(executor)), self.query
        if self._is_nearly_best and (lengths := query.searched_lengths()):
            raise LimitError(
                f"The table cannot be searched by {lengths[0]}, since its lengths belong to {NEARLY_BEST}. "
                "Search by a chance, or try smaller matchups."
            )
        found = search(rows, query.conditions, query.sort, query.reverse, self._exactly)
        self.notes += found.notes
        return found

    def _exactly(self, column: str, places: list[int], wait: bool) -> list[Any]:
        """The column's cells in these rows, in fractions. Unless it is to wait, it gives up after a few seconds."""
        count, cells = len(self._rules), dict[tuple[int, Matchup], Any]()
        rows = [(place % count, self._all_matchups[place // count]) for place in places]
        columns = [name for name in in_rounds([column]) if usual(name)]
        with nullcontext() if wait else impatient():
            for variant, some in groupby(sorted(rows, key=itemgetter(0)), itemgetter(0)):
                matchups = [sides for _, sides in some]
                for part in Part(self.game_type, self._rules[variant], matchups, columns, not columns).split():
                    values = self._column(solve_part(part, False), column, False)
                    cells |= zip(product([variant], part.matchups), values, strict=False)
        return [cells[row] for row in rows]

    def _keys(self) -> list[str]:
        named = [VARIANT_NAME] if self.variant_names else []
        for name in self.varied.keys() & {*self.columns, *named}:
            raise InputError(f"{quoted(name)} is both a varied setting and a column. Rename the setting.")
        return [*SIDES, *named, *self.varied, *self.columns]

    def _by_matchup(self, cells: Cells) -> Iterator[tuple[Any, ...]]:
        self.notes += [note for note in dict.fromkeys(cells.notes) if note not in self.notes]
        if cells.goal and cells.goal not in self.goals:
            self.goals.append(cells.goal)
        self._is_nearly_best |= cells.is_nearly_best
        if cells.counted:
            self._require_one_meaning(*cells.counted)
        return zip(*(self._column(cells, name, self._bounds is True) for name in self.columns), strict=False)

    def _require_one_meaning(self, length: str | None, score: str | None) -> None:
        """Each row reads a simulator's result for itself, so a column might hold one count here and another there."""
        self._lengths.add(length)
        self._scores |= {score} - {None}
        figures = [name for name in self.columns if usual(name) and name not in CHANCES]
        is_mixed = len(self._scores) > 1 or not self._scores.isdisjoint(self._lengths)
        for name in (name for name in figures if (is_mixed if name.startswith("score") else len(self._lengths) > 1)):
            counters = listed(f"`{each}`" for each in sorted(filter(None, self._lengths | self._scores)))
            raise InputError(
                f"The column {name} would not mean the same in every row, since {counters} is not a counter of the "
                "same kind in each. Leave out that column with --show, or ask `odds` about each row."
            )

    def _column(self, cells: Cells, name: str, as_bounds: bool) -> Iterable[Any]:
        """One column of a solved part, with rounds turned into minutes where it asks for them."""
        if name not in MINUTES:  # an outcome that is missing never comes
            return cells.columns.get(name) or repeat(around(0) if as_bounds else Fraction(0))
        minutes = (in_minutes(rounds, self.query.pace or Fraction()) for rounds in cells.columns[MINUTES[name]])
        return (around(each) if as_bounds and isinstance(each, Fraction) else each for each in minutes)


def _read_both_sides(game_type: GameType, a: SideList | None, b: SideList | None) -> tuple[list[Any], list[Any] | None]:
    """The sides that A and B are to play with. B's are None where only equal sides meet."""
    if a is None or b is None:
        side_a, side_b = game_type.read_matchup(a, b)
        return [side_a], [side_b]
    is_mirror = isinstance(b, str) and plain(b) == "same"
    return read_sides(game_type, a, 0), None if is_mirror else read_sides(game_type, b, 1)
