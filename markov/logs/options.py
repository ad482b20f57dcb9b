"""What is known of a log before it is read: what the user has said, and the words of its game."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from ..errors import InputError, quoted, whole_number
from ..model.steps import RESULTS
from .cells import cleaned, is_number, usual_result
from .lexicon import TRUTHS


class Vocabulary(NamedTuple):
    """The words that a game adds to the lexicon."""

    outcomes: tuple[Hashable, ...]
    settings: frozenset[str]
    takes: Callable[[str, str], bool]  # whether a setting has this value
    is_of_one_game: bool = True
    has_scores: bool = False
    is_lost_by_running_out: bool = True
    names: frozenset[str] = frozenset()  # of games, which a column such as `NAME_result` may mention


@dataclass(frozen=True, eq=False)
class Options:
    vocabulary: Vocabulary
    columns: dict[str, str] = field(default_factory=dict)  # by role; `none` says that the log has no such column
    labels: dict[str, Hashable] = field(default_factory=dict)  # the result that each stands for
    ignore_rounds: bool = False
    games: int | None = None  # in each row of totals

    @classmethod
    def of(
        cls,
        vocabulary: Vocabulary,
        columns: Mapping[str, object],
        labels: Mapping[Any, object],
        ignore_rounds: bool,
        games: int | None,
    ) -> Self:
        meanings: dict[str, Hashable] = {}
        for result, label in labels.items():
            if label is not None and meanings.setdefault(cleaned(label), result) != result:
                raise InputError(f"The label {quoted(label)} is given for two results. Give each its own.")
            if label is not None and cleaned(label) in ("null", "none"):  # a JSON null reads as an empty cell
                meanings.setdefault("", result)
        for outcome in vocabulary.outcomes:
            if outcome not in RESULTS:
                meanings.setdefault(cleaned(str(outcome)), outcome)
        named = {role: str(name) for role, name in columns.items() if name is not None}
        if ignore_rounds and cleaned(named.get("rounds", "none")) != "none":
            raise InputError("--rounds-column and --ignore-rounds contradict each other. Keep one.")
        games = None if games is None else whole_number(games, "The number of games", 1)
        return cls(vocabulary, named, meanings, ignore_rounds, games)

    def result(self, cell: object) -> Hashable | None:
        return self.labels.get(cleaned(cell), usual_result(cell))

    def looks_like_result(self, cell: object) -> bool:
        return self.result(cell) is not None or cleaned(cell) in TRUTHS

    def has_result(self, cells: Iterable[object]) -> bool:
        return any(map(self.looks_like_result, cells))

    def looks_like_value(self, cell: object) -> bool:
        return is_number(cell) or self.looks_like_result(cell)

    def lacks(self, role: str) -> bool:
        """Whether the user has said that no column has this role."""
        return cleaned(self.columns.get(role)) == "none"

    def setting(self, name: object) -> str | None:
        """The game's setting that goes by this name."""
        spelled = cleaned(name).replace("_", "-").replace(" ", "-")
        return spelled if spelled in self.vocabulary.settings else None
