"""Each function here measures one case, and gives its row. The run fails if two programs' answers differ."""

import json
import re
import shlex
import sys
from fractions import Fraction
from pathlib import Path
from statistics import geometric_mean

from cases import ALL_PLAIN, PLAIN, RISK, SIMULATED_GAMES, Tangle

HERE = Path(__file__).parent
PEERS = {"SymPy + FLINT": "sympy_peer.py", "Storm": "storm_peer.py", "Icepool": "icepool_peer.py"}
PATIENCE = 10  # seconds, for a peer that is not the yardstick
RULE_BOOK = 1  # how many times faster than Icepool a rule book must be
ROUNDS_MEBIBYTES = 1536
AT_ONCE = 0.5  # seconds, within which a judgement counts as made beforehand


def answers(output):
    """The fractions of our JSON or a peer's, as text."""
    answer = json.loads(output)
    if "odds" in answer:
        answer = {key: value["exact"] for key, value in (answer["odds"] | answer["rounds"]).items()}
    return {key: answer[key].removesuffix("/1") for key in ("a", "b", "draw", "mean")}


def require(is_same, other, command):
    if not is_same:
        sys.exit(f"Our answer differs from {other}'s on {command}")


def target(least, ratio, is_met=True):
    return f"{least:.2g}x" + " MISSED" * (ratio < least or not is_met)


def name(command):
    return command if command == RISK else f"`{command}`"


