"""The results that a column's cells stand for. A number or a truth value depends on the column's name."""

from collections.abc import Hashable

from ...errors import InputError, listed, quoted
from ...games import NAMES
from ..cells import cleaned, names_no_side, without_nouns, words
from ..fields import names_winner, spaced
from ..lexicon import A_WON, B_WON, CALLED, OF_A, OF_B, OF_NEITHER, OPPOSITES, TRUTHS
from ..log import NOT_A, NOT_B
from .grid import Grid

_MEANINGS: dict[Hashable, str] = {
    "a": "A won",
    "b": "B won",
    "draw": "a draw",
    "unfinished": "unfinished",
    NOT_A: "A did not win",
    NOT_B: "B did not win",
}


def _view(name: str) -> str | None:
    """Whose `win` or `true` a column holds. It is A's unless the name says otherwise, or may do so."""
    parts = spaced(name).split()
    sides = ["a" if part in OF_A else "b" for part in parts if part in OF_A | OF_B]
    if len(set(sides)) > 1 and {"v", "vs", "against"} & set(parts):
        return sides[0]
    if len(set(sides)) > 1 or {"lost", "loser", "loses"} & set(parts):
        return None
    is_neutral = len(parts) < 2 or all(OF_NEITHER.fullmatch(part) or part in NAMES for part in parts)
    return sides[0] if sides else "a" if is_neutral else None


class Labels:
    """Reads the cells of one column of results, and remembers which labels it has met."""

    def __init__(self, grid: Grid, column: int) -> None:
        self._grid, self._column, self._options, self._log = grid, column, grid.options, grid.log
        self._met: dict[str, tuple[Hashable, int]] = {}  # each label: its result, and where it first was
        name, given = grid.name(column), grid.options.labels
        self._view = _view(name)
        self._by_convention: dict[str, Hashable] = {}
        if B_WON.fullmatch(name):
            self._by_convention = dict.fromkeys(OPPOSITES, "b") | dict.fromkeys(OPPOSITES.values(), NOT_B)
        elif self._view == "b" or (self._view is None and TRUTHS.keys() & grid.values(column)):
            rest: dict[Hashable, Hashable] = {"a": NOT_A, "b": NOT_B}
            self._by_convention = {no: rest[given[yes]] for yes, no in OPPOSITES.items() if given.get(yes) in rest}
        elif A_WON.fullmatch(name):
            self._by_convention = dict.fromkeys(OPPOSITES, "a") | dict.fromkeys(OPPOSITES.values(), NOT_A)
        else:
            if not grid.names or names_winner(name, grid.options):
                self._by_convention |= TRUTHS
            if given.get("1") == "a" and "2" not in grid.values(column):
                self._by_convention["0"] = NOT_A
            elif not any(label.isdigit() and result in ("a", "b") for label, result in given.items()):
                self._by_convention |= {"1": "a", "2": "b"}

    def result(self, cell: object, place: int) -> Hashable:
        label, result = cleaned(cell), self._options.result(cell)
        if cell is not None and label in self._options.alike and result is None:
            raise InputError(f"{self._log.where(place)}: {quoted(cell)} could be several outcomes. Write it exactly.")
        if result is None and CALLED.match(words(cell)):
            result = self._options.result(without_nouns(words(cell)))
        if self._view != "a" and names_no_side(cell) and label not in self._options.labels:
            result = {"a": "b", "b": "a"}.get(str(result)) if self._view else None
        if result is None:
            result = self._by_convention.get(label)
        if result is None and self._options.labels.get(label, label) is not None:  # None may be an outcome
            raise self._unknown(label, place)
        self._met.setdefault(label, (result, place))
        return result

    def _unknown(self, label: str, place: int) -> InputError:
        where = f"{self._log.where(place)}, {self._grid.label(self._column)}: the result {quoted(label)}"
        if names_no_side(label) or label.lstrip("-").isdigit():
            return InputError(f"{where} could mean either side or a draw. {self._way_on(label)}")
        return InputError(f"{where} is unknown. Name it with --a-label, --b-label, --draw-label or --unfinished-label.")

    def _way_on(self, label: str) -> str:
        """The options that are likeliest to say what the label means."""
        seen = {*self._grid.values(self._column), *self._met}
        if names_no_side(label) and label not in TRUTHS:
            spelled = {self._options.result(each): each for each in sorted(seen) if names_no_side(each)}
            win, loss = spelled.get("a", "win"), spelled.get("b", "loss")
            return f"If about A, pass --a-label {win} --b-label {loss}; if about B, --a-label {loss} --b-label {win}."
        yes = next((yes for yes, no in OPPOSITES.items() if seen & {yes, no}), "1")
        if self._view == "b" or (self._view is None and seen & TRUTHS.keys()):
            return f"If it says whether B won, pass --b-label {yes}; if whether A won, --a-label {yes}."
        if seen & TRUTHS.keys():
            return f"Say which is which, as with --a-label {yes} --b-label {OPPOSITES[yes]}."
        if len(seen) > 6:
            return "If the column holds lengths, pass --winner-column none; if not, name results with --a-label."
        if seen <= {"0", "1"}:
            return "If the players are counted from 0, pass --a-label 0 --b-label 1; if 1 says that A won, --a-label 1."
        a, b, draw = ("1", "2", "0") if "2" in seen else ("0", "1", "-1") if {"0", "1"} <= seen else ("1", "-1", "0")
        return f"Say which is which, as with --a-label {a} --b-label {b} --draw-label {draw}."

    def finish(self) -> None:
        """Refuse labels that are in doubt when all are seen, and note how the others were read."""
        # A log in which every winner is 1 may count its players from 0.
        lone_one = self._by_convention.get("2") and "1" in self._met and "2" not in self._met
        if lone_one and "1" not in self._options.labels:
            raise self._unknown("1", self._met["1"][1])
        sided = [label for label, (result, _) in self._met.items() if result in ("a", "b")]
        sided = [label for label in sided if label not in self._options.labels]
        if (vague := list(filter(names_no_side, sided))) and len(vague) < len(sided):  # `win` among `a` and `b`
            where = self._log.where(self._met[vague[0]][1])
            raise InputError(f"{where}: {quoted(vague[0])} does not say for which side, as other results do. Mend it.")
        read = [(label, result) for label, (result, _) in self._met.items() if label != result]
        if renamed := [
            f"{quoted(label)} as {_MEANINGS[result]}"
            for label, result in read
            if result in _MEANINGS and label not in self._options.written.values()
        ]:
            self._log.reading.append(f"Read {listed(sorted(renamed)[:12], 'and')}.")
