"""One game, with its moves."""

from typing import NamedTuple

import numpy as np

from pauchok.engine.game.notation import Move, decode_move
from pauchok.engine.game.position import Position, game_of, packed, table_of
from pauchok.engine.players.games import new_move_log, stream_seeds
from pauchok.engine.players.referee import ENDINGS
from pauchok.engine.plugins.specs import AnyPlayer

BOARD_IDENTITY = 0  # a typed board has no number, so its stream depends on the seed alone


class Record(NamedTuple):
    moves: list[Move]
    ending: str
    turned_up: int
    removed: int


def play_position(
    player: AnyPlayer,
    position: Position,
    seed: int,
    identity: int = BOARD_IDENTITY,
    name: str = "the board",
) -> Record:
    log, seeds = new_move_log(1), stream_seeds(seed, np.array([identity], np.uint64), player.stream)
    (result,) = player.play(
        game_of(position), packed(table_of(position)), seeds, lambda _: name, None, log
    )
    moves = list(map(decode_move, log[0, : result["move_count"]].tolist()))
    return Record(
        moves, ENDINGS[result["ending"]], int(result["turned_up"]), int(result["removed"])
    )
