"""Which of a game's functions a call may run, and whether it may use luck.

This is told by name, but for the loops that exploring finds to be lucky. A call that is wrongly taken for lucky, or for
not, costs only time.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from dis import opmap
from functools import partial
from itertools import chain
from types import FunctionType
from typing import Any

from .changes import CONSTRUCTORS
from .luck import AS_DICE, dice_method
from .outside import Outside, is_a_games, names_in
from .source import DEFINITIONS, Embedded, codes_in, last_name, own_nodes, tree_of

MANY_RESULTS = frozenset({"pool", "tally", "draw", "total", "choices", "sample", "_picked"})
ROLLS = frozenset({"roll", "getrandbits", *AS_DICE, *MANY_RESULTS}) - {"shuffle"}
_REQUESTS = ROLLS | {"choose", "choose_both", "shuffle", "_shuffled"}
_ONLY_OF_DICE = frozenset({"roll", "pool", "tally", "draw", "total", "choose", "choose_both"})
DICE = frozenset({"dice", "rng", "random"})
PURE = frozenset(
    "abs all any bool dict divmod enumerate float format frozenset int isinstance len list max min range repr "  # noqa: SIM905
    "reversed round set sorted str sum tuple zip Counter Fraction count get index items keys values join lower upper "
    "title startswith endswith capitalize split strip ljust rjust center".split()
)
_CLOCKS = "sleep", "time", "perf_counter"
QUIET = frozenset({"print", "pprint", "debug", "info", "warning", "error", "getLogger", *_CLOCKS})
_A_ROLL = ast.Call(ast.Name("roll"), [], [])


class Calls:
    """Those in the functions of an `Outside`, where play begins with the ones that are named `first`."""

    def __init__(self, outside: Outside, first: Iterable[str]) -> None:
        self.first, functions = set(first), outside.functions
        self.roots = self.first | outside.renamed  # those that may be called with no call to show it
        self.owners = dict[ast.AST, str]()  # the class of each method
        self.globals = [pair for home in outside.homes.values() for pair in home.items()]
        self.classes = [each for _, each in self.globals if issubclass(type(each), type)]
        self.members = [pair for cls in filter(is_a_games, self.classes) for pair in vars(cls).items()]
        self.defined = defaultdict[str, list[Any]](list)
        self.unread = set[str]()  # the names in the functions that have no source
        for function in _in_use(self.roots, functions):
            if tree := tree_of(function):
                self._define(tree, function.__qualname__)
            elif (code := function.__code__).co_filename != "<string>":  # a dataclass's own is no use of its fields
                self.unread.update(names_in(code), code.co_freevars, code.co_varnames[: code.co_argcount])
                self.unread.update("is_" for each in codes_in(code) if opmap["IS_OP"] in each.co_code[::2])
        self.trees = list({id(tree): tree for trees in self.defined.values() for tree in trees}.values())
        self.nodes = list(dict.fromkeys(node for tree in self.trees for node in own_nodes(tree.body, ())))
        self.every_node = [node for tree in filter(None, map(tree_of, functions)) for node in ast.walk(tree)]

        is_a_simulator = "the_simulator" in map(last_name, self.nodes)
        self._owners_of_luck = DICE - {"dice"} if is_a_simulator else DICE  # a simulator's `dice` are its own
        self._requests = {*_REQUESTS, *(name for name, each in self.globals if _is_a_die(each))}
        if any(last_name(node) == "shuffle" for node in self.nodes):
            self._requests.add("pop")
        shuffles = (node for node in self.nodes if isinstance(node, ast.Call) and last_name(node.func) == "shuffle")
        self._decks = {_label(each) for call in shuffles for each in call.args} - {""}
        self.take_for_lucky(set())

    def take_for_lucky(self, loops: set[Any]) -> None:
        """These are from now on the only loops that use luck with no name to show it."""
        self.lucky, self._found_lucky = {"the_simulator"}, loops
        while more := {name for name, trees in self.defined.items() if any(map(self.has_luck, trees))} - self.lucky:
            self.lucky |= more

    def _define(self, tree: ast.FunctionDef, qualified: str) -> None:
        for node in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            self.defined[node.name].append(node)
        self.owners[tree] = qualified.rpartition(".")[0]
        if tree.name in CONSTRUCTORS and "." in qualified:
            self.defined[qualified.split(".")[-2]].append(tree)

    def named(self, name: str) -> list[Any]:
        return list(self.defined.get(name, ()))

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
        owner = last_name(getattr(call.func, "value", call))
        return last_name(call.func) in self.defined and owner not in self._owners_of_luck

    def is_a_request(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and last_name(node.func) in self._requests and not self.is_defined(node)

    def is_a_helper(self, node: ast.AST) -> bool:
        """Whether it is a call of something that may use luck in its turn."""
        if not isinstance(node, ast.Call) or isinstance(node.func, Embedded) or self.is_a_request(node):
            return False
        if last_name(node.func) in self.lucky:
            return True
        is_unknown = last_name(node.func) not in PURE | QUIET and not self.is_defined(node)
        return is_unknown and any(last_name(argument) in DICE for argument in node.args)

    def lucky_calls(self, node: ast.AST) -> list[ast.Call]:
        """A loop that has been found to use luck counts as having a roll in its test or its variable."""
        nodes = list(own_nodes([node], DEFINITIONS))
        unseen = [_A_ROLL for each in nodes if _position(each) in self._found_lucky] if self._found_lucky else []
        calls = (each for each in nodes if isinstance(each, ast.Call))
        return [call for call in calls if self.is_a_request(call) or self.is_a_helper(call)] + unseen

    def has_found_lucky_loops(self, lines: Iterable[tuple[ast.FunctionDef, int]]) -> bool:
        """Take for lucky the loops around some lines of these functions, and say whether any is new."""
        found = set()
        for tree, line in lines:
            for loop in own_nodes(tree.body, DEFINITIONS) if tree in self.trees else ():
                parts = _of_each_pass(loop)
                if parts and loop.lineno <= line <= loop.end_lineno and not any(map(self.lucky_calls, parts)):
                    found.add(_position(parts[0]))
        self.take_for_lucky(self._found_lucky | found)
        return bool(found)

    def has_luck(self, function: ast.FunctionDef) -> bool:
        return any(map(self.lucky_calls, function.body))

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


def _of_each_pass(loop: ast.AST) -> list[Any]:
    """What a loop or a comprehension works out in each, from its test or its variable on."""
    match loop:
        case ast.For(first, _, body) | ast.While(first, body):
            return [first, *body]
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            clause = loop.generators[0]
            return [clause.target, *clause.ifs, *(each for each in ast.iter_child_nodes(loop) if each is not clause)]
    return []


def _position(node: Any) -> Any:
    """What an expression is known by in any copy of its tree."""
    return type(node), *(getattr(node, name, None) for name in ("lineno", "col_offset", "end_col_offset"))


def _is_a_die(value: object) -> bool:
    """Whether it is a function of luck under another name, perhaps with its arguments filled in."""
    if type(value) is FunctionType and value.__name__ == "<lambda>":
        return not names_in(value.__code__).isdisjoint(AS_DICE)
    return dice_method(value.func if type(value) is partial else value) in _REQUESTS


def _label(node: ast.AST) -> str:
    """`b` for `b`, `a.b` and `a["b"]`; and `a` for `a[i]`."""
    match node:
        case ast.Subscript(_, ast.Constant(str(key))):
            return key
    return _label(node.value) if isinstance(node, ast.Subscript) else last_name(node)


def _in_use(roots: set[str], functions: list[FunctionType]) -> list[FunctionType]:
    """All but the methods that nothing calls."""
    names, found = set(roots), list[FunctionType]()

    def is_called(function: FunctionType) -> bool:
        owner, _, name = function.__qualname__.rpartition(".")
        is_hidden = name[0] in "_<" or name == "keys"  # which `dict` and `**` call
        return name in names or "getattr" in names or is_hidden or not owner or owner.endswith(">")

    while more := [function for function in functions if function not in found and is_called(function)]:
        found += more
        for code in (code for function in more for code in codes_in(function.__code__)):
            # A format, a pattern or a `methodcaller` names a method by a constant.
            constants = chain(code.co_consts, *(each for each in code.co_consts if type(each) is tuple))
            texts = [each for each in constants if type(each) is str]
            names.update(code.co_names, texts, *(re.findall(r"\.(\w+)", text) for text in texts))
    return found
