"""What is asked of every simulator, a time limit and a match around one, and the simulator of any game."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from ..engine.shortcuts import solver_for
from ..engine.solution import Solution
from ..errors import InputError
from ..limits import tick
from ..model.inner import Points, StartAgainError
from ..model.model import Model
from ..model.random_source import RandomSource
from ..model.steps import UNFINISHED, Chance, Choice, End, Mixes
from ..ratios import rough

MOST_ROUNDS = 2e8  # of Dice War, in all the games of a simulation


class Played(NamedTuple):
    """How one simulated game came out."""

    outcome: Hashable
    rounds: int
    sides: tuple[str, ...] = ()  # where they were dealt for this game
    held: tuple[int, int] | None = None  # the dice with which an unfinished game was left, if time was passing
    score: Points = None  # None if nothing was scored


class Simulator(ABC):
    """Plays games of one matchup with real dice.

    The attributes are rough guesses, to refuse what is too large and to choose when to give up on a game.
    """

    round_size = 4.0  # how many rounds of Dice War one round is worth
    usual_rounds = 100.0
    long_rounds = 1000.0  # far beyond any likely game
    deals_sides = False
    is_independent = True
    is_at_random = False  # whether moves are picked so, in place of best play

    def __init__(self, model: Model, random: RandomSource) -> None:
        self.model, self.game, self.random = model, model.game, random
        self.solution: Solution | None = None  # if the game has been solved already
        self.trace: list[tuple[object, object]] | None = None  # if wanted: what the sides hold after each round
        self.set_up()

    @cached_property
    def strategy(self) -> dict[Any, Any]:
        """The game is solved for this only when a choice is met."""
        self.solution = self.solution or Solution(solver_for(self.model, "auto"))  # moves need no fractions
        return self.solution._plays

    @abstractmethod
    def set_up(self) -> None: ...

    def lookup_size(self, games: int) -> float:
        """The size of solving for the optimal decisions."""
        return 0

    def prepare(self) -> None:  # noqa: B027
        """It is called once, after any solving and before the games."""

    def playing(self) -> AbstractContextManager[object]:
        """Many games are played faster in here."""
        return nullcontext()

    @abstractmethod
    def play(self, max_rounds: int) -> Played: ...


class ContestSimulator(Simulator):
    """Plays a subclass's single games under a time limit, or as a match."""

    def set_up(self) -> None:
        """Take on the limit and the match. A subclass calls this once it has made its guesses about one game."""
        self._limit, self._match = self.game.settings.limit, self.game.settings.match
        self._wins = {"a": 0, "b": 0}
        games = 2 * rough(self._match) if self._match else 1
        self.usual_rounds = games * min(self.usual_rounds, rough(self._limit or 10**30))
        self.long_rounds *= games

    @abstractmethod
    def play_one(self, max_rounds: int) -> Played: ...

    def whole_state(self, position: Any, rounds: int) -> Any:
        """The solver's name for this moment, by which an optimal move is looked up."""
        state = (position, rounds) if self._limit else position
        return (state, self._wins["a"], self._wins["b"]) if self._match else state

    def _play_timed(self, max_rounds: int) -> Played:
        if not self._limit or self._limit > max_rounds:
            return self.play_one(max_rounds)
        first = len(self.trace or ())
        played = self.play_one(self._limit)
        if played.outcome != UNFINISHED:
            return played
        if played.held is None:
            return Played(UNFINISHED, max_rounds)
        if self.trace:  # a game in which nothing more can happen was not played out
            self.trace += self.trace[-1:] * (first + self._limit + 1 - len(self.trace))
        a, b = played.held
        return Played("a" if a > b else "b" if b > a else "draw", self._limit)

    def play(self, max_rounds: int) -> Played:
        if not self._match:
            return self._play_timed(max_rounds)
        self._wins, rounds = {"a": 0, "b": 0}, 0
        while True:
            if self.trace:  # the row of a game's last round shows the next game's start
                self.trace.pop()
            game = self._play_timed(max_rounds - rounds)
            rounds += game.rounds
            if game.outcome == UNFINISHED or (game.outcome, game.rounds) == ("draw", 0):
                return Played(UNFINISHED, max_rounds)
            if game.outcome in ("a", "b"):
                self._wins[game.outcome] += 1
                if self._wins[game.outcome] == self._match:
                    return Played(game.outcome, rounds)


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
            raise InputError(
                "Play has met a choice that the same dice did not lead to before. Keep all memory in the state."
            )
        return self._strategy[state]


class _NeedsBestPlay(BaseException):
    """A game that was being played by its own function has come to a decision."""


