from typing import TYPE_CHECKING, Annotated

import typer

import markov
from markov.display import counted, square_root

from ..options import (
    Digits,
    Format,
    GameName,
    NoLimit,
    Pace,
    PlotFile,
    RuleSettings,
    ShowExact,
    SideA,
    SideB,
    Title,
    UseBounds,
    matchup,
)
from ..output.minutes import Minutes
from ..output.page import Page, about, outcome_name, shown_outcomes, title_of
from ..output.pictures import picture, picture_title
from ..output.progress import progress_bar
from ..output.screen import COLOURS

if TYPE_CHECKING:
    from markov.analysis.length import Length
    from markov.engine.solution import AtRound

EXAMPLES = ("length war 6 6 --at 7", "length blood --plot length.png")


def run(
    game: GameName,
    a: SideA = None,
    b: SideB = None,
    at: Annotated[int | None, typer.Option(metavar="R", help="The chances in exactly, and within, R rounds.")] = None,
    pace: Pace = None,
    plot: PlotFile = None,
    title: Title = None,
    rule: RuleSettings = None,
    form: Format = "text",
    digits: Digits = 2,
    exact: ShowExact = False,
    bounds: UseBounds = False,
    no_limit: NoLimit = False,
) -> None:
    """How long a game takes: the spread, and the percentiles."""
    page, played, minutes = Page(form, digits, exact), matchup(game, a, b, rule), Minutes(pace, digits)
    with picture(plot) as draw, progress_bar() as progress:
        result = markov.length(played, at, bounds=page.bounds(bounds), progress=progress, no_limit=no_limit)
        if draw:
            draw(result, picture_title(title_of(played), played.rules, played.game_type) if title is None else title)
    notes = [*played.notes(), *result.notes]
    if page.form == "json":
        rounds = {name: getattr(result, name) for name in ("mean", "variance", "shortest", "percentiles", "mean_given")}
        timed = minutes.json(mean=result.mean, percentiles=result.percentiles)
        return page.json(about(played) | {"rounds": rounds, "at": result.at} | timed, notes)
    with page.text(title or title_of(played), played.rules, notes):
        if result.at:
            _at(page, result.at)
        _figures(page, result, minutes)
        _histogram(page, result)


def _at(page: Page, at: "AtRound") -> None:
    for word, chances in ("In exactly", at.exactly), ("Within", at.within):
        page.say(f"{word} {counted(at.round, 'round')}", indent="  ")
        shown = [(outcome_name(end), chances[end]) for end in shown_outcomes(chances)]
        page.table([[f"  {name}", page.percent(chance), page.fraction(chance)] for name, chance in shown], "<><")
        page.lines()


def _figures(page: Page, result: "Length", minutes: Minutes) -> None:
    rows = [["Mean length", page.rounds(result.mean) + minutes.beside(result.mean), page.fraction(result.mean)]]
    given: dict[object, str] = {"a": "  if A wins", "b": "  if B wins", "draw": "  if drawn"}
    rows += [
        [given.get(end) or f"  if {outcome_name(end)}", page.rounds(mean) + minutes.beside(mean), page.fraction(mean)]
        for end, mean in result.mean_given.items()
        if mean is not None
    ]
    if result.variance is not None:
        rows.append(["Standard deviation", page.rounds(square_root(result.variance, page.digits))])
        rows.append(["Variance", page.number(result.variance), page.fraction(result.variance)])
    rows.append(["Shortest game", "none ends" if result.shortest is None else counted(result.shortest, "round")])
    if result.endless:
        rows.append([outcome_name("endless"), page.percent(result.endless), page.fraction(result.endless)])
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


def _histogram(page: Page, result: "Length") -> None:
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
