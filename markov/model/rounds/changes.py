"""Tells from a game's code, by names alone, what it changes in place."""

import ast
from collections import Counter, OrderedDict, deque
from collections.abc import Container
from typing import Any

from .source import bindings, last_name, own_nodes, parameters, reads

CONSTRUCTORS = "__init__", "__post_init__"
OF_A_COUNTER = frozenset({"total", "most_common", "elements"})  # which only read it
OF_CONTAINERS = frozenset().union(*map(dir, (list, Counter, OrderedDict, set, deque))) - OF_A_COUNTER
IN_PLACE = OF_CONTAINERS.difference(
    ("count", "get", "index", "items", "keys", "values", "copy"),
    ("union", "intersection", "difference", "symmetric_difference", "issubset", "issuperset", "isdisjoint"),
)
BINARY_OPERATORS = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor".split()  # noqa: SIM905
_REFLECTED = [f"r{name}" for name in BINARY_OPERATORS]
ARITHMETIC = [f"__{name}__" for name in (*BINARY_OPERATORS, *_REFLECTED, "pos", "neg", "invert", "abs")]
_MADE = (
    *(ast.Constant, ast.Compare, ast.JoinedStr, ast.Tuple),
    *(ast.List, ast.ListComp, ast.Dict, ast.DictComp, ast.Set, ast.SetComp),
)
_MAKERS = "list sorted dict set deque Counter defaultdict copy len int str randint randrange".split()  # noqa: SIM905
_MAKING_METHODS = "copy", "count", "total", "join", "format", "randint", "randrange"


def changed_by(tree: ast.FunctionDef) -> set[str]:
    """The fields, and the variables other than its own, that a function assigns or changes in place."""
    found, own = set[str](), own_variables(tree)
    for node in ast.walk(tree) if tree.name not in CONSTRUCTORS else ():
        match node:
            case ast.Global(names) | ast.Nonlocal(names):
                found.update(names)
            case ast.Attribute(_, field, ast.Store() | ast.Del()):
                found.add(field)
            case _ if (whole := changed_in_place(node)) and getattr(whole, "id", None) not in own:
                found.add(last_name(whole))
    return found


def changes_a_part_of(trees: list[Any], cache: str) -> bool:
    """Whether a list or the like from a `memo` or a `function()` may be changed in place, wherever it comes to."""
    holders: set[tuple[Any, str]] = {(None, cache)}  # variables with their functions; and what returns one
    before = 0
    while before < (before := len(holders)):
        for tree in trees:
            names = {name for owner, name in holders if owner in (tree, None)} - own_variables(tree) - _remade_in(tree)
            for node in ast.walk(tree):
                whole = changed_in_place(node)
                if whole and _root(whole) in names and last_name(whole) != cache:  # which is a memo being filled
                    return True
                holders.update(holder for holder, value in _handed_on(node, tree, trees) if _root(value) in names)
    return False


def _handed_on(node: Any, tree: Any, trees: list[Any]) -> list[tuple[tuple[Any, str], Any]]:
    """The holders to which a node gives a value or its parts, each with that value."""
    match node:
        case ast.Assign(targets, value):
            return [((tree, name), value) for each in targets for name in bindings([each]) or [last_name(each)]]
        case ast.For(target, value) | ast.comprehension(target, value) | ast.NamedExpr(target, value):
            return [((tree, name), value) for name in bindings([target])]
        case ast.Return(value):
            return [((None, f"{tree.name}()"), value)]
        case ast.Call(function, values):
            own = ((f, parameters(f)[takes_self(f) :]) for f in trees if f.name == last_name(function))
            return [((f, name), value) for f, names in own for name, value in zip(names, values, strict=False)]
    return []


