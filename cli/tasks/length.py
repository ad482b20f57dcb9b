from typing import Annotated

import markov
from markov.display import counted, square_root
from markov.engine.solution import AtRound

from ..options import option
from ..output.answer import Answer
from ..output.page import Page, outcome_name, shown_outcomes
from ..question import Question, takes

EXAMPLES = ("length war 6 6 --at 7", "length blood --plot length.png")


@takes("game a b * pace plot title rule form digits exact bounds no_limit")
def run(
    question: Question,
    at: Annotated[int | None, option("R", "The chances in, within and past R rounds.")] = None,
) -> Answer:
    """How long a game takes: the spread, and the percentiles."""
    result = markov.length(question.played, at, bounds=question.bounded)

    def text(page: Page) -> None:
        if result.at:
            _at(page, result.at)
        _figures(page, result)
        page.histogram("Rounds", result.histogram(16), "{:,}".format, result.variance == 0)

    return question.answer(result, text)


def _at(page: Page, at: AtRound) -> None:
    for word, chances in ("In exactly", at.exactly), ("Within", at.within):
        if not (ends := shown_outcomes(chances)):
            continue
        page.say(f"{word} {counted(at.round, 'round')}", indent="  ")
        page.table([[f"  {outcome_name(end)}", *page.chance_cells(chances[end])] for end in ends], "<><")
        page.lines()
    page.table([[f"Longer than {counted(at.round, 'round')}", *page.chance_cells(at.longer)]], "<><")
    page.lines()


def _figures(page: Page, result: "markov.Length") -> None:
    rows = [["Mean length", page.length(result.mean), page.fraction(result.mean)]]
    given: dict[object, str] = {"a": "  if A wins", "b": "  if B wins", "draw": "  if drawn"}
    rows += [
        [given.get(end) or f"  if {outcome_name(end)}", page.length(mean), page.fraction(mean)]
        for end, mean in result.mean_given.items()
        if mean is not None
    ]
    if result.variance is not None:
        rows.append(["Standard deviation", page.rounds(square_root(result.variance, page.digits))])
        rows.append(["Variance", *page.number_cells(result.variance)])
    rows.append(["Shortest game", "none ends" if result.shortest is None else counted(result.shortest, "round")])
    if result.endless:
        rows.append([outcome_name("endless"), *page.chance_cells(result.endless)])
    page.figures(rows)
    if any(rounds is not None for rounds in result.percentiles.values()):
        page.lines()
        missing = "?" if any("percentiles" in note for note in result.notes) else "never"
        reached = (missing if rounds is None else f"{rounds:,}" for rounds in result.percentiles.values())
        rows = [["Over", *(f"{percent}%" for percent in result.percentiles)], ["by round", *reached]]
        if page.pace:
            times = page.minutes(result.percentiles).values()
            rows.append(["by minute", *(missing if each is None else page.number(each) for each in times)])
        page.table(rows, "<>")
