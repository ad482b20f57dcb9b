"""Dice of Destiny: its rule book, which defines it, and the parts that stand beside that."""

from ...model.declared import DeclaredType
from ...model.game_type import Parts
from .game import DestinyBattle as DestinyBattle

GAME = DeclaredType(DestinyBattle).register(
    DestinyBattle.name,
    Parts(
        shortcuts=f"{__name__}.shortcuts:BattleShortcuts",
        simulator=f"{__name__}.simulator:DestinySimulator",
        bugs=f"{__name__}.bugs:BUGS",
        trace=f"{__name__}.trace:DestinyTrace",
        guide=f"{__name__}.guide:BattleGuide",
    ),
)
