"""The game's functions as they are run here: lowered to blocks if they use luck, and otherwise fit to take bags."""

import ast
from collections import namedtuple
from collections.abc import Callable
from functools import cache, partial
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR, unwrap
from types import CellType, CodeType, FunctionType, MethodType, SimpleNamespace
from typing import Any

from .blocks import Block, Exit, compiled_block, find_live_variables, split_off_arms, split_where_ways_may_meet
from .counters import WithCounters
from .logs import WithLogs
from .lowering import Lowering
from .outside import is_a_games, names_in
from .plan import Plan
from .recipes import UNBOUND, reads_plainly
from .rewriting import Scope, WithBags, is_a_hand, is_empty
from .source import (
    SCOPES,
    bindings,
    codes_in,
    compiled,
    copied,
    declared_global,
    expression,
    file_of,
    last_name,
    own_nodes,
    parameters,
    reads,
    statements,
    trees_of,
)
from .sugar import Plainer
from .summaries import move_summaries
from .tables import WithTables, may_have_tables
from .unread import Unread, trim_prints
from .values import contents

_INTROSPECTION = frozenset({"locals", "vars", "dir", "eval", "exec", "_getframe", "currentframe"})


class Programs:
    """With `keeps_all`, no variable of the game's own is forgotten when it is no longer live."""

    def __init__(self, plan: Plan, keeps_all: bool = False) -> None:
        self.plan, self.keeps_all, self.has_bags = plan, keeps_all, _makes_bags(plan)
        self.trees = dict(plan.trees)  # of the functions that generated code defines
        self._programs: dict[tuple[CodeType, int], Program | None] = {}
        self._twins: dict[tuple[CodeType, int], CodeType] = {}
        self._made: dict[FunctionType, FunctionType] = {}

    def _tree(self, function: FunctionType) -> ast.FunctionDef | None:
        """A copy of its tree, if that means the same when it is compiled apart."""
        code = function.__code__
        tree = self.trees.get(code) or file_of(code).functions.get(code)
        names = {*names_in(code), *code.co_varnames}
        is_mangled = any(name.startswith("_") and "__" in name.strip("_") for name in names)
        if not tree or is_mangled or not names.isdisjoint(_INTROSPECTION):
            return None
        return copied(tree) if is_a_games(function) or function is _constructed else None

    def entered(self, function: Any, arguments: Any, keywords: Any) -> "tuple[Program, dict[str, Any]] | None":
        """The program that a call runs, and its variables as it begins. It is None if the call is simply to be made."""
        while (kind := type(function)) is not FunctionType:
            if kind is MethodType:
                function, arguments = function.__func__, (function.__self__, *arguments)
            elif kind is partial:
                function, arguments, keywords = (
                    function.func,
                    (*function.args, *arguments),
                    function.keywords | keywords,
                )
            elif kind is type and function.__new__ is object.__new__ and type(function.__init__) is FunctionType:
                function, arguments = _constructed, (function, *arguments)
            else:
                return None
        if (key := (function.__code__, id(function.__globals__))) not in self._programs:
            self._programs[key] = self._lowered(function)
        program = self._programs[key]
        return (program, program.variables(function, arguments, keywords)) if program else None

    def whole(self, play: Any, state: Any, dice: Any) -> tuple[Any, dict[str, Any]]:
        """The same for a round that cannot be entered. Its one block calls it."""
        code = getattr(unwrap(play), "__code__", _constructed.__code__)
        block = Block((), line=code.co_firstlineno, live={"state"}, touched={"state"})
        block.exits = [Exit(None, None, ast.Pass(lineno=block.line, col_offset=0))]
        runner = ["state"], lambda state: (0, play(state, dice), ())
        program = SimpleNamespace(code=code, name="", tree=None, blocks=[block], entry=block, runner=lambda _: runner)
        return program, {"state": state}

    def _lowered(self, function: FunctionType) -> "Program | None":
        code, plan = function.__code__, self.plan
        if (
            plan.is_unmerged
            or code in plan.opaque
            or code.co_flags & (CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR)
        ):
            return None
        tree = self._tree(function)
        return Program(self, function, tree) if tree and plan.vocabulary.has_luck(tree) else None

    def rewrite(self, scope: Scope, tree: ast.FunctionDef, drops_prints: bool) -> None:
        """Change a function's tree so that it uses stand-ins."""
        has_counters = self.has_bags and self.plan.has_counters
        Plainer(scope, tree).generic_visit(tree)
        if drops_prints:
            trim_prints(tree, scope.purity)
            outer = self.plan.unread_globals if self.plan.is_a_function and self.has_bags else None
            (unread := Unread(scope, tree, outer)).generic_visit(tree)
            scope.left_out |= unread.names
        if has_counters:
            WithLogs(scope).generic_visit(tree)
        if self.has_bags:
            WithBags(scope, tree, self.twin).generic_visit(tree)
            WithTables(scope).generic_visit(tree)
        if has_counters:
            WithCounters(scope).generic_visit(tree)

    def twin(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """Call a function as it is when it is rewritten for bags."""
        if type(function) is MethodType:
            function, arguments = function.__func__, (function.__self__, *arguments)
        if type(function) is FunctionType:
            function = self._made.get(function) or self._twin_of(function)
        return function(*arguments, **keywords)

    def _twin_of(self, function: FunctionType) -> FunctionType:
        if (key := (code := function.__code__, id(function.__globals__))) not in self._twins:
            self._twins[key] = code
            if tree := self._tree(function):
                self.rewrite(Scope(self.plan, function, tree), tree, drops_prints=self.plan.has_counters)
                self._twins[key] = self.noted(compiled(code, tree.args, tree.body, code.co_freevars), tree)
        twin = function if self._twins[key] is code else _with_code(function, self._twins[key])
        return self._made.setdefault(function, twin) if id(function) in self.plan.values.outside else twin

    def noted(self, code: CodeType, tree: ast.FunctionDef) -> CodeType:
        if nested := list(codes_in(code))[1:]:
            self.trees |= trees_of(nested, ast.walk(tree))
        return code


def _makes_bags(plan: Plan) -> bool:
    """Whether any of the game's code has a site."""
    vocabulary = plan.vocabulary
    nodes = (node for tree in filter(vocabulary.has_luck, vocabulary.trees) for node in ast.walk(tree))
    if vocabulary.asks_for_a_type:  # a stand-in cannot hide its own
        return False
    if plan.has_counters or plan.values.has_lost_an_order or may_have_tables(vocabulary):
        return plan.has_bags
    return plan.has_bags and any(
        is_empty(node)
        or is_a_hand(node, vocabulary)
        or last_name(node) in ("choices", "sample", "shuffle", "append")
        or (isinstance(node, ast.ListComp | ast.GeneratorExp) and vocabulary.lucky_calls(node))
        for node in nodes
    )


def _with_code(function: FunctionType, code: CodeType) -> FunctionType:
    cells = (
        dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)) if code.co_freevars else {}
    )
    made = FunctionType(
        code, function.__globals__, None, function.__defaults__, tuple(cells[name] for name in code.co_freevars)
    )
    made.__kwdefaults__ = function.__kwdefaults__
    return made


