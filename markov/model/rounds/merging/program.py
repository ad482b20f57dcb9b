"""Cuts a function into blocks at the statements that use the dice, and finds the variables that are live at each."""

import ast
import builtins
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, field
from functools import cache, cached_property
from types import CodeType, FunctionType
from typing import Any, NamedTuple, cast

from .rewriting import DICE, FOLD_NAMES, HIDDEN, Rewriter, with_repeats_as_a_loop
from .source import UnmergeableError, bindings, own_nodes, parameters, parsed_at, reads, source_file

LENT = "_mk_lent"  # the first variable: the caller's objects that the function may change
CELLS = "_mk_cells"  # the second: the cells of outer variables that are declared `nonlocal`
REST_OF_LOOP = "_mk_rest_"  # with its line and column: what a `for` has still to go through
_SEES_ITS_FRAME = {"locals", "vars", "dir", "eval", "exec"}


@dataclass(eq=False)
class Node:
    """A block or a loop. The variables that it does not touch are carried past it."""

    program: "Program" = field(repr=False)
    line: int
    loops: tuple["Loop", ...] = field(repr=False)  # those around it, the innermost first
    touched: set[str] = field(default_factory=set)
    order: int = 0  # play goes from higher to lower, but for a loop that goes round again

    def __deepcopy__(self, _memo: object) -> "Node":
        return self  # it means the same to every game

    @property
    def first(self) -> "Block":
        """The block with which it begins."""
        return self.head if isinstance(self, Loop) else cast(Block, self)

    @cached_property
    def touched_part(self) -> Callable[..., tuple[Any, ...]] | None:
        """Blanks the variables that it leaves alone. None if it touches all that are live."""
        if self.first.live <= self.touched:
            return None
        return _picker("before" if name in self.touched else None for name in self.program.variables)

    @cache  # noqa: B019 (programs are kept anyway)
    def rejoin(self, target: "Block") -> Callable[..., tuple[Any, ...]]:
        """Puts the variables that were carried past it together with those that it gave, for the next block.

        They are aliased if those that it gave are.
        """
        sources = {name: "after" if name in self.touched else "before" for name in target.live}
        return _picker(map(sources.get, self.program.variables), "type(after)")


def _picker(sources: Iterable[str | None], kind: str = "") -> Callable[..., tuple[Any, ...]]:
    """Takes each variable from one of two tuples. A function compiled for the purpose is far faster than a loop."""
    parts = (f"{source}[{index}]" if source else "None" for index, source in enumerate(sources))
    picker: Callable[..., tuple[Any, ...]] = eval(f"lambda before, after=None: {kind}(({', '.join(parts)},))")
    return picker


@dataclass(eq=False)
class Block(Node):
    """Statements that are run as one. Each way through them returns, or goes to another block."""

    body: list[Any] = field(default_factory=list, repr=False)
    live: set[str] = field(default_factory=set)  # the variables whose values may yet be needed, as it begins
    may_end: bool = False  # whether the function may go on to return an `End`
    waiting: "Block | None" = field(default=None, repr=False)  # its twin for while its helper is under way


@dataclass(eq=False)
class Loop(Node):
    is_while: bool = False
    is_left_to_the_engine: bool = False  # since its cycles are too large to solve here

    @cached_property
    def head(self) -> Block:
        return Block(self.program, self.line, (self, *self.loops))

    @cached_property
    def blocks(self) -> set[Block]:
        return {block for block in self.program.blocks if self in block.loops}


class Goto(ast.stmt):
    """Stands for the jump to a block until the block's live variables are known."""

    _fields = ()
    block: Block


class _Exits(NamedTuple):
    """Where `break` and `continue` lead, and the loops that a statement lies in."""

    loops: tuple[Loop, ...] = ()
    after: Block | None = None


