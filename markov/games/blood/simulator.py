"""Blood Dice with real dice. Runes are really rolled again."""

from bisect import bisect
from itertools import accumulate
from math import exp, log

from ...model.random_source import RandomSource
from ...model.steps import UNFINISHED
from ...ratios import rough
from ...simulation.simulators import ContestSimulator, Played
from .game import BloodDice
from .settings import Faces

_SKULL, _SHIELD, _RUNE, _BLANK, _COCKED = range(5)


class _Dice:
    """Tosses one side's dice."""

    def __init__(self, faces: Faces, runes: str, random: RandomSource) -> None:
        self._runes, self._random = runes, random
        # What the die can end up showing, for guesses:
        self.faces = faces if runes == "again" else faces._replace(rune=0, blank=faces.rune + faces.blank)
        self._ends, self._sides = list(accumulate(faces)), sum(faces)
        # A random byte is a roll of a small die. The few bytes left over are cocked dice, which are thrown again.
        usable = 256 - 256 % self._sides
        self._by_byte = bytes(bisect(self._ends, n % self._sides) if n < usable else _COCKED for n in range(256))
        self.throws = rough(self._sides // (self._sides - self.faces.rune)) + 1  # until no rune shows

    def toss(self, number: int) -> tuple[int, int]:
        """The skulls and shields that so many dice end up showing."""
        skulls, shields, runes = self._throw(number)
        if runes and self._runes == "once":
            more_skulls, more_shields, _ = self._throw(runes)
            return skulls + more_skulls, shields + more_shields
        return skulls, shields

    def _throw(self, number: int) -> tuple[int, int, int]:
        skulls = shields = runes = 0
        while number:
            if self._sides <= 256:
                shown = self._random.getrandbits(8 * number).to_bytes(number).translate(self._by_byte)
            else:
                shown = bytes(bisect(self._ends, self._random.below(self._sides)) for _ in range(number))
            skulls, shields, number = skulls + shown.count(_SKULL), shields + shown.count(_SHIELD), shown.count(_COCKED)
            if self._runes == "again":
                number += shown.count(_RUNE)
            else:
                runes += shown.count(_RUNE)
        return skulls, shields, runes


def _can_hurt(dice: int, faces: Faces, other_dice: int, other_faces: Faces) -> bool:
    return bool(faces.skull and (other_faces.skull or other_faces.blank or dice > other_dice))


def _rounds_per_hit(dice: int, faces: Faces, other_dice: int, other_faces: Faces) -> float:
    """A rough guess, by Chernoff's bound, at how long a side takes to get a hit through."""
    hit = max(faces.skull / (sum(faces) - faces.rune), 1e-30)
    block = other_faces.shield / (sum(other_faces) - other_faces.rune)
    exponent = min(
        rough(dice) * log(1 - hit + hit * tilt) + rough(other_dice) * log(1 - block + block / tilt) - log(tilt)
        for tilt in (1.2**power for power in range(200))
    )
    return exp(min(-exponent, 60))


class BloodSimulator(ContestSimulator):
    """Plays Blood Dice without its rule book, for a second opinion."""

    game: BloodDice

    def set_up(self) -> None:
        settings = self.game.settings
        self._dice = [
            _Dice(faces, runes, self.random) for faces, runes in zip(settings.faces, settings.runes, strict=True)
        ]
        held = zip(self._dice, self.game.sides, strict=True)
        self.round_size = sum(dice.throws * (1 + rough(number) / 250) for dice, number in held)
        (a, b), (faces_a, faces_b) = self.game.sides, (dice.faces for dice in self._dice)
        attacks = [attack for attack in ((a, faces_a, b, faces_b), (b, faces_b, a, faces_a)) if _can_hurt(*attack)]
        self.usual_rounds = 20 * min((_rounds_per_hit(*attack) for attack in attacks), default=0) if a and b else 0
        super().set_up()

    def play_one(self, max_rounds: int) -> Played:
        (a, b), (dice_a, dice_b) = self.game.sides, self._dice
        cap, in_turn = self.game.settings.cap or a + b, self.game.settings.turns == "alternate"
        rounds, may_stall = 0, not (dice_a.faces.skull and dice_b.faces.skull)
        trace = self.trace
        while True:
            if trace is not None:
                trace.append((a, b))
            if not (a and b):
                return Played("a" if a else "b" if b else "draw", rounds)
            stalled = may_stall and not (
                _can_hurt(a, dice_a.faces, b, dice_b.faces) or _can_hurt(b, dice_b.faces, a, dice_a.faces)
            )
            if stalled or rounds == max_rounds:
                return Played(UNFINISHED, max_rounds, held=(a, b))
            rounds += 1
            (hits_a, blocks_a), (hits_b, blocks_b) = dice_a.toss(a), dice_b.toss(b)
            if hits_b > blocks_a and not (in_turn and rounds % 2 == 1):
                a -= min(hits_b - blocks_a, a, cap)
            if hits_a > blocks_b and not (in_turn and rounds % 2 == 0):
                b -= min(hits_a - blocks_b, b, cap)
