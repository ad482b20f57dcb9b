"""Every file that the command writes: whole or not at all, and never under a name that promises something else."""

import errno
import io
import logging
import os
import shutil
import stat
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import markov
from markov.analysis.pictures import require_plotting
from markov.errors import InputError, quoted

from ..supervisor import remove_when_killed
from .screen import note
from .streams import Outlet

PICTURES = ("png", "svg", "pdf")
# Names under which other programs cannot open text, or under which it would replace a game.
_NOT_FOR_TEXT = {
    "a spreadsheet": ("xlsx", "xlsm", "xlsb", "xls", "ods", "numbers"),
    "a document": ("docx", "doc", "odt", "pptx"),
    "a picture": (*PICTURES, "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "eps"),
    "an archive": ("zip", "gz", "tgz", "bz2", "xz", "zst", "tar", "7z"),
    "a file of binary data": ("parquet", "feather", "sqlite", "db", "pkl", "npy", "npz", "h5", "rds"),
    "a Python file": ("py",),
}
_OTHER_TEXT = ("csv", "tsv", "json", "jsonl", "html", "tex", "yaml", "yml")
_AS_TEXT = {"mode": "w", "encoding": "utf-8", "errors": "backslashreplace", "newline": ""}

_being_written: set[Path] = set()


@contextmanager
def whole_file(name: str | None, form: str = "csv", replace: bool = True) -> Iterator[Any]:
    """A file to write that format in, or None for standard output. A bad name is found at once, before any work."""
    if name is None or name == "-":
        yield None
        return
    options: dict[str, Any] = {"mode": "wb"} if form in PICTURES else _AS_TEXT
    try:
        path = Path(os.path.expanduser(name))
        if name.endswith(("/", os.sep)) or path.is_dir():
            raise IsADirectoryError(errno.EISDIR, "It is a folder")
        _check_extension(path, form)
        if path.is_symlink():
            _check_extension(Path(os.path.realpath(path)), form)
        if not replace and os.path.lexists(path):
            raise FileExistsError
        if (stream := _stream_at(path)) is None:
            with _draft(Path(os.path.realpath(path)), options, replace) as file:
                yield file
        else:
            with open(stream, **options) as file:
                yield (outlet := Outlet(file, quoted(name, 200)))
                outlet.flush()
    except FileExistsError:
        raise InputError(f"{quoted(name, 200)} exists, and is left as it is. Give another name.") from None
    except OSError as error:
        raise InputError(f"Cannot write {quoted(name, 200)}: {error.strerror}. Choose another path.") from None


@contextmanager
def picture(name: str) -> Iterator[Callable[..., None]]:
    """For `--plot`. Checks all that it can before any work, and gives a function that takes what `plot` does."""
    kind = Path(name).suffix.lower().removeprefix(".")
    if kind not in PICTURES:
        raise InputError(f"Cannot tell what kind of picture {quoted(name, 200)} is. End it in .png, .svg or .pdf.")
    require_plotting()
    os.environ["MPLBACKEND"] = "agg"  # a notebook names its own, which Matplotlib refuses where that is not installed
    try:
        import matplotlib
    except (ValueError, OSError) as error:
        raise InputError(f"Matplotlib cannot start: {error}. Mend or remove your matplotlibrc file.") from None

    # A matplotlibrc may style the picture. The file is ours to save, whole and at a size that fits in memory.
    saving = matplotlib.rcParamsDefault.find_all(r"^savefig\.|^svg\.image_inline")
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # it tells of a missing font at every label

    def draw(*arguments: Any, **keywords: Any) -> None:
        with warnings.catch_warnings(record=True) as caught, matplotlib.rc_context(saving):
            warnings.simplefilter("always")
            markov.plot(*arguments, **keywords).savefig(drawn := io.BytesIO(), format=kind)
        file.write(drawn.getvalue())
        if any("missing from" in str(each.message) for each in caught):
            note("Matplotlib's font lacks some of the letters. Set font.family in a matplotlibrc file.")

    with whole_file(name, kind) as file:
        yield draw


def _check_extension(path: Path, form: str) -> None:
    """Refuses a name that other programs would take for something else, and notes one that only misleads."""
    extension = path.suffix.lower().removeprefix(".")
    if extension == form:
        return
    for kind, extensions in _NOT_FOR_TEXT.items():
        if extension in extensions:
            fitting = {"text": "txt, or in .csv for a spreadsheet", "markdown": "md"}.get(form, form)
            raise InputError(f"{quoted(path, 200)} is the name of {kind}, but this writes text. End it in .{fitting}.")
    if extension in _OTHER_TEXT:
        note(f"The format of {quoted(path, 200)} is {form}, although its name ends in .{extension}.")


def _stream_at(path: Path) -> Path | int | None:
    """What to open, if this is no file to replace: a device, a pipe, or what the shell has opened for us."""
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    # Opening such a name afresh would empty a file that `>>` adds to.
    for descriptor in *_descriptor_named(path), 1, 2:
        with suppress(OSError):
            if found.st_ino and os.path.samestat(found, os.fstat(descriptor)):
                return os.dup(descriptor)
    return None if stat.S_ISREG(found.st_mode) else path


def _descriptor_named(path: Path) -> Iterator[int]:
    """The 3 of `/dev/fd/3`, or of a link to it."""
    if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
        yield int(path.name)
    elif path.is_symlink():
        yield from _descriptor_named(path.parent / path.readlink())


@contextmanager
def _draft(path: Path, options: dict[str, Any], replace: bool) -> Iterator[IO[Any]]:
    """A file beside the path, which replaces it at the end."""
    if path in _being_written:
        raise InputError(f"Two options name the same file, {quoted(path.name, 200)}. Give each its own.")
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "It is read-only")
    # `tempfile` would hide it from other users, and on Windows would try a forbidden folder two billion times.
    draft = path.with_name(f".markov-{os.urandom(6).hex()}.part")
    remove_when_killed(draft)
    _being_written.add(path)
    try:
        with open(draft, **options) as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
        if not replace:
            path.touch(exist_ok=False)
        draft.replace(path)
    finally:
        _being_written.remove(path)
        with suppress(OSError):
            draft.unlink()
