"""The guard: no chain is used that real play contradicts.

The user's untouched function is played with loaded dice and random moves, from the start and from other states, and
is then steered to the blocks that it has seldom passed. Its blocks are played with the same answers, on live objects,
and must give the same results. Each block must also do the same on frozen copies, and its remembered law must be the
one that it has now. The chain must lead where play went.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count, pairwise
from math import gcd
from typing import Any, NamedTuple

from ...errors import InputError, quoted
from ...limits import tick
from ..inner import Ended, Inner, Points, own, shown
from ..random_source import RandomSource
from ..steps import End, Step, next_states
from .dice import Uniform
from .follow import Rounds
from .loaded import LoadedSource
from .machine import BEGAN, STATE, Law, Node, Place, Run, as_rolled
from .midround import Midround
from .plan import HOW_TO_DEAL, Replan
from .playing import live_round
from .scripts import Answers, Asked, RealLuck, Script
from .steering import Route, answers_along, routes
from .survey import SHOWING
from .throws import Request
from .undecided import Undecided
from .values import classes_of

# Play goes on until so many calls have met nothing new, or it has passed so many blocks. A large game gets a share of
# the work of exploring it, and the n-th game of a table an n-th.
_DULL_CALLS, _BLOCKS, _SHARE = 60, 1500, 1 / 40
_FEW_LAWS, _FEW_WAYS = 12, 60  # of each node that are worked out again; and of each such law
_FEW_PASSES, _PLACES_PER_BLOCK = 12, 10  # of a block that is steered to; and that are searched for the way there
_MOST_ANSWERS, _ROUNDS_FROM_THE_START, _ROUNDS_AFTER_A_JUMP = 2000, 40, 4


class _EnoughError(Exception):
    """A long round is checked only so far."""


class _Recorded(RealLuck):
    """Follows a route as far as that goes."""

    def __init__(self, random: RandomSource, route: dict[Any, Iterator[Any]]) -> None:
        super().__init__(random, lambda asked: random.below(len(asked.moves)))
        self.requests: list[Any] = []
        self._route = route

    def _noted(self, request: Any) -> Any:
        if len(self.requests) == _MOST_ANSWERS:
            self.answers.pop()
            self.halt(_EnoughError())
        self.requests.append(request)
        if self._route and request in self._route:
            self.answers[-1] = next(self._route[request], self.answers[-1])
        return self.answers[-1]

    def luck(self, request: Request, number: int, weights: Any) -> Any:
        super().luck(request, number, weights)
        return self._noted((request, number, weights))

    def move(self, asked: Asked) -> int:
        super().move(asked)
        return int(self._noted((asked.side, len(asked.moves))))


class _Repeated(Answers):
    """Gives the recorded answers again, and halts at any other request."""

    is_real = True

    def __init__(self, first: _Recorded) -> None:
        super().__init__()
        self.waiting = list(zip(first.requests, first.answers, strict=False))[::-1]

    def _again(self, request: Any) -> Any:
        if not self.waiting or self.waiting[-1][0] != request:
            self.halt(_EnoughError())
        return self.waiting.pop()[1]

    def new_luck(self, request: Request, number: int, weights: Any) -> Any:
        return self._again((request, number, weights))

    def new_move(self, asked: Asked) -> int:
        return int(self._again((asked.side, len(asked.moves))))


class _Played(NamedTuple):
    """One real call."""

    luck: _Recorded
    result: Any  # frozen, with its lists in order; or None if it was cut short
    shown: dict[str, str]  # by the game's other methods, at that moment


class _Passed(NamedTuple):
    """A place that a round came to, and what the block before it did."""

    here: Place
    answers: tuple[Any, ...]
    points: Points
    time: int
    is_reordered: bool


class Guard:
    """`step_of` gives the step of a state of the chain, or None for any other."""

    def __init__(self, rounds: Rounds, step_of: Callable[[Any], Step | None]) -> None:
        self._rounds, self._step_of, self._work = rounds, step_of, 0
        self._random = LoadedSource(rounds.plan.vocabulary.numbers)
        self._met: dict[Place, set[Any]] = {}  # the ways from each place that have been checked
        self._dull, self._laws_checked, self._passes = 0, Counter[Run](), Counter[Node]()
        self._showing = {name: method for name in SHOWING if (method := getattr(rounds.game, name, None))}
        self._targets = lru_cache(_FEW_LAWS)(lambda here: set(here[0].onward(here)))  # a law may have very many
        self._onward = lru_cache(_FEW_LAWS)(lambda state: frozenset(next_states(step_of(state))))
        self.state: Any = None  # whose round is being played

    def check(self, starts: Sequence[Any], states: Sequence[Any], nth: int) -> None:
        """Change the plan, or refuse the game, unless play agrees."""
        rounds, random = self._rounds, self._random
        rounds.look_outside()
        rounds.keep_cached_objects()
        _require_secrets_kept(rounds, states)
        self._check_the_memos()
        self._play_the_suspects(starts)
        runs = sum(node.runs for node in rounds.machine.nodes.values())
        blocks = max(_BLOCKS, _SHARE * runs) / nth
        for attempt in count():
            others = (
                states[random.below(len(states))] for _ in range(20 * bool(attempt % 4 and not rounds.plan.world))
            )
            jump = next((state for state in others if not isinstance(state, Inner)), None)
            first, calls = (
                (starts[attempt // 4 % len(starts)], _ROUNDS_FROM_THE_START)
                if jump is None
                else (jump, _ROUNDS_AFTER_A_JUMP)
            )
            self._play(first, calls, {})
            if self._dull > _DULL_CALLS or self._work > blocks:
                break
        self._steer(starts[0], blocks)
        rounds.keep_cached_objects()  # real play may have changed one, where the blocks changed only a copy

    def _check_the_memos(self) -> None:
        if not all(watch.is_a_cache() for watch in self._rounds.plan.caches):
            self._rounds.restart_or_refuse("two results")

    def _play_the_suspects(self, starts: Sequence[Any]) -> None:
        """The dice that showed up an earlier plan must not show up this one, though other samples might miss that."""
        rounds = self._rounds
        for state, calls, route in list(rounds.suspects):
            first = next((each for each in starts if self._in_order(each) == state), state)
            if self._step_of(first):
                self._play(first, calls, route)

    def _in_order(self, state: Any) -> Any:
        """What it is known by under any plan."""
        return self._rounds.frozen(self._rounds.as_given(state), in_order=True)

    def _steer(self, start: Any, blocks: float) -> None:
        """Play the blocks that have seldom been passed, each from the state that first led to it."""
        rounds, wanted, last = self._rounds, dict[Any, list[Node]](), self._work + blocks
        for node in rounds.machine.nodes.values():
            if isinstance(node, Run) and node.runs and not node.given and self._passes[node] < _FEW_PASSES:
                can_jump = not rounds.plan.world and self._step_of(node.first_state)
                wanted.setdefault(node.first_state if can_jump else start, []).append(node)
        for first, nodes in wanted.items():
            self.state = first
            for node, path in list(routes(rounds.entry(first), nodes, _PLACES_PER_BLOCK * blocks / len(wanted))):
                tries = _FEW_PASSES - self._passes[node] if self._work < last else 0
                route = answers_along(path) if tries > 0 else {}
                for _ in range(tries):
                    if self._work < last:
                        self._play(first, 1, route)

    def _play(self, first: Any, calls: int, route: Route) -> None:
        plays = list(self._really(self._rounds.as_given(first), first, calls, route))
        self._check_the_memos()
        self._rounds.outside.restore()
        try:
            self._shadow(first, plays)
        except Replan:
            self._rounds.suspects.append((self._in_order(first), len(plays), _route_of(plays)))
            raise
        self._rounds.outside.restore()
        for play in (play for play in plays if play.shown):
            again = self._shown(play.result)
            self._rounds.misleading.update(name for name, text in play.shown.items() if again.get(name) != text)

    def _shown(self, state: Any) -> dict[str, str]:
        """What the game's other methods say of a state, which must not depend on what play has left outside it."""
        found = {}
        for name, method in self._showing.items():
            with suppress(Exception):  # whoever needs it will meet that in their turn
                found[name] = shown(self._rounds.plan.dice._run(Answers(), method, [own(state)]))
        return found

    def _really(self, state: Any, first: Any, calls: int, route: Route) -> Iterator[_Played]:
        rounds, dice = self._rounds, self._rounds.plan.dice
        rounds.outside.restore()
        self.state, answers = first, 0
        to_come = {request: iter(each) for request, each in route.items()}
        while (calls := calls - 1) >= 0 and answers < _MOST_ANSWERS and not isinstance(state, End):
            if self._random.below(2):
                self._random.load()
            try:
                state = dice._run(luck := _Recorded(self._random, to_come), rounds.game.round, (state, dice))
            except _EnoughError:
                yield _Played(luck, None, {})
                return
            rounds.require_a_state(state)
            self.state, answers = rounds.frozen(state, in_order=True), answers + len(luck.answers)
            yield _Played(luck, self.state, {} if isinstance(state, End) else self._shown(self.state))

    def _shadow(self, state: Any, plays: list[_Played]) -> None:
        rounds = self._rounds
        variables = rounds.variables_for(state, rounds.machine)
        for luck, result, _ in plays:
            self.state, source, passed = state, _Repeated(luck), list[_Passed]()
            variables |= dict.fromkeys(set(rounds.machine.carried) - {"world"}, 0) | {BEGAN: state}
            try:
                for node in live_round(rounds, variables, source):
                    if len(self._met) < _FEW_WAYS or rounds.machine.must_look():
                        rounds.look_outside()
                    passed.append(
                        _Passed(
                            node.frozen(variables),
                            tuple(source.answers),
                            source.points,
                            source.time,
                            source.is_reordered,
                        )
                    )
                    tick()
            except _EnoughError:
                if result is not None or source.waiting:
                    rounds.restart_or_refuse("other requests to the dice")
            rounds.look_outside()
            is_whole = passed[-1].here[0] is rounds.machine.finish
            later = rounds.frozen(variables[STATE], in_order=True) if is_whole else None
            if later != result or source.waiting:
                rounds.restart_or_refuse(
                    f"first {quoted(shown(own(result)), 80)}, and then {quoted(shown(own(later)), 80)}"
                )
            self._check_blocks(passed, luck.points if is_whole else None)
            if is_whole and luck.time != sum(
                last.time for first, last in pairwise(passed) if isinstance(first.here[0], Run)
            ):
                rounds.restart_or_refuse("two lengths")
            if is_whole:
                state = self._check_the_chain(state, passed)

    def _check_blocks(self, passed: list[_Passed], points: Points) -> None:
        rounds, scored = self._rounds, None
        self._dull += any(each.answers for each in passed)
        for (here, *_), (after, answers, gained, time, is_reordered) in pairwise(passed):
            self._work += 1
            if not isinstance(node := here[0], Run):
                continue
            self._passes[node] += 1
            if gained is not None or time:
                after, scored = (rounds.machine.gain(after[0], gained, time), *after[1:]), (scored or 0) + (gained or 0)
            is_new, checked = here not in self._met, self._met.setdefault(here, set())
            if (answers, after) in checked:
                continue
            checked.add((answers, after))
            self._dull = 0
            if node.takes and self._holds_a_bag(here):  # the law takes its items in another order
                continue
            if not answers and (law := node.law(here)).join and law.join(here + law.new) == after:
                continue  # its one way has been found on frozen copies, and is all of its law
            way = None
            with suppress(LookupError):  # the copy has asked for other dice
                way = None if is_reordered else node.way(here, Script(answers))
            is_the_same = way is not None and way[0](here + way[1]) == after
            is_explained = is_the_same or is_reordered or self._holds_a_bag(here)
            if not (is_explained and self._leads_to(here, answers, after)):
                rounds.restart_or_refuse(f"two results at {node.line}")
            self._laws_checked[node] += is_new
            is_cheap = is_new and self._laws_checked[node] <= _FEW_LAWS and node.runs < _FEW_WAYS * len(node.laws)
            if is_cheap and _chances(node.new_law(here), here) != _chances(node.law(here), here):
                rounds.restart_or_refuse(f"two sets of chances at {node.line}")
        if points is not None and points != scored:
            rounds.restart_or_refuse("two scores")

    def _holds_a_bag(self, here: Place) -> bool:
        """Its items may come in another order from a frozen copy, which has the same law but other answers."""
        frozen = self._rounds.frozen
        return bool(frozen(here[0].variables(here)) != frozen(here[0].variables(here, in_order=True)))

    def _leads_to(self, here: Place, answers: tuple[Any, ...], after: Place) -> bool:
        """Whether the remembered law of a block does, past any decisions in it."""
        targets = self._targets(here)
        return after in targets or any(
            self._leads_to(target, answers, after)
            for target in targets
            if (given := getattr(target[0], "given", ()))
            and target[0].block is here[0].block
            and given == answers[: len(given)]
        )

    def _check_the_chain(self, first: Any, passed: list[_Passed]) -> Any:
        """The state to which a round has led, which the chain must reach without leaving the round."""
        last, state, targets = self._rounds.state_after(passed[-1].here, first), first, self._onward(first)
        for here, *_ in passed:
            for known in [each for each in (here, as_rolled(here)) if each in targets][:1]:
                state, targets = known, self._onward(Midround(known))
        waiting, met = list(targets), set(targets)
        step = self._step_of(first)
        while waiting and not isinstance(step, End):
            target = waiting.pop()
            if target == last or (isinstance(target, Ended) and isinstance(last, Ended) and target.end == last.end):
                return last
            waiting += (new := self._onward(target) - met if isinstance(target, Midround) else frozenset())
            met |= new
        if not (isinstance(last, Ended) and step == last.end):
            self._rounds.restart_or_refuse(f"a result that had not come before, after {quoted(state, 80)}")
        return last


