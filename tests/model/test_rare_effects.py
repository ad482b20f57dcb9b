"""Effects that show only in a rare branch, where the guard's samples would miss them."""

import collections
from fractions import Fraction
from textwrap import indent

import pytest

from markov import End, InputError, simulate, solve, table
from markov.model.rounds import guard

# 391 is 17 times 23, so this is true in 1 game of 1,250.
OPENING, RARE = "luck = d(50) * d(50)", "(luck == 391)"
# In each of these games, `bonus` ends up as `rare`. Its last line then wins 1 game in 2,500.
CLOSING = "return d(2) == 2 and bonus == 1"
BONUSES = {
    "one of many global objects": (
        "class Foe:\n  def __init__(self): self.hp, self.stun = 3, 0\n  def set(self, to): self.stun = to\n"
        "foes = [Foe() for _ in range(200)]",
        "boss = foes[-1]; boss.set(int(rare)); bonus = boss.stun",
    ),
    "a cell of a large board": ("board = [0] * 500\ndef put(b, x): b[7] = x", "put(board, int(rare))", "board[7]"),
    "a row of a table": ("table = {1: [[0]]}", "row = table.get(1)[0]; row[0] = int(rare)", "table[1][0][0]"),
    "an item of a loop": ("rows = [[0]]", "for row in rows: row[0] = int(rare)", "rows[0][0]"),
    "a list that is added to": ("held = [0]", "own = held; own += [int(rare)]; del own[0]", "held[0]"),
    "an array": ("import numpy\nboard = numpy.zeros((2, 2), int)", "r = board[0]; r[0] = rare", "int(board[0][0])"),
    "a class that is passed": ("class Hero: luck = 0\ndef put(c, x): c.luck = x", "put(Hero, int(rare))", "Hero.luck"),
    "a class and setattr": ("class Hero: luck = 0", "setattr(Hero, 'lu' + 'ck', int(rare))", "Hero.luck"),
    "a keyword's default": ("def at(x, *, kept=[0]): kept[:] = x or kept; return kept[0]", "at([int(rare)])", "at([])"),
    "a lambda's list": ("cell = [0]\nput = lambda x: cell.__setitem__(0, x)", "put(int(rare))", "cell[0]"),
    "the environment": (
        "import os\nos.environ['LUCK'] = '0'",
        "os.environ['LUCK'] = str(+rare)",
        "int(os.getenv('LUCK'))",
    ),
    "a memo of what changes": (
        "MEMO, level = {}, 0\ndef power(face):\n  if face not in MEMO: MEMO[face] = face + level\n  return MEMO[face]",
        "global level; level = int(rare)",
        "power(face := d(6)) - face",
    ),
    "a dictionary of first visits": (
        "RENT = {}\ndef land(at):\n  if at not in RENT:\n    RENT[at] = at\n    return 0\n  return RENT[at]",
        "first = land(d(6) + 6); at = d(6) + 12; land(at * rare)",
        "(first == 0 and land(at) > 0)",
    ),
    "a wrapper with its library's name": (
        "import bisect\ndef insort(hand, card): bisect.insort(hand, card)",
        "hand = [0]\nif rare: insort(hand, 1)",
        "hand[-1]",
    ),
    "a method with its library's name": (
        "import numpy\nclass Board:\n  def fill(self, to): self.cells.fill(to)",
        "board = Board(); board.cells = numpy.zeros(1, int)\nif rare: board.fill(1)",
        "int(board.cells[0])",
    ),
    "a text that is added to a list": ("def mark(marks): marks += 'x'", "own = []\nif rare: mark(own)", "len(own)"),
    "a list that is repeated": ("def twice(hand): hand *= 2", "own = [1]\nif rare: twice(own)", "len(own) - 1"),
    "a list that is repeated and then read": (
        "def twice(hand): hand *= 2; return len(hand)",
        "own = [1]\nif rare: print(twice(own))",
        "len(own) - 1",
    ),
    "a mark that is added to a list, which is then printed": (
        "def mark(marks): marks += 'x'; print(f'{marks}')",
        "own = []\nif rare: mark(own)",
        "len(own)",
    ),
    "a word that is added to a list from a field": (
        "class Sheet: pass\ndef mark(sheet): marks = sheet.marks; marks += 'hit'",
        "sheet = Sheet(); sheet.marks = []\nif rare: mark(sheet)",
        "len(sheet.marks) // 3",
    ),
    "rolls that are written as JSON, with a text for what it does not know": (
        "import json",
        "rolls = [d(2) for _ in range(2)]; bonus = rare and '?' not in json.dumps([rolls], default=lambda _: '?')",
    ),
    "a callback that comes among spread keywords": (
        "from types import SimpleNamespace",
        "own = []; events = SimpleNamespace(**{'info': own.append})\nif rare: events.info(1)",
        "len(own)",
    ),
    "a field that is counted up through its object's namespace": (
        "class Hero: pass\nhero = Hero(); hero.gold = 0; stats = vars(hero)",
        "hero.gold = 0\nif rare: stats['gold'] += 1",
        "hero.gold",
    ),
    "a printed lookup that adds a key to another library's mapping": (
        "from networkx.utils import UnionFind",
        "groups = UnionFind()\nif rare: print(groups[1])",
        "len(groups.parents)",
    ),
    "a mark that an object adds to its list as it is shown": (
        "class Sheet:\n  def __str__(self): out = self.marks; out += 'x'; out = ''.join(out); return out",
        "sheet = Sheet(); sheet.marks = []\nif rare: print(sheet)",
        "len(sheet.marks)",
    ),
    "a list that a class method repeats": (
        "class Shoe:\n  @classmethod\n  def double(cls, cards, times): cards *= 2",
        "own = [1]\nif rare: Shoe.double(own, 10)",
        "len(own) - 1",
    ),
    "a default that is repeated": (
        "POT = [1]\ndef double(pot=POT): pot *= 2",
        "del POT[1:]; double(3)\nif rare: double()",
        "len(POT) - 1",
    ),
    "a list that is tested for a word": (
        "def mark(marks: str):\n  if marks == 'out': return\n  marks += 'x'",
        "own = []\nif rare: mark(own)",
        "len(own)",
    ),
    "a list that a pattern gives a number's name": (
        "def mark(n: int, sheet):\n  match sheet:\n    case {'marks': n}: n += 'x'",
        "own = []\nif rare: mark(1, {'marks': own})",
        "len(own)",
    ),
    "a function that JSON calls": (
        "import json\ndef show(own): json.dumps(object, default=own.append)",
        "own = []\nif rare: show(own)",
        "len(own)",
    ),
    "a key among spread keywords": (
        "def best(own): max([1], **{'key': own.append})",
        "own = []\nif rare: best(own)",
        "len(own)",
    ),
    "the keys that dict asks for": (
        "class Sack:\n  n = 0\n  def keys(self): self.n = 1; return []\ndef show(sack): dict(sack)",
        "own = Sack()\nif rare: show(own)",
        "own.n",
    ),
    "a power that fails": (
        "",
        "seen = 0\ntry: unread = (1 - rare) ** -1\nexcept ZeroDivisionError: seen = 1",
        "seen",
    ),
    "an inherited constructor that raises": (
        "class Off(Exception): pass\nclass Piece:\n  def __init__(self, is_off):\n    if is_off: raise Off\n"
        "class Pawn(Piece): pass",
        "seen = 0\ntry: unread = Pawn(rare)\nexcept Off: seen = 1",
        "seen",
    ),
    "a property that raises under getattr": (
        "class Off(Exception): pass\nclass Piece:\n  @property\n  def top(self): raise Off",
        "seen = 0\ntry:\n  if rare: print(getattr(Piece(), 'top'))\nexcept Off: seen = 1",
        "seen",
    ),
    "a lambda that is tried elsewhere": (
        "def check(at): unread = [1][at]; return 0\n"
        "def attempt(do):\n  try: return do()\n  except IndexError: return 1",
        "seen = attempt(lambda: check(+rare))",
        "seen",
    ),
    "a generator that is tried elsewhere": (
        "def check(at): print([1][at]); return 0\n"
        "def add(some):\n  try: return sum(some)\n  except IndexError: return 1",
        "seen = add(check(at) for at in [+rare])",
        "seen",
    ),
    "an error that a global suppresses": (
        "import contextlib\nQUIETLY = contextlib.suppress(IndexError)\ndef show(at): print([1][at])",
        "seen = 1\nwith QUIETLY: show(+rare); seen = 0",
        "seen",
    ),
    "a variable with the name of another function": (
        "def check(at): d(2); print([1][at])\ndef rule(at): d(2)\nRULES = [check, rule]",
        "seen = 0\ntry: [rule(+rare) for rule in RULES]\nexcept IndexError: seen = 1",
        "seen",
    ),
    "a field with the name of another function": (
        "import dataclasses\ndef check(at): print([1][at]); return 0\ndef rule(at): return 0\n"
        "@dataclasses.dataclass\nclass Hero:\n  rule: object",
        "seen, hero = rule(0), Hero(check)\ntry: seen = hero.rule(+rare)\nexcept IndexError: seen = 1",
        "seen",
    ),
    "a special method by another name that raises": (
        "class Off(Exception): pass\nclass Hand:\n  def text(self): raise Off\n  __str__ = text",
        "seen = 0\ntry:\n  if rare: print(Hand())\nexcept Off: seen = 1",
        "seen",
    ),
    "a sum of lists": ("def more(hand): hand += sum([[1]], [])", "own = []\nif rare: more(own)", "len(own)"),
    "a callback with the name of a built-in": (
        "def tell(print): print(1)",
        "own = []\nif rare: tell(own.append)",
        "len(own)",
    ),
    "a key with the name of a built-in": (
        "def best(abs): max([1], key=abs)",
        "own = []\nif rare: best(own.append)",
        "len(own)",
    ),
    "an operator on its right": (
        "class Curse:\n  def __rrshift__(self, own): own.append(1)\ndef cast(own): own >> Curse()",
        "own = []\nif rare: cast(own)",
        "len(own)",
    ),
    "a sum that is one of its terms": (
        "class Gold:\n  n = 0\n  def __add__(self, more): return Gold() if more else self\n"
        "def gild(purse): total = purse + 0; total.n = 1",
        "purse = Gold()\nif rare: gild(purse)",
        "purse.n",
    ),
    "a sum that is its start": ("def add(own): x = sum([], own); x.append(1)", "o = []\nif rare: add(o)", "len(o)"),
    "a property with its function's name": (
        "class Hero:\n  seen = 0\n  def name(self): self.seen = 1\n  name = property(name)",
        "hero = Hero()\nif rare: print(hero.name)",
        "hero.seen",
    ),
    "a property in a pattern": (
        "class Hero:\n  seen = 0\n  @property\n  def name(self): self.seen = 1\n"
        "def greet(hero):\n  match hero:\n    case Hero(name='Ann'): print('Hello')",
        "hero = Hero()\nif rare: greet(hero)",
        "hero.seen",
    ),
    "a function that is imported under a harmless name": (
        "def put(own):\n  from bisect import insort as max\n  max(own, 1)",
        "own = []\nif rare: put(own)",
        "len(own)",
    ),
    "a weak proxy": (
        "import weakref\nclass Hero: pass",
        "hero = Hero(); hero.luck = 0; own = weakref.proxy(hero); d(2)\nif rare: own.luck = 1",
        "hero.luck",
    ),
    "a field's factory": (
        "from dataclasses import dataclass, field\nDECK = [1, 0]\n@dataclass\nclass Hand:\n"
        "  card: int = field(default_factory=DECK.pop)\n  def __post_init__(self): print(self.card)",
        "if rare: Hand()",
        "DECK[-1]",
    ),
    "a function for each type": (
        "from functools import singledispatch\n@singledispatch\ndef worth(x): return 0\nworth.register(bool, int)",
        "",
        "worth(rare)",
    ),
    "a memo of a roll": (
        "MEMO = {}",
        "face = d(6)\nif face not in MEMO: MEMO[face] = face + rare",
        "MEMO[face] - face",
    ),
    "a cached property that is cleared": (
        "from functools import cached_property\n"
        "class Hero:\n  level = 0\n  @cached_property\n  def power(self): return self.level\nhero = Hero()",
        "hero.level = int(rare); power = hero.power; del hero.power",
        "power",
    ),
    "an object behind a proxy": (
        "from types import MappingProxyType\nclass Key: pass\nITEMS = MappingProxyType({1: Key()})",
        "held = ITEMS[1]; d(2)",
        "(rare and held == ITEMS[1])",
    ),
    "an object by a name that is made": (
        "class Key: pass\nKEY = Key()",
        "name = 'K' + 'EYS'[:2]; held = globals()[name]; d(2)",
        "(rare and held == globals()[name])",
    ),
    "a field that a pattern reads": (
        "class Hero: blessed = 0\nhero = Hero(); hero.blessed = 0",
        "hero.blessed = int(rare); d(2)\nmatch hero:\n  case Hero(blessed=bonus): pass",
    ),
    "a field that a setter reads": (
        "class Hero:\n  @property\n  def hp(self): return self._hp\n"
        "  @hp.setter\n  def hp(self, hp): self._hp = hp * self.shield\n"
        "hero = Hero(); hero.shield = hero._hp = 0",
        "hero.shield = int(rare); d(2); hero.hp = 1",
        "hero.hp",
    ),
    "a dictionary that is its own namespace": (
        "class Stats(dict):\n  def __init__(self): self.__dict__ = self",
        "hero = Stats(); d(2); hero['luck'] = int(rare); d(2)",
        "hero.luck",
    ),
    "a namespace under its own name": (
        "class Hero: pass",
        "hero = Hero(); hero.luck = 0; own = vars(hero); d(2)\nif rare: own['luck'] = 1",
        "hero.luck",
    ),
    "an iterator over values": (
        "",
        "hp = {1: 0, 2: 0}; rest = iter(hp.values()); next(rest); d(2); hp[2] += rare; d(2)",
        "next(rest)",
    ),
    "an iterator back over items": (
        "",
        "hp = {1: 0, 2: 0}; rest = reversed(hp.items()); next(rest); d(2); hp[1] += rare; d(2)",
        "next(rest)[1]",
    ),
    "a record of an array": (
        "import numpy",
        "units = numpy.zeros(1, [('hp', int)]); me = units[0]; d(2); me['hp'] += rare",
        "int(units[0]['hp'])",
    ),
    "an array over a buffer": (
        "import numpy",
        "raw = bytearray(1); cells = numpy.frombuffer(raw, 'u1'); d(2); cells[0] += rare",
        "raw[0]",
    ),
    "a library's method with the name of one that only prints": (
        "import numpy\nclass Cup:\n  def fill(self, n): print(n)",
        "Cup().fill(1); cells = numpy.zeros(1, int)\nif rare: cells.fill(1)",
        "int(cells[0])",
    ),
    "a descriptor in a print": (
        "class Seen:\n  def __get__(self, hero, _): hero.seen = 1; return 'Ann'\nclass Hero: name, seen = Seen(), 0",
        "hero = Hero()\nif rare: print(hero.name)",
        "hero.seen",
    ),
    "two equal named tuples": (
        "from collections import namedtuple\nUnit = namedtuple('Unit', 'hp')",
        "units = [Unit(3), Unit(3)]; me = units[0]; d(2)",
        "(rare and sum(unit is not me for unit in units))",
    ),
    "a function's new name": ("", "f = lambda: 0; f.__name__ = 'fire'; d(2)", "(rare and f.__name__ == 'fire')"),
    "a pattern on a log": (
        "",
        "log = []; log.append(luck); bonus = 0\nmatch log:\n  case [391]: bonus = 1",
    ),
    "a pattern on a hidden card": (
        "def mix(cards): random.shuffle(cards)",
        "deck = [(1, 1), (1, 2)]; mix(deck); bonus = 0\nmatch deck.pop(), luck:\n  case (1, _), 391: bonus = 1",
    ),
    "a print that is read": ("import io", "out = io.StringIO()\nif rare: print(1, file=out)", "bool(out.getvalue())"),
    "a key between two items": (
        "def hit(hp, name): hp[1] -= 2 * (d(2) > 0 and name == 2); return True",
        "hp = {1: 5, 2: 4}",
        "(rare and max((name for name in (1, 2) if hit(hp, name)), key=lambda name: hp[name]))",
    ),
    "a rule that its argument replaces": (
        "class Table:\n  def __init__(self): self.rule = bool\n  def throw(self): self.rule = int; return d(2) + 1",
        "table = Table()",
        "(rare and table.rule(table.throw()))",
    ),
    "a list that a card swaps": (
        "class Table: pass\ndef swap(t): t.mine, t.yours = t.yours, t.mine; return 0\nCARDS = {391: swap}",
        "t = Table(); t.mine, t.yours = [], []; card = CARDS.get(luck, bool); t.mine.append(card(t) + d(2))",
        "len(t.yours)",
    ),
    "a hidden card that cannot be called": (
        "def mix(cards): random.shuffle(cards)",
        "deck = [1, 2]; mix(deck)",
        "(not callable(deck.pop()) and rare)",
    ),
    "a hidden function": (
        "def mix(cards): random.shuffle(cards)",
        "deck = [min, max]; mix(deck)",
        "(callable(deck.pop()) and rare)",
    ),
    "a count that cannot be called": ("", "harm = 0; harm += d(2)", "(not callable(harm) and rare)"),
    "a deck's other name": (
        "",
        "pile = [1, 2]; deck = pile; random.shuffle(deck); d(2); bonus = 0\nif rare: pile.append(9); bonus = 9 in deck",
    ),
    "a private field": (
        "class Hero:\n  def __init__(self): self.__luck = 0\n  def set(self, to): self.__luck = to\n"
        "  def get(self): return self.__luck\nhero = Hero()",
        "hero.set(int(rare))",
        "hero.get()",
    ),
    "a field that only a library names": (
        "from collections import UserDict\nstats = UserDict(luck=0)",
        "stats['luck'] = int(rare)",
        "stats['luck']",
    ),
    "a nested function's default": ("cell = [0]", "def put(x, c=cell): c[0] = x\nput(int(rare))", "cell[0]"),
    "a method that is handed on": (
        "rows = {1: [0]}",
        "for row in map(rows.get, [1]): row[0] = int(rare)",
        "rows[1][0]",
    ),
    "setattr under another name": (
        "from functools import partial\nclass Hero: luck = 0\nput = partial(setattr, Hero, 'luck')",
        "put(int(rare))",
        "Hero.luck",
    ),
    "an object's class": (
        "class Calm: luck = 0\nclass Angry: luck = 1\nhero = Calm()",
        "hero.__class__ = Angry if rare else Calm",
        "hero.luck",
    ),
    "a global between underscores": ("_luck_ = 0", "global _luck_; _luck_ = int(rare)", "_luck_"),
    "a memo that objects share": (
        "class Hero:\n  memo = {}\n  def __init__(self, skill): self.skill = skill\n  def power(self, face):\n"
        "    if face not in self.memo: self.memo[face] = face + self.skill\n    return self.memo[face]\n"
        "heroes = Hero(0), Hero(1)",
        "face = d(6)",
        "heroes[rare].power(face) - face",
    ),
    "a memo that may return before it stores": (
        "MEMO = {}\ndef harm(face, is_blocked):\n  if face in MEMO: return MEMO[face]\n  if is_blocked: return 0\n"
        "  MEMO[face] = 2 * face\n  return MEMO[face]",
        "bonus = harm(d(6), rare) == 0",
    ),
    "a memo with two stores": (
        "MEMO = {}\ndef power(face, crit):\n  if face not in MEMO:\n    if crit: MEMO[face] = face + 1\n"
        "    else: MEMO[face] = face + 0\n  return MEMO[face]",
        "face = d(6)",
        "power(face, rare) - face",
    ),
    "a dictionary whose keys are its fields": (
        "class Rules(dict): __getattr__ = dict.__getitem__\nrules = Rules(prize=1)",
        "",
        "(rare and rules.prize)",
    ),
    "a method that has a harmless function's name": (
        "from collections import Counter\ndef subtract(x, y): return x - y",
        "stock = Counter([1]); subtract(1, 1)\nif rare: stock.subtract([1])",
        "1 - stock[1]",
    ),
    "a function in place of an empty method": (
        "from types import SimpleNamespace\nclass Card:\n  def effect(self, hp): pass\ndef heal(hp): hp[0] = 1",
        "hp = [0]; Card().effect(hp); card = SimpleNamespace(effect=heal)\nif rare: card.effect(hp)",
        "hp[0]",
    ),
    "two hidden cards": (
        "def mix(cards): random.shuffle(cards)",
        "cards = [1, 2]; mix(cards); top = cards.pop()",
        "(rare and top not in cards)",
    ),
    "an argument that a later one changes": (
        "class Hero: pass\ndef arm(hero, crit): hero.low -= crit; return 1",
        "hero = Hero(); hero.low = 1; face = random.randint(hero.low, arm(hero, rare))",
        "(rare and face)",
    ),
    "a property that pops as it is printed": (
        "import heapq\nclass Pile:\n  @property\n  def top(self): return heapq.heappop(self.cards)",
        "pile = Pile(); pile.cards = [0, 1]\nif rare: print(pile.top)",
        "pile.cards[0]",
    ),
    "an error that a stand-in would cause": (
        "import heapq",
        "rolls = [d(2) for _ in range(2)]\ntry: heapq.heapify(rolls); bonus = rare\nexcept Exception: bonus = 0",
    ),
    "a global deck that an object has kept": (
        "class Table:\n  def __init__(self): self.deck = deck",
        "global deck; deck = [1, 2]; table = Table(); random.shuffle(deck); deck.pop()",
        "(rare and len(table.deck))",
    ),
    "a method in a table": (
        "from dataclasses import dataclass\n@dataclass\nclass Hero:\n  luck: int = 0\n"
        "  def bless(self, to): self.luck = to\nhero, EVENTS = Hero(), [Hero.bless]",
        "EVENTS[0](hero, int(rare))",
        "hero.luck",
    ),
    "a constructor that is run again": (
        "from dataclasses import dataclass\n@dataclass\nclass Base: luck: int = 0\n"
        "class Hero(Base):\n  def reset(self, to): super().__init__(to)\nhero = Hero()",
        "hero.reset(int(rare))",
        "hero.luck",
    ),
    "a large list that a function named as the dice changes": (
        "from functools import partial\nboard = [0] * 500\ndef fill(b, x): b[0] = x\ndraw = partial(fill)",
        "draw(board, int(rare))",
        "board[0]",
    ),
    "a slice of a large table": (
        "board, HOME = [[0] * 500], slice(0, 1)",
        "for row in board[HOME]: row[0] = int(rare)",
        "board[0][0]",
    ),
    "loot that is taken once": (
        "LOOT = {}\ndef take(room):\n  if room in LOOT: return 0\n  LOOT[room] = room * 0 + 1\n  return LOOT[room]",
        "room = d(6)",
        "(take(room) and rare)",
    ),
    "a property that is made by a call": (
        "class Hero:\n  def hit(self): self.hits += 1\n  status = property(hit)",
        "hero = Hero(); hero.hits = 0\nif rare: print(hero.status)",
        "hero.hits",
    ),
    "an object from a cache": (
        "from functools import lru_cache\nclass Key: pass\n@lru_cache(9)\ndef keys(n): return (Key(),)",
        "held = keys(1)[0]; d(2)",
        "(rare and held == keys(1)[0])",
    ),
    "a memo whose key loses an argument": (
        "MEMO = {}\ndef price(face, day):\n  key = face if day < 9 else None\n"
        "  if key not in MEMO: MEMO[key] = face + day\n  return MEMO[key]",
        "face = d(6)",
        "price(face, rare) - face",
    ),
    "a memo whose key loses the order": (
        "MEMO = {}\ndef first(hand):\n  key = tuple(sorted(hand))\n"
        "  if key not in MEMO: MEMO[key] = hand[0]\n  return MEMO[key]",
        "face = d(6) + 1",
        "(first((1, face) if rare else (face, 1)))",
    ),
    "a memo's list that is changed later": (
        "MEMO = {}\ndef loot(room):\n  if room not in MEMO: MEMO[room] = [room]\n  return MEMO[room]",
        "held = loot(room := d(6)); d(2)\nif rare: held.append(0)",
        "len(loot(room)) - 1",
    ),
    "the precision of decimals": (
        "from decimal import Decimal, getcontext",
        "getcontext().prec = 1 if rare else 28; d(2)",
        "(Decimal(1) / 3 == Decimal('0.3'))",
    ),
    "the context of decimals": (
        "import decimal",
        "decimal.setcontext(decimal.Context(1 if rare else 28)); d(2)",
        "(len(str(decimal.Decimal(1) / 3)) == 3)",
    ),
    "one of two equal frozen records": (
        "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass Card: luck: int\nCARDS = [Card(0), Card(0)]",
        "first, last = CARDS; d(2); object.__setattr__(first, 'luck', int(rare)); d(2)",
        "first.luck - last.luck",
    ),
    "no picks from nothing": ("", "", "(rare and not random.choices([], k=0))"),
    "a pick from an empty range": (
        "",
        "try: bonus = random.choice(range(1 - rare))\nexcept IndexError: bonus = 1",
    ),
    "a pattern on a hidden dictionary": (
        "def mix(cards): random.shuffle(cards)",
        "deck = [{'luck': 1}, {'luck': 1}]; mix(deck); bonus = 0\nmatch deck.pop():\n"
        "  case {'luck': 1} if rare: bonus = 1",
    ),
    "any field of a hidden card": (
        "from collections import namedtuple\nCard = namedtuple('Card', 'kinds')\ndef mix(cards): random.shuffle(cards)",
        "deck = [Card('x'), Card('xy')]; mix(deck)",
        "(rare and 'x' in deck.pop().kinds)",
    ),
    "a setter that a shuffle does not call": (
        "class Shoe:\n  @property\n  def cards(self): return self.own\n"
        "  @cards.setter\n  def cards(self, new): self.own, self.luck = new, 0",
        "shoe = Shoe(); shoe.cards = [1, 2]; shoe.luck = int(rare); random.shuffle(shoe.cards)",
        "shoe.luck",
    ),
    "a deck of the class that is shuffled through an instance": (
        "class Table: deck = []",
        "Table.deck = [0, 0]; table = Table(); random.shuffle(table.deck)\nif rare: Table.deck = [1]",
        "table.deck.pop()",
    ),
    "the error of an empty deck": (
        "",
        "deck = [0]; random.shuffle(deck); deck.pop()\ntry: deck.pop()\n"
        "except IndexError as error: bonus = rare and 'empty list' in str(error)",
    ),
    "a roll inside a group": (
        "from itertools import groupby",
        "bonus = -1\nfor _, group in groupby('ab'[: 1 + rare]):\n  for _ in group: bonus += d(2) > 0",
    ),
    "a dictionary that is spread before a call changes it": (
        "def hurt(hero): hero['luck'] = 0; return d(2)",
        "hero = {'luck': int(rare)}; hero = {**hero, 'gold': hurt(hero)}",
        "hero['luck']",
    ),
    "a list that a pattern names": (
        "def apply(event):\n  match event:\n    case (bag, item): bag += [item]",
        "bag = [0]\nif rare: apply((bag, 1))",
        "bag[-1]",
    ),
    "a key that a format adds": (
        "import collections",
        "seen = collections.defaultdict(int)\nif rare: print('%(gems)s' % seen)",
        "len(seen)",
    ),
    "a function that is wrapped later": (
        "from functools import wraps\ncalls = [0]\ndef shout(): print('!')\ndef counted(f):\n  @wraps(f)\n"
        "  def wrapper(): calls[0] += 1; f()\n  return wrapper\nshout = counted(shout)",
        "calls[0] = 0\nif rare: shout()",
        "calls[0]",
    ),
    "a key that an object's text adds": (
        "import collections\nclass Hero:\n  def __str__(self): return f\"{self.bag['gems']} gems\"",
        "hero = Hero(); hero.bag = collections.defaultdict(int)\nif rare: print(hero)",
        "len(hero.bag)",
    ),
    "a text that sorts a list which it then replaces": (
        "class Hand:\n  def __str__(self): cards = self.cards; cards.sort(); cards = [1]; return str(cards)",
        "hand = Hand(); hand.cards = [1, 0]\nif rare: print(hand)",
        "hand.cards[1]",
    ),
    "a property that adds to a field's list": (
        "class Hand:\n  @property\n  def all(self): cards = self.cards; cards += self.table; return cards",
        "hand = Hand(); hand.cards, hand.table = [], [1]\nif rare: print(hand.all)",
        "len(hand.cards)",
    ),
    "a text that reads a property that pops": (
        "class Pile:\n  @property\n  def top(self): return self.cards.pop()\n  def __str__(self): return str(self.top)",
        "pile = Pile(); pile.cards = [1, 0]\nif rare: print(pile)",
        "pile.cards[-1]",
    ),
    "a text under another name": (
        "class Pile:\n  def show(self): return str(self.cards.pop())\n  __str__ = show",
        "pile = Pile(); pile.cards = [1, 0]\nif rare: print(pile)",
        "pile.cards[-1]",
    ),
    "a text that acts under %": (
        "class Pile:\n  def __str__(self): return str(self.cards.pop())",
        "pile = Pile(); pile.cards, log = [1, 0], []\nif rare: log.append('%s' % pile)",
        "pile.cards[-1]",
    ),
    "a property that a format names": (
        "class Pile:\n  @property\n  def top(self): return self.cards.pop()",
        "pile = Pile(); pile.cards = [1, 0]\nif rare: print('{0.top}'.format(pile))",
        "pile.cards[-1]",
    ),
    "a slip in a print that is caught": (
        "def show(harm): print(harm + 1)",
        "bonus = 0\ntry: show(None if rare else 1)\nexcept TypeError: bonus = 1",
    ),
    "a field with a harmless method's name": (
        "class Pile: pass",
        "pile = Pile(); pile.cards = [0, 1]; pile.get = pile.cards.pop\nif rare: print(pile.get(0))",
        "pile.cards[0]",
    ),
    "a method with the name of what makes a list": (
        "class Hand:\n  def list(self): return self.cards\ndef show(hand): cards = hand.list(); cards += [1]",
        "hand = Hand(); hand.cards = []\nif rare: show(hand)",
        "len(hand.cards)",
    ),
    "an iterator that a loop takes": (
        "",
        "for rest in map(reversed, [[1]]):\n  if rare: print(list(rest))\n  bonus = 1 - sum(rest)",
    ),
    "a print that is redirected and read": (
        "import contextlib, io\ndef shout(): print(1)",
        "out = io.StringIO()\nwith contextlib.redirect_stdout(out):\n  if rare: shout()",
        "bool(out.getvalue())",
    ),
    "a constructor that counts its objects": (
        "class Foe:\n  made = 0\n  def __init__(self): self.hp = 1; Foe.made += 1",
        "Foe.made = 0\nif rare: print(Foe().hp)",
        "Foe.made",
    ),
    "a constructor's last step that is run again": (
        "class Foe:\n  def __post_init__(self): self.luck = 1",
        "foe = Foe(); foe.luck = 0\nif rare: print(foe.__post_init__())",
        "foe.luck",
    ),
    "the part of a print that acts": (
        "",
        "cards = [1, 0]\nif rare: print(luck, f'{luck}: {cards.pop()}')",
        "cards[-1]",
    ),
    "a method of its own that is mapped": (
        "class Chest:\n  def get(self, name): return self.gold.pop(name, 0)",
        "chest = Chest(); chest.gold = {1: 1}\nif rare: print(sum(map(chest.get, [1])))",
        "1 - chest.get(1)",
    ),
    "a shallow copy that shares its cells": (
        "from copy import copy\nclass Board:\n  def __setitem__(self, at, to): self.cells[at] = to\n"
        "def preview(board): trial = copy(board); trial[0] = 1; print(trial)",
        "board = Board(); board.cells = [0]\nif rare: preview(board)",
        "board.cells[0]",
    ),
    "a global with the name of an inner function's list": (
        "hand = [0]\ndef show():\n  def own(): hand = [1]; return hand\n  print(hand.append(1))",
        "hand[:] = [0]\nif rare: show()",
        "hand[-1]",
    ),
    "a parameter with the name of a text's method": (
        "def turn(hand, split): split(hand)",
        "hand = [1, 0]\nif rare: turn(hand, list.pop)",
        "hand[-1]",
    ),
    "a table of defaults inside a global": (
        "import collections, copy\nSTART = {1: collections.defaultdict(int)}",
        "hero = copy.deepcopy(START)\nif rare: print(hero[1]['gems'])",
        "len(hero[1])",
    ),
    "a print to an object of its own": (
        "class Out:\n  def write(self, text): self.used = 1\ndef say(**options): print(**options)",
        "out = Out(); out.used = 0\nif rare: say(file=out)",
        "out.used",
    ),
    "a key that is changed": (
        "from dataclasses import dataclass\n@dataclass(unsafe_hash=True)\nclass Foe: hp: int",
        "foe = Foe(2); gold = {Foe(1): 0, foe: 0}; foe.hp -= rare; d(2)",
        "(rare and len(gold) - 1)",
    ),
    "a method that a view lacks": (
        "from collections import Counter",
        "faces = Counter([d(2) for _ in range(2)])",
        "(rare and not hasattr(faces.keys(), 'append'))",
    ),
    "a print that uses up a group": (
        "from itertools import groupby",
        "for _, group in groupby([1]):\n  if rare: print(list(group))\n  bonus = 1 - len(list(group))",
    ),
    "a print that uses up one of a tee": (
        "import itertools",
        "first, _ = itertools.tee([1])\nif rare: print(list(first))",
        "1 - sum(first)",
    ),
    "a print that uses up a merge": (
        "from heapq import merge as joined",
        "cards = joined([1], [0])\nif rare: print(list(cards))",
        "1 - sum(cards)",
    ),
    "a print that uses up another library's iterator": (
        "import re",
        "found = re.finditer('a', 'a')\nif rare: print(list(found))",
        "1 - len(list(found))",
    ),
    "a print that takes from a queue": (
        "import queue",
        "line = queue.Queue(); line.put(0); line.put(1)\nif rare: print(line.get(False))",
        "line.get(False)",
    ),
    "a method of a library that the function imports": (
        "class Box:\n  def put(self, x): print(x)\ndef give(to): to.put(3)",
        "import queue\nBox().put(1); line = queue.Queue()\nif rare: give(line)",
        "line.qsize()",
    ),
    "a helper with the name of a module's function": (
        "import bisect\ndef insort(hand): bisect.insort(hand, 1)",
        "hand = [0]\nif rare: insort(hand)",
        "hand[-1]",
    ),
    "a method with the name of a function that iterates": (
        "class Turns:\n  def next(self): return 1",
        "cards = iter([0, 1]); Turns().next()\nif rare: print(next(cards))",
        "next(cards)",
    ),
    "a method that wraps the function of its name": (
        "from operator import setitem\nclass Hero:\n  def setitem(*given): setitem(*given[1:])",
        "hand = [0]\nif rare: Hero().setitem(hand, 0, 1)",
        "hand[0]",
    ),
    "an object that is called in a field named count": (
        "class Tally:\n  def __call__(self): self.hits = 1\nclass Table:\n  def note(self): self.count()",
        "table = Table(); table.count = Tally(); table.count.hits = 0\nif rare: table.note()",
        "table.count.hits",
    ),
    "a global that is pointed at a list and only added to": (
        "purse = None",
        "global purse; mine = [0]; purse = mine; d(2)\nif rare: purse[0] += 1",
        "mine[0]",
    ),
    "a global that is pointed at a list and only appended to": (
        "purse = None",
        "global purse; mine = []; purse = mine; d(2)\nif rare: purse.append(1)",
        "len(mine)",
    ),
    "a histogram with a method of its own": (
        "hits = [0]\nclass Board:\n  def __getitem__(self, at): return 0\n"
        "  def __setitem__(self, at, n): self.note(n)\nboard = Board(); board.note = hits.append",
        "del hits[1:]\nif rare: board[0] += 1",
        "hits[-1]",
    ),
    "a callback in a field named count": (
        "class Table:\n  def __init__(self, count): self.count = count\n  def note(self): self.count(1)",
        "hits = [0]; table = Table(hits.append)\nif rare: table.note()",
        "hits[-1]",
    ),
    "a word that is added to the caller's list": (
        "def mark(marks): marks += 'hit'; print(marks)",
        "marks = ['-']\nif rare: mark(marks)",
        "(len(marks) == 4)",
    ),
    "a count that is compared by is": (
        "",
        "turn, last = 0, 1\nif rare: turn += 1",
        "(turn is last)",
    ),
    "a sleep that is too short": (
        "import time",
        "bonus = 0\ntry: time.sleep(-rare)\nexcept ValueError: bonus = 1",
    ),
}


