import shlex
from typing import Annotated

from markov.errors import InputError, listed, quoted
from markov.examples import RULE_BOOKS, find_rule_book

from ..options import argument
from ..output.answer import Answer, file_answer
from ..output.files import whole_file
from ..output.printer import Printer
from ..question import Question, takes

EXAMPLES = ("new blood mine.py", "new risk")
_TO_ASK = {"destiny": '"10 Q K" "9 8 A"', "pig": "--rule goal=20", "lcr": "--rule players=3"}  # for a quick answer


@takes("*")
def run(
    question: Question,
    game: Annotated[str | None, argument("GAME", f"{listed(RULE_BOOKS)}.", RULE_BOOKS)] = None,
    file: Annotated[str | None, argument("[FILE]", "Where to write it; - is standard output.")] = None,
) -> Answer:
    """Write a game's rules as a Python file, for you to change."""
    if game is None:
        raise InputError(f"Name the game to start from: {listed(RULE_BOOKS)}. For example: markov new blood mine.py")
    name, source = find_rule_book(game)
    if file == "-":
        return file_answer(source)
    file = file or f"{name.replace('-', '_')}.py"
    if not file.lower().endswith(".py"):
        raise InputError(f"A game's file must end in .py. Try {quoted(f'{file}.py', 200)}.")
    with whole_file(file, "py", replace=False) as stream:
        stream.write(source)

    def text(out: Printer) -> None:
        out.say(f"Wrote {file}. Change its rules, and then ask, for example:")
        out.say(f"  markov odds {shlex.quote(file)} {_TO_ASK.get(name, '')}".rstrip())

    return Answer(text)
