"""An ordinary simulator of Dice War, which knows nothing of markov. `markov check war 10 10 simulator.py` proves it."""

import random


def play(mine: int = 10, yours: int = 10) -> tuple[str, int]:
    """Both roll a die, and the higher roll takes the other's die. A side with no dice has lost."""
    turns = 0
    while mine > 0 and yours > 0:
        turns += 1
        my_roll, your_roll = random.randint(1, 6), random.randint(1, 6)
        if my_roll > your_roll:
            mine, yours = mine + 1, yours - 1
        elif your_roll > my_roll:
            mine, yours = mine - 1, yours + 1
    return "Player 1" if mine else "Player 2", turns


if __name__ == "__main__":
    games = [play() for _ in range(10_000)]
    print("Player 1 won", sum(winner == "Player 1" for winner, _ in games), "of", len(games))
