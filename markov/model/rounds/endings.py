"""Tells what the chain leaves out of the positions between rounds, for the answers that show those."""

import ast
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

from ..inner import Snapshot, own, shown
from ..steps import End
from .bags import Bag, Defaults, Table, Tally
from .changes import IN_PLACE
from .decks import Deck
from .folding import settled
from .follow import Rounds
from .logs import UnreadList, UnreadText
from .machine import Gain
from .midround import Midround
from .recipes import Copied
from .scripts import Answers, Asked
from .source import bindings, last_name, parameters
from .values import classes_of
from .vocabulary import Vocabulary

_MOST_WAYS = 1000  # series of moves that are tried from one state


def left_out_of(state: Snapshot) -> str:
    """Says which other states it stands for, since no round can tell them apart."""
    held = classes_of(state)
    said: dict[str, set[type]] = {
        "in any order": {Bag, Deck, Table, Tally, Defaults},
        "with any log": {UnreadList, UnreadText},
    }
    return ", ".join(words for words, kinds in said.items() if not held.isdisjoint(kinds))


def any_step_rolls(rounds: Rounds, states: Iterable[Any]) -> bool:
    """Whether any of these states of the chain leads on by luck, even if all its faces lead to the same."""
    with rounds.following():
        for state in states:
            here, law = settled(state if type(state) is Midround else rounds.entry(state))
            if type(here[0]) is Gain:
                here, law = settled(*here[0].onward(here))
            if law and not law.decision:
                return True
    return False


def any_end_changes_holdings(rounds: Rounds, states: Iterable[Any]) -> bool:
    """Whether a call from any of these states changes what the sides hold in it, and with no roll returns `End`."""
    game, dice = rounds.game, rounds.plan.dice

    def changes_them(state: Any) -> bool:
        before = shown(game.holdings(state))
        return isinstance(game.round(state, dice), End) and shown(game.holdings(state)) != before

    with rounds.following(), dice._quiet():
        for state in (each for each in states if type(each) is Copied and hasattr(game, "holdings")):
            ways: list[tuple[int, ...]] = [()]
            for moves in islice(ways, _MOST_WAYS):  # the list grows
                with suppress(Exception):  # it may roll, or print a count that is not kept
                    if dice._run(source := Answers(moves), changes_them, [own(state)]):
                        return True
                    if isinstance(source.halted, Asked):
                        ways += ((*moves, move) for move in range(len(source.halted.moves)))
    return False


def ends_straight_after_choices(vocabulary: Vocabulary) -> bool:
    """Whether its code does nothing between a choice and an `End`, as where a side gives up."""
    found, known = list[bool](), set[str]()

    def names(node: ast.AST, name: str) -> bool:
        return name in map(last_name, ast.walk(node))

    def surely_rolls(node: ast.AST) -> bool:
        """An end after a roll is plain to see in the chain."""
        nodes = list(ast.walk(node))
        has_a_branch = any(hasattr(each, "test") or isinstance(each, ast.BoolOp | ast.For) for each in nodes)
        return not has_a_branch and any(vocabulary.is_a_request(each) and not names(each, "choose") for each in nodes)

    def acts_in_a_call(node: ast.AST) -> bool:
        """Whether a function that it calls works out a number, or changes something in place."""
        inside = (each for tree in vocabulary.called_from([node]) for each in ast.walk(tree))
        return any(
            isinstance(each, ast.operator)
            or (isinstance(each, ast.Attribute | ast.Subscript) and not isinstance(each.ctx, ast.Load))
            or last_name(each) in IN_PLACE
            for each in inside
        )

    def go_through(body: list[Any], has_chosen: bool, has_acted: bool) -> tuple[bool, bool]:
        for node in body:
            if isinstance(node, ast.If | ast.Match):
                test = node.test if isinstance(node, ast.If) else node.subject
                has_acted |= has_chosen and not names(test, "choose") and not vocabulary.purity.is_inert(test)
                has_chosen |= names(test, "choose")
                bodies = [node.body, node.orelse] if isinstance(node, ast.If) else [[], *(c.body for c in node.cases)]
                arms = [(arm, go_through(arm, has_chosen, has_acted)) for arm in bodies]
                going_on = [after for arm, after in arms if not (arm and isinstance(arm[-1], ast.Return))]
                has_chosen, has_acted = (any(after[place] for after in going_on) for place in (0, 1))
                continue
            may_end = any(names(each, "End") for each in (node, *vocabulary.called_from([node])))
            if may_end and (has_chosen or names(node, "choose")):
                found.append(isinstance(node, ast.Return) and not (has_acted or acts_in_a_call(node)))
            is_the_choice = isinstance(node, ast.Assign) and last_name(getattr(node.value, "func", node)) == "choose"
            is_the_choice = is_the_choice and known.isdisjoint(bindings([node]))  # or else it may replace a holding
            known.update(() if is_the_choice else bindings([node]))
            has_chosen |= names(node, "choose")
            has_acted |= has_chosen and not (is_the_choice or vocabulary.purity.only_prints(node) or surely_rolls(node))
        return has_chosen, has_acted

    for tree in vocabulary.trees:
        known = set(parameters(tree))
        go_through(tree.body, False, False)
    return bool(found) and all(found)
