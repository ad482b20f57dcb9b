"""The whole game of Dice of Destiny. The order of the decks makes it far too large to solve, so it is simulated."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple, overload

from ...errors import InputError, quoted, whole_number
from ...estimates import Estimate, estimated_chance, estimated_mean
from ...limits import Progress, limited, require, tick, tracked
from ...model.notation import read_pace
from ...model.random_source import RandomSource
from ...model.variants import Values, Variants, read_vary
from ...ratios import rough
from ...simulation.simulators import MOST_ROUNDS
from .cards import MOST_CARDS
from .referee import PACK, SQUAD, Referee, WholeGame, even_shares, round_size
from .rulebook import ANY_CARD
from .settings import DestinyRules
from .size import battles_size

_WHAT = "This campaign", "Try fewer --games or variants, or smaller squads or dice"
_SIDE_A = (
    "With three or more players, side A is whoever is champion, and side B the challenger. "
    "So a setting for one side passes from player to player."
)


class Lengths(NamedTuple):
    """How long a game is. A figure is `None` where the games were too few to give it an interval."""

    mean: Estimate | None
    median: Estimate | None
    p95: Estimate | None


class Gaps(NamedTuple):
    """A test of whether every player has the same chance to win."""

    p_value: float
    beyond_noise: bool  # at the level of 5%


@dataclass(frozen=True)
class Campaign:
    """What many whole games came to. `wins` and `draw` add up to 1. `out_of_time` overlaps them."""

    rules: dict[str, str]
    players: int
    games: int
    seed: int
    wins: list[Estimate]
    draw: Estimate
    out_of_time: Estimate
    battles: Estimate  # the mean number in a game
    lengths: dict[str, Lengths]  # in battles, in rounds and, given a pace, in minutes
    gaps: Gaps
    squad: int
    cards: list[int]  # with which each player starts
    variant: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@overload
def campaign(
    players: int = ..., games: int = ..., battles: int = ..., *, vary: Mapping[str, Values], **options: Any
) -> list[Campaign]: ...
@overload
def campaign(
    players: int = ..., games: int = ..., battles: int = ..., *, vary: None = ..., **options: Any
) -> Campaign: ...
def campaign(
    players: int = 2,
    games: int = 1_000,
    battles: int = 10_000,
    *,
    squad: int = SQUAD,
    cards: Iterable[int] | None = None,
    pace: float | None = None,
    vary: Mapping[str, Values] | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
    no_limit: bool = False,
    **settings: Any,
) -> Campaign | list[Campaign]:
    """Estimate who wins the whole game, and how long it takes. After `battles` battles, most cards wins.

    `cards` has a number for each player, and so need not come with `players`. `pace` is the seconds that a round takes.
    With `vary` the answer is a list, one for each variant, and each starts from the same seed.
    """
    games, battles = whole_number(games, "The number of games", 1), whole_number(battles, "The number of battles", 1)
    seconds = None if pace is None else float(read_pace(pace))
    plan = _Plan(
        _read_cards(players, cards), _read_squad(squad), games, battles, seconds, RandomSource(seed).first_seed
    )
    variants = Variants(DestinyRules, read_vary(vary), settings)
    with limited(progress, no_limit):
        require(rough(variants.count) * (1000 + 100 * rough(games)) / MOST_ROUNDS, *_WHAT)  # before they are listed
        if any(rules.has_no_luck for rules in variants.rules):
            raise InputError("With one-sided dice on both sides a battle may never end. Give one side other dice.")
        require(sum(map(plan.size, variants.rules)), *_WHAT)
        results = [plan.play(*each) for each in tracked(list(zip(variants.rules, variants.each, strict=True)), 1)]
    return results[0] if vary is None else results


class _Plan(NamedTuple):
    """The games that a campaign is to play."""

    cards: list[int]
    squad: int
    games: int
    battles: int
    pace: float | None
    seed: int

    def size(self, rules: DestinyRules) -> float:
        """On the low side: no game is much shorter than it takes to go through the pack."""
        fought = rough(self.games) * min(self.battles, (len(PACK) - max(self.cards)) / self.squad)
        dealt = (ANY_CARD,) * self.squad
        lookups = battles_size([(dealt, dealt)], rules, fought).chain if "optimal" in rules.play else 0
        return fought * self.squad * round_size(rules) / MOST_ROUNDS + lookups

    def play(self, rules: DestinyRules, variant: dict[str, str]) -> Campaign:
        random, games, players = RandomSource(self.seed), self.games, len(self.cards)
        referee = Referee(rules, random)
        winners: Counter[int | None] = Counter()
        battles: Counter[int] = Counter()
        rounds: Counter[int] = Counter()
        out_of_time = 0
        for _ in tracked(range(games), 1):
            game = WholeGame(self.cards, referee, random, self.squad)
            while max(holdings := game.holdings()) < len(PACK) and game.battles < self.battles:
                game.battle()
                tick()
            most = max(holdings)
            winners[holdings.index(most) if holdings.count(most) == 1 else None] += 1
            battles[game.battles] += 1
            rounds[game.rounds] += 1
            out_of_time += most < len(PACK)
        mean = estimated_mean(battles, self.battles)
        assert mean is not None
        lengths = {"battles": _lengths(battles)._replace(mean=mean), "rounds": _lengths(rounds)}
        if self.pace is not None:
            lengths["minutes"] = Lengths(*(_scaled(each, self.pace / 60) for each in lengths["rounds"]))
        wins = [winners[player] for player in range(players)]
        p_value = evenness(wins)
        return Campaign(
            rules=rules.resolved(),
            players=players,
            games=games,
            seed=self.seed,
            wins=[estimated_chance(times, games) for times in wins],
            draw=estimated_chance(winners[None], games),
            out_of_time=estimated_chance(out_of_time, games),
            battles=mean,
            lengths=lengths,
            gaps=Gaps(p_value, p_value <= 0.05),
            squad=self.squad,
            cards=self.cards,
            variant=variant,
            notes=[_SIDE_A] if players > 2 and rules.tells_sides_apart else [],
        )


def _lengths(times_seen: Counter[int]) -> Lengths:
    mean = estimated_mean(times_seen, max(times_seen)) if times_seen.total() > 1 else None
    return Lengths(mean, estimated_percentile(times_seen, 50), estimated_percentile(times_seen, 95))


def _scaled(figure: Estimate | None, scale: float) -> Estimate | None:
    return None if figure is None else Estimate(*(scale * each for each in figure))


def _read_cards(players: int, cards: Iterable[int] | None) -> list[int]:
    players = whole_number(players, "The number of players", 2)
    if players > len(PACK):
        raise InputError(f"One pack serves at most {len(PACK)} players. Give fewer.")
    if cards is None:
        return even_shares(players)
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        raise InputError(f"`cards` is a number for each player, such as [30, 22], not {quoted(cards)}.")
    shares = [whole_number(share, "A player's number of cards", 1) for share in cards]
    if len(shares) < 2:
        raise InputError("Give a number of cards for each of two or more players, such as 30,22.")
    if players not in (2, len(shares)):
        raise InputError(f"There are {players} players, but cards for {len(shares)}. Give a number for each player.")
    if sum(shares) != len(PACK):
        raise InputError(
            f"The players' cards add up to {quoted(sum(shares))}, and the pack has {len(PACK)}. "
            "Share out all of it, as in 30,22."
        )
    return shares


def _read_squad(squad: int) -> int:
    if whole_number(squad, "The size of a squad", 1) > MOST_CARDS:
        raise InputError(f"A squad has 1 to {MOST_CARDS} cards. Give a smaller size.")
    return int(squad)


def estimated_percentile(times_seen: Mapping[int, int], percent: int) -> Estimate | None:
    """A percentile, with an interval between two order statistics that holds for any distribution, if games suffice.

    Of n values, the number at or below the true percentile is at least binomial, and the number below it at most.
    """
    games = sum(times_seen.values())
    ranks, at_most = range(games + 1), partial(_at_most, games=games, chance=percent / 100)
    low, high = bisect_right(ranks, 0.025, key=at_most), bisect_left(ranks, 0.975, key=at_most) + 1
    if low < 1 or high > games:
        return None
    values = sorted(times_seen)
    reached = list(accumulate(times_seen[value] for value in values))
    middle = -(-games * percent // 100)
    return Estimate(*(float(values[bisect_left(reached, rank)]) for rank in (middle, low, high)))


def evenness(counts: Sequence[int]) -> float:
    """The p-value of equal chances: an exact two-sided binomial test of each count, with Bonferroni's correction."""
    total, chance = sum(counts), 1 / len(counts)
    tail = min(_at_most(min(counts), total, chance), _at_most(total - max(counts), total, 1 - chance))
    tests = 1 if len(counts) == 2 else len(counts)  # either of two counts tells the other
    return min(1.0, 2 * tests * tail)


def _at_most(times: int, games: int, chance: float) -> float:
    """The binomial distribution function."""
    from scipy.special import betaincc

    return float(betaincc(times + 1, games - times, chance)) if times < games else 1.0
