"""A function's syntax tree, the names that a piece of it reads and binds, and the way from a tree back to code."""

import __future__

import ast
import linecache
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from types import CodeType
from typing import Any, NamedTuple, TypeVar

from .lambdas import define_named_lambdas

Function = TypeVar("Function")

FUTURE = __future__.annotations.compiler_flag
DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
SCOPES = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef


class SourceFile(NamedTuple):
    """What is known of the file in which some code stands."""

    functions: dict[CodeType, ast.FunctionDef]
    nonlocals: frozenset[str]  # the names that some nested function rebinds
    unsteady: frozenset[str]  # those, and all others that may be rebound in the middle of an expression
    assigned: frozenset[str]  # the names that are ever bound but as parameters


def compiled_again(source: str | ast.Module, file: str, flags: int = 0) -> Any:
    """Python has given its warnings on this code already."""
    with warnings.catch_warnings(action="ignore"):
        return compile(source, file, "exec", flags, dont_inherit=True)


@cache
def source_file(name: str, text: str) -> SourceFile:
    """Functions are listed by their compiled code, so that a file which has changed since it was run matches none."""
    try:
        tree = compiled_again(text, name, ast.PyCF_ONLY_AST)
        codes = list(codes_in(compiled_again(tree, name)))
        # A game's file is run one statement at a time, which compiles to other code.
        flags = codes[0].co_flags & FUTURE
        codes += [code for node in tree.body for code in codes_in(compiled_again(ast.Module([node], []), name, flags))]
    except (SyntaxError, ValueError):
        tree, codes = ast.Module([], []), []
    define_named_lambdas(tree)
    nodes = list(ast.walk(tree))
    nonlocals = frozenset(name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names)
    unsteady = declared_global(nodes) | {node.target.id for node in nodes if isinstance(node, ast.NamedExpr)}
    return SourceFile(trees_of(codes, nodes), nonlocals, nonlocals | unsteady, frozenset(_bound(nodes)))


def file_of(code: CodeType) -> SourceFile:
    return source_file(code.co_filename, "".join(linecache.getlines(code.co_filename)))


def tree_of(function: Any) -> ast.FunctionDef | None:
    code = getattr(function, "__code__", None)
    return file_of(code).functions.get(code) if code else None


def trees_of(codes: Iterable[CodeType], nodes: Iterable[ast.AST]) -> dict[CodeType, ast.FunctionDef]:
    """The definition of each piece of code that has one among the nodes."""
    functions: Iterator[Any] = (node for node in nodes if isinstance(node, ast.FunctionDef))
    by_line = {(min(each.lineno for each in (f, *f.decorator_list)), f.name): f for f in functions}
    by_line |= {(f.lineno, "<lambda>"): f for f in by_line.values() if hasattr(f, "was_a_lambda")}
    return {code: by_line[key] for code in codes if (key := (code.co_firstlineno, code.co_name)) in by_line}


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """The code, and all that is nested in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def own_nodes(nodes: Iterable[ast.AST], but: tuple[type, ...] = SCOPES) -> Iterator[Any]:
    """The nodes and all below them, but for the insides of nested functions and classes."""
    waiting, leaves = list(nodes), (ast.Name, ast.Constant, *but)
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, leaves):
            waiting += ast.iter_child_nodes(node)


def parameters(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    every = function.args
    listed = *every.posonlyargs, *every.args, *every.kwonlyargs, every.vararg, every.kwarg
    return [each.arg for each in listed if each]


def _bound(nodes: Iterable[Any]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Name):
            yield from () if isinstance(node.ctx, ast.Load) else (node.id,)
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(name := getattr(node, "name", None) or getattr(node, "rest", None), str):
            yield name  # a def, an `except` or a pattern


def bindings(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that these nodes may bind or delete in their own scope."""
    own = list(own_nodes(nodes))
    inner = {name for node in own if isinstance(node, ast.comprehension) for name in ast.walk(node.target)}
    return set(_bound(node for node in own if node not in inner))


def declared_global(nodes: Iterable[ast.AST]) -> set[str]:
    return {name for node in nodes if isinstance(node, ast.Global) for name in node.names}


def locals_of(function: ast.FunctionDef) -> set[str]:
    """The names that mean only its own variables, in the functions within it too."""
    outer = (node.names for node in ast.walk(function) if isinstance(node, ast.Global | ast.Nonlocal))
    return bindings(function.body).union(parameters(function)).difference(*outer)


