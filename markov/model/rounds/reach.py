"""Tells which blocks cannot reach what a game changes outside its state, and so have one law whatever that holds.

A roll of dice is then worked out once, and not again for each value of the globals. Code reaches all that its globals
and its variables hold, and all that their functions name in turn.
"""

import ast
from functools import cache
from types import ModuleType
from typing import Any

from ..inner import Snapshot
from .machine import Node, Place
from .outside import Outside
from .plan import Plan
from .recipes import Copied
from .source import Embedded, last_name
from .values import SHARED


class Reach:
    """That of a plan's `world`, which lies in an `Outside`."""

    def __init__(self, plan: Plan, outside: Outside) -> None:
        self._ids = {id(watch.watched) for watch in plan.world}
        vocabulary, named = plan.vocabulary, dict(plan.vocabulary.globals)
        self._names = {name for name in outside.names if vocabulary.writes.may_assign([name])}
        self._names |= vocabulary.changed & named.keys()  # a list that is shuffled gives its name to a deck
        self._names -= {name for name, each in named.items() if isinstance(each, ModuleType)} - vocabulary.changed
        # Python's own settings are read with no name to show it, and an array through any view of it.
        self._is_hidden = any(not watch.containers or watch.name == "environ" for watch in plan.world)
        self._by_its_code, self._by_a_snapshot = cache(self._code_reaches), cache(self._snapshot_reaches)

    def is_from(self, here: Place, beside: int) -> bool:
        """Whether the node of a place may reach the world, which is at the index `beside`."""
        node = here[0]
        if self._is_hidden or here[beside] is SHARED or self._by_its_code(node):
            return True
        return any(self._part_reaches(here[1] if here[at] is SHARED else here[at]) for at in node.keyed if at != beside)

    def _code_reaches(self, node: Node) -> bool:
        nodes = [each for block in node.blocks for statement in block.body for each in ast.walk(statement)]
        names = set(map(last_name, nodes))
        if not (node.call and nodes) or ast.alias in map(type, nodes) or names & self._names:
            return True
        home = node.call.program.home
        things = [each.thing for each in nodes if isinstance(each, Embedded)]
        return self._reaches([*things, *(home[name] for name in names & home.keys())])

    def _part_reaches(self, part: Any) -> bool:
        if isinstance(part, Snapshot):
            return self._by_a_snapshot(part)
        return isinstance(part, tuple) and any(map(self._part_reaches, part))

    def _snapshot_reaches(self, snapshot: Snapshot) -> bool:
        return self._part_reaches(snapshot.recipe) if type(snapshot) is Copied else self._reaches([snapshot.value])

    def _reaches(self, roots: list[Any]) -> bool:
        reach = Outside(roots)
        return bool(reach.foreign or reach.names & self._names) or not self._ids.isdisjoint(reach.objects)
