"""Warhammer 40k: shooting at a unit until it is dead, or five turns are over."""

from dataclasses import dataclass

from markov import End


@dataclass
class Weapon:
    attacks: int
    skill: int
    strength: int
    ap: int
    damage: str
    sustained: int = 0


def wound_on(s, t):
    if s >= 2 * t:
        return 2
    if s > t:
        return 3
    if s == t:
        return 4
    return 6 if 2 * s <= t else 5


@dataclass
class Shooting:
    attacks: int = 12
    models: int = 5
    wounds: int = 3
    toughness: int = 5
    save: int = 2
    invuln: int = 4
    turns: int = 3

    def start(self):
        return 1, [self.wounds] * self.models

    def round(self, state, dice):
        turn, unit = state
        unit = list(unit)
        gun = Weapon(self.attacks, 3, 8, 3, "d3", sustained=1)
        hit_rolls = [dice.roll(6) for _ in range(gun.attacks)]
        hit_rolls = [dice.roll(6) if r == 1 else r for r in hit_rolls]  # re-roll ones
        hits = sum(r >= gun.skill for r in hit_rolls) + gun.sustained * hit_rolls.count(6)
        wounds = sum(dice.roll(6) >= wound_on(gun.strength, self.toughness) for _ in range(hits))
        need = min(self.save + gun.ap, self.invuln)
        failed = sum(dice.roll(6) < need for _ in range(wounds))
        for _ in range(failed):
            if not unit:
                break
            unit[0] -= dice.roll(3)
            if unit[0] <= 0:
                unit.pop(0)
        if not unit:
            return End("a")
        if turn == self.turns:
            return End("b")
        return turn + 1, unit
