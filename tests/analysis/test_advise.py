from collections import defaultdict, deque
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

import pytest

from markov import BloodDice, Chance, Choice, DestinyBattle, DiceWar, End, InputError, advise, solve
from markov.games.destiny.rulebook import show_squad
from support import Rule, plain


def following_advice_in_war(game):
    """The game in which A asks for advice before every roll, and takes it."""

    def step(state):
        found = game.step(state)
        if not isinstance(found, Choice):
            return found
        hands = (holding.shown for holding in game.holdings(state))
        return Chance({found.moves[advise(DiceWar(*hands, **game.rules)).best.die]: 1}, 0)

    return Rule(game.start(), step)


@pytest.mark.parametrize("other", ["largest", "random"])
def test_following_advice_in_dice_war_gets_the_promised_chance(other):
    advice = advise(DiceWar("d4+d6+d12", "d4+d6+d20", pick_b=other))
    assert solve(following_advice_in_war(advice.game)).odds["a"] == advice.best.chance


def following_advice_in_a_battle(game, side):
    """The plain model in which one side asks for advice at each of its choices. The other keeps its own."""
    accepted = {}

    def step(now):
        found = game.step(now)
        if not isinstance(found, Choice) or found.side != side or len(found.moves) == 1:
            return found
        if now.phase == "ace":  # the advice on the lost round covered this
            name = "ace" if accepted[now.squads, now.first] == "ace" else "accept"
            return Chance({found.moves[name]: 1}, 0)
        here = DestinyBattle(*map(show_squad, now.squads), **game.rules)
        if now.phase == "jacks":
            best = advise(here, side, passed=now.declined).best
            name = f"give {best.give}, take {best.take}" if best.action == "swap" else "pass"
        else:
            best = advise(here, side, scores=now.scores).best
            name = "king on theirs" if best.die == "theirs" and "king on theirs" in found.moves else best.action
        return Chance({found.moves["accept" if name == "ace" else name]: 1}, 0)

    def step_noting_aces(now):
        if now.phase == "roll" and 0 not in now.scores and now.scores["ab".index(side)] < max(now.scores):
            moves = advise(DestinyBattle(*map(show_squad, now.squads), **game.rules), side, scores=now.scores).moves
            accepted[now.squads, now.first] = max(
                (m for m in moves if m.action != "king"), key=lambda m: m.chance
            ).action
        return step(now)

    return Rule(game.start(), step_noting_aces)


@pytest.mark.parametrize(
    ("a", "b", "side", "settings"),
    [
        ("J 5 K", "7 6 A", "a", {}),
        ("6 K A", "J 5 K", "b", {"jack": "any"}),
        ("6 K A", "7 K K", "a", {"first": "b"}),
        ("J 4 6", "J 7 K", "a", {"play_b": "greedy"}),
        ("6 K K", "7 5 K", "b", {"king": "either", "troop": "lowest"}),
        ("J 6 K Q", "7 K A", "a", {"king": "theirs", "queen": "+1", "jack": "troops"}),
    ],
)
def test_following_advice_in_a_battle_gets_the_promised_chance(a, b, side, settings):
    advice = advise(DestinyBattle(a, b, dice="1d4", **settings), side)
    assert solve(following_advice_in_a_battle(advice.game, side)).odds[side] == advice.best.chance


def test_every_swap_has_the_chance_of_the_plain_model():
    advice = advise(DestinyBattle("J 2 K", "J 9 A", dice="1d4"))
    (opening,) = advice.game.step(advice.game.start()).weights
    named = {f"give {move.give}, take {move.take}" if move.give else "pass": move.chance for move in advice.moves}
    assert named == solve(plain(advice.game)).moves(opening)


def test_the_words_and_the_rule_on_equal_choices():
    assert advise(DestinyBattle("J 2 3", "10 5 4")).best.text == "play the Jack: give the 2, take the 10"
    moves = advise(DestinyBattle("7 7 A", "7"), scores=(10, 12)).moves
    assert [(move.action, move.chance, move.best) for move in moves] == [
        ("accept", Fraction(3, 4), True),
        ("ace", Fraction(3, 4), False),
    ]


