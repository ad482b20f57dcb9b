"""What advice is made of, and the advice that any game with choices can be given."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from operator import lt
from typing import Any

from ..errors import InputError, one_of
from ..model.inner import Inner, as_text
from ..model.settings import SIDES
from .decisions import already_timed, as_data, first_ways, ways_where
from .solver import Solver

_ONLY_THE_FIRST_ROUND = (
    "Where the game does not read those variables again, only the first round's decisions are shown. For a later "
    "round, name the state in which it begins with --state."
)


@dataclass(frozen=True)
class Move:
    """A legal move, and the chooser's chance to win after it."""

    action: str
    text: str
    chance: Fraction
    best: bool = False
    die: str | None = None
    give: str | None = None
    take: str | None = None
    # In a game of the user's own: the move as the game names it, and the decision that it belongs to.
    move: Any = None
    side: Any = None
    state: str | None = None
    rolled: tuple[Any, ...] | None = None
    score: Fraction | None = None  # in a game with scores, the mean of what is still to be scored
    where: dict[str, Any] | None = field(default=None, hash=False)  # the round's own variables at the decision
    share: Fraction | None = None  # at a secret choice, how often to play it; the `best` is the most often played
    tied: bool = False  # whether it is one of several that are as good as any; under bounds, that may be
    lead: Fraction | None = None  # where that is the goal and a game may have no winner, `chance` less the other side's
    rounds: Fraction | None = None  # where the goal is the quickest finish, the mean length from here
    lines: tuple[int, ...] | None = None  # where several lines choose: those that have called this one, and its own


@dataclass(frozen=True)
class Advice:
    """The legal moves, of which one is `best` in each decision. `game` has the settings that they were judged under."""

    game: Any
    side: str
    moves: tuple[Move, ...]
    tips: tuple[str, ...] = ()
    goal: str | None = None  # of best play

    @property
    def best(self) -> Move:
        """The best move; where there are several decisions, of the first."""
        return next(move for move in self.moves if move.best)

    def record(self) -> dict[str, Any]:
        """As `--format json` gives it, with the numbers still exact."""
        moves = [{key: value for key, value in vars(move).items() if value is not None} for move in self.moves]
        return {"side": self.side, "moves": moves, "tips": self.tips}


def first_decisions(solver: Solver, side: str, where: Mapping[str, Any] | None = None) -> Advice:
    """Each decision that can come first in a round from the solver's start, or each that is as `where` says."""
    return solver.answer(lambda each: _first_decisions(each, side, where or {}))


def _first_decisions(solver: Solver, side: str, wanted: Mapping[str, Any]) -> Advice:
    model, (chain, _) = solver.model, solver.arithmetic.choices
    ways = (
        ways_where(chain, model, wanted) if wanted and (chain.choosers or chain.secrets) else first_ways(chain, model)
    )
    states = list(dict.fromkeys(number for number, _, _ in ways))
    if not states:
        raise InputError(
            "Nobody has a choice in the round that begins there. Name another position, as with --state."
            if chain.choosers or chain.secrets
            else f"{model.game_type.title} has no choices to advise on. Use `odds` for the chances."
        )
    known = [*SIDES, *(str(each) for each in dict.fromkeys(chain.choosers.values()) if each not in SIDES)]
    side = one_of(side, known, "side")
    moves, judged = [], dict(zip(states, judged_moves(solver, states, side), strict=True))
    lines = {state: tuple(each.lines) for state in states if isinstance(each := chain.states[state], Inner)}
    lines = lines if len(set(lines.values())) > 1 else {}
    for number, first, (_, answers, points, variables) in ways:
        rolled = tuple(dict(each) if isinstance(each, dict) else each for each in answers)
        where = {name: as_data(value) for name, value in variables.items()} or None
        for move in judged[number]:
            score = None if move.score is None else move.score + (0 if wanted else points or 0)
            moves.append(
                replace(
                    move,
                    state=None if first is None else model.describe(first),
                    rolled=rolled,
                    score=score,
                    where=where,
                    lines=lines.get(number),
                )
            )
    choosers, tips = [chain.choosers.get(state, side) for state in states], solver.notes
    if wanted and any(first is not None for _, first, _ in ways):
        tips = (_ONLY_THE_FIRST_ROUND, *tips)
    for name, value in wanted.items():
        if not any(as_data(value) == as_data(way.variables.get(name)) for _, _, way in ways):
            held = as_text(ways[0][2].variables[name])
            tips = (f"No decision has {name} in that order. This is the advice for {name}={held}.", *tips)
    if side != "a" and side not in map(str, choosers):
        later = " Name a later position with --state." * (side in map(str, chain.choosers.values()))
        tips = (f"Side {side} is not the first to choose from here.{later}", *tips)
    advised = side if side in map(str, choosers) else str(choosers[0])
    return Advice(model.game, advised, tuple(moves), tips, solver.goal.line)


def judged_moves(solver: Solver, states: list[int], side: str) -> list[list[Move]]:
    """The moves of these decisions among the solver's `choices`. At a secret choice they are the side's."""
    chain, figures = solver.arithmetic.choices[0], {"chance": "chance"}
    if solver.has_scores:
        figures["score"] = "score"
    if solver.measure:
        figures[solver.measure] = "measure"
    values = {name: solver.move_values(states, figure, side) for name, figure in figures.items()}
    open_states = [state for state in states if state in chain.choosers]
    targets = dict(zip(open_states, solver.arithmetic.best_targets(open_states), strict=True))
    if "rounds" in values:  # the round that is under way counts too
        paid = already_timed(chain)
        values["rounds"] = [
            {move: mean + int(state in paid) for move, mean in each.items()}
            for state, each in zip(states, values["rounds"], strict=True)
        ]
    found = []
    for place, (state, unbeaten) in enumerate(zip(states, _unbeaten(solver, states, side), strict=True)):
        if mix := state in chain.secrets and getattr(chain.secrets[state], side):
            best = max(mix, key=mix.__getitem__)
        else:
            best = next(move for move, target in chain.moves(state).items() if target == targets[state])
        found.append(
            [
                Move(
                    "choose",
                    as_text(move),
                    best=move == best,
                    move=move,
                    side=chain.choosers.get(state, side),
                    share=solver.public(mix[move]) if mix else None,
                    tied=len(unbeaten) > 1 and move in unbeaten,
                    **{name: solver.public(each[place][move]) for name, each in values.items()},
                )
                for move in values["chance"][place]
            ]
        )
    return found


def _unbeaten(solver: Solver, states: list[int], side: str) -> Iterator[list[Hashable]]:
    """For each decision, the moves that are not shown to lose by the goal, whatever the other side picks in secret."""
    chain, play = solver.arithmetic.choices
    decisions, worth = {}, {}
    for state in states:
        decisions[state] = chain.choosers.get(state, side), chain.options(state, side)
    for chooser in {chooser for chooser, _ in decisions.values()}:
        own = {state: moves for state, (by, moves) in decisions.items() if by == chooser}
        wanted = list({*own, *(target for moves in own.values() for row in moves.values() for target in row)})
        worth[chooser] = dict(zip(wanted, solver.worths(chooser, wanted), strict=True))
    for state, (chooser, moves) in decisions.items():
        of = worth[chooser]
        best = of[play.get(state, state)]
        yield [move for move, row in moves.items() if not any(any(map(lt, of[target], best)) for target in row)]
