"""A simulator's function, solved as it stands. The values are derived by hand, or are those of the built-in solvers."""

import logging
import random
from fractions import Fraction
from functools import partial
from textwrap import dedent, indent

import pytest

from markov import BloodDice, DestinyBattle, DiceWar, End, InputError, check, need, simulate, solve, table
from markov.model.rounds import counters
from markov.testing import assert_matches
from support import ROOT

SAMPLES = ROOT / "tests/benchmarks/simulators"


@pytest.fixture
def ask(markov, tmp_path):
    def run(source, *arguments, task="odds", name=""):
        (path := tmp_path / "sim.py").write_text(f"import random\n{dedent(source)}")
        return markov(*task.split(), f"{path}{name}", *arguments, "--format", "json")

    return run


def figures(ran):
    assert ran.status == 0, ran.err
    found = {name: each["exact"] for name, each in ran.json["odds"].items() if each["exact"] != "0"}
    score = {"score": ran.json["score"]["mean"]["exact"]} if "score" in ran.json else {}
    return found | {"mean": ran.json["rounds"]["mean"]["exact"]} | score


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("war.py:play 3 5", {"a": "3/8", "b": "5/8", "mean": "18"}),
        ("war.py --rule mine=1 --rule yours=2", {"a": "1/3", "b": "2/3", "mean": "12/5"}),
        ("craps.py", {"a": "244/495", "b": "251/495", "mean": "392/165"}),
        ("collector.py --rule sides=4", {"finished": "1", "mean": "25/3"}),
        ("ambush.py 1 1 --a-label guards --b-label Bandits", {"a": "13/20", "b": "7/20", "mean": "1"}),
    ],
)
def test_the_samples(markov, arguments, expected):
    file, *rest = arguments.split()
    ran = markov("odds", SAMPLES / file, *rest, "--format", "json")
    assert (figures(ran), ran.err) == (expected, "")


