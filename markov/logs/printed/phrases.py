"""A line that was printed for people, as names and values.

Each number is named by the words around it, so `A won 4,060 games (40.6%)` gives `A won games` and `a wins %`.
Words that say who won, and name no number, give `winner`.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..cells import cleaned, unmarked, without_nouns, words
from ..fields import LENGTH_FIGURES, RESULT_FIGURES, field_of, names_lengths, names_no_result, names_winner
from ..lexicon import INDEX, LOSER, NOT_WINNERS, TRUTHS, UNITS
from ..options import Options

WINNER = "winner"

_NUMBER = (
    r"-?(?:[0-9]{1,3}(?:(?:,[0-9]{3})++|(?:[ '_\u2019][0-9]{3})++)(?![0-9])(?:\.[0-9]++)?"
    r"|[0-9]++(?:\.[0-9]++)*+(?:,[0-9]++(?= ?%))?|(?<![\w.])\.[0-9]++)(?:e[+-]?[0-9]++)?(?: ?%)?"
)
_TOKEN = re.compile(
    r"""(?P<mark>=>|->|[:=]) ?(?:(?P<quote>["'])(?P<text>[^"']{0,80})(?P=quote)(?! ?[:=])"""
    r"""|(?P<list>\[[^\[\]{}:=%]{0,200}\]))?"""
    r"|(?P<word>[0-9]*+d[0-9][\w+:]*+(?<!:)|[0-9]++(?::[0-9]++){2,}|\+[0-9]\b|[^\W\d][\w]*+(?:-[ab]\b(?==))?|%)"
    rf"|(?P<number>{_NUMBER})|(?P<stop>[,;|()\[\]{{}}!?]|\.(?= |$)| - )|(?P<of>/)"
)
_HAND = r"[0-9]*+d[0-9]++(?:\+[0-9]*+d[0-9]++)*+|[0-9]++"
_SQUAD = r"(?:(?:10|[2-9JQKA]) ){0,12}(?:10|[2-9JQKA])"
_LISTED = r""""[^"]{1,60}"|\[[^\[\]]{1,80}\]"""
_MATCHUP = re.compile(
    rf"(?<![\w.,])({_LISTED}|{_SQUAD}|{_HAND})(?: dice)? ?(?:vs?\.?|versus|against) ?"
    rf"({_LISTED}|{_SQUAD}(?= ?(?:[-:,;|()=]|$))|{_HAND})(?: dice)?(?![\w%]|[.,][0-9])"
)
_REMARK = re.compile(r"\(([^()]{0,40})\)(?=[^\W\d]{0,20}(?: [^\W\d]{1,20}){0,3} ?[:=] ?[0-9.])")
_CELLS = re.compile(r"^\|? ?([^\W\d][^|,;:=]{0,60}?) ?[|,;] ?(?=[0-9.][0-9.,% ]*+\|?$)")
_FILLING = re.compile(r"\b(?:winner|result|outcome|in|after|is|was|it|s|the|game|over|ends?|ended|a(?= draw| tie))\b")
_LINKS = ("after", "in", "with", "on", "at")
_UNIT = re.compile(rf"{UNITS}|games?|times|dice|simulations|trials|seconds|s|ms", re.IGNORECASE)
_SPEAKS_OF_RESULTS = re.compile(r"\b(?:wins?|won|winner|victory|los[et]s?|draw|tied?|beats?|defeats?|timeout)\b")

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


# Shorthand that people print, written out so that each number has its own name.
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
_SHORTHAND = [(re.compile(pattern, re.IGNORECASE), plain) for pattern, plain in _IDIOMS]


class _Run(NamedTuple):
    """Words, perhaps none, and the token that ends them."""

    words: list[str]
    end: str  # number, value, mark or stop
    token: str = ""


def _runs(text: str) -> Iterator[_Run]:
    run: list[str] = []
    for match in _TOKEN.finditer(text):
        if match["word"] or match["of"]:
            run.append(match["word"] or "of")
            continue
        yield _Run(run, "mark" if match["mark"] else match.lastgroup or "", match[0])
        run = []
        if match["quote"] or match["list"]:
            yield _Run([], "value", match["list"] or match["text"])
    yield _Run(run, "stop")


@lru_cache(1 << 14)
def parse(line: str, heading: str, options: Options) -> "Sentence":
    """What a line says, under the heading that earlier lines left in force."""
    text = unmarked(line)
    for pattern, plain in _SHORTHAND:
        text = pattern.sub(plain, text)
    text = _CELLS.sub(r"\1: ", text)
    text = _REMARK.sub(lambda match: " " if re.search(r"\b[0-9]", match[1]) else f" {match[1]} ", text)
    return Sentence(text, heading, options)


class Sentence:
    """What one line says, as pairs of a name and a value."""

    def __init__(self, text: str, heading: str, options: Options) -> None:
        self.pairs: list[tuple[str, str]] = []
        self.heading = heading  # words that introduce what follows, as in `Wins:`
        self.is_doubtful = False  # whether other words in it speak of a result
        self._subject, self._options = "", options  # the subject is the last number's, for a next one that has none
        if match := _MATCHUP.search(text):
            self.pairs += [("A side", match[1]), ("B side", match[2])]
            text = f"{text[: match.start()]} ; {text[match.end() :]}"
        self._read(text)

    def _read(self, text: str) -> None:
        """Take the runs of words in turn. What came before a run may take its first words."""
        runs, name = list(_runs(text)), list[str]()
        for (run, kind, token), (following, end, _) in pairwise([*runs, runs[-1]]):
            name = name + run
            if kind == "mark" and not following and end in ("number", "value"):
                continue
            if kind == "number":
                self._number(name, token, following, end)
            elif kind == "value":
                self._add(" ".join(name), token)
            elif kind == "mark":
                self._introduction(name, following, end)
            else:
                self._statement(name)
                self.heading = "" if token == "}" else self.heading
            name = []

    def _is_winner(self, name: str) -> bool:
        says_who = names_winner(name, self._options) and not NOT_WINNERS.search(words(name))
        return says_who and not words(name).endswith(("results", "wins", "won"))

    def _result(self, run: list[str]) -> str | None:
        """The words as a result, if they are one."""
        text = " ".join(_FILLING.sub(" ", words(" ".join(run))).split())
        subject = re.sub(r" (?:wins|won)$", "", text)
        for spelling in text, subject, re.sub(r"(?<=[a-z])(?=[0-9])", " ", subject), re.sub(r"^player", "", subject):
            if spelling and spelling in self._options.labels:
                return spelling
        is_name = subject != text and subject.isalnum() and subject not in ("who", "total")
        return text if text and self._options.result(text) is not None else subject if is_name else None

    def _statement(self, run: list[str]) -> None:
        """Words with no number or colon are a result, a heading, or nothing."""
        text = words(" ".join(run))
        if (result := self._result(run)) and text not in ("wins", "losses", "draws", "ties"):
            self.pairs.append((WINNER, result))
            return
        self.is_doubtful |= bool(_SPEAKS_OF_RESULTS.search(text))
        field = field_of(text, self._options)
        if (field.kind == "rate" or field == ("wins", "b")) and not self.pairs:
            self.heading = text  # a title, such as `Win percentage` or `Results for player 2`

    def _introduction(self, name: list[str], following: list[str], end: str) -> None:
        """Words before a colon name the words after it, or else head them."""
        text = " ".join(name)
        free = following[:-1] if end == "mark" else following
        if free and self._is_winner(text):
            if without_nouns(words(" ".join(free[:2]))) in ("a", "b") and len(free) > 1:  # as in `Winner: Warrior A`
                del following[0]
                return self._introduction(name, following, end)
            size = next((n for n in range(min(len(free), 5), 0, -1) if self._result(free[:n])), 1)
            rest = " ".join(following[size:])
            if end == "stop" or (rest and field_of(rest, self._options).kind not in RESULT_FIGURES):
                self.pairs.append((WINNER if self._result(free[:size]) else text, self._result(free[:size]) or free[0]))
                del following[:size]
                return
        kind = field_of(text, self._options).kind
        is_hand = kind in ("side", "bare") and free and re.match(r"[0-9]*d[0-9]", free[0])
        is_truth = free and cleaned(free[0]) in (TRUTHS if names_winner(text, self._options) else ("true", "false"))
        if free and LOSER.search(words(text)) and (who := self._result(free[:2]) or self._result(free[:1])):
            self.pairs.append((text, who))  # and not the winner
            del following[: 1 + bool(self._result(free[:2]))]
        elif free and (is_hand or is_truth or self._options.setting(text)):
            self.pairs.append((text, following.pop(0)))
        else:
            self.heading = text
            self.is_doubtful |= not following and end == "stop" and words(text) == WINNER

    def _number(self, before: list[str], number: str, following: list[str], end: str) -> None:
        """Name a number by the words before it, and by as many of those after it as belong to it."""
        has_unit = bool(following and _UNIT.fullmatch(following[0]))
        follows_index = bool(before and INDEX.fullmatch(words(" ".join(before))))  # as in `Game 7`
        clause = next((i for i, word in enumerate(following) if word in ("and", *_LINKS)), 0)
        if before in ([], ["and"]) and field_of(" ".join(following[:clause]), self._options).kind == "wins":
            taken = clause  # as in `7 games won and 5 games lost on roll 3`
        elif follows_index and not (has_unit and end == "stop"):
            taken = 0
        elif end == "stop":
            taken = len(following) if not before or not self._result(following) else 0
        else:
            is_bound = bool(before) and before[-1].lower() in ("after", "for", "over", "of", "from")
            can_spare_unit = has_unit and (is_bound or len(following) > 1)  # or else it names the next number
            comes_first = not before and end == "number"  # as in `3 wins 4 losses`
            taken = 1 if can_spare_unit or comes_first else 0
        after, following[:taken] = following[:taken], []
        if number.endswith("%"):
            after.append("%")
        self._add(" ".join(self._without_winner(before, after) + after), number)

    def _without_winner(self, before: list[str], after: list[str]) -> list[str]:
        """In `B wins after 40 rounds`, the number is not B's wins."""
        is_figure = field_of(" ".join(before + after), self._options).kind in (*RESULT_FIGURES, *LENGTH_FIGURES)
        if is_figure and (after or before[-1].lower() != "after"):
            return before
        for size in range(min(len(before), 8), 0, -1):
            result, rest = self._result(before[:size]), before[size:]
            has_link = any(word.lower() in _LINKS for word in before[size - 1 : size + 1])
            is_plain = not rest or _SPEAKS_OF_RESULTS.search(words(" ".join(before[:size])))
            is_length = is_plain and names_lengths(" ".join(rest + after))
            if result and "%" not in after and (has_link or is_length):
                self.pairs.append((WINNER, result))
                return [word for word in rest if word.lower() not in _LINKS]
        return before

    def _add(self, name: str, value: str) -> None:
        name = self._completed(name, value)
        field = field_of(name, self._options)
        if field.kind == "wins" and value.startswith("0.") and value.strip("0."):
            name = f"{name} rate"
        if field.kind in RESULT_FIGURES and field.outcome is not None:
            self._subject = re.sub("%| rate$", "", name)
        elif field.kind in (*LENGTH_FIGURES, "rounds"):
            self._subject = "rounds"
        elif field.kind == "run":
            self._subject = "progress"
        if field.kind != "unread" or name not in dict(self.pairs[-9:]):
            self.pairs.append((name, value))

    def _completed(self, name: str, value: str) -> str:
        """A name such as `A`, `max` or `%` takes the rest of its meaning from its heading or the number before."""
        field, options = field_of(name, self._options), self._options
        if words(name) == "of":
            return "progress" if self._subject == "progress" else "games"
        if not name or (field.kind == "rate" and field.outcome is None):
            fuller = f"{self._subject or self.heading} {name or 'rate' * value.startswith('0.')}".strip()
            is_again = any(field_of(each, options) == field_of(fuller, options) for each, _ in self.pairs[-9:])
            is_unclear = self._subject == "rounds" or (is_again and self._subject not in ("", "progress"))
            return f"another figure for {self._subject.strip()}" if is_unclear else fuller
        is_anyones = field.kind in RESULT_FIGURES and names_no_result(name, options)
        if is_anyones and field_of(self.heading, options).outcome == "b":
            return f"{self.heading} {name}"
        if field.kind in ("bare", "unread") or is_anyones:
            for context in self.heading, self._subject if self._subject == "rounds" else "":
                fuller = f"{context} {name}"
                if context and field_of(fuller, options).kind in ("wins", "rate", "side", *LENGTH_FIGURES):
                    return fuller
        is_aside = field_of(self.heading, options).kind in ("aside", "unread") or LOSER.search(words(self.heading))
        return f"{self.heading} {name}" if is_aside and field.kind in RESULT_FIGURES else name
