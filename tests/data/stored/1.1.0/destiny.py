"""One battle of Dice of Destiny, step by step as the rules give it. Each rule is a method: change any."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from markov import Chance, Choice, End, InputError

A, B = 0, 1  # the sides
TROOPS = range(2, 11)
SPENT_JACK, JACK, QUEEN, KING, ACE, ANY_TROOP, ANY_CARD = 0, 11, 12, 13, 14, 15, 16
NAMES = {troop: str(troop) for troop in TROOPS} | dict(enumerate("JQKAx?", start=JACK)) | {SPENT_JACK: "spent J"}
PACK = Counter(dict.fromkeys([*TROOPS, JACK, QUEEN, KING, ACE], 4))

Cards = tuple[int, ...]  # lowest first


class Moment(NamedTuple):
    """A state of the battle."""

    phase: str  # deal and jacks; then round, roll, decided and ace, again and again
    squads: tuple[Cards, Cards]
    first: int = A  # who has the first option
    side: int = A  # who acts
    declined: bool = False  # whether the other side has just passed
    scores: tuple[int, int] = (0, 0)  # 0 until rolled

    def then(self, phase: str, side: int = A) -> "Moment":
        return Moment(phase, self.squads, self.first, side)

    def holding(self, side: int, cards: Cards) -> "Moment":
        a, b = self.squads
        return self._replace(squads=(cards, b) if side == A else (a, cards))

    def scoring(self, side: int, score: int) -> "Moment":
        a, b = self.scores
        return self._replace(scores=(score, b) if side == A else (a, score), declined=False)


@dataclass
class DiceOfDestiny:
    """Two squads of cards fight: 2 to 10 are troops, and the rest are powers. A Jack swaps a card, a Queen adds a
    die, a King rolls again and an Ace saves a troop. In a squad, x is an unknown troop and ? is any unknown card.
    """

    a: str = "10 Q K"
    b: str = "9 8 A"
    play_a: Literal["optimal", "simple", "greedy"] = "optimal"
    play_b: Literal["optimal", "simple", "greedy"] = "optimal"
    jack: Literal["other", "any", "off", "troops"] = "other"  # what a Jack may hand over
    ties: Literal["count", "free"] = "count"  # whether a round that ends level adds to the length
    first: Literal["coin", "a", "b"] = "coin"  # who has the first option
    dice_a: str = "2d6"
    dice_b: str = "2d6"
    queen: str = "die"  # or a bonus such as +2, or off
    king: Literal["own", "theirs", "either", "off"] = "own"  # whose dice a King rolls again
    ace: Literal["on", "off"] = "on"
    troop: Literal["highest", "lowest"] = "highest"  # which troop is pushed forward

    def start(self) -> Moment:
        if self.queen not in ("die", "off") and not (self.queen.startswith("+") and self.queen[1:].isdecimal()):
            raise InputError(f"Cannot read {self.queen!r} as what a Queen adds. Give die, off, or a bonus such as +2.")
        return Moment("deal", (read_cards(self.a), read_cards(self.b)))

    def step(self, now: Moment) -> Chance | Choice | End:
        match now.phase:
            case "deal":
                return self.deal(now)
            case "jacks":
                return self.decide(now.side, self.jack_moves(now), habit=self.jack_habit(now))
            case "round":
                return self.ending(now) or Chance({now.then("roll"): 1}, rounds=int(self.ties == "count"))
            case "roll":
                return self.roll(now) if 0 in now.scores else self.compare(now)
            case "decided":
                return Chance({now.then("ace", now.side): 1}, rounds=int(self.ties == "free"))
            case _:
                return self.decide(now.side, self.ace_moves(now), habit="ace")

    def decide(self, side: int, moves: dict[str, Moment], habit: str) -> Chance | Choice:
        """An optimal side takes the best move, the first among equals. Any other keeps to its habit if it can."""
        if len(moves) > 1 and (self.play_a, self.play_b)[side] == "optimal":
            return Choice("ab"[side], moves)
        first_move = next(iter(moves.values()))
        return Chance({moves.get(habit, first_move): 1}, rounds=0)

    # Before the first round

    def deal(self, now: Moment) -> Chance:
        """Unknown cards come from the rest of one pack, every x before any ?. Then the coin is tossed."""
        for unknown in ANY_TROOP, ANY_CARD:
            for side, squad in enumerate(now.squads):
                if unknown in squad:
                    left = PACK - Counter(now.squads[A] + now.squads[B])
                    fitting = [card for card in left if unknown == ANY_CARD or card in TROOPS]
                    return Chance({now.holding(side, traded(squad, unknown, c)): left[c] for c in fitting}, rounds=0)
        firsts = {"coin": [A, B], "a": [A], "b": [B]}[self.first]
        return Chance({Moment("jacks", now.squads, first, side=first): 1 for first in firsts}, rounds=0)

    def jack_moves(self, now: Moment) -> dict[str, Moment]:
        """The sides take turns to play a Jack or pass, until both pass in a row."""
        side, other = now.side, 1 - now.side
        mine, theirs, their_turn = now.squads[side], now.squads[other], now.then("jacks", other)
        moves = {"pass": now.then("round") if now.declined else their_turn._replace(declined=True)}
        if JACK in mine:
            rest = without(mine, JACK)
            for give, take in self.swaps(rest, theirs):
                swapped = their_turn.holding(side, traded(rest, give, take)).holding(other, traded(theirs, take, give))
                moves[swap_name(give, take)] = swapped
        return moves

    def swaps(self, mine: Cards, theirs: Cards) -> list[tuple[int, int]]:
        """What a played Jack may give and take: the lowest card to give first, and the highest to take."""
        gives = {"other": mine, "any": (SPENT_JACK, *mine), "troops": troops(mine), "off": ()}[self.jack]
        takes = troops(theirs) if self.jack == "troops" else theirs
        return [(give, take) for give in gives for take in reversed(takes)]

    def jack_habit(self, now: Moment) -> str:
        """A greedy side swaps its lowest troop for the other's highest, if that is higher. A simple side passes."""
        mine, theirs = troops(now.squads[now.side]), troops(now.squads[1 - now.side])
        if (self.play_a, self.play_b)[now.side] == "greedy" and mine and theirs and min(mine) < max(theirs):
            return swap_name(min(mine), max(theirs))
        return "pass"

    # A round

    def ending(self, now: Moment) -> End | None:
        """A side without a troop has lost. If both are without, they draw."""
        a, b = self.holdings(now)
        if a and b:
            return None
        return End("a" if a else "b" if b else "draw")

    def roll(self, now: Moment) -> Chance:
        """A side's score is its dice, the troop that it pushes forward, and any bonus."""
        side = now.scores.index(0)
        squad = now.squads[side]
        base = self.forward(squad) + self.bonus(squad)
        rolled = totals(*self.dice_of(side, squad))
        return Chance({now.scoring(side, base + total): ways for total, ways in rolled.items()}, rounds=0)

    def forward(self, squad: Cards) -> int:
        """The troop that adds to the score, and dies if the round is lost."""
        return max(troops(squad)) if self.troop == "highest" else min(troops(squad))

    def dice_of(self, side: int, squad: Cards) -> tuple[int, int]:
        """How many dice a side rolls, and their number of sides. Each Queen adds a die."""
        number, sides = read_dice((self.dice_a, self.dice_b)[side])
        return number + (squad.count(QUEEN) if self.queen == "die" else 0), sides

    def bonus(self, squad: Cards) -> int:
        return squad.count(QUEEN) * int(self.queen) if self.queen.startswith("+") else 0

    def behind(self, a_score: int, b_score: int) -> int | None:
        if a_score == b_score:
            return None
        return A if a_score < b_score else B

    def compare(self, now: Moment) -> Chance | Choice:
        """The side behind accepts the loss or spends a King. On level scores each may, the first option first."""
        side = self.behind(*now.scores)
        if side is not None:
            return self.decide(side, {"accept": now.then("decided", side), **self.king_moves(now, side)}, habit="king")
        if now.declined:
            side, passed = 1 - now.first, now.then("round")
        else:
            side, passed = now.first, now._replace(declined=True)
        return self.decide(side, {"pass": passed, **self.king_moves(now, side)}, habit="pass")

    def king_moves(self, now: Moment, side: int) -> dict[str, Moment]:
        """A King has all of one side's dice rolled again, for better or worse."""
        if KING not in now.squads[side] or self.king == "off":
            return {}
        spent = now.holding(side, self.spend(now.squads[side], KING))
        own, theirs = spent.scoring(side, 0), spent.scoring(1 - side, 0)
        if self.king == "either":
            return {"king": own, "king on theirs": theirs}
        return {"king": own if self.king == "own" else theirs}

    def ace_moves(self, now: Moment) -> dict[str, Moment]:
        """The loser's troop dies, unless an Ace is spent."""
        squad, next_round = now.squads[now.side], now.then("round")
        moves = {"accept": next_round.holding(now.side, without(squad, self.forward(squad)))}
        if ACE in squad and self.ace == "on":
            moves["ace"] = next_round.holding(now.side, self.spend(squad, ACE))
        return moves

    def spend(self, squad: Cards, power: int) -> Cards:
        """A King or an Ace serves once."""
        return without(squad, power)

    # For reports

    def holdings(self, now: Moment) -> tuple[int, int]:
        return len(troops(now.squads[A])), len(troops(now.squads[B]))

    def begins_round(self, now: Moment) -> bool:
        return now.phase == "round"

    def describe(self, now: Moment) -> str:
        words = [" v ".join(show_cards(squad) or "none" for squad in now.squads)]
        if now.phase != "deal":
            words.append(f"{'AB'[now.first]} first")
        if now.phase == "roll":
            words.append("scores " + ":".join(str(score or "?") for score in now.scores))
        elif now.phase != "round":
            side = "AB"[now.side]
            doing = {"deal": "as dealt", "jacks": f"{side}'s turn for a Jack", "decided": f"{side} has lost the round"}
            words.append(doing.get(now.phase, f"{side}'s turn for an Ace"))
        if now.declined:
            words.append("after a pass")
        return ", ".join(words)


