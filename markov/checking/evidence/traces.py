"""A trace: a row for each round."""

from array import array
from collections import Counter
from collections.abc import Hashable, Sequence
from copy import copy
from math import log
from typing import Self
from zlib import crc32

import numpy as np

from ...bounds import NEARLY_BEST
from ...display import counted
from ...errors import InputError, LimitError, MarkovError
from ...logs.cells import is_blank, whole
from ...logs.log import Log, Settings, Trace
from ...model.declared import Holding
from ...model.game_type import GameType
from ...model.model import Model
from ...model.steps import UNFINISHED
from ...model.trace_notation import TraceNotation
from ...work import Work
from ..report import Discrepancy, ImpossibleGame
from ..statistics.forward import BeliefNode, ForwardFilter, Observation, Transition
from ..statistics.repeats import Repeat, find_copies, find_repeat
from ..statistics.rounds import RoundCounts, detectable_change, round_tests
from ..theory import Setup, Theory, solvers
from .base import IMPOSSIBLE_LOG, Evidence, Judgement, Likelihood, Measurements, Terms
from .oddities import result_name
from .trace_oddities import TraceWording

_SCREENING_ROWS, _SCREENING_SETUPS = 30_000, 200
_COMPARED_GAMES = 500


class TraceEvidence(Evidence):
    """A log with a row for each round. `selected` are the games that are judged, which may be only some of it."""

    is_trace = True

    def __init__(self, log: Log, model: Model, terms: Terms) -> None:
        super().__init__(log, model, terms)
        self.trace = trace = log.trace or Trace()
        if model.holdings(model.start()) is None:
            raise InputError(
                f"The log is a trace, but {model.game_type.title} does not say what its sides hold. Give it a method "
                "holdings(state) that returns two counts, or check a log of results."
            )
        self.notation: TraceNotation = (model.game_type.part("trace") or TraceNotation)(model, trace.positions)
        self.positions = [self._position(number) for number in range(len(trace.positions))]
        # Games that start alike have one opening: a setup, and the position in round 0.
        self.openings: list[tuple[Setup, Observation]] = []
        self.opening_of = array("I")
        numbers: dict[tuple[int, Settings], int] = {}
        settings: Settings = ()
        for game, first in enumerate(trace.firsts):
            settings = trace.settings.get(game, settings)
            if (key := (trace.rows[first], settings)) not in numbers:
                numbers[key] = len(self.openings)
                self.openings.append((self._setup(first, settings), self.positions[trace.rows[first]]))
            self.opening_of.append(numbers[key])
        self._select(range(self.games))

    def _select(self, games: Sequence[int]) -> None:
        self.selected, self.games = games, len(games)
        used = sorted(set(map(self.opening_of.__getitem__, games)))
        self.setups = list(dict.fromkeys(self.openings[opening][0] for opening in used))

    def _holding(self, text: str) -> Holding:
        count = whole(text.removeprefix("-"))
        return self.notation.read("" if is_blank(text) else text, count and (-count if text[0] == "-" else count))

    def _position(self, number: int) -> Observation:
        a, b = self.trace.positions[number]
        try:
            return self._holding(a), self._holding(b)
        except MarkovError:
            with self.reading(self.trace.places[self.trace.rows.index(number)]):  # which takes a search
                raise

    def _setup(self, row: int, settings: Settings) -> Setup:
        """The game that starts as this row shows: by its sides or else, if states are counts, from that state."""
        model, place, position = self.model, self.trace.places[row], self.positions[self.trace.rows[row]]
        rules, counts = self.read_settings(settings, place), (position[0].left, position[1].left)
        with self.reading(place):
            sides = self.notation.sides(self.trace.positions[self.trace.rows[row]], position)
        if sides is None or model.game_type.unit != GameType.unit:
            return Setup(self.read_sides(sides, place), rules)
        if model.game_type.has_sides and model.can_vary:
            other = model.varied(self.read_sides(sides, place))
            if tuple(map(self.notation.of, other.holdings(other.start()) or ())) == position:
                return Setup(other.sides, rules)
        if model.start() == tuple(side.left for side in model.holdings(model.start()) or ()):
            return Setup(model.sides, rules, counts)
        raise InputError(
            f"{self.log.where(place)}: {model.game_type.title} does not start at {counts[0]} v {counts[1]}, and "
            "neither its sides nor its states are those counts. Give the game with which the trace starts."
        )

    def only(self, games: Sequence[int]) -> Self:
        part = copy(self)
        part._select([self.selected[game] for game in games])
        return part

    def screening(self) -> Self:
        rows, openings = 0, set()
        for count, game in enumerate(self.selected):
            first, end = self.trace.span(game)
            openings.add(self.opening_of[game])
            if rows > _SCREENING_ROWS or len(openings) > _SCREENING_SETUPS:
                return self.only(range(count))
            rows += end - first
        return self

    def games_by_setup(self) -> Counter[Setup]:
        return Counter(self.openings[self.opening_of[game]][0] for game in self.selected)

    def longest(self) -> int | None:
        return max(end - first - 1 for first, end in map(self.trace.span, self.selected)) or None

    def judge(self, theory: Theory, work: Work) -> Judgement:
        filters: dict[Setup, tuple[ForwardFilter, int]] = {}
        with work.stage(0.5):
            for group, solver in solvers(self.model, self.setups, theory, work):
                shared = solver.answer(lambda each: ForwardFilter(each, self.notation.of))
                if solver.is_nearly_best:
                    raise LimitError(
                        f"A trace cannot be checked here, since what can be found is {NEARLY_BEST}. Check a log of "
                        "the results instead."
                    )
                filters |= {setup: (shared, index) for index, setup in enumerate(group)}
        with work.stage(0.5):
            judgement = TraceJudgement(self, filters, work)
        if not theory and judgement.lacks_last_rows():
            raise InputError(
                "Every game of the trace stops just where the next round could end it, so the last rows seem to be "
                "missing. Print a row after a game's last round too."
            )
        return judgement


