"""What is done to each deal, and the rows that come of it."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pauchok.engine.game.deals import Deals
from pauchok.engine.game.notation import decode_move
from pauchok.engine.game.openings import lay_out
from pauchok.engine.game.position import unpacked
from pauchok.engine.game.terms import UNKNOWN, UNWINNABLE, WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.games import stream_seeds
from pauchok.engine.players.referee import ENDINGS, Ending, Results
from pauchok.engine.players.specs import AnyPlayer
from pauchok.engine.solver.verdicts import Answer, Solver

GAMES, VERDICTS = "games", "verdicts"

_GAME = {"variant": pa.string(), "suits": pa.int64(), "rules": pa.string()}
_DEAL = {"deal": pa.int64(), "label": pa.string()}
_COUNTS = ("move_count", "turned_up", "removed", "group_moves")
SCHEMAS = {
    GAMES: pa.schema(
        _GAME
        | {"player": pa.string(), "mode": pa.string()}
        | _DEAL
        | {"won": pa.bool_(), "ending": pa.string()}
        | dict.fromkeys(_COUNTS, pa.int64())
        | {"cards": pa.string()}
    ),
    VERDICTS: pa.schema(
        _GAME
        | _DEAL
        | {"verdict": pa.string(), "nodes": pa.int64(), "moves": pa.list_(pa.string())}
        | {"budget": pa.int64(), "cards": pa.string()}
    ),
}
_VERDICT_NAMES = {True: WINNABLE, False: UNWINNABLE, None: UNKNOWN}


def _table(task: "Task", deals: Deals, values: dict[str, Any]) -> pa.Table:
    shared = {name: pa.repeat(value, len(deals)) for name, value in task.series.items()}
    return pa.table(shared | deals.columns() | values, SCHEMAS[task.kind])


@dataclass(frozen=True)
class Play:
    game: Game
    player: AnyPlayer
    seed: int
    kind = GAMES

    @property
    def series(self) -> dict[str, Any]:
        return self.game.identity | {"player": self.player.name, "mode": self.player.mode}

    def work(self, deals: Deals, stop: Bytes) -> Results:
        openings = lay_out(self.game, deals.decks(self.game))
        seeds = stream_seeds(self.seed, deals.identities(), self.player.stream)
        return self.player.play(self.game, openings, seeds, deals.name, stop)

    def rows(self, deals: Deals, results: Results) -> pa.Table:
        endings = np.ascontiguousarray(results["ending"])
        values = {"won": endings == Ending.WON, "ending": pa.array(ENDINGS).take(endings)}
        return _table(
            self, deals, values | {name: results[name].astype(np.int64) for name in _COUNTS}
        )


def answer_row(answer: Answer) -> dict[str, Any]:
    moves = [str(decode_move(move)) for move in answer.moves]
    return {"verdict": _VERDICT_NAMES[answer.winnable], "nodes": answer.nodes, "moves": moves}


@dataclass(frozen=True)
class Solve:
    game: Game
    budget: int
    kind = VERDICTS

    @property
    def series(self) -> dict[str, Any]:
        return dict(self.game.identity)

    def work(self, deals: Deals, stop: Bytes) -> list[Answer]:
        solver = Solver(self.game, self.budget, stop)
        openings = lay_out(self.game, deals.decks(self.game))
        return [solver.settle(unpacked(opening)) for opening in openings]

    def rows(self, deals: Deals, answers: list[Answer]) -> pa.Table:
        rows = [answer_row(answer) | {"budget": self.budget} for answer in answers]
        return _table(self, deals, {name: [row[name] for row in rows] for name in rows[0]})


Task = Play | Solve


class Request(NamedTuple):
    task: Task
    deals: Deals


def series_id(task: Task) -> str:
    """Names a task's files. A player's own name may be any text, so it will not do."""
    return hashlib.sha256(json.dumps(task.series).encode()).hexdigest()[:12]
