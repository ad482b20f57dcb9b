"""The judgement of other simulators: by the games that they log, or exactly."""
