"""Variants of the rules: every combination of the values of the settings that are varied."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import product
from math import prod
from typing import Generic, TypeAlias, TypeVar

from ..errors import InputError
from .lists import Values, entries
from .notation import counted_up
from .settings import Rules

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
                texts += counted_up(entry) if isinstance(entry, str) else [entry]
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
