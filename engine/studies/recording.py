"""Games as data: a Parquet file with a row for each move, and all that the player saw before it."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from pauchok.engine import __version__
from pauchok.engine.environment.built_in_scores import built_in_traces
from pauchok.engine.environment.traces import SCORE, Traces, in_lockstep, joined
from pauchok.engine.errors import InputError, checked_path
from pauchok.engine.game.arrays import all_moves, numbering, observation_shape
from pauchok.engine.game.deals import Deals
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Longs
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.games import stream_seeds
from pauchok.engine.plugins.classes.loading import GAMES_IN_FLIGHT
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Columns, Play, Request, result_columns
from pauchok.engine.storage.tables import GAME_FIELDS, GAMES, PLAYER_FIELDS, RowKind
from pauchok.engine.writing import check_output_file, replacing

FORMAT_VERSION = 1

_CELLS_A_GROUP = 2**23  # of observations and masks in a row group, which is all that memory holds
_OF_THE_GAME = [*GAME_FIELDS, *PLAYER_FIELDS, "deal", "label", "won", "ending"]
# A game as it comes from a worker, a hundred times smaller than its rows will be.
_TRACES = RowKind(
    "traces",
    pa.schema([*GAMES.schema, *((name, pa.binary()) for name in ("opening", "moves", "scores"))]),
    rows_a_part=GAMES.rows_a_part,
)


@dataclass(frozen=True)
class PlayWithTraces(Play):
    kind = _TRACES

    def _traces(self, deals: Deals, stop: Bytes) -> Traces:
        seeds = stream_seeds(self.seed, deals.identities(), self.player.stream)
        asked = self.game, deals.openings(self.game), seeds, deals.name, stop
        if isinstance(self.player, CompiledPlayer):
            return built_in_traces(self.player, *asked)
        return self.player.traces(*asked)

    def work(self, deals: Deals, stop: Bytes) -> Columns:
        parts = (deals[n : n + GAMES_IN_FLIGHT] for n in range(0, len(deals), GAMES_IN_FLIGHT))
        results, moves, scores = joined([self._traces(part, stop) for part in parts])
        arrays = {"opening": list(deals.openings(self.game)), "moves": moves, "scores": scores}
        packed = {name: [each.tobytes() for each in values] for name, values in arrays.items()}
        return result_columns(results) | packed


class Recording(NamedTuple):
    """What was written."""

    path: Path
    games: int
    wins: int
    moves: int


def _schema(game: Game, plays: Sequence[Play]) -> pa.Schema:
    shape, moves = observation_shape(game.rules), all_moves(game.rules)
    about = {
        "format_version": FORMAT_VERSION,
        "version": __version__,
        "game": game.identity | {"keys": game.variant.all_keys},
        "seed": plays[0].seed,
        "observation_shape": shape,
        "all_moves": list(map(str, moves)),
    }
    of_the_move = {
        "step": pa.int16(),
        "observation": pa.list_(pa.int8(), shape[0] * shape[1]),
        "mask": pa.list_(pa.bool_(), len(moves)),
        "action": pa.int16(),
        "alternatives": pa.list_(pa.int16()),
        "scores": pa.list_(pa.float32()),
    }
    fields = [*map(GAMES.schema.field, _OF_THE_GAME), *of_the_move.items()]
    return pa.schema(fields, {"pauchok": json.dumps(about)})


def _arrays_in(column: pa.ChunkedArray, kind: Any) -> list[NDArray[Any]]:
    return [np.frombuffer(value, kind) for value in column.to_pylist()]


def _shown_columns(game: Game, games: pa.Table, starts: Longs, count: int) -> dict[str, Any]:
    openings = np.stack(_arrays_in(games["opening"], np.uint8))
    moves, (codes, actions) = _arrays_in(games["moves"], np.int16), numbering(game.rules)
    observations = np.empty((count, *observation_shape(game.rules)), np.int8)
    masks = np.empty((count, len(codes)), np.bool_)
    for step, _, rows, shown in in_lockstep(game, openings, moves):
        observations[starts[rows] + step] = shown.observations
        masks[starts[rows] + step] = shown.masks
    return {
        "observation": pa.FixedSizeListArray.from_arrays(
            observations.ravel(), observations[0].size
        ),
        "mask": pa.FixedSizeListArray.from_arrays(masks.ravel(), len(codes)),
        "action": actions[np.concatenate(moves)],
    }


def _score_columns(games: pa.Table, starts: Longs, count: int) -> dict[str, Any]:
    by_game = _arrays_in(games["scores"], SCORE)
    scores = np.concatenate(by_game)
    rows = np.repeat(starts, list(map(len, by_game))) + scores["step"]
    offsets = np.searchsorted(rows, np.arange(count + 1)).astype(np.int32)
    return {
        "alternatives": pa.ListArray.from_arrays(offsets, scores["action"].copy()),
        "scores": pa.ListArray.from_arrays(offsets, scores["score"].copy()),
    }


def _move_rows(game: Game, games: pa.Table, schema: pa.Schema) -> pa.Table:
    lengths = games["move_count"].to_numpy()
    starts, owners = lengths.cumsum() - lengths, np.repeat(np.arange(len(games)), lengths)
    columns = {name: games[name].take(owners) for name in _OF_THE_GAME}
    columns["step"] = np.arange(len(owners)) - starts[owners] + 1
    columns |= _shown_columns(game, games, starts, len(owners))
    return pa.table(columns | _score_columns(games, starts, len(owners)), schema)


class _MoveWriter:
    """Takes games as they come, and writes row groups of whole games."""

    def __init__(self, game: Game, parquet: pq.ParquetWriter) -> None:
        self._game = game
        self._parquet = parquet
        cells = np.prod(observation_shape(game.rules)) + len(all_moves(game.rules))
        self._rows_a_group = _CELLS_A_GROUP // cells
        self._waiting = _TRACES.schema.empty_table()
        self.games = self.wins = self.moves = 0

    def _write(self, count: int) -> None:
        group, self._waiting = self._waiting[:count], self._waiting[count:]
        self._parquet.write_table(_move_rows(self._game, group, self._parquet.schema))

    def add(self, games: pa.Table) -> None:
        lengths = games["move_count"].to_numpy()
        self.games += len(games)
        self.wins += int(games["won"].to_numpy().sum())
        self.moves += int(lengths.sum())
        self._waiting = pa.concat_tables([self._waiting, games.filter(lengths > 0)])
        while True:
            ends = self._waiting["move_count"].to_numpy().cumsum()
            if (last := np.searchsorted(ends, self._rows_a_group)) == len(ends):
                return
            self._write(int(last) + 1)

    def finish(self) -> None:
        if len(self._waiting):
            self._write(len(self._waiting))


def _check_unused(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path} exists already. Name another file, or delete it.")


def record_games(plan: Plan, runner: Runner, out: object) -> Recording:
    """Unless the plan names its deals, they are the first of the training range."""
    path = checked_path("out", out)
    _check_unused(path)
    if not (plan.first_deal or plan.given or plan.deals_from):
        plan = replace(plan, first_deal=FIRST_TRAINING_DEAL)
    plays, deals = zip(*plan.plays(narrow=True), strict=True)
    game = plays[0].game
    if any(play.game != game for play in plays):
        raise InputError("a file holds one game. Give one --variant and one --suits.")
    check_output_file(path, (".parquet",))
    tasks = [PlayWithTraces(play.game, play.player, play.seed) for play in plays]
    with runner, replacing(path) as file:
        with pq.ParquetWriter(file, _schema(game, plays), compression="zstd") as parquet:
            writer = _MoveWriter(game, parquet)
            runner.run(list(map(Request, tasks, deals)), lambda _, rows: writer.add(rows), "record")
            writer.finish()
        _check_unused(path)
    return Recording(path, writer.games, writer.wins, writer.moves)
