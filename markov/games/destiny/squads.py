"""Squads as the fast solver holds them: one object for each, linked to what it can become."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from ...model.notation import LikeDice
from .cards import adding
from .rulebook import ACE, JACK, KING, QUEEN, SPENT_JACK, TROOPS, Cards, show_squad, troops, without


class Style(NamedTuple):
    """Everything about a side but its cards. The words are the values of the settings."""

    dice: LikeDice
    play: str
    jack: str
    queen: str
    king: str
    ace: str
    troop: str
    bonus: int = 0  # on every score

    def with_queens(self, queens: int) -> Style:
        if not queens or self.queen == "off":
            return self
        if self.queen == "die":
            return self._replace(dice=LikeDice(self.dice.number + queens, self.dice.sides))
        return self._replace(bonus=self.bonus + queens * int(self.queen))


class Roster(dict[tuple[Cards, Style], "Squad"]):
    """The one `Squad` for each set of cards and style, made when first looked up."""

    def __missing__(self, key: tuple[Cards, Style]) -> Squad:
        squad = self[key] = Squad(*key, self)
        return squad


class Squad:
    """A side's cards and style.

    Equal squads are the same object, so what is known of a battle is kept on its squads.
    """

    def __init__(self, cards: Cards, style: Style, roster: Roster) -> None:
        self.cards, self.style, self._roster = cards, style, roster
        self.troops = troops(cards)
        self.front = (max if style.troop == "highest" else min)(self.troops, default=0)  # the troop pushed forward
        self.base = self.front + style.bonus
        self.slack = self.troops[0] - TROOPS[0] if self.troops else 0  # by how much every troop could be lower
        self.optimal = style.play == "optimal"
        self.jacks = cards.count(JACK)
        self.kings = cards.count(KING) if style.king != "off" else 0
        self.aces = cards.count(ACE) if style.ace != "off" else 0
        self.plays_jacks = self.jacks > 0 and style.jack != "off" and style.play != "simple"
        self.fights: dict[Squad, Any] = {}  # `Fight`s by the opposing force, where this one has the first option
        self.plus = _Lazy(lambda card: roster[adding(cards, card), style])
        self.force_plus = _Lazy(lambda card: self.plus[card].force)
        self.lowered = _Lazy(lambda by: roster[tuple(card - by if card < JACK else card for card in cards), style])

    def __repr__(self) -> str:
        return repr(show_squad(self.cards))

    def less(self, card: int) -> Squad:
        return self._roster[without(self.cards, card), self.style]

    @cached_property
    def fallen(self) -> Squad:
        return self.less(self.front)

    @cached_property
    def less_king(self) -> Squad:
        return self.less(KING)

    @cached_property
    def less_ace(self) -> Squad:
        return self.less(ACE)

    @cached_property
    def force(self) -> Squad:
        """What matters once the Jacks are over: the troops, the Kings and Aces in play, and what the Queens add."""
        style = self.style.with_queens(self.cards.count(QUEEN))
        style = style._replace(play="optimal" if self.optimal else "simple", jack="off")
        return self._roster[self.troops + (KING,) * self.kings + (ACE,) * self.aces, style]

    @cached_property
    def as_champion(self) -> Squad:
        """The squad that stays on after a win. Queens that were played have gone, and what they add is kept."""
        if self.style.queen == "off":
            return self
        cards = tuple(card for card in self.cards if card != QUEEN)
        return self._roster[cards, self.style.with_queens(self.cards.count(QUEEN))]

    def rollers(self, side: int) -> tuple[int, ...]:
        """The sides that this one's King may have roll again."""
        if self.style.king == "either" and self.optimal:
            return side, 1 - side
        return (1 - side,) if self.style.king == "theirs" else (side,)

    @cached_property
    def gives(self) -> list[tuple[int, Squad]]:
        """Each card that a Jack may hand over, lowest first, with the squad that is then left."""
        rest = self.less(JACK)
        spent = [(SPENT_JACK, rest)] if self.style.jack == "any" else []
        return spent + rest.takes[::-1]

    @cached_property
    def takes(self) -> list[tuple[int, Squad]]:
        """Each card that a Jack may take from this squad, highest first, with the squad that is then left."""
        cards = self.troops if self.style.jack == "troops" else self.cards
        return [(card, self.less(card)) for card in sorted(set(cards), reverse=True)]


class _Lazy(dict[int, Squad]):
    """Squads that are each found when first looked up."""

    def __init__(self, find: Callable[[int], Squad]) -> None:
        self._find = find

    def __missing__(self, key: int) -> Squad:
        found = self[key] = self._find(key)
        return found
