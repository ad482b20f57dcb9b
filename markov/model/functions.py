"""A simulator as a game: a function that plays one whole game with `random`, and returns how it went."""

import ast
import inspect
import re
from collections.abc import Callable, Hashable, Mapping
from enum import Enum
from functools import partial, reduce
from inspect import Parameter
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from ..errors import InputError, listed, quoted
from .faults import located, place, take_for_users
from .game_type import GameType
from .parameters import Written, signature_of
from .rounds import simulator
from .rounds.calls import Calls
from .rounds.follow import Rounds
from .rounds.outside import Outside
from .rounds.playing import rehearse
from .rounds.results import outcome_of
from .rounds.source import own_nodes, tree_of
from .settings import SIDES
from .steps import RESULTS, End
from .winners import RESULT_WORDS, named_result

_NUMBER_0 = re.compile(r"(?<!\d)0(?!\d)")
_BY_RESULT = {"true", "false", *RESULT_WORDS} - {"w", "l"}  # the words that can be no player's name
_FOR_NUMPY = {
    "integers": "random.randrange(low, high)",
    "randint": "random.randrange(low, high)",
    "choice": "random.choice(items), or random.choices(items, weights)",
    "shuffle": "random.shuffle(items)",
    "permutation": "random.sample(items, len(items))",
    "binomial": "sum(random.random() < p for _ in range(n))",
    **dict.fromkeys(("random", "rand", "uniform"), "random.random()"),
}


class _Simulation:
    """One call of the function. A subclass has its parameters, and its `GameType` as `kind`."""

    kind: "SimulatorType"

    def __init__(self, /, **values: Any) -> None:
        self.the_simulator, self.simulators_name = self.kind.function, self.kind.code.__name__
        signature = signature_of(self.the_simulator)
        bound = signature.bind_partial()
        bound.arguments.update((self.kind.renamed.get(name, name), value) for name, value in values.items())
        self.arguments = bound.args, bound.kwargs

    def start(self) -> Any:
        return self.arguments

    def describe(self, state: Any) -> str:
        return "the start"

    def prepare(self, rounds: Rounds, blame: Callable[[BaseException, str], NoReturn]) -> None:
        self.kind.require_pythons_luck(rounds.outside)
        try:
            rehearse(rounds, self.arguments)
        except (Exception, SystemExit) as error:
            blame(error, "step")

    def play(self) -> Any:
        """What the function itself returns, with the real `random`."""
        arguments, keywords = self.arguments
        return self.the_simulator(*map(_copy, arguments), **{name: _copy(each) for name, each in keywords.items()})

    def ending(self, result: Any, plan: Any) -> End:
        labelled = self.kind.labelled
        outcome = outcome_of(result, plan, lambda part: labelled(part) in RESULTS, bool(self.kind.labels))
        self.kind.require_clear_letters(outcome)
        return End(labelled(outcome))


class SimulatorType(GameType):
    """`takes_sides` says that two sides are given, and `labels` give the result that each stands for."""

    def __init__(
        self, function: Any, file: str | None = None, takes_sides: bool = False, labels: Mapping[str, str] = {}
    ) -> None:
        self.function, self.code, self.labels = function, _unwrapped(function), dict(labels)
        self.has_said_false, self._letters = False, set[str]()
        if not tree_of(self.code):
            raise InputError(
                f"The source of {quoted(self.code.__name__)} cannot be read. Define it with def, in a file."
            )
        take_for_users(self.code.__code__.co_filename)
        spread = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD
        own = [each for each in signature_of(function).parameters.values() if each.kind not in spread]
        names = [each.name for each in own]
        is_renamed = takes_sides and len(names) > 1 and set(SIDES).isdisjoint(names)
        self.renamed = dict(zip(SIDES, names, strict=False)) if is_renamed else {}
        shown = [*SIDES, *names[2:]] if is_renamed else names
        parameters = [
            each.replace(name=name, kind=Parameter.KEYWORD_ONLY, annotation=_annotation(each))
            for name, each in zip(shown, own, strict=True)
        ]
        members = {"kind": self, "__signature__": inspect.Signature(parameters), "__doc__": self.code.__doc__}
        members |= {"__module__": self.code.__module__, "round": simulator.round}
        super().__init__(type(self.code.__name__, (_Simulation,), members), file)
        self.title, self.recipe = f"{self.code.__name__}()", (SimulatorType, (function, file, takes_sides, labels))

    def as_asked(self, takes_sides: bool, labels: Mapping[str, str] = {}) -> GameType:
        other = SimulatorType(self.function, self.file, takes_sides, labels)
        if self.file:
            other.recipe = _as_asked, (self, takes_sides, labels)
        return other

    def labelled(self, outcome: Hashable) -> Hashable:
        """A win for A or B, or a draw, where the outcome is one by its name. `D` may be a fourth player."""
        text = (outcome.name if isinstance(outcome, Enum) else str(outcome)).lower()
        if text in self.labels:
            return self.labels[text]
        self.has_said_false |= outcome is False
        usual = ("a" if outcome else "b") if type(outcome) is bool else None if text == "d" else named_result(text)
        if _NUMBER_0.search(text) and named_result(_NUMBER_0.sub("1", text)):
            raise InputError(
                f"The simulator returns {quoted(outcome)}, so its player 1 may not be A. Number the players from 1, or "
                "say which is which with --a-label and --b-label."
            )
        if usual in SIDES and self._has_swapped_sides:
            usual = "b" if usual == "a" else "a"
            usual = None if usual in self.labels.values() else usual
        elif usual in SIDES and usual in self.labels.values() and text not in _BY_RESULT:
            usual = None  # another player has been given that side
        return usual if usual in RESULTS else outcome

    def require_clear_letters(self, outcome: Hashable) -> None:
        """`W` and `L` are a win and a loss, but not beside `A` and `B`."""
        if isinstance(outcome, str) and len(outcome) == 1 and outcome.lower() not in self.labels:
            self._letters.add(outcome.upper())
            if self._letters & {"A", "B"} and self._letters & {"W", "L"}:
                raise InputError(
                    "The simulator returns A or B, and also W or L, which would be read as a win or a loss. If they "
                    "are other outcomes, add --a-label A --b-label B."
                )

    @property
    def _has_swapped_sides(self) -> bool:
        """Whether a label is given to one side that usually means the other."""
        truths = {"true": "a", "false": "b"}
        return any({truths.get(text) or named_result(text), side} == set(SIDES) for text, side in self.labels.items())

    def require_pythons_luck(self, outside: Outside) -> None:
        """NumPy's generators are written in C, and can have no stand-ins."""
        for function in outside.functions:
            calls = [node for node in ast.walk(tree_of(function) or ast.Pass()) if isinstance(node, ast.Call)]
            if numpys := [call for call in calls if _is_numpys(call.func, function.__globals__)]:
                draws = [call for call in calls if getattr(call.func, "attr", "") in _FOR_NUMPY]
                call = next((call for call in (*numpys, *draws) if call in draws), numpys[0])
                instead = _FOR_NUMPY.get(getattr(call.func, "attr", ""), "random.randint(1, 6) or the like")
                fault = f"`{ast.unparse(call.func)}` is NumPy's luck, which cannot be followed. Write {instead}."
                raise located(InputError(f"{place(function.__code__.co_filename, call.lineno)}: {fault}"))


