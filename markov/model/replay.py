"""The replay check of a game of steps: does the same state always give the same step?

A game is stepped once for each state, and not in the order of play. So memory outside the state, or luck from
elsewhere, would give a wrong fraction. Either shows when the states are stepped again in reverse order, on a game
built afresh and on the same one. A small game is repeated many times, and a large one is sampled. That makes this a
check, and not a proof.
"""

import pickle
import re
import sys
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction
from functools import partial
from math import ceil
from time import process_time, sleep
from typing import Any, NoReturn

from ..errors import InputError, LimitError, MarkovError, quoted
from ..limits import at_most, is_stop, lifted, tick
from .faults import USUAL_CAUSES
from .inner import Inner, StartAgainError, origin
from .model import Model
from .rounds.luck import numpys_random
from .rounds.recipes import ATOMS, CannotFreezeError
from .rounds.values import Values
from .steps import Chance, Choice, End, Step

_PASSES = 36  # at most; a coin that hides in one state then escapes once in 2^36
_SHARE = 1 / 16  # of the states, and of the time that exploring took
# What may be spent on any game. The n-th game of a type has an n-th of it, so that a table is not held up.
_LEAST_STEPS, _LEAST_SECONDS = 600, 0.06
_QUIET_SECONDS = 0.02
_OUT_OF_TIME = "The replay check has had its time"


class Replay:
    """The replay check of one exploration of a user's game. It is made as that begins."""

    def __init__(self, model: Model) -> None:
        self._can_rebuild = model.can_be_rebuilt()
        try:
            self._start = _without_global_luck(model.start)
        except InputError as error:
            model.blame(error, "start")
        self._model, self._luck, self._began = model, _global_luck(), process_time()

    def check(self, states: Sequence[Any], first_step: Callable[[int], Step]) -> None:
        """Refuse the game unless these states give the steps that they gave at first, which are by number."""
        model, spent = self._model, process_time() - self._began
        if _global_luck() != self._luck:
            self._find_global_luck(states)
        self._require_an_unchanged_start()
        model.game_type.replays += 1
        steps = max(len(states) * _SHARE, _LEAST_STEPS / model.game_type.replays)
        seconds = max(spent * _SHARE, _LEAST_SECONDS / model.game_type.replays)
        stride = ceil(2 * max(len(states) / steps, spent / seconds))  # so that two passes fit
        try:
            with lifted(False), at_most(seconds, _OUT_OF_TIME):
                self._replay(states, first_step, stride, min(round(steps * stride / len(states)), _PASSES))
        except LimitError as error:
            if _OUT_OF_TIME not in str(error):
                raise
        finally:
            model.set_the_scene()

    def _replay(self, states: Sequence[Any], first_step: Callable[[int], Step], stride: int, passes: int) -> None:
        model, start = self._model, self._start
        is_portable = self._can_rebuild and _outlives_its_game((start, states[-1]))
        for number in range(passes):
            afresh = is_portable and number != 1
            again = model.afresh() if afresh else model
            again.set_the_scene()
            if afresh and not _are_alike(start, later := again.start()):
                self._refuse(start, f"The game started first in {quoted(start)}, and then in {quoted(later)}")
            for index in range(len(states) - 1 - number % stride, -1, -stride):
                self._require_the_same(again, states[index], first_step(index))
            tick()

    def _find_global_luck(self, states: Sequence[Any]) -> None:
        """Refuse the state whose step moves a global generator on, as even luck that seldom shows does."""
        model = self._model
        for state in states:
            try:
                _without_global_luck(partial(model.step, state))
            except InputError as error:
                model.blame(error, "step", state)
        self._luck = _global_luck()

    def _require_an_unchanged_start(self) -> None:
        """Refuse a game that plays by changing the object that `start` gives, which stays equal to itself."""
        if self._model.start() != (start := self._start):  # it is made anew each time
            before = _contents(start)
            with suppress(MarkovError):  # that is for the replay to judge
                self._model.step(start)
            if before and _contents(start) != before:
                advice = "Return a new one, such as a tuple or a @dataclass(frozen=True)."
                self._refuse(start, "The game has changed the state that it was given", advice)

    def _require_the_same(self, again: Model, state: Any, first: Step) -> None:
        later: Step | MarkovError
        try:
            later = again.step(state)
        except StartAgainError:
            raise
        except MarkovError as error:
            if is_stop(error):
                raise
            later = error
        if later == first or _meaning(later) == _meaning(first):
            return
        if again is not self._model and not _outlives_its_game((state, first)):  # the same game alone can judge it
            return
        if isinstance(later, MarkovError):
            self._refuse(state, f"The same state gave first a step, and then a fault ({later})")
        if not _are_alike(first, later):
            told = f"first {self._told(first, later)}, and then {self._told(later, first)}"
            self._refuse(state, f"The same state gave {told}")

    def _told(self, step: Step, other: Step) -> str:
        """A step in words, by a part in which it differs from the other."""
        if isinstance(step, End):
            return f"the end {quoted(step.outcome)}" + ("" if step.score is None else f" with a score of {step.score}")
        if isinstance(step, Choice):
            moves = {move: self._name(target) for move, target in step.moves.items()}
            return f"a choice for {quoted(step.side)} among {quoted(moves, 80)}"
        ours, theirs = _chances(step), _chances(other)
        for target in sorted(ours | theirs, key=self._name):
            if ours.get(target) != theirs.get(target):
                return f"{quoted(self._name(target), 80)} with chance {quoted(ours.get(target, 0))[1:-1]}"
        return f"a step of {step.rounds} rounds that scores {step.score or 0}"

    def _name(self, state: Any) -> str:
        return self._model.describe(state) if isinstance(state, Inner) else str(state)

    def _refuse(self, state: Any, fault: str, advice: str = USUAL_CAUSES) -> NoReturn:
        self._model.blame(InputError(f"{fault}. {advice}"), "step", origin(state))


