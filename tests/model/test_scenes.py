"""No matchup sees what the constructor of another has changed."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from markov import Chance, End, InputError, check, solve, table
from markov.model.model import Model

GAME = """
from functools import cache
from itertools import count
from types import SimpleNamespace
from markov import Chance, End
BASE, NEED, IDS = [1], 1, count(1)
NEXT = count(1).__next__
@cache
def base(): return [[1]]
@cache
def need(): return NEED
@cache
def warm(at=1): return NEED * at
assert warm(0) == 0
@cache
def rules(): return SimpleNamespace()
@cache
def by_the_rules(): return rules().need
class Once(type):
    made = {}
    def __call__(cls, need): return cls.made.setdefault(cls, super().__call__(need))
class Only(metaclass=Once):
    def __init__(self, need): self.need = need
class Shot:
    def __init__(self, more=0, own=[1]):
        global NEED
        SET_UP
    def start(self): return 0
"""
PLAY = {
    "round": "def round(self, state, dice): return End(dice.roll(10) <= READ and 'a' or 'b')",
    "step": "def step(self, s): return End(s <= READ and 'a' or 'b') if s else Chance(dict.fromkeys(range(1, 11), 1))",
}
# In each, what is read is one more than the setting.
CHANGES = {
    "a default": ("own[0] += more; self.own = own", "self.own[0]"),
    "a global list": ("BASE[0] += more", "BASE[0]"),
    "a global, only sometimes": ("if more: NEED = more + 1", "NEED"),
    "what a cache gives": ("self.own = list(base()); self.own[0][0] += more", "self.own[0][0]"),
    "what a cache reads": ("NEED = more + 1", "need()"),
    "what a cache that is in use reads": ("NEED = more + 1", "warm()"),
    "what a cache reads from another": ("rules().need = more + 1", "by_the_rules()"),
    "a singleton": ("self.own = Only(more + 1)", "self.own.need"),
    "a count's method": ("self.need = NEXT() + more", "self.need"),
    "a count of ids": ("self.need = next(IDS) + more", "self.need"),
}


def written(change, method):
    set_up, read = CHANGES[change]
    return GAME.replace("SET_UP", set_up) + "    " + PLAY[method].replace("READ", read)


# A game of steps is built twice, and is refused if that changes what a cache gives it.
@pytest.mark.parametrize(("change", "method"), sorted(set(product(CHANGES, PLAY)) - {("what a cache gives", "step")}))
def test_each_row_of_a_table_is_as_if_it_were_the_only_game(markov, tmp_path, change, method):
    (path := tmp_path / "shot.py").write_text(written(change, method))
    ran = markov("table", path, "--vary", "more=0,2,1", "--exact", "--jobs", 1)
    assert [line.split()[-1] for line in ran.out.splitlines() if "/" in line] == ["1/10", "3/10", "1/5"], ran.err


@pytest.mark.parametrize("has_threads", [False, True])
def test_a_table_leaves_nothing_behind_for_the_next(has_threads):
    rules = {"hit": 1}

    class Shot:
        def __init__(self, more=0):
            rules["hit"] += more

        def start(self):
            return 0

        def round(self, state, dice):
            return End("a" if dice.roll(10) <= rules["hit"] else "b")

    with ThreadPoolExecutor(2) as threads:
        rows = table(Shot, vary={"more": [1, 2]}, executor=threads if has_threads else None)
    assert ([row["win_a"] for row in rows], rules) == ([Fraction(2, 10), Fraction(3, 10)], {"hit": 1})


class Hero:
    def __init__(self, lives):
        self.lives = lives


class Duel:
    def __init__(self, a=Hero(1), b=Hero(1)):  # noqa: B008
        self.a, self.b = a, b

    def start(self):
        return self.a, self.b

    def round(self, heroes, dice):
        if not (heroes[0].lives and heroes[1].lives):
            return End("a" if heroes[0].lives else "b")
        dice.choice(heroes).lives -= 1
        return heroes


def test_one_object_for_both_sides_is_refused_if_play_would_change_it():
    with pytest.raises(InputError, match="Both sides are the one object"):
        table(Duel, [Hero(1)], "same")


def test_a_side_is_put_back_after_each_row():
    class Healed(Duel):
        def __init__(self, a: Hero, b: Hero, more=0):
            self.a, self.b = a, b
            a.lives += more

    rows = table(Healed, [Hero(1)], [Hero(1)], vary={"more": [1, 2]})
    assert [row["win_a"] for row in rows] == [Fraction(3, 4), Fraction(7, 8)]


@pytest.mark.parametrize(
    ("set_up", "words"),
    [
        ("self.need = next(LEFT)", "used up some of a `list_iterator`"),
        ("BASE.extend(map(len, LINES)); self.need = len(BASE)", "used up some of a `StringIO`"),
        ("NEED = more + 1; self.need = need()", "cache"),
    ],
)
def test_what_cannot_be_put_back_is_refused(markov, tmp_path, set_up, words):
    source = GAME.replace("SET_UP", set_up) + "    " + PLAY["step"].replace("READ", "self.need")
    (path := tmp_path / "shot.py").write_text(f"import io\nLEFT, LINES = iter([1, 2, 3]), io.StringIO('x'){source}")
    assert words in markov("table", path, "--vary", "more=0,1", "--jobs", 1).err


def test_sides_and_settings_that_are_known_by_identity_are_not_copied():
    class Shot(Duel):
        def __init__(self, a: Hero, b: Hero, favourite: Hero):
            self.a, self.b, self.favourite = a, b, favourite

        def round(self, _, dice):
            return End("a" if dice.roll(4) <= (self.a.rival is self.b) + 2 * (self.favourite is self.a) else "b")

    knight, orc = Hero(1), Hero(2)
    knight.rival = orc
    assert table(Shot, [knight], [orc], favourite=knight)[0]["win_a"] == Fraction(3, 4)


def test_reading_the_sides_of_a_game_does_not_change_it():
    faces = [1, 2, 3]

    class Shot:
        def __init__(self, a=1, b=1):
            self.a, self.b = a, b
            faces.append(6)

        def start(self):
            return self.a, self.b

        def round(self, state, dice):
            return End("a" if dice.roll(faces) == 6 else "b")

    assert Model(game := Shot()).sides == (1, 1)
    assert solve(game).odds["a"] == Fraction(1, 4)


def test_a_subclass_of_a_built_in_game_keeps_what_its_constructor_has_set_up(markov, tmp_path):
    source = """
