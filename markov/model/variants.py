"""Lists of sides and of settings' values, as `table` and `--vary` take them, and the variants that they make."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice, product
from math import prod
from typing import Any, Generic, TypeAlias, TypeVar

from ..errors import InputError
from .game_type import GameType
from .notation import MAX_RANGE, counted_up, plain, too_long_a_range
from .settings import Rules

SideList: TypeAlias = str | int | Iterable[Any]
Values: TypeAlias = str | Iterable[Any]


def _limited(values: Iterable[Any], what: str) -> list[Any]:
    found = list(islice(values, MAX_RANGE + 1))
    if len(found) > MAX_RANGE:
        raise too_long_a_range(what)
    return found


def entries(values: object) -> list[Any]:
    """The items of a list that the user gave. Text is split at its commas, but for those in brackets."""
    if isinstance(values, str):
        found: list[str] = []
        for part in values.split(","):
            is_open = found and sum(map(found[-1].count, "([{")) > sum(map(found[-1].count, ")]}"))
            found.append(f"{found.pop()},{part}" if is_open else part)
        return found
    return _limited(values, "The list") if isinstance(values, Iterable) else [values]


def read_sides(kind: GameType, sides: SideList, side: int) -> list[Any]:
    """Each of A's sides (0) or B's (1) once, in the order given."""
    given = (
        _limited(sides, "The list of sides")
        if isinstance(sides, Iterable) and not isinstance(sides, str | Mapping)
        else [sides]
    )
    patterns = [each for entry in given for each in (entry.split("/") if type(entry) is str else [entry])]
    words = [plain(pattern) for pattern in patterns]
    if not words or "" in words:
        raise InputError(
            "A list of sides is empty, or has an empty entry. Give a side, a range such as 1..6, or a list like 2/4."
        )
    if "same" in words:
        raise InputError("`same` is only for B, and on its own. Give A's sides first.")
    found = []
    for pattern in patterns:
        found += kind.read_pattern(pattern.strip(), side) if type(pattern) is str else [kind.read_side(pattern, side)]
    return list(dict.fromkeys(found))


Vary: TypeAlias = Mapping[str, Values] | Iterable[tuple[str, Values]]
GameRules = TypeVar("GameRules", bound=Rules)


class Variants(Generic[GameRules]):
    """The variants that a task is asked about.

    With nothing varied, there is one. `fixed` has the settings that they share, as those are shown.
    """

    def __init__(self, rules_type: type[GameRules], vary: Vary, settings: Mapping[str, object]) -> None:
        self._type, self._settings = rules_type, settings
        given = rules_type.of(settings.items()).given
        self.varied: dict[str, list[str]] = {}
        for typed, values in vary.items() if isinstance(vary, Mapping) else vary:
            name = rules_type.canonical_name(typed)
            if name in given:
                raise InputError(f"The setting {name} is both fixed and varied. Keep one of the two.")
            if name in self.varied:
                raise InputError(f"The setting {name} is varied twice. List all its values once, joined by commas.")
            setting = rules_type.names()[name]
            texts: list[object] = []
            for entry in entries(values) or [""]:
                texts += counted_up(entry) if type(entry) is str else [entry]
            self.varied[name] = list(dict.fromkeys(setting.show(setting.parse(name, text)) for text in texts))
        self.count = prod(map(len, self.varied.values()))
        first = rules_type.of([*settings.items(), *((name, values[0]) for name, values in self.varied.items())])
        deciders = first.deciders()
        for name in self.varied.keys() - deciders.values():
            raise InputError(
                f"Varying {name} would change nothing: it is overridden for both sides. Drop one override."
            )
        self.fixed = {name: value for name, value in first.resolved().items() if deciders.get(name) not in self.varied}

    @cached_property
    def each(self) -> list[dict[str, str]]:
        """The varied settings of each variant. The last setting changes fastest."""
        return [dict(zip(self.varied, values, strict=True)) for values in product(*self.varied.values())]

    @cached_property
    def rules(self) -> list[GameRules]:
        return [self._type.of([*self._settings.items(), *variant.items()]) for variant in self.each]


def read_vary(vary: object) -> Mapping[str, Values]:
    """The library's argument `vary`."""
    if not isinstance(vary, Mapping | None):
        raise InputError('`vary` maps each setting to its values, such as {"ties": ["count", "free"]}.')
    return vary or {}
