"""The round of a simulator's function, which is its whole game. It is followed as the user's own code is."""

from typing import Any


def round(self: Any, arguments: Any, dice: Any) -> Any:
    result = self.the_simulator(*arguments[0], **arguments[1])
    return self.ending(result, dice._plan)
