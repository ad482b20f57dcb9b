from markov import End


class T:
    def __init__(self):
        self.deck = [1, 2, 3]

    def shuffle_up(self, dice):
        dice.shuffle(self.deck)


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        if dice.total(2, 100) != 11:  # only a total of 11 earns the bonus game
            return End("b")
        t = T()
        deck = t.deck
        t.shuffle_up(dice)
        card = t.deck.pop()
        return End("a" if card > len(deck) else "b")
