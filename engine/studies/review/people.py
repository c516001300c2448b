"""A log's games as requests: one for each person, game and mode."""

import collections
import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.logs import LoggedGame
from pauchok.engine.game.deals import OwnDeals
from pauchok.engine.game.notation import encode_move
from pauchok.engine.game.terms import HONEST, UNDO
from pauchok.engine.game.variants import Game
from pauchok.engine.studies.review.tasks import LoggedDeals, Replay

NAMELESS = "you"  # the player of a game that comes without a log

_log = logging.getLogger("pauchok")


class Attempt(NamedTuple):
    logged: LoggedGame
    label: str  # among the stored rows
    is_repeat: bool  # the person had played this deal before, and so knew its cards


def label_of(logged: LoggedGame) -> str:
    return logged.label or str(logged.number)


def _source_of(logged: LoggedGame) -> Replay:
    """A stored name has one mode, so games with undo go under a name of their own."""
    if logged.used_undo:
        return Replay(logged.game, f"{logged.player}:{UNDO}", UNDO)
    return Replay(logged.game, logged.player, HONEST)


def _check_labels(games: Sequence[LoggedGame]) -> None:
    first_with: dict[tuple[Game, str], LoggedGame] = {}
    for logged in games:
        first = first_with.setdefault((logged.game, label_of(logged)), logged)
        if (first.deck != logged.deck).any():
            raise InputError(
                f"{quote(label_of(logged))} is a deal's number on one of lines {first.line} and "
                f"{logged.line}, and the id of other cards on the other. Rename the id."
            )


def attempts_by_source(games: Sequence[LoggedGame]) -> dict[Replay, list[Attempt]]:
    _check_labels(games)
    found: dict[Replay, list[Attempt]] = {}
    tries = collections.Counter[tuple[Replay, str]]()
    for logged in games:
        source, label = _source_of(logged), label_of(logged)
        tries[source, label] += 1
        count = tries[source, label]
        attempt = Attempt(logged, label if count == 1 else f"{label} (try {count})", count > 1)
        found.setdefault(source, []).append(attempt)
    if repeats := [each.logged.line for own in found.values() for each in own if each.is_repeat]:
        _log.warning(
            f"Note: a player repeats a deal on line {min(repeats)} ({len(repeats):,} such in all). "
            "Repeats are reviewed, but only a first try counts in a player's figures."
        )
    return found


def logged_deals(attempts: Sequence[Attempt]) -> LoggedDeals:
    return LoggedDeals(
        [each.label for each in attempts],
        np.array([each.logged.deck for each in attempts]),
        moves=[list(map(encode_move, each.logged.moves)) for each in attempts],
    )


def honest_deals(games: Sequence[LoggedGame]) -> dict[Game, OwnDeals]:
    """Each deal that someone played without undo, once."""
    decks = collections.defaultdict[Game, dict[str, object]](dict)
    for logged in games:
        if not logged.used_undo:
            decks[logged.game][label_of(logged)] = logged.deck
    return {game: OwnDeals(list(own), np.array(list(own.values()))) for game, own in decks.items()}
