from markov import End


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        bonus = 0

        class Axe:
            def damage(self):
                return bonus

        bonus = dice.roll(2)
        k = dice.roll(2)
        bonus += k
        return End(Axe().damage())
