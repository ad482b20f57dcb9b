"""What a game's code does with each of its names: reads it, changes it, or only writes to it."""

import ast
from collections.abc import Callable
from enum import Enum
from functools import cache, cached_property, partial
from typing import Any

from ..winners import RESULT_WORDS
from .calls import DICE, ROLLS, Calls
from .changes import CONSTRUCTORS, IN_PLACE, OF_CONTAINERS, appended_to, changed_by, changes_a_part_of, is_new
from .luck import dice_method
from .memos import fields_in_the_key, is_made_from_its_key, only_user
from .outside import Outside
from .purity import Purity, streams_of
from .source import is_a_set_field, last_name, locals_of, outer_reads, own_nodes, reads
from .writes import ANY_GLOBAL, Writes, reads_any_field, spelt_names

_READERS = frozenset({"len", "sorted", "list", "tuple", "set", "enumerate", "zip", "any", "all"})
_IDENTITY = frozenset({"id", "is_", "is_not"})
_OF_AN_ERROR = frozenset({"exc_info", "exception", "format_exc", "traceback", "__traceback__", "__context__"})
_OF_AN_ERROR |= {"NameError", "UnboundLocalError", "RecursionError"}  # which cutting may keep from being raised


class Vocabulary(Calls):
    """That of all the code in an `Outside`, of which the functions named in `roots` are called."""

    def __init__(self, outside: Outside, *roots: str) -> None:
        super().__init__(outside, roots)
        self.purity = Purity(self, outside)
        self.is_a_memo, self.changes_a_part_of = cache(self._is_a_memo), cache(partial(changes_a_part_of, self.trees))
        self._shadowed = self.purity.callbacks.variables.union(self.defined, dict(self.globals))
        self._dice = {name for name, each in self.globals if dice_method(each)} - self.purity.callbacks.variables
        self.changed = set[str]().union(*map(changed_by, self.trees))
        constants = (node.value for node in self.nodes if isinstance(node, ast.Constant))
        self.numbers = {each for each in constants if type(each) is int}
        self.asks_which_object = any(map(_asks_which_object, self.nodes)) or bool(self.unread & _IDENTITY)
        self.may_stop_an_iteration = not outside.names.isdisjoint({"next", "__next__", "send", "StopIteration"})
        self.matches_mappings = ast.MatchMapping in map(type, self.nodes)
        self._printed = {each for node in self.nodes if self.purity.only_prints(node) for each in ast.walk(node)}
        self._unprinted = [node for node in self.nodes if node not in self._printed]
        self.asks_for_a_type = any(map(_asks_for_a_type, self._unprinted))
        self.uses_addresses = any(map(_is_a_call_of_id, self._unprinted))
        self._unnamed, self._locals = self._read_unnamed(), set[ast.AST]().union(*map(_uses_of_locals, self.trees))
        self._held = {name for each in outside.functions for name in each.__code__.co_freevars}  # under any name
        self._held.update(*(reads(tree.args) for tree in self.trees))
        self.only_written = self._written_only(appended_to if "__setitem__" in dict(self.members) else _logged_to)
        self.writes = Writes(self.trees, self.nodes, self.unread, self._only_reads)

    @cached_property
    def read(self) -> set[str]:
        """The variables and fields that may be read for more than printing."""
        return set(map(last_name, self._unprinted)) - self.only_written | self._unnamed

    @cached_property
    def appended(self) -> set[str]:
        """The variables and fields whose lists are added to."""
        return set(map(last_name, filter(None, map(appended_to, self.nodes))))

    def only_commanded(self) -> set[str]:
        """The same as `only_written`, but that any of their methods may be called for no result."""
        return self._written_only(_commanded)

    def _written_only(self, log_of: Callable[[Any], Any]) -> set[str]:
        """The globals and fields that are set or added to, and at most printed."""
        logs = set(filter(None, map(log_of, self.nodes))) - self._locals
        written, read = set(map(last_name, logs)), set[Any]()
        read |= written & self._given_shared_objects()
        for node in (node for node in self._unprinted if node not in logs and node not in self._locals):
            if isinstance(node, ast.Name | ast.Attribute):
                (written if isinstance(node.ctx, ast.Store) else read).add(last_name(node))
            read.update(spelt_names(node))
        return written - read - self._unnamed - self._held

    def _given_shared_objects(self) -> set[str]:
        """The globals and fields that play may point at an object which has another name."""
        nodes = [node for tree in self.trees if tree.name not in CONSTRUCTORS for node in ast.walk(tree)]
        shared = {node for node in nodes if type(getattr(node, "ctx", 0)) is ast.Store} - self._locals
        for node in nodes:
            match node:
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                    shared -= set(targets) if all(is_new(each, self.defined) for each in values) else set()
                case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if is_new(value, self.defined):
                    shared.discard(target)
                case ast.AugAssign(target):
                    shared.discard(target)
        return set(map(last_name, shared))

    def _read_unnamed(self) -> set[str]:
        """The variables and fields that may be read where no name shows it."""
        kinds = (ast.Attribute,) if reads_any_field(self._unprinted, self.unread) else ()
        is_any = not ANY_GLOBAL.isdisjoint({*self.unread, *map(last_name, self._unprinted)})
        return self.unread | {last_name(node) for node in self.nodes if is_any or isinstance(node, kinds)}

    def not_only_variables(self) -> set[str]:
        """The names that may be read otherwise than as a variable in the code that has been seen."""
        fields = (node.attr for node in self.every_node if isinstance(node, ast.Attribute))
        return self._unnamed.union(fields, *map(spelt_names, self.every_node))

    @cached_property
    def looks_into_errors(self) -> bool:
        """Whether it may tell that a `try` has been cut up: by the way that an error has come, or that there is one."""
        whole = set(own_nodes(node for node in self.nodes if isinstance(node, ast.ExceptHandler)))
        raises_again = any(isinstance(node, ast.Raise) and not node.exc and node not in whole for node in self.nodes)
        return raises_again or not _OF_AN_ERROR.isdisjoint({*self.unread, *map(last_name, self._unprinted)})

    @cached_property
    def may_change_a_class(self) -> bool:
        """Whether it may give an object another."""
        fields = map(last_name, filter(is_a_set_field, self.nodes))
        return "__class__" in self.unread.union(fields, *map(spelt_names, self.nodes))

    @cached_property
    def says_loss(self) -> bool:
        words = (each for node in self.every_node for each in (last_name(node), *spelt_names(node)))
        return any(RESULT_WORDS.get(word.lower().strip(" !.")) == "b" for word in words if word != "l")

    @cached_property
    def tells_objects_apart(self) -> bool:
        """Whether it asks which object something is, other than of an Enum's members."""
        enums = {each.__name__ for each in self.classes if issubclass(each, Enum)}
        asks = any(_asks_which_object(node) and not _names_a_member(node, enums) for node in self.nodes)
        return asks or bool(self.unread & _IDENTITY)

    def _only_reads(self, call: ast.Call) -> bool:
        if isinstance(call.func, ast.Attribute):
            return last_name(call.func.value) in DICE and call.func.attr in ROLLS - self.defined.keys()
        return last_name(call.func) in _READERS - self._shadowed | ROLLS & self._dice

    def has_unsteady_results(self, name: str, takes_objects: bool = False) -> bool:
        """Whether a cached function uses luck, or reads what is changed: a global, or a field of its own object, or
        of any if it `takes_objects`."""
        return name in self.lucky or not all(map(self.is_a_memo, self._changing(self.named(name), takes_objects)))

    def _changing(self, functions: list[Any], takes_objects: bool = False) -> set[str]:
        read = set[str]()
        for tree in functions + self.called_from(functions):
            read |= outer_reads(tree)
            fields = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
            is_own = tree in functions
            read.update(node.attr for node in fields if takes_objects or (is_own and last_name(node.value) == "self"))
        return read & self.changed - self.only_written

    def _is_a_memo(self, name: str) -> bool:
        """Whether a dictionary is used as one. It can be emptied between blocks only if its user is never cut up."""
        if not (user := only_user(self.trees, name)) or self.changes_a_part_of(name):
            return False
        return not self.has_luck(user) or self.may_keep_its_values(name)

    def may_keep_its_values(self, memo: str) -> bool:
        user = only_user(self.trees, memo)
        assert user
        changing = self._changing([user], takes_objects=True) - fields_in_the_key(memo, user)
        return all(map(self._has_values_of_its_keys, {memo, *changing}))

    def _has_values_of_its_keys(self, name: str) -> bool:
        if not (user := only_user(self.trees, name)):
            return False
        is_a_field = any(isinstance(node, ast.Attribute) and node.attr == name for node in ast.walk(user))
        is_one_objects = is_a_field and not any(name in vars(each) for each in self.classes)
        is_the_games = self.owners.get(user) in map(self.owners.get, self.named("round"))
        return is_made_from_its_key(name, user, self.lucky_calls, is_one_objects or is_the_games)

    def changed_and_read(self) -> set[str]:
        """The globals and `.fields` that play seems to change, as by a call for no result, and also reads."""
        changed, read, first = set[str](), set[str](), [tree for name in self.roots for tree in self.named(name)]
        for tree in first + self.called_from(first):
            nodes, own = list[Any](ast.walk(tree)), locals_of(tree)
            unread = set(self._printed)
            for node in (node for node in nodes if node not in unread and getattr(node, "id", None) not in own):
                is_a_command = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
                if is_a_command or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
                    unread.update(owners := _owners(node.value.func if is_a_command else node))
                    changed.update(_as_spelt(each) for each in owners if getattr(each, "id", None) not in own)
                elif isinstance(node, ast.Attribute) and node.attr in IN_PLACE:
                    changed.add(_as_spelt(node.value))
                changed.update(_as_spelt(each) for each in streams_of(node) if getattr(each, "id", None) not in own)
                read.add(_as_spelt(node))
        return changed & read