def _constructed(cls: Any, /, *arguments: Any, **keywords: Any) -> Any:
    made = object.__new__(cls)
    cls.__init__(made, *arguments, **keywords)
    return made


class Program:
    """One function's blocks. A variable that a closure may share with it is a cell, and any other a plain value."""

    def __init__(self, programs: Programs, function: FunctionType, tree: ast.FunctionDef) -> None:
        self.code, self.home, self._programs = function.__code__, function.__globals__, programs
        plan, code, file = programs.plan, self.code, file_of(self.code)
        self.name = id(self.home), code.co_filename, code.co_firstlineno, code.co_qualname  # in any compiling of it
        self.tree, self._parameters, self._fields = copied(tree), parameters(tree), _fields_read(tree)
        self._globals = sorted(declared_global(own_nodes(tree.body)))
        for node in own_nodes(tree.body):
            if isinstance(node, ast.Call) and ast.unparse(node) == "super()" and self._parameters:
                node.args = expression(f"__class__, {self._parameters[0]}", node).elts
        scope = Scope(plan, function, tree)
        programs.rewrite(scope, tree, drops_prints=True)
        lowering = Lowering(scope, tree, file.unsteady)
        self.blocks, self.entry = lowering.blocks, lowering.blocks[0]

        nodes = [node for block in self.blocks for node in block.body]
        variables = {*self._parameters, *code.co_freevars, *bindings(nodes), *(b.receives for b in self.blocks)}
        variables -= {"", *self._globals}
        self.cells = variables & (plan.captured | file.nonlocals & {*code.co_cellvars, *code.co_freevars})
        kept = {name for name in variables if programs.keeps_all and not name.endswith("_")} - scope.left_out
        kept -= {node.name for node in own_nodes(nodes) if isinstance(node, ast.FunctionDef)}
        find_live_variables(self.blocks, variables, self.cells, set())
        split_off_arms(self.blocks, variables)
        move_summaries(self.blocks, variables, scope.vocabulary)
        find_live_variables(self.blocks, variables, self.cells, set())
        split_where_ways_may_meet(self.blocks, variables)
        find_live_variables(self.blocks, variables, self.cells, kept)
        deleted = bindings(n for n in own_nodes(nodes) if isinstance(n, ast.Delete | ast.ExceptHandler))
        self._fresh = self.entry.live.difference(self._parameters, code.co_freevars)
        self._unbound = {*self._fresh, *deleted, *code.co_freevars} - self.cells
        self._binder = compiled(code, tree.args, statements(f"return [{', '.join(self._parameters)}]", tree), ())
        self.runner = cache(self._runner)

    def _runner(self, block: Block) -> tuple[list[str], Callable[..., Any]]:
        """The variables that a block takes, and the function that runs it."""
        code = compiled_block(block, self.code, self.cells, self._unbound, self._globals)
        self._programs.noted(code, self.tree)
        cells, home = len(code.co_freevars), self.home
        inputs = [*code.co_freevars, *code.co_varnames[: code.co_argcount]]
        if not cells:
            return inputs, FunctionType(code, home)
        return inputs, lambda *values: FunctionType(code, home, None, None, values[:cells])(*values[cells:])

    def variables(self, function: FunctionType, arguments: Any, keywords: Any) -> dict[str, Any]:
        if keywords or len(arguments) != len(self._parameters) or len(arguments) != self.code.co_argcount:
            arguments = _with_code(function, self._binder)(*arguments, **keywords)
        found = dict(zip(self._parameters, arguments))  # noqa: B905 (twice as fast)
        for name in self.cells.intersection(found) if self.cells else ():
            found[name] = CellType(found[name])
        for name in self._fresh:
            found[name] = CellType() if name in self.cells else UNBOUND
        for name, cell in zip(self.code.co_freevars, function.__closure__, strict=True) if function.__closure__ else ():
            found[name] = cell if name in self.cells else contents(cell)
        return found

    def narrowed(self, variables: dict[str, Any]) -> dict[str, Any]:
        """With only the fields that it reads of each object, if then nothing that it is given can change.

        Its callers then share one law, where holes would give each a copy.
        """
        if not self._fields or self._programs.plan.world:  # through which it might reach the whole object
            return variables
        values, found = self._programs.plan.values, variables
        for name, fields in self._fields.items():
            kind: Any = type(value := variables[name])
            is_plain = id(value) not in values.outside and _has_plain_fields(kind, fields)
            if is_plain and object.__getattribute__(value, "__dict__").keys() >= {*fields}:
                found = found | {name: _record(fields)._make([getattr(value, field) for field in fields])}
        return found if found is variables or all(map(values.is_constant, found.values())) else variables


@cache
def _has_plain_fields(kind: Any, fields: tuple[str, ...]) -> bool:
    is_plain = kind.__dictoffset__ and reads_plainly(kind) and kind.__new__ is object.__new__
    return bool(is_plain) and not any(hasattr(getattr(kind, field, None), "__set__") for field in fields)


@cache
def _record(fields: tuple[str, ...]) -> Any:
    return namedtuple("Fields", fields)


def _fields_read(tree: ast.FunctionDef) -> dict[str, tuple[str, ...]]:
    """The parameters of which only some fields are used, and only read."""
    dotted = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)]
    owners = {node.value for node in dotted if not node.attr.startswith("_")}
    whole = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in owners}
    nested = (node for node in own_nodes(tree.body) if isinstance(node, SCOPES))  # which may outlive the call
    whole.update(*map(reads, nested))
    return {
        name: tuple(
            sorted({node.attr for node in dotted if isinstance(node.value, ast.Name) and node.value.id == name})
        )
        for name in parameters(tree)
        if name not in whole and "super" not in whole
    }
