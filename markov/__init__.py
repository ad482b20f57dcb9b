"""Exact odds for dice games. This module is the whole public API; docs/python.md describes it."""

from importlib import import_module
from typing import TYPE_CHECKING

from .bounds import Bounds
from .engine.solution import Solution, solve
from .errors import InputError, LimitError, MarkovError
from .model.steps import Chance, Choice, End, Game

if TYPE_CHECKING:
    from .analysis.advise import advise
    from .analysis.drama import Drama, drama
    from .analysis.export import export
    from .analysis.formula import Formula, formula
    from .analysis.length import Length, length
    from .analysis.need import need
    from .analysis.pictures.plot import plot
    from .analysis.score import Score, score
    from .analysis.strategy.card import strategy
    from .analysis.survivors import Survivors, survivors
    from .analysis.table import table
    from .checking.check import check
    from .checking.report import Report
    from .engine.advice import Advice, Move
    from .estimates import Estimate
    from .games.blood import BloodDice
    from .games.destiny import DestinyBattle
    from .games.destiny.campaign import Campaign, campaign
    from .games.destiny.rank import rank
    from .games.destiny.reign import reign
    from .games.war import DiceWar
    from .logs import read_log
    from .model.rounds.dice import Dice
    from .simulation.simulate import Simulation, simulate
else:
    # Each is imported when first used, so that a quick answer does not wait for SymPy, NetworkX or NumPy.
    _MODULES = {
        "analysis.advise": "advise",
        "analysis.drama": "Drama drama",
        "analysis.export": "export",
        "analysis.formula": "Formula formula",
        "analysis.length": "Length length",
        "analysis.need": "need",
        "analysis.pictures.plot": "plot",
        "analysis.strategy.card": "strategy",
        "analysis.score": "Score score",
        "analysis.survivors": "Survivors survivors",
        "analysis.table": "table",
        "checking.check": "check",
        "logs": "read_log",
        "checking.report": "Report",
        "simulation.simulate": "Simulation simulate",
        "engine.advice": "Advice Move",
        "estimates": "Estimate",
        "games.blood": "BloodDice",
        "games.destiny": "DestinyBattle",
        "games.war": "DiceWar",
        "games.destiny.campaign": "Campaign campaign",
        "games.destiny.rank": "rank",
        "games.destiny.reign": "reign",
        "model.rounds.dice": "Dice",
    }
    _HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'markov' has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__version__ = "1.2.0"
__all__ = [
    "Advice",
    "BloodDice",
    "Bounds",
    "Campaign",
    "Chance",
    "Choice",
    "DestinyBattle",
    "Dice",
    "DiceWar",
    "Drama",
    "End",
    "Estimate",
    "Formula",
    "Game",
    "InputError",
    "Length",
    "LimitError",
    "MarkovError",
    "Move",
    "Report",
    "Score",
    "Simulation",
    "Solution",
    "Survivors",
    "advise",
    "campaign",
    "check",
    "drama",
    "export",
    "formula",
    "length",
    "need",
    "plot",
    "rank",
    "read_log",
    "reign",
    "score",
    "simulate",
    "solve",
    "strategy",
    "survivors",
    "table",
]
