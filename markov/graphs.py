"""Strongly connected components, by Tarjan's method without recursion, and attractors.

NetworkX has the first too, but importing it takes longer than an everyday answer does.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)

_FINISHED = 1 << 62


def components(successors: Callable[[Node], Iterable[Node]], roots: Iterable[Node]) -> list[list[Node]]:
    """The components that the roots reach, each listed after all that it leads to."""
    found: list[list[Node]] = []
    low: dict[Node, int] = {}
    unfinished: list[Node] = []
    for root in roots:
        if root in low:
            continue
        low[root] = 0
        unfinished.append(root)
        path = [(root, 0, iter(successors(root)))]
        while path:
            node, place, onward = path[-1]
            for target in onward:
                if target not in low:
                    low[target] = len(unfinished)
                    path.append((target, len(unfinished), iter(successors(target))))
                    unfinished.append(target)
                    break
                if low[target] < low[node]:
                    low[node] = low[target]
            else:
                path.pop()
                if low[node] == place:
                    found.append(unfinished[place:])
                    low.update(dict.fromkeys(found[-1], _FINISHED))
                    del unfinished[place:]
                elif low[node] < low[path[-1][0]]:
                    low[path[-1][0]] = low[node]
    return found


def attractor(
    states: Iterable[int],
    successors: Callable[[int], Iterable[int]],
    goals: Iterable[int],
    avoiding: Container[int] = (),
) -> dict[int, int]:
    """The fewest steps in which play may reach a goal, where `avoiding` states put it off as long as they can."""
    sources, escapes = defaultdict(list), {}
    for state in states:
        targets = set(successors(state))
        escapes[state] = len(targets) if state in avoiding else 1
        for target in targets:
            sources[target].append(state)
    distance = dict.fromkeys(goals, 0)
    queue = deque(distance)
    while queue:
        reached = queue.popleft()
        for state in sources.pop(reached, ()):
            escapes[state] -= 1
            if not escapes[state] and state not in distance:
                distance[state] = distance[reached] + 1
                queue.append(state)
    return distance
