"""Cuts a function into blocks, in Python's order of evaluation, so that each use of luck begins a block or ends one.

The ways through a round can meet between blocks. A block may hold any Python, luck included, since it is run once for
each way. So what is not understood here is simply left in one.
"""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, filterfalse
from typing import Any

from . import bags, loops
from .blocks import Block, Exit, Handler
from .calls import MANY_RESULTS
from .commuting import commuted
from .pooling import Pool
from .rewriting import Scope, called_through, over_a_bag
from .source import SCOPES, as_read, bindings, copied, expression, last_name, own_nodes, reads, statements

_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp
_LOOP_JUMPS = ast.Break, ast.Continue
LEFT_TO_RIGHT = (
    *(ast.BinOp, ast.UnaryOp, ast.Call, ast.Tuple, ast.List, ast.Set, ast.Dict, ast.Subscript, ast.Attribute),
    *(ast.Slice, ast.NamedExpr, ast.JoinedStr, ast.FormattedValue, ast.Compare),
)
# How a comprehension begins, and takes each value, for each use of it.
_GATHERING: dict[Any, tuple[str, str]] = {
    list: ("[]", "T.append(V)"),
    bags.Bag: ("BAG(SITE)", "T.append(V)"),
    set: ("{*()}", "T.add(V)"),
    dict: ("{}", "T.update([V])"),
    sum: ("0", "T = T + V"),
    max: ("()", "T = (F((*T, V)),)"),
    min: ("()", "T = (F((*T, V)),)"),
    any: ("()", "if V: T = (1,); break"),
    all: ("()", "if not V: T = (0,); break"),
}


