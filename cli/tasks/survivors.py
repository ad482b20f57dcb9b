from fractions import Fraction
from typing import TYPE_CHECKING, Annotated

import typer

import markov
from markov.display import counted, one_line

from ..options import Digits, Format, GameName, NoLimit, RuleSettings, ShowExact, SideA, SideB, UseBounds, matchup
from ..output.page import Page, about, outcome_name, title_of
from ..output.progress import progress_bar

if TYPE_CHECKING:
    from markov.analysis.survivors import Survivors

EXAMPLES = ("survivors blood 6 6", "survivors war 10 10 --after 20", 'survivors destiny "10 Q K" "9 8 A"')
_MOST_ROWS = 25


def run(
    game: GameName,
    a: SideA = None,
    b: SideB = None,
    after: Annotated[int | None, typer.Option(metavar="R", help="Where the game stands after R rounds.")] = None,
    rule: RuleSettings = None,
    form: Format = "text",
    digits: Digits = 2,
    exact: ShowExact = False,
    bounds: UseBounds = False,
    no_limit: NoLimit = False,
) -> None:
    """What the winner has left, or where the game stands."""
    page, played = Page(form, digits, exact), matchup(game, a, b, rule)
    with progress_bar() as progress:
        result = markov.survivors(played, after, bounds=page.bounds(bounds), progress=progress, no_limit=no_limit)
    notes = [*played.notes(), *result.notes]
    if page.form == "json":
        answer = {name: value for name, value in vars(result).items() if name != "notes"}
        return page.json(about(played) | {"after": after} | answer, notes)
    when = "" if after is None else f", after {counted(after, 'round')}"
    with page.text(title_of(played) + when, played.rules, notes):
        if not result.positions:
            return page.say("Play never ends, so there is no winner to have anything left.", indent="  ")
        if result.standing:
            page.chances(
                [
                    (f"A is {name} on {played.game_type.unit}", chance, {"ahead": "a", "behind": "b"}.get(name))
                    for name, chance in result.standing.items()
                ]
            )
            page.lines()
        _positions(page, result)
        _counts(page, result, played.game_type.unit, after is None)


def _positions(page: Page, result: "Survivors") -> None:
    by_state = result.positions[0].a is None
    rows = [["State", "", "Result", "Chance"] if by_state else ["A has", "B has", "Result", "Chance"]]
    for position in result.positions[:_MOST_ROWS]:
        held = [one_line(position.state), ""] if position.a is None else [position.a or "-", position.b or "-"]
        ended = "goes on" if position.outcome is None else outcome_name(position.outcome)
        rows.append([*held, ended, page.percent(position.chance), page.fraction(position.chance)])
    if result.endless:
        rows.append(["", "", outcome_name("endless"), page.percent(result.endless), page.fraction(result.endless)])
    page.table(rows, "<<<><", header=True, needed=5 if page.exact else 4)
    if len(result.positions) > _MOST_ROWS:
        page.say(f"and {len(result.positions) - _MOST_ROWS:,} less likely; --format json lists them all.", indent="  ")


def _counts(page: Page, result: "Survivors", unit: str, is_over: bool) -> None:
    counts = sorted({count for totals in result.at_least.values() for count in totals}, reverse=True)
    if not counts:
        return
    rows = [[f"{unit.capitalize()} left", "A", "", "B"]]
    for count in counts[:: -(-len(counts) // _MOST_ROWS)]:
        rows.append([f"at least {count:,}"])
        for totals in result.at_least.values():
            chance = totals.get(min((least for least in totals if least >= count), default=0), Fraction())
            rows[-1] += page.percent(chance), page.fraction(chance) if page.exact else ""
    if is_over:
        rows.append(["mean, given a win"])
        for mean in result.left_given_win.values():
            rows[-1] += ("-", "") if mean is None else (page.number(mean), page.fraction(mean) if page.exact else "")
    page.lines()
    page.table(rows, "<><><", header=True)
