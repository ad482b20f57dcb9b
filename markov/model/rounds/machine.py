"""The places in a round, and the law by which play goes on from each.

A *node* is a block in one chain of calls. A *place* is a tuple: a node, the variables that share objects, and the
frozen value of each live variable. A node's *law* depends only on the variables that it touches, and is remembered by
those. Each way out gives some new values, and a `join` that puts them together with the old.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from math import gcd, lcm
from operator import itemgetter
from types import NoneType
from typing import Any, NamedTuple, TypeAlias

from ...errors import InputError, quoted
from ...limits import tick
from ..faults import located, place
from ..inner import Points, Snapshot
from ..steps import Chance, Choice
from .blocks import Block
from .names import move_names
from .plan import Replan
from .programs import Program, Programs
from .scripts import ONE_BY_ONE, Answers, RollsOnAndOn, Script
from .values import SHARED, CannotFreezeError, Copied

Place: TypeAlias = tuple[Any, ...]
Join: TypeAlias = Callable[[Place], Place]  # is given a place with a way's new values after it

BLANK = Snapshot(None)  # a variable that is carried past, whatever its value
# The variables of the round as a whole.
STATE, WORLD, BEGAN, ROLLED, UNTIMED, SHOWN = "state", "world", "began", "rolled", "untimed", "shown"
COUNTED = "counted"

NO_STATES = NoneType, Chance, Choice
_DEEPEST = 50  # calls within calls
_WATCHFUL = 61  # what is outside the state is looked at after so many runs of a block, and then after one in so many
_MOST_NODES = 100_000
_MOST_LAWS = 300_000  # that one node remembers


class Decision(NamedTuple):
    side: Any
    moves: tuple[Any, ...]  # their names
    in_turn: bool


class Law:
    """The ways on, each with a whole weight; at a decision, one for each move. It is `sure` if nothing is asked."""

    __slots__ = ("decision", "has_rolled", "sure", "total", "ways")

    def __init__(self, ways: list[tuple[Join, Place, Any]], has_rolled: bool, decision: Decision | None = None) -> None:
        self.ways, self.has_rolled, self.decision = ways, has_rolled, decision
        self.sure = ways[0] if len(ways) == 1 and not has_rolled else None
        self.total = 1 if self.sure else sum(weight for _, _, weight in ways)

    def targets(self, here: Place) -> list[Place]:
        return [join(here + new) for join, new, _ in self.ways]


class Node:
    """This class is itself the end of the round, where play `stops`."""

    stops, receives = True, STATE
    is_a_head = rests = takes = has_chosen = False
    regions: tuple[object, ...] = ()
    call: "Call | None" = None

    def __init__(self, machine: "Machine", path: Hashable, rank: tuple[float, ...], live: Sequence[str]) -> None:
        self.machine, self.path, self.rank, self.live = machine, path, rank, tuple(live)
        self.index = {name: index for index, name in enumerate(live, 2)}
        self.laws: dict[Any, Law] = {}
        self._routes: dict[Hashable, tuple[Join, tuple[str, ...]]] = {}
        self._kept: dict[Join, frozenset[str]] = {}
        self.line, self.runs = "", 0
        self.visits, self.ways, self.met = 0, 0, set[Place]()  # by which it is judged whether folding pays
        machine.nodes[path] = self

    def touch(self, names: Iterable[str]) -> None:
        self.keyed = sorted({self.index[name] for name in (*names, WORLD, SHOWN, COUNTED) if name in self.index})
        self.key = itemgetter(1, *self.keyed)

    def law(self, here: Place) -> Law:
        found = self.laws.get(key := self.key(here))
        if found is None:
            found = self._beside_the_shared(here) if here[1] else None
            if len(self.laws) > _MOST_LAWS:
                self.laws.clear()
            found = self.laws[key] = found or self.new_law(here)
        return found

    def _beside_the_shared(self, here: Place) -> Law | None:
        """The law, if it leaves alone the variables that share objects."""
        if any(here[index] is SHARED for index in self.keyed):
            return None
        law, names = self.law((self, None, *here[2:])), here[1].names
        if any(new[1] or not self._kept[join].issuperset(names) for join, new, _ in law.ways):
            return None
        return Law([(join, (new[0], here[1], *new[2:]), w) for join, new, w in law.ways], law.has_rolled, law.decision)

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
            self._kept[join] = frozenset(target.live).difference(taken)
        return found

    def frozen(self, variables: dict[str, Any]) -> Place:
        """The place here with these variables."""
        return self, *self.machine.frozen(self, self.live, variables)

    def variables(self, here: Place, in_order: bool = False) -> dict[str, Any]:
        """Fresh copies of a place's variables."""
        found = dict(zip(self.live, here[2:], strict=True))
        found |= {name: v.thawed(in_order) for name, v in found.items() if isinstance(v, Snapshot) and name != BEGAN}
        return found | dict(zip(here[1].names, here[1].thawed(in_order), strict=True)) if here[1] else found