def changed_in_place(node: ast.AST) -> ast.expr | None:
    """The collection that a node changes."""
    match node:
        case ast.Subscript(whole, _, ast.Store() | ast.Del()) | ast.AugAssign(whole, _, ast.List() | ast.Set()):
            return whole
        case ast.Call(ast.Attribute(whole, method)) if method in IN_PLACE:
            return whole
        case ast.Call(function, [whole, *_]) if last_name(function) in ("shuffle", "heappush", "heappop", "insort"):
            return whole
    return None


def _root(node: Any) -> str | None:
    """The variable, field or `function()` that gives an expression its value, or a whole of which that is a part."""
    match node:
        case ast.Subscript(whole, index) if not isinstance(index, ast.Slice):
            return _root(whole)
        case ast.Call(ast.Attribute(whole, "get" | "setdefault" | "values" | "items")):
            return _root(whole)
        case ast.Call(function):
            return f"{last_name(function)}()"
    return last_name(node) or None


def own_variables(tree: ast.FunctionDef, defined: Container[str] = ()) -> set[str]:
    """Those that are only ever given new objects. The functions that the game has `defined` may return any."""
    nodes, fresh = list[Any](ast.walk(tree)), set[ast.AST]()
    for node in nodes:
        if isinstance(node, ast.AugAssign):
            fresh.add(node.target)
        elif gives_fresh_values(node, defined):
            fresh.update(*map(ast.walk, _targets(node)))
    others = bindings(n for n in nodes if isinstance(n, ast.Name | ast.pattern | ast.alias) and n not in fresh)
    others.update(node.arg for node in nodes if isinstance(node, ast.arg))
    others.update(*(node.names for node in nodes if isinstance(node, ast.Global | ast.Nonlocal)))
    return bindings(node for node in own_nodes(tree.body) if isinstance(node, ast.Name) and node in fresh) - others


def _remade_in(tree: ast.FunctionDef) -> set[str]:
    """The variables that get a value which is made from their last, as by `board = deepcopy(board)`."""
    assignments = (node for node in ast.walk(tree) if isinstance(node, ast.Assign))
    return {name for node in assignments for name in bindings([node]) & reads(node.value) - {_root(node.value)}}


def gives_fresh_values(node: Any, defined: Container[str] = ()) -> bool:
    """Whether it is an assignment of numbers, texts or collections that have just been made, each to one variable."""
    match _targets(node), getattr(node, "value", None):
        case [ast.Tuple(targets)], ast.Tuple(values):
            return all(isinstance(each, ast.Name) for each in targets) and all(is_new(each, defined) for each in values)
        case ([ast.Name()], value) | ([ast.Name(), *_], ast.Constant() as value):
            return is_new(value, defined)
    return False


def is_new(value: ast.expr | None, defined: Container[str]) -> bool:
    """Whether an expression makes its value. The functions that the game has `defined` may return any."""
    match value:
        case ast.Call(ast.Name(function)) if function in defined:
            return False
        case ast.BinOp() | ast.UnaryOp() | ast.Call(ast.Name("sum" | "abs"), [_], []):
            return not any(name in defined for name in ARITHMETIC)  # the game's own may return an operand
        case ast.Call(ast.Name(function)):
            return function in _MAKERS
        case ast.Call(ast.Attribute(_, method)):
            return method in _MAKING_METHODS and method not in defined
        case ast.IfExp(_, first, second):
            return is_new(first, defined) and is_new(second, defined)
    return isinstance(value, _MADE)


def changes_a_scalar(node: ast.AugAssign, tree: ast.FunctionDef, trees: list[Any]) -> bool:
    """Whether a statement such as `x += 1`, in one of a game's functions, works on a number or a text.

    A list also takes `+= "s"` and `*= 2`, so for those some other line has to show what the variable holds.
    """
    if _is_a_number(node.value) and not isinstance(node.op, ast.Mult):
        return True
    if not (isinstance(node.target, ast.Name) and _is_a_scalar(node.value)):
        return False
    name = node.target.id
    if _times_given(name, tree) > 1:  # a sign may be of another of its values
        return False
    return _is_passed_scalars(name, tree, trees) or any(_shows_a_scalar(each, name) for each in ast.walk(tree))


