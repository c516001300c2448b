"""Playing batches of games with a compiled player, from Python."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.openings import lay_out, work_in
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, Words
from pauchok.engine.kernels.streams import scramble
from pauchok.engine.players.referee import MOVE_LIMIT, RESULT, Results, new_workspace, play_games


def new_stop_flag() -> Bytes:
    """Kernels poll this, and return early once it is set."""
    return np.zeros(1, np.uint8)


def new_move_log(games: int) -> Shorts:
    return np.zeros((games, MOVE_LIMIT), np.int16)


def stream_seeds(seed: int, identities: Words, stream: int = 0) -> Words:
    """Each game's random stream depends on the seed and on its deal's identity alone."""
    salt = np.random.SeedSequence(seed, spawn_key=(stream,) if stream else ()).generate_state(
        1, np.uint64
    )
    return np.asarray(scramble(scramble(identities) ^ salt))  # type: ignore[arg-type]


def play_openings(
    state: Any,
    game: Game,
    openings: Bytes,
    seeds: Words,
    stop: Bytes | None = None,
    moves: Shorts | None = None,
) -> Results:
    results = np.zeros(len(openings), RESULT)
    moves = new_move_log(1) if moves is None else moves
    stop = new_stop_flag() if stop is None else stop
    play_games(state, game.rules, openings, seeds, new_workspace(), results, moves, stop)
    return results


def numbered_openings(game: Game, numbers: Longs) -> Bytes:
    return lay_out(game, shuffled_decks(game, numbers))


def fitness(game: Game, won: NDArray[np.bool_], work_done: NDArray[Any]) -> float:
    """The win rate, and a little for progress: where wins are rare, they alone are too noisy."""
    return float(np.mean(won) + np.mean(work_done) / work_in(game.variant) / 4)
