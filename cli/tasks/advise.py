import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Annotated, Any

import markov
from markov import Advice, Move
from markov.bounds import Bounds, for_sorting
from markov.display import counted, one_line
from markov.errors import InputError, listed, quoted
from markov.model.inner import shown
from markov.model.literals import as_typed, read_value
from markov.model.model import Model
from markov.ratios import rough

from ..options import flag, option, pairs
from ..output.answer import Answer
from ..output.printer import Printer
from ..output.screen import BOLD
from ..question import Question, takes

EXAMPLES = (
    'advise destiny "J 2 3" "10 Q K"',
    'advise destiny "8 5 K" "9 Q A" --scores 15:17',
    "advise war 2d4+2d6+d12 2d4+d6+d12",
    'advise shut_the_box.py --state "(1, 2, 5, 7)"',
    "advise pig.py --rule goal=20 --where banked=5 --where theirs=0 --where points=9",
)
_NAMES = re.compile(r"(?:^|(?<=[(,=]))\s*\w+(?:=|(?=\())")  # as in State(a=1, b=frozenset({2}))
_MOST_DECISIONS, _MOST_MOVES = 20, 4  # that are shown, where there are many


@takes("game a b * rule form digits exact bounds no_limit")
def run(
    question: Question,
    side: Annotated[str, option("NAME", "Whom to advise.", "ab")] = "a",
    passed: Annotated[bool, flag("--passed", "The other side has just passed on its Jacks.")] = False,
    scores: Annotated[str | None, option("X:Y", "Dice of Destiny: A's and B's scores, each troop plus dice.")] = None,
    state: Annotated[str | None, option("LITERAL", "In a game of your own, the state, as Python writes it.")] = None,
    where: Annotated[
        list[str] | None,
        option("NAME=LITERAL", "Only the decisions at which a variable has this value; may be repeated."),
    ] = None,
) -> Answer:
    """What to play: each legal move, and the chance to win after it."""
    moment: dict[str, Any] = {"passed": passed, "scores": _scores(scores), "state": _state(state, question.played)}
    moment["where"] = {name.strip(): _literal(text) for name, text in pairs(where, "--where", "points=12")}
    advice = markov.advise(question.played, side, bounds=question.bounded, **moment)
    rules = question.played.settings.advising(advice.side).resolved()
    return question.answer(advice, partial(_text, advice, state), rules=rules)


def _text(advice: Advice, state: str | None, out: Printer) -> None:
    if state is not None:
        out.sentences([f"From the state {one_line(state)}."])
    decisions = _by_decision(advice.moves)
    if len(decisions) == 1:
        _one_decision(out, advice, decisions[0])
    else:
        _many_decisions(out, decisions)
    out.lines([""] * bool(advice.tips))
    out.sentences(advice.tips)


def _one_decision(out: Printer, advice: Advice, moves: list[Move]) -> None:
    has_rolled = advice.best.rolled and len(moves) == len(advice.moves)
    after = f" after {_rolls(advice.best)}" if has_rolled else ""
    out.say(one_line(f"Best for {advice.side.upper()}{after}: {_verdict(moves, advice.best)}."), BOLD, "  ", "  ")
    out.lines()
    rows = [[*_worth(out, move), *_measure(out, move), _move(out, move)] for move in _ranked(moves)]
    heading = f"{advice.side.upper()} wins" if advice.best.score is None else "Mean score"
    measure = _measure_heading(advice.best)
    out.table([[heading, "", *measure, "Move"], *rows], f"><{'>' * len(measure)}<", header=True)


def _verdict(moves: list[Move], best: Move) -> str:
    if sum(bool(move.share) for move in moves) > 1:
        return "mix your moves at random, and in secret"
    tied = [move.text for move in moves if move.tied]
    if len(tied) > 1:
        named = listed(tied) if len(tied) <= _MOST_MOVES else f"any of {len(tied):,} moves"
        return f"{named}, which {'bounds cannot tell apart' if isinstance(best.chance, Bounds) else 'are equal'}"
    if best.rounds is not None and len(moves) > 1:
        return f"the moves are equal in their chances, and the quickest is to {'' if best.die else 'play '}{best.text}"
    return best.text


def _measure_heading(move: Move) -> list[str]:
    return ["Wins less losses in 100"] * (move.lead is not None) + ["Mean length"] * (move.rounds is not None)


def _measure(out: Printer, move: Move) -> list[str]:
    """What the chooser goes by, where that is not its chance or the score."""
    if move.lead is not None:
        return [out.number(100 * move.lead)]
    return [] if move.rounds is None else [out.number(move.rounds)]


def _move(out: Printer, move: Move) -> str:
    """At a secret choice, with how often to play it."""
    if move.share is None or move.tied:
        return one_line(move.text) + " (equal best)" * move.tied
    often = out.chance_cells(move.share)
    return one_line(f"{move.text}: " + (f"{often[0]} of the time" if move.share else "never"))


def _worth(out: Printer, move: Move) -> list[str]:
    return out.chance_cells(move.chance) if move.score is None else out.number_cells(move.score)