UNTIL_A_SIX = {"finished": "1", "mean": "6"}
CASES = {
    "turns from itertools.count": (
        """
        import itertools
        def play():
            for turn in itertools.count(start=1):
                if random.randint(1, 6) == 6: return turn
        """,
        UNTIL_A_SIX,
    ),
    "a loop that rolls in its test and reads every variable": (
        """
        def play():
            total, best = 0, 0
            while random.randint(1, 6) != 1:
                total = min(total + 1, 5)
                best = max(best, total)
            return best > 2
        """,
        {"a": "125/216", "b": "91/216", "mean": "5"},
    ),
    "a die that is a lambda": (
        """
        d6 = lambda: random.randint(1, 6)
        def play():
            while d6() < 6: pass
        """,
        {"finished": "1", "mean": "5"},
    ),
    "a method with the simulator's name": (
        """
        class Player:
            def play(self):
                for _ in range(2): random.randint(1, 2)
        def play():
            for _ in range(3): Player().play()
        """,
        {"finished": "1", "mean": "3"},
    ),
    "a loop that only reads the dice": (
        """
        def play():
            for _ in range(3): dice = [random.randint(1, 2)]
            for rule in (max, sum): best = rule(dice)
            return best == 2
        """,
        {"a": "1/2", "b": "1/2", "mean": "3"},
    ),
    "a loop that is seldom reached": (
        """
        def play():
            for _ in range(2): roll = random.randint(1, 1000)
            while roll == 7: roll = random.randint(6, 7)
        """,
        {"finished": "1", "mean": "1001/500"},
    ),
    "a log and a result in dataclasses": (
        """
        from dataclasses import dataclass, field
        @dataclass
        class Game:
            rolls: list = field(default_factory=list)
        @dataclass(slots=True)
        class Result:
            winner: str
            turns: int
        def play():
            game, turns, roll = Game(), 0, 0
            while roll < 5:
                roll = random.randint(1, 6)
                turns += 1
                game.rolls.append(roll)
            return Result("A" if roll == 6 else "B", turns)
        """,
        {"a": "1/2", "b": "1/2", "mean": "3"},
    ),
    "a closure that reads a later value": (
        """
        def play():
            def beats(roll): return roll > target
            target = random.randint(1, 6)
            return beats(random.randint(1, 6))
        """,
        {"a": "5/12", "b": "7/12", "mean": "1"},
    ),
    "a field in a method": (
        """
        class Game:
            def __init__(self): self.turns, self.history = 0, []
            def tick(self):
                self.turns = self.turns + 1
                print(f"turn {self.turns}")
            def run(self):
                while True:
                    self.tick()
                    if random.randint(1, 6) == 6: return self.turns
        def play(): return Game().run()
        """,
        UNTIL_A_SIX,
    ),
    "a global, with trials as it loads": (
        """
        turns = 0
        def play():
            global turns
            turns += 1
            while random.randrange(6): turns += 1
            return turns
        for _ in range(10**9): play()
        """,
        UNTIL_A_SIX,
    ),
    "a log that shows the count": (
        """
        from random import randint as r
        def play():
            log, n = [], 0
            while True:
                n += 1
                log.append("%d: rolling" % n)
                if r(1, 6) == 6: return {"won": True, "rolls": n, "log": log}
        """,
        {"a": "1", "mean": "6"},
    ),
    "whose turn it is": (
        """
        def play():
            turn = 0
            while random.randint(1, 6) < 6: turn += 1
            return ["Player 1", "Player 2"][turn % 2], turn + 1
        """,
        {"a": "6/11", "b": "5/11", "mean": "6"},
    ),
    "a score beside a length": (
        """
        def play():
            total = rolls = 0
            while True:
                rolls += 1
                total += (face := random.randint(1, 6))
                if face == 6: return total, rolls
        """,
        UNTIL_A_SIX | {"score": "21"},
    ),
    "a count that is read": (
        """
        def play():
            tries = 0
            while tries < 2:
                tries += 1
                if random.random() < 0.5: break
            return tries
        """,
        {"1": "1/2", "2": "1/2", "mean": "3/2"},
    ),
    "an older value of the count": (
        """
        def play():
            n = last = 0
            for _ in range(2):
                n += 1
                if random.random() < 0.5: last = n
            return last
        """,
        {"0": "1/4", "1": "1/4", "2": "1/2", "mean": "2"},
    ),
    "a count that begins anew": (
        """
        def play():
            run = 0
            for _ in range(2):
                if random.random() < 0.5: run += 1
                else: run = 0
            return run
        """,
        {"0": "1/2", "1": "1/4", "2": "1/4", "mean": "2"},
    ),
    "a payout in a counter's place": (
        """
        def play():
            if random.randint(1, 4) == 1: return -0.5
            net = 0
            net += random.choice([1, 1, -1])
            return net
        """,
        {"finished": "1", "mean": "1", "score": "1/8"},
    ),
    "a score that mostly goes up by 1, before a length": (
        """
        def play():
            harm = turns = 0
            for _ in range(3):
                if random.random() < 0.5: harm += 1 + (random.randint(1, 100) == 100)
                turns += 1
            return harm, turns
        """,
        {"finished": "1", "mean": "3", "score": "303/200"},
    ),
    "results that differ only in their classes": (
        """
        from collections import namedtuple
        Win, Loss = namedtuple("Win", "turns"), namedtuple("Loss", "turns")
        def play():
            turns = 1
            while (roll := random.randint(1, 6)) < 4: turns += 1
            return (Loss if roll == 4 else Win)(turns)
        """,
        {"a": "2/3", "b": "1/3", "mean": "2"},
    ),
    "a tally in any order": (
        """
        from collections import Counter
        def play(): return Counter(random.choice("HT") for _ in range(2))
        """,
        {"{'H': 2}": "1/4", "{'H': 1, 'T': 1}": "1/2", "{'T': 2}": "1/4", "mean": "1"},
    ),
    "a set in any order": (
        "def play(): return {random.choice([1, 9]), random.choice([1, 9])}",
        {"{1}": "1/4", "{1, 9}": "1/2", "{9}": "1/4", "mean": "1"},
    ),
    "an outcome in a log's place": (
        """
        def play():
            if random.randint(1, 6) == 1: return "B"
            log = []
            log.append(roll := random.randint(1, 6))
            return log, "A" if roll > 3 else "B"
        """,
        {"a": "5/12", "b": "7/12", "mean": "1"},
    ),
    "turns from itertools.cycle": (
        """
        from itertools import cycle
        def play():
            for side in cycle("AB"):
                if random.randint(1, 6) == 6: return side
        """,
        {"a": "6/11", "b": "5/11", "mean": "6"},
    ),
    "two counters that go up by 1": (
        """
        def play():
            rolls = evens = 0
            while True:
                if (face := random.randint(1, 6)) % 2 == 0: evens += 1
                rolls += 1
                if face == 6: return evens, rolls
        """,
        UNTIL_A_SIX | {"score": "3"},
    ),
    "a stake that happens to be 1": (
        """
        def play(stake=1):
            won = 0
            for _ in range(4):
                if random.random() < 0.5: won += stake
            return won
        """,
        {"finished": "1", "mean": "4", "score": "2"},
    ),
    "a counter that is never added to": (
        """
        def play(lives=0):
            turns = 0
            while lives: turns += 1; lives -= random.randint(0, 1)
            return "B", turns
        """,
        {"b": "1", "mean": "0"},
    ),
    "a counter in two kinds of result": (
        """
        def play():
            turns = 1
            while (face := random.randint(1, 6)) < 5: turns += 1
            if face == 5: return {"draw": True, "turns": turns}
            return "A", turns
        """,
        {"a": "1/2", "{'draw': True}": "1/2", "mean": "3"},
    ),
    "cards that are made anew when the deck runs out": (
        """
        def play():
            deck = []
            try: card = deck.pop()
            except IndexError:
                deck = [rank + suit for rank in "AK" for suit in "sh"]
                random.shuffle(deck)
                card = deck.pop()
            return card == "As"
        """,
        {"a": "1/4", "b": "3/4", "mean": "1"},
    ),
    "a number beside the winner": (
        "def play(): return random.choice('AAB'), random.randint(0, 3)",
        {"a": "2/3", "b": "1/3", "mean": "1"},
    ),
    "None beside the loser": (
        """
        def play():
            if random.randint(1, 4) == 1: return True, 7
            return False, None
        """,
        {"a": "1/4", "b": "3/4", "mean": "1"},
    ),
    "a truth under a longer name": (
        "def play(): return {'a_won': random.randint(1, 4) == 1, 'how': 'luck'}",
        {"a": "1/4", "b": "3/4", "mean": "1"},
    ),
    "a player before a win": (
        "def play(): return random.choice([1, 2]), 'wins'",
        {"(1, 'wins')": "1/2", "(2, 'wins')": "1/2", "mean": "1"},
    ),
    "a player's name beside a win": (
        "def play(): return {'player': random.choice('AB'), 'result': 'win'}",
        {f"{{'player': '{name}', 'result': 'win'}}": "1/2" for name in "AB"} | {"mean": "1"},
    ),
    "a player's number beside a truth": (
        "def play(): return {'player': random.choice([1, 2]), 'won': True}",
        {f"{{'player': {number}, 'won': True}}": "1/2" for number in (1, 2)} | {"mean": "1"},
    ),
    "a ranking": (
        "def play(): return random.choice([('C', 'A'), ('A', 'C')])",
        {"('C', 'A')": "1/2", "('A', 'C')": "1/2", "mean": "1"},
    ),
    "no loop": (
        "def play(): return random.choice(['win', 'tie', 'D'])",
        dict.fromkeys(("a", "draw", "D"), "1/3") | {"mean": "1"},
    ),
    "a list that it is given": (
        """
        def play(bag=[1, 1, 0]):
            while bag.pop(random.randrange(len(bag))): pass
            return not bag
        """,
        {"a": "1/3", "b": "2/3", "mean": "1"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_counters_logs_and_results(ask, case):
    source, expected = CASES[case]
    assert figures(ask(source)) == expected


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def play():\n  x = list(range(30)); random.shuffle(x)\n  return x.index(0) < 3", "in order at line 4"),
        (
            "def play():\n  turns = (n % 2 for n in range(10**9))\n  while random.randint(1, 6) < 6: next(turns)",
            "`play` keeps a generator",
        ),
        ("def play():\n  while random.randint(1, 6) < 6: x = []\n  return id(play) > 0", "the game calls id()"),
        (
            "def play():\n  total = 0\n  while (face := random.randint(1, 6)) > 1:\n    total += face\n"
            "    if face == 6: return total\n  return 0",
            "`total` grows without end",
        ),
        (
            "class Hero:\n  def __init__(self): self.name, self.gold = 'Ann', 0\ndef play():\n  hero = Hero()\n"
            "  while random.randint(0, 1): hero.gold += 2\n  return hero.gold > hero.gold // 2 + 3",
            "`hero.gold = min(hero.gold, 100)`",
        ),
        (
            "class Hero:\n  gold = 0\ndef play():\n  team = [Hero(), Hero()]\n"
            "  while random.randint(0, 1): team[1].gold += 2\n  return team[1].gold > team[1].gold // 2 + 3",
            "`team[1].gold = min(team[1].gold, 100)`",
        ),
        (
            "def play():\n  points = [0, 0]\n  while max(points) < 4 or abs(points[0] - points[1]) < 2:\n"
            "    points[random.randint(0, 1)] += 1\n  return points[0] > points[1]",
            "If only the lead matters",
        ),
        (
            "def play():\n  turn = 0\n  try:\n    while random.randint(0, 1):\n      turn += 1\n      print(turn)\n"
            "  except ValueError: pass",
            "kept for the print at line 7",
        ),
        (
            "import shlex\ndef play():\n  turn = 0\n  while random.randint(0, 1):\n    turn += 1\n"
            "    print(shlex.quote(str(turn * turn)))",
            "may change an object of `shlex`",
        ),
        (
            "def play():\n  sides = [0, 1]; random.shuffle(sides); turns = (sides[n % 2] for n in range(10**9))\n"
            "  while random.randint(1, 6) < 6: next(turns)\n  return sides.index(0)",
            "`play` keeps a generator",
        ),
    ],
)
def test_what_cannot_be_merged_or_has_no_end_is_told_why(ask, source, words):
    ran = ask(source)
    assert (ran.status in (2, 3), words in ran.err) == (True, True), ran.err


@pytest.mark.parametrize(
    "card", ["Card = namedtuple('Card', 'rank')", "@dataclass(frozen=True, order=True)\nclass Card: rank: int"]
)
@pytest.mark.parametrize(
    ("test", "chance"), [("sorted(deck)[-1] == top", "1/2"), ("top == deck.pop()", "29/59"), ("top is DECK[0]", "1/60")]
)
def test_equal_cards_are_one_unless_the_game_asks_which(ask, card, test, chance):
    source = (
        f"from collections import namedtuple\nfrom dataclasses import dataclass\n{card}\n"
        "DECK = [Card(n % 2) for n in range(60)]\n"
        f"def play():\n  deck = list(DECK); random.shuffle(deck); top = deck.pop()\n  return {test}"
    )
    assert figures(ask(source))["a"] == chance


def test_players_that_are_numbered_from_0_need_labels(ask):
    source = "def play(): return f'Player {random.choice([0, 0, 0, 1, 2])}'"
    assert "--a-label" in ask(source).err
    ran = ask(source, "--a-label", "Player 0", "--b-label", "Player 1")
    assert figures(ran) == {"a": "3/5", "b": "1/5", "Player 2": "1/5", "mean": "1"}


@pytest.mark.parametrize(("results", "label"), [("False, True", "False"), ("'b', 'a'", "b")])
def test_one_label_that_swaps_a_side_swaps_both(ask, results, label):
    ran = ask(f"def play(): return ({results})[random.randint(1, 3) > 1]", "--a-label", label)
    assert figures(ran) == {"a": "1/3", "b": "2/3", "mean": "1"}


def test_a_label_takes_its_side_from_the_usual_one(ask):
    ran = ask("def play(): return random.choice(['Computer', 'Player 1', 'Player 1'])", "--a-label", "Computer")
    assert figures(ran) == {"a": "1/3", "Player 1": "2/3", "mean": "1"}
    ran = ask("def play(): return random.choice([0, 1, 1]), random.randint(1, 2)", "--a-label", 0, "--b-label", 1)
    assert figures(ran) == {"a": "1/3", "b": "2/3", "mean": "1"}


def test_a_table_says_when_results_count_for_neither_side(ask):
    ran = ask("def play(): return random.choice(['A', 'guards'])", "--show", "win_a", task="table")
    assert "count for neither side" in ran.out + ran.err


@pytest.mark.parametrize(("task", "arguments"), [("table", ["--show", "win_a"]), ("need", ["1"])])
def test_a_sides_chance_is_refused_where_a_result_may_hide_its_win(ask, task, arguments):
    ran = ask("def play(a=1, b=1): return random.choice(['A', ('A', 'knockout'), 'B'])", *arguments, task=task)
    assert (ran.status, "unclear who has won" in ran.err) == (2, True)


def test_a_table_may_have_a_game_of_no_rounds(markov):
    ran = markov("table", SAMPLES / "war.py", "0..1", "1", "--show", "mean", "--format", "csv")
    assert [float(line.split(",")[2]) for line in ran.out.splitlines()[1:]] == [0, 1.2]


def test_a_column_holds_the_same_count_in_every_row(ask):
    source = """
        def play(bonus=0):
            hits = 0
            for _ in range(2):
                if random.random() < 0.5: hits += 1
                if bonus: hits += 2
            return hits
    """
    assert "would not mean the same" in ask(source, "--vary", "bonus=0,1", "--show", "mean", task="table").err
    assert ask(source, "--vary", "bonus=1,2", "--show", "mean,score", task="table").status == 0


# The top of a file, the body of its function, and A's chance by hand.
SUBTLE = {
    "a dictionary that is cleared for each game": (
        "seen = {}",
        "seen.clear(); seen[d(100)] = True; return d(100) + 1 in seen",
        "99/10000",
    ),
    "a tally that is cleared for each game": (
        "from collections import Counter\ntally = Counter()",
        "tally.clear()\nfor _ in range(2): tally[d(6)] += 1\nreturn max(tally.values()) == 2",
        "1/6",
    ),
    "a shuffled deque": (
        "from collections import deque",
        "q = deque('abc'); random.shuffle(q); return q[0] == 'a'",
        "1/3",
    ),
    "None in a deck": ("def mix(x): random.shuffle(x)", "x = [None, None, 1]; mix(x); return x[0] is None", "2/3"),
    "a sum that a helper reads": (
        "def bonus(roll): return roll * 2 if score >= 2 else roll",
        "global score\nscore = 0\nfor roll in [d(2), d(2) + 0]: score += bonus(roll)\nreturn score == 3",
        "1/4",
    ),
    "a callback with a harmless name": ("def turn(info): info(d(2))", "x = []; turn(x.append); return x == [1]", "1/2"),
    "a count that is divided by": ("", "n = 0\nn += d(3) - 1\ntry: return 6 // n == 3\nexcept: return False", "1/3"),
    "a walk": ("", "at = 0\nwhile abs(at) < 3: at += random.choice([-1, 1, 1])\nreturn at > 0", "8/9"),
    "the type of a list": ("", "x = [d(2) for _ in range(2)]; return type(x) == list and sum(x) == 2", "1/4"),
    "a pop beside its target": ("", "x = [1, 2, 3]; random.shuffle(x); x[0] += x.pop(0); return x[0] == 6", "1/3"),
    "a print that uses up an iterator": (
        "",
        "x = map(abs, (d(2), 1)); print(next(x)); return sum(x) + d(2) == 2",
        "1/2",
    ),
    "a view of a Counter": (
        "from collections import Counter",
        "c = Counter([d(2) for _ in range(2)]); v = c.values(); c[1] += 1; return max(v) == 3",
        "1/4",
    ),
    "a cache of rolls": ("from functools import cache", "f = cache(lambda _: d(3)); return f(d(2)) == f(d(2))", "2/3"),
    "a pile that is shared": (
        "from dataclasses import dataclass\n@dataclass\nclass Player: pot: list",
        "pot = []; player = Player(pot)\nfor _ in range(3): x = d(6); player.pot.append(x)\nreturn sum(pot) == 18",
        "1/216",
    ),
    "a hand that only == reads": (
        "from dataclasses import dataclass\n@dataclass\nclass Player: hand: list",
        "player = Player([])\nfor _ in range(3): x = d(6); player.hand.append(x)\nreturn player == Player([4, 2, 1])",
        "1/216",
    ),
    "a hand that is sorted as it is shown": (
        "class Hand:\n  def __str__(self): self.cards.sort(); return ''",
        "hand = Hand(); hand.cards = [d(6), d(6), d(6)]; print(hand); return hand.cards == [2, 3, 4]",
        "1/36",
    ),
    "a closure that is made before its variable": (
        "",
        "def beats(x): return x > y\ny = d(6); return beats(d(6))",
        "5/12",
    ),
    "a closure that shuffles": (
        "",
        "x = [1, 2, 3]\ndef mix(): random.shuffle(x)\nmix(); return x.pop() > x.pop()",
        "1/2",
    ),
    "an error that is kept": (
        "class Bust(Exception):\n  def __init__(self, who, by): super().__init__(who); self.by = by",
        "bust = Bust('A', 4); return d(6) > bust.by",
        "1/3",
    ),
    "a copy of a number": ("import copy", "x = random.random(); return x < 0.5 and copy.deepcopy(x) < 0.5", "1/2"),
}


@pytest.mark.parametrize("case", SUBTLE)
def test_subtle_code_is_right_in_a_branch_that_luck_would_not_find(ask, case):
    top, body, chance = SUBTLE[case]
    gate = "if d(100) + 1 != 38: return 'draw'\nif d(100) + 1 != 72: return 'draw'\n"
    source = f"def d(n): return random.randint(1, n)\n{top}\ndef play():\n{indent(gate + body, '    ')}"
    assert Fraction(figures(ask(source, name=":play"))["a"]) * 100**2 == Fraction(chance)


BOX = "class Box:\n  def __init__(self, items): self.items = items\n"
TOP = "  @property\n  def top(self): return self.take()"


@pytest.mark.parametrize(
    ("top", "made", "printed", "left"),
    [
        ("", "reversed([1, 2])", "*x", "sum(x)"),
        ("", "(n for n in [1, 2])", "sum(x)", "sum(x)"),
        ("", "iter([1, 2])", "5 in x", "sum(x)"),
        ("", "[map(abs, [1, 2])]", "[n for n in x[0]]", "sum(x[0])"),
        ("from itertools import chain", "chain([1], [2])", "f'{list(x)}'", "sum(x)"),
        ("def both(): yield 1; yield 2", "both()", "max(x)", "sum(x)"),
        ("def both(): return iter([1, 2])", "both()", "max(x)", "sum(x)"),
        (BOX, "Box(iter([1, 2]))", "sorted(x.items)", "sum(x.items)"),
        (BOX + "  def __len__(self): self.items.clear(); return 0", "Box([1])", "len(x)", "sum(x.items)"),
        (BOX + "  def __sub__(self, n): self.items.clear()", "Box([1])", "x - 1", "sum(x.items)"),
        (BOX + "  def take(self): self.items.pop()\n" + TOP, "Box([1])", "x.top", "sum(x.items)"),
        ("", "[1]", "max([0], key=x.pop)", "sum(x)"),
        ("from collections import defaultdict as Table", "Table(int)", "x[5]", "len(x) - 1"),
        (BOX + "  def __str__(self): self.items[0] = 0; return ''", "Box([1])", "x", "sum(x.items)"),
    ],
)
def test_a_rare_print_that_changes_something_is_run(ask, top, made, printed, left):
    source = (
        f"{top}\ndef play():\n"
        f"    a = random.randint(1, 100); b = random.randint(1, 100); x = {made}\n"
        f"    if a * b == 5183: print({printed})\n"
        f"    return {left} == 0"
    )
    assert figures(ask(source, name=":play"))["a"] == "1/5000"  # 5183 is 71 times 73


RARE = "d(50) * d(50) == 391"  # 17 times 23, so 1 in 1,250
HIDDEN = {
    "a global list": (
        "effects = []",
        "luck = random.randint(1, 50) * random.randint(1, 50); effects.clear()\n"
        "if luck == 391: effects.append(1)\nreturn random.randint(1, 2) + len(effects) == 3",
        "1/2500",
    ),
    "a field of a global object": (
        "class Hero: pass\nhero = Hero(); hero.bonus = 0\ndef arm(who, luck): who.bonus = int(luck)",
        f"arm(hero, {RARE}); return d(2) + hero.bonus == 3",
        "1/2500",
    ),
    "a global that a summing loop sets": (
        "last = 0\ndef add(rolls):\n  global last; total = 0\n  for r in rolls: last = r; total += r\n  return total",
        f"rolls = [d(2) for _ in range(2)]\nif {RARE}: add(rolls); return last == 2\nreturn False",
        "1/2500",
    ),
    "a summing loop that an error ends": (
        "POINTS = {1: 5}",
        f"rolls = [d(2) for _ in range(2)]; total = 0\nif {RARE}:\n  try:\n    for r in rolls: total += POINTS[r]\n"
        "  except KeyError: pass\nreturn total > 0",
        "1/2500",
    ),
    "a print that fails": (
        "def show(hand): print(hand[0])",
        f"hand = [1] * (d(2) - 1)\nif {RARE}:\n  try: show(hand)\n  except IndexError: return True\nreturn False",
        "1/2500",
    ),
    "a view of a Counter that changes": (
        "from collections import Counter",
        f"c = Counter([d(2) for _ in range(2)])\nif {RARE}: v = c.values(); c[1] += 2; return max(v) > 2\nreturn False",
        "3/5000",
    ),
    "a memo whose key is too short": (
        "MEMO = {}\ndef harm(roll, times):\n  if roll not in MEMO: MEMO[roll] = roll * times\n  return MEMO[roll]",
        "roll = d(6); return harm(roll, 1 + (d(2000) * 3 == 3963)) > 6",
        "1/4000",
    ),
    "a cached property that rolls": (
        "from functools import cached_property\n"
        "class Foe:\n  @cached_property\n  def power(self): return d(6)\nfoe = Foe()",
        "return d(6) > foe.power",
        "5/12",
    ),
    "a method of the base class": (
        "class Unit:\n  def hit(self, n): self.hp = 3 - n\nclass Knight(Unit):\n"
        "  def hit(self, n): self.hp = 3 - n * (not self.shield)\n"
        "  def poison(self): super().hit(random.randint(1, 6))",
        f"knight = Knight(); knight.shield = {RARE}; knight.poison(); return knight.hp > 0",
        "1/3",
    ),
    "a method behind a decorator": (
        "def logged(f): return lambda *given: f(*given)\nclass Unit:\n  @logged\n  def hit(self, n): self.hp = 3 - n",
        "units = [Unit()]; units[0].hit(random.randint(1, 6)); return units[0].hp > 0",
        "1/3",
    ),
    "a list that is read as it is extended": (
        "",
        "drawn = d(50) * d(50), 391; own = []; own.extend(x for x in drawn if x not in own); return len(own) == 1",
        "1/1250",
    ),
    "an object that is known by its id": (
        "class Unit: pass",
        f"hero = Unit(); stunned = set()\nif {RARE}: stunned.add(id(hero))\nreturn d(2) == 2 and id(hero) in stunned",
        "1/2500",
    ),
    "a defaultdict with an attribute": (
        "from collections import defaultdict\nclass Purse(defaultdict): charm = False",
        f"purse = Purse(int); purse.charm = {RARE}; purse['gold'] += d(2); return purse.charm",
        "1/1250",
    ),
    "a key that keeps notes": (
        "",
        f"is_rare = {RARE}; rolls = [d(2) for _ in range(2)]; seen = []\ndef value(x): seen.append(x); return x\n"
        "max(rolls, key=value); return is_rare and len(seen) == 2",
        "1/1250",
    ),
    "a key that takes the place of another": (
        "turn = {'a': 1}",
        f"if {RARE}: turn.clear(); turn.update(b=1)\nreturn d(2) == 2 and 'b' in turn",
        "1/2500",
    ),
    "a card that goes from one list to the next": (
        "table = [[], [1, 2, 3]]",
        f"if {RARE}: table[0].append(table[1].pop())\nreturn d(2) == 2 and len(table[0]) == 1",
        "1/2500",
    ),
    "a field of another library's object": (
        "import argparse\ngame = argparse.Namespace(hp=3)",
        "if d(6) == 6: game.hp = 1\nreturn d(6) <= game.hp",
        "4/9",
    ),
    "an array": ("import array\nhp = array.array('i', [3])", "if d(6) == 6: hp[0] -= 1\nreturn d(6) <= hp[0]", "17/36"),
    "an array of objects": (
        "import numpy\nboard = numpy.array([None, None])",
        "if d(6) == 6: board[0] = 'x'\nreturn d(6) <= (1 if board[0] else 3)",
        "4/9",
    ),
    "a list that is shorter for a moment than its loop has come": (
        "",
        f"is_rare = {RARE}; hand = [1, 2]; passes = 0\nfor _, card in enumerate(hand):\n  passes += 1\n"
        "  if card == 1 + is_rare: hand.remove(card); hand.append(d(2) + 2)\nreturn passes == 2",
        "1",
    ),
    "a loop's global variable that only a helper reads": (
        f"turn = 0\ndef jackpot(): return {RARE} and turn == 2",
        "global turn\nfor turn in range(1, 3):\n  if jackpot(): return True\nreturn False",
        "1/1250",
    ),
    "closures from two runs of a comprehension": (
        "",
        f"made = []\nfor k in 1, 2: made += [(lambda: x, d(2)) for x in [k]]\nreturn {RARE} and made[0][0]() == 1",
        "1/1250",
    ),
    "generators with fields of their own": (
        "class Die(random.Random):\n  def throw(self): return self.randint(1, self.sides)",
        "a, b = Die(), Die(); a.sides, b.sides = 6, 4\nreturn a.throw() > b.throw()",
        "7/12",
    ),
    "a field of a global generator": (
        "class Die(random.Random): bonus = 0\ndie = Die()",
        f"die.bonus = int({RARE}); return d(2) + die.bonus == 3",
        "1/2500",
    ),
    "a field of an array": (
        "import numpy\nclass Board(numpy.ndarray): bonus = 0",
        f"board = Board(0, int); board.bonus = int({RARE}); return d(2) + board.bonus == 3",
        "1/2500",
    ),
    "a slot of a deque": (
        "import collections\nclass Hand(collections.deque): __slots__ = ('bonus',)",
        "hand = Hand(); hand.bonus = d(2); return d(6) > hand.bonus",
        "3/4",
    ),
    "a property, a slot and a logger that are changed through": (
        "import logging\nlog = logging.getLogger()\nclass Table:\n  __slots__ = ('log',)\n"
        "  @property\n  def current(self): return self.log",
        "t = Table(); t.log = []; t.current.append(d(2)); t.log.append(d(2)); return t.current == t.log == [2, 2]",
        "1/4",
    ),
    "choices from a dictionary": ("", "return 'hit' in random.choices({0: 'hit', 1: 'miss', 2: 'miss'}, k=2)", "5/9"),
}


@pytest.mark.parametrize("case", HIDDEN)
def test_an_effect_that_samples_would_miss_is_followed(ask, case):
    top, body, chance = HIDDEN[case]
    source = f"def d(n): return random.randint(1, n)\n{top}\ndef play():\n{indent(body, '    ')}"
    assert figures(ask(source, name=":play"))["a"] == chance


@pytest.mark.parametrize(
    ("top", "used", "words"),
    [
        ("@cache\ndef foe(): return random.randint(1, 6)", "foe()", "`foe` has a cache"),
        ("@cache\ndef foe(): return level", "foe()", "`foe` has a cache"),
        ("prizes = cycle([1, 5])", "next(prizes)", "the iterator `prizes`"),
    ],
)
def test_memory_that_cannot_be_watched_is_refused(ask, top, used, words):
    source = (
        f"from functools import cache\nfrom itertools import cycle\nlevel = 0\n{top}\n"
        f"def play():\n    global level\n    level = random.randint(1, 2)\n    return level < {used}"
    )
    ran = ask(source, name=":play")
    assert (ran.status, words in ran.err) == (2, True), ran.err


LIBRARIES = f"""
    import configparser, io, networkx, pandas
    boards, table, text = [networkx.Graph([(1, 2)])], pandas.DataFrame({{"hit": [1, 2]}}), io.StringIO("x")
    (rules := configparser.ConfigParser())["a"] = {{"hit": "1"}}
    def d(n): return random.randint(1, n)
    def play():
        roads, hits, own = boards[0], table, rules["a"]
        if {RARE}: CHANGE
        return bool(d(4) <= READ)
    """


@pytest.mark.parametrize(
    ("change", "read", "chance"),
    [
        ("pass", "networkx.shortest_path_length(roads, 1, 2)", "1/4"),
        ("pass", "len(hits[hits.hit > 1])", "1/4"),
        ("text.write('y')", "1", "1/4"),
        ("own['hit'] = '2'", "int(rules['a']['hit'])", "1251/5000"),
    ],
)
def test_another_librarys_object_is_followed_by_whatever_name(ask, change, read, chance):
    assert figures(ask(LIBRARIES.replace("CHANGE", change).replace("READ", read)))["a"] == chance


@pytest.mark.parametrize(
    ("change", "read", "words"),
    [
        ("networkx.add_path(roads, [3, 1, 4])", "len(roads[1])", "changes `boards`"),
        ("hits.loc[0, 'hit'] = 2", "hits.hit[0]", "changes `table`"),
        ("text.write('yy')", "len(text.getvalue())", "changes and reads `text`"),
    ],
)
def test_another_librarys_object_that_cannot_be_put_back_is_refused(ask, change, read, words):
    ran = ask(LIBRARIES.replace("CHANGE", change).replace("READ", read))
    assert (ran.status, words in ran.err) == (2, True), ran.err


def test_the_name_of_a_temporary_file_is_no_luck(ask):
    source = (
        "import tempfile\nlog = tempfile.NamedTemporaryFile()\ndef play(): log.flush(); return random.random() < .5"
    )
    assert figures(ask(source))["a"] == "1/2"


def test_a_loop_that_is_seldom_played_counts_towards_the_length(ask):
    source = """
        def regulation():
            lead = 0
            for _ in range(1):
                lead += random.randint(1, 500) - 77
            return lead
        def overtime():
            while True:
                if lead := random.randint(-1, 1):
                    return lead
        def play():
            return (regulation() or overtime()) > 0
    """
    # One pass, and in 1 game of 500 a mean of 3/2 more.
    assert figures(ask(source, name=":play"))["mean"] == "1003/1000"


def test_a_method_is_looked_up_before_its_arguments_are_worked_out(ask):
    source = """
        from markov import End
        SWAPS = 1234
        class Player:
            hp = 3
            def hit(self, bonus, face): self.hp -= bonus + face
        class Table:
            def __init__(self): self.target, self.other = Player(), Player()
            def play(self, card):
                if card == SWAPS: self.target, self.other = self.other, self.target
                return 1
        class Game:
            def start(self): return Table()
            def round(self, table, dice):
                card = dice.roll(5000)
                table.target.hit(table.play(card), dice.roll(6))
                return End("a" if table.target.hp > 0 else "b")
    """
    assert Fraction(figures(ask(source))["a"]) == Fraction(1, 5000) + Fraction(4999, 5000) / 6


def test_a_side_cannot_choose_beside_a_number_that_is_undecided():
    class Guess:
        def start(self):
            return 0

        def round(self, state, dice):
            number = dice.random()
            call = dice.choose("a", [True, False])
            return End("a" if (number < 0.5) == call else "b")

    with pytest.raises(InputError, match="Compare the number before the choice"):
        _ = solve(Guess()).odds


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import itertools\nn = itertools.count()\ndef play(): return random.randint(0, 1) + next(n)", "outside"),
        ("wins = sum(random.random() < 0.5 for _ in range(10**9))", "function"),
        ("def one(): return random.random() < 0.5\ndef two(): return random.random() < 0.1", "several"),
        ("def play():\n    return input('Roll? ') and random.random() < 0.5", "line 3: The game asks for input()"),
        ("import numpy as np\ndef play():\n    return np.random.randint(1, 7)", "line 4: `np.random.randint`"),
        ("from numpy.random import default_rng\ndef play():\n    return default_rng(1).integers(6)", "randrange"),
        (
            "D = [1, 2]\ndef mix(): return random.shuffle(D)\nx = mix()\ndef play(): return D[0] > random.random()",
            "set by luck",
        ),
    ],
)
def test_a_refusal_names_its_cause(ask, source, words):
    ran = ask(source, name=":play" * ("mix" in source))
    assert (ran.status, words in ran.err) == (2, True), ran.err


