"""What the names in a game's code may do: use luck, change something, or only be written to.

This is told by name alone. A call that is wrongly taken for lucky, or for not, costs only time. One that is wrongly
taken for harmless is left to the guard, which takes samples. So whatever is in doubt counts as having an effect.
"""

import ast
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dis import opmap
from enum import Enum
from functools import cache, cached_property, partial
from types import FunctionType, ModuleType
from typing import Any

from ..winners import RESULT_WORDS
from .changes import (
    CONSTRUCTORS,
    IN_PLACE,
    OF_A_COUNTER,
    OF_CONTAINERS,
    changed_by,
    changes_a_part_of,
    gives_fresh_values,
    takes_self,
)
from .luck import AS_DICE, dice_method
from .memos import fields_in_the_key, is_made_from_its_key, only_user
from .outside import Outside, is_another_librarys, names_in
from .source import (
    DEFINITIONS,
    Embedded,
    as_written,
    bindings,
    codes_in,
    last_name,
    outer_reads,
    own_nodes,
    parameters,
    tree_of,
)
from .writes import ANY_GLOBAL, Writes, reads_any_field, spelt_names

MANY_RESULTS = frozenset({"pool", "tally", "draw", "total", "choices", "sample", "_picked"})
ROLLS = frozenset({"roll", "getrandbits", *AS_DICE, *MANY_RESULTS}) - {"shuffle"}
_REQUESTS = ROLLS | {"choose", "choose_both", "shuffle", "_shuffled"}
_ONLY_OF_DICE = frozenset({"roll", "pool", "tally", "draw", "total", "choose", "choose_both"})
_ACTS = frozenset({"choose", "choose_both", "shuffle", "score", "untimed"})
_DICE = frozenset({"dice", "rng", "random"})
PURE = frozenset(
    "abs all any bool dict divmod enumerate float format frozenset int isinstance len list max min range repr "  # noqa: SIM905
    "reversed round set sorted str sum tuple zip Counter Fraction count get index items keys values join lower upper "
    "title startswith endswith capitalize split strip ljust rjust center".split()
)
_CLOCKS = "sleep", "time", "perf_counter"
_QUIET = frozenset({"print", "pprint", "debug", "info", "warning", "error", "getLogger", *_CLOCKS})
_SHOWING = _QUIET | {"str", "repr", "format"}
_SHOW_AN_OBJECT = "__str__", "__repr__", "__format__"
_READERS = frozenset({"len", "sorted", "list", "tuple", "set", "enumerate", "zip", "any", "all"})
_OF_A_STREAM = frozenset({"getvalue", "getbuffer", "seek", "tell", "read", "readline", "readlines"})
_HARMLESS = frozenset(
    "hash iter type getattr hasattr super chr ord pow copy deepcopy cls __class__ vars asdict astuple fields "  # noqa: SIM905
    "dumps pformat dedent indent fill mean fmean median stdev reduce".split()
).union(dir(math), dir(str), dir(itertools), OF_A_COUNTER, OF_CONTAINERS, {"map", "filter"})
_IDENTITY = frozenset({"id", "is_", "is_not"})
_LAZY = frozenset(
    {"iter", "map", "filter", "zip", "enumerate", "reversed", "from_iterable", "elements", *dir(itertools)}
)
_USES_UP = frozenset({"next", "extend", "update", "deque", "prod", "reduce"})
_ITERATES = ast.For, ast.comprehension, ast.Starred, ast.In, ast.NotIn, ast.Assign, ast.AugAssign
# The special methods that an expression runs with no call to be seen, but for those that show an object.
_OPERATORS = frozenset(
    f"__{name}__"
    for name in "bool len iter next contains reversed getitem missing getattr getattribute get hash eq ne lt le gt ge "  # noqa: SIM905
    "int index float abs neg add sub mul truediv floordiv mod pow and or xor lshift rshift radd rsub rmul".split()
)
_IN_PLACE_OPERATORS = frozenset(f"__i{name[2:]}" for name in _OPERATORS)
_CHANGES = ast.NamedExpr, ast.Global, ast.Nonlocal, ast.Raise, ast.Assert, ast.Yield, ast.YieldFrom, ast.With
_JUMPS = ast.Return, ast.Break, ast.Continue
_DECORATORS = frozenset({"staticmethod", "classmethod", "property", "cached_property", "cache", "lru_cache"})


