"""The program that runs a user's player. Requests come on standard input, pickled."""

import hashlib
import os
import pickle
import queue
import random
import sys
import threading
from typing import Any, BinaryIO

import numpy as np

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.notation import Move, encode_move
from pauchok.engine.game.position import Position, numbered_position, table_of, unpacked, view_of
from pauchok.engine.game.rules import Rules, new_moves
from pauchok.engine.game.table import Table
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, Words, entry
from pauchok.engine.players.referee import MOVE_LIMIT, RESULT, Results, record_ending, record_move
from pauchok.engine.plugins.classes.loading import Code, for_one_game, identified, load_player
from pauchok.engine.plugins.classes.pool import BUSY, GAME, STEP, open_heartbeat
from pauchok.engine.plugins.user_code import describe_error


class PlayerFault(Exception):
    """The player did something that ends the run."""


@entry
def _record(fields: Any, table: Table, move: int, results: Results, game: int) -> None:
    record_move(Rules(*fields), table, move, results[game])


@entry
def _finish(fields: Any, table: Table, scratch: Shorts, results: Results, game: int) -> None:
    record_ending(Rules(*fields), table, scratch, results[game])


def _checked(choice: object, game: Game, table: Table) -> Move:
    if not isinstance(choice, Move | str):
        raise PlayerFault(f"returned {quote(repr(choice))}, which is not a move")
    position = Position(game, table)
    try:
        position.push(choice)
    except (InputError, TypeError) as error:
        raise PlayerFault(f"returned a bad move: {str(error).rstrip('.')}") from None
    return position.pop()


def _fresh_randomness(seed: int) -> random.Random:
    """Hashed, so that the stream tells nothing of the deal. The shared generators follow it."""
    rng = random.Random(hashlib.sha256(str(seed).encode()).digest())
    random.seed(rng.getrandbits(64))
    np.random.seed(rng.getrandbits(32))
    return rng


class Host:
    def __init__(self, scratch: str) -> None:
        self._scratch = scratch
        self._heartbeat: Longs = open_heartbeat(scratch)

    def _call(self, function: Any, *arguments: Any) -> Any:
        """Run the user's code, with the heartbeat showing for how long."""
        self._heartbeat[BUSY] += 1
        try:
            return function(*arguments)
        except BaseException as error:
            ours = isinstance(error, InputError) and function is load_player
            raise PlayerFault(
                f"cannot be used: {error}" if ours else describe_error(error)
            ) from None
        finally:
            self._heartbeat[BUSY] += 1

    def load(self, code: Code, options: dict[str, Any]) -> Code:
        """Take up a player. The same code may be loaded again, with other options."""
        # Compile now what the player may call, so that it does not count as hanging.
        game = Game.of("spiderette", 1)
        view = view_of(game, table_of(numbered_position(game, 1)))
        sample = view.sample(random.Random(len(view.unseen) + view.removed))
        sample.push(sample.legal_moves()[0])
        self._player = self._call(load_player, code, self._scratch)
        self._options = options
        known = code if code.uses is not None else identified(code, self._player)
        self._call(for_one_game, self._player, options)
        return known

    def _play_one(
        self, game: Game, table: Table, seed: int, results: Results, index: int
    ) -> list[int]:
        rng, fields, played = _fresh_randomness(seed), tuple(game.rules), list[int]()
        self._heartbeat[GAME], self._heartbeat[STEP] = index, 1
        player = self._call(for_one_game, self._player, self._options)
        while len(played) < MOVE_LIMIT:
            view = view_of(game, table)
            moves = view.legal_moves()
            choice = self._call(player.choose, view, moves, rng) if moves else None
            if choice is None:
                break
            played.append(encode_move(_checked(choice, game, table)))
            _record(fields, table, played[-1], results, index)
            self._heartbeat[STEP] += 1
        _finish(fields, table, new_moves(), results, index)
        return played

    def play(self, game: Game, openings: Bytes, seeds: Words) -> tuple[Results, list[int]]:
        """Every game's result, and the last game's moves."""
        results, played = np.zeros(len(openings), RESULT), list[int]()
        for index, (opening, seed) in enumerate(zip(openings, seeds.tolist(), strict=True)):
            played = self._play_one(game, unpacked(opening), seed, results, index)
        return results, played


def _listen(source: BinaryIO, requests: "queue.Queue[Any]") -> None:
    """The pipe closes when the parent dies, and then even a player stuck in a loop must go."""
    try:
        while True:
            requests.put(pickle.load(source))
    finally:
        os._exit(0)


def main() -> None:
    source, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What the player prints goes to standard error, and it reads nothing.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr
    requests: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_listen, args=(source, requests), daemon=True).start()
    host = Host(sys.argv[1])
    while True:
        method, arguments = requests.get()
        try:
            reply = True, getattr(host, method)(*arguments)
        except PlayerFault as fault:
            reply = False, str(fault)
        sys.stderr.flush()
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    main()
