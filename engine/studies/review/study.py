"""`review`: one game, a log of games, or a player to watch."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pauchok.engine.analysis.calibration import is_calibrated
from pauchok.engine.analysis.chances import Effort, Judge
from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.logs import LoggedGame
from pauchok.engine.game.deals import Deals
from pauchok.engine.game.decks import decks_of, opening_position
from pauchok.engine.game.notation import Move, encode_move
from pauchok.engine.game.position import Position, game_of, numbered_position, table_of
from pauchok.engine.game.shuffles import LAST_RANGE_DEAL
from pauchok.engine.game.terms import HONEST
from pauchok.engine.game.variants import Game, GameId
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.running.frames import by_game_id, game_id_of, records, to_frame
from pauchok.engine.running.plans import solver_budget
from pauchok.engine.running.play_with_luck import PlayWithLuck
from pauchok.engine.running.runner import Runner, in_order
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.solver.verdicts import DEFAULT_BUDGET
from pauchok.engine.storage.store import Storable
from pauchok.engine.storage.tables import GAMES
from pauchok.engine.studies.review.games import GameReview
from pauchok.engine.studies.review.people import (
    Attempt,
    attempts_by_source,
    honest_deals,
    logged_deals,
)
from pauchok.engine.studies.review.profiles import Profile, profile_of
from pauchok.engine.studies.review.tasks import (
    REVIEWS,
    LoggedDeals,
    Review,
    move_texts,
    review_row,
)

REVIEW_COLUMNS = [
    *("variant", "suits", "rules", "player", "mode", "deal", "label"),
    *("won", "start", "luck", "error", "lost_at", "steps"),
]
BULK_BUDGET = 1_000_000

Row = dict[str, Any]


class Group(NamedTuple):
    """Players of the same deals, to set side by side."""

    game: Game
    profiles: list[Profile]


def _steps(row: Row) -> list[Row]:
    names = ("moves", "chances", "losses", "lucks", "better_lines")
    steps = []
    for move, chance, loss, luck, line in zip(*(row[name] for name in names), strict=True):
        better = line.split()[0] if line else None
        steps.append({"move": move, "chance": chance, "loss": loss, "luck": luck, "better": better})
    return steps


@dataclass(frozen=True)
class Reviews:
    rows: list[Row]  # of REVIEWS, with players and deals named as the user names them
    games: Mapping[GameId, Game]
    groups: Sequence[Group] = ()
    board: Position | None = None  # the start of a game that has no deal

    @property
    def rough_games(self) -> list[Game]:
        return [game for game in self.games.values() if not is_calibrated(game)]

    def records(self) -> list[Row]:
        full = (row | {"steps": _steps(row)} for row in self.rows)
        return [{name: row[name] for name in REVIEW_COLUMNS} for row in full]

    def frame(self) -> pd.DataFrame:
        """Deal numbers of more than 64 bits stay Python's integers."""
        frame = pd.DataFrame(self.records(), dtype=object)
        fits = all((row["deal"] or 0) <= LAST_RANGE_DEAL for row in self.rows)
        counts = ["lost_at", "deal"] if fits else ["lost_at"]
        return frame.astype(dict.fromkeys(counts, "Int64")).infer_objects()

    def only_game(self) -> GameReview:
        (row,) = self.rows
        game = self.games[game_id_of(row)]
        if self.board is not None:
            return GameReview.of(row, self.board)
        if row["cards"] is None:
            return GameReview.of(row, numbered_position(game, row["deal"]))
        return GameReview.of(row, opening_position(game, decks_of([row["cards"]])[0]))


def _hindsight_budget(budget: object, games: int) -> int:
    return solver_budget(budget, DEFAULT_BUDGET if games == 1 else BULK_BUDGET)


def review_board(
    board: Position, moves: Sequence[Move], player: str | None, mode: str, budget: object
) -> Reviews:
    """A typed board has no deal to be stored by, so it is reviewed here."""
    game, stop, end = game_of(board), new_stop_flag(), board.copy()
    for move in moves:
        end.push(move)
    arguments = table_of(board), list(map(encode_move, moves)), _hindsight_budget(budget, 1)
    try:  # in a thread, so that this one can hear Ctrl-C
        judge = Judge(game, Effort(), stop)
        row = ThreadPoolExecutor(1).submit(review_row, judge, *arguments, stop).result()
    finally:
        stop[0] = 1
    named = {"player": player, "mode": mode, "deal": None, "label": None, "won": end.won}
    return Reviews([game.identity | named | row], {game.id: game}, board=board)


def _check_unchanged(deals: Deals, rows: pa.Table) -> None:
    if not isinstance(deals, LoggedDeals):
        return
    places = pc.index_in(rows["label"], pa.array(deals.labels)).to_pylist()
    for place, row in zip(places, rows.select(["player", "moves"]).to_pylist(), strict=True):
        if row["moves"] != move_texts(deals.moves[place]):
            raise InputError(
                f"the stored game of {row['player']} on deal {quote(deals.labels[place])} has "
                "other moves. Put a new try after the old one in the log, or use another --out "
                "folder."
            )


