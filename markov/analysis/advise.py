"""What to play."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from ..bounds import Bounded
from ..engine.advice import Advice, first_decisions
from ..engine.chain import Aim, Chain
from ..engine.problem import Problem
from ..engine.shortcuts import shortcuts_for
from ..engine.solver import Solver
from ..errors import InputError, one_of, quoted, whole_number
from ..limits import Progress, limited
from ..model.inner import Inner, StartAgainError, as_text, own
from ..model.literals import UnknownShapeError, fits, parts_in, shaped_like
from ..model.model import Model, adapt
from ..model.settings import SIDES
from ..model.steps import BOTH, Playable, require_hashable


def advise(
    game: Playable,
    side: str = "a",
    *,
    passed: bool = False,
    scores: tuple[int, int] | None = None,
    state: Any = None,
    where: Mapping[str, Any] | None = None,
    bounds: Bounded = False,
    progress: Progress | None = None,
    no_limit: bool = False,
) -> Advice:
    """Each legal move for a side that plays optimally from here on, and its chance to win after it.

    In a game of your own, the moves are those of each decision that can come first from the start, or from `state`.
    With `where`, they are those of the decisions at which these variables have these values.
    """
    model, side = adapt(game), str(side)
    if model.is_built_in or side.lower() in SIDES:  # a game of the user's own may have more
        side = one_of(side, SIDES, "side")
    if scores is not None:
        if not isinstance(scores, tuple | list) or len(scores) != 2:
            raise InputError("The scores are a pair, A's first, such as (15, 17).")
        scores = whole_number(scores[0], "A's score"), whole_number(scores[1], "B's score")
    if not isinstance(where, Mapping | None):
        raise InputError('`where` maps each variable to its value, such as {"points": 12}.')
    if state is None and not where:
        with limited(progress, no_limit):
            return shortcuts_for(model).advise(model, side, passed, scores, bounds)
    if passed or scores:
        raise InputError("--state and --where name the moment by themselves. Leave out --passed and --scores.")
    if model.is_built_in:
        raise InputError(
            f"--state and --where are for your own games. In {model.game_type.title}, give the sides as they stand."
        )
    model = model.varied(settings=model.settings.advising(side))
    with limited(progress, no_limit):
        if state is None:
            return first_decisions(Solver(Problem(model)).giving(bounds), side, where)
        return first_decisions(Solver(_Later(model, state)).giving(bounds), side, where)


class _Later(Problem):
    """A game from some later state. The whole game, which may be far larger, is explored only if it can matter."""

    def __init__(self, model: Model, typed: Any) -> None:
        self.model = model
        super().__init__(model, starts=[_checked(model, self._state(typed))])

    @cached_property
    def _whole(self) -> Chain:
        return Problem(self.model.following()).open_chain

    def _state(self, typed: Any) -> Any:
        """It is looked for among all the states where the start does not show its shape, or it may hold a deck."""
        from ..model.rounds.decks import Deck
        from ..model.rounds.identities import Identities
        from ..model.rounds.values import classes_of

        start, rounds = self.model.start(), self.model.rounds
        classes = [each for each in self.model.classes if each is not type(start)]
        typed = list(typed) if type(typed) is tuple and type(start) is list else typed
        try:
            state, fault = shaped_like(start, typed, classes), None
            state = Identities(rounds, start, state).as_in_play() if rounds else state
        except UnknownShapeError as error:
            state, fault = typed, error
        except TypeError:
            raise InputError(f"That is no state of this game, which starts in {quoted(as_text(start), 80)}.") from None
        if not fault and not (rounds and "shuffle" in rounds.outside.names and _shows_an_order(state)):
            return state
        states = [each for each in self._whole.states if not isinstance(each, Inner)]
        found = [each for each in states if fits(typed, own(each))]
        found = [each for each in found if own(each) == typed] or found
        if any(Deck in classes_of(each) for each in found or states):
            raise InputError(
                "The game keeps a shuffled list in its state, and --state would show its order to the side that "
                "chooses. Give the variables with --where instead, as in --where deck=1,3,4."
            )
        if fault and len(found) != 1:
            raise InputError(f"{fault} No one state of the game fits. Write each part just as the game has it.")
        return own(found[0]) if fault else state

    @cached_property
    def open_chain(self) -> Chain:
        """The goal is that of the whole game, though a side may have no choice left, or an outcome be out of reach."""
        chain, rounds = super().open_chain, self.model.rounds
        if chain.goal.aim in (Aim.NONE, Aim.SCORE) or BOTH in chain.choosers.values():
            return chain
        if chain.goal.aim is Aim.EACH and not (rounds and "choose_both" in rounds.outside.names):
            return chain
        if rounds and rounds.plan.vocabulary.has_one_chooser():
            return chain
        is_all_or_nothing = set(chain.ends.values()) <= set(SIDES) and chain.is_sure_to_end()
        if is_all_or_nothing or self._whole.goal.aim not in (Aim.LEAD, Aim.EACH):
            return chain
        return replace(chain, goal=self._whole.goal)


def _shows_an_order(state: Any) -> bool:
    return any(each != part[0] for part in parts_in(state) if isinstance(part, list) for each in part)


def _checked(model: Model, state: Any) -> Any:
    if not model.rolls_dice:
        require_hashable(state)
    try:
        with suppress(StartAgainError):
            model.step(state)
    except InputError as error:
        cause = str(error).removesuffix(" Mend the file there.")
        start = quoted(as_text(model.start()), 80)
        raise InputError(f"{cause} Is that a state of this game? It starts in {start}.") from None
    return state
