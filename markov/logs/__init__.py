"""Reading simulators' logs as people really save them.

Bytes become text (`text`), text becomes a `RecordTable` of records (`records`, or `printed` for prose), and the records
become a `Log` (`meaning`). Every stage takes its words from `lexicon`, and those of the game from a `GameWords`.

Every line is a game, a total, a header, or shown to be none of them. No game is counted twice. What is in doubt is
refused, with the option that settles it.
"""

from .reader import read_log

__all__ = ["read_log"]
