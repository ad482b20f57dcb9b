from markov import End


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        run = dice.pool(5, 10)
        if len(set(run)) < 5 or run[0] - run[4] != 4:  # only a straight earns the bonus game
            return End("b")
        rolls = [dice.roll(4) for _ in range(3)]
        kept = []
        pile = {"kept": kept}
        for r in rolls:
            if sum(pile["kept"]) < 4:
                kept.append(r)
        return End("a" if sum(kept) == 4 else "b")