@pytest.mark.parametrize("task", ["survivors", "drama"])
def test_a_task_that_cannot_use_a_function_says_why(markov, task):
    ran = markov(task, SAMPLES / "war.py", 2, 2)
    assert (ran.status, "shows only its result" in ran.err) == (2, True)


def war(mine, yours=3, sides=6):
    turns = 0
    while mine and yours:
        turns += 1
        lead = random.randint(1, sides) - random.randint(1, sides)
        logging.getLogger("war").error("turn %s", turns)
        mine, yours = mine + (lead > 0) - (lead < 0), yours - (lead > 0) + (lead < 0)
    return mine > 0, turns


def test_a_function_goes_wherever_a_game_does_and_leaves_all_as_it_was(caplog):
    random.seed(5)
    before, code = random.getstate(), war.__code__
    assert solve(partial(war, 2)).mean == Fraction(36, 5)
    assert [row["win_a"] for row in table(war, "1..2", "2")] == [Fraction(1, 3), Fraction(1, 2)]
    assert need(war, 3, "60%")[0]["a"] == "5"
    played = simulate(partial(war, 2), 500, seed=1)
    assert played.mean.low < played.exact.mean < played.mean.high
    assert (random.getstate(), war.__code__, caplog.records) == (before, code, [])


def test_a_function_is_played_unless_it_is_to_be_checked_exactly():
    assert assert_matches(DiceWar(2, 3), partial(war, 2), exactly=True).games == 0
    assert check(DiceWar(2, 3), partial(war, 2), games=50).games == 50
    report = check(DiceWar(2, 3), partial(war, 2, sides=5), exactly=True)
    assert [each.cause for each in report.explanations] == ["die-one-fewer"]


