"""A built-in or TOML player: a kind from the registry, with its options and weights."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pauchok.engine.errors import PlayerError
from pauchok.engine.game.terms import HONEST, UNDO
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Shorts, Words
from pauchok.engine.players.expert.network_files import NetworkFile
from pauchok.engine.players.fitting.fits import Fits
from pauchok.engine.players.games import new_stop_flag, play_openings
from pauchok.engine.players.records import PlayerRecord, Swept
from pauchok.engine.players.referee import Results
from pauchok.engine.players.registry import KINDS, Setup, undo_data
from pauchok.engine.players.round_undo import RoundUndoer, check_rounds
from pauchok.engine.players.tips.shipped import LIST_OPTIONS
from pauchok.engine.players.undo import HonestPlayer, Undoer, play_all
from pauchok.engine.search.families import fingerprint
from pauchok.engine.search.own_features import (
    FeatureFailed,
    OwnFeature,
    OwnFeatures,
    new_own_features,
    table_features_first,
)
from pauchok.engine.search.scores import UNIT, build_scores, to_points
from pauchok.engine.search.tip_lists import Tips, parse_tips, words_in
from pauchok.engine.solver.verdicts import Solver

_LEAST_UNDO_BUDGET = 30_000  # the solver needs about this many positions for an opening


def has_own_files(record: PlayerRecord) -> bool:
    """A record holds only the digests of a user's features or network."""
    return bool(record.settings.keys() & {"features", "network file"})


def is_rebuildable(record: PlayerRecord) -> bool:
    return record.kind in KINDS and not has_own_files(record)