def _is_passed_scalars(parameter: str, tree: ast.FunctionDef, trees: list[Any]) -> bool:
    """Whether every mention of a plain function is a call that gives this parameter a number or a text."""
    given = [value for caller in trees for name, value in passed(tree, caller) if name == parameter]
    mentions = [node for caller in trees for node in ast.walk(caller) if last_name(node) == tree.name]
    is_plain = not tree.decorator_list and all(isinstance(node, ast.Name) for node in mentions)
    return is_plain and 0 < len(given) == len(mentions) and all(map(_is_a_scalar, given))


def _times_given(variable: str, tree: ast.FunctionDef) -> int:
    """The places at which a function's variable gets a value, other than by a statement such as `+=`."""
    nodes = list(ast.walk(tree))
    augmented = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
    names = (node for node in nodes if isinstance(node, ast.Name | ast.pattern) and node not in augmented)
    return parameters(tree).count(variable) + sum(variable in bindings([node]) for node in names)


def passed(function: ast.FunctionDef, caller: ast.FunctionDef | None) -> list[tuple[str, ast.expr]]:
    """Each parameter with what the caller may give it."""
    names, found = parameters(function)[takes_self(function) :], list[tuple[str, ast.expr]]()
    for call in ast.walk(caller or ast.Pass()):
        if isinstance(call, ast.Call) and last_name(call.func) == function.name:
            found += *zip(names, call.args, strict=False), *((str(each.arg), each.value) for each in call.keywords)
    return found


def _shows_a_scalar(node: ast.AST, variable: str) -> bool:
    match node:
        case ast.arg(name, ast.Name("int" | "float")):
            return name == variable
        case ast.FunctionDef("__str__" | "__repr__", _, [*_, ast.Return(ast.Name(name))]):
            return name == variable
        case ast.BinOp(_, ast.Mult()) | ast.Compare(_, [ast.In() | ast.NotIn(), *_]):
            return False
        case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq()], [other]):  # a list may well be tested for a word
            return name == variable and _is_a_number(other)
        case ast.BinOp(ast.Name(name), _, other) | ast.Compare(ast.Name(name), _, [other]):
            return name == variable and _is_a_scalar(other)
    return False


def _is_a_scalar(node: ast.expr) -> bool:
    return _is_a_number(node) or _is_a_text(node)


def _is_a_number(node: ast.expr) -> bool:
    """Whether it plainly is."""
    match node:
        case ast.BinOp(left, ast.Mult() | ast.Mod(), right):  # which may repeat a list, or fill in a text
            return _is_a_number(left) and _is_a_number(right)
        case ast.BinOp(left, _, right):
            return _is_a_number(left) or _is_a_number(right)
        case ast.IfExp(_, first, second):
            return _is_a_number(first) and _is_a_number(second)
        case ast.Call(ast.Name("len" | "int" | "sum"), [_], []) | ast.Constant(int() | float()) | ast.Compare():
            return True
    return False


def _is_a_text(node: ast.expr) -> bool:
    """Whether it plainly is."""
    match node:
        case ast.BinOp(left, _, right):
            return _is_a_text(left) or _is_a_text(right)
        case ast.IfExp(_, first, second):
            return _is_a_text(first) and _is_a_text(second)
        case ast.Call(function):
            return last_name(function) in ("str", "repr", "format", "join")
    return isinstance(node, ast.JoinedStr) or type(getattr(node, "value", None)) is str


def _targets(node: Any) -> list[Any]:
    return [node.target] if isinstance(node, ast.AnnAssign) else node.targets if isinstance(node, ast.Assign) else []


def takes_self(tree: ast.FunctionDef) -> bool:
    """A class's own `__init__` stands for the class."""
    return tree.name != "__init__" and parameters(tree)[:1] == ["self"]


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
