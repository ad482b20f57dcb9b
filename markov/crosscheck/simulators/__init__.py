"""Simulators that apply the rules as written. They share no probabilities with the chains."""

from ...engine.steps import Game
from ...engine.work import Work
from ...games import BloodDice, DestinyBattle, DiceWar
from .base import UNFINISHED, Luck, Simulator
from .blood import BloodSimulator
from .destiny import DestinySimulator
from .steps import StepSimulator
from .war import WarSimulator

__all__ = ["UNFINISHED", "Luck", "Simulator", "simulator_for"]

_SIMULATORS: dict[type, type[Simulator]] = {
    DiceWar: WarSimulator,
    BloodDice: BloodSimulator,
    DestinyBattle: DestinySimulator,
}


def simulator_for(game: Game, luck: Luck, work: Work) -> Simulator:
    return _SIMULATORS.get(type(game), StepSimulator)(game, luck, work)
