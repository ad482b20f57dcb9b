from typing import Annotated

import typer

import markov

from ..options import Format, GameName, NoLimit, RuleSettings, SideA, SideB, find_game_type, matchup, settings
from ..output.page import Page, about, outcome_name
from ..output.progress import progress_bar
from ..output.screen import BOLD

EXAMPLES = ("formula blood 1 1", "formula war 3 5 --latex", "formula war a b")


def run(
    game: GameName,
    a: SideA = None,
    b: SideB = None,
    latex: Annotated[bool, typer.Option("--latex", help="Write the formulas in LaTeX.")] = False,
    rule: RuleSettings = None,
    form: Format = "text",
    digits: Annotated[int, typer.Option(hidden=True)] = 2,
    exact: Annotated[bool, typer.Option("--exact", hidden=True)] = False,
    no_limit: NoLimit = False,
) -> None:
    """The odds and the mean length as formulas.

    With the letters a and b as the sides, Dice War's formulas hold for any numbers of dice.
    """
    page, game_type = Page(form, digits, exact), find_game_type(game)
    with progress_bar() as progress:
        if [(side or "").lower() for side in (a, b)] == ["a", "b"] and game_type.counts_dice:
            head = {"game": game_type.name, "a": "a", "b": "b"}
            result = markov.formula(game_type.cls, progress=progress, no_limit=no_limit, **settings(game_type, rule))
        else:
            played = matchup(game, a, b, rule)
            head, result = about(played), markov.formula(played, progress=progress, no_limit=no_limit)
    import sympy

    formulas = {outcome_name(end): each for end, each in result.odds.items()} | {"Mean length": result.mean}
    if page.form == "json":
        answer = {"odds": {end: str(each) for end, each in result.odds.items()}, "rounds": {"mean": str(result.mean)}}
        typeset = (
            {end: sympy.latex(each) for end, each in (result.odds | {"mean": result.mean}).items()} if latex else None
        )
        return page.json(head | {"rules": result.rules, "symbols": result.symbols} | answer | {"latex": typeset})
    with page.text(f"{game_type.title}: {head['a']} (A) against {head['b']} (B)", result.rules):
        for symbol, meaning in result.symbols.items():
            page.say(f"{symbol} is {meaning}", indent="  ", hang="  ")
        for name, expression in formulas.items():
            page.lines(["", f"  {page.styled(name, BOLD)}"])
            if latex:
                page.lines([sympy.latex(expression)], "    ")
            elif isinstance(expression, sympy.Piecewise):
                (special, case), (general, _) = expression.args
                page.say(str(general), indent="    ", hang="  ")
                page.say(f"or {special} if {case.lhs} = {case.rhs}", indent="    ", hang="  ")
            else:
                page.say(str(expression), indent="    ", hang="  ")
