"""Luck that does not come from `dice`. While a game's code runs, `random` is the dice, and all else is refused.

Nor does it sleep or ask for input. With quiet dice, what it prints and logs goes nowhere.
"""

import io
import logging
import os
import pickle
import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import count
from threading import RLock
from types import BuiltinMethodType, FrameType, FunctionType, MethodType
from typing import Any, NoReturn

from ...errors import InputError
from ..faults import runs_users_code
from ..random_source import RandomSource
from .dice import Dice
from .scripts import Answers

AS_DICE = ("randint", "randrange", "choice", "choices", "sample", "shuffle", "random", "uniform")
_OTHER = ("gauss", "normalvariate", "expovariate", "triangular", "betavariate", "binomialvariate", "randbytes")
_BUILT_ON = {name: ["random", "getrandbits"] for name in AS_DICE if name != "random"}
_BUILT_ON["randint"] += ["randrange"]
_OFTEN = 1009  # calls, after which NumPy's generators are looked at
_TWISTER_BYTES = 4 * (624 + 1)  # its words, and its place among them
_MOST_BITS, _SLEEP = 20, time.sleep
_BEFORE_THE_FIRST_ROUND = (
    "The game takes luck from `random` or NumPy before its first round, where it cannot be followed. Do that in "
    "`round`, from a state that stands for the beginning; or return a Chance from `step`."
)

_DICE: ContextVar[Dice | None] = ContextVar("dice", default=None)
_lock, _undo = RLock(), list[Callable[[], object]]()
_users = 0


def other_luck(name: str) -> InputError:
    return InputError(
        f"The game takes luck from `{name}`, which cannot be followed. Ask `dice` or the module `random` for it, as "
        "with randint(1, 6) for integers(1, 7), choices(items, weights) for choice(items, p=weights), or random() < p."
    )


def dice_of(frame: FrameType | None) -> Dice | None:
    """The dice, if it is a game that asks: not this library, a module as it is imported, nor a file's name."""
    dice = _DICE.get()
    while dice and frame:
        if frame.f_code.co_filename.startswith("<frozen importlib") or frame.f_globals.get("__name__") == "tempfile":
            return None
        if runs_users_code(frame):
            return dice
        if str(frame.f_globals.get("__name__")).startswith("markov"):
            return None
        frame = frame.f_back
    return None


def _ask(dice: Dice, name: str, *arguments: Any, **keywords: Any) -> Any:
    if name in AS_DICE:
        return getattr(dice, name)(*arguments, **keywords)
    if name == "_randbelow":
        return dice.randrange(*arguments)
    if name == "getrandbits" and arguments[0] <= _MOST_BITS:
        return dice.randrange(1 << arguments[0])
    if name == "sleep" and arguments[0] < 0:
        _SLEEP(*arguments)  # which raises
    if name not in ("seed", "sleep", "handle"):
        dice._source.halt(other_luck(name))
    return None


class Substitute:
    """Is put into a namespace for as long as a game is followed, which is no change to that."""

    original: Any


class StandIn(Substitute):
    """Takes the place of a function of luck. For all but a game, it is still that function."""

    def __init__(self, name: str, original: Any) -> None:
        self.name, self.original = name, original

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        dice = dice_of(sys._getframe(1))
        if (
            (self.name == "urandom" or (self.name, arguments) == ("getrandbits", (128,)))
            and dice
            and isinstance(dice._source, _NoLuck)
        ):
            dice = None  # a generator is being made
        if dice and isinstance(dice._source, _OwnLuck) and self.name not in ("sleep", "handle"):
            dice = None
        if dice and self.name == "handle" and not dice._is_quiet:
            dice = None
        return _ask(dice, self.name, *arguments, **keywords) if dice else self.original(*arguments, **keywords)

    def __get__(self, generator: Any, cls: type | None = None) -> Any:
        if generator is None or not hasattr(self.original, "__get__") or hasattr(self.original, "__self__"):
            return self
        bound = self.original.__get__(generator, cls)
        if isinstance(generator, RandomSource):
            return bound
        # A method that is built on one which a subclass has replaced is other luck.
        is_changed = any(type(getattr(type(generator), name)) is FunctionType for name in _BUILT_ON.get(self.name, ()))
        return StandIn(f"{type(generator).__name__}.{self.name}" if is_changed else self.name, bound)

    def __reduce__(self) -> tuple[Any, ...]:
        return StandIn, (self.name, self.original)


def as_it_was(value: Any) -> Any:
    """That for which it is a substitute, if it is one."""
    return value.original if issubclass(type(value), Substitute) else value


class _Muted:
    """Takes the place of a standard stream, which for a game goes nowhere."""

    def __init__(self, original: Any) -> None:
        self._original = original

    def __getattr__(self, name: str) -> Any:
        dice = dice_of(sys._getframe(1))
        if dice and name.startswith("read"):
            dice._source.halt(InputError("The game asks for input(). Give it a rule to play by, or a parameter."))
        return getattr(_Nowhere() if dice and dice._is_quiet else self._original, name)


class _Nowhere(io.StringIO):
    def reconfigure(self, **_: object) -> None:
        """As a script may do to its output."""


