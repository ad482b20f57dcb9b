"""Spells out two of Python's short forms as statements, so that nothing else has to know them."""

import ast
from collections import Counter
from typing import Any

_SHOW_A_FUNCTION = frozenset({"__name__", "__qualname__", "__code__"})


def define_named_lambdas(module: ast.Module) -> None:
    """Make each `name = lambda: ...` a `def`, which is marked as `was_a_lambda`.

    It has to be alone on its line, by which its code is known.
    """
    nodes = list[Any](ast.walk(module))
    if not _SHOW_A_FUNCTION.isdisjoint(node.attr for node in nodes if isinstance(node, ast.Attribute)):
        return
    lines = Counter(node.lineno for node in nodes if isinstance(node, ast.Lambda))

    def defined(node: Any) -> Any:
        match node:
            case ast.Assign([ast.Name(name)], ast.Lambda(signature, value) as function) if lines[function.lineno] == 1:
                found: Any = ast.copy_location(ast.parse("def _(): pass").body[0], function)
                found.name, found.args, found.was_a_lambda = name, signature, True
                found.body = [ast.copy_location(ast.Return(value), value)]
                return found
        return node

    for node in nodes if lines else ():
        for _, body in ast.iter_fields(node):
            if isinstance(body, list):
                body[:] = map(defined, body)


class WithoutWalruses(ast.NodeTransformer):
    """Makes a `:=` with which a test begins an assignment before it. Its variable's last value is then plainly dead."""

    def visit_FunctionDef(self, node: ast.AST) -> ast.AST:
        return node

    visit_ClassDef = visit_FunctionDef  # noqa: N815

    def visit_If(self, node: ast.If) -> Any:
        self.generic_visit(node)
        return [*_taken_out(vars(node), "test"), node]

    def visit_While(self, node: ast.While) -> Any:
        self.generic_visit(node)
        if not node.orelse and (first := _taken_out(vars(node), "test")):
            leaving = ast.If(ast.UnaryOp(ast.Not(), node.test), [ast.Break()], [])
            node.test, node.body = ast.Constant(True), [*first, leaving, *node.body]
            ast.fix_missing_locations(node)
        return node


def _taken_out(holder: Any, key: Any) -> list[ast.stmt]:
    """The assignment, if that is the first thing that an expression works out. Its variable takes its place."""
    match node := holder[key]:
        case ast.NamedExpr(target, value):
            holder[key] = ast.copy_location(ast.Name(target.id, ast.Load()), node)
            return [ast.copy_location(ast.Assign([target], value), node)]
        case ast.Compare() | ast.BinOp():
            return _taken_out(vars(node), "left")
        case ast.UnaryOp():
            return _taken_out(vars(node), "operand")
        case ast.BoolOp(_, values):
            return _taken_out(values, 0)
    return []
