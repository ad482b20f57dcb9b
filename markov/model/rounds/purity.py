"""Tells which of a game's code has no effect, and so may be left out or be run in another order.

This is told by name alone, and a mistake would be left to the guard, which takes samples. So only what is known to be
harmless passes. What is run with no call to be seen, such as a property or `__str__`, is judged as any function is.
"""

import ast
import builtins
import itertools
import math
from collections import defaultdict
from collections.abc import Container
from itertools import chain
from types import FunctionType, ModuleType
from typing import Any

from .callbacks import CALL_THEIR_FIRST, Callbacks
from .calls import DICE, PURE, QUIET, ROLLS, Calls
from .catching import Catching
from .changes import BINARY_OPERATORS, CONSTRUCTORS, IN_PLACE, appended_to, changes_a_scalar, own_variables
from .outside import Outside, has_unread_methods, is_a_games, library_of
from .source import Embedded, as_written, bindings, decorators, last_name, own_nodes, parameters, tree_of, yields

_ACTS = frozenset({"choose", "choose_both", "shuffle", "score", "untimed"})
_SHOWING = QUIET | {"str", "repr", "ascii", "format", "format_map", "dumps", "pformat"}
_READ_ANY_FIELD = frozenset({"format", "format_map", "getattr", "hasattr"})
_HARMLESS = PURE.union(ROLLS, _SHOWING, _READ_ANY_FIELD, CALL_THEIR_FIRST, dir(math)).union(
    "hash type super chr ord vars dedent mean fmean median stdev product combinations permutations chain pairwise "  # noqa: SIM905
    "asdict astuple rstrip lstrip zfill splitlines isdigit "
    "copy most_common elements union intersection difference issubset issuperset isdisjoint".split()
)
_OF_A_STREAM = frozenset({"getvalue", "getbuffer", "seek", "tell", "read", "readline", "readlines"})
_LAZY = frozenset(
    "iter __iter__ map filter zip enumerate reversed from_iterable elements StringIO".split()  # noqa: SIM905
).union(name for name in dir(itertools) if not name.startswith("_"))
_USES_UP = frozenset({"next", "extend", "update", "deque", "prod", "reduce"})
_ITERATES = ast.For, ast.comprehension, ast.Starred, ast.In, ast.NotIn, ast.AugAssign, ast.YieldFrom
_OF_A_TEXT = frozenset({"lower", "upper", "title", "capitalize", "strip", "ljust", "rjust", "center"})
_ITERATE_NOTHING = frozenset({"len", "abs", "int", "round", "range", "isinstance"})
_SHOW_AN_OBJECT = frozenset({"__str__", "__repr__", "__format__"})
_IN_PLACE_OPERATORS = frozenset(f"__i{name}__" for name in BINARY_OPERATORS)
_SETTERS = frozenset({"__setitem__", "__delitem__", "__setattr__", "__delattr__", "__set__", "__delete__", "__del__"})
# The special methods that are run only by code which shows it, or is never taken for harmless.
_SEEN_TO_RUN = _SHOW_AN_OBJECT.union(CONSTRUCTORS, _IN_PLACE_OPERATORS, _SETTERS).union(
    f"__{name}__"
    for name in "new call enter exit deepcopy getstate setstate reduce reduce_ex init_subclass set_name".split()  # noqa: SIM905
)
_CHANGES = ast.Global, ast.Nonlocal, ast.With
_OF_ITS_FUNCTION = ast.NamedExpr, ast.Yield, ast.YieldFrom  # which have effects that its caller does not see
# Any other module, and these few functions, may give an iterator, or an object whose methods change it.
_KNOWN_MODULES = frozenset(
    "abc bisect builtins collections contextlib copy dataclasses datetime decimal enum fractions functools "  # noqa: SIM905
    "heapq inspect itertools json logging markov math numbers operator os pprint random re shutil statistics "
    "string sys textwrap time types typing colorama rich tabulate termcolor".split()
)
_UNKNOWN_FUNCTIONS = frozenset({"groupby", "tee", "merge", "finditer", "walk", "scandir", "open", "__import__"})


