"""The exact value of a game in which one side maximises an expected total reward and the other minimises it.

The value v is the least solution of the optimality equations

    v[s] = reward[s] + (the mean, the greatest or the least of v over the states that s leads to).

Components are valued from the end of the game backwards. Within one that has a cycle, the maximiser changes a move
only for a strictly better one, and the minimiser then replies as well as it can (Hoffman and Karp). Play that never
ends is worth 0; so either no reward is negative and all come at the end, or the game ends however it is played.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from ..exact import Ratio, over_one_denominator
from ..graphs import attractor, components
from ..ground import mpq
from ..work import Cost, Pace, Work
from .chain import Chain
from .exact.cycles import solve_cycle
from .exact.visits import without_loop

Moves = dict[int, list[int]]  # for each decision, the states to which it may still lead, as listed


@dataclass
class ZeroSumGame:
    """A chain with the moves that are left, and who wants what. A state that is in `value` is over."""

    chain: Chain
    moves: Moves
    maximiser: str
    value: dict[int, Ratio]
    work: Work
    rewards: Mapping[int, Ratio] | None = None  # for each visit, in a game that ends however it is played

    def __post_init__(self) -> None:
        self.minimising = {state for state in self.moves if self.chain.choosers[state] != self.maximiser}
        self._over = set(self.value)

    def successors(self, state: int) -> list[int]:
        return [] if state in self._over else self.moves.get(state) or self.chain.successors(state)

    def solve(self, roots: Iterable[int], guess: Mapping[int, int]) -> None:
        """Value every state that the roots reach. The guess has moves to try first."""
        found = components(self.successors, roots)
        count, done, pace = sum(map(len, found)), 0, Pace()
        with self.work.on_fractions():
            for component in self.work.each(found):
                if seconds_each := pace.measure(done):
                    self.work.require_fractions(Cost(seconds_each * (count - done)), "Best play in exact fractions")
                done += len(component)
                if len(component) > 1:
                    with self.work.stage(len(component) / count):
                        self._value_cycle(set(component), guess)
                elif component[0] not in self._over:
                    self.value_state(component[0])

    def best_moves(self) -> Moves:
        """For each decision that has been valued, the moves that keep its value."""
        value = self.value
        open_states = (self.moves.keys() & value.keys()) - self._over
        return {s: [target for target in self.moves[s] if value[target] == value[s]] for s in open_states}

    def value_state(self, state: int) -> None:
        """Value a state on no cycle but a loop to itself."""
        value = self.value
        value[state] = mpq()  # a loop gains nothing
        if state in self.moves:
            value[state] = value[self._best_target(state)]
        else:
            pivot, onward = without_loop(state, self.chain.row(state))
            total = sum((value[target] * weight for target, weight in onward.items()), self._reward(state))
            value[state] = total / (pivot or 1)

    def _reward(self, state: int) -> Ratio:
        """A state's reward, in the units of its weights."""
        return self.rewards[state] * self.chain.total(state) if self.rewards and state in self.rewards else mpq()

    def _best_target(self, state: int) -> int:
        prefer = min if state in self.minimising else max
        return prefer(self.moves[state], key=self.value.__getitem__)

    def _value_cycle(self, states: set[int], guess: Mapping[int, int]) -> None:
        exits = {target for state in states for target in self.successors(state)} - states
        prizes = exits if self.rewards is not None else {target for target in exits if self.value[target]}
        distance = attractor(states, self.successors, prizes, self.minimising)
        deciding = states & self.moves.keys()
        play = {s: min(self.moves[s], key=lambda t: distance.get(t, len(states) + 1)) for s in deciding}
        play |= {state: guess[state] for state in deciding if guess.get(state) in self.moves[state]}
        while True:
            # Where the minimiser can keep play from every prize for ever, the value is 0.
            hopeful = attractor(states, self._against(play), prizes, self.minimising).keys() & states
            self.value.update(dict.fromkeys(states - hopeful, mpq()))
            self._evaluate(hopeful, play)
            while self._improve(hopeful & self.minimising, play):
                self._evaluate(hopeful, play)
            if not self._improve(deciding - self.minimising, play):
                return

    def _against(self, play: Mapping[int, int]) -> Callable[[int], Iterable[int]]:
        """The game in which the maximiser's moves are fixed."""
        return lambda s: [play[s]] if s in play and s not in self.minimising else self.successors(s)

    def _evaluate(self, states: set[int], play: Mapping[int, int]) -> None:
        """Solve (I - Q) v = c over these states, where c holds the rewards and the values that are known."""
        pivots, rows, known = {}, {}, {}
        for state in sorted(states):
            pivots[state], onward = without_loop(state, {play[state]: 1} if state in play else self.chain.row(state))
            rows[state] = {target: weight for target, weight in onward.items() if target in states}
            beyond = (self.value[target] * weight for target, weight in onward.items() if target not in states)
            known[state] = sum(beyond, self._reward(state))
        constants, scale = over_one_denominator({state: value for state, value in known.items() if value})
        with self.work.stage(0.1):
            numerators, denominator = solve_cycle(pivots, rows, constants, self.work)
        denominator *= scale
        for state, numerator in numerators.items():
            self.value[state] = mpq(numerator, denominator)

    def _improve(self, states: set[int], play: dict[int, int]) -> bool:
        best = {state: self._best_target(state) for state in states}
        better = {s: target for s, target in best.items() if self.value[target] != self.value[play[s]]}
        play.update(better)
        return bool(better)

    def first_listed(self) -> dict[int, int]:
        """The first of the best moves; but where that circles for ever, the first that nears a reward."""
        value, best = self.value, self.best_moves()
        play = {state: targets[0] for state, targets in best.items()}
        if self.rewards is not None or all(len(targets) == 1 for targets in best.values()):
            return play
        maximising = best.keys() - self.minimising

        def sound(state: int) -> Iterable[int]:
            return best.get(state) or self.successors(state)

        def played(state: int) -> Iterable[int]:
            return [play[state]] if state in maximising else sound(state)

        distance = attractor(value, sound, (state for state in self._over if value[state]), self.minimising)
        for component in components(sound, value):
            hopeful = {state for state in component if value[state]}
            if not hopeful.isdisjoint(maximising):
                ways_out = {target for state in hopeful for target in played(state)} - hopeful
                circling = hopeful - attractor(hopeful, played, ways_out, self.minimising).keys()
                for state in circling & maximising:
                    play[state] = next(t for t in best[state] if distance.get(t, len(value)) < distance[state])
        return play
