"""King of Tokyo, two players, no power cards."""

from dataclasses import dataclass
from itertools import combinations

from markov import End

FACES = ["1", "2", "3", "claw", "heart", "energy"]


@dataclass
class Tokyo:
    hp: int = 10
    goal: int = 20

    def start(self):
        return "a", {"a": self.hp, "b": self.hp}, {"a": 0, "b": 0}, None

    def round(self, state, dice):
        me, hp, vp, tokyo = state
        hp, vp = dict(hp), dict(vp)
        other = "b" if me == "a" else "a"
        if tokyo == me:
            vp[me] += 2
        hand = sorted(FACES[dice.roll(6) - 1] for _ in range(6))
        for _ in range(2):
            keeps = sorted({c for n in range(7) for c in combinations(hand, n)})
            keep = dice.choose(me, keeps)
            hand = sorted(list(keep) + [FACES[dice.roll(6) - 1] for _ in range(6 - len(keep))])
        for f in "123":
            if hand.count(f) >= 3:
                vp[me] += int(f) + hand.count(f) - 3
        if tokyo != me:
            hp[me] = min(self.hp, hp[me] + hand.count("heart"))
        claws = hand.count("claw")
        if claws and tokyo is not None:
            hp[other] -= claws
            if hp[other] <= 0:
                return End(me)
            if tokyo == other and dice.choose(other, ["stay", "yield"]) == "yield":
                tokyo = None
        if tokyo is None:
            tokyo = me
            vp[me] += 1
        if vp[me] >= self.goal:
            return End(me)
        return other, hp, vp, tokyo