class Program:
    """One function as blocks. Its parameters that are the dice or the game itself are `fixed`, and no variables.

    It is cut `as_bag` for a caller that never looks at the order of what it returns.
    """

    def __init__(self, function: FunctionType, tree: ast.FunctionDef, fixed: dict[str, str], as_bag: bool) -> None:
        self.function, self.file, self.fixed = function, function.__code__.co_filename, fixed
        tree = deepcopy(tree)
        self._require_understood(tree)
        self.tree, self.obstacle = deepcopy(tree), ""  # why it turned out that it must be run whole
        tree.body = with_repeats_as_a_loop(tree)
        bound = Counter([*parameters(tree), *bindings(tree.body)])
        self.cells = [
            name for name in function.__code__.co_freevars if name in source_file(function.__code__).nonlocals
        ]
        with_attributes = {ast.unparse(node.value) for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
        self.helpers = {n: each for n, each in _definitions(tree) if bound[n] == 1 and n not in with_attributes}
        self._lucky = self._lucky_names(tree, {name for name, role in fixed.items() if role == DICE})
        hidden = {*bound, *function.__code__.co_freevars}
        standard = {name for name in FOLD_NAMES - hidden if self._is_standard(name)}
        rewriter = Rewriter(tree, self._lucky, standard, as_bag)
        body = cast(ast.Module, rewriter.visit(ast.Module(list(tree.body), []))).body
        self.helpers |= {each.name: each for each in rewriter.folds}
        self.blocks: list[Block] = []
        self._names = hidden - {*fixed, *self.helpers, *self.cells}
        self.entry = self._cut(self._lowered(body, parsed_at("return None", tree.body[-1]), _Exits()), _Exits(), tree)
        self.variables = [LENT, CELLS, *sorted(self._names)]
        self.in_order = [name for name in (*function.__code__.co_freevars, *bound) if name in self._names]
        self.own_codes: set[CodeType] = set()  # of its nested functions, whose cells do not outlive a block
        self._analyse()
        self._join_needless_cuts()
        self._analyse()  # blocks share statements, so others may have grown too

    def _require_understood(self, tree: ast.FunctionDef) -> None:
        sees_its_frame = _SEES_ITS_FRAME - {*parameters(tree), *bindings(tree.body)}
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                raise UnmergeableError(f"`{tree.name}` defines a class")
            name = getattr(node, "id", None) or getattr(node, "attr", "")
            is_mangled = name.startswith("__") and not name.endswith("__")
            if is_mangled or getattr(node, "id", None) in sees_its_frame or isinstance(node, ast.Global):
                raise UnmergeableError(f"`{tree.name}` uses `{name or 'global'}`")
        for node in own_nodes(tree.body):
            if isinstance(node, ast.Yield | ast.YieldFrom):
                raise UnmergeableError(f"`{tree.name}` is a generator")
            if isinstance(node, ast.Call) and ast.unparse(node) == "super()":  # a block is no method
                node.args = parsed_at(f"__class__, {parameters(tree)[0]}", node)[0].value.elts

    def _is_standard(self, name: str) -> bool:
        return self.function.__globals__.get(name, vars(builtins).get(name)) is vars(builtins).get(name, Counter)

    def _lucky_names(self, tree: ast.FunctionDef, lucky: set[str]) -> set[str]:
        """The dice, other names for them or their methods, and the functions that use any of those."""
        cells = zip(self.function.__code__.co_freevars, self.function.__closure__ or (), strict=True)
        lucky |= {name for name, cell in cells if getattr(_content(cell), "__closure__", None) and name != "__class__"}
        for node in own_nodes(tree.body):
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Name | ast.Attribute):
                lucky |= set(bindings(node.targets)) if reads(node.value) & lucky else set()
        for _ in self.helpers:
            lucky |= {name for name, helper in self.helpers.items() if reads(helper) & lucky}
        return lucky

    # Cutting. Statements are taken from the last to the first, so `then` is always the code that follows.

    def _is_lucky(self, node: ast.AST) -> bool:
        return bool(reads(node) & {DICE, *self._lucky})

    def _cut(self, code: list[Any], exits: _Exits, place: Any) -> Block:
        if isinstance(code[0], Goto):
            return code[0].block
        block = Block(self, place.lineno, exits.loops, body=code)
        if _is_a_plain_call(code[0]):  # once it has begun, the arguments are dead unless something else needs them
            waiting = copy(code[0])
            waiting.value = parsed_at(f"{DICE}.call(False, None)", code[0])[0].value
            block.waiting = self._numbered(Block(self, place.lineno, exits.loops, body=[waiting, *code[1:]]))
        return self._numbered(block)

    def _numbered(self, block: Block) -> Block:
        block.order = len(self.blocks)
        self.blocks.append(block)
        return block

    def _jump(self, code: list[Any], exits: _Exits) -> list[Any]:
        return [_goto(self._cut(code, exits, code[0]), code[0])]

    def _lowered(self, statements: Sequence[Any], then: list[Any], exits: _Exits) -> list[Any]:
        statements = [part for each in statements if not self._is_declaration(each) for part in self._apart(each)]
        meetings = self._meetings(statements)
        for index, statement in reversed(list(enumerate(statements))):
            if index in meetings:
                then = self._jump(then, exits)
            then = self._lowered_one(statement, then, exits)
        return then

    def _apart(self, statement: Any) -> list[Any]:
        """A tuple or a sum of several rolls is worked out a part at a time, in Python's own order."""
        whole = statement.value if isinstance(statement, ast.Assign | ast.Return) else None
        parts = [whole.left, whole.right] if isinstance(whole, ast.BinOp) else getattr(whole, "elts", [])
        if sum(map(self._is_lucky, parts)) < 2 or any(isinstance(part, ast.Starred) for part in parts):
            return [statement]
        found, names = [], []
        for part in parts:
            self._names.add(name := f"{HIDDEN}part_{len(self._names)}")
            assignment, use = parsed_at(f"{name} = _\n{name}", part)
            assignment.value = part
            found += self._apart(assignment)
            names.append(use.value)
        vars(whole).update({"left": names[0], "right": names[1]} if isinstance(whole, ast.BinOp) else {"elts": names})
        return [*found, statement]

    def _is_declaration(self, statement: ast.stmt) -> bool:
        """Each block defines anew the nested functions that it uses, so that they see its variables."""
        is_helper = isinstance(statement, ast.FunctionDef | ast.Assign) and statement in self.helpers.values()
        return is_helper or isinstance(statement, ast.Nonlocal)

    def _meetings(self, statements: Sequence[Any]) -> set[int]:
        """The statements after which ways may meet: each that uses the dice, or the last that reads a bare roll.

        Those that use the dice begin a block in any case.
        """
        found = set()
        for index, statement in enumerate(statements):
            is_cut = isinstance(statement, ast.If | ast.Match) or self._is_a_loop_to_cut(statement)
            if self._is_lucky(statement) and not is_cut:
                is_bare = isinstance(statement, ast.Assign) and _is_request(statement.value, {DICE, *self._lucky})
                rolled = set(bindings([statement])) if is_bare else set()
                found.add(max(i for i, each in enumerate(statements) if i == index or reads(each) & rolled))
        return found

    def _lowered_one(self, statement: Any, then: list[Any], exits: _Exits) -> list[Any]:
        if isinstance(statement, ast.Break | ast.Continue):
            assert exits.after
            return [_goto(exits.after if isinstance(statement, ast.Break) else exits.loops[0].head, statement)]
        if not (self._is_lucky(statement) or _jumps(statement)):
            return [statement, *then]
        if isinstance(statement, ast.If):
            then = (
                self._jump(then, exits) if _falls_through(statement.body) and _falls_through(statement.orelse) else then
            )
            arms = (self._lowered(arm, then, exits) for arm in (statement.body, statement.orelse))
            code = [ast.copy_location(ast.If(statement.test, *arms), statement)]
            return self._jump(code, exits) if self._is_lucky(statement.test) else code
        if isinstance(statement, ast.Match):
            then = self._jump(then, exits)
            for case in statement.cases:
                case.body = self._lowered(case.body, then, exits)
        elif self._is_a_loop_to_cut(statement):
            return self._loop(statement, then, exits)
        return self._jump([statement, *then], exits)

    def _is_a_loop_to_cut(self, statement: Any) -> bool:
        """Whether it uses the dice again each time round, or leaves an outer loop, and may be taken apart."""
        if not isinstance(statement, ast.For | ast.While) or any(map(_jumps_from_a_handler, statement.body)):
            return False
        repeated = [statement] if isinstance(statement, ast.While) else statement.body
        return any(map(self._is_lucky, repeated)) or _jumps(statement)

    def _loop(self, statement: ast.For | ast.While, then: list[Any], exits: _Exits) -> list[Any]:
        after = self._cut(then, exits, then[0])
        otherwise = self._jump(self._lowered(statement.orelse, [_goto(after, statement)], exits), exits)
        loop = Loop(self, statement.lineno, exits.loops, is_while=isinstance(statement, ast.While))
        enter = [_goto(loop.head, statement)]
        body = self._lowered(statement.body, enter, _Exits(loop.head.loops, after))
        if isinstance(statement, ast.While):
            is_endless = isinstance(statement.test, ast.Constant) and statement.test.value
            loop.head.body = (
                body if is_endless else [ast.copy_location(ast.If(statement.test, body, otherwise), statement)]
            )
        else:
            rest = f"{REST_OF_LOOP}{statement.lineno}_{statement.col_offset}"
            self._names |= {rest, "_mk_next"}
            text = (
                f"{rest} = {DICE}.items(_)\n_mk_next, {rest} = {DICE}.next_item({rest})\nif _mk_next: _ = _mk_next[0]"
            )
            begin, take, test = parsed_at(text, statement)
            begin.value.args, test.body[0].targets = [statement.iter], [statement.target]
            test.body, test.orelse = test.body + body, otherwise
            loop.head.body, enter = [take, test], [begin, *enter]
        loop.order = self._numbered(loop.head).order
        if isinstance(statement, ast.For) and self._is_lucky(statement.iter):
            return self._jump(enter, exits)
        return enter

    # Liveness

    def needs(self, node: ast.AST) -> set[str]:
        """The names that a node reads, itself or through nested functions."""
        found = reads(node)
        while more := {name for each in found & self.helpers.keys() for name in reads(self.helpers[each])} - found:
            found |= more
        return found

    def _live_before(self, statements: Sequence[Any], live: set[str]) -> set[str]:
        for each in reversed(statements):
            if isinstance(each, Goto):
                live = each.block.live
            elif isinstance(each, ast.Return):
                live = self.needs(each)
            elif isinstance(each, ast.Assign | ast.AnnAssign) and each.value:
                targets = each.targets if isinstance(each, ast.Assign) else [each.target]
                live = live - _surely_bound(targets) | self.needs(each)
            elif isinstance(each, ast.If):
                arms = self._live_before(each.body, live) | self._live_before(each.orelse, live)
                live = arms - _named_first(each.test) | self.needs(each.test) - _named_first(each.test, unread=True)
            elif isinstance(each, ast.For) and not each.orelse:
                inside = self._live_before(each.body, set()) - _surely_bound([each.target])
                live = live | inside | self.needs(each.iter) | self.needs(each.target)
            else:
                live = live.union(self.needs(each), *(goto.block.live for goto in gotos([each])))
        return live

    def _analyse(self) -> None:
        always, variables, is_settled = {LENT, CELLS}, set(self.variables), False
        while not is_settled:
            is_settled = True
            for block in self.blocks:
                live = self._live_before(block.body, set()) & variables | always
                may_end = any(map(_may_be_an_end, own_nodes(block.body))) or any(
                    goto.block.may_end for goto in gotos(block.body)
                )
                is_settled &= (live, may_end) == (block.live, block.may_end)
                block.live, block.may_end = live, may_end
        for block in self.blocks:
            touched = always.union(bindings(block.body), *map(self.needs, block.body)) & variables
            for node in block, *block.loops:
                node.touched |= touched

    def _join_needless_cuts(self) -> None:
        """Copy a block with no dice and no jump into one that touches all its variables anyway, which saves a stop."""
        for block in self.blocks:
            for parent in [ast.Module(block.body, []), *own_nodes(block.body)]:
                for code in getattr(parent, "body", None), getattr(parent, "orelse", None):
                    last = code[-1].block if isinstance(code, list) and code and isinstance(code[-1], Goto) else None
                    is_an_ending = last and not gotos(last.body) and not any(map(self._is_lucky, last.body))
                    if code and last and is_an_ending and last.touched <= block.touched:
                        code[-1:] = last.body