def told_apart(game: object) -> Callable[[Any], Hashable]:
    """What differs between two states that are equal to Python, if any code could tell them apart."""
    values = Values()
    values.keep_outside(game)

    def key(state: Any) -> Hashable:
        if type(state) in ATOMS or (type(state) is tuple and ATOMS.issuperset(map(type, state))):
            return None
        try:
            found: Hashable = values.frozen(state)
        except CannotFreezeError:
            return None
        return found

    return key


def _chances(step: Step) -> dict[Any, Fraction]:
    weights = step.weights if isinstance(step, Chance) else {}
    total = int(sum(weights.values()))
    return {target: Fraction(int(weight), total) for target, weight in weights.items()}


def _meaning(step: object) -> object:
    """What matters of a step. Merging may scale the weights, and list them in another order."""
    return (_chances(step), step.rounds, step.score) if isinstance(step, Chance) else step


def _contents(state: Any) -> bytes | None:
    with suppress(Exception):
        return pickle.dumps(state)
    return None


def _outlives_its_game(value: Any) -> bool:
    """Whether a state or a step means the same to another game: not if an object in it is equal only to itself."""
    with suppress(Exception):
        return bool(deepcopy(value) == value)
    return False


def _are_alike(one: Any, other: Any) -> bool:
    """Equal, or different only in the identity of the objects in them."""
    shown = {re.sub(r" at 0x[0-9a-fA-F]+", "", repr(_meaning(each))) for each in (one, other)}
    return len(shown) == 1 or bool(one == other)


def _global_luck() -> tuple[object, object]:
    """The states of the global generators of `random` and NumPy, through which most libraries roll too."""
    python = getattr(sys.modules.get("random"), "getstate", tuple)
    numpy = getattr(numpys_random(), "get_state", None)
    return python(), numpy and pickle.dumps(numpy(legacy=False))


def _without_global_luck(call: Callable[[], Any]) -> Any:
    """The call's result, unless it moves a global generator on every time. One that seeds it leaves it where it was."""
    for _ in range(3):
        before, result = _global_luck(), call()
        if _global_luck() == before:
            return result
    before = _global_luck()
    sleep(_QUIET_SECONDS)
    if _global_luck() == before:  # or else it is another thread that rolls
        raise InputError(
            "The game takes luck from `random` or `numpy.random`, which cannot be followed. Ask `dice` for it in "
            "`round`, as with dice.roll(6) or dice.draw(2, cards); or return a Chance from `step`."
        )
    return result
