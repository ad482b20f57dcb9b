import re
from typing import Annotated, Any

import markov
from markov.display import counted
from markov.errors import InputError, listed, quoted
from markov.games.destiny.campaign import Campaign
from markov.games.destiny.referee import SQUAD, even_shares

from ..options import Games, option
from ..output.answer import Answer
from ..output.printer import Printer, pace_remark
from ..question import Question, takes
from .variants import OnlyDestiny, destiny_variants, goals_of, require_destiny, side_by_side

EXAMPLES = (
    "campaign --pace 10",
    "campaign --players 4 --games 200 --seed 1",
    "campaign --cards 30,22 --vary queen=die,+2",
)
_FIGURES = {"mean": "Mean {}", "median": "  median", "p95": "  95% are over by"}
_SHARED = ("players", "games", "seed", "squad", "cards")


@takes("* pace seed vary rule form digits no_limit")
def run(
    question: Question,
    game: OnlyDestiny = None,
    players: Annotated[int, option("N", "The number of players, unless --cards gives it.")] = 2,
    games: Games = 1_000,
    battles: Annotated[int, option("N", "Stop after N battles; the most cards then win.")] = 10_000,
    squad: Annotated[int, option("N", "The cards in a squad.")] = SQUAD,
    cards: Annotated[str | None, option("N1,N2", "The cards that each player starts with, 52 in all.")] = None,
) -> Answer:
    """Dice of Destiny: the whole game, estimated by simulation."""
    require_destiny(question, "campaign", game)
    variants, pace = destiny_variants(question), question.pace
    options: dict[str, Any] = {"squad": squad, "cards": _cards(cards), "pace": pace, "seed": question.seed}
    results = markov.campaign(players, games, battles, vary=variants.varied, **options, **question.settings)
    first = results[0]

    def text(out: Printer) -> None:
        if question.vary:
            _write_variants(out, results)
        else:
            out.table([["", "Estimate", "95% interval"], *_rows(out, first)], "<>", header=True)
        out.lines()
        out.sentences(_remarks(results, pace))

    head = {"rules": variants.fixed} | {key: getattr(first, key) for key in _SHARED}
    rows = [result.variant | _figures(result) for result in results]
    title = f"Dice of Destiny, the whole game: estimates from {counted(games, 'game')}, seed {first.seed}"
    return Answer(
        text, head | ({"rows": rows} if question.vary else rows[0]), title, variants.fixed, goals=goals_of(variants)
    )


def _cards(text: str | None) -> list[int] | None:
    if text is None:
        return None
    if not re.fullmatch(r"\s*[0-9]{1,99}(\s*[,:/\s]\s*[0-9]{1,99})*\s*", " ".join(text.split())):
        raise InputError(f"Cannot read {quoted(text)} as cards. Give a number for each player, such as --cards 30,22.")
    return [int(number) for number in re.findall("[0-9]+", text)]


def _figures(result: Campaign) -> dict[str, Any]:
    outcomes = {"wins": result.wins, "draw": result.draw, "out_of_time": result.out_of_time}
    return {**outcomes, **result.lengths, "gaps": result.gaps, "notes": result.notes}


def _rows(out: Printer, result: Campaign) -> list[list[str]]:
    """Each is a name, an estimate and its interval."""
    chances = {f"Player {i} wins": wins for i, wins in enumerate(result.wins, start=1)}
    chances |= {"Draw": result.draw, "Out of time": result.out_of_time}
    rows = [[name, *out.estimated_chance(chance)] for name, chance in chances.items()]
    for unit, lengths in result.lengths.items():
        for name, figure in lengths._asdict().items():
            if figure is None:
                cells = ["", "too few games"]
            elif name == "mean" or unit == "minutes":
                cells = out.estimated_mean(figure)
            else:
                cells = [f"~{figure.estimate:,.0f}", f"{figure.low:,.0f} to {figure.high:,.0f}"]
            rows.append([_FIGURES[name].format(unit), *cells])
    return rows


def _write_variants(out: Printer, results: list[Campaign]) -> None:
    """An interval goes below its estimate, which leaves room for more variants."""
    columns = []
    for result in results:
        verdict = "more than noise" if result.gaps.beyond_noise else "may be noise"
        columns.append([*_rows(out, result), ["Gaps between players", verdict, _p_value(result)]])
    rows = []
    for cells in zip(*columns, strict=True):
        rows.append([cells[0][0], *(estimate or remark for _, estimate, remark in cells)])
        if any(estimate for _, estimate, _ in cells):
            rows.append(["", *(f"({remark})" if estimate else "" for _, estimate, remark in cells)])
    side_by_side(out, ["With 95% intervals"], [result.variant for result in results], rows)


def _p_value(result: Campaign) -> str:
    return "p < 0.001" if result.gaps.p_value < 0.001 else f"p = {result.gaps.p_value:.2g}"


def _remarks(results: list[Campaign], pace: float | None) -> list[str]:
    first, remarks = results[0], []
    if first.cards != even_shares(first.players):
        remarks.append(f"The players start with {listed(map(str, first.cards), 'and')} cards.")
    if first.squad != SQUAD:
        remarks.append(f"A squad is {counted(first.squad, 'card')}.")
    if not first.variant:
        verdict = "are more than noise" if first.gaps.beyond_noise else "may be only noise"
        remarks.append(f"The gaps between players {verdict} ({_p_value(first)}).")
    remarks += dict.fromkeys(text for result in results for text in result.notes)
    if pace is None:
        return [*remarks, "For minutes, give the seconds that a round takes, as in --pace 10."]
    return [*remarks, pace_remark(pace)]
