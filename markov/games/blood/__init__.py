"""Blood Dice: its rule book, which defines it, and the parts that stand beside that."""

from ...model.declared import DeclaredType
from ...model.game_type import Parts
from .game import BloodDice as BloodDice

GAME = DeclaredType(BloodDice).register(
    BloodDice.name,
    Parts(
        shortcuts=f"{__name__}.shortcuts:BloodShortcuts",
        simulator=f"{__name__}.simulator:BloodSimulator",
        bugs=f"{__name__}.bugs:BUGS",
    ),
)
