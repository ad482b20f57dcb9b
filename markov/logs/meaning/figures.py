"""From the named figures of one run of games to its summary. A rounded figure stands for all that rounds to it."""

import re
from collections.abc import Hashable, Sequence
from fractions import Fraction
from math import ceil, floor

from ...errors import InputError, quoted
from ..cells import cleaned, is_blank, rounded, unmarked, whole, words
from ..fields import LENGTH_FIGURES, is_of_results
from ..log import NOT_A, NOT_B, Figure, Log, Span, Summary
from ..options import Options
from ..table import Stated


def summary_of(figures: Sequence[Stated], place: int, usual_games: int | None, options: Options, log: Log) -> Summary:
    """The totals of one run. `usual_games` is the number of games that the log gives, elsewhere, for every run."""
    for each in figures:
        if cleaned(each.value) == "nan" and each.kind in LENGTH_FIGURES:
            log.leave_untested(quoted(each.name), each.place)
    return _Summarizer([each for each in figures if not is_blank(each.value)], place, options, log).summary(usual_games)


def length_figures(figures: Sequence[Stated], options: Options, log: Log) -> list[Figure]:
    """The figures about lengths that can be tested. The log is told of the others."""
    kinds, found = {each.kind for each in figures}, []
    in_rounds = {(each.kind, each.outcome) for each in figures if "round" in each.name.lower()}
    for place, name, value, kind, given in figures:
        is_other_unit = re.search("roll|toss|throw|move|step|turn", name.lower()) and "round" not in name.lower()
        kind = "unread" if is_other_unit and (kind, given) in in_rounds else kind
        if kind not in (*LENGTH_FIGURES, "rounds", "unread") or (options.ignore_rounds and kind != "unread"):
            continue
        number, exact = rounded(value), whole(value)
        if kind == "most" and "longest" not in kinds and "shortest" in kinds:
            kind = "longest"  # by itself it may be a cap
        if kind == "rounds" and number and number.has_point and exact is None:
            kind = "mean"
        text = f"{unmarked(name)}: {unmarked(value)}"
        if kind in ("total", "shortest", "longest") and exact is not None:
            reach = number.reach if number and "e" in cleaned(value) else 0
            found.append(Figure(kind, Fraction(exact - reach), Fraction(exact + reach), text, place, given))
        elif kind in ("mean", "median") and number and not number.is_percentage:
            found.append(Figure(kind, number.value - number.reach, number.value + number.reach, text, place, given))
        elif not is_blank(value):
            log.leave_untested(quoted(unmarked(name)), place, is_of_results(name, options))
    return found


