"""Makes Python functions of a program's blocks. Their statements keep the user's own lines."""

import ast
import gc
import itertools
from copy import copy
from functools import cache
from types import CodeType, FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from ..dice import Dice, Play
from .program import CELLS, LENT, Block, Goto, Program
from .rewriting import DICE
from .source import UnmergeableError, bindings, codes_in, parsed_at, source_file
from .values import UNBOUND, Values

GAME = f"{DICE}.game"
_SHORT = 64  # items, up to which the rest of a loop is kept as a tuple
_SNAPSHOTS = itertools.product, itertools.combinations, itertools.combinations_with_replacement, itertools.permutations
_ITEMS: type = type({}.items())
_VALUES: type = type({}.values())

_nested: WeakKeyDictionary[CodeType, ast.FunctionDef] = WeakKeyDictionary()  # the functions that blocks define
_programs: dict[tuple[Any, ...], Program | UnmergeableError] = {}


def program_of(function: FunctionType, fixed: dict[str, str], as_bag: bool) -> Program:
    """The function as blocks, given which of its parameters and outer variables are the dice or the game."""
    code = function.__code__
    key = code, code.co_filename, id(function.__globals__), as_bag, *fixed.items()
    if key not in _programs:
        try:
            tree = _nested.get(code) or source_file(code).functions.get(code)
            if tree is None:
                raise UnmergeableError(f"`{code.co_name}` is no `def` whose source can be read")
            if rebound := fixed.keys() & bindings(tree.body):
                raise UnmergeableError(f"`{code.co_name}` gives `{min(rebound)}` another value")
            _programs[key] = Program(function, tree, fixed, as_bag)
        except UnmergeableError as error:
            _programs[key] = error
    program = _programs[key]
    if isinstance(program, UnmergeableError):
        raise UnmergeableError(*program.args)
    if program.obstacle:
        raise UnmergeableError(program.obstacle)
    return program


def _jumping(node: Any, program: Program) -> Any:
    """A copy of the statement in which each jump and each return gives the next block and the variables."""
    if isinstance(node, Goto):
        names = ", ".join(name if name in node.block.live else "None" for name in program.variables)
        known = f"_mk_known({node.block.order}, locals())"  # one of them has no value yet
        return parsed_at(
            f"try: return _mk_blocks[{node.block.order}], ({names})\nexcept NameError: return {known}", node
        )[0]
    if isinstance(node, ast.Return):
        (returning,) = parsed_at(f"return None, ({LENT}, None)", node)
        returning.value.elts[1].elts[1] = node.value or returning.value.elts[0]
        return returning
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return node
    node = copy(node)
    for part in "body", "orelse", "finalbody", "handlers", "cases":
        if hasattr(node, part):
            setattr(node, part, [_jumping(each, program) for each in getattr(node, part)])
    return node


@cache
def function_of(block: Block) -> Play:
    """A block as a function of its variables and the dice.

    It gives the next block and the variables that are live there; or, for a `return`, None with the lent objects and
    the result.
    """
    program = block.program
    needed = set[str]().union(*map(program.needs, block.body))
    helpers = [helper for name, helper in program.helpers.items() if name in needed]
    lines = [f"{', '.join(program.variables)} = _mk_values"]
    lines += [f"{name} = {role}" for name, role in program.fixed.items() if name in needed]
    lines += [f"if {name} is _mk_unbound: del {name}" for name in sorted(block.live & block.touched - {LENT, CELLS})]
    lines += [f"nonlocal {name}" for name in program.cells]
    (maker,) = parsed_at(
        f"def _(_mk_blocks, _mk_known, _mk_unbound, {', '.join(program.cells)}):\n"
        f" def _mk_block(_mk_values, {DICE}): pass\n return _mk_block",
        block.body[0],
    )
    opening = parsed_at("\n".join(lines), block.body[0])
    maker.body[0].body = [*opening, *helpers, *(_jumping(each, program) for each in block.body)]
    flags = 1 << 24  # annotations are not evaluated
    code = compile(ast.Module([maker], []), program.file, "exec", flags, dont_inherit=True)
    names: dict[str, Any] = {}
    exec(code, program.function.__globals__, names)

    def known(order: int, values: dict[str, Any]) -> tuple[Block, Values]:
        target = program.blocks[order]
        return target, tuple(values.get(name, UNBOUND) if name in target.live else None for name in program.variables)

    function: FunctionType = names["_"](program.blocks, known, UNBOUND, *program.cells)
    for nested in list(codes_in(function.__code__))[1:]:
        program.own_codes.add(nested)
        if isinstance(helper := program.helpers.get(nested.co_name), ast.FunctionDef):
            _nested.update({nested: helper} if nested.co_firstlineno == helper.lineno else {})
    function.__code__ = function.__code__.replace(co_name=program.function.__name__)
    return _with_cells(function, program) if program.cells else function


def _with_cells(function: FunctionType, program: Program) -> Play:
    """The block with the cells that each call gives it, which it shares with other nested functions."""
    own = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))

    def run(values: Values, dice: Dice) -> Any:
        cells = own | dict(zip(program.cells, values[1], strict=True))
        return FunctionType(function.__code__, function.__globals__, closure=tuple(cells.values()))(values, dice)

    return run


def items(iterable: Any) -> Any:
    """What a `for` loop has left to go through, in a form that can be copied. A list is read as the loop goes."""
    kind = type(iterable)
    if kind in _SNAPSHOTS or (kind in (tuple, range, str) and len(iterable[: _SHORT + 1]) <= _SHORT):
        return tuple(iterable)
    if kind is _ITEMS or kind is _VALUES:  # a copy of their iterators would not see later changes to the values
        (mapping,) = gc.get_referents(iterable)
        values = map(dict.__getitem__, [mapping] * len(mapping), list(mapping))
        return zip(list(mapping), values, strict=False) if kind is _ITEMS else values
    return iter(iterable)


def next_item(rest: Any) -> tuple[tuple[Any, ...], Any]:
    """The next item in a tuple, which is empty at the end, and what is then left."""
    if type(rest) is tuple:
        return rest[:1], rest[1:]
    return tuple(itertools.islice(rest, 1)), rest
