"""What is measured."""


def three_kinds(n):
    return " ".join([f"{n}d4+{n}d6+{n}d8"] * 2)


PLUS_ONE, BAGS = f"{three_kinds(8)}+d12", "2d4+3d6+d8+2d10+d12+d20 d4+4d6+2d8+d10+2d12"

RISK = "a user's game: risk 40 40"  # the peers' own model, through our library

# Our command, and the peers' model.
# A peer that is stopped on a game is not given its later cases, so the small ones come first.
RACES = [
    ("odds blood 12 12", "blood 12 12"),
    ("odds blood.py 12 12", "blood 12 12"),
    ("odds blood 20 20", "blood 20 20"),
    ("odds blood 30 30", "blood 30 30"),
    ("odds blood 30 29", "blood 30 29"),
    ("odds blood 40 40", "blood 40 40"),
    ("odds war 1000 1000", "war 1000 1000"),
    ("odds war 10000 10000", "war 10000 10000"),
    ("odds war 100000 100000", "war 100000 100000"),
    (f"odds war {PLUS_ONE}", f"mixed {PLUS_ONE}"),
    (f"odds war {three_kinds(4)} --rule pick=random", f"random {three_kinds(4)}"),
    (RISK, "risk 40 40"),
    ("odds risk.py 40 40", "risk 40 40"),
]


# Our command; whether Storm is waited for; and its model, where the game is not a file.
TANGLES = [
    (f"odds war {BAGS} --rule pick=random", False, f"random {BAGS}"),
    ("odds ruin.py",),
    ("odds lcr.py",),
    ("odds pig_steps.py --rule goal=40",),
    ("odds chutes.py",),
    ("odds pig_steps.py --bounds",),
    ("odds ruin.py --rule unit=30 --bounds", True),
    ("odds lcr.py --rule players=5 --bounds", True),
]

# Games that are written as for a simulator. Each is set against playing it so many times.
SIMULATED_GAMES = 100_000
PLAIN = [
    *(f"odds plain/{game}.py" for game in ("face_to_face", "ogre", "runes", "skirmish", "tanks", "yacht")),
    *(f"odds plain/{game}.py --bounds" for game in ("blitz", "orchard", "zombies")),
]
FIRST = [
    *(f"odds first/{game}.py --bounds" for game in ("axis", "dnd", "farkle", "pickomino", "w40k")),
    "odds first/five_alike.py",
]
MEAN = "geometric mean of these"
ROUNDS = [(command,) for command in (*PLAIN, MEAN, *FIRST, MEAN)]

# Other tasks, for which there is no peer.
SIMULATORS = "ambush", "blood", "collector", "craps", "dealer", "duel", "snakes", "war"
TASKS = [
    *((f"odds simulators/{name}.py",) for name in SIMULATORS),
    ("check war 10 10 simulators/war.py",),
    ("odds war d4+d6+d8+d12+d20 d4+d6+d8+d10+d12 --rule pick=optimal --bounds",),
    ("odds pig.py --bounds",),
    ("odds pig3.py --bounds",),
    ("score plain/yacht.py",),
    ("table destiny all all --format csv",),
    ("odds destiny '? ? ?' '? ? ?'",),
    ("rank",),
    ("table blood 1..20 1..20 --format csv",),
    ("length war 100 100",),
    ("length blood 20 20",),
    ("reign '10 Q K'",),
    ("formula blood 3 3",),
    ("campaign --seed 1",),
    ("check blood 6 6 5M-games.csv",),
    ("check blood 6 6 5M-games.jsonl",),
]

# The large cases of docs/limits.md.
LIMITS = [
    ("odds war 2000000 2000000",),
    (f"odds war {three_kinds(50)}",),
    (f"odds war {three_kinds(15)} --rule pick-a=optimal",),
    (f"odds war {three_kinds(15)} --rule pick=random",),
    ("odds blood 80 80",),
    ("odds blood 80 79 --bounds",),
    ("length blood 50 50",),
    ("odds destiny '? ? ? ?' '? ? ?'",),
    ("formula blood 4 4",),
    ("odds pig_steps.py",),
]

# What is changed, the page's address, and the buttons that are clicked in turn.
PAGE = [
    ("Dice War: add a die", "game=war&a=5&b=10", ["Side A, d6: one more"] * 10),
    ("Blood Dice: add a die", "game=blood&a=0&b=6", ["Side A: one more"] * 10),
    (
        "Dice of Destiny: change a card",
        "game=destiny&a=10+K&b=9+Q+A",
        [f"Side A: {action} {card}" for card in "J8QA5" for action in ("add", "remove")],
    ),
    ("At the table: enter a roll", "view=table&game=destiny&a=8+5+4&b=8+5+4&moves=", [*"3344556677"]),
]
