from markov import End


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        if dice.total(2, 100) != 11:  # only a total of 11 earns the bonus game
            return End("b")
        total = 0
        for turn in range(1):
            last = 0
            rolls = [dice.roll(6) for _ in range(2)]
            for face in rolls:
                last = face
                total += face
            if last == 6:
                total += 10
        return End("a" if total >= 15 else "b")
