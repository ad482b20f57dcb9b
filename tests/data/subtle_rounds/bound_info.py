from markov import End


class Log:
    def __init__(self):
        self.lines = []
        self.info = self.lines.append


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        if dice.total(2, 100) != 11:  # only a total of 11 earns the bonus game
            return End("b")
        log = Log()
        if dice.roll(2) == 1:
            log.info("hit")
        return End("a" if log.lines else "b")
