from typing import Annotated, Any

import markov

from ..options import flag
from ..output.answer import Answer, about
from ..output.printer import Printer, outcome_name
from ..output.screen import BOLD
from ..question import Question, takes

EXAMPLES = ("formula blood 1 1", "formula war 3 5 --latex", "formula war a b")


@takes("game a b * rule form no_limit")
def run(question: Question, latex: Annotated[bool, flag("--latex", "Write the formulas in LaTeX.")] = False) -> Answer:
    """The odds and the mean length as formulas.

    They exist for Blood Dice, and for Dice War with one kind of die. With the letters a and b as the sides,
    Dice War's formulas hold for any numbers of dice.
    """
    game_type = question.game_type
    if [(side or "").lower() for side in (question.a, question.b)] == ["a", "b"] and game_type.counts_dice:
        data: dict[str, Any] = {"game": game_type.name, "a": "a", "b": "b"}
        result = markov.formula(game_type.cls, **question.settings)
    else:
        data, result = about(question.played), markov.formula(question.played)
    import sympy

    formulas = result.odds | {"mean": result.mean}
    typeset = {name: sympy.latex(each) for name, each in formulas.items()} if latex else None

    def text(out: Printer) -> None:
        out.sentences(f"{symbol} is {meaning}" for symbol, meaning in result.symbols.items())
        for name, expression in formulas.items():
            out.lines(["", f"  {out.styled('Mean length' if name == 'mean' else outcome_name(name), BOLD)}"])
            if typeset:
                out.lines([typeset[name]], "    ")
            elif isinstance(expression, sympy.Piecewise):
                (special, case), (general, _) = expression.args
                out.say(str(general), indent="    ", hang="  ")
                out.say(f"or {special} if {case.lhs} = {case.rhs}", indent="    ", hang="  ")
            else:
                out.say(str(expression), indent="    ", hang="  ")

    data |= {"rules": result.rules, "symbols": result.symbols, "odds": result.odds}
    data |= {"rounds": {"mean": result.mean}, "latex": typeset}
    return Answer(text, data, f"{game_type.title}: {data['a']} (A) against {data['b']} (B)", result.rules)
