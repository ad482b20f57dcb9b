"""A histogram in the terminal."""

from collections.abc import Callable, Sequence
from typing import Any

from .page import Page
from .screen import COLOURS


def write_histogram(
    page: Page, heading: str, bars: Sequence[tuple[Any, Any, float]], shown: Callable[[Any], str], is_certain: bool
) -> None:
    """The bars are the first and last value of each, and about its chance."""
    if not bars:
        return
    dash = " to " if bars[0][0] < 0 else "-"
    spans = [shown(first) if first == last else f"{shown(first)}{dash}{shown(last)}" for first, last, _ in bars]
    tallest, width = max(chance for _, _, chance in bars) or 1, min(page.width - 15 - max(map(len, spans)), 40)
    rows = [[heading, "About"]]
    for span, (_, _, chance) in zip(spans, bars, strict=True):
        rows.append([span, _share(chance, is_certain), page.bar(chance / tallest, width, COLOURS["a"])])
    page.lines()
    page.table(rows, ">><", header=True, needed=2)


def _share(chance: float, is_certain: bool) -> str:
    if chance > 0.9994:
        return "100%" if is_certain else ">99.9%"
    return "0%" if not chance else "<0.1%" if chance < 0.0005 else f"{chance:.1%}"
