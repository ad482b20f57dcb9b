"""The linear solver behind every exact answer: x (I - Q) = s for the expected visits x, and then x R.

Q holds the chances of the steps between transient nodes, s is the source, and R holds the steps into absorbing
nodes. A node has a pivot and a row: of what enters it, `row[j] / pivot` goes on to node j. A closed class, which
play never leaves, absorbs like a single node.

Q is block triangular, so the strongly connected components are solved in layers, in the order of play. All amounts
are whole numbers over one denominator, which grows once per layer. So a chain without cycles needs no gcd of two
long numbers until the end.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from ...graphs import components
from ...limits import on_fractions, tracked
from ...ratios import Ratio, gcd, lcm, mpq, mpz
from .cycles import outflow

Node: TypeAlias = tuple[int, dict[Any, int]]  # the pivot, and the row less any loop to the node itself
_Outflow: TypeAlias = tuple[int, int, dict[Any, int]]  # a numerator and a denominator, by which to multiply the row

ABSORBING: Node = (0, {})
_FEW = 12


def without_loop(node: int, row: dict[Any, int]) -> Node:
    """The node for a row of relative weights, which it takes over."""
    row.pop(node, None)
    return sum(row.values()), row


def absorbed(describe: Callable[[Any], Node], source: Mapping[Any, int]) -> dict[Any, Ratio]:
    """How much of the source is absorbed in each node, counted where it enters its closed class."""
    nodes: dict[Any, Node] = {}

    def successors(node: Any) -> dict[Any, int]:
        nodes[node] = describe(node)
        return nodes[node][1]

    layers = _layers(components(successors, source), nodes)
    with on_fractions():
        amounts = _layer_by_layer(layers, nodes, source)
        return {node: mpq(*amounts[node]) for node in tracked(list(amounts))}


def _layer_by_layer(
    layers: list[list[list[Any]]], nodes: Mapping[Any, Node], source: Mapping[Any, int]
) -> dict[Any, tuple[int, int]]:
    """Push the source through the layers, and return what each node absorbs as an unreduced fraction."""
    entering: dict[Any, int] = defaultdict(int)
    denominator, reduced_bits = mpz(1), 4096
    found: dict[Any, tuple[int, int]] = {}
    for layer in tracked(layers, 0.9):
        outflows: list[_Outflow] = []
        for component in layer:
            for node in component:
                if node in source:
                    entering[node] += source[node] * denominator
            inflow = {node: entering.pop(node) for node in component if node in entering}
            if not inflow:  # only a closed class leads here
                continue
            if _is_closed(component, nodes):
                found.update((node, (amount, denominator)) for node, amount in inflow.items())
            elif len(component) == 1:
                outflows.append((inflow[component[0]], *nodes[component[0]]))
            else:
                outflows.append((1, *outflow({node: nodes[node] for node in component}, inflow)))
        denominator = _pass_on(outflows, entering, denominator)
        if denominator.bit_length() > 2 * reduced_bits and len(entering) <= _FEW:
            # Factors that have cancelled would otherwise pile up along a long line of states.
            common = gcd(denominator, *entering.values())
            entering = defaultdict(int, {node: amount // common for node, amount in entering.items()})
            denominator //= common
            reduced_bits = denominator.bit_length() + 4096
    assert not entering, "weight reached a component after it was solved"
    return found


def _layers(found: list[list[Any]], nodes: Mapping[Any, Node]) -> list[list[list[Any]]]:
    """The components, each in the first layer after all that lead to it."""
    layers: list[list[list[Any]]] = [[]]
    depth = dict.fromkeys(nodes, 0)
    for component in reversed(found):
        here = max(map(depth.__getitem__, component))
        if here == len(layers):
            layers.append([])
        layers[here].append(component)
        for node in component:
            for target in nodes[node][1]:
                if depth[target] <= here:
                    depth[target] = here + 1
        for node in component:
            depth[node] = here
    # What nothing leads to waits until it is needed, or all that it feeds would be rescaled at every layer.
    sources, layers[0] = layers[0], []
    for component in sources:
        needed = min((depth[target] for node in component for target in nodes[node][1]), default=1)
        layers[max(needed - 1, 0)].append(component)
    return layers


def _is_closed(component: list[Any], nodes: Mapping[Any, Node]) -> bool:
    if len(component) == 1:
        return not nodes[component[0]][0]
    inside = set(component)
    return all(
        pivot == sum(weight for target, weight in row.items() if target in inside)
        for pivot, row in map(nodes.__getitem__, component)
    )


def _pass_on(outflows: list[_Outflow], entering: dict[Any, int], denominator: Ratio) -> Ratio:
    """Add the outflows to what enters later nodes, and return a denominator large enough for them all."""
    reduced = []
    for amount, divisor, row in outflows:
        common = gcd(amount, divisor)
        reduced.append((amount // common, divisor // common, row))
    scale = lcm(*{divisor for _, divisor, _ in reduced})
    if scale != 1:
        denominator *= scale
        for node in entering:
            entering[node] *= scale
    for amount, divisor, row in reduced:
        amount *= scale // divisor
        for target, weight in row.items():
            entering[target] += amount * weight
    return denominator
