from typing import Annotated

import typer

from markov.analysis.need import fewest_dice
from markov.errors import InputError
from markov.model import notation
from markov.model.model import make
from markov.work import Work

from ..options import Digits, Format, GameName, NoLimit, RuleSettings, ShowExact, UseBounds, find_game_type, rules_of
from ..output.page import Page, about
from ..output.progress import progress_bar

EXAMPLES = ("need war 6d6+d12", "need blood 6 --chance 80%")


def run(
    game: GameName,
    b: Annotated[str, typer.Argument(metavar="B", help="The side to beat.")],
    chance: Annotated[str, typer.Option(metavar="P", help="The chance to reach: 80%, 0.8 or 4/5.")] = "50%",
    rule: RuleSettings = None,
    form: Format = "text",
    digits: Digits = 2,
    exact: ShowExact = False,
    bounds: UseBounds = False,
    no_limit: NoLimit = False,
) -> None:
    """The fewest ordinary dice that give A a chance."""
    page, game_type = Page(form, digits, exact), find_game_type(game)
    if "/" in b or ".." in b:
        raise InputError("`need` takes one side to beat. For several, run it for each, or use `table`.")
    rules = rules_of(game_type, rule)
    with progress_bar() as progress:
        (found,) = fewest_dice(game_type, b, chance, rules, Work(progress, no_limit, page.bounds(bounds)))
    played = make(game_type, game_type.read_matchup(found["a"], found["b"]), rules)
    if page.form == "json":
        return page.json(about(played) | found)
    wanted = notation.plain(chance)
    page.digits = max(page.digits, len(wanted.removesuffix("%").partition(".")[2]) - 1 + 2 * ("%" in wanted))
    with page.text(
        f"{game_type.title}: A needs {played.a} to beat {played.b} with a chance of at least {wanted}", played.rules
    ):
        rows = (
            (f"With {played.a}", found["chance"], "a"),
            ("With one die fewer" if game_type.unit == "dice" else "With one fewer", found["one_fewer"], "a"),
        )
        page.chances([row for row in rows if row[1] is not None])
