"""The one function that a page calls, whether in a server's process or in the browser.

A question is the names and values of the page's address. Its answer comes as several messages, the quickest first.
They hold the records that `--format json` prints, with the text of each number, so that the page does no mathematics.
"""

import io
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from time import monotonic
from typing import Any, TypeAlias

from markov.analysis.columns import CHANCES, DRAMA
from markov.analysis.length import length_of
from markov.analysis.query import Query
from markov.analysis.score import score_of
from markov.analysis.sheet import Sheet
from markov.analysis.survivors import hides_its_last_position, survivors_of
from markov.analysis.table import BalanceTable
from markov.bounds import Bounds
from markov.display import number, percentage, square_root
from markov.engine.shortcuts import solver_for
from markov.engine.solution import Solution
from markov.engine.solver import Solver
from markov.errors import InputError, LimitError, MarkovError, as_refusal
from markov.limits import limited
from markov.model.game_type import GameType
from markov.model.model import Model, make
from markov.model.notation import chance, count, exact_number
from markov.model.settings import SIDES, Rules, spelling
from markov.model.steps import ENDLESS, is_a_number
from markov.model.variants import Variants
from markov.ratios import written

from ..output.answer import title_of
from ..output.formats import nearest_double, plain, with_ends, write_csv
from ..output.printer import Printer, outcome_name, rules_line, shown_outcomes
from .catalogue import SCORES, Files, catalogue, find

Asked: TypeAlias = Mapping[str, str]
Message: TypeAlias = dict[str, Any]

_MOST_ROWS, _MOST_POSITIONS, _LONGEST_FRACTION = 2_500, 8, 20_000
_ABOUT = Fraction(5, 100)  # by how much a chance that is sought may be missed
_NEVER, _ALWAYS = Fraction(0), Fraction(1)
_THESE_FIT = "With these, A wins from {} to {} of games, and they end in time."
_NONE_FITS = "None of these sides does that. The nearest are below; or try wider lists, or more time."
_OF_THE_COMMAND = r"(?:(?<![\w-])--[a-z]|`(?:simulate|campaign|markov \w+)`)"
_NEEDS_THE_COMMAND = "This case needs the installed markov command, whose libraries a browser lacks. Try a simpler one."


def answer(question: str, files: Files, send: Callable[[str], object]) -> None:
    """Answer a question in JSON with lines of JSON, the last of which says `done`."""
    asked, due = json.loads(question), monotonic() + 0.3

    def progress(done: int, total: int) -> None:
        nonlocal due
        if monotonic() > due:
            due = monotonic() + 0.1
            send(json.dumps({"progress": done / total}))

    with suppress(LimitError), limited(progress):  # a limit has been told of already
        for message in _or_refusal("error", _messages(asked, files)):
            send(json.dumps(message))
    send(json.dumps({"done": True}))


def _or_refusal(key: str, messages: Iterator[Message]) -> Iterator[Message]:
    try:
        yield from messages
    except (ModuleNotFoundError, MemoryError):
        yield {key: _NEEDS_THE_COMMAND}
    except Exception as error:
        refusal = as_refusal(error)
        yield {
            key: for_the_page(refusal) if refusal else f"This is a fault in markov, not in your question: {error!r}."
        }


def for_the_page(error: MarkovError) -> str:
    """A refusal with only the ways on that the page has. Those of the command are named once, as such."""
    text = re.sub(r"pass --rule (\S+)=\.\.\.", r"type one under Rules", str(error))
    text = re.sub(r", a limit that --no-limit \w+( not)? lift", "", text)
    text, clauses = re.subn(rf",? or [^,.;]*{_OF_THE_COMMAND}[^,.;]*", "", text)
    text, sentences = re.subn(rf"(?<=\. )[^.]*{_OF_THE_COMMAND}[^.]*\.", "", text)
    return text.strip() + (" The markov command can do more." if clauses or sentences else "")


def _messages(question: Asked, files: Files) -> Iterator[Message]:
    view = question.get("view", "odds")
    if view == "games":
        yield catalogue(files)
    elif view in _VIEWS:
        yield from _VIEWS[view](find(question.get("game", ""), files), question)
    else:
        raise InputError("The page has no such view. Pick one at the top.")