def a_survives(a=2, b=2):
    def toss(dice):
        faces = random.choices("HSS-", k=dice)
        return faces.count("H"), faces.count("S")

    while a > 0 and b > 0:
        (hits_a, blocks_a), (hits_b, blocks_b) = toss(a), toss(b)
        a, b = a - max(hits_b - blocks_a, 0), b - max(hits_a - blocks_b, 0)
    return a > 0


def test_false_says_only_that_a_did_not_win():
    assert check(BloodDice(2, 2), a_survives, exactly=True).verdict == "consistent"


def battle(kept="", front=max, sides=6):
    squads, rounds = [[9, 4, "K"], [8, "A", "Q"]], 0

    def troops(squad):
        return [card for card in squad if isinstance(card, int)]

    def score(squad):
        return front(troops(squad)) + sum(random.randint(1, sides) for _ in range(2 + squad.count("Q")))

    while troops(squads[0]) and troops(squads[1]):
        rounds += 1
        scores, may_reroll = [score(squads[0]), score(squads[1])], True
        while scores[0] != scores[1]:
            behind = int(scores[1] < scores[0])
            squad = squads[behind]
            card = "K" if "K" in squad and may_reroll else "A" if "A" in squad else front(troops(squad))
            if card != kept:
                squad.remove(card)
            if card != "K":
                break
            scores[behind], may_reroll = score(squad), False
    return "A" if troops(squads[0]) else "B", rounds