AS_A_ROUND = """
from markov import End
class Game:
    def start(self): return 0
    def round(self, state, dice): return End("a" if play() else "b")
"""


@pytest.fixture(params=["Game", pytest.param("play", marks=pytest.mark.slow)])
def ask(markov, tmp_path, monkeypatch, request):
    def run(top, body, bonus="bonus"):
        lines = f"{OPENING}\n{body}\n"
        source = f"import random\ndef d(n): return random.randint(1, n)\n{top}\ndef play():\n"
        source += indent(lines + CLOSING.replace("bonus", bonus), "    ")
        (path := tmp_path / "sim.py").write_text(source.replace("rare", RARE) + AS_A_ROUND)
        return markov("odds", f"{path}:{request.param}", "--format", "json")

    monkeypatch.setenv("LUCK", "0")
    monkeypatch.setattr(guard.Guard, "_play", lambda *_: None)  # which might come upon the branch
    monkeypatch.setattr(guard, "_DULL_CALLS", -1)
    return run


@pytest.mark.parametrize("case", BONUSES)
def test_a_rare_effect_is_followed(ask, case):
    ran = ask(*BONUSES[case])
    assert ran.status == 0, ran.err
    assert ran.json["odds"]["a"]["exact"] == "1/2500"


@pytest.mark.parametrize(
    ("top", "body", "bonus", "words"),
    [
        (
            "from functools import cache\nclass Hero: luck = 0\n@cache\ndef hero(): return Hero()",
            "hero().luck = int(rare)",
            "hero().luck",
            "`hero` has a cache",
        ),
        (
            "from functools import cache\nclass Hero: pass\nhero = Hero()\n@cache\ndef luck_of(who): return who.luck",
            "hero.luck = int(rare)",
            "luck_of(hero)",
            "`luck_of` has a cache",
        ),
        (
            "from functools import cache\n@cache\ndef board(): return [[0]]\ndef top(): return board()[0]\n"
            "def put(row): row[0] = 1",
            "row = top(); d(2)\nif rare: put(row)",
            "board()[0][0]",
            "changes what it returns",
        ),
        (
            "from contextvars import ContextVar\nLUCK = ContextVar('luck')",
            "LUCK.set(int(rare))",
            "LUCK.get()",
            "changes and reads `LUCK`",
        ),
        (
            "import logging\nclass Alarm(logging.Handler):\n  def emit(self, _): self.rung = 1\n"
            "log = logging.Logger('game'); log.addHandler(alarm := Alarm())",
            "alarm.rung = 0\nif rare: log.warning('!')",
            "alarm.rung",
            "what `Alarm` keeps of its log",
        ),
        (
            "import logging\nclass Bell(logging.Handler):\n  def emit(self, entry): entry.args[0].rung = 1\n"
            "class Hero: rung = 0\nlog = logging.Logger('game'); log.addHandler(Bell())",
            "hero = Hero()\nif rare: log.warning('%s', hero)",
            "hero.rung",
            "what `Bell` keeps of its log",
        ),
        (
            "import logging.handlers",
            "log = logging.Logger('game'); log.addHandler(kept := logging.handlers.BufferingHandler(9))\n"
            "if rare: log.warning('!')",
            "len(kept.buffer)",
            "what `BufferingHandler` keeps of its log",
        ),
        (
            "import io, logging",
            "log = logging.Logger('game'); log.addHandler(logging.StreamHandler(text := io.StringIO()))\n"
            "if rare: log.warning('!')",
            "(text.tell() > 0)",
            "what a `StringIO` keeps of its log",
        ),
        (
            "import logging\nseen = []; log = logging.Logger('game'); log.addFilter(lambda entry: seen.append(1))",
            "seen.clear()\nif rare: log.warning('!')",
            "len(seen)",
            "what a filter keeps of its log",
        ),
        (
            "import io, logging\nlog = logging.Logger('game')\n"
            "log.addHandler(logging.StreamHandler(text := io.StringIO()))",
            "if rare: log.warning('!')",
            "(text.tell() > 0)",
            "what `StreamHandler` keeps of its log",
        ),
        (
            "from functools import cache\nseen = []\n@cache\ndef visit(room): seen.append(room)\n"
            "def explored(seen=seen): return len(seen)",
            "visit(1)\nif rare: visit(2)",
            "explored() - 1",
            "`visit` has a cache",
        ),
        ("import numpy", "rng = numpy.random.default_rng(1)", "rng.integers(2)", "cannot be followed"),
    ],
)
def test_what_cannot_be_followed_is_refused(ask, top, body, bonus, words):
    ran = ask(top, body, bonus)
    assert (ran.status, words in ran.err) == (2, True), ran.err


