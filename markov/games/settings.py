"""Keeps a released import path working. These names are defined in `markov.model.settings`."""

from ..model.settings import SIDES, Rules, Setting, Variant

__all__ = ["SIDES", "Rules", "Setting", "Variant"]
