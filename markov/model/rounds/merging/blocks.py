"""Runs one block for every way that it can go, with a helper's results as the faces of a die."""

import inspect
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from types import FunctionType, MethodType
from typing import Any, NamedTuple, TypeAlias

from ....limits import tick
from ....ratios import Ratio, mpq, over_one_denominator
from ...inner import Points
from ..dice import ROLLED, Dice, Play
from ..script import Script
from ..throws import Throw
from . import compiling
from .compiling import GAME, function_of, program_of
from .program import Block, Node, Program
from .rewriting import DICE
from .source import ChangedPlanError, OutsideChangedError, UnmergeableError
from .surroundings import Surroundings
from .values import PLAIN, UNBOUND, Aliased, Freezer, Frozen, Values, is_plain, thaw

NO_EFFECT = 0
ONE = mpq(1)
_NO_DIE = Throw([(None, 1)], 1)  # stands among the answers for a helper that is simply run
_MOST_REMEMBERED = 1_000_000  # outcomes
_WATCHED_WAYS = 300  # Small surroundings are looked at after every way of a block; larger ones after up to so many.
_PULSE_EVERY = 2_000  # requests to the dice, or as much other work
_SMALL_SURROUNDINGS = 300  # objects


class Scored(NamedTuple):
    """The effect of a way that has scored. That of any other is only the flags of its dice. They are joined by `|`."""

    flags: int
    points: int | Fraction

    def __or__(self, other: Any) -> "Scored":
        flags, points = flags_and_score(other)
        return Scored(self.flags | flags, self.points + (points or 0))

    def __ror__(self, other: Any) -> "Scored":
        return self.__or__(other)


Effect: TypeAlias = int | Scored


def flags_and_score(effect: Effect) -> tuple[int, Points]:
    return (effect.flags, effect.points) if isinstance(effect, Scored) else (effect, None)


class Pause(NamedTuple):
    """How far a paused way has come in its block: the answers so far, and any helper that is under way."""

    given: tuple[Any, ...]
    callee: "tuple[Block, Values, Pause] | None"
    decision: tuple[Any, ...] | None  # who chooses, among what, and whether in turn; None where luck comes next


# A place, what the way there did, and its pause if it has one. Once a function has returned, the block is None and
# the values are the lent objects and the result.
Outcome: TypeAlias = tuple[Any, Values, Effect, Pause | None]
Law: TypeAlias = Collection[tuple[Outcome, Ratio]]


def waiting_for(pause: Pause, inner: Outcome) -> Pause:
    """The pause of a block that waits for a helper, once that has gone on to another pause."""
    block, values, _, inner_pause = inner
    assert inner_pause
    return Pause(pause.given, (block, values, inner_pause), inner_pause.decision)


