"""A log is no part of the state until it is read, and nor is a text that shows a count or a bag.

Each has a stand-in, as a counter has. A log that is read only at its end keeps that much.
"""

import ast
from collections.abc import Callable, Iterable
from itertools import chain, repeat
from typing import Any

from .bags import Bag, Unknown, as_bag, each, is_only_in
from .caps import Capped
from .changes import added_to, appended_to
from .counters import Count, Increment
from .plan import Site
from .rewriting import Scope, is_empty
from .source import SCOPES, copied, expression, inert, last_name, statements
from .undecided import Undecided

TEXTS = "texts"  # the one site of them all
_LONGEST_TAIL = 3


class UnreadList(Unknown):
    """A list that has only been added to. It keeps all its items until it is frozen, for the guard's sake."""

    __slots__ = ("_items", "_length")
    commutes = True

    def __init__(self, site: Site, items: Iterable[Any] = (), length: Any = None) -> None:
        self._site = site
        self._items = list(self._entries(items))
        self._length = len(self._items) if length is None and site.length else length

    def _reduced(self, in_order: bool) -> Any:
        tail = self._items[-self._site.tail :] if self._site.tail else ()
        return list(self._items) if in_order else (UnreadList, self._site, tuple(tail), self._length)

    def _entries(self, items: Any) -> Any:
        """A bag has no last item to keep."""
        return self._refuse() if self._site.tail and as_bag(items) is not None else each(items)

    def append(self, item: object) -> None:
        self._add(item, is_alone=True)

    def _add(self, item: object, is_alone: bool) -> None:
        self._items.append(item)
        if counter := self._site.length:
            self._length += self._refuse() if counter.is_ordered else Increment(counter, 1, is_alone)

    def __iadd__(self, items: Any) -> "UnreadList":
        for item in self._entries(items):
            self._add(item, is_alone=False)
        return self

    def extend(self, items: Any) -> None:
        self += items

    def __len__(self) -> int:
        self._site.plan.measured_logs.add(self._site)
        self._refuse()

    def __bool__(self) -> bool:
        return bool(self._ending_in(1))

    def __getitem__(self, index: Any) -> Any:
        is_the_end = type(index) is slice and index.stop is index.step is None
        first = index.start if is_the_end else index
        return self._ending_in(-first)[index] if type(first) is int and first < 0 else self._refuse()

    def _ending_in(self, length: int) -> list[Any]:
        """Its items, of which the last so many are true."""
        site = self._site
        if length > _LONGEST_TAIL or type(self) is not UnreadList:
            self._refuse()
        if length > site.tail:
            site.tail = site.tail if site.plan.is_final else length
            site.plan.restart()
        return self._items


class _UnreadSet(UnreadList):
    __slots__ = ()
    add, update = UnreadList.append, UnreadList.extend

    def _reduced(self, in_order: bool) -> Any:
        return set() if in_order else (_UnreadSet, self._site)


class UnreadText(Unknown):
    """A text that has only been passed on or added to. It is true only in real play."""

    __slots__ = ("_text",)

    def __init__(self, site: Site, text: str = "...") -> None:
        self._site, self._text = site, text

    def _reduced(self, in_order: bool) -> Any:
        return self._text if in_order else (UnreadText, self._site)

    def __add__(self, other: Any) -> "UnreadText":
        return UnreadText(self._site, self._text + self._text_of(other))

    def __radd__(self, other: Any) -> "UnreadText":
        return UnreadText(self._site, self._text_of(other) + self._text)

    __iadd__ = __add__

    def _text_of(self, other: Any) -> str:
        return other._text if type(other) is UnreadText else other if type(other) is str else self._refuse()


@inert
def _text(site: Site, make: Callable[..., str], *parts: Any) -> Any:
    """The text that is made of some values, or a stand-in if any of those is one."""
    kinds = Count, Capped, Bag, Undecided, UnreadText
    if not any(type(part) in kinds for part in parts):
        return make(*parts)

    def shown(part: Any) -> Any:
        if type(part) is Count:
            return part if site.plan.dice._source.is_real else 0
        if type(part) is Capped:
            return part._value or 0
        return part._reduced(True) if type(part) in kinds else part

    return UnreadText(site, make(*map(shown, parts)))


def _make_a_log(owner: Any, field: str, site: Site) -> None:
    """Put a stand-in for a field's list or set, unless something else holds that too."""
    is_plain = type(getattr(owner, field)) in (list, set)  # asked first, since `__dict__` reads every field
    if is_plain and is_only_in(own := getattr(owner, "__dict__", {}), field, (list, set)):
        own[field] = (UnreadList if type(own[field]) is list else _UnreadSet)(site, own[field])


def _is_kept(log: Any) -> bool:
    if type(log) is not UnreadList:
        return True
    return bool(log._site.tail or log._site.length or log._site.plan.dice._source.is_real)


