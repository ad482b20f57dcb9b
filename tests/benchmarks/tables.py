"""Each function here measures one case, and gives its row. The run fails if two programs' answers differ."""

import json
import re
import shlex
import sys
from fractions import Fraction
from pathlib import Path
from statistics import geometric_mean

from cases import MEAN, RISK, SIMULATED_GAMES

HERE = Path(__file__).parent
PEERS = {"SymPy + FLINT": "sympy_peer.py", "Storm": "storm_peer.py", "Icepool": "icepool_peer.py"}
PATIENCE = 10  # seconds, for a peer that is not the yardstick


def answers(output):
    """The fractions of our JSON or a peer's, as text."""
    answer = json.loads(output)
    if "odds" in answer:
        answer = {key: value["exact"] for key, value in (answer["odds"] | answer["rounds"]).items()}
    return {key: answer[key].removesuffix("/1") for key in ("a", "b", "draw", "mean")}


def require(is_same, other, command):
    if not is_same:
        sys.exit(f"Our answer differs from {other}'s on {command}")


def name(command):
    return command if command == RISK else f"`{command}`"


class Bench:
    def __init__(self, clock):
        self.clock, self._peer_runs, self._stopped, self._ratios = clock, {}, set(), []

    def markov(self, command):
        if command == RISK:
            return [sys.executable, HERE / "peers" / "own_game.py", "risk", "40", "40"]
        as_json = ["--format", "json"] * command.startswith("odds")
        return [Path(sys.executable).with_name("markov"), *shlex.split(command), *as_json]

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

    def race(self, command, model):
        (us,), peers = self.clock.best(self.markov(command)), self.peers(model)
        finished = {peer: run for peer, run in peers.items() if run.output}
        for peer, run in finished.items():
            require(answers(run.output) == answers(us.output), peer, command)
        times = [peers.get(peer, "") for peer in PEERS]
        ratio = min(run.seconds for run in finished.values()) / us.seconds
        return [name(command), us, *times, f"{ratio:.1f}x"]

    def tangle(self, command, waits=False, model=None):
        (us,) = self.clock.best(self.markov(command))
        storm = self._storm(command, waits, model, json.loads(us.output)["odds"]["a"])
        ratio = f"{storm.seconds / us.seconds:.1f}x" if storm and storm.output else ""
        return [name(command), us, storm or "", ratio]

    def _storm(self, command, waits, model, ours):
        if "pig" in command:  # two sides choose
            return None
        script = (
            ["storm_peer.py", *model.split()] if model else ["storm_file.py", "exact" if ours["exact"] else "sound"]
        )
        words = [sys.executable, HERE / "peers" / script[0], *script[1:], *_file_and_settings(command)]
        (run,) = self.clock.best(words, patience=600 if waits else PATIENCE)
        if run.output:
            theirs = Fraction(answers(run.output)["a"] if model else run.output)
            is_same = theirs == Fraction(ours["exact"]) if ours["exact"] else abs(theirs - ours["decimal"]) < 1e-6
            require(is_same, "Storm", command)
        return run

    def rounds(self, command):
        if command == MEAN:
            ratios, self._ratios = self._ratios, []
            return [command, "", "", f"{geometric_mean(ratios):.1f}x" if ratios else ""]
        simulation = [sys.executable, HERE / "peers" / "monte_carlo.py", command.split()[1], str(SIMULATED_GAMES)]
        us, other = self.clock.best(self.markov(command), simulation)
        self._ratios.append(ratio := other.seconds / us.seconds)
        return [name(command), us, other, f"{ratio:.2f}x"]

    def alone(self, command):
        log = Path(self.clock.folder, command.split()[-1]) if "5M-games" in command else None
        if log:
            self.clock.once([sys.executable, HERE / "big_log.py", log])
        (us,) = self.clock.best(self.markov(command))
        if log:
            log.unlink()
        return [name(command), us]


def _file_and_settings(command):
    return re.findall(r"\S+\.py|\w+=\d+", command)
