"""The first stage, from bytes to text: the encoding, the line ends, and files that are not text at all."""

import io
import re
from codecs import BOM_UTF8
from math import inf
from typing import Any, BinaryIO, NamedTuple, TextIO

from charset_normalizer import from_bytes

from ..errors import InputError
from ..limits import (
    tick,
)

_HEAD_BYTES = 1 << 16
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16LE",
    "utf_16_be": "UTF-16BE",
    "utf_32": "UTF-32",
    "cp1252": "Windows-1252",
}
_NOT_TEXT = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "is a workbook or a zip file. Open it and save it as CSV",
    (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"(\xb5/\xfd"): "is compressed. Unpack it, or pipe it in and give -",
    (b"PAR1", b"SQLite format", b"%PDF", b"\x93NUMPY", b"\x80\x04\x95", b"\x80\x05\x95"): "is not text. Save it as CSV",
}


class Text(NamedTuple):
    """A log's characters, with any line ends made alike."""

    stream: TextIO
    opening: str  # the first of them, which show what form the log has
    encoding: str


def text_of(file: BinaryIO) -> Text:
    head = b""
    while len(head) < _HEAD_BYTES and (more := file.read(_HEAD_BYTES - len(head))):
        if isinstance(more, str):
            raise InputError("A log is read from a path, or from a file that is opened in binary mode, 'rb'.")
        head += more
    for marks, trouble in _NOT_TEXT.items():
        if head.startswith(marks):
            raise InputError(f"The log {trouble}.")
    encoding = _encoding(head)
    codec = "utf_8_sig" if encoding == "utf_8" else encoding
    opening = head.decode(codec, "replace")
    if len(re.findall("[\x01-\x08\x0e-\x1a]", opening)) > len(opening) / 50:
        raise InputError("The log is not text. Save it as CSV.")
    stream = io.TextIOWrapper(io.BufferedReader(_Replay(head, file), 1 << 18), codec, "replace")
    return Text(stream, opening, _ENCODINGS[encoding])


def _encoding(head: bytes) -> str:
    if len(head) == _HEAD_BYTES:  # it must not end within a character
        head = head[: next(end for end in range(len(head), -1, -4) if head[end - 4 : end].isascii())]
    # A log is no prose, so none is too untidy to be text, and tidiness cannot speak against valid UTF-8.
    matches = from_bytes(head, cp_isolation=list(_ENCODINGS), threshold=inf, preemptive_behaviour=False)
    likely = [match.encoding for match in matches] or ["cp1252"]
    is_utf_8 = head.startswith(BOM_UTF8) or ("utf_8" in likely and b"\0" not in head)
    return "utf_8" if is_utf_8 else likely[0]


class _Replay(io.RawIOBase):
    """The head again and then the rest, since a pipe cannot be wound back."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        tick()
        return len(data)
