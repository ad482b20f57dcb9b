"""What the columns of a log are usually called. Names are matched with their words apart, in lower case."""

import re

from .cells import words
from .options import Options

_PLAYER = {"a": "(?:a|(?:p|player) ?(?:1|a|one))", "b": "(?:b|(?:p|player) ?(?:2|b|two))"}
_HELD = "(?:side|hand|squad|dice|cards|army|size|start|starting|initial|count|n|num)"
_LEFT = "(?:left|remaining|after|holds|has|coins|chips|hp)"
_RESULT = "(?:winner|victor|results?|outcome|winning|who won)"

A_WON = re.compile(rf"(?:{_PLAYER['a']} ?)?(?:won|wins?)|won by {_PLAYER['a']}")
B_WON = re.compile(rf"{_PLAYER['b']} ?(?:won|wins?|is winner)|won by {_PLAYER['b']}")
ROLES = {
    "winner": re.compile(rf"(?:.* )?{_RESULT}(?: .*)?|{A_WON.pattern}|{B_WON.pattern}"),
    # pandas calls the column of a count `size`, or `0`.
    "count": re.compile(
        r"counts?(?: of .*)?|n|games|(?:n|num|number of) ?games|freq|frequency|total|times|occurrences|wins|size|0"
    ),
    "rounds": re.compile(r"(?:.* )?(?:n|num)?(?:rounds?|turns?|steps?|rolls?|length|moves|tosses|throws)(?: .*)?"),
    "a": re.compile(rf"(?:{_HELD} ?)*{_PLAYER['a']}(?: ?{_HELD})*|(?:{_HELD} ?)+1|a ?0|attackers?"),
    "b": re.compile(rf"(?:{_HELD} ?)*{_PLAYER['b']}(?: ?{_HELD})*|(?:{_HELD} ?)+2|b ?0|defenders?"),
}
HOLDINGS = {  # in a trace, a side may also be named by what it has left
    side: re.compile(rf"(?:(?:{_HELD}|{_LEFT}) ?)*+{player}(?: ?(?:{_HELD}|{_LEFT}))*+")
    for side, player in _PLAYER.items()
}
RUN = re.compile(r"(?:random |rng )?seed|(?:run|batch|worker|thread|chunk|experiment|repeat)(?: \w+)?")
TOTAL = re.compile(r"(?:grand |sub ?)?totals?|sum|all(?: runs| games)?|overall|combined")
DERIVED = re.compile(r"mean|average|avg|std|sd|min|max|median")
MATCHUP = re.compile(r"match ?up|sides|pairing|a vs? b")
GAME_NUMBER = re.compile(r"(?:game|trial|sim|simulation|match|battle|episode)(?: ?(?:#|num|number|id|index|no|nr))?")
BOTH_SIDES = re.compile(
    r"(?:(?:start|starting|initial|n|num|number of) ?)*(?:dice|hand|hand size|squad)(?: each| per \w+)?"
)
HELD = re.compile(r"\w+ (?:dice|hand|squad|cards|army)|(?:dice|hand|squad|cards|army) \w+")  # by someone
ABOUT_LENGTHS = re.compile(r"\b(?:max|min|limit|cap|mean|avg|average|median|sd|std|tied|per(?! game)|id|a|b|p1|p2)\b")
INDEX = re.compile(
    r"|#|i|unnamed 0|(?:.* )?(?:id|index|idx|no|nr|row)"
    r"|(?:game|run|trial|sim|simulation|match|battle|episode|iteration|rep)(?: (?:#|num|number))?"
)
NOT_LENGTHS = re.compile(
    r"\b(?:seed|time|timestamp|date|year|ms|seconds|elapsed|score|left|remaining|survivors|final|dice|cards|ties"
    r"|thread|worker|batch|version|percent|pct|%|share|max|min|limit|cap|mean|avg|average)\b"
)
NOT_WINNERS = re.compile(r"los[est]|first|start|lead")
ALL_GAMES = re.compile(
    r"(?:(?:grand |n |num |number of )?(?:total|games|simulations|trials)(?: games)?(?: played)?|n|all)"
)
_ABOUT_WINNERS = re.compile(r"\b(?:dice|score|hand|cards|left|survivors|rate|%|pct|percent|margin|count)\b")


def names_winner(cell: object, options: Options) -> bool:
    given, name = options.columns.get("winner"), words(cell)
    if given is not None and not given.isdigit() and not options.lacks("winner"):
        return name == words(given)
    return len(name) < 30 and bool(ROLES["winner"].fullmatch(name)) and not _ABOUT_WINNERS.search(name)


def names_lengths(cell: object) -> bool:
    name = words(cell)
    return len(name) < 60 and bool(ROLES["rounds"].fullmatch(name)) and not ABOUT_LENGTHS.search(name)


def names_side(cell: object) -> str | None:
    name = words(cell)
    return next((side for side in "ab" if len(name) < 40 and ROLES[side].fullmatch(name)), None)
