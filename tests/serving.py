"""Runs `markov page` on loopback, and opens Chromium, for tests and the benchmark."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

GAME = '''\
import os
import time
from dataclasses import dataclass
from typing import Literal

from markov import End


@dataclass
class Race:
    """Roll <b>high</b> to win.</script><script>window.broken = true</script>"""

    needed: int = 5  # the least that wins <img src=x onerror="window.broken = true">
    trouble: Literal["none", "slow", "dies"] = "none"

    def start(self):
        return 0

    def round(self, state, dice):
        print("a game may print")
        if self.trouble == "dies":
            os._exit(9)
        while self.trouble == "slow":
            time.sleep(0.01)
        return End("a" if dice.roll(6) >= self.needed else "<i>lost</i>")
'''


class Served(NamedTuple):
    url: str
    process: subprocess.Popen


@contextmanager
def served(*arguments, folder=None):
    command = [sys.executable, "-m", "markov_cli", "page", *arguments, "--no-open", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield Served(re.search(r"http://\S+", process.stdout.readline())[0], process)
        finally:
            process.terminate()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert path, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