import markov
RULES = {}
class Reversed(markov.DiceWar):
    def __init__(self, *sides, **settings):
        RULES.update(a="b", b="a")
        super().__init__(*sides, **settings)
    def step(self, state):
        step = super().step(state)
        return markov.End(RULES[step.outcome]) if isinstance(step, markov.End) else step
"""
    (path := tmp_path / "reversed.py").write_text(source)
    assert markov("odds", path, 1, 2, "--format", "json").json["odds"]["a"]["exact"] == "2/3"


@pytest.mark.parametrize(
    "set_up", ["NEED = self.more + 1; self.need = need()", "base()[0][0] += self.more; self.need = base()[0][0]"]
)
def test_no_row_gets_what_the_start_of_another_has_left_in_a_cache(markov, tmp_path, set_up):
    source = GAME.replace("SET_UP", "self.more = more").replace("return 0", f"global NEED; {set_up}; return 0")
    (path := tmp_path / "shot.py").write_text(f"{source}    {PLAY['round'].replace('READ', 'self.need')}")
    ran = markov("table", path, "--vary", "more=2,1", "--exact", "--jobs", 1)
    assert [line.split()[-1] for line in ran.out.splitlines() if "/" in line] == ["3/10", "1/5"], ran.err


def test_a_table_that_a_constructor_only_reads_is_not_worked_out_for_each_row():
    @cache
    def faces():
        return [1, 2]

    class Shot:
        def __init__(self, need=1):
            self.need, self.faces = need, faces()

        def start(self):
            return 0

        def round(self, state, dice):
            return End("a" if dice.roll(self.faces) >= self.need else "b")

    rows = table(Shot, vary={"need": [1, 2, 3]})
    assert ([row["win_a"] for row in rows], faces.cache_info().currsize) == ([1, Fraction(1, 2), 0], 1)


@pytest.mark.parametrize("method", ["round", "step"])
def test_a_solution_is_that_of_the_game_as_it_was_when_it_was_solved(method):
    rules = {"bonus": 0}

    def hits(game, face):
        return End("a" if face + rules["bonus"] >= game.need else "b")

    def step(game, face):
        return hits(game, face) if face else Chance(dict.fromkeys(range(1, 7), 1))

    play = {"round": lambda game, _, dice: hits(game, dice.roll(6)), "step": step}[method]
    game, solutions = type("Shot", (), {"start": lambda _: 0, method: play})(), []
    for game.need, rules["bonus"] in (6, 0), (5, 0), (5, 1):
        solutions.append(solve(game))
    assert [each.odds["a"] for each in solutions] == [Fraction(1, 6), Fraction(2, 6), Fraction(3, 6)]
    assert (game.need, rules) == (5, {"bonus": 1})


def test_two_games_whose_starts_set_one_global_are_told_apart():
    rules = {}

    class Shot:
        def __init__(self, need):
            self.need = need

        def start(self):
            rules["need"] = self.need
            return 0

        def round(self, state, dice):
            return End("a" if dice.roll(6) >= rules["need"] else "b")

    assert check(Shot(5), Shot(6)).verdict == "inconsistent"


def test_a_cache_follows_the_globals_of_each_solution():
    rules, solutions = {}, []

    @cache
    def faces():
        return tuple(range(rules["sides"]))

    class Shot:
        def start(self):
            return 0

        def round(self, state, dice):
            return End("b" if dice.roll(faces()) else "a")

    for rules["sides"] in 2, 4, 6:
        faces.cache_clear()
        solutions.append(solve(Shot()))
    assert [each.odds["a"] for each in solutions] == [Fraction(1, 2), Fraction(1, 4), Fraction(1, 6)]
    assert (solve(Shot()).odds["a"], len(faces())) == (Fraction(1, 6), 6)


def test_a_cache_follows_the_settings_of_each_solution_and_one_that_reads_none_is_left_alone():
    @cache
    def faces():
        return [1, 2, 3]

    @cache
    def hits(game, face):
        return face >= game.need

    class Shot:
        def start(self):
            return 0

        def round(self, state, dice):
            return End("a" if hits(self, dice.roll(faces())) else "b")

    game, solutions, die = Shot(), [], faces()
    for game.need in 3, 2, 1:
        solutions.append(solve(game))
    assert [each.odds["a"] for each in solutions] == [Fraction(1, 3), Fraction(2, 3), 1]
    assert (hits(game, 1), faces() is die) == (True, True)
