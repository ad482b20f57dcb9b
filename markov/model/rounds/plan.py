"""How a game's rounds are followed. The plan begins hopeful, and gives up each hope that turns out to be false."""

import ast
import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from inspect import CO_GENERATOR
from math import inf
from traceback import walk_stack, walk_tb
from types import CodeType, FrameType
from typing import Any, NoReturn

from ...limits import OR_SIMULATE
from ..faults import place, runs_users_code
from ..inner import Snapshot
from .dice import Dice
from .outside import Watch
from .scripts import ONE_BY_ONE
from .source import file_of, yields
from .values import Values
from .vocabulary import Vocabulary

LENGTH, SCORE, LOG = "length", "score", "log"  # what a counter or a list that is returned may be
HOW_TO_DEAL = "Keep a shuffled list under one name, deal from it only with pop(), and sort any copy of it"
_ONE_BY_ONE_SINCE = "The ways are followed one by one, since"
_HAS_YIELD = "has `yield`. Have it return its result, and call it again for each"
FEW_DICE = 4  # in a pool that is not worth putting off
_MANY_CARDS = 13
_WORD = re.compile(r"[^\W\d]\w*")


class Replan(BaseException):
    """The plan has changed, so all that was found by it is void."""


@dataclass(eq=False, slots=True)
class Plan:
    values: Values
    dice: Dice
    vocabulary: Vocabulary
    is_unmerged: bool = False  # whether each round is run from its beginning for every way
    why_not_merged: str = ""  # the last cause of that, or of a function's being `opaque`, with its mend
    has_bags: bool = True
    has_holes: bool = True
    hands_on_errors: bool = True  # from one block to another
    has_counters: bool = False
    measured_logs: set["Site"] = field(default_factory=set)  # those that have been given up for their length
    counts_logs: bool = False  # whether the length of a log is a counter
    has_caps: bool = False  # on the counts that are read
    is_a_function: bool = False  # whether the one round is a simulator's whole game, which keeps its own time
    loop_lines: tuple[int, ...] = ()  # of its outermost loops that use luck
    unread_globals: set[str] = field(default_factory=set)
    trusts_caches: bool = True
    is_timed_at_the_end: bool = False  # whether a round's time is known only at its end
    remembers: bool = False  # whether a place keeps the state in which its round began
    choices_take_time: bool = False
    opaque: set[CodeType] = field(default_factory=set)  # the functions that are run way by way
    captured: set[str] = field(default_factory=set)  # the variables that outlive a block in a closure
    world: list[Watch] = field(default_factory=list)  # what the round changes outside its state
    caches: list[Watch] = field(default_factory=list)  # and what it changes unheeded
    trees: dict[CodeType, Any] = field(default_factory=dict)  # of the functions whose loops are marked
    sites: dict[Hashable, "Site"] = field(default_factory=dict)
    undecided: dict["Site", "Site"] = field(default_factory=dict)  # for that of a pool's bags, that of its dice
    is_final: bool = False  # whether something that has been found by it is in use
    is_stale: bool = False  # it is kept, since a bare `except` may catch `Replan`

    def restart_with(self, **values: Any) -> NoReturn:
        for name, value in () if self.is_final else values.items():
            setattr(self, name, value)
        self.is_stale = True
        raise Replan

    def restart(self) -> NoReturn:
        self.restart_with()

    def distrust_memos(self) -> NoReturn:
        self.restart_with(trusts_caches=False, caches=[])

    def run_way_by_way(self, code: CodeType, why: str) -> NoReturn:
        self.restart_with(opaque=self.opaque | {code}, why_not_merged=f"`{code.co_name}` {why}")

    def try_putting_off(self, pool: "Site", few: int = 0) -> None:
        """Leave its dice undecided from now on, unless they are few or that has been tried."""
        if pool.dice > few and not (pool in self.undecided or self.is_final):
            self.undecided[pool] = Site(self, "")
            self.restart()

    def put_off(self, pool: "Site") -> "Site | None":
        """The site of its dice, if they are left undecided."""
        site = self.undecided.get(pool)
        return site if site and not site.is_ordered else None

    @property
    def has_undecided_dice(self) -> bool:
        return self.has_bags and any(map(self.put_off, self.undecided))

    def decide_the_rolls(self, most_dice: float = inf) -> None:
        """Those of the pools that have no more than so many."""
        for site in filter(None, (self.put_off(pool) for pool in self.undecided if pool.dice <= most_dice)):
            site.give_up()

    def cut_the_loops_at(self, calls: Iterable[tuple[FrameType, int]]) -> None:
        """Begin again if these lines, which use luck, are in loops that have been taken for unlucky."""
        lines = ((frame.f_code, line) for frame, line in calls if runs_users_code(frame))
        trees = [(tree, line) for code, line in lines for tree in file_of(code).functions.values()]
        if not self.is_final and self.vocabulary.has_found_lucky_loops(trees):
            self.restart()

    def may_cut_a_try(self) -> bool:
        return self.hands_on_errors and not self.vocabulary.looks_into_errors

    def why_one_by_one(self, error: Exception) -> str:
        """The likeliest cause that ways are too many to follow, and the way on."""
        calls = (each for each in walk_tb(error.__traceback__) if runs_users_code(each[0]))
        whole = next(filter(None, (self._left_whole(frame.f_code, line) for frame, line in calls)), "")
        if why := self.why_not_merged or whole:
            return f"{_ONE_BY_ONE_SINCE} {why}{OR_SIMULATE}."
        if self.dice._has_shuffled:
            used = self.use_of_an_order() or "A list is shuffled that is no plain variable or field"
            return f"{used}, so every order of the shuffle is followed. {HOW_TO_DEAL}{OR_SIMULATE}."
        if self.use_of_an_order():
            return f"{self.advice()}{OR_SIMULATE}."
        return ONE_BY_ONE

    def _left_whole(self, code: CodeType, line: int) -> str:
        """Says why a line that is being run has not been cut into blocks, if that is plain."""
        if code.co_name == "<genexpr>":
            return f"they are in the generator expression at {place(code.co_filename, line)}. Make that a list"
        if code.co_flags & CO_GENERATOR:
            where = place(code.co_filename, code.co_firstlineno)
            return f"`{code.co_name}` at {where} {_HAS_YIELD}"
        kinds: Any = ast.With | (ast.ExceptHandler if self.may_cut_a_try() else ast.Try)
        nodes: Iterator[Any] = (node for tree in file_of(code).functions.values() for node in ast.walk(tree))
        for node in nodes:
            if isinstance(node, kinds) and node.lineno <= line <= node.end_lineno:
                keyword = type(node).__name__.lower().removesuffix("handler")
                where = place(code.co_filename, node.lineno)
                return f"they are under the `{keyword}` at {where}. Move the rolls out of it"
        return ""

    def use_of_an_order(self, fewest_cards: int = 0) -> str:
        """Says where that of a list has been found to matter, if anywhere."""
        ordered = [site for site in self.sites.values() if (site.is_ordered or site.used_at) and site.line]
        ordered = [site for site in ordered if not 0 < site.cards < fewest_cards]
        return f"What is made at {ordered[-1].line} is used in order{ordered[-1].used_at}" if ordered else ""

    def advice(self) -> str:
        """Says which function or list is the likely cost, if any is, and how to do without that."""
        if self.why_not_merged:
            return f"{_ONE_BY_ONE_SINCE} {self.why_not_merged}"
        used = self.use_of_an_order(fewest_cards=4)  # a shuffle of the players costs little
        if used and self.dice._has_shuffled:
            return f"{used}. {HOW_TO_DEAL}"
        if used:
            pool = "" if self.is_a_function else ", or roll it with dice.pool(n, die)"
            way_on = f"If its order does not matter, sort it{pool}. Better still, keep only a running count or total"
            return f"{used}, so each order counts apart. {way_on}"
        if site := next((site for site in self.sites.values() if site.cards > _MANY_CARDS), None):
            shuffled = f"The list that is shuffled at {site.line} has {site.cards} different cards"
            return f"{shuffled}. Leave out whatever makes no difference, such as their suits"
        for tree in filter(self.vocabulary.has_luck, filter(yields, self.vocabulary.trees)):
            return f"{_ONE_BY_ONE_SINCE} `{tree.name}` at line {tree.lineno} {_HAS_YIELD}"
        return ""

    def returned(self, place: Hashable) -> "Site | None":
        """That of the counter or log which a simulator has at this place in its result."""
        return next((site for site in self.results if place in site.places), None)

    def expect(self, site: "Site", place: Hashable, order: int, is_a_log: bool) -> NoReturn:
        """From now on, a result has this counter or log in this place."""
        if not site.role:
            site.role, site.bit = LOG if is_a_log else SCORE, 1 << sum(bool(each.bit) for each in self.sites.values())
        site.places[place] = order
        self.recast()

    def recast(self) -> NoReturn:
        """One returned counter that goes up by 1 is the length, and one other the score. More are outcomes.

        The length is that which is under the fewest `if`s, and then the first in the result.
        """
        counters = sorted(
            (site for site in self.results if site.role is not LOG), key=lambda site: min(site.places.values())
        )
        length = min((site for site in counters if site.goes_by_one), key=lambda site: site.depth, default=None)
        score = min((site for site in counters if site is not length), key=lambda site: site.goes_by_one, default=None)
        for site in () if self.is_final else counters:
            site.role = LENGTH if site is length else SCORE if site is score else None
            site.is_ordered = not site.role
        self.restart()

    def counters(self) -> tuple[str | None, str | None]:
        """The names of those that are returned as the length and the score."""
        keys: Any = {site.role: key for key, site in self.sites.items() if site in self.results}
        # A loop over `count` has a variable of our own making.
        names = {role: re.sub(r"^_(.*)_\d+_$", r"\1", keys[role][1]) for role in keys.keys() - {LOG}}
        return names.get(LENGTH), names.get(SCORE)

    def returns(self, role: str) -> bool:
        return any(site.role is role for site in self.results)

    @property
    def results(self) -> list["Site"]:
        return [site for site in self.sites.values() if site.role] if self.has_bags and not self.is_unmerged else []

    def cap(self, name: str) -> "Site | None":
        """The site of the cap on a count, if it may have one."""
        site = self.site(("cap", name)) if self.has_caps else None
        if site:
            site.cap = site.cap or 1
        return site

    def reads_a_count(self, name: str) -> bool:
        """Whether a variable or a field such as `team[1].gold`, whatever holds it, is a count that is read."""
        keys = (key for key, site in self.sites.items() if site.is_ordered and isinstance(key, tuple))
        return any(key[0] == "count" and _WORD.findall(key[1])[-1:] == _WORD.findall(name)[-1:] for key in keys)

    @property
    def has_given_up_every_cap(self) -> bool:
        caps = [site for site in self.sites.values() if site.cap]
        return bool(caps) and all(site.is_ordered for site in caps)

    def site(self, key: Hashable, line: str = "") -> "Site | None":
        """The site, unless its order is known to matter."""
        site = self.sites.get(key) or self.sites.setdefault(key, Site(self, line))
        return site if self.has_bags and not site.is_ordered else None


