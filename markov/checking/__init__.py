"""A second opinion: simulators that roll real dice, and the judgement of other simulators."""
