"""A side's play as rows that a person can follow, and what it is proven to be worth."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from ...bounds import Bounded, UnprovenError
from ...engine.chain import Chain
from ...engine.problem import Problem
from ...engine.shortcuts import solver_for
from ...engine.solver import Solver
from ...errors import InputError, LimitError, listed, one_of, quoted
from ...limits import Progress, limited
from ...model.inner import Inner
from ...model.model import Model, adapt
from ...model.settings import SIDES
from ...model.steps import Playable
from ...ratios import Exact, fraction
from .choosing import CardDecision, CardSearch, Preference, Shares, decisions_of
from .situations import Where, situations


@dataclass(frozen=True)
class CardRow:
    """What to play in the decisions that have these values: a `move`, or a `mix` of moves with their shares."""

    where: Where
    move: Any
    mix: dict[Any, Fraction] | None
    otherwise: tuple[Any, ...]  # where that is not legal, the first of these moves or mixes that is
    visits: float  # about how often the row is met in a game of best play


class Worth(NamedTuple):
    """A figure in best play, and when the side keeps to the card."""

    best: Exact
    card: Exact


@dataclass(frozen=True)
class Card:
    """`best` and `card` are the side's chance, or the mean score: in best play, and when it keeps to the rows."""

    game: Any
    side: Any
    rows: tuple[CardRow, ...]  # the most often met first
    best: Fraction
    card: Fraction
    has_scores: bool
    notes: tuple[str, ...]
    goal: str | None  # of best play
    lead: Worth | None = None  # where that is the goal and a game may have no winner, the chance less the other side's
    rounds: Worth | None = None  # where the goal is the quickest finish, the mean length
    line: str | None = None  # where several lines choose, the name in each row that says which

    def by_line(self) -> dict[int | None, list[CardRow]]:
        """The rows of each line of the game that chooses, with only the names that it has; or all, if it is one."""
        if not self.line:
            return {None: list(self.rows)}
        found: dict[int | None, list[CardRow]] = {}
        for line in sorted({row.where[self.line] for row in self.rows}):
            rows = [row for row in self.rows if row.where[self.line] == line]
            names = [
                name for name in rows[0].where if name != self.line and any(r.where[name] is not None for r in rows)
            ]
            found[line] = [replace(row, where={name: row.where[name] for name in names}) for row in rows]
        return found

    def record(self) -> dict[str, Any]:
        """As `--format json` gives it, with the numbers still exact, but for the rows."""
        measures = {name: values for name, values in (("lead", self.lead), ("rounds", self.rounds)) if values}
        return {"side": self.side, "value": {"best": self.best, "card": self.card}} | measures


def strategy(
    game: Playable,
    side: Any = None,
    by: str | Sequence[str] | None = None,
    *,
    bounds: Bounded = False,
    progress: Progress | None = None,
    no_limit: bool = False,
) -> Card:
    """A card to play by, for A or else for the first side that chooses.

    One move serves all the decisions that agree in the names of `by`. The others know the card, and reply to it.
    """
    with limited(progress, no_limit):
        return _card(adapt(game), side, _names(by), bounds)


def _card(game: Model, side: Any, names: list[str] | None, bounds: Bounded) -> Card:
    advised = "a" if side is None else one_of(side, SIDES, "side") if game.game_type.is_built_in else side
    model = game.varied(settings=game.settings.advising(advised))
    solver = solver_for(model, bounds)

    def best_play(solver: Solver) -> tuple[Chain, dict[int, int], Hashable, dict[str, Any], tuple[str, ...]]:
        chain, play = solver.arithmetic.choices
        chooser = _chooser(chain, side, model.game_type.title)
        chain = replace(chain, goal=solver.goal) if solver.measure else chain
        return chain, play, chooser, _figures(solver, chooser, solver.measure), solver.notes

    chain, play, side, best, notes = solver.answer(best_play)
    if model.settings.advising(side) != model.settings:  # it was A that was made to play well
        return _card(game, side, names, bounds)
    decisions = decisions_of(chain, play, side)
    states = [chain.states[each.state] for each in decisions]
    wheres, served = dict[str, Where](), defaultdict[str, list[CardDecision]](list)
    found = situations(model, states, [each.best for each in decisions], names)
    for decision, where in zip(decisions, found, strict=True):
        wheres[key := repr(where)] = where
        served[key].append(decision)
    try:
        search = CardSearch(solver.problem, chain, play, side, list(served.values()))
        card = search.card()
    except UnprovenError as error:
        raise LimitError(f"A card's moves are weighed in floats. {error} Use `advise` for one decision.") from None
    value = best
    if chain.secrets or not search.is_best_play(card):
        problem = Problem(model)
        problem.open_chain = search.kept_to(card)
        value = Solver(problem).giving(bounds).answer(lambda each: _figures(each, side, solver.measure))
    visits = (sum(search.at_best.visits[each.state] for each in row) for row in served.values())
    rows = sorted(map(_row, wheres.values(), card, visits), key=lambda row: -row.visits)
    measured = {name: Worth(best[name], value[name]) for name in ("lead", "rounds") if name in best}
    goal = solver.answer(lambda each: each.goal.line)
    line = next(iter(found[0])) if len({state.lines[-1] for state in states if isinstance(state, Inner)}) > 1 else None
    return Card(
        model.game,
        side,
        tuple(rows),
        best["value"],
        value["value"],
        bool(chain.scores),
        notes,
        goal,
        **measured,
        line=line,
    )


def _names(by: object) -> list[str] | None:
    if by is None:
        return None
    names = by.split(",") if isinstance(by, str) else by
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f'`by` is a list of names, such as ["brains", "shots"], not {quoted(by)}.')
    return [name.strip() for name in names if name.strip()]


def _chooser(chain: Chain, wanted: Any, title: str) -> Hashable:
    """The side that is meant, among those that ever have more than one move."""
    sides = [side for state, side in chain.choosers.items() if len(chain.move_names[state]) > 1]
    sides += [side for play in chain.secrets.values() for side in SIDES if len(getattr(play, side)) > 1]
    choosers: dict[str, Hashable] = {str(side): side for side in sides}
    if not choosers:
        raise InputError(
            f"Nobody has a choice in this game of {title}, so there is no card. Use `odds` for the chances."
        )
    if wanted is None:
        return choosers.get("a", sides[0])
    for name in str(wanted), str(wanted).lower():
        if name in choosers:
            return choosers[name]
    raise InputError(f"The side {quoted(wanted)} never has a choice here. Choose from {listed(sorted(choosers))}.")


def _figures(solver: Solver, side: Hashable, measure: str | None) -> dict[str, Any]:
    """The side's chance or the score, and the measure by which moves are judged if that is another."""
    found = {"value": (solver.scores() or solver.chances(side))[0]}
    if measure == "lead":
        found["lead"] = found["value"] - solver.chances("b" if side == "a" else "a")[0]
    elif measure == "rounds":
        found["rounds"] = solver.means()[0]
    return {name: solver.public(each) for name, each in found.items()}


def _row(where: Where, preference: Preference, visits: float) -> CardRow:
    def shown(mix: Shares) -> Any:
        return mix[0][0] if len(mix) == 1 else {move: fraction(share) for move, share in mix}

    first, *others = map(shown, preference)
    move, mix = (first, None) if len(preference[0]) == 1 else (None, first)
    return CardRow(where, move, mix, tuple(others), float(f"{max(visits, 0):.6g}"))
