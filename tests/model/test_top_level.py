"""Luck at the top of a file is never played, and no game is solved from what it would have changed."""

from textwrap import dedent

import pytest

HEAD = """
import random
from dataclasses import dataclass, field

FACES = [1, 2, 3]

class Hero:
    bonus, items = 0, []

PARTY = [Hero(), Hero()]
BOOK = {"faces": FACES}

def mixed(cards):
    random.shuffle(cards)
    return cards

def play():
    return random.randint(1, 6) <= READ
"""


@pytest.fixture
def ask(markov, tmp_path):
    def run(read, rest, name=":play"):
        (path := tmp_path / "sim.py").write_text(HEAD.replace("READ", read) + dedent(rest))
        return markov("odds", f"{path}{name}", "--format", "json")

    return run


SPOILT = {
    "a loop's variable": ("FACES[0]", "for each in (FACES, []): random.shuffle(each)"),
    "an argument": ("FACES[0]", "same = mixed(FACES)"),
    "a keyword": ("FACES[0]", "same = mixed(cards=BOOK['faces'])"),
    "a default": ("FACES[0]", "def mix(cards=FACES): return random.shuffle(cards)\nnothing = mix()"),
    "a result": ("FACES[0]", "def faces(): return FACES\nrandom.shuffle(faces())"),
    "a holder": ("BOOK['faces'][0]", "random.shuffle(FACES)"),
    "a field of an item": ("PARTY[0].bonus", "for _, hero in enumerate(PARTY): hero.bonus = random.randint(1, 3)"),
    "an item of a copy": ("PARTY[0].bonus", "sorted(PARTY, key=id)[0].bonus = random.randint(1, 3)"),
    "an item that luck has picked": ("PARTY[0].bonus", "leader = random.choice(PARTY)\nleader.bonus += 1"),
    "a variable of a class": ("PARTY[0].bonus", "Hero.bonus = random.randint(1, 3)"),
    "a list of a class": ("sum(Hero.items)", "Hero().items.append(random.randint(1, 3))"),
    "a list of a later class": ("Deck.cards[0]", "class Deck: cards = [1, 2]\nrandom.shuffle(Deck().cards)"),
    "a method of a class": (
        "Map.mines",
        """
        class Map:
            mines = 0
            @classmethod
            def lay(cls): cls.mines = random.randint(1, 3)
        Map.lay()
        """,
    ),
    "a constructor": (
        "FACES[0]",
        """
        class Table:
            def __init__(self, deck):
                self.deck = deck
                self.mix()
            def mix(self): random.shuffle(self.deck)
        table = Table(FACES)
        """,
    ),
    "a field of a dataclass": (
        "FACES[0]",
        """
        @dataclass
        class Table:
            deck: list
            def __post_init__(self): random.shuffle(self.deck)
        table = Table(FACES)
        """,
    ),
    "a shuffle before each trial": (
        "FACES[0]",
        "def main():\n  for _ in range(9):\n    mixed(FACES)\n    play()\nmain()",
    ),
    "the same after other luck": (
        "FACES[0]",
        "print(random.random())\ndef main(): mixed(FACES), play()\nmain()",
    ),
    "a default of a helper": ("top()", "def top(cards=FACES): return cards[0]\nrandom.shuffle(FACES)"),
    "a default of the simulator": (
        "1",
        "def play(cards=FACES): return cards[0] > random.randint(0, 3)\nrandom.shuffle(FACES)",
    ),
    "the same after an example": ("FACES[0]", "print(play())\ndef main(): mixed(FACES), play()\nmain()"),
    "luck under another name": (
        "NEED[0]",
        "NEED = [1]\nplay()\nfrom random import randint as ri\nNEED[0] = ri(1, 3)\nplay()",
    ),
    "NumPy's luck": ("FACES[0]", "import numpy\nfor _ in range(9):\n  FACES[0] = numpy.random.poisson()\n  play()"),
    "a helper that returns it": ("FACES[0]", "def fresh():\n  mixed(FACES)\n  return FACES\nplay()\nfresh(), play()"),
    "a shuffle under another name": (
        "FACES[0]",
        "from random import shuffle as stir\nfor _ in [1]: stir(FACES), play()",
    ),
    "a lambda": ("FACES[0]", "burn = lambda: FACES.pop(random.randrange(3))\ncard = burn()"),
    "a function from a table": (
        "FACES[0]",
        "def turn(): FACES.reverse()\nEVENTS = [turn, list]\nrandom.choice(EVENTS)()",
    ),
    "setattr": ("Hero.bonus", "setattr(Hero, 'bonus', random.randint(1, 3))"),
    "an operator": (
        "PILE.cards[0]",
        """
        class Pile:
            def __iter__(self): return iter(mixed(self.cards))
        PILE = Pile()
        PILE.cards = [1, 2, 3]
        top, *rest = PILE
        """,
    ),
    "code in a text": ("FACES[0]", "exec('mixed(FACES)')"),
    "a global of the trials": ("NEED", "for NEED in (1, 2): play()"),
    "a helper that reads it": ("TOP", "def top(): return FACES[0]\nrandom.shuffle(FACES)\nTOP = top()"),
}


