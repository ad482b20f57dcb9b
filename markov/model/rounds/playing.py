"""Plays rounds with real dice: by the game's own function or, to know which decision is met, block by block."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ...limits import tick
from ..inner import Points, StartAgainError, own
from ..random_source import RandomSource
from .folding import Region, settled
from .follow import Rounds
from .machine import BEGAN, ROLLED, STATE, WORLD, Node, Place, Run
from .midround import Midround
from .scripts import Answers, Asked, RealLuck
from .stale import StaleFields

_REHEARSALS, _BLOCKS = 3, 20_000  # games, and the most blocks in each
_FROZEN_BLOCKS, _LESSONS = 500, 1000  # blocks in a game; and in all, from which the stale fields are learnt


def live_round(rounds: Rounds, variables: dict[str, Any], source: Answers) -> Iterator[Node]:
    """Each node that a round comes to, as it is played on these very variables. `source` tells of the last block."""
    machine = rounds.machine
    node: Any = machine.entering(rounds.game.round, variables)
    while True:
        for name in variables.keys() - node.index.keys():
            del variables[name]
        yield node
        if node is machine.finish:
            return
        if isinstance(node, Region):
            node = node.first
        else:
            source.begin()
            source.answers = []
            node = rounds.plan.dice._run(source, node.played, (variables,))


def rehearse(rounds: Rounds, start: Any) -> None:
    """Play a simulator a few times, block by block, so that its plan has mostly settled before it is used."""
    source, games = RealLuck(RandomSource(0), lambda _: 0), 0
    stale = rounds.stale = StaleFields(rounds.plan, rounds.outside)
    if stale.is_in_use:
        rounds.begin_anew()
    while games < _REHEARSALS or (stale.is_in_use and games < len(stale.passed) < _LESSONS):
        with suppress(StartAgainError), rounds.following():
            source.begin()
            rounds.outside.restore()
            variables = rounds.variables_for(rounds.frozen(start), rounds.machine)
            try:
                for passes, node in enumerate(islice(live_round(rounds, variables, source), _BLOCKS)):
                    if passes < _FROZEN_BLOCKS:  # which finds the variables that closures share
                        node.frozen(variables)
                    rounds.look_outside()
                    tick()
            except (TypeError, AttributeError) as error:
                rounds.do_without_bags(error)
            games += 1
    was_in_use = stale.is_in_use
    stale.stop_learning()
    if was_in_use:
        rounds.begin_anew()


class Player:
    """Plays games by the game's own function. `decide` gives the place of a move."""

    def __init__(self, rounds: Rounds, start: Any, random: RandomSource, decide: Callable[[Asked], int]) -> None:
        self._rounds, self._source = rounds, RealLuck(random, decide)
        self._timed: dict[Any, bool] = {}
        with rounds.following():
            (self._start,) = rounds.first_states([start])
        self.may_need_best_play = not rounds.outside.names.isdisjoint({"choose", "choose_both"})

    @property
    def requests(self) -> int:
        """Those to the dice in the last call."""
        return self._source.asked

    def start(self) -> Any:
        self._rounds.outside.restore()
        return self._rounds.as_given(self._start)

    def shown(self, state: Any) -> Any:
        """The state as the game's other methods may have it."""
        return state

    def as_in_the_chain(self, state: Any) -> Any:
        return self._rounds.frozen(state)

    def go_on(self, state: Any) -> tuple[Any, int, Points]:
        """One call: the next state or the `End`, the rounds that it took, and what it scored."""
        rounds, source = self._rounds, self._source
        before = rounds.frozen(state) if self.may_need_best_play else None
        source.begin()
        source.answers = []
        result = rounds.plan.dice._run(source, rounds.game.round, (state, rounds.plan.dice))
        rounds.require_a_state(result)
        if rounds.plan.is_a_function:
            return result, source.time, source.points
        is_timed = source.has_rolled or (bool(source.answers) and self._could_roll(before))
        return result, int(is_timed and not source.is_untimed), source.points

    def _could_roll(self, state: Any) -> bool:
        while state is not None and state not in self._timed:
            with suppress(StartAgainError), self._rounds.following():
                self._timed[state] = self._rounds.takes_time(*settled(self._rounds.entry(state)))
        return self._timed.get(state, False)


class BestPlayer(Player):
    """Plays a game that has been solved. `move` gives the name of the move for a decision of the chain."""

    def __init__(self, rounds: Rounds, start: Any, random: RandomSource, move: Callable[[Any], Hashable]) -> None:
        super().__init__(rounds, start, random, self._decide)
        self._move, self.may_need_best_play = move, False
        self._here: Place = ()
        self._variables: dict[str, Any] = {}

    def start(self) -> Any:
        self._rounds.outside.restore()
        return self._rounds.variables_for(self._start, self._rounds.machine)[STATE]

    def shown(self, state: Any) -> Any:
        return own(self._rounds.frozen(state, in_order=True))

    def _decide(self, _asked: Asked) -> int:
        node = self._here[0]
        here = node.call.run(node.block, tuple(self._source.answers)), *self._here[1:]
        move, source = self._move(Midround(here)), self._source
        law, self._here = here[0].law(here), self._rounds.timed(here)
        if ROLLED in node.index:
            self._variables[ROLLED] = self._here[node.index[ROLLED]]
        self._rounds.plan.dice._source = source
        return int(law.decision.moves.index(move))

    def go_on(self, state: Any) -> tuple[Any, int, Points]:
        rounds, source, machine = self._rounds, self._source, self._rounds.machine
        before = rounds.frozen(state)
        variables = self._variables = dict[str, Any].fromkeys(machine.carried, 0)
        variables |= {STATE: state, BEGAN: before, WORLD: machine.read_world()}
        has_rolled, has_chosen, is_untimed, points = False, False, False, None
        source.begin()
        for node in live_round(rounds, variables, source):
            has_rolled, is_untimed = has_rolled | source.has_rolled, is_untimed | source.is_untimed
            points = points if source.points is None else (points or 0) + source.points
            source.points = None
            if isinstance(node, Run) and node.has_chosen:
                self._here, has_chosen = node.frozen(variables), True
        is_timed = variables[ROLLED] if ROLLED in variables else has_rolled or (has_chosen and self._could_roll(before))
        return variables[STATE], int(is_timed and not is_untimed), points
