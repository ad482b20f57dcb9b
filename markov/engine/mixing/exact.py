"""Optimal mixes in fractions.

Off a cycle, a secret choice is a matrix game on exact values. On a cycle the value may be irrational (Shapley, 1953).
There the maximiser's mixes are guessed in floats and rounded, and the best reply to them is found exactly, with the
values v. So the maximiser secures v. If v is also the value of each matrix game on v, it solves the optimality
equations, of which the game's value is the least solution. Then the two are equal.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction

from ...exact import Ratio
from ...graphs import components
from ...ground import mpq
from ...model.steps import BOTH
from ...work import LongFractionsError, MaybeIrrationalError, Work
from ..best_play import prizes
from ..chain import Chain
from ..strategy_iteration import ZeroSumGame
from .matrix_game import Mix, solve_matrix
from .secret import MixPair, SecretChoices

_LARGEST_DENOMINATOR = 10**6
_FEW = 30  # secret choices on cycles, for which even a doubtful rounding is tried
_MOST_BITS = 300_000


class _Game(ZeroSumGame):
    """A game whose secret choices lie on no cycle."""

    def __init__(self, chain: Chain, secrets: SecretChoices, work: Work) -> None:
        moves = {state: chain.successors(state) for state, side in chain.choosers.items() if side is not BOTH}
        ends, rewards = prizes(chain, secrets.maximiser)
        super().__init__(chain, moves, secrets.maximiser, ends, work, rewards)
        self._secrets, self.mixes = secrets, dict[int, MixPair]()

    def value_state(self, state: int) -> None:
        if self.chain.choosers.get(state) is not BOTH:
            return super().value_state(state)
        value, rows, columns = solve_matrix(self._secrets.payoffs(state, self.value))
        self.value[state], self.mixes[state] = value, (rows, columns)
        # Each matrix game may multiply the length of the fractions, so their pace says little of what is to come.
        if value.denominator.bit_length() > _MOST_BITS and not self.work.no_limit:
            raise LongFractionsError("The fractions of the best mixes have over 90,000 digits", "Try a smaller case")


def exact_mixes(secrets: SecretChoices, guesses: Callable[[], Mapping[int, MixPair]], work: Work) -> dict[int, MixPair]:
    """Both sides' optimal mixes at every secret choice, proven."""
    chain, on_cycles = secrets.chain, list[int]()
    for component in components(chain.successors, secrets.targets):
        if len(component) > 1 or component[0] in chain.successors(component[0]):
            on_cycles += [state for state in component if state in secrets.targets]
    rounded = {state: _rounded(guess[0]) for state, guess in guesses().items()} if on_cycles else {}
    mixes = {state: rounded[state][0] for state in on_cycles}
    tries = 2 if len(on_cycles) <= _FEW else int(all(rounded[state][1] for state in on_cycles))
    beyond = [each for state in secrets.targets for each in (state, *chain.successors(state))]
    for _ in range(tries):
        game = _Game(secrets.against(mixes), secrets, work)
        with work.stage(0.5):
            game.solve(beyond, {})
        saddles = {state: solve_matrix(secrets.payoffs(state, game.value)) for state in on_cycles}
        if all(saddle.value == game.value[state] for state, saddle in saddles.items()):
            return game.mixes | {state: (mixes[state], saddle.columns) for state, saddle in saddles.items()}
        mixes |= {state: saddle.rows for state, saddle in saddles.items() if saddle.value != game.value[state]}
    raise MaybeIrrationalError(
        "Both sides choose in secret on a cycle, where the value may be irrational, and no fraction could be proven",
        "Limit the rounds",
    )


def _rounded(mix: Mix) -> tuple[list[Ratio], bool]:
    """Simple fractions, and whether they are nearer than luck would make them."""
    ratios = [share / max(mix) for share in mix]
    near = [Fraction(ratio).limit_denominator(_LARGEST_DENOMINATOR) for ratio in ratios]
    is_convincing = all(abs(x - ratio) * x.denominator**2 < 1e-3 for x, ratio in zip(near, ratios, strict=True))
    return [mpq(x) for x in near], is_convincing