class Purity:
    """That of the code which these calls are in."""

    def __init__(self, calls: Calls, outside: Outside) -> None:
        self._calls, self._defined, trees, nodes = calls, calls.defined, calls.trees, calls.nodes
        names, methods = set(map(last_name, nodes)), {*self._defined, *dict(calls.members)}
        self._modules = {name: each for name, each in calls.globals if isinstance(each, ModuleType)}
        self.callbacks = Callbacks(calls, outside)
        self.catching = Catching(calls, outside, self.callbacks)

        self._has_setters, self._has_in_place_operators = bool(methods & _SETTERS), bool(methods & _IN_PLACE_OPERATORS)
        self._reads_a_stream = bool(names & _OF_A_STREAM) or "write" in methods
        self._reads_its_prints = self._reads_a_stream and not names.isdisjoint({"stdout", "redirect_stdout"})
        self.unknown_library = _unknown_library(calls, outside)
        self._reading_may_add = bool(self.unknown_library) or _has_a_defaultdict(calls, outside)
        self._lazy = _LAZY.union(name for name, each in calls.globals if _is_of_itertools(each))
        last_lines = {tree.body[-1] for tree in calls.named("__iter__")}  # whose result a loop takes at once
        self._keeps_an_iterator = any(self._keeps_what_is_lazy(node) for node in nodes if node not in last_lines)
        self._keeps_an_iterator |= bool(self.unknown_library)

        self._acting = set[Any]([None])  # the functions that may have an effect, with None for any that has no source
        self._acting_fields = outside.aliases.union(t.name for t in trees if "cached_property" in decorators(t))
        self._find_those_that_act()

    def _find_those_that_act(self) -> None:
        """Each that is found may show that more do."""
        methods = [(name, tree_of(each)) for name, each in self._calls.members if _is_as_written(each)]
        methods += [(tree.name, tree) for tree in self._calls.trees]
        properties = {name for name, each in self._calls.members if isinstance(each, property)}
        while True:
            names = {name for name, tree in methods if tree in self._acting}
            self._showing_acts, self._operators_act = bool(names & _SHOW_AN_OBJECT), any(map(_is_an_operator, names))
            if not (more := {t for t in self._calls.trees if t not in self._acting and not self._is_pure(t)}):
                return
            self._acting |= more
            self._acting_fields |= {t.name for t in more if t.name in properties or "property" in decorators(t)}
            self._keeps_an_iterator |= any(map(yields, more))

    def _is_pure(self, tree: ast.FunctionDef) -> bool:
        """Whether a function changes nothing but its own variables, and the objects that it has made for those."""
        own = own_variables(tree, self._defined)
        own.update({*parameters(tree)[:1]} - bindings(tree.body) if tree.name in CONSTRUCTORS else ())
        acts = (self._may_act(node, own) or self._adds_in_place(node, own, tree) for node in own_nodes(tree.body, ()))
        return not (self._operators_act or any(acts))

    def _adds_in_place(self, node: ast.AST, own: Container[str], tree: ast.FunctionDef) -> bool:
        """`+=` may change a list or an array that is the caller's, even as an item of another."""
        if not isinstance(node, ast.AugAssign):
            return False
        is_own = getattr(node.target, "id", None) in own
        is_harmless = is_own or changes_a_scalar(node, tree, self._calls.trees)
        return self._has_in_place_operators or not is_harmless

    def is_inert(self, node: ast.AST) -> bool:
        """Whether it changes nothing but plain variables, and decides nothing. It may roll, and it may print."""
        acts = (self._may_act(each, ()) or isinstance(each, _OF_ITS_FUNCTION) for each in ast.walk(node))
        return not (self._operators_act or any(acts))

    def _may_act(self, node: ast.AST, own: Container[str]) -> bool:
        """Whether the node itself may, but for changing the objects in some variables."""
        if (self._keeps_an_iterator and self._may_iterate(node)) or (self._reading_may_add and _may_look_up(node)):
            return True
        if self._showing_acts and _may_show(node):
            return True
        match node:
            case ast.Attribute(_, field, ast.Load()):
                return field in self._acting_fields
            case ast.Attribute(whole, _, ast.Store() | ast.Del()) | ast.Subscript(whole, _, ast.Store() | ast.Del()):
                field = last_name(node)
                has_a_setter = field in self._defined or field in self._acting_fields or field.startswith("__")
                return has_a_setter or self._has_setters or getattr(whole, "id", None) not in own
            case ast.MatchClass(_, by_place, fields):
                return not self._acting_fields.isdisjoint([*fields, *(self.callbacks.fields if by_place else ())])
            case ast.keyword("key" | None, function):
                return not self._is_an_inert_function(function)
            case ast.Call(ast.Attribute(ast.Name(name), method)) if name in own and method in IN_PLACE:
                return method in self._defined or method in self.callbacks.fields
            case ast.Call():
                return not self._is_an_inert_call(node)
        return isinstance(node, _CHANGES)

    def _may_iterate(self, node: ast.AST) -> bool:
        match node:
            case ast.Call(ast.Name(name)) if name in _ITERATE_NOTHING or self._is_a_function(name):
                return False
            case ast.Call(function):
                return last_name(function) not in _SHOWING | ROLLS | _OF_A_TEXT
            case ast.Tuple(_, ast.Store()) | ast.List(_, ast.Store()) | ast.Subscript(_, _, ast.Store()):
                return True
        return isinstance(node, _ITERATES)

    def _is_a_function(self, name: str) -> bool:
        """Whether a bare name means one of the game's own. That of a method would mean Python's or a library's."""
        owners = (self._calls.owners.get(tree, "") for tree in self._calls.named(name))
        return any(not owner or owner.endswith(">") for owner in owners)

    def _is_an_inert_function(self, function: ast.expr) -> bool:
        is_in_view = isinstance(function, ast.Lambda | ast.Constant)
        return is_in_view or self._is_an_inert_call(ast.Call(function, [ast.Name("item")], []))

    def _is_an_inert_call(self, call: ast.Call) -> bool:
        if isinstance((call := as_written(call)).func, Embedded):
            return hasattr(call.func.thing, "is_inert")
        name, owner = last_name(call.func), last_name(call.func.value) if isinstance(call.func, ast.Attribute) else None
        if self.callbacks.may_be_one(call.func) or name in CONSTRUCTORS or (name in _ACTS and owner != "self"):
            return False
        if owner is not None and name in IN_PLACE:
            return False
        if (self._reads_a_stream and streams_of(call)) or (self._reads_its_prints and name in QUIET):
            return False
        if classes := [each for key, each in self._calls.globals if key == name and _is_a_games_class(each)]:
            return owner is None and all(map(self._only_makes_an_object, classes))
        module = None if owner in self.callbacks.variables else self._modules.get(owner or "")
        if not (trees := self._calls.named(name)) or (module and library_of(module)):
            return self._is_harmless(name, call)
        if owner is None and not (self._is_a_function(name) or self._is_harmless(name, call)):
            return False
        is_a_method = owner is not None and not module and owner not in DICE
        if is_a_method and not any(map(self._calls.owners.get, trees)) and name not in PURE:  # no class defines it
            return False
        return all(tree.name == name and tree not in self._acting and not yields(tree) for tree in trees)

    def _is_harmless(self, name: str, call: ast.Call) -> bool:
        """Whether a call of one of Python's own functions or methods is."""
        if name in CALL_THEIR_FIRST:
            return bool(call.args) and self._is_an_inert_function(call.args[0])
        if name in _READ_ANY_FIELD:
            fields = (field for field, each in self._calls.members if type(each) is not FunctionType)
            return not any(_may_name(call, field) for field in self._acting_fields.intersection(fields))
        match name, call.args:
            case ("iter", [_]) | ("next", [ast.GeneratorExp(), *_]) | ("replace", [_, _]):
                return True
            case "dumps" | "asdict" | "astuple", _:  # whose options may be functions
                return all(isinstance(each.value, ast.Constant) for each in call.keywords)
        return name in _HARMLESS or (name.endswith("Error") and name in vars(builtins))

    def _only_makes_an_object(self, cls: Any) -> bool:
        factories = {each.default_factory for each in getattr(cls, "__dataclass_fields__", {}).values()}
        has_a_factory = any(callable(each) and each not in (list, dict, set) for each in factories)
        is_plain = type(cls) is type and not (has_unread_methods(cls) or has_a_factory or _is_as_written(cls.__new__))
        methods = filter(_is_as_written, (getattr(cls, name, None) for name in CONSTRUCTORS))
        return is_plain and not self._has_setters and self._acting.isdisjoint(map(tree_of, methods))

    def may_rebind(self, node: ast.AST) -> bool:
        """Whether it may give a variable or a field to another object."""
        if not isinstance(node, ast.Call):
            return isinstance(node, ast.NamedExpr)
        only_asks = self._calls.is_a_request(node) and last_name(node.func) not in self._defined
        return self._calls.is_a_helper(node) or not (only_asks or self._is_an_inert_call(node))

    def is_idle(self, node: ast.AST) -> bool:
        """Whether it can be left out, if its value is not wanted."""
        if not self.is_inert(node) or self._calls.lucky_calls(node) or self.catching.may_be_caught(node):
            return False
        return not any(map(_raises, [node, *self._calls.called_from([node])]))

    def is_a_print(self, node: ast.AST) -> bool:
        """Whether it is a call of Python's own `print`, whose text the game never reads."""
        is_named = isinstance(node, ast.Call) and ast.unparse(node.func) == "print" and not streams_of(node)
        is_pythons = "print" not in {*self._defined, *self.callbacks.variables, *dict(self._calls.globals)}
        return is_named and is_pythons and not self._reads_its_prints

    def only_prints(self, node: ast.AST) -> bool:
        """Whether a statement does nothing but print or log."""
        if isinstance(node, ast.If):
            return self.is_idle(node.test) and all(map(self.only_prints, node.body + node.orelse))
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
            return isinstance(node, ast.Pass)
        return (last_name(node.value.func) in QUIET or self._calls.is_defined(node.value)) and self.is_idle(node)

    def adding_may_act(self, statement: ast.stmt, added: ast.expr) -> bool:
        """Whether a statement that adds to a variable may also use up an iterator, or run one of the game's methods."""
        if appended_to(statement) or isinstance(added, ast.Constant):
            return False
        has_operators = self._operators_act or self._has_in_place_operators
        return has_operators or self._keeps_an_iterator or not (self.is_idle(added) or self._gives_no_iterator(added))

    def _gives_no_iterator(self, node: ast.expr) -> bool:
        return isinstance(node, ast.BinOp | ast.Compare | ast.List | ast.JoinedStr) or self._calls.is_a_request(node)

    def _keeps_what_is_lazy(self, node: ast.AST) -> bool:
        """Whether it puts an iterator where later code may use it up."""
        if isinstance(node, ast.Call):
            uses_it_up = last_name(node.func) in PURE | _LAZY | _USES_UP and not self._calls.is_defined(node)
            makes_some = last_name(node.func) == "map" and any(self._is_lazy(ast.Call(f, [], [])) for f in node.args)
            return makes_some or (not uses_it_up and any(map(self._is_lazy, node.args)))
        unpacks = isinstance(node, ast.Assign) and all(isinstance(each, ast.Tuple) for each in node.targets)
        if unpacks or isinstance(node, ast.For | ast.comprehension | ast.Starred | ast.Compare | ast.YieldFrom):
            return False
        return any(map(self._is_lazy, ast.iter_child_nodes(node)))

    def _is_lazy(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Call):
            return isinstance(node, ast.GeneratorExp)
        name = last_name(node.func)
        if self._calls.is_defined(node):
            return any(map(yields, self._calls.named(name)))
        return name in self._lazy and (name != "count" or ast.unparse(node.func) in ("count", "itertools.count"))


