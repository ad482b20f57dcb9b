"""Logs that tell how games ended: with a row for each game, or in totals."""
