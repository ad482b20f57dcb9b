import os
import re
import sys
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

import markov
from markov.errors import InputError, quoted
from markov.model.game_type import GameType
from markov.model.loading import names_a_file
from markov.model.model import Model, make
from markov.model.settings import spelling

from ..options import find_game_type, large_count, pairs, read_labels
from ..output.answer import Answer, about, title_of
from ..output.printer import Printer
from ..output.screen import BOLD, FAINT
from ..question import Question, takes
from ..run_option import GAMES, output_of

if TYPE_CHECKING:
    from markov.logs.log import Log

EXAMPLES = (
    "check war 10 10 sim.py:play",
    'check war 4 6 --run "python3 war.py {games}"',
    "check war 4 6 log.csv",
    "check blood --counts a=4983,b=4980,draw=37",
)
DID_NOT_PASS = 1
_TRIAL = 200  # games, which show whether a simulator prints a trace
_READING = "Reading the log"
_LACKS_SIDES = "The simulator was not given the sides. Type them, and give it two parameters for them."


def _column(holds: str) -> Any:
    return typer.Option(
        metavar="NAME", help=f"The column of {holds}: a name, a number or none.", rich_help_panel=_READING
    )


def _label(means: str) -> Any:
    return typer.Option(metavar="TEXT", help=f"How the log writes {means}.", rich_help_panel=_READING)


@takes("game * rule form no_limit")
def run(
    question: Question,
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[A B] [FILE]", help="The sides; then a log or a simulator's file. - is standard input."
        ),
    ] = None,
    counts: Annotated[str | None, typer.Option(metavar="a=N,b=N", help="Totals, in place of a log.")] = None,
    command: Annotated[
        str | None,
        typer.Option(
            "--run", metavar="COMMAND", help="Run this, with a number of games for {games}. It implies --strict."
        ),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail a log with other sides, unfinished games or untested figures.")
    ] = False,
    alpha: Annotated[str, typer.Option(metavar="P", help="How often a right simulator may be failed.")] = "0.001",
    detect: Annotated[
        str | None, typer.Option(metavar="P", help="Pass only if an error this small, such as 1%, would show.")
    ] = None,
    max_rounds: Annotated[int | None, typer.Option(metavar="R", help="The simulator gave up after R rounds.")] = None,
    ignore_rounds: Annotated[bool, typer.Option("--ignore-rounds", help="Judge the results, not the lengths.")] = False,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N", parser=large_count, help="The number of games to run, or behind a log's percentages."
        ),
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
    from markov.checking.check import check_a_simulator, judged
    from markov.checking.coverage import games_needed
    from markov.checking.evidence import USUAL_ERROR, Terms, require_a_part

    game_type = question.game_type
    sides, file = _sides_and_file(arguments or [], counts, command)
    require_a_part(game_type, sides)
    played = question.matchup(*(sides or game_type.example_sides))
    terms = Terms.read(alpha, detect, max_rounds, strict or command is not None)  # before a long log is read
    if file is not None and names_a_file(file):
        if game_type.only_parts and not sides:
            raise InputError(game_type.only_parts)
        played = played if sides else question.matchup(None, None)
        labels = read_labels(a_label, b_label, draw_label)
        simulator = _simulator(question, file, played, sides, labels)
        if simulator.game_type.function:
            report = check_a_simulator(played, simulator, terms, ignore_rounds, games, unfinished_label)
        else:
            report = markov.check(played, simulator, ignore_rounds=ignore_rounds)
        lacks_sides = report.verdict != "consistent" and game_type.has_sides and not simulator.game_type.has_sides
        return _answer(played, report, False, [_LACKS_SIDES] * lacks_sides)
    read = partial(
        markov.read_log,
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
        game=played,
    )

    def printed(asked: int) -> "Log":
        with output_of(str(command), asked) as output:
            return read(output, games=asked if GAMES in str(command) else games)

    log = None if file is None else read(sys.stdin.buffer if file == "-" else file, games=games)
    if command is not None:
        terms = terms._replace(detect=terms.detect or (None if games else USUAL_ERROR))
        asked = games or games_needed(terms)
        if GAMES in command and not games and asked > _TRIAL and (trial := printed(_TRIAL)).trace:
            detectable = judged(played, trial, terms, False, None, False).detectable
            asked = min(max(games_needed(terms, trial.games, detectable), _TRIAL), 10 * asked)
        log = printed(asked)
    has_sides = log is not None and game_type.has_sides and log.has_sides and not _starts_as_typed(log, sides)
    if not (sides or has_sides):
        if game_type.only_parts:
            raise InputError(game_type.only_parts)
        played = question.matchup(None, None)
    terms = terms._replace(has_sides=bool(sides) or not has_sides)
    results = log or _totals(counts or "")
    report = judged(played, results, terms, ignore_rounds and log is None, games, True)
    if report.impossible and log and log.trace and log.trace.lacks_starts and game_type.has_sides and not sides:
        raise InputError("The trace has no round 0, and does not fit the normal game. Give the two sides before it.")
    notes = ["The log gives each game its own sides, so those were used."] * bool(sides and has_sides)
    if report.verdict == "inconsistent" and game_type.has_sides and not (sides or has_sides or report.explanations):
        notes.append("The usual sides were assumed. If the games began with others, give those after the game's name.")
    return _answer(played, report, has_sides, notes)


