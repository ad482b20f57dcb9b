"""A command that has been parsed and not yet answered, with the options that tasks share."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, redirect_stdout
from functools import cached_property, partial
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Argument, Option

from markov.bounds import Bounded
from markov.errors import InputError, LimitError, MarkovError, listed, one_of
from markov.games import NAMES
from markov.limits import OR_SIMULATE, limited
from markov.model.game_type import GameType
from markov.model.model import Model, make
from markov.model.notation import count
from markov.model.settings import Rules

from .options import (
    Games,
    argument,
    complete_game,
    complete_setting,
    find_game_type,
    flag,
    offering,
    option,
    pairs,
    read_labels,
)
from .output.answer import Answer, Writer, about, render, title_of
from .output.printer import Printer, shared_rules
from .output.progress import ProgressBar
from .output.screen import note
from .supervisor import beat

_Resource = TypeVar("_Resource")
_EXTENSIONS = {".json": "json", ".csv": "csv", ".md": "markdown"}
_OUTPUT: Any = {"rich_help_panel": "Output"}
_GAME = Argument(
    metavar="GAME", help=f"{listed([*NAMES, 'your own file.py or file.py:name'])}.", autocompletion=complete_game
)
_SIDE_A = argument("[A]", 'Side A, such as 6, 6d6+d12 or "10 Q K". Give both sides or neither.')
_BOUNDS = flag("--bounds", "Proven bounds in place of fractions: far quicker for large games.")


def _setting(metavar: str, help_text: str) -> Any:
    return Option(metavar=metavar, help=help_text, autocompletion=complete_setting)


def _label(means: str) -> Any:
    return option("TEXT", f"How the simulator says {means}.", rich_help_panel="Simulators")


class Question:
    """The attributes that are declared here are the shared options. A task names those that it `takes`."""

    game: Annotated[str, _GAME]
    a: Annotated[str | None, _SIDE_A] = None
    b: Annotated[str | None, argument("[B]", "Side B.")] = None
    rule: Annotated[
        list[str] | None, _setting("NAME=VALUE", "Change a rule; may be repeated. `markov rules` lists them.")
    ] = None
    vary: Annotated[list[str] | None, _setting("NAME=V1,V2", "Compare values of a setting; may be repeated.")] = None
    a_label: Annotated[str | None, _label("a win for A")] = None
    b_label: Annotated[str | None, _label("a win for B")] = None
    draw_label: Annotated[str | None, _label("a draw")] = None
    pace: Annotated[float | None, option("SECONDS", "The time that a round takes, to show minutes too.")] = None
    games: Games = 10_000
    seed: Annotated[int | None, option("S", "The same seed gives the same games.")] = None
    jobs: Annotated[int | None, option("N", "Processes. By default every core, where that pays.")] = None
    plot: Annotated[str | None, option("FILE", "Also draw a picture: .png, .svg or .pdf.", **_OUTPUT)] = None
    output: Annotated[str | None, option("FILE", "Write to this file.", **_OUTPUT)] = None
    title: Annotated[str | None, option("TEXT", "A title of your own.", **_OUTPUT)] = None
    side_names: Annotated[str | None, option("A,B", "Names for the sides, such as Child,Parent.", **_OUTPUT)] = None
    variant_names: Annotated[str | None, option("N1,N2", "A name for each variant, in order.", **_OUTPUT)] = None
    form: str = "text"  # `takes` declares it, with the task's own formats
    digits: Annotated[int, option("N", "Decimal places in text.", **_OUTPUT)] = 2
    exact: Annotated[bool, flag("--exact", "Show fractions, however long.", **_OUTPUT)] = False
    bounds: Annotated[bool, _BOUNDS] = False
    no_limit: Annotated[bool, flag("--no-limit", "Go ahead even past the limits on time and memory.")] = False

    def __init__(self, task: Callable[["Question"], Answer], shared: dict[str, Any], formats: Sequence[str]) -> None:
        vars(self).update(shared)
        by_extension = _EXTENSIONS.get(Path(self.output or "").suffix.lower(), "text")
        self.form = one_of(self.form or by_extension, formats, "format")
        self.out = Printer(self.digits, self.exact, pace=self.pace)  # made now, while sys.stdout is standard output
        self.draw: Callable[..., None] | None = None  # into the file of --plot; it takes what `plot` does
        self._task, self._resources = task, ExitStack()

    @cached_property
    def game_type(self) -> GameType:
        labels = read_labels(self.a_label, self.b_label, self.draw_label)
        return find_game_type(self.game).as_asked(self.b is not None, labels)

    @cached_property
    def settings(self) -> dict[str, Any]:
        """Those of --rule, checked, by their own names."""
        rules_type = self.game_type.rules_type
        examples = (f"{name}={setting.values[-1]}" for name, setting in rules_type.declared.items())
        given = pairs(self.rule, "--rule", next(examples, "cap=2"))
        rules_type.of(given)
        return {rules_type.canonical_name(name): value for name, value in given}

    @cached_property
    def rules(self) -> Rules:
        rules: Rules = self.game_type.rules_type.of(self.settings.items())
        return rules

    def matchup(self, a: str | None, b: str | None) -> Model:
        rules = self.rules  # a bad setting is reported before a bad side
        return make(self.game_type, self.game_type.read_matchup(a, b), rules)

    @cached_property
    def played(self) -> Model:
        return self.matchup(self.a, self.b)

    @property
    def bounded(self) -> Bounded:
        """The kind of number to ask for. Text shows few digits, so it may turn to bounds by itself."""
        if self.bounds and self.exact:
            raise InputError("--exact asks for fractions, and --bounds does without them. Keep one of the two.")
        return self.bounds or ("auto" if self.form == "text" and not self.exact else False)

    def keep_open(self, resource: AbstractContextManager[_Resource]) -> _Resource:
        """Enter a context that lasts until the answer has been written."""
        return self._resources.enter_context(resource)

    def open_output(self, form: str) -> None:
        """Have the answer written to the file of --output, if there is one."""
        from .output.files import whole_file

        if file := self.keep_open(whole_file(self.output, form)):
            self.out = Printer(self.digits, self.exact, file, self.pace)

    def picture_title(self, heading: str, rules: Mapping[str, str]) -> str:
        from markov.analysis.wording import Wording

        return f"{heading}\n{Wording(self.side_names, [self.game_type.rules_type]).settings(shared_rules(rules))}"

    def answer(self, result: Any, text: Writer, title: str = "", **more: Any) -> Answer:
        """The answer about the matchup that is `played`. The result gives its record, and is what --plot draws."""
        title, data = title or title_of(self.played), about(self.played) | more | result.record()
        goal, notes = getattr(result, "goal", None), list(getattr(result, "notes", ()))
        if self.draw:
            usual_title = self.picture_title(title, data["rules"])
            self.draw(result, usual_title if self.title is None else self.title, side_names=self.side_names)
        if self.pace:
            lengths = {name: data["rounds"][name] for name in ("mean", "percentiles") if name in data["rounds"]}
            data["minutes"] = self.out.minutes(lengths)
        if notes:
            data["notes"] = notes

        def body(out: Printer) -> None:
            text(out)
            if self.game_type.function and (remark := self.played.what_is_counted()):
                out.lines()
                out.say(remark, indent="  ")

        goals = [goal] if goal else []
        return Answer(body, data, self.title or title, data["rules"], [*self.played.notes(), *notes], goals)

    def write_answer(self) -> int:
        """Run the task and write what it finds. Returns the exit status."""
        # Only the answer has standard output, whatever a game prints.
        with redirect_stdout(sys.stderr), ProgressBar() as bar, limited(bar.move, self.no_limit), self._resources:
            beat()
            if self.plot is not None:
                from .output.files import picture

                self.draw = self.keep_open(picture(self.plot))
            try:
                answer = self._task(self)
            except MarkovError as error:
                raise self._tailored(error) from None
            if self.out.is_terminal:
                bar.close()
            render(answer, self.form, self.out)
        for text in answer.notes:
            note(text)
        return answer.status

    def _tailored(self, error: MarkovError) -> MarkovError:
        """A refusal whose ways on fit the matchup that was asked about, if there was just one."""
        message, played = str(error), vars(self).get("played")
        if played and OR_SIMULATE in message:
            from markov.simulation.simulate import way_to_simulate

            with limited(beat):
                message = message.replace(OR_SIMULATE, way_to_simulate(played))
        if not isinstance(error, LimitError):
            return InputError(message)
        given = vars(self).get("settings", {})
        numbers = [f"`{name}`" for name, value in given.items() if count(value) and f"`{name}`" not in message]
        return LimitError(f"{message} A lower {listed(numbers)} may help too." if numbers else message)


def takes(
    shared: str, formats: Sequence[str] = ("text", "json"), **redeclared: Any
) -> Callable[[Callable[..., Answer]], Any]:
    """Makes a task `run(question, own options)` into a function for Typer, which returns the `Question`.

    `shared` names the shared options that the task takes, in the help's order, with a * where its own come.
    A keyword gives one of them another annotation.
    """
    shared = shared.replace("labels", "a_label b_label draw_label")
    names = shared.replace("*", "").split()
    form = Option("--format", metavar="FORMAT", help=f"{listed(formats)}.", autocompletion=offering(formats), **_OUTPUT)
    annotations = Question.__annotations__ | {"form": Annotated[str, form]} | redeclared

    def parameters(some: str) -> Iterator[Parameter]:
        for name in some.split():
            is_by_extension = name == "form" and "output" in names
            default = None if is_by_extension else getattr(Question, name, Parameter.empty)
            yield Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotations[name])

    def declare(task: Callable[..., Answer]) -> Callable[..., Question]:
        def ask(**options: Any) -> Question:
            given = {name: options.pop(name) for name in names}
            return Question(partial(task, **options), given, formats)

        _, *own = (each.replace(kind=Parameter.KEYWORD_ONLY) for each in signature(task).parameters.values())
        before, after = map(parameters, shared.split("*"))
        declared = [*before, *own, *after]
        vars(ask)["__signature__"], ask.__doc__ = Signature(declared), task.__doc__
        ask.__annotations__ = {each.name: each.annotation for each in declared}
        return ask

    return declare