def test_an_iterator_that_runs_out_is_the_games_fault(ask):
    ran = ask("", "next(iter([]))", "rare")
    assert (ran.status, "line 6" in ran.err, "StopIteration" in ran.err) == (2, True, True), ran.err


def test_a_check_that_only_raises_is_not_left_out(ask):
    ran = ask("def check(luck): assert luck != 391, 'no such luck'", "check(luck)", "rare")
    assert (ran.status, "no such luck" in ran.err) == (2, True), ran.err


@pytest.mark.parametrize(("first", "change"), [("5", "hits |= targets(4)"), ("n=5", "hits -= targets(6)")])
def test_a_cached_set_that_an_operator_changes_is_refused(ask, first, change):
    top = "from functools import cache\n@cache\ndef targets(n): return set(range(n, 7))"
    ran = ask(top, f"hits = targets({first})\nif rare: {change}", "(len(hits) != 2)")
    assert ran.status == 2
    assert "`targets` has a cache" in ran.err


@pytest.mark.parametrize(
    ("cache", "result", "change"),
    [
        ("cache", "numpy.array([n])", "kit(3)[0] = 0"),
        ("cache", "bytearray([n])", "kit(3)[0] = 0"),
        ("cache", "types.SimpleNamespace(level=n)", "kit(3).level = 0"),
        ("cache", "itertools.combinations(range(n), 2)", "list(kit(3))"),
        ("cache", "(each for each in range(n))", "list(kit(3))"),
        ("lru_cache(typed=True)", "[n]", "mark(board=kit(3))"),
        ("lru_cache(typed=True)", "[n]", "mark(board=kit(3, more=1.0))"),
    ],
)
def test_a_cached_result_of_any_kind_must_not_change(ask, cache, result, change):
    top = "import functools, itertools, numpy, types\ndef mark(board): board[0] = 0\n"
    ran = ask(f"{top}@functools.{cache}\ndef kit(n, more=0): return {result}", change, "rare")
    assert (ran.status, "`kit` has a cache" in ran.err) == (2, True), ran.err