def _simulator(question: Question, file: str, rules: Model, sides: list[str], labels: dict[str, str]) -> Model:
    """The game in a file, with the sides of the rules, and with those of the settings given that it has too."""
    try:
        game_type = find_game_type(file)
    except InputError as error:
        raise InputError(f'{error} For a simulator that prints its games, use --run "python {file}".') from None
    game_type = game_type.as_asked(rules.game_type.has_sides and (bool(sides) or _lacks_defaults(game_type)), labels)
    known = game_type.rules_type.names()
    given = pairs(question.rule, "--rule", "cap=2")
    settings = game_type.rules_type.of([(name, value) for name, value in given if spelling(name) in known])
    if not (game_type.has_sides and rules.game_type.has_sides):
        return make(game_type, game_type.read_matchup(None, None), settings)
    held = rules.holdings(rules.start())
    counts = [side.left for side in held] if held and rules.game_type.counts_dice else None
    typed: Sequence[object] = sides or counts or [rules.a, rules.b]
    return make(game_type, game_type.read_matchup(*typed), settings)


def _lacks_defaults(game_type: GameType) -> bool:
    return any(each.default is each.empty for each in game_type.rules_type.parameters.values())


def _answer(played: Model, report: "markov.Report", has_sides: bool, notes: list[str]) -> Answer:
    """`has_sides` says whether the log's own were used."""
    data = about(played) | ({"a": None, "b": None} if has_sides else {}) | report.record()
    title = f"{played.game_type.title}, with the sides in the log" if has_sides else title_of(played)
    status = 0 if report.verdict == "consistent" else DID_NOT_PASS
    return Answer(partial(_text, report), data, title, played.rules, [*report.notes, *notes], status=status)


def _starts_as_typed(log: "Log", sides: list[str]) -> bool:
    """Whether a trace's games all start from the sides on the command line."""
    starts = {log.trace.positions[log.trace.rows[first]] for first in log.trace.firsts} if log.trace else set()
    return starts == {tuple(side.lower() for side in sides)}


def _sides_and_file(arguments: list[str], counts: str | None, command: str | None) -> tuple[list[str], str | None]:
    if len(arguments) > 3:
        raise InputError('There are too many arguments. Give two sides and one log, with quotes as in "10 Q K".')
    sides, files = (arguments[:2], arguments[2:]) if len(arguments) > 1 else ([], arguments)
    if command is not None:
        if files or counts is not None:
            raise InputError("--run reads what the command prints. Leave out the log, and --counts.")
        return sides, None
    if files and counts is not None:
        raise InputError(
            f"Both a log, {quoted(files[0])}, and --counts are given. Keep one, with both sides or neither."
        )
    if not files and counts is None and sides and os.path.isfile(sides[1]):
        raise InputError(f"There is one side before the log {quoted(sides[1])}. Give both sides, or neither.")
    if not files and counts is None:
        raise InputError(
            "There is nothing to check. After both sides or neither, give a log, - for standard input, a game's "
            "file, --run or --counts."
        )
    return sides, files[0] if files else None


def _totals(text: str) -> dict[str, str]:
    pairs = [
        part.partition("=")
        for part in re.split(r"[,;\s]+(?=[^\d,;\s][^=,;]*=)", re.sub(r"\s*=\s*", "=", text.strip()), flags=re.A)
    ]
    totals = {name: number.rstrip(",") for name, equals, number in pairs if equals}
    if len(totals) != len(pairs):
        raise InputError(f"Cannot read --counts {quoted(text)}. Give each result once, as in a=4983,b=4980,draw=37.")
    return totals


def _text(report: "markov.Report", out: Printer) -> None:
    out.say(report.headline(), BOLD, "  ")
    out.lines()
    if compared := report.comparison():
        header = ("", "Observed", "Expected") if report.games else ("", "Simulator", "Rules")
        out.table([header, *compared], "<>", header=True)
        out.lines()
    level = f"{report.level:.2g}"
    tests = [[name, p_value, level, "fails" if fails else ""] for name, p_value, fails in report.test_results()]
    if tests:
        out.table([["Test", "p-value", "Fails at"], *tests], "<>><", header=True)
        out.lines()
    for finding in report.findings():
        listed = finding.startswith(" ")
        out.say(finding.strip(), indent="    " if listed else "  ", hang="  " if listed else "")
    if report.reading:
        out.lines()
        out.say(" ".join(report.reading), FAINT, "  ")
