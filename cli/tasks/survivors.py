from fractions import Fraction
from typing import Annotated

import markov
from markov.display import counted, one_line

from ..options import option
from ..output.answer import Answer, title_of
from ..output.printer import Printer, outcome_name
from ..question import Question, takes

EXAMPLES = ("survivors blood 6 6", "survivors war 10 10 --after 20", 'survivors destiny "10 Q K" "9 8 A"')
_MOST_ROWS = 25


@takes("game a b * plot title rule form digits exact bounds no_limit")
def run(
    question: Question,
    after: Annotated[int | None, option("R", "Where the game stands after R rounds.")] = None,
) -> Answer:
    """What each side has left at the end, or after some rounds."""
    played, unit = question.played, question.played.game_type.unit
    heading = title_of(played) + ("" if after is None else f", after {counted(after, 'round')}")
    result = markov.survivors(played, after, bounds=question.bounded)

    def text(out: Printer) -> None:
        if not result.positions:
            return out.say("Play never ends, so there is no winner to have anything left.", indent="  ")
        if result.standing:
            leader = {"ahead": "a", "behind": "b"}
            out.chances((f"A is {name} on {unit}", each, leader.get(name)) for name, each in result.standing.items())
            out.lines()
        _positions(out, result)
        _counts(out, result, unit, after is None)

    return question.answer(result, text, heading, after=after)


def _positions(out: Printer, result: "markov.Survivors") -> None:
    by_state = result.positions[0].a is None
    rows = [["State", "", "Result", "Chance"] if by_state else ["A has", "B has", "Result", "Chance"]]
    for position in result.positions[:_MOST_ROWS]:
        held = [one_line(position.state or ""), ""] if by_state else [position.a or "-", position.b or "-"]
        ended = "goes on" if position.outcome is None else outcome_name(position.outcome)
        rows.append([*held, ended, *out.chance_cells(position.chance)])
    if result.endless:
        rows.append(["", "", outcome_name("endless"), *out.chance_cells(result.endless)])
    out.table(rows, "<<<><", header=True, needed=5 if out.exact else 4)
    if len(result.positions) > _MOST_ROWS:
        out.say(f"and {len(result.positions) - _MOST_ROWS:,} less likely; --format json lists them all.", indent="  ")


def _counts(out: Printer, result: "markov.Survivors", unit: str, is_over: bool) -> None:
    counts = sorted({count for totals in result.at_least.values() for count in totals}, reverse=True)
    if not counts:
        return
    rows = [[f"{unit.capitalize()} left", "A", "", "B"]]
    for count in counts[:: -(-len(counts) // _MOST_ROWS)]:
        rows.append([f"at least {count:,}"])
        for totals in result.at_least.values():
            chance = totals.get(min((least for least in totals if least >= count), default=0), Fraction())
            rows[-1] += out.percent(chance), out.fraction(chance) if out.exact else ""
    given_a_win = [("mean, given a win", result.left_given_win)] if is_over else []
    for name, means in ("mean", result.mean_left), *given_a_win:
        rows.append([name])
        for mean in means.values():
            rows[-1] += ("-", "") if mean is None else (out.number(mean), out.fraction(mean) if out.exact else "")
    out.lines()
    out.table(rows, "<><><", header=True)
