"""What a statement at the top of a file would change, told without running it.

The file's objects exist by then. So each variable, field and result is traced to the objects that it may be or hold,
through loops, arguments and copies, in no order of time.
"""

import ast
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import cache
from inspect import getattr_static, unwrap
from itertools import takewhile
from types import FrameType, FunctionType, ModuleType
from typing import Any, TypeAlias

from .rounds.changes import CONSTRUCTORS, IN_PLACE, changed_in_place
from .rounds.luck import dice_method
from .rounds.outside import is_a_games
from .rounds.recipes import ATOMS
from .rounds.source import bindings, declared_global, last_name, own_nodes, parameters, reads, statements

Value: TypeAlias = set[tuple[int, int]]  # the ids of objects, each with the number of new collections around it
Place: TypeAlias = tuple[Any, str]  # a variable of an object, a class or another module; with None, of the file
_DEEPEST, _HOLDER = 3, "_holder_"
_COPIES = frozenset({"list", "tuple", "set", "dict", "deque", "Counter", "sorted", "reversed", "copy", "sample"})
_PAIRS = frozenset({"enumerate", "zip", "items"})


class Effects:
    """Those of a file's statements, which are to be asked about in their order. `names` are its globals."""

    def __init__(self, tree: ast.Module, names: dict[str, Any]) -> None:
        self._names, self._objects = names, dict[int, Any]()
        self._values = defaultdict[tuple[Any, str], Value](set)  # by scope and name, which for a field is `.name`
        self._functions, self._fields = defaultdict[str, list[Any]](list), dict[str, list[str]]()
        self._scopes: dict[Any, Any] = {}  # of each function, which is the outermost one that it stands in
        self._own: dict[Any, set[str]] = {None: set()}
        self._in_a_class: set[Any] = set()
        self._homes: dict[Any, ModuleType] = {}  # of the scopes that stand in the modules beside the file
        self._holding = defaultdict[str, list[Any]](list)  # the lambdas and functions' names that each global is given
        self._stopped_in = defaultdict[ast.AST, list[Any]](list)
        self._items = cache(self._find_items)
        self._read(tree)

    def read_a_module(self, module: ModuleType, tree: ast.Module) -> None:
        """One that the file has imported, whose functions are then followed too."""
        before = set(self._scopes)
        self._read(tree)
        self._homes |= dict.fromkeys(self._scopes.keys() - before, module)

    def _read(self, tree: ast.Module) -> None:
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef):
                self._define(node)
            elif isinstance(node, ast.ClassDef):
                self._define_a_class(node)
        for node in (node for node in tree.body if isinstance(node, ast.Assign)):
            called = {each.func for each in ast.walk(node) if isinstance(each, ast.Call)}
            held = [each for each in own_nodes([node.value]) if each not in called and self._is_a_function(each)]
            for name in bindings([node]) if held and not _is_a_result(node.value) else ():
                self._holding[name].append(holder := statements(f"def {_HOLDER}(): X", node, X=ast.Tuple(held))[0])
                self._define(holder)

    def _is_a_function(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Lambda) or (last_name(node) in self._functions.keys() - self._fields.keys())

    def _define(self, function: ast.FunctionDef) -> None:
        self._functions[function.name].append(function)
        if function not in self._scopes:
            inner = [each for each in ast.walk(function) if isinstance(each, ast.FunctionDef)]
            own = {name for each in inner for name in (*parameters(each), *bindings(each.body))}
            self._scopes |= dict.fromkeys(inner, function)
            self._own[function] = own - declared_global(ast.walk(function))

    def _define_a_class(self, cls: ast.ClassDef) -> None:
        """Its name stands for its constructors or, as with a dataclass, for the filling of its fields."""
        methods, bases = [each for each in cls.body if isinstance(each, ast.FunctionDef)], [*map(last_name, cls.bases)]
        self._in_a_class.update(methods)
        inherited = [each for base in bases for each in self._functions.get(base, ())]
        self._functions[cls.name] += [each for each in methods if each.name in CONSTRUCTORS] or inherited
        own = [last_name(each.target) for each in cls.body if isinstance(each, ast.AnnAssign)]
        self._fields[cls.name] = [name for base in bases for name in self._fields.get(base, ())] + own

    def note_a_stop(self, statement: ast.AST, frames: Iterable[FrameType]) -> None:
        """The calls in which it was stopped count as its own, even those that no name shows, as of an operator."""
        for frame in frames:
            for function in self._functions.get(frame.f_code.co_name, ()):
                if function.lineno <= frame.f_lineno <= function.end_lineno:
                    self._stopped_in[statement].append(function)
                    for name in frame.f_locals.keys() & parameters(function):
                        self._values[self._scopes[function], name] |= self._known([frame.f_locals[name]])

    def reached(self, statement: ast.AST, but: str | None = None, with_games: bool = True) -> list[Any]:
        """The functions that a statement may call, by itself or through any `but` the global of that name.

        Unless `with_games`, those that seem to be other simulators are left out too.
        """
        found = list(takewhile(lambda function: function.name != but, self._stopped_in.get(statement, ())))
        waiting = [statement, *found]
        while waiting:
            scope = self._scopes.get(node := waiting.pop())
            names = (each for each in ast.walk(node) if last_name(each) and getattr(each, "id", "") != but)
            new = [f for f in dict.fromkeys(f for each in names for f in self._named(each, scope)) if f not in found]
            if not with_games:
                new = [each for each in new if not self._is_like_a_game(each) or self.may_call(each, str(but))]
            found += new
            waiting += new
        return found

    def may_call(self, node: ast.AST, name: str) -> bool:
        """Whether some code names a global, by itself or through functions."""
        return any(name in reads(each) - self._own[self._scopes.get(each)] for each in (node, *self.reached(node)))

    def meaning(self, node: Any, code: Any) -> Any:
        """The object that a global, or a variable of a module, now is for a statement or a function."""
        scope = self._scopes.get(code)
        if isinstance(node, ast.Attribute):
            module = self.meaning(node.value, scope)
            return vars(module).get(node.attr) if isinstance(module, ModuleType) else None
        home = vars(self._homes[scope]) if scope in self._homes else self._names
        return home.get(node.id) if isinstance(node, ast.Name) and node.id not in self._own[scope] else None

    def _named(self, node: Any, scope: Any) -> list[Any]:
        """The functions for which a name may stand. One that has no value yet is told by its spelling."""
        name, value, home = last_name(node), self.meaning(node, scope), self._homes.get(scope)
        if isinstance(value, type):
            return self._functions.get(value.__name__, []) if is_a_games(value) else []
        if isinstance(function := unwrap(value) if _is_a_users_callable(value) else None, FunctionType):
            name, home = function.__name__, sys.modules.get(function.__module__)
            home = home if home in self._homes.values() else None
        elif isinstance(node, ast.Attribute):
            is_a_method = not isinstance(self.meaning(node.value, scope), ModuleType)
            return [each for each in self._functions.get(name, ()) if is_a_method and each in self._in_a_class]
        elif name in self._own[scope]:
            return [each for each in self._functions.get(name, ()) if self._scopes[each] is scope]
        plain = (each for each in self._functions.get(name, ()) if name in self._fields or each not in self._in_a_class)
        return [each for each in plain if self._homes.get(each) is home] or self._holding[last_name(node)]

    def _is_like_a_game(self, function: ast.FunctionDef) -> bool:
        """Whether it is given nothing, and returns something other than a global."""
        results = [node.value for node in own_nodes(function.body) if isinstance(node, ast.Return) and node.value]
        own = self._own[self._scopes[function]]
        return not parameters(function) and any(not isinstance(each, ast.Name) or each.id in own for each in results)

    def of(self, statement: ast.stmt, functions: list[Any]) -> tuple[set[Place], list[tuple[Any, str | None]]]:
        """The globals that a statement and some functions bind; and the objects that they change, with any field."""
        nodes: list[tuple[Any, Any]] = [(node, None) for node in ast.walk(statement)]
        scopes = dict.fromkeys(map(self._scopes.__getitem__, functions))
        nodes += [(node, scope) for scope in scopes for node in ast.walk(scope)]
        self._items.cache_clear()
        size = -1
        while size < (size := sum(map(len, self._values.values()))):
            for node, scope in nodes:
                self._hand_on(node, scope)
        bound: set[Place] = {(None, name) for name in bindings([statement])}
        bound.update((self._homes.get(each), name) for each in scopes for name in bindings(each.body) - self._own[each])
        changes = [
            (self._objects[key], field)
            for node, scope in nodes
            for whole, field in self._written(node, scope)
            for key, wraps in self._value(whole, scope)
            if not wraps and (field or _can_change(self._objects[key]))
        ]
        return bound, changes

    def _written(self, node: ast.AST, scope: Any) -> Iterator[tuple[Any, str | None]]:
        """A call with no use of its result has effects: on its object or, if it is the user's and unread, on all."""
        if whole := changed_in_place(node):
            yield whole, None
        match node:
            case ast.Attribute(owner, field, ast.Store() | ast.Del()):
                yield owner, field
            case ast.AugAssign(target, _, value) if not isinstance(value, ast.Constant):
                yield target, None
            case ast.Call(ast.Name("setattr" | "delattr" | "heapify"), [first, *_]):
                yield first, None
            case ast.Call(function, [first, *_]) if dice_method(self.meaning(function, scope)) == "shuffle":
                yield first, None
            case ast.Expr(ast.Call(function, arguments) as call) if not changed_in_place(call):
                if all(each.name == _HOLDER for each in self._named(function, scope)):
                    yield function.value if isinstance(function, ast.Attribute) else None, None
                    if any(_is_a_users_callable(self._objects[key]) for key, _ in self._value(function, scope)):
                        yield from ((each, None) for each in (function, *arguments))

    def _hand_on(self, node: Any, scope: Any) -> None:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                for target, value in zip(targets, values, strict=True):
                    self._give(target, self._value(value, scope), scope)
            case ast.Assign(targets, value):
                for target in targets:
                    self._give(target, self._value(value, scope), scope)
            case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value) | ast.withitem(value, target):
                self._give(target, self._value(value, scope), scope)
            case ast.AugAssign(target, _, value):
                self._give(target, self._copy(self._value(value, scope)), scope)
            case ast.For(target, value) | ast.comprehension(target, value):
                self._give(target, self._parts(self._value(value, scope)), scope)
            case ast.Return(value):
                self._values[scope, "return"] |= self._value(value, scope)
            case ast.Yield(value):
                self._values[scope, "return"] |= _wrapped(self._value(value, scope))
            case ast.Call():
                self._pass_arguments(node, scope)

    def _pass_arguments(self, call: ast.Call, scope: Any) -> None:
        name, receiver = last_name(call.func), getattr(call.func, "value", None)
        given = [self._value(each, scope) for each in call.args]
        named = [(each.arg, self._value(each.value, scope)) for each in call.keywords]
        if name in IN_PLACE:
            added = set[tuple[int, int]]().union(*given)
            self._give(receiver, self._copy(added) if name in ("extend", "update") else _wrapped(added), scope)
        for field, value in (*zip(self._fields.get(name, ()), given, strict=False), *named * (name in self._fields)):
            self._values[None, f".{field}"] |= value
        for function in self._named(call.func, scope):
            is_bound = function in self._in_a_class and "staticmethod" not in map(last_name, function.decorator_list)
            first = [self._value(receiver, scope)] if is_bound else []
            positional = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
            defaults = zip(positional[::-1], function.args.defaults[::-1], strict=False)
            pairs = [*zip(positional, first + given, strict=False), *named]
            pairs += ((key, self._value(default, None)) for key, default in defaults)
            if rest := function.args.vararg:
                pairs += ((rest.arg, _wrapped(value)) for value in given)
            for key, value in pairs:
                self._values[self._scopes[function], str(key)] |= value

    def _give(self, target: Any, value: Value, scope: Any) -> None:
        match target:
            case ast.Name(name):
                self._values[self._variable(target, scope) if name in self._own[scope] else (None, name)] |= value
            case ast.Attribute(_, field):
                self._values[None, f".{field}"] |= value
            case ast.Subscript(whole, index):
                self._give(whole, self._copy(value) if isinstance(index, ast.Slice) else _wrapped(value), scope)
            case ast.Starred(rest):
                self._give(rest, _wrapped(value), scope)
            case ast.Tuple(targets) | ast.List(targets):
                for each in targets:
                    self._give(each, self._parts(value), scope)

    def _variable(self, node: Any, scope: Any) -> tuple[Any, str]:
        """One that a function's body assigns anew, as by `cards = list(cards)`, is another from there on."""
        assignments = (each for each in scope.body if isinstance(each, ast.Assign))
        assignments = (each for each in assignments if any(getattr(t, "id", None) == node.id for t in each.targets))
        at = node.lineno, node.col_offset
        number = sum((each.end_lineno, each.end_col_offset) <= at or node in each.targets for each in assignments)
        return scope, node.id + "'" * number

    def _value(self, node: Any, scope: Any) -> Value:
        def of(*nodes: Any) -> Value:
            return set().union(*(self._value(each, scope) for each in nodes))

        match node:
            case ast.Name(name) if name in self._own[scope]:
                return set(self._values[self._variable(node, scope)])
            case ast.Name(name):
                return self._values[None, name] | self._known([self.meaning(node, scope)])
            case ast.Attribute(whole, field):
                owners = of(whole)
                things = [self._objects[key] for key, wraps in owners if not wraps]
                things = things or [self._names.get(name) for name in self._fields]  # for an object yet to be made
                found = self._known(getattr_static(each, field, None) for each in things)
                return found | self._values[None, f".{field}"] | self._parts({each for each in owners if each[1]})
            case ast.Subscript(whole, ast.Slice()):
                return self._copy(of(whole))
            case ast.Subscript(whole) | ast.Starred(whole):
                return self._parts(of(whole))
            case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Dict(_, items):
                return _wrapped(of(*items))
            case ast.ListComp(item) | ast.SetComp(item) | ast.GeneratorExp(item) | ast.DictComp(_, item):
                return _wrapped(of(item))
            case ast.BinOp(left, _, right):
                return self._copy(of(left, right))
            case ast.IfExp(_, first, second):
                return of(first, second)
            case ast.BoolOp(_, values):
                return of(*values)
            case ast.NamedExpr(_, value):
                return of(value)
            case ast.Call(function, arguments, keywords):
                given = of(getattr(function, "value", None), *arguments, *(each.value for each in keywords))
                return self._result(last_name(function), self._named(function, scope), given)
        return set()

    def _result(self, name: str, functions: list[Any], given: Value) -> Value:
        """That of a call. A library's function may give any part of its arguments, or a new collection of such."""
        if name in _COPIES:
            return self._copy(given)
        if name in _PAIRS:
            return _wrapped(self._copy(given))
        own = set[tuple[int, int]]().union(*(self._values[self._scopes[f], "return"] for f in functions))
        if name == "deepcopy" or name in self._fields or (functions and name not in IN_PLACE):
            return own
        return own | self._parts(given) | self._copy(given) | _wrapped(self._copy(given)) | _wrapped(given)

    def _known(self, things: Iterable[Any]) -> Value:
        found = {id(each): each for each in things if not _is_constant(each)}
        self._objects |= found
        return {(key, 0) for key in found}

    def _parts(self, value: Value) -> Value:
        found = {(key, wraps - 1) for key, wraps in value if wraps}
        return found.union(*(self._items(key) for key, wraps in value if not wraps))

    def _find_items(self, key: int) -> Value:
        if isinstance(whole := self._objects[key], dict):
            return self._known([*dict.keys(whole), *dict.values(whole)])
        return self._known(whole if isinstance(whole, list | tuple | set | frozenset | deque) else ())

    def _copy(self, value: Value) -> Value:
        return _wrapped(self._parts(value))


def _wrapped(value: Value) -> Value:
    return {(key, min(wraps + 1, _DEEPEST)) for key, wraps in value}


def _is_constant(value: Any) -> bool:
    if type(value) is tuple:
        return ATOMS.issuperset(map(type, value)) or all(map(_is_constant, value))
    return type(value) in ATOMS or (isinstance(value, ModuleType) and not is_a_games(value))


def _can_change(value: Any) -> bool:
    """What is hashed by its contents cannot, and what a generator or a logger keeps makes no difference."""
    kind: Any = type(value)
    if isinstance(value, type | FunctionType):
        return is_a_games(value)
    is_idle = kind.__module__ in ("random", "logging") or (callable(value) and not is_a_games(kind))
    return kind.__hash__ in (None, object.__hash__) and not is_idle


def _is_a_users_callable(value: Any) -> bool:
    return callable(value) and is_a_games(value if isinstance(value, type | FunctionType) else type(value))


def _is_a_result(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and last_name(node.func) != "partial"
