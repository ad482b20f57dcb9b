"""A trace: a row for each round."""

from array import array
from collections import Counter
from collections.abc import Hashable, Sequence
from copy import copy
from math import log
from typing import Any, Self
from zlib import crc32

import numpy as np

from ...bounds import NEARLY_BEST
from ...display import counted
from ...errors import InputError, LimitError, MarkovError
from ...limits import tracked
from ...logs.cells import is_blank, whole
from ...logs.log import GIVEN_START, NOT_A, NOT_B, UNSTATED, Log, Settings, Trace
from ...model.game_type import GameType
from ...model.model import Model
from ...model.steps import UNFINISHED, Holding
from ...model.trace_notation import TraceNotation
from ..evidence import IMPOSSIBLE_LOG, Evidence, Judgement, Likelihood, Terms, require_a_part
from ..report import Discrepancy, ImpossibleGame, Report, result_name
from ..statistics.repeats import Repeat, find_copies, find_repeat
from ..theory import RULES, Cause, Setup, solvers
from .forward import BeliefNode, ForwardFilter, Observation, Transition
from .rounds import RoundCounts, detectable_change
from .wording import TraceWording

_SCREENING_ROWS, _SCREENING_SETUPS = 30_000, 200
_COMPARED_GAMES = 500
_DENIED: dict[Hashable, str] = {NOT_A: "a", NOT_B: "b"}


def _count(text: str) -> int | None:
    count = whole(text.removeprefix("-"))
    return count and (-count if text[0] == "-" else count)


class TraceEvidence(Evidence):
    """A log with a row for each round. `selected` are the games that are judged, which may be only some of it."""

    def __init__(self, log: Log, model: Model, results: Sequence[Hashable], terms: Terms) -> None:
        super().__init__(log, model, results, terms)
        self.trace = trace = log.trace or Trace()
        if model.traced(model.start()) is None:
            raise InputError(
                f"The log is a trace, but {model.game_type.title} does not say what its sides hold. Give it a method "
                "holdings(state) that returns two counts, or check a log of results."
            )
        require_a_part(model.game_type, trace.positions[trace.rows[0]] if not trace.lacks_starts else None)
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
        self.selected, self.games, self.setups = games, len(games), Counter()
        for opening, times in sorted(Counter(map(self.opening_of.__getitem__, games)).items()):
            self.setups[self.openings[opening][0]] += times

    def _holding(self, text: str) -> Holding:
        return self.notation.read("" if is_blank(text) else text, _count(text))

    def _position(self, number: int) -> Observation:
        a, b = self.trace.positions[number]
        try:
            if (a, b) == GIVEN_START:
                own_a, own_b = map(self.notation.of, self.model.traced(self.model.start()) or ())
                return own_a, own_b
            return self._holding(a), self._holding(b)
        except MarkovError:
            with self.reading(self.trace.places[self.trace.rows.index(number)]):  # which takes a search
                raise

    def _setup(self, row: int, settings: Settings) -> Setup:
        """The game that starts as this row shows: by its sides or else, if states are counts, from that state."""
        model, place, position = self.model, self.trace.places[row], self.positions[self.trace.rows[row]]
        rules, typed = self.read_settings(settings, place), self.trace.positions[self.trace.rows[row]]
        counts = _count(typed[0]), _count(typed[1])
        with self.reading(place):
            sides = None if typed == GIVEN_START else self.notation.sides(typed, position)
        if sides is None or model.game_type.unit != GameType.unit:
            return Setup(self.read_sides(sides, place), rules)
        if model.game_type.has_sides and model.can_vary:
            other = model.varied(self.read_sides(sides, place))
            if tuple(map(self.notation.of, other.traced(other.start()) or ())) == position:
                return Setup(other.sides, rules)
        if model.start() == tuple(side.left for side in model.traced(model.start()) or ()):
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

    def longest(self) -> int | None:
        return max(end - first - 1 for first, end in map(self.trace.span, self.selected)) or None

    def judge(self, cause: Cause) -> Judgement:
        """A trace without winners does not say if a last row is a sudden end or a stop. It may fit in either way."""
        judgement = self._judged(cause, bool(self.trace.winners))
        if judgement.may_end_unseen and not judgement.passes():
            ended = self._judged(cause, True)
            if ended.passes() or ended.likelihood().total > judgement.likelihood().total:
                judgement = ended
        if cause is RULES and not judgement.passes():
            judgement.refuse_misprints()
        return judgement

    def _judged(self, cause: Cause, reads_ends: bool) -> "TraceJudgement":
        filters: dict[Setup, tuple[ForwardFilter, int]] = {}
        winners = set(self.trace.winners.values())
        names_winners = winners and winners.isdisjoint(_DENIED)

        def ending(outcome: Hashable) -> str:
            return f" as {result_name(outcome)}" if names_winners else ""

        for group, solver in solvers(self.model, self.setups, cause):
            shared = solver.answer(lambda each: ForwardFilter(each, self.notation.of, ending if reads_ends else None))
            if solver.is_nearly_best:
                raise LimitError(
                    f"A trace cannot be checked here, since what can be found is {NEARLY_BEST}. Check a log of "
                    "the results instead."
                )
            filters |= {setup: (shared, index) for index, setup in enumerate(group)}
        return TraceJudgement(self, filters, reads_ends)


