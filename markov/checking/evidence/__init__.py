"""A log as evidence: games, totals or a trace, each of which can be judged under any theory."""
