"""A log or a text that a game keeps is no part of its position, but for what it reads. Values are derived by hand."""

import random
from fractions import Fraction
from textwrap import indent

import pytest

from markov import End, InputError, solve
from markov.model.rounds.follow import Rounds


@pytest.fixture(autouse=True)
def with_no_second_chance(monkeypatch):
    monkeypatch.setattr(Rounds, "restart_or_refuse", lambda self, fault: pytest.fail(fault))


# It ends at a 1 or a 6, after 3 turns on average.
SOURCE = """
import random
class Story:
    def __init__(self): self.lines, self.text, self.faces = [], "", []
    def tell(self, line): self.lines.append(line); self.text += line + "."
def play():
    story, turns, faces = Story(), 0, [0]
    while True:
        turns += 1
        face = random.randint(1, 6)
{each}
        if face in (1, 6): return {won}, turns
"""


@pytest.fixture
def ask(markov, tmp_path):
    def run(each, won="face == 6"):
        (path := tmp_path / "sim.py").write_text(SOURCE.format(each=indent(each, " " * 8), won=won))
        return markov("odds", f"{path}:play", "--format", "json")

    return run


@pytest.mark.parametrize(
    "each",
    [
        "faces.append(face)",
        "story.tell(f'Turn {turns:3d}: {face}')",
        "story.tell('Turn %d: %s' % (turns, face))",
        "story.tell('Turn %d' % turns)",
        "story.tell('Turn {}'.format(turns + 1))",
        "story.tell('Turn ' + str(turns))",
        "line = f'{turns}'; random.randint(1, 2); story.tell(f'Turn {line}')",
        "rolls = [random.randint(1, 2) for _ in range(20)]; story.tell(f'{rolls}')",
    ],
)
def test_what_is_never_read_is_not_kept(ask, each):
    answer = ask(each).json
    assert (answer["odds"]["a"]["exact"], answer["rounds"]["mean"]["exact"]) == ("1/2", "3")


@pytest.mark.parametrize(
    ("each", "won", "chance"),
    [
        # There is an earlier turn in 2 games of 3, and a quarter of those showed a 2.
        ("faces.append(face)", "faces[-2] == 2", "1/6"),
        ("faces.append(face)", "faces[-2] > 0 and faces[-3] == 2", "1/9"),
        ("if face == 2: story.faces.append(face)", "bool(story.faces)", "1/3"),
        ("story.faces.append(f'a {face}')", "story.faces[-1] == 'a 6'", "1/2"),
        ("faces = [0]; faces.append(0); faces += random.choices([1, 2], k=3)", "faces[-1] > faces[-2]", "1/4"),
    ],
)
def test_the_end_of_a_log_may_be_read(ask, each, won, chance):
    assert ask(each, won).json["odds"]["a"]["exact"] == chance


def last_high_roll():
    rolls, high = [random.randint(1, 3) for _ in range(2)], [0]
    for roll in rolls:
        if roll > 1:
            high.append(roll)
    return high[-1] == 3


def test_the_end_of_a_log_depends_on_the_order_of_a_loop():
    assert solve(last_high_roll).odds["a"] == Fraction(4, 9)  # the second is a 3, or a 1 after a 3


def reads_its_text():
    total = 0
    for _ in range(2):
        total += random.randint(1, 6)
    return "1" in f"{total}"


def test_a_text_that_is_read_is_true():
    assert solve(reads_its_text).odds["a"] == Fraction(6, 36)  # 10, 11 or 12


def test_an_outcome_that_shows_an_endless_count_is_refused():
    class Wait:
        def start(self):
            return 0

        def round(self, turns, dice):
            return End(f"after {turns}") if dice.roll(2) == 1 else turns + 1

    with pytest.raises(InputError, match="`turns` grows"):
        _ = solve(Wait()).odds
