"""An Axis & Allies land battle, cheapest casualties first."""

from dataclasses import dataclass, field

from markov import End

ATTACK = {"inf": 1, "art": 2, "tank": 3, "fighter": 3, "bomber": 4}
DEFEND = {"inf": 2, "art": 2, "tank": 3, "fighter": 4, "bomber": 1}
ORDER = ["inf", "art", "tank", "fighter", "bomber"]


def remove(army, hits):
    army = dict(army)
    for unit in ORDER:
        lost = min(hits, army.get(unit, 0))
        if lost:
            army[unit] -= lost
            hits -= lost
    return army


@dataclass
class Battle:
    a: dict = field(default_factory=lambda: {"inf": 6, "art": 2, "tank": 3, "fighter": 2, "bomber": 1})
    b: dict = field(default_factory=lambda: {"inf": 10, "art": 1, "tank": 1, "fighter": 2})

    def start(self):
        return self.a, self.b

    def round(self, state, dice):
        att, dfn = state
        na, nd = sum(att.values()), sum(dfn.values())
        if na == 0 or nd == 0:
            return End("a" if na else "b" if nd else "draw")
        att_hits = def_hits = 0
        support = att.get("art", 0)
        for unit, n in att.items():
            for _ in range(n):
                need = ATTACK[unit]
                if unit == "inf" and support:
                    need, support = 2, support - 1
                if dice.roll(6) <= need:
                    att_hits += 1
        for unit, n in dfn.items():
            for _ in range(n):
                if dice.roll(6) <= DEFEND[unit]:
                    def_hits += 1
        return remove(att, def_hits), remove(dfn, att_hits)
