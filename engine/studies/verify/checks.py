"""Making a sample of each series again, and holding it against the stored rows."""

import enum
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pauchok.engine.errors import InputError, unknown_name, whole_number
from pauchok.engine.game.deals import MOST_DEALS, OwnDeals
from pauchok.engine.game.decks import deck_texts, decks_of, opening_position
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.terms import WINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.resuming import excused_columns
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Request, Task
from pauchok.engine.storage.entries import Entry
from pauchok.engine.storage.manifest import Manifest
from pauchok.engine.storage.merging import spread_sample
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import DEAL_FIELDS, GAMES, VERDICTS, Series
from pauchok.engine.studies.verify.tasks import (
    ROW_KINDS,
    CannotRepeat,
    Obstacle,
    Row,
    play_of,
    player_name,
    solve_for,
    task_for,
)

SAMPLE = 20
_TOLERANCE = 1e-6  # chances and luck pass through `exp`, whose last bits differ between processors


class Outcome(enum.StrEnum):
    MATCHES = "matches"
    DIFFERS = "differs"
    INCOMPLETE = "incomplete"
    NOT_CHECKED = "not checked"


class Mismatch(NamedTuple):
    deal: str
    columns: list[str]


@dataclass
class SeriesCheck:
    series: Series
    asked: int
    stored: int = 0
    checked: int = 0
    mismatches: list[Mismatch] = field(default_factory=list)
    obstacle: Obstacle | None = None  # to checking some of its sample, or all

    @property
    def outcome(self) -> Outcome:
        if self.mismatches:
            return Outcome.DIFFERS
        if self.stored < self.asked and self.series.table in ROW_KINDS:
            return Outcome.INCOMPLETE
        return Outcome.NOT_CHECKED if self.obstacle else Outcome.MATCHES

    def count(self, row: Row, differing: list[str]) -> None:
        self.checked += 1
        if differing:
            self.mismatches.append(Mismatch(_deal_id(row), differing))


class Verification(NamedTuple):
    manifest: Manifest
    checks: list[SeriesCheck]


def _deal_id(row: Row) -> str:
    return str(row["deal"] if row["label"] is None else row["label"])


def _is_a_deal(game: Game, row: Row) -> bool:
    """Kernels trust their cards."""
    if row["label"] is None:
        return bool((row["deal"] or 0) > 0)
    (deck,) = deck_texts(shuffled_decks(game, [1]))
    return sorted((row["cards"] or "").split()) == sorted(deck.split())


def _deals_of(game: Game, rows: Sequence[Row]) -> OwnDeals:
    decks = [
        shuffled_decks(game, [row["deal"]]) if row["label"] is None else decks_of([row["cards"]])
        for row in rows
    ]
    return OwnDeals(list(map(_deal_id, rows)), np.concatenate(decks))


def _solution_wins(game: Game, row: Row) -> bool:
    """That proves the verdict, whichever solver found it."""
    position = opening_position(game, _deals_of(game, [row]).cards[0])
    try:
        for move in row["moves"] or ():
            position.push(move)
    except InputError:
        return False
    return position.won


def _is_same(then: object, now: object) -> bool:
    if isinstance(then, list) and isinstance(now, list):
        return len(then) == len(now) and all(map(_is_same, then, now))
    if isinstance(then, float) and isinstance(now, float):
        return bool(np.isclose(then, now, rtol=0, atol=_TOLERANCE, equal_nan=True))
    return then == now


def _differing_columns(series: Series, then: Row, now: Row) -> list[str]:
    skipped = {*DEAL_FIELDS, *excused_columns(then.get("ending"), now.get("ending"))}
    if then.get("group_moves") is None:  # as format 1 left it
        skipped.add("group_moves")
    names = ["verdict"] if series.table == VERDICTS.name else [n for n in now if n not in skipped]
    expected = {**now, **series.columns}
    return [name for name in names if not _is_same(then[name], expected[name])]


def _sample_of(stored: Stored, entry: Entry, check: SeriesCheck, size: int) -> list[Row]:
    if (kind := ROW_KINDS.get(entry.series.table)) is None:
        raise CannotRepeat(Obstacle.UNKNOWN)

    def counted() -> Iterator[pa.Table]:
        for rows, _ in stored.rows_of(entry, kind):
            check.stored += len(rows)
            yield rows

    if not (sample := spread_sample(counted(), kind, size)):
        raise CannotRepeat(Obstacle.NO_ROWS)
    return list(sample.to_pylist())


class _Repeat(NamedTuple):
    check: SeriesCheck
    task: Task
    rows: list[Row]


def _repeats(check: SeriesCheck, rows: list[Row], given: Mapping[str, AnyPlayer]) -> list[_Repeat]:
    """Rows that need no work are counted here. Neighbours that need the same task share it."""
    series, repeats = check.series, list[_Repeat]()
    play = None if series.table == VERDICTS.name else play_of(series, given)
    for row in rows:
        if not _is_a_deal(series.game, row):
            check.count(row, ["cards"])
        elif play is None and row["verdict"] == WINNABLE:
            check.count(row, [] if _solution_wins(series.game, row) else ["moves"])
        else:
            try:
                task = task_for(play, series, row) if play else solve_for(series, row)
            except CannotRepeat as failure:
                check.obstacle = failure.obstacle
                continue
            if not repeats or repeats[-1].task != task:
                repeats.append(_Repeat(check, task, []))
            repeats[-1].rows.append(row)
    return repeats


def _given_players(plan: Plan, manifest: Manifest) -> dict[str, AnyPlayer]:
    given = {player.name: player for player in plan.load_players()} if plan.players else {}
    names = list(filter(None, map(player_name, manifest.series)))
    for name in given.keys() - names:
        raise unknown_name("stored player", name, names)
    return given


def verify_folder(stored: Stored, plan: Plan, sample: object, runner: Runner) -> Verification:
    """The plan has only the user's own players. The runner is not yet open, and stores nothing."""
    size = SAMPLE if sample is None else whole_number("--sample", sample, 1, MOST_DEALS)
    if not stored.manifest.entries:
        raise InputError(f"{stored.folder} holds no series. Name a folder that has results.")
    given = _given_players(plan, stored.manifest)
    checks, repeats = [], list[_Repeat]()
    for entry in stored.manifest.entries.values():
        checks.append(check := SeriesCheck(entry.series, entry.asked))
        try:
            repeats += _repeats(check, _sample_of(stored, entry, check, size), given)
        except CannotRepeat as failure:
            check.obstacle = failure.obstacle
    waiting = [iter(repeat.rows) for repeat in repeats]

    def compare(index: int, made: pa.Table) -> None:
        check = repeats[index].check
        for now, then in zip(made.to_pylist(), waiting[index], strict=False):
            differing = _differing_columns(check.series, then, now)
            only_luck = check.series.table == GAMES.name and differing == ["luck"]
            if only_luck and not stored.manifest.is_of_this_release:
                check.obstacle, differing = Obstacle.OTHER_LUCK, []
            check.count(then, differing)

    requests = [Request(task, _deals_of(check.series.game, rows)) for check, task, rows in repeats]
    with runner:
        runner.run(requests, compare, "verifying")
    stored.warn_of_strays()
    return Verification(stored.manifest, checks)
