"""A region is remembered by the objects that it can reach, and not by all those that share some with them.

A player's turn cannot reach the list of players, say, though that holds the player. The variables that a region leaves
alone are its *frame*. They are frozen apart, with a gap for each object that they *lend* it. While it is solved, each
of them holds only the tuple of those objects. The gaps are then filled from what has become of that tuple.
"""

from typing import Any

from .machine import Node, Place
from .recipes import Building, CannotFreezeError, Recipe
from .values import SHARED, Values, Walk


class Frame:
    """The variables of these names. It may serve many places."""

    def __init__(self, values: Values, names: list[str], recipe: Recipe) -> None:
        self._values, self._names, self._recipe = values, names, recipe
        self._filled: dict[Any, list[Any]] = {}

    def put_back(self, place: Place) -> Place:
        """The place with the frame's own variables again. It raises `CannotFreezeError` if they no longer fit."""
        node: Node = place[0]
        names = [
            name for name, value in zip(node.live, place[2:], strict=True) if value is SHARED or name in self._names
        ]
        indices = [1, *map(node.index.__getitem__, names)]
        if (key := (*names, *map(place.__getitem__, indices))) not in self._filled:
            self._filled[key] = self._refrozen(names, node.variables(place))
        return _replaced(place, indices, self._filled[key])

    def _refrozen(self, names: list[str], variables: dict[str, Any]) -> list[Any]:
        if survivors := [name for name in self._names if name in variables]:
            lent = variables[survivors[0]]  # each holds the same tuple
            own = Building(False, lent).whole(self._recipe)
            if Walk(self._values, around=set(map(id, lent))).whole(own) != self._recipe:
                raise CannotFreezeError("an iterator whose list has become shorter, or the like")
            variables.update(zip(self._names, own, strict=True))
        return self._values.variables(names, [variables[name] for name in names])


def _replaced(place: Place, indices: list[int], values: list[Any]) -> Place:
    found = list(place)
    for index, value in zip(indices, values, strict=True):
        found[index] = value
    return tuple(found)


def without_its_frame(here: Place, known: dict[Any, Frame]) -> tuple[Place, Frame] | None:
    """The place and its frame, unless that has no objects of its own. `known` are the node's frames so far."""
    node: Node = here[0]
    values, shared = node.machine.plan.values, dict(zip(here[1].names, here[1].thawed(False), strict=True))
    names = [name for name in shared if node.index[name] not in node.keyed]
    (reach := Walk(values)).whole([value for name, value in shared.items() if name not in names])
    recipe = (walk := Walk(values, around=reach.met)).whole([shared[name] for name in names])
    if len(walk.met) == 1:  # that list itself
        return None
    shared.update(dict.fromkeys(names, tuple(each for _, each in walk.lent.values())))
    frozen = values.variables(list(shared), list(shared.values()))
    frame = known.get(key := (*names, recipe)) or known.setdefault(key, Frame(values, names, recipe))
    return _replaced(here, [1, *map(node.index.__getitem__, shared)], frozen), frame