class TraceJudgement(Judgement):
    def __init__(self, traces: TraceEvidence, filters: dict[Setup, tuple[ForwardFilter, int]], work: Work) -> None:
        self._evidence, self._trace = traces, traces.trace
        self._wording = TraceWording(traces.notation)
        self._filters = {shared for shared, _ in filters.values()}
        self._starts = {
            opening: (filters[setup][0], filters[setup][0].start(filters[setup][1], position))
            for opening, (setup, position) in enumerate(traces.openings)
            if setup in filters
        }
        self._steps: list[Transition] = []
        self._lasts: Counter[BeliefNode] = Counter()
        self._stopped: dict[BeliefNode, ForwardFilter] = {}  # the last nodes at which play should go on
        self._stopped_after: Counter[int] = Counter()  # those games, by their rounds
        self._follow(work)
        self._rounds = RoundCounts(list(dict.fromkeys(step.source for step in self._steps)), [*traces.notation.powers])
        self.battery = round_tests(self._rounds, self.impossible() is not None)
        self.notes = self._notes()

    def _follow(self, work: Work) -> None:
        """Run every game through the filter, counting each transition and where the games stop."""
        rows, positions = self._trace.rows, self._evidence.positions
        for game in work.each(self._evidence.selected):
            (first, end), step = self._trace.span(game), None
            shared, node = self._starts[self._evidence.opening_of[game]]
            for row, number in enumerate(rows[first + 1 : end], first + 1):
                step = node.steps.get(number)
                if step is None:
                    step = node.steps[number] = shared.step(node, positions[number], row)
                    self._steps.append(step)
                step.times += 1
                node = step.target
            self._lasts[node] += 1
            if node.outcomes == {UNFINISHED}:
                self._stopped[node] = shared
                self._stopped_after[end - first - 1] += 1
            if step and node.outcomes <= {UNFINISHED}:
                step.stops += 1

    def lacks_last_rows(self) -> bool:
        """Whether the trace fails only because each game stops a row early. Such stops foresee the luck."""
        games, alpha = self._evidence.games, self._evidence.terms.alpha
        if self._stopped_after.total() < games or len(self._stopped_after) < 2 or self.battery.passes(alpha):
            return False
        due = sum(step.times * sum(step.source.endings.values()) for step in self._steps)
        has_other_fault = self.impossible() or self._rounds.by_stops() <= alpha or due > 2 * games
        return not has_other_fault and all(shared.may_end_next(node) for node, shared in self._stopped.items())

    def _notes(self) -> list[str]:
        if not self._stopped_after:
            return []
        where = f", all after round {min(self._stopped_after):,}" if len(self._stopped_after) == 1 else ""
        games = counted(self._stopped_after.total(), "game")
        return [f"The trace leaves {games} unfinished{where}. Their rounds were judged as far as they go."]

    def stopped_early(self) -> int:
        most = self._evidence.terms.max_rounds
        return sum(games for rounds, games in self._stopped_after.items() if most is None or rounds < most - 1)

    def _log_chance(self, game: int) -> float:
        (first, end), (_, node) = self._trace.span(game), self._starts[self._evidence.opening_of[game]]
        total = 0.0
        for number in self._trace.rows[first + 1 : end]:
            step = node.steps[number]
            total, node = total + (log(step.chance) if step.chance else -np.inf), step.target
        return total

    def likelihood(self) -> Likelihood:
        total = sum(step.times * (log(step.chance) if step.chance else IMPOSSIBLE_LOG) for step in self._steps)
        logs = np.array(list(map(self._log_chance, self._evidence.selected[:_COMPARED_GAMES])), np.float64)
        return Likelihood(total, logs, np.ones(len(logs)))

    def repeat(self) -> Repeat | None:
        """Games are compared by checksum. Two could be taken as alike by mistake, but not a whole run of them."""
        rows, games = self._trace.rows, self._evidence.selected
        order = array("I", (crc32(rows[first:end]) for first, end in map(self._trace.span, games)))
        found = [find(order, lambda index: -self._log_chance(games[index])) for find in (find_repeat, find_copies)]
        return min(filter(None, found), key=lambda repeat: max(repeat.p_value, 1e-40), default=None)

    def measure(self, level: float) -> Measurements:
        outcomes = (*self._evidence.terms.results, UNFINISHED)
        counts: Counter[Hashable] = Counter(dict.fromkeys(outcomes, 0))
        unknown: set[Hashable] = set()  # where a last row does not show how the game stood
        expected = dict.fromkeys(outcomes, 0.0)
        for node, games in self._lasts.items():
            if len(node.outcomes) > 1:
                unknown |= node.outcomes
            else:
                counts[next(iter(node.outcomes), UNFINISHED)] += games
        for step in self._steps:
            for outcome, chance in step.source.endings.items():
                expected[outcome] = expected.get(outcome, 0) + step.times * chance
        for game in self._evidence.selected:  # those that are over as they start
            first, end = self._trace.span(game)
            shared, node = self._starts[self._evidence.opening_of[game]]
            for outcome, chance in shared.endings(node.belief).items() if end == first + 1 else ():
                expected[outcome] = expected.get(outcome, 0) + chance
        expected[UNFINISHED] = float(counts[UNFINISHED])
        return Measurements(
            counts={outcome: None if outcome in unknown else games for outcome, games in counts.items()},
            expected=expected,
            total_rounds=self._trace.rounds,
            expected_rounds=None,
            detectable=detectable_change(self._rounds, level),
            changes=self._wording.changes(self._rounds),
        )

    def impossible(self) -> ImpossibleGame | None:
        places, where = self._trace.places, self._evidence.log.where
        found = []
        if steps := [step for step in self._steps if not step.chance]:
            first = min(steps, key=lambda step: places[step.first_row])
            found.append((places[first.first_row], self._wording.impossible(first)))
        is_whole = self._evidence.games == len(self._trace.firsts)
        for (number, outcome), place in self._trace.results.items():
            position = self._evidence.positions[number]
            if is_whole and outcome != UNFINISHED and not any(f.may_end(position, outcome) for f in self._filters):
                found.append((place, f"no game ends as {result_name(outcome)} at {self._wording.position(position)}"))
        if not found:
            return None
        place, reason = min(found)
        return ImpossibleGame(place, f"{where(place)} is impossible: {reason}.")

    def discrepancies(self, level: float) -> list[Discrepancy]:
        impossible = sum(step.times for step in self._steps if not step.chance)
        texts = self._wording.oddities(self._rounds, impossible, level)
        return [Discrepancy(None, text) for text in texts]
