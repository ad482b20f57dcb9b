from fractions import Fraction
from functools import partial
from typing import Annotated

import markov
from markov.analysis.wording import Wording

from ..options import option
from ..output.answer import Answer
from ..output.printer import Printer
from ..question import Question, takes

EXAMPLES = ("drama blood", "drama war 6 6d6+d12 --pace 5", "drama blood 4 4 --rule cap=1 --plot games.png")


@takes("game a b pace * plot title side_names rule form digits exact no_limit")
def run(
    question: Question,
    seed: Annotated[int, option("S", "Picks the sample games that --plot draws.")] = 1,
) -> Answer:
    """Is it a good game? Comebacks, changes of lead and dull rounds."""
    played, wording, heading = question.played, Wording(question.side_names), question.game_type.title
    if played.a is not None:
        heading += f": {wording.against(played.a, str(played.b))}"
    result = markov.drama(played, seed=seed)
    return question.answer(result, partial(_text, result), heading)


def _text(result: "markov.Drama", out: Printer) -> None:
    def figure(text: str, value: Fraction) -> str:
        exact = out.fraction(value)
        return f"{text} {exact}" if exact.startswith("[") else f"{text} ({exact})" if exact else text

    def share(value: Fraction | None, words: str, missing: str) -> str:
        return missing if value is None else f"{figure(out.percent(value), value)} {words}"

    changes = figure(out.number(result.lead_changes), result.lead_changes)
    no_share = f"No share of rounds exists, as play {'may never end' if result.mean else 'takes no rounds'}."
    no_idle = no_share if result.foregone is None else "It is not known what the sides hold."
    length = f"A game lasts {out.length(result.mean)}."
    sentences = {
        "Comeback": share(
            result.comeback, "of winners beat a side that was once the favourite.", "Neither side ever wins."
        ),
        "Lead changes": f"The favourite changes {'once' if changes == '1' else f'{changes} times'} a game, on average.",
        "Idle": share(result.idle, "of rounds leave both sides as they were.", no_idle),
        "Foregone": share(result.foregone, "of rounds begin with a side at least 95% sure to win.", no_share),
        "Mean length": "It is infinite." if isinstance(result.mean, float) else length,
    }
    for name, sentence in sentences.items():
        out.say(f"{name + ':':<15}{sentence}", indent="  ", hang=" " * 15)
    out.lines()
    out.say("The favourite is the side with the greater chance to win as a round begins.", indent="  ")
