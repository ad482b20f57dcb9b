"""A lambda that is given a name is read as a `def`, and so is followed as any other function is."""

import ast
from collections import Counter
from typing import Any

_SHOW_A_FUNCTION = frozenset({"__name__", "__qualname__", "__code__"})
_SPELLING = ast.Attribute, ast.Constant


def define_named_lambdas(module: ast.Module) -> None:
    """Make each `name = lambda: ...` a `def`, which is marked as `was_a_lambda`.

    It has to be the only function on its line, by which its code is known.
    """
    nodes = list[Any](ast.walk(module))
    words = (getattr(node, "attr", None) or node.value for node in nodes if isinstance(node, _SPELLING))
    if ast.Lambda not in map(type, nodes) or not _SHOW_A_FUNCTION.isdisjoint(words):
        return
    lines = Counter(node.lineno for node in nodes if isinstance(node, ast.Lambda | ast.FunctionDef))

    def defined(node: Any) -> Any:
        match node:
            case ast.Assign([ast.Name(name)], ast.Lambda(signature, value) as function) if lines[function.lineno] == 1:
                found: Any = ast.copy_location(ast.parse("def _(): pass").body[0], function)
                found.name, found.args, found.was_a_lambda = name, signature, True
                found.body = [ast.copy_location(ast.Return(value), value)]
                return found
        return node

    for node in nodes:
        for _, body in ast.iter_fields(node):
            if isinstance(body, list):
                body[:] = map(defined, body)
