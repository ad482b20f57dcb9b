"""How many games `check` needs to catch, and to name, bugs that are planted in simulators.

Run it from the project's root: python tests/benchmarks/planted.py. It prints a table.
"""

import random
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from simulators import blood, destiny, results, trace, war

from markov import BloodDice, DestinyBattle, DiceWar, check

SIZES = (10, 30, 100, 300, 1000, 3000, 10_000, 30_000)
SEEDS, MOST_MISSES = 5, 1
SQUADS = "10 7 K", "9 Q A"
GAMES = {
    war: ("War", (5, 5), DiceWar(5, 5)),
    blood: ("Blood", (6, 6), BloodDice(6, 6)),
    destiny: ("Destiny", SQUADS, DestinyBattle(*SQUADS, play="simple")),
}
BUGS = [  # with the causes that should be named, if any should
    (war, "a die of seven sides", {"die": range(1, 8)}, "die-one-more"),
    (war, "a die of five sides", {"die": range(1, 6)}, "die-one-fewer"),
    (war, "ties go to A", {"ties_to": 1}, "ties-to-a"),
    (war, "a beaten die is not captured", {"captures": False}, "beaten=removed"),
    (war, "it stops at one die", {"stop_at": 1}, ""),
    (war, "B's die has two sixes", {"die_b": [1, 2, 3, 4, 5, 6, 6]}, ""),
    (blood, "runes are rolled again only once", {"rerolls": 1}, "runes=once"),
    (blood, "runes are not rolled again", {"rerolls": 0}, "runes-kept"),
    (blood, "the sixth face is blank", {"die": "HSSR--"}, "sixth=blank"),
    (blood, "one loss a round", {"cap": 1}, "cap=1"),
    (blood, "A strikes first", {"a_first": True}, "draws-to-a"),
    (blood, "shields block their own hits", {"own_blocks": True}, "own-blocks"),
    (blood, "the whole hand is always tossed", {"full_hand": True}, "full-hand"),
    (destiny, "the King is never spent", {"kept": "K"}, "king-reused"),
    (destiny, "the Ace is never spent", {"kept": "A"}, "ace-reused"),
    (destiny, "the Queen does nothing", {"ignored": "Q"}, "queen=off"),
    (destiny, "the lowest troop fights", {"front": min}, "troop=lowest"),
    (destiny, "ties go to A", {"ties_to": 1}, "ties-to-a"),
    (destiny, "King and Ace do nothing", {"ignored": "KA"}, "king=off ace=off"),
]
blames = Counter()


class Bug:
    def __init__(self, simulator, bugs, causes):
        _, self.sides, self.game = GAMES[simulator]
        self.simulator, self.bugs, self.causes = simulator, bugs, set(causes.split())
        self.runs = [(random.Random(seed), []) for seed in range(SEEDS)]

    def logs(self, form, size):
        for rng, games in self.runs:
            games += [list(self.simulator(rng, *self.sides, **self.bugs)) for _ in range(size - len(games))]
            yield form(games[:size])

    def is_caught(self, log):
        return check(self.game, log, diagnose=False).verdict == "inconsistent"

    def is_named(self, log):
        """With no rival that more games would rule out."""
        report = check(self.game, log)
        named = [set(each.causes) for each in report.explanations]
        is_sure = bool(named) and not any("too small" in advice for advice in report.advice)
        if report.verdict == "inconsistent":
            blames["right" if self.causes in named else "wrong" if is_sure else "unsure" if named else "none"] += 1
        return is_sure and self.causes in named

    def fewest(self, form, succeeds, least):
        for size in (size for size in SIZES if size >= least):
            misses = 0
            if all((misses := misses + (not succeeds(log))) <= MOST_MISSES for log in self.logs(form, size)):
                return size
        return None

    def cells(self, form):
        caught = self.fewest(form, self.is_caught, 0)
        if caught and not self.causes:  # it is only seen whether something else is blamed
            for log in self.logs(form, caught):
                self.is_named(log)
        named = self.fewest(form, self.is_named, caught) if caught and self.causes else None
        shown = [f"{size:,}" if size else f"over {SIZES[-1]:,}" for size in (caught, named)]
        return shown if self.causes else [shown[0], "no name"]


if __name__ == "__main__":
    print("| game | bug | results: caught | named | trace: caught | named |\n|---|---|--:|--:|--:|--:|")
    for simulator, text, bugs, causes in BUGS:
        bug = Bug(simulator, bugs, causes)
        print("|", " | ".join([GAMES[simulator][0], text, *bug.cells(results), *bug.cells(trace)]), "|", flush=True)
    print(f"\nWhat the {blames.total()} failed logs were blamed on: {dict(blames)}")