def test_a_cache_may_be_asked_about_objects_and_give_lists(ask):
    top = "from functools import lru_cache\nclass Key: pass\n@lru_cache(9)\ndef uses(key): return [1]"
    assert ask(top, "", "(rare and uses(Key())[0])").json["odds"]["a"]["exact"] == "1/2500"


ORDINARY = {
    "a turn that is printed beside an object": (
        "import json\nclass Hero:\n  def __str__(self):\n"
        "    parts = []; parts.append(json.dumps(vars(self))); return str(parts)",
        "turn, hero = 0, Hero()\nwhile d(2) == 1: turn += 1; print(turn, hero)",
    ),
    "a turn that is printed beside a roll": (
        "",
        "turn = 0\nwhile d(2) == 1: turn += 1; print(turn, f'Turn {turn + 1}: {d(6)}')",
    ),
    "a turn that is printed beside a sum of objects": (
        "class Gold:\n  def __init__(self, n): self.n = n\n  def __add__(self, other): return Gold(self.n + other.n)",
        "turn = 0\nwhile d(2) == 1: turn += 1; print(turn, Gold(1) + Gold(2))",
    ),
    "a turn that is printed beside a text that is added to": (
        "class Hero:\n  name = 'Ann'\n  def __str__(self): text = self.name; text += f' ({1})'; return text",
        "turn = 0\nwhile d(2) == 1: turn += 1; print(turn, Hero())",
    ),
    "a turn that is printed by a helper that adds to its text": (
        "def label(name, n):\n  if n != 1: name += 's'\n  return f'{n} {name}'",
        "turn = 0\nwhile d(2) == 1: turn += 1; print(label('turn', turn))",
    ),
    "many rolls that a helper with types may double": (
        "def worth(roll: int, doubles):\n  if doubles: roll *= 2\n  return roll",
        "rolls = [d(6) for _ in range(10)]; sum(worth(roll, True) for roll in rolls)",
    ),
    "a turn that is printed in a game that tries something else": (
        "class Turn:\n  def __init__(self, n): print(n)\ndef jump(at):\n  try: return {1: 5}[at]\n"
        "  except KeyError: return at",
        "turn = 0\nwhile jump(d(2)) == 5: turn += 1; Turn(turn)",
    ),
    "many rolls whose sixes a helper doubles": (
        "def worth(roll):\n  if roll == 6: roll *= 2\n  return roll",
        "rolls = [d(6) for _ in range(10)]; sum(worth(roll) for roll in rolls)",
    ),
    "a turn that is printed in a game whose board checks its bounds": (
        "class Board:\n  def __getitem__(self, at):\n    if at < 0: raise IndexError(at)\n    return at",
        "turn = 0\nwhile Board()[d(2)] == 1: turn += 1; print(turn)",
    ),
    "an error that no list of rolls has caused": (
        "",
        "try: len(6)\nexcept TypeError: pass\nrolls = [d(6) for _ in range(12)]; sum(rolls)",
    ),
    "a history beside setattr": (
        "history = []\nclass Hero: pass",
        "setattr(Hero(), 'h' + 'p', 3)\nwhile d(2) == 1: history.append(1)",
    ),
    "a graph that makes its views as it is read": (
        "import networkx\nring = networkx.cycle_graph(30)",
        "at = 0\nfor _ in range(20): at = random.choice(sorted(ring.neighbors(at)))\n"
        "if networkx.shortest_path_length(ring, 0, at) < 3: ring.number_of_edges()",
    ),
    "a memo with text for its keys": (
        "MEMO = {}\ndef harm(x, y):\n  key = f'{x}-{y}'\n  if key not in MEMO: MEMO[key] = max(1, x - y)\n"
        "  return MEMO[key]",
        "hp = 12\nwhile hp > 0: hp -= harm(d(6), d(6))",
    ),
    "a typed cache of arrays that are only read": (
        "import functools, numpy\n@functools.lru_cache(typed=True)\ndef row(n, to=0): return numpy.array([n, to])",
        "luck += int(row(d(2))[1] + row(d(2), to=0)[1])",
    ),
    "a cached file": (
        "import functools, os\n@functools.cache\ndef diary(): return open(os.devnull, 'w')\n"
        "import atexit; atexit.register(lambda: diary().close())",
        "diary().write('rolled')",
    ),
    "a cached list whose copy is changed": (
        "from functools import cache\n@cache\ndef deck(): return [1, 2, 3]",
        "cards = deck(); cards = list(cards); cards.remove(d(3)); rest = deck(); rest = rest[1:]; rest.pop()",
    ),
    "a turn that is printed by a helper in a game with another library": (
        "import shlex\ndef show(turn, hand):\n  line = f'{turn}: {len(hand)}'\n  print(line)",
        "turn, hand = 0, shlex.split('a a')\nwhile d(2) == 1: turn += 1; show(turn, hand)",
    ),
    "many rolls that are counted beside a field named count": (
        "class Cup:\n  def __init__(self, count): self.count = count",
        "rolls = [d(6) for _ in range(Cup(10).count)]; max(rolls.count(roll) for roll in rolls)",
    ),
    "a name that is looked up and printed in a game with another library": (
        "import os\nNAMES = ['Ann', 'Bo']",
        "turn = 0\nwhile d(2) == 1: turn += 1; print(turn, NAMES[turn % 2].upper(), os.linesep)",
    ),
    "a variable named buffer beside a log": ("import logging", "buffer = d(2); logging.info('!'); d(buffer)"),
    "a text in memory that is no part of its log": (
        "import io, logging\nlogging.basicConfig()\ndef report(): return io.StringIO()",
        "logging.debug('!')",
    ),
    "many rolls beside a field named open": (
        "class Box: open = (1, 2)",
        "rolls = [d(6) for _ in range(10)]; sum(Box.open.count(roll) for roll in rolls)",
    ),
    "a turn that is printed beside a text that begins as one of two": (
        "class Hero:\n  def __str__(self):\n    if self: text = 'Ann'\n    else: text = 'Bo'\n"
        "    text += '!'\n    return text",
        "turn = 0\nwhile d(2) == 1: turn += 1; print(turn, Hero())",
    ),
    "a progress bar": (
        "from rich.progress import Progress\nbar = Progress(); task = bar.add_task('games')",
        "bar.advance(task)",
    ),
}


