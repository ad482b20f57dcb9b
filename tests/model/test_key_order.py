"""The order in which a dictionary has gained its keys is forgotten, unless the game uses it."""

import random
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import comb
from textwrap import indent

import pytest
from random_rounds import loaded

from markov import End, InputError, solve
from markov.model.model import adapt
from markov.model.rounds import guard

GAME = """
import copy, dataclasses, json, pickle, pprint
from collections import Counter, OrderedDict, defaultdict
from markov import End

@dataclasses.dataclass
class Hero:
    loot: dict = dataclasses.field(default_factory=lambda: {new})

def keys(**given):
    return list(given)

class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        hero, loot = Hero(), {new}
        for _ in range(3):
            find = dice.choice("bca")
            {holder}[find] = {holder}.get(find, 0) + 1
        t = {holder}
{body}
        dice.roll(2)
        return End(str(seen))
"""
USES = [
    *(f"seen = {each}" for each in """
t; f"{t}"; "%s" % (t,); list(t); [*t]; tuple(t.values()); next(iter(t.items())); list(reversed(t)); t.popitem()
dict(t); list(dict(t)); list({**t}); list(t | {}); list({"z": 1} | t); list(OrderedDict(t)); list(Counter(t))
list(t.copy()); list(copy.copy(t)); list(copy.deepcopy(t)); list(pickle.loads(pickle.dumps(t))); keys(**t)
json.dumps(t); json.dumps(t, sort_keys=True); pprint.pformat(t); Hero(t); "".join(t)
max(t, key=t.get); min(t.items(), key=lambda pair: pair[1]); sorted(t, key=t.get); sorted(t.items()); sum(t.values())
[key for key in t]; {key: n for key, n in t.items()}; [*zip(t, t.values())]; list(dict.fromkeys(t)); len(t); "a" in t
t == {"a": 2, "b": 1}; Counter(a=1, b=2) != t; t.keys() == {"a"}; sorted(t.keys() & {"a", "b"}); t.__class__.__name__
list(dict.keys(t))
isinstance(t, Counter); dice.choice(list(t)); dice.roll(t); dice.choices(list(t), t.values()); dice.choose("a", t)
dice.choices([*t.keys()], list(t.values())); Counter(t).most_common(1); t.pop("a", 0), t.setdefault("b", 5), len(t)
""".replace("\n", ";").split(";") if each.strip()),
    "seen = ''\nfor key in t: seen += key",
    "seen = []\nfor key, n in t.items(): seen.append(key * dice.roll(2))",
    "seen = 0\nfor n in t.values(): seen += n * dice.roll(2)",
    "seen = {}\nseen.update(t)",
    "view = t.values(); dice.roll(2); t['a'] = 9; seen = sum(view)",
    "t['z'] = held = []; dice.roll(2); held.append(1); seen = t['z']",
    "room = Hero(); last = last.loot[find] = room; seen = len(room.loot)",
    "other = t.copy(); other['z'] = 1; dice.roll(2); seen = len(t), len(other)",
    "match t:\n  case {'a': 1, **seen}: pass\n  case _: seen = 0",
]  # fmt: skip
OF_A_COUNTER = "t.most_common(); dataclasses.asdict(Hero(t)); "
OF_A_COUNTER += "t.total(); list(t.elements()); t + t; t - Counter('a'); +t; t >= Counter('ab')"


@pytest.fixture
def agree(tmp_path, monkeypatch):
    def compare(text):
        (path := tmp_path / "loot.py").write_text(text)
        merged, plain = (adapt(loaded(text, str(path))).following(is_unmerged=each) for each in (False, True))
        return solve(merged).odds == solve(plain).odds

    monkeypatch.setattr(guard.Guard, "check", lambda *_: None)
    return compare


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(
    ("new", "holder"),
    [
        ("{}", "loot"),
        pytest.param("Counter()", "hero.loot", marks=pytest.mark.slow),
        pytest.param("defaultdict(int)", "hero.loot", marks=pytest.mark.slow),
    ],
)
def test_every_use_of_the_order_is_noticed(agree, new, holder, use):
    body = indent(use, " " * 8) + ("\n        return End(score=ord(seen))" if "choose" in use else "")
    assert agree(GAME.format(new=new, holder=holder, body=body))


@pytest.mark.parametrize("use", OF_A_COUNTER.split("; "))
def test_a_counter_does_all_that_pythons_does(agree, use):
    assert agree(GAME.format(new="Counter()", holder="loot", body=f"        seen = {use}"))


FULL, GAINING = (
    ["[0] * 4", "{3: 0, 1: 0, 2: 0}"],
    ["Counter()", "Counter({2: 0})", "defaultdict(int)", "defaultdict([5, 7, 9, 11].pop)"],
)
ADDING = [
    "t[roll] += 1",
    "t[1] += roll / 10",
    "t[roll] += t[1] + 1",
    "t[roll] += sum(t)",
    "t[roll == 2 or roll] += 1",
]