def _uses_of_locals(tree: ast.FunctionDef) -> set[ast.AST]:
    own = locals_of(tree)
    return {node for node in own_nodes(tree.body) if isinstance(node, ast.Name) and node.id in own}


def _as_spelt(node: ast.AST) -> str:
    return f".{node.attr}" if isinstance(node, ast.Attribute) else last_name(node)


def _owners(node: Any) -> list[Any]:
    """`a.b` and `a` for `a.b[0]`."""
    return [node.value, *_owners(node.value)] if isinstance(node, ast.Attribute | ast.Subscript) else []


def _asks_for_a_type(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name("hasattr"), [_, ast.Constant(str(name))]):
            return name.startswith("__") or name in OF_CONTAINERS
        case ast.Call(ast.Name("suppress") | ast.Attribute(_, "suppress"), errors):
            return not {"TypeError", "Exception", "BaseException"}.isdisjoint(map(last_name, errors))
        case ast.Call(function, _, options) if last_name(function) in ("dump", "dumps", "JSONEncoder"):
            return any(each.arg in ("default", "cls", None) for each in options)  # to which JSON hands a stand-in
        case ast.Attribute(ast.Name("dict"), method):  # which would get past a stand-in's own
            return method != "fromkeys"
        case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(value)]):
            return type(value) is int
    return getattr(node, "id", "") == "type" or last_name(node) in ("iadd", "iconcat", "is_", "is_not")


def _asks_which_object(node: ast.AST) -> bool:
    """Whether it names `id`, or is an `is` with no constant."""
    if isinstance(node, ast.Compare) and any(isinstance(each, ast.Is | ast.IsNot) for each in node.ops):
        return not any(isinstance(each, ast.Constant) for each in node.comparators)
    return last_name(node) in _IDENTITY and not (isinstance(node, ast.Attribute) and node.attr == "id")


def _names_a_member(node: ast.AST, enums: set[str]) -> bool:
    sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) and len(node.ops) == 1 else []
    return any(isinstance(each, ast.Attribute) and last_name(each.value) in enums for each in sides)


def _is_a_call_of_id(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and last_name(node.func) == "id"


def _logged_to(node: Any) -> ast.expr | None:
    """The list or the histogram, if this is a statement such as `log.append(x)` or `seen[x] += 1`."""
    match node:
        case ast.AugAssign(ast.Subscript(histogram), ast.Add(), ast.Constant(int())):
            return histogram
    return appended_to(node)


def _commanded(node: Any) -> ast.expr | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(target))):
            return target
    return None
