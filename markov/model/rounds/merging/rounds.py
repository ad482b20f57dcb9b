"""The steps of merged rounds. Their chain has a state at each decision, and where a move leads to luck."""

from collections import deque
from collections.abc import Hashable, Sequence
from typing import Any

from ....ratios import lcm
from ...inner import FORGOTTEN, Points
from ...steps import Choice, End, Step, choice_of
from ..dice import ROLLED, UNTIMED
from ..midround import Ended, Leaving, Ways, is_a_state, step_of
from ..script import Script
from .blocks import Effect, Outcome, flags_and_score
from .laws import REST, AllWays
from .one_way import OneWay, ToldWay
from .places import ALIASED, Place
from .program import Block
from .source import UnmergeableError
from .surroundings import Surroundings
from .values import Aliased, Frozen, Values, is_plain, thaw


class MergedRounds:
    """Any method may raise `UnmergeableError`."""

    def __init__(self, game: Any) -> None:
        self._round, self.surroundings = game.round, Surroundings(game)
        self._all, self._certain = AllWays(game, self.surroundings), OneWay(game, self.surroundings)
        self._told = ToldWay(game, self.surroundings)
        self._may_be_untimed = "untimed" in self.surroundings.names
        self._dice = Script()
        self._blank: tuple[Block, Values, Values] | None = None
        self.has_paused = self.has_rested = False  # whether a way has been paused; and that at a loop

    def _entry(self, state: Any) -> tuple[Block, Values]:
        self.surroundings.state = state
        if self._blank and type(state) is tuple and is_plain(state):  # nothing but the state differs from call to call
            entry, before, after = self._blank
            return entry, (*before, state, *after)
        entry, values, _ = self._all.entry(self._round, (state, self._dice), {})
        if type(state) is tuple and not self.surroundings.compares_identity:
            for index in (index for index, value in enumerate(values) if value is state and values.count(state) == 1):
                self._blank = entry, values[:index], values[index + 1 :]
        return entry, values

    def requests(self, state: Any) -> int:
        """How often the round's own blocks have asked the dice so far. Its helpers' are soon all remembered."""
        return self._all.requests[self._entry(state)[0].program]

    def step(self, state: Any) -> Step:
        if type(state) is not Place:
            origin, flags, law = state, 0, self._all.begun(*self._entry(state))
            if len(law) == 1:
                (((block, values, effect, pause), _),) = law
                if pause and pause.decision and not flags_and_score(effect)[0] & ROLLED:
                    return self._decision(state, effect, (block, values, pause))
        elif state[3].decision:
            return self._decision(state[0], state[1] & ~ALIASED, state.frame)
        else:
            origin, flags, law = state[0], state[1] & ~ALIASED, self._all.resumed(*state.frame)
        ways: Ways = {}
        total = lcm(*[chance.denominator for _, chance in law])
        for outcome, chance in law:
            target, rounds, score = self._arrival(origin, flags, outcome)
            weights = ways.setdefault((rounds, score, 1), {})
            weights[target] = weights.get(target, 0) + int(chance * total)
        is_certain = origin is state and len(law) == 1 and not flags_and_score(outcome[2])[0] & ROLLED
        return step_of(origin, ways, may_be_end=is_certain)

    def _decision(self, origin: Any, before: Effect, frame: tuple[Block, Values, Any]) -> Choice:
        decision, targets, self.has_paused = frame[2].decision, {}, True
        for move in decision[1]:
            target, rounds, score = self._arrival(origin, before, self._certain.resumed(*frame, move))
            if isinstance(target, End):
                target = Ended(origin, target)
            targets[move] = Leaving(origin, target, rounds, score) if rounds or score is not None else target
        return choice_of(decision, targets)

    def _arrival(self, origin: Any, before: Effect, outcome: Outcome) -> tuple[Any, int, Points]:
        """The state of the chain that an outcome is, and the time and the score that are counted on the way to it."""
        block, values, effect, pause = outcome
        effect = before | effect
        flags, score = (effect, None) if type(effect) is int else flags_and_score(effect)
        if flags & UNTIMED and not self._may_be_untimed:
            raise UnmergeableError("it calls `untimed` from code that cannot be seen")
        is_due = flags == ROLLED and origin is not FORGOTTEN
        if pause is None:
            result = thaw(values, self._all.game)[1] if type(values[1]) is Frozen else values[1]
            if result is None or (result is not values[1] and not is_a_state(result)):
                raise UnmergeableError("it returns what is no state")
            return result, int(is_due), score
        self.has_paused, self.has_rested = True, self.has_rested or pause is REST
        is_counted = is_due and not (block.may_end or self._may_be_untimed)
        flags |= ALIASED * (type(values) is Aliased)
        return Place((FORGOTTEN if is_counted else origin, flags, block, pause, *values)), int(is_counted), score

    def decision_after(self, state: Any, answers: Sequence[Any]) -> tuple[Hashable, Points]:
        """The place to which answers lead from a round's first state or from a decision, and their score."""
        told = self._told
        told.told = deque(answers)
        if type(state) is Place:
            outcome = told.resumed(*state.frame, told.told.popleft())
            place, _, score = self._arrival(state[0], state[1] & ~ALIASED, outcome)
        else:
            ((outcome, _),) = told.called(*self._entry(state))
            place, _, score = self._arrival(state, 0, outcome)
        return place, score
