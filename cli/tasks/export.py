from pathlib import Path
from typing import Annotated

import markov
from markov.analysis.export import FORMATS
from markov.errors import InputError, one_of

from ..options import option
from ..output.answer import Answer, file_answer
from ..question import Question, takes

EXAMPLES = ("export blood 2 2 --to dot", "export war 4 6 --to prism --output war.pm")
_EXTENSIONS = {".pm": "prism", ".prism": "prism", ".dot": "dot", ".gv": "dot", ".graphml": "graphml", ".csv": "csv"}


@takes("game a b * output rule labels no_limit")
def run(
    question: Question,
    to: Annotated[str | None, option("FORMAT", "prism, dot, graphml or csv.", FORMATS)] = None,
) -> Answer:
    """The Markov chain, for other tools."""
    played = question.played
    to = to or _EXTENSIONS.get(Path(question.output or "").suffix.lower())
    if to is None:
        raise InputError("Say which format to write: --to prism, dot, graphml or csv.")
    question.open_output(one_of(to, FORMATS, "format"))
    text = markov.export(played, to)
    return file_answer(text, played.notes())
