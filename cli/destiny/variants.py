"""The game's settings and their variants, as these tasks read them and set them side by side."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from markov.errors import InputError
from markov.games import find_game
from markov.games.destiny.settings import DestinyRules
from markov.model.variants import Variants

from ..options import argument, pairs
from ..output.printer import Printer
from ..output.screen import spans
from ..question import Question

OnlyDestiny = Annotated[str | None, argument("[GAME]", "destiny, which may be left out.", ["destiny"])]


def require_destiny(question: Question, task: str, name: str | None) -> None:
    """Refuses any other game, and makes Dice of Destiny the question's."""
    if name is not None and (".py" in name.lower() or find_game(name) is not find_game("destiny")):
        raise InputError(
            f"`{task}` is only for Dice of Destiny with the settings of --rule, and cannot take a file. "
            "For other games, see `table` and `simulate`."
        )
    question.game = "destiny"


def destiny_variants(question: Question) -> Variants[DestinyRules]:
    return Variants(DestinyRules, pairs(question.vary, "--vary", "king=own,either"), question.settings)


def goals_of(variants: Variants[DestinyRules]) -> list[str]:
    """What is played for in each battle."""
    return list(dict.fromkeys(line for rules in variants.rules if (line := rules.goal.line)))


def side_by_side(
    out: Printer,
    corner: Sequence[str],
    variants: Sequence[Mapping[str, str]],
    rows: Sequence[Sequence[str]],
    titles: Sequence[str] | None = None,
) -> None:
    """Write a column for each variant, after the labels under `corner`. Columns that do not fit go below."""
    names, labels = list(variants[0]), len(corner)
    header = [
        [*(corner if name == names[-1] else [""] * labels), *(f"{name}={variant[name]}" for variant in variants)]
        for name in names
    ]
    header = [[*[""] * labels, *titles], *header] if titles else header
    table = [*header, *rows]
    widths = [max(map(len, column)) + 2 for column in zip(*table, strict=True)]
    for place, span in enumerate(spans(widths[labels:], out.side_by_side_width - sum(widths[:labels]))):
        out.lines([""] * bool(place))
        out.table([[*row[:labels], *(row[labels + column] for column in span)] for row in table], "<>", len(header))
