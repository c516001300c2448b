"""The program that runs a user's player. Requests come on standard input, pickled."""

import functools
import os
import pickle
import queue
import random
import sys
import threading
from typing import Any, BinaryIO

from pauchok.engine.environment.traces import Traces, joined
from pauchok.engine.errors import InputError
from pauchok.engine.game.position import numbered_position
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Longs, Words
from pauchok.engine.plugins.classes.answers import PlayerFault
from pauchok.engine.plugins.classes.loading import (
    GAMES_IN_FLIGHT,
    Code,
    for_one_game,
    identified,
    load_player,
)
from pauchok.engine.plugins.classes.pool import BUSY, GAME, STEP, open_heartbeat
from pauchok.engine.plugins.classes.referees import BatchReferee, MoveReferee
from pauchok.engine.plugins.user_code import describe_error


def _compile_for_players() -> None:
    """What a player may call, so that compiling it does not count as hanging."""
    view = numbered_position(Game.of("spiderette", 1), 1).view()
    view.to_array()
    sample = view.sample(random.Random(len(view.unseen) + view.removed))
    sample.push(sample.legal_moves()[0])


class Host:
    def __init__(self, scratch: str) -> None:
        self._scratch = scratch
        self._heartbeat: Longs = open_heartbeat(scratch)

    def _call(self, function: Any, *arguments: Any, **keywords: Any) -> Any:
        """Run the user's code, with the heartbeat showing for how long."""
        self._heartbeat[BUSY] += 1
        try:
            return function(*arguments, **keywords)
        except BaseException as error:
            ours = isinstance(error, InputError) and function is load_player
            raise PlayerFault(
                f"cannot be used: {error}" if ours else describe_error(error)
            ) from None
        finally:
            self._heartbeat[BUSY] += 1

    def load(self, code: Code, options: dict[str, Any]) -> Code:
        """Take up a player. The same code may be loaded again, with other options."""
        _compile_for_players()
        player = self._call(load_player, code, self._scratch)
        self._code = code if code.uses is not None else identified(code, player)
        self._new_player = functools.partial(for_one_game, player, options)
        self._widths: dict[Game, int] = {}
        self._call(self._new_player)
        return self._code

    def _games_in_flight(self, game: Game) -> int:
        if not self._code.batched:
            return 1
        if game not in self._widths:
            alone = BatchReferee.shares_randomness(game, self._new_player, self._call)
            self._widths[game] = 1 if alone else GAMES_IN_FLIGHT
            if alone:
                print(
                    f"Note: {self._code.class_name} draws random numbers for all its games at "
                    "once, so they are played one by one. For speed, draw them from an argument "
                    "`rngs`."
                )
        return self._widths[game]

    def _mark(self, first: int, row: int, step: int) -> None:
        self._heartbeat[GAME], self._heartbeat[STEP] = first + row, step

    def play(self, game: Game, openings: Bytes, seeds: Words, scored: bool) -> Traces:
        self._mark(0, 0, 1)
        kind = BatchReferee if self._code.batched else MoveReferee
        width, parts = self._games_in_flight(game), []
        for first in range(0, len(openings), width):
            part, mark = slice(first, first + width), functools.partial(self._mark, first)
            mark(0, 1)
            referee = kind(game, seeds[part], self._new_player, self._call)
            try:
                parts.append(referee.play(openings[part], scored, mark))
            except PlayerFault as fault:
                if fault.row is not None:
                    self._heartbeat[GAME] = first + fault.row
                raise
        return joined(parts)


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
