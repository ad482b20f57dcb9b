from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import markov
from markov.errors import InputError
from markov.model.notation import exact_number
from markov.model.steps import is_a_number

from ..output.answer import Answer
from ..output.printer import Printer, outcome_name, shown_outcomes
from ..question import Question, takes

EXAMPLES = ("odds blood", "odds war 6 6d6+d12 --rule ties=free", 'odds destiny "Q K x" "K x x"')


@takes("game a b * pace rule labels form digits exact bounds no_limit")
def run(question: Question) -> Answer:
    """Who wins, and how long it takes on average."""
    solution = markov.solve(question.played, bounds=question.bounded)
    odds, mean, score = solution.odds, solution.mean, solution.score

    def text(out: Printer) -> None:
        out.chances((outcome_name(end), odds[end], end) for end in shown_outcomes(odds))
        out.lines()
        rows = [["Mean length", out.length(mean), out.fraction(mean)]]
        if score is not None:
            rows.append(["Mean score", *out.number_cells(score)])
        elif (outcome := _mean_outcome(odds)) is not None:
            rows.append(["Mean outcome", *out.number_cells(outcome)])
        out.figures(rows)

    return question.answer(solution, text)


def _mean_outcome(odds: Mapping[Any, Any]) -> Any:
    """It is None unless there are several outcomes, which are all numbers that `score` would take."""
    possible = {outcome: chance for outcome, chance in odds.items() if chance}
    if len(possible) > 1 and all(map(is_a_number, possible)):
        with suppress(InputError):
            return sum(exact_number(outcome, "a score") * chance for outcome, chance in possible.items())
    return None
