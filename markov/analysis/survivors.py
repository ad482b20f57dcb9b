"""What the sides have left, at the end or after some rounds."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from ..bounds import Bounded, Bounds, for_sorting, within
from ..engine.shortcuts import solver_for
from ..engine.solver import Solver
from ..errors import InputError, whole_number
from ..graphs import attractor
from ..limits import Progress, limited
from ..model.inner import Inner, Snapshot, as_key
from ..model.model import Model
from ..model.settings import SIDES
from ..model.steps import BOTH, ENDLESS, Playable
from ..ratios import Ratio, exact_sum, mpq, sums_by_key

_STANDINGS = {1: "ahead", 0: "level", -1: "behind"}


class Position(NamedTuple):
    """What each side has. The outcome is `None` while the game goes on."""

    a: str | None
    b: str | None
    outcome: Hashable
    chance: Fraction
    state: str | None = None  # its name, in a game that does not say what the sides hold


@dataclass(frozen=True)
class Survivors:
    """The distribution of what the sides have left: dice, troops or whatever the game's holdings are."""

    positions: list[Position]  # likeliest first
    endless: Fraction  # the chance that is in none of them, since play never ends
    at_least: dict[str, dict[int, Fraction]]  # by side: its chance to have at least so many left
    left_given_win: dict[str, Fraction | None]  # by side: the mean count, over the games that it has won
    standing: dict[str, Fraction] | None  # after some rounds: the chance that A is `ahead`, `level` or `behind`
    notes: tuple[str, ...] = ()
    # By side: the mean count over all games. It is None where the sides hold nothing, or play may never end.
    mean_left: dict[str, Fraction | None] = field(default_factory=lambda: dict.fromkeys(SIDES))
    goal: str | None = None  # of best play, where anyone has a choice

    def record(self) -> dict[str, Any]:
        """As `--format json` gives it, with the numbers still exact."""
        return {name: value for name, value in vars(self).items() if name not in ("notes", "goal")}


def survivors(
    game: Playable,
    after: int | None = None,
    *,
    bounds: Bounded = False,
    progress: Progress | None = None,
    no_limit: bool = False,
) -> Survivors:
    """What the winner has left; with `after`, where the game stands after that many rounds."""
    rounds = None if after is None else whole_number(after, "The number of rounds")
    with limited(progress, no_limit):
        return solver_for(game, bounds).answer(lambda solver: survivors_of(solver, rounds))


def hides_its_last_position(solver: Solver) -> bool:
    """Whether the game can return `End` from a call that has rolled or moved, and so never says what that left."""
    if not solver.model.rolls_dice or solver.model.game_type.function:
        return solver.model.rolls_dice
    from ..model.rounds.endings import any_end_changes_holdings, any_step_rolls, ends_straight_after_choices

    chain, rounds = solver.open_chain, solver.model.rounds
    assert rounds
    inner = {number for number, state in enumerate(chain.states) if isinstance(state, Inner)}
    ending = attractor(inner, chain.successors, inner & chain.ends.keys()).keys()
    choosers = {side for state, side in chain.choosers.items() if state in ending}
    if choosers and (BOTH in choosers or not ends_straight_after_choices(rounds.plan.vocabulary)):
        return True
    numbered = enumerate(chain.states) if ending else ()
    before = [state for number, state in numbered if not ending.isdisjoint(chain.successors(number))]
    last = map(chain.states.__getitem__, chain.ends)
    return any_step_rolls(rounds, before) or any_end_changes_holdings(rounds, [*before, *last])


def survivors_of(solver: Solver, after: int | None = None) -> Survivors:
    solver.model.require_positions("`survivors`")
    if hides_its_last_position(solver):
        raise InputError(
            f"{solver.model.game_type.title} can return End from a round that has rolled or moved anything, so "
            "what is left after that is not known. Return the new state there, and the End at the top of the next "
            'round, before any roll, as in `if a == 0: return End("b")`. The odds and the length stay the same.'
        )
    if (other := solver.with_origins) is not solver:
        return other.answer(lambda each: survivors_of(each, after))
    found = solver.arithmetic.visits() if after is None else solver.after(after)
    model, states, ends = solver.model, solver.open_chain.states, solver.open_chain.ends
    missing = mpq() if after is not None else 1 - exact_sum([mpq(), *found.values()])
    endless = solver.public(solver.chances(ENDLESS)[0] if isinstance(missing, Bounds) else missing)
    notes, goal = solver.notes, solver.goal.line
    held = {number: holdings for number in found if (holdings := model.holdings(states[number]))}
    if len(held) < len(found):
        by_state = sums_by_key(((as_key(states[number]), ends.get(number)), found[number]) for number in sorted(found))
        named = [
            Position(None, None, outcome, _chance(solver, chance), _name(model, state))
            for (state, outcome), chance in sorted(by_state.items(), key=lambda item: -for_sorting(item[1]))
        ]
        return Survivors(named, endless, {side: {} for side in SIDES}, dict.fromkeys(SIDES), None, notes, goal=goal)

    totals = sums_by_key(((*held[number], ends.get(number)), chance) for number, chance in found.items())
    rows = [(a, b, outcome, chance) for (a, b, outcome), chance in totals.items()]
    likeliest = sorted(rows, key=lambda row: (-for_sorting(row[3]), -row[0].left, row[1].left, row[:2], str(row[2])))
    positions = [Position(a.shown, b.shown, outcome, _chance(solver, chance)) for a, b, outcome, chance in likeliest]
    at_least, left_given_win, mean_left = {}, {}, {}
    for side in SIDES:
        own = [((a if side == "a" else b).left, outcome, chance) for a, b, outcome, chance in rows]
        counts = sums_by_key((left, chance) for left, _, chance in own)
        at_least[side] = _at_least(solver, counts)
        mean_left[side] = None if endless else solver.public(_total(counts))
        won = sums_by_key((left, chance) for left, outcome, chance in own if outcome == side)
        left_given_win[side] = solver.given(_total(won), exact_sum(list(won.values()))) if won else None
    standing = None
    if after is not None:
        leads = sums_by_key(((a.left > b.left) - (a.left < b.left), chance) for a, b, _, chance in rows)
        standing = {name: _chance(solver, leads.get(lead, mpq())) for lead, name in _STANDINGS.items()}
    return Survivors(positions, endless, at_least, left_given_win, standing, notes, mean_left, goal)


def _name(model: Model, state: Any) -> str:
    if not isinstance(state, Snapshot):
        return model.describe(state)
    from ..model.rounds.endings import left_out_of

    return model.describe(state) + (f" ({left_out})" if (left_out := left_out_of(state)) else "")


def _chance(solver: Solver, chance: Ratio) -> Any:
    return solver.public(within(chance, 0.0, 1.0))


def _total(chances: dict[int, Ratio]) -> Ratio:
    """The sum of the counts, each weighed by its chance."""
    return exact_sum([count * chance for count, chance in chances.items()])


def _at_least(solver: Solver, chances: dict[int, Ratio]) -> dict[int, Fraction]:
    running, totals = mpq(), {}
    for count in sorted((count for count in chances if count > 0), reverse=True):
        running += chances[count]
        totals[count] = _chance(solver, running)
    return totals