def _as_games(request: Request[Review], reviews: pa.Table) -> tuple[Storable, pa.Table]:
    """With undo a card's luck does not average zero, so none is stored."""
    task = request.task.source
    columns = {name: reviews[name] for name in GAMES.schema.names if name != "luck"}
    if task.series.columns["mode"] == HONEST:
        columns["luck"] = pc.add(reviews["opening_luck"], reviews["luck"])
        task = PlayWithLuck(task.game, task.player, task.seed) if isinstance(task, Play) else task
    return task, GAMES.table(columns, len(reviews))


def _run(
    runner: Runner, requests: Sequence[Request[Review]], counted: Sequence[Deals]
) -> list[pd.DataFrame]:
    """Each request's reviews. Those of its `counted` deals are stored as games too.

    The runner is not yet open.
    """
    found: list[list[pa.Table]] = [[] for _ in requests]

    def take(index: int, rows: pa.Table) -> None:
        _check_unchanged(requests[index].deals, rows)
        found[index].append(rows)

    with runner:
        runner.run(requests, take)
        tables = [in_order(own, each.deals) for own, each in zip(found, requests, strict=True)]
        games = zip(map(_as_games, requests, tables), counted, strict=True)
        runner.keep([(task, deals, rows) for (task, rows), deals in games])
    return [to_frame(REVIEWS, [table]) for table in tables]


def _rows_of(frame: pd.DataFrame) -> list[Row]:
    counts = dict.fromkeys(("lost_at", "last_winnable", "first_unwinnable"), "Int64")
    return records(frame.astype(counts))


def review_plays(runner: Runner, plays: Sequence[Request[Play]], budget: object) -> Reviews:
    count = sum(len(deals) for _, deals in plays)
    requests = [
        Request(Review(play, budget=_hindsight_budget(budget, count)), deals)
        for play, deals in plays
    ]
    reviews = pd.concat(_run(runner, requests, [deals for _, deals in plays]))
    games = {play.game.id: play.game for play, _ in plays}
    groups = [
        Group(games[game], [profile_of(own) for _, own in rows.groupby("player", sort=False)])
        for game, rows in by_game_id(reviews)
    ]
    return Reviews(_rows_of(reviews), games, groups)


def _bot_requests(
    games: Sequence[LoggedGame], bots: Sequence[AnyPlayer], seed: int
) -> list[Request[Review]]:
    taken = {logged.player for logged in games}
    for name in taken.intersection(bot.name for bot in bots):
        logging.getLogger("pauchok").info(f"The log has its own {name}, so ours does not play.")
    return [
        Request(Review(Play(game, bot, seed)), deals)
        for game, deals in honest_deals(games).items()
        for bot in bots
        if bot.name not in taken
    ]


def _as_logged(attempts: Sequence[Attempt], reviews: pd.DataFrame) -> Iterator[tuple[int, Row]]:
    """Each row with its line in the log."""
    for (logged, _, _), row in zip(attempts, _rows_of(reviews), strict=True):
        names = {"player": logged.player, "deal": logged.number, "label": logged.label}
        yield logged.line, row | names


def _group(attempts: Sequence[Attempt], own: pd.DataFrame, bots: Sequence[pd.DataFrame]) -> Group:
    person, first_tries = attempts[0].logged, own[[not each.is_repeat for each in attempts]]
    profiles = [profile_of(first_tries)._replace(player=person.player)]
    for rows in bots:
        if not person.used_undo and game_id_of(rows.iloc[0]) == person.game.id:
            profiles.append(profile_of(rows[rows["label"].isin(first_tries["label"])]))
    return Group(person.game, profiles)


def review_log(
    runner: Runner,
    games: Sequence[LoggedGame],
    bots: Sequence[AnyPlayer],
    seed: int,
    budget: object,
) -> Reviews:
    """`bots` play the same deals, to be set beside each person."""
    people = attempts_by_source(games)
    requests, counted = list[Request[Review]](), list[Deals]()
    for source, attempts in people.items():
        task = Review(source, budget=_hindsight_budget(budget, len(games)))
        requests.append(Request(task, logged_deals(attempts)))
        counted.append(logged_deals([each for each in attempts if not each.is_repeat]))
    beside = _bot_requests(games, bots, seed)
    frames = _run(runner, requests + beside, counted + [deals for _, deals in beside])
    numbered, groups = list[tuple[int, Row]](), []
    for attempts, own in zip(people.values(), frames, strict=False):
        numbered += _as_logged(attempts, own)
        groups.append(_group(attempts, own, frames[len(people) :]))
    rows = [row for _, row in sorted(numbered, key=lambda pair: pair[0])]
    return Reviews(rows, {logged.game.id: logged.game for logged in games}, groups)