class AnyGameSimulator(Simulator):
    """Plays a game by its own `round` or `step`: by best play, or else with every move picked at random."""

    has_chosen = False  # whether a move has been picked at random

    def set_up(self) -> None:
        self.long_rounds = 100_000
        self.is_independent = self.model.rolls_dice
        self._stalls: dict[Any, bool] = {}

    @cached_property
    def _moves(self) -> "_Moves":
        return _Moves(self.strategy, self.random)

    @cached_property
    def _player(self) -> Any:
        if not self.model.rounds:
            return self
        from ..model.rounds.playing import Player

        return Player(self.model.rounds, self.model.start(), self.random, self._pick)

    def prepare(self) -> None:
        """With nothing solved, a few games must show whether choices take time, as they do if nothing else does."""
        if self.is_at_random and (rounds := self.model.rounds):
            rounds.plan.choices_take_time = not any(self.play(1).rounds for _ in range(20))
            del self._player
            self._stalls.clear()

    def _pick(self, asked: Any) -> int:
        if not self.is_at_random:
            raise _NeedsBestPlay
        self.has_chosen = True
        return self.random.below(len(asked.moves))

    def playing(self) -> AbstractContextManager[object]:
        return self.model.rounds.following() if self.model.rounds else nullcontext()

    # A game of steps is its own player.

    def start(self) -> Any:
        return self.model.start()

    def shown(self, state: Any) -> Any:
        return state

    as_in_the_chain = shown

    def go_on(self, state: Any) -> tuple[Any, int, Points]:
        """The next state or the `End`, the rounds that it took, and the score on the way there."""
        step = self.model.step(state)
        if isinstance(step, Chance):
            return self.random.weighted(step.weights), step.rounds, step.score
        if isinstance(step, Choice):
            move = list(step.moves)[self._pick(step)] if self.is_at_random else self._moves[state]
            return step.moves[move], 0, None
        return step, 0, None

    def _timeless_successors(self, state: Any) -> Iterable[Any] | None:
        """The states that can follow in no time, or None where time passes or the game ends."""
        step = self.model.step(state)
        if isinstance(step, Choice):
            return [step.moves[move] for move in (step.moves if self.is_at_random else self._moves.possible(state))]
        return None if isinstance(step, End) or step.rounds else step.weights

    def _is_stalled(self, state: Any) -> bool:
        """Whether all that can follow takes no time, and never ends."""
        with suppress(StartAgainError):  # it is asked again later
            return self._never_passes(self._player.as_in_the_chain(state))
        return False

    def _never_passes(self, state: Any) -> bool:
        if state not in self._stalls:
            found, waiting = {state}, [state]
            while waiting and len(found) < _ENDLESS_STEPS:
                if (successors := self._timeless_successors(waiting[-1])) is None:
                    break
                waiting[-1:] = new = set(successors) - found
                found |= new
            self._stalls |= dict.fromkeys([state] if waiting else found, not waiting)
        return self._stalls[state]

    def _held(self, state: Any) -> tuple[object, object]:
        if (held := self.model.holdings(state := self._player.shown(state))) is None:
            raise InputError(f"A trace needs what each side holds, which {self.model.describe(state)} does not say.")
        return held[0].shown, held[1].shown

    def play(self, max_rounds: int) -> Played:
        """A game that comes to its first decision is played again with the same luck, once that has been solved."""
        may_begin_again = getattr(self._player, "may_need_best_play", False) and not self.is_at_random
        luck = self.random.getstate() if may_begin_again else None
        with self.playing():
            with suppress(_NeedsBestPlay):
                return self._play(max_rounds)
            from ..model.rounds.playing import BestPlayer

            moves, rounds = self._moves, self.model.rounds
            assert rounds
            self._player = BestPlayer(rounds, self.model.start(), self.random, moves.__getitem__)
            self.random.setstate(luck or self.random.getstate())
            self.trace = self.trace and []
            return self._play(max_rounds)

    def _play(self, max_rounds: int) -> Played:
        player, trace = self._player, self.trace
        state, rounds, timeless = player.start(), 0, 0
        score: Points = None
        if trace is not None:
            trace.append(self._held(state))
        while timeless < _ENDLESS_STEPS and not (timeless and not timeless % _LOOK_AFTER and self._is_stalled(state)):
            held = trace and self._held(state)
            try:
                state, passed, points = player.go_on(state)
            except (Exception, SystemExit) as error:
                self.model.blame(error, "step", player.shown(state))
            is_over = issubclass(type(state), End)  # a stand-in for a list refuses `isinstance`
            for scored in (points, state.score) if is_over else (points,):
                score = score if scored is None else (score or 0) + scored
            rounds += passed
            tick()
            timeless = 0 if passed else timeless + 1
            if trace and held and (passed or is_over):  # a row is written as the next round begins
                trace += [held] * (min(rounds - (not is_over), max_rounds) + 1 - len(trace))
            if rounds > max_rounds:
                break
            if is_over:
                return Played(state.outcome, rounds, score=score)
        return Played(UNFINISHED, max_rounds)
