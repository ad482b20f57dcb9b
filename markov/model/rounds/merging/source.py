"""A function's syntax tree, and the names that a piece of it reads and binds."""

import ast
import linecache
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import EnumType
from functools import cache
from itertools import pairwise
from types import CodeType
from typing import Any, NamedTuple

COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
SCOPES = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef


class UnmergeableError(Exception):
    """The ways cannot be merged safely. The message completes "since ..."."""


class OutsideChangedError(UnmergeableError):
    """The round changes something outside itself, so none of it can be merged."""


class ChangedPlanError(Exception):
    """A loop or a helper is now followed in another way, so the places that were found before no longer hold."""


class SourceFile(NamedTuple):
    """What is known of the file in which some code stands."""

    functions: dict[CodeType, ast.FunctionDef]
    nonlocals: frozenset[str]  # the names that some nested function rebinds
    compared_by_identity: frozenset[str]  # for each `x is y` with no constant: the `Name` of a `Name.y`, or else ""

    def compares_identity(self, names: Mapping[str, Any]) -> bool:
        """Whether it could tell a copy from the original. The members of an Enum are never copied."""
        return not all(isinstance(names.get(name), EnumType) for name in self.compared_by_identity)


@cache
def source_file(code: CodeType) -> SourceFile:
    return _parsed("".join(linecache.getlines(code.co_filename)), code.co_filename)


@cache
def _parsed(text: str, file: str) -> SourceFile:
    """Functions are listed by their compiled code, so that a file which has changed since it was run matches none."""
    try:
        tree = ast.parse(text, file)
        codes = list(codes_in(compile(tree, file, "exec", dont_inherit=True)))
    except (SyntaxError, ValueError):
        tree, codes = ast.Module([], []), []
    nodes = list(ast.walk(tree))
    by_line = {first_line(node): node for node in nodes if isinstance(node, ast.FunctionDef)}
    found = {code: by_line.get(code.co_firstlineno) for code in codes}
    return SourceFile(
        {code: node for code, node in found.items() if node and node.name == code.co_name},
        frozenset(name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names),
        frozenset(name for node in nodes for name in _compared_by_identity(node)),
    )


def _compared_by_identity(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and node.id in ("id", "is_", "is_not"):
        yield ""
    elif isinstance(node, ast.Compare):
        for operator, (left, right) in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
            if isinstance(operator, ast.Is | ast.IsNot) and ast.Constant not in (type(left), type(right)):
                yield ast.unparse(right.value) if isinstance(right, ast.Attribute) else ""


def first_line(function: ast.FunctionDef) -> int:
    return min([function.lineno, *(node.lineno for node in function.decorator_list)])


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """The code, and all that is nested in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes and all below them, but for the insides of nested functions and classes."""
    for node in nodes:
        yield node
        if not isinstance(node, SCOPES):
            yield from own_nodes(ast.iter_child_nodes(node))


def parameters(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    every = function.args
    return [
        each.arg for each in (*every.posonlyargs, *every.args, *every.kwonlyargs, every.vararg, every.kwarg) if each
    ]


def bindings(nodes: Iterable[ast.AST]) -> list[str]:
    """The names that these nodes bind or delete in their own scope, once for each time."""
    own: list[Any] = list(own_nodes(nodes))
    inner = {id(name) for node in own if isinstance(node, ast.comprehension) for name in ast.walk(node.target)}
    found = []
    for node in own:
        if isinstance(node, ast.Name):
            found += [] if isinstance(node.ctx, ast.Load) or id(node) in inner else [node.id]
        elif isinstance(node, ast.alias):
            found.append(node.asname or node.name.partition(".")[0])
        elif name := getattr(node, "name", None) or getattr(node, "rest", None):  # a def, an `except` or a pattern
            found.append(name)
    return found


def reads(node: ast.AST) -> set[str]:
    """The names of its scope whose values a node may need."""
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Store) else {node.id}
    if isinstance(node, ast.Nonlocal):
        return set(node.names)
    below = set[str]().union(*map(reads, ast.iter_child_nodes(node)))
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        return below | {node.target.id}
    if isinstance(node, COMPREHENSIONS):
        return below - set(bindings(each.target for each in node.generators)) | reads(node.generators[0].iter)
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        body = node.body if isinstance(node.body, list) else [node.body]
        shared = {name for each in own_nodes(body) if isinstance(each, ast.Nonlocal) for name in each.names}
        outside = [node.args, *getattr(node, "decorator_list", ())]
        return below - ({*parameters(node), *bindings(body)} - shared) | set[str]().union(*map(reads, outside))
    return below


def is_reducing(node: ast.AST, names: Collection[str]) -> bool:
    """Whether it calls one of these functions on some items, with no key."""
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names):
        return False
    return len(node.args) == 1 and all(keyword.arg in ("default", "reverse") for keyword in node.keywords)


def parsed_at(template: str, place: Any) -> list[Any]:
    """The statements of some generated text, which all stand at the line of a node."""
    tree = ast.parse(template)
    for node in ast.walk(tree):
        if hasattr(node, "lineno"):
            ast.copy_location(node, place)
    return tree.body
