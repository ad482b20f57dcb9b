from markov import End


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        q = [1, 2]
        n = 0
        for u in q:
            n += u
            if n < 4:
                q.clear()
                k = dice.roll(2)
                j = dice.roll(2)
                q.extend([k, j])
        return End(n)