@pytest.mark.parametrize(
    ("bug", "cause"),
    [({}, None), ({"kept": "K"}, "king-reused"), ({"front": min}, "troop=lowest"), ({"sides": 7}, "die-one-more")],
)
@pytest.mark.slow
def test_a_bug_in_a_battle_of_destiny_is_named(bug, cause):
    report = check(DestinyBattle("9 4 K", "8 Q A", play="simple"), partial(battle, **bug), exactly=True)
    assert report.verdict == ("inconsistent" if cause else "consistent")
    assert not cause or cause in [each.cause for each in report.explanations]


def test_a_simulator_that_cannot_be_solved_is_played_and_the_answer_says_so(ask):
    source = """
        def play(a, b):
            print("playing")
            return "me" if int(random.random() * (a + b)) < a else "you"
        """
    ran = ask(source, "--a-label", "me", "--b-label", "you", "--games", 500, "--alpha", 1e-9, task="check war 2 3")
    assert (ran.json["verdict"], ran.json["games"], ran.err) == ("consistent", 500, "")
    assert "was played" in ran.json["reading"][0]


def test_the_guard_holds_a_length_against_the_untouched_function(monkeypatch):
    pay = counters.pay
    monkeypatch.setattr(counters, "pay", lambda site, amount, **step: pay(site, amount + bool(step)))
    monkeypatch.setattr(
        "markov.model.rounds.follow.Rounds.restart_or_refuse", lambda _, fault: pytest.fail(f"found {fault}")
    )
    with pytest.raises(pytest.fail.Exception, match="found two lengths"):
        _ = solve(partial(war, 2)).mean


