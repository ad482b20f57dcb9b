"""Turns `round(state, dice)` into steps, by running it once for every way that it can go.

A round with decisions has states of its own inside it. Its time and its score come at its very end, since only
then is it known whether it rolled, or called `untimed`.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from math import lcm
from typing import Any, NoReturn, TypeAlias

from ...errors import InputError, quoted
from ..faults import located, returning_line
from ..inner import Score, origin
from ..random_source import RandomSource
from ..steps import Chance, Choice, End, Step
from .dice import Dice, Halt, RealDice
from .midround import Ended, Leaving, Midround
from .script import MOST_WAYS, Probe, Script, rolls_on_and_on, too_many_ways

_Ways: TypeAlias = dict[tuple[int, Score, int], dict[Any, int]]  # by rounds, score and denominator

_FIRST_LOOK = 300_000  # requests to the dice, after which it is asked whether the end is in sight
_PROBES = 40
_IRREGULAR = RandomSource(0)
_LONG_LOOP = 25  # requests in one way
_MIDROUNDS, _DEEP_STEPS = 20_000, 800  # after every so many states inside rounds, so many are searched in depth


class Rounds:
    """The steps of a game that is written in rounds."""

    def __init__(self, game: Any) -> None:
        self._round: Callable[[Any, Dice], Any] = game.round
        self._midrounds = 0
        self._named: dict[Any, type] = {}  # the class of each state that is a named tuple

    def step(self, state: Any) -> Step:
        if isinstance(state, Ended):
            return state.end
        if isinstance(state, Leaving):
            return Chance({state.target: 1}, state.rounds, state.score)
        given, state = state.seen if isinstance(state, Midround) else (), origin(state)
        before = hash(state)
        try:
            self._midrounds += bool(given)
            if given and self._midrounds % _MIDROUNDS == 0:
                self._require_choices_to_end(state, given)
            return self._follow(state, given)
        finally:  # it is also the likeliest cause of any other fault
            if hash(state) != before:
                raise InputError("The round has changed the state that it was given. Return a new one.")

    def start_anew(self, state: Any) -> None:
        """Perhaps run the round once before it is followed again, lest a count of calls always fall as it did."""
        if _IRREGULAR.below(2):
            with suppress(Exception):
                self._run(origin(state), Script())

    def _require_choices_to_end(self, state: Any, given: tuple[Any, ...]) -> None:
        """A search in depth soon meets the limit on requests in a loop that has a choice in it."""
        waiting = [given]
        for _ in range(_DEEP_STEPS):
            if waiting:
                step = self._follow(state, waiting.pop())
                targets = step.moves.values() if isinstance(step, Choice) else getattr(step, "weights", ())
                waiting += [target.seen for target in targets if isinstance(target, Midround)]

    def _require_one_class(self, state: Any) -> None:
        """To Python, named tuples with equal fields are equal, whatever their classes."""
        if hasattr(state, "_fields") and (other := self._named.setdefault(state, type(state))) is not type(state):
            raise InputError(
                f"The states {quoted(state)} and {quoted(other(*state))} are the same to Python, as tuples. "
                "Make the classes frozen dataclasses, or add a field that tells them apart."
            )

    def _run(self, state: Any, dice: Dice) -> Any:
        try:
            result = self._round(state, dice)
        except (Halt, Exception):
            if not dice._halt:
                raise
            result = None
        dice._require_no_limit_met()
        return result

    def _follow(self, state: Any, given: tuple[Any, ...]) -> Step:
        script, play_round = Script(given), self._round
        ways: _Ways = defaultdict(lambda: defaultdict(int))
        calls, requests, next_look, is_named = 0, 0, _FIRST_LOOK, hasattr(state, "_fields")
        if is_named:
            self._require_one_class(state)
        while True:
            try:  # as in `_run`, but a call less
                result = play_round(state, script)
            except (Halt, Exception):
                if not script._halt:
                    raise
            if script._halt is None:
                targets = ways[script._rolled and not script._untimed, script._points, script.out_of]
            else:
                script._require_no_limit_met()
                if len(script.answers) == len(given):
                    side, moves = script._halt.args[0]
                    return Choice(side, {move: Midround(state, (*given, move)) for move in moves})
                result, targets = Midround(state, tuple(script.answers)), ways[0, None, script.out_of]
            try:
                if result is None:
                    raise TypeError
                targets[result] += script.weight
            except TypeError:
                self._refuse_result(state, tuple(script.answers), result)
            if is_named:
                self._require_one_class(result)
            calls += 1
            requests += script.asked
            if requests > next_look:
                self._require_an_end(state, given, script, calls)
                next_look *= 2
            if not script.move_on():
                return _step(state, ways, may_be_end=not script._rolled and not given)

    def _refuse_result(self, state: Any, seen: tuple[Any, ...], result: object) -> NoReturn:
        error = _not_a_state(result)
        if line := returning_line(lambda: self._round(state, Script(seen))):
            error = located(InputError(f"{line}, in state {quoted(state, 80)}: {error}"))
        raise error from None

    def _require_an_end(self, state: Any, given: tuple[Any, ...], script: Script, ways: int) -> None:
        if ways > MOST_WAYS:
            raise too_many_ways()
        if len(script.answers) - len(given) > _LONG_LOOP:
            self._run(state, Probe(tuple(script.answers[:-1]), lambda _: 0, 0))  # fails at the line of the request
            raise rolls_on_and_on()
        below, room = RandomSource(0).below, MOST_WAYS * _PROBES
        for _ in range(_PROBES):
            probe = Probe(given, below, room)
            self._run(state, probe)
            room -= probe.ways

    def play(self, state: Any, random: RandomSource, best_move: Callable[[Any], Hashable]) -> tuple[Any, int, Score]:
        """One call with real dice: the next state or the `End`, the rounds that it took, and what it scored."""
        dice = RealDice(random, lambda seen: best_move(Midround(state, seen) if seen else state))
        result = self._run(state, dice)
        with suppress(TypeError):
            hash(result)
            if result is not None and not isinstance(result, Chance | Choice):
                return result, int(dice._rolled and not dice._untimed), dice._points
        self._refuse_result(state, tuple(dice.seen), result)


def _not_a_state(result: object) -> InputError:
    if result is None:
        return InputError("The round returned None. Every way through it must return the next state or an End.")
    if isinstance(result, Chance | Choice):
        return InputError(f"The round returned a {type(result).__name__}, which is for `step`. Ask `dice` instead.")
    return InputError(
        f"The round returned {quoted(result)}, which cannot be a state: it is not hashable. "
        "Use tuples in place of lists, and frozensets in place of sets."
    )


def _step(state: Any, ways: _Ways, may_be_end: bool) -> Step:
    common = lcm(*(out_of for _, _, out_of in ways))
    costs = {(int(rounds), score) for rounds, score, _ in ways}
    weights: dict[Any, int] = defaultdict(int)
    for (rounds, score, out_of), targets in ways.items():
        scale, is_apart = common // out_of, len(costs) > 1 and (rounds or score is not None)
        for target, weight in targets.items():
            if isinstance(target, End):
                if may_be_end:
                    return target if score is None else replace(target, score=score + (target.score or 0))
                target = Ended(state, target)
            weights[Leaving(state, target, int(rounds), score) if is_apart else target] += weight * scale
    return Chance(weights, *costs.pop()) if len(costs) == 1 else Chance(weights, 0)
