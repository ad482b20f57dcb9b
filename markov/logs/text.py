"""The first stage, from bytes to lines: the encoding, the line ends, and files that are not text at all."""

import codecs
import io
import os
import re
from typing import Any, BinaryIO

from ..errors import InputError
from ..work import Work

_HEAD_BYTES = 1 << 16
_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
    codecs.BOM_UTF8: "UTF-8-sig",
}
_NOT_TEXT = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "is a workbook or a zip file. Open it and save it as CSV",
    (
        b"\x1f\x8b",
        b"BZh9",
        b"\xfd7zXZ",
        b"\x28\xb5\x2f\xfd",
    ): "is compressed. Unpack it, or pipe it in and give - as the file",
    (b"PAR1", b"SQLite format", b"%PDF", b"\x93NUMPY", b"\x80\x04\x95", b"\x80\x05\x95"): "is not text. Save it as CSV",
}


class Text:
    """`opening` is the first characters, to see what kind of file it is. Then take `stream` or `lines()`."""

    def __init__(self, file: BinaryIO, work: Work) -> None:
        head = b""
        while len(head) < _HEAD_BYTES and (more := file.read(_HEAD_BYTES - len(head))):
            if isinstance(more, str):
                raise InputError("A log is read from a path, or from a file that is opened in binary mode, 'rb'.")
            head += more
        for marks, trouble in _NOT_TEXT.items():
            if head.startswith(marks):
                raise InputError(f"The log {trouble}.")
        encoding = _encoding(head)
        start = head.decode(encoding, "replace")
        if len(re.findall("[\x01-\x08\x0e-\x1a]", start)) > len(start) / 50:
            raise InputError("The log is not text. Save it as CSV.")
        self.opening = start
        self.encoding = encoding.removesuffix("-sig")
        self.stream = io.TextIOWrapper(io.BufferedReader(_Replay(head, file, work), 1 << 18), encoding, "replace")


def _encoding(head: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    for encoding, high_bytes in ("UTF-16LE", head[1::2]), ("UTF-16BE", head[::2]):
        if high_bytes.count(0) > 0.6 * len(high_bytes):
            return encoding
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)
    except UnicodeDecodeError:
        return "Windows-1252"
    return "UTF-8"


class _Replay(io.RawIOBase):
    """The head again and then the rest, since a pipe cannot be wound back. It reports progress as it is read."""

    def __init__(self, head: bytes, rest: BinaryIO, work: Work) -> None:
        self._head, self._rest, self._work, self._read = io.BytesIO(head), rest, work, 0
        try:
            self._size = os.fstat(rest.fileno()).st_size
        except (OSError, AttributeError):
            self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        self._read += len(data)
        self._work.report(self._read / (self._size or self._read + 10**7))
        return len(data)
