"""A card to play by: best play in the game's own words, made short, and what that costs."""
