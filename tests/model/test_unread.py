"""What a simulator only keeps for its statistics makes no difference, and what only looks like that is kept."""

from textwrap import indent

import pytest

# It wins at a 6 and loses at a 1, after 3 turns on average.
SOURCE = """
import random, time
from collections import Counter, defaultdict
{top}
def play():
{before}
    turns = 0
    while True:
        turns += 1
        face = random.randint(1, 6)
{each}
        if face in (1, 6): break
{after}
    return {result}
"""
UNREAD = {
    "a global histogram": ("seen = Counter()", "", "seen[face, turns] += 1"),
    "one that is read to be set": ("seen = {}", "", "seen[turns] = seen.get(turns, 0) + 1"),
    "a global that is updated": ("seen = Counter()", "", "seen.update([face, turns])"),
    "a set": ("", "seen = set()", "seen.add(turns)", "print(sorted(seen))"),
    "a record": ("longest = 0", "global longest", "if turns > longest: longest = turns"),
    "a streak and its best": ("", "run = best = 0", "run = run + 1 if face > 2 else 0\nbest = max(best, run)"),
    "a field's set": ("class Log: pass", "log = Log(); log.seen = set()", "log.seen.add(turns)", "print(log.seen)"),
    "a field's list": ("class Log:\n  def __init__(self): self.all = []", "log = Log()", "log.all.extend([face, 1])"),
    "a timer": ("", "began = time.perf_counter()", "", "print(time.perf_counter() - began)"),
}
RARE = "if face == 6 and random.randint(1, 500) == 7:"
SELDOM = "(face == 6) * (random.randint(1, 500) * 3 + 5 == 707)"  # the same, with no branch to be steered into
# In each, `won` is true only after that.
READ = {
    "by another name": ("seen = []\nsame = [seen]", "seen.clear()", f"{RARE} seen.append(1)", "won = bool(same[0])"),
    "by a name that is given later": (
        "seen = []\ndef use(own):\n  global seen\n  seen = own",
        "use(own := [])",
        f"{RARE} seen.append(1)",
        "won = bool(own)",
    ),
    "in a helper": (
        "best = 0\ndef beaten(): return best > 0",
        "global best; best = 0",
        f"{RARE} best = 1",
        "won = beaten()",
    ),
    "through another": ("", "run = best = 0", f"{RARE} run = 1\nbest = max(best, run)", "won = best > 0"),
    "by a test that sets another": ("", "run = 0; won = False", f"{RARE} run = 1\nif run: won = True"),
    "a field's set under another name": (
        "class Log: pass",
        "log = Log(); log.seen = same = set()",
        f"{RARE} log.seen.add(1)",
        "won = bool(same)",
    ),
    "a field's set in its record": (
        "from dataclasses import dataclass\n@dataclass\nclass Log: seen: set",
        "log = Log(set())",
        f"{RARE} log.seen.add(1)",
        "won = log != Log(set())",
    ),
    "by the error that it raises": (
        "seen = [0]\ndef note(at): seen[at] += 1",
        "at = 0; won = False",
        f"at = {SELDOM}",
        "try: note(at)\nexcept IndexError: won = True",
    ),
    "in a class with a container's name": (
        "class deque:\n  def __init__(self): pass\n  def add(self, n): board[0] = n\nboard = [0]",
        "piece = deque(); board[0] = 0",
        f"piece.add({SELDOM})",
        "won = board[0] > 0",
    ),
    "in an item that is added to in place": (
        "class Purse:\n  gold = 0\n  def __iadd__(self, n): self.gold += n; return self",
        "mine, yours = Purse(), Purse(); purses = {0: 0, 1: 0}; purses[0] = yours; purses[1] = mine",
        "",
        f"at = {SELDOM}; purses[at] += 1; won = mine.gold > 0",
    ),
    "past a local of its name": (
        "wind = 0\ndef blow(to):\n  global wind\n  wind = to",
        "wind = 5\ndef gale():\n  global wind\n  return wind",
        f"blow({SELDOM})",
        "won = gale() > 0",
    ),
    "after a star": (
        "",
        "hands = [[], []]; _, mine, _ = *hands, []",
        "",
        f"mine.append({SELDOM}); won = hands[1] == [1]",
    ),
    "in a module that is imported there": (
        "import store",
        "from store import spoils\nstore.spoils.clear()",
        "",
        f"spoils.append({SELDOM}); won = store.spoils == [1]",
    ),
    "by a name that a nested function gives it": (
        "held = []\ndef give(card): held.append(card)",
        "hand = []\ndef sit():\n  global held\n  held = hand\nsit()",
        "",
        f"give({SELDOM}); won = hand == [1]",
    ),
    "as += uses up an iterator": (
        "",
        "burnt, hits = [], []",
        "",
        f"lazy = map(hits.append, [1] * ({SELDOM})); burnt += lazy; won = bool(hits)",
    ),
    "by an error that `finally` swallows": (
        "def test(n):\n  share = 1 // n\n  return False\ndef fails(n):\n  found = True\n  try: found = test(n)\n"
        "  finally: return found",
        "",
        "",
        f"won = fails(1 - {SELDOM})",
    ),
    "as a generator from a table is gone through": (
        "def hit(hero, n):\n  hero['harm'] = n\n  yield 'hit'\nACTS = {0: hit}",
        "log, hero = [], {'harm': 0}",
        "",
        f"log.extend(ACTS[0](hero, {SELDOM})); won = hero['harm'] > 0",
    ),
    "as such a generator is printed": (
        "def hit(hero, n):\n  hero['harm'] = n\n  yield 'hit'\nACTS = {0: hit}",
        "hero = {'harm': 0}",
        "",
        f"events = ACTS[0](hero, {SELDOM}); print(list(events)); won = hero['harm'] > 0",
    ),
    "as what a lambda gives is gone through": (
        "burn = lambda cards, n: (cards.pop() for _ in range(n))",
        "log, cards = [], [1]",
        "",
        f"log += burn(cards, {SELDOM}); won = not cards",
    ),
    "under try": ("", "best = 0", f"{RARE} best = 1", "try: won = bool(1 / best)\nexcept Exception: won = False"),
    "in a closure": ("", "best = 0; beaten = lambda: best > 0", f"{RARE} best = 1", "won = beaten()"),
    "by its spelling": ("best = 0", "global best; best = 0", f"{RARE} best = 1", "won = globals()['best'] > 0"),
    "as an iterator is used up": ("", "log, left = [], iter([1])", f"{RARE} log.extend(left)", "won = not [*left]"),
    "as a map is gone through": (
        "",
        "log, hits = [], []",
        f"{RARE} log.extend(map(hits.append, [1]))",
        "won = bool(hits)",
    ),
}


@pytest.fixture
def ask(markov, tmp_path):
    def run(result, top, before, each, after=""):
        parts = {"before": indent(before, " " * 4), "each": indent(each, " " * 8), "after": indent(after, " " * 4)}
        (path := tmp_path / "sim.py").write_text(SOURCE.format(top=top, result=result, **parts))
        (tmp_path / "store.py").write_text("spoils = []")
        ran = markov("odds", f"{path}:play", "--format", "json")
        assert ran.status == 0, ran.err
        return ran.json["odds"]["a"]["exact"], ran.json["rounds"]["mean"]["exact"]

    return run


@pytest.mark.parametrize("case", UNREAD)
def test_statistics_need_no_cap(ask, case):
    assert ask("face == 6", *UNREAD[case]) == ("1/2", "3")


@pytest.mark.parametrize("case", READ)
def test_what_is_read_after_all_is_kept(ask, case):
    assert ask("won", *READ[case]) == ("1/1000", "3")