def reads(node: ast.AST) -> set[str]:
    """The names of its scope whose values a node may need."""
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Store) else {node.id}
    if isinstance(node, ast.Nonlocal):
        return set(node.names)
    below = set[str]().union(*map(reads, ast.iter_child_nodes(node)))
    if isinstance(node, ast.AugAssign):
        return below | bindings([node.target])
    if isinstance(node, ast.Lambda):
        return below.difference(parameters(node)) | reads(node.args)
    if clauses := getattr(node, "generators", None):
        return below - bindings(each.target for each in clauses) | reads(clauses[0].iter)
    return below


def outer_reads(function: ast.FunctionDef) -> set[str]:
    """The names that a function reads and that are not its own."""
    return reads(function).difference(parameters(function), bindings(function.body))


def parents_of(nodes: Iterable[ast.AST]) -> dict[Any, Any]:
    """For each child of these nodes, its parent."""
    return {each: node for node in nodes for each in ast.iter_child_nodes(node)}


def last_name(node: ast.AST) -> str:
    """`b` for both `b` and `a.b`."""
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def is_a_set_field(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)


def yields(tree: ast.FunctionDef) -> bool:
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(tree))


def decorators(tree: ast.FunctionDef) -> set[str]:
    return {last_name(getattr(each, "func", each)) for each in tree.decorator_list}


def copied(node: Any) -> Any:
    """A tree that can be changed. The constants in it stay the same objects."""
    if isinstance(node, list):
        return list(map(copied, node))
    if not isinstance(node, ast.AST) or not node._fields:
        return node
    copy = ast.AST.__new__(type(node))
    vars(copy).update((name, copied(value)) for name, value in vars(node).items())
    return copy


class Embedded(ast.Constant):
    """Stands in a tree for any object, so that generated code needs no name for it in the game's globals."""

    def __init__(self, thing: object) -> None:
        super().__init__(f"\0{id(thing)}")
        self.thing = thing


def as_read(target: Any) -> Any:
    """The expression for what a target holds."""
    return type(target)(**{**dict(ast.iter_fields(target)), "ctx": ast.Load()})


def as_written(call: ast.Call) -> ast.Call:
    """`f(x)` for a call that has been made to go through another function, as `through(f, x)`."""
    return ast.Call(call.args[0], call.args[1:], call.keywords) if hasattr(call, "goes_through") else call


def inert(function: Function) -> Function:
    """Marks one that rewritten code calls, and that has no effect but those of its arguments."""
    vars(function)["is_inert"] = True
    return function


@cache
def _template(text: str) -> list[ast.stmt]:
    return ast.parse(text).body


def statements(text: str, at: Any, **parts: Any) -> list[Any]:
    """Statements from a text, at the place of a node. Its names may stand for other names, trees or any objects."""

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(filled, node))
        if not isinstance(node, ast.AST) or not node._fields:
            return node
        if isinstance(node, ast.Name) and node.id in parts:
            part = parts[node.id]
            if isinstance(part, ast.AST):
                return part
            return ast.copy_location(ast.Name(part, node.ctx) if isinstance(part, str) else Embedded(part), at)
        return ast.copy_location(type(node)(**{name: filled(each) for name, each in ast.iter_fields(node)}), at)

    return list(map(filled, _template(text)))


def expression(text: str, at: Any, **parts: Any) -> Any:
    return statements(text, at, **parts)[0].value


def compiled(
    like: CodeType, signature: ast.arguments | Sequence[str], body: list[Any], free: Iterable[str]
) -> CodeType:
    """The code of a function with this body, which reports as the other's. `free` are the names in its closure."""
    outer: Any = ast.parse("def _outer_():\n def _inner_(): pass").body[0]
    inner, outer.args.args = outer.body[0], list(map(ast.arg, free))
    if isinstance(signature, ast.arguments):  # its defaults belong to the function, and not to the code
        inner.args = copied(signature)
        inner.args.defaults, inner.args.kw_defaults = [], [None] * len(signature.kwonlyargs)
    else:
        inner.args.args = list(map(ast.arg, signature))
    inner.body = body
    module = ast.fix_missing_locations(ast.Module([outer], []))
    codes = codes_in(compiled_again(module, like.co_filename))
    code = embedding(next(each for each in codes if each.co_name == "_inner_"), module)
    return code.replace(co_name=like.co_name, co_qualname=like.co_qualname)


def embedding(code: CodeType, tree: ast.AST) -> CodeType:
    """Some code with the objects that are `Embedded` in its tree."""
    things = {node.value: node.thing for node in ast.walk(tree) if isinstance(node, Embedded)}

    def filled(each: Any) -> Any:
        if isinstance(each, CodeType):
            return each.replace(co_consts=tuple(map(filled, each.co_consts)))
        return things.get(each, each) if type(each) is str else each

    found: CodeType = filled(code)
    return found
