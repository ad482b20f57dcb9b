"""What is odd in a trace, in the game's words."""

from collections import defaultdict
from collections.abc import Iterator

from ...display import counted
from ...model.trace_notation import MOST_POWERS, TraceNotation
from ..report import Compared, about
from ..statistics.p_values import binomial_test
from .forward import Observation, Transition
from .rounds import EVENTS, NO_CHANGE, Change, Pooled, RoundCounts, p_value

_NUMBERS = dict(enumerate(("a", "two", "three", "four", "five", "six"), start=1))
_ALWAYS_SHOWN = (NO_CHANGE, "A loses {some}", "B loses {some}")
_MOST_EVENTS, _MOST_POSITIONS = 3, 2


class TraceWording:
    """Puts the rounds of a trace, and what is wrong with them, into sentences."""

    def __init__(self, notation: TraceNotation) -> None:
        (self._one, self._some), self._no_change = notation.units, notation.no_change
        self._signs, self._powers = [*notation.powers], [*notation.powers.values(), *["a power"] * MOST_POWERS]

    def position(self, position: Observation) -> str:
        return " v ".join(side.shown for side in position)

    def _event(self, name: str) -> str:
        if name == NO_CHANGE:
            return self._no_change
        return name.format(one=self._one, some=self._some, powers=self._powers) if name in EVENTS else name

    def _amount(self, count: int) -> str:
        return f"{_NUMBERS.get(count, count)} {self._one if count == 1 else self._some}"

    def _change(self, change: Change) -> str:
        parts = []
        for side, lost, spent in zip("AB", change.lost, change.spent, strict=True):
            did = [f"spends {self._powers[power]}" for power in spent]
            did += [f"{'loses' if lost > 0 else 'gains'} {self._amount(abs(lost))}"] if lost else []
            parts += [f"{side} {' and '.join(did)}"] if did else []
        return " while ".join(parts) or change.ending or self._no_change

    def changes(self, rounds: RoundCounts) -> list[Compared]:
        events = {self._event(name): rounds.events[name] for name in _ALWAYS_SHOWN}
        return [Compared(name, event.observed, event.expected) for name, event in events.items()]

    def impossible(self, step: Transition) -> str:
        before = step.source.position or step.position
        if not step.source.chances:
            return f"the game goes on from {self.position(before)}, where it was over"
        change = Change.of(before, step.position, self._signs)
        if change.ending:
            return f"from {self.position(before)}, it cannot be that {change.ending}"
        what = f"from {self.position(before)} to {self.position(step.position)}"
        is_plain = any(change.lost) or before == step.position
        return f"no round goes {what}" + (f", in which {self._change(change)}" if is_plain else "")

    def oddities(self, rounds: RoundCounts, impossible: int, level: float) -> Iterator[str]:
        """`rounds` leaves out the `impossible` ones, so if there are any, each figure says so."""
        if impossible:
            are, them = ("are", "them") if impossible > 1 else ("is", "it")
            share = f"{impossible:,} of the {impossible + int(rounds.visits.sum()):,} rounds"
            yield f"{share} {are} impossible. The table of rounds leaves {them} out."
        if rounds.by_stops() <= level:
            few, stops = max(rounds.stops.items(), key=lambda item: item[1].log_ratio)
            left = self._amount(few) if few == 1 else f"{self._amount(few)} or fewer"
            yield f"Games stop with {left} left: {stops.observed:,} did, and none went on from there."
        yield from self._odd_events(rounds, "possible round" if impossible else "round", level)
        yield from self._odd_positions(rounds, "In the possible rounds from" if impossible else "From", level)

    def _odd_events(self, rounds: RoundCounts, noun: str, level: float) -> Iterator[str]:
        played, told = float(rounds.visits.sum()), list[Pooled]()
        for name, event in sorted(rounds.events.items(), key=lambda item: -round(item[1].log_ratio, 6)):
            is_told = any(event.observed in (each.observed, played - each.observed) for each in told)
            if p_value([event.log_ratio]) <= level and not is_told and len(told) < _MOST_EVENTS:
                told.append(event)
                seen, due = 100 * event.observed / played, 100 * event.expected / played
                places = 1 if abs(seen - due) > 0.3 else 3
                what = self._event(name)
                share = f"{seen:.{places}f}% of {noun}s" if event.observed else f"no {noun}"
                yield f"{what[0].upper()}{what[1:]} in {share}; the rules say {due:.{places}f}%."

    def _odd_positions(self, rounds: RoundCounts, opening: str, level: float) -> Iterator[str]:
        """The positions from which some change is too common or too rare. What never happens is told first."""
        changes, visits = list(rounds.changes), defaultdict[Observation | None, int](int)
        cells = defaultdict[tuple[Observation | None, int], list[float]](lambda: [0, 0])
        for node, times in zip(rounds.nodes, rounds.visits.tolist(), strict=True):
            visits[node.position] += int(times)
        for owner, kind, chance, count in zip(rounds.owners, rounds.kinds, rounds.chances, rounds.counts, strict=True):
            cell = cells[rounds.nodes[owner].position, int(kind)]
            cell[0], cell[1] = cell[0] + count, cell[1] + chance * rounds.visits[owner]
        odd = []
        for (position, kind), (seen, due) in cells.items():
            if position and (seen - due) ** 2 > 9 * due * (1 - due / max(visits[position], 1)) and visits[position]:
                share = min(due / visits[position], 1)
                if (p := binomial_test(int(seen), visits[position], share, 1 - share)) * len(cells) <= level:
                    odd.append((seen > 0, p, position, kind, int(seen), due))
        for _, _, position, kind, seen, due in sorted(odd)[:_MOST_POSITIONS]:
            start, what = f"{opening} {self.position(position)}", self._change(changes[kind])
            if seen:
                yield f"{start}, {what} {counted(seen, 'time')} in {visits[position]:,}; the rules say {about(due)}."
            else:
                yield f"{start}, it never happens that {what}; that should have happened {about(due)} times."
