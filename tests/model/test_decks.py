"""A shuffled list that is dealt from, cut, added to and shuffled again gives the answers of trying every order."""

import copy
import random
from dataclasses import dataclass
from fractions import Fraction
from math import comb, factorial
from random import Random
from textwrap import indent

import pytest
from random_rounds import every_way, loaded

from markov import End, InputError, LimitError, drama, solve, survivors
from markov.model.rounds.follow import Rounds
from support import sample


@pytest.fixture(autouse=True)
def with_no_second_chance(monkeypatch):
    """The guard would otherwise hide a fault, by merging less."""
    monkeypatch.setattr(Rounds, "restart_or_refuse", lambda self, fault: pytest.fail(fault))


HEAD = """
from copy import deepcopy
from markov import End

class Card(int):
    pass

class Table:
    pass

def mix(cards, dice):
    dice.shuffle(cards)

class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        table, seen, hand, rest = Table(), 0, [], iter(())
        table.cards, book = [3, 1], {"pile": [2, 1]}
        deck = CARDS
        dice.shuffle(deck)
"""
CARDS = "[1, 1, 2, 3]", "[1, 2, 2, 1, 2]", "[1, 2, 3]", "[1, True, 2, 2]", "[Card(1), Card(1), Card(2), Card(3)]"
PILES = "deck", "deck", "deck", "hand", "table.cards", "book['pile']"
STATEMENTS = [
    *("seen = seen * 4 + P.pop()", "seen = seen * 4 + P.pop(I)", "seen = seen * 4 + P[I]", "seen += sum(P[I:J])"),
    *("P.append(Q.pop())", "P.append(2)", "P.extend(Q)", "P += Q", "P += [1, 3]", "P = Q + P", "P = [2] + Q"),
    *("P = Q[I:]", "P = Q[:I]", "P, Q = Q[:I], Q[I:]", "P = Q[I:J]", "P = list(Q)", "P = Q.copy()", "P = Q"),
    *("del P[I]", "del P[:I]", "P.clear()", "P.remove(1)", "P.remove(2)", "P.reverse()", "P.insert(I, 3)"),
    *("dice.shuffle(P)", "dice.shuffle(P)", "mix(P, dice)", "P.sort()", "P = [x for x in Q if x > 1]"),
    *("rest = iter(P)", "seen = seen * 4 + next(rest, 0)", "seen += len(set(P)) + P.count(1)", "seen += dice.roll(2)"),
    *("P = deepcopy(Q)", "P[I].mark = 1", "seen += sum(getattr(x, 'mark', 0) * x for x in P)", "seen += max(P)"),
    *("seen += len(P)", "hand = deck; dice.shuffle(deck)", "P[0], P[-1] = P[-1], P[0]"),
    "for card in P:\n    seen += 1\n    if card == 2: break",
    "for place, card in enumerate(P): seen += place * card",
    "if dice.roll(2) == 1: P = P[1:]",
    "while P and P[0] == 1: P.pop(0)",
]
ENDINGS = (
    "seen",
    "seen, sorted(hand), len(deck)",
    "seen, deck[:1]",
    "seen, deck and deck.pop()",
    "seen, sum(table.cards)",
)


def written(seed):
    """A round that plays in all its ways, and its odds."""
    pick, body, odds = Random(seed).choice, "", None
    head, ending = HEAD.replace("CARDS", pick(CARDS)), f"        return End(repr(({pick(ENDINGS)},)), score=0)\n"
    for _ in range(7):
        more = pick(STATEMENTS)
        for mark, options in ("P", PILES), ("Q", PILES), ("I", (0, 0, 1, 2, -1)), ("J", (2, 3, -1)):
            more = more.replace(mark, str(pick(options)))
        more = indent(more, " " * 8) + "\n"
        try:
            odds, _ = every_way(loaded(head + body + more + ending), most=1500)
        except Exception:
            continue
        body += more
    return head + body + ending, odds


