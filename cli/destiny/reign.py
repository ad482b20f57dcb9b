from typing import Annotated

import markov
from markov import DestinyBattle
from markov.errors import InputError
from markov.games import game_names
from markov.model.model import adapt

from ..options import argument
from ..output.answer import Answer
from ..question import Question, takes
from .variants import require_destiny

EXAMPLES = ('reign "10 Q K"', 'reign "10 Q K" "9 8 A" "J 2 3"')
_STREAKS = "At least 1 win", "At least 2 in a row", "All 3, and retires"


@takes("* rule form digits exact no_limit")
def run(
    question: Question,
    squads: Annotated[
        list[str], argument("SQUAD [CHALLENGER]...", "The champion, then up to three challengers. The rest are dealt.")
    ],
) -> Answer:
    """Dice of Destiny: a champion's chances of winning again and again."""
    first = "-".join(squads[0].lower().replace("_", " ").split())
    named = squads[0] if first in game_names() or ".py" in first else None
    require_destiny(question, "reign", named)
    settings, squads = question.settings, squads[bool(named) :]
    if not squads:
        raise InputError('Name the champion\'s squad, as in: markov reign "10 Q K"')
    battles = [DestinyBattle(squads[0], other, **settings) for other in squads]
    wins = markov.reign(squads[0], *squads[1:], **settings)
    champion, rules = battles[0].a, battles[0].rules
    challengers = [battle.b for battle in battles[1:]] + [None] * (len(wins) + 1 - len(battles))
    met = ", then ".join(squad or "a dealt squad" for squad in challengers) if battles[1:] else "dealt squads"
    return Answer(
        lambda out: out.chances((name, chance, "a") for name, chance in zip(_STREAKS, wins, strict=True)),
        {"rules": rules, "champion": champion, "challengers": challengers, "wins": wins},
        f"Dice of Destiny: champion {champion} against {met}",
        rules,
        list(dict.fromkeys(text for battle in battles[1:] for text in adapt(battle).notes())),
        goals=list(filter(None, [battles[0].settings.goal.line])),
    )