def test_a_side_with_no_jack_is_told_how_to_ask_about_its_other_powers():
    advice = advise(DestinyBattle("8 5 K", "9 Q A"), "b")
    assert "Jack" not in advice.best.text
    scores = tuple(map(int, advice.tips[-1].removesuffix(".").split("--scores ")[1].split(":")))
    assert "ace" in [move.action for move in advise(advice.game, "b", scores=scores).moves]


def test_squads_with_no_power_have_nothing_to_decide():
    advice = advise(DestinyBattle("8 5", "9 Q"))
    assert (advice.best.text, "nothing to decide" in advice.tips[0]) == ("roll the dice", True)


def test_a_king_on_their_dice_is_worth_spending_only_where_they_can_still_tie():
    tips = advise(DestinyBattle("2 K", "10", king="theirs")).tips
    assert tips[0] == "When behind, spend a King on theirs with a score of 12 to 14."


def test_a_last_king_is_worth_spending_only_where_it_can_still_tie():
    assert advise(DestinyBattle("2 K", "10")).tips[0] == "When behind, spend a King against a score of 12 to 14."


@pytest.mark.parametrize(
    ("game", "keywords", "words"),
    [
        (BloodDice(), {}, "no choices"),
        (DiceWar(0, 3), {}, "over"),
        (DiceWar(), {"passed": True}, "no passing"),
        (DestinyBattle("7 x", "7"), {}, "face up"),
        (DestinyBattle("7", "7"), {"scores": (8, 12)}, "from 9 to 19"),
        (DestinyBattle("7", "7"), {"side": "c"}, "Unknown side"),
    ],
)
def test_a_bad_question_is_refused(game, keywords, words):
    with pytest.raises(InputError, match=words):
        advise(game, **keywords)


def test_a_state_can_be_given_as_it_is_printed(markov, tmp_path):
    (file := tmp_path / "sets.py").write_text(
        "from markov import End\n"
        "class Sets:\n"
        "    def start(self): return frozenset(), frozenset()\n"
        "    def round(self, state, dice): return End(dice.choose('a', sorted(state[0] | state[1])))\n"
    )
    ran = markov("advise", file, "--state", "(frozenset({'a'}), frozenset({'b'}))", "--format", "json")
    assert [move["text"] for move in ran.json["moves"]] == ["a", "b"]


class Rerolls:
    """The first roll is not read after its decision, and the second is."""

    def start(self):
        return 0

    def round(self, state, dice):
        roll = dice.roll(6)
        damage = roll // 2
        if dice.choose("a", ["keep", "again"]) == "again":
            roll = dice.roll(6)
            if dice.choose("a", ["keep", "again"]) == "again":
                roll = dice.roll(2)
            damage = roll // 2
        return End("done", score=damage)


def test_where_finds_the_decisions_of_every_line_and_says_which_is_which():
    advice = advise(Rerolls(), where={"roll": 2})
    best = sorted((move.lines, move.text, move.score) for move in advice.moves if move.best)
    # The last die gives 1/2, and so the second gives (1/2 + 1 + 1 + 2 + 2 + 3) / 6.
    assert [each[1:] for each in best] == [("again", Fraction(19, 12)), ("keep", 1)]
    assert best[1][0][0] - best[0][0][0] == 2
    assert "only the first round" in advice.tips[0]


class TwoDice:
    def start(self):
        return 0

    def die(self, dice):
        face = dice.roll(4)
        return dice.roll(4) if dice.choose("a", ["keep", "again"]) == "again" else face

    def round(self, state, dice):
        return End("a" if self.die(dice) + self.die(dice) >= 6 else "b")


def test_where_tells_decisions_apart_by_results_that_have_no_name():
    best = {move.rolled: move.text for move in advise(TwoDice(), where={"face": 3}).moves if move.best}
    assert best == {(): "keep", (1,): "keep", (2,): "again", (3,): "keep", (4,): "keep"}


