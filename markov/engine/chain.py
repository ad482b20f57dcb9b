"""Exploring a game: every state that can be reached, numbered, with its step."""

from array import array
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial
from operator import is_
from time import process_time
from typing import Any, NamedTuple, TypeAlias

from ..errors import InputError
from ..graphs import attractor
from ..limits import OR_SIMULATE, advancing, is_lifted, past_limit, tell, tick
from ..model.faults import heeding_ctrl_c
from ..model.inner import Inner, StartAgainError, origin
from ..model.model import Model
from ..model.notation import MAX_DIGITS
from ..model.numbering import CopiedSteps, Numbering, Rows
from ..model.steps import Chance, Choice, ChoiceInTurn, End, Game, Step, next_states, not_a_step, require_hashable
from ..ratios import Ratio

Row: TypeAlias = dict[int, int]  # the number of each next state, to its weight

MAX_STATES = 2_000_000
# Past so many states and so many seconds of work, it is asked whether there is any end of them.
_LONG = (50_000, 0), (1_000, 1), (200, 3)
_MOST_BITS = MAX_DIGITS * 10 // 3


class Size(NamedTuple):
    """How large a built-in game is. Work of a size over 1 is plainly past the limits, and is refused at once."""

    steps: float  # about how many the chain has
    chain: float  # the size of exploring it, and of bounds
    fractions: float = 0  # the size of its exact odds, where their length can be told beforehand


class SecretPlay(NamedTuple):
    """How often each side plays each move of a secret choice, and where each pair leads: by A's move, then B's."""

    a: dict[Hashable, Ratio]
    b: dict[Hashable, Ratio]
    targets: list[list[int]]


class Aim(Enum):
    """The kinds of goal, each with the line that tells it."""

    NONE = ""
    SCORE = "A plays to raise the mean score{b}."
    OWN = "{side} plays for its best chance to win."
    QUICKEST = "{side} plays for the quickest finish, since no choice changes the odds."
    EACH = "Each side plays for its own chance to win. This is a proven equilibrium, and there may be others."
    LEAD = "Each side plays to raise its chance to win minus the other's."


class Goal(NamedTuple):
    """What is played for. Except in an equilibrium, `side` raises a value that any other side lowers."""

    aim: Aim = Aim.NONE
    side: Any = "a"
    is_alone: bool = False  # whether no other side has a choice

    @property
    def line(self) -> str | None:
        side = self.side.upper() if self.side in ("a", "b") else f"Side {self.side}"
        return self.aim.value.format(side=side, b="" if self.is_alone else ", and B to lower it") or None