def _has_a_defaultdict(calls: Calls, outside: Outside) -> bool:
    held = chain(outside.objects.values(), dict(calls.globals).values())
    is_named = "defaultdict" in outside.names.union(map(last_name, calls.every_node))
    return is_named or any(each is defaultdict or issubclass(type(each), defaultdict) for each in held)


def _unknown_library(calls: Calls, outside: Outside) -> str:
    """The name of one that play uses, or of such a function; or else an empty text."""
    imports = (node for node in calls.nodes if isinstance(node, ast.Import | ast.ImportFrom))
    modules = {getattr(node, "module", None) or each.name for node in imports for each in node.names}
    packages = {name.partition(".")[0].lstrip("_") for name in modules | outside.libraries}  # `_heapq` is `heapq`
    called = (last_name(node.func) for node in calls.nodes if isinstance(node, ast.Call))  # a field may be named `open`
    names = outside.renamed.union(called, calls.unread)
    return min(packages - _KNOWN_MODULES or _UNKNOWN_FUNCTIONS & names - calls.defined.keys(), default="")


def _is_an_operator(method: str) -> bool:
    """Whether any expression may run it with no call to be seen, as `dict` and `**` do `keys`."""
    return method == "keys" or (method.startswith("__") and method.endswith("__") and method not in _SEEN_TO_RUN)


