"""Follows a round as a whole, by running it once for every way that it can go. It needs no more than to call it."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from traceback import walk_tb
from typing import Any, NoReturn

from ...errors import InputError, quoted
from ..faults import located, returning_line
from ..inner import Midround, Ways, step_of
from ..steps import Chance, Choice, Step, choice_of
from .dice import Dice, Halt
from .script import FIRST_LOOK, Script

_MIDROUNDS, _DEEP_STEPS = 20_000, 800  # after every so many states inside rounds, so many are searched in depth


class WholeRounds:
    """A decision ends a run, and the answers so far become a state. Time and score are counted at the round's end."""

    def __init__(self, play_round: Callable[[Any, Dice], Any]) -> None:
        self._round, self._midrounds = play_round, 0

    def step(self, state: Any) -> Step:
        given, state = (state.seen, state.state) if isinstance(state, Midround) else ((), state)
        self._midrounds += bool(given)
        if given and self._midrounds % _MIDROUNDS == 0:
            self._require_choices_to_end(state, given)
        step = self.follow(state, given)
        assert step
        return step

    def _require_choices_to_end(self, state: Any, given: tuple[Any, ...]) -> None:
        """A search in depth soon meets the limit on requests in a loop that has a choice in it."""
        waiting = [given]
        for _ in range(_DEEP_STEPS):
            if waiting:
                step = self.follow(state, waiting.pop())
                targets = step.moves.values() if isinstance(step, Choice) else getattr(step, "weights", ())
                waiting += [target.seen for target in targets if isinstance(target, Midround)]

    def run(self, state: Any, dice: Dice) -> Any:
        """What one call returns: None if it stops at a decision."""
        try:
            result = self._round(state, dice)
        except (Halt, Exception):
            if not dice._halt:
                raise
            result = None
        dice._require_no_limit_met()
        return result

    def variables_after(self, state: Any, answers: tuple[Any, ...]) -> dict[str, Any]:
        """The round's variables, and its helpers', as it asks for the decision that these answers lead to."""
        script = Script(answers)
        self.run(state, script)
        found: dict[str, Any] = {}
        for frame, _ in walk_tb(script._halt.__traceback__ if script._halt else None):
            if frame.f_globals.get("__package__") != __package__:
                found |= frame.f_locals
        game = getattr(self._round, "__self__", None)
        return {
            name: value
            for name, value in found.items()
            if name[0].isalpha() and not (callable(value) or value is script or value is game)
        }

    def follow(self, state: Any, given: tuple[Any, ...] = (), few: int = 0, deciding: bool = False) -> Step | None:
        """The step after these answers.

        With `few`, it is None past so many requests in all; and, unless it is `deciding`, at a decision.
        """
        script, play_round = Script(given), self._round
        ways: Ways = defaultdict(lambda: defaultdict(int))
        requests, next_look = 0, few or FIRST_LOOK
        while True:
            try:  # as in `run`, but a call less
                result = play_round(state, script)
            except (Halt, Exception):
                if not script._halt:
                    raise
            if script._halt is None:
                if script.asked < len(script.answers):
                    raise script.not_repeatable()
                targets = ways[script._rolled and not script._untimed, script._points, script.out_of]
            elif few and not deciding:
                return None
            else:
                script._require_no_limit_met()
                if len(script.answers) == len(given):
                    decision = script._halt.args[0]
                    return choice_of(decision, {move: Midround(state, (*given, move)) for move in decision[1]})
                result, targets = Midround(state, tuple(script.answers)), ways[0, None, script.out_of]
            try:
                if result is None:
                    raise TypeError
                targets[result] += script.weight
            except TypeError:
                self.refuse_result(state, tuple(script.answers), result)
            requests += script.asked
            if requests > next_look:
                if few:
                    return None
                script.require_an_end(Script(given), partial(self.run, state))
                next_look += FIRST_LOOK
            if not script.move_on():
                return step_of(state, ways, may_be_end=not script._rolled and not given)

    def refuse_result(self, state: Any, seen: tuple[Any, ...], result: object) -> NoReturn:
        error = _not_a_state(result)
        if line := returning_line(lambda: self._round(state, Script(seen))):
            error = located(InputError(f"{line}, in state {quoted(state, 80)}: {error}"))
        raise error from None


def _not_a_state(result: object) -> InputError:
    if result is None:
        return InputError("The round returned None. Every way through it must return the next state or an End.")
    if isinstance(result, Chance | Choice):
        return InputError(f"The round returned {type(result).__name__}(...), which is for `step`. Ask `dice` instead.")
    return InputError(
        f"The round returned {quoted(result)}, which cannot be a state: it is not hashable. "
        "Use tuples in place of lists, and frozensets in place of sets."
    )
