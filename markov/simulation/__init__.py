"""Simulators that apply the rules as written. They share no probabilities with the chains."""

from ..games import BloodDice, DestinyBattle, DiceWar
from ..games.blood.simulator import BloodSimulator
from ..games.destiny.simulator import DestinySimulator
from ..games.war.simulator import WarSimulator
from ..model.model import Model
from ..model.random_source import RandomSource
from ..work import Work
from .any_game import AnyGameSimulator
from .base import Simulator

__all__ = ["Simulator", "simulator_for"]

_SIMULATORS: dict[type, type[Simulator]] = {
    DiceWar: WarSimulator,
    BloodDice: BloodSimulator,
    DestinyBattle: DestinySimulator,
}


def simulator_for(model: Model, random: RandomSource, work: Work) -> Simulator:
    """Like a shortcut, a game's own simulator is found by its exact type."""
    own = _SIMULATORS.get(type(model.game)) if model.standard else None
    return (own or AnyGameSimulator)(model, random, work)
