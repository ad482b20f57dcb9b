"""Secret choices, in which best play may be a mix of moves."""
