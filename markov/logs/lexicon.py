"""The words that the reader knows, whatever the game: for results, for columns, and in the names of figures.

They are matched in lower case, with a name's words apart, as `cells.words` gives them.
"""

import re

from .log import NOT_A

# Results

UNITS = "(?:rounds?|turns?|steps?|rolls?)"  # of a length
TRUTHS = {"true": "a", "yes": "a", "false": NOT_A, "no": NOT_A}
BY_WHO_IS_OUT = {(False, True): "a", (True, False): "b", (True, True): "draw"}
OPPOSITES = {"true": "false", "yes": "no", "1": "0", "t": "f", "y": "n"}
# Any noun may stand before A or B, as in `Warrior A`. Words that could turn the meaning, or narrow it, may not.
CALLED = re.compile(
    r"(?<![^ ])(?!(?:not|no|vs?|versus|against|beats?|over|to|than|or|but|only|exact|true|first|last|sudden|los\w+"
    r"|\w+(?:ed|ten|less|ous|ive|ly|est|ical)) )([a-z]{2,20}) (?=[ab]\b)"
)

# Columns

_PLAYER = {"a": "(?:a|(?:p|player) ?(?:1|a|one))", "b": "(?:b|(?:p|player) ?(?:2|b|two))"}
_HELD = "(?:side|hand|squad|dice|cards|army|size|start|starting|initial|count|n|num)"
_LEFT = "(?:left|remaining|final|end|survivors|after|holds|has|coins|chips|hp|health|lives|troops)"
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
OF_THE_PLAY = re.compile(r"left|remain|final|end|roll|lost|los[ei]|w[io]n|total|avg|mean|m(?:ax|in)")  # not the start
ABOUT_LENGTHS = re.compile(r"\b(?:max|min|limit|cap|mean|avg|average|median|sd|std|tied|per(?! game)|id|a|b|p1|p2)\b")
INDEX = re.compile(
    r"|#|i|unnamed 0|(?:.* )?(?:id|index|idx|no|nr|row)"
    r"|(?:game|run|trial|sim|simulation|match|battle|episode|iteration|rep)(?: (?:#|num|number))?"
)
NOT_LENGTHS = re.compile(
    r"\b(?:seed|time|timestamp|date|year|ms|seconds|elapsed|score|left|remaining|survivors|final|dice|cards|ties"
    r"|thread|worker|batch|version|percent|pct|%|share|max|min|limit|cap|mean|avg|average)\b"
)
WHO = re.compile(r"|unnamed.*|row labels|index|value|who|status|verdict|champion|survivor|res|w")  # may head winners
LOSER = re.compile(r"\blos[eist]|elimin|knock|\b(?:dead|died|defeated|beaten|bust|broke|ruined)\b|(?:^|is |ran )out$")
NOT_WINNERS = re.compile(rf"{LOSER.pattern}|first|start|lead|\btoss|predict|expect")
ALL_GAMES = re.compile(
    r"(?:(?:grand |n |num |number of )?(?:total|games|simulations|trials)(?: games)?(?: played)?|n|all)"
)
ABOUT_WINNERS = re.compile(r"\b(?:dice|score|hand|cards|left|survivors|rate|%|pct|percent|margin|count)\b")
# Words in a column's name that say whose `win` it holds, or that leave it open.
OF_A = {"a", "1", "one", "first", "attacker", "attackers", "my", "hero"}
OF_B = {"b", "2", "two", "second", "defender", "defenders", "opponent", "enemy"}
OF_NEITHER = re.compile(
    "winner|victor|results?|outcome|winning|who|won|wins?|status|flag|is|has|did|was|by|for|of|the|p|player|side|team"
    "|game|match|battle|fight|trial|run|sim|simulation|final|end|overall|dice"
)

# Figures: the sense of each word in their names. Words of the empty sense add nothing.

_SENSES = {
    "win": "win wins won winner winners winning victory victories",
    "loss": "loss losses lost lose loses",
    "rate": "rate rates % pct percent percentage percentages perc prob probability probabilities chance chances "
    "share fraction frac proportion ratio p pr",
    "length": "round rounds turn turns step steps roll rolls length lengths len moves tosses throws",
    "mean": "mean avg average ave",
    "median": "median",
    "shortest": "shortest quickest fastest",
    "longest": "longest slowest",
    "min": "min minimum fewest",
    "most": "max maximum most",
    "total": "total totals sum all overall grand",
    "games": "games simulations sims trials runs iterations battles matches samples",
    "count": "n num number no count counts # times freq frequency occurrences",
    "given": "when if given",
    "spread": "std stdev stddev sd deviation variance var percentile quartile mode ci interval error se stderr margin",
    "aside": "seed time timestamp date elapsed second seconds sec secs s ms minutes speed version dice die cards left "
    "remaining survivors score progress done workers threads cpu memory sides faces dtype",
    "": "of the per for by in is was were are has had a an and out game battle match played simulated ran running "
    "simulating playing after over took take takes last lasted lasts on final results result stats summary "
    "estimated observed empirical ended ending with it that about each completed finished duration",
}
SENSE = {word: sense for sense, each in _SENSES.items() for word in each.split()}
