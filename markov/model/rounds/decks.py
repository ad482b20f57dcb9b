"""A shuffled list is a bag whose cards are decided only as they are dealt, looked at or cut off.

It is kept as *piles*. Every order of a *hidden* pile is equally likely, and nothing else depends on that order. So any
k of its places hold a fair draw of k cards, and both parts are hidden in their turn. A slice takes the secret with it,
and leaves an *open* pile behind. That is a plain bag, which refuses to be parted.
"""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from itertools import chain, repeat, starmap, zip_longest
from operator import indexOf, is_, itemgetter
from types import FunctionType, MemberDescriptorType, NoneType
from typing import Any, TypeAlias

from .bags import Bag, Unknown, are_constant, as_bag, flat_key, in_one_order, is_only_in, without
from .luck import dice_method
from .plan import Site
from .recipes import ATOMS, CannotFreezeError, noticing_holes
from .throws import draws, listed
from .values import in_any_order

Pile: TypeAlias = tuple[int, Any]  # whether it is hidden, and its cards, which are never changed in place
_OPEN, _HIDDEN = range(2)
OWN, SHARED, FIELD, ITEM = range(4)  # a variable that is the list's only name, any other variable, `a.b` and `a[b]`


class Deck(Bag):
    """Stands in for a shuffled list.

    The list itself may have other names, so its cards give way to some that refuse all use. `old` is then that list,
    and a copy by which any change to it is seen.
    """

    __slots__ = ("_old", "_piles", "_ranks")

    def __init__(self, site: Site, piles: Iterable[Pile], old: tuple[list[Any], list[Any]] | None = None) -> None:
        self._site, self._piles, self._old = site, list(piles), old
        self._ranks: dict[int, int] = {}  # by id, the cards' places before a real shuffle, which settle ties

    @property
    def _items(self) -> list[Any]:
        self._look_at_the_old()
        return list(chain.from_iterable(map(itemgetter(1), self._piles)))

    @_items.setter
    def _items(self, unknown: Any) -> None:
        self._piles = self._refuse() if self._old else unknown

    def _look_at_the_old(self) -> None:
        if self._old and not all(starmap(is_, zip_longest(*self._old))):
            self._refuse()

    def _tidy_piles(self) -> list[Pile]:
        """Open piles that lie side by side are one, so that the order of what has been dealt is forgotten."""
        found: list[Pile] = []
        for is_hidden, cards in self._piles:
            if found and not (is_hidden or found[-1][0] or self._site.is_dealt_out):
                found[-1] = _OPEN, [*found[-1][1], *cards]
            elif cards:
                found.append((is_hidden, cards))
        return found

    def _reduced(self, in_order: bool) -> Any:
        cards = self._items
        if in_order:
            return cards
        piles = tuple((is_hidden, self._in_one_order(cards)) for is_hidden, cards in self._tidy_piles())
        return Deck, self._site, piles, self._old

    def _in_one_order(self, cards: list[Any]) -> tuple[Any, ...]:
        if not self._site.has_objects:
            return in_one_order(self._site, cards)
        try:
            cards = sorted(cards, key=lambda card: self._ranks.get(id(card), 0))
            return tuple(sorted(cards, key=lambda card: in_any_order(self._site.plan.values.frozen(card))))
        except CannotFreezeError:  # as where a card knows its deck
            self._refuse()

    def _flat(self) -> Any:
        if self._old is not None or self._site.has_objects:
            return None
        piles = self._tidy_piles()
        keys = [flat_key(self._site, cards) for _, cards in piles]
        return None if None in keys else (Deck, self._site, *map(itemgetter(0), piles), *keys)

    def _parted(self, pile: Pile, size: int) -> tuple[Any, Any]:
        """The first so many cards of a pile, and the rest."""
        (is_hidden, cards), dice = pile, self._site.plan.dice
        source = dice._source
        faces, copies = dice._listed(cards)
        if not is_hidden and len(faces) > 1:
            self._refuse()
        source.is_reordered = source.has_dealt = source.is_used = True
        if source.is_real or len(faces) == 1:
            return cards[:size], cards[size:]
        has_rolled, fewer = source.has_rolled, min(size, len(cards) - size)
        drawn, left = source.luck(draws, fewer, copies), list(listed(copies))
        source.has_rolled = has_rolled  # the luck was in the shuffle
        for face in drawn:
            left[face] -= 1
        few, many = [faces[face] for face in drawn], list(chain.from_iterable(map(repeat, faces, left)))
        return (few, many) if fewer == size else (many, few)

    def __len__(self) -> int:
        self._look_at_the_old()
        return sum(len(cards) for _, cards in self._piles)

    def _find(self, place: int) -> tuple[int, int]:
        """The number of the pile that has a place, and the place in that."""
        for number, (_, cards) in enumerate(self._piles):
            if place < len(cards):
                return number, place
            place -= len(cards)
        return len(self._piles), 0

    def _cut(self, place: int) -> int:
        """The number of the pile that now begins at a place."""
        number, size = self._find(place)
        if not size:
            return number
        pile = self._piles[number]
        self._piles[number : number + 1] = [(pile[0], cards) for cards in self._parted(pile, size)]
        if pile[0]:  # a side that chooses would know which cards lie where
            self._site.plan.dice._has_shuffled = True
            self._site.note_a_use()
        return number + 1

    def _span(self, index: Any) -> slice:
        """The piles that hold just the cards at an index."""
        if type(index) is not slice:
            place = [*range(len(self))][index]  # which fails as a list would
            index = slice(place, place + 1)
        places = range(len(self))[index]
        if places.step != 1:
            self._refuse()
        return slice(self._cut(places.start), self._cut(places.start + len(places)))

    def _become(self, piles: list[Pile]) -> None:
        """The old list is kept at the same length."""
        self._look_at_the_old()
        self._piles = piles
        if self._old:
            cards = [card for _, each in piles for card in each]
            if self._site.plan.vocabulary.asks_which_object or any(map(self._is_told_unasked, cards)):
                self._refuse()
            # Each is another, since `in` takes an object for equal to itself.
            self._old[0][:] = self._old[1][:] = [Unknown(self._site) for _ in cards]

    def _is_told_unasked(self, card: Any) -> bool:
        """No stand-in can refuse `is`, `callable` or a pattern such as `{"kind": "trap"}`."""
        is_matched = self._site.plan.vocabulary.matches_mappings and issubclass(type(card), Mapping)
        return is_matched or type(card) in (bool, NoneType) or callable(card)

    def pop(self, index: int = -1) -> Any:
        number, place = self._find([*range(len(self))].pop(index))
        is_hidden, cards = self._piles[number]
        if self._site.plan.dice._source.is_real:  # it is that very card
            cards = [cards[place], *cards[:place], *cards[place + 1 :]]
        (card,), rest = self._parted((is_hidden, cards), 1)
        self._become([*self._piles[:number], (is_hidden, rest), *self._piles[number + 1 :]])
        return card

    def __getitem__(self, index: Any) -> Any:
        if type(index) is slice and self._site.is_dealt_out and 2 * len(places := range(len(self))[index]) <= len(self):
            return list(map(self.__getitem__, places))
        part = Deck(self._site, self._piles[span := self._span(index)])
        self._piles[span], part._ranks = [(_OPEN, cards) for _, cards in part._piles], self._ranks
        return part if type(index) is slice else part._items[0]

    def __delitem__(self, index: Any) -> None:
        span = self._span(index)
        self._become(self._piles[: span.start] + self._piles[span.stop :])

    def __iter__(self) -> "Dealer":
        return Dealer(self)

    def copy(self) -> Any:
        return self[:] if self else Deck(self._site, ())

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        (twin := Deck(self._site, ()))._add(deepcopy(self.copy()._piles, memo))
        return twin

    def clear(self) -> None:
        del self[:]

    def append(self, item: object) -> None:
        self.extend([item])

    def extend(self, items: Any) -> None:
        if type(items) is Deck:
            self._add(items.copy()._piles)
        elif (bag := as_bag(items)) is not None:
            self._add([(_OPEN, bag._items)])
        else:
            for item in list(items) if type(items) is list else items:  # which may be the old one
                self._add([(_OPEN, [item])])

    def _add(self, piles: list[Pile]) -> None:
        self._become(self._piles + [(is_hidden, _admitted(self._site, cards)) for is_hidden, cards in piles])

    def remove(self, item: object) -> None:
        """The first of several copies is taken, so the rest are no longer in a fair order."""
        self._become([(_OPEN, without(self, item))])

    def __add__(self, other: Any) -> Any:
        if type(other) not in (list, Bag, Deck):
            return NotImplemented
        (whole := self.copy()).extend(other)
        return whole

    def _after(self, items: list[Any]) -> Any:
        (whole := Deck(self._site, ())).extend(items)
        whole.extend(self)
        return whole