class Bench:
    def __init__(self, clock, release):
        """`release` gives the folder of a version's environment, which is made only if it is needed."""
        self.clock, self._release = clock, release
        self._peer_runs, self._release_runs, self._stopped = {}, {}, set()
        self._plain_ratios = []

    def markov(self, command, python=Path(sys.executable)):
        if command == RISK:
            return [python, HERE / "peers" / "own_game.py", "risk", "40", "40"]
        as_json = ["--format", "json"] * command.startswith("odds")
        return [python.with_name("markov"), *shlex.split(command), *as_json]

    @property
    def old_python(self):
        return self._release("1.0.0") / "bin" / "python"

    def peers(self, model):
        """A peer is stopped once it has taken ten seconds and half as long again as the fastest."""
        if model not in self._peer_runs:
            runs = self._peer_runs[model] = {}
            for peer, file in PEERS.items():
                if (peer, model.split()[0]) not in self._stopped:
                    patience = max(1.5 * min((run.seconds for run in runs.values()), default=400), PATIENCE)
                    (runs[peer],) = self.clock.best(
                        [sys.executable, HERE / "peers" / file, *model.split()], patience=patience
                    )
                    if runs[peer].output is None:
                        self._stopped.add((peer, model.split()[0]))
        return self._peer_runs[model]

    def race(self, command, model, least):
        (us,), peers = self.clock.best(self.markov(command)), self.peers(model)
        finished = {peer: run for peer, run in peers.items() if run.output}
        for peer, run in finished.items():
            require(answers(run.output) == answers(us.output), peer, command)
        times = [peers.get(peer, "") for peer in PEERS]
        if least in PEERS:
            ratio = peers[least].seconds / us.seconds
            return [name(command), us, *times, f"{ratio:.1f}x {least}", target(RULE_BOOK, ratio)]
        ratio = min(run.seconds for run in finished.values()) / us.seconds
        return [name(command), us, *times, f"{ratio:.1f}x", target(least, ratio) if least else ""]

    def old_run(self, command):
        if command not in self._release_runs:
            by_library = [self.old_python, HERE / "peers" / "release_file.py", *_file_and_settings(command)]
            self._release_runs[command] = self.clock.once(
                by_library if ".py" in command else self.markov(command, self.old_python)
            )
        return self._release_runs[command]

    def tangle(self, *fields):
        case = Tangle(*fields)
        (us,) = self.clock.best(self.markov(case.command))
        storm = self._storm(case, json.loads(us.output)["odds"]["a"])
        if case.against != "Storm":
            return [name(case.command), us, storm or "", ""]
        ratio = storm.seconds / us.seconds
        return [name(case.command), us, storm, f"{ratio:.1f}x; {target(case.least, ratio)}"]

    def old_tangle(self, *fields):
        case = Tangle(*fields)
        (us,) = self.clock.best(self.markov(case.command))
        old = self.old_run(case.command if case.against == "release" else f"odds {case.against}")
        if case.against == "release":
            require(answers(old.output) == answers(us.output), "the release", case.command)
        ratio = old.seconds / us.seconds
        verdict = target(case.least, ratio, us.mebibytes <= case.most_mebibytes)
        return [name(case.command), us, f"{case.against}: {old}", f"{ratio:.1f}x", verdict]

    def _storm(self, case, ours):
        if "pig" in case.command:  # two sides choose
            return None
        mode = "exact" if ours["exact"] else "sound"
        script = ["storm_peer.py", *case.model.split()] if case.model else ["storm_file.py", mode]
        command = [sys.executable, HERE / "peers" / script[0], *script[1:], *_file_and_settings(case.command)]
        (run,) = self.clock.best(command, patience=600 if case.against == "Storm" else PATIENCE)
        if run.output:
            theirs = Fraction(answers(run.output)["a"] if case.model else run.output)
            is_same = theirs == Fraction(ours["exact"]) if ours["exact"] else abs(theirs - ours["decimal"]) < 1e-6
            require(is_same, "Storm", case.command)
        return run

    def rounds(self, command, least):
        if command == ALL_PLAIN:
            if len(self._plain_ratios) < len(PLAIN):
                return [command, "", "", "", "not all were run"]
            ratio = geometric_mean(self._plain_ratios)
            return [command, "", "", f"{ratio:.1f}x", target(least, ratio)]
        file = command.split()[1]
        if command in PLAIN:
            simulation = [sys.executable, HERE / "peers" / "monte_carlo.py", file, str(SIMULATED_GAMES)]
            us, other = self.clock.best(self.markov(command), simulation)
            self._plain_ratios.append(other.seconds / us.seconds)
        else:
            python, old_file = self._release("1.1.0") / "bin" / "python", f"old_{file}"
            self.clock.once(self.markov(f"new {Path(file).stem} {old_file}", python))
            us, other = self.clock.best(self.markov(command), self.markov(command.replace(file, old_file), python))
            if us.output:
                ours, theirs = (json.loads(run.output)["odds"]["a"] for run in (us, other))
                is_same = ours["exact"] == theirs["exact"] and abs(ours["decimal"] - theirs["decimal"]) < 1e-8
                require(is_same, "the release", command)
        ratio = other.seconds / us.seconds
        verdict = target(least, ratio, bool(us.output) and us.mebibytes <= ROUNDS_MEBIBYTES)
        return [name(command), us, other, f"{ratio:.2f}x", verdict]

    def budget(self, command, most, other=None):
        """The most is in seconds, or else so many times what the other command takes."""
        us, *others = self.clock.best(*(self.markov(each) for each in (command, other) if each))
        seconds = most * others[0].seconds if other else most
        budget = f"{most} x `{other}`: {seconds:.1f} s" if other else f"{most} s"
        return [name(command), us, budget, "yes" if us.output and us.seconds <= seconds else "MISSED"]

    def released(self, command, least):
        log = Path(self.clock.folder, command.split()[-1]) if "5M-games" in command else None
        if log:
            self.clock.once([sys.executable, HERE / "big_log.py", log])
        us, old, ratio = self.clock.in_pairs(self.markov(command), self.markov(command, self.old_python))
        if log:
            log.unlink()
        if command == RISK or command.startswith("odds"):
            require(answers(old.output) == answers(us.output), "the release", command)
        return [name(command), us, old, f"{ratio:.2f}x", target(least, ratio)]

    def estimate(self, command):
        """What was expected beforehand, and of the whole by each later judgement, beside what it took."""
        log = Path(self.clock.folder, "forecasts.txt")
        form = [] if command.startswith("export") else ["--format", "json"]  # text might turn to bounds
        jobs = ["--jobs", "1"] * command.startswith("table")
        run = self.clock.once([sys.executable, HERE / "forecasts.py", log, *shlex.split(command), *form, *jobs])
        judged = [tuple(map(float, line.split())) for line in log.read_text().splitlines()]
        early = [(seconds, memory) for when, seconds, memory in judged if when < AT_ONCE]
        later = [when + seconds for when, seconds, _ in judged if when >= AT_ONCE and seconds > AT_ONCE]
        seconds, memory = map(max, zip((0, 0), *early, strict=True))
        beforehand = f"{seconds:.1f} s, {memory / 2**20:.0f} MiB" if seconds >= 0.05 else ""
        return [name(command), beforehand, f"{max(later):,.1f} s" if later else "", run]


def _file_and_settings(command):
    return re.findall(r"\S+\.py|\w+=\d+", command)
