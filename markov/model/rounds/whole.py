"""Follows a round as a whole, by running it once for every way that it can go. It needs no more than to call it."""

from collections import defaultdict
from math import inf
from traceback import walk_tb
from typing import Any, NoReturn

from ...errors import InputError, quoted
from ..faults import located, returning_line
from ..steps import Choice, Step, choice_of
from .dice import ROLLED, Dice, Play
from .midround import Midround, Ways, step_of
from .script import Script

_MIDROUNDS, _DEEP_STEPS = 20_000, 800  # after every so many states inside rounds, so many are searched in depth


class WholeRounds:
    """A decision ends a run, and the answers so far become a state. Time and score are counted at the round's end."""

    def __init__(self, play_round: Play) -> None:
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
        result = dice._run(self._round, state)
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
        script, play = Script(given), self._round
        if few:
            script.next_look = inf
        ways: Ways = defaultdict(lambda: defaultdict(int))
        while True:
            result = script._run(play, state)
            if script._halt is None:
                targets = ways[script._flags == ROLLED, script._points, script.out_of]
            elif few and not deciding:
                return None
            else:
                script._require_no_limit_met()
                if len(script._answers) == len(given):
                    decision = script._halt.args[0]
                    return choice_of(decision, {move: Midround(state, (*given, move)) for move in decision[1]})
                result, targets = Midround(state, tuple(script._answers)), ways[0, None, script.out_of]
            try:
                if result is None:
                    raise TypeError
                targets[result] += script.weight
            except TypeError:
                self.refuse_result(state, tuple(script._answers), result)
            is_last = not script.move_on(play, state)
            if few and script.requests > few:
                return None
            if is_last:
                return step_of(state, ways, may_be_end=not (script._flags & ROLLED or given))

    def refuse_result(self, state: Any, seen: tuple[Any, ...], result: object) -> NoReturn:
        """Refuse what these answers made the round return, at the line that returned it."""
        shown = "None" if result is None else quoted(result)
        fault = (
            f"The round returned {shown}. Every way through it must return an End or the next state, which is "
            "hashable: use tuples in place of lists, and frozensets in place of sets. Chance and Choice are for `step`."
        )
        if line := returning_line(lambda: self._round(state, Script(seen))):
            raise located(InputError(f"{line}, in state {quoted(state, 80)}: {fault}")) from None
        raise InputError(fault) from None