class Lowering:
    """`blocks` are in the order in which play passes them, and a loop's head comes after its body."""

    def __init__(self, scope: Scope, tree: ast.FunctionDef, unsteady: frozenset[str]) -> None:
        self._scope, self._vocabulary, self._purity, self._unsteady = scope, scope.vocabulary, scope.purity, unsteady
        self.blocks, self._numbers, self._at = list[Block](), count(), tree
        self._regions: tuple[Block, ...] = ()
        self._handler: Handler | None = None
        self._jumps: dict[type, Block] = {}  # where `continue` and `break` lead; and `return`, if to a `finally`
        self._read, self._must_cut = set[str]().union(*map(reads, tree.body)), False
        self._begin(Block(()))
        self._statements(tree.body)
        self._leave(None, expression("None", tree))

    # Blocks

    def _block(self, receives: str = "") -> Block:
        return Block(self._regions, self._handler, receives)

    def _begin(self, block: Block) -> None:
        self.blocks.append(block)
        block.line, self._out = self._at.lineno, block.body

    def _leave(self, target: Block | None, value: ast.expr | None = None, is_a_call: bool = False) -> None:
        self._out.append(Exit(target, value, self._at, is_a_call))
        self._out = []

    def _go_on(self, block: Block) -> Block:
        self._leave(block)
        self._begin(block)
        return block

    def _cut(self) -> None:
        if self._out or self._out is not self.blocks[-1].body:
            self._go_on(self._block())
        self.blocks[-1].line = self._at.lineno

    @contextmanager
    def _region(self, is_wanted: bool = True) -> Iterator[None]:
        """Blocks that may be solved as one die."""
        if not is_wanted:
            yield
            return
        outer, first = self._regions, self._block()
        first.regions = self._regions = (*outer, first)
        self._go_on(first)
        yield
        self._regions = outer
        self._go_on(self._block())

    @contextmanager
    def _handled(self) -> Iterator[tuple[Handler, list[Any]]]:
        """Blocks whose errors lead to a new handler. It comes with a statement that raises them again."""
        outer = self._handler
        handler = self._handler = Handler(self._regions, outer, self._name())
        self._go_on(self._block())
        yield handler, statements("raise AGAIN(E)", self._at, AGAIN=handler.as_raised, E=handler.receives)
        self._handler = outer
        self._go_on(self._block())

    @contextmanager
    def _jumping(self, jumps: dict[type, Block]) -> Iterator[None]:
        outer, self._jumps = self._jumps, self._jumps | jumps
        yield
        self._jumps = outer

    def _write(self, text: str, **parts: Any) -> None:
        self._out += statements(text, self._at, **parts)

    def _name(self) -> str:
        return f"_{next(self._numbers)}_"

    def _kept(self, value: Any) -> Any:
        """A variable for the value that an expression has now."""
        self._write("T = V", T=(name := self._name()), V=value)
        return expression(name, self._at)

    def _held(self, node: Any) -> Any:
        """An expression that will still have this value after others have been worked out."""
        is_steady = isinstance(node, ast.Constant) or (isinstance(node, ast.Name) and node.id not in self._unsteady)
        return node if is_steady else self._kept(node)

    # Expressions

    def _value(self, node: Any) -> Any:
        """The same as `_flat`. Several rolls, or one with many results, are first boiled down by themselves."""
        calls = self._vocabulary.lucky_calls(node)
        if len(calls) < 2 and not any(last_name(call.func) in MANY_RESULTS for call in calls):
            return self._flat(node)
        with self._region(len(calls) > 1):
            found = self._kept(self._flat(node))
        self._cut()
        return found

    def _flat(self, node: Any) -> Any:
        """An expression for the same value, after statements that do its lucky parts."""
        if not self._vocabulary.lucky_calls(node):
            return node
        if isinstance(node, ast.BoolOp | ast.IfExp):
            return self._conditional(node)
        clauses = getattr(node, "generators", None)
        if clauses and len(self._vocabulary.lucky_calls(clauses[0].iter)) == len(self._vocabulary.lucky_calls(node)):
            clauses[0].iter = self._flat(clauses[0].iter)  # which Python too works out at once
            return node
        if isinstance(node, _COMPREHENSIONS):
            kind = {ast.ListComp: bags.Bag, ast.SetComp: set, ast.DictComp: dict}[type(node)]
            return self._gathered(node, kind)
        if self._takes_all_of_a_generator(node):
            return self._folded(node)
        is_a_chain = any(map(self._vocabulary.lucky_calls, getattr(node, "comparators", ())[1:]))
        if is_a_chain or not isinstance(node, LEFT_TO_RIGHT):
            self._cut()
            self._must_cut = True
            return node
        is_a_request, is_a_helper = self._vocabulary.is_a_request(node), self._vocabulary.is_a_helper(node)
        self._flatten_operands(node, is_a_request)
        if is_a_request:
            self._cut()
            self.blocks[-1].asks = True
            return self._kept(node)
        if not is_a_helper:
            return node
        after = self._block(receives=self._name())
        self._leave(after, called_through(_packed, node), is_a_call=True)
        self._begin(after)
        return expression(after.receives, node)

    def _flatten_operands(self, node: Any, is_a_request: bool = False) -> None:
        """A request's block is run for each of its results, so its arguments are worked out before."""
        slots = operands(node)
        is_moved = [
            bool(self._vocabulary.lucky_calls(each)) or (is_a_request and not self._purity.is_inert(each))
            for each in (holder[key] for holder, key, _ in slots)
        ]
        for index, (holder, key, is_spread) in enumerate(slots):
            holder[key] = self._flat(holder[key])
            is_a_method = key == "func" and _is_simple(holder[key]) and isinstance(holder[key], ast.Attribute)
            if any(is_moved[index + 1 :]) and is_a_method:
                if any(self._purity.may_rebind(each) for each in ast.walk(node) if each is not node):
                    is_a_field = self._purity.callbacks.may_be_one(holder[key])
                    holder, key = (holder, key) if is_a_field else (vars(holder[key]), "value")
                    holder[key] = self._held(holder[key])
            elif any(is_moved[index + 1 :]):
                holder[key] = self._held(expression(is_spread, node, X=holder[key]))
            elif is_a_request and key != "func" and not _is_simple(holder[key]):
                holder[key] = self._kept(expression(is_spread, node, X=holder[key]))

    def _conditional(self, node: ast.BoolOp | ast.IfExp) -> Any:
        name = self._name()
        if isinstance(node, ast.IfExp):
            parts = {"C": node.test, "X": node.body, "Y": node.orelse}
            self._statements(statements("if C: T = X\nelse: T = Y", node, T=name, **parts))
        else:
            text = "if T: T = V" if isinstance(node.op, ast.And) else "if not T: T = V"
            for index, value in enumerate(node.values):
                self._statements(statements(text if index else "T = V", node, T=name, V=value))
        return expression(name, node)

    def _takes_all_of_a_generator(self, node: Any) -> bool:
        if not (isinstance(node, ast.Call) and len(node.args) == 1 and isinstance(node.args[0], ast.GeneratorExp)):
            return False
        is_eager = self._scope.fold(node) or self._scope.meaning(node.func) is tuple
        is_eager = is_eager or (last_name(node.func) == "join" and _is_simple(node.func))
        calls = self._vocabulary.lucky_calls
        is_eager = is_eager and len(calls(node.args[0])) > len(calls(node.args[0].generators[0].iter))
        options = [each for each in node.keywords if not isinstance(each.value, ast.Constant)]
        if options and self._scope.fold(node) is not sorted:  # Python uses them before the last item is made
            is_eager = is_eager and all(map(self._purity.is_inert, [*node.args, *options]))
        return bool(is_eager) and not any(map(self._vocabulary.lucky_calls, node.keywords))

    def _folded(self, call: Any) -> Any:
        """A call of `sum` or the like, which keeps no more of the values than it needs."""
        fold, site = self._scope.fold(call), self._scope.site(call, "sum")
        has_a_key = any(keyword.arg != "default" for keyword in call.keywords)
        if fold is sum and site and not call.keywords:
            total = self._gathered(call.args[0], sum)
            self._write("COMMUTED(SITE, T)", COMMUTED=commuted, SITE=site, T=total)  # floats are added otherwise
            return total
        if fold in (max, min, any, all) and not has_a_key:
            call.args = [self._gathered(call.args[0], fold)]
        elif fold and hasattr(call.args[0], "commutes") and all(map(self._purity.is_idle, call.keywords)):
            call.args = [self._gathered(call.args[0], bags.Bag)]
            called_through(bags.folded, call)
        else:
            call.args = [self._gathered(call.args[0], list)]
        return call

    def _gathered(self, node: Any, use: Any) -> Any:
        """A comprehension as a loop."""
        site, name, first = self._scope.site(node), self._name(), node.generators[0]
        use = list if use is bags.Bag and not (site and hasattr(node, "commutes")) else use
        may_be_a_pool = use is bags.Bag and node.commutes and self._may_have_like_items(node)
        if may_be_a_pool and site and (pool := self._scope.site(node, "pool")):
            return self._pooled(node, Pool(pool, site))
        own, outer = bindings(clause.target for clause in node.generators), set(ast.walk(first.iter))
        plan = self._scope.plan
        for each in (each for each in ast.walk(node) if each not in outer):
            for field in ("id", "arg") if isinstance(each, ast.Name | ast.arg) else ():
                if getattr(each, field, None) in own:
                    setattr(each, field, renamed := f"_{getattr(each, field)}_{node.lineno}_{node.col_offset}_")
                    if renamed in plan.captured:  # Python gives each run of it a variable of its own
                        why = "keeps a function that is made in a comprehension which rolls. Write that as a loop"
                        plan.run_way_by_way(self._scope.function.__code__, why)
        self._read |= set[str]().union(*map(reads, ast.iter_child_nodes(node)))
        # Where it stops early, the order decides whether a round has rolled or a helper's loop is passed.
        is_timeless = plan.is_a_function and not any(map(self._vocabulary.is_a_helper, ast.walk(node)))
        if getattr(node, "commutes", False) and (use in (bags.Bag, sum) or (use in (any, all) and is_timeless)):
            first.iter = expression("EACH(X)", node, EACH=bags.passes, X=first.iter)

        value = expression("K, V", node, K=node.key, V=node.value) if use is dict else node.elt
        begin, take = _GATHERING[use]
        body = statements(f"U = V\n{take}", node, T=name, V=(taken := self._name()), F=use, U=taken)
        body[0].value = value
        for clause in reversed(node.generators):
            for test in reversed(clause.ifs):
                body = [ast.copy_location(ast.If(test, body, []), node)]
            body = [ast.copy_location(ast.For(clause.target, clause.iter, body, []), node)]
            if use in (any, all) and clause is not first:
                body += statements("if T: break", node, T=name)
        self._write(f"T = {begin}", T=name, BAG=bags.Bag, SITE=site)
        self._loop(body[0])
        return expression(name, node)

    def _may_have_like_items(self, node: Any) -> bool:
        """Whether the items of a comprehension may be independent rolls of one die."""
        plan = self._scope.plan
        match node.generators:
            case [ast.comprehension(ast.Name(name) as target, _, tests)] if not self._has_luck([target, *tests]):
                return not plan.world and (name not in reads(node.elt) or plan.has_undecided_dice)
        return False

    def _pooled(self, node: Any, pool: Pool) -> Any:
        clause = node.generators[0]
        items, name = self._value(clause.iter), clause.target.id
        if clause.ifs:
            clause.iter = items
            items = over_a_bag(ast.copy_location(ast.ListComp(as_read(clause.target), [clause]), node))
        if name in reads(node.elt):
            roll = expression("F(X, lambda _: Y)", node, F=pool.rolled_from, X=self._kept(items), Y=node.elt)
            roll.args[1].args.args[0].arg = name
        else:
            number = self._kept(expression("F(X)", node, F=pool.number_of, X=items))
            roll = expression("F(N, lambda: X)", node, F=pool.rolled, N=number, X=node.elt)
        self._cut()
        found = self._kept(roll)
        self._cut()
        return found

    # Statements

    def _statements(self, body: list[Any]) -> None:
        outer, rest = self._at, list(body)
        while rest:
            run = self._run_of(rest)
            self._at, rest = run[0], rest[len(run) :]
            with self._region(len(run) > 1):
                self._statement(run[0])
                self._statements(run[1:])
        self._at = outer

    def _run_of(self, body: list[Any]) -> list[Any]:
        """The first statement and, if it rolls, any that roll on from its result and need nothing more."""
        if len(body) == 1 or not self._vocabulary.lucky_calls(body[0]):
            return body[:1]
        known, last = reads(body[0]) | {"self", "dice"}, 0
        for index, node in enumerate(body):
            if not reads(node) & self._scope.own <= known:
                break
            known |= bindings([node])
            last = index if self._vocabulary.lucky_calls(node) else last
        return body[: last + 1]

    def _statement(self, node: ast.stmt) -> None:
        if isinstance(node, _Cut):
            self._must_cut = True
        elif calls := self._vocabulary.lucky_calls(node):
            self._lucky(node, len(calls) > 1)
        elif self._vocabulary.may_deal(node):
            self._cut()
            self._lucky(node, False)
            self._must_cut = True
        else:
            if isinstance(node, ast.Return) and isinstance(node.value, ast.Tuple):
                self._part_by_part(node.value.elts)
            self._as_it_stands(node)
        if self._must_cut:
            self._must_cut = False
            self._cut()

    def _part_by_part(self, parts: list[Any]) -> None:
        """Each part of a new state is mostly worked out from a few variables, and can be remembered by those."""
        is_spread = any(isinstance(part, ast.Starred) for part in parts)
        if not is_spread and sum(len(reads(part) & self._scope.own) > 1 for part in parts) > 1:
            parts[:] = map(self._held, parts)

    def _as_it_stands(self, node: ast.stmt) -> None:
        self._out.append(_WithExits(self._jumps).visit(node))

    def _has_luck(self, body: list[Any]) -> bool:
        return any(self._vocabulary.lucky_calls(each) or self._vocabulary.may_deal(each) for each in body)

    def _passes_have_luck(self, loop: ast.For) -> bool:
        return self._has_luck([loop.target, *loop.body, *loop.orelse]) or self._vocabulary.may_deal(loop)

    def _lucky(self, node: Any, has_several: bool) -> None:
        if isinstance(node, ast.If):
            with self._region(has_several):
                node.test = self._value(node.test)
                self._branch(node, [(node, "body"), (node, "orelse")])
        elif isinstance(node, ast.Match):
            node.subject = self._value(node.subject)
            self._branch(node, [(case, "body") for case in node.cases])
        elif isinstance(node, ast.For) and not self._passes_have_luck(node):
            with self._region(has_several):
                node.iter = self._flat(node.iter)
                self._as_it_stands(node)
            self._must_cut = True
        elif isinstance(node, ast.For | ast.While) and not self._skips_a_finally(node, _LOOP_JUMPS):
            self._loop(node)
        elif self._is_cut_up(node):
            self._finally(node) if node.finalbody else self._except(node)
        elif isinstance(node, ast.Return) and isinstance(choice := node.value, ast.IfExp):
            parts = {"C": choice.test, "X": choice.body, "Y": choice.orelse}
            self._statements(statements("if C: return X\nreturn Y", node, **parts))
        elif isinstance(node, ast.Return):
            is_a_call = node.value and self._vocabulary.is_a_helper(node.value)
            self._leave(self._jumps.get(ast.Return), self._flat(node.value) if is_a_call else self._value(node.value))
        elif isinstance(node, ast.AugAssign):
            self._augmented(node)
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr):
            self._assignment(node)
        else:
            self._cut()
            self._as_it_stands(node)
            self._must_cut = True

    def _assignment(self, node: Any) -> None:
        targets = getattr(node, "targets", [])
        if isinstance(node.value, ast.GeneratorExp) and [type(target) for target in targets] == [ast.Tuple]:
            node.value = self._gathered(node.value, list)
        node.value = node.value and self._value(node.value)
        if len(targets) == 1 and isinstance(targets[0], ast.Subscript) and self._vocabulary.lucky_calls(targets[0]):
            node.value = self._held(node.value)
            self._flatten_operands(targets[0])
        self._as_it_stands(node)

    def _augmented(self, node: Any) -> None:
        """Python reads the target before it works out the value, and either may change what the other reads."""
        target = node.target
        may_change = any(map(self._vocabulary.is_a_helper, ast.walk(node.value)))
        may_change |= self._purity.catching.may_be_caught(target)
        may_change |= not all(map(self._purity.is_inert, [node.value, *ast.iter_child_nodes(target)]))
        if not isinstance(target, ast.Name):
            self._flatten_operands(target)
        is_steady = isinstance(target, ast.Name) and target.id not in self._unsteady
        if is_steady or not (may_change or isinstance(target, ast.Name)):
            node.value = self._value(node.value)
            self._out.append(node)
            return
        for holder, key, _ in operands(target):
            holder[key] = self._held(holder[key])
        before = self._kept(as_read(target))
        node.target, node.value = ast.Name(before.id, ast.Store()), self._value(node.value)
        self._out += [node, ast.copy_location(ast.Assign([target], before), node)]

    def _branch(self, node: ast.stmt, arms: list[tuple[Any, str]]) -> None:
        if not any(self._has_luck(getattr(owner, field)) for owner, field in arms):
            self._as_it_stands(node)
            return
        join = self._block()
        self._out.append(node)
        self._leave(join)
        for owner, field in arms:
            self._arm(owner, field, getattr(owner, field), join)
        self._begin(join)

    def _arm(self, owner: ast.AST, field: str, body: list[ast.stmt], then: Block) -> None:
        self._out = []
        setattr(owner, field, self._out)
        self._statements(body)
        self._leave(then)

    def _loop(self, node: Any) -> None:
        """The region of a `for` begins once its items are known, and so is not remembered by what they came from."""
        rest = loops.REST + self._name()
        is_unread = isinstance(node, ast.For) and isinstance(node.target, ast.Name)
        is_unread = is_unread and node.target.id not in self._read | self._unsteady
        self._scope.left_out.update([node.target.id] if is_unread else ())
        if is_unread and self._scope.start_of_a_count(node.iter):
            node = ast.copy_location(ast.While(expression("True", node), node.body, []), node)
        with self._region(isinstance(node, ast.For) and bool(self._vocabulary.lucky_calls(node.iter))):
            if isinstance(node, ast.For):
                begin: Callable[[Any], Any] = loops.counted if is_unread else loops.begun
                self._write("R = BEGIN(X)", R=rest, BEGIN=begin, X=self._value(node.iter))
            with self._region():
                self._passes(node, rest)

    def _passes(self, node: Any, rest: str) -> None:
        head, done, after = self._block(), self._block(), self._block()
        if isinstance(node, ast.For):
            item = self._name()
            self._go_on(head)
            self._write("I, R = TAKE(R)", I=item, R=rest, TAKE=loops.taken)
            test, head.takes = expression("R is not None", node, R=rest), True
            node.body[:0] = [
                ast.copy_location(ast.Assign([node.target], expression(item, node)), node),
                ast.copy_location(_Cut(), node),
            ]
        else:
            self._go_on(head).may_return = True
            test = self._value(node.test)
        self._out.append(fork := ast.copy_location(ast.If(test, [], [Exit(done, None, node)]), node))
        with self._jumping({ast.Continue: head, ast.Break: after}):
            self._arm(fork, "body", node.body, head)
        self.blocks.remove(head)
        self.blocks.append(head)
        self._begin(done)
        self._statements(node.orelse)
        self._go_on(after)

    # Errors

    def _is_cut_up(self, node: Any) -> bool:
        """Whether it is a `try` that is not left whole."""
        if not (isinstance(node, ast.Try) and self._has_luck([node])) or not self._scope.plan.may_cut_a_try():
            return False
        return not (node.finalbody and self._skips_a_finally(node, (*_LOOP_JUMPS, ast.Return)))

    def _skips_a_finally(self, node: ast.AST, jumps: tuple[type, ...]) -> bool:
        """An exit takes its variables with it, before a `finally` or a `with` that is left whole could change them."""
        closing = filter(_has_a_closing, own_nodes(ast.iter_child_nodes(node)))
        return any(isinstance(each, jumps) for each in own_nodes(filterfalse(self._is_cut_up, closing)))

    def _except(self, node: ast.Try) -> None:
        """The handler raises the error again among the clauses, which are left whole. So Python itself runs those."""
        with self._handled() as (handler, raising):
            self._statements(node.body)
        self._statements(node.orelse)
        self._leave(after := self._block())
        self._begin(handler)
        node.body, node.orelse = raising, []
        self._as_it_stands(node)
        self._go_on(after)

    def _finally(self, node: ast.Try) -> None:
        """Each way of leaving has a copy of the `finally`, after which it goes on as it was about to."""
        closing, node.finalbody = node.finalbody, []
        jumps = {kind: self._block() for kind in self._jumps} | {ast.Return: self._block(self._name())}
        with self._jumping(jumps), self._handled() as (handler, raising):
            self._statements([node] if node.handlers else node.body)
        self._statements(copied(closing))
        onward = {handler: raising} | {
            block: statements("return V" if block.receives else kind.__name__.lower(), node, V=block.receives)
            for kind, block in jumps.items()
        }
        self._leave(after := self._block())
        for block, jump in onward.items():
            self._begin(block)
            self._statements(copied(closing) + jump)
            self._leave(after)
        self._begin(after)


