"""What to review: one game's moves, a log, or players to watch."""

import json
import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.deals.reading import deal_files
from pauchok.engine.formats.logs import read_log
from pauchok.engine.formats.moves import Played, parse_moves, read_moves
from pauchok.engine.formats.sources import counted
from pauchok.engine.formats.starts import Start, find_deal
from pauchok.engine.game.deals import Origin, OwnDeals
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import game_of
from pauchok.engine.game.terms import HONEST, UNDO
from pauchok.engine.players.records import CASUAL, is_model
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.plugins.specs import AnyPlayer, PlayerSpec
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.storage.populations import ONE_BY_ONE
from pauchok.engine.studies.review.expected import expected_rates
from pauchok.engine.studies.review.people import NAMELESS, LoggedGame, games_with_moves
from pauchok.engine.studies.review.study import Subject
from pauchok.engine.studies.review.totals import checked_by, totals
from pauchok.engine.textfiles import display_name

WATCHED_DEALS = 100
USUAL_BOTS = ("greedy", "planner", "expert")


def check_choice(plan: Plan, one_start: bool, moves: bool, log: bool, skip_bad: bool) -> None:
    """`one_start` says that a deal or a board was named."""
    if log and (moves or plan.chooses_deals):
        raise InputError("--games brings its own deals and moves. Leave the others out.")
    if not (log or moves or plan.players):
        raise InputError("say what to review: N --moves FILE, --games FILE or --player NAME.")
    if moves and (plan.players or plan.undos):
        raise InputError("give either --moves or a --player, not both.")
    if moves and not one_start:
        raise InputError("--moves needs the deal's number, as in `review 7 --moves FILE`.")
    if skip_bad and not log:
        raise InputError("--skip-bad belongs to --games. Leave it out.")
    if one_start and (plan.deals or plan.first_deal):
        raise InputError("--deals and --first-deal are for a range. Leave them out for one deal.")


def check_totals(log: bool, judging: bool) -> None:
    """`judging` says that a flag was given which only a review of moves can use."""
    if not log:
        raise InputError("--by sums up a log. Add --games FILE.")
    if judging:
        raise InputError(
            "--by judges no move and stores nothing. Leave out --out, --budget and --network."
        )


def log_files(games: str | Path | Iterable[str | Path] | None) -> list[str | Path]:
    return [] if games is None else deal_files(games)


def _on_deal(log: pd.DataFrame, key: str) -> pd.DataFrame:
    keys = log["label"].where(log["label"].notna(), log["deal"]).map(str)
    if (chosen := log[keys.isin([key, key.removeprefix("#")])]).empty:
        raise InputError(f"the log has no such game on deal {quote(key)}. Check the number or id.")
    return chosen


def _chosen_games(
    log: pd.DataFrame, plan: Plan, key: str | None
) -> tuple[pd.DataFrame, tuple[PlayerSpec, ...]]:
    """A plan's players pick people from the log. Those that are no people are given back."""
    names = set(log["player"].unique())
    people = [spec for spec in plan.players if isinstance(spec, str) and spec in names]
    chosen = log[log["player"].isin(people)] if people else log
    others = tuple(spec for spec in plan.players if spec not in people)
    chosen = chosen if key is None else _on_deal(chosen, key)
    if repeats := int(chosen["repeat"].sum()):
        logging.getLogger("pauchok").warning(
            f"Note: in {counted(repeats, 'game')} a person plays a deal again, and so knows its "
            "cards. Only first tries count in the figures."
        )
    return chosen, others


def _model_among(plan: Plan, specs: tuple[PlayerSpec, ...]) -> AnyPlayer | None:
    """Of the players that are not the log's people."""
    for spec in specs:
        if isinstance(spec, str) and not any(word in spec.lower() for word in (CASUAL, ".toml")):
            raise InputError(f"the log has no player {quote(spec)}. Check the name.")
    models = replace(plan, players=specs).load_players() if specs else [None]
    if len(models) > 1 or (models[0] and not is_model(models[0])):
        raise InputError("--by takes one model of people: casual, or a file that imitate wrote.")
    return models[0]


def log_totals(
    runner: Runner,
    files: Sequence[str | Path],
    plan: Plan,
    key: str | None,
    skip_bad: bool,
    by: object,
) -> pd.DataFrame:
    grouping = checked_by(by)
    whole = read_log(files, plan.games, plan.encoding, skip_bad)
    log, others = _chosen_games(whole, plan, key)
    model, rows = _model_among(plan, others), totals(log, grouping)
    if model is None:
        return rows
    with runner:
        return rows.join(expected_rates(runner, log, grouping, model, plan.seed))


def logged_subject(
    files: Sequence[str | Path], plan: Plan, key: str | None, skip_bad: bool
) -> Subject:
    whole = read_log(files, plan.games, plan.encoding, skip_bad, MOVE_LIMIT)
    log, others = _chosen_games(whole, plan, key)
    games = games_with_moves(log)
    if others and not games:
        raise InputError(
            f"the log has no player {quote(others[0])}, and no moves to set a bot beside. Check "
            "the name."
        )
    bots = replace(plan, players=others or USUAL_BOTS).load_players() if games else []
    origin = Origin(" + ".join(Path(display_name(file)).name for file in files))
    return Subject(games, origin, log, bots, plan.seed)


def start_of(plan: Plan, key: str) -> Start:
    return find_deal(key, plan.games, plan.deals_from, plan.encoding)


def as_logged(start: Start, played: Played) -> Subject:
    """One game, as a log of one."""
    if len(played.moves) > MOVE_LIMIT:
        raise InputError(f"a game has at most {MOVE_LIMIT:,} moves. Cut it short.")
    game, mode = game_of(start.position), UNDO if played.undos else HONEST
    deck = start.deals.decks(game)[0].tobytes()
    logged = LoggedGame(NAMELESS, game, start.number, start.label, mode, deck, played.moves)
    return Subject([logged], Origin(ONE_BY_ONE))


def given_game(plan: Plan, key: str, moves: str | Path | Iterable[Move | str]) -> Subject:
    """`moves` are a file, or the moves themselves."""
    start = start_of(plan, key)
    if isinstance(moves, str | Path):
        return as_logged(start, read_moves(moves, start.position, plan.encoding))
    return as_logged(start, parse_moves(json.dumps(list(map(str, moves))), start.position))


def watched(plan: Plan, key: str | None) -> list[Request[Play]]:
    if key is None:
        return plan.plays(WATCHED_DEALS, narrow=True)
    start = start_of(plan, key)
    game, deals = game_of(start.position), start.deals
    if start.number is not None:  # a deal that a user chose must not count as a fair shuffle
        deals = replace(OwnDeals.numbered(game, [start.number]), origin=Origin(ONE_BY_ONE))
    return [Request(Play(game, player, plan.seed), deals) for player in plan.load_players()]