class Eleven:
    """Over 11 loses. On standing, A wins if a d12 shows at most its total."""

    def start(self):
        return 0, []

    def round(self, state, dice):
        total, deck = state
        if not deck:
            deck = [1, 2, 3, 4, 5, 6]
            dice.shuffle(deck)
        if dice.choose("a", ["hit", "stand"]) == "stand":
            return End("a" if dice.roll(12) <= total else "b")
        total += deck.pop()
        return End("b") if total > 11 else (total, deck)


def test_a_state_cannot_show_the_order_of_a_shuffled_deck():
    with pytest.raises(InputError, match="--where"):
        advise(Eleven(), state=(8, [5, 4, 1, 3]))
    assert advise(Eleven(), state=(0, [])).moves == advise(Eleven()).moves
    moves = advise(Eleven(), where={"total": 8, "deck": [1, 3, 4, 5]}).moves
    assert {move.text: move.chance for move in moves} == {"stand": Fraction(8, 12), "hit": Fraction(9 + 11, 12 * 4)}


def test_the_goal_from_a_later_state_is_that_of_the_whole_game():
    class Shootout:
        def start(self):
            return "defend"

        def round(self, state, dice):
            if state == "defend":
                return dice.choose("b", ["high", "low"])
            if dice.choose("a", ["wild", "safe"]) == "safe":
                return End("a" if dice.roll(3) == 1 else "draw")
            return End("a" if dice.roll(2) == 1 else "b")

    assert advise(Shootout(), state="high").best.text == "safe"  # it leads by 1/3, and the other by 0


class Item(Enum):
    POTION, BOMB = "potion", "bomb"


@pytest.mark.parametrize("first", [(), (Item.POTION, Item.POTION), frozenset({Item.POTION}), [], {Item.POTION: 1}])
@pytest.mark.parametrize("name", ["BOMB", "bomb"])
def test_a_state_names_the_members_of_an_enum(first, name):
    class Dungeon:
        def start(self):
            return first

        def round(self, pack, dice):
            if Item.BOMB not in pack:
                return {Item.BOMB: 1} if type(pack) is dict else type(pack)([Item.BOMB])
            wins = Item.BOMB in pack if dice.choose("a", ["sneak", "fight"]) == "fight" else dice.roll(2) == 1
            return End("a" if wins else "b")

    assert advise(Dungeon(), state={name: 1} if type(first) is dict else (name,)).best.chance == 1


Square = Enum("Square", "START JAIL")


@dataclass(frozen=True)
class Loot:
    name: str
    cost: int


@pytest.mark.parametrize(
    ("first", "later", "typed"),
    [
        ((Item.POTION,), (Item.BOMB, 2), ("BOMB", 2)),
        ((Item.POTION, None), (Item.BOMB, "bomb"), ("bomb", "bomb")),
        ({"at": None}, {"at": [2, 2]}, {"at": [2, 2]}),
        ((), (Loot("sword", 3),), (("sword", 3),)),
        ({"me": 0, "foe": 0}, {"foe": 1, "me": 3}, {"foe": 1, "me": 3}),
        (((), 0), (frozenset({5}), 1), (frozenset({5}), 1)),
        (Square.START, 1, 1),
        ({"me": 0, "foe": 0}, {"me": 3, "foe": 1}, {"foe": 1, "me": 3}),
        (frozenset(), (2, 2), (2, 2)),
        ((0, [1, 1]), (1, [6, 6]), (1, (6, 6))),
        (deque(maxlen=2), deque([4, 1], maxlen=2), [4, 1]),
        (defaultdict(int, gold=0), defaultdict(int, gold=3), {"gold": 3}),
    ],
)
def test_a_typed_state_is_the_very_one_that_the_game_has(first, later, typed):
    class Game:
        def start(self):
            return first

        def round(self, state, dice):
            if state == first:
                return later
            return End("a" if dice.choose("a", [1, 2]) == 2 and repr(state) == repr(later) else "b")

    assert advise(Game(), state=typed).best.chance == 1


