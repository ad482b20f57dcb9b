"""What advice is made of, and the advice that any game with choices can be given."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from operator import lt
from types import NoneType
from typing import Any

from ..errors import InputError, one_of
from ..model.inner import FORGOTTEN, REFUSED, Inner, Way
from ..model.model import Model
from ..model.rounds.throws import Tally
from ..model.settings import SIDES
from .chain import Chain
from .solver import Solver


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


def first_decisions(solver: Solver, side: str) -> Advice:
    """Each decision that can come first in a round from the solver's start."""
    return solver.answer(lambda each: _first_decisions(each, side))


def _first_decisions(solver: Solver, side: str) -> Advice:
    model, (chain, _) = solver.model, solver.arithmetic.choices
    # A `round` takes its time after its decisions, but a `step` game may take it with the roll before them.
    reached = _reached(chain, 0) or _reached(chain, 1)
    ways = _ways_to(reached, chain, model)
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
    for number, first, (_, answers, points, variables) in ways:
        rolled = tuple(dict(each) if isinstance(each, Tally) else each for each in answers if each is not REFUSED)
        where = {name: as_data(value) for name, value in variables.items()} or None
        for move in judged[number]:
            score = None if move.score is None else move.score + (points or 0)
            moves.append(replace(move, state=model.describe(first), rolled=rolled, score=score, where=where))
    choosers, tips = [chain.choosers.get(state, side) for state in states], solver.notes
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
                    str(move),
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


def _reached(chain: Chain, most_rounds: int) -> list[tuple[int, int]]:
    """The decisions that play may meet first, within so many rounds, each with the state in which its round began."""
    start, found = chain.starts[0], dict[tuple[int, int], None]()
    reached = [(start, start, 0)]
    met = set(reached)
    for state, first, rounds in reached:  # the list grows
        if state in chain.choosers or state in chain.secrets:
            found[state, first] = None
            continue
        later = rounds + min(chain.rounds[state], 1)
        for target in chain.successors(state):
            is_inner = isinstance(chain.states[target], Inner)
            is_counted_early = is_inner and chain.states[target].state is FORGOTTEN
            if (
                onward := (target, first if is_inner else target, later)
            ) not in met and later - is_counted_early <= most_rounds:
                met.add(onward)
                reached.append(onward)
    return list(found)


def _ways_to(reached: list[tuple[int, int]], chain: Chain, model: Model) -> list[tuple[int, Any, Way]]:
    """Each way, with its decision's number and its round's first state. Where they are many, one stands for all."""
    numbers, found = {chain.states[decision]: decision for decision, _ in reached}, []
    for first in dict.fromkeys(first for _, first in reached):
        ways = model.ways_to_decisions(chain.states[first])
        if ways is None:
            decisions = (chain.states[decision] for decision, began in reached if began == first)
            ways = [
                Way(each, tuple(each.answers()), None, each.variables())
                if isinstance(each, Inner)
                else Way(each, (), None, {})
                for each in decisions
            ]
        found += [(numbers[way.decision], chain.states[first], way) for way in _with_common_variables(ways)]
    return found


def _with_common_variables(ways: list[Way]) -> list[Way]:
    """A variable describes the decisions if it has the same value on every way to each."""
    firsts = {way.decision: way.variables for way in reversed(ways)}
    varying = {
        name for way in ways for name, v in way.variables.items() if repr(firsts[way.decision].get(name)) != repr(v)
    }
    return [
        way._replace(variables={name: v for name, v in way.variables.items() if name not in varying}) for way in ways
    ]


def as_data(value: Any) -> Any:
    """A variable's value as numbers, text, tuples and dictionaries, which can be pickled and written as JSON."""
    if isinstance(value, dict):
        return {str(key): as_data(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return tuple(map(as_data, value))
    return value if type(value) in (int, str, bool, NoneType, Fraction) else str(value)
