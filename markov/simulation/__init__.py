"""Real dice for any game, and estimates from them. A built-in game's own simulator and bugs build on these."""