def _copy(argument: Any) -> Any:
    return Written.of(argument).value()


def _as_asked(kind: GameType, takes_sides: bool, labels: Mapping[str, str]) -> GameType:
    return kind.as_asked(takes_sides, labels)


def _unwrapped(function: Any) -> Any:
    while isinstance(function, partial):
        function = function.func
    return inspect.unwrap(getattr(function, "__func__", function))


def _annotation(parameter: Parameter) -> Any:
    return object if parameter.annotation is parameter.default is Parameter.empty else parameter.annotation


def _is_numpys(node: ast.expr, home: dict[str, Any]) -> bool:
    first, *rest = ast.unparse(node).split(".")
    found = reduce(lambda owner, name: inspect.getattr_static(owner, name, None), rest[:-1], home.get(first))
    owner = found if rest else getattr(found, "__self__", None) or found
    name = (
        owner.__name__
        if isinstance(owner, ModuleType)
        else getattr(owner, "__module__", None) or type(owner).__module__
    )
    is_lazy = name == "numpy" or (isinstance(home.get(first), ModuleType) and home[first].__name__ == "numpy")
    return (name.startswith("numpy.random") or (is_lazy and "random" in rest)) and rest[-1:] != ["seed"]


def simulators_in(module: ModuleType) -> dict[str, Callable[..., Any]]:
    """The functions of a file that use luck and that no other calls. One that returns nothing is only a last resort."""
    own = {name: each for name, each in vars(module).items() if isinstance(each, FunctionType) and tree_of(each)}
    own = {name: each for name, each in own.items() if each.__module__ == module.__name__ and name == each.__name__}
    calls = Calls(Outside(own.values()), own)
    trees: dict[str, Any] = {name: tree_of(each) for name, each in own.items()}
    lucky = {name: tree for name, tree in trees.items() if calls.has_luck(tree) or _names_numpy(tree, own[name])}
    returning = {name: tree for name, tree in lucky.items() if any(map(_returns_something, own_nodes(tree.body)))}
    candidates = returning or lucky
    called = {name: calls.called_from([tree]) for name, tree in candidates.items()}
    return {
        name: own[name]
        for name, tree in candidates.items()
        if not any(tree in others for other, others in called.items() if other != name)
    }


def _names_numpy(tree: ast.AST, function: FunctionType) -> bool:
    return any(isinstance(node, ast.Call) and _is_numpys(node.func, function.__globals__) for node in ast.walk(tree))


def _returns_something(node: ast.AST) -> bool:
    return isinstance(node, ast.Return) and node.value is not None


def no_simulator(path: str, names: list[str]) -> InputError:
    if names:
        return InputError(f"{quoted(path, 200)} has several simulators. Name {listed(f'{path}:{n}' for n in names)}.")
    return InputError(
        f"{quoted(path, 200)} holds no game. Put the lines that play one game into a function, as in `def play():`, "
        "and have it return who won. Or write a class with start() and round(state, dice), as `markov new` does."
    )
