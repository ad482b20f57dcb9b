"""What a task returns, and the one place that renders it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from markov.model.model import Model

from .printer import Printer

Writer: TypeAlias = Callable[[Printer], None]


class Answer(NamedTuple):
    """What a task found. Text and Markdown are functions that write on a page: they cost nothing unless called."""

    text: Writer  # what goes between the title and the rules
    data: Mapping[str, Any] | None = None  # for JSON, with numbers still exact
    title: str | None = None  # with none, the text stands alone
    rules: Mapping[str, str] | None = None
    notes: Sequence[str] = ()  # for standard error; read last, since streamed rows may add to them
    goals: Sequence[str] = ()  # of best play; they too are read last
    status: int = 0
    # The rest is for a table.
    rows: Iterable[dict[str, Any]] | None = None  # for CSV, and after the data in JSON; perhaps not yet solved
    header: Iterable[str] = ()  # of CSV that has no rows
    markdown: Writer | None = None


def title_of(model: Model) -> str:
    return model.game_type.title if model.a is None else f"{model.game_type.title}: {model.a} (A) against {model.b} (B)"


def about(model: Model) -> dict[str, Any]:
    """How the data about one matchup starts."""
    return {"game": model.game_type.name, "a": model.a, "b": model.b, "rules": model.rules}


def file_answer(text: str, notes: Sequence[str] = ()) -> Answer:
    """An answer that is the contents of a file."""

    def write(out: Printer) -> None:
        out.use_utf8()
        out.write(text)

    return Answer(write, notes=notes)


def render(answer: Answer, form: str, out: Printer) -> None:
    if form == "text":
        if answer.title is not None:
            out.heading(answer.title)
        answer.text(out)
        return out.footer(answer.rules or {}, answer.goals, [*answer.notes, *(answer.data or {}).get("tips", ())])
    from .formats import write_csv, write_json  # late, to keep an everyday answer quick

    out.use_utf8()
    if form == "json":
        write_json(
            out, answer.data or {}, answer.rows, lambda: {"goal": " ".join(answer.goals)} if answer.goals else {}
        )
    elif form == "csv":
        write_csv(out, answer.rows or (), answer.header)
    elif answer.markdown:
        answer.markdown(out)