def gotos(statements: Iterable[ast.AST]) -> list[Goto]:
    return [node for node in own_nodes(statements) if isinstance(node, Goto)]


def _goto(block: Block, place: ast.AST) -> Goto:
    goto = ast.copy_location(Goto(), place)
    goto.block = block
    return goto


def _content(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # not yet set
        return None


def _definitions(tree: ast.FunctionDef) -> Iterable[tuple[str, Any]]:
    """The nested functions that mean the same wherever they are defined, by name."""
    for node in own_nodes(tree.body):
        is_named_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda) and len(node.targets) == 1
        function: Any = getattr(node, "value", None) if is_named_lambda else node
        if isinstance(function, ast.FunctionDef | ast.Lambda) and not getattr(function, "decorator_list", None):
            defaults = filter(None, [*function.args.defaults, *function.args.kw_defaults])
            if all(isinstance(each, ast.Constant) for each in defaults):
                yield from ((name, node) for name in bindings([node]))


def _is_request(node: ast.expr, lucky: set[str]) -> bool:
    """Whether an expression that uses the dice gives their faces, and no more."""
    return isinstance(node, ast.ListComp) or (isinstance(node, ast.Call) and bool(reads(node.func) & lucky))


def _is_a_plain_call(statement: ast.stmt) -> bool:
    """Whether it is a helper's call and no more, with arguments that can be worked out again to no effect."""
    call = statement.value if isinstance(statement, ast.Assign | ast.Return | ast.Expr) else None
    if not (isinstance(call, ast.Call) and ast.unparse(call).startswith(f"{DICE}.call(False,")):
        return False
    return not any(isinstance(node, ast.Call | ast.NamedExpr | ast.Starred) for node in list(ast.walk(call))[1:])