@pytest.mark.parametrize("seed", range(sample(80)))
def test_random_dealing_gives_the_answers_of_trying_every_order(tmp_path, seed):
    text, odds = written(seed)
    (path := tmp_path / "round.py").write_text(text)
    found = solve(loaded(text, str(path))).odds
    assert {outcome: chance for outcome, chance in found.items() if chance} == odds, text


def test_a_loop_through_a_whole_deck():
    def play():
        deck = ["red", "black"] * 26
        random.shuffle(deck)
        lead = 0
        for card in deck:
            lead += 1 if card == "red" else -1
            if lead == 5:
                return True
        return False

    assert solve(play).odds["a"] == Fraction(comb(52, 31), comb(52, 26))  # by the reflection principle


def test_places_that_are_looked_at_in_turn():
    def play():
        hats = list(range(9))
        random.shuffle(hats)
        for owner in range(9):  # noqa: SIM110
            if hats[owner] == owner:
                return False
        return True

    assert solve(play).odds["a"] == Fraction(133_496, factorial(9))  # the derangements of nine


def test_a_hand_that_is_cut_off():
    def play():
        deck = list(range(13)) * 4
        random.shuffle(deck)
        return len(set(deck[:4])) == 4

    assert solve(play).odds["a"] == Fraction(comb(13, 4) * 4**4, comb(52, 4))


def test_a_hand_that_is_looked_at_again():
    def play():
        deck = list(range(30))
        random.shuffle(deck)
        hand = [14]
        hand = hand + deck[:2]
        return hand[1] < hand[0] < hand[2] and deck[0] == hand[1]

    assert solve(play).odds["a"] == Fraction(14 * 15, 30 * 29)


def test_discards_that_are_shuffled_back():
    class Pile:
        def __init__(self):
            self.cards, self.discards = [0] * 18 + [1, 2], []
            random.shuffle(self.cards)

        def draw(self):
            self.discards.append(card := self.cards.pop(0))
            if card == 1:
                self.cards.extend(self.discards)
                self.discards.clear()
                random.shuffle(self.cards)
            return card

    def play():
        pile = Pile()
        while pile.draw() != 2:
            pass

    # The first of two cards among 20 comes after 7 draws on average, and half the time it is the last.
    assert solve(play).mean == 2 * 7 - 1  # the last draw begins no pass


def test_a_hand_that_is_written_out_is_a_bag():
    def play():
        hand = [random.randint(0, 1), random.randint(0, 1)]
        while len(hand) < 40:
            hand.append(random.randint(0, 1))
        return hand.count(1) == 20

    assert solve(play).odds["a"] == Fraction(comb(40, 20), 2**40)


def test_a_hand_from_random_is_a_bag():
    def play():
        return sum(random.choices([0, 1], k=30)) + sum(random.sample([0, 1] * 30, 30)) == 60

    assert solve(play).odds["a"] == Fraction(1, 2**30 * comb(60, 30))


def test_a_deck_of_many_different_cards_is_named_when_it_is_the_cost(monkeypatch):
    def play():
        deck = list(range(52))
        random.shuffle(deck)
        hand = [deck.pop() for _ in range(3)]
        return max(hand) > 40

    monkeypatch.setattr("markov.model.rounds.folding._MOST_PLACES", 1000)
    with pytest.raises(LimitError, match="has 52 different cards"):
        _ = solve(play).odds


@pytest.mark.parametrize("copied", [False, True])
def test_cards_may_be_objects_in_a_dictionary(copied):
    class Card:
        def __init__(self, rank):
            self.rank = rank

    class Guess:
        def start(self):
            return 0

        def round(self, state, dice):
            table = {"deck": [Card(rank) for rank in range(12)]}
            dice.shuffle(table["deck"])
            table = copy.deepcopy(table) if copied else table
            first = table["deck"].pop().rank
            is_higher = dice.choose("a", [True, False])
            return End("a" if is_higher == (table["deck"].pop().rank > first) else "b")

    assert solve(Guess()).odds["a"] == Fraction(2 * sum(range(6, 12)), 12 * 11)


