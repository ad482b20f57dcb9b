"""The door: whatever is handed in as a game becomes a `Model`, and nothing past here asks what it was."""

import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property, partial
from numbers import Integral
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any, NoReturn

from ..errors import InputError, listed, quoted
from .faults import blame
from .game_type import NO_SIDES, GameType, Matchup, type_of
from .inner import Inner, Way, as_text, origin
from .literals import classes_in, parts_in
from .numbering import CopiedSteps, NumberedStep, Numbering
from .parameters import Written, binds
from .settings import SIDES, Rules
from .steps import Chance, Choice, End, Holding, Step, not_a_step, require_hashable

if TYPE_CHECKING:
    from .rounds.follow import Rounds
    from .rounds.sideless import SidelessRounds

_STEPS = End, Chance, Choice


class Model:
    """One matchup as a start and steps, whether it was written in steps or in rounds.

    It calls the game's own methods, has a plain default for each optional one, and blames a fault on its line.
    """

    def __init__(
        self, game: Any, game_type: GameType | None = None, made_from: tuple[Matchup, Rules] | None = None
    ) -> None:
        self.game, self.game_type = game, game_type or type_of(type(game))
        self._given = made_from
        self._scene: list[Any] = []
        self.as_it_was: Callable[[], AbstractContextManager[None]] = nullcontext
        self._choices: dict[str, bool] = {}  # of how its rounds are followed
        self._shared: SidelessRounds | None = None  # rounds that other matchups follow too

    def __reduce__(self) -> tuple[Any, ...]:
        is_made = self.game_type.file or self.game_type.function
        return (make, (self.game_type, self.sides, self.settings)) if is_made else (Model, (self.game,))

    # What it is made from

    @cached_property
    def _made_from(self) -> tuple[Matchup, Rules] | None:
        if self._given or not self.is_users:
            return self._given or self.game_type.read_back(self.game)
        from .rounds.outside import Outside

        before = Outside([self.game])  # reading back calls the constructor again
        try:
            return self.game_type.read_back(self.game)
        finally:
            before.restore()

    @property
    def is_built_in(self) -> bool:
        """Whether it is one of our games, with no method replaced. Its parts then hold for it."""
        return self.game_type.is_built_in and not any(map(callable, vars(self.game).values()))

    @property
    def is_users(self) -> bool:
        """Whether any of its code is the user's, and so has to be checked."""
        return not (self.is_built_in if self.game_type.is_built_in else _is_ours(type(self.game)))

    @property
    def can_vary(self) -> bool:
        """Whether the same game can be made with other sides or settings."""
        return self._made_from is not None

    @property
    def sides(self) -> Matchup:
        return self._made_from[0] if self._made_from else NO_SIDES

    @property
    def settings(self) -> Rules:
        return self._made_from[1] if self._made_from else Rules()

    def varied(self, sides: Matchup | None = None, settings: Rules | None = None) -> "Model":
        """The same game with other sides or other settings."""
        sides, settings = sides or self.sides, settings or self.settings
        if (sides, settings) == (self.sides, self.settings):
            return self
        if not self.can_vary:
            raise InputError(
                f"This {self.game_type.title} cannot be made again with other sides or settings. "
                "Keep its constructor's parameters as attributes, as a dataclass does."
            )
        return self._remade(sides, settings)

    def can_be_rebuilt(self) -> bool:
        """Whether `afresh` gives this very game: not if its owner has set an attribute since it was built."""
        if self._given:
            return not (self.game_type.scenes and self.game_type.scenes.used_up)
        is_the_same = False
        with suppress(Exception):  # the user's own `==`
            is_the_same = self.can_vary and object.__getstate__(self.afresh().game) == object.__getstate__(self.game)
        self.set_the_scene()
        return is_the_same and not (self.game_type.scenes and self.game_type.scenes.used_up)

    def afresh(self) -> "Model":
        """The game built anew from its sides and settings."""
        made_from = self.sides, self.settings
        game = self.game_type.remake(self.game, *made_from)
        return self._in_this_scene(game) if game else make(self.game_type, *made_from, is_known=True)

    def _in_this_scene(self, game: Any, made_from: tuple[Matchup, Rules] | None = None) -> "Model":
        """The model of a game for which no constructor has been called since this one's."""
        other = Model(game, self.game_type, made_from)
        other._scene, other.as_it_was = self._scene, self.as_it_was
        return other

    def remember_as_it_is(self) -> None:
        """It is explored when it is first needed, and by then its owner may have changed it or its globals."""
        if self.is_users and not (self.game_type.file or self.game_type.scenes) and self.as_it_was is nullcontext:
            from .rounds.outside import Outside
            from .scenes import as_at_first

            self.as_it_was = partial(as_at_first, Outside([self.game]))

    def set_the_scene(self) -> None:
        """Have all that is outside it as it left that, though other games have been built since."""
        if self.game_type.scenes:
            self.game_type.scenes.change_to(self._scene)

    def following(self, **choices: bool) -> "Model":
        """The same game, with its rounds followed by these choices of a `Plan`, such as `is_unmerged`."""
        other = self._in_this_scene(self.game, self._given)
        other._choices = self._choices | choices
        return other

    def _remade(self, sides: Matchup, settings: Rules) -> "Model":
        game = self.game_type.remake(self.game, sides, settings)
        return self._in_this_scene(game) if game else make(self.game_type, sides, settings)

    # How it is shown

    @property
    def a(self) -> str | None:
        return self.game_type.show_side(self.sides[0], 0) if self.can_vary else None

    @property
    def b(self) -> str | None:
        return self.game_type.show_side(self.sides[1], 1) if self.can_vary else None

    @property
    def rules(self) -> dict[str, str]:
        return self.settings.resolved()

    @property
    def label(self) -> str:
        return self.game_type.label(self.game)

    def short_title(self) -> str:
        title = self.game_type.title
        return title if self.a is None else f"{title} {quoted(self.a, 24)} v {quoted(self.b, 24)}"

    @cached_property
    def classes(self) -> list[type]:
        """The records and Enums that its states may hold."""
        from .rounds.outside import Outside, is_a_games

        found = classes_in(*Outside([self.game, self.start()]).objects.values())
        return [each for each in found if is_a_games(each) and each is not type(self.game)]

    def notes(self) -> list[str]:
        return self.game_type.notes(self.game)

    def counters(self) -> tuple[str | None, str | None]:
        """The names of those that a simulator returns as its length and its score."""
        assert self.rounds
        return self.rounds.plan.counters()

    def what_is_counted(self) -> str:
        """Says what a simulator's length is, and its score."""
        assert self.rounds
        (length, score), loops = self.counters(), self.rounds.plan.loop_lines
        lines = [f"A round is one pass of the loop at line {listed(map(str, loops))}."] if loops else []
        lines = [f"The length is the counter `{length}`."] if length else lines
        return " ".join(lines + [f"The score is the counter `{score}`."] * bool(score))

    # How it goes

    @cached_property
    def _whole(self) -> Any:
        return self.game_type.whole(self.game)

    @cached_property
    def _own_rounds(self) -> "Rounds | None":
        if not self.rolls_dice:
            return None
        start = self.start()  # which may set up what the rounds read
        from .rounds.follow import Rounds

        rounds = Rounds(self._whole, start, self.is_users, **self._choices)
        if self.game_type.function:
            self.game.prepare(rounds, self.blame)
        return rounds

    @property
    def rounds(self) -> "Rounds | None":
        return self._shared if self._shared and not self._shared.has_failed else self._own_rounds

    @cached_property
    def rolls_dice(self) -> bool:
        """Whether it is written in rounds, and so can be played with real dice."""
        return _is_played_in_rounds(self._whole)

    def blame(self, error: BaseException, method: str, *state: Any) -> NoReturn:
        """Raise the error as a fault in that method of the game, with its line. `step` stands for `round` too."""
        own = getattr(self._whole, "round" if method == "step" and self.rolls_dice else method)
        in_file, cls = bool(self.game_type.file), type(self.game)
        if not state or self.game_type.function or isinstance(origin(state[0]), Inner):
            blame(error, own, in_file)
        # The library's own step may fail in a subclass, where no line of the user's is running.
        inherited = f"{cls.__name__} has a state that its parent's rules cannot take under these settings"
        is_a_subclass = _is_ours(own) and not _is_ours(cls)
        blame(error, own, in_file, origin(state[0]), otherwise=inherited if is_a_subclass else None)

    def _call(self, method: str, *state: Any) -> Any:
        try:
            return getattr(self._whole, method)(*state)
        except (Exception, SystemExit) as error:
            self.blame(error, method, *state)

    @cached_property
    def _first_state(self) -> Any:
        if not self.is_users:
            return self._call("start")
        from .rounds.luck import refusing_luck

        self.set_the_scene()
        try:
            return refusing_luck(self._whole.start, getattr(self._whole.start, "__globals__", {}))
        except (Exception, SystemExit) as error:
            self.blame(error, "start")

    def start(self) -> Any:
        if self.rolls_dice:
            return self._first_state
        state = self._call("start")
        try:
            require_hashable(state)
        except InputError as fault:
            self.blame(fault, "start")
        return state

    def step(self, state: Any) -> Step:
        try:
            found = (self.rounds or self._whole).step(state)
            if isinstance(found, _STEPS):
                return found
            raise not_a_step(state, found)
        except (Exception, SystemExit) as error:
            self.blame(error, "step", state)

    def numbering(self) -> Numbering:
        """A new one for the states of its chain."""
        return self.rounds.numbering() if self.rounds and self.rounds is not self._shared else Numbering()

    def steps_by(self, numbering: Numbering) -> Callable[[Any], Step | NumberedStep | CopiedSteps]:
        """The same as `step`, while exploring. A game's own rounds number their targets, which is faster."""
        if not (rounds := self.rounds) or rounds is self._shared:
            return self.step

        def step(state: Any) -> End | NumberedStep | CopiedSteps:
            try:
                return rounds.numbered_step(state, numbering)
            except (Exception, SystemExit) as error:
                self.blame(error, "step", state)

        return step

    def require_two_sides(self) -> None:
        """An object that is equal only to itself is not copied, so in a table it may stand on both sides."""
        a, b = (each.value() if isinstance(each, Written) else None for each in self.sides)
        is_held_twice = a is b and hasattr(a, "__dict__") and sum(part is a for part in parts_in(self.start())) > 1
        if is_held_twice and self.rounds and self.rounds.plan.vocabulary.changed.intersection(vars(a)):
            raise InputError(
                f"Both sides are the one object {quoted(self.a)}, so play would change them together. Have `start` "
                "return copies, or make the class a dataclass."
            )

    def share_rounds(self) -> None:
        """Follow each round once for all the matchups of this type. It is called after `start`, before any step."""
        if (
            self.rolls_dice
            and self.game_type.has_sides
            and not (self.game_type.function or hasattr(self.game, "about"))
        ):
            from .rounds.sideless import shared_rounds

            self._shared = shared_rounds(self.game, self.start(), self.game_type, self.settings)

    def ways_to_decisions(self, state: Any, only_the_first: bool) -> list[Way] | None:
        """Those of the round from a state. It is None in a game of steps, and where they are too many."""
        from .rounds.decisions import ways_to_decisions

        return ways_to_decisions(self.rounds, state, only_the_first) if self.rounds else None

    def guard(self, starts: Sequence[Any], states: Sequence[Any], step_of: Callable[[Any], Any]) -> None:
        """Refuse a game of rounds whose real play is not that of these states, or have it explored again."""
        from .rounds.guard import Guard

        assert self.rounds
        self.game_type.replays += 1
        guard = Guard(self.rounds, step_of)
        try:
            with self.rounds.following(), self.rounds.plan.dice._quiet():
                guard.check(starts, states, self.game_type.replays)
        except (Exception, SystemExit) as error:
            self.blame(error, "step", *([] if guard.state is None else [guard.state]))

    def require_no_endless_growth(self, states: Sequence[Any], targets: Callable[[Any], Iterable[Any]]) -> None:
        """Refuse a game in which something grows without end, given the states so far and those after each."""
        from .rounds.growth import require_no_endless_state
        from .rounds.scripts import GrowsWithoutEnd

        try:
            require_no_endless_state(self._whole, "round" if self.rounds else "step", states, targets)
        except GrowsWithoutEnd as refusal:
            if self.rounds:
                self.rounds.forget_what_grows(refusal)
            raise

    def require_a_cap_on_what_grows(self) -> None:
        """Refuse at once if no cap has held. A few real games mostly show that, or else how high each must be."""
        if self.rounds and (refusal := self.rounds.refusal):
            self.game.prepare(self.rounds, self.blame)
            if self.rounds.plan.has_given_up_every_cap:
                raise refusal

    # What its states mean to a player

    @cached_property
    def _optional(self) -> set[str]:
        """Those of the optional methods that the game has, with a state for their parameter."""
        names = "holdings", "describe", *(() if self.rolls_dice else ("begins_round", "ends_a_game", "decision_words"))
        return {name for name in names if binds(getattr(self._whole, name, None), None)}

    @cached_property
    def _starts_from_its_sides(self) -> bool:
        """Whether a state that is a pair of whole numbers is what the sides hold."""
        sides = self.sides if self.can_vary else tuple(getattr(self.game, side, None) for side in SIDES)
        return self.game_type.has_sides and all(map(_is_count, sides)) and self.start() == sides

    def require_positions(self, task: str) -> None:
        """Refuse a simulator's function for a task that looks between its rounds."""
        if self.game_type.function:
            raise InputError(
                f"{task} needs the position after each round, and the function {self.game_type.title} shows only its "
                "result. Write it as a class with start() and round(state, dice), as `markov new blood` does."
            )

    def _misleads(self, method: str) -> bool:
        """Whether it has been found to read something that the rounds change outside the state."""
        return any(rounds and method in rounds.misleading for rounds in (self._shared, vars(self).get("_own_rounds")))

    def holdings(self, state: Any) -> tuple[Holding, Holding] | None:
        """What A and B have, if that is known. Inside a round, it is what they began the round with."""
        state, has_method = origin(state), "holdings" in self._optional
        if isinstance(state, Inner):  # a place that has forgotten
            return None
        if has_method and self._misleads("holdings"):
            raise InputError(
                "`holdings` reads something that the round changes, and not from its state. Keep it in the state, and "
                "read it there."
            )
        held = self._call("holdings", state) if has_method else state if self._starts_from_its_sides else None
        if isinstance(held, tuple | list) and len(held) == 2:
            a, b = (Holding(str(side), int(side)) if _is_count(side) else side for side in held)
            if isinstance(a, Holding) and isinstance(b, Holding):
                return a, b
        if has_method and held is not None:
            fault = InputError(f"holdings returned {quoted(held)}. It must return two whole numbers, A's and B's.")
            self.blame(fault, "holdings", state)
        return None

    def leaves_out_of(self, state: Any) -> bool:
        """Whether a state lacks the order of a list, a count or a log, since no round reads that."""
        if not (self.rounds and self.rounds.plan.sites):
            return False
        from .rounds.values import Unordered, classes_of

        return not Unordered._kinds.isdisjoint(classes_of(state))

    def traced(self, state: Any) -> tuple[Holding, Holding] | None:
        """What a trace's two columns are compared with: the holdings, or else a state that is two whole numbers."""
        own = origin(state)
        if "holdings" not in self._optional and isinstance(own, tuple) and len(own) == 2 and all(map(_is_count, own)):
            return Holding(str(own[0]), int(own[0])), Holding(str(own[1]), int(own[1]))
        return self.holdings(state)

    def words(self, decision: Any) -> dict[str, Any]:
        """What the chooser knows at a decision, by the game's own names."""
        from .rounds.names import parts_of

        if self.rolls_dice:
            return self.spread(decision.variables(), decision.forgotten())
        if "decision_words" in self._optional and (own := self._call("decision_words", decision)):
            return dict(own)
        return parts_of(decision, self._whole.step)

    def spread(self, variables: dict[str, Any], taken: Collection[str] = ()) -> dict[str, Any]:
        """A round's variables, with the parts of its state and the fields of any record in place of the whole."""
        from .rounds.names import spread

        return spread(variables, self._whole.round, taken) if self.rolls_dice else variables

    def begins_round(self, state: Any) -> bool:
        """Whether a game of steps says that a round begins here, though its time is counted at a later step."""
        return "begins_round" in self._optional and bool(self._call("begins_round", state))

    def is_between_games(self, state: Any) -> bool:
        """Whether one game of a match has just ended here."""
        return "ends_a_game" in self._optional and bool(self._call("ends_a_game", state))

    def describe(self, state: Any) -> str:
        if isinstance(origin(state), Inner):
            return str(state.moment(self.describe))
        has_method = "describe" in self._optional and not self._misleads("describe")
        name = as_text(self._call("describe", origin(state)) if has_method else origin(state))
        return f"{name}, {state.moment(self.describe)}" if isinstance(state, Inner) else name


