"""Games and second methods that several test modules use."""

import os
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import sympy
from hypothesis import strategies as st

from markov import Chance, Choice, End

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"


def sample(count):
    """How many random cases to try: a quarter, unless MARKOV_THOROUGH is set."""
    return count if os.environ.get("MARKOV_THOROUGH") else -(-count // 4)


class Listed:
    """A game given as a mapping from each state to its step. It starts in the first."""

    def __init__(self, steps):
        self.steps = steps

    def start(self):
        return next(iter(self.steps))

    def step(self, state):
        return self.steps[state]

    def __repr__(self):
        return f"Listed({self.steps})"


class Rule:
    def __init__(self, start, step):
        self.start, self.step = lambda: start, step


def plain(game):
    """Just the game's two methods, so that the engine takes no shortcut."""
    return Rule(game.start(), game.step)


def small_games(sides="", most_states=6):
    return st.one_of([_games_of(count, sides) for count in range(1, most_states + 1)])


def _games_of(count, sides):
    ends = {"A": End("a"), "B": End("b"), "D": End("draw")}
    states = st.sampled_from([*range(count), *range(count), *ends])
    steps = st.builds(Chance, st.dictionaries(states, st.integers(1, 4), min_size=1, max_size=3), st.integers(0, 2))
    if sides:
        moves = st.lists(states, min_size=1, max_size=3).map(lambda targets: dict(enumerate(targets)))
        steps |= st.builds(Choice, st.sampled_from(sides), moves)
    return st.tuples(*[steps] * count).map(lambda each: Listed(dict(enumerate(each)) | ends))


@st.composite
def scored_games(draw):
    """They end however they are played: every chance step may end the game, and every move leads on."""
    count = draw(st.integers(1, 5))
    scores = st.integers(-3, 3) | st.fractions(-2, 2, max_denominator=3)
    steps = {}
    for state in range(count):
        if draw(st.booleans()):
            moves = draw(st.lists(st.sampled_from([*range(state + 1, count), "A", "B"]), min_size=1, max_size=3))
            steps[state] = Choice(draw(st.sampled_from("ab")), dict(enumerate(moves)))
        else:
            weights = draw(st.dictionaries(st.integers(0, count - 1), st.integers(1, 9), max_size=3))
            steps[state] = Chance(weights | {draw(st.sampled_from("AB")): 1}, score=draw(st.none() | scores))
    return Listed(steps | {"A": End("a", draw(scores)), "B": End("b", draw(scores))})


def chances(step):
    total = sum(step.weights.values())
    return {target: Fraction(int(weight), int(total)) for target, weight in step.weights.items()}


def reachable(steps, start):
    found, waiting = {start}, [start]
    while waiting:
        step = steps[waiting.pop()]
        targets = step.weights if isinstance(step, Chance) else step.moves.values() if isinstance(step, Choice) else ()
        waiting += set(targets) - found
        found |= set(targets)
    return found


def dense_values(steps, at_end, gain=lambda state: 0):
    """Each state's expected value, by SymPy's dense solve. It is 0 where play cannot end."""
    live = [
        s for s in steps if isinstance(steps[s], Chance) and any(isinstance(steps[t], End) for t in reachable(steps, s))
    ]
    values = {s: Fraction(at_end(step.outcome) if isinstance(step, End) else 0) for s, step in steps.items()}
    if live:
        rows = [chances(steps[s]) for s in live]
        matrix = sympy.eye(len(live)) - sympy.Matrix([[row.get(t, 0) for t in live] for row in rows])
        right = sympy.Matrix(
            [gain(s) + sum(p * values[t] for t, p in row.items()) for s, row in zip(live, rows, strict=True)]
        )
        values |= {s: Fraction(int(v.p), int(v.q)) for s, v in zip(live, matrix.LUsolve(right), strict=True)}
    return values


def rounds_by_hand(game, rounds):
    """The chance of each state after each round, for a game whose every step takes one."""
    standing = {game.start(): Fraction(1)}
    for _ in range(rounds + 1):
        yield standing
        following = defaultdict(Fraction)
        for state, chance in standing.items():
            step = game.step(state)
            for target, share in ({state: 1} if isinstance(step, End) else chances(step)).items():
                following[target] += chance * share
        standing = following
