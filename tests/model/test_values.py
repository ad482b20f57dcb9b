"""Any value may be a state, a move, a face, a side or a setting, and is told apart by what it is."""

import random
import re
from collections import namedtuple
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from markov import Chance, End, InputError, advise, simulate, solve, strategy, survivors, table
from markov.engine.chain import explore
from markov.model.literals import read_value
from markov.model.model import adapt

FIRST = Path(__file__).parents[1] / "benchmarks/first"


class Lives:
    def __init__(self, each):
        self.left = {"a": each, "b": each}


class InPlace:
    """A wins each round 2 times in 3, and so a race to two wins 20 times in 27."""

    def __init__(self):
        self.lives = Lives(2)

    def start(self):
        return self.lives

    def round(self, lives, dice):
        if min(lives.left.values()) <= 0:
            return End(max(lives.left, key=lives.left.get))
        lives.left["b" if dice.roll(6) > 2 else "a"] -= 1
        return lives


def test_a_round_may_change_its_state_and_the_games_own_objects_are_left_alone():
    game = InPlace()
    assert solve(game).odds["a"] == Fraction(20, 27)
    for play in "best", "random":
        played = simulate(game, 400, seed=1, play=play).odds["a"]
        assert played.low < 20 / 27 < played.high
    assert game.lives.left == {"a": 2, "b": 2}


def test_a_state_is_shown_by_its_contents():
    likeliest = survivors(InPlace()).positions[0]
    assert (likeliest.state, likeliest.chance) == ("Lives(left={'a': 2, 'b': 0})", Fraction(4, 9))
    assert repr(next(iter(solve(InPlace()).endings))) == likeliest.state


class Mine(NamedTuple):
    a: int
    b: int


class Yours(NamedTuple):
    a: int
    b: int


class Shootout:
    """Each side in turn hits with chance 1/2, so the first wins 2 times in 3."""

    def start(self):
        return Mine(1, 1)

    def step(self, at):
        if not all(at):
            return End("a" if at.a else "b")
        return Chance({Yours(1, 0): 1, Yours(1, 1): 1} if isinstance(at, Mine) else {Mine(0, 1): 1, Mine(1, 1): 1})


class ShootoutInRounds:
    start = Shootout.start

    def round(self, at, dice):
        if not all(at):
            return End("a" if at.a else "b")
        return Yours(1, dice.roll(2) - 1) if isinstance(at, Mine) else Mine(dice.roll(2) - 1, 1)


@pytest.mark.parametrize("game", [Shootout, ShootoutInRounds])
def test_states_that_are_equal_to_python_are_kept_apart(game):
    assert solve(game()).odds["a"] == Fraction(2, 3)


class Targets:
    def start(self):
        return 0

    def round(self, state, dice):
        weak, strong = Lives(1), Lives(3)
        dice.choose("a", [strong, weak]).left["a"] -= dice.roll(3)
        return End("a" if min(weak.left["a"], strong.left["a"]) <= 0 else "b")


def test_a_move_is_the_very_object_that_was_offered():
    assert [(move.text, move.chance) for move in advise(Targets()).moves] == [
        ("Lives(left={'a': 3, 'b': 3})", Fraction(1, 3)),
        ("Lives(left={'a': 1, 'b': 1})", 1),
    ]
    assert simulate(Targets(), 30, seed=1).counts["a"] == 30


@dataclass
class Highest:
    a: tuple[int, ...] = (6,)
    b: list[int] = field(default_factory=lambda: [4, 2])
    bonus: dict = field(default_factory=lambda: {"a": 0})

    def start(self):
        return 0

    def round(self, state, dice):
        self.b.sort()
        return End("a" if max(map(dice.roll, self.a)) + self.bonus["a"] > max(map(dice.roll, self.b)) else "b")


def test_the_library_takes_sides_and_settings_of_any_type():
    rows = table(Highest, [(2,), (2, 2)], [[2]], vary={"bonus": [{"a": 0}, {"a": 1}]})
    found = {(row["a"], row["b"], row["bonus"]): row["win_a"] for row in rows}
    assert found == {
        ("(2,)", "[2]", "{'a': 0}"): Fraction(1, 4),
        ("(2, 2)", "[2]", "{'a': 0}"): Fraction(3, 8),
        ("(2,)", "[2]", "{'a': 1}"): Fraction(3, 4),
        ("(2, 2)", "[2]", "{'a': 1}"): Fraction(7, 8),
    }


