"""Questions about a chain's shape, for NetworkX."""

from __future__ import annotations

import networkx as nx

from .chain import Chain


def graph_of(chain: Chain) -> nx.DiGraph[int]:
    """The states that play can reach from the first start, and the steps between them."""
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(chain.rows)))
    graph.add_edges_from((state, target) for state, row in enumerate(chain.rows) for target in row)
    start = chain.starts[0]
    graph.remove_nodes_from(set(graph) - nx.descendants(graph, start) - {start})
    return graph


def shortest_game(chain: Chain) -> int | None:
    rounds = nx.single_source_dijkstra_path_length(
        graph_of(chain), chain.starts[0], weight=lambda state, _target, _edge: chain.rounds[state]
    )
    return min((int(rounds[state]) for state in chain.ends if state in rounds), default=None)
