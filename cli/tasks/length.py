from typing import TYPE_CHECKING, Annotated

import typer

import markov
from markov.display import counted, square_root

from ..output.answer import Answer, matchup_answer, title_of
from ..output.histogram import write_histogram
from ..output.minutes import Minutes
from ..output.page import Page, outcome_name, shown_outcomes
from ..output.pictures import drawing
from ..question import Question, takes

if TYPE_CHECKING:
    from markov.engine.solution import AtRound

EXAMPLES = ("length war 6 6 --at 7", "length blood --plot length.png")


@takes("game a b * pace plot title rule form digits exact bounds no_limit")
def run(
    question: Question,
    at: Annotated[int | None, typer.Option(metavar="R", help="The chances in, within and past R rounds.")] = None,
) -> Answer:
    """How long a game takes: the spread, and the percentiles."""
    played, minutes = question.played, Minutes(question.pace, question.digits)
    with drawing(question.plot, played, title_of(played), question.title) as draw:
        result = markov.length(played, at, bounds=question.bounded, **question.work)
        draw(result)

    def text(page: Page) -> None:
        if result.at:
            _at(page, result.at)
        _figures(page, result, minutes)
        write_histogram(page, "Rounds", result.histogram(16), "{:,}".format, result.variance == 0)

    rounds = {name: getattr(result, name) for name in ("mean", "variance", "shortest", "percentiles", "mean_given")}
    at_round = result.at and {**result.at._asdict(), "longer": result.at.longer}
    data = {"rounds": rounds, "at": at_round} | minutes.json(mean=result.mean, percentiles=result.percentiles)
    return matchup_answer(played, text, data, result.notes, question.title)


def _at(page: Page, at: "AtRound") -> None:
    for word, chances in ("In exactly", at.exactly), ("Within", at.within):
        if not shown_outcomes(chances):
            continue
        page.say(f"{word} {counted(at.round, 'round')}", indent="  ")
        page.table(
            [[f"  {outcome_name(end)}", *page.chance_cells(chances[end])] for end in shown_outcomes(chances)], "<><"
        )
        page.lines()
    page.table([[f"Longer than {counted(at.round, 'round')}", *page.chance_cells(at.longer)]], "<><")
    page.lines()


def _figures(page: Page, result: "markov.Length", minutes: Minutes) -> None:
    rows = [["Mean length", page.rounds(result.mean) + minutes.beside(result.mean), page.fraction(result.mean)]]
    given: dict[object, str] = {"a": "  if A wins", "b": "  if B wins", "draw": "  if drawn"}
    rows += [
        [given.get(end) or f"  if {outcome_name(end)}", page.rounds(mean) + minutes.beside(mean), page.fraction(mean)]
        for end, mean in result.mean_given.items()
        if mean is not None
    ]
    if result.variance is not None:
        rows.append(["Standard deviation", page.rounds(square_root(result.variance, page.digits))])
        rows.append(["Variance", *page.number_cells(result.variance)])
    rows.append(["Shortest game", "none ends" if result.shortest is None else counted(result.shortest, "round")])
    if result.endless:
        rows.append([outcome_name("endless"), *page.chance_cells(result.endless)])
    page.table(rows, "<", needed=3 if page.exact else 2)
    if any(rounds is not None for rounds in result.percentiles.values()):
        page.lines()
        missing = "?" if any("percentiles" in note for note in result.notes) else "never"
        reached = (missing if rounds is None else f"{rounds:,}" for rounds in result.percentiles.values())
        rows = [["Over", *(f"{percent}%" for percent in result.percentiles)], ["by round", *reached]]
        if minutes:
            times = minutes.of(result.percentiles).values()
            rows.append(["by minute", *(missing if each is None else page.number(each) for each in times)])
        page.table(rows, "<>")
