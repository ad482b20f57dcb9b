from markov import End


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        if dice.total(2, 100) != 11:  # only a total of 11 earns the bonus game
            return End("b")
        table = {"deck": [1, 2, 3]}
        deck = table["deck"]
        dice.shuffle(deck)
        card = deck.pop()
        return End("a" if card > len(table["deck"]) else "b")
