import re
from typing import Annotated

import typer

import markov
from markov.errors import InputError, quoted

from ..options import Digits, Format, GameName, NoLimit, RuleSettings, ShowExact, SideA, SideB, matchup, offering
from ..output.page import Page, about, title_of
from ..output.progress import progress_bar
from ..output.screen import BOLD

EXAMPLES = (
    'advise destiny "J 2 3" "10 Q K"',
    'advise destiny "8 5 K" "9 Q A" --scores 15:17',
    "advise war 2d4+2d6+d12 2d4+d6+d12",
)


def run(
    game: GameName,
    a: SideA = None,
    b: SideB = None,
    side: Annotated[str, typer.Option(metavar="a|b", help="Whom to advise.", autocompletion=offering("ab"))] = "a",
    passed: Annotated[bool, typer.Option("--passed", help="The other side has just passed on its Jacks.")] = False,
    scores: Annotated[
        str | None, typer.Option(metavar="X:Y", help="A's and B's troop plus dice, in the middle of a round.")
    ] = None,
    rule: RuleSettings = None,
    form: Format = "text",
    digits: Digits = 2,
    exact: ShowExact = False,
    no_limit: NoLimit = False,
) -> None:
    """What to play: each legal move, and the chance to win after it."""
    page, played = Page(form, digits, exact), matchup(game, a, b, rule)
    with progress_bar() as progress:
        advice = markov.advise(
            played, side, passed=passed, scores=_scores(scores), progress=progress, no_limit=no_limit
        )
    if page.form == "json":
        moves = [{key: value for key, value in vars(move).items() if value is not None} for move in advice.moves]
        return page.json(
            about(advice.game) | {"side": advice.side, "moves": moves, "tips": advice.tips}, played.notes()
        )
    with page.text(title_of(played), advice.game.rules, played.notes()):
        page.say(f"Best for {advice.side.upper()}: {advice.best.text}.", BOLD, "  ", "  ")
        page.lines()
        ordered = sorted(advice.moves, key=lambda move: (-move.chance, not move.best))
        rows = [[page.percent(move.chance), page.fraction(move.chance), move.text] for move in ordered]
        page.table([[f"{advice.side.upper()} wins", "", "Move"], *rows], "><<", header=True)
        page.lines([""] * bool(advice.tips))
        for tip in advice.tips:
            page.say(tip, indent="  ", hang="  ")


def _scores(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*([0-9]{1,99})\s*[:,-]\s*([0-9]{1,99})\s*", text)
    if not match:
        raise InputError(
            f"Cannot read {quoted(text)} as scores. Give A's and B's troop plus dice, such as --scores 15:17."
        )
    return int(match[1]), int(match[2])