def _admitted(site: Site, items: Iterable[Any]) -> list[Any]:
    """The items as cards. Once some may change, each is known only as itself, and the deck is no longer a mere bag."""
    cards = list(items)
    if Unknown in map(type, cards):  # they are another deck's
        cards[indexOf(map(type, cards), Unknown)]._refuse()
    if not (site.has_objects or are_constant(site, cards)):
        site.has_objects = not site.plan.is_final
        site.plan.restart()
    return cards


def _is_a_plain_field(owner: Any, field: str) -> bool:
    """Whether assigning to it only replaces the list that is read from it."""
    kind: Any = type(owner)
    on_the_class = getattr(kind, field, None)
    is_own = field in getattr(owner, "__dict__", ()) and not hasattr(on_the_class, "__set__")
    has_hooks = FunctionType in map(type, {kind.__setattr__, kind.__getattribute__} - {noticing_holes})
    return (is_own or type(on_the_class) is MemberDescriptorType) and not has_hooks


class Dealer:
    """Goes through a stand-in as it would through a list, place by place."""

    __slots__ = ("_deck", "_place")

    def __init__(self, deck: Any) -> None:
        self._deck = deck
        self._place = -1

    def __iter__(self) -> "Dealer":
        return self

    def __next__(self) -> Any:
        self._place += 1
        if self._place < len(self._deck):
            return self._deck[self._place]
        self._deck, self._place = (), 0
        raise StopIteration