def test_a_state_may_name_its_classes_and_their_fields(markov, tmp_path):
    (file := tmp_path / "phases.py").write_text(
        "from collections import namedtuple\nfrom markov import End\n"
        "Explore, Fight = namedtuple('Explore', 'hp gold'), namedtuple('Fight', 'hp foe')\n"
        "class Phases:\n"
        "    def start(self): return Explore(3, 0)\n"
        "    def round(self, state, dice):\n"
        "        if type(state) is Explore: return Fight(state.hp, dice.roll(2))\n"
        "        return End('a' if dice.choose('a', [state.hp, -state.foe]) >= dice.roll(6) else 'b')\n"
    )
    ran = markov("advise", file, "--state", "Fight(foe=1, hp=2)", "--format", "json")
    assert {move["text"]: move["chance"]["exact"] for move in ran.json["moves"]} == {"2": "1/3", "-1": "0"}


@dataclass
class Foe:
    hp: int


def test_a_typed_state_shares_a_record_as_the_game_does():
    class Ambush:
        def start(self):
            return [foe := Foe(1)], foe

        def round(self, state, dice):
            foes, target = state
            target.hp -= dice.choose("a", ["jab", "wait"]) == "jab" and dice.roll(3) == 1
            return End("b" if foes[0].hp else "a")

    assert advise(Ambush(), state=([Foe(1)], Foe(1))).best.chance == Fraction(1, 3)


@dataclass(eq=False)
class Monster:
    hp: int


def test_a_typed_state_shares_what_only_play_comes_to_share():
    class Hunt:
        def start(self):
            return {"monsters": [Monster(3)], "target": None, "turns": 3}

        def round(self, state, dice):
            state["target"] = target = state["target"] or dice.choice(state["monsters"])
            target.hp -= 1 if dice.choose("a", ["jab", "swing"]) == "jab" else 3 * (dice.roll(2) - 1)
            state["turns"] -= 1
            return End("a") if state["monsters"][0].hp <= 0 else state if state["turns"] else End("b")

    found = advise(Hunt(), state={"monsters": [Monster(2)], "target": Monster(2), "turns": 2})
    assert {move.move: move.chance for move in found.moves} == {"jab": 1, "swing": Fraction(3, 4)}


@dataclass(frozen=True)
class Weapon:
    name: str


SWORD = Weapon("sword")


def test_a_typed_record_is_the_constant_that_the_game_knows_by_identity():
    class Fight:
        def start(self):
            return SWORD, 2

        def round(self, state, dice):
            weapon, turns = state
            need = 4 if dice.choose("a", ["strike", "kick"]) == "kick" else 2 if weapon is SWORD else 6
            return End("a") if dice.roll(6) >= need else (weapon, turns - 1) if turns > 1 else End("b")

    assert advise(Fight(), state=(Weapon("sword"), 1)).best.chance == Fraction(5, 6)


def test_a_typed_deque_in_a_record_keeps_the_length_that_the_game_gives_it():
    @dataclass
    class Rolls:
        last: deque

    class Seven:
        def start(self):
            return Rolls(deque([1, 1], maxlen=2))

        def round(self, state, dice):
            state.last.append(dice.roll(dice.choose("a", [5, 6])))
            return End("a" if sum(state.last) == 7 else "b")

    found = advise(Seven(), state=Rolls(deque([1, 1])))
    assert {move.move: move.chance for move in found.moves} == {5: 0, 6: Fraction(1, 6)}


def test_where_does_not_take_a_field_of_the_state_for_a_variable_that_is_no_longer_read():
    class Board:
        def start(self):
            return {"square": 2, "goal": 4}

        def round(self, state, dice):
            square = state["square"] + dice.roll(2)
            stop = dice.choose("a", [square, square + 1])
            return End("a" if stop == state["goal"] else "b")

    assert {move.move: move.chance for move in advise(Board(), where={"square": 4}).moves} == {4: 1, 5: 0}
    with pytest.raises(InputError, match="No decision has those values"):
        advise(Board(), where={"square": 2})


