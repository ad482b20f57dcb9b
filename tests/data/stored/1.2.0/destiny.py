"""One battle of Dice of Destiny, as the rules give it. Each rule is a method: change any."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from markov import Dice, End, InputError

A, B = 0, 1  # the sides
TROOPS = range(2, 11)
SPENT_JACK, JACK, QUEEN, KING, ACE, ANY_TROOP, ANY_CARD = 0, 11, 12, 13, 14, 15, 16
NAMES = {troop: str(troop) for troop in TROOPS} | dict(enumerate("JQKAx?", start=JACK)) | {SPENT_JACK: "spent J"}
PACK = Counter(dict.fromkeys([*TROOPS, JACK, QUEEN, KING, ACE], 4))

Cards = tuple[int, ...]  # lowest first
Squads = tuple[Cards, Cards]


class Battle(NamedTuple):
    """How things stand between rounds."""

    squads: Squads
    first: int | None = None  # who has the first option, once the battle is set up


@dataclass
class DiceOfDestiny:
    """Two squads of cards fight: 2 to 10 are troops, and the rest are powers. A Jack swaps a card, a Queen adds a
    die, a King rolls again and an Ace saves a troop. In a squad, x is an unknown troop and ? is any unknown card.
    """

    a: str = "10 Q K"
    b: str = "9 8 A"
    # how a side uses its powers: as well as it can; no Jacks, and Kings and Aces whenever it would lose;
    # or that, with a Jack whenever it gains a higher troop
    play_a: Literal["optimal", "simple", "greedy"] = "optimal"
    play_b: Literal["optimal", "simple", "greedy"] = "optimal"
    # what a Jack hands over: another card; that or the spent Jack itself; Jacks cannot be played;
    # or only a troop, for a troop
    jack: Literal["other", "any", "off", "troops"] = "other"
    ties: Literal["count", "free"] = "count"  # whether a round that ends level counts as a round
    first: Literal["coin", "a", "b"] = "coin"  # who has the first option
    dice_a: str = "2d6"  # the dice before Queens, as NdS
    dice_b: str = "2d6"
    queen: str = "die"  # what each Queen adds: a die; any number, to every score; or nothing
    # whose dice a King rolls again: its side's; the other side's; those that the spender picks; or nobody's
    king: Literal["own", "theirs", "either", "off"] = "own"
    ace: Literal["on", "off"] = "on"  # whether an Ace can be spent
    # which living troop a side pushes forward, to add to its score and to die
    troop: Literal["highest", "lowest"] = "highest"

    def start(self) -> Battle:
        if self.queen not in ("die", "off") and not (self.queen.startswith("+") and self.queen[1:].isdecimal()):
            raise InputError(f"Cannot read {self.queen!r} as what a Queen adds. Give die, off, or a bonus such as +2.")
        return Battle((read_cards(self.a), read_cards(self.b)))

    def round(self, battle: Battle, dice: Dice) -> Battle | End:
        squads, first = battle
        if first is None:
            return self.set_up(squads, dice)
        if end := self.ending(squads):
            return end
        squads, loser = self.clash(squads, first, dice)
        if loser is not None:
            moves = self.ace_moves(squads[loser])
            squads = holding(squads, loser, moves[self.decide(loser, list(moves), "ace", dice)])
        elif self.ties == "free":
            dice.untimed()
        return Battle(squads, first)

    def decide(self, side: int, moves: list[str], habit: str, dice: Dice) -> str:
        """An optimal side takes the best move, the first among equals. Any other keeps to its habit if it can."""
        if len(moves) > 1 and (self.play_a, self.play_b)[side] == "optimal":
            return dice.choose("ab"[side], moves, in_turn=True)
        return habit if habit in moves else moves[0]

    # Before the first round

    def set_up(self, squads: Squads, dice: Dice) -> Battle:
        dice.untimed()
        squads = self.deal(squads, dice)
        first = dice.choice(self.firsts())
        return Battle(self.play_jacks(squads, first, dice), first)

    def deal(self, squads: Squads, dice: Dice) -> Squads:
        """Unknown cards come from the rest of one pack, every x before any ?."""
        for unknown in ANY_TROOP, ANY_CARD:
            for side in A, B:
                while unknown in squads[side]:
                    card = dice.roll(undealt(squads, unknown))
                    squads = holding(squads, side, traded(squads[side], unknown, card))
        return squads

    def firsts(self) -> list[int]:
        """The sides that may have the first option, each as likely."""
        return {"coin": [A, B], "a": [A], "b": [B]}[self.first]

    def play_jacks(self, squads: Squads, side: int, dice: Dice) -> Squads:
        """The sides take turns to play a Jack or pass, until both pass in a row."""
        passes = 0
        while passes < 2:
            move = self.decide(side, ["pass", *self.jack_moves(side, squads)], self.jack_habit(side, squads), dice)
            if move == "pass":
                passes += 1
            else:
                squads, passes = self.jack_moves(side, squads)[move], 0
            side = 1 - side
        return squads

    def jack_moves(self, side: int, squads: Squads) -> dict[str, Squads]:
        """The squads after each swap that a side's Jack can make."""
        moves = {}
        if JACK in squads[side]:
            mine, theirs = without(squads[side], JACK), squads[1 - side]
            for give, take in self.swaps(mine, theirs):
                swapped = traded(mine, give, take), traded(theirs, take, give)
                moves[swap_name(give, take)] = swapped if side == A else swapped[::-1]
        return moves

    def swaps(self, mine: Cards, theirs: Cards) -> list[tuple[int, int]]:
        """What a played Jack may give and take: the lowest card to give first, and the highest to take."""
        gives = {"other": mine, "any": (SPENT_JACK, *mine), "troops": troops(mine), "off": ()}[self.jack]
        takes = troops(theirs) if self.jack == "troops" else theirs
        return [(give, take) for give in gives for take in reversed(takes)]

    def jack_habit(self, side: int, squads: Squads) -> str:
        """A greedy side swaps its lowest troop for the other's highest, if that is higher. A simple side passes."""
        mine, theirs = troops(squads[side]), troops(squads[1 - side])
        if (self.play_a, self.play_b)[side] == "greedy" and mine and theirs and min(mine) < max(theirs):
            return swap_name(min(mine), max(theirs))
        return "pass"

    # A round

    def ending(self, squads: Squads) -> End | None:
        """A side without a troop has lost. If both are without, they draw."""
        a, b = troops(squads[A]), troops(squads[B])
        if a and b:
            return None
        return End("a" if a else "b" if b else "draw")

    def clash(self, squads: Squads, first: int, dice: Dice) -> tuple[Squads, int | None]:
        """Both roll, and Kings are spent until nobody wants to. Gives the squads then, and the loser if any."""
        scores = [self.score(A, squads[A], dice), self.score(B, squads[B], dice)]
        while True:
            loser = self.behind(*scores)
            king = self.offer_kings(squads, loser, first, dice)
            if king is None:
                return squads, loser
            spender, whose = king
            squads = holding(squads, spender, self.spend(squads[spender], KING))
            scores[whose] = self.score(whose, squads[whose], dice)

    def score(self, side: int, squad: Cards, dice: Dice) -> int:
        """A side's score is its dice, the troop that it pushes forward, and any bonus."""
        rolled: int = dice.total(*self.dice_of(side, squad))
        return rolled + self.forward(squad) + self.bonus(squad)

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

    def offer_kings(self, squads: Squads, loser: int | None, first: int, dice: Dice) -> tuple[int, int] | None:
        """Who spends a King, and on whose dice. The side behind may; on level scores each may, in turn."""
        decline, habit = ("pass", "pass") if loser is None else ("accept", "king")
        for side in (first, 1 - first) if loser is None else (loser,):
            moves = self.king_moves(side, squads[side])
            move = self.decide(side, [decline, *moves], habit, dice)
            if move != decline:
                return side, moves[move]
        return None

    def king_moves(self, side: int, squad: Cards) -> dict[str, int]:
        """The side whose dice each move has rolled again, all of them, for better or worse."""
        if KING not in squad or self.king == "off":
            return {}
        if self.king == "either":
            return {"king": side, "king on theirs": 1 - side}
        return {"king": side if self.king == "own" else 1 - side}

    def ace_moves(self, squad: Cards) -> dict[str, Cards]:
        """What each move leaves the loser: its troop dies, unless an Ace is spent."""
        moves = {"accept": without(squad, self.forward(squad))}
        if ACE in squad and self.ace == "on":
            moves["ace"] = self.spend(squad, ACE)
        return moves

    def spend(self, squad: Cards, power: int) -> Cards:
        """A King or an Ace serves once."""
        return without(squad, power)

    # For reports

    def holdings(self, now: Battle) -> tuple[int, int]:
        return len(troops(now.squads[A])), len(troops(now.squads[B]))

    def describe(self, now: Battle) -> str:
        squads = " v ".join(show_squad(squad) or "none" for squad in now.squads)
        return f"{squads}, as dealt" if now.first is None else f"{squads}, {'AB'[now.first]} first"


def holding(squads: Squads, side: int, cards: Cards) -> Squads:
    """The squads, with these cards as that side's."""
    return (cards, squads[B]) if side == A else (squads[A], cards)


def undealt(squads: Squads, unknown: int) -> dict[int, int]:
    """The cards that an x or a ? may be, and how many of each are left in the pack."""
    left = PACK - Counter(squads[A] + squads[B])
    return {card: copies for card, copies in left.items() if unknown == ANY_CARD or card in TROOPS}


def troops(cards: Cards) -> Cards:
    return tuple(card for card in cards if SPENT_JACK < card < JACK)


def without(cards: Cards, card: int) -> Cards:
    place = cards.index(card)
    return cards[:place] + cards[place + 1 :]


def traded(cards: Cards, out: int, into: int) -> Cards:
    """The cards with one in place of another. A spent Jack is of no use, and so is in no squad."""
    kept = cards if out == SPENT_JACK else without(cards, out)
    return kept if into == SPENT_JACK else tuple(sorted((*kept, into)))


def swap_name(give: int, take: int) -> str:
    return f"give {NAMES[give]}, take {NAMES[take]}"


def show_squad(cards: Cards) -> str:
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
