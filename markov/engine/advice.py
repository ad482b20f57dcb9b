"""What advice is made of, and the advice that any game with choices can be given."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ..errors import InputError
from ..model.inner import origin
from ..model.rounds.dice import REFUSED
from ..model.rounds.midround import Midround
from ..model.rounds.throws import Tally
from .chain import Chain
from .solver import Solver

_B_RESISTS = "Since both sides have choices, B plays first to keep A from winning, and only then to win."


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
    side: str | None = None
    state: str | None = None
    rolled: tuple[Any, ...] | None = None
    score: Fraction | None = None  # in a game with scores, the mean of what is still to be scored


@dataclass(frozen=True)
class Advice:
    """The legal moves, of which one is `best` in each decision. `game` has the settings that they were judged under."""

    game: Any
    side: str
    moves: tuple[Move, ...]
    tips: tuple[str, ...] = ()

    @property
    def best(self) -> Move:
        """The best move; where there are several decisions, of the first."""
        return next(move for move in self.moves if move.best)


def first_decisions(solver: Solver, side: str) -> Advice:
    """Each decision that can come first in a round from the solver's start."""
    return solver.answer(lambda each: _first_decisions(each, side))


def _first_decisions(solver: Solver, side: str) -> Advice:
    model, (chain, _) = solver.model, solver.backend.choices
    # A `round` takes its time after its decisions, but a `step` game may take it with the roll before them.
    states = _reached(chain, 0) or _reached(chain, 1)
    if not states:
        raise InputError(
            "Nobody has a choice in the round that begins there. Name another position, as with --state."
            if chain.choosers
            else f"{model.game_type.title} has no choices to advise on. Use `odds` for the chances."
        )
    moves, targets = [], dict(zip(states, solver.backend.best_targets(states), strict=True))
    all_scores = solver.move_values(states, scored=True) if solver.has_scores else [{}] * len(states)
    for number, chances, scores in zip(states, solver.move_values(states), all_scores, strict=True):
        state, decision = chain.states[number], chain.decisions[number]
        seen = state.seen if isinstance(state, Midround) else ()
        rolled = tuple(dict(each) if isinstance(each, Tally) else each for each in seen if each is not REFUSED)
        best = next(move for move, target in decision.moves.items() if target == targets[number])
        moves += [
            Move(
                "choose",
                str(move),
                solver.public(chance),
                move == best,
                move=move,
                side=decision.side,
                state=model.describe(origin(state)),
                rolled=rolled,
                score=solver.public(scores[move]) if scores else None,
            )
            for move, chance in chances.items()
        ]
    choosers = [chain.decisions[state].side for state in states]
    resists = "b" in choosers and "a" in chain.choosers.values() and not solver.has_scores
    tips = (*solver.notes, _B_RESISTS) if resists else solver.notes
    return Advice(model.game, side if side in choosers else choosers[0], tuple(moves), tips)


def _reached(chain: Chain, most_rounds: int) -> list[int]:
    """The decisions that play may meet first, within so many rounds."""
    reached = [(chain.starts[0], 0)]
    met = set(reached)
    for state, rounds in reached:  # the list grows
        if state not in chain.choosers and (later := rounds + min(chain.rounds[state], 1)) <= most_rounds:
            new = [(target, later) for target in chain.successors(state) if (target, later) not in met]
            met.update(new)
            reached += new
    return list(dict.fromkeys(state for state, _ in reached if state in chain.choosers))
