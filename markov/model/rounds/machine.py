"""The places in a round, and the law by which play goes on from each.

A *node* is a block in one chain of calls. A *place* is a tuple: a node, the variables that share objects, and the
frozen value of each live variable. A node's *law* depends only on the variables that it touches, and is remembered by
those. Each way out gives some new values, and a `join` that puts them together with the old.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, partial
from itertools import compress
from math import gcd, inf, lcm
from operator import itemgetter
from traceback import walk_tb
from types import NoneType
from typing import Any, TypeAlias, cast

from ...errors import InputError, quoted
from ...limits import tick
from ..faults import located, place
from ..inner import Points, Snapshot
from ..numbering import Decision
from ..steps import Chance, Choice
from .bags import may_be_a_stand_ins
from .blocks import Block
from .names import move_names
from .plan import Replan
from .programs import Program, Programs
from .recipes import ATOMS, UNBOUND, CannotFreezeError, Copied, PeekError
from .scripts import ONE_BY_ONE, Answers, Halt, RollsOnAndOn, Script
from .values import SHARED

Place: TypeAlias = tuple[Any, ...]
Join: TypeAlias = Callable[[Place], Place]  # is given a place with a way's new values after it
Way: TypeAlias = tuple[Join, Place, Any]  # with its weight
# Its target, its join, the names of the values that this takes, and how to pick those from what a block has.
_PlainExit: TypeAlias = tuple["Node", Join, tuple[str, ...], Callable[[Any], Any]]

BLANK = Snapshot(None)  # a variable that is carried past, whatever its value
# The variables of the round as a whole.
STATE, WORLD, BEGAN, ROLLED, UNTIMED, SHOWN = "state", "world", "began", "rolled", "untimed", "shown"
COUNTED = "counted"

NO_STATES = NoneType, Chance, Choice
_DEEPEST = 50  # calls within calls
_WATCHFUL = 61  # what is outside the state is looked at after so many runs of a block, and then after one in so many
_RAISED = -1  # the number of the exit by which an error leaves a block
_WEIGHT = itemgetter(2)
_SHOWN_DICE = 8
_MOST_NODES = 100_000
_MOST_LAWS = 300_000  # that one node remembers


def picker(indices: list[int]) -> Callable[[Any], Any]:
    """As `itemgetter`, but that it gives a tuple even for one index or none."""
    if len(indices) > 1:
        return itemgetter(*indices)
    return itemgetter(slice(indices[0], indices[0] + 1) if indices else slice(0))


def as_rolled(here: Place) -> Place:
    at = here[0].index.get(ROLLED)
    return here if at is None else (*here[:at], 1, *here[at + 1 :])


def blanked(here: Place, kept: Iterable[int]) -> Place:
    known = [here[0], *[BLANK] * (len(here) - 1)]
    for index in kept:
        known[index] = here[index]
    return tuple(known)


class Law:
    """The ways on, each with a whole weight; at a decision, one for each move.

    If nothing is asked there is one way, whose `join` and `new` values are its own.
    """

    __slots__ = ("join", "new")
    has_rolled, total = False, 1
    weights: tuple[int, ...] = (1,)
    decision: Decision | None = None

    def __init__(self, join: Any, new: Place) -> None:
        self.join, self.new = join, new

    @property
    def ways(self) -> list[Way]:
        return [(self.join, self.new, 1)]

    def targets(self, here: Place) -> list[Place]:
        return [join(here + new) for join, new, _ in self.ways]


class Fork(Law):
    """A law at which something is asked. Most are not, and they are kept small."""

    __slots__ = ("decision", "has_rolled", "total", "ways", "weights")
    ways: list[Way]

    def __init__(self, ways: list[Way], has_rolled: bool, decision: Decision | None = None) -> None:
        self.ways, self.has_rolled, self.decision = ways, has_rolled, decision
        self.join, self.new, _ = ways[0] if len(ways) == 1 and not has_rolled else (None, (), 1)
        self.weights = (1,) if self.join else tuple(map(_WEIGHT, ways))
        self.total = sum(self.weights)


class Node:
    """This class is itself the end of the round, where play `stops`."""

    # Exploring reads these most, and slots are quicker to read.
    __slots__ = ("__dict__", "fusing", "has_chosen", "key", "laws", "machine", "memory", "reads_all", "runs", "visits")
    stops, receives = True, STATE
    is_a_head = is_open = rests = takes = False
    regions: tuple[object, ...] = ()
    call: "Call | None" = None
    blocks: Sequence[Block] = ()  # those of its own function that it may run

    def __init__(self, machine: "Machine", path: Hashable, rank: tuple[float, ...], live: Sequence[str]) -> None:
        self.machine, self.path, self.rank, self.live = machine, path, rank, tuple(live)
        self.index = {name: index for index, name in enumerate(live, 2)}
        self.laws: dict[Any, Law] = {}
        self.memory: tuple[Callable[[Any], Law | None], Callable[[Place], Hashable]] | None = None  # of its laws
        self._routes: dict[Hashable, tuple[Join, tuple[str, ...]]] = {}
        self.line, self.runs = "", 0
        self.fusing: Any = None
        self.reads_all = self.has_chosen = False
        self.visits, self.ways, self.met = 0, 0, set[Place]()  # by which it is judged whether folding pays
        machine.nodes[path] = self

    @cached_property
    def lines(self) -> tuple[str, ...]:
        """Its own, after those of the calls that have led to it."""
        return (*self.call.back.lines, self.line) if self.call else ()

    def touch(self, blocks: Sequence[Block]) -> None:
        assert self.call
        self.blocks, names = blocks, (self.call.prefix + name for block in blocks for name in block.touched)
        self.keyed = sorted({self.index[name] for name in (*names, WORLD, SHOWN, COUNTED) if name in self.index})
        self.reads_all = len(self.keyed) == len(self.live)
        self.remember_by(itemgetter(1, *self.keyed))

    def remember_by(self, key: Callable[[Place], Hashable]) -> None:
        self.key, self.memory = key, (self.laws.get, key)

    @contextmanager
    def stopping(self) -> Iterator[None]:
        """Meanwhile play stops here."""
        before, self.stops, self.memory = (self.stops, self.memory), True, None
        try:
            yield
        finally:
            self.stops, self.memory = before

    def law(self, here: Place) -> Law:
        return self.laws.get(self.key(here)) or self.missing_law(here)

    def missing_law(self, here: Place) -> Law:
        if len(self.laws) > _MOST_LAWS:
            self.laws.clear()
        reaches, at = self.machine.reaches_the_world, self.index.get(WORLD, 0)
        if at and reaches and here[at] is not BLANK and not reaches(here, at):
            found = self.law((*here[:at], BLANK, *here[at + 1 :]))
        else:
            by_fields = None if self.is_open else self.machine.law_by_fields
            known = (here[1] and self._beside_the_shared(here)) or (by_fields and by_fields(self, here))
            found = known or self.new_law(here)
        self.laws[self.key(here)] = found  # a region may have changed its key
        return found

    def _beside_the_shared(self, here: Place) -> Law | None:
        """The law, if it does not use the variables that share objects. Some of them may go out of use."""
        if SHARED in map(here.__getitem__, self.keyed):
            return None
        law, shared, ways = self.law((self, None, *here[2:])), here[1], list[Way]()
        for join, new, weight in law.ways:
            taken, kept = self.machine.joined[join]
            if new[1]:
                return None
            if kept.issuperset(shared.names):
                ways.append((join, (new[0], shared, *new[2:]), weight))
            else:
                names, (rest, *values) = self.machine.left_of(shared, kept)
                ways.append((self.route(new[0], taken + names)[0], (new[0], rest, *new[2:], *values), weight))
        return Fork(ways, law.has_rolled, law.decision)

    def new_law(self, here: Place) -> Law:
        raise NotImplementedError

    def onward(self, here: Place) -> list[Place]:
        """The places to which play can go next."""
        return [] if self.stops else self.law(here).targets(here)

    def route(self, target: "Node", changed: tuple[str, ...]) -> tuple[Join, tuple[str, ...]]:
        """The join for a way that has changed these variables, and those of them whose new values it takes."""
        found = self._routes.get((target, changed))
        if found is None:
            taken, first = tuple(name for name in changed if name in target.index), len(self.live) + 2
            sources = self.index | {name: index for index, name in enumerate(taken, first + 2)}
            join = itemgetter(first, first + 1, *map(sources.__getitem__, target.live))
            found = self._routes[target, changed] = join, taken
            self.machine.joined[join] = taken, frozenset(target.live).difference(taken)
        return found

    def way_to(self, target: Place) -> tuple[Join, Place]:
        """The way to a place whose variables are `BLANK` where they are carried from here."""
        is_new = [value is not BLANK for value in target]
        return self.route(target[0], (*compress(target[0].live, is_new[2:]),))[0], (*compress(target, is_new),)

    def frozen(self, variables: dict[str, Any]) -> Place:
        """The place here with these variables."""
        return self, *self.machine.frozen(self, self.live, list(map(variables.__getitem__, self.live)))

    def variables(self, here: Place, in_order: bool = False) -> dict[str, Any]:
        """Fresh copies of a place's variables."""
        found = dict(zip(self.live, here[2:], strict=True))
        found |= {name: v.thawed(in_order) for name, v in found.items() if isinstance(v, Snapshot) and name != BEGAN}
        return found | dict(zip(here[1].names, here[1].thawed(in_order), strict=True)) if here[1] else found


