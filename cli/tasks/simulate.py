from typing import TYPE_CHECKING, Annotated

import typer

import markov
from markov.display import counted
from markov.errors import InputError

from ..options import (
    Digits,
    Format,
    GameName,
    Games,
    NoLimit,
    RuleSettings,
    Seed,
    ShowExact,
    SideA,
    SideB,
    UseBounds,
    matchup,
)
from ..output.files import whole_file
from ..output.page import Page, about, outcome_name, shown_outcomes, title_of
from ..output.progress import progress_bar

if TYPE_CHECKING:
    from markov.simulation.simulate import Simulation

EXAMPLES = ("simulate blood --seed 1", "simulate war 4 6 --games 1000 --log games.csv")


def run(
    game: GameName,
    a: SideA = None,
    b: SideB = None,
    games: Games = 10_000,
    seed: Seed = None,
    max_rounds: Annotated[int | None, typer.Option(metavar="R", help="Give up on a game after R rounds.")] = None,
    log: Annotated[str | None, typer.Option(metavar="FILE", help="Write every game to this file, as CSV.")] = None,
    trace: Annotated[str | None, typer.Option(metavar="FILE", help="Write every round to this file, as CSV.")] = None,
    rule: RuleSettings = None,
    form: Format = "text",
    digits: Digits = 2,
    exact: ShowExact = False,
    bounds: UseBounds = False,
    no_limit: NoLimit = False,
) -> None:
    """Play real games, and set the estimates beside the exact odds."""
    page, played = Page(form, digits, exact), matchup(game, a, b, rule)
    for option, name in ("--log", log), ("--trace", trace):
        if name == "-":
            raise InputError(
                f"{option} takes the name of a file, since the answer goes to standard output. Try {option} games.csv."
            )
    with whole_file(log) as log_file, whole_file(trace) as trace_file, progress_bar() as progress:
        result = markov.simulate(
            played,
            games,
            seed=seed,
            max_rounds=max_rounds,
            log=log_file,
            trace=trace_file,
            bounds=page.bounds(bounds),
            progress=progress,
            no_limit=no_limit,
        )
    notes = [*played.notes(), *result.notes]
    if unfinished := result.counts["unfinished"]:
        notes.append(f"Gave up on {counted(unfinished, 'game')} still going after --max-rounds {result.max_rounds}.")
    if page.form == "json":
        answer = {name: getattr(result, name) for name in ("games", "seed", "max_rounds", "counts", "odds")}
        answer["rounds"], solved = {"mean": result.mean}, None
        if result.exact:
            scored = {} if result.exact.score is None else {"score": {"mean": result.exact.score}}
            solved = {"odds": result.exact.odds, "rounds": {"mean": result.exact.mean}} | scored
        if result.score or "score" in (solved or ()):
            answer["score"] = {"mean": result.score}
        return page.json(about(played) | answer | {"exact": solved}, notes)
    with page.text(title_of(played), played.rules, notes):
        page.say(f"Played {counted(games, 'game')} with seed {result.seed}.", indent="  ")
        page.lines()
        _compare(page, result)


def _compare(page: Page, result: "Simulation") -> None:
    exact = result.exact
    rows = [["", "Estimate", "95% interval", "Exact" if exact else ""]]
    odds = exact.odds if exact else {}
    for outcome in shown_outcomes({end: times or odds.get(end) for end, times in result.counts.items()}):
        rows.append([outcome_name(outcome), *page.estimated_chance(result.odds[outcome])])
        rows[-1] += [page.percent(odds[outcome]), page.fraction(odds[outcome])] if outcome in odds else []
    if exact and (endless := exact.odds["endless"]):
        rows.append([outcome_name("endless"), "", "", page.percent(endless), page.fraction(endless)])
    if result.mean:
        rows.append(["Mean length", *page.estimated_mean(result.mean)])
        rows[-1] += [page.number(exact.mean), page.fraction(exact.mean)] if exact else []
    if result.score:
        rows.append(["Mean score", *page.estimated_mean(result.score)])
        rows[-1] += [page.number(exact.score), page.fraction(exact.score)] if exact and exact.score is not None else []
    page.table(rows, "<>>><", header=True, needed=5 if page.exact else 4)
