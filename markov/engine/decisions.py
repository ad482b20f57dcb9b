"""Finds the decisions that advice is asked about, and the ways to them."""

from collections import Counter, deque
from collections.abc import Mapping
from fractions import Fraction
from types import NoneType
from typing import Any, TypeAlias

from ..errors import InputError, listed, quoted, suggestion
from ..limits import tracked
from ..model.inner import Inner, Way, as_text
from ..model.model import Model
from .chain import Chain

Found: TypeAlias = list[tuple[int, Any, Way]]  # each way, after its decision's number and its round's first state


def first_ways(chain: Chain, model: Model) -> Found:
    """Those to the decisions that play may meet first."""
    return _with_common_variables(_ways(chain, model, only_the_first=True))


def ways_where(chain: Chain, model: Model, wanted: Mapping[str, Any]) -> Found:
    """Those to the decisions with these values, anywhere in the game.

    A variable that no longer matters at a decision is known only in the first round in which there is one. Only such
    ways have a first state.
    """
    decisions = [(number, chain.states[number]) for number in (*chain.choosers, *chain.secrets)]
    found = [(number, None, Way(state, (), None, model.words(state))) for number, state in tracked(decisions)]
    found = list(map(_with_passes, found))
    if lacking := {number for number, _, way in found if not wanted.keys() <= way.variables.keys()}:
        nearby = (each for each in _ways(chain, model, only_the_first=False) if each[0] in lacking)
        spread = ((number, first, way._replace(variables=model.spread(way.variables))) for number, first, way in nearby)
        found += map(_with_passes, spread)
    known = list(dict.fromkeys(name for _, _, way in found for name in way.variables))
    for name in (name for name in wanted if name not in known):
        others = f"Choose from {listed(known)}." if known else "Leave out --where."
        raise InputError(f"No decision has the variable {quoted(name)}.{suggestion(name, known)} {others}")
    for form in as_data, _in_any_order:
        values = {name: form(value) for name, value in wanted.items()}
        if fitting := [
            each for each in found if values == {n: form(v) for n, v in each[2].variables.items() if n in values}
        ]:
            return _told_apart(fitting)
    first = next(iter(wanted))
    example = next(way.variables[first] for _, _, way in found if first in way.variables)
    longer = [name for name in known if "." in name and name.rpartition(".")[2] in wanted]
    raise InputError(
        f"No decision has those values. One has {first}={example!r:.80}. If it comes in a later round, name the "
        f"state in which that begins with --state{f', or ask for {listed(longer)}' if longer else ''}."
    )


def _with_passes(found: tuple[int, Any, Way]) -> tuple[int, Any, Way]:
    number, first, way = found
    passes = way.decision.passes() if isinstance(way.decision, Inner) else {}
    return number, first, way._replace(variables=way.variables | passes)


def _told_apart(found: Found) -> Found:
    """Decisions with the same line and variables differ in results that have no name, as in `die() + die()`."""
    looks = [repr((getattr(way.decision, "lines", 0), way.variables, way.answers)) for _, _, way in found]
    alike = Counter(looks)
    return [
        (number, first, way._replace(answers=tuple(way.decision.answers())))
        if alike[look] > 1 and isinstance(way.decision, Inner) and not way.answers
        else (number, first, way)
        for look, (number, first, way) in zip(looks, found, strict=True)
    ]


def _in_any_order(value: Any) -> Any:
    return sorted(map(repr, data)) if isinstance(data := as_data(value), tuple) else data


def _ways(chain: Chain, model: Model, only_the_first: bool) -> Found:
    """Where the ways are too many to list, one stands for all to the same decision."""
    reached = _reached(chain, 0) or _reached(chain, 1)
    numbers = {chain.states[number]: number for number in (*chain.choosers, *chain.secrets)}
    found = []
    for first in dict.fromkeys(first for _, first in reached):
        ways = model.ways_to_decisions(chain.states[first], only_the_first)
        if ways is None:
            decisions = (chain.states[decision] for decision, began in reached if began == first)
            ways = [
                Way(each, tuple(each.answers()), None, each.variables() | each.passes())
                if isinstance(each, Inner)
                else Way(each, (), None, {})
                for each in decisions
            ]
        found += [(numbers[way.decision], chain.states[first], way) for way in ways]
    return found


def _reached(chain: Chain, most_rounds: int) -> list[tuple[int, int]]:
    """The decisions that play may meet first, within so many rounds, each with the state in which its round began."""
    start, found = chain.starts[0], dict[tuple[int, int], None]()
    reached = [(start, start, 0)]
    met = set(reached)
    for state, first, rounds in reached:  # the list grows
        if state in chain.choosers or state in chain.secrets:
            found[state, first] = None
            continue
        later = rounds + min(chain.rounds[state], 1)
        for target in chain.successors(state):
            is_inner = isinstance(chain.states[target], Inner)
            onward = target, first if is_inner else target, later
            if onward not in met and later - is_inner <= most_rounds:
                met.add(onward)
                reached.append(onward)
    return list(found)


def already_timed(chain: Chain) -> set[int]:
    """The states inside rounds whose time has been counted as they began."""
    found, waiting = set[int](), [state for state, rounds in enumerate(chain.rounds) if rounds]
    while waiting:
        inner = {target for target in chain.successors(waiting.pop()) if isinstance(chain.states[target], Inner)}
        waiting += inner - found
        found |= inner
    return found


def _with_common_variables(found: Found) -> Found:
    """A variable describes the decisions if it has the same value on every way to each. Ways that say what was rolled
    are all kept, and of the others one for each decision."""
    firsts = {(number, id(first)): way.variables for number, first, way in reversed(found)}
    varying = {
        name
        for number, first, way in found
        for name, value in way.variables.items()
        if as_data(firsts[number, id(first)].get(name)) != as_data(value)
    }
    common = {}
    for number, first, way in found:
        variables = {name: value for name, value in way.variables.items() if name not in varying}
        common[number, id(first), repr(way.answers), way.points] = number, first, way._replace(variables=variables)
    return list(common.values())


def as_data(value: Any) -> Any:
    """A variable's value as numbers, text, tuples and dictionaries, which can be pickled and written as JSON."""
    if isinstance(value, dict):
        return {as_text(key): as_data(each) for key, each in value.items()}
    if isinstance(value, set | frozenset):
        return tuple(sorted(map(as_data, value), key=lambda each: (0, each) if type(each) is int else (1, str(each))))
    if isinstance(value, tuple | list | deque):
        return tuple(map(as_data, value))
    return value if type(value) in (int, str, bool, NoneType, Fraction) else as_text(value)
