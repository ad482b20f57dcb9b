"""The tasks that put questions to a game: tables, rankings, advice, formulas, exports and plots."""
