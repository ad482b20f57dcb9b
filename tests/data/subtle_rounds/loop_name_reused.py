from markov import End


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        if dice.total(2, 100) != 11:  # only a total of 11 earns the bonus game
            return End("b")
        total = 0
        for card in [1]:
            hand = [dice.roll(4) for _ in range(2)]
            for card in hand:
                total += card
            total += card
        return End("a" if total >= 9 else "b")
