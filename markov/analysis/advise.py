"""What to play."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from enum import Enum, EnumType
from functools import cached_property
from typing import Any

from ..bounds import Bounded
from ..engine.advice import Advice, first_decisions
from ..engine.chain import Aim, Chain
from ..engine.problem import Problem
from ..engine.shortcuts import shortcuts_for
from ..engine.solver import Solver
from ..errors import InputError, listed, one_of, quoted, whole_number
from ..limits import Progress, limited
from ..model.inner import Inner, StartAgainError, as_text
from ..model.model import Model, adapt
from ..model.settings import SIDES
from ..model.steps import Playable, require_hashable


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
        first = _checked(model, _shaped_like(model.start(), state, _members_in(model)))
        return first_decisions(Solver(_Later(model, starts=[first])).giving(bounds), side, where)


class _Later(Problem):
    """A game from some later state. The whole game, which may be far larger, is explored only if it can matter."""

    @cached_property
    def _whole(self) -> Chain:
        return Problem(self.model.following()).open_chain

    @cached_property
    def open_chain(self) -> Chain:
        rounds = self.model.rounds
        if rounds and "shuffle" in rounds.outside.names and _shows_an_order(self.starts[0]):
            from ..model.rounds.bags import Deck
            from ..model.rounds.values import holds_a

            if any(holds_a(Deck, state) for state in self._whole.states if not isinstance(state, Inner)):
                raise InputError(
                    "The game keeps a shuffled list in its state, and --state would show its order to the side that "
                    "chooses. Give the variables with --where instead, as in --where deck=1,3,4."
                )
        chain = super().open_chain
        if chain.goal.aim not in (Aim.OWN, Aim.QUICKEST) or (rounds and rounds.plan.vocabulary.has_one_chooser()):
            return chain
        is_all_or_nothing = set(chain.ends.values()) <= set(SIDES) and chain.is_sure_to_end()
        if is_all_or_nothing or self._whole.goal.aim not in (Aim.LEAD, Aim.EACH):
            return chain
        return replace(chain, goal=self._whole.goal)  # though the other side has no choice left


def _shows_an_order(state: Any) -> bool:
    if isinstance(state, list) and any(each != state[0] for each in state):
        return True
    parts = state.values() if isinstance(state, dict) else state if isinstance(state, list) else _parts(state)
    return any(map(_shows_an_order, parts or ()))


def _members_in(model: Model) -> dict[str, list[Enum]]:
    """By name and by value, those of the game's Enums."""
    from ..model.rounds.outside import Outside

    found = defaultdict[str, list[Enum]](list)
    for each in Outside([model.game, model.start()]).objects.values():
        members: Mapping[str, Enum] = each.__members__ if isinstance(each, EnumType) else {}
        for name, member in members.items():
            for text in {name, *[member.value] * isinstance(member.value, str)}:
                found[text].append(member)
    return found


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


def _shaped_like(start: Any, value: Any, members: Mapping[str, list[Enum]]) -> Any:
    """A literal has no way to write a named tuple, a frozenset or an Enum, so those are taken from the start."""

    def items(like: Iterable[Any], values: Iterable[Any]) -> list[Any]:
        like = list(like) or [None]
        return [_shaped_like(like[min(i, len(like) - 1)], each, members) for i, each in enumerate(values)]

    if isinstance(start, Enum) or (isinstance(value, str) and start is None):
        return _member(type(start), value, members)
    if isinstance(value, dict) and isinstance(start, dict):
        keys = items(list(start)[:1], value)
        likes = [start.get(key, next(iter(start.values()), None)) for key in keys]
        return type(start)(dict(zip(keys, items(likes, value.values()), strict=True)))
    if not isinstance(value, tuple | list | set):
        return value
    if isinstance(start, list):
        return items(start, value)
    if isinstance(start, set | frozenset):
        return type(start)(items(list(start)[:1], value))
    if isinstance(value, set):
        return frozenset(items((), value))
    shaped = items(parts := _parts(start) or (), value)
    return tuple(shaped) if type(start) is tuple or len(parts) != len(shaped) or not parts else type(start)(*shaped)


def _member(kind: type, value: Any, members: Mapping[str, list[Enum]]) -> Any:
    """That which a name or a value stands for. The `kind` is no Enum if the start has nothing in this place."""
    named = members.get(value, []) if isinstance(value, str) else []
    if issubclass(kind, Enum):
        named = (
            [each for each in named if type(each) is kind] or [each for each in kind if each.value == value] or named
        )
        if not named and value is not None:
            raise InputError(f"{quoted(value)} is no {kind.__name__}. Give {listed(map(quoted, kind.__members__))}.")
    if len(set(named)) > 1:
        raise InputError(f"{quoted(value)} may be {listed(map(repr, named))}. Give the variables with --where instead.")
    return named[0] if named else value


def _parts(value: Any) -> tuple[Any, ...] | None:
    if is_dataclass(value):
        return tuple(getattr(value, each.name) for each in fields(value))
    return value if isinstance(value, tuple) else None
