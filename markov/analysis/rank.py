"""Dice of Destiny's squads, cards and powers, by their chance against a squad dealt from the rest of the pack."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from gmpy2 import mpq

from ..engine.exact import Ratio, exact_sum, fraction
from ..engine.work import Progress, Work
from ..errors import one_of
from ..games.destiny import DestinyBattle
from ..games.destiny.cards import ANY_CARD, JACK, Cards, show_squad
from ..games.destiny.pack import draws
from ..games.destiny.rules import DestinyRules
from .table import Record

GROUPINGS: dict[str, Callable[[Cards], Iterable[Cards]]] = {
    "squad": lambda squad: [squad],
    "card": lambda squad: [(card,) for card in set(squad)],
    "powers": lambda squad: [tuple(card for card in squad if card >= JACK)],
}


def rank(
    by: str = "squad", *, progress: Progress | None = None, no_limit: bool = False, **settings: str
) -> list[Record]:
    """Records of `name`, the chance to be `dealt` it and the chance to `win` with it, strongest first."""
    groups_of = GROUPINGS[one_of(by, GROUPINGS, "thing to rank by")]
    rules, work = DestinyRules.of(settings.items()), Work(progress, no_limit)
    squads = draws((), 3)
    matchups = [(squad, (ANY_CARD,) * 3) for squad in squads]
    work.require(DestinyBattle.batch_cost(matchups, rules, 1), "This ranking", "Try fewer or smaller dice")
    with work.stage():
        wins = DestinyBattle.batch(matchups, rules, work).chances("a")
    dealt: dict[Cards, int] = defaultdict(int)
    won: dict[Cards, list[Ratio]] = defaultdict(list)
    for (squad, ways), win in zip(squads.items(), wins, strict=True):
        for group in groups_of(squad):
            dealt[group] += ways
            won[group].append(ways * win)
    strength = {group: exact_sum(terms) / dealt[group] for group, terms in won.items()}
    total = sum(squads.values())
    return [
        {"name": show_squad(group), "dealt": fraction(mpq(dealt[group], total)), "win": fraction(strength[group])}
        for group in sorted(strength, key=lambda group: (-strength[group], group))
    ]
