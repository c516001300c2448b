"""A log's games with moves, as requests: one for each person, game and mode."""

import collections
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.deals import Origin, OwnDeals
from pauchok.engine.game.notation import Move, encode_move
from pauchok.engine.game.terms import HONEST, UNDO
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.running.frames import records
from pauchok.engine.studies.review.tasks import LoggedDeals, Replay

NAMELESS = "you"  # the player of a game that comes without a log


class LoggedGame(NamedTuple):
    """A row of a log that has moves. The fields are named as its columns."""

    player: str
    game: Game
    deal: int | None
    label: str | None
    mode: str
    deck: bytes
    moves: list[Move]
    repeat: bool = False
    partial: bool = False  # some of the person's games have no moves, so these give no win rate

    @property
    def key(self) -> str:
        return self.label or str(self.deal)

    @property
    def source(self) -> Replay:
        """A stored name has one mode, so games with undo go under a name of their own."""
        name = self.player if self.mode == HONEST else f"{self.player}:{UNDO}"
        return Replay(self.game, name, self.mode)


def _check_keys(games: Sequence[LoggedGame]) -> None:
    decks: dict[tuple[Game, str], bytes] = {}
    for logged in games:
        if decks.setdefault((logged.game, logged.key), logged.deck) != logged.deck:
            raise InputError(
                f"{quote(logged.key)} is a deal's number in one row of the log, and the id of "
                "other cards in another. Rename the id."
            )


def games_with_moves(log: pd.DataFrame) -> list[LoggedGame]:
    bare = log["moves"].isna()
    people = [log["player"], log["game"], log["mode"]]
    partial = (bare & ~log["repeat"]).groupby(people, observed=True).transform("any")
    rows = log.assign(partial=partial).loc[~bare, list(LoggedGame._fields)]
    games = [LoggedGame(**row) for row in records(rows)]
    _check_keys(games)
    return games


def _decks(games: Sequence[LoggedGame]) -> Bytes:
    return np.array([np.frombuffer(logged.deck, np.uint8) for logged in games])


def logged_deals(games: Sequence[LoggedGame], origin: Origin) -> LoggedDeals:
    """One source's games. Each further try at a deal is stored under a label of its own."""
    tries, labels = collections.Counter[str](), []
    for key in (logged.key for logged in games):
        tries[key] += 1
        labels.append(key if tries[key] == 1 else f"{key} (try {tries[key]})")
    moves = [list(map(encode_move, logged.moves)) for logged in games]
    return LoggedDeals(labels, _decks(games), origin=origin, moves=moves)


def honest_deals(games: Sequence[LoggedGame], origin: Origin) -> dict[Game, OwnDeals]:
    """Each deal that someone first met without undo, once."""
    found = collections.defaultdict[Game, dict[str, LoggedGame]](dict)
    for logged in games:
        if logged.mode == HONEST and not logged.repeat:
            found[logged.game][logged.key] = logged
    return {
        game: OwnDeals(list(own), _decks(list(own.values())), origin=origin)
        for game, own in found.items()
    }