def _is_a_games_class(value: Any) -> bool:
    return issubclass(type(value), type) and is_a_games(value)


def _is_as_written(member: Any) -> bool:
    """Whether it is a function of the game's own, and not one that a dataclass or the like has made."""
    return type(member) is FunctionType and is_a_games(member) and member.__code__.co_filename != "<string>"


def _raises(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Raise | ast.Assert) for each in ast.walk(node))


def _may_name(call: ast.Call, field: str) -> bool:
    """Whether a call such as `getattr` or `"{0.top}".format` may read a field."""
    match call:
        case ast.Call(ast.Attribute(ast.Constant(str(text)))) | ast.Call(ast.Name(), [_, ast.Constant(str(text)), *_]):
            return field in text
    return True


def _is_of_itertools(value: Any) -> bool:
    return type(value) is type and value.__module__ == "itertools"


def streams_of(call: ast.AST) -> list[ast.expr]:
    """Where a call such as `print` is told to write."""
    return [each.value for each in getattr(call, "keywords", ()) if each.arg in ("file", "stream", None)]


def _may_show(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or last_name(node) in _SHOWING or _may_be_a_format(node)


def _may_look_up(node: ast.AST) -> bool:
    """Whether it may ask a dictionary for a key, as `"%(a)s" % table` and `"{0[a]}".format(table)` also do."""
    return isinstance(node, ast.Subscript) or last_name(node) in ("format", "format_map") or _may_be_a_format(node)


def _may_be_a_format(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod) and not isinstance(node.right, ast.Constant)
