"""`--pace`: lengths in minutes beside those in rounds."""

from fractions import Fraction
from typing import Any

from markov.display import counted, number
from markov.model.notation import in_minutes, read_pace


class Minutes:
    """Turns rounds into minutes, for the data and the text. With no pace, it adds nothing."""

    def __init__(self, pace: float | None, digits: int) -> None:
        self.pace, self._digits = None if pace is None else read_pace(pace), digits

    def __bool__(self) -> bool:
        return self.pace is not None

    def of(self, rounds: Any) -> Any:
        if isinstance(rounds, dict):
            return {name: self.of(each) for name, each in rounds.items()}
        return None if self.pace is None else in_minutes(rounds, self.pace)

    def json(self, **lengths: Any) -> dict[str, Any]:
        return {"minutes": self.of(lengths)} if self else {}

    def beside(self, rounds: Any) -> str:
        """What follows a length in rounds, such as ` (3.11 minutes)`."""
        minutes = self.of(rounds)
        if minutes is None or isinstance(minutes, float):
            return ""
        return f" ({counted(number(minutes, self._digits), 'minute')})"


def pace_remark(pace: Fraction | float) -> str:
    return f"Minutes are at {counted(f'{float(pace):g}', 'second')} a round."