class Gain(Node):
    """Counts some points, or a simulator's rounds, on the way to another node."""

    def __init__(self, then: Node, points: Points, rounds: int) -> None:
        super().__init__(then.machine, (then, points, rounds), then.rank, then.live)
        self.rounds = rounds
        self.then, self.points, self.regions, self.line, self.call = then, points, then.regions, then.line, then.call

    def onward(self, here: Place) -> list[Place]:
        return [(self.then, *here[1:])]


class Run(Node):
    """A block, which is run once for each way. The first of the answers in it may be `given`."""

    stops = False

    def __init__(self, call: "Call", block: Block, given: tuple[Any, ...] = ()) -> None:
        super().__init__(call.machine, (call.path, call.order[block], given), call.rank(block), call.live(block))
        self.call: Call = call
        self.first_state = call.machine.latest_state  # whose round has probably led here
        self.block, self.given, self.receives = block, given, call.prefix + block.receives
        self.regions, self.line = (*call.regions, *((call, each) for each in block.regions)), call.line(block)
        self.is_a_head, self.takes = block.may_return and not given, block.takes and not given
        self.touch([block])
        self._unused: Script | None = None  # one that nothing has been asked of, and so is as good as new
        self._plain_exits: dict[tuple[int, tuple[int, ...]], _PlainExit] = {}

    @cached_property
    def _runner(self) -> tuple[list[str], Callable[..., Any], list[tuple[Any, list[str]]]]:
        inputs, run = self.call.runner(self.block)
        exits: list[Any] = [(each, [self.call.prefix + name for name in each.names]) for each in self.block.exits]
        if self.call.catcher(self.block):
            handler = self.block.handler
            names = sorted(self.block.stored & handler.live) if handler else []
            run = partial(self._catching, run, names)
            exits.append((None, [self.call.prefix + name for name in names]))
        return [self.call.prefix + name for name in inputs], run, exits

    def _catching(self, run: Callable[..., Any], names: list[str], *arguments: Any) -> Any:
        """An error is one more exit, with the values that some variables then have."""
        try:
            return run(*arguments)
        except BaseException as error:
            frames = (frame for frame, _ in walk_tb(error.__traceback__) if frame.f_globals is self.call.program.home)
            own = next(frames).f_locals if names else {}
            return _RAISED, error, [own.get(name, UNBOUND) for name in names]

    @cached_property
    def _argument_indices(self) -> list[int]:
        return [self.index[name] for name in self._runner[0]]

    def played(self, variables: dict[str, Any]) -> Node:
        """Run the block on live variables, which it changes, and say where it leads."""
        inputs, run, _ = self._runner
        if WORLD in variables:
            self.machine.write_world(variables[WORLD])
        if COUNTED in variables:
            self.machine.plan.dice._source.counted = variables[COUNTED]
        return self._left(variables, *run(*map(variables.__getitem__, inputs)))

    def _left(self, changed: dict[str, Any], number: int, payload: Any, values: list[Any]) -> Node:
        """Take an exit, and add to the variables that have changed."""
        (way_out, names), machine, call = self._runner[2][number], self.machine, self.call
        if names:
            changed.update(zip(names, values))  # noqa: B905 (twice as fast)
        if number == _RAISED:
            target = call.raising(self.block, changed, payload)
        elif way_out.is_a_call:
            target = call.calling(way_out.target, changed, *payload)
        else:
            target = call.node(way_out.target) if way_out.target else call.back
            if not way_out.target or way_out.target.receives:
                changed[target.receives] = payload
        if target is machine.finish and type(changed[STATE]) in NO_STATES:
            raise self._no_state(number, changed[STATE])
        if machine.carried:
            machine.note(changed)
        if machine.forget and target.call:
            inputs = self._runner[0]
            machine.forget(target.lines, [v for name, v in changed.items() if name in inputs or name not in self.index])
        return target

    def _no_state(self, number: int, result: object) -> InputError:
        return located(InputError(f"{self.call.line(self.block.exits[number])}: {not_a_state(result)}"))

    def _inputs(self, here: Place) -> tuple[list[Any], tuple[int, ...]]:
        """The block's arguments, and where among them each way needs a copy of its own."""
        arguments: list[Any] = []
        copied: tuple[int, ...] = ()
        for index in self._argument_indices:
            if (kind := type(value := here[index])) is Copied:
                copied += (len(arguments),)
            arguments.append(value.value if kind is Snapshot else value)
        return arguments, copied

    def _set_the_scene(self, here: Place, source: Answers, arguments: list[Any]) -> dict[str, Any]:
        """Copy the variables that share objects, and those of the round as a whole. Any of them may change."""
        changed = dict(zip(here[1].names, here[1].thawed(False), strict=True)) if here[1] else {}
        for at, name in enumerate(self._runner[0]):
            arguments[at] = changed.get(name, arguments[at])
        for name in filter(self.index.__contains__, (WORLD, SHOWN, COUNTED)):
            if (value := here[self.index[name]]) is not BLANK:
                changed.setdefault(name, value.thawed(False) if isinstance(value, Snapshot) else value)
        if WORLD in changed:
            self.machine.write_world(changed[WORLD])
        if SHOWN in changed:
            source.shown = []
        source.counted = changed.get(COUNTED, 0)
        return changed

    def _plain_exit(self, number: int, copied: tuple[int, ...]) -> _PlainExit | None:
        """What `_left` does at an exit that calls nothing, worked out once."""
        (inputs, _, exits), call = self._runner, self.call
        way_out, names = exits[number]
        if number == _RAISED or way_out.is_a_call or self.machine.forget:
            return None
        target = call.node(way_out.target) if way_out.target else call.back
        sources = {inputs[at]: len(names) + 1 + at for at in copied} | {name: at for at, name in enumerate(names)}
        if not way_out.target or way_out.target.receives:
            sources[target.receives] = len(names)
        join, taken = self.route(target, tuple(sources))
        found = self._plain_exits[number, copied] = target, join, taken, picker([sources[name] for name in taken])
        return found

    def way(self, here: Place, source: Answers, inputs: Any = None) -> tuple[Join, Place] | None:
        """Where these answers lead: nowhere yet, if they stop at a decision."""
        machine, plan, (arguments, copied) = self.machine, self.machine.plan, inputs or self._inputs(here)
        for at in copied:
            arguments[at] = here[self._argument_indices[at]].thawed(False)
        changed = self._set_the_scene(here, source, arguments) if here[1] or machine.carried else None
        self.runs += 1
        try:
            if (ran := plan.dice._run(source, self._runner[1], arguments)) is None:
                return None
            number, payload, values = ran
            if changed is None and (
                plain := self._plain_exits.get((number, copied)) or self._plain_exit(number, copied)
            ):
                target, join, names, pick = plain
                values = pick((*values, payload, *arguments))
                if target is machine.finish and type(payload) in NO_STATES:
                    raise self._no_state(number, payload)
            else:
                changed = {self._runner[0][at]: arguments[at] for at in copied} | (changed or {})
                if (target := plan.dice._run(source, self._left, (changed, *ran))) is None:
                    return None
                join, names = self.route(target, tuple(changed))
                values = list(map(changed.__getitem__, names))
        finally:
            if self.runs < _WATCHFUL or not self.runs % _WATCHFUL or machine.must_look():
                machine.look_outside()
            if plan.is_stale:
                raise Replan
        if (source.is_untimed or source.has_dealt) and not (plan.is_timed_at_the_end or plan.is_a_function):
            plan.restart_with(is_timed_at_the_end=True)
        if source.points is not None or source.time:
            target = machine.gain(target, source.points, source.time)
        if ATOMS.issuperset(map(type, values)):
            return join, (target, None, *values)
        return join, (target, *machine.frozen(target, names, values))

    def _waiting(self, here: Place, answers: Sequence[Any]) -> tuple[Join, Place]:
        """The way to this same block, with more of its answers given."""
        if len(self.machine.nodes) > _MOST_NODES:
            raise located(RollsOnAndOn(f"{self.line}: Moves are asked for here again and again. {ONE_BY_ONE}"))
        target = self.call.run(self.block, tuple(answers))
        return self.route(target, ())[0], (target, here[1])

    def new_law(self, here: Place) -> Law:
        script, self._unused = self._unused or Script(self.given), None
        inputs, has_rolled = self._inputs(here), False
        way = self.way(here, script, inputs)
        if way and not script.is_used:
            self._unused = None if script.time else script
            return Law(*way)
        if way is None and len(script.answers) == len(self.given):
            # The chooser must see what this block has rolled, and advice shows any short list.
            self.machine.plan.decide_the_rolls(inf if script.has_rolled else _SHOWN_DICE)
            return self._decision(here, script.halted, inputs)
        found: dict[tuple[Any, int], int] = defaultdict(int)
        while True:
            found[way or self._waiting(here, script.answers), script.out_of] += script.weight
            has_rolled = has_rolled or script.has_rolled
            if not script.move_on():
                break
            way = self.way(here, script, inputs)
        common = lcm(*{out_of for _, out_of in found})
        weights: dict[Any, int] = {}
        for (way, out_of), weight in found.items():
            weights[way] = weights.get(way, 0) + weight * (common // out_of)
        divisor = gcd(*weights.values())
        return Fork([(join, new, weight // divisor) for (join, new), weight in weights.items()], has_rolled)

    def _decision(self, here: Place, asked: Any, inputs: Any) -> Law:
        self.call.run(self.block).has_chosen = self.machine.has_chosen = True
        ways, has_rolled = [], False
        for move in range(len(asked.moves)):
            way = self.way(here, script := Script((*self.given, move)), inputs)
            if way is None or len(script.answers) > len(self.given) + 1:
                way = self._waiting(here, (*self.given, move))
            ways.append((*way, 1))
            has_rolled |= script.has_rolled
            tick()
        return Fork(ways, has_rolled, Decision(asked.side, move_names(asked, self.machine.plan.values), asked.in_turn))


class RunWithMemos(Run):
    """A block of a game with memos. A way that adds to one is run again, and must do the same when it finds that."""

    def way(self, here: Place, source: Answers, inputs: Any = None) -> tuple[Join, Place] | None:
        plan = self.machine.plan
        for memo in self.machine.doubted:
            if memo.has_changed() and not memo.is_a_cache():
                plan.distrust_memos()
            memo.restore()
        sizes = [len(memo.owner) for memo in plan.caches]
        found = super().way(here, source, inputs)
        has_added = sizes != [len(memo.owner) for memo in plan.caches]
        if has_added and (found != super().way(here, again := Script(source.answers)) or again.asked != source.asked):
            plan.distrust_memos()
        return found


class Call:
    """A function's blocks at one place that calls it, with the caller's live variables around them."""

    def __init__(self, machine: "Machine", program: Program, back: Node) -> None:
        self.machine, self.program, self.back = machine, program, back
        self.path = back.path, program.name
        self.depth: int = back.call.depth + 1 if back.call else 0
        self.prefix, self.regions, self.runner = f"{self.depth}.", (*back.regions, self), program.runner
        self.helper: Call | None = (back.call.helper or self) if back.call else None  # the outermost below the round
        self.order = {block: order for order, block in enumerate(program.blocks)}
        self.carried = [name for name in back.live if name != back.receives]
        self.callers_catcher: Run | None = back.call.catcher(back.block) if isinstance(back, Run) else None
        self._nodes: dict[Hashable, Any] = {}
        self._callees: dict[tuple[Block, Program], Call] = {}

    def rank(self, block: Block) -> tuple[float, ...]:
        """Its blocks come just before the one that it returns to."""
        return *self.back.rank[:-1], self.back.rank[-1] - 0.5, self.order[block]

    def live(self, block: Block) -> list[str]:
        return self.carried + sorted(self.prefix + name for name in block.live)

    def line(self, at: Any) -> str:
        return place(self.program.code.co_filename, at.line if isinstance(at, Block) else at.lineno)

    def run(self, block: Block, given: tuple[Any, ...] = ()) -> Run:
        found: Run | None = self._nodes.get((block, given))
        if found is None:
            found = self._nodes[block, given] = (RunWithMemos if self.machine.plan.caches else Run)(self, block, given)
        return found

    def node(self, block: Block) -> Node:
        """Where an exit to a block leads: to its region, if it is the first of one."""
        found: Node | None = self._nodes.get(block)
        if found is None:
            inside = [each for each in self.program.blocks if block in each.regions]
            first = self.run(block)
            found = self._nodes[block] = self.machine.region(first, (self, block), inside) if inside else first
        return found

    @cached_property
    def entry(self) -> Node:
        first = self.node(self.program.entry)
        return self.machine.region(first, self, self.program.blocks) if self.depth else first

    def catcher(self, block: Block) -> Run | None:
        """Where an error in a block leads."""
        return self.run(block.handler) if block.handler else self.callers_catcher

    def raising(self, block: Block, changed: dict[str, Any], error: BaseException) -> Node:
        catcher: Any = self.catcher(block)
        if not catcher or isinstance(error, Halt | PeekError | Replan):
            raise error
        if _may_come_late(error):
            if may_be_a_stand_ins(error, self.machine.plan):
                raise error
            self.machine.plan.restart_with(hands_on_errors=False)
        catcher.block.note(error)
        changed[catcher.receives] = error
        return cast(Node, catcher)

    def calling(self, after: Block, changed: dict[str, Any], function: Any, arguments: Any, keywords: Any) -> Node:
        """Where a call leads: into the function, or else past it."""
        machine = self.machine
        entered = machine.programs.entered(function, arguments, keywords)
        if entered is None:
            try:
                changed[self.run(after).receives] = function(*arguments, **keywords)
            except BaseException as error:
                return self.raising(after, changed, error)
            return self.run(after)
        program, variables = entered
        callee = self._callees.get((after, program))
        if callee is None:
            callee = self._callees[after, program] = self._resumed(after, program) or Call(
                machine, program, self.run(after)
            )
            if callee.depth > _DEEPEST:
                why = f"calls itself over {_DEEPEST} deep. Write that as a loop, with a cap on any total that grows"
                machine.plan.run_way_by_way(program.code, why)
        for name, value in program.narrowed(variables).items():
            changed[callee.prefix + name] = value
        return callee.entry if callee.depth > self.depth else callee.run(program.entry)

    def _resumed(self, after: Block, program: Program) -> "Call | None":
        """The earlier call of the same function that this one may replace, as all between only return its result."""
        call: Call | None = self
        while call and after.only_returns:
            if call.program is program:
                call.run(program.entry).is_a_head = True
                return call
            after, call = getattr(call.back, "block", after), call.back.call
        return None


class Machine:
    """The nodes of one plan.

    `region` makes the node of a region, and `look_outside` changes the plan if anything outside the state has changed.
    `carried` are the variables of the round as a whole.
    """

    def __init__(
        self, programs: Programs, carried: list[str], region: Callable[..., Node], look_outside: Callable[[], None]
    ) -> None:
        self.plan, self.programs, self.carried = programs.plan, programs, carried
        self.region, self.look_outside = region, look_outside
        self.nodes: dict[Hashable, Node] = {}
        self.joined: dict[Join, tuple[tuple[str, ...], frozenset[str]]] = {}  # the variables that it sets, and keeps
        self.left_of = cache(self._left_of)
        self.has_chosen, self.may_rest = False, not (WORLD in carried or BEGAN in carried)
        self.must_look: Callable[[], bool] = bool  # whether the next run may undo what this one has changed outside
        # The memos that are emptied before each run, since their values may depend on more than their keys.
        self.doubted = [each for each in self.plan.caches if not self.plan.vocabulary.may_keep_its_values(each.name)]
        self.forget: Callable[[Hashable, list[Any]], None] | None = None  # is given all that a block could reach
        self.reaches_the_world: Callable[[Place, int], bool] | None = None  # if that can be told
        self.law_by_fields: Callable[[Node, Place], Law | None] | None = None  # if their reading can be noticed
        self.latest_state: Any = None  # of those whose rounds have been begun
        self._first: Call | None = None
        self.finish = Node(self, (), (1,), [*carried, STATE])

    def entering(self, play: Any, variables: dict[str, Any]) -> Node:
        """Begin a round, whose variables so far are those of the `finish`. They gain those of the function."""
        arguments = variables.pop(STATE), self.plan.dice
        program, own = self.programs.entered(play, arguments, {}) or self.programs.whole(play, *arguments)
        self._first = self._first or Call(self, program, self.finish)
        variables.update((self._first.prefix + name, value) for name, value in own.items())
        return self._first.entry

    def gain(self, then: Node, points: Points, rounds: int) -> Node:
        return self.nodes.get((then, points, rounds)) or Gain(then, points, rounds)

    def _left_of(self, shared: Copied, kept: frozenset[str]) -> tuple[tuple[str, ...], list[Any]]:
        """Those of the variables that share objects which are kept, and those frozen without the others."""
        left = {name: value for name, value in zip(shared.names, shared.thawed(False), strict=True) if name in kept}
        return tuple(left), self.plan.values.variables(tuple(left), list(left.values()))

    def read_world(self) -> list[list[Any]]:
        return [watch.read() for watch in self.plan.world]

    def write_world(self, contents: list[list[Any]]) -> None:
        for watch, own in zip(self.plan.world, contents, strict=True):
            watch.put(own)

    def note(self, changed: dict[str, Any]) -> None:
        """Set the variables of the round as a whole, after a block."""
        source = self.plan.dice._source
        if WORLD in changed:
            changed[WORLD] = self.read_world()
        if SHOWN in changed:
            changed[SHOWN] = (*changed[SHOWN], *(source.shown or ()))
        if COUNTED in changed:
            changed[COUNTED] = source.counted
        changed.update(
            (name, 1) for name, is_so in ((ROLLED, source.has_rolled), (UNTIMED, source.is_untimed)) if is_so
        )

    def frozen(self, node: Node, names: Sequence[str], values: Sequence[Any]) -> list[Any]:
        """A function that keeps something which cannot be copied is from then on run way by way."""
        try:
            return self.plan.values.variables(names, values)
        except CannotFreezeError as error:
            what, name = error.args
            call: Call | None = node.call
            while call and not name.startswith(call.prefix):
                call = call.back.call
            if call and call.program.code not in self.plan.opaque:
                why = f"keeps {what} as it rolls, which cannot be copied. Keep a list or a number instead"
                self.plan.run_way_by_way(call.program.code, why)
            raise InputError(
                f"The game keeps {what}, which cannot be copied. Keep a list or a number instead."
            ) from None


def _may_come_late(error: BaseException) -> bool:
    """Whether Python might have raised it before some luck that the blocks have put first, or as another error."""
    is_in_unpacking = type(error) is ValueError and any(type(each) is str and "unpack" in each for each in error.args)
    return is_in_unpacking or isinstance(error, AttributeError | NameError | StopIteration | TypeError)


def not_a_state(result: object) -> InputError:
    return InputError(
        f"The round returned {'None' if result is None else quoted(result)}. Every way through it must return an End "
        "or the next state. Chance and Choice are for `step`."
    )
