from fractions import Fraction
from typing import Annotated

import markov
from markov.display import number, one_line, square_root
from markov.ratios import written

from ..options import option
from ..output.answer import Answer
from ..output.printer import Printer
from ..question import Question, takes

EXAMPLES = ("score threes.py --at-least 10", "score threes.py --plot score.png")


@takes("game a b * plot title rule labels form digits exact bounds no_limit")
def run(
    question: Question,
    at_least: Annotated[str | None, option("X", "The chance of a score of X or more.")] = None,
) -> Answer:
    """What a game scores: the spread, and the percentiles."""
    result = markov.score(question.played, at_least, bounds=question.bounded)

    def text(out: Printer) -> None:
        rows = [
            ["Mean score", *out.number_cells(result.mean)],
            ["Standard deviation", out.number(square_root(result.variance, out.digits))],
            ["Variance", *out.number_cells(result.variance)],
        ]
        if result.at_least is not None:
            rows.insert(0, [one_line(f"At least {at_least}"), *out.chance_cells(result.at_least)])
        out.figures(rows)
        if known := {percent: each for percent, each in result.percentiles.items() if each is not None}:
            out.lines()
            out.table([["Of games", *(f"{n}%" for n in known)], ["score at most", *map(_score, known.values())]], "<>")
        out.histogram("Score", result.histogram(20), _score, not result.variance)

    return question.answer(result, text)


def _score(score: Fraction) -> str:
    """A long fraction, as from an outcome that is a float, is rounded."""
    if score.denominator > 1000:
        return number(score, 4)
    return f"{score.numerator:,}" if score.denominator == 1 and abs(score) < 10**15 else written(score)