def _route_of(plays: list[_Played]) -> Route:
    found: Route = defaultdict(list)
    for play in plays:
        for request, answer in zip(play.luck.requests, play.luck.answers, strict=False):
            found[request].append(answer)
    return found


def _chances(law: Law, here: Place) -> dict[Place, int]:
    found = Counter[Place]()
    for join, new, weight in law.ways:
        found[join(here + new)] += weight
    divisor = gcd(*found.values())
    return {target: weight // divisor for target, weight in found.items()}


def _require_secrets_kept(rounds: Rounds, states: Sequence[Any]) -> None:
    """A side that chooses knows all of a place. So it would know a deck's order, but nothing still undecided."""
    if rounds.machine.has_chosen and any(map(rounds.values.has_frozen, (Uniform, Undecided))):
        held = {part for state in states if type(state) is Midround and state[0].has_chosen for part in state[1:]}
        if Undecided in (classes := classes_of(tuple(held))):
            rounds.plan.decide_the_rolls()
        if Uniform in classes:
            raise InputError(
                "A side chooses while a result of random() is kept, and it cannot be shown that number. Compare the "
                "number before the choice and keep the answer; or, if it is to be hidden, call random() afterwards."
            )
    if rounds.plan.dice._has_shuffled and rounds.machine.has_chosen:
        used = rounds.plan.use_of_an_order()
        raise InputError(
            "A list is shuffled and then used in order, so a side that chooses would know the cards to come. "
            f"{used}{'. ' * bool(used)}{HOW_TO_DEAL}. If all may see the order, write "
            "`cards = dice.sample(cards, len(cards))`."
        )
