"""A block is a piece of a function that is run in one go. It takes the live variables that it touches, and gives back
its exit and those that it may have set. A variable is *live* where its value may yet be read."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from types import CodeType, TracebackType
from typing import Any

from .recipes import UNBOUND
from .source import bindings, compiled, expression, last_name, own_nodes, reads, statements
from .values import is_plain

_FIXED = frozenset({"dice", "self"})  # the variables that are mostly the same everywhere


@dataclass(eq=False)
class Block:
    regions: tuple["Block", ...]  # each is known by its first block
    handler: "Handler | None" = None  # to which its errors lead
    receives: str = ""  # the variable that takes the result of the call before it, or the value of another exit
    body: list[Any] = field(default_factory=list)
    line: int = 0
    may_return: bool = False  # whether play may come here again with the same values
    only_returns: bool = False  # whether it does nothing but return what it receives
    takes: bool = False  # whether it takes the next item of a `for`
    asks: bool = False  # whether it begins with a request to the dice
    exits: list["Exit"] = field(default_factory=list)
    live: set[str] = field(default_factory=set)
    stored: set[str] = field(default_factory=set)
    touched: set[str] = field(default_factory=set)


@dataclass(eq=False)
class Handler(Block):
    """It receives an error. A copy of that has no traceback, by which the game's line is told if nothing catches it."""

    tracebacks: dict[Any, TracebackType | None] = field(default_factory=dict)

    def note(self, error: BaseException) -> None:
        self.tracebacks.setdefault(_known_by(error), error.__traceback__)

    def as_raised(self, error: BaseException) -> BaseException:
        return error.with_traceback(self.tracebacks.get(_known_by(error)))


def _known_by(error: BaseException) -> Any:
    return type(error), is_plain(error.args) and error.args


class Exit(ast.Return):
    """Leads to `target` or, with none, out of the function. Its `value` is handed on, or is a call to make."""

    def __init__(self, target: Block | None, value: ast.expr | None, at: ast.AST, is_a_call: bool = False) -> None:
        super().__init__(value)
        ast.copy_location(self, at)
        self.target, self.is_a_call = target, is_a_call
        self.names: list[str] = []  # the variables that it gives back


def find_live_variables(blocks: Sequence[Block], variables: set[str], cells: set[str], kept: set[str]) -> None:
    """A variable that is a cell is only ever read, and those that are `kept` are live throughout."""
    for block in blocks:
        block.exits = [node for node in own_nodes(block.body) if isinstance(node, Exit)]
        for way_out in block.exits:
            while (target := way_out.target) and _only_leads_on(target):
                way_out.target = target.body[0].target
        first = block.body[0]
        hands_it_on = isinstance(first, Exit) and getattr(first.value, "id", None) == block.receives
        block.only_returns = hands_it_on and not block.handler
        bound = bindings(block.body) & variables
        block.stored, block.touched = bound - cells, bound | variables & set[str]().union(*map(reads, block.body))
    before = None
    while before != (before := [block.live for block in blocks]):
        for block in reversed(blocks):
            onward = [way_out.target.live for way_out in block.exits if way_out.target]
            block.live = variables & _live(block.body, set()) | cells & block.touched.union(*onward) | kept
            if handler := block.handler:  # an error may come before anything is assigned
                block.live |= handler.live - {handler.receives}


def split_where_ways_may_meet(blocks: list[Block], variables: set[str]) -> None:
    """Cut a block after a statement that is the last to read one of its inputs, if the rest needs others.

    The first part is then remembered by fewer variables, and the second by what is left of them.
    """
    for place, block in enumerate(blocks):  # the list grows
        inputs, used = block.live & variables - _FIXED, set[str]()
        for index, node in enumerate(block.body[:-1] if not (block.may_return or block.takes) else (), 1):
            used |= reads(node) & inputs
            rest = block.body[index:]
            live, needed = _live(rest, set()), inputs.intersection(set().union(*map(reads, rest)))
            value = getattr(node, "value", None)  # a pool is better boiled down at once than kept
            is_a_renaming = isinstance(value, ast.Name) and not isinstance(node, ast.AugAssign)
            is_too_soon = is_a_renaming or last_name(getattr(value, "func", node)) in ("pool", "draw")
            if used - (needed if inputs <= block.touched else live) and needed - used and not is_too_soon:
                later = Block(block.regions, block.handler, body=rest, line=rest[0].lineno, live=live & variables)
                block.body[index:] = [Exit(later, None, node)]
                blocks.insert(place + 1, later)
                break


