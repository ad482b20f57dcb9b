"""A pass covers something."""

from markov import DiceWar, End, check


class Walk:
    def start(self):
        return 0

    def round(self, state, dice):
        return End("a") if state > 3 else state + dice.roll(2)


def test_a_game_in_which_nothing_is_left_to_luck_passes(markov):
    assert markov("check", "destiny", 9, "K", "--counts", "a=1000,b=0").status == 0


def test_a_log_that_could_not_have_failed_is_inconclusive():
    few, certain = check(DiceWar(3, 3), ["a", "b", "a"]), check(Walk(), ["a"] * 5000)
    assert few.verdict == certain.verdict == "inconclusive"
    assert "games would reveal" in few.advice[0]
    assert "length" in certain.advice[0]


def test_the_games_that_it_asks_for_are_enough():
    report = check(DiceWar(3, 3), {"a": 50, "b": 50}, detect="2%")
    games = int(report.advice[0].split()[1].replace(",", ""))
    assert check(DiceWar(3, 3), {"a": games // 2, "b": games // 2}, detect="2%").verdict == "consistent"


def test_games_from_other_sides_are_named_and_fail_a_strict_check():
    log = {(2, 2, "a"): 50, (2, 2, "b"): 50, (1, 3, "a"): 25, (1, 3, "b"): 75}
    lenient, strict = (check(DiceWar(2, 2), log, strict=each) for each in (False, True))
    assert (lenient.verdict, strict.verdict) == ("consistent", "inconsistent")
    assert "100 games start from other sides" in lenient.headline().split(". ")[0]


def test_unfinished_games_keep_a_strict_check_from_passing():
    after = [(3, 1), (1, 3)] * 5 + [(2, 2)] * 2
    trace = [row for game, held in enumerate(after) for row in ((game, 0, 2, 2), (game, 1, *held))]
    assert check(DiceWar(2, 2), trace).verdict == "consistent"
    assert check(DiceWar(2, 2), trace, strict=True).verdict == "inconclusive"
    assert check(DiceWar(2, 2), trace, strict=True, max_rounds=1).verdict == "consistent"
