"""Following a real game at the table: what to ask the players next, and what to advise."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable
from typing import Any, ClassVar, NamedTuple

from ..errors import InputError
from ..model.model import Model


class Prompt(NamedTuple):
    """What the players must say next: the state that each answer leads to. It has no answers at the end."""

    text: str
    answers: dict[str, Any]
    is_roll: bool = False


class Standing(NamedTuple):
    """How a game stands at a prompt."""

    odds: dict[Hashable, Any]  # of the outcomes whose chances are known here
    moves: dict[str, Any]  # at a decision, the chooser's chance after each answer
    best: Collection[str] = ()  # several, where they are equal
    chooser: str | None = None
    shares: dict[str, Any] | None = None  # how often to play each move, where best play mixes them


class Guide(ABC):
    """A built-in game as it lies on a table: the pieces that make a side, and the questions that follow its play."""

    cards: ClassVar[tuple[str, ...]] = ()
    dice: ClassVar[tuple[str, ...]] = ()
    sweeps: ClassVar[tuple[str, ...]]  # lists of sides to start a balance table from
    assumes: ClassVar[str]  # about the play to come
    ignores: ClassVar[tuple[str, ...]]  # the settings that it has no use for

    def __init__(self, model: Model) -> None:
        self.model = model

    @abstractmethod
    def start(self) -> Any: ...

    @abstractmethod
    def prompt(self, state: Any) -> Prompt: ...

    @abstractmethod
    def judge(self, state: Any) -> Standing: ...

    @abstractmethod
    def held(self, state: Any) -> list[str]:
        """What A and B have, in words."""

    def follow(self, given: Iterable[int]) -> tuple[Any, list[tuple[str, str]]]:
        """The state after the answers with these numbers, and each question on the way with its answer."""
        state, history = self.start(), list[tuple[str, str]]()
        for number in given:
            text, answers, _ = self.prompt(state)
            if not 0 <= number < len(answers):
                raise InputError("The moves in the address do not fit this game. Change the sides to begin anew.")
            answer, state = list(answers.items())[number]
            history.append((text, answer))
        return state, history