@dataclass(frozen=True)
class CompiledPlayer:
    name: str
    kind: str  # a key of KINDS
    options: Mapping[str, Any] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    inherit: bool = True  # weights or tips that are not given are the built-in ones
    spec: str = ""  # what to type for it
    fitted_to: str = ""  # the fingerprint of the game that `tune` fitted it to
    features: Mapping[str, OwnFeature] = field(default_factory=dict)  # the user's, weighted or not
    swept: Swept | None = None
    network: NetworkFile | None = None  # the expert's, in place of the shipped ones
    tips: Tips = ()  # in place of the shipped ones
    fits: Fits = field(default_factory=Fits)

    @classmethod
    def from_record(cls, record: PlayerRecord) -> "CompiledPlayer":
        settings = dict(record.settings)
        tips = parse_tips(settings.pop("tips")) if "tips" in settings else ()
        return cls(record.name, record.kind, **settings, tips=tips)

    def option(self, name: str) -> Any:
        return self.options.get(name, KINDS[self.kind].defaults.get(name, 0))

    @property
    def mode(self) -> str:
        return UNDO if self.option("undos") else HONEST

    @property
    def _takes_a_round_back(self) -> bool:
        return bool(self.option("back") == "deal")

    @property
    def stream(self) -> int:
        return int(self.option("stream"))

    @property
    def settings(self) -> dict[str, Any]:
        """Options at their defaults are left out, so that a new option changes no record."""
        defaults = KINDS[self.kind].defaults
        options = {name: value for name, value in self.options.items() if value != defaults[name]}
        settings = {"options": options, "weights": dict(self.weights), "inherit": self.inherit}
        digests = {feature.name: feature.digest for feature in self._used_features}
        own: dict[str, Any] = {
            "features": digests,
            "network file": self.network and self.network.digest,
        }
        own["tips"] = [tip.to_record() for tip in self.tips]
        return settings | {name: value for name, value in own.items() if value}

    @property
    def _used_features(self) -> list[OwnFeature]:
        used = {*words_in(self.tips), *(name for name, weight in self.weights.items() if weight)}
        return table_features_first(each for name, each in self.features.items() if name in used)

    def compile_features(self) -> list[int]:
        """Their addresses. A feature that cannot be compiled is refused."""
        return [feature.address() for feature in self._used_features]

    def _own_features(self, game: Game) -> OwnFeatures:
        """Points are not rounded here, since a feature with large values has a tiny weight."""
        for feature in self._used_features:
            feature.check(game)
        if self.tips:
            return new_own_features(game.rules, dict.fromkeys(self._used_features, 1))
        largest = max(map(abs, self.weights_in(game).values()), default=1)
        points = {each: self.weights[each.name] / largest * UNIT for each in self._used_features}
        return new_own_features(game.rules, points)

    def tips_in(self, game: Game) -> Tips:
        if not (self.inherit and KINDS[self.kind].follows_tips):
            return self.tips
        return self.fits.tips(game, self.option("count"), self.option("advice"))

    def with_tips(self, tips: Tips) -> "CompiledPlayer":
        kept = {name: value for name, value in self.options.items() if name not in LIST_OPTIONS}
        return dataclasses.replace(self, options=kept, tips=tips, inherit=False)

    def with_weights(self, weights: Mapping[str, float]) -> "CompiledPlayer":
        return dataclasses.replace(self, weights=weights, inherit=False)

    def with_quick_fit(self, game: Game) -> "CompiledPlayer":
        """For screening many games: with weights that cost a small part of a full fit."""
        quick = dataclasses.replace(self, fits=Fits(quick=True))
        quick.record(game)  # fits now, on the caller's thread
        return quick

    def _inherited(self, game: Game) -> dict[str, float]:
        kind = KINDS[self.kind]
        if not (self.inherit and kind.weighted):
            return {}
        return self.fits.weights(kind.borrows_weights_of or self.kind, game)

    def weights_in(self, game: Game) -> dict[str, float]:
        return self._inherited(game) | dict(self.weights)

    def is_unfitted_to(self, game: Game) -> bool:
        """Were its weights fitted to another game? Those written by hand were fitted to none."""
        if self.fitted_to:
            return self.fitted_to != fingerprint(game)
        return self.inherit and not self.network and not KINDS[self.kind].is_fitted_to(game)

    def record(self, game: Game) -> PlayerRecord:
        kind = KINDS[self.kind]
        build: dict[str, Any] = {"revision": kind.revision_in(game)}
        build |= kind.shipped_data(game, self.network, self.fits)
        if inherited := self._inherited(game):
            build["built-in weights"] = inherited
        if self.inherit and kind.follows_tips:
            build["built-in tips"] = [tip.to_record() for tip in self.tips_in(game)]
        if self.mode == UNDO and self._takes_a_round_back:
            check_rounds(game)
        elif self.mode == UNDO:
            build |= undo_data(game)
        return PlayerRecord(self.name, self.kind, self.mode, self.settings, build)

    def new_state(self, game: Game, stop: Bytes) -> Any:
        """Fresh kernel state, for one thread."""
        kind = KINDS[self.kind]
        options = {**kind.defaults, **self.options}
        weights, own = self.weights_in(game), self._own_features(game)
        tips, words = self.tips_in(game), [feature.name for feature in self._used_features]
        setup = Setup(game, options, weights, own, self.network, self.fits, tips, words, stop)
        return kind.new_state(setup)

    def play(
        self,
        game: Game,
        openings: Bytes,
        seeds: Words,
        names: Callable[[int], str] = str,
        stop: Bytes | None = None,
        moves: Shorts | None = None,
    ) -> Results:
        """`names` says which deal a game of the batch is."""
        stop = new_stop_flag() if stop is None else stop
        state = self.new_state(game, stop)
        try:
            return self._play(state, game, openings, seeds, stop, moves)
        except FeatureFailed:
            deal = names(self._first_to_fail(game, openings, seeds, stop))
            raise self._explained(state.own, f"{deal} of {game.title}") from None

    def _first_to_fail(self, game: Game, openings: Bytes, seeds: Words, stop: Bytes) -> int:
        state = self.new_state(game, stop)
        for index in range(len(openings) - 1):
            try:
                self._play(state, game, openings[index : index + 1], seeds[index : index + 1], stop)
            except FeatureFailed:
                return index
        return len(openings) - 1

    def _explained(self, own: OwnFeatures, place: str) -> PlayerError:
        feature = self._used_features[own.terms["failed"].argmax()]
        cause = feature.what_went_wrong(own.probe)
        return PlayerError(f"on {place}, the feature {feature.name} of player {self.name} {cause}")

    def _play(
        self,
        state: Any,
        game: Game,
        openings: Bytes,
        seeds: Words,
        stop: Bytes,
        moves: Shorts | None = None,
    ) -> Results:
        if self.mode == HONEST:
            return play_openings(state, game, openings, seeds, stop, moves)
        return play_all(
            self._undoer(HonestPlayer(state, game, stop)).last_try, openings, seeds, moves
        )

    def _undoer(self, honest: HonestPlayer) -> Undoer | RoundUndoer:
        game, undos = honest.game, self.option("undos")
        if self._takes_a_round_back:
            check_rounds(game)
            return RoundUndoer(honest, undos, build_scores(to_points(self.weights_in(game))))
        budget = _LEAST_UNDO_BUDGET + 5 * self.option("budget")
        return Undoer(honest, undos, Solver(game, budget, honest.stop))
