"""A field of a simulator's object is forgotten where it will be set again before it is read, as a die's last face is.

A few real games show at which lines each field is *stale* in that way. There it is replaced by a stand-in. While the
game is followed, its classes notice each use of the field, and one that finds the stand-in changes the plan.
"""

import ast
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from types import MethodType
from typing import Any, NoReturn

from ...errors import InputError
from ..faults import USUAL_CAUSES
from ..inner import Snapshot
from .bags import Unknown
from .caches import cached_functions
from .changes import CONSTRUCTORS
from .luck import Substitute
from .outside import Outside, has_only_own_attributes
from .plan import Plan
from .recipes import ATOMS, UNBOUND
from .vocabulary import Vocabulary

_SHOW_EVERY_FIELD = "dir", "__dir__", "__getstate__", "__reduce__", "__reduce_ex__"


class _Field(Substitute, Snapshot):
    """Takes the place of a field in its class. It is also the site of that field's stand-ins."""

    def __init__(self, fields: "StaleFields", cls: type, name: str) -> None:
        self.value, self._fields, self.name = self, fields, name
        self.original, self._default = vars(cls).get(name, UNBOUND), _inherited(cls, name)
        self.stale_at, self.read_after, self.forgotten_at = set[Hashable](), set[Hashable](), set[Hashable]()
        self.last_uses: dict[int, tuple[int, Any]] = {}  # by id, each object with the number of lines passed by then

    def __get__(self, owner: Any, cls: type | None = None) -> Any:
        found = self._default if owner is None else _own(owner).get(self.name, self._default)
        if found is UNBOUND:
            raise AttributeError(f"{getattr(cls, '__name__', '')!r} object has no attribute {self.name!r}")
        if type(found) is Unknown:
            found._refuse()
        if passed := self._fields.passed:
            self.read_after.update(passed[self.last_uses.get(id(owner), (0,))[0] :])
            self.last_uses[id(owner)] = len(passed), owner
        return found

    def __set__(self, owner: Any, value: Any) -> None:
        _own(owner)[self.name] = value
        if passed := self._fields.passed:
            self.last_uses[id(owner)] = len(passed), owner

    def __delete__(self, owner: Any) -> None:
        if _own(owner).pop(self.name, UNBOUND) is UNBOUND:
            raise AttributeError(self.name)

    def give_up(self) -> NoReturn:
        """It is read after all, so from now on it is kept for a line longer."""
        if not (self.stale_at or self._fields.plan.is_stale):
            raise InputError(f"An object with the field `{self.name}` has outlived its game. {USUAL_CAUSES}")
        self.stale_at -= self.forgotten_at or set(self.stale_at)
        self.forgotten_at.clear()
        self._fields.plan.restart()


def _own(owner: Any) -> Any:
    return object.__getattribute__(owner, "__dict__")


def _inherited(cls: type, name: str) -> Any:
    return next((vars(each)[name] for each in cls.__mro__ if name in vars(each)), UNBOUND)


def _may_be_stale(vocabulary: Vocabulary) -> Iterator[str]:
    """The fields that are set in play; and those that are worked out at first and only printed, as a time is."""
    for tree in vocabulary.trees:
        for node in (node for node in ast.walk(tree) if isinstance(node, ast.Assign)):
            fields = {
                each.attr for target in node.targets for each in ast.walk(target) if isinstance(each, ast.Attribute)
            }
            if tree.name in CONSTRUCTORS:
                fields &= vocabulary.only_written if isinstance(node.value, ast.Call) else set()
            yield from (name for name in fields if not name.startswith("__"))


class StaleFields:
    """Those of the game's plain classes. A class with a subclass has none, since they might hide another base's.

    Nor has a game with a cache, in which an object would keep its stand-ins.
    """

    def __init__(self, plan: Plan, outside: Outside) -> None:
        self.plan, self.passed, self._is_learning = plan, list[Hashable](), True  # the lines of the real games so far
        is_in_view = plan.values.sees_namespaces or not outside.names.isdisjoint(_SHOW_EVERY_FIELD)
        names = [] if is_in_view or cached_functions(outside) else sorted(set(_may_be_stale(plan.vocabulary)))
        classes = (each for each in outside.objects.values() if issubclass(type(each), type))
        self._fields = {cls: list[_Field]() for cls in filter(has_only_own_attributes, classes)}
        for cls in (cls for cls in self._fields if not type.__subclasses__(cls)):
            self._fields[cls] = [
                _Field(self, cls, name) for name in names if not hasattr(_inherited(cls, name), "__get__")
            ]

    @property
    def is_in_use(self) -> bool:
        plan = self.plan
        return (
            any(self._fields.values())
            and not (plan.world or plan.caches or plan.is_unmerged)
            and bool(plan.site("stale"))
        )

    @contextmanager
    def noticed(self) -> Iterator[None]:
        pairs = [(cls, field) for cls, fields in self._fields.items() for field in fields]
        try:
            for cls, field in pairs:
                type.__setattr__(cls, field.name, field)
            yield
        finally:
            for cls, field in pairs:
                type.__setattr__(cls, field.name, field.original)
                if field.original is UNBOUND:
                    type.__delattr__(cls, field.name)

    def stop_learning(self) -> None:
        """Keep the fields that have been set, and that have then passed some line to be set again or never read."""
        stale = set[str]()
        for field in (field for fields in self._fields.values() for field in fields if field.last_uses):
            field.stale_at, field.last_uses = set(self.passed) - field.read_after, {}
            stale.update([field.name] if field.stale_at else ())
        self._fields = {cls: [each for each in own if each.name in stale] for cls, own in self._fields.items()}
        self._is_learning, self.passed = False, []

    def forget(self, lines: Hashable, values: Iterable[Any]) -> None:
        """Play has come to a line, with these values in reach."""
        if self._is_learning:
            self.passed.append(lines)
            return
        waiting, met = list(values), set[int]()
        for value in waiting:  # the list grows
            if (kind := type(value)) in ATOMS or id(value) in met or id(value) in self.plan.values.outside:
                continue
            met.add(id(value))
            if kind in self._fields:
                own = _own(value)
                for field in self._fields[kind]:
                    if lines in field.stale_at and field.name in own and type(own[field.name]) is not Unknown:
                        own[field.name] = Unknown(field)  # type: ignore[arg-type]
                        field.forgotten_at.add(lines)
                waiting += own.values()
            elif kind in (list, tuple, dict, MethodType):
                waiting += [value.__self__] if kind is MethodType else value.values() if kind is dict else value
