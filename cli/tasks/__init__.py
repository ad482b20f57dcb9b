"""One module for each task that any game can be given. Its `run` takes a `Question` and returns an `Answer`."""