def test_a_deck_that_is_sorted_under_another_name():
    def discard_the_highest(hand):
        random.shuffle(hand)
        hand.sort()
        hand.pop()

    def play():
        hand = [1, 2, 3]
        discard_the_highest(hand)
        return len(hand) == 2

    assert solve(play).odds["a"] == 1


def test_cards_that_are_swapped_under_other_names():
    def play():
        mine, yours = decks = [1, 2], [3, 4]
        random.shuffle(mine)
        random.shuffle(yours)
        decks[0][-1], decks[1][-1] = decks[1][-1], decks[0][-1]
        return mine.pop() > yours.pop()

    assert solve(play).odds["a"] == 1


def test_a_deck_that_is_doubled_by_its_other_name():
    def play():
        deck = other = [1, 2]
        random.shuffle(deck)
        deck += other
        return deck[0] == deck[2]

    assert solve(play).odds["a"] == 1


def test_a_joker_that_is_seen_under_the_decks_other_name():
    def play():
        deck = other = [1, 2]
        random.shuffle(deck)
        deck.append(None)
        return other[-1] is None

    assert solve(play).odds["a"] == 1


def test_equal_cards_that_are_also_held_elsewhere():
    class Bet:
        def start(self):
            return 0

        def round(self, state, dice):
            cards = [{"value": 1}, {"value": 1}, {"value": 1}, {"value": 5}]
            deck = cards[:]
            dice.shuffle(deck)
            cards[dice.choose("a", range(4))]["value"] *= 2
            return End("a", score=deck.pop()["value"] + deck.pop()["value"])

    assert solve(Bet()).score == Fraction(13, 2)  # half of all the cards, with the 5 doubled


def test_survivors_are_refused_where_the_last_call_changes_the_holdings():
    class Bleed:
        def start(self):
            return {"lives": 2}

        def round(self, hero, dice):
            hero["lives"] -= 1
            return End("b") if hero["lives"] <= 0 else hero

        def holdings(self, hero):
            return hero["lives"], 1

    with pytest.raises(InputError, match="left after that is not known"):
        survivors(Bleed())


@dataclass
class Throw:
    a: int = 0
    b: int = 0

    def start(self):
        return self.a, self.b

    def round(self, state, dice):
        return End("a") if sum(state) else [dice.roll(6), dice.roll(2)]


def test_a_pair_of_rolls_that_is_the_sides_holdings_keeps_its_order():
    assert survivors(Throw()).mean_left == {"a": Fraction(7, 2), "b": Fraction(3, 2)}


def test_no_share_of_idle_rounds_is_given_for_states_that_have_lost_their_order():
    class Doubles:
        def start(self):
            return [1, 2]

        def round(self, state, dice):
            return End("a") if len(set(state)) == 1 else [dice.roll(6), dice.roll(6)]

    found = drama(Doubles())
    assert (found.idle, found.mean, "`holdings`" in found.notes[0]) == (None, 6, True)


def test_a_side_is_not_shown_how_a_deck_was_cut():
    class Guess:
        def start(self):
            return 0

        def round(self, state, dice):
            deck = [1, 2]
            dice.shuffle(deck)
            deck = deck[1:]
            return End("a" if dice.choose("a", [1, 2]) == deck.pop() else "b")

    with pytest.raises(InputError, match="would know the cards to come"):
        _ = solve(Guess()).odds


def test_a_hidden_card_does_not_answer_with_its_stand_ins_docstring():
    class Trap:
        """It hurts."""

    class Gem:
        pass

    def play():
        deck = other = [Trap(), Gem(), Gem()]
        random.shuffle(deck)
        return other[0].__doc__ == "It hurts."

    assert solve(play).odds["a"] == Fraction(1, 3)


def test_rolls_that_are_shuffled_under_another_name_are_still_counted():
    class Discard:
        def start(self):
            return 0

        def round(self, state, dice):
            rolled = [dice.roll(3), dice.roll(3), dice.roll(3)]
            cup = rolled
            dice.shuffle(cup)
            taken = cup.pop()
            kept = dice.choose("a", [taken, 2])
            return End("a", score=kept + len(rolled))

    assert solve(Discard()).score == Fraction(2 + 2 + 3, 3) + 2
