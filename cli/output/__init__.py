"""Getting results out: to the terminal, as JSON, as tables and into files."""
