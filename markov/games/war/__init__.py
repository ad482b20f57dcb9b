"""Dice War: its rule book, which defines it, and the parts that stand beside that."""

from ...model.declared import DeclaredType
from ...model.game_type import Parts
from .game import DiceWar as DiceWar

GAME = DeclaredType(DiceWar).register(
    DiceWar.name,
    Parts(
        shortcuts=f"{__name__}.shortcuts:WarShortcuts",
        simulator=f"{__name__}.simulator:WarSimulator",
        bugs=f"{__name__}.bugs:BUGS",
        trace=f"{__name__}.trace:WarTrace",
        guide=f"{__name__}.guide:WarGuide",
    ),
)
