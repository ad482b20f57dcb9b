"""The entry point: runs a task, and turns whatever goes wrong into one message and an exit status."""

import gc
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from markov import __version__
from markov.errors import RESERVE, LimitError, MarkovError, as_refusal

from .output.streams import Outlet, prepare_standard_streams
from .supervisor import supervised

BAD_INPUT, PAST_A_LIMIT, OUR_FAULT = 2, 3, 70
_RESERVE = 2**24  # bytes that are never touched


def main() -> None:
    # The solvers make millions of objects and almost no cyclic garbage, so looking for it often is a waste.
    gc.set_threshold(3_000_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are sparse, and idle threads slow the import
    date = os.environ.pop("SOURCE_DATE_EPOCH", "")  # NumPy and Matplotlib fail on one that is no date
    if date.isascii() and date.isdigit() and len(date) <= 10:
        os.environ["SOURCE_DATE_EPOCH"] = date
    prepare_standard_streams()
    status = supervised(lambda: run(sys.argv[1:]), _told)
    sys.stdout = sys.stderr  # for what a user's game prints on the way out
    gc.freeze()  # spares a last search of everything on the way out
    sys.exit(status)


def run(arguments: list[str]) -> int:
    import typer

    from .app import read_question, usage_message

    output: Any = Outlet(sys.stdout, "to standard output")
    messages: Any = Outlet(sys.stderr, None)
    RESERVE[:] = [bytes(_RESERVE)]
    with redirect_stdout(output), redirect_stderr(messages):
        try:
            question = read_question(arguments)
            return question if isinstance(question, int) else question.write_answer()
        except typer.TyperException as error:
            return _told(MarkovError(usage_message(error)))
        except Exception as error:
            RESERVE.clear()
            return _told(error)


def _told(error: Exception) -> int:
    """Say what went wrong, and give the exit status."""
    from .output.screen import complain

    if refusal := as_refusal(error):
        complain(str(refusal))
        return PAST_A_LIMIT if isinstance(refusal, LimitError) else BAD_INPUT
    if os.environ.get("MARKOV_DEBUG"):
        raise error
    complain(
        f"This is a fault in markov {__version__}, not in your input: {error!r}. For whoever mends it, keep the "
        "command, the files that it names, and what it prints when run again with MARKOV_DEBUG=1 set."
    )
    return OUR_FAULT