class Site(Snapshot):
    """A place in the game's code that makes a list, or goes through one, in an order that may not matter.

    A counter and a log have one too, which `is_ordered` once they have been read.
    """

    __slots__ = (
        "bit",
        "cap",
        "cards",
        "depth",
        "dice",
        "firsts",
        "goes_by_one",
        "has_objects",
        "hinders",
        "is_dealt_out",
        "is_ordered",
        "length",
        "line",
        "modulus",
        "places",
        "plan",
        "raises",
        "role",
        "tail",
        "used_at",
    )

    def __init__(self, plan: Plan, line: str) -> None:
        self.plan, self.line, self.value = plan, line, self
        self.is_ordered, self.modulus, self.used_at = False, 1, ""
        self.tail = 0  # the last items of a log that are read, or of undecided dice that are read again
        self.length: Site | None = None  # the counter of a log's items
        self.role: str | None = None  # if it is returned
        self.places: dict[Hashable, int] = {}  # in the results, each with its order there
        self.firsts: set[int] = set()  # the values at which a returned counter has begun
        self.cards = 0  # the different ones that it has shuffled
        self.cap = self.raises = 0  # that of a count which is read, and the times that it has been too low
        self.dice = 0  # the most that it has rolled as a pool
        self.has_objects = False  # whether any of those may change
        self.is_dealt_out = False  # whether its decks are never taken for mere bags, and keep what has been turned up
        self.hinders: set[Site] = set()  # those of the dictionaries that have been given up for holding its stand-ins
        self.bit, self.goes_by_one, self.depth = 0, True, inf

    def note_a_use(self) -> None:
        """Keep the first line that is found to use its order."""
        if self.line and not self.used_at:
            lines = (line for frame, line in walk_stack(None) if runs_users_code(frame))
            self.used_at = next((f" at line {line}" for line in lines), "")

    def give_up(self) -> NoReturn:
        """Its order does matter. A deck or a pool is first tried as a list whose items are turned up one by one."""
        self.plan.try_putting_off(self, FEW_DICE)
        if self in self.plan.undecided.values():  # a loop may have been lucky only for its sake
            self.plan.vocabulary.take_for_lucky(set())
        if self.cards and not (self.is_dealt_out or self.plan.is_final):
            self.is_dealt_out = True
            self.plan.restart()
        self.used_at = ""
        self.note_a_use()
        self.is_ordered, self.role = not self.plan.is_final, None
        while self.is_ordered and self.hinders:
            self.hinders.pop().is_ordered = False
        self.plan.recast()
