"""Games around a game: a time limit, and a match."""

from typing import Any

from ..errors import InputError, quoted
from .inner import Inner, StartAgainError
from .model import Model, adapt
from .steps import Chance, Choice, End, Holding, Step


def under_house_rules(game: Any, settings: object) -> Any:
    """One game with the time limit and the match of these settings around it, where they have any."""
    for around, most in (TimeLimit, getattr(settings, "limit", None)), (Match, getattr(settings, "match", None)):
        game = around(game, most) if most else game
    return game


def _carried(step: Chance | Choice, *beside: int) -> Step:
    """The step, with these counts kept beside each next state."""
    if isinstance(step, Choice):
        return type(step)(step.side, {move: (target, *beside) for move, target in step.moves.items()})
    return Chance({(target, *beside): weight for target, weight in step.weights.items()}, step.rounds, step.score)


def by_dice(game: Model, state: Any) -> End:
    """The result when time runs out."""
    holdings = game.holdings(state)
    if holdings is None:
        raise InputError(f"A time limit needs each side's dice, and {quoted(state)} does not say. Add holdings.")
    a, b = (side.left for side in holdings)
    return End("a" if a > b else "b" if b > a else "draw")


class Around:
    """A game around another. A state is the inner game's, followed by counts."""

    counts: tuple[str, ...]  # their names

    def __init__(self, game: object, most: int) -> None:
        self._game, self._most = adapt(game).following(remembers=True), most
        self._steps: dict[Any, Step] = {}

    def start(self) -> tuple[Any, ...]:
        return self._game.start(), *[0] * len(self.counts)

    def _inner_step(self, state: Any) -> Step:
        if state not in self._steps:  # each is met again at every count
            try:
                self._steps[state] = self._game.step(state)
            except StartAgainError:
                self._steps.clear()
                raise
        return self._steps[state]

    def holdings(self, state: tuple[Any, ...]) -> tuple[Holding, Holding] | None:
        return self._game.holdings(state[0])

    def begins_round(self, state: tuple[Any, ...]) -> bool:
        return self._game.begins_round(state[0])

    def decision_words(self, decision: tuple[Any, ...]) -> dict[str, Any]:
        return self._game.words(decision[0]) | dict(zip(self.counts, decision[1:], strict=True))


class TimeLimit(Around):
    """The game is stopped after so many rounds."""

    counts = ("rounds",)

    def step(self, state: tuple[Any, int]) -> Step:
        position, played = state
        step = self._inner_step(position)
        if isinstance(step, End):
            return step
        if played == self._most and not isinstance(position, Inner):  # a round that has begun is played out
            return by_dice(self._game, position)
        rounds = step.rounds if isinstance(step, Chance) else 0
        if played + rounds > self._most:  # time runs out in the middle of a long step
            return Chance({(position, self._most): 1}, self._most - played)
        return _carried(step, played + rounds)

    def describe(self, state: tuple[Any, int]) -> str:
        return f"{self._game.describe(state[0])}, after round {state[1]}"


class Match(Around):
    """Games are played until a side has won so many."""

    counts = ("wins_a", "wins_b")

    def ends_a_game(self, state: tuple[Any, int, int]) -> bool:
        return isinstance(self._inner_step(state[0]), End)

    def step(self, state: tuple[Any, int, int]) -> Step:
        position, wins_a, wins_b = state
        step = self._inner_step(position)
        if not isinstance(step, End):
            return _carried(step, wins_a, wins_b)
        wins_a, wins_b = wins_a + (step.outcome == "a"), wins_b + (step.outcome == "b")
        if self._most in (wins_a, wins_b):
            return step
        return Chance({(self._game.start(), wins_a, wins_b): 1}, rounds=0, score=step.score)

    def describe(self, state: tuple[Any, int, int]) -> str:
        return f"{self._game.describe(state[0])}, games {state[1]}-{state[2]}"