class Shuffler:
    """The call of `shuffle` at one site."""

    def __init__(self, site: Site) -> None:
        self._site, self._dice = site, site.plan.dice

    def _shuffled(self, method: Any, owner: Any, key: Any, how: int) -> Deck:
        """The deck that is to take the place of a list, which is the `owner` or else is held by it."""
        is_an_item = type(owner) in (list, dict) and type(key) in ATOMS
        if (how == ITEM and not is_an_item) or (how == FIELD and not _is_a_plain_field(owner, key)):
            self._site.give_up()
        holder = getattr(owner, "__dict__", None) if how == FIELD else owner
        has_one_name = is_only_in(holder, key) if how in (FIELD, ITEM) else how == OWN
        cards = owner[key] if how == ITEM else getattr(owner, key) if how == FIELD else owner
        source = self._dice._source
        items = _admitted(self._site, cards._items if type(cards) in (Bag, Deck) else cards)  # a log refuses for itself
        if dice_method(method) != "shuffle" or type(cards) not in (list, Bag, Deck):
            self._site.give_up()
        self._site.cards = self._site.cards or len(self._dice._listed(items)[0])
        source.has_rolled = source.is_used = source.is_reordered = True
        ranks = {id(card): place for place, card in enumerate(items) if source.is_real}
        if source.is_real:
            self._dice.shuffle(items)
        if type(cards) is Deck:
            deck = cards
        elif type(cards) is list:
            cards[:] = [Unknown(self._site)] * len(cards)  # in case it has another name after all
            deck = Deck(self._site, (), None if has_one_name else (cards, list(cards)))
        else:
            deck, cards._items = Deck(self._site, ()), Unknown(cards._site)
        deck._ranks = deck._ranks or ranks
        deck._become([(_HIDDEN, items)])
        return deck
