"""A whole balance table, with its title, names and rules, in each format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markov.analysis.columns import CHANCES, PERCENTILES, VARIANT_NAME, Record, is_chance, usual
from markov.analysis.search import Found
from markov.analysis.sheet import Sheet
from markov.analysis.table import BalanceTable
from markov.analysis.wording import Wording
from markov.display import counted
from markov.errors import listed

from .grids import OTHER_FORMATS, write_grids, write_markdown_grids
from .minutes import pace_remark
from .page import FROM_BOUNDS, Page, rules_line
from .pictures import picture_title
from .records import write_csv, write_json, write_paragraphs
from .screen import note

_WIDE = 25  # columns of a grid


@dataclass
class Report:
    table: BalanceTable
    title: str | None
    side_names: list[str] | None

    def sheet(self, rows: Sequence[Record], in_words: bool = True) -> Sheet:
        """Settings are in words for those who read a picture or a rule book, and as typed at the terminal."""
        table = self.table
        columns = table.columns
        if any(column == "score" or not usual(column) for column in columns):  # then a win may mean nothing
            unused = {c for c in CHANCES.keys() & columns if not (table.query.is_named(c) or any(r[c] for r in rows))}
            columns = [column for column in columns if column not in unused]
        return Sheet(
            rows,
            [VARIANT_NAME] if table.variant_names else list(table.varied),
            columns,
            set(filter(is_chance, columns)),
            Wording(self.side_names, [table.game_type.rules_type] * in_words),
            is_searched=table.query.is_search,
            has_cards=not table.game_type.counts_dice,
        )

    def picture_title(self, sheet: Sheet, found: Found) -> str:
        """A title that is given stands alone."""
        if self.title is not None:
            return f"{self.title}\n{self._search(found) if found.nearest else ''}"
        heading = ": ".join(filter(None, (self.table.game_type.title, sheet.matchup)))
        return (
            f"{picture_title(heading, self.table.rules, self.table.game_type, self.side_names)}\n{self._search(found)}"
        )

    @property
    def _wanted(self) -> str:
        return listed(map(str, self.table.query.conditions), "and")

    def _search(self, found: Found) -> str:
        if not self.table.query.conditions:
            return ""
        if found.nearest:
            return f"No row has {self._wanted}. These come nearest."
        verb = "has" if len(found.rows) == 1 else "have"
        return f"{len(found.rows):,} of {counted(self.table.length, 'row')} {verb} {self._wanted}."

    def _remarks(self, rows: Sequence[Record]) -> list[str]:
        table, shown = self.table, {row.get(VARIANT_NAME) for row in rows}
        named = zip(table.variant_names or (), table.variants, strict=False)
        remarks = [f"{name}: {rules_line(variant)}" for name, variant in named if name in shown and variant]
        return remarks + ([] if table.query.pace is None else [pace_remark(table.query.pace)])

    def write_records(self, page: Page, rows: Iterable[Record], nearest: Sequence[Record] = ()) -> None:
        table = self.table
        if page.form == "json":
            head: dict[str, object] = {
                "game": table.game_type.name,
                "title": self.title,
                "side_names": self.side_names,
                "rules": table.rules,
            }
            head |= {"nearest": list(nearest) or None}
            write_json(page, {key: value for key, value in head.items() if value is not None}, rows)
        else:
            bounded = (lambda key: key in table.columns and key not in PERCENTILES) if page.asks_bounds else None
            write_csv(page, rows, nearest[0] if nearest else (), bounded)

    def write(self, page: Page, found: Found) -> None:
        table, rows = self.table, found.rows or found.nearest
        title, search = table.game_type.title if self.title is None else self.title, self._search(found)
        if page.form in ("json", "csv"):
            self.write_records(page, found.rows, found.nearest)
            if found.nearest:
                nearest = found.nearest[0]
                sheet = self.sheet(found.nearest)
                cells = (
                    f"{key}={sheet.text(value, key, page.digits) if key in table.columns else value}"
                    for key, value in nearest.items()
                    if value is not None
                )
                note(f"No row has {self._wanted}. The nearest has {', '.join(cells)}.")
        elif page.form == "markdown":
            write_markdown_grids(page, self.sheet(rows), title)
            rules = rules_line(table.rules) or ("as varied" if table.varied else "")
            write_paragraphs(
                page, [search, *self._remarks(rows), FROM_BOUNDS * page.asks_bounds, rules and f"Rules: {rules}"]
            )
        else:
            with page.text(title, table.rules):
                if search:
                    page.say(search, indent="  ")
                    page.lines()
                sheet = self.sheet(rows, in_words=False)
                is_wide = len(sheet.varied_sides) == 2 and not sheet.is_list and len(table.b or ()) > _WIDE
                if not write_grids(page, sheet) or is_wide:
                    table.notes.append(f"The grid is too wide to read in one piece on a terminal. {OTHER_FORMATS}")
                for i, remark in enumerate(self._remarks(rows)):
                    page.lines([""] * (not i))
                    page.say(remark, indent="  ", hang="  ")
