"""The words in which a log or a simulator says who won."""

import re

_SIDE_WON = re.compile(
    r"(?:(?:winner|wins?|won|victory|victories)(?: is| for| by)? )?"
    r"(?:(?:player|side|team|p) ?(?P<named>[12ab]|one|two)|(?P<letter>[ab])|(?P<place>first|second)(?: player)?)"
    r"(?: ?(?:wins?|won|victory|victories))?"
)
_UNFINISHED = (
    "unfinished|timeout|timeouts|time out|timed out|out of time|incomplete|not finished|aborted|capped|cut off|cutoff|"
    "censored|max rounds|endless"
)
RESULT_WORDS = {
    **dict.fromkeys(("win", "wins", "won", "w"), "a"),
    **dict.fromkeys(("loss", "losses", "lose", "lost", "l"), "b"),
    **dict.fromkeys(("draw", "draws", "drawn", "d", "tie", "ties", "tied", "stalemate", "stalemates"), "draw"),
    **dict.fromkeys(_UNFINISHED.split("|"), "unfinished"),
}


def named_result(label: str) -> str | None:
    """The result that a label names beyond doubt, such as `a` for `Player 1 wins!`."""
    text = " ".join(re.split(r"[\s_-]+", label.lower().strip().rstrip("!."))).removesuffix(" games")
    if match := _SIDE_WON.fullmatch(text):
        return "a" if (match["named"] or match["letter"] or match["place"]) in ("1", "a", "one", "first") else "b"
    return RESULT_WORDS.get(text)