def test_the_command_takes_them_as_literals(markov):
    game = f"{__file__}:Highest"
    answer = markov("odds", game, "2,2", "2", "--rule", "bonus={'a': 1}", "--format", "json").json
    assert (answer["odds"]["a"]["exact"], answer["a"], answer["b"]) == ("7/8", "(2, 2)", "[2]")
    assert "[4, 2]" in markov("odds", game).out
    assert "<factory>" not in markov("rules", game).out
    assert "Python literal" in markov("odds", game, "2,,", "2").err


def test_armies_as_sides_have_the_odds_of_an_independent_solver(markov):
    ran = markov("odds", FIRST / "axis.py", "{'inf': 2, 'tank': 1}", "{'inf': 3}", "--format", "json")
    assert float(Fraction(ran.json["odds"]["a"]["exact"])) == pytest.approx(0.453230625523674, abs=1e-14)


def test_five_alike_has_its_published_chance(markov):
    assert markov("odds", FIRST / "five_alike.py", "--format", "json").json["odds"]["a"]["exact"] == "347897/7558272"


def test_a_game_with_too_many_decisions_is_played_at_random(markov):
    ran = markov("simulate", FIRST / "tokyo.py", "--games", 20, "--play", "random", "--format", "json")
    assert (ran.json["games"], ran.json["exact"]) == (20, None)
    assert "picked at random" in ran.err


# Decisions


def maybe_again(dice):
    face = dice.roll(4)
    return dice.roll(4) if dice.choose("a", ["keep", "again"]) == "again" else face


class BeatTheDealer:
    """Keep a die that beats the dealer's. That wins 17 times in 32."""

    def start(self):
        return 0

    def round(self, state, dice):
        face = dice.roll(4)
        mine = maybe_again(dice)
        return End("a" if dice.choose("a", ["claim", "fold"]) == "claim" and mine > face else "b")


def test_each_line_has_a_card_and_no_variable_is_hidden():
    card = strategy(BeatTheDealer())
    keeping, claiming = card.by_line().values()
    assert card.card == card.best == Fraction(17, 32)
    moves = {(row.where["round.face"], row.where["face"]): row.move for row in keeping}
    assert all(move == ("keep" if own > dealers else "again") for (dealers, own), move in moves.items() if dealers < 4)
    assert list(claiming[0].where) == ["face", "mine"]


def test_advice_where_the_variables_have_some_values():
    moves = advise(BeatTheDealer(), where={"round.face": 2, "face": 1}).moves
    assert [(move.move, move.chance) for move in moves] == [("keep", 0), ("again", Fraction(1, 2))]
    for where, words in ({"fase": 1}, "Did you mean 'face'"), ({"face": 9}, "No decision has those values"):
        with pytest.raises(InputError, match=words):
            advise(BeatTheDealer(), where=where)


def test_advice_on_a_roll_that_the_game_has_forgotten_by_then(markov):
    asked = "advise", FIRST / "farkle.py", "--rule", "goal=100", "--where", "roll=5,2,1,3,3,4", "--format", "json"
    moves = markov(*asked).json["moves"]
    assert {move["text"]: move["score"]["exact"] for move in moves if "1" in move["text"]} == {
        "(1,)": "100",
        "(1, 5)": "150",
    }


def test_slow_work_says_how_many_states_it_has_and_which_line_makes_them(markov, monkeypatch, tmp_path):
    monkeypatch.setattr("markov_cli.output.progress._SLOW", 0.1)
    markov("new", "pig", tmp_path / "pig.py")
    said = markov("odds", tmp_path / "pig.py", "--rule", "goal=30", "--bounds").err
    assert re.search(r"Still working: The game has [\d,]+ states so far.* pig.py, line \d+", said)


def test_slow_work_names_the_variable_in_which_its_states_differ_most():
    def play():
        side = {"name": "Kent", "card": [0]}
        while sum(side["card"]) < 9:
            runs = random.randint(0, 3)
            side["card"][-1] += runs
            side["card"] += [0] * (runs == 0 and len(side["card"]) < 5)
        return len(side["card"])

    model = adapt(play)
    assert "differ most in `side['card']`" in model.rounds.advice(explore(model, [model.start()]).states)