def _by_decision(moves: Sequence[Move]) -> list[list[Move]]:
    """Rolls that lead to the same decision are one. Those in which the move matters most come first."""
    ways: list[list[Move]] = []
    for move in moves:
        first = ways[-1][0] if ways else move
        if first.text == move.text or _moment(first) != _moment(move):
            ways.append([])
        ways[-1].append(move)
    decisions: dict[str, list[Move]] = {}
    for each in ways:
        decisions.setdefault(repr([replace(move, rolled=None if move.where else move.rolled) for move in each]), each)
    return sorted(decisions.values(), key=lambda each: -_stake(each))


def _moment(move: Move) -> str:
    return repr((move.state, move.rolled, move.where, move.lines))


def _loss(move: Move) -> Fraction:
    """The figure that the chooser goes by, turned so that less is better."""
    if move.score is not None:
        return -move.score if move.side == "a" else move.score
    if move.rounds is not None:
        return move.rounds
    return -(move.chance if move.lead is None else move.lead)


def _stake(moves: Sequence[Move]) -> float:
    losses = [for_sorting(_loss(move)) for move in moves]
    return round(rough(max(losses) - min(losses)), 12) if max(losses) > min(losses) else 0


def _ranked(moves: Sequence[Move]) -> list[Move]:
    return sorted(moves, key=lambda move: (not move.best, -for_sorting(move.share or 0), for_sorting(_loss(move))))


def _labels(decisions: list[list[Move]]) -> dict[str, list[str]]:
    """Columns that tell the decisions apart: line, state, the variables with the shortest first, and the rolls."""
    firsts = [moves[0] for moves in decisions]
    names = dict.fromkeys(name for move in firsts for name in move.where or ())
    variables = {name: [_roll((move.where or {}).get(name, "")) for move in firsts] for name in names}
    candidates = [
        ("Line", [" > ".join(map(str, move.lines or ())) for move in firsts]),
        ("State", [move.state or "" for move in firsts]),
        *sorted(variables.items(), key=lambda column: max(map(len, column[1]))),
        ("Rolled", list(map(_rolls, firsts))),
    ]
    columns: dict[str, list[str]] = {}
    for name, cells in candidates:
        if len(set(zip(*columns.values(), cells, strict=True))) > max(len(set(zip(*columns.values(), strict=True))), 1):
            columns[name] = cells
    return columns


def _many_decisions(out: Printer, decisions: list[list[Move]]) -> None:
    """A line for each move, the best of each decision first."""
    sides, labels = {moves[0].side for moves in decisions}, _labels(decisions)
    wins = "Chooser wins" if len(sides) > 1 else f"{next(iter(sides))} wins".capitalize()
    measure = _measure_heading(decisions[0][0])
    rows = [[*map(one_line, labels), "Move", *measure, wins if decisions[0][0].score is None else "Mean score"]]
    is_long = sum(map(len, decisions)) > _MOST_DECISIONS * _MOST_MOVES
    for number, moves in enumerate(decisions[:_MOST_DECISIONS] if is_long else decisions):
        for move in _ranked(moves)[: _MOST_MOVES if is_long else None]:
            chooser = f"{str(move.side).upper()}: " if len(sides) > 1 else ""
            moment = [one_line(cells[number]) or "-" if move.best else "" for cells in labels.values()]
            text = out.styled(one_line(chooser) + _move(out, move), BOLD if move.best or move.tied else None)
            rows.append([*moment, text, *_measure(out, move), *_worth(out, move)])
    out.say("The decisions that matter most come first. Each begins with its best move.", indent="  ")
    out.lines()
    aligned = f"{'<' * len(labels)}<{'>' * len(measure)}><"
    out.table(rows, aligned, header=True, needed=len(aligned) - (not out.exact))
    if is_long:
        out.say(f"This is a part of {counted(len(decisions), 'decision')}; --format json has all.", indent="  ")


def _rolls(move: Move) -> str:
    return ", ".join(map(_roll, move.rolled or ()))


def _roll(shown: object) -> str:
    if isinstance(shown, dict):
        return " + ".join(f"{count} x {face}" for face, count in shown.items())
    return " ".join(map(str, shown)) if isinstance(shown, tuple | list) else str(shown)


def _state(text: str | None, model: Model) -> object:
    if text is None:
        return None
    try:
        return read_value(text, model.classes)
    except ValueError:
        if text.isidentifier():  # a word, whose quotes the shell has taken
            return text
    try:
        read_value(start := as_typed(shown(model.start())), model.classes)
        way_on = f"Write a Python literal, such as {quoted(start, 80)}"
    except ValueError:
        way_on = "This game's states hold objects that cannot be typed. Give their fields with --where NAME=VALUE"
    raise InputError(f"Cannot read --state {quoted(text)}. {way_on}.")


def _literal(text: str) -> object:
    try:
        return ast.literal_eval(_NAMES.sub("", text.strip()))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if text.isidentifier():  # a word, whose quotes the shell has taken
            return text
        raise InputError(
            f"Cannot read --where {quoted(text)}. Write it as a Python literal, such as \"(3, 'a', (1, 2))\"."
        ) from None


def _scores(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*([0-9]{1,99})\s*[:,-]\s*([0-9]{1,99})\s*", text)
    if not match:
        raise InputError(
            f"Cannot read {quoted(text)} as scores. Give A's and B's troop plus dice, such as --scores 15:17."
        )
    return int(match[1]), int(match[2])