def dice_method(function: Any) -> str | None:
    """The name of the method of `dice` that a function is or stands for."""
    if isinstance(function, StandIn):
        return function.name
    return function.__name__ if _is_bound_to(function, Dice | random.Random) else None


def _is_bound_to(function: Any, kind: Any) -> bool:
    """Any other object is not asked, since its `__getattr__` may be the game's."""
    return type(function) in (MethodType, BuiltinMethodType) and isinstance(function.__self__, kind)


def _replace(owner: Any, name: str) -> None:
    original = getattr(owner, name, None)
    if original is not None and not isinstance(original, StandIn):
        is_own = name in vars(owner)
        _undo.append(lambda: setattr(owner, name, original) if is_own else delattr(owner, name))
        setattr(owner, name, StandIn(name.removeprefix("_") if name == "_urandom" else name, original))


def meanwhile(cls: type, name: str, method: Any) -> None:
    """Give a class one more method, for as long as any game's code is being run."""
    with _lock:
        if getattr(cls, name) is not method:
            type.__setattr__(cls, name, method)
            _undo.append(partial(type.__delattr__, cls, name))


@contextmanager
def as_the_only_luck(dice: Dice, homes: Iterable[dict[str, Any]] = ()) -> Iterator[None]:
    """Meanwhile, in this thread, `random` is these dice for a game's code. `homes` are that code's globals."""
    global _users
    with _lock:
        _users += 1
        for name in *AS_DICE, *_OTHER, "getrandbits", "_randbelow", "seed", "setstate", "_urandom":
            for owner in (random.SystemRandom, random.Random, random) if _users == 1 else ():
                _replace(owner, name)
        _replace(os, "urandom")
        _replace(time, "sleep")
        _replace(logging.Logger, "handle")
        for name in ("stdin", "stdout") if _users == 1 else ():
            _undo.append(partial(setattr, sys, name, getattr(sys, name)))
            setattr(sys, name, _Muted(getattr(sys, name)))
        for home in homes:
            for name, value in list(home.items()):
                if _is_bound_to(value, random.Random) or value is _SLEEP:
                    home[name] = StandIn(value.__name__, value)
                    _undo.append(lambda home=home, name=name, value=value: home.update({name: value}))  # type: ignore[misc]
    token = _DICE.set(dice)
    try:
        yield
    finally:
        _DICE.reset(token)
        with _lock:
            _users -= 1
            while _undo and not _users:
                _undo.pop()()


class LuckError(InputError):
    """Luck has been asked for outside a round."""


class _NoLuck(Answers):
    def new_luck(self, *_: Any) -> NoReturn:
        raise LuckError(_BEFORE_THE_FIRST_ROUND)

    def halt(self, reason: Any) -> NoReturn:
        super().halt(LuckError(_BEFORE_THE_FIRST_ROUND) if isinstance(reason, InputError) else reason)


class _OwnLuck(Answers):
    """The game keeps the real `random`."""


def quietly(call: Callable[[], Any], home: dict[str, Any]) -> Any:
    """The result of really playing a simulator, which meanwhile neither prints, asks nor sleeps."""
    with as_the_only_luck(dice := Dice(is_quiet=True), [home]):
        return dice._run(_OwnLuck(), call, ())


def refusing_luck(call: Callable[[], Any], home: dict[str, Any], is_quiet: bool = False) -> Any:
    """The result of a constructor, of `start` or of loading, which would give the odds of one deal if it used luck."""
    dice, before, events = Dice(is_quiet=is_quiet), _numpys_luck(home), count(1)

    def require_none() -> None:
        now = _numpys_luck(home)
        if any(now.get(key, state) != state for key, state in before.items()):
            raise LuckError(_BEFORE_THE_FIRST_ROUND)

    def now_and_then(frame: FrameType, *_: object) -> None:
        if not next(events) % _OFTEN and runs_users_code(frame):
            require_none()

    if is_watched := bool(before) and not sys.getprofile():  # a loop of trials is not to be waited for
        sys.setprofile(now_and_then)
    try:
        with as_the_only_luck(dice, [home]):
            result = dice._run(_NoLuck(), call, ())
    finally:
        if is_watched:
            sys.setprofile(None)
    require_none()
    return result


def numpys_random() -> Any:
    """That module, if NumPy is in use. NumPy itself would import it only at the first roll, too late to be watched."""
    return getattr(sys.modules.get("numpy"), "random", None)


def _numpys_luck(home: dict[str, Any]) -> dict[int, bytes]:
    """The states of NumPy's generators, which are written in C and can have no stand-ins."""
    if not (numpy := numpys_random()):
        return {}
    generators = (
        numpy.mtrand._rand,
        *(each for each in home.values() if isinstance(each, numpy.Generator | numpy.RandomState)),
    )
    return {id(each): luck_state(each) for each in generators}


def luck_state(generator: Any) -> bytes:
    """Bytes that change when one of NumPy's generators is used."""
    bits = getattr(generator, "_bit_generator", None)
    if type(bits).__name__ != "MT19937":
        return pickle.dumps(generator)
    from ctypes import string_at

    # This is the kind behind `numpy.random.rand`. It is read after every block, and pickling is 100 times slower.
    return string_at(bits.ctypes.state_address, _TWISTER_BYTES)  # type: ignore[union-attr]
