"""A law that is remembered by the fields that it reads is the law of the whole objects."""

import sys
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from textwrap import indent
from types import ModuleType

import pytest

from markov import End, advise, solve
from markov.model.model import adapt
from markov.model.rounds import guard, holes

GAME = """
import copy, dataclasses, functools, inspect, json, operator, pickle
from markov import End

@dataclasses.dataclass
class Hero:
    luck: object = 0
    cards: list = dataclasses.field(default_factory=list)
    lives: int = 1
{top}

class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        hero = Hero(dice.choice([1, 2, 3, 4, True, None, "x", (1,)]), [dice.roll(2), 0], dice.roll(2))
        seen = dice.roll(2)
        dice.roll(2)
{body}
        dice.roll(2)
        return End(repr((seen, hero.luck, hero.lives, sum(hero.cards))))
"""
# Each has what stands after the class, and the lines that read a field or change one.
READINGS = {
    "is": ("", "seen = hero.luck is None"),
    "type": ("", "seen = type(hero.luck).__name__"),
    "a pattern": ("", "match hero:\n  case Hero(True): seen = 0"),
    "equality": ("", "seen = hero == Hero(3, [1, 0])"),
    "a text": ("", "seen = repr(hero)"),
    "vars": ("", "seen = vars(hero)['luck'] is None"),
    "a namespace that a library reads": ("", "seen = dict(inspect.getmembers(hero))['luck'] is None"),
    "a copy": ("", "twin = copy.copy(hero); twin.cards.append(1); seen = twin.luck is None"),
    "a deep copy": ("", "hero = copy.deepcopy(hero)"),
    "a pickle": ("", "seen = len(pickle.dumps(hero))"),
    "asdict": ("", "seen = json.dumps(dataclasses.asdict(hero))"),
    "attrgetter": ("", "seen = operator.attrgetter('luck')(hero) is True"),
    "past the class": ("", "seen = object.__getattribute__(hero, 'luck') is None"),
    "past the class by super": (
        "    def saved(self): return super().__getstate__()",
        "seen = hero.saved()['luck'] is None",
    ),
    "a hook of its own": (
        "    def __getattribute__(self, name): return 5 if name == 'lives' else super().__getattribute__(name)",
        "seen = hero.lives",
    ),
    "another class": ("class Ghost: pass", "hero.__class__ = Ghost; seen = hero.luck is None"),
    "a field that is taken away": ("", "del hero.luck"),
    "a field that is set": ("", "if seen == 1: hero.luck = 3"),
    "a list with a second name": ("", "own = hero.cards; dice.roll(2); seen = type(own).__name__, hero.lives"),
    "a bare except": ("", "try: seen = hero.luck + 1\nexcept: seen = 0"),
    "an except by another name": ("Anything = BaseException", "try: seen = hero.luck + 1\nexcept Anything: seen = 0"),
    "a global": ("LAST = None", "global LAST; LAST = hero; dice.roll(2); seen = LAST.luck is None; LAST = None"),
    "a deck": (
        "",
        "deck = [hero, Hero(2)]; dice.shuffle(deck); dice.roll(2); seen = deck.pop().lives; dice.roll(2); deck.pop()",
    ),
    "an error that holds it": (
        "def fail(hero, dice):\n  if dice.roll(2) == 1: raise KeyError(hero)",
        "try: fail(hero, dice)\nexcept KeyError as error: seen = error.args[0].luck is None",
    ),
    "a helper that reads it in one branch": (
        "def pray(hero, dice):\n  while dice.roll(3) == 1: pass\n  return dice.roll(9) == 9 and hero.luck is None",
        "seen = pray(hero, dice)",
    ),
}


@pytest.fixture(autouse=True)
def at_once_and_unguarded(monkeypatch):
    monkeypatch.setattr(holes, "_FEW_MISSES", 0)
    monkeypatch.setattr(guard.Guard, "check", lambda *_: None)


@pytest.mark.parametrize("case", READINGS)
def test_every_reading_of_a_field_is_noticed(tmp_path, monkeypatch, case):
    top, body = READINGS[case]
    (path := tmp_path / "heroes.py").write_text(GAME.format(top=top, body=indent(body, " " * 8)))
    monkeypatch.setitem(sys.modules, "heroes", module := ModuleType("heroes"))
    exec(compile(path.read_text(), str(path), "exec"), vars(module))
    members = dict(vars(module.Hero))
    assert solve(module.Game()).odds == solve(adapt(module.Game()).following(has_holes=False)).odds
    assert vars(module.Hero).get("__getattribute__") is members.get("__getattribute__")


@dataclass
class Racer:
    square: int = 0


@dataclass
class Track:
    a: Racer
    b: Racer


class Race:
    """Both step forward on a head, A first, until one has come to 30."""

    def start(self):
        return Track(Racer(), Racer())

    def round(self, track, dice):
        track.a.square += dice.roll(2) - 1
        if track.a.square == 30:
            return End("a")
        track.b.square += dice.roll(2) - 1
        return End("b") if track.b.square == 30 else track


def test_a_block_is_run_only_for_the_fields_that_it_reads():
    @cache
    def wins(a, b):
        if 30 in (a, b):
            return Fraction(a == 30)
        return (wins(a + 1, b) + wins(a + 1, b + 1) + wins(a, b + 1)) / 3

    model = adapt(Race())
    assert solve(model).odds["a"] == wins(0, 0)
    assert sum(node.runs for node in model.rounds.machine.nodes.values()) < 30 * 30


@dataclass(unsafe_hash=True)
class Door:
    name: str
    prize: int = field(compare=False)


def test_a_move_is_shown_with_all_its_fields():
    class Doors:
        def start(self):
            return 0

        def round(self, state, dice):
            doors = [Door("left", dice.roll(3)), Door("right", 2)]
            door = dice.choose("a", doors)
            return End(score=dice.roll(2) + door.prize)

    assert solve(Doors()).score == Fraction(2 + 2 + 3, 3) + Fraction(3, 2)
    assert {move.move.prize for move in advise(Doors()).moves} == {1, 2, 3}
