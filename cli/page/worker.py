"""A process that answers the server's questions: a line of JSON in, and lines of JSON out."""

import gc
import json
import os
import sys
from importlib import import_module
from queue import SimpleQueue
from threading import Thread
from typing import IO

from .. import signals, watchdog
from .answers import answer


def _listen(pipe: IO[str], questions: SimpleQueue[str]) -> None:
    for line in pipe:
        questions.put(line)
    os._exit(0)  # the server has gone, and nobody waits for an answer


def main() -> None:
    signals.ignore_the_terminal()
    files, questions = json.loads(sys.argv[1]), SimpleQueue[str]()
    Thread(target=_listen, args=(os.fdopen(os.dup(0)), questions), daemon=True).start()
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    # Whatever a game reads or prints must stay out of those two pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    gc.set_threshold(2_000_000)
    import_module("numpy")  # while there is time
    answer('{"view": "games"}', {}, lambda _: None)
    watchdog.watch_for_endless_loops()
    while True:
        answer(questions.get(), files, lambda line: print(line, file=answers))
        gc.collect(1)


if __name__ == "__main__":
    main()