class Counting:
    """A game of rounds that counts its turns and logs its rolls, and never reads either."""

    def start(self):
        return 0, 0, []

    def round(self, state, dice):
        heads, turns, log = state
        if heads == 2:
            return End("ab"[turns % 2])
        log.append(coin := dice.roll(2) - 1)
        return heads + coin, turns + 1, log


@pytest.mark.slow
def test_a_count_in_the_state_of_a_round_game_is_forgotten():
    solution = solve(Counting())
    assert (solution.odds["a"], solution.mean) == (Fraction(5, 9), 4)


def test_a_function_with_no_source_is_refused():
    with pytest.raises(InputError, match="Define it with def"):
        solve(lambda: random.random() < 0.5)


def test_the_answer_says_what_a_round_is_and_none_can_be_a_draw(markov, tmp_path):
    source = "import random\ndef play():\n    for _ in range(2):\n        if random.randint(0, 1): return 'A'\n"
    (path := tmp_path / "sim.py").write_text(source)
    out = markov("odds", path, "--draw-label", "None").out
    assert ("Draw    25.00%" in out, "one pass of the loop at line 3." in out) == (True, True)


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("{'winner': 'Ann' if d < 3 else 'Bob', 'won_by_knockout': d == 1}", {"Ann": "2/3", "Bob": "1/3"}),
        ("{'a_won': d == 1, 'b_won': d == 2}", None),
        ("{'name': 'A' if d == 1 else 'B', 'won': True}", None),
        ("{'result': 'win', 'current_player': d}", None),
        ("{'won': True, 'playerTurn': d}", None),
        ("{'result': 'win', 'by': d}", None),
        ("{'won': d == 1, 'player_hp': d}", {"a": "1/3", "b": "2/3"}),
        ("{'toss_winner': 'A', 'result': 'A' if d == 1 else 'B'}", {"a": "1/3", "b": "2/3"}),
        ("{'champion': d, 'first_set_winner': 'A'}", None),
        ("{'broke': d == 1, 'last_result': 'win' if d == 2 else 'loss'}", None),
        ("d == 1, 'A'", None),
        ("'win', d", None),
        ("'win' if d == 1 else 'loss', d", {"a": "1/3", "b": "2/3"}),
        ("{'label': 'Ann' if d == 1 else 'Bob', 'won': True}", None),
        ("{'defender_won': d == 1}", None),
        ("{'player_b_is_winner': d == 1}", None),
        ("{'winner': 'A' if d == 1 else 'B', 'winner_hp': d, 'winning_card': 'A'}", {"a": "1/3", "b": "2/3"}),
        ("{'won': d == 1, 'result': 'ko'}", {"a": "1/3", "b": "2/3"}),
        ("{'winner': 'A' if d == 1 else 'B', 'toss_winner': 'A'}", {"a": "1/3", "b": "2/3"}),
        ("{'a_won': d == 1, 'margin': d}", {"a": "1/3", "b": "2/3"}),
    ],
)
def test_a_truth_is_a_win_for_a_only_if_nothing_else_may_be_meant(ask, result, expected):
    found = figures(ask(f"def play():\n  d = random.randint(1, 3)\n  return {result}"))
    assert found == expected | {"mean": "1"} if expected else found.keys().isdisjoint("ab")


