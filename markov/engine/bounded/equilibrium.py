"""The search for an equilibrium in floats: first by guesses, and then by bounds, which may prove it."""

from collections.abc import Hashable, Mapping

from ..chain import Chain
from ..equilibrium import Play, Range, best_replies, equilibrium, first_moves
from .actions import Actions
from .fixed_play import FixedPlay, rows_of

_DOUBT = 1e-12


def equilibrium_by_floats(chain: Chain, actions: Actions) -> Play:
    """Fractions are needed only if some side has two moves that floats cannot tell apart."""

    def guessed(play: Play, wanted: Mapping[Hashable, list[int]]) -> dict[Hashable, list[Range]]:
        fixed = FixedPlay(chain, actions, rows_of(play, actions))
        found = {side: fixed.estimates(fixed.ending_in(side))[at].tolist() for side, at in wanted.items()}
        return {side: [(x - _DOUBT * abs(x), x + _DOUBT * abs(x)) for x in each] for side, each in found.items()}

    def bounded(play: Play, wanted: Mapping[Hashable, list[int]]) -> dict[Hashable, list[Range]]:
        fixed = FixedPlay(chain, actions, rows_of(play, actions))
        found = {side: fixed.chances(fixed.ending_in(side), at) for side, at in wanted.items()}
        return {side: [(x.low, x.high) for x in each] for side, each in found.items()}

    play, is_proven = best_replies(chain, bounded, best_replies(chain, guessed, first_moves(chain)).play)
    return play if is_proven else equilibrium(chain, play)