class Gain(Node):
    """Counts some points, or a simulator's rounds, on the way to another node."""

    def __init__(self, then: Node, points: Points, rounds: int) -> None:
        super().__init__(then.machine, (then.path, points, rounds), then.rank, then.live)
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
        self.touch(call.prefix + name for name in block.touched)

    @cached_property
    def _runner(self) -> tuple[list[str], Callable[..., Any], list[tuple[Any, list[str]]]]:
        inputs, run = self.call.runner(self.block)
        exits = [(each, [self.call.prefix + name for name in each.names]) for each in self.block.exits]
        return [self.call.prefix + name for name in inputs], run, exits

    def played(self, fixed: dict[str, Any], changed: dict[str, Any]) -> Node:
        """Run the block, and say where it leads. `changed` has the variables that may change, and gets more."""
        (inputs, run, exits), machine, call = self._runner, self.machine, self.call
        if WORLD in changed:
            machine.write_world(changed[WORLD])
        if machine.counts:
            machine.plan.dice._source.counted = changed.setdefault(COUNTED, fixed.get(COUNTED))
        number, payload, values = run(*[changed[name] if name in changed else fixed[name] for name in inputs])
        way_out, names = exits[number]
        if names:
            changed.update(zip(names, values))  # noqa: B905 (twice as fast)
        if way_out.is_a_call:
            target = call.calling(way_out.target, changed, *payload)
        elif way_out.target:
            target = call.node(way_out.target)
        else:
            target = call.back
            changed[target.receives] = payload
        if target is machine.finish and type(changed[STATE]) in NO_STATES:
            raise located(InputError(f"{call.line(way_out)}: {not_a_state(changed[STATE])}"))
        if machine.carried:
            machine.note(changed)
        return target

    def _inputs(self, here: Place) -> tuple[dict[str, Any], list[tuple[str, Copied]]]:
        """The variables that every way can share, and those of which each needs a copy."""
        fixed, copied = {}, []
        for index in self.keyed:
            if type(value := here[index]) is Copied:
                copied.append((self.live[index - 2], value))
            else:
                fixed[self.live[index - 2]] = value.value if type(value) is Snapshot else value
        return fixed, copied

    def way(self, here: Place, source: Answers, inputs: Any = None) -> tuple[Join, Place] | None:
        """Where these answers lead: nowhere yet, if they stop at a decision."""
        machine, (fixed, copied), changed = self.machine, inputs or self._inputs(here), {}
        for name, value in copied:
            changed[name] = value.thawed(False)
        if here[1]:
            changed.update(zip(here[1].names, here[1].thawed(False), strict=True))
        if SHOWN in fixed:
            changed[SHOWN], source.shown = fixed[SHOWN], []
        self.runs += 1
        try:
            target = machine.plan.dice._run(source, self.played, (fixed, changed))
        finally:
            if self.runs < _WATCHFUL or not self.runs % _WATCHFUL or machine.must_look():
                machine.look_outside()
            if machine.plan.is_stale:
                raise Replan
        if target is None:
            return None
        if (source.is_untimed or source.has_dealt) and not (
            machine.plan.is_timed_at_the_end or machine.plan.is_a_function
        ):
            machine.plan.restart_with(is_timed_at_the_end=True)
        if source.points is not None or source.time:
            target = machine.gain(target, source.points, source.time)
        names = tuple(changed)
        join, taken = self._routes.get((target, names)) or self.route(target, names)
        return join, (target, *machine.frozen(target, taken, changed))

    def _waiting(self, here: Place, answers: Sequence[Any]) -> tuple[Join, Place]:
        """The way to this same block, with more of its answers given."""
        if len(self.machine.nodes) > _MOST_NODES:
            raise located(RollsOnAndOn(f"{self.line}: Moves are asked for here again and again. {ONE_BY_ONE}"))
        target = self.call.run(self.block, tuple(answers))
        return self.route(target, ())[0], (target, here[1])

    def new_law(self, here: Place) -> Law:
        script, inputs, has_rolled = Script(self.given), self._inputs(here), False
        found: dict[tuple[Any, int], int] = {}
        while True:
            way = self.way(here, script, inputs)
            if way is None and len(script.answers) == len(self.given):
                return self._decision(here, script.halted, inputs)
            way = way or self._waiting(here, script.answers)
            if not script.is_used:
                return Law([(*way, 1)], False)
            has_rolled |= script.has_rolled
            found[way, script.out_of] = found.get((way, script.out_of), 0) + script.weight
            if not script.move_on():
                break
        common = lcm(*{out_of for _, out_of in found})
        weights: dict[Any, int] = {}
        for (way, out_of), weight in found.items():
            weights[way] = weights.get(way, 0) + weight * (common // out_of)
        divisor = gcd(*weights.values())
        return Law([(join, new, weight // divisor) for (join, new), weight in weights.items()], has_rolled)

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
        return Law(ways, has_rolled, Decision(asked.side, move_names(asked, self.machine.plan.values), asked.in_turn))


class Call:
    """A function's blocks at one place that calls it, with the caller's live variables around them."""

    def __init__(self, machine: "Machine", program: Program, back: Node) -> None:
        self.machine, self.program, self.back = machine, program, back
        self.path = back.path, program.code.co_firstlineno, program.code.co_name
        self.depth: int = back.call.depth + 1 if back.call else 0
        self.prefix, self.regions, self.runner = f"{self.depth}.", (*back.regions, self), program.runner
        self.order = {block: order for order, block in enumerate(program.blocks)}
        self._carried = [name for name in back.live if name != back.receives]
        self._nodes: dict[Hashable, Any] = {}
        self._callees: dict[tuple[Block, Program], Call] = {}

    def rank(self, block: Block) -> tuple[float, ...]:
        """Its blocks come just before the one that it returns to."""
        return *self.back.rank[:-1], self.back.rank[-1] - 0.5, self.order[block]

    def live(self, block: Block) -> list[str]:
        return self._carried + sorted(self.prefix + name for name in block.live)

    def line(self, at: Any) -> str:
        return place(self.program.code.co_filename, at.line if isinstance(at, Block) else at.lineno)

    def run(self, block: Block, given: tuple[Any, ...] = ()) -> Run:
        found: Run = self._nodes.get((block, given)) or self._nodes.setdefault((block, given), Run(self, block, given))
        return found

    def node(self, block: Block) -> Node:
        """Where an exit to a block leads: to its region, if it is the first of one."""
        found: Node | None = self._nodes.get(block)
        if found is None:
            inside = [each for each in self.program.blocks if block in each.regions]
            found = self._nodes[block] = (
                self._region(self.run(block), (self, block), inside) if inside else self.run(block)
            )
        return found

    def _region(self, first: Node, region: object, blocks: list[Block]) -> Node:
        return self.machine.region(first, region, {self.prefix + name for each in blocks for name in each.touched})

    @cached_property
    def entry(self) -> Node:
        first = self.node(self.program.entry)
        return self._region(first, self, self.program.blocks) if self.depth else first

    def calling(self, after: Block, changed: dict[str, Any], function: Any, arguments: Any, keywords: Any) -> Node:
        """Where a call leads: into the function, or else past it."""
        machine = self.machine
        entered = machine.programs.entered(function, arguments, keywords)
        if entered is None:
            changed[self.run(after).receives] = function(*arguments, **keywords)
            return self.run(after)
        program, variables = entered
        callee = self._callees.get((after, program))
        if callee is None:
            callee = self._callees[after, program] = self._resumed(after, program) or Call(
                machine, program, self.run(after)
            )
            if callee.depth > _DEEPEST:
                machine.plan.restart_with(opaque=machine.plan.opaque | {program.code})
        changed.update((callee.prefix + name, value) for name, value in program.narrowed(variables).items())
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
        self.has_chosen, self.may_rest = False, not (WORLD in carried or BEGAN in carried)
        self.counts = COUNTED in carried
        self.must_look: Callable[[], bool] = bool  # whether the next run may undo what this one has changed outside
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
        return self.nodes.get((then.path, points, rounds)) or Gain(then, points, rounds)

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
        if self.counts:
            changed[COUNTED] = source.counted
        changed.update(
            (name, 1) for name, is_so in ((ROLLED, source.has_rolled), (UNTIMED, source.is_untimed)) if is_so
        )

    def frozen(self, node: Node, names: Sequence[str], variables: dict[str, Any]) -> list[Any]:
        """A function that keeps something which cannot be copied is from then on run way by way."""
        try:
            return self.plan.values.variables(names, list(map(variables.__getitem__, names)))
        except CannotFreezeError as error:
            what, name = error.args
            call: Call | None = node.call
            while call and not name.startswith(call.prefix):
                call = call.back.call
            if call and call.program.code not in self.plan.opaque:
                self.plan.restart_with(opaque=self.plan.opaque | {call.program.code})
            raise InputError(
                f"The game keeps {what}, which cannot be copied. Keep a list or a number instead."
            ) from None


def not_a_state(result: object) -> InputError:
    return InputError(
        f"The round returned {'None' if result is None else quoted(result)}. Every way through it must return an End "
        "or the next state. Chance and Choice are for `step`."
    )