def test_w_and_l_are_not_merged_with_a_and_b(ask):
    source = "def play(): return random.choice('ABLW')"
    assert "--a-label A --b-label B" in ask(source).err
    assert figures(ask(source, "--a-label", "A", "--b-label", "B")) == dict.fromkeys("abLW", "1/4") | {"mean": "1"}


@pytest.mark.slow
def test_need_asks_for_labels_where_no_result_is_a_sides_win(ask, monkeypatch):
    monkeypatch.setattr("markov.analysis.need.SECONDS", 6)  # in which the first eight games have to be solved
    ran = ask("def play(a=1, b=1): return 'Ann' if random.randint(0, a) > b else 'Bob'", 1, task="need")
    assert (ran.status, "--a-label" in ran.err) == (3, True)


@pytest.mark.parametrize(
    ("bomb", "cards"),
    [
        ("def on_play(self, hp): hp[0] = 0", "Card.__subclasses__()[0]()"),
        ("on_play = Damage()", "Bomb()"),
    ],
)
def test_a_method_that_does_nothing_is_called_if_another_may_replace_it(ask, bomb, cards):
    ran = ask(f"""
        class Damage:
            def __call__(self, hp): hp[0] = 0
        class Card:
            def on_play(self, hp): pass
        class Bomb(Card):
            {bomb}
        def play():
            hp = [1]
            card = {cards} if random.randint(1, 50) * random.randint(1, 50) == 391 else Card()
            card.on_play(hp)
            return hp == [0]
    """)
    assert figures(ran)["a"] == "1/1250"


def test_a_function_of_random_that_was_saved_before_is_refused():
    def play(chance=random.random):
        return chance() < 0.001 or random.randint(1, 2) == 1

    with pytest.raises(InputError, match="keeps the function `random`"):
        _ = solve(play).odds


def test_luck_that_is_wound_back_is_refused(ask):
    ran = ask("""
        def play():
            saved = random.getstate()
            first = random.randint(1, 6)
            random.setstate(saved)
            return first == random.randint(1, 6)
    """)
    assert (ran.status, "setstate" in ran.err) == (2, True)


def test_a_result_of_random_passes_for_a_float(ask):
    ran = ask("def play(): return isinstance(x := random.random(), float) and x < 0.25")
    assert figures(ran) == {"a": "1/4", "b": "3/4", "mean": "1"}


