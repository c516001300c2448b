"""`review`: one game, a log of games, or a player to watch."""

import logging
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pauchok.engine.analysis.calibration import is_calibrated
from pauchok.engine.analysis.chances import Effort, Judge
from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.deals import Deals, NumberedDeals, Origin, OwnDeals
from pauchok.engine.game.decks import decks_of, opening_position
from pauchok.engine.game.notation import Move, encode_move
from pauchok.engine.game.position import Position, game_of, numbered_position, table_of
from pauchok.engine.game.terms import HONEST
from pauchok.engine.game.variants import Game, GameId
from pauchok.engine.players.expert.network_files import NetworkFile
from pauchok.engine.players.expert.shipped import model_in
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.running.frames import DEAL, SERIES, game_id_of, records, to_frame
from pauchok.engine.running.plans import solver_budget
from pauchok.engine.running.play_with_luck import PlayWithLuck
from pauchok.engine.running.runner import Runner, in_order
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.solver.verdicts import DEFAULT_BUDGET
from pauchok.engine.storage.populations import ONE_BY_ONE
from pauchok.engine.storage.store import Storable
from pauchok.engine.storage.tables import GAMES
from pauchok.engine.studies.review.games import GameReview
from pauchok.engine.studies.review.people import (
    LoggedGame,
    honest_deals,
    logged_deals,
)
from pauchok.engine.studies.review.profiles import BLANK, Profile, profile_of
from pauchok.engine.studies.review.tasks import (
    REVIEWS,
    LoggedDeals,
    Replay,
    Review,
    move_texts,
    review_row,
)
from pauchok.engine.studies.review.totals import published, with_plain_deals

_GAME_COLUMNS = [*SERIES, *DEAL, "won"]
_JUDGED_COLUMNS = ["start", "luck", "error", "lost_at", "steps"]
BULK_BUDGET = 1_000_000

Row = dict[str, Any]


class Judging(NamedTuple):
    """What a user may choose about how games are judged."""

    budget: object = None  # the solver's for hindsight, not yet checked
    network: NetworkFile | None = None

    @classmethod
    def of(cls, budget: object, network: str | Path | None, stores: bool) -> "Judging":
        if network is None:
            return cls(budget)
        if stores:
            raise InputError(
                "stored reviews are all by the shipped networks, so that they can be compared. "
                "With --network, leave out --out."
            )
        file = NetworkFile.at(Path(network).expanduser())
        model_in(file)  # a bad file is refused before any game is played
        return cls(budget, file)

    def hindsight_budget(self, games: int) -> int:
        return solver_budget(self.budget, DEFAULT_BUDGET if games == 1 else BULK_BUDGET)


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
    log: pd.DataFrame | None = None  # `rows` are then of its games that have moves
    network: NetworkFile | None = None

    @property
    def rough_games(self) -> list[Game]:
        return [game for game in self.games.values() if not is_calibrated(game, self.network)]

    @property
    def is_one_game(self) -> bool:
        return len(self.rows) == 1 and (self.log is None or len(self.log) == 1)

    def frame(self) -> pd.DataFrame:
        """A row for each game. One without moves has only its result."""
        full = [row | {"steps": _steps(row)} for row in self.rows]
        frame = pd.DataFrame(full, columns=[*_GAME_COLUMNS, *_JUDGED_COLUMNS], dtype=object)
        if self.log is not None:
            judged = frame[_JUDGED_COLUMNS].set_axis(self.log.index[self.log["moves"].notna()])
            frame = published(self.log)[_GAME_COLUMNS].join(judged).reset_index(drop=True)
        types = {"start": "float", "luck": "float", "error": "float", "lost_at": "Int64"}
        return with_plain_deals(frame).astype(types).infer_objects()

    def only_game(self) -> GameReview:
        (row,) = self.rows
        return GameReview.of(row, self.board or self._opening(row), self.network)

    def _opening(self, row: Row) -> Position:
        game = self.games[game_id_of(row)]
        if row["cards"] is None:
            return numbered_position(game, row["deal"])
        return opening_position(game, decks_of([row["cards"]])[0])


def review_board(
    board: Position, moves: Sequence[Move], player: str | None, mode: str, judging: Judging
) -> Reviews:
    """A typed board has no deal to be stored by, so it is reviewed here."""
    game, stop, end = game_of(board), new_stop_flag(), board.copy()
    for move in moves:
        end.push(move)
    arguments = table_of(board), list(map(encode_move, moves)), judging.hindsight_budget(1)
    try:  # in a thread, so that this one can hear Ctrl-C
        judge = Judge(game, Effort(), stop, judging.network)
        row = ThreadPoolExecutor(1).submit(review_row, judge, *arguments, stop).result()
    finally:
        stop[0] = 1
    named = {"player": player, "mode": mode, "deal": None, "label": None, "won": end.won}
    return Reviews(
        [game.identity | named | row], {game.id: game}, board=board, network=judging.network
    )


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
        runner.keep([(task, deals, rows) for (task, rows), deals in games if len(deals)])
    return [to_frame(REVIEWS, [table]) for table in tables]


