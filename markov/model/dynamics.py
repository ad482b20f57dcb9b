"""How a game goes: its start and its steps, whether it was written in steps or in rounds."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from .declared import DiceGame, is_ours
from .guards.faults import blame
from .inner import Score, origin
from .steps import Chance, Choice, End, Step, not_a_step, require_hashable

if TYPE_CHECKING:
    from .guards.watch import Watch
    from .random_source import RandomSource

_STEPS = End, Chance, Choice


class Dynamics:
    """Calls the game's own methods, and blames a fault in them on its line."""

    def __init__(self, game: Any, file: str | None) -> None:
        self.game, self._file = game, file

    @property
    def _is_patched(self) -> bool:
        """Whether a method may have been replaced on the object itself."""
        return any(map(callable, getattr(self.game, "__dict__", {}).values()))

    @cached_property
    def _whole(self) -> Any:
        return self.game.whole() if isinstance(self.game, DiceGame) else self.game

    @cached_property
    def _rounds(self) -> Any:
        if not is_played_in_rounds(self._whole):
            return None
        from .rounds.follow import Rounds

        return Rounds(self._whole)

    @property
    def rolls_dice(self) -> bool:
        """Whether `play` rolls real dice, and does not just draw from the steps."""
        return self._rounds is not None

    def _call(self, method: Callable[..., Any], *state: Any) -> Any:
        try:
            return method(*state)
        except (Exception, SystemExit) as error:
            blame(error, method, bool(self._file), *state)

    def start(self) -> Any:
        state = self._call(self._whole.start)
        try:
            require_hashable(state)
        except InputError as fault:
            blame(fault, self._whole.start, bool(self._file))
        return state

    @cached_property
    def step(self) -> Callable[[Any], Step]:
        return self._own_step

    @cached_property
    def _own_step(self) -> Callable[[Any], Step]:
        method, in_file = self._whole.round if self._rounds else self._whole.step, bool(self._file)
        own_step = self._rounds.step if self._rounds else method

        def step(state: Any) -> Step:
            try:
                found: Step = own_step(state)
                if isinstance(found, _STEPS):
                    return found
                raise not_a_step(state, found)
            except (Exception, SystemExit) as error:
                blame(error, method, in_file, origin(state), self._inherited_fault)

        return step

    @property
    def _inherited_fault(self) -> str | None:
        """What to say when the library's own step fails in a subclass, where no line of the user's is running."""
        if not isinstance(self.game, DiceGame) or is_ours(type(self.game)):
            return None
        return f"{type(self.game).__name__} has a state that its parent's rules cannot take under these settings"

    def watch(self) -> "Watch | None":
        """For one exploration. The library's own games need none."""
        if is_ours(type(self.game)) and not self._is_patched:
            return None
        from .guards.memory import Memory
        from .guards.watch import Watch

        return Watch(self._own_step, None if is_played_in_rounds(self.game) else Memory(self.game, "step"))

    def play(self, state: Any, random: "RandomSource", best_move: Callable[[Any], Hashable]) -> tuple[Any, int, Score]:
        """Go on once, by luck: the next state or the `End`, the rounds that it took, and the score on the way there."""
        if self._rounds:
            try:
                played: tuple[Any, int, Score] = self._rounds.play(state, random, best_move)
            except (Exception, SystemExit) as error:
                blame(error, self._whole.round, bool(self._file), state)
            return played
        step = self.step(state)
        if isinstance(step, Chance):
            return random.weighted(step.weights), step.rounds, step.score
        return (step.moves[best_move(state)] if isinstance(step, Choice) else step), 0, None


def is_played_in_rounds(game: object) -> bool:
    """`round` counts where there is no `step`, or only one inherited from the library."""
    step = getattr(game, "step", None)
    is_inherited = is_ours(step) and isinstance(game, DiceGame)
    return callable(getattr(game, "round", None)) and (is_inherited or not callable(step))
