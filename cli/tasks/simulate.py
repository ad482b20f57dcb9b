from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import markov
from markov.display import counted
from markov.errors import InputError

from ..options import option
from ..output.answer import Answer
from ..output.files import whole_file
from ..output.printer import Printer, outcome_name, shown_outcomes
from ..question import Question, takes

EXAMPLES = ("simulate blood --seed 1", "simulate war 4 6 --games 1000 --log games.csv")


@takes("game a b games seed * rule labels form digits exact bounds no_limit")
def run(
    question: Question,
    max_rounds: Annotated[int | None, option("R", "Give up on a game after R rounds.")] = None,
    log: Annotated[str | None, option("FILE", "Write every game to this file, as CSV.")] = None,
    trace: Annotated[str | None, option("FILE", "Write every round to this file, as CSV.")] = None,
    play: Annotated[str, option("HOW", "Play your own game's moves: best or random.", ("best", "random"))] = "best",
) -> Answer:
    """Play games with random dice, and set the estimates beside the exact odds."""
    played = question.played
    if "-" in (log, trace):
        raise InputError("--log and --trace take the name of a file, since the answer goes to standard output.")
    options: dict[str, Any] = {"seed": question.seed, "max_rounds": max_rounds, "bounds": question.bounded}
    with whole_file(log) as log_file, whole_file(trace) as trace_file:
        result = markov.simulate(played, question.games, log=log_file, trace=trace_file, play=play, **options)
    if unfinished := result.counts["unfinished"]:
        gave_up = f"Gave up on {counted(unfinished, 'game')} still going after --max-rounds {result.max_rounds}."
        result = replace(result, notes=(*result.notes, gave_up))
    return question.answer(result, partial(_text, result))


def _text(result: "markov.Simulation", out: Printer) -> None:
    out.say(f"Played {counted(result.games, 'game')} with seed {result.seed}.", indent="  ")
    out.lines()
    exact = result.exact
    rows = [["", "Estimate", "95% interval", "Exact" if exact else ""]]
    odds = exact.odds if exact else {}
    for outcome in shown_outcomes({end: times or odds.get(end) for end, times in result.counts.items()}):
        rows.append([outcome_name(outcome), *out.estimated_chance(result.odds[outcome])])
        rows[-1] += out.chance_cells(odds[outcome]) if outcome in odds else []
    if exact and (endless := exact.odds["endless"]):
        rows.append([outcome_name("endless"), "", "", *out.chance_cells(endless)])
    if result.mean:
        rows.append(["Mean length", *out.estimated_mean(result.mean)])
        rows[-1] += out.number_cells(exact.mean) if exact else []
    if result.score:
        rows.append(["Mean score", *out.estimated_mean(result.score)])
        rows[-1] += out.number_cells(exact.score) if exact and exact.score is not None else []
    out.table(rows, "<>>><", header=True, needed=5 if out.exact else 4)
