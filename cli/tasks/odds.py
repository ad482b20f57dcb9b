import markov

from ..output.answer import Answer
from ..output.page import Page, outcome_name, shown_outcomes
from ..question import Question, takes

EXAMPLES = ("odds blood", "odds war 6 6d6+d12 --rule ties=free", 'odds destiny "Q K x" "K x x"')


@takes("game a b * pace rule form digits exact bounds no_limit")
def run(question: Question) -> Answer:
    """Who wins, and how long it takes on average."""
    solution = markov.solve(question.played, bounds=question.bounded)
    odds, mean, score = solution.odds, solution.mean, solution.score

    def text(page: Page) -> None:
        page.chances((outcome_name(end), odds[end], end) for end in shown_outcomes(odds))
        page.lines()
        rows = [["Mean length", page.length(mean), page.fraction(mean)]]
        if score is not None:
            rows.append(["Mean score", *page.number_cells(score)])
        page.figures(rows)

    return question.answer(solution, text)
