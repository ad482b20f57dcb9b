import os
import re
import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

import markov
from markov.errors import InputError, quoted

from ..options import UNUSED, large_count
from ..output.answer import Answer, about, title_of
from ..output.page import Page
from ..output.screen import BOLD, FAINT
from ..question import Question, takes

if TYPE_CHECKING:
    from markov.logs.log import Log

EXAMPLES = ("check war 4 6 log.csv", "check blood --counts a=4983,b=4980,draw=37", "check blood trace.csv")
DID_NOT_PASS = 1
_READING = "Reading the log"


def _column(holds: str) -> Any:
    return typer.Option(
        metavar="NAME", help=f"The column of {holds}: a name, a number or none.", rich_help_panel=_READING
    )


def _label(means: str) -> Any:
    return typer.Option(metavar="TEXT", help=f"How the log writes {means}.", rich_help_panel=_READING)


@takes("game * rule form digits exact no_limit", **UNUSED)
def run(
    question: Question,
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[A B] [FILE]", help="The sides, and the log; - is standard input.")
    ] = None,
    counts: Annotated[str | None, typer.Option(metavar="a=N,b=N", help="Totals, in place of a log.")] = None,
    alpha: Annotated[str, typer.Option(metavar="P", help="How often a right simulator may be failed.")] = "0.001",
    detect: Annotated[
        str | None, typer.Option(metavar="P", help="Pass only if an error this small, such as 1%, would show.")
    ] = None,
    max_rounds: Annotated[int | None, typer.Option(metavar="R", help="The simulator gave up after R rounds.")] = None,
    ignore_rounds: Annotated[bool, typer.Option("--ignore-rounds", help="Judge the results, not the lengths.")] = False,
    games: Annotated[
        int | None, typer.Option(metavar="N", parser=large_count, help="How many games each row of rates is of.")
    ] = None,
    winner_column: Annotated[str | None, _column("the results")] = None,
    rounds_column: Annotated[str | None, _column("the lengths")] = None,
    count_column: Annotated[str | None, _column("each row's number of games")] = None,
    a_column: Annotated[str | None, _column("each game's side A")] = None,
    b_column: Annotated[str | None, _column("each game's side B")] = None,
    a_label: Annotated[str | None, _label("a win for A")] = None,
    b_label: Annotated[str | None, _label("a win for B")] = None,
    draw_label: Annotated[str | None, _label("a draw")] = None,
    unfinished_label: Annotated[str | None, _label("a game that it gave up")] = None,
) -> Answer:
    """Do a simulator's results fit the rules? If not, why?

    The exit status is 0 if they are consistent, and 1 if they are inconsistent or inconclusive.
    """
    from markov.checking.check import read_thresholds

    game_type = question.game_type
    sides, file = _sides_and_file(arguments or [], counts)
    played = question.matchup(*(sides or game_type.example_sides))
    read_thresholds(alpha, detect)  # before a long log is read
    log = None
    if file is not None:
        log = markov.read_log(
            sys.stdin.buffer if file == "-" else file,
            winner_column=winner_column,
            rounds_column=rounds_column,
            count_column=count_column,
            a_column=a_column,
            b_column=b_column,
            a_label=a_label,
            b_label=b_label,
            draw_label=draw_label,
            unfinished_label=unfinished_label,
            ignore_rounds=ignore_rounds,
            games=games,
            game=played,
            progress=question.progress,
        )
    has_sides = log is not None and game_type.has_sides and log.has_sides and not _starts_as_typed(log, sides)
    if not (sides or has_sides):
        played = question.matchup(None, None)
    report = markov.check(
        played,
        log or _totals(counts or ""),
        alpha=alpha,
        detect=detect,
        max_rounds=max_rounds,
        ignore_rounds=ignore_rounds and log is None,
        games=games,
        **question.work,
    )
    data = about(played) | ({"a": None, "b": None} if has_sides else {})
    data |= {name: value for name, value in vars(report).items() if name != "notes"}
    data["explanations"] = [each._asdict() | {"causes": each.causes} for each in report.explanations]
    data["mean_range"] = report.mean_range and dict(zip(("low", "high"), report.mean_range, strict=True))
    notes = report.notes.copy()
    if sides and has_sides:
        notes.append("The log gives each game its own sides, so those were used.")
    title = f"{game_type.title}, with the sides in the log" if has_sides else title_of(played)
    status = 0 if report.verdict == "consistent" else DID_NOT_PASS
    return Answer(partial(_text, report), data, title, played.rules, notes, status)


def _starts_as_typed(log: "Log", sides: list[str]) -> bool:
    """Whether a trace's games all start from the sides on the command line."""
    starts = {log.trace.positions[log.trace.rows[first]] for first in log.trace.firsts} if log.trace else set()
    return starts == {tuple(side.lower() for side in sides)}


def _sides_and_file(arguments: list[str], counts: str | None) -> tuple[list[str], str | None]:
    if len(arguments) > 3:
        raise InputError('There are too many arguments. Give two sides and one log, with quotes as in "10 Q K".')
    sides, files = (arguments[:2], arguments[2:]) if len(arguments) > 1 else ([], arguments)
    if files and counts is not None:
        raise InputError(
            f"Both a log, {quoted(files[0])}, and --counts are given. Keep one, with both sides or neither."
        )
    if not files and counts is None and sides and os.path.isfile(sides[1]):
        raise InputError(f"There is one side before the log {quoted(sides[1])}. Give both sides, or neither.")
    if not files and counts is None:
        raise InputError(
            "There is nothing to check. After both sides or neither, give a log, - for standard input, or --counts."
        )
    return sides, files[0] if files else None


def _totals(text: str) -> dict[str, str]:
    pairs = [
        part.partition("=")
        for part in re.split(r"[,;\s]+(?=[^\d,;\s][^=,;]*=)", re.sub(r"\s*=\s*", "=", text.strip()), flags=re.A)
    ]
    totals = {name.lower(): number.rstrip(",") for name, equals, number in pairs if equals}
    if len(totals) != len(pairs):
        raise InputError(f"Cannot read --counts {quoted(text)}. Give each result once, as in a=4983,b=4980,draw=37.")
    return totals


def _text(report: "markov.Report", page: Page) -> None:
    page.say(report.headline(), BOLD, "  ")
    page.lines()
    if compared := report.comparison():
        page.table([("", "Observed", "Expected"), *compared], "<>", header=True, wraps_names=True)
        page.lines()
    level = f"{report.level:.2g}"
    tests = [[name, p_value, level, "fails" if fails else ""] for name, p_value, fails in report.test_results()]
    page.table([["Test", "p-value", "Fails at"], *tests], "<>><", header=True, wraps_names=True)
    page.lines()
    for finding in report.findings():
        listed = finding.startswith(" ")
        page.say(finding.strip(), indent="    " if listed else "  ", hang="  " if listed else "")
    if report.reading:
        page.lines()
        page.say(" ".join(report.reading), FAINT, "  ")
