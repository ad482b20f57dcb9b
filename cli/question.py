"""A command that has been parsed and not yet answered, with the options that tasks share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, redirect_stdout
from functools import cached_property, partial
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, TypeVar

from typer import Argument, Option

from markov.errors import InputError, listed, one_of
from markov.games import NAMES
from markov.model.model import Model, make
from markov.work import Bounded, Progress

from .completion import complete_game, complete_setting
from .options import OUTPUT, find_game_type, format_option, rules_of
from .output.answer import Answer, json_data, render
from .output.files import whole_file
from .output.page import Page
from .output.progress import progress_bar
from .output.screen import note
from .watchdog import heed_no_limit, stop_watching

_Resource = TypeVar("_Resource")
_FORMATS = ("text", "json")


class Question:
    """The attributes that are declared here are the shared options. A task names those that it `takes`."""

    game: Annotated[
        str, Argument(metavar="GAME", help=f"{listed([*NAMES, 'a file.py'])}.", autocompletion=complete_game)
    ]
    a: Annotated[
        str | None, Argument(metavar="[A]", help='Side A, such as 6, 6d6+d12 or "10 Q K". Give both sides or neither.')
    ] = None
    b: Annotated[str | None, Argument(metavar="[B]", help="Side B.")] = None
    rule: Annotated[
        list[str] | None,
        Option(
            "--rule",
            metavar="NAME=VALUE",
            help="Change a rule; may be repeated. `markov rules` lists them.",
            autocompletion=complete_setting,
        ),
    ] = None
    form: Annotated[str, format_option(*_FORMATS)] = "text"
    digits: Annotated[int, Option(metavar="N", help="Decimal places in text.", rich_help_panel=OUTPUT)] = 2
    exact: Annotated[bool, Option("--exact", help="Show fractions, however long.", rich_help_panel=OUTPUT)] = False
    bounds: Annotated[
        bool, Option("--bounds", help="Proven bounds in place of fractions: far quicker for large games.")
    ] = False
    no_limit: Annotated[bool, Option("--no-limit", help="Go ahead even past the limits on time and memory.")] = False

    def __init__(self, task: Callable[["Question"], Answer], shared: dict[str, Any]) -> None:
        vars(self).update(shared)
        self.form = one_of(self.form, _FORMATS, "format")
        self.page = Page(self.digits, self.exact)  # made now, while sys.stdout is still standard output
        self.progress: Progress | None = None
        self._task, self._resources = task, ExitStack()

    @cached_property
    def played(self) -> Model:
        """The matchup that the game, the sides and the rules describe."""
        game_type = find_game_type(self.game)
        rules = rules_of(game_type, self.rule)
        return make(game_type, game_type.read_matchup(self.a, self.b), rules)

    @property
    def work(self) -> dict[str, Any]:
        """The keywords that all the library's long work takes."""
        return {"progress": self.progress, "no_limit": self.no_limit}

    @property
    def bounded(self) -> Bounded:
        """The kind of number to ask for. Text shows few digits, so it may turn to bounds by itself."""
        if self.bounds and self.exact:
            raise InputError("--exact asks for fractions, and --bounds does without them. Keep one of the two.")
        return self.bounds or ("auto" if self.form == "text" and not self.exact else False)

    def keep_open(self, resource: AbstractContextManager[_Resource]) -> _Resource:
        """Enter a context that lasts until the answer has been written."""
        return self._resources.enter_context(resource)

    def send_to(self, name: str | None, form: str) -> None:
        """Have the answer written to the file of --output, if there is one."""
        if file := self.keep_open(whole_file(name, form)):
            self.page = Page(self.digits, self.exact, file)

    def write_answer(self) -> int:
        """Run the task and write what it finds. Returns the exit status."""
        with self._answered() as answer:
            render(answer, self.form, self.page)
        for text in answer.notes:
            note(text)
        return answer.status

    def data(self) -> Any:
        """Run the task, and give its answer's JSON data."""
        with self._answered() as answer:
            return json_data(answer)

    @contextmanager
    def _answered(self) -> Iterator[Answer]:
        """Meanwhile only the page has standard output. Whatever a user's game prints goes to standard error."""
        with redirect_stdout(sys.stderr), self._resources:
            heed_no_limit(self.no_limit)
            self._resources.callback(stop_watching)
            with progress_bar() as self.progress:
                answer = self._task(self)
            yield answer


def takes(shared: str = "", **redeclared: Any) -> Callable[[Callable[..., Answer]], Callable[..., Question]]:
    """Makes a task `run(question, own options)` into a function for Typer, which returns the `Question`.

    `shared` names the shared options that the task takes. A keyword gives one of them another annotation.
    """
    annotations = {name: Question.__annotations__[name] for name in shared.split()} | redeclared
    common = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=getattr(Question, name, Parameter.empty), annotation=annotation)
        for name, annotation in annotations.items()
    ]

    def declare(task: Callable[..., Answer]) -> Callable[..., Question]:
        def ask(**options: Any) -> Question:
            given = {name: options.pop(name) for name in annotations}
            return Question(partial(task, **options), given)

        _, *own = (each.replace(kind=Parameter.KEYWORD_ONLY) for each in signature(task).parameters.values())
        first = [each for each in common if each.name in ("game", "a", "b")]
        parameters = [*first, *own, *(each for each in common if each not in first)]
        vars(ask)["__signature__"], ask.__doc__ = Signature(parameters), task.__doc__
        ask.__annotations__ = {each.name: each.annotation for each in parameters}
        return ask

    return declare