def test_where_does_not_take_a_callers_variable_for_its_helpers():
    class Beat:
        def start(self):
            return 0

        def turn(self, dice):
            roll = dice.roll(4)
            total = 2 * roll
            return total if dice.choose("a", ["keep", "reroll"]) == "keep" else 2 * dice.roll(4)

        def round(self, state, dice):
            roll = dice.roll(4)
            return End("a" if self.turn(dice) > 2 * roll else "b")

    moves = advise(Beat(), where={"roll": 4}).moves
    assert {move.where["round.roll"]: move.chance for move in moves if move.move == "keep"} == {1: 1, 2: 1, 3: 1, 4: 0}


class Bonus:
    def start(self):
        return 0

    def round(self, state, dice):
        throws = 0
        face = dice.roll(6)
        throws += 1
        is_big = face > 3
        dice.score(face)
        if dice.choose("a", ["stop", "go"]) == "go":
            dice.score(dice.roll([-2, 3 if is_big else 1]))
        return End("done")


def test_where_offers_no_count_that_is_not_kept_up():
    with pytest.raises(InputError, match="No decision has the variable 'throws'"):
        advise(Bonus(), where={"throws": 0})


@pytest.mark.parametrize("where", [{"face": 5}, {"is_big": True}])
def test_where_counts_a_score_from_the_decision_on(where):
    assert advise(Bonus(), where=where).best.score == Fraction(1, 2)


@pytest.mark.parametrize("make", [deque, lambda hero: dict.fromkeys(hero)])
def test_a_typed_state_shares_what_is_in_a_deque_or_a_key(make):
    class Heal:
        def start(self):
            return (hero := Monster(0)), make([hero])

        def round(self, state, dice):
            next(iter(state[1])).hp += dice.choose("a", [0, 1])
            return End("a" if state[0].hp else "b")

    assert advise(Heal(), state=(Monster(0), make([Monster(0)]))).best.chance == 1


def test_a_typed_state_shares_a_frozen_record_that_the_game_knows_by_identity():
    class Hold:
        def start(self):
            return (axe := Weapon("axe")), axe

        def round(self, state, dice):
            return End("a" if dice.choose("a", [0, 1]) and state[0] is state[1] else "b")

    assert advise(Hold(), state=(Weapon("axe"), Weapon("axe"))).best.chance == 1


def test_a_state_with_a_constant_need_not_be_one_that_play_reaches():
    shield = {"name": "shield"}

    class Block:
        def start(self):
            return shield, 1

        def round(self, state, dice):
            need = state[1] if dice.choose("a", [True, False]) and state[0] is shield else 0
            return End("a" if dice.roll(6) <= need else "b")

    assert advise(Block(), state=({"name": "shield"}, 5)).best.chance == Fraction(5, 6)


def test_the_passes_of_a_loop_are_not_shown_as_rolls():
    class Throws:
        def start(self):
            return 0

        def round(self, state, dice):
            for throw in range(1, 4):
                face = dice.roll(6)
                if throw == 3 or dice.choose("a", ["keep", "again"]) == "keep":
                    break
            return End(face)

    again = [move for move in advise(Throws(), where={"face": 4}).moves if move.move == "again"]
    assert {(move.where["passes left"], move.rolled): move.score for move in again} == {
        (1, ()): Fraction(7, 2),
        (2, ()): Fraction(17, 4),
    }


def test_a_fields_name_stays_with_the_first_record_that_has_it():
    class HighCard:
        def start(self):
            return 0

        def round(self, state, dice):
            mine = Monster(dice.roll(3))
            value = mine.hp
            theirs = Monster(dice.roll(3))
            value = value if dice.choose("a", ["keep", "fold"]) == "keep" else 0
            return End("a" if value > theirs.hp else "b")

    moves = advise(HighCard(), where={"hp": 3}).moves
    assert {move.where["theirs.hp"]: move.chance for move in moves if move.move == "keep"} == {1: 1, 2: 1, 3: 0}


