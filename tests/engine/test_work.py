from importlib import import_module
from itertools import count

import pytest

import markov
from markov import BloodDice, Chance, DestinyBattle, DiceWar, End, LimitError, solve, work
from markov.engine import chain
from markov.engine.exact import factors
from markov.engine.shortcuts import shortcuts_for
from markov.model.model import adapt
from support import Rule


def odds_cost(game):
    return shortcuts_for(adapt(game)).cost([game.sides], game.settings, 1)


def test_a_game_with_no_end_of_states_meets_the_limit(monkeypatch):
    monkeypatch.setattr(chain, "MAX_STATES", 5_000)
    with pytest.raises(LimitError, match=r"5,000 states.*no_limit"):
        _ = solve(Rule(0, lambda n: Chance({n + 1: 1}))).odds
    assert solve(Rule(0, lambda n: Chance({n + 1: 1}) if n < 9_000 else End("a")), no_limit=True).mean == 9_000


def test_states_that_swell_meet_the_limit(monkeypatch):
    monkeypatch.setattr(chain, "MAX_MEMORY", 10**7)
    with pytest.raises(LimitError, match="GiB"):
        _ = solve(Rule("x", lambda text: Chance({text * 2: 1}))).odds


def test_work_that_could_not_be_judged_is_given_up_in_the_end(monkeypatch):
    monkeypatch.setattr(work, "GIVE_UP_SECONDS", -1)
    with pytest.raises(LimitError, match="minutes"):
        _ = solve(Rule(0, End)).odds


def test_no_limit_lifts_an_estimate(monkeypatch):
    monkeypatch.setattr(work, "MAX_MEMORY", 1)
    with pytest.raises(LimitError):
        solve(DiceWar())
    assert solve(DiceWar(), no_limit=True).mean == 120


@pytest.mark.parametrize(
    "game",
    [
        DiceWar(100_000, 100_000),
        DiceWar("8d4+8d6+8d8", "8d4+8d6+8d8+d12"),
        *(
            DiceWar("4d4+4d6+4d8", "4d4+4d6+4d8", pick_a=a, pick_b=b)
            for a in ("largest", "smallest", "random", "optimal")
            for b in ("largest", "smallest", "random")
        ),
        BloodDice(60, 60),
        BloodDice(60, 60, sixth="blank"),
        DestinyBattle("J J K", "J K 7", dice="4d12", jack="any"),
        DestinyBattle("? ? ?", "? ? ?"),
    ],
    ids=repr,
)
def test_the_promised_cases_are_within_the_limits(game):
    assert work.Work().allows(odds_cost(game))


@pytest.mark.parametrize(
    "task",
    [
        lambda **more: solve(BloodDice(), **more).odds,
        lambda **more: solve(DiceWar("2d4+2d8", 3, pick_a="optimal"), **more).odds,
        lambda **more: solve(DestinyBattle("K x", "? 7"), **more).odds,
        lambda **more: markov.length(DiceWar(), 30, **more),
        lambda **more: markov.survivors(BloodDice(), 3, **more),
        lambda **more: markov.table(DiceWar, "1..4", "1..4", show="all,median", **more),
        lambda **more: markov.need(BloodDice, 3, **more),
        lambda **more: markov.reign("7", "8 K", "9", **more),
        lambda **more: markov.advise(DestinyBattle("J 2", "9 K"), **more),
        lambda **more: markov.formula(BloodDice(1, 2), **more),
        lambda **more: markov.export(BloodDice(), "csv", **more),
        lambda **more: markov.simulate(BloodDice(), 100, **more),
        lambda **more: markov.campaign(games=3, play="simple", **more),
        lambda **more: markov.check(BloodDice(2, 2), [("a", 1)] * 100, **more),
    ],
)
def test_progress_rises_to_its_total_and_nothing_is_printed(task, capsys):
    calls = []
    task(progress=lambda done, total: calls.append((done, total)))
    assert calls == sorted(calls)
    assert calls[-1][0] == calls[-1][1]
    assert capsys.readouterr() == ("", "")


def three_kinds(n, **settings):
    return DiceWar(*[f"{n}d4+{n}d6+{n}d8"] * 2, **settings)


@pytest.mark.parametrize(
    ("admitted", "refused"),
    [
        (DiceWar(2_000_000, 2_000_000), DiceWar(4_000_000, 4_000_000)),
        (three_kinds(50), three_kinds(100)),
        (three_kinds(15, pick_a="optimal"), three_kinds(50, pick_a="optimal")),
        (three_kinds(15, pick="random"), three_kinds(40, pick="random")),
        (DiceWar("10000d6", "d20", pick="random"), DiceWar("1000000d6", "d20", pick="random")),
        (BloodDice(80, 80), BloodDice(110, 110)),
        (DestinyBattle("J K K", "J Q 7", dice="20d20"), DestinyBattle("7", "7", dice="900d1000")),
        (DestinyBattle("????", "???"), DestinyBattle("????", "????")),
        (DestinyBattle("J Q K x x", "J Q K x x"), DestinyBattle("? ? ? ? K", "? ? ? ? K")),
    ],
    ids=repr,
)
def test_what_is_refused_at_once_is_as_the_manual_says(admitted, refused):
    solve(admitted)
    with pytest.raises(LimitError):
        solve(refused)


def test_a_refusal_names_bounds_only_where_they_would_help(monkeypatch):
    monkeypatch.setattr(import_module("markov.analysis.need"), "SECONDS", 1)
    lopsided = BloodDice(5000, 3)
    for task in lambda: solve(lopsided), lambda: markov.table(BloodDice, 5000, 3), lambda: markov.need(BloodDice, 75):
        with pytest.raises(LimitError, match="--bounds"):
            task()
    solve(lopsided, bounds=True)
    with pytest.raises(LimitError) as refusal:
        solve(BloodDice(5000, 5000))
    assert "--bounds" not in str(refusal.value)


@pytest.fixture
def slow_machine(monkeypatch):
    """One on which each look at the clock finds a second gone."""
    clock = count(1.0)
    monkeypatch.setattr(work, "perf_counter", lambda: next(clock))
    monkeypatch.setattr(work, "process_time", lambda: next(clock))
    monkeypatch.setattr(work, "GIVE_UP_SECONDS", 10**9)


@pytest.mark.usefixtures("slow_machine")
def test_work_that_was_admitted_is_refused_by_its_pace():
    solution = solve(BloodDice(150, 2))
    with pytest.raises(LimitError, match=r"exact fractions would take.*--bounds"):
        _ = solution.odds


@pytest.mark.usefixtures("slow_machine")
def test_a_table_is_refused_by_its_pace():
    with pytest.raises(LimitError, match="This table would take"):
        markov.table(DiceWar, "1..200", "same")


def test_a_tangle_is_judged_before_it_is_factorised(monkeypatch):
    def step(place):
        near = [(*place[:i], place[i] + by, *place[i + 1 :]) for i in range(3) for by in (-1, 1)]
        return End("a") if 0 in place or 15 in place else Chance(dict.fromkeys(near, 1))

    monkeypatch.setattr(factors, "_FIRST_TRIAL", 100)
    monkeypatch.setattr(factors, "_EACH_PRODUCT", 1e-3)
    with pytest.raises(LimitError, match=r"tangled.*--bounds"):
        _ = solve(Rule((7, 7, 7), step)).odds
