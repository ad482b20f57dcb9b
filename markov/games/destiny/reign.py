"""A champion's reign: up to three battles in a row, each fought with what the last one left."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from ...errors import InputError
from ...limits import Progress, limited, require, tracked
from ...model.notation import plain
from ...ratios import Ratio, exact_sum, fraction, mpq
from .arena import Arena
from .cards import draws, is_named, read_squad, require_supply
from .played import Battles, Lineup
from .rulebook import Cards
from .settings import DestinyRules
from .size import battles_size
from .squads import Squad

BATTLES = 3
_WHAT = "This reign", "Try smaller squads or dice, or name the challengers"


def reign(
    champion: str, *challengers: str, progress: Progress | None = None, no_limit: bool = False, **settings: str
) -> list[Fraction]:
    """A champion's chances of at least one, two and three wins in a row. Challengers not named are dealt."""
    rules = DestinyRules.of(settings.items())
    squad, *named = (read_squad(plain(text)) for text in (champion, *challengers))
    if len(named) > BATTLES:
        raise InputError(f"A champion retires after {BATTLES} wins. Name at most {BATTLES} challengers.")
    if not all(map(is_named, (squad, *named))):
        raise InputError("A reign takes no x or ?. Name every card; challengers that you leave out are dealt.")
    fields = [{cards: 1} for cards in named]
    if len(named) < BATTLES:
        require_supply(squad)
        fields += [draws(squad, 3)] * (BATTLES - len(named))
    with limited(progress, no_limit):
        for field in fields:
            require(battles_size([(squad, cards) for cards in field], rules).chain, *_WHAT)
        return [fraction(chance) for chance in _Reign(rules).wins(squad, fields)]


class _Reign:
    """Follows a champion through its battles."""

    def __init__(self, rules: DestinyRules) -> None:
        self._arena = Arena(rules)
        self._battles = Battles(self._arena)
        self._known: dict[tuple[Squad, Squad, int], dict[Squad, Ratio]] = {}

    def wins(self, squad: Cards, fields: list[dict[Cards, int]]) -> Iterator[Ratio]:
        roster, styles = self._arena.roster, self._arena.styles
        champions = {roster[squad, styles[0]]: mpq(1)}
        for battle, field in enumerate(fields, start=1):
            challengers = {roster[cards, styles[1]]: weight for cards, weight in field.items()}
            total = sum(field.values())
            onward: dict[Squad | None, list[Ratio]] = defaultdict(list)
            for champion, chance in tracked(list(champions.items())):
                for winner, terms in self._meet(champion, challengers, battle == BATTLES).items():
                    onward[winner].append(chance * exact_sum(terms) / total)
            chances = {winner: exact_sum(terms) for winner, terms in onward.items()}
            yield exact_sum([mpq(), *chances.values()])
            champions = {winner: chance for winner, chance in chances.items() if winner}

    def _meet(self, champion: Squad, challengers: dict[Squad, int], last: bool) -> dict[Squad | None, list[Ratio]]:
        """The weighted chances of each squad with which the champion goes on. After the last it is of no interest."""
        if last:
            between, win = self._battles.between, self._battles.chance("a")
            return {None: [weight * between(win, champion, each) for each, weight in challengers.items()]}
        terms: dict[Squad | None, list[Ratio]] = defaultdict(list)
        faces = len(self._arena.rules.leaders)
        for challenger, weight in challengers.items():
            for lineup in self._battles.lineups(champion, challenger):
                for winner, chance in self._survivors(lineup._replace(b=lineup.b.force)).items():
                    terms[winner].append(chance * weight / faces)
        return terms

    def _survivors(self, lineup: Lineup) -> dict[Squad, Ratio]:
        """The chance of each squad with which A wins, as it stays on."""
        a, b, first = key = lineup[:]  # a plain tuple is quicker to compare
        if not (a.front and b.front):
            return {a.as_champion: mpq(1)} if a.front else {}
        if key not in self._known:
            weights: dict[Squad, Ratio] = defaultdict(int)
            moving_on = 0
            for leader, follower, weight, _ in self._arena.next_rounds(*((b, a) if first else (a, b))):
                if (following := Lineup.of(leader, follower, first))[:] != key:
                    moving_on += weight
                    for winner, chance in self._survivors(following).items():
                        weights[winner] += weight * chance
            self._known[key] = {winner: weight / moving_on for winner, weight in weights.items()}
        return self._known[key]
