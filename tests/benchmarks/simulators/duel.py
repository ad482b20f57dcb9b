"""A fighter against a bugbear, with classes."""

import logging
import random
import re
from dataclasses import dataclass
from itertools import cycle

log = logging.getLogger(__name__)


def roll(expr, crit=False):
    n, sides, bonus = re.fullmatch(r"(\d+)d(\d+)([+-]\d+)?", expr).groups()
    n = int(n) * (2 if crit else 1)
    return sum(random.randint(1, int(sides)) for _ in range(n)) + int(bonus or 0)


@dataclass
class Creature:
    name: str
    hp: int
    ac: int
    to_hit: int
    damage: str
    dex: int
    potions: int = 0

    def __post_init__(self):
        self.max_hp = self.hp

    @property
    def alive(self):
        return self.hp > 0

    def act(self, foe):
        if self.potions and self.hp <= self.max_hp // 3:
            self.potions -= 1
            self.hp = min(self.max_hp, self.hp + roll("2d4+2"))
            log.info("%s drinks a potion (%d hp)", self.name, self.hp)
            return
        d20 = roll("1d20")
        if d20 == 20 or (d20 != 1 and d20 + self.to_hit >= foe.ac):
            dmg = roll(self.damage, crit=d20 == 20)
            foe.hp = max(0, foe.hp - dmg)
            log.info("%s hits %s for %d", self.name, foe.name, dmg)
        else:
            log.info("%s misses", self.name)


class Duel:
    def __init__(self, *fighters):
        self.order = sorted(fighters, key=lambda c: roll("1d20") + c.dex, reverse=True)
        self.turns = 0

    def fight(self):
        a, b = self.order
        for attacker, defender in cycle([(a, b), (b, a)]):
            self.turns += 1
            attacker.act(defender)
            if not defender.alive:
                return {"winner": attacker.name, "turns": self.turns}


def play():
    return Duel(
        Creature("Fighter", 28, 17, 5, "1d8+3", 1, potions=1), Creature("Bugbear", 27, 16, 4, "2d8+2", 2)
    ).fight()
