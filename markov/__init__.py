"""Exact odds for dice games. `__init__.pyi` lists the whole public API, and docs/python.md describes it."""

from lazy_loader import attach_stub

__version__ = "2.0.0"

# Each name is imported when first used, so that a quick answer does not wait for SymPy, NetworkX or NumPy.
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
