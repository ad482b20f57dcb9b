from typing import Annotated

import markov
from markov.display import counted, square_root
from markov.engine.solution import AtRound

from ..options import option
from ..output.answer import Answer
from ..output.printer import Printer, outcome_name, shown_outcomes
from ..question import Question, takes

EXAMPLES = ("length war 6 6 --at 7", "length blood --plot length.png")


@takes("game a b * pace plot title rule labels form digits exact bounds no_limit")
def run(
    question: Question,
    at: Annotated[int | None, option("R", "The chances to end in round R, by then, and later.")] = None,
) -> Answer:
    """How long a game takes: the spread, and the percentiles."""
    result = markov.length(question.played, at, bounds=question.bounded)

    def text(out: Printer) -> None:
        if result.at:
            _at(out, result.at)
        _figures(out, result)
        out.histogram("Rounds", result.histogram(16), "{:,}".format, result.variance == 0)

    return question.answer(result, text)


def _at(out: Printer, at: AtRound) -> None:
    for word, chances in ("In exactly", at.exactly), ("Within", at.within):
        if not (ends := shown_outcomes(chances)):
            continue
        out.say(f"{word} {counted(at.round, 'round')}", indent="  ")
        out.table([[f"  {outcome_name(end)}", *out.chance_cells(chances[end])] for end in ends], "<><")
        out.lines()
    out.table([[f"Longer than {counted(at.round, 'round')}", *out.chance_cells(at.longer)]], "<><")
    out.lines()


def _figures(out: Printer, result: "markov.Length") -> None:
    rows = [["Mean length", out.length(result.mean), out.fraction(result.mean)]]
    given: dict[object, str] = {"a": "  if A wins", "b": "  if B wins", "draw": "  if drawn"}
    rows += [
        [given.get(end) or f"  if {outcome_name(end)}", out.length(mean), out.fraction(mean)]
        for end, mean in result.mean_given.items()
        if mean is not None
    ]
    if result.variance is not None:
        rows.append(["Standard deviation", out.rounds(square_root(result.variance, out.digits))])
        rows.append(["Variance", *out.number_cells(result.variance)])
    rows.append(["Shortest game", "none ends" if result.shortest is None else counted(result.shortest, "round")])
    if result.endless:
        rows.append([outcome_name("endless"), *out.chance_cells(result.endless)])
    out.figures(rows)
    if any(rounds is not None for rounds in result.percentiles.values()):
        out.lines()
        missing = "?" if result.is_cut_short else "never"
        reached = (missing if rounds is None else f"{rounds:,}" for rounds in result.percentiles.values())
        rows = [["Over", *(f"{percent}%" for percent in result.percentiles)], ["by round", *reached]]
        if out.pace:
            times = out.minutes(result.percentiles).values()
            rows.append(["by minute", *(missing if each is None else out.number(each) for each in times)])
        out.table(rows, "<>")
