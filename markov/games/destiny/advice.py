"""The legal moves at one moment of a battle, in words for the table."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from operator import gt, itemgetter, lt

from ...display import with_article
from ...engine.advice import Move
from ...errors import InputError
from ...ratios import Ratio, fraction
from .arena import Arena
from .jacks import Jacks
from .played import SquadPair
from .rulebook import ACE, JACK, KING, NAMES, QUEEN, SPENT_JACK
from .scores import FOLLOWER, LEADER
from .settings import DestinyRules
from .squads import Squad

_UNKNOWN = Fraction(0)  # a move's chance until it is judged
_WORDS = {card: f"the {name}" for card, name in NAMES.items()}
_WORDS |= {SPENT_JACK: "the spent Jack", JACK: "a Jack", QUEEN: "the Queen", KING: "the King", ACE: "the Ace"}


def advise(
    squads: SquadPair, rules: DestinyRules, side: str, passed: bool, scores: tuple[int, int] | None
) -> tuple[tuple[Move, ...], tuple[str, ...]]:
    """The moves and the tips, under rules in which this side is optimal and the first option is known."""
    adviser = Adviser(Arena(rules), squads, side)
    if scores:
        return adviser.round(scores if rules.first == "a" else (scores[1], scores[0])), tuple(adviser.king_tips())
    moves = adviser.jacks(passed)
    if any(move.best and move.action == "swap" for move in moves):
        return moves, ()
    return moves, (*adviser.king_tips(), *adviser.later_question())


class Adviser:
    """Advises one side. Among equally good moves the first listed is best."""

    def __init__(self, arena: Arena, squads: SquadPair, side: str) -> None:
        self._arena, self._is_a = arena, side == "a"
        self._side = LEADER if side == arena.rules.first else FOLLOWER
        a, b = (arena.roster[key] for key in zip(squads, arena.styles, strict=True))
        self._mine, self._theirs = (a, b) if self._is_a else (b, a)
        self._forces = (a.force, b.force) if arena.rules.first == "a" else (b.force, a.force)

    def jacks(self, passed: bool) -> tuple[Move, ...]:
        options = Jacks(self._arena).options(self._mine, self._theirs, self._side == LEADER, passed)
        if self._mine.plays_jacks:
            passing = "pass: play no Jack"
        else:
            passing = "wait for the other side's Jack, and then roll" if self._theirs.plays_jacks else "roll the dice"
        moves = []
        for fight, _, _, swap in options:
            if swap is None:
                moves.append((fight.value, Move("pass", passing, _UNKNOWN)))
            else:
                give, take = swap
                text = f"play the Jack: give {_WORDS[give]}, take {_WORDS[take]}"
                moves.append((fight.value, Move("swap", text, _UNKNOWN, give=NAMES[give], take=NAMES[take])))
        return self._judged(moves)

    def before_a_round(self) -> Fraction:
        """The side's chance once the Jacks are over and before anyone rolls, in a battle that has a winner."""
        leaders = fraction(self._arena.fight(*self._forces).value)
        return leaders if self._side == LEADER else 1 - leaders

    def round(self, scores: tuple[int, int]) -> tuple[Move, ...]:
        """The scores are the leader's and the follower's."""
        for force, score in zip(self._forces, scores, strict=True):
            if not force.front:
                raise InputError("The battle is over: a side has no troop. Give the living troops with --scores.")
            possible = _possible_scores(force)
            if score not in possible:
                bonus = f"+{force.style.bonus}" if force.style.bonus else ""
                raise InputError(
                    f"A score of {score} is impossible with {with_article(force.front)} and {force.style.dice}{bonus}: "
                    f"it is from {possible[0]} to {possible[-1]}. Give troop plus dice, A's score first."
                )
        side, other, force = self._side, 1 - self._side, self._forces[self._side]
        places = [self._arena.place(*self._forces, each, scores[each]) for each in (LEADER, FOLLOWER)]
        moves: list[tuple[Ratio, Move]] = []

        def add(value: Ratio, action: str, text: str, die: str | None = None) -> None:
            moves.append((1 - value if side == FOLLOWER else value, Move(action, text, _UNKNOWN, die=die)))

        def unless_answered(value: Ratio) -> Ratio:
            if not self._forces[other].kings:
                return value
            round_ = self._arena.round(*self._forces)
            roller = round_.tactics.roller(other, places[other], places[side])
            return value if roller is None else round_.value_of_king(other, roller, places[1 - roller])

        if scores[side] > scores[other]:
            accepted = self._after_loss(other, self._arena.saves(*self._forces, other))
            add(unless_answered(accepted), "pass", "wait: you are ahead")
            return self._judged(moves)
        if scores[side] == scores[other]:
            anew = self._arena.fight(*self._forces).value
            add(unless_answered(anew) if side == LEADER else anew, "pass", "pass: spend nothing on level scores")
        else:
            add(self._after_loss(side, False), "accept", f"accept the loss: the {force.front} dies")
            if force.aces:
                add(self._after_loss(side, True), "ace", f"spend the Ace: keep the {force.front}")
        for roller in force.rollers(side) if force.kings else ():
            whose = "own" if roller == side else "theirs"
            text = "spend the King: roll again" if roller == side else "spend the King: the other side rolls again"
            value = self._arena.round(*self._forces).value_of_king(side, roller, places[1 - roller])
            add(value, "king", text, None if force.style.king == "own" else whose)
        return self._judged(moves)

    def _judged(self, moves: list[tuple[Ratio, Move]]) -> tuple[Move, ...]:
        """The moves with the best marked, from their values to the adviser. A battle that nobody wins is a half."""
        most, best = max(moves, key=itemgetter(0))
        has_ties = sum(value == most for value, _ in moves) > 1
        nobody_wins = self._arena.no_luck or not (self._mine.front or self._theirs.front)
        return tuple(
            replace(
                move,
                chance=fraction(value // 1 if nobody_wins else value),
                best=move is best,
                tied=has_ties and value == most,
            )
            for value, move in moves
        )

    def _after_loss(self, loser: int, saved: bool) -> Ratio:
        forces = list(self._forces)
        forces[loser] = forces[loser].less_ace if saved else forces[loser].fallen
        return self._arena.fight(*forces).value

    def king_tips(self) -> Iterator[str]:
        """At which scores a King is worth spending, with the squads as they stand."""
        side, other = self._side, 1 - self._side
        force = self._forces[side]
        if not (force.kings and force.front and self._forces[other].front):
            return
        round_ = self._arena.round(*self._forces)
        own, theirs = (
            {score: self._arena.place(*self._forces, each, score) for score in _possible_scores(self._forces[each])}
            for each in (side, other)
        )
        accepted = self._after_loss(side, self._arena.saves(*self._forces, side))
        better = lt if side == FOLLOWER else gt
        lowest, highest = min(own), max(theirs)
        behind, level = [], []
        for roller in force.rollers(side):
            whose = "" if force.style.king == "own" else " on your dice" if roller == side else " on theirs"
            if roller == side:
                standing, word = {score: place for score, place in theirs.items() if score > lowest}, "against"
            else:
                standing, word = {score: place for score, place in own.items() if score < highest}, "with"
            worth = [s for s, place in standing.items() if better(round_.value_of_king(side, roller, place), accepted)]
            if worth:
                behind.append(f"{whose} {word} {_spans(worth)}")
            tied = [
                s for s, place in own.items() if s in theirs and round_.tactics.roller(side, place, place) == roller
            ]
            if tied:
                level.append(f"{whose} at {_spans(tied)}")
        for when, cases in ("behind", behind), ("level", level):
            yield f"When {when}, spend a King{'; or'.join(cases)}." if cases else f"When {when}, keep the King."

    def later_question(self) -> Iterator[str]:
        """For a side with no Jack to play, how to ask about the powers that come later."""
        if self._mine.plays_jacks or not (self._mine.front and self._theirs.front):
            return
        if not any(squad.kings or squad.aces for squad in (self._mine, self._theirs)):
            yield "With no Jack, King or Ace to play, there is nothing to decide."
            return
        own, theirs = (_possible_scores(squad.force) for squad in (self._mine, self._theirs))
        high = theirs[(theirs.stop - theirs.start) // 2]
        low = min(max(high - 2, own[0]), own[-1])
        a, b = (low, high) if self._is_a else (high, low)
        yield (
            "Kings and Aces are spent after a roll. To ask about them, give each side's troop plus dice, A's first, "
            f"as in --scores {a}:{b}."
        )


def _possible_scores(force: Squad) -> range:
    number, sides = force.style.dice
    return range(force.base + number, force.base + number * sides + 1)


def _spans(scores: list[int]) -> str:
    present = set(scores)
    firsts = [score for score in scores if score - 1 not in present]
    lasts = [score for score in scores if score + 1 not in present]
    spans = (str(first) if first == last else f"{first} to {last}" for first, last in zip(firsts, lasts, strict=True))
    return f"a score of {', '.join(spans)}"