@dataclass
class Chain(Rows):
    """A game's states by number, with their steps.

    An absorbing state leads nowhere, and is in `ends`. A secret choice whose mixes have been found is luck, and is in
    `secrets`.
    """

    states: Sequence[Any]
    starts: list[int]
    ends: dict[int, Hashable] = field(default_factory=dict)
    secrets: dict[int, SecretPlay] = field(default_factory=dict)
    scores_outcomes: bool = False  # whether the scores are the outcomes, which are numbers
    goal: Goal = field(default_factory=Goal)  # it stays when some of the choices are fixed

    def successors(self, state: int) -> list[int]:
        return self.targets[self.offsets[state] : self.offsets[state + 1]].tolist()

    def row(self, state: int) -> Row:
        """A new dictionary of the state's targets and their weights."""
        first, last = self.offsets[state], self.offsets[state + 1]
        return dict(zip(self.targets[first:last], self.weights[first:last]))  # noqa: B905 (a third faster)

    def total(self, state: int) -> int:
        return sum(self.weights[self.offsets[state] : self.offsets[state + 1]])

    def step(self, state: int) -> Step:
        """The state's step, as the game gave it."""
        if state in self.ends:
            return End(self.ends[state], self.scores.get(state))
        targets = map(self.states.__getitem__, self.successors(state))
        if state in self.choosers:
            kind = ChoiceInTurn if state in self.in_turn else Choice
            return kind(self.choosers[state], dict(zip(self.move_names[state], targets, strict=True)))
        weights = self.weights[self.offsets[state] : self.offsets[state + 1]]
        return Chance(dict(zip(targets, weights, strict=True)), self.rounds[state], self.scores.get(state))

    def rows(self) -> Iterator[Row]:
        return map(self.row, range(len(self.states)))

    def moves(self, state: int) -> dict[Any, int]:
        """The state to which each move of a decision leads."""
        return dict(zip(self.move_names[state], self.successors(state), strict=True))

    def able_to_end(self) -> Collection[int]:
        """The states from which play may end, however the sides choose."""
        return attractor(range(len(self.states)), self.successors, self.ends, self.choosers)

    def is_sure_to_end(self) -> bool:
        return len(self.able_to_end()) == len(self.states)

    def prizes(self) -> dict[int, int]:
        """What each final state is worth to the goal's side, where that plays for a chance. Endless play is worth 0."""
        worth: dict[Hashable, int] = {"a": 1, "b": -1} if self.goal.aim is Aim.LEAD else {self.goal.side: 1}
        return {end: worth.get(outcome, 0) for end, outcome in self.ends.items()}

    def options(self, state: int, side: Hashable) -> dict[Hashable, dict[int, Ratio]]:
        """The chance of each next state after each move. At a secret choice they are the side's, against a mix."""
        if state not in self.secrets:
            return {move: {target: 1} for move, target in self.moves(state).items()}
        a, b, targets = self.secrets[state]
        mine, theirs, rows = (a, b, targets) if side == "a" else (b, a, list(map(list, zip(*targets, strict=True))))
        found: dict[Hashable, dict[int, Ratio]] = {move: {} for move in mine}
        for move, row in zip(mine, rows, strict=True):
            for target, share in zip(row, theirs.values(), strict=True):
                found[move][target] = found[move].get(target, 0) + share
        return found

    def playing(self, moves: Mapping[int, int]) -> "Chain":
        """The Markov chain in which each decision leads to the given state."""
        played = self._replacing(len(self.states), lambda state: {moves[state]: 1} if state in moves else None)
        return replace(played, choosers={}, move_names={})

    def with_rows(self, rows: Mapping[int, Row], more: Sequence[Row] = ()) -> "Chain":
        """The chain in which luck leads from these states by these rows, and from more states that take no time."""
        changed = {**rows, **dict(enumerate(more, len(self.states)))}
        return replace(
            self._replacing(len(self.states) + len(more), changed.get),
            states=[*self.states, *[None] * len(more)],
            rounds=self.rounds + [0] * len(more),
            choosers={state: side for state, side in self.choosers.items() if state not in rows},
            move_names={state: names for state, names in self.move_names.items() if state not in rows},
        )

    def _replacing(self, size: int, new_row: Callable[[int], Row | None]) -> "Chain":
        offsets, targets, weights = array("q", [0]), array("i"), list[int]()
        for state in range(size):
            if (row := new_row(state)) is not None:
                targets.extend(row)
                weights += row.values()
            else:
                first, last = self.offsets[state], self.offsets[state + 1]
                targets += self.targets[first:last]
                weights += self.weights[first:last]
            offsets.append(len(targets))
        return replace(self, offsets=offsets, targets=targets, weights=weights)


class _CarefulNumbering(Numbering):
    """States that Python takes for equal are one only if they also have the same `key`."""

    def __init__(self, key: Callable[[Any], Hashable]) -> None:
        super().__init__()
        self.number = lambda state: self[key(state), state]

    def __missing__(self, keyed: Any) -> int:
        number = super().__missing__(keyed)
        self.entries[number] = keyed[1]
        return number


def explore(game: Game, starts: Iterable[Any], size: Size | None = None) -> Chain:
    """The chain of all that the starts can reach. A user's game must also pass the guard, or the replay check."""
    starts = list(starts)
    while True:
        with suppress(StartAgainError), advancing() as advance:
            if not (isinstance(game, Model) and (game.is_users or game.rolls_dice)):
                return _explore(game, starts, size, advance, Numbering())
            game.set_the_scene()
            with game.as_it_was(), heeding_ctrl_c():
                return _with_room(_explore_rounds if game.rolls_dice else _explore_steps, game, starts, size, advance)


def _with_room(call: Callable[..., Chain], *arguments: Any) -> Chain:
    """CPython keeps its frames in small chunks, and asks the system for one at each call that crosses into the next.

    That took a third of the time of some games. After a large frame comes room for all the calls below it.
    """
    return call(*arguments)


_with_room.__code__ = _with_room.__code__.replace(co_stacksize=2**14)


def _explore_steps(game: Model, starts: list[Any], size: Size | None, advance: Callable[[float], None]) -> Chain:
    from ..model.replay import Replay, told_apart

    replay, numbering = Replay(game), _CarefulNumbering(told_apart(game.game))
    chain = _explore(game, starts, size, advance, numbering, lambda some, so_far: replay.check(some, so_far.step))
    replay.check(chain.states, chain.step)
    return chain


def _explore_rounds(game: Model, starts: list[Any], size: Size | None, advance: Callable[[float], None]) -> Chain:
    rounds, numbering = game.rounds, game.numbering()
    assert rounds
    game.require_a_cap_on_what_grows()
    with rounds.following():
        try:
            firsts = rounds.first_states(starts)
        except InputError as error:
            game.blame(error, "start")
        chain = _explore(game, firsts, size, advance, numbering, (lambda *_: None) if game.is_users else None)
        if chain.choosers and not (any(chain.rounds) or rounds.plan.choices_take_time):
            rounds.let_choices_take_time()

        def step_of(state: Any) -> Step | None:
            return None if (number := numbering.find(state)) is None else chain.step(number)

        if game.is_users:
            game.guard(firsts, chain.states, step_of)
    return chain


