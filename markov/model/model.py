"""The door: whatever is handed in becomes a `Model`, and nothing past here asks what it was.

A model is a game's `Dynamics` and its `Positions`, with the type, sides and settings from which it can be made again.
"""

from functools import cached_property, partial
from typing import Any

from ..errors import InputError, quoted
from .declared import DiceGame, is_ours
from .game_type import NO_SIDES, DeclaredType, GameType, Matchup
from .guards.faults import blame
from .positions import Positions
from .settings import Rules


class Model(Positions):
    """One game, with its sides and settings, as steps."""

    def __init__(
        self, game: Any, game_type: GameType | None = None, made_from: tuple[Matchup, Rules] | None = None
    ) -> None:
        super().__init__(game, game_type.file if game_type else None)
        if game_type:
            self.game_type = game_type
        if made_from:
            self._made_from = made_from

    def __reduce__(self) -> tuple[Any, ...]:
        return (make, (self.game_type, self.sides, self.settings)) if self._file else (Model, (self.game,))

    @cached_property
    def game_type(self) -> GameType:
        return type_of(type(self.game))

    @cached_property
    def _made_from(self) -> tuple[Matchup, Rules] | None:
        return self.game_type.read_back(self.game)

    @property
    def standard(self) -> type | None:
        """The class whose rules these are, by which shortcuts are found."""
        if not isinstance(self.game, DiceGame) or not isinstance(self.game_type, DeclaredType):
            return None
        return None if self._is_patched else self.game_type.rules_owner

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
        """The game as Python would name it."""
        return repr(self.game) if isinstance(self.game, DiceGame) else type(self.game).__name__

    def short_title(self) -> str:
        return (
            self.game_type.title
            if self.a is None
            else f"{self.game_type.title} {quoted(self.a, 24)} v {quoted(self.b, 24)}"
        )

    def notes(self) -> list[str]:
        return self.game.notes() if isinstance(self.game, DiceGame) else []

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
        if isinstance(self.game, DiceGame):
            return Model(self.game.varied(*sides, settings), self.game_type)
        return make(self.game_type, sides, settings)

    def share_rounds(self) -> None:
        """Follow each round once for all the matchups of this kind. It is called after `start`, before any step."""
        if self._rounds and self.game_type.has_sides and not isinstance(self.game, DiceGame):
            from .rounds.sideless import SidelessRounds

            shared = self.game_type.followed.setdefault(self.settings, SidelessRounds())
            if shared.serves(self.game):
                self.step = partial(shared.step, self.step)


def is_game(game: object) -> bool:
    """Whether an object, or a class, has the methods of a game."""
    start, step, round_ = (callable(getattr(game, name, None)) for name in ("start", "step", "round"))
    return start and (step or round_)


def type_of(cls: type, file: str | None = None) -> GameType:
    if issubclass(cls, DiceGame):
        return DeclaredType(cls, file)
    from .constructor import ConstructorType

    return ConstructorType(cls, file)


def adapt(game: object) -> Model:
    if isinstance(game, Model):
        return game
    if isinstance(game, type) or not is_game(game):
        hint = f" Did you mean {game.__name__}()?" if isinstance(game, type) and is_game(game) else ""
        raise InputError(
            "A game is an object with the methods start() and step(state) or round(state, dice), such as "
            f"DiceWar(10, 10); {quoted(game)} is not.{hint}"
        )
    return Model(game)


def adapt_class(cls: object, task: str) -> GameType:
    if isinstance(cls, GameType):
        return cls
    if not (isinstance(cls, type) and is_game(cls)):
        raise InputError(f"{task} takes the class of a game, such as BloodDice, and the settings as keywords.")
    return type_of(cls)


def _built(game_type: GameType, sides: Matchup, settings: Rules) -> Any:
    """A constructor that shuffles would give the odds of one deal."""
    from .guards.watch import luck_so_far, no_luck

    before, game = luck_so_far(), game_type.build(sides, settings)
    if luck_so_far() != before:
        with no_luck():
            game_type.build(sides, settings)
    return game


def make(game_type: GameType, sides: Matchup, settings: Rules) -> Model:
    try:
        game = game_type.build(sides, settings) if is_ours(game_type.cls) else _built(game_type, sides, settings)
    except (Exception, SystemExit) as error:
        blame(error, None, bool(game_type.file))
    return Model(game, game_type, None if isinstance(game, DiceGame) else (sides, settings))