def troops(cards: Cards) -> Cards:
    return tuple(card for card in cards if card in TROOPS)


def without(cards: Cards, card: int) -> Cards:
    place = cards.index(card)
    return cards[:place] + cards[place + 1 :]


def traded(cards: Cards, out: int, into: int) -> Cards:
    """The cards with one in place of another. A spent Jack is of no use, and so is in no squad."""
    kept = cards if out == SPENT_JACK else without(cards, out)
    return kept if into == SPENT_JACK else tuple(sorted((*kept, into)))


def swap_name(give: int, take: int) -> str:
    return f"give {NAMES[give]}, take {NAMES[take]}"


def show_cards(cards: Cards) -> str:
    powers = [card for card in cards if card not in TROOPS]
    return " ".join(NAMES[card] for card in [*reversed(troops(cards)), *powers])


def read_cards(text: str) -> Cards:
    cards = {name.upper(): card for card, name in NAMES.items()}
    words = text.upper().replace(",", " ").split()
    if not words or not all(word in cards for word in words):
        raise InputError(f'Cannot read {text!r} as a squad. Give cards with spaces between them, such as "10 Q K".')
    return tuple(sorted(cards[word] for word in words))


def read_dice(text: str) -> tuple[int, int]:
    number, mark, sides = text.lower().partition("d")
    if not (mark and all(part.isdecimal() and int(part) > 0 for part in (number or "1", sides))):
        raise InputError(f"Cannot read {text!r} as a side's dice. Give one or more of a kind, such as 2d6.")
    return int(number or "1"), int(sides)


@cache
def totals(number: int, sides: int) -> dict[int, int]:
    """In how many ways the dice show each total."""
    ways = {0: 1}
    for _ in range(number):
        more: Counter[int] = Counter()
        for total, count in ways.items():
            for face in range(1, sides + 1):
                more[total + face] += count
        ways = more
    return ways
