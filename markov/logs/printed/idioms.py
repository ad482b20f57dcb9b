"""Shorthand that people print, written out so that each number has its own name."""

import re
from collections.abc import Callable

_FIGURE = r"[0-9][0-9,]{0,20}+(?:\.[0-9]{1,20}+)?(?:e-?[0-9]{1,3})?(?: ?%)?"
_LENGTHS = r"\b((?:rounds|turns|steps|rolls|lengths?)(?: range)?)"
_SUMMARY = r"(?:min|max|avg|mean|median|std|sd)"
_RANGE = r"([0-9]{1,15}) ?(?:[-\u2013]|to|\.\.) ?([0-9]{1,15})\b"
_SLASHED = r"([0-9.]{1,30}(?:/[0-9.]{1,30}){1,4})"


def _each_named(match: re.Match[str]) -> str:
    names, numbers = match[2].split("/"), match[3].split("/")
    if len(names) != len(numbers):
        return match[0]
    return " ; ".join(f"{name} {match[1]}: {number}" for name, number in zip(names, numbers, strict=True))


_IDIOMS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\b(player|side|team) ([0-9])\b(?![.,][0-9])", r"\1\2"),
    (r"\b(avg|ave|max|min|no|num|approx|std|dev|est|prob)\.(?= )", r"\1"),  # not the end of a sentence
    (r"^[a-z]{2,20} ([ab]: ?[0-9,]{1,20} (?:wins|\([0-9.]{1,9} ?%\)))", r"\1"),  # a noun before A or B
    (r"\bdefaultdict\(<class '\w+'>,", ""),
    (r"\b(?:tied|drawn) (rounds|rolls|turns)(?= ?:)", r"level \1"),  # not a draw, with its length
    (r"\b(?:test|runn|simulat|play|start|try)ing (?=[ab] ?[:=])", ""),
    (r"\{([12]): ([0-9]++), ([12]): ([0-9]++)\}", r"{player\1: \2, player\3: \4}"),
    (r"\bE[\[(]([a-z_ ]{1,30})[\])]", r"mean \1"),
    (rf"(?:±|\+/?-) ?{_FIGURE}", ""),  # a margin of error says nothing that the count does not
    (rf"\b9[059] ?% ?(?:CI|confidence interval)[ :=\[(]{{0,4}}{_FIGURE} ?(?:[-\u2013,]|to|\.\.) ?{_FIGURE}", ""),
    (r"\b(\w{1,30}) (?:beats?|defeat(?:s|ed)) \w+", r"\1 wins"),
    (rf"{_LENGTHS} ?[:=] ?{_RANGE}", r"min rounds: \2, max rounds: \3"),
    (rf"{_LENGTHS} \(?({_SUMMARY}(?:/{_SUMMARY}){{1,4}})\)? ?[:=] ?{_SLASHED}", _each_named),
]
_COMPILED = [(re.compile(pattern, re.IGNORECASE), plain) for pattern, plain in _IDIOMS]


def written_out(text: str) -> str:
    for pattern, plain in _COMPILED:
        text = pattern.sub(plain, text)
    return text
