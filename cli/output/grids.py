"""A balance table as grids, for the terminal or for Markdown."""

from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any

from markov.analysis.sheet import Cell, Sheet
from markov.ratios import rough, written

from .printer import Printer
from .screen import BOLD, spans, visible_length

_GAP = "  "
_FEW_COLUMNS = 3  # which can afford more space between them
# Pale backgrounds of the 256-colour palette, under black text: orange through white to blue, and ever more purple.
_DIVERGING = (208, 215, 216, 223, 255, 195, 153, 117, 75)
_RISING = (255, 189, 183, 147, 141)


def _texts(out: Printer, sheet: Sheet, grid: list[list[Cell]]) -> list[list[str]]:
    def text(value: Any, column: str) -> str:
        out.notice_bounds(value)
        return written(value) if out.exact and value is not None else sheet.text(value, column, out.digits)

    return [[cell if isinstance(cell, str) else text(*cell) for cell in row] for row in grid]


def _labels(grid: list[list[Cell]]) -> int:
    """How many of the columns name the rows."""
    return sum(isinstance(cell, str) for cell in grid[1])


def markdown_grids(out: Printer, sheet: Sheet, title: str) -> Iterator[tuple[str, list[list[str]], int]]:
    for caption, variants in sheet.grids().items():
        for variant, grid in variants.items():
            heading = ": ".join(filter(None, (title, caption))) + (f" ({variant})" if variant else "")
            yield heading, _texts(out, sheet, grid), _labels(grid)


def _shading(sheet: Sheet, column: str) -> Callable[[Any], str | None]:
    numbers = (row[column] for row in sheet.rows if not isinstance(row[column], float | None))
    highest = 1.0 if column in ("win_a", "win_b") else max(map(rough, numbers), default=0)
    palette = _DIVERGING[:: 1 if column == "win_a" else -1] if sheet.is_even_at_half(column) else _RISING

    def shade(value: Any) -> str | None:
        if value is None or highest <= 0 or len(sheet.rows) == 1:
            return None
        share = min(max(rough(value) / highest, 0), 1)
        return f"color(16) on color({palette[round(share * (len(palette) - 1))]})"

    return shade


def write_grids(out: Printer, sheet: Sheet) -> bool:
    """Write the grids, with variants side by side where they fit. Returns False if some grid had to be cut up."""
    fitted, shading = True, {column: _shading(sheet, column) for column in sheet.columns}
    for i, (caption, variants) in enumerate(sheet.grids().items()):
        if caption:
            out.lines([""] * bool(i))
            out.say(caption, indent="  ")
            out.lines()
        blocks = []
        for variant, grid in variants.items():
            styles = [[BOLD if isinstance(c, str) else shading[c[1]](c[0]) for c in row] for row in grid]
            alike = len({cell[1] for cell in grid[1] if not isinstance(cell, str)}) == 1
            pieces = _pieces(out, _texts(out, sheet, grid), styles, _labels(grid), alike)
            fitted = fitted and len(pieces) == 1
            blocks += [[variant] * bool(variant) + piece for piece in pieces]
        _side_by_side(out, blocks)
    return fitted


def _pieces(
    out: Printer, cells: list[list[str]], styles: list[list[str | None]], labels: int, alike: bool
) -> list[list[str]]:
    """The grid's lines, in as many pieces as it takes to fit the width. Columns that are alike are equally wide."""
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    label_widths, widths = widths[:labels], [width + 1 for width in widths[labels:]]
    room = out.width - 2 - max(sum(width + 2 for width in label_widths) - 1, 0)
    roomy = [max(7, *widths) + (len(widths) <= _FEW_COLUMNS)] * len(widths)
    if any(" " in text for text in cells[0][labels:]) or not alike:
        widths = [width + 1 for width in widths]
    elif sum(roomy) <= room:
        widths = roomy

    def line(row: list[str], row_styles: list[str | None], span: list[int]) -> str:
        label = _GAP.join(map(str.rjust, row, label_widths))
        texts = (out.styled(row[labels + i].rjust(widths[i]), row_styles[labels + i]) for i in span)
        return out.styled(label and f"{label} ", BOLD) + "".join(texts)

    return [[line(*row, span) for row in zip(cells, styles, strict=True)] for span in spans(widths, room)]


def _side_by_side(out: Printer, blocks: list[list[str]]) -> None:
    widths = [max(map(visible_length, block)) + len(_GAP) for block in blocks]
    for i, span in enumerate(spans(widths, out.side_by_side_width)):
        columns = ([line + " " * (widths[k] - visible_length(line)) for line in blocks[k]] for k in span)
        out.lines([""] * bool(i))
        out.lines(("".join(parts).rstrip() for parts in zip_longest(*columns, fillvalue="")), "  ")
