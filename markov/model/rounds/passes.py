"""Marks the outermost loops of a simulator that use luck, each pass of which is a round.

A mark is put into the function's own code for as long as it is followed, so it counts however that is called.
"""

import ast
import linecache
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import Any

from .lambdas import define_named_lambdas
from .outermost import LOOPS
from .plan import LENGTH, Plan
from .source import Embedded, codes_in, compiled_again, embedding, statements, tree_of, trees_of


def is_a_mark(node: Any) -> bool:
    """Whether a statement of a function that has not been rewritten yet is one."""
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "func", None), Embedded)


class Passes:
    """The marks for these loops, which are in some of the `functions`."""

    def __init__(self, plan: Plan, loops: set[Any], functions: Iterable[FunctionType]) -> None:
        self._plan, self._marked = plan, dict[FunctionType, CodeType]()
        for function in functions:
            own = set(ast.walk(tree)) if (tree := tree_of(function)) else set()
            if places := {(loop.lineno, loop.col_offset) for loop in loops if loop in own}:
                self._marked[function] = self._with_marks(function.__code__, places)
        plan.loop_lines = tuple(sorted(loop.lineno for loop in loops)) if self._marked else ()

    def _with_marks(self, code: CodeType, places: set[tuple[int, int]]) -> CodeType:
        """The whole file is compiled, since a class gives meaning to some names in its methods."""
        module = compiled_again("".join(linecache.getlines(code.co_filename)), code.co_filename, ast.PyCF_ONLY_AST)
        for node in list(ast.walk(module)):
            if isinstance(node, LOOPS) and (node.lineno, node.col_offset) in places:
                node.body[:0] = statements("PASSED()", node, PASSED=lambda: self._passed())
        codes = codes_in(embedding(compiled_again(module, code.co_filename), module))
        marked = next(
            each for each in codes if (each.co_firstlineno, each.co_name) == (code.co_firstlineno, code.co_name)
        )
        define_named_lambdas(module)
        self._plan.trees |= trees_of(codes_in(marked), ast.walk(module))
        return marked

    def _passed(self) -> None:
        self._plan.dice._source.time += not self._plan.returns(LENGTH)

    @contextmanager
    def marked(self) -> Iterator[None]:
        originals = {function: function.__code__ for function in self._marked}
        try:
            for function, code in self._marked.items():
                function.__code__ = code
            yield
        finally:
            for function, code in originals.items():
                function.__code__ = code
