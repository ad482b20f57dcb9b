"""The ways to the decisions of one round, with all that a player has seen on them.

The chain forgets a variable once it is no longer live, such as a roll after its moves have been listed. So the round is
followed again with nothing forgotten, and each decision is matched with the chain's.
"""

import ast
from typing import Any

from ...limits import tick
from ..inner import Points, Way, own
from .follow import Rounds
from .machine import SHOWN, Gain, Machine, Place, as_rolled
from .midround import Midround
from .plan import Replan
from .programs import Programs
from .source import last_name

_MOST_WITH_ANSWERS, _MOST_PLACES = 5_000, 300_000


def ways_to_decisions(rounds: Rounds, state: Any, only_the_first: bool) -> list[Way] | None:
    """Where they are few, each says what was rolled. It is None if they are too many to list."""
    with rounds.following():
        rounds.plan.is_final = True
        try:
            found = _ways(rounds, state, only_the_first, [SHOWN], _MOST_WITH_ANSWERS)
            return _ways(rounds, state, only_the_first, [], _MOST_PLACES) if found is None else found
        except Replan:  # what the chain forgets cannot be kept
            return None
        finally:
            rounds.plan.is_final = rounds.plan.is_stale = False


def ends_straight_after_choices(rounds: Rounds) -> bool:
    """Whether its code does nothing between a choice and an `End`, as where a side gives up."""
    vocabulary, found = rounds.plan.vocabulary, list[bool]()

    def names(node: ast.AST, name: str) -> bool:
        return name in map(last_name, ast.walk(node))

    def surely_rolls(node: ast.AST) -> bool:
        """An end after a roll is plain to see in the chain."""
        nodes = list(ast.walk(node))
        has_a_branch = any(hasattr(each, "test") or isinstance(each, ast.BoolOp | ast.For) for each in nodes)
        return not has_a_branch and any(vocabulary.is_a_request(each) and not names(each, "choose") for each in nodes)

    def go_through(body: list[Any], has_chosen: bool, has_acted: bool) -> tuple[bool, bool]:
        for node in body:
            if isinstance(node, ast.If | ast.Match):
                has_chosen |= names(node.test if isinstance(node, ast.If) else node.subject, "choose")
                bodies = [node.body, node.orelse] if isinstance(node, ast.If) else [[], *(c.body for c in node.cases)]
                arms = [(arm, go_through(arm, has_chosen, has_acted)) for arm in bodies]
                going_on = [after for arm, after in arms if not (arm and isinstance(arm[-1], ast.Return))]
                has_chosen, has_acted = (any(after[place] for after in going_on) for place in (0, 1))
                continue
            may_end = any(names(each, "End") for each in (node, *vocabulary.called_from([node])))
            if may_end and (has_chosen or names(node, "choose")):
                found.append(isinstance(node, ast.Return) and not has_acted)
            is_the_choice = isinstance(node, ast.Assign) and last_name(getattr(node.value, "func", node)) == "choose"
            has_chosen |= names(node, "choose")
            has_acted |= has_chosen and not (is_the_choice or vocabulary.only_prints(node) or surely_rolls(node))
        return has_chosen, has_acted

    for tree in vocabulary.trees:
        go_through(tree.body, False, False)
    return bool(found) and all(found)


def _ways(rounds: Rounds, state: Any, only_the_first: bool, more: list[str], most: int) -> list[Way] | None:
    machine = Machine(
        Programs(rounds.plan, keeps_all=True), rounds.machine.carried + more, lambda first, *_: first, lambda: None
    )
    variables = rounds.variables_for(state, machine) | {SHOWN: ()}
    waiting: list[tuple[Place, Points]] = [(machine.entering(rounds.game.round, variables).frozen(variables), None)]
    met, found = set(waiting), []
    while waiting:
        here, points = waiting.pop()
        law = None if here[0].stops else here[0].law(here)
        points = (points or 0) + (here[0].points or 0) if type(here[0]) is Gain else points
        onward = [(target, points) for target in here[0].onward(here)]
        if law and law.decision:
            found.append(_way(rounds, here, points))
            if rounds.timed(found[-1].decision) == as_rolled(found[-1].decision):
                onward = [(as_rolled(target), points) for target, _ in onward]
            onward = [] if only_the_first else onward
        waiting += (new := [each for each in onward if each not in met])[::-1]
        met.update(new)
        if len(met) > most:
            return None
        tick()
    return found


def _way(rounds: Rounds, here: Place, points: Points) -> Way:
    variables, full = here[0].variables(here), Midround(here)
    decision = Midround(rounds.machine.nodes[here[0].path].frozen(variables))
    answers = (*map(own, variables.get(SHOWN, ())), *full.within_the_block())
    return Way(decision, answers, points, full.variables())
