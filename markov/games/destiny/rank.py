"""Dice of Destiny's squads, cards and powers, by their chance against a squad dealt from the rest of the pack."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ...errors import one_of
from ...limits import Progress, limited, require, tracked
from ...model.variants import Values, Variants, read_vary
from ...ratios import Ratio, exact_sum, fraction, mpq, rough
from .arena import Arena
from .cards import draws
from .played import Battles
from .rulebook import ANY_CARD, JACK, Cards, show_squad
from .settings import DestinyRules
from .size import battles_size

GROUPINGS: dict[str, Callable[[Cards], Iterable[Cards]]] = {
    "squad": lambda squad: [squad],
    "card": lambda squad: [(card,) for card in set(squad)],
    "powers": lambda squad: [tuple(card for card in squad if card >= JACK)],
}
_MOST_VARIANTS = 240
_WHAT = "This ranking", "Try fewer variants, or fewer or smaller dice"


def rank(
    by: str = "squad",
    *,
    vary: Mapping[str, Values] | None = None,
    progress: Progress | None = None,
    no_limit: bool = False,
    **settings: str,
) -> list[dict[str, Any]]:
    """Records of `name`, any varied settings, the chance to be `dealt` it and the chance to `win` with it.

    The strongest under the first variant comes first, and its records under the others follow it.
    """
    groups_of = GROUPINGS[one_of(by, GROUPINGS, "thing to rank by")]
    variants = Variants(DestinyRules, read_vary(vary), settings)
    squads = draws((), 3)
    matchups = [(squad, (ANY_CARD,) * 3) for squad in squads]
    members: dict[Cards, list[Cards]] = defaultdict(list)
    for squad in squads:
        for group in groups_of(squad):
            members[group].append(squad)
    dealt = {group: sum(squads[squad] for squad in members[group]) for group in members}
    strengths: list[dict[Cards, Ratio]] = []
    with limited(progress, no_limit):
        require(rough(variants.count) / _MOST_VARIANTS, *_WHAT)
        require(max(battles_size(matchups, rules).chain for rules in variants.rules), *_WHAT)
        for rules in tracked(variants.rules, 1):
            battles = Battles(Arena(rules))
            wins = dict(zip(squads, battles.measured(battles.chance("a"), matchups), strict=True))
            won = {group: exact_sum([squads[squad] * wins[squad] for squad in members[group]]) for group in members}
            strengths.append({group: won[group] / dealt[group] for group in members})
    total = sum(squads.values())
    shares = {group: fraction(mpq(ways, total)) for group, ways in dealt.items()}
    return [
        {"name": show_squad(group), **variant, "dealt": shares[group], "win": fraction(by_group[group])}
        for group in sorted(members, key=lambda group: (-strengths[0][group], group))
        for variant, by_group in zip(variants.each, strengths, strict=True)
    ]
