"""Logs with a row for each round."""
