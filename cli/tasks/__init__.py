"""One module for each task, each with a function `run` that Typer turns into the command."""