def _jumps(node: ast.AST) -> bool:
    """Whether a statement has a `break` or a `continue` that leaves it."""
    if isinstance(node, ast.For | ast.While):
        return any(map(_jumps, node.orelse))
    return isinstance(node, ast.Break | ast.Continue) or any(map(_jumps, ast.iter_child_nodes(node)))


def _jumps_from_a_handler(node: ast.AST) -> bool:
    """A loop that is left from under `try` or `with` stays whole, so that `finally` comes first."""
    is_guarded = isinstance(node, ast.Try | ast.TryStar | ast.With)
    return _jumps(node) if is_guarded else any(map(_jumps_from_a_handler, ast.iter_child_nodes(node)))


def _falls_through(statements: Sequence[ast.stmt]) -> bool:
    return not (statements and isinstance(statements[-1], ast.Return | ast.Break | ast.Continue | ast.Raise))


def _surely_bound(targets: Sequence[ast.expr]) -> set[str]:
    has_names_alone = not any(isinstance(node, ast.NamedExpr) for node in own_nodes(targets))
    return set(bindings(targets)) if has_names_alone else set()


def _named_first(test: ast.expr, unread: bool = False) -> set[str]:
    """The name that a test such as `(face := dice.roll(6)) == 6` binds before all else."""
    first = test.left if isinstance(test, ast.Compare) else test
    if not isinstance(first, ast.NamedExpr):
        return set()
    return {first.target.id} - (reads(first.value) if unread else set())


def _may_be_an_end(node: ast.AST) -> bool:
    if not isinstance(node, ast.Return):
        return False
    is_a_tuple = isinstance(node.value, ast.Call) and ast.unparse(node.value.func) == "tuple"
    return not (is_a_tuple or isinstance(node.value, ast.Tuple | ast.Constant | ast.BinOp))