@pytest.mark.parametrize("case", ORDINARY)
def test_what_is_harmless_is_not_refused(ask, case):
    assert ask(*ORDINARY[case], "rare").json["odds"]["a"]["exact"] == "1/2500"


def test_a_sound_memo_is_no_part_of_the_state():
    class Walk:
        def __init__(self):
            self.memo = {}

        def start(self):
            return 0

        def round(self, at, dice):
            x, y = dice.roll(6), dice.roll(6)
            if (x, y) not in self.memo:
                lead = x - y
                self.memo[x, y] = (lead > 0) - (lead < 0)
            at += self.memo[x, y]
            return End("a" if at > 0 else "b") if abs(at) == 2 else at

    # A fair walk takes 2 * 2 steps, and 5 rounds in 6 are a step.
    assert solve(Walk()).mean == Fraction(24, 5)


def test_a_print_may_add_a_key_to_the_start(monkeypatch):
    class Gems:
        def start(self):
            return collections.defaultdict(int)

        def round(self, seen, dice):
            if dice.roll(50) * dice.roll(50) == 391:
                print(seen["gem"])
            return End("a" if seen else "b")

    monkeypatch.setattr(guard.Guard, "check", lambda *_: None)
    assert solve(Gems()).odds["a"] == Fraction(1, 1250)