class Vocabulary:
    """That of these functions, of which those named in `roots` are called. `aliases` stand for other functions."""

    def __init__(
        self, roots: set[str], functions: Iterable[FunctionType], homes: Iterable[dict[str, Any]], aliases: set[str]
    ) -> None:
        self._roots, self._owners = roots, dict[ast.AST, str]()  # the class of each method
        self._classes = [each for home in homes for each in home.values() if issubclass(type(each), type)]
        foreign = [each for home in homes for each in home.values() if is_another_librarys(each)]
        self._may_be_a_librarys = cache(partial(_is_a_method_in, foreign))
        self._defined, unread = defaultdict[str, list[Any]](list), set[str]()
        for function in _in_use(roots, functions := list(functions)):
            if tree := tree_of(function):
                self._define(tree, function.__qualname__)
            elif function.__code__.co_filename != "<string>":  # what a dataclass is given is no use of its fields
                unread |= names_in(function.__code__)
                unread.update("is_" for code in codes_in(function.__code__) if opmap["IS_OP"] in code.co_code[::2])
                unread.update(
                    function.__code__.co_freevars, function.__code__.co_varnames[: function.__code__.co_argcount]
                )
        self.unread = unread  # the names in the functions that have no source
        self.trees = list({id(tree): tree for trees in self._defined.values() for tree in trees}.values())
        self.nodes = list(dict.fromkeys(node for tree in self.trees for node in own_nodes(tree.body, ())))
        self.is_a_memo, self.changes_a_part_of = cache(self._is_a_memo), cache(partial(changes_a_part_of, self.trees))
        self._requests = {*_REQUESTS, *(name for home in homes for name, each in home.items() if _is_a_die(each))}
        for node in (node for node in self.nodes if isinstance(node, ast.Assign)):
            if isinstance(node.value, ast.Lambda) and any(map(self.is_a_request, ast.walk(node.value))):
                self._requests |= bindings(node.targets)
        if any(last_name(node) == "shuffle" for node in self.nodes):
            self._requests.add("pop")
        shuffles = (node for node in self.nodes if isinstance(node, ast.Call) and last_name(node.func) == "shuffle")
        self._decks = {_label(each) for call in shuffles for each in call.args} - {""}

        every = self._every = [node for tree in filter(None, map(tree_of, functions)) for node in ast.walk(tree)]
        self._aliases = aliases | _fields(every, self._classes) - PURE
        self._modules = {name for home in homes for name, each in home.items() if isinstance(each, ModuleType)}
        self._variables = {name for tree in self.trees for name in parameters(tree)}
        self._variables |= bindings(node for node in self.nodes if isinstance(node, ast.Name))
        self._variables |= {name for name, trees in self._defined.items() if all(map(takes_self, trees))}
        self._shadowed = self._variables.union(self._defined, *homes)
        self._dice = {name for home in homes for name, each in home.items() if dice_method(each)} - self._variables
        self._variables -= PURE
        self.catches = "__exit__" in self._defined or any(map(_catches, self.nodes))
        self._reads_a_stream = not _OF_A_STREAM.isdisjoint(map(last_name, self.nodes))
        self._cached = {tree.name for tree in self.trees if "cached_property" in _decorators(tree)}
        while more := {tree.name for tree in self.trees if self._fills_a_cache(tree)} - self._cached:
            self._cached |= more
        self._lazy = _LAZY.union(name for home in homes for name, each in home.items() if _is_of_itertools(each))
        self._aliases |= {tree.name for tree in self.trees if not _DECORATORS.issuperset(_decorators(tree))}
        self._reading_may_add = "defaultdict" in {*map(last_name, every), *unread} or any(
            each is defaultdict or type(each) is defaultdict for home in homes for each in home.values()
        )
        self.changed = set[str]().union(*map(changed_by, self.trees))
        # Properties, generators and the methods that show an object are run with no call to be seen.
        changing = [
            tree
            for tree in self.trees
            if (tree.decorator_list or tree.name.startswith("__") or _yields(tree))
            and any(changed_by(each) or self._calls_the_unknown(each) for each in (tree, *self.called_from([tree])))
        ]
        self._acting_fields = aliases | {tree.name for tree in changing if "property" in _decorators(tree)}
        self._showing_acts = any(tree.name in _SHOW_AN_OBJECT for tree in changing)
        self._operators_act = any(tree.name in _OPERATORS for tree in changing)
        self._keeps_an_iterator = any(map(_yields, changing)) or any(map(self._keeps_what_is_lazy, self.nodes))
        self._lucky, self._inert = {"the_simulator"}, set(filter(self._may_be_inert, self._defined))
        while more := {name for name, trees in self._defined.items() if any(map(self.has_luck, trees))} - self._lucky:
            self._lucky |= more
        while fewer := {name for name in self._inert if not all(map(self._is_an_inert_function, self._defined[name]))}:
            self._inert -= fewer
        constants = (node.value for node in self.nodes if isinstance(node, ast.Constant))
        self.numbers = {each for each in constants if type(each) is int}
        self.asks_which_object = any(map(_asks_which_object, self.nodes)) or bool(unread & _IDENTITY)
        self.matches_mappings = ast.MatchMapping in map(type, self.nodes)
        printed = self._printed = {each for node in self.nodes if self.only_prints(node) for each in ast.walk(node)}
        self.asks_for_a_type = any(_asks_for_a_type(node) for node in self.nodes if node not in printed)
        self.uses_addresses = any(map(_is_a_call_of_id, set(self.nodes) - printed))
        self._unnamed = self._read_unnamed([node for node in self.nodes if node not in printed])
        self.only_written = self.written_only(self.nodes) - self._unnamed
        self.writes = Writes(self.trees, self.nodes, unread, self._only_reads)

    @classmethod
    def of(cls, outside: Outside, *roots: str) -> "Vocabulary":
        return cls({*roots, *outside.renamed}, outside.functions, outside.homes.values(), outside.aliases)

    @cached_property
    def read(self) -> set[str]:
        """The variables and fields that may be read for more than printing."""
        named = {last_name(node) for node in self.nodes if node not in self._printed}
        return named - self.only_written | self._unnamed

    @cached_property
    def only_added_to(self) -> set[str]:
        return self.written_only(self.nodes, added_to) - self._unnamed

    @cached_property
    def says_loss(self) -> bool:
        words = (each for node in self._every for each in (last_name(node), *spelt_names(node)))
        return any(RESULT_WORDS.get(word.lower().strip(" !.")) == "b" for word in words if word != "l")

    @cached_property
    def tells_objects_apart(self) -> bool:
        """Whether it asks which object something is, other than of an Enum's members."""
        enums = {each.__name__ for each in self._classes if issubclass(each, Enum)}
        asks = any(_asks_which_object(node) and not _names_a_member(node, enums) for node in self.nodes)
        return asks or bool(self.unread & _IDENTITY)

    def _define(self, tree: ast.FunctionDef, qualified: str) -> None:
        for node in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            self._defined[node.name].append(node)
        self._owners[tree] = qualified.rpartition(".")[0]
        if tree.name in CONSTRUCTORS and "." in qualified:
            self._defined[qualified.split(".")[-2]].append(tree)

    def _read_unnamed(self, nodes: list[Any]) -> set[str]:
        """The variables and fields that may be read where no name shows it."""
        kinds = (ast.Attribute,) if reads_any_field(nodes, self.unread) else ()
        is_any = not ANY_GLOBAL.isdisjoint({*self.unread, *map(last_name, nodes)})
        return self.unread | {last_name(node) for node in self.nodes if is_any or isinstance(node, kinds)}

    def not_only_variables(self) -> set[str]:
        """The names that may be read otherwise than as a variable in the code that has been seen."""
        fields = (node.attr for node in self._every if isinstance(node, ast.Attribute))
        return self._unnamed.union(fields, *map(spelt_names, self._every))

    def adding_may_act(self, statement: ast.stmt, added: ast.expr) -> bool:
        """Whether a statement that adds to a variable may also use up an iterator, or run one of the game's methods."""
        if appended_to(statement) or isinstance(added, ast.Constant):
            return False
        has_operators = self._operators_act or not _IN_PLACE_OPERATORS.isdisjoint(self._defined)
        return has_operators or self._keeps_an_iterator or not (self.is_idle(added) or self._gives_no_iterator(added))

    def _gives_no_iterator(self, node: ast.expr) -> bool:
        return isinstance(node, ast.BinOp | ast.Compare | ast.List | ast.JoinedStr) or self.is_a_request(node)

    def only_commanded(self) -> set[str]:
        """The same as `only_written`, but that any of their methods may be called for no result."""
        return self.written_only(self.nodes, _commanded) - self._unnamed

    def _only_reads(self, call: ast.Call) -> bool:
        if isinstance(call.func, ast.Attribute):
            return last_name(call.func.value) in _DICE and call.func.attr in ROLLS - self._defined.keys()
        return last_name(call.func) in _READERS - self._shadowed | ROLLS & self._dice

    def _calls_the_unknown(self, tree: ast.FunctionDef) -> bool:
        calls = (node for statement in tree.body for node in ast.walk(statement) if isinstance(node, ast.Call))
        names = {last_name(call.func) for call in calls}.difference(self._defined, PURE, _QUIET, _REQUESTS, _HARMLESS)
        return any(not name[:1].isupper() for name in names)

    def _keeps_what_is_lazy(self, node: ast.AST) -> bool:
        """Whether it puts an iterator where later code may use it up."""
        if isinstance(node, ast.Call):
            uses_it_up = last_name(node.func) in PURE | _LAZY | _USES_UP and not self.is_defined(node)
            return not uses_it_up and any(map(self._is_lazy, node.args))
        unpacks = isinstance(node, ast.Assign) and all(isinstance(each, ast.Tuple) for each in node.targets)
        if unpacks or isinstance(node, ast.For | ast.comprehension | ast.Starred | ast.Compare):
            return False
        return any(map(self._is_lazy, ast.iter_child_nodes(node)))

    def _is_lazy(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Call):
            return isinstance(node, ast.GeneratorExp)
        name = last_name(node.func)
        if self.is_defined(node):
            return any(map(_yields, self.named(name)))
        return name in self._lazy and (name != "count" or ast.unparse(node.func) in ("count", "itertools.count"))

    def named(self, name: str) -> list[Any]:
        return list(self._defined.get(name, ()))

    def called_from(self, nodes: Iterable[ast.AST], at_once: bool = False) -> list[Any]:
        """The functions that some code may call: `at_once`, or also through others."""
        waiting, found = list(nodes), list[Any]()
        while waiting:
            for call in (node for node in ast.walk(waiting.pop()) if isinstance(node, ast.Call)):
                new = [tree for tree in self.named(last_name(call.func)) if tree not in found and self.is_defined(call)]
                found += new
                waiting += () if at_once else new
        return found

    def is_defined(self, call: ast.Call) -> bool:
        """Whether it may call one of the game's own functions."""
        return last_name(call.func) in self._defined and last_name(getattr(call.func, "value", call)) not in _DICE

    def is_a_request(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and last_name(node.func) in self._requests and not self.is_defined(node)

    def is_a_helper(self, node: ast.AST) -> bool:
        """Whether it is a call of something that may use luck in its turn."""
        if not isinstance(node, ast.Call) or isinstance(node.func, Embedded) or self.is_a_request(node):
            return False
        if last_name(node.func) in self._lucky:
            return True
        is_unknown = last_name(node.func) not in PURE | _QUIET and not self.is_defined(node)
        return is_unknown and any(last_name(argument) in _DICE for argument in node.args)

    def may_rebind(self, node: ast.AST) -> bool:
        """Whether it may give a variable or a field to another object."""
        if not isinstance(node, ast.Call):
            return isinstance(node, ast.NamedExpr)
        only_asks = self.is_a_request(node) and last_name(node.func) not in self._defined
        return self.is_a_helper(node) or not (only_asks or self._is_an_inert_call(node))

    def is_a_field(self, name: str) -> bool:
        """Whether what is called by this name may be a function that is kept in a field, and so no method."""
        return name in self._aliases

    def lucky_calls(self, node: ast.AST) -> list[ast.Call]:
        calls = (each for each in own_nodes([node], DEFINITIONS) if isinstance(each, ast.Call))
        return [call for call in calls if self.is_a_request(call) or self.is_a_helper(call)]

    def may_deal(self, statement: ast.AST) -> bool:
        """Whether it may turn up cards of a shuffled list otherwise than by `pop`."""
        for node in own_nodes([statement]) if self._decks else ():
            match node:
                case ast.Subscript(cards) | ast.For(_, cards):
                    if not self._decks.isdisjoint(map(_label, ast.walk(cards))):
                        return True
                case ast.Call(ast.Name("next"), [ast.Name() | ast.Attribute(), *_]):
                    return True
        return False

    def surely_uses_luck(self, node: ast.AST, within: tuple[str, ...] = ()) -> bool:
        """Whether some call in a simulator's code asks `random` or deals a card, whichever function a name means."""
        for call in self.lucky_calls(node):
            name = last_name(call.func)
            if self.is_a_request(call) and name not in _ONLY_OF_DICE:
                return True
            trees = self.named(name) if self.is_defined(call) and name not in within else []
            if trees and all(any(self.surely_uses_luck(each, (*within, name)) for each in t.body) for t in trees):
                return True
        return False

    def has_one_chooser(self) -> bool:
        """Whether every choice is plainly written for the same side."""
        asks = [node for node in self.nodes if last_name(node) in ("choose", "choose_both")]
        calls = [node for node in self.nodes if isinstance(node, ast.Call) and last_name(node.func) == "choose"]
        sides = {call.args[0].value if call.args and isinstance(call.args[0], ast.Constant) else None for call in calls}
        return len(asks) == len(calls) and len(sides) == 1 and None not in sides and "choose" not in self.unread

    def has_luck(self, function: ast.FunctionDef) -> bool:
        return any(map(self.lucky_calls, function.body))

    def is_inert(self, node: ast.AST) -> bool:
        """Whether it changes nothing but plain variables, and decides nothing. It may roll, and it may print."""
        if self._operators_act:
            return False
        for each in ast.walk(node):
            if self._keeps_an_iterator and _may_iterate(each):
                return False
            if isinstance(each, ast.Attribute | ast.Subscript) and not isinstance(each.ctx, ast.Load):
                return False
            if self._reading_may_add and _may_look_up(each):
                return False
            if isinstance(each, ast.Attribute) and each.attr in self._acting_fields:
                return False
            if self._showing_acts and (isinstance(each, ast.JoinedStr) or last_name(each) in _SHOWING):
                return False
            if isinstance(each, ast.keyword) and each.arg == "key" and not self._is_an_inert_key(each.value):
                return False
            if isinstance(each, _CHANGES) or (isinstance(each, ast.Call) and not self._is_an_inert_call(each)):
                return False
        return True

    def _is_an_inert_key(self, key: ast.expr) -> bool:
        return isinstance(key, ast.Lambda) or last_name(key) == "get" or self._is_an_inert_call(ast.Call(key, [], []))

    def _is_an_inert_call(self, call: ast.Call) -> bool:
        name = last_name((call := as_written(call)).func)
        is_a_method = isinstance(call.func, ast.Attribute)
        if isinstance(call.func, Embedded):
            return hasattr(call.func.thing, "is_inert")
        if name in self._aliases or (is_a_method and name in OF_CONTAINERS and name not in PURE):
            return False
        if self._reads_a_stream and _streams_of(call):
            return False
        if name == "get" and not call.args:  # as of a queue
            return False
        is_of_an_object = is_a_method and last_name(getattr(call.func, "value", call)) not in self._modules | _DICE
        if is_of_an_object and name in self._defined and not any(map(self._owners.get, self._defined[name])):
            return name in PURE and name in self._inert  # it is not the function of that name
        if is_of_an_object and name in self._defined and self._may_be_a_librarys(name):
            return last_name(getattr(call.func, "value", call)) == "self" and name in self._inert
        if not is_a_method and name in self._variables:  # it need not be the function of that name
            return False
        if name in _ACTS and last_name(getattr(call.func, "value", call)) != "self":  # it may be that of the dice
            return False
        return name in self._inert if name in self._defined else name in PURE or name in ROLLS or name in _QUIET

    def _may_be_inert(self, name: str) -> bool:
        """A class may do more than its constructors show. A method that a function calls by its own name may be a
        library's, which it wraps."""
        trees = self._defined[name]
        calls = (node.func for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
        wrapped = (each.value for each in calls if isinstance(each, ast.Attribute) and each.attr == name)
        is_a_wrapper = name not in PURE | ROLLS and any(last_name(each) != "self" for each in wrapped)
        return not is_a_wrapper and all(tree.name == name for tree in trees)

    def _is_an_inert_function(self, tree: ast.FunctionDef) -> bool:
        added_to = bindings(node.target for node in ast.walk(tree) if isinstance(node, ast.AugAssign))
        # `+=` may change a list that is the caller's, unless the variable only ever gets values of its own.
        fresh = {
            each for node in ast.walk(tree) if gives_fresh_values(node) for t in node.targets for each in ast.walk(t)
        }
        fresh |= {node.target for node in ast.walk(tree) if isinstance(node, ast.AugAssign)}
        others = bindings(n for n in ast.walk(tree) if isinstance(n, ast.Name | ast.pattern) and n not in fresh)
        return added_to.isdisjoint({*parameters(tree), *others}) and all(map(self.is_inert, tree.body))

    def is_idle(self, node: ast.AST) -> bool:
        """Whether it can be left out, if its value is not wanted."""
        fills_a_cache = self._fills_a_cache(node) or not self._cached.isdisjoint(_SHOW_AN_OBJECT)
        return self.is_inert(node) and not (self.lucky_calls(node) or fills_a_cache or self.may_be_caught(node))

    def _fills_a_cache(self, node: ast.AST) -> bool:
        """Whether it names a cached property, or a function that leads to one."""
        return bool(self._cached) and not self._cached.isdisjoint(map(last_name, ast.walk(node)))

    def may_be_caught(self, node: ast.AST) -> bool:
        """Whether it may raise an error that the game catches."""
        return self.catches and any(map(_may_raise, ast.walk(node)))

    def only_prints(self, node: ast.AST) -> bool:
        """Whether a statement does nothing but print or log."""
        if isinstance(node, ast.If):
            return self.is_idle(node.test) and all(map(self.only_prints, node.body + node.orelse))
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
            return isinstance(node, ast.Pass)
        return (last_name(node.value.func) in _QUIET or self.is_defined(node.value)) and self.is_idle(node)

    def has_unsteady_results(self, name: str, takes_objects: bool = False) -> bool:
        """Whether a cached function uses luck, or reads what is changed: a global, or a field of its own object, or
        of any if it `takes_objects`."""
        return name in self._lucky or not all(map(self.is_a_memo, self._changing(self.named(name), takes_objects)))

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
        is_one_objects = is_a_field and not any(name in vars(each) for each in self._classes)
        is_the_games = self._owners.get(user) in map(self._owners.get, self.named("round"))
        return is_made_from_its_key(name, user, self.lucky_calls, is_one_objects or is_the_games)

    def changed_and_read(self) -> set[str]:
        """The globals and `.fields` that play seems to change, as by a call for no result, and also reads."""
        changed, read, first = set[str](), set[str](), [tree for name in self._roots for tree in self.named(name)]
        for tree in first + self.called_from(first):
            nodes, own = list[Any](ast.walk(tree)), bindings(tree.body).union(parameters(tree))
            unread = {each for node in nodes if self.only_prints(node) for each in ast.walk(node)}
            for node in (node for node in nodes if node not in unread and getattr(node, "id", None) not in own):
                is_a_command = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
                if is_a_command or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
                    unread.update(owners := _owners(node.value.func if is_a_command else node))
                    changed.update(_as_spelt(each) for each in owners if getattr(each, "id", None) not in own)
                elif isinstance(node, ast.Attribute) and node.attr in IN_PLACE:
                    changed.add(_as_spelt(node.value))
                changed.update(_as_spelt(each) for each in _streams_of(node) if getattr(each, "id", None) not in own)
                read.add(_as_spelt(node))
        return changed & read

    def written_only(self, nodes: list[Any], log_of: Callable[[Any], Any] | None = None) -> set[str]:
        """The variables and attributes among these nodes that are set or added to, and at most printed."""
        unread = {each for node in nodes if self.only_prints(node) for each in ast.walk(node)}
        logs = set(filter(None, map(log_of or appended_to, nodes)))
        written, read = set(map(last_name, logs)), set[Any]()
        for node in (node for node in nodes if node not in unread and node not in logs):
            if isinstance(node, ast.Name | ast.Attribute):
                (written if isinstance(node.ctx, ast.Store) else read).add(last_name(node))
            read.update(spelt_names(node))
        return written - read


def _is_a_die(value: object) -> bool:
    """Whether it is a function of luck under another name, perhaps with its arguments filled in."""
    if type(value) is FunctionType and value.__name__ == "<lambda>":
        return not names_in(value.__code__).isdisjoint(AS_DICE)
    return dice_method(value.func if type(value) is partial else value) in _REQUESTS


def _is_of_itertools(value: Any) -> bool:
    return type(value) is type and value.__module__ == "itertools"


def _fields(nodes: list[Any], classes: list[type]) -> set[str]:
    """The names under which an object may be given a function, in place of any method."""
    found = {name for each in classes for name in getattr(each, "__match_args__", ())}  # as of a dataclass
    for node in nodes:
        match node:
            case ast.Attribute(_, name, ast.Store()) | ast.keyword(str(name)):
                found.add(name)
            case ast.Call(ast.Name("setattr"), [_, name, _]):
                found.update([name.value] if isinstance(name, ast.Constant) else map(last_name, nodes))
    return found


def _streams_of(call: ast.AST) -> list[ast.expr]:
    """Where a call such as `print` is told to write."""
    return [each.value for each in getattr(call, "keywords", ()) if each.arg in ("file", "stream")]


def _as_spelt(node: ast.AST) -> str:
    return f".{node.attr}" if isinstance(node, ast.Attribute) else last_name(node)


def _owners(node: Any) -> list[Any]:
    """`a.b` and `a` for `a.b[0]`."""
    return [node.value, *_owners(node.value)] if isinstance(node, ast.Attribute | ast.Subscript) else []


def _label(node: ast.AST) -> str:
    """`b` for `b`, `a.b` and `a["b"]`; and `a` for `a[i]`."""
    match node:
        case ast.Subscript(_, ast.Constant(str(key))):
            return key
    return _label(node.value) if isinstance(node, ast.Subscript) else last_name(node)


def _is_a_method_in(things: list[Any], name: str) -> bool:
    """Whether it is one of these classes or objects, or of a class in one of these modules."""
    parts = (vars(each).values() if isinstance(each, ModuleType) else [each, type(each)] for each in things)
    return any(issubclass(type(each), type) and hasattr(each, name) for each in itertools.chain(*parts))


def _yields(tree: ast.FunctionDef) -> bool:
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(tree))


def _catches(node: ast.AST) -> bool:
    jumps = (each for each in own_nodes(getattr(node, "finalbody", ())) if isinstance(each, _JUMPS))
    return isinstance(node, ast.ExceptHandler) or last_name(node) == "suppress" or any(jumps)


def _may_raise(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return last_name(node.func) not in _SHOWING | {"len", "sum"}
    return isinstance(node, ast.Subscript | ast.Attribute | ast.Div | ast.FloorDiv | ast.Mod)


def _may_look_up(node: ast.AST) -> bool:
    """Whether it may ask a dictionary for a key, as `"%(a)s" % table` and `"{0[a]}".format(table)` also do."""
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Mod) and not isinstance(node.right, ast.Constant)
    return isinstance(node, ast.Subscript) or last_name(node) == "format"


def _may_iterate(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return last_name(node.func) not in _SHOWING | ROLLS
    return isinstance(node, _ITERATES)


def _decorators(tree: ast.FunctionDef) -> set[str]:
    return {last_name(getattr(each, "func", each)) for each in tree.decorator_list}


def _asks_for_a_type(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name("hasattr"), [_, ast.Constant(str(name))]):
            return name.startswith("__") or name in OF_CONTAINERS
        case ast.Call(ast.Name("suppress") | ast.Attribute(_, "suppress"), errors):
            return not {"TypeError", "Exception", "BaseException"}.isdisjoint(map(last_name, errors))
        case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(value)]):
            return type(value) is int
    return getattr(node, "id", "") == "type" or last_name(node) in ("iadd", "iconcat")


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


def _commanded(node: Any) -> ast.expr | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(target))):
            return target
    return None


def added_to(node: Any) -> ast.expr | None:
    """The collection, if this is a statement such as `seen.add(x)` or `log.extend(x)`."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(target, "append" | "extend" | "add" | "update"), [_], [])):
            return target
    return None


def appended_to(node: Any) -> ast.expr | None:
    """The list, if this is a statement such as `log.append(x)`."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(target, "append"), [_], [])):
            return target
    return None


def _in_use(roots: set[str], functions: list[FunctionType]) -> list[FunctionType]:
    """All but the methods that nothing calls."""
    names, found = set(roots), list[FunctionType]()

    def is_called(function: FunctionType) -> bool:
        owner, _, name = function.__qualname__.rpartition(".")
        return name in names or "getattr" in names or name[0] in "_<" or not owner or owner.endswith(">")

    while more := [function for function in functions if function not in found and is_called(function)]:
        found += more
        names.update(*(names_in(function.__code__) for function in more))
    return found
