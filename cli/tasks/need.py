from typing import Annotated

from markov.analysis.need import fewest_dice
from markov.errors import InputError
from markov.model import notation

from ..options import argument, option
from ..output.answer import Answer, about
from ..output.printer import Printer
from ..question import Question, takes

EXAMPLES = ("need war 6d6+d12", "need blood 6 --chance 80%")


@takes("game * rule labels form digits exact bounds no_limit")
def run(
    question: Question,
    b: Annotated[str, argument("B", "The side to beat.")],
    chance: Annotated[str, option("P", "The chance to reach: 80%, 0.8 or 4/5.")] = "50%",
) -> Answer:
    """The fewest ordinary dice with which A reaches a chance to win."""
    question.b = b  # so that a simulator takes sides
    game_type = question.game_type
    if "/" in b or ".." in b:
        raise InputError("`need` takes one side to beat. For several, run it for each, or use `table`.")
    (found,) = fewest_dice(game_type, b, chance, question.rules, question.bounded)
    played, wanted = question.matchup(found["a"], found["b"]), notation.plain(chance)

    def text(out: Printer) -> None:
        out.digits = max(out.digits, len(wanted.removesuffix("%").partition(".")[2]) - 1 + 2 * ("%" in wanted))
        rows = (
            (f"With {played.a}", found["chance"], "a"),
            ("With one die fewer" if game_type.unit == "dice" else "With one fewer", found["one_fewer"], "a"),
        )
        out.chances(row for row in rows if row[1] is not None)

    title = f"{game_type.title}: A needs {played.a} to beat {played.b} with a chance of at least {wanted}"
    goals = [found.pop("goal")] if "goal" in found else []
    return Answer(text, about(played) | found, title, played.rules, goals=goals)
