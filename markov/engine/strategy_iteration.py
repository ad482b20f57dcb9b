"""The exact value of a game in which one side maximises an expected total reward and the other minimises it.

The value v solves the optimality equations

    v[s] = reward[s] + (the mean, the greatest or the least of v over the states that s leads to).

Components are valued from the end of the game backwards. Within one that has a cycle, the maximiser changes its moves
only to gain, and the minimiser then replies as well as it can (Hoffman and Karp).

Where all rewards come at the end, play that never ends is worth 0. A side that stands worse than that may then gain
though no single move shows it: by keeping play for ever among such states, on moves that keep the value. When neither
side can gain in either way, each can force play out of the states that favour it, and so secures v.

Where visits have rewards, only play that ends counts: either all play does, or one side chooses and no reward is
positive. A strictly better move then never closes a cycle.
"""

from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from dataclasses import dataclass

from ..graphs import attractor, components
from ..limits import on_fractions, tracked
from ..ratios import Ratio, mpq, over_one_denominator
from .chain import Chain
from .exact.cycles import solve_cycle
from .exact.visits import without_loop

Moves = dict[int, list[int]]  # for each decision, the states to which it may still lead, as listed


@dataclass
class ZeroSumGame:
    """A chain with the moves that are left, and who wants what. A state that is in `value` is over."""

    chain: Chain
    moves: Moves
    maximiser: Hashable
    value: dict[int, Ratio]
    rewards: Mapping[int, Ratio] | None = None  # for each visit

    def __post_init__(self) -> None:
        self.minimising = {state for state in self.moves if self.chain.choosers[state] != self.maximiser}
        self.maximising = self.moves.keys() - self.minimising
        self._over = set(self.value)

    def successors(self, state: int) -> list[int]:
        return [] if state in self._over else self.moves.get(state) or self.chain.successors(state)

    def solve(self, roots: Iterable[int], guess: Mapping[int, int]) -> None:
        """Value every state that the roots reach. The guess has moves to try first."""
        found = components(self.successors, roots)
        with on_fractions():
            for component in tracked(found):
                if len(component) > 1:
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
        moves = self.moves[state] if self.rewards is None else (to for to in self.moves[state] if to != state)
        return prefer(moves, key=self.value.__getitem__)

    def _value_cycle(self, states: set[int], guess: Mapping[int, int]) -> None:
        exits = {target for state in states for target in self.successors(state)} - states
        prizes = exits if self.rewards is not None else {target for target in exits if self.value[target]}
        distance = attractor(states, self.successors, prizes)
        deciding = states & self.moves.keys()
        nearest = {s: min(self.moves[s], key=lambda t: distance.get(t, len(states) + 1)) for s in deciding}
        play = nearest | {state: guess[state] for state in deciding if guess.get(state) in self.moves[state]}
        maximising, minimising = deciding - self.minimising, deciding & self.minimising

        def played(state: int) -> Iterable[int]:
            return [play[state]] if state in play else self.successors(state)

        if guess:  # it may circle
            play |= {state: nearest[state] for state in deciding - attractor(states, played, prizes).keys()}
        while True:
            live = attractor(states, played, prizes).keys() & states
            self.value.update(dict.fromkeys(states - live, mpq()))
            self._evaluate(live, play)
            if not (
                self._improve(minimising, play)
                or self._stall(states, minimising, -1, play, fixed=maximising)
                or self._improve(maximising, play)
                or self._stall(states, maximising, 1, play)
            ):
                return

    def _stall(
        self, states: set[int], own: set[int], sign: int, play: dict[int, int], fixed: Container[int] = ()
    ) -> bool:
        """Have a side keep play for ever where it can and would gain by that. `sign` is 1 for the maximiser."""
        value = self.value
        if self.rewards is not None or not any(sign * value[state] < 0 for state in own):
            return False
        behind = {state for state in states if sign * value[state] < 0}

        def keeping(state: int) -> list[int]:
            if state not in self.moves:
                return self.successors(state)
            return [play[state]] if state in fixed else [to for to in self.moves[state] if value[to] == value[state]]

        ways_out = {target for state in behind for target in keeping(state)} - behind
        trap = behind - attractor(behind, keeping, ways_out, own).keys()
        play |= {state: next(to for to in keeping(state) if to in trap) for state in trap & own}
        return bool(trap)

    def _evaluate(self, states: set[int], play: Mapping[int, int]) -> None:
        """Solve (I - Q) v = c over these states, where c holds the rewards and the values that are known."""
        pivots, rows, known = {}, {}, {}
        for state in sorted(states):
            pivots[state], onward = without_loop(state, {play[state]: 1} if state in play else self.chain.row(state))
            rows[state] = {target: weight for target, weight in onward.items() if target in states}
            beyond = (self.value[target] * weight for target, weight in onward.items() if target not in states)
            known[state] = sum(beyond, self._reward(state))
        if not states:
            return
        constants, scale = over_one_denominator({state: value for state, value in known.items() if value})
        numerators, denominator = solve_cycle(pivots, rows, constants)
        denominator *= scale
        for state, numerator in numerators.items():
            self.value[state] = mpq(numerator, denominator)

    def _improve(self, states: set[int], play: dict[int, int]) -> bool:
        best = {state: self._best_target(state) for state in states}
        better = {s: target for s, target in best.items() if self.value[target] != self.value[play[s]]}
        play.update(better)
        return bool(better)

    def first_listed(self) -> dict[int, int]:
        """The first of the best moves; but where a side would lose by circling, the first that nears an end."""
        value, best = self.value, self.best_moves()
        play = {state: targets[0] for state, targets in best.items()}
        if self.chain.scores or all(len(targets) == 1 for targets in best.values()):
            return play

        def sound(state: int) -> Iterable[int]:
            return best.get(state) or self.successors(state)

        if self.rewards is not None:  # it is the end itself that is wanted
            self._keep_from_circling(play, sound, set(value), self.maximising, set())
            return play
        for own, others, sign in (self.maximising, self.minimising, 1), (self.minimising, self.maximising, -1):
            if own:
                ahead = {state for state in value if sign * value[state] > 0}
                self._keep_from_circling(play, sound, ahead, own, others)
        return play

    def _keep_from_circling(
        self,
        play: dict[int, int],
        sound: Callable[[int], Iterable[int]],
        ahead: set[int],
        own: set[int],
        others: set[int],
    ) -> None:
        """Change a side's moves so that the other cannot keep play for ever where the side is ahead."""

        def played(state: int) -> Iterable[int]:
            return [play[state]] if state in own and state in play else sound(state)

        distance = attractor(self.value, sound, ahead & self._over, others)
        for component in components(sound, self.value):
            hopeful = ahead.intersection(component) - self._over
            if not hopeful.isdisjoint(own):
                ways_out = {target for state in hopeful for target in played(state)} - hopeful
                for state in own & (hopeful - attractor(hopeful, played, ways_out, others).keys()):
                    play[state] = next(t for t in sound(state) if distance.get(t, len(self.value)) < distance[state])
