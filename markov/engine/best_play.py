"""Best play: what each side wants, and which of several equal moves it makes.

With scores, A maximises the mean total and B minimises it. Without, one side maximises the chance of its own outcome:
A if it has choices, and otherwise B. Among moves that are equal for that, each side goes by the chance w of the other
outcome, which the first side lowers and the second raises. Last comes the order of listing.

The second goal must not tempt the first side to circle for ever and so forgo its own. So it is solved in two parts.
Where the first side cannot win, the second maximises w. Elsewhere the first maximises 2 - w, counted on arrival at
its win or at a state of the first part. That is positive however play arrives, and 0 if it never does.

In a large game, floats first rule out every move that they can prove to be worse than another. Fractions are then
needed only beyond the decisions that are still open, and often there are none.
"""

from collections.abc import Mapping

from ..errors import InputError, quoted
from ..graphs import components
from ..ground import mpq
from ..work import Work
from .chain import Chain
from .strategy_iteration import Moves, ZeroSumGame


def maximiser(chain: Chain) -> str:
    return chain.maximiser or ("a" if chain.scores or "a" in chain.choosers.values() else "b")


def prizes(chain: Chain, side: str) -> tuple[dict[int, mpq], dict[int, mpq] | None]:
    """What each final state is worth to the maximiser; and, in a game with scores, what each visit is."""
    if not chain.scores:
        return _chance_of(side, chain), None
    rewards = {state: mpq(score) for state, score in chain.scores.items()}
    return {end: rewards.get(end, mpq()) for end in chain.ends}, rewards


def require_an_end(chain: Chain) -> None:
    """Refuse a game with scores that can be played for ever, since its total would have no mean."""
    states = range(len(chain.states))
    ending = chain.able_to_end()
    if len(ending) < len(states):
        state, seen = next(state for state in states if state not in ending), set()
        while state not in seen:
            seen.add(state)
            state = next(target for target in chain.successors(state) if target not in ending)
        raise InputError(
            f"A game with scores must end however it is played, but this one can come back to the state "
            f"{quoted(chain.states[state])} for ever. Take away the move that allows it, or limit the rounds."
        )


def settled(chain: Chain, moves: Moves, guess: Mapping[int, int], work: Work) -> dict[int, int]:
    """Best play, given moves for each decision among which are all that keep its value."""
    play = {state: targets[0] for state, targets in moves.items()}
    undecided = _with_a_choice(moves)
    side = maximiser(chain)
    ends, rewards = prizes(chain, side)
    own = ZeroSumGame(chain, moves, side, ends, work, rewards)
    with work.stage(0.8):
        own.solve(undecided, guess)
    play |= own.first_listed()
    return play if chain.scores else play | _by_the_other_outcome(own, play)


def _by_the_other_outcome(own: ZeroSumGame, play: Mapping[int, int]) -> dict[int, int]:
    chain, work, best = own.chain, own.work, own.best_moves()
    other = "b" if own.maximiser == "a" else "a"
    tied = _with_a_choice(best)
    if not tied or other not in chain.ends.values():
        return {}
    reached = components(lambda state: best.get(state) or chain.successors(state), tied)
    lost = [state for component in reached for state in component if not own.value[state]]
    theirs = ZeroSumGame(chain, best, other, _chance_of(other, chain), work)
    with work.stage(0.1):
        theirs.solve(lost, play)
    if all(theirs.value[state] == 1 for state in lost):  # one chance is 1 less the other, so equal moves stay equal
        return theirs.first_listed()
    arrivals = {state: 2 - chance for state, chance in theirs.value.items()}
    denying = ZeroSumGame(chain, best, own.maximiser, arrivals, work)
    with work.stage(0.1):
        denying.solve(tied, play)
    return theirs.first_listed() | denying.first_listed()


def _with_a_choice(moves: Moves) -> list[int]:
    return [state for state, targets in moves.items() if len(set(targets)) > 1]


def _chance_of(outcome: str, chain: Chain) -> dict[int, mpq]:
    return {state: mpq(end == outcome) for state, end in chain.ends.items()}
