"""Plays any game: its `round` with real dice, or else by drawing from its steps, which is no second opinion."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import product
from typing import Any

from ..errors import InputError
from ..limits import tick
from ..model.inner import Score
from ..model.random_source import RandomSource
from ..model.steps import UNFINISHED, Choice, End, Mixes
from .base import Played, Simulator

_LOOK_AFTER = 50  # steps in a row that take no time; then it is asked whether time can ever pass again
_ENDLESS_STEPS = 100_000


class _Moves:
    """Best play, with a move drawn anew from each mix."""

    def __init__(self, strategy: dict[Any, Any], random: RandomSource) -> None:
        self._strategy, self._random = strategy, random

    def __getitem__(self, state: Any) -> Hashable:
        move = self._played(state)
        return move.draw(self._random) if type(move) is Mixes else move

    def possible(self, state: Any) -> list[Hashable]:
        move = self._played(state)
        return list(product(*(filter(mix.get, mix) for mix in move))) if type(move) is Mixes else [move]

    def _played(self, state: Any) -> Any:
        if state not in self._strategy:
            raise InputError("Play has met a choice that the same dice did not lead to before. Keep the rules fixed.")
        return self._strategy[state]


class AnyGameSimulator(Simulator):
    """Plays a game by its own `round` or `step`."""

    def set_up(self) -> None:
        self.long_rounds = 100_000
        self.is_independent = self.model.rolls_dice
        self._stalls: dict[Any, bool] = {}

    @cached_property
    def _moves(self) -> "_Moves":
        return _Moves(self.strategy, self.random)

    def _timeless_successors(self, state: Any) -> Iterable[Any] | None:
        """The states that can follow in no time, or None where time passes or the game ends."""
        step = self.model.step(state)
        if isinstance(step, Choice):
            return [step.moves[move] for move in self._moves.possible(state)]
        return None if isinstance(step, End) or step.rounds else step.weights

    def _is_stalled(self, state: Any) -> bool:
        """Whether all that can follow takes no time, and never ends."""
        if state not in self._stalls:
            found, waiting = {state}, [state]
            while waiting and len(found) < _ENDLESS_STEPS:
                if (successors := self._timeless_successors(waiting[-1])) is None:
                    break
                waiting[-1:] = new = set(successors) - found
                found |= new
            self._stalls |= dict.fromkeys([state] if waiting else found, not waiting)
        return self._stalls[state]

    def _note(self, state: Any, rounds: int) -> None:
        """Write a round's row of the trace. That is done as the next begins, to take in any steps that take no time."""
        if self.trace is not None:
            held = self.model.holdings(state)
            if held is None:
                raise InputError(
                    f"A trace needs what each side holds, which {self.model.describe(state)} does not say."
                )
            self.trace += [(held[0].shown, held[1].shown)] * (rounds + 1 - len(self.trace))

    def play(self, max_rounds: int) -> Played:
        state, rounds, timeless = self.model.start(), 0, 0
        score: Score = None
        self._note(state, 0)
        while timeless < _ENDLESS_STEPS and not (timeless and not timeless % _LOOK_AFTER and self._is_stalled(state)):
            before, (state, passed, points) = state, self.model.play(state, self.random, lambda: self._moves)
            for scored in points, state.score if isinstance(state, End) else None:
                score = score if scored is None else (score or 0) + scored
            rounds += passed
            tick()
            timeless = 0 if passed else timeless + 1
            if passed or isinstance(state, End):
                self._note(before, min(rounds - (not isinstance(state, End)), max_rounds))
            if rounds > max_rounds:
                break
            if isinstance(state, End):
                return Played(state.outcome, rounds, score=score)
        return Played(UNFINISHED, max_rounds)