@pytest.mark.parametrize("name", ["", ":play"])
@pytest.mark.parametrize("case", SPOILT)
def test_what_luck_would_have_changed_is_refused(ask, case, name):
    read, rest = SPOILT[case]
    ran = ask(read, dedent(rest) + "\nmixed = mix = fresh = None", name)  # so that the search finds only `play`
    assert (ran.status, "set by luck" in ran.err) == (2, True), ran.err


ROLL = "print(random.randint(1, 6))\n"
KEPT = {
    "a copy is shuffled": ("FACES[1]", "order = mixed(FACES[:])\nother = mixed(list(FACES) * 2)"),
    "a copy of objects is shuffled": ("PARTY[0].bonus + 2", "order = mixed(PARTY.copy())"),
    "a table is only read": (
        "FACES[1]",
        """
        def hand(faces):
            rolls = {face: [] for face in faces}
            rolls[random.choice(faces)].append(faces)
            return rolls
        print(hand(FACES))
        """,
    ),
    "a new object is changed": (
        "FACES[1] + Hero.bonus",
        """
        @dataclass
        class Player:
            faces: list
            hand: list = field(default_factory=list)
            def roll(self): self.hand.append(random.choice(self.faces))
        Player(FACES).roll()
        Hero().bonus = random.randint(1, 6)
        """,
    ),
    "trials are counted": (
        "len(PARTY)",
        """
        wins = {hero: 0 for hero in PARTY}
        for _ in range(10**9):
            wins[PARTY[play()]] += 1
        """,
    ),
    "a copy is made under the same name": (
        "FACES[1]",
        "def deal(cards):\n  cards = list(cards)\n  return mixed(cards)\nhand = deal(FACES)",
    ),
    "a table is given to the trials": ("FACES[1]", "def compare(faces): print(faces, play())\ncompare(FACES)"),
    "results are kept in a table": ("BOOK['faces'][1]", "BOOK['rate'] = play()\nprint(1 / 0)"),
    "the trials set the game up": ("FACES[0]", "def main():\n  FACES.pop(0)\n  play()\nmain()"),
    "the first game is undone": ("0", "FACES.pop()\ndef play(): return FACES.pop() >= random.randint(1, 6)\nplay()"),
    "another simulator is tried later": ("FACES[1]", "def other(): return mixed(FACES)\nplay()\nother()"),
    "a library sets it after luck": ("FACES[0]", f"import operator\n{ROLL}operator.setitem(FACES, 0, 2)"),
    "a method has the same name": (
        "FACES[0]",
        "class Die:\n  def play(self): return random.random()\nDie().play()\nFACES.pop(0)\nplay()",
    ),
    "an object is called after luck": (
        "FACES[0]",
        f"class Drop:\n  def __call__(self, cards): cards.pop(0)\ndrop = Drop()\n{ROLL}drop(BOOK['faces'])",
    ),
    "a die keeps the face of a first roll": (
        "DIE.roll() // 7 + 2",
        """
        class Die:
            def roll(self):
                self.face = random.randint(1, 6)
                return self.face
        DIE = Die()
        print(DIE.roll())
        """,
    ),
    "a lambda sets it after luck": ("FACES[0]", f"drop = lambda: FACES.pop(0)\n{ROLL}drop()"),
    "a class is set after luck": ("Hero.bonus", f"{ROLL}Hero.bonus = 2"),
    "items are set after luck": ("PARTY[1].bonus", f"{ROLL}STEP = 2\nfor hero in PARTY: hero.bonus += STEP"),
    "a helper sets it after luck": ("PARTY[0].bonus", f"def arm(h):\n  h.bonus = 2\n{ROLL}done = arm(PARTY[0])"),
    "a part is changed after luck": ("len(BOOK['faces'])", f"{ROLL}other = FACES\nother.pop()"),
    "it is made in steps after luck": ("TWO", f"{ROLL}NONE = 0\nONE = NONE + 1\nTWO = ONE + ONE"),
    "it is set anew after luck": ("TWO", "ONE = random.random()\nONE = 1\nTWO = ONE + ONE"),
}


