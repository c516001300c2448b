"""What tuning changes: a compiled player's weights, or a Python player's numeric options."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from pauchok.engine.errors import InputError, unknown_name
from pauchok.engine.game.terms import UNDO
from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.fitting.starts import typical_size
from pauchok.engine.players.options import check_weights
from pauchok.engine.players.records import with_settings
from pauchok.engine.players.registry import KINDS
from pauchok.engine.plugins.classes.player import PythonPlayer
from pauchok.engine.plugins.features.definitions import features_named
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.plugins.toml_players import path_from, player_text
from pauchok.engine.search.families import fingerprint, is_main_game
from pauchok.engine.search.features import features_for
from pauchok.engine.search.weights import FORMAT_VERSION
from pauchok.engine.training.evolution import Weights

# An option's size is counted as this much, so that the first steps are about half of it.
_OPTION_SIZE = 0.4
_LEAST_WHOLE_SIZE = 2  # or a whole number would never change
_FULL_DEALS = 1000
_FEWEST_DEALS = 10
_PYTHON_SHARE = 0.05  # of the usual deals


def _usual_deals(game: Game) -> int:
    """A generation's deals, such that any game is fitted in about the same few minutes.

    It goes by the rules and not by a clock, so that every machine fits the same weights.
    """
    rules = game.rules
    cost = game.variant.decks**3 * max(rules.columns / 7, 1) ** 2 * (4 if rules.any_cards else 1)
    if cost == 1 and rules.build == "any-suit":
        return _FULL_DEALS
    return max(round(_FULL_DEALS / 2 / cost), _FEWEST_DEALS)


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

    def resumed_start(self, saved: Weights) -> Weights:
        """An upgrade may change built-in weights outside the main games. The saved ones stand."""
        if self.player.inherit and not is_main_game(self.game):
            return saved | dict(self.player.weights)
        return self.start

    @property
    def setup(self) -> dict[str, Any]:
        """What a tuning must still have to be resumed, besides its start."""
        player = self.player
        setup = {"budget": self.budget, "base": player.kind, "options": dict(player.options)}
        used = {name: each.digest for name, each in player.features.items() if name in self.start}
        return setup | ({"features": used} if used else {})

    @property
    def usual_deals(self) -> int:
        return _usual_deals(self.game)

    @property
    def scale(self) -> float:
        """Where fewer deals are played, the steps are smaller."""
        largest = max(map(abs, self.start.values()))
        return largest if self.usual_deals == _FULL_DEALS else typical_size(self.start)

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

    def text(self, weights: Weights, folder: Path) -> str:
        return player_text(self.tuned(weights), folder)


@dataclass(frozen=True)
class OptionsOf:
    """Options differ in size, so each one's weight is its value in a unit of its own."""

    player: PythonPlayer
    game: Game
    numbers: dict[str, float]  # the options that may change, as they are at the start
    scale = 1.0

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
        if weight == self.start[name]:
            return start
        if not self._is_whole(name):
            return float(f"{value:.4g}")
        # It is probably a count, such as a depth.
        return round(value) if start < 0 else max(round(value), min(start, 1))

    @property
    def start(self) -> Weights:
        return {name: value / self._unit(name) for name, value in self.numbers.items()}

    def resumed_start(self, saved: Weights) -> Weights:
        return self.start

    @property
    def setup(self) -> dict[str, Any]:
        return {"base": self.player.kind, **self.player.settings, "start": self.numbers}

    @property
    def usual_deals(self) -> int:
        return max(round(_usual_deals(self.game) * _PYTHON_SHARE), 1)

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

    def text(self, weights: Weights, folder: Path) -> str:
        tuned, code = self.tuned(weights), self.player.code
        if not (code.path or code.entry_point):
            raise InputError(
                f"{code.class_name} has no file for a tuned player to name. Leave `out` out, or "
                f"give it as file.py:{code.class_name}."
            )
        place = code.entry_point or f"{path_from(folder, Path(code.path))}:{code.class_name}"
        settings = {"name": tuned.name, "base": with_settings(place, tuned.options)}
        return tomli_w.dumps({"format_version": FORMAT_VERSION} | settings)


Subject = WeightsOf | OptionsOf


def _options_of(player: PythonPlayer, game: Game, only: Sequence[str]) -> OptionsOf:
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
    return OptionsOf(player, game, {name: numbers[name] for name in only or numbers})


def subject_of(player: AnyPlayer, game: Game, only: Sequence[str], budget: int) -> Subject:
    only = [name.replace("-", "_") for name in only]
    if isinstance(player, PythonPlayer):
        return _options_of(player, game, only)
    if not KINDS[player.kind].weighted:
        raise InputError(
            f"{player.name} has no weights to tune. Give planner, greedy, expert or your own."
        )
    if player.mode == UNDO:
        raise InputError("tuning is for honest play. Tune without undos, and add them afterwards.")
    only = [name.lower() for name in only]
    player = dataclasses.replace(player, features=features_named(only, player.features))
    check_weights(dict.fromkeys(only, 0), player.features)
    return WeightsOf(player, game, only, budget)
