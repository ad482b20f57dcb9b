"""The games that a page offers, with all that its controls are made from."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

from markov.analysis.columns import COLUMNS, DRAMA, SCORE_MEDIAN
from markov.analysis.wording import Wording
from markov.errors import InputError, MarkovError, quoted
from markov.games import NAMES, all_games, find_game
from markov.model.game_type import GameType
from markov.model.loading import file_of, games_in, load_game_type, names_a_file
from markov.model.settings import Setting

Files: TypeAlias = Mapping[str, str]  # where each named file is, by the name that the page knows it by
SCORES = "score", SCORE_MEDIAN


def find(name: str, files: Files) -> GameType:
    """The game that a question names. A path comes only from `files`, and never from the question."""
    if name in NAMES:
        return find_game(name)
    for shown, path in files.items():
        if names_a_file(name) and file_of(shown) == file_of(name):
            for each in games_in(path):
                if _shown(each, shown) == name:
                    return load_game_type(each)
    raise InputError(f"This page has no game {quoted(name)}. Pick one from the list.")


def _shown(name: str, shown: str) -> str:
    return file_of(shown) + name.removeprefix(file_of(name))


def catalogue(files: Files) -> dict[str, Any]:
    games = [*_in_files(files), *(_described(game, game.name) for game in all_games())]
    wording = Wording()
    return {"games": games, "columns": {column: wording.caption(column) for column in COLUMNS}}


def _in_files(files: Files) -> Iterator[dict[str, Any]]:
    for shown, path in files.items():
        try:
            yield from [_described(load_game_type(each), _shown(each, shown)) for each in games_in(path)]
        except MarkovError as error:
            yield {"name": shown, "title": shown, "fault": str(error)}


def _described(game: GameType, name: str) -> dict[str, Any]:
    guide, declared = game.part("guide"), game.rules_type.declared
    return {
        "name": name,
        "title": game.title,
        "brief": game.brief,
        "readings": game.readings,
        "sides": game.example_sides if game.has_sides else None,
        "counts": game.counts_dice,
        "cards": guide.cards if guide else (),
        "dice": guide.dice if guide else (),
        "sweeps": guide.sweeps if guide else ["1..8"] * game.counts_dice,
        "table": {"assumes": guide.assumes, "ignores": guide.ignores} if guide else None,
        "lacks": [*SCORES * game.is_built_in, *DRAMA * bool(game.function)],
        "settings": [_control(name, setting, game.meaning(name)) for name, setting in declared.items()],
    }


def _control(name: str, setting: Setting, meaning: str) -> dict[str, Any]:
    kind = "text" if setting.is_open else "list"
    with suppress(MarkovError):
        if setting.is_open and type(setting.parse(name, "7")) is int:
            kind = "count"
    values = list(dict.fromkeys((*setting.values, *setting.likely)))
    stands_for = setting.stands_for and dict(zip(("name", "values"), setting.stands_for, strict=True))
    control = {"name": name, "kind": kind, "values": values, "meaning": meaning, "perSide": setting.per_side}
    return control | {"standsFor": stands_for}