def _rows_of(frame: pd.DataFrame) -> list[Row]:
    counts = dict.fromkeys(("lost_at", "last_winnable", "first_unwinnable"), "Int64")
    return records(frame.astype(counts))


def _deal_as_named(row: Row, deals: Deals) -> Row:
    """A deal that was asked for by its number is stored by a label."""
    if isinstance(deals, OwnDeals) and deals.origin.name == ONE_BY_ONE:
        return {"deal": int(row["label"]), "label": None}
    return {}


def review_plays(
    runner: Runner, plays: Sequence[Request[Play]], judging: Judging, fair: bool = False
) -> Reviews:
    """`fair` is the user's word that listed deals were not picked. A range never is."""
    budget = judging.hindsight_budget(sum(len(deals) for _, deals in plays))
    requests = [
        Request(Review(play, budget=budget, network=judging.network), deals)
        for play, deals in plays
    ]
    frames = _run(runner, requests, [deals for _, deals in plays])
    rows, groups = list[Row](), dict[Game, Group]()
    for (play, deals), own in zip(plays, frames, strict=True):
        rows += [row | _deal_as_named(row, deals) for row in _rows_of(own)]
        profile = profile_of(own, fair or isinstance(deals, NumberedDeals))
        groups.setdefault(play.game, Group(play.game, [])).profiles.append(profile)
    games = {game.id: game for game in groups}
    return Reviews(rows, games, list(groups.values()), network=judging.network)


class Subject(NamedTuple):
    """People's games to review, and what to set beside them."""

    games: Sequence[LoggedGame]
    origin: Origin
    log: pd.DataFrame | None = None
    bots: Sequence[AnyPlayer] = ()  # they play the same deals
    seed: int = 0
    fair: bool = False  # the user's word that the deals were not picked


def _bot_requests(subject: Subject, network: NetworkFile | None) -> list[Request[Review]]:
    taken = {logged.player for logged in subject.games}
    for name in taken.intersection(bot.name for bot in subject.bots):
        logging.getLogger("pauchok").info(f"The log has its own {name}, so ours does not play.")
    return [
        Request(Review(Play(game, bot, subject.seed), network=network), deals)
        for game, deals in honest_deals(subject.games, subject.origin).items()
        for bot in subject.bots
        if bot.name not in taken
    ]


def _counted(games: Sequence[LoggedGame], deals: Deals) -> Deals:
    """Those of one source's games that may give a win rate."""
    assert isinstance(deals, OwnDeals)
    return deals.pick([n for n, each in enumerate(games) if not (each.repeat or each.partial)])


def _group(
    games: Sequence[LoggedGame], own: pd.DataFrame, bots: Sequence[pd.DataFrame], fair: bool
) -> Group:
    person, first_tries = games[0], own[[not logged.repeat for logged in games]]
    same_deals = [
        rows[rows["label"].isin(first_tries["label"])]
        for rows in bots
        if person.mode == HONEST and game_id_of(rows.iloc[0]) == person.game.id
    ]
    profiles = [profile_of(rows, fair) for rows in (first_tries, *same_deals)]
    profiles[0] = profiles[0]._replace(player=person.player)
    if person.partial:
        profiles = [each._replace(win_rate=BLANK, adjusted=BLANK) for each in profiles]
    return Group(person.game, profiles)


def review_people(runner: Runner, subject: Subject, judging: Judging) -> Reviews:
    games, network = subject.games, judging.network
    budget = judging.hindsight_budget(len(games))
    if not games:
        if runner.out:
            raise InputError("--out stores judged games, and this log has no moves. Leave it out.")
        return Reviews([], {}, log=subject.log)
    places: dict[Replay, list[int]] = {}
    for place, logged in enumerate(games):
        places.setdefault(logged.source, []).append(place)
    people = [[games[place] for place in own] for own in places.values()]
    requests = [
        Request(
            Review(own[0].source, budget=budget, network=network), logged_deals(own, subject.origin)
        )
        for own in people
    ]
    counted = [_counted(own, deals) for own, (_, deals) in zip(people, requests, strict=True)]
    beside = _bot_requests(subject, network)
    frames = _run(runner, requests + beside, counted + [deals for _, deals in beside])
    own_frames, bot_frames = frames[: len(people)], frames[len(people) :]
    groups = [
        _group(own, rows, bot_frames, subject.fair)
        for own, rows in zip(people, own_frames, strict=True)
        if not all(logged.repeat for logged in own)
    ]
    in_log_order = pd.concat(own_frames).iloc[np.argsort(np.concatenate(list(places.values())))]
    rows = [
        row | {"player": logged.player, "deal": logged.deal, "label": logged.label}
        for row, logged in zip(_rows_of(in_log_order), games, strict=True)
    ]
    by_id = {each.game.id: each.game for each in games}
    return Reviews(rows, by_id, groups, log=subject.log, network=network)
