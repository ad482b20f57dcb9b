"""Optimal mixes in fractions.

Off a cycle, a secret choice is a matrix game on exact values. On a cycle the value may be irrational (Shapley, 1953).
There a side's mixes are guessed in floats and rounded, and the best reply to them is found exactly, with the values v.
So that side secures v. If v is also the value of each matrix game on v, and the game is sure to end, then v is the
game's value and any optimal mixes of those matrices secure it. If it may not end, each side's mixes are tried against
the best reply, since some that keep the value may circle for ever.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache

from ...graphs import components
from ...limits import LongFractionsError, MaybeIrrationalError, is_lifted
from ...model.settings import SIDES
from ...model.steps import BOTH
from ...ratios import Ratio, mpq
from ..best_play import stakes
from ..chain import Chain
from ..strategy_iteration import ZeroSumGame
from .matrix_game import Mix, Saddle, solve_matrix
from .secret import MixPair, SecretChoices

_LARGEST_DENOMINATOR = 10**6
_FEW = 30  # secret choices on cycles, for which even a doubtful rounding is tried
_MOST_BITS = 300_000


class _Game(ZeroSumGame):
    """A game whose secret choices lie on no cycle."""

    def __init__(self, chain: Chain, secrets: SecretChoices) -> None:
        moves = {state: chain.successors(state) for state, side in chain.choosers.items() if side is not BOTH}
        ends, rewards = stakes(chain)
        super().__init__(chain, moves, "a", ends, rewards)
        self._secrets, self.mixes = secrets, dict[int, MixPair]()

    def value_state(self, state: int) -> None:
        if self.chain.choosers.get(state) is not BOTH:
            return super().value_state(state)
        value, rows, columns = solve_matrix(self._secrets.payoffs(state, self.value))
        self.value[state], self.mixes[state] = value, (rows, columns)
        # Each matrix game may multiply the length of the fractions.
        if value.denominator.bit_length() > _MOST_BITS and not is_lifted():
            raise LongFractionsError("The fractions of the best mixes have over 90,000 digits")


def exact_mixes(secrets: SecretChoices, guesses: Callable[[], Mapping[int, MixPair]]) -> dict[int, MixPair]:
    """Both sides' optimal mixes at every secret choice, proven."""
    chain, on_cycles = secrets.chain, list[int]()
    for component in components(chain.successors, secrets.targets):
        if len(component) > 1 or component[0] in chain.successors(component[0]):
            on_cycles += [state for state in component if state in secrets.targets]
    beyond = [each for state in secrets.targets for each in (state, *chain.successors(state))]

    def against(mixes: Mapping[int, Mix], side: int) -> _Game:
        game = _Game(secrets.against(mixes, SIDES[side]), secrets)
        game.solve(beyond, {})
        return game

    def saddles_in(game: _Game) -> dict[int, Saddle]:
        return {state: solve_matrix(secrets.payoffs(state, game.value)) for state in on_cycles}

    def securing(side: int) -> tuple[dict[int, Mix], _Game] | None:
        """A side's mixes from the guess, if what they secure solves the optimality equations."""
        rounded = {state: _rounded(guesses()[state][side]) for state in on_cycles}
        mixes = {state: mix for state, (mix, _) in rounded.items()}
        for _ in range(2 if len(on_cycles) <= _FEW else all(is_near for _, is_near in rounded.values())):
            game = against(mixes, side)
            better = {s: each.mixes[side] for s, each in saddles_in(game).items() if each.value != game.value[s]}
            if not better:
                return mixes, game
            mixes |= better
        return None

    def keeps_the_value(mixes: Mapping[int, Mix], side: int, game: _Game) -> bool:
        value = against(mixes, side).value
        return all(value[state] == game.value[state] for state in on_cycles)

    secured = cache(securing)
    for _, game in filter(None, map(secured, (0, 1))):
        saddles = saddles_in(game)
        pair = [{state: saddle.mixes[side] for state, saddle in saddles.items()} for side in (0, 1)]
        for side in (0, 1) if on_cycles and not secrets.is_sure_to_end else ():
            if not keeps_the_value(pair[side], side, game):
                if not (guessed := secured(side)) or not keeps_the_value(guessed[0], side, game):
                    break
                pair[side] = guessed[0]
        else:
            return game.mixes | {state: (pair[0][state], pair[1][state]) for state in on_cycles}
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
