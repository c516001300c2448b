"""Before a user's player goes on in a folder, it must play some of its stored games the same way.

Digests of its files miss the data that it reads, and the state of an instance.
"""

import time
from collections.abc import Iterable
from typing import Any, Protocol, runtime_checkable

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import Deals, OwnDeals, deal_range
from pauchok.engine.game.decks import decks_of
from pauchok.engine.players.compiled import is_rebuildable
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.players.referee import ENDINGS, Ending
from pauchok.engine.running.tasks import Play, result_columns
from pauchok.engine.storage.changes import changes
from pauchok.engine.storage.entries import Entry
from pauchok.engine.storage.store import Store
from pauchok.engine.storage.tables import GAMES, PLAY_COUNTS

_FEWEST_GAMES, _MOST_GAMES = 5, 100  # of each series
_SECONDS = 1.5  # for those beyond the fewest


@runtime_checkable
class _Watching(Protocol):
    """A task that looks at the games of another, as a review does."""

    @property
    def source(self) -> object: ...


def _deal_of(row: dict[str, Any]) -> Deals:
    if row["label"] is None:
        return deal_range(row["deal"], 1)
    return OwnDeals([row["label"]], decks_of([row["cards"]]))


def excused_columns(stored_ending: object, ending: object) -> set[str]:
    """A Python player that circled until the move limit in a stored game is now stopped sooner."""
    circled = (stored_ending, ending) == (ENDINGS[Ending.MOVE_LIMIT], ENDINGS[Ending.CIRCLES])
    return {"ending", "move_count", "group_moves"} if circled else set()


def check_replay(play: Play, row: dict[str, Any], folder: object, advice: str) -> None:
    deal = _deal_of(row)
    now = result_columns(play.results(deal, new_stop_flag()))
    compared = {"won", *PLAY_COUNTS} - excused_columns(row["ending"], now["ending"][0].as_py())
    if any(row[name] not in (None, now[name][0]) for name in compared):
        raise InputError(
            f"player {play.player.name} now plays {deal.name(0)} of {play.game.title} otherwise "
            f"than in {folder}: its data or its state has changed, or it draws random numbers "
            f"that do not come from `rng`. {advice}"
        )


def _replay_series(play: Play, store: Store, entry: Entry) -> None:
    deadline = time.monotonic() + _SECONDS
    for done, row in enumerate(store.sample(entry, _MOST_GAMES).to_pylist()):
        if done >= _FEWEST_GAMES and time.monotonic() > deadline:
            return
        check_replay(play, row, store.folder, "Rename it, or use another --out folder.")


def _replay_player(asked: Play, store: Store) -> None:
    for key, entry in store.manifest.entries.items():
        if (key.table, key.player) == (GAMES.name, asked.player.name):
            play = Play(entry.series.game, asked.player, asked.seed)
            then, now = entry.series.player, asked.player.record(play.game)
            if then and not changes(then.build, now.build):  # another build's rows are set aside
                _replay_series(play, store, entry)


def check_players(store: Store, tasks: Iterable[object], checked: set[str]) -> None:
    """Each user's player whose name is not yet `checked`, in every game that the folder has."""
    for task in tasks:
        play = task.source if isinstance(task, _Watching) else task
        if isinstance(play, Play) and play.player.name not in checked:
            if play.series.player and not is_rebuildable(play.series.player):
                _replay_player(play, store)
            checked.add(play.player.name)
