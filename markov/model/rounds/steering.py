"""Finds the dice that lead to a block, so that the guard plays a rare branch as surely as a common one."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any, TypeAlias

from ...limits import tick
from .folding import Region
from .machine import Node, Place, Run
from .scripts import Asked, Script
from .throws import Request, listed, pools, rolls

Route: TypeAlias = dict[Any, list[Any]]  # for each kind of request, its answers in order


class _EveryMove(Script):
    """Tries the moves as it does the faces, and notes what was asked."""

    def __init__(self) -> None:
        super().__init__()
        self.requests: list[Any] = []

    def new_luck(self, request: Request, number: int, weights: Any) -> Any:
        self.requests[len(self.answers) :] = [(request, number, weights)]
        return super().new_luck(request, number, weights)

    def new_move(self, asked: Asked) -> int:
        self.requests[len(self.answers) :] = [(asked.side, len(asked.moves))]
        return int(super().new_luck(rolls, 1, len(asked.moves)))


def routes(start: Place, wanted: Collection[Node], most_places: float) -> Iterator[tuple[Node, list[Place]]]:
    """A shortest path of places to each of the nodes that a round reaches among its first so many places."""
    came_from, waiting, left = {start: start}, deque([start]), set(wanted)
    while waiting and left:
        here = waiting.popleft()
        if here[0] in left:
            left.remove(here[0])
            path = [here]
            while path[-1] is not start:
                path.append(came_from[path[-1]])
            yield here[0], path[::-1]
        for target in _onward(here) if len(came_from) < most_places else ():
            if target not in came_from:
                came_from[target] = here
                waiting.append(target)
        tick()


def _onward(here: Place) -> list[Place]:
    """A region is entered, since the blocks inside it are wanted too."""
    return [(here[0].first, *here[1:])] if isinstance(here[0], Region) else list(here[0].onward(here))


def answers_along(path: list[Place]) -> Route:
    """Real play may ask otherwise where it has a bag, and then it only comes near."""
    found: Route = defaultdict(list)
    for here, target in pairwise(place for place in path if not getattr(place[0], "given", ())):
        script = _EveryMove()
        while isinstance(here[0], Run):
            way = here[0].way(here, script)
            if (way and way[0](here + way[1]) == target) or not script.move_on():
                break
        for request, answer in zip(script.requests, script.answers, strict=False):
            if request[0] is pools and script.is_reordered:  # real play rolls its dice one by one
                weights = listed(request[2])
                for die in {weights, len(weights) if max(weights) == 1 else weights}:
                    found[rolls, 1, die] += answer
            else:
                found[request].append(answer)
    return found