def test_slow_work_names_a_generator_and_not_a_shuffle_of_the_players(markov, monkeypatch, tmp_path):
    monkeypatch.setattr("markov_cli.output.progress._SLOW", 0.3)
    (file := tmp_path / "sim.py").write_text(
        "import random\nclass Die:\n  def __iter__(self):\n    for _ in range(14): yield random.randint(1, 2)\n"
        "def play():\n  sides = [1, 2]; random.shuffle(sides)\n  return sides.index(1) + sum(Die()) > 21"
    )
    said = markov("odds", f"{file}:play").err
    assert ("`__iter__` at line 3 has `yield`" in said, "shuffled" in said) == (True, False), said


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("units: tuple = (Unit.INF,)", "'INF', 'TANK'"),
        ("units: tuple[Unit, ...] = ()", "'tank'"),
        ("units: frozenset[Unit] | None = None", "['TANK']"),
        ("units: dict = field(default_factory=lambda: {Unit.INF: 1})", "{'TANK': 2}"),
        ("units: tuple = (Unit.INF, None)", "'INF', 'TANK'"),
        ("units: tuple[Unit, ...] = ()", "Unit.TANK"),
        ("units: tuple = (Unit.INF,)", "(<Unit.TANK: 'tank'>,)"),
    ],
)
def test_a_setting_names_the_members_of_an_enum(markov, tmp_path, field, typed):
    (file := tmp_path / "army.py").write_text(
        "from dataclasses import dataclass, field\nfrom enum import Enum\nfrom markov import End\n"
        "class Unit(Enum): INF, TANK = 'inf', 'tank'\n"
        f"@dataclass\nclass Army:\n  {field}\n  def start(self): return 0\n"
        "  def round(self, _, dice): return End('a' if dice.roll(6) <= 1 + 2 * (Unit.TANK in self.units) else 'b')"
    )
    ran = markov("odds", file, "--rule", f"units={typed}", "--format", "json")
    assert ran.json["odds"]["a"]["exact"] == "1/2", ran.err


@pytest.mark.parametrize(
    "text", ["print(1)", "Fraction('1e999999999')", "list.__class__", "Fraction(1, 0)", "{[1]: 2}"]
)
def test_a_typed_value_calls_nothing_but_the_classes_that_it_is_given(text):
    assert read_value("(frozenset({1}), Fraction(1, 3))", []) == (frozenset({1}), Fraction(1, 3))
    with pytest.raises(ValueError, match=r"^$"):
        read_value(text, [])


Hunt = namedtuple("Hunt", "turn chests")


@pytest.mark.parametrize("made", [lambda *parts: parts, Hunt])
def test_a_count_of_turns_in_a_tuple_needs_no_cap(made):
    class Chests:
        def start(self):
            return made(0, 2)

        def round(self, state, dice):
            turn, chests = state
            return made(turn + 1, chests - (dice.roll(6) == 6)) if chests else End("a")

    assert solve(Chests()).mean == 12


@pytest.fixture
def typing_in(markov, tmp_path):
    def run(parameter, typed, is_so):
        (file := tmp_path / "sim.py").write_text(
            "import random\nfrom collections import Counter, deque\nfrom dataclasses import dataclass, field\n"
            "from enum import Enum\nfrom fractions import Fraction\nfrom typing import Sequence, TypedDict\n"
            "class Perk(Enum): FIRE, ICE = 'fire', 'ice'\nclass Sheet(TypedDict): perk: Perk\n"
            "@dataclass\nclass Hero:\n  immune: list[str] = field(default_factory=list)\n  perk: Perk = Perk.ICE\n"
            f"def play({parameter}): return random.randint(1, 3) == 1 and {is_so}"
        )
        return markov("odds", file, "--rule", f"x={typed}", "--format", "json")

    return run


@pytest.mark.parametrize(
    ("parameter", "typed", "is_so"),
    [
        ("x: Hero = Hero()", "Hero([], Perk.FIRE)", "x.perk is Perk.FIRE"),
        ("x=Counter([Perk.ICE])", "Counter({'FIRE': 2})", "x[Perk.FIRE] == 2"),
        ("x: Sequence[Perk] = ()", "['FIRE']", "Perk.FIRE in x"),
        ("x: list[Fraction] = []", "[0.3]", "10 * x[0] == 3 and type(x[0]) is Fraction"),
        ("x: Sheet = {'perk': Perk.ICE}", "{'perk': 'FIRE'}", "x['perk'] is Perk.FIRE"),
        ("x: Hero", "([], 'FIRE')", "x.perk is Perk.FIRE"),
        ("x=Hero()", "(['fire'], 'ICE')", "x.immune == ['fire']"),
        ("x: list[tuple[int, int]] = []", "[[1, 2]]", "(1, 2) in x"),
        ("x=[[0, 0]]", "[(1, 2)]", "[1, 2] in x"),
        ("x=Counter(inf=2, tank=1)", "{'tank': 1, 'inf': 2}", "next(iter(x)) == 'tank'"),
        ("x=deque([0], maxlen=2)", "1,2,3", "x == deque([2, 3]) and x.maxlen == 2"),
        ("x: list[str] | None = None", "'sword'", "x == ['sword']"),
        ("x={'dice': [6, 6]}", "{'dice': [6], 'bonus': 2}", "x['bonus'] == 2"),
        ("x=Hero()", "Hero(('fire',))", "x.immune == ('fire',)"),
        ("x=range(3)", "range(1, 7)", "sum(x) == 21"),
    ],
)
def test_a_typed_value_takes_its_shape_from_the_default_or_the_annotation(typing_in, parameter, typed, is_so):
    ran = typing_in(parameter, typed, is_so)
    assert ran.json["odds"]["a"]["exact"] == "1/3", ran.err