class _Cut(ast.stmt):
    """Ends a block, so that what follows is not remembered by the state of a loop."""


class _WithExits(ast.NodeTransformer):
    """Turns the jumps that leave a statement into exits."""

    def __init__(self, jumps: dict[type, Block]) -> None:
        self._jumps = jumps

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.Return):
            return Exit(self._jumps.get(ast.Return), node.value or expression("None", node), node)
        if type(node) in self._jumps:
            return Exit(self._jumps[type(node)], None, node)
        if isinstance(node, ast.AnnAssign) and node.value:
            return ast.copy_location(ast.Assign([node.target], node.value), node)
        if isinstance(node, ast.AnnAssign | ast.Global | ast.Nonlocal):  # each block declares these for itself
            return statements("pass", node)[0]
        if isinstance(node, ast.For | ast.While):
            within = _WithExits({kind: block for kind, block in self._jumps.items() if kind not in _LOOP_JUMPS})
            node.body, node.orelse = list(map(within.visit, node.body)), list(map(self.visit, node.orelse))
            return node
        return node if isinstance(node, (*SCOPES, ast.expr)) else self.generic_visit(node)


def _packed(function: Any, /, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
    return function, arguments, keywords


def operands(node: Any) -> list[tuple[Any, Any, str]]:
    """Where each operand is kept, in the order of evaluation, and how it is copied if it is to be spread."""
    found = list[tuple[Any, Any, str]]()
    if isinstance(node, ast.Dict):
        for index, key in enumerate(node.keys):
            found += [(node.keys, index, "X"), (node.values, index, "X")] if key else [(node.values, index, "{**X}")]
        return found
    slots: list[tuple[Any, Any]] = []
    for field, value in ast.iter_fields(node):
        if field != "target":
            slots += (
                [(value, index) for index in range(len(value))] if isinstance(value, list) else [(vars(node), field)]
            )
    for holder, key in slots:
        if isinstance(holder[key], ast.Starred | ast.keyword):
            copy = "(*X,)" if isinstance(holder[key], ast.Starred) else "X" if holder[key].arg else "{**X}"
            found.append((vars(holder[key]), "value", copy))
        elif isinstance(holder[key], ast.expr):
            found.append((holder, key, "X"))
    return found


def _is_simple(node: ast.AST) -> bool:
    simple = ast.Name, ast.Constant, ast.Attribute, ast.Tuple, ast.List, ast.expr_context
    return all(isinstance(each, simple) for each in ast.walk(node))


def _has_a_closing(node: ast.AST) -> bool:
    return isinstance(node, ast.With | ast.TryStar) or (isinstance(node, ast.Try) and bool(node.finalbody))
