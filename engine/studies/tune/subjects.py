"""What tuning changes: a compiled player's weights, or a Python player's numeric options."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pauchok.engine.errors import InputError, unknown_name
from pauchok.engine.game.terms import UNDO
from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.names import with_settings
from pauchok.engine.players.options import check_weights
from pauchok.engine.players.registry import KINDS
from pauchok.engine.plugins.classes.player import PythonPlayer
from pauchok.engine.plugins.features.definitions import features_named
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.plugins.toml_players import path_from, player_text, toml_values
from pauchok.engine.search.features import features_for
from pauchok.engine.search.weights import FORMAT_VERSION, fingerprint
from pauchok.engine.studies.tune.sizes import is_first_game
from pauchok.engine.training.evolution import Weights
from pauchok.engine.training.linear import typical_size

# An option's size is counted as this much, so that the first steps are about half of it.
_OPTION_SIZE = 0.4
_LEAST_WHOLE_SIZE = 2  # or a whole number would never change


@dataclass(frozen=True)
class WeightsOf:
    player: CompiledPlayer
    game: Game
    only: Sequence[str]  # none means all
    budget: int  # while training

    @property
    def start(self) -> Weights:
        free = self.only or [*features_for(self.game), *self.player.features]
        return dict.fromkeys(free, 0.0) | self.player.weights_in(self.game)

    @property
    def setup(self) -> dict[str, Any]:
        """What a tuning must still have to be resumed, besides its start."""
        player = self.player
        setup = {"budget": self.budget, "base": player.kind, "options": dict(player.options)}
        used = {name: each.digest for name, each in player.features.items() if name in self.start}
        return setup | ({"features": used} if used else {})

    def scale(self, start: Weights) -> float:
        """Fewer deals are played in other games, so the steps there are smaller."""
        return max(map(abs, start.values())) if is_first_game(self.game) else typical_size(start)

    def trial(self, weights: Weights) -> CompiledPlayer:
        options = dict(self.player.options)
        if "budget" in KINDS[self.player.kind].defaults:
            options["budget"] = min(self.budget, self.player.option("budget"))
        return dataclasses.replace(self.player, options=options).with_weights(weights)

    def values(self, weights: Weights) -> Weights:
        return weights

    def tuned(self, weights: Weights) -> CompiledPlayer:
        tuned = self.player.with_weights(weights)
        name = f"{self.player.name} tuned"
        return dataclasses.replace(tuned, name=name, fitted_to=fingerprint(self.game))

    def texts(self, weights: Weights, folder: Path) -> list[str]:
        """The tuned player's file, and then that file as format 1's tuning wrote it."""
        tuned = self.tuned(weights)
        unmarked = dataclasses.replace(tuned, fitted_to="")
        return [player_text(tuned, folder), player_text(unmarked, folder)]


@dataclass(frozen=True)
class OptionsOf:
    """Options differ in size, so each one's weight is its value in a unit of its own."""

    player: PythonPlayer
    numbers: dict[str, float]  # the options that may change, as they are at the start

    @property
    def only(self) -> Sequence[str]:
        return list(self.numbers)

    def _unit(self, name: str) -> float:
        size = abs(self.numbers[name]) or max(map(abs, self.numbers.values())) or 1
        return (max(size, _LEAST_WHOLE_SIZE) if self._is_whole(name) else size) / _OPTION_SIZE

    def _is_whole(self, name: str) -> bool:
        default = self.player.code.numeric_options.get(name, self.numbers[name])
        return isinstance(default, int) and isinstance(self.numbers[name], int)

    def _value(self, name: str, weight: float) -> float:
        value, start = weight * self._unit(name), self.numbers[name]
        if not self._is_whole(name):
            return float(f"{value:.4g}")
        # It is probably a count, such as a depth.
        return round(value) if start < 0 else max(round(value), min(start, 1))

    @property
    def start(self) -> Weights:
        return {name: value / self._unit(name) for name, value in self.numbers.items()}

    @property
    def setup(self) -> dict[str, Any]:
        return {"base": self.player.kind, **self.player.settings, "start": self.numbers}

    def scale(self, start: Weights) -> float:
        return 1.0

    def values(self, weights: Weights) -> Weights:
        return {name: self._value(name, weight) for name, weight in weights.items()}

    def trial(self, weights: Weights) -> PythonPlayer:
        values = self.values(weights)
        name = with_settings(self.player.name, values)
        return dataclasses.replace(
            self.player, name=name, options={**self.player.options, **values}
        )

    def tuned(self, weights: Weights) -> PythonPlayer:
        return dataclasses.replace(self.trial(weights), name=f"{self.player.name} tuned")

    def texts(self, weights: Weights, folder: Path) -> list[str]:
        tuned, code = self.tuned(weights), self.player.code
        if not (code.path or code.entry_point):
            raise InputError(
                f"{code.class_name} has no file for a tuned player to name. Leave `out` out, or "
                f"give it as file.py:{code.class_name}."
            )
        place = code.entry_point or f"{path_from(folder, Path(code.path))}:{code.class_name}"
        settings = {"name": tuned.name, "base": with_settings(place, tuned.options)}
        lines = toml_values({"format_version": FORMAT_VERSION} | settings)
        return ["".join(f"{key} = {value}\n" for key, value in lines.items())]


Subject = WeightsOf | OptionsOf


def _options_of(player: PythonPlayer, only: Sequence[str]) -> OptionsOf:
    options = {**player.code.numeric_options, **player.options}
    numbers = {name: value for name, value in options.items() if type(value) in (int, float)}
    if not numbers:
        raise InputError(
            f"{player.name} has no numeric options to tune. Give its __init__ some, as in "
            "def __init__(self, caution=0.5)."
        )
    for name in only:
        if name not in numbers:
            raise unknown_name("numeric option", name, numbers)
    return OptionsOf(player, {name: numbers[name] for name in only or numbers})


def subject_of(player: AnyPlayer, game: Game, only: Sequence[str], budget: int) -> Subject:
    only = [name.replace("-", "_") for name in only]
    if isinstance(player, PythonPlayer):
        return _options_of(player, only)
    if not KINDS[player.kind].weighted:
        raise InputError(
            f"{player.name} has no weights to tune. Give planner, greedy or a player of your own."
        )
    if player.mode == UNDO:
        raise InputError("tuning is for honest play. Tune without undos, and add them afterwards.")
    only = [name.lower() for name in only]
    player = dataclasses.replace(player, features=features_named(only, player.features))
    check_weights(dict.fromkeys(only, 0), player.features)
    return WeightsOf(player, game, only, budget)
