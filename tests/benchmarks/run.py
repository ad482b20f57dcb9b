"""Measures us beside the peers, and prints the tables of the docs."""

import argparse
import compileall
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import cases
from measure import Clock
from page_latency import page_latency
from tables import HERE, PEERS, Bench

ROOT = HERE.parent.parent

# By name: the header, what makes a row, and the cases.
PUBLISHED = {
    "peers": (["case", "markov", *PEERS, "speed-up"], Bench.race, cases.RACES),
    "tangles": (["case", "markov", "Storm", "speed-up"], Bench.tangle, cases.TANGLES),
    "rounds": (["case", "markov", "simulation", "speed-up"], Bench.rounds, cases.ROUNDS),
    "tasks": (["task", "markov"], Bench.alone, cases.TASKS),
    "page": (["change", "median", "worst"], page_latency, cases.PAGE),
}
TABLES = PUBLISHED | {
    "limits": (["large case", "markov"], Bench.alone, cases.LIMITS),
}
USUAL = list(TABLES)[:-1]


def options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words", nargs="*", help=f"tables ({', '.join(TABLES)}; by default all but the last), or parts of cases' names"
    )
    parser.add_argument("--cpu", action="store_true", help="take processor time, for a machine that is busy")
    parser.add_argument("--write", action="store_true", help="put each published table into docs/benchmarks.md")
    return parser.parse_args()


def set_out_games(folder):
    shutil.copytree(HERE / "games", folder, dirs_exist_ok=True)
    for kind in "plain", "first", "simulators":
        shutil.copytree(HERE / kind, Path(folder, kind))
    markov = Path(sys.executable).with_name("markov")
    for game in "blood", "pig", "risk", "threes":
        subprocess.run([markov, "new", game], cwd=folder, check=True, capture_output=True)


def row(cells):
    line = f"| {' | '.join(map(str, cells))} |"
    print(line, flush=True)
    return line


def write(lines):
    """Replace the table that has the same header."""
    path = ROOT / "docs" / "benchmarks.md"
    before, header, rest = path.read_text().partition(lines[0])
    assert header, f"{path} has no table with the header {lines[0]}"
    _, gap, after = rest.partition("\n\n")
    path.write_text(before + "\n".join(lines) + (gap or "\n") + after)


def main():
    given = options()
    sys.set_int_max_str_digits(0)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for package in "markov", "markov_cli":  # as an install does
        compileall.compile_dir(find_spec(package).submodule_search_locations[0], quiet=1)
    words = [word for word in given.words if word not in TABLES]
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        set_out_games(folder)
        bench = Bench(Clock(folder, given.cpu))
        for table in [word for word in given.words if word in TABLES] or USUAL:
            header, measure, listed = TABLES[table]
            if chosen := [case for case in listed if not words or any(word in str(case[:2]) for word in words)]:
                print()
                lines = [row(header), row(["---"] * len(header)), *(row(measure(bench, *case)) for case in chosen)]
                if given.write and not words and table in PUBLISHED:
                    write(lines)


if __name__ == "__main__":
    main()