@pytest.mark.parametrize("case", KEPT)
def test_all_else_is_as_if_the_file_had_been_run(ask, case):
    ran = ask(*KEPT[case])
    assert ran.status == 0, ran.err
    assert ran.json["odds"]["a"]["exact"] == "1/3"


@pytest.mark.parametrize(
    "rest",
    [
        "with open(RESULTS, 'w') as out:\n  out.write(str(play()))",
        "import os\nos.remove(RESULTS)\nopen(RESULTS, 'w').close()\nplay()",
        "import os\nopen(RESULTS + '.new', 'w').close()\nos.replace(RESULTS + '.new', RESULTS)\nplay()",
        "out = open(RESULTS, 'a')\nout.write('more')\nout.close()\nplay()",
        "import pathlib\nwins = []\ndef run(): wins.append(play())\nrun()\npathlib.Path(RESULTS).write_text(str(wins))",
    ],
)
@pytest.mark.parametrize("name", ["", ":play"])
def test_saved_results_are_left_alone(ask, tmp_path, rest, name):
    (results := tmp_path / "results.txt").write_text("kept")
    ran = ask("FACES[1]", f"del mixed\nRESULTS = {str(results)!r}\n{rest}", name)
    assert (ran.status, results.read_text()) == (0, "kept"), ran.err


def test_results_are_not_saved_at_the_exit(ask, monkeypatch):
    monkeypatch.setattr("atexit.register", (registered := []).append)
    assert (ask("2", "import atexit\natexit.register(print)\nplay()").status, registered) == (0, [])


def test_what_the_file_writes_it_can_read_again(ask, tmp_path):
    (tmp_path / "need.txt").write_text("5")
    path = str(tmp_path / "need.txt")
    ran = ask(
        "NEED", f"with open({path!r}, 'w') as out: out.write('2')\nwith open({path!r}) as f: NEED = int(f.read())"
    )
    assert ran.json["odds"]["a"]["exact"] == "1/3"


def test_the_game_reads_what_its_file_has_written(ask, tmp_path):
    (path := tmp_path / "need.txt").write_text("5")
    rest = f"PATH = {str(path)!r}\nwith open(PATH, 'w') as out: out.write('2')\n"
    ran = ask("need()", rest + "def need():\n  with open(PATH) as file: return int(file.read())")
    assert (ran.json["odds"]["a"]["exact"], path.read_text()) == ("1/3", "5")


def test_the_search_for_a_simulator_leaves_no_trace(ask, tmp_path):
    (tmp_path / "rules.py").write_text("NEEDS = [1]")
    ran = ask("len(NEEDS)", "from rules import NEEDS\nNEEDS.append(1)\ndel mixed\nplay()", name="")
    assert ran.json["odds"]["a"]["exact"] == "1/3"


RULES = """
import random
NEED, DECK = 1, [1, 2, 3]
def mix(): random.shuffle(DECK)
def deal(cards): return cards.pop(random.randrange(3))
def need(): return NEED
def top(): return DECK[0] > random.randint(0, 3)
def harder(by):
    global NEED
    NEED += by
    return NEED
"""


@pytest.mark.parametrize(
    ("read", "rest"),
    [
        ("rules.NEED", "import rules\nrules.NEED = random.randint(1, 3)"),
        ("DECK[0]", "from rules import DECK, mix\nfor _ in range(9): mix(), play()"),
        ("rules.DECK[0]", "import rules\nrules.mix()"),
        ("DECK[0]", "from rules import DECK, mix as again\nfor _ in range(9): again(), play()"),
        ("1", "from rules import mix, top as play\nfor _ in range(9): mix(), play()"),
        ("look()", "def look(): import rules; return rules.DECK[0]\ndef go(): import rules; rules.mix()\ngo()"),
        ("FACES[0]", "from rules import deal\ncard = deal(FACES)"),
        ("need()", "from rules import harder, need\nnow = harder(random.randint(1, 3))"),
    ],
)
def test_what_luck_changes_in_or_through_another_module_is_refused(ask, tmp_path, read, rest):
    (tmp_path / "rules.py").write_text(RULES)
    assert "set by luck" in ask(read, rest).err