class _Summarizer:
    def __init__(self, figures: list[Stated], place: int, options: Options, log: Log) -> None:
        self._figures, self._place, self._options, self._log = figures, place, options, log

    def _of(self, *kinds: str) -> list[Stated]:
        return [each for each in self._figures if each.kind in kinds]

    def _error(self, figure: Stated, text: str) -> InputError:
        shown = quoted(f"{unmarked(figure.name)}: {unmarked(figure.value)}", 80)
        return InputError(f"{self._log.where(figure.place)}: {shown} {text}")

    def summary(self, usual_games: int | None) -> Summary:
        for stranger in self._of("stranger"):
            raise self._error(stranger, "names no known side. Say which is which, with --a-label and --b-label.")
        games = self._stated_games() or self._options.games or usual_games
        wins, rates = self._of("wins"), self._of("rate")
        if _are_rates(wins, games):
            wins, rates = [], wins + rates
        counts = self._counts(wins)
        self._weigh_ties(wins, counts, games)
        if games is None:
            games = self._games_by_adding(counts, rates)
        for figure, span in self._rated(rates, games):
            known = counts.get(figure.outcome, span)
            if span.meets(known):
                counts[figure.outcome] = Span(max(span.low, known.low), min(span.high, known.high))
            else:
                self._log.leave_untested(f"{quoted(figure.name)}, which is not the count's share", figure.place, True)
        self._require_sum(counts, games)
        counts = {outcome: span for outcome, span in counts.items() if outcome not in (NOT_A, NOT_B)}
        return Summary(self._place, games, counts, length_figures(self._figures, self._options, self._log))

    def _weigh_ties(self, wins: list[Stated], counts: dict[Hashable, Span], games: int | None) -> None:
        """A count of ties may be of drawn games, or of tied rolls. Only the number of games tells which."""
        for figure in wins:
            names_ties = figure.outcome == "draw" and re.search(r"\btie[sd]?\b", words(figure.name))
            if names_ties and whole(figure.value):
                if games is None:
                    self._log.ties_at = self._log.ties_at or figure.place
                elif games == sum(span.low for outcome, span in counts.items() if outcome != "draw"):
                    counts["draw"] = Span(0, 0)
                    self._log.leave_untested(f"{quoted(figure.name)}, which are not games", figure.place)

    def _whole(self, figure: Stated) -> int:
        number = whole(figure.value)
        if number is None:
            raise self._error(figure, "is not plainly a whole number of games. Write counts in plain digits.")
        return number

    def _stated_games(self) -> int | None:
        figures = [each for each in self._of("games") if not cleaned(each.value).endswith("%")]
        # Beside `games`, a column `n` or `runs` is something else.
        figures = [each for each in figures if "games" in words(each.name)] or figures
        numbers = {*map(self._whole, figures), *filter(None, [self._options.games])}
        if len(numbers) > 1:
            raise self._error(figures[0], f"leaves {min(numbers):,} games or {max(numbers):,}. Keep the right number.")
        return numbers.pop() if numbers else None

    def _counts(self, wins: list[Stated]) -> dict[Hashable, Span]:
        counts: dict[Hashable, Span] = {}
        for figure in wins:
            span = Span(self._whole(figure), self._whole(figure))
            if counts.setdefault(figure.outcome, span) != span:
                raise self._error(figure, "is a second total, perhaps a running one. Keep one set of totals.")
        return counts

    def _games_by_adding(self, counts: dict[Hashable, Span], rates: list[Stated]) -> int:
        where = self._log.where(rates[0].place if rates else self._place)
        if rates and not {each.outcome for each in rates} <= counts.keys():
            raise InputError(f"{where}: these are rates, not counts. Say how many games they are of, with --games N.")
        if len(counts) < 2:
            raise InputError(f"{where} gives too few totals. Say how many games there were, with --games N.")
        first = self._figures.index(self._of("wins")[0])
        for figure in self._figures[first:]:
            if figure.kind == "unknown" and whole(figure.value):
                fix = "If so, name it with --draw-label or --unfinished-label; if not, pass --games N."
                raise self._error(figure, f"may be the total of a result. {fix}")
        return sum(span.low for span in counts.values())

    def _rated(self, rates: list[Stated], games: int) -> list[tuple[Stated, Span]]:
        numbers = [rounded(each.value) for each in rates]
        plain = [number for number in numbers if number and not number.is_percentage]
        total = sum(number.value for number in plain)
        is_percent = any(number.value > 1 for number in plain)
        found = []
        for figure, number in zip(rates, numbers, strict=True):
            if number is None or number.value > 100:
                raise self._error(figure, "is not a rate. Write one as 40.6% or 0.406.")
            says_percent = re.search(r"%|p(?:er)?c", figure.name.lower())
            if says_percent and not (is_percent or number.is_percentage or total == 0 or total > 0.5):
                raise self._error(figure, "may be a fraction or a percentage. Write it with %.")
            whole_share = 100 if number.is_percentage or is_percent else 1
            low, high = (games * (number.value + side * number.reach) / whole_share for side in (-1, 1))
            if ceil(low) > floor(high):
                raise self._error(figure, f"is no share of {games:,} games. Give their number, with --games N.")
            found.append((figure, Span(max(ceil(low), 0), min(floor(high), games))))
        return found

    def _require_sum(self, counts: dict[Hashable, Span], games: int) -> None:
        """Refuse counts that miss the number of games. Only the game knows if other results take up the rest."""
        low, high = sum(span.low for span in counts.values()), sum(span.high for span in counts.values())
        is_whole = {"a", "b"} <= counts.keys() and ("draw" in counts or len(self._options.vocabulary.rules) != 1)
        if low > games or (high < games and is_whole and low == high):
            raise not_adding_up(self._log.where(self._place), games, min(max(games, low), high))


def not_adding_up(where: str, games: int, total: int) -> InputError:
    return InputError(f"{where}: the log has {games:,} games, but its results add up to {total:,}. Give them all.")


def _are_rates(wins: list[Stated], games: int | None) -> bool:
    """Whether figures that are named like counts are shares after all."""
    numbers = [number for each in wins if (number := rounded(each.value))]
    if not numbers or len(numbers) < len(wins) or any(number.value > 100 for number in numbers):
        return False
    total = sum((number.value for number in numbers), Fraction())
    is_a_hundred = abs(total - 100) <= sum((number.reach for number in numbers), Fraction())
    if any(number.is_percentage for number in numbers):
        return True
    if all(number.value.denominator == 1 for number in numbers):
        has_point = any(number.has_point for number in numbers)
        is_whole = total == 1 or is_a_hundred or len(numbers) == 1
        are_too_few = len(numbers) > 1 and total > 1 and (games or 0) > 200  # to be the counts of so many games
        return total != games and is_whole and (has_point or are_too_few)
    # `4.060` and `5.940` may be thousands.
    return is_a_hundred or not all(re.fullmatch(r"[1-9][0-9]?\.[0-9]{3}", str(each.value)) for each in wins)
