"""Files that are written whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from markov.errors import InputError, quoted


@contextmanager
def whole_file(name: str | None, binary: bool = False) -> Iterator[IO[Any] | None]:
    """Opens a draft at once, so that a bad path is found before any work. It takes the file's place at the end."""
    if name is None or name == "-":
        yield None
        return
    text: dict[str, Any] = {} if binary else {"encoding": "utf-8", "newline": ""}
    mode, draft = "b" if binary else "", None
    try:
        path = Path(os.path.expanduser(name))
        if name.endswith(("/", os.sep)) or path.is_dir():
            raise IsADirectoryError(0, "It is a folder")
        if path.exists() and not path.is_file():  # a device or a pipe, which cannot be replaced
            with open(path, f"w{mode}", **text) as file:
                yield file
            return
        path = path.resolve()
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(0, "It is read-only")
        with open(path.with_name(f".markov-{os.urandom(6).hex()}.part"), f"x{mode}", **text) as file:
            draft = Path(file.name)
            yield file
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {quoted(name, 200)}: {error.strerror}. Choose another path.") from None
    finally:
        if draft:
            with suppress(OSError):
                draft.unlink()