@pytest.mark.parametrize(
    ("new", "line"),
    [*product(FULL + GAINING, ADDING), *product(["{}", "{2: 0}", *GAINING], ["t[roll] = t.get(roll, 0) + 1"])],
)
def test_a_loop_that_counts_rolls_gives_the_answers_of_trying_every_way(agree, new, line):
    body = f"rolls = [dice.roll(3) for _ in range(3)]\nt = {new}\nfor roll in rolls: {line}\n"
    body += "seen = t" if new.startswith("[") else "seen = sorted(t.items())"
    assert agree(GAME.format(new="{}", holder="loot", body=indent(body, " " * 8)))


@dataclass
class Collector:
    album: Counter = field(default_factory=Counter)

    def buy(self, card):
        self.album[card] = 1


def collects_in_a_field(dice):
    collector = Collector()
    for _ in range(12):
        collector.buy(dice.roll(9))
    return len(collector.album)


def collects_in_a_variable(dice):
    album: dict = {}
    for _ in range(12):
        album = dict(album)
        album[dice.roll(9)] = 1
    return len(album)


def counts_in_a_loop(dice):
    cards = [dice.roll(9) for _ in range(4)]
    copies = {}
    for card in cards:
        copies[card] = copies.get(card, 0) + 1
    return len(copies)


@pytest.mark.parametrize(
    ("body", "cards"), [(collects_in_a_field, 12), (collects_in_a_variable, 12), (counts_in_a_loop, 4)]
)
def test_keys_that_come_in_any_order_are_one_case(body, cards):
    class Game:
        def start(self):
            return 0

        def round(self, state, dice):
            return End(body(dice))

    onto = sum((-1) ** left_out * comb(3, left_out) * (3 - left_out) ** cards for left_out in range(4))
    assert solve(model := adapt(Game())).odds[3] == Fraction(comb(9, 3) * onto, 9**cards)
    assert (
        max(len(node.laws) for node in model.rounds.machine.nodes.values()) <= 9 * 2**9
    )  # the sets of keys, by the next


class Album:
    def start(self):
        return Counter()

    def round(self, album, dice):
        album[dice.roll(8)] = 1
        return End("a") if len(album) == 8 else album


def test_a_state_that_gains_keys_has_one_case_for_each_set_of_them():
    assert solve(model := adapt(Album())).mean == sum(Fraction(8, left) for left in range(1, 9))
    assert max(len(node.laws) for node in model.rounds.machine.nodes.values()) <= 8 * 2**8


def returns_its_turns_in_a_dictionary():
    result = {}
    result["turns"] = 1
    while (roll := random.randint(1, 6)) > 2:
        result["turns"] += 1
    result["winner"] = "a" if roll == 1 else "b"
    return result


def test_a_dictionary_is_given_up_sooner_than_a_count_in_it():
    solution = solve(returns_its_turns_in_a_dictionary)
    assert (solution.odds["a"], solution.mean) == (Fraction(1, 2), 3)


def adds_up_its_counts():
    found = defaultdict(int)
    while sum(found.values()) < 5:
        found[random.randint(1, 6)] += 1
    return len(found) == 1


def test_a_dictionary_is_tried_again_once_its_counts_are_read():
    assert solve(model := adapt(adds_up_its_counts)).odds["a"] == Fraction(6, 6**5)
    assert max(len(node.laws) for node in model.rounds.machine.nodes.values()) <= 6 * comb(6 + 4, 4)


class Watched:
    def __init__(self):
        self.reset()

    def reset(self):
        self.seen, self.face = Counter(), deque()

    def start(self):
        return 0

    def round(self, state, dice):
        face = dice.roll(6)
        self.seen[face] += 1
        self.face.append(face)
        return state if face > 3 else End("a" if face == 1 else "b")


def test_a_histogram_or_a_log_on_the_game_is_no_part_of_its_state():
    assert solve(game := Watched()).odds["a"] == Fraction(1, 3)
    assert type(game.seen) is Counter


class Horses:
    def __init__(self):
        self.horses = [0, 0]

    def start(self):
        return self.horses

    def round(self, state, dice):
        self.horses[dice.roll(2) - 1] += 1
        return End("a") if 2 in state else state


def test_a_histogram_that_is_also_the_state_is_no_log():
    with pytest.raises(InputError, match="also uses `horses`"):
        _ = solve(Horses()).odds


def counts_faces_in_a_list():
    rolls = [random.randint(1, 6) for _ in range(7)]
    counts = [0] * 7
    for roll in rolls:
        counts[roll] += 1
    return max(counts) == 7


def test_a_simulators_loop_may_count_rolls_in_any_order():
    assert solve(model := adapt(counts_faces_in_a_list)).odds["a"] == Fraction(6, 6**7)
    assert max(len(node.laws) for node in model.rounds.machine.nodes.values()) <= 6 * comb(7 + 5, 5)
