from typing import TYPE_CHECKING, Annotated

import typer

import markov
from markov.display import counted, square_root

from ..output.answer import Answer, matchup_answer, title_of
from ..output.minutes import Minutes
from ..output.page import Page, outcome_name, shown_outcomes
from ..output.pictures import picture, picture_title
from ..output.screen import COLOURS
from ..question import Question, takes

if TYPE_CHECKING:
    from markov.engine.solution import AtRound

EXAMPLES = ("length war 6 6 --at 7", "length blood --plot length.png")


@takes("game a b * pace plot title rule form digits exact bounds no_limit")
def run(
    question: Question,
    at: Annotated[int | None, typer.Option(metavar="R", help="The chances in exactly, and within, R rounds.")] = None,
) -> Answer:
    """How long a game takes: the spread, and the percentiles."""
    played, minutes = question.played, Minutes(question.pace, question.digits)
    with picture(question.plot) as draw:
        result = markov.length(played, at, bounds=question.bounded, **question.work)
        if draw:
            usual_title = picture_title(title_of(played), played.rules, played.game_type)
            draw(result, usual_title if question.title is None else question.title)

    def text(page: Page) -> None:
        if result.at:
            _at(page, result.at)
        _figures(page, result, minutes)
        _histogram(page, result)

    rounds = {name: getattr(result, name) for name in ("mean", "variance", "shortest", "percentiles", "mean_given")}
    data = {"rounds": rounds, "at": result.at} | minutes.json(mean=result.mean, percentiles=result.percentiles)
    return matchup_answer(played, text, data, result.notes, question.title)


def _at(page: Page, at: "AtRound") -> None:
    for word, chances in ("In exactly", at.exactly), ("Within", at.within):
        page.say(f"{word} {counted(at.round, 'round')}", indent="  ")
        page.table(
            [[f"  {outcome_name(end)}", *page.chance_cells(chances[end])] for end in shown_outcomes(chances)], "<><"
        )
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


def _histogram(page: Page, result: "markov.Length") -> None:
    bars = result.histogram(16)
    if not bars:
        return
    tallest = max(bar.chance for bar in bars) or 1
    rows = [["Rounds", "About"]]
    width = min(page.width - 16 - 2 * len(f"{bars[-1].last:,}"), 40)
    for first, last, chance in bars:
        near_certain = "100%" if result.variance == 0 else ">99.9%"
        share = (
            "0%" if not chance else "<0.1%" if chance < 0.0005 else near_certain if chance > 0.9994 else f"{chance:.1%}"
        )
        span = f"{first:,}" if first == last else f"{first:,}-{last:,}"
        rows.append([span, share, page.bar(chance / tallest, width, COLOURS["a"])])
    page.lines()
    page.table(rows, ">><", header=True, needed=2)
