"""Strongly connected components, by Tarjan's method without recursion.

NetworkX has this too, but importing it takes longer than an everyday answer does.
"""

from collections.abc import Callable, Iterable

_FINISHED = 1 << 62


def components(successors: Callable[[int], Iterable[int]], roots: Iterable[int]) -> list[list[int]]:
    """The components that the roots reach, each listed after all that it leads to."""
    found: list[list[int]] = []
    low: dict[int, int] = {}
    unfinished: list[int] = []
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
