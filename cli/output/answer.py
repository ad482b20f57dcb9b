"""What a task returns, and the one place that renders it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from markov.model.model import Model

from .page import Page

Writer: TypeAlias = Callable[[Page], None]


class Answer(NamedTuple):
    """What a task found. Text and Markdown are functions that write on a page: they cost nothing unless called."""

    text: Writer  # what goes between the title and the rules
    data: Mapping[str, Any] | None = None  # for JSON, with numbers still exact
    title: str | None = None  # with none, the text stands alone
    rules: Mapping[str, str] | None = None
    notes: Sequence[str] = ()  # for standard error; read last, since streamed rows may add to them
    status: int = 0
    # The rest is for a table.
    rows: Iterable[dict[str, Any]] | None = None  # for CSV, and after the data in JSON; perhaps not yet solved
    header: Iterable[str] = ()  # of CSV that has no rows
    is_bounded: Callable[[str], bool] | None = None  # whether CSV gives both ends of a column's bounds
    markdown: Writer | None = None


def title_of(model: Model) -> str:
    return model.game_type.title if model.a is None else f"{model.game_type.title}: {model.a} (A) against {model.b} (B)"


def about(model: Model) -> dict[str, Any]:
    """How the data about one matchup starts."""
    return {"game": model.game_type.name, "a": model.a, "b": model.b, "rules": model.rules}


def matchup_answer(
    model: Model, text: Writer, data: Mapping[str, Any], notes: Iterable[str] = (), title: str | None = None
) -> Answer:
    """An answer about one matchup, which supplies the usual title, the rules, and the first data and notes."""
    notes = list(notes)
    data = {**about(model), **data}
    if notes:
        data.setdefault("notes", notes)
    return Answer(text, data, title or title_of(model), data["rules"], [*model.notes(), *notes])


def file_answer(text: str, notes: Sequence[str] = ()) -> Answer:
    """An answer that is the contents of a file."""

    def write(page: Page) -> None:
        page.use_utf8()
        page.write(text)

    return Answer(write, notes=notes)


def json_data(answer: Answer) -> Any:
    """What `--format json` prints, as dictionaries, lists, numbers and text."""
    from .as_json import plain

    rows = {} if answer.rows is None else {"rows": list(answer.rows)}
    return plain({**(answer.data or {}), **rows})


def render(answer: Answer, form: str, page: Page) -> None:
    if form == "text":
        return _write_text(answer, page)
    from .records import write_csv, write_json  # late, to keep an everyday answer quick

    page.use_utf8()
    if form == "json":
        write_json(page, answer.data or {}, answer.rows)
    elif form == "csv":
        write_csv(page, answer.rows or (), answer.header, answer.is_bounded)
    elif answer.markdown:
        answer.markdown(page)


def _write_text(answer: Answer, page: Page) -> None:
    if answer.title is not None:
        page.heading(answer.title)
    answer.text(page)
    page.footer(answer.rules or {}, [*answer.notes, *(answer.data or {}).get("tips", ())])
