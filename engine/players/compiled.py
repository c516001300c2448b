"""A built-in or TOML player: its full definition, and the kernel state built from that."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pauchok.engine.game.rules import new_moves
from pauchok.engine.game.terms import HONEST, UNDO
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Shorts, Words
from pauchok.engine.players.expert.assembly import Effort, network_digest, new_expert, shipped_judge
from pauchok.engine.players.games import play_openings
from pauchok.engine.players.greedy import Greedy
from pauchok.engine.players.options import KINDS
from pauchok.engine.players.planner import Dealing, new_planner
from pauchok.engine.players.random_player import RandomPlayer
from pauchok.engine.players.referee import Results
from pauchok.engine.players.undo import Undoer
from pauchok.engine.search.scores import UNIT, build_scores, to_points
from pauchok.engine.search.weights import FAMILIES, family_of, shipped_weights
from pauchok.engine.solver.verdicts import Solver

_TRAP = 6  # in links of one suit
_LEAST_UNDO_BUDGET = 30_000  # the solver needs about this many positions for an opening


def _suited_to(game: Game, weights: Mapping[str, Any]) -> dict[str, Any]:
    """Where only a king can fill a column and a deal needs it filled, an empty column is a trap."""
    if game.rules.deal_on_empty or not game.rules.kings_only or not game.variant.stock:
        return dict(weights)
    penalty = -_TRAP * weights["in_suit"]
    return {**weights, "empty_column": penalty, "more_empty": penalty, "room_to_turn": 0}


@dataclass(frozen=True)
class CompiledPlayer:
    name: str
    kind: str
    options: Mapping[str, Any] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    inherit: bool = True  # weights not given are the built-in ones, rather than zero
    spec: str = ""  # what to type for it

    def option(self, name: str) -> Any:
        return self.options.get(name, KINDS[self.kind].defaults.get(name, 0))

    @property
    def mode(self) -> str:
        return UNDO if self.option("undos") else HONEST

    @property
    def stream(self) -> int:
        return int(self.option("stream"))

    def with_weights(self, weights: Mapping[str, float]) -> "CompiledPlayer":
        return dataclasses.replace(self, weights=weights, inherit=False)

    def weights_in(self, game: Game) -> dict[str, float]:
        built_in = (
            _suited_to(game, shipped_weights(self.kind, family_of(game))) if self.inherit else {}
        )
        return built_in | dict(self.weights)

    def definition(self) -> dict[str, Any]:
        """All that decides this player's moves, for a manifest to keep and compare."""
        kind = KINDS[self.kind]
        definition = {
            "kind": self.kind,
            "revision": kind.revision,
            "options": {name: self.option(name) for name in kind.defaults},
        }
        if kind.weighted:
            definition |= {"weights": dict(self.weights), "inherit": self.inherit}
        if kind.weighted and self.inherit:
            definition["built-in weights"] = {f: shipped_weights(self.kind, f) for f in FAMILIES}
        if self.kind == "expert":
            definition["networks"] = {family: network_digest(family) for family in FAMILIES}
        if self.kind == "expert" or self.mode == UNDO:
            definition["solver weights"] = {f: shipped_weights("solver", f) for f in FAMILIES}
        return definition

    def new_state(self, game: Game, stop: Bytes) -> Any:
        """Fresh kernel state, for one thread."""
        if self.kind == "random":
            return RandomPlayer(new_moves())
        noise = round(self.option("noise") * UNIT)
        if self.kind == "expert":
            judge = shipped_judge(family_of(game))
            effort = Effort.of(self.option("budget"), game)
            judge = judge._replace(points=_suited_to(game, judge.points))
            return new_expert(game, judge, effort, noise, stop)
        scores = build_scores(to_points(self.weights_in(game)))
        if self.kind == "greedy":
            return Greedy(scores, noise, new_moves())
        dealing = Dealing[self.option("deal").upper()]
        return new_planner(game.rules, scores, self.option("budget"), noise, dealing)

    def play(
        self,
        game: Game,
        openings: Bytes,
        seeds: Words,
        names: Any = None,
        stop: Bytes | None = None,
        moves: Shorts | None = None,
    ) -> Results:
        stop = np.zeros(1, np.uint8) if stop is None else stop
        state = self.new_state(game, stop)
        if self.mode == UNDO:
            solver = Solver(game, _LEAST_UNDO_BUDGET + 5 * self.option("budget"), stop)
            return Undoer(state, game, self.option("undos"), solver, stop).play_all(
                openings, seeds, moves
            )
        return play_openings(state, game, openings, seeds, stop, moves)
