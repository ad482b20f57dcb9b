"""Runs us and the peers side by side, and prints the figures as Markdown. It fails if any fractions differ.

    python tests/benchmarks/run.py [WORD]...

With words, only the cases that have one of them in their name are run.
"""

import compileall
import json
import platform
import shlex
import sys
import tempfile
from functools import cache
from pathlib import Path

from measure import best, once

import markov
import markov_cli

PEERS = Path(__file__).parent / "peers"
COMMAND = Path(sys.executable).with_name("markov")
EQUAL, PLUS_ONE = "4d4+4d6+4d8 4d4+4d6+4d8", "8d4+8d6+8d8 8d4+8d6+8d8+d12"

# The peers' model; our command, or None for the same model as a user's game; and how many times faster we must be.
RACES = [
    ("blood 12 12", "odds blood 12 12", None),
    ("blood 20 20", "odds blood 20 20", None),
    ("blood 30 30", "odds blood 30 30", 10),
    ("blood 30 29", "odds blood 30 29", None),
    ("blood 40 40", "odds blood 40 40", 15),
    ("war 1000 1000", "odds war 1000 1000", None),
    ("war 10000 10000", "odds war 10000 10000", None),
    ("war 100000 100000", "odds war 100000 100000", 2),
    (f"mixed {PLUS_ONE}", f"odds war {PLUS_ONE}", 1),
    (f"random {EQUAL}", f"odds war {EQUAL} --rule pick=random", 1),
    ("risk 40 40", None, 1),
]
# Our command, and the most that it may take: so many seconds, or so many times a yardstick.
TASKS = [
    ("odds war", 2, "start-up"),
    ("odds blood", 2, "start-up"),
    ("odds destiny '10 Q K' '9 8 A'", 2, "start-up"),
    ("table destiny all all --format csv", 1, "the peer on blood 30 30"),
    ("rank", 2, "the peer on blood 30 30"),
    ("odds destiny '? ? ?' '? ? ?'", 2, "the peer on blood 30 30"),
    ("table blood 1..20 1..20 --format csv", 3, "odds blood 20 20"),
    ("length war 100 100", 5, None),
    ("length blood 20 20", 5, None),
    ("reign '10 Q K'", 30, None),
    ("formula blood 3 3", 10, None),
    ("formula war 10 10", 10, None),
    ("check blood 6 6 5M-games.csv", 30, None),
    ("check blood 6 6 5M-games.jsonl", 30, None),
    ("campaign --seed 1", 60, None),
    ("odds blood 60 60", 240, None),
]


def fractions(output):
    answer = json.loads(output)
    if "odds" in answer:
        answer = {key: value["exact"] for key, value in (answer["odds"] | answer["rounds"]).items()}
    return {key: answer[key].removesuffix("/1") for key in ("a", "b", "draw", "mean")}


@cache
def peer_runs(model):
    """A peer is stopped once it has taken ten seconds and half as long again as the fastest."""
    runs = {}
    for peer in "sympy", "storm", "icepool":
        patience = max(1.5 * min((run.seconds for run in runs.values()), default=400), 10)
        runs[peer] = best([sys.executable, PEERS / f"{peer}_peer.py", *model.split()], patience)
    return runs


def fastest_peer(model):
    return min(run.seconds for run in peer_runs(model).values() if run.output)


def ours(arguments):
    return best([COMMAND, *shlex.split(arguments)])


def race(model, arguments, target):
    us = (
        ours(f"{arguments} --format json")
        if arguments
        else best([sys.executable, PEERS / "own_game.py", *model.split()])
    )
    for peer, run in peer_runs(model).items():
        if run.output and fractions(run.output) != fractions(us.output):
            sys.exit(f"Our fractions differ from {peer}'s on {model}")
    ratio = fastest_peer(model) / us.seconds
    verdict = f"{target}x" + " MISSED" * (ratio < target) if target else ""
    return [
        f"`{arguments}`" if arguments else f"a user's game: {model}",
        us,
        *peer_runs(model).values(),
        f"{ratio:.1f}x",
        verdict,
    ]


def write_log(path):
    """Five million games of Blood Dice, drawn from the exact distribution."""
    import numpy as np

    solution = markov.solve(markov.BloodDice(6, 6))
    cells = {(end, n): float(chance) for n in range(1, 200) for end, chance in solution.at(n).exactly.items()}
    line = "{},{},{}\n" if path.suffix == ".csv" else '{{"game": {}, "winner": "{}", "rounds": {}}}\n'
    games, chances, rng = list(cells), np.array(list(cells.values())), np.random.default_rng(1)
    with path.open("w") as log:
        log.write("game,winner,rounds\n" * (path.suffix == ".csv"))
        for first in range(0, 5_000_000, 10_000):
            drawn = rng.choice(len(games), 10_000, p=chances / chances.sum()).tolist()
            log.writelines(line.format(first + i, *games[cell]) for i, cell in enumerate(drawn))


def task(arguments, most, yardstick):
    with tempfile.TemporaryDirectory() as folder:
        if arguments.startswith("check"):
            start, name = arguments.rsplit(" ", 1)
            write_log(Path(folder, name))
            us = ours(f"{start} {shlex.quote(str(Path(folder, name)))}")
        else:
            us = ours(arguments)
    if yardstick is None:
        return [f"`{arguments}`", us, "", f"{most} s" + " MISSED" * (us.seconds > most)]
    unit = {
        "start-up": lambda: best([sys.executable, "-c", "import typer, gmpy2"]).seconds,
        "the peer on blood 30 30": lambda: fastest_peer("blood 30 30"),
        "odds blood 20 20": lambda: ours("odds blood 20 20").seconds,
    }[yardstick]()
    return [
        f"`{arguments}`",
        us,
        f"{us.seconds / unit:.2f}x {yardstick}",
        f"{most}x" + " MISSED" * (us.seconds > most * unit),
    ]


def print_table(header, measure, cases):
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for case in cases:
        if any(word in str(case[:2]) for word in sys.argv[1:] or [""]):
            print(f"| {' | '.join(map(str, measure(*case)))} |", flush=True)


def main():
    for package in markov, markov_cli:  # as an install does
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    print(once([COMMAND, "--version"]).output.strip(), "on Python", platform.python_version(), platform.machine())
    print_table(["case", "markov", "SymPy + FLINT", "Storm", "Icepool", "speed-up", "target"], race, RACES)
    print_table(["command", "time, memory", "ratio", "target"], task, TASKS)


if __name__ == "__main__":
    main()