def _settings(question: Asked) -> dict[str, str]:
    return {name.removeprefix("rule."): value for name, value in question.items() if name.startswith("rule.")}


def _matchup(game: GameType, question: Asked, settings: dict[str, str]) -> Model:
    rules = game.rules_type.of(settings.items())
    return make(game, game.read_matchup(question.get("a"), question.get("b")), rules)


def _shown(value: Any, show: Callable[[Any], str] = number) -> Any:
    """A record as JSON has it, with the text of each number beside it."""
    if isinstance(value, dict):
        return {str(key): _shown(each, percentage if key == "chance" else show) for key, each in value.items()}
    data = plain(value)
    if not isinstance(value, Fraction | Bounds | float):
        return data
    if len(data["exact"] or "") > _LONGEST_FRACTION:
        data["exact"] = f"A fraction of {len(data['exact']) - 1:,} digits, which the command's --exact prints."
    return {**data, "text": show(value)}


def _chances(odds: Mapping[Any, Any]) -> list[Message]:
    return [
        {"side": str(end), "name": outcome_name(end), "chance": _shown(odds[end], percentage)}
        for end in shown_outcomes(odds)
    ]


def _odds(game: GameType, question: Asked) -> Iterator[Message]:
    model = _matchup(game, question, _settings(question))
    solver = solver_for(model, "auto")
    solution = Solution(solver)
    odds, score = solution.odds, solution.score
    yield {
        "rounds": _shown(solution.record()["rounds"]),
        "title": title_of(model),
        "rules": rules_line(model.rules),
        "odds": _chances(odds),
        "unit": "" if game.unit == GameType.unit else game.unit,
        "goal": solution.goal,
        "notes": [*model.notes(), *solution.notes],
    }
    has_score = score is not None or all(is_a_number(end) for end in odds if odds[end])
    for name, part in [*[("score", _score)] * has_score, ("length", _length), ("left", _left)]:
        yield from _or_refusal(f"{name}Error", part(solver))


def _bars(bars: list[Any], show: Callable[[Any], str]) -> list[Message]:
    return [{"first": show(bar.first), "last": show(bar.last), "share": bar.chance} for bar in bars]


def _length(solver: Solver) -> Iterator[Message]:
    found = length_of(solver)
    spread = None if found.variance is None else number(square_root(found.variance, 2))
    drawn = {"spread": spread, "bars": _bars(found.histogram(24), "{:,}".format), "notes": found.notes}
    yield {"length": _shown(found.record()["rounds"]) | drawn}


def _score(solver: Solver) -> Iterator[Message]:
    found = solver.answer(score_of)
    spread = number(square_root(found.variance, 2))
    drawn = {"spread": spread, "bars": _bars(found.histogram(24), written), "notes": found.notes}
    yield {"score": _shown(replace(found, chances=[]).record()["score"]) | drawn}


def _left(solver: Solver) -> Iterator[Message]:
    if hides_its_last_position(solver):
        return
    found = solver.answer(survivors_of)
    likeliest = (each for each in found.positions[:_MOST_POSITIONS] if each.a is not None)
    positions = [_shown(each._asdict()) | {"name": outcome_name(each.outcome)} for each in likeliest]
    listed = {
        "positions": positions,
        "more": len(found.positions) - len(positions),
        "notes": found.notes if positions else (),
    }
    yield {"left": _shown(replace(found, positions=[], at_least={}).record()) | listed}


