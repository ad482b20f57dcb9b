"""Turns `round(state, dice)` into steps. Both ways of doing that give the answers of trying every way.

A small round with no decision is followed whole. Any other is merged, unless that turns out to be unsafe.
"""

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

from ...errors import InputError, MarkovError, quoted
from ...limits import (
    OR_SIMULATE,
)
from ..inner import FORGOTTEN, Inner, Points, StartAgainError, Way
from ..random_source import RandomSource
from ..steps import Chance, Choice, Step
from .dice import ROLLED, RealDice
from .merging.source import ChangedPlanError, UnmergeableError
from .midround import Ended, Leaving, Midround, is_a_state
from .script import RollsOnAndOn, Script, TooManyWaysError
from .whole import WholeRounds

if TYPE_CHECKING:
    from .merging.rounds import MergedRounds

_IRREGULAR = RandomSource(0)
_RECURS = "its helpers call themselves again and again, where a loop would do"
_TRIALS = {4, 8, 16, 32}  # the merged steps that are also tried whole
_WHOLE_IS_QUICKER = 4  # with up to so many times the requests to the dice
_LISTED_REQUESTS = 90_000  # over all the ways to decisions that are listed one by one


class Rounds:
    """The steps of a game that is written in rounds."""

    def __init__(self, game: Any) -> None:
        self.method: Literal["whole while small", "merged", "whole"] = "whole while small"
        self.few_requests = 250  # over all the ways of a small round
        self.few_midrounds = 0  # how many states inside rounds a small game may have
        self._game, self._whole = game, WholeRounds(game.round)
        self._merged: MergedRounds | None = None
        self._midrounds = self._merged_steps = 0
        self._has_merged = False  # whether a step that depends on merging has been given out
        self._obstacle = ""  # why the rounds are followed whole
        self._named: dict[Any, type] = {}  # the class of each state that is a named tuple

    def step(self, state: Any) -> Step:
        if isinstance(state, Inner):
            if isinstance(state, Ended):
                return state.end
            if isinstance(state, Leaving):
                return Chance({state.target: 1}, state.rounds, state.score)
        first = state.state if isinstance(state, Midround) else state
        before = hash(first) if first is not state or not isinstance(state, Inner) else None
        try:
            step = self._step(state)
        except (RollsOnAndOn, TooManyWaysError) as error:
            raise self._explained(error) from None
        finally:  # it is also the likeliest cause of any other fault
            if before is not None and hash(first) != before:
                raise InputError("The round has changed the state that it was given. Return a new one.")
        if hasattr(state, "_fields") or self._named:
            for each in state, *getattr(step, "weights", ()):
                self._require_one_class(each.target if isinstance(each, Leaving) else each)
        return step

    def _step(self, state: Any) -> Step:
        if self.method == "whole while small":
            first, given = (state.state, state.seen) if isinstance(state, Midround) else (state, ())
            self._midrounds += bool(given)
            has_room = self._midrounds < self.few_midrounds
            with suppress(RollsOnAndOn, TooManyWaysError):
                step = not isinstance(first, Inner) and self._whole.follow(first, given, self.few_requests, has_room)
                if step:
                    return step
            self.method = "merged"
            if self.few_midrounds:
                raise StartAgainError
        while self.method == "merged":
            try:
                step = self._merged_step(state)
                self._has_merged = True
                return step
            except (UnmergeableError, RecursionError) as error:
                self.method = "whole"
                self._obstacle = str(error) if isinstance(error, UnmergeableError) else _RECURS
            except ChangedPlanError:
                pass
            self._merged = None
            if self._has_merged or isinstance(state, Inner):
                self._has_merged = False
                raise StartAgainError
        return self._whole.step(state)

    @property
    def merged(self) -> "MergedRounds":
        if self._merged is None:
            from .merging.rounds import MergedRounds

            self._merged = MergedRounds(self._game)
        return self._merged

    def _merged_step(self, state: Any) -> Step:
        merged = self._merged or self.merged
        self._merged_steps += not isinstance(state, Inner)
        is_a_trial = self._merged_steps in _TRIALS and not isinstance(state, Inner)
        requests = merged.requests(state) if is_a_trial else None
        try:
            step = merged.step(state)
        except Exception:
            merged.surroundings.require_unchanged()  # the fault may be only that blocks were run out of order
            raise
        if requests is not None:
            self._weigh_the_methods(state, _WHOLE_IS_QUICKER * (merged.requests(state) - requests))
        # A small round gives the same step whichever method has come to be used, as the replay check needs.
        if merged.has_rested and not isinstance(state, Inner):
            return self._whole.follow(state, (), self.few_requests) or step
        return step

    def _weigh_the_methods(self, state: Any, requests: int) -> None:
        """Go back to whole rounds if this one can be followed so with that many requests, and merging saves little."""
        if requests > self.few_requests and not self.merged.has_paused and self._whole.follow(state, (), requests):
            self.method, self.few_requests, self._merged_steps = "whole while small", 4 * requests, 0

    def _explained(self, error: MarkovError) -> MarkovError:
        """The refusal of too many ways, with why they were not merged."""
        obstacle = self._obstacle or (self._merged and self._merged.surroundings.obstacle)
        if not vars(error).get("is_located"):
            why = f"since {obstacle}" if obstacle else "inside one statement, or under `try` or `with`"
            error.args = (f"{error} Ways cannot be merged {why}. Write that more plainly{OR_SIMULATE}.",)
        return error

    def _require_one_class(self, state: Any) -> None:
        """To Python, named tuples with equal fields are equal, whatever their classes."""
        if hasattr(state, "_fields") and (other := self._named.setdefault(state, type(state))) is not type(state):
            raise InputError(
                f"The states {quoted(state)} and {quoted(other(*state))} are the same to Python, as tuples. "
                "Make the classes frozen dataclasses, or add a field that tells them apart."
            )

    def follow_like(self, other: "Rounds") -> None:
        """Use the method that another has come to, with nothing remembered."""
        self.method, self._merged, self._midrounds = other.method, None, 0
        self.few_requests, self.few_midrounds = other.few_requests, other.few_midrounds

    def stir(self, state: Any) -> None:
        """Perhaps run the round once before it is followed again, lest a count of calls always fall as it did."""
        first = state.state if isinstance(state, Inner) else state
        if _IRREGULAR.below(2) and first is not FORGOTTEN and self.method != "merged":
            with suppress(Exception):
                self._whole.run(first, Script())

    def decision_after(self, state: Any, answers: tuple[Any, ...]) -> tuple[Hashable, Points]:
        """The chain's state at the decision to which a round's answers lead, and the score that is counted by then."""
        if not answers:
            return state, None
        return (
            self.merged.decision_after(state, answers) if self.method == "merged" else (Midround(state, answers), None)
        )

    def variables_at(self, decision: Any) -> dict[str, Any]:
        """The round's variables at a decision. Only a merged round knows which of them are live."""
        if isinstance(decision, Midround):
            return self._whole.variables_after(decision.state, decision.seen)
        return decision.variables() if isinstance(decision, Inner) else self._whole.variables_after(decision, ())

    def ways_to_decisions(self, state: Any) -> list[Way] | None:
        """Every way to a first decision, unless they are too many to list."""
        try:
            step = self._whole.follow(state, (), _LISTED_REQUESTS if self.method == "merged" else 0, deciding=True)
        except (RollsOnAndOn, TooManyWaysError):
            return None
        if step is None:
            return None
        seen = [each.seen for each in getattr(step, "weights", ()) if isinstance(each, Midround)]
        ways = []
        for answers in [()] if isinstance(step, Choice) else seen:
            decision, points = self.decision_after(state, answers)
            ways.append(Way(decision, answers, points, self._whole.variables_after(state, answers)))
        return ways

    def play(self, state: Any, random: RandomSource, strategy: Callable[[], Any]) -> tuple[Any, int, Points]:
        """One call with real dice: the next state or the `End`, the rounds that it took, and what it scored."""
        last, told = state, 0

        def decide(answers: tuple[Any, ...]) -> Hashable:
            nonlocal last, told
            moves = strategy()  # to find it settles the method
            place, _ = self.decision_after(last, answers[told:])
            if answers and self.method == "merged":
                last, told = place, len(answers)
            return moves[place]  # type: ignore[no-any-return]

        dice = RealDice(random, decide)
        result = self._whole.run(state, dice)
        if not is_a_state(result):
            self._whole.refuse_result(state, tuple(dice._answers), result)
        return result, int(dice._flags == ROLLED), dice._points
