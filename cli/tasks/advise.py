import ast
import re
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Annotated

import typer

import markov
from markov import Advice, Move
from markov.bounds import for_sorting
from markov.display import one_line
from markov.errors import InputError, quoted

from ..completion import offering
from ..output.answer import Answer, matchup_answer
from ..output.page import Page
from ..output.screen import BOLD
from ..question import Question, takes

EXAMPLES = (
    'advise destiny "J 2 3" "10 Q K"',
    'advise destiny "8 5 K" "9 Q A" --scores 15:17',
    "advise war 2d4+2d6+d12 2d4+d6+d12",
    'advise shut_the_box.py --state "(1, 2, 5, 7)"',
)
_MOST_DECISIONS = 40


@takes("game a b * rule form digits exact bounds no_limit")
def run(
    question: Question,
    side: Annotated[str, typer.Option(metavar="a|b", help="Whom to advise.", autocompletion=offering("ab"))] = "a",
    passed: Annotated[bool, typer.Option("--passed", help="The other side has just passed on its Jacks.")] = False,
    scores: Annotated[
        str | None, typer.Option(metavar="X:Y", help="A's and B's troop plus dice, in the middle of a round.")
    ] = None,
    state: Annotated[
        str | None, typer.Option(metavar="LITERAL", help="In a game of your own, the state, as Python writes it.")
    ] = None,
) -> Answer:
    """What to play: each legal move, and the chance to win after it."""
    played = question.played
    advice = markov.advise(
        played,
        side,
        passed=passed,
        scores=_scores(scores),
        state=_state(state),
        bounds=question.bounded,
        **question.work,
    )
    moves = [{key: value for key, value in vars(move).items() if value is not None} for move in advice.moves]
    rules = played.settings.advising(advice.side).resolved()
    data = {"rules": rules, "side": advice.side, "moves": moves, "tips": advice.tips}
    return matchup_answer(played, partial(_text, advice, state), data)


def _text(advice: Advice, state: str | None, page: Page) -> None:
    if state is not None:
        page.sentences([f"From the state {one_line(state)}."])
    decisions = _by_decision(advice.moves)
    if len(decisions) == 1 and not advice.best.rolled:
        _one_decision(page, advice)
    else:
        _many_decisions(page, decisions)
    page.lines([""] * bool(advice.tips))
    page.sentences(advice.tips)


def _one_decision(page: Page, advice: Advice) -> None:
    page.say(f"Best for {advice.side.upper()}: {advice.best.text}.", BOLD, "  ", "  ")
    page.lines()
    rows = [[*_worth(page, move), one_line(move.text)] for move in _ranked(advice.moves)]
    heading = f"{advice.side.upper()} wins" if advice.best.score is None else "Mean score"
    page.table([[heading, "", "Move"], *rows], "><<", header=True)


def _worth(page: Page, move: Move) -> list[str]:
    """What the chooser goes by."""
    return page.chance_cells(move.chance) if move.score is None else page.number_cells(move.score)


def _by_decision(moves: Sequence[Move]) -> list[list[Move]]:
    decisions = defaultdict(list)
    for move in moves:
        decisions[move.state, repr(move.rolled)].append(move)
    return list(decisions.values())


def _ranked(moves: Sequence[Move]) -> list[Move]:
    def loss(move: Move) -> Fraction:
        if move.score is None:
            return -move.chance
        return -move.score if move.side == "a" else move.score

    return sorted(moves, key=lambda move: (not move.best, for_sorting(loss(move))))


def _many_decisions(page: Page, decisions: list[list[Move]]) -> None:
    """A line for each move, the best of each decision first."""
    sides, states = ({getattr(moves[0], name) for moves in decisions} for name in ("side", "state"))
    has_rolls = any(moves[0].rolled for moves in decisions)
    wins = "Chooser wins" if len(sides) > 1 else f"{next(iter(sides)).upper()} wins"
    if decisions[0][0].score is not None:
        wins = "Mean score"
    rows = [["State" if len(states) > 1 else "", "Rolled" if has_rolls else "", "Move", wins]]
    for moves in decisions[:_MOST_DECISIONS]:
        for move in _ranked(moves):
            moment = [str(move.state) if len(states) > 1 else "", ", ".join(map(_roll, move.rolled or ()))]
            chooser = f"{str(move.side).upper()}: " if len(sides) > 1 else ""
            text = one_line(chooser + move.text)
            rows.append(list(map(one_line, moment)) if move.best else ["", ""])
            rows[-1] += page.styled(text, BOLD if move.best else None), *_worth(page, move)
    page.say("The best move of each decision comes first.", indent="  ")
    page.lines()
    page.table(rows, "<<<><", header=True, needed=5 if page.exact else 4)
    if len(decisions) > _MOST_DECISIONS:
        page.say(f"and {len(decisions) - _MOST_DECISIONS:,} more decisions; --format json lists them all.", indent="  ")


def _roll(shown: object) -> str:
    if isinstance(shown, dict):
        return " + ".join(f"{count} x {face}" for face, count in shown.items())
    return " ".join(map(str, shown)) if isinstance(shown, tuple) else str(shown)


def _state(text: str | None) -> object:
    if text is None:
        return None
    try:
        return ast.literal_eval(re.sub(r"^\w+(?=\()|(?<=[(,])\s*\w+=", "", text.strip()))  # also State(a=1, b=2)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if text.isidentifier():  # a word, whose quotes the shell has taken
            return text
        raise InputError(
            f"Cannot read --state {quoted(text)}. Write it as a Python literal, such as \"(3, 'a', (1, 2))\"."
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
