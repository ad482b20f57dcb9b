"""What the name of a figure says, word by word: `avgRounds` is a mean length, `P2 win %` a rate of B's wins.

A name counts only if every word of it is understood. One that speaks of results or lengths in other words is
`unread`, and the verdict says so.
"""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from .cells import usual_result, without_nouns, words
from .lexicon import ABOUT_LENGTHS, ABOUT_WINNERS, BOTH_SIDES, INDEX, MATCHUP, ROLES, RUN, SENSE
from .options import Options

LENGTH_FIGURES = ("mean", "total", "median", "shortest", "longest", "most")  # `most` is the longest, or a cap
RESULT_FIGURES = ("wins", "rate", "bare")  # a `bare` A or B may head its wins or what it holds
FIGURES = (*RESULT_FIGURES, *LENGTH_FIGURES, "rounds", "stranger", "unread")

_GLUED = re.compile(r"\b(a|b|avg|mean|min|max|num|n|total|win|wins|draw)(wins?|rate|pct|rounds|turns|len|games|a|b)\b")
_ARTICLE = re.compile(r"\ba (?=(?:game|match|battle|draw|tie)\b(?! s))|\bof the time\b")
_PLAYER = re.compile(r"\b(?:(?:player|side|team|p) (?:[12ab]|one|two)|(?:first|second) player)\b")


class Field(NamedTuple):
    """What a name stands for. The kind is one of `FIGURES`, or games, side, matchup, setting, run, aside or unknown."""

    kind: str
    outcome: Hashable | None = None


def spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[0-9])|(?<=[0-9])(?=[a-z])", " ", words(name))


@lru_cache(4096)
def field_of(name: str, options: Options) -> Field:
    plain = words(name)
    if len(plain) > 100:
        return Field("unknown")
    outcomes, senses = _senses(name, options)
    if not outcomes and options.setting(name):
        return Field("setting")
    if outcomes and not senses and names_side(name):
        return Field("bare", outcomes[0])
    if side := names_side(name):
        return Field("bare" if senses <= {"count"} and outcomes else "side", side)
    if MATCHUP.fullmatch(plain) or BOTH_SIDES.fullmatch(plain):
        return Field("matchup" if MATCHUP.fullmatch(plain) else "unknown")
    if not outcomes and (INDEX.fullmatch(plain) or RUN.fullmatch(plain)):
        return Field("run")
    if not outcomes and "rate" not in senses and re.search(r"\b(?:winner|winning|who)\b", plain):
        return Field("aside")
    if "aside" in senses:
        return Field("aside")
    if senses & {"length", "shortest", "longest"} or ("games" in senses and senses & {"mean", "median"}):
        return _of_lengths(outcomes, senses)
    return _of_results(outcomes, senses)


def _senses(name: str, options: Options) -> tuple[list[Hashable], set[str]]:
    """The results that a name mentions, and the sense of its other words, `?` being any that is not known."""
    text, outcomes = f" {spaced(name)} ", []
    for label in sorted(options.labels, key=len, reverse=True):
        for spelling in f" player {spaced(label)} ", f" p {spaced(label)} ", f" {spaced(label)} ":
            if spelling.strip() and spelling in text:
                text = text.replace(spelling, " ")
                outcomes.append(options.labels[label])
    text = _ARTICLE.sub(" ", _GLUED.sub(r"\1 \2", text))
    outcomes += map(usual_result, _PLAYER.findall(text))
    text = re.sub(r"\b(?:timed? out|not finished|cut off)\b", "timeout", _PLAYER.sub(" ", text))
    senses, has_win = set(), bool(re.search(r"\bw[io]n", text))
    for word in (without_nouns(text) if has_win else text).split():
        outcome = usual_result(f"p{word}" if word in ("1", "2") and has_win else word)
        if outcome and SENSE.get(word) not in ("win", "loss") and word not in ("second", "first"):
            outcomes.append(outcome)
        else:
            senses.add(SENSE.get(word, "?"))
    return list(dict.fromkeys(outcomes)), senses - {""}


def _of_lengths(outcomes: list[Hashable], senses: set[str]) -> Field:
    given = outcomes[0] if len(outcomes) == 1 and "given" in senses else None
    rest = senses - {"length", "games", "count"} - ({"given", "win"} if given else set())
    if len(rest) > 1:
        rest -= {"total"}
    kinds = {"shortest" if sense == "min" else sense for sense in rest} or {"rounds"}
    if len(kinds) > 1 or (outcomes and not given) or not kinds <= {*LENGTH_FIGURES, "rounds"}:
        return Field("unread")
    return Field(kinds.pop(), given)


def _of_results(outcomes: list[Hashable], senses: set[str]) -> Field:
    rest = senses - {"win", "loss", "rate", "games", "count", "total"}
    if not outcomes and not senses & {"win", "loss"}:
        if senses and not rest:
            return Field("rate" if "rate" in senses else "games")
        return Field("unread" if senses & {"mean", "median", "min", "most", "spread", "rate"} else "unknown")
    if not outcomes and rest == {"?"} and "win" in senses:
        return Field("stranger")
    whose = outcomes[0] if outcomes else "a"
    if rest or len(outcomes) > 1 or ("loss" in senses and outcomes and (whose not in ("a", "b") or "win" in senses)):
        return Field("unread")
    return Field("rate" if "rate" in senses else "wins", "ab"[whose == "a"] if "loss" in senses else whose)


def is_of_results(name: str, options: Options) -> bool:
    """Whether a figure, understood or not, says who won. A length, or a margin of error, does not."""
    outcomes, senses = _senses(name, options)
    is_other = senses & {"length", "shortest", "longest", "spread", "aside"}
    return bool(senses & {"win", "loss"} or (outcomes and not senses & {"mean", "median"})) and not is_other


def names_no_result(name: str, options: Options) -> bool:
    """Whether a name, such as `wins`, leaves it to its surroundings to say whose they are."""
    return not _senses(name, options)[0]


def names_winner(cell: object, options: Options) -> bool:
    given, name = options.columns.get("winner"), words(cell)
    if given is not None and not given.isdigit() and not options.lacks("winner"):
        return name == words(given)
    return len(name) < 30 and bool(ROLES["winner"].fullmatch(name)) and not ABOUT_WINNERS.search(name)


def names_lengths(cell: object) -> bool:
    name = words(cell)
    return len(name) < 60 and bool(ROLES["rounds"].fullmatch(name)) and not ABOUT_LENGTHS.search(name)


def names_side(cell: object) -> str | None:
    name = words(cell)
    return next((side for side in "ab" if len(name) < 40 and ROLES[side].fullmatch(name)), None)