@pytest.mark.parametrize("rest", ["rules.NEED = random.randint(1, 3)", "def mix(): return random.random()\nmix()"])
def test_the_rest_of_another_module_is_kept(ask, tmp_path, rest):
    (tmp_path / "rules.py").write_text(RULES)
    assert ask("rules.DECK[1]", f"import rules\n{rest}").json["odds"]["a"]["exact"] == "1/3"


def test_a_folder_of_results_is_left_alone(ask, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (folder / "results.txt").write_text("kept")
    ran = ask("2", f"import os, shutil\nshutil.rmtree({str(folder)!r})\nos.makedirs({str(folder)!r})\nplay()")
    assert (ran.status, (folder / "results.txt").read_text()) == (0, "kept")


def test_another_module_may_set_the_game_up_after_luck(ask, tmp_path):
    (tmp_path / "rules.py").write_text(RULES)
    ran = ask("need()", f"from rules import harder, need\n{ROLL}now = harder(1)")
    assert ran.json["odds"]["a"]["exact"] == "1/3"


MAIN = 'if __name__ == "__main__":\n'


@pytest.mark.parametrize(
    ("read", "top", "main"),
    [
        ("FACES[0]", "", "for _ in range(9): mixed(FACES), play()"),
        ("FACES[0]", "def rate(n): return [mixed(FACES), play()]", "print(rate(int(input())))"),
        ("FACES[0]", "def load():\n  FACES.pop(0)\n  return True", "load(); play()"),
        ("FACES[1]", "def deal(): return mixed(FACES)[0]", "trump = deal(); play()"),
        ("NEED", "", "NEED = 2; play()"),
        ("NEED", "NEED = FIRST = 1\ndef reset():\n  global NEED\n  NEED = FIRST", "FIRST = 2; reset(); play()"),
        ("NEED", "NEED = 1", "def rate(): return play()\n  NEED = 2; rate()"),
        ("NEED", "NEED = 2", "for _ in range(9): play(); NEED = 5 - NEED"),
        ("FACES.pop(1)", "def reset(): FACES[:] = 3, 3", "for _ in range(9): reset(); play()"),
        ("RULE()", "NEED = 1\nclass Rule:\n  def __call__(self): return NEED\nRULE = Rule()", "NEED = 2; play()"),
        ("PARTY[0].bonus", "def main():\n  Hero.bonus = 2\n  play()", "main()"),
    ],
)
def test_a_game_that_only_a_script_would_set_up_is_refused(ask, read, top, main):
    ran = ask(read, f"{top}\n{MAIN}  {main}")
    assert (ran.status, "which `play` reads, but nothing under" in ran.err) == (2, True), ran.err


@pytest.mark.parametrize(
    ("read", "top", "main"),
    [
        ("FACES[1]", "", "print(play()); FACES.pop(0); print(play())"),
        ("FACES[1]", "def main():\n  for _ in range(9): play()\n  FACES.pop()", "main()"),
        ("FACES.pop(1)", "def reset(): FACES[:] = 1, 2, 3", "for _ in range(9): play(); reset()"),
        ("FACES.pop(1)", "def reset(): FACES[:] = 1, 2, 3", "for _ in range(9): reset(); play()"),
        ("FACES.pop(1)", "", "try: FACES[:] = 1, 2, 3; play()\n  except KeyboardInterrupt: pass"),
        ("PARTY[0].bonus + 2", "def main():\n  Hero.bonus = 0\n  play()", "main()"),
        ("FACES[1]", "def other(): return mixed(FACES[:])", "print(other(), play())"),
        ("FACES.count(2) + 1", "", "count = 0; count += play()"),
        ("need()", "LOUD = 0\ndef need():\n  if LOUD: print(2)\n  return 2", "LOUD = 1; play()"),
        ("RNG.randint(2, 2)", "RNG = random.Random()", "RNG = random.Random(1); play()"),
        ("need()", "LOG = []\ndef need():\n  LOG.append(2)\n  return 2", "LOG.clear(); play()"),
    ],
)
def test_the_rest_of_a_script_is_not_run(ask, read, top, main):
    ran = ask(read, f"{top}\n{MAIN}  raise SystemExit(9)\n  {main}")
    assert ran.status == 0, ran.err
    assert ran.json["odds"]["a"]["exact"] == "1/3"
