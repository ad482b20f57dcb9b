from contextlib import suppress
from itertools import count

import pytest

import markov
from markov import BloodDice, Chance, DestinyBattle, DiceWar, End, InputError, LimitError, limits, solve
from markov.engine import chain
from support import Rule


def test_a_game_with_no_end_of_states_meets_the_limit(monkeypatch):
    monkeypatch.setattr(chain, "MAX_STATES", 5_000)
    with pytest.raises(LimitError, match=r"5,000 states.*no_limit"):
        _ = solve(Rule(0, lambda n: Chance({n + 1: 1}))).odds
    assert solve(Rule(0, lambda n: Chance({n + 1: 1}) if n < 9_000 else End("a")), no_limit=True).mean == 9_000


@pytest.fixture
def slow_machine(monkeypatch):
    """One on which each look at the clock finds a second gone."""
    clock = count(1.0)
    monkeypatch.setattr(limits, "perf_counter", lambda: next(clock))
    monkeypatch.setattr(limits, "process_time", lambda: next(clock))


def counting_to(last):
    return Rule(0, lambda n: Chance({n + 1: 1}) if n < last else End("a"))


@pytest.mark.usefixtures("slow_machine")
def test_states_that_swell_meet_the_limit_on_memory(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY", 10**7)
    with pytest.raises(LimitError, match="GiB"):
        _ = solve(Rule("x", lambda text: Chance({text * 2: 1}))).odds


@pytest.mark.usefixtures("slow_machine")
def test_work_is_stopped_when_its_time_is_up_unless_there_is_no_limit():
    with pytest.raises(LimitError, match="4 minutes"):
        _ = solve(counting_to(500)).odds
    assert solve(counting_to(500), no_limit=True).mean == 500


@pytest.mark.usefixtures("slow_machine")
@pytest.mark.parametrize(
    "task",
    [
        lambda: solve(DestinyBattle("J K 7", "? ? 8")).odds,
        lambda: markov.table(DiceWar, "1..200", "same"),
        lambda: markov.simulate(DiceWar(1, 1), 100_000),
        lambda: markov.campaign(games=500, play="simple"),
        lambda: markov.formula(DiceWar(100, 100)),
        lambda: markov.reign("7 K"),
        lambda: solve(DiceWar(3, 3)).at(500),
    ],
)
def test_every_kind_of_work_looks_at_the_clock(task):
    with pytest.raises(LimitError, match="4 minutes"):
        task()


@pytest.mark.usefixtures("slow_machine")
def test_slow_fractions_are_offered_bounds_or_turn_to_them(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", 10**6)
    assert isinstance(solve(BloodDice(20, 2), bounds="auto").odds["a"], markov.Bounds)
    monkeypatch.setattr(limits, "MAX_SECONDS", 240)
    with pytest.raises(LimitError, match="--bounds"):
        solve(DiceWar(3, 3)).at(500)


@pytest.mark.usefixtures("slow_machine")
def test_a_games_own_except_does_not_swallow_a_limit():
    def step(n):
        with suppress(Exception):
            limits.tick()
            return Chance({n + 1: 1})
        return End("b")

    with pytest.raises(LimitError):
        _ = solve(Rule(0, step)).odds


@pytest.mark.usefixtures("slow_machine")
def test_percentiles_and_a_search_have_limits_of_their_own(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", 10**4)
    found = markov.length(DiceWar(20, 20))
    assert (found.mean, found.percentiles[99], "60 seconds" in found.notes[0]) == (480, None, True)
    with pytest.raises(LimitError, match="the search has met its limit"):
        markov.need(DiceWar, 1000)


def test_no_limit_lifts_a_size(monkeypatch):
    monkeypatch.setattr("markov.games.war.shortcuts._MOST_STATES", 1)
    with pytest.raises(LimitError):
        solve(DiceWar())
    assert solve(DiceWar(), no_limit=True).mean == 120


@pytest.mark.parametrize(
    "task",
    [
        lambda: DiceWar("9" * 4001, 1),
        lambda: markov.table(DiceWar, "1..100001", 1),
        lambda: markov.campaign(53),
        lambda: markov.check(DiceWar(), {"a": 1}, alpha=1e-31),
        lambda: markov.formula(BloodDice(5, 5)),
        lambda: markov.simulate(DiceWar(), 10**9),
        lambda: markov.export(BloodDice(70, 70), "dot"),
        lambda: solve(DiceWar()).at(10**9),
    ],
)
def test_what_is_past_a_fixed_limit_or_plainly_too_large_is_refused(task):
    with pytest.raises((LimitError, InputError)):
        task()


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
        DestinyBattle("J Q K x x", "J Q K x x"),
    ],
    ids=repr,
)
def test_the_promised_cases_are_within_the_limits(game):
    assert isinstance(solve(game), markov.Solution)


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


def test_a_refusal_names_bounds_only_where_they_would_help():
    lopsided = BloodDice(5000, 3)
    for task in lambda: solve(lopsided), lambda: markov.table(BloodDice, 5000, 3):
        with pytest.raises(LimitError, match="--bounds"):
            task()
    solve(lopsided, bounds=True)
    with pytest.raises(LimitError) as refusal:
        solve(BloodDice(5000, 5000))
    assert "--bounds" not in str(refusal.value)