class BlockScript(Script):
    """The dice of a block. Rewritten code also finds here what it needs at run time."""

    items, next_item = staticmethod(compiling.items), staticmethod(compiling.next_item)

    def __init__(self, runner: "BlockRunner", block: Block, given: tuple[Any, ...]) -> None:
        super().__init__(given)
        self.game, self._runner, self._block = runner.game, runner, block

    def is_running(self, function: object) -> bool:
        return getattr(function, "__func__", function) is self._block.program.function

    def call(self, as_bag: bool, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """A helper's result, as a roll of its die. It is called `as_bag` where the order of that is never looked at."""
        at, self._asked = self._asked, self._asked + 1
        if at == len(self._answers):
            self._turn_to(self._new_request(at, self._runner.die_of, function, arguments, keywords, as_bag))
        if self._answers[at] is None:
            return function(*arguments, **keywords)
        block, values, effect, pause = self._answers[at]
        if pause:
            self._leave(Pause(tuple(self._answers[:at]), (block, values, pause), pause.decision), effect)
        if type(effect) is Scored:
            self.score(effect.points)
            effect = effect.flags
        self._flags |= effect
        if values[0] is None and type(values[1]) is not Frozen:
            return values[1]
        lent = self._runner.entry(function, arguments, keywords)[2] if values[0] else ()
        return thaw(values, self.game, self, lent)[1]

    def _offer(self, faces: Iterable[Any]) -> None:
        """An answer is given again in later runs, by when an object of the round's own has been made anew."""
        try:
            if self._runner.freezer.mutable_objects(tuple(faces)):
                raise UnmergeableError("it rolls or chooses among objects that it has made")
        except UnmergeableError as error:
            self._leave(error)


class BlockRunner(ABC):
    """Finds and remembers the laws of one game's blocks. A subclass says which ways are taken."""

    script = BlockScript

    def __init__(self, game: object, surroundings: Surroundings) -> None:
        self.game, self.surroundings, self.freezer = game, surroundings, Freezer(game, surroundings)
        self._laws: dict[tuple[Node | None, str], dict[Any, Any]] = defaultdict(dict)
        self._room, self._work = _MOST_REMEMBERED, 0
        self._watched: dict[Block, int] = {}
        self.requests: dict[Program, int] = defaultdict(int)  # to the dice, so far
        self._pauses: dict[Pause, Pause] = {}

    @abstractmethod
    def called(self, entry: Block, values: Values) -> Law:
        """The law of a whole function."""

    def remembered(self, find: Callable[..., Any], node: Node, values: Values, *more: Any) -> Any:
        """What a method finds for these arguments."""
        known, key = self._laws[node, find.__name__], (values, *more) if more else values
        found = known.get(key)
        if found is None:
            found = known[key] = find(node, values, *more)
            self._room -= len(found)
            if self._room < 0:
                self._room = _MOST_REMEMBERED
                for each in self._laws.values():
                    each.clear()
        return found

    def block_law(self, block: Block, values: Values, *given: Any) -> Law:
        """It is found from the variables that the block touches."""
        if block.touched_part is None or type(values) is Aliased:
            law: Law = self.remembered(self._run, block, values, *given)
            return law
        law = self.remembered(self._run, block, block.touched_part(values), *given)
        return [
            ((target, block.rejoin(target)(values, after) if target else after, effect, pause), chance)
            for (target, after, effect, pause), chance in law
        ]

    def _run(self, block: Block, values: Values, *given: Any) -> Law:
        """The law of a block, by the odometer."""
        script, play = self.script(self, block, given), function_of(block)
        if Frozen in map(type, values):
            play = partial(self._on_copies, play)
        ways: dict[int, dict[Outcome, int]] = defaultdict(dict)  # weights, by their denominator
        watched, next_pulse = self._watched.get(block, 0), _PULSE_EVERY
        while True:
            result = script._run(play, values)
            if result is None:
                outcome = self._paused(block, values, script)
            else:
                target, after = result
                if self.surroundings.compares_identity or not is_plain(after):
                    after = self._frozen(block, after, has_returned=target is None)
                effect = script._flags if script._points is None else Scored(script._flags, script._points)
                outcome = target, after, effect, None
            weights = ways[script.out_of]
            weights[outcome] = weights.get(outcome, 0) + script.weight
            if watched < _WATCHED_WAYS:
                watched = self._watched[block] = watched + self.surroundings.size // _SMALL_SURROUNDINGS
                self.surroundings.require_unchanged()
            if script.requests > next_pulse:
                next_pulse += _PULSE_EVERY
                self._pulse()
            if not script.move_on(play, values):
                break
        self._work += 8 + script.requests
        self.requests[block.program] += script.requests
        if self._work > _PULSE_EVERY + self.surroundings.size:
            self._pulse()
        if not script.ways_before:
            return ((outcome, ONE),)
        law: dict[Outcome, Ratio] = {}
        for out_of, weights in ways.items():
            for outcome, weight in weights.items():
                law[outcome] = law.get(outcome, 0) + mpq(weight, out_of)
        return law.items()

    def _on_copies(self, play: Play, values: Values, dice: Dice) -> Any:
        return play(thaw(values, self.game, dice), dice)

    def _pulse(self) -> None:
        self._work = 0
        tick()
        self.surroundings.require_unchanged()

    def _frozen(self, block: Block, after: Values, has_returned: bool) -> Values:
        try:
            return self.freezer.freeze(after, None if has_returned else block.program.own_codes)
        except (UnmergeableError, RecursionError, ValueError) as error:
            if isinstance(error, OutsideChangedError):
                raise
            block.program.obstacle = str(error)
            raise ChangedPlanError from None

    def _paused(self, block: Block, values: Values, script: BlockScript) -> Outcome:
        """A block is run anew when it is resumed, so what it has scored itself is counted then."""
        assert script._halt
        script._require_no_limit_met()
        reason, *effect = script._halt.with_traceback(None).args  # its frames would be cyclic garbage
        flags = script._flags
        if isinstance(reason, Pause):
            is_lent = reason.callee and reason.callee[1][0]
            if (twin := block.waiting) and reason.callee and not (reason.given or is_lent or type(values) is Aliased):
                values, block = block.rejoin(twin)(values, values), twin
            return block, values, effect[0] | (flags if reason.decision else flags & ~ROLLED), reason
        pause = Pause(tuple(script._answers), None, reason)
        if not pause.given and (reason is None or PLAIN.issuperset(map(type, reason[1]))):
            pause = self._pauses.setdefault(pause, pause)  # a million places may share it
        return block, values, flags, pause

    # Helpers

    def entry(
        self, function: Any, arguments: Values, keywords: dict[str, Any], as_bag: bool = False
    ) -> tuple[Block, Values, Values]:
        """The place at which a call begins, and the objects that it lends."""
        if type(function) is MethodType:
            function, arguments = function.__func__, (function.__self__, *arguments)
        if type(function) is not FunctionType:
            raise UnmergeableError("it hands the dice to something that is no plain function, such as a class")
        named = _bound(function, arguments, keywords)
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        for name, cell in cells.items():
            with suppress(ValueError):  # it has no value yet
                named[name] = cell.cell_contents
        fixed = {
            name: GAME if v is self.game else DICE for name, v in named.items() if v is self.game or isinstance(v, Dice)
        }
        program = program_of(function, fixed, as_bag)
        live = program.entry.live
        values = (
            tuple([cells[name] for name in program.cells]) or None,
            *[named.get(name, UNBOUND) if name in live else None for name in program.variables[2:]],
        )
        lent = self.freezer.mutable_objects(values)
        return program.entry, self.freezer.freeze((lent or None, *values)), lent

    def die_of(self, function: Any, arguments: Values, keywords: dict[str, Any], as_bag: bool) -> Throw:
        """A helper as a die. Most calls have plain arguments, and are known by those alone."""
        key = function, *[DICE if type(each) is self.script else each for each in arguments]
        is_simple = not (keywords or getattr(function, "__closure__", True) or self.surroundings.compares_identity)
        if is_simple and getattr(function, "__self__", self.game) is self.game and is_plain(key[1:]):
            known: dict[Any, Throw] = self._laws[None, "bags" if as_bag else "dice"]
            return known.get(key) or known.setdefault(key, self._new_die(function, arguments, keywords, as_bag))
        return self._new_die(function, arguments, keywords, as_bag)

    def _new_die(self, function: Any, arguments: Values, keywords: dict[str, Any], as_bag: bool) -> Throw:
        try:
            entry, values, _ = self.entry(function, arguments, keywords, as_bag)
        except OutsideChangedError:
            raise
        except (UnmergeableError, RecursionError, TypeError, ValueError) as error:
            self.surroundings.obstacle = str(error) if isinstance(error, UnmergeableError) else ""
            return _NO_DIE
        die: Throw = self.remembered(self._die, entry, values)
        return die

    def _die(self, entry: Block, values: Values) -> Throw:
        weights, total = over_one_denominator(dict(self.called(entry, values)))
        return Throw([(outcome, int(weight)) for outcome, weight in weights.items()], int(total))


def _bound(function: FunctionType, arguments: Values, keywords: dict[str, Any]) -> dict[str, Any]:
    """The value of each parameter."""
    code = function.__code__
    is_spread = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    if len(arguments) == code.co_argcount and not (keywords or code.co_kwonlyargcount or is_spread):
        return dict(zip(code.co_varnames, arguments, strict=False))
    bare = FunctionType(code, function.__globals__, None, function.__defaults__, function.__closure__)
    bare.__kwdefaults__ = function.__kwdefaults__  # with no annotations, and no `__wrapped__` to mislead
    bound = inspect.signature(bare).bind(*arguments, **keywords)
    bound.apply_defaults()
    return dict(bound.arguments)
