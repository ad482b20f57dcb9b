"""Turns `round(state, dice)` into steps, with the answers of trying every way."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from fractions import Fraction
from functools import partial
from traceback import walk_tb
from types import CodeType
from typing import Any, NoReturn, cast

from ...errors import InputError
from ...limits import tick
from ...ratios import whole_weights
from ..faults import USUAL_CAUSES, is_users
from ..inner import FORGOTTEN, Ended, Points, Snapshot, StartAgainError, own
from ..numbering import CopiedSteps, NumberedStep, Numbering
from ..steps import Chance, End, Step
from .bags import Bag, Tiles
from .copies import Copy, CopyingNumbering
from .dice import Dice, Uniform
from .folding import Flow, Region, settled, skimmed
from .fusing import FEW_WAYS, fused
from .holes import Holes, can_have_holes
from .logs import TEXTS, UnreadList, UnreadText
from .luck import as_the_only_luck, other_luck
from .machine import (
    BEGAN,
    COUNTED,
    NO_STATES,
    ROLLED,
    STATE,
    UNTIMED,
    WORLD,
    Gain,
    Law,
    Machine,
    Place,
    as_rolled,
    not_a_state,
)
from .midround import Carrying, Midround
from .outermost import outermost_loops
from .outside import Glimpse, is_a_generator_of_luck
from .passes import Passes
from .plan import Plan, Replan
from .programs import Programs
from .reach import Reach
from .recipes import CannotFreezeError
from .scripts import ONE_BY_ONE, Answers, GrowsWithoutEnd, RollsOnAndOn, TooManyWaysError
from .source import file_of, tree_of
from .stale import StaleFields
from .survey import methods_that_read, require_only_in_the_state, surveyed
from .tables import as_a_table, is_an_empty_dictionary
from .undecided import Undecided
from .unread import unread_globals
from .values import PLAIN, Unordered, Values, classes_of

_ANY_STATE = Snapshot(None)
_SORT = "The game may depend on the order of a set, which a copy does not keep. Go through sorted(...) of it"
_MANY_VALUES = 200  # of one variable, in a sample of some thousand states
_SETS = "sets"  # the one site of them all


def _surely(target: int, rounds: int, points: Points = None) -> NumberedStep:
    return [target], (1,), rounds, points, None


class Rounds:
    """The steps of a game that is written in rounds. `choices` are those of its plan that are made beforehand."""

    def __init__(self, game: Any, start: Any, is_users: bool, **choices: bool) -> None:
        self.game, self._start, self.is_users, self._choices = game, start, is_users, choices
        self._is_following = False
        self.misleading: set[str] = set()  # the game's methods that read what its rounds leave outside the state
        self._survey()

    def _survey(self) -> None:
        self.outside, vocabulary, self._caches = surveyed(self.game, self._start, self.is_users)
        self.misleading |= methods_that_read(self.game, set(self.outside.ignored))
        self.values = Values(self._note_a_closure)
        self.values.tells_tuples_apart = vocabulary.asks_which_object
        self.values.sees_namespaces = not self.outside.names.isdisjoint({"__dict__", "vars"})
        self.plan = Plan(self.values, Dice(self.values), vocabulary, **self._choices)  # type: ignore[arg-type]
        if vocabulary.uses_addresses:  # a copy has another
            self.plan.is_unmerged, self.plan.why_not_merged = True, "the game calls id(). Compare with `is` instead"
        self.plan.dice._plan, self._passes = self.plan, None
        self.stale: StaleFields | None = None
        for each in self.plan, self.plan.dice, *self.outside.objects.values():
            self.values.keep_outside(each)
        if not (vocabulary.asks_which_object or self.values.sees_namespaces):
            self.values.take_equal_records_for_one()
        self._as_at_first, self._given = Values(), dict[Any, Any]()
        self._as_at_first.outside = self.values.outside
        self._as_at_first.sees_namespaces = self.values.sees_namespaces
        if hasattr(self.game, "simulators_name"):
            self.plan.is_a_function = self.plan.has_counters = self.plan.dice._is_quiet = True
            with as_the_only_luck(dice := Dice(self._as_at_first, is_quiet=True), self.outside.homes.values()):
                loops = outermost_loops(self.game.play, tree_of(self.game.kind.code), vocabulary, dice)
            self.outside.restore()
            self.plan.unread_globals = unread_globals(self.plan, self.outside)
            self._passes = Passes(self.plan, loops, self.outside.functions)
        self.starts: list[Any] = []  # as the game gave them
        self._fault: Exception | None = None  # the one for which bags were given up
        self.refusal: GrowsWithoutEnd | None = None  # which caps may make needless
        self.suspects: list[tuple[Any, int, Any]] = []  # the guard's plays that have shown up an earlier plan
        self._memory = ""  # the name of what has been changed outside the state
        self.begin_anew()

    def begin_anew(self) -> None:
        plan = self.plan
        wanted = {
            WORLD: plan.world,
            BEGAN: plan.remembers or plan.is_timed_at_the_end,
            ROLLED: plan.is_timed_at_the_end,
            UNTIMED: plan.is_timed_at_the_end,
        }
        wanted[COUNTED] = bool(plan.results)
        self.outside.restore()
        self.values.fixed.clear()  # one may hold an object that has now been found to change
        self.machine = Machine(Programs(plan), list(filter(wanted.get, wanted)), Region, self.look_outside)
        site = _SETS in plan.sites and self.machine.programs.has_bags and not plan.is_unmerged and plan.site(_SETS)
        self.values.stand_in_for_sets(partial(Tiles, site) if site else None)
        self.machine.forget = self.stale.forget if self.stale and self.stale.is_in_use else None
        self.machine.reaches_the_world = Reach(plan, self.outside).is_from if plan.world else None
        if self.is_users:
            self.machine.law_by_fields = Holes(plan).law if can_have_holes(plan, self.outside) else None
            at_risk = [each for each in self.outside.at_risk(plan.vocabulary.writes) if each not in plan.caches]
            self.machine.must_look = Glimpse(at_risk).differs if at_risk else bool
        self._world = self.values.frozen(self.machine.read_world())
        self._ends: dict[Snapshot, End | None] = {}
        self._ended: dict[tuple[Any, Snapshot], Ended] = {}
        self._carrying: dict[Place, Carrying] = {}
        self._template: tuple[Place, Place] | None = None
        plan.is_stale = plan.dice._has_shuffled = False

    # Running the game's code

    @contextmanager
    def following(self) -> Iterator[None]:
        """All of the game's code is run in here, which leaves what is outside its state as it was."""
        if self._is_following:
            with self._replanning():
                yield
            return
        if self.is_users and self.outside.changes():  # by the game's owner
            self._survey()
        self._is_following = True
        try:
            luck = as_the_only_luck(self.plan.dice, self.outside.homes.values()) if self.is_users else nullcontext()
            marks = self._passes.marked() if self._passes else nullcontext()
            with luck, marks, self.stale.noticed() if self.stale else nullcontext(), self._replanning():
                yield
        finally:
            self._is_following = False
            self.outside.restore()

    @contextmanager
    def _replanning(self) -> Iterator[None]:
        try:
            yield
        except Replan:
            self._start_again()

    def _start_again(self) -> NoReturn:
        self.begin_anew()
        raise StartAgainError("The game's rounds cannot be followed in the same way twice. Please report it.") from None

    def _note_a_closure(self, code: CodeType) -> None:
        """A variable that a closure takes out of a block has to be a cell, if it can be rebound."""
        assigned = file_of(code).assigned
        if more := {name for name in code.co_freevars if name in assigned or name.endswith("_")} - self.plan.captured:
            self.plan.restart_with(captured=self.plan.captured | more)

    def look_outside(self) -> None:
        """Change the plan if the round has changed something outside its state, or has a set that is hard to copy."""
        if self.values.has_lost_an_order and _SETS not in self.plan.sites and not self.plan.is_final:
            self.plan.site(_SETS)
            self.plan.restart()
        if not (changes := self.outside.changes() if self.is_users else []):
            return
        if self._caches.has_emptied_properties():
            self.plan.restart()
        self._caches.require_steady_functions()
        for watch in changes:
            if watch in self.plan.caches:
                continue
            if watch in self.plan.world:
                if self.plan.trusts_caches and self.plan.vocabulary.is_a_memo(watch.name) and watch.is_a_cache():
                    self.plan.restart_with(
                        caches=[*self.plan.caches, watch], world=[w for w in self.plan.world if w is not watch]
                    )
                continue
            self.values.tell_records_apart()  # one of them may be what has changed
            owner, name = watch.watched, watch.changed_name()
            if is_a_generator_of_luck(owner):
                raise other_luck(name)
            held = self.outside.holders(self.starts, owner)
            if not watch.write or (held and id(owner) not in self.values.outside):
                raise InputError(f"The round changes `{name}`, which is outside its state. {USUAL_CAUSES}")
            if held:  # it is part of the state, and so is copied
                require_only_in_the_state(self.game, ways := self.outside.ways_to(held), self.plan.vocabulary)
                self.misleading |= methods_that_read(self.game, {way.lstrip(".") for way in ways})
                self.values.outside = {key: each for key, each in self.values.outside.items() if key not in held}
                self.plan.restart()
            self._memory = name
            self.misleading |= methods_that_read(self.game, {name})
            self.plan.restart_with(world=[*self.plan.world, watch])

    def keep_cached_objects(self) -> None:
        """Begin again with no copies of those that the caches now hold. That fails if they keep making more."""
        if new := self._caches.new_objects(self.values.outside):
            for each in new:
                self.values.keep_outside(each)
            self.plan.restart()

    def forget_what_grows(self, refusal: GrowsWithoutEnd) -> None:
        """Try again with counters and logs, then with the lengths of logs, then with caps. Each is tried once."""
        plan = self.plan
        if not plan.has_counters:
            plan.restart_with(has_counters=True)
        if plan.measured_logs and not plan.counts_logs:
            for site in plan.measured_logs:
                site.is_ordered = False
            plan.restart_with(counts_logs=True)
        if plan.is_a_function and plan.has_bags and not plan.has_caps and plan.reads_a_count(refusal.name):
            self.refusal = refusal
            plan.restart_with(has_caps=True)

    def let_choices_take_time(self) -> NoReturn:
        self.plan.restart_with(choices_take_time=True)

    def restart_or_refuse(self, fault: str) -> NoReturn:
        """Real play has gone another way than the chain. Merge less, or refuse."""
        plan = self.plan
        if plan.caches:
            plan.distrust_memos()
        if plan.has_bags and plan.sites:
            plan.restart_with(has_bags=False)
        if not plan.is_unmerged:
            why = f"merging them gave {fault}, which may be a fault in markov. Try it with plainer values"
            why = f"merging them gave {fault}. {_SORT}" if self.values.has_lost_an_order else why
            plan.restart_with(is_unmerged=True, why_not_merged=why)
        causes = f"{_SORT}." if self.values.has_lost_an_order else USUAL_CAUSES
        raise InputError(f"The same state and the same dice gave {fault}. {causes}")

    # States

    def first_states(self, starts: Iterable[Any]) -> list[Any]:
        """The chain's states for those from which it is explored. An empty collection in one may be a stand-in."""

        def stand_in(value: Any, number: int) -> Any:
            is_empty = (type(value) is list and not value) or is_an_empty_dictionary(value)
            if not (is_empty and self.machine.programs.has_bags) or self.plan.is_unmerged:
                return value
            if type(value) is list and self.plan.has_counters and (log := self.plan.site(("log", number))):
                return UnreadList(log)
            if not (site := self.plan.site(number)):
                return value
            return Bag(site) if type(value) is list else as_a_table(site, value)

        self.starts = list(map(own, starts))
        states = [self.frozen(start, empty=stand_in) for start in self.starts]
        self._given = dict(zip(states, map(self._as_at_first.frozen, self.starts), strict=True))
        return states

    def as_given(self, state: Any) -> Any:
        """A copy of a state for real play. That of a start holds the game's own objects, even those that change."""
        return own(self._given.get(state, state))

    def frozen(self, state: Any, **options: Any) -> Any:
        try:
            return self.values.frozen(state, **options)
        except CannotFreezeError as error:
            raise InputError(f"The state holds {error}, which cannot be copied. Keep a list instead.") from None

    def require_a_state(self, result: object) -> None:
        if type(result) in NO_STATES:
            raise not_a_state(result)

    def variables_for(self, state: Any, machine: Machine) -> dict[str, Any]:
        """Those with which a round begins, as at the end of one."""
        found = dict.fromkeys(machine.carried, 0) | {BEGAN: state}
        if type(state) is Carrying:
            return found | {
                name: v for name, v in state.value[0].variables(state.value).items() if name in (STATE, WORLD)
            }
        return found | {WORLD: own(self._world), STATE: state.thawed(False) if isinstance(state, Snapshot) else state}

    def entry(self, state: Any) -> Place:
        """Mostly the state has only to be put in its place among the function's variables."""
        machine = self.machine
        if self._template is None:
            variables = {STATE: _ANY_STATE}
            here = () if machine.carried else machine.entering(self.game.round, variables).frozen(variables)
            at = here.index(_ANY_STATE) if _ANY_STATE in here else 0
            self._template = here[:at], here[at + 1 :]
        before, after = self._template
        if before:
            return *before, state, *after
        variables = self.variables_for(state, machine)
        return machine.entering(self.game.round, variables).frozen(variables)

    def state_after(self, here: Place, began: Any) -> Any:
        """The state that a place at the end of a round stands for."""
        node, result = here[0], here[-1]
        if here[1] or (self.plan.world and here[node.index[WORLD]] is not self._world):
            here = (
                node,
                here[1],
                *(v if name in (STATE, WORLD) else 0 for name, v in zip(node.live, here[2:], strict=True)),
            )
            result = self._carrying.get(here) or self._carrying.setdefault(here, Carrying(here))
        if not isinstance(result, Snapshot):
            return result
        if result not in self._ends:
            self._ends[result] = value if isinstance(value := own(result), End) else None
            if self.values.has_frozen(Uniform) and not self.plan.is_timed_at_the_end and Uniform in classes_of(result):
                self.plan.restart_with(is_timed_at_the_end=True)  # as with a deck, its luck was in an earlier round
            if self.plan.undecided and not self.plan.is_a_function and Undecided in classes_of(result):
                self.plan.decide_the_rolls()  # since answers give the chance of each state
            if self.plan.sites and not self._ends[result]:
                self._show_to_holdings(result)
        if (end := self._ends[result]) is None:
            return result
        return self._ended.get((began, result)) or self._ended.setdefault((began, result), Ended(began, end))

    def _show_to_holdings(self, state: Snapshot) -> None:
        """What `holdings` reads of a list or a count has to be kept, as if the round had read it."""
        if not hasattr(self.game, "holdings"):
            is_a_pair = type(self._start) is tuple and list(map(type, self._start)) == [int, int]
            if is_a_pair and issubclass(type(held := state.thawed(False)), Bag) and len(held) == 2:
                held._refuse()  # it is taken for the two sides' counts
        elif not Unordered._kinds.isdisjoint(classes_of(state)):
            try:
                arguments = self.game.holdings, state.thawed(False)
                for side in self.plan.dice._run(Answers(), self.machine.programs.twin, arguments) or ():
                    isinstance(side, int)  # which a stand-in refuses
            except Exception:  # a function in C may turn a stand-in down without asking it
                if self.plan.has_bags:
                    self.plan.restart_with(has_bags=False)

    def _state_at(self, here: Place, began: Any) -> Any:
        node = here[0]
        if node is not self.machine.finish:
            return Midround(here)
        if not self.machine.carried and (type(result := here[-1]) in PLAIN or self._ends.get(result, 0) is None):
            return result
        if self.plan.is_timed_at_the_end and here[node.index[ROLLED]] and not here[node.index[UNTIMED]]:
            return Midround(here)
        return self.state_after(here, began)

    # Steps

    def step(self, state: Any) -> Step:
        if not self._is_following:
            with self.following():
                return self.step(state)
        state = self.frozen(state) if type(state) is tuple else state  # which exploring would take to be frozen
        step: Any = self.numbered_step(state, numbering := Numbering())
        return step if isinstance(step, End) else numbering.named(step)

    def numbering(self) -> Numbering:
        return Numbering() if self.machine.carried else CopyingNumbering(self._from_within)

    def numbered_step(self, state: Any, numbering: Numbering) -> End | NumberedStep | CopiedSteps:
        try:
            if (kind := type(state)) is Midround:
                return self._from_within(state, numbering)
            if kind is Copy:
                return self._copied(state, numbering)
            if kind is Ended:
                end: End = state.end
                return end
            if kind is Carrying:
                self._require_no_memory(state)
            is_frozen = kind in PLAIN or isinstance(state, Snapshot)
            return self._from_the_top(state if is_frozen else self.frozen(state), numbering)
        except Replan:
            self._start_again()
        except (TypeError, AttributeError) as error:
            self.do_without_bags(error)
        except CannotFreezeError as error:  # it is found only as the copy is made
            with self._replanning():
                self.restart_or_refuse(f"{error}, which cannot be copied")
        except (RollsOnAndOn, TooManyWaysError) as error:
            if (why := self.plan.why_one_by_one(error)) == ONE_BY_ONE:
                with self._replanning():
                    self.plan.cut_the_loops_at(walk_tb(error.__traceback__))
            error.args = (str(error).replace(ONE_BY_ONE, why),)
            raise self._fault or error from None

    def do_without_bags(self, error: Exception) -> NoReturn:
        """A stand-in may have been taken for the real thing. With none, the error is the game's."""
        with self._replanning():
            self.look_outside()
            if UnreadText.__name__ in str(error) and (site := self.plan.site(TEXTS)):
                site.give_up()
        if not (self.plan.has_bags and self.plan.sites):
            raise error
        self._fault, self.plan.has_bags = error, False
        self._start_again()

    def _from_the_top(self, state: Any, numbering: Numbering) -> End | NumberedStep:
        self.machine.latest_state, plan = state, self.plan
        here, law = settled(self.entry(state))
        if here[0] is self.machine.finish:
            target = self._state_at(here, state)
            return target.end if type(target) is Ended else _surely(numbering[target], 0)
        rounds = int(not (plan.is_timed_at_the_end or plan.is_a_function) and self.takes_time(here, law))
        if law and law.decision:
            return _surely(numbering[Midround(here)], rounds)
        return self._onward(here, law, state, rounds, numbering)

    def timed(self, decision: Place) -> Place:
        """Where a round is timed at its end, it counts as having rolled once some move could roll."""
        at = decision[0].index.get(ROLLED)
        if at is None or decision[at] or not self.takes_time(decision, decision[0].law(decision)):
            return decision
        return as_rolled(decision)

    def takes_time(self, here: Place, law: Law | None) -> bool:
        """Whether a round can roll from here, whichever moves are played."""
        if law and law.has_rolled:
            return True
        waiting, met, has_chosen = [here], {here}, False
        while waiting:
            here = waiting.pop()
            law = None if here[0].stops else here[0].law(here)
            if law and law.has_rolled:
                return True
            has_chosen |= bool(law and law.decision)
            waiting += (new := set(here[0].onward(here)) - met)
            met |= new
            tick()
        return has_chosen and self.plan.choices_take_time

    def _from_within(self, state: Midround, numbering: Numbering) -> NumberedStep:
        began = state.state if self.machine.carried else FORGOTTEN
        if state[0] is self.machine.finish:
            return _surely(numbering[self.state_after(state, began)], 1)
        here, law = settled(state)
        return self._onward(here, law, began, 0, numbering)

    def _copied(self, copy: Copy, numbering: Numbering) -> CopiedSteps:
        numbers = list(range(copy.first, copy.first + copy.graph.size))
        for place in copy.exits():
            if (number := numbering.get(place)) is None:
                number = numbering[self._state_at(target := settled(place)[0], FORGOTTEN)]
                if target is not place:
                    numbering.add_a_way_in(place, number)
            numbers.append(number)
        return CopiedSteps(copy.graph.steps, numbers)

    def _onward(self, here: Place, law: Law | None, began: Any, rounds: int, numbering: Numbering) -> NumberedStep:
        """The step from a settled place to the next that are states of the chain."""
        points = None
        if law is None:
            if type(here[0]) is not Gain:
                return _surely(numbering[self._state_at(here, began)], rounds)
            points, rounds = here[0].points, rounds + here[0].rounds
            here, law = settled(*here[0].onward(here))
            if not law or law.decision:
                return _surely(numbering[self._state_at(here, began)], rounds, points)
        targets: list[int] = []
        known, decision, has_many_ways = numbering.get, law.decision, len(law.ways) > FEW_WAYS
        if decision and self.plan.is_timed_at_the_end:
            here = self.timed(here)
        elif has_many_ways and not decision:
            law = fused(here, law)
        for place in law.targets(here) if has_many_ways else skimmed(here, law):
            if (number := known(place)) is None:
                target, later = settled(place)
                if later and not (decision or later.decision or target[0].rests):
                    weights = self._folded(here, began)
                    return list(map(numbering.number, weights)), list(weights.values()), rounds, points, None
                number = numbering[state := Midround(target) if later else self._state_at(target, began)]
                if (has_many_ways or place[0].reads_all) and target is not place and type(state) is not Ended:
                    numbering.add_a_way_in(place, number)
            targets.append(number)
        here[0].visits += 1
        return targets, law.weights, rounds, points, decision

    def _folded(self, here: Place, began: Any) -> dict[Any, int]:
        chances: dict[Any, Any] = {}
        for target, chance in Flow(here).found.items():
            if target[0].is_a_head:
                target = settled(target)[0]
                target[0].rests = True
            state = self._state_at(target, began)
            chances[state] = chances[state] + chance if state in chances else chance
        return whole_weights(chances)

    def _require_no_memory(self, state: Carrying) -> None:
        """What a round leaves outside its state must make no difference to the next."""

        def meaning(first: Any) -> Any:
            found: dict[Any, Fraction] = {}
            step: Any = self._from_the_top(first, numbering := Numbering())
            weights = {step: 1} if isinstance(step, End) else cast(Chance, numbering.named(step)).weights
            for target, weight in weights.items():
                if isinstance(target, Midround):
                    target = target[0], *(v for name, v in zip(target[0].live, target[2:], strict=True) if "." in name)
                elif isinstance(target, Ended | Carrying):
                    target = target.end if isinstance(target, Ended) else self.frozen(target.thawed(False))
                found[target] = found.get(target, 0) + Fraction(int(weight), int(sum(weights.values())))
            return found

        clean = self.frozen(state.thawed(False))
        if all(meaning(state) != meaning(clean) for _ in range(2)):
            raise InputError(
                f"The same state gave two steps, since an earlier round had changed `{self._memory}`. {USUAL_CAUSES}"
            )

    def advice(self, sample: Iterable[Any]) -> str:
        """Says how there might be fewer states, given some of them."""
        if advice := self.plan.advice():
            return advice
        places = (state for state in sample if type(state) is Midround)
        values = {pair for place in places for pair in place.frozen_fields()}
        for name, count in Counter(name for name, _ in values).most_common(1):
            if count > _MANY_VALUES:
                return f"They differ most in `{name}`. Keep in it only what makes a difference"
        return ""

    def busiest_line(self) -> str | None:
        own = (
            node for node in self.machine.nodes.values() if node.call and is_users(node.call.program.code.co_filename)
        )
        busiest = max(own, key=lambda node: node.runs + node.visits, default=None)
        return f"{busiest.line}, which has been run {busiest.runs + busiest.visits:,} times" if busiest else None
