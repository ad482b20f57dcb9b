from fractions import Fraction
from typing import TYPE_CHECKING, Annotated

import typer

import markov
from markov.analysis.columns import DRAMA
from markov.analysis.wording import Wording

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
    SideNames,
    Title,
    matchup,
)
from ..output.minutes import Minutes
from ..output.page import Page, about
from ..output.pictures import picture, picture_title
from ..output.progress import progress_bar

if TYPE_CHECKING:
    from markov.analysis.drama import Drama

EXAMPLES = ("drama blood", "drama war 6 6d6+d12 --pace 5", "drama blood 4 4 --rule cap=1 --plot games.png")


def run(
    game: GameName,
    a: SideA = None,
    b: SideB = None,
    pace: Pace = None,
    plot: PlotFile = None,
    seed: Annotated[int, typer.Option(metavar="S", help="Picks the sample games that --plot draws.")] = 1,
    title: Title = None,
    side_names: SideNames = None,
    rule: RuleSettings = None,
    form: Format = "text",
    digits: Digits = 2,
    exact: ShowExact = False,
    no_limit: NoLimit = False,
) -> None:
    """Is it a good game? Comebacks, changes of lead and dull rounds."""
    page, played, minutes = Page(form, digits, exact), matchup(game, a, b, rule), Minutes(pace, digits)
    wording, heading = Wording(side_names), played.game_type.title
    if played.a is not None:
        heading += f": {wording.against(played.a, str(played.b))}"
    with picture(plot) as draw, progress_bar() as progress:
        result = markov.drama(played, seed=seed, progress=progress, no_limit=no_limit)
        if draw:
            names = list(wording.sides.values())
            usual_title = picture_title(heading, played.rules, played.game_type, names)
            draw(result, usual_title if title is None else title, side_names=names)
    notes = [*played.notes(), *result.notes]
    if page.form == "json":
        answer = {"drama": {name: getattr(result, name) for name in DRAMA}, "rounds": {"mean": result.mean}}
        return page.json(about(played) | answer | minutes.json(mean=result.mean), notes)
    with page.text(title or heading, played.rules, notes):
        sentences = _sentences(page, result)
        length = f"A game lasts {page.rounds(result.mean)}{minutes.beside(result.mean)}."
        sentences["Mean length"] = "It is infinite." if isinstance(result.mean, float) else length
        for name, sentence in sentences.items():
            page.say(f"{name + ':':<15}{sentence}", indent="  ", hang=" " * 15)
        page.lines()
        page.say("The favourite is the side with the greater chance to win as a round begins.", indent="  ")


def _sentences(page: Page, result: "Drama") -> dict[str, str]:
    def figure(text: str, value: Fraction) -> str:
        exact = page.fraction(value)
        return f"{text} {exact}" if exact.startswith("[") else f"{text} ({exact})" if exact else text

    def share(value: Fraction | None, words: str, missing: str) -> str:
        return missing if value is None else f"{figure(page.percent(value), value)} {words}"

    changes = figure(page.number(result.lead_changes), result.lead_changes)
    no_share = f"No share of rounds exists, as play {'may never end' if result.mean else 'takes no rounds'}."
    return {
        "Comeback": share(
            result.comeback, "of winners beat a side that was once the favourite.", "Neither side ever wins."
        ),
        "Lead changes": f"The favourite changes {'once' if changes == '1' else f'{changes} times'} a game, on average.",
        "Idle": share(result.idle, "of rounds leave both sides as they were.", no_share),
        "Foregone": share(result.foregone, "of rounds begin with a side at least 95% sure to win.", no_share),
    }
