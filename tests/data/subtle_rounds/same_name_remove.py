from markov import End


def remove(hand, card):
    return [c for c in hand if c != card]


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        if dice.total(2, 100) != 11:  # only a total of 11 earns the bonus game
            return End("b")
        deck = [1, 2, 3, 4]
        card = dice.choice(deck)
        deck.remove(card)
        hand = remove([1, 2], card)
        return End("a" if dice.choice(deck) in hand else "b")
