"""The errors that the library raises on purpose, and help in wording them."""

from collections.abc import Iterable

# Memory that a program may set aside, and that is given back to make room for saying that memory ran out.
RESERVE: list[bytes] = []


class MarkovError(ValueError):
    """Anything that the library refuses to do."""


class InputError(MarkovError):
    """The input is wrong. The message names the cause and the fix."""


class LimitError(MarkovError):
    """The work would take too long or too much memory."""


def as_refusal(error: Exception) -> MarkovError | None:
    """The error as users hear of it, if it is one of ours or a limit of Python or the machine. Else it is a fault."""
    if isinstance(error, MarkovError):
        return error
    if isinstance(error, MemoryError):
        return LimitError("The machine ran out of memory, a limit that --no-limit cannot lift. Try a smaller case.")
    if isinstance(error, ValueError) and "integer string conversion" in str(error):
        return LimitError("A number in the game has too many digits to show. Keep within the limit of 4,000.")
    if isinstance(error, OverflowError):
        return LimitError("This task works in floats, and a number is past their limit of 1e308. Use smaller numbers.")
    if isinstance(error, OSError) and error.filename:
        return InputError(f"Cannot use {error.filename!r}: {error.strerror}. Mend that, and try again.")
    return None


def quoted(value: object, longest: int = 40) -> str:
    """A user's value, short and free of control characters, for use in a message."""
    try:
        text = str(value)
    except ValueError:  # Python will not print a very long int
        text = "a very long number"
    return repr(text if len(text) <= longest else text[: longest - 3] + "...")


def listed(words: Iterable[str], last: str = "or") -> str:
    *most, final = words
    return f"{', '.join(most)} {last} {final}" if most else final


def suggestion(word: str, known: Iterable[str], likeness: float = 0.5) -> str:
    """An offer of the nearest known word, or nothing if none is near."""
    from difflib import get_close_matches

    near = get_close_matches(word[:100].lower(), list(known), n=1, cutoff=likeness)
    return f" Did you mean '{near[0]}'?" if near else ""


def one_of(word: object, known: Iterable[str], kind: str) -> str:
    """The known word that was meant. Letter case is ignored, and `_` equals `-`."""
    spellings = {name.replace("_", "-"): name for name in known}
    meant = spellings.get(word.strip().lower().replace("_", "-")) if isinstance(word, str) else None
    if meant is None:
        near = suggestion(word, spellings.values()) if isinstance(word, str) else ""
        raise InputError(f"Unknown {kind} {quoted(word)}.{near} Choose from {listed(spellings.values())}.")
    return meant


def whole_number(value: object, name: str, least: int = 0) -> int:
    """An argument that must be a whole number, such as a count of games or rounds."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {quoted(value)}.")
    return int(value.__index__())
