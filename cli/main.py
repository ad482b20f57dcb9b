"""The entry point: runs a task, and turns whatever goes wrong into one message and an exit status."""

import gc
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from . import signals

BAD_INPUT, PAST_A_LIMIT, OUR_FAULT, SIGNALLED, INTERRUPTED = 2, 3, 70, 128, 130
_RESERVE = 2**24  # bytes that are never touched, and are given back to make room for saying that memory ran out


def main() -> None:
    # The solvers make millions of objects and almost no cyclic garbage, so looking for it often is a waste.
    gc.set_threshold(2_000_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are sparse, and idle threads slow the import
    try:
        signals.stop_on_signals()
        from .output.streams import prepare_standard_streams

        prepare_standard_streams()
        status = run(sys.argv[1:])
    except BaseException:
        if not signals.received:
            raise
        status = SIGNALLED + signals.received[0]
    signals.ignore_the_terminal()
    sys.stdout = sys.stderr  # for what a user's game prints on the way out
    gc.freeze()  # spares a last search of everything on the way out
    sys.exit(status)


def run(arguments: list[str]) -> int:
    from .output.streams import Outlet

    output: Any = Outlet(sys.stdout, "to standard output")
    messages: Any = Outlet(sys.stderr, None)
    with redirect_stdout(output), redirect_stderr(messages):
        return _run(arguments)


def _run(arguments: list[str]) -> int:
    import typer

    from markov import LimitError, MarkovError, __version__

    from .app import command_line, read_question, usage_message
    from .completion import answer_bash, is_asked_by_bash
    from .output.screen import complain

    reserve = bytes(_RESERVE)
    try:
        if is_asked_by_bash():
            answer_bash(command_line(arguments))
            return 0
        question = read_question(arguments)
        return question if isinstance(question, int) else question.write_answer()
    except KeyboardInterrupt:
        return INTERRUPTED
    except MemoryError:
        del reserve
        complain("The machine ran out of memory, a limit that --no-limit cannot lift. Try a smaller case.")
        return PAST_A_LIMIT
    except MarkovError as error:
        complain(str(error))
        return PAST_A_LIMIT if isinstance(error, LimitError) else BAD_INPUT
    except typer.TyperException as error:
        complain(usage_message(error))
        return BAD_INPUT
    except Exception as error:
        if signals.received or os.environ.get("MARKOV_DEBUG"):
            raise
        if isinstance(error, OSError) and error.filename:  # as from Typer's --install-completion
            complain(f"Cannot use {error.filename!r}: {error.strerror}. Mend that, and try again.")
            return BAD_INPUT
        complain(
            f"This is a fault in markov {__version__}, not in your input: {error!r}. For whoever mends it, keep the "
            "command, the files that it names, and what it prints when run again with MARKOV_DEBUG=1 set."
        )
        return OUR_FAULT