def _explore(
    game: Game,
    starts: list[Any],
    size: Size | None,
    advance: Callable[[float], None],
    numbering: Numbering,
    when_long: Callable[[Sequence[Any], Chain], None] | None = None,
) -> Chain:
    """`when_long` is given for a user's game, and checks the states so far before much is spent on it."""
    number = numbering.number
    chain = Chain(numbering.states, _numbered(starts, number))
    offsets, targets, weights, rounds = chain.offsets, chain.targets, chain.weights, chain.rounds
    step_from = game.steps_by(numbering) if isinstance(game, Model) else game.step
    next_look, is_users, began = 0, when_long is not None, process_time()
    if is_users:
        tell(partial(_so_far, game, chain.states))
    names: tuple[Hashable, ...] = ()
    for here, state in enumerate(numbering.entries):  # the list grows as states are found
        if here < len(rounds):  # its step has been copied with those before it
            continue
        step: Any = step_from(state)
        if type(step) is tuple:
            chain.add(step)
        elif isinstance(step, Chance):
            targets.fromlist([*map(number, step.weights)])
            weights += step.weights.values()
            rounds.append(step.rounds)
            offsets.append(len(targets))
            if step.score is not None:
                chain.scores[here] = step.score
        elif isinstance(step, Choice):
            if len(names) != len(step.moves) or not all(map(is_, names, step.moves)):  # else they are shared
                names = tuple(step.moves)
            decision = step.side, names, type(step) is ChoiceInTurn
            chain.add((_numbered(step.moves.values(), number), [1] * len(names), 0, None, decision))
        elif isinstance(step, End):
            chain.ends[here] = step.outcome
            chain.add(([], [], 0, step.score, None))
        elif isinstance(step, CopiedSteps):
            chain.add_a_copy(*step)
        else:
            raise not_a_step(state, step)
        if is_users:  # its calls may be slow
            tick()
        if here >= next_look:
            next_look = here + 1 + min(here // 32, 256)
            advance(len(targets) / size.steps if size else here / (here + 100_000))
            if not (size or is_lifted()):
                _require_an_end_of_states(chain.states, here)
            if when_long and isinstance(game, Model) and _is_long(len(chain.states), process_time() - began):
                when_long(chain.states[: here + 1], chain)
                if not is_lifted():
                    game.require_no_endless_growth(chain.states, lambda state: next_states(game.step(state)))
                when_long = None
    with suppress(ValueError):  # the weights of ordinary dice fit, and then take an eighth of the memory
        chain.weights = bytearray(weights)
    return chain


def _is_long(states: int, seconds: float) -> bool:
    return any(states > many and seconds >= long for many, long in _LONG)


def _so_far(game: Any, states: Sequence[Any]) -> str:
    """Why a user's game takes so long."""
    sample = states[:: len(states) // 2000 + 1]
    lines = Counter(state.line if isinstance(state, Inner) else None for state in sample)
    line, count = lines.most_common(1)[0], f"{len(states):,} {'state' if len(states) == 1 else 'states'}"
    told = f"The game has {count} so far."
    advice = game.rounds and game.rounds.advice(sample)
    if line[0]:
        told += f" About {line[1] / len(sample):.0%} of them are made at {line[0]}."
    elif busiest := game.rounds and game.rounds.busiest_line():
        told += f" Most of the work is at {busiest}."
        advice = advice or "Keep as little as you can between rolls, such as a count or a total in place of each die"
    return f"{told} {advice}." if advice else told


def _numbered(states: Collection[Any], number: Callable[[Any], int]) -> list[int]:
    try:
        return list(map(number, states))
    except TypeError:
        for state in states:
            require_hashable(state)
        raise


def _require_an_end_of_states(states: Sequence[Any], here: int) -> None:
    way_on = f"Try a smaller case or a cap on whatever keeps growing{OR_SIMULATE}"
    if _longest_number(states[here]) > _longest_number(states[0]) + _MOST_BITS:
        raise past_limit(f"A number in the game's state has grown by {MAX_DIGITS:,} digits, the limit", way_on)
    if len(states) > MAX_STATES:
        raise past_limit(f"The game has more than {MAX_STATES:,} states, the limit", way_on)


def _longest_number(state: Any) -> int:
    """The bits of the longest number in a state. Numbers that keep doubling share few hashes, and are slow to count."""
    state = origin(state)
    parts = state[:8] if isinstance(state, tuple) else (state,)
    return max((part.bit_length() for part in parts if isinstance(part, int)), default=0)