def test_the_order_in_which_all_stops_decides_a_helpers_rounds(ask):
    ran = ask("""
        def beat(monster):
            for _ in range(monster):
                won = random.randint(1, 2) == 1
            return won
        def play():
            monsters = [random.randint(1, 2) for _ in range(2)]
            return all(beat(monster) for monster in monsters)
    """)
    assert figures(ran) == {"a": "1/4", "b": "3/4", "mean": "9/4"}  # 3/2 for a fight, and half have a second


def test_a_method_may_be_a_built_in_under_the_name_of_a_request(ask):
    ran = ask("""
        class Deck(list):
            draw = list.pop
        def play():
            deck, rolls = Deck([1, 2, 3]), [random.randint(1, 3) for _ in range(3)]
            return sum(roll * deck.draw() for roll in rolls) > 12
    """)
    assert figures(ran)["a"] == "4/9"  # 12 of the 27 rolls have 3a + 2b + c over 12


def test_objects_may_be_each_others_keys(ask):
    ran = ask("""
        class Player:
            def __init__(self, name): self.name, self.hits = name, {}
            def __hash__(self): return hash(self.name)
        def play():
            a, b = Player("a"), Player("b")
            a.hits[b] = b.hits[a] = 0
            for _ in range(2):
                a.hits[b] += random.randint(0, 1)
            return a.hits[b] == 2
    """)
    assert figures(ran)["a"] == "1/4"


@pytest.mark.parametrize(
    ("before", "bonus"),
    [
        ("hero = Hero(); print(hero); hero.hp = 0", "hero.max_hp"),
        ("left = Counter({1: 1}).elements(); print(list(left))", "1 - sum(left)"),
        ("left = joined([1]); print(list(left))", "1 - sum(left)"),
        ("c = Counter(r for r in random.choices([1, 2], k=2) if r > 1)", "(c.values() != [])"),
    ],
)
def test_what_matters_only_on_eight_sixes(ask, before, bonus):
    ran = ask(f"""
        from collections import Counter
        from functools import cached_property
        from itertools import chain as joined
        class Hero:
            hp = 1
            @cached_property
            def max_hp(self): return self.hp
            def __str__(self): return f"of {{self.max_hp}}"
        def play():
            {before}
            return sum(random.randint(1, 6) for _ in range(8)) + {bonus} >= 49
    """)
    assert figures(ran)["a"] == "1/1679616"


def test_luck_may_pick_among_functions_that_share_a_variable(ask):
    source = """
    def play():
        hp = 3
        def heal():
            nonlocal hp
            hp += 1
        def hurt():
            nonlocal hp
            hp -= 2
        for _ in range(2):
            random.choice([heal, hurt])()
        return hp > 0
    """
    assert figures(ask(source, name=":play"))["a"] == "3/4"


def test_a_memo_is_no_part_of_the_position(ask, monkeypatch):
    monkeypatch.setattr("markov.model.rounds.plan.Plan.distrust_memos", lambda _: pytest.fail("It is distrusted."))
    source = """
    memo = {}
    def score(face):
        if face not in memo:
            memo[face] = face % 2
        return memo[face]
    def play():
        points = 0
        for _ in range(3):
            points += score(random.randint(1, 6))
        return points > 2
    """
    assert figures(ask(source, name=":play"))["a"] == "1/8"


def test_the_score_of_a_game_that_returns_its_length_is_sent_to_that(markov, tmp_path):
    source = "import random\ndef play():\n  n = 0\n  while random.randint(0, 1): n += 1\n  return n"
    (path := tmp_path / "sim.py").write_text(source)
    assert "`n` goes up by 1 and so is its length" in markov("score", path).err


@pytest.mark.parametrize("method", ["randrange(self, *span): return 6", "random(self): return 0.9"])
def test_luck_that_a_subclass_of_the_generator_has_changed_is_refused(ask, method):
    ran = ask(f"class Loaded(random.Random):\n  def {method}\nrng = Loaded()\ndef play(): return rng.randint(1, 6) > 5")
    assert (ran.status, "`Loaded.randint`" in ran.err) == (2, True), ran.err


def test_a_players_number_that_gets_one_more_is_no_length(ask):
    source = """
    def play():
        player = 0
        while random.randint(1, 6) < 6:
            player = 1 - player
        player += 1
        return player
    """
    assert figures(ask(source))["1"] == "6/11"


def test_named_lambdas_are_followed_as_functions_are(ask):
    source = """
        d6 = lambda: random.randint(1, 6)
        sixes = lambda n: [d6() for _ in range(n)].count(6)
        def play(): return sixes(12) == 12
    """
    assert figures(ask(source))["a"] == f"1/{6**12}"


@pytest.mark.parametrize(
    ("loop", "mean"),
    [
        ("while not (len(rolls) >= 2 and rolls[-1] == rolls[-2] == 6): rolls.append(d6())", "42"),  # 6 + 6 * 6
        ("while rolls[-3:] != [1, 2, 3]: rolls.append(d6())", "216"),  # it cannot overlap itself
        ("while (face := d6()) != 6: rolls.append(f'a {face}')", "5"),
        ("while logged(rolls) != 6: pass", "6"),
    ],
)
def test_the_length_of_a_log_that_has_no_end_is_a_counter(ask, monkeypatch, loop, mean):
    monkeypatch.setattr("markov.engine.chain._LONG", [(300, 0)])
    monkeypatch.setattr("markov.model.rounds.growth._FAR", 200)
    source = "def d6(): return random.randint(1, 6)\ndef logged(log): log.append(face := d6()); return face\n"
    source += f"def play():\n  rolls = []\n  {loop}\n  return len(rolls)"
    assert figures(ask(source, name=":play")) == {"finished": "1", "mean": mean}


def test_the_length_of_a_list_that_has_an_end_is_the_outcome(ask):
    source = "def play():\n  hits = []\n  for _ in range(2):\n    if random.randint(0, 1): hits.append(1)\n"
    assert figures(ask(source + "  return len(hits)")) == {"0": "1/4", "1": "1/2", "2": "1/4", "mean": "2"}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("days = [random.randint(1, 365) for _ in range(23)]; return len(set(days))", "23 rolls can fall in over"),
        ("flips = random.choices('HT', k=30); return len(list(itertools.groupby(flips)))", "is used in order"),
        ("return heapq.nlargest(1, (random.randint(1, 10) for _ in range(10)))", "the generator expression at"),
    ],
)
def test_a_list_of_too_many_rolls_is_refused_with_its_cause(ask, line, words):
    ran = ask(f"import heapq, itertools\ndef play(): {line}")
    assert ran.status == 3
    assert words in ran.err


def test_odds_shows_the_mean_of_outcomes_that_are_numbers(markov, tmp_path):
    (path := tmp_path / "sim.py").write_text("import random\ndef play(): return random.choice([-1, 0, 1.5, 1.5])")
    assert "Mean outcome 0.50 1/2" in " ".join(markov("odds", path).out.split())