def _is_ours(definition: object) -> bool:
    """Whether a class or a function is this library's own."""
    return (getattr(definition, "__module__", None) or "").startswith("markov.")


def _is_count(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _is_played_in_rounds(game: object) -> bool:
    """Whether `round` counts: where there is no `step`, or only one inherited from the library."""
    step = getattr(game, "step", None)
    is_inherited = _is_ours(step) and not _is_ours(type(game))
    return callable(getattr(game, "round", None)) and (is_inherited or not callable(step))


def is_game(game: object) -> bool:
    """Whether an object, or a class, has the methods of a game."""
    start, step, round_ = (callable(getattr(game, name, None)) for name in ("start", "step", "round"))
    return start and (step or round_)


def adapt(game: object) -> Model:
    """The model of whatever a task was given as its game."""
    if isinstance(game, Model):
        return game
    if is_a_function(game):
        kind = adapt_class(game, "")
        return make(kind, kind.read_matchup(None, None), kind.rules_type())
    if isinstance(game, type) or not is_game(game):
        hint = f" Did you mean {game.__name__}()?" if isinstance(game, type) and is_game(game) else ""
        raise InputError(
            "A game is a function that plays one, or an object with the methods start() and step(state) or "
            f"round(state, dice), such as DiceWar(10, 10); {quoted(game)} is not.{hint}"
        )
    return Model(game)


def is_a_function(game: object) -> bool:
    return isinstance(game, FunctionType | MethodType | partial)


def adapt_class(cls: object, task: str, takes_sides: bool = False) -> GameType:
    """The record of whatever a task was given as a game's class."""
    if isinstance(cls, GameType):
        return cls
    if is_a_function(cls):
        from .functions import SimulatorType

        return SimulatorType(cls, takes_sides=takes_sides)
    if not (isinstance(cls, type) and is_game(cls)):
        raise InputError(f"{task} takes the class of a game, such as BloodDice, and the settings as keywords.")
    return type_of(cls)


def make(game_type: GameType, sides: Matchup, settings: Rules, is_known: bool = False) -> Model:
    """The matchup of these sides and settings. It `is_known` if it has been made before."""
    build, cls = partial(game_type.build, sides, settings), game_type.cls
    if not (game_type.scenes or game_type.function or _is_ours(cls)):
        from .scenes import Scenes

        game_type.scenes = Scenes([cls])
    given = (each.value() for each in (*sides, *settings.arguments().values()) if isinstance(each, Written))
    with game_type.scenes.new(given, is_known) if game_type.scenes else nullcontext([]) as scene:
        try:
            if is_known or _is_ours(cls):
                game = build()
            else:  # a constructor that shuffles would give the odds of one deal
                from .rounds.luck import refusing_luck

                game = refusing_luck(build, vars(sys.modules.get(cls.__module__, sys)))
        except (Exception, SystemExit) as error:
            blame(error, cls.__init__, bool(game_type.file))  # type: ignore[misc]
    model = Model(game, game_type, game_type.made_from(game, sides, settings))
    model._scene = scene
    return model
