"""A sweep: the values to try for a game's keys and rules, and a player's options and weights."""

import itertools
from collections.abc import Mapping, Sequence

from pauchok.engine.errors import unknown_name
from pauchok.engine.game.changes import key_label
from pauchok.engine.game.definitions import NEEDS, PLAY_KEYS, checked_keys
from pauchok.engine.game.variants import GameChoice, split_names, split_variants
from pauchok.engine.search.features import FEATURES

Sweep = Mapping[str, Sequence[object]]

_GAME_KEYS = (*PLAY_KEYS, "rules", "suits", "variants")


def _is_about_the_game(key: str, values: Sequence[object]) -> bool:
    """`empty_column` is a game's key and a weight too. With numbers, it is the weight."""
    if key in FEATURES:
        return key in _GAME_KEYS and any(str(value).isalpha() for value in values)
    return key in _GAME_KEYS


def check_only_games(sweep: Sweep) -> None:
    for key, values in sweep.items():
        if key not in _GAME_KEYS:
            raise unknown_name("key of a game in [sweep]", key, _GAME_KEYS)
        if not _is_about_the_game(key, values):
            key_label(key, values[0])  # refuses a weight's number as the value of a game's key


def _combinations(sweep: Sweep) -> list[dict[str, object]]:
    return [dict(zip(sweep, values, strict=True)) for values in itertools.product(*sweep.values())]


def player_settings(sweep: Sweep) -> list[dict[str, object]]:
    swept = {key: values for key, values in sweep.items() if not _is_about_the_game(key, values)}
    return _combinations(swept)


def _has_meaning(key: str, settings: Mapping[str, object]) -> bool:
    """A swept `draw` has none beside a swept `stock` that goes to the columns."""
    other, needed = NEEDS.get(key, ("", ""))
    return other not in settings or checked_keys({other: settings[other]})[other] == needed


def _with_settings(choice: GameChoice, settings: Mapping[str, object]) -> GameChoice:
    keys = [key for key in settings if key in PLAY_KEYS and _has_meaning(key, settings)]
    labels = [key_label(key, settings[key]) for key in keys]
    return GameChoice(
        split_variants(settings.get("variants", choice.variants)),
        split_names(settings.get("suits", choice.suits)),
        split_names([choice.rules, settings.get("rules"), labels]),
    )


def game_choices(choice: GameChoice, sweep: Sweep) -> list[GameChoice]:
    swept = {key: values for key, values in sweep.items() if _is_about_the_game(key, values)}
    return [_with_settings(choice, settings) for settings in _combinations(swept)]