def split_off_arms(blocks: list[Block], variables: set[str]) -> None:
    """Give each arm of an `if` a block of its own, where it tests only a roll in a block that reads every variable.

    Such a block would be run for each face in each state. Each arm is remembered by fewer variables. A roll is what
    the block asks for, or is the last to read.
    """
    for block in [block for block in blocks if not (block.takes or block.may_return)]:
        inputs = block.live & variables - _FIXED
        at = next((at for at, node in enumerate(block.body) if isinstance(node, ast.If)), None)
        if at is None or len(inputs) < 2 or not inputs <= block.touched:
            continue
        read = reads(block.body[at].test).union(*map(reads, block.body[:at]))
        later = set[str]().union(*(way_out.target.live for way_out in block.exits if way_out.target))
        is_a_roll = inputs.isdisjoint(read) if block.asks else inputs - read and later.isdisjoint(inputs & read)
        if is_a_roll and (rest := block.body[at + 1 :]):  # a loop's own test has none
            after = Block(block.regions, block.handler, body=rest, line=rest[0].lineno)
            block.body[at + 1 :] = [Exit(after, None, block.body[at])]
            place = blocks.index(block) + 1
            blocks[place:place] = *_arms(block.body[at], after, inputs - read), after


def _arms(node: ast.If, after: Block, unread: set[str]) -> Iterator[Block]:
    for body in node.body, node.orelse:
        if len(body) == 1 and isinstance(body[0], ast.If) and unread.isdisjoint(reads(body[0].test)):
            yield from _arms(body[0], after, unread)
        elif not all(unread.isdisjoint(reads(each)) for each in body):
            arm = Block(after.regions, after.handler, body=[*body, Exit(after, None, body[-1])], line=body[0].lineno)
            yield arm
            body[:] = [Exit(arm, None, body[0])]


def _only_leads_on(block: Block) -> bool:
    first = block.body[0]
    has_a_part = block.receives or block.may_return or block in block.regions
    return not has_a_part and isinstance(first, Exit) and first.target is not None and first.value is None


def _live(body: list[Any], live: set[str]) -> set[str]:
    """What is live before some statements, given what is after them."""
    for node in reversed(body):
        if isinstance(node, Exit):
            live = reads(node) | (node.target.live - {node.target.receives} if node.target else set())
        elif isinstance(node, ast.Assign):
            live = live - bindings(node.targets) | reads(node)
        elif isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom):
            live = live - bindings([node]) | reads(node)
        elif isinstance(node, ast.If):
            live = _live(node.body, live) | _live(node.orelse, live) | reads(node.test)
        elif isinstance(node, ast.For):
            within = _live(node.body, live) - bindings([node.target]) | reads(node.target)
            live = live | within | reads(node.iter) | _live(node.orelse, live)
        elif isinstance(node, ast.While):
            live = live | _live(node.body, live) | reads(node.test) | _live(node.orelse, live)
        elif isinstance(node, ast.Try) and not node.finalbody:
            caught = (_live(each.body, live) - {each.name} | reads(each.type or ast.Pass()) for each in node.handlers)
            live = _live(node.body + node.orelse, live).union(*caught)
        elif isinstance(node, ast.Raise):  # all that is live where it is caught is counted there
            live = reads(node)
        elif isinstance(node, ast.Break | ast.Continue):  # all that is live around its loop is counted there
            live = set()
        else:
            exits = (each for each in own_nodes([node]) if isinstance(each, Exit))
            live = live.union(reads(node), *(_live([each], live) for each in exits))
    return live


def compiled_block(block: Block, like: CodeType, cells: set[str], unbound: set[str], shared: list[str]) -> CodeType:
    """`unbound` are the variables that may have no value, and `shared` those that the function declares global."""
    inputs, at = sorted(block.touched & block.live - cells), block.body[0]
    for number, way_out in enumerate(block.exits):
        target = way_out.target
        way_out.names = sorted(block.stored & target.live - {target.receives}) if target else []
        found = (f"LOCALS().get({name!r}, UNBOUND)" if name in unbound else name for name in way_out.names)
        parts = {"PAYLOAD": way_out.value or ast.Constant(None), "LOCALS": locals, "UNBOUND": UNBOUND}
        way_out.value = expression(f"{number}, PAYLOAD, [{', '.join(found)}]", way_out, **parts)
    lines = [f"global {name}" for name in shared] + [f"nonlocal {name}" for name in sorted(cells & block.touched)]
    lines += [f"if IS_UNBOUND({name}): del {name}" for name in inputs if name in unbound]
    opening = statements("\n".join(lines), at, IS_UNBOUND=_is_unbound)
    return compiled(like, inputs, opening + block.body, sorted(cells & block.touched))


def _is_unbound(value: object) -> bool:
    return value is UNBOUND
