"""What is known of a log before it is read: what the user has said, and the words of its game."""

from collections.abc import Hashable, Iterable, Mapping

from ..errors import InputError, quoted, whole_number
from ..model.steps import RESULTS
from .cells import cleaned, is_number, usual_result
from .lexicon import TRUTHS
from .vocabulary import Vocabulary


class Options:
    """`columns` are by role, `labels` give the result that each stands for, and `games` is for each row of totals."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        columns: Mapping[str, object],
        labels: Mapping[str, object],
        ignore_rounds: bool,
        games: int | None,
    ) -> None:
        self.vocabulary, self.ignore_rounds = vocabulary, ignore_rounds
        self._settings = {name.lower().replace("_", "-") for each in vocabulary.rules for name in each.names()}
        self.labels: dict[str, Hashable] = {}
        for result, label in labels.items():
            if label is not None and self.labels.setdefault(cleaned(label), result) != result:
                raise InputError(f"The label {quoted(label)} is given for two results. Give each its own.")
            if label is not None and cleaned(label) in ("null", "none"):  # a JSON null reads as an empty cell
                self.labels.setdefault("", result)
        for outcome in vocabulary.outcomes:
            if outcome not in RESULTS:
                self.labels.setdefault(cleaned(str(outcome)), outcome)
        self.columns = {role: str(name) for role, name in columns.items() if name is not None}
        if ignore_rounds and "rounds" in self.columns and not self.lacks("rounds"):
            raise InputError("--rounds-column and --ignore-rounds contradict each other. Keep one.")
        self.games = None if games is None else whole_number(games, "The number of games", 1)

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
        return spelled if spelled in self._settings else None