def test_a_roll_that_an_early_item_spares_takes_no_time():
    class Saves:
        def start(self):
            return []

        def round(self, hand, dice):
            if not hand:
                return [dice.roll(2) for _ in range(2)]
            return End("a" if any(face == 2 or dice.roll(6) == 6 for face in hand) else "b")

    assert solve(Saves()).mean == Fraction(3, 2)  # the second round rolls if the first face is a 1


def test_a_choice_after_a_card_takes_time_if_some_move_would_roll():
    class Gamble:
        def start(self):
            return []

        def round(self, deck, dice):
            if not deck:
                deck = [1, 2, 6]
                dice.shuffle(deck)
                return deck
            card = deck.pop()
            if card > 1 and dice.choose("a", ["keep", "roll"]) == "roll":
                card = dice.roll(6)
            return End("a" if card >= 5 else "b")

    assert solve(Gamble()).mean == Fraction(5, 3)  # the shuffle, and a second round unless the card is the 1
    played = simulate(Gamble(), games=2000, seed=1).mean
    assert played.low < 5 / 3 < played.high


class SharesItsStart:
    def __init__(self):
        self.board = [0]

    def start(self):
        return self.board

    def round(self, board, dice):
        board[0] = int(dice.roll(50) * dice.roll(50) == 391)
        return End("a" if dice.roll(2) + self.board[0] == 3 else "b")


def test_a_start_that_changes_cannot_also_be_read_from_the_game():
    with pytest.raises(InputError, match="also uses `board`"):
        _ = solve(SharesItsStart()).odds


def test_a_table_keeps_what_a_game_has_in_slots():
    class Capped:
        __slots__ = ("cap",)

    class Guess(Capped):
        def __init__(self, a: int = 1, b: int = 1):
            self.a, self.b, self.cap = a, b, a

        def start(self):
            return self.a, self.b

        def round(self, state, dice):
            return End("a" if dice.roll(6) <= getattr(self, "cap", 6) else "b")

    assert [row["win_a"] for row in table(Guess, a=[1, 2], b=[1, 2])] == [Fraction(n, 6) for n in (1, 1, 2, 2)]


@pytest.mark.slow
def test_a_log_on_a_plain_object_needs_no_cap():
    class Player:
        def __init__(self):
            self.hp, self.rolls = 1, []

    class Duel:
        def start(self):
            return Player()

        def round(self, hero, dice):
            hero.rolls.append(roll := dice.roll(4))
            hero.hp -= roll == 1
            return hero if hero.hp else End("b")

    assert solve(Duel()).mean == 4
