"""Five dice and two more throws, always keeping the commonest face."""

from markov import End


def commonest(hand):
    face = max(range(1, 7), key=lambda f: (hand.count(f), f))
    return [x for x in hand if x == face]


class FiveAlike:
    def start(self):
        return 0

    def round(self, state, dice):
        hand = [dice.randint(1, 6) for _ in range(5)]
        for _ in range(2):
            held = commonest(hand)
            fresh = [dice.randint(1, 6) for _ in range(5 - len(held))]
            hand = held + fresh
        return End("a" if len(set(hand)) == 1 else "b")