@inert
def _length(counter: Site, items: Any) -> Any:
    """The call of `len`. A log's length is a counter, from the first time that it is asked for."""
    if type(items) is not UnreadList:
        return len(items)
    if not (site := items._site).length:
        site.length = None if site.plan.is_final else counter
        site.plan.restart()
    return items._length


@inert
def _length_up_to(most: int, items: Any) -> int:
    """The same where no more makes a difference, so that the end of a log shows it."""
    return min(len(items._ending_in(most) if type(items) is UnreadList else items), most)


class WithLogs(ast.NodeTransformer):
    """Rewrites a function so that its lists may be logs. The text of an entry is not even worked out for a log."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def visit(self, node: Any) -> Any:
        if isinstance(node, SCOPES):
            return node
        if isinstance(node, ast.FormattedValue):  # its style has to stay as it is written
            node.value = self.visit(node.value)
            return node
        if isinstance(log := added_to(node), ast.Name | ast.Attribute):
            entry, is_idle = node.value.args[0], self._scope.purity.is_idle
            is_text = appended_to(node) and any(
                type(getattr(each, "value", 0)) is str or last_name(each) == "str" for each in ast.walk(entry)
            )
            if is_idle(log) and is_idle(entry):
                self.generic_visit(node)
                if is_text:  # an `if` might be cut into blocks, of which real play would pass more
                    node.value = expression("F(X) and CALL", node, F=_is_kept, X=log, CALL=node.value)
                return [*self._making_a_log(log), node]
        if self._scope.plan.counts_logs:
            self._measure(node)
        self.generic_visit(node)
        match node:
            case ast.Assign([target, *_], ast.Tuple(values)):
                values[:] = map(self._as_a_log, chain(getattr(target, "elts", ()), repeat(target)), values)
            case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
                node.value = self._as_a_log(target, value)
        return self._as_a_text(node)

    def _measure(self, node: ast.AST) -> None:
        match node:
            case ast.Compare(ast.Call(function, [log], []) as call, [test], [ast.Constant(int(mark))]):
                most = mark + (not isinstance(test, ast.Lt | ast.GtE))
                if self._scope.meaning(function) is len and 0 < most <= _LONGEST_TAIL:
                    call.func, call.args = expression("F", call, F=_length_up_to), [ast.Constant(most), log]
            case ast.Call(function, [log], []) if self._scope.meaning(function) is len:
                if counter := self._scope.plan.site(("count", ast.unparse(node))):
                    node.func, *node.args = expression("F, SITE, X", node, F=_length, SITE=counter, X=log).elts

    def _as_a_log(self, target: ast.expr, value: ast.expr) -> Any:
        is_added_to = isinstance(value, ast.List) and last_name(target) in self._scope.vocabulary.appended
        site = (is_empty(value) or is_added_to) and self._scope.site(value, "log")
        return expression("LOG(SITE, X)", value, LOG=UnreadList, SITE=site, X=value) if site else value

    def _making_a_log(self, log: ast.expr) -> list[Any]:
        """A field's list may have been made where nothing is rewritten, as by a dataclass."""
        plan = self._scope.plan
        if not (plan.is_a_function and isinstance(log, ast.Attribute) and (site := plan.site(("log", log.attr)))):
            return []
        return statements(f"F(X, {log.attr!r}, SITE)", log, F=_make_a_log, X=copied(log.value), SITE=site)

    def _as_a_text(self, node: ast.AST) -> Any:
        """Make `f"{x}"` into `_text(site, lambda part: f"{part}", x)`, and so for the other ways to write it."""
        slots = self._slots_of_a_text(node)
        site = slots and self._scope.purity.is_inert(node) and self._scope.plan.site(TEXTS)
        if not site:
            return node
        names = [f"_part_{number}_" for number in range(len(slots))]
        call = expression(f"F(SITE, lambda {', '.join(names)}: X)", node, F=_text, SITE=site, X=node)
        for name, (holder, key) in zip(names, slots, strict=True):
            call.args.append(holder[key])
            holder[key] = expression(name, node)
        return call

    def _slots_of_a_text(self, node: ast.AST) -> list[tuple[Any, Any]]:
        """Where it keeps each value that it shows."""
        match node:
            case ast.JoinedStr(parts):
                return [(vars(part), "value") for part in parts if isinstance(part, ast.FormattedValue)]
            case ast.BinOp(ast.Constant(str()), ast.Mod(), ast.Tuple(values)):
                pass
            case ast.BinOp(ast.Constant(str()), ast.Mod()):
                return [(vars(node), "right")]
            case ast.Call(ast.Attribute(ast.Constant(str()), "format"), values, []):
                pass
            case ast.Call(function, values, []) if self._scope.meaning(function) is str:
                pass
            case _:
                return []
        return [] if ast.Starred in map(type, values) else [(values, place) for place in range(len(values))]
