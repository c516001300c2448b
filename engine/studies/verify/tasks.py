"""The task that makes a stored row again, or the reason that there is none.

A folder may be a stranger's. It holds no code, and none is loaded because a folder names it.
"""

import enum
import re
from collections.abc import Callable, Mapping
from typing import Any

from pauchok.engine.analysis import chances
from pauchok.engine.errors import InputError
from pauchok.engine.game.terms import PERSON
from pauchok.engine.players.compiled import has_own_files
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.players.registry import KINDS
from pauchok.engine.plugins.classes.player import PythonPlayer
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.running.play_with_luck import PlayWithLuck
from pauchok.engine.running.stored_games import player_in
from pauchok.engine.running.tasks import Play, Solve, Task
from pauchok.engine.solver import verdicts
from pauchok.engine.storage.changes import changes, completed
from pauchok.engine.storage.tables import GAMES, MAIN_TABLES, Series
from pauchok.engine.studies.difficulty.advice import LEFT_OUT, LeaveEachTipOut
from pauchok.engine.studies.difficulty.mobility import MOBILITY, CountMobility
from pauchok.engine.studies.grade.tallies import TALLIES, PlayAgain
from pauchok.engine.studies.review.tasks import HABITS, REVIEWS, CountHabits, Review

ROW_KINDS = MAIN_TABLES | {k.name: k for k in (HABITS, REVIEWS, TALLIES, LEFT_OUT, MOBILITY)}
Row = Mapping[str, Any]

_TALLY_NAME = re.compile(r"(?P<player>.*) \(plays (?P<first>[0-9]+)-(?P<last>[0-9]+)\)")
_TASKS_OF_A_PLAY: Mapping[str, Callable[[Play], Task]] = {
    HABITS.name: CountHabits,
    LEFT_OUT.name: LeaveEachTipOut,
    MOBILITY.name: CountMobility,
}


class Obstacle(enum.Enum):
    PERSON = enum.auto()
    NEEDS_FILE = enum.auto()
    OTHER_FILE = enum.auto()  # the one that the user gave is not the one that played
    OTHER_BUILD = enum.auto()
    OTHER_LUCK = enum.auto()  # a game's row does not say which revision measured its luck
    UNKNOWN = enum.auto()  # a table, a player or a setting that this pauchok lacks
    NO_ROWS = enum.auto()


class CannotRepeat(Exception):
    def __init__(self, obstacle: Obstacle) -> None:
        self.obstacle = obstacle


def player_name(series: Series) -> str | None:
    """As a user would name it. A tally's series has its span of plays after that."""
    if series.player is None:
        return None
    name = series.player.retired_from or series.player.name
    tally = _TALLY_NAME.fullmatch(name) if series.table == TALLIES.name else None
    return tally["player"] if tally else name


def _own_player(then: PlayerRecord, player: AnyPlayer | None, series: Series) -> AnyPlayer:
    if player is None:
        raise CannotRepeat(Obstacle.NEEDS_FILE)
    now = player.record(series.game)
    if changes(completed(then, now).choices, completed(now, then).choices):
        raise CannotRepeat(Obstacle.OTHER_FILE)
    return player


def _candidates(then: PlayerRecord, given: AnyPlayer | None, series: Series) -> list[AnyPlayer]:
    if then.kind == PERSON:
        raise CannotRepeat(Obstacle.PERSON)
    if then.kind == PythonPlayer.kind or has_own_files(then):
        return [_own_player(then, given, series)]
    if then.kind not in KINDS:
        raise CannotRepeat(Obstacle.UNKNOWN)
    try:
        player = player_in(then)
    except InputError:
        raise CannotRepeat(Obstacle.UNKNOWN) from None
    return [player.with_quick_fit(series.game), player]  # a design screens with quick fits


def play_of(series: Series, given: Mapping[str, AnyPlayer]) -> Play:
    """`given` are the players that the user named, by their names."""
    if (then := series.player) is None:
        raise CannotRepeat(Obstacle.UNKNOWN)
    for player in _candidates(then, given.get(str(player_name(series))), series):
        if not changes(then.build, player.record(series.game).build):
            return Play(series.game, player, series.seed or 0)
    raise CannotRepeat(Obstacle.OTHER_BUILD)


def _review_of(play: Play, row: Row) -> Review:
    revision = chances.judge_revision(play.game)
    for effort in (chances.Effort(), chances.QUICK):
        if (row["revision"], row["effort"]) == (revision, effort.samples * effort.search):
            return Review(play, effort, row["budget"])
    raise CannotRepeat(Obstacle.OTHER_BUILD)


def _tally_of(play: Play, series: Series) -> PlayAgain:
    assert series.player
    if not (plays := _TALLY_NAME.fullmatch(series.player.retired_from or series.player.name)):
        raise CannotRepeat(Obstacle.UNKNOWN)
    return PlayAgain(play, int(plays["first"]), int(plays["last"]))


def task_for(play: Play, series: Series, row: Row) -> Task:
    """For a row of a series that has a player."""
    if series.table == GAMES.name:
        return play if row["luck"] is None else PlayWithLuck(play.game, play.player, play.seed)
    if series.table == REVIEWS.name:
        return _review_of(play, row)
    if series.table == TALLIES.name:
        return _tally_of(play, series)
    return _TASKS_OF_A_PLAY[series.table](play)


def solve_for(series: Series, row: Row) -> Solve:
    if row["revision"] != verdicts.REVISION:
        raise CannotRepeat(Obstacle.OTHER_BUILD)
    return Solve(series.game, max(row["budget"] or 0, 1))
