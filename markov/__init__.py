__version__ = "1.0.0"
from .engine.solution import solve
from .engine.steps import Chance, Choice, End
from .games import BloodDice, DestinyBattle, DiceWar
from .games.destiny.reign import reign
