"""The first stage, from bytes to text, which refuses files that are not text at all."""

import io
import json
import re
from typing import Any, BinaryIO, NamedTuple, TextIO

from ..errors import InputError
from ..limits import tick

LARGEST = 32 * 2**20  # one line, or one JSON value
OUR_HEADER = "winner,rounds"
_HEAD_BYTES = 1 << 16
_NOT_TEXT = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "is a workbook or a zip file. Open it and save it as CSV",
    (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"(\xb5/\xfd"): "is compressed. Unpack it, or pipe it in and give -",
}


class Source(io.RawIOBase):
    """The head again and then the rest, since a pipe cannot be wound back. Only JSON may have lines of any length."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head, self._rest, self._line, self.has_lines = io.BytesIO(head), rest, 0, True

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        self._line = 0 if b"\n" in data or b"\r" in data else self._line + len(data)
        if self.has_lines and self._line > LARGEST:
            raise InputError(f"A line of the log is over {LARGEST >> 20} MiB, the limit. Write one game to a line.")
        tick()
        return len(data)


class Text(NamedTuple):
    """A log's characters, with any line ends made alike."""

    stream: TextIO
    opening: str  # the first of them, which show what form the log has
    source: Source


def text_of(file: BinaryIO) -> Text:
    head = b""
    while len(head) < _HEAD_BYTES and (more := file.read(_HEAD_BYTES - len(head))):
        if isinstance(more, str):
            raise InputError("A log is read from a path, or from a file that is opened in binary mode, 'rb'.")
        head += more
    for marks, trouble in _NOT_TEXT.items():
        if head.startswith(marks):
            raise InputError(f"The log {trouble}.")
    source = Source(head, file)
    stream = io.TextIOWrapper(io.BufferedReader(source, 1 << 18), json.detect_encoding(head), "replace")
    opening = head.decode(stream.encoding, "replace")
    if len(re.findall("[\x00-\x08\x0e-\x1a]", opening)) > len(opening) / 50 and not opening.startswith(OUR_HEADER):
        raise InputError("The log is not text. Save it as CSV.")
    return Text(stream, opening, source)