def test_where_finds_a_part_of_the_state_in_later_rounds_under_a_helpers_name():
    class Bets:
        def start(self):
            return {"gold": 2}

        @staticmethod
        def ask(purse, dice):
            gold: int = purse["gold"]
            stakes = list(range(gold + 1))
            return dice.choose("a", stakes)

        def round(self, state, dice):
            stake = self.ask(state, dice)
            return End("a") if dice.roll(6) <= stake else {"gold": 1} if state["gold"] == 2 else End("b")

    assert advise(Bets(), where={"gold": 1}).best.chance == Fraction(1, 6)


def test_two_typed_parts_do_not_become_one_of_the_games_own_objects():
    class Brawl:
        def __init__(self):
            self.hero, self.orc = Monster(1), Monster(2)

        def start(self):
            return self.hero, self.orc

        def round(self, state, dice):
            hero, orc = state
            (orc if dice.choose("a", [1, 2]) >= dice.roll(6) else hero).hp -= 1
            return End("b") if not hero.hp else state if orc.hp else End("a")

    assert advise(Brawl(), state=(Monster(1), Monster(1))).best.chance == Fraction(1, 3)


def test_the_passes_that_are_left_of_a_zip_are_counted():
    class Throws:
        def start(self):
            return 0

        def round(self, state, dice):
            for _, (count, sides) in enumerate(zip([1, 1], [6, 6], strict=True)):
                roll = dice.total(count, sides)
                if dice.choose("a", ["keep", "again"]) == "keep":
                    return End("a", score=roll)
            return End("a", score=0)

    assert [advise(Throws(), where={"roll": 3, "passes left": n}).best.score for n in (0, 1)] == [3, Fraction(7, 2)]


def test_a_typed_part_is_a_constant_that_random_play_seldom_meets():
    orc, dragon = Monster(1), Monster(2)

    class Rooms:
        def start(self):
            return 0, orc

        def round(self, state, dice):
            room, foe = state
            if dice.choose("a", [1, 2]) * (2 if foe is dragon else 1) < dice.roll(6):
                return End("b")
            return End("a") if room == 12 else (room + 1, dragon if room == 11 else orc)

    assert advise(Rooms(), state=(12, Monster(2))).best.chance == Fraction(2, 3)


class Pace(Enum):
    WALK, RUN = 1, 2


def test_is_with_a_member_of_an_enum_leaves_a_state_free_to_be_typed():
    class Trade:
        def start(self):
            return SWORD, 1

        def round(self, state, dice):
            luck = state[1] if dice.choose("a", list(Pace)) is Pace.RUN else 0
            return End("a") if dice.roll(6) <= luck else (Weapon("sword"), 0) if state[1] else End("b")

    assert advise(Trade(), state=(Weapon("sword"), 5)).best.chance == Fraction(5, 6)


def test_a_secret_choice_that_is_past_still_sets_the_goal():
    class Bids:
        def start(self):
            return "bid"

        def round(self, state, dice):
            if state == "bid":
                return "attack" if len(set(dice.choose_both("xy", "xy"))) == 1 else End("b")
            if state == "defend":
                return End(dice.choose("b", ["b", "tie"]))
            if dice.choose("a", ["bold", "safe"]) == "safe":
                return End("a" if dice.roll(3) == 1 else "tie")
            return End("a") if dice.roll(2) == 1 else "defend"

    # Safe play leads by 1/3, and bold play wins as often as it loses.
    assert advise(Bids(), state="attack").best.text == "safe"


@dataclass
class Patient:
    hp: int = 3
    day: int = 0

    def __post_init__(self):
        self.most = self.hp


class Ward:
    def start(self):
        return Patient()

    def round(self, patient, dice):
        if not patient.day:
            patient.hp, patient.day = dice.roll(2), 1
            return patient
        return End("a", score=patient.most if dice.choose("a", ["wait", "heal"]) == "heal" else patient.hp)


def test_a_typed_record_has_the_fields_that_its_constructor_gave_it_at_the_start():
    assert advise(Ward(), state=Patient(2, 1)).best.text == "heal"