def _allows(node: BeliefNode, winner: Hashable) -> bool:
    """Whether a game that has come to this node may be said to have this winner."""
    if winner in _DENIED:
        return bool(node.outcomes - {_DENIED[winner], UNFINISHED})
    return winner == UNFINISHED or winner in node.outcomes


class TraceJudgement(Judgement):
    def __init__(
        self, traces: TraceEvidence, filters: dict[Setup, tuple[ForwardFilter, int]], reads_ends: bool
    ) -> None:
        self._evidence, self._trace, self.terms = traces, traces.trace, traces.terms
        self._wording = TraceWording(traces.notation)
        is_sudden = any(shared.ends_suddenly for shared in {shared for shared, _ in filters.values()})
        self._reads_ends, self.may_end_unseen = is_sudden and reads_ends, is_sudden and not reads_ends
        self._longest = traces.longest() if self._reads_ends else None
        self._starts = {
            opening: (filters[setup][0], filters[setup][0].start(filters[setup][1], position))
            for opening, (setup, position) in enumerate(traces.openings)
            if setup in filters
        }
        self._steps: list[Transition] = []
        self._lasts: Counter[BeliefNode] = Counter()
        self._stopped: dict[BeliefNode, ForwardFilter] = {}  # the last nodes at which play should go on
        self._stopped_after: Counter[int] = Counter()  # those games, by their rounds
        self._wrong_winner: tuple[int, str] | None = None  # the first, with its place
        self._follow()
        # Games that were given up at one round seem to stop at many, if their last rounds changed nothing.
        is_censored = bool(self._trace.skips) and len(self._stopped_after) > 1
        sources = list(dict.fromkeys(step.source for step in self._steps))
        self._rounds = rounds = RoundCounts(sources, [*traces.notation.powers], given_change=is_censored)
        ways = 2 if self._trace.skips else 1  # to count the rounds, from which the trace itself has picked one
        self.tests = {
            "rounds, by what changes": lambda: min(ways * rounds.by_event(), 1),
            "rounds, position by position": lambda: min(ways * rounds.by_node(), 1),
            "where games stop": lambda: min(ways * rounds.by_stops(), 1),
        }
        self.notes = self._notes()
        if is_censored:
            self.untested = ["how often nothing changes, which needs a row for the last round of each unfinished game"]

    def _keys(self, game: int) -> Sequence[Any]:
        """The position after each round of a game, by number. That of a sudden end comes with the outcome."""
        first, end = self._trace.span(game)
        rows = self._trace.rows[first + 1 : end]
        if not (self._reads_ends and rows):
            return rows
        if self._trace.winners:
            return [*rows[:-1], (rows[-1], self._trace.winners.get(game, UNFINISHED))]
        # The longest games may have been given up, so their last rows tell nothing.
        return rows[:-1] if len(rows) == self._longest else [*rows[:-1], (rows[-1], UNSTATED)]

    def _follow(self) -> None:
        """Run every game through the filter, counting each transition and where the games stop."""
        positions = self._evidence.positions
        for game in tracked(self._evidence.selected):
            (first, end), step = self._trace.span(game), None
            shared, node = self._starts[self._evidence.opening_of[game]]
            for row, key in enumerate(self._keys(game), first + 1):
                step = node.steps.get(key)
                if step is None:
                    number, outcome = key if isinstance(key, tuple) else (key, UNFINISHED)
                    step = node.steps[key] = shared.step(node, positions[number], row, outcome)
                    self._steps.append(step)
                step.times += 1
                node = step.target
            self._lasts[node] += 1
            if node.outcomes == {UNFINISHED}:
                self._stopped[node] = shared
                self._stopped_after[end - first - 1] += 1
            if step and node.outcomes <= {UNFINISHED}:
                step.stops += 1
            if not self._wrong_winner and not _allows(node, winner := self._trace.winners.get(game, UNFINISHED)):
                position = self._wording.position(positions[self._trace.rows[end - 1]])
                self._wrong_winner = self._trace.places[end - 1], f"no game ends as {result_name(winner)} at {position}"

    def refuse_misprints(self) -> None:
        """Refuse a trace that may fail only for which rows it has, and not for how its games were played."""
        if self._lacks_last_rows():
            raise InputError(
                "Every game of the trace stops just where the next round could end it, so the last rows seem to be "
                "missing. Print a row after a game's last round too."
            )
        if self._skips_changes():
            raise InputError("The trace seems to skip rounds in which something changed. Print a row for every round.")
        if self._starts_in_round_one():
            raise InputError("Round 1 of every game shows its start. Print each row after its round, or count from 0.")

    def _lacks_last_rows(self) -> bool:
        """Whether each game stops a row early. Such stops foresee the luck."""
        games, alpha = self._evidence.games, self.terms.alpha
        if self._stopped_after.total() < games or len(self._stopped_after) < 2:
            return False
        due = sum(step.times * sum(step.source.endings.values()) for step in self._steps)
        has_other_fault = self.impossible() or self._rounds.by_stops() <= alpha or due > 2 * games
        return not has_other_fault and all(shared.may_end_next(node) for node, shared in self._stopped.items())

    def _skips_changes(self) -> bool:
        """Whether rounds are skipped by another rule: so many at a time, or while others with no change have rows."""
        skips, steps = self._trace.skips, self._steps
        if not skips:
            return False
        skipped = sum(rounds * times for rounds, times in skips.items())
        unchanged = sum(step.times for step in steps if step.target.position == step.source.position)
        is_regular = 2 * max(skips.values()) > self._trace.rounds - skipped
        return is_regular or unchanged - skipped > self._evidence.games

    def _starts_in_round_one(self) -> bool:
        trace, positions = self._trace, self._evidence.positions
        starts = {(trace.rows[first], trace.rows[min(first + 1, len(trace.rows) - 1)]) for first in trace.firsts}
        return trace.lacks_starts and all(positions[start] == positions[after] for start, after in starts)

    def _notes(self) -> list[str]:
        if not self._stopped_after:
            return []
        where = f", all after round {min(self._stopped_after):,}" if len(self._stopped_after) == 1 else ""
        games = counted(self._stopped_after.total(), "game")
        return [f"The trace leaves {games} unfinished{where}. Their rounds were judged as far as they go."]

    def stopped_early(self) -> int:
        most = self.terms.max_rounds
        return sum(games for rounds, games in self._stopped_after.items() if most is None or rounds < most - 1)

    def _log_chance(self, game: int) -> float:
        total, (_, node) = 0.0, self._starts[self._evidence.opening_of[game]]
        for key in self._keys(game):
            step = node.steps[key]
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

    def measure(self) -> Report:
        outcomes = (*self._evidence.results, UNFINISHED)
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
        return Report(
            counts={outcome: None if outcome in unknown else games for outcome, games in counts.items()},
            expected=expected,
            total_rounds=self._trace.rounds,
            detectable=detectable_change(self._rounds, self.level),
            changes=self._wording.changes(self._rounds),
        )

    def impossible(self) -> ImpossibleGame | None:
        places, where = self._trace.places, self._evidence.log.where
        found = []
        if steps := [step for step in self._steps if not step.chance]:
            first = min(steps, key=lambda step: places[step.first_row])
            found.append((places[first.first_row], self._wording.impossible(first)))
        found += [self._wrong_winner] if self._wrong_winner else []
        if not found:
            return None
        place, reason = min(found, key=lambda each: each[0])
        return ImpossibleGame(place, f"{where(place)} is impossible: {reason}.")

    def discrepancies(self) -> list[Discrepancy]:
        impossible = sum(step.times for step in self._steps if not step.chance)
        texts = self._wording.oddities(self._rounds, impossible, self.level)
        return [Discrepancy(None, text) for text in texts]
