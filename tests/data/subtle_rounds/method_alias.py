from markov import End


class Card:
    def play(self, p):
        pass


class Potion(Card):
    def drink(self, p):
        p["hp"] += 3

    play = drink


CARDS = [Card(), Potion()]


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        run = dice.pool(5, 10)
        if len(set(run)) < 5 or run[0] - run[4] != 4:  # only a straight earns the bonus game
            return End("b")
        p = {"hp": 1}
        card = dice.choice(CARDS)
        card.play(p)
        return End("a" if dice.roll(6) <= p["hp"] else "b")
