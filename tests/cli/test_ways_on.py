"""A refusal names what to change, and recommends no task that would refuse in turn."""

import re

import pytest

from markov import LimitError, Solution

GROWING = """
from markov import End

class Growing:
    def start(self):
        return 0

    def round(self, state, dice):
        total = {first}
        while dice.roll(6) == 6:
            total += 1
        return End(total)
"""


@pytest.mark.slow
def test_simulate_is_recommended_only_where_it_is_admitted(markov, tmp_path):
    assert "simulate" not in markov("odds", "war", 10**7, 10**7).err
    games = re.search(r"`simulate` and --games (\d+)", markov("odds", "blood", 120, 120).err)[1]
    assert int(games) < 10_000
    for first, has_a_choice in ("0", False), ("dice.choose('a', [0, 1])", True):
        (file := tmp_path / "growing.py").write_text(GROWING.format(first=first))
        way_on = "`simulate` and --play random." if has_a_choice else "`simulate`."
        assert way_on in markov("odds", file).err
        assert markov("simulate", file, "--games", 5, *["--play", "random"] * has_a_choice).status == 0


def test_need_does_not_send_a_file_to_rank(markov, tmp_path):
    markov("new", "destiny", tmp_path / "mine.py")
    assert re.findall(r"`(\w+)`", markov("need", tmp_path / "mine.py", "7").err) == ["table"]


@pytest.mark.parametrize("limit", [1_000_000, 10_000_000])
def test_a_refusal_names_the_setting(markov, monkeypatch, limit):
    monkeypatch.setattr("markov.engine.chain.MAX_STATES", 1000)
    ran = markov("odds", "war", "--rule", f"limit={limit}")
    assert (ran.status, ran.err.count("`limit`")) == (3, 1)


@pytest.mark.slow
def test_a_score_too_large_for_an_estimate(markov, tmp_path):
    (tmp_path / "large.py").write_text(GROWING.format(first="dice.score(10**400) or 0").replace("End(total)", "End(0)"))
    ran = markov("simulate", tmp_path / "large.py", "--games", 5)
    assert (ran.status, "too large for an estimate" in ran.err) == (2, True)


def test_rules_explains_each_setting_once(markov):
    assert markov("rules", "war").out.count("ties=") == 1
    assert "with an 8 and" in markov("advise", "destiny", "8", "9", "--scores", "1:15").err


def test_huge_and_tiny_numbers_are_never_our_fault(markov, tmp_path):
    choice = "dice.score(10**400 * dice.choose('a', [1, 2])) or 0"
    (tmp_path / "large.py").write_text(GROWING.format(first=choice).replace("== 6", "== 7"))
    assert "Best for A: 2" in markov("advise", tmp_path / "large.py").out
    assert markov("check", "war", "--counts", "a=5,b=5", "--detect", "1e-200").status == 2
    assert "simulate" not in markov("length", "war", 2, 3, "--at", 10**30).err


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("formula blood 0 84", 0),
        ("formula blood 0 100000", 0),
        ("odds long.py", 3),
        (f"survivors blood 0 {10**400} --plot left.png", 3),
        (f"check blood 1 1 --counts a=5,b=5 --rule faces=1:0:0:{10**400}", 1),
        ("need war 10 --chance 1e-\u0669\u0669\u0669\u0669\u0669\u0669\u0669\u0669", 2),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_very_long_number_is_answered_or_refused(markov, tmp_path, monkeypatch, command, status):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "long.py").write_text(GROWING.format(first="10**5000").replace("== 6", "== 7"))
    assert markov(*command.split()).status == status


def test_two_deck_sizes_are_pointed_to_campaign(markov):
    assert "campaign --cards 30,22" in markov("odds", "destiny", 30, 22).err


def test_a_percentile_that_is_past_a_limit_is_not_called_never(markov, monkeypatch):
    percentile = Solution.percentile

    def only_the_first(self, percent):
        if percent > 5:
            raise LimitError("That is too much.")
        return percentile(self, percent)

    monkeypatch.setattr(Solution, "percentile", only_the_first)
    assert re.search(r"by round +1( +\?){5}", markov("length", "war", 1, 1).out)
