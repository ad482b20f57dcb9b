"""Serves the page to its owner's browser, and hands its questions to worker processes."""

import asyncio
import ipaddress
import json
import logging
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from time import time_ns
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.iostream import StreamClosedError
from tornado.web import Application, HTTPError, RequestHandler

from markov.errors import MarkovError
from markov.model.loading import file_of

from ..workers import Worker, tell
from .answers import answer, for_the_page
from .catalogue import Files, catalogue
from .document import document, script_hash
from .opened import watch_opened

MOST_AT_ONCE, MOST_BYTES = 4, 2**14  # questions being worked on, and the size of one


class Workers:
    """Keeps a process ready, since starting one takes longer than an everyday answer. To cancel is to kill it."""

    def __init__(self, files: Files) -> None:
        self._files, self._seen, self._changed_at = files, dict[Path, object](), time_ns()
        self._idle: list[Worker] = []
        self._stamp, self.busy = self.stamp(), 0

    def stamp(self) -> int:
        """Changes whenever a file is saved that a game has read, or that it may import from beside it."""
        folders = {Path(file_of(name)).expanduser().absolute().parent for name in self._files.values()}
        for path in {*self._seen, *(path for folder in folders for path in folder.glob("*.py"))}:
            if (state := _state_of(path)) != self._seen.get(path):
                self._seen[path], self._changed_at = state, time_ns()
        return self._changed_at

    def prepare(self) -> None:
        """See that an idle process knows the files as they are now."""
        if (stamp := self.stamp()) != self._stamp:
            self._stamp = stamp
            while self._idle:
                self._idle.pop().close()
        if not self._idle:
            self._idle.append(Worker(_warm_up))

    async def ask(self, question: dict[str, str], send: Callable[[str], Awaitable[None]]) -> None:
        self.prepare()
        worker, stamp, is_done = self._idle.pop(), self._stamp, False
        lines = worker.messages(partial(answer, json.dumps(question), self._files, tell))
        try:
            self.prepare()
            while line := await asyncio.to_thread(next, lines):
                if isinstance(line, str):
                    await send(line)
                else:  # a file that is being opened
                    self._seen.setdefault(*line)
            is_done = True
        except MarkovError as error:
            await send(json.dumps({"error": for_the_page(error), "done": True}))
        finally:
            if is_done and stamp == self._stamp:
                self._idle.append(worker)
            else:
                worker.close()


def _state_of(path: Path) -> object:
    with suppress(OSError):
        return path.stat().st_mtime_ns, path.stat().st_size
    return None


def _warm_up() -> None:
    import_module("numpy")
    answer('{"view": "games"}', {}, lambda _: None)
    watch_opened(lambda path: tell((Path(path), _state_of(Path(path)))))


class _Guarded(RequestHandler):
    """Refuses a request that another site has made a browser send, under its own name or from its own page."""

    def prepare(self) -> None:
        name = self.request.host_name.strip("[]")
        is_ours = name in ("localhost", self.settings["host"].lower())
        with suppress(ValueError):
            is_ours = ipaddress.ip_address(name).is_loopback or not self.settings["is_loopback"] or is_ours
        own_origin = f"http://{self.request.host}"
        if not is_ours or self.request.headers.get("Origin", own_origin) != own_origin:
            raise HTTPError(403)

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", self.settings["policy"])
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")


class _Document(_Guarded):
    def get(self) -> None:
        self.write(self.settings["document"])


class _Stamp(_Guarded):
    def get(self) -> None:
        self.write({"stamp": self.settings["workers"].stamp()})


class _Ask(_Guarded):
    _task: "asyncio.Task[Any] | None" = None

    async def post(self) -> None:
        workers: Workers = self.settings["workers"]
        try:
            question = json.loads(self.request.body)
        except (ValueError, RecursionError):
            raise HTTPError(400) from None
        if not (isinstance(question, dict) and all(isinstance(value, str) for value in question.values())):
            raise HTTPError(400)
        if self.request.headers.get("Content-Type") != "application/json":  # a plain form can send no such type
            raise HTTPError(415)
        if workers.busy >= MOST_AT_ONCE:
            raise HTTPError(429)
        self.set_header("Content-Type", "application/x-ndjson")
        self._task = asyncio.current_task()
        workers.busy += 1
        try:
            with suppress(asyncio.CancelledError, StreamClosedError):
                await workers.ask(question, self._send)
        finally:
            self._task = None
            workers.busy -= 1

    async def _send(self, line: str) -> None:
        self.write(f"{line}\n")
        await self.flush()

    def on_connection_close(self) -> None:
        if self._task:
            self._task.cancel()


async def serve(files: Files, sockets: list[socket.socket], host: str, when_ready: Callable[[], object]) -> None:
    """Serve until a signal ends the command."""
    logging.getLogger("tornado").setLevel(logging.CRITICAL)
    workers = Workers(files)
    allowed = f"script-src '{script_hash()}'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'"
    application = Application(
        [("/", _Document), ("/stamp", _Stamp), ("/ask", _Ask)],
        files=files,
        workers=workers,
        host=host,
        is_loopback=all(ipaddress.ip_address(each.getsockname()[0]).is_loopback for each in sockets),
        policy=f"default-src 'none'; {allowed}; frame-ancestors 'none'",
        document=document({"catalogue": catalogue({}), "files": list(files)}),
    )
    server = HTTPServer(
        application, max_body_size=MOST_BYTES, max_header_size=MOST_BYTES, idle_connection_timeout=30, body_timeout=10
    )
    server.add_sockets(sockets)
    workers.prepare()
    when_ready()
    await asyncio.Event().wait()