@pytest.mark.parametrize(
    ("parameter", "typed"),
    [
        ("x=Hero()", "Hero([], 'FIRE')"),
        ("x: Sequence[Perk] = ()", "['fir']"),
        ("x: Sequence[int] = {1, 2}", "[1, 1, 2]"),
    ],
)
def test_a_typed_value_of_another_shape_is_refused(typing_in, parameter, typed):
    ran = typing_in(parameter, typed, "x")
    assert (ran.status, "Write it as the game would" in ran.err) == (2, True)


@pytest.mark.slow
def test_a_log_with_many_ways_to_go_on_needs_no_cap():
    class Duel:
        def start(self):
            return 2, 2, 0, []

        def round(self, state, dice):
            a, b, turn, log = state
            if not a or not b:
                return End("a" if a else "b")
            turn += 1
            face = dice.roll(6)
            log.append(f"turn {turn}: rolled {face}")
            dice.score(1)
            if face == 1:
                return a, b - 1, turn, log
            if face == 6:
                return a - 1, b, turn, log
            return a, b, turn, log

    assert solve(Duel()).mean == Fraction(15, 2)  # two or three hits, each after three rounds


def test_a_tally_has_its_keys_in_the_order_of_a_die_that_was_itself_rolled():
    class Urn:
        def start(self):
            return 0

        def round(self, state, dice):
            urn = dice.choices(["a", "b"], k=3)
            return End(dice.tally(2, urn).most_common(1)[0][0])

    assert solve(Urn()).odds["a"] == Fraction(1, 2)  # by symmetry


@dataclass
class Strict:
    a: int = 1
    b: int = 1

    def start(self):
        return self.a, self.b

    def round(self, state, dice):
        return End("a" if dice.roll(6) >= (4 if self.__class__ is Strict else 5) else "b")


class Closing(Strict):
    def __init__(self, a=1, b=1):
        self.a, self.b, self.hits = a, b, lambda face: face <= a + b

    def round(self, state, dice):
        return End("a" if self.hits(dice.roll(6)) else "b")


@pytest.mark.parametrize(("game", "sixths"), [(Strict, [3, 3]), (Closing, [2, 3])])
def test_the_rows_of_a_table_are_the_games_themselves(game, sixths):
    assert [6 * row["win_a"] for row in table(game, "1..2", "1")] == sixths


class Miner:
    def __init__(self):
        self.days, self.gold, self.finds = 2, 0, []


class GoldMine:
    def __init__(self):
        self.miner = Miner()

    def start(self):
        return self.miner

    def round(self, miner, dice):
        if not miner.days:
            return End("a")
        miner.days -= 1
        miner.gold += dice.roll(2)
        miner.finds.append("nugget")
        return miner

    def holdings(self, miner):
        return miner.gold, len(miner.finds)


def test_a_field_of_the_start_that_the_round_only_adds_to_is_part_of_the_state():
    found = {(each.a, each.b): 4 * each.chance for each in survivors(GoldMine()).positions}
    assert found == {("2", "2"): 1, ("3", "2"): 2, ("4", "2"): 1}


def test_a_field_may_be_read_only_by_a_comparison_of_the_whole():
    class Hunt:
        def __init__(self):
            self.bag = SimpleNamespace(key=False, gem=False)

        def start(self):
            return 0, self.bag

        def round(self, state, dice):
            flips, bag = state
            if flips == 2:
                return End("a" if bag == SimpleNamespace(key=True, gem=True) else "b")
            if dice.roll(2) == 1:
                bag.key = True
            else:
                bag.gem = True
            return flips + 1, bag

    assert solve(Hunt()).odds["a"] == Fraction(1, 2)


def test_a_call_that_only_compares_an_earlier_random_number_takes_no_time():
    class Weather:
        def start(self):
            return None, 0

        def round(self, state, dice):
            sky, day = state
            if not day:
                return dice.random(), 1
            return End("a" if sky < 0.3 and dice.roll(2) else "b")

    found = solve(Weather())
    assert (found.odds["a"], found.mean) == (Fraction(3, 10), Fraction(13, 10))
