"""Reviews as work for the runner, and the tables that store them."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pauchok.engine.analysis.chances import Effort, Judge, judge_revision
from pauchok.engine.analysis.losses import losses_in
from pauchok.engine.analysis.luck import luck_in
from pauchok.engine.analysis.seen import watch
from pauchok.engine.game.deals import Deals, OwnDeals
from pauchok.engine.game.notation import decode_move
from pauchok.engine.game.openings import lay_out
from pauchok.engine.game.position import unpacked
from pauchok.engine.game.table import Table
from pauchok.engine.game.terms import PERSON
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.expert.network_files import NetworkFile
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.players.referee import play_moves
from pauchok.engine.running.tasks import Columns, Play, PlayedGames, result_columns
from pauchok.engine.storage.tables import (
    DEAL_FIELDS,
    GAME_FIELDS,
    GAMES,
    PLAY_COUNTS,
    PLAYER_FIELDS,
    RowKind,
    Series,
)
from pauchok.engine.studies.review.hindsight import Hindsight, look_back
from pauchok.engine.studies.review.measures import (
    HABIT_COLUMNS,
    LOSS_COLUMNS,
    habit_counts,
    loss_sums,
)

_HABIT_FIELDS = (
    GAME_FIELDS
    | PLAYER_FIELDS
    | DEAL_FIELDS
    | {"won": pa.bool_(), "ending": pa.string()}
    | dict.fromkeys([*PLAY_COUNTS, *HABIT_COLUMNS], pa.int64())
)
_EFFORT = ("revision", "effort", "budget")
HABITS = RowKind("habits", pa.schema(_HABIT_FIELDS), rows_a_part=250_000)
REVIEWS = RowKind(
    "reviews",
    pa.schema(
        _HABIT_FIELDS
        | dict.fromkeys(["start", "opening_luck", "luck", *LOSS_COLUMNS], pa.float64())
        | dict.fromkeys(["lost_at", "last_winnable", "first_unwinnable", *_EFFORT], pa.int64())
        | dict.fromkeys(["moves", "better_lines", "winning_line"], pa.list_(pa.string()))
        | dict.fromkeys(["chances", "losses", "lucks"], pa.list_(pa.float64()))
    ),
    rows_a_part=5_000,
    best_by=_EFFORT,
)


@dataclass(frozen=True, eq=False)
class LoggedDeals(OwnDeals):
    """Each deal brings the moves played on it, so a chunk carries only its own."""

    moves: Sequence[list[int]] = field(kw_only=True)

    def __getitem__(self, part: slice) -> "LoggedDeals":
        return self.pick(range(len(self))[part])

    def pick(self, indices: Sequence[int]) -> "LoggedDeals":
        labels = [self.labels[index] for index in indices]
        moves = [self.moves[index] for index in indices]
        return LoggedDeals(labels, self.cards[list(indices)], origin=self.origin, moves=moves)


@dataclass(frozen=True)
class Replay:
    """A person's games, as `Play` is a program's. Its deals are `LoggedDeals`."""

    game: Game
    name: str
    mode: str
    kind = GAMES

    @property
    def series(self) -> Series:
        return Series(GAMES.name, self.game, PlayerRecord(self.name, PERSON, self.mode))

    def played(self, deals: Deals, stop: Bytes) -> PlayedGames:
        assert isinstance(deals, LoggedDeals)
        openings = list(map(unpacked, lay_out(self.game, deals.cards)))
        games = zip(openings, deals.moves, strict=True)
        results = [play_moves(self.game.rules, opening.copy(), moves) for opening, moves in games]
        return PlayedGames(np.concatenate(results), openings, list(deals.moves))

    def outdated(self, rows: pa.Table) -> NDArray[np.bool_]:
        return np.zeros(len(rows), bool)


def move_texts(moves: Iterable[int]) -> list[str]:
    return [str(decode_move(move)) for move in moves]


def review_row(
    judge: Judge, opening: Table, moves: Sequence[int], budget: int, stop: Bytes
) -> dict[str, Any]:
    """Only hindsight is given the opening. It is left out at a `budget` of 0."""
    seen = watch(judge.game, opening, moves)
    luck, judged = luck_in(judge, seen), losses_in(judge, seen)
    hindsight = look_back(judge.game, opening, seen, budget, stop) if budget else Hindsight()
    return {
        **habit_counts(seen),
        **loss_sums(judge.game, seen, judged),
        "start": judged.chances[0],
        "opening_luck": luck.opening,
        "luck": float(luck.moves.sum()),
        "moves": move_texts(moves),
        "chances": judged.chances[1:],
        "losses": judged.losses,
        "lucks": luck.moves.tolist(),
        "better_lines": [" ".join(move_texts(line)) for line in judged.better],
        "lost_at": hindsight.lost_at,
        "last_winnable": hindsight.last_winnable,
        "first_unwinnable": hindsight.first_unwinnable,
        "winning_line": move_texts(hindsight.winning_line),
    }


def _as_columns(played: PlayedGames, rows: Sequence[dict[str, Any]]) -> Columns:
    return result_columns(played.results) | {name: [row[name] for row in rows] for name in rows[0]}


@dataclass(frozen=True)
class CountHabits:
    """Habits need no judge, so they cost next to nothing."""

    source: Play | Replay
    kind = HABITS

    @functools.cached_property
    def series(self) -> Series:
        return replace(self.source.series, table=HABITS.name)

    def work(self, deals: Deals, stop: Bytes) -> Columns:
        played = self.source.played(deals, stop)
        games = zip(played.openings, played.moves, strict=True)
        return _as_columns(played, [habit_counts(watch(self.source.game, *g)) for g in games])

    def outdated(self, rows: pa.Table) -> NDArray[np.bool_]:
        return np.zeros(len(rows), bool)


@dataclass(frozen=True)
class Review:
    source: Play | Replay
    effort: Effort = Effort()  # noqa: RUF009
    budget: int = 0  # the solver's, for hindsight
    network: NetworkFile | None = None  # the judge's, in place of a shipped one
    kind = REVIEWS

    @functools.cached_property
    def series(self) -> Series:
        return replace(self.source.series, table=REVIEWS.name)

    @property
    def _effort_columns(self) -> dict[str, int]:
        effort = self.effort.samples * self.effort.search
        return dict(
            zip(_EFFORT, (judge_revision(self.source.game), effort, self.budget), strict=True)
        )

    def work(self, deals: Deals, stop: Bytes) -> Columns:
        played = self.source.played(deals, stop)
        judge = Judge(self.source.game, self.effort, stop, self.network)
        rows = [
            review_row(judge, opening, moves, self.budget, stop) | self._effort_columns
            for opening, moves in zip(played.openings, played.moves, strict=True)
        ]
        return _as_columns(played, rows)

    def outdated(self, rows: pa.Table) -> NDArray[np.bool_]:
        """A larger budget can help only where hindsight left a question open."""
        less = {name: rows[name].to_numpy() < ours for name, ours in self._effort_columns.items()}
        bounds = rows["last_winnable"].fill_null(-1), rows["first_unwinnable"].fill_null(-1)
        winnable, unwinnable = (bound.to_numpy() for bound in bounds)
        settled = (unwinnable == winnable + 1) | (winnable == rows["move_count"].to_numpy())
        return np.asarray(less["revision"] | less["effort"] | (less["budget"] & ~settled))
