from collections import defaultdict
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from markov import BloodDice, solve
from support import chances, plain

faces = st.tuples(*[st.integers(0, 3)] * 4).filter(lambda die: die[0] + die[1] + die[3])


def toss_by_hand(dice, die):
    """The chance of each number of hits and blocks, a die at a time."""
    skull, shield, _, blank = die
    tosses = {(0, 0): Fraction(1)}
    for _ in range(dice):
        more = defaultdict(Fraction)
        for (hits, blocks), chance in tosses.items():
            for shown, ways in ((hits + 1, blocks), skull), ((hits, blocks + 1), shield), ((hits, blocks), blank):
                more[shown] += chance * Fraction(ways, skull + shield + blank)
        tosses = more
    return tosses


@given(st.integers(1, 7), st.integers(1, 7), st.integers(0, 5), st.integers(0, 5), faces, faces)
def test_the_packed_toss_equals_the_plain_one(a, b, more_a, more_b, die_a, die_b):
    expected = defaultdict(Fraction)
    for (hits_a, blocks_a), p in toss_by_hand(a, die_a).items():
        for (hits_b, blocks_b), q in toss_by_hand(b, die_b).items():
            expected[max(a - max(hits_b - blocks_a, 0), 0), max(b - max(hits_a - blocks_b, 0), 0)] += p * q
    game = BloodDice(a + more_a, b + more_b, faces_a=":".join(map(str, die_a)), faces_b=":".join(map(str, die_b)))
    assert chances(game.step((a, b))) == {state: chance for state, chance in expected.items() if chance}


@given(st.integers(0, 5), st.integers(0, 5), faces)
def test_swapping_the_sides_swaps_the_odds(a, b, die):
    text = ":".join(map(str, die))
    one, other = solve(BloodDice(a, b, faces_a=text)), solve(BloodDice(b, a, faces_b=text))
    assert (one.odds["a"], one.odds["draw"], one.mean) == (other.odds["b"], other.odds["draw"], other.mean)
    assert sum(one.odds.values()) == 1


@given(st.integers(0, 6), faces)
def test_half_the_chain_gives_equal_sides_the_answers_of_the_whole(dice, die):
    game = BloodDice(dice, dice, faces=":".join(map(str, die)))
    half, whole = solve(game), solve(plain(game))
    assert (half.odds, half.mean) == (whole.odds, whole.mean)
