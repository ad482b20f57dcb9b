"""A game's chain, with any choices fixed as played, in the formats of other tools."""

import io
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction

import networkx as nx

from .. import display
from ..display import csv_text, csv_writer, one_line
from ..engine.chain import Chain
from ..engine.shortcuts import solver_for
from ..engine.solver import Solver
from ..errors import one_of
from ..limits import SMALLER, Progress, limited, only_fractions, require, tracked
from ..model.steps import RESULTS, Playable
from ..ratios import digits, fraction, mpq, written

_LARGEST_PRISM_INT = 2**31 - 1
_LONGEST_DOUBLE = 300  # digits


def _reached(chain: Chain) -> list[int]:
    """The states that play can reach, since best play leaves some out."""
    steps = nx.from_dict_of_lists(dict(enumerate(chain.rows())), nx.DiGraph)
    return sorted({chain.starts[0], *nx.descendants(steps, chain.starts[0])})


class _NamedChain:
    """The states that play can reach, under names that are unique and on one line. The start comes first."""

    def __init__(self, solver: Solver) -> None:
        self.chain = solver.chain
        self.title = one_line(solver.model.label)
        self.names: dict[int, str] = {}
        seen: Counter[str] = Counter()
        for state in _reached(self.chain):
            name = one_line(solver.model.describe(self.chain.states[state]))
            while seen[name]:
                seen[name] += 1
                name = f"{name} #{seen[name]}"
            seen[name], self.names[state] = 1, name

    def steps(self) -> Iterator[tuple[int, dict[int, Fraction]]]:
        """Each state that is not absorbing, with the chance of each of its successors."""
        for state in tracked(list(self.names)):
            if row := self.chain.row(state):
                total = sum(row.values())
                yield state, {target: fraction(mpq(weight, total)) for target, weight in row.items()}

    def edges(self) -> Iterator[tuple[int, int, Fraction, int]]:
        """Each transition: from, to, its chance and the rounds that it takes."""
        for state, chances in self.steps():
            yield from ((state, target, chance, self.chain.rounds[state]) for target, chance in chances.items())

    def graph(self, quote: Callable[[str], str]) -> "nx.DiGraph[str]":
        graph: nx.DiGraph[str] = nx.DiGraph()
        for state, name in self.names.items():
            graph.add_node(f"s{state}", label=quote(name))
            if state in self.chain.ends:
                graph.nodes[f"s{state}"]["outcome"] = quote(one_line(str(self.chain.ends[state])))
        graph.nodes["s0"]["initial"] = True
        for state, target, chance, rounds in self.edges():
            graph.add_edge(f"s{state}", f"s{target}", probability=quote(written(chance)), rounds=rounds)
        return graph


def _csv(named: _NamedChain) -> str:
    names = {state: csv_text(name) for state, name in named.names.items()}
    text = io.StringIO()
    writer = csv_writer(text)
    writer.writerow(["from", "to", "probability", "rounds", "decimal"])
    for state, target, chance, rounds in named.edges():
        # A spreadsheet reads 5/12 as a date. What a double cannot hold is written by its size, not as 0.
        decimal = float(chance) or display.number(chance, 16)
        writer.writerow([names[state], names[target], written(chance), rounds, decimal])
    return text.getvalue()


def _graphml(named: _NamedChain) -> str:
    graph = named.graph(str)
    graph.graph["name"] = named.title
    file = io.BytesIO()
    nx.write_graphml_xml(graph, file, named_key_ids=True)
    # NetworkX writes Python's True, which is no boolean in XML. A state's name cannot match: its < is escaped.
    return file.getvalue().decode().replace('<data key="initial">True<', '<data key="initial">true<')


def _dot(named: _NamedChain) -> str:
    from networkx.drawing.nx_pydot import to_pydot

    def quote(text: str) -> str:
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'

    graph = named.graph(quote)
    graph.graph.update(graph={"rankdir": "LR"}, node={"shape": "box", "style": "rounded"})
    graph.nodes["s0"]["penwidth"] = 2
    for _, node in graph.nodes(data=True):
        if "outcome" in node:
            node.update(peripheries=2, label=f"{node['label'][:-1]}\\nresult: {node['outcome'][1:]}")
    for _, _, edge in graph.edges(data=True):
        edge.update(label=edge.pop("probability"), **({} if edge["rounds"] else {"style": "dashed"}))
    return str(to_pydot(graph).to_string())


def _prism_number(chance: Fraction) -> str:
    """A fraction for PRISM, whose integers have 32 bits. Longer ones are decimals, which exact solvers read exactly."""
    top, bottom = digits(chance.numerator), digits(chance.denominator)
    if max(chance.numerator, chance.denominator) <= _LARGEST_PRISM_INT:
        return written(chance)
    if chance.denominator == 1:
        return f"{top}.0"
    if len(bottom) <= _LONGEST_DOUBLE:
        return f"{top}.0/{bottom}.0"
    return f"0.{top.zfill(len(bottom))}/0.{bottom}"


def _prism(named: _NamedChain) -> str:
    chain = named.chain
    # Ended states come last, grouped by outcome, so that each label is one range.
    ended: dict[Hashable, list[int]] = {result: [] for result in RESULTS}
    for state in named.names.keys() & chain.ends.keys():
        ended.setdefault(chain.ends[state], []).append(state)
    live = [state for state in named.names if state not in chain.ends]
    number = {state: i for i, state in enumerate(live + [state for states in ended.values() for state in states])}
    names = {state: name.encode("ascii", "backslashreplace").decode() for state, name in named.names.items()}

    lines = [f"// {named.title}", "dtmc", "", "module game", f"  s : [0..{len(number)}] init {number[0]};"]
    for state, chances in named.steps():
        updates = " + ".join(f"{_prism_number(chance)}:(s'={number[to]})" for to, chance in chances.items())
        lines += [f"  // {names[state]}", f"  [] s={number[state]} -> {updates};"]
    lines += [f"  // s={number[state]} is {names[state]}" for states in ended.values() for state in states]
    lines += [f"  [] s>={len(live)} -> true;", "endmodule", ""]
    for i, (outcome, states) in enumerate(ended.items()):
        label = outcome if outcome in RESULTS else f"outcome{i - 2}_{re.sub('[^A-Za-z0-9]', '_', str(outcome))}"
        lines.append(f'label "{label}" = {f"s>={number[states[0]]} & s<={number[states[-1]]}" if states else "false"};')
    lines += [f'label "over" = s>={len(live)};', "", 'rewards "rounds"']
    rewards = [f"  s={number[s]} : {_prism_number(Fraction(chain.rounds[s]))};" for s in live if chain.rounds[s]]
    return "\n".join([*lines, *(rewards or ["  true : 0;"]), "endrewards", ""])


# Each format's writer, and the most steps that it takes.
FORMATS = {"prism": (_prism, 5.4e6), "dot": (_dot, 1.1e6), "graphml": (_graphml, 1.3e6), "csv": (_csv, 5.4e6)}


def export(game: Playable, to: str, *, progress: Progress | None = None, no_limit: bool = False) -> str:
    """The text of a `prism`, `dot`, `graphml` or `csv` file of the game's chain."""
    write, most_steps = FORMATS[one_of(to, FORMATS, "format")]
    with limited(progress, no_limit), only_fractions():
        solver = solver_for(game)
        require((solver.size.steps if solver.size else len(solver.chain.targets)) / most_steps, "This export", SMALLER)
        return write(_NamedChain(solver))