def _balance(game: GameType, question: Asked) -> Iterator[Message]:
    varied = {question["vary"]: question.get("values", "")} if "vary" in question else {}
    names = {spelling(name) for name in varied}
    fixed = {name: value for name, value in _settings(question).items() if spelling(name) not in names}
    variants, conditions, chances = Variants(game.rules_type, varied, fixed), [], []
    if "chance" in question:
        wanted = chance(question["chance"], "the chance to win")
        chances = [f"{number(100 * each)}%" for each in (max(wanted - _ABOUT, _NEVER), min(wanted + _ABOUT, _ALWAYS))]
        minutes = exact_number(question.get("minutes", ""), "minutes")
        conditions = ["<=win_a<=".join(chances), f"p95_minutes<={minutes}"]
    pace = exact_number(question["pace"], "the seconds that a round takes") if "pace" in question else None
    query = Query([*SIDES, *variants.varied], question.get("show"), conditions, None, False, pace)
    table = BalanceTable(game, question.get("a"), question.get("b"), variants, query, "auto")
    if table.length > _MOST_ROWS:
        raise LimitError(f"The page shows up to {_MOST_ROWS:,} matchups, not {table.length:,}. Narrow the lists.")
    found = table.found()
    sheet = Sheet.of(table, found)
    has_bounds = any(isinstance(row[column], Bounds) for row in sheet.rows for column in table.columns)
    write_csv(Printer(2, False, csv := io.StringIO()), map(with_ends if has_bounds else dict, sheet.rows))
    yield {
        "title": f"{game.title}: {sheet.matchup}" if sheet.matchup else game.title,
        "rules": rules_line(table.rules),
        "remark": "" if not conditions else _NONE_FITS if found.nearest else _THESE_FIT.format(*chances),
        "layout": "grid" if sheet.is_a_against_b else "list" if sheet.is_list or not sheet.axis else "along",
        "axis": sheet.axis and {"key": sheet.axis, "name": sheet.key_name(sheet.axis), "at": sheet.places(sheet.axis)},
        "keys": {**(sheet.wording.sides if game.has_sides else {}), **{key: key for key in sheet.settings}},
        "columns": [
            {
                "name": column,
                "caption": sheet.wording.caption(column),
                "heading": sheet.wording.heading(column),
                "isChance": column in sheet.percentages,
                "isEvenAtHalf": sheet.is_even_at_half(column),
            }
            for column in sheet.columns
        ],
        "series": [{"name": name, "rows": [_row(sheet, row) for row in rows]} for name, rows in sheet.series.items()],
        "lacks": _columns_lacked(game, table, variants.rules[-1]),
        "csv": csv.getvalue(),
        "hasBounds": has_bounds,
        "goal": " ".join(table.goals),
        "notes": table.notes,
    }


def _columns_lacked(game: GameType, table: BalanceTable, rules: Rules) -> list[str]:
    """Those that mean nothing in the table's last matchup."""
    if game.is_built_in:
        return list(SCORES)
    sides = table.a[-1], (table.b or table.a)[-1]
    solver = solver_for(make(game, sides, rules), "auto")
    ends = set(solver.open_chain.ends.values())
    lacked = [column for column, end in CHANCES.items() if end not in (*ends, ENDLESS)]
    lacked += DRAMA if game.function or "a" not in ends else ()
    return lacked + list(() if solver.has_scores or all(map(is_a_number, ends)) else SCORES)


def _drawn(value: Any) -> float | None:
    if value is None:
        return None
    return float(value) if isinstance(value, Bounds) else nearest_double(value)


def _row(sheet: Sheet, row: dict[str, Any]) -> Message:
    cells = {}
    for column in sheet.columns:
        cells[column] = {"decimal": _drawn(row[column]), "text": sheet.text(row[column], column, 1)}
    return {"keys": {key: row[key] for key in (*SIDES, *sheet.settings) if row[key] is not None}, "cells": cells}


def _at_the_table(game: GameType, question: Asked) -> Iterator[Message]:
    guide_type = game.part("guide")
    if not guide_type:
        raise InputError(f"The page cannot follow {game.title} at the table. Pick another game.")
    settings = _settings(question)
    used = {name: settings[name] for name in settings if spelling(name).split("-")[0] not in guide_type.ignores}
    guide = guide_type(_matchup(game, question, used))
    numbers = [count(each) for each in question.get("moves", "").split(".") if each]
    state, history = guide.follow(-1 if each is None else each for each in numbers)
    (text, answers, is_roll), (odds, moves, best, chooser, shares) = guide.prompt(state), guide.judge(state)
    options = [
        {
            "text": each,
            "chance": _shown(moves.get(each), percentage),
            "share": _shown((shares or {}).get(each), percentage),
            "isBest": each in (shares or best),
        }
        for each in answers
    ]
    prompt = {"text": text, "isRoll": is_roll, "chooser": chooser, "options": options}
    yield {"held": guide.held(state), "odds": _chances(odds), "prompt": prompt, "history": history}


_VIEWS = {"odds": _odds, "balance": _balance, "table": _at_the_table}
