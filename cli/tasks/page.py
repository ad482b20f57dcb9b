import os
import re
from contextlib import suppress
from functools import partial
from typing import Annotated

from markov.errors import InputError, listed, quoted
from markov.limits import lifted

from ..options import argument, flag, option
from ..output.answer import Answer, file_answer
from ..output.files import whole_file
from ..output.printer import Printer
from ..output.screen import note
from ..question import Question, takes
from ..supervisor import beat

EXAMPLES = ("page", "page mine.py", "page mine.py --output odds.html")
_PORT, _LOOPBACK = 8642, "127.0.0.1"


@takes("*")
def run(
    question: Question,
    names: Annotated[
        list[str] | None, argument("[FILE.py]...", "Games of your own, to offer beside the three.")
    ] = None,
    port: Annotated[int | None, option("N", f"By default {_PORT}, or any that is free.", min=0, max=65535)] = None,
    host: Annotated[str | None, option("ADDRESS", "Where to listen; 0.0.0.0 lets in anyone on your network.")] = None,
    no_open: Annotated[bool, flag("--no-open", "Do not open a browser.")] = False,
    output: Annotated[
        str | None, option("FILE.html", "Write the page as one file, which loads Python from the internet.")
    ] = None,
    runtime: Annotated[str | None, option("URL", "The folder from which that file loads Pyodide.")] = None,
) -> Answer:
    """A page in your browser: tap the cards, and move the sliders."""
    files = _files(names or [])
    if output is None:
        if runtime is not None:
            raise InputError("--runtime is for the single file. Give --output odds.html too, or leave it out.")
        return Answer(partial(_serve, files, host or _LOOPBACK, port, not no_open))
    if host is not None or port is not None:
        raise InputError("--output writes a file, and serves nothing. Leave out --host and --port, or --output.")
    return _write(files, output, runtime)


def _files(names: list[str]) -> dict[str, str]:
    """The page knows each file by its name alone, and never by its folder."""
    from markov.model.loading import file_of, names_a_file

    files: dict[str, str] = {}
    for name in names:
        if not (names_a_file(name) and os.path.isfile(os.path.expanduser(file_of(name)))):
            raise InputError(f"{quoted(name, 200)} is no game's file. Name one such as mine.py, or none for the three.")
        if files.setdefault(os.path.basename(name), name) != name:
            raise InputError(f"Two files are called {quoted(os.path.basename(name))}. Rename one.")
    return files


def _write(files: dict[str, str], output: str, runtime: str | None) -> Answer:
    from ..page.single_file import RUNTIME, game_sources, single_file

    folder = RUNTIME if runtime is None else re.sub(r"(pyodide\.m?js)?$", "", runtime, count=1).rstrip("/") + "/"
    if not re.match(r"https?://|(?!~)[^:\\]*$", folder) or (os.path.isabs(folder) and os.path.isdir(folder)):
        fix = "Give an http or https address, or a folder as it will be seen from the page."
        raise InputError(f"A browser cannot load Pyodide from {quoted(folder, 200)}. {fix}")
    with whole_file(output, "html") as file:
        sources = game_sources(files)
        page, refusals = single_file(list(files), sources, folder)
        if file is None:
            return file_answer(page, refusals)
        file.write(page)
    holds = f", with {listed(sources, 'and')}" if sources else ""
    wrote = f"Wrote {output}{holds}. Any browser opens it, and loads Python from {folder}"
    return Answer(lambda screen: screen.say(wrote), notes=refusals)


def _serve(files: dict[str, str], host: str, port: int | None, opens: bool, screen: Printer) -> None:
    import asyncio
    import sys
    from subprocess import DEVNULL, Popen

    from tornado.netutil import bind_sockets

    from ..page.server import serve

    sockets = []
    with suppress(OSError, UnicodeError):
        sockets = [] if port is not None else bind_sockets(_PORT, host)
    try:
        sockets = sockets or bind_sockets(port or 0, host)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "That is no address"
        raise InputError(f"Cannot listen on {quoted(host)}: {cause}. Try another --port or --host.") from None
    address, port = sockets[0].getsockname()[:2]
    name = {"0.0.0.0": _LOOPBACK, "::": "[::1]"}.get(address) or (f"[{address}]" if ":" in address else address)

    def when_ready() -> None:
        screen.say(f"The page is at http://{name}:{port}/ until you press Ctrl-C.")
        if not address.startswith(("127.", "::1")):
            note(f"Anyone who can reach this machine can use the page too, at its IP address and port {port}.")
        if opens:  # through a process that then ends, so that Ctrl-C does not take the browser for one of ours
            Popen([sys.executable, "-P", "-m", "webbrowser", f"http://{name}:{port}/"], stdin=DEVNULL, stdout=DEVNULL)

    with lifted():  # it may serve for ever
        beat()
    asyncio.run(serve(files, sockets, host, when_ready))
