"""What to review: one game's moves, a log, or players to watch."""

import json
import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.logs import BadRow, LoggedGame, read_log
from pauchok.engine.formats.moves import Played, parse_moves, read_moves
from pauchok.engine.formats.starts import Start, find_deal
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import game_of
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.studies.review.people import NAMELESS, label_of

WATCHED_DEALS = 100
USUAL_BOTS = ("greedy", "planner", "expert")
_TOO_LONG = f"a review takes at most {MOVE_LIMIT:,} moves a game. Cut it short."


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


def _legal_games(path: str | Path, plan: Plan, skip_bad: bool) -> list[LoggedGame]:
    log, games = read_log(path, plan.games, plan.encoding), list[LoggedGame]()
    for logged in log.games:
        if len(logged.moves) <= MOVE_LIMIT:
            games.append(logged)
        else:
            log.bad_rows.append(BadRow(logged.line, f"{path}, line {logged.line}: {_TOO_LONG}"))
    if log.bad_rows and not (skip_bad and games):
        advice = " To go on without such games, add --skip-bad." if games else ""
        raise InputError(min(log.bad_rows).message + advice)
    for row in sorted(log.bad_rows):
        logging.getLogger("pauchok").warning(f"Skipped: {row.message}")
    return games


def _on_deal(games: Sequence[LoggedGame], key: str) -> list[LoggedGame]:
    if not (chosen := [each for each in games if label_of(each) in (key, key.removeprefix("#"))]):
        raise InputError(f"the log has no such game on deal {quote(key)}. Check the number or id.")
    return chosen


def read_games(
    path: str | Path, plan: Plan, key: str | None, skip_bad: bool
) -> tuple[list[LoggedGame], list[AnyPlayer]]:
    """A log's games, and the bots to set beside them. A plan's players may name either."""
    games = _legal_games(path, plan, skip_bad)
    people = list({logged.player for logged in games})  # a spec need not be hashable
    bots = tuple(spec for spec in plan.players if spec not in people) or USUAL_BOTS
    games = [logged for logged in games if logged.player in plan.players] or games
    chosen = games if key is None else _on_deal(games, key)
    return chosen, replace(plan, players=bots).load_players()


def start_of(plan: Plan, key: str) -> Start:
    return find_deal(key, plan.games, plan.deals_from, plan.encoding)


def as_logged(start: Start, played: Played) -> LoggedGame:
    """One game, as a log of one."""
    if len(played.moves) > MOVE_LIMIT:
        raise InputError(_TOO_LONG)
    game = game_of(start.position)
    return LoggedGame(
        line=1,
        player=NAMELESS,
        game=game,
        number=start.number,
        label=start.label,
        deck=start.deals.decks(game)[0],
        moves=played.moves,
        used_undo=bool(played.undos),
        won=played.end.won,
    )


def given_game(plan: Plan, key: str, moves: str | Path | Iterable[Move | str]) -> LoggedGame:
    """`moves` are a file, or the moves themselves."""
    start = start_of(plan, key)
    if isinstance(moves, str | Path):
        return as_logged(start, read_moves(moves, start.position, plan.encoding))
    return as_logged(start, parse_moves(json.dumps(list(map(str, moves))), start.position))


def watched(plan: Plan, key: str | None) -> list[Request[Play]]:
    if key is None:
        return plan.plays(WATCHED_DEALS, narrow=True)
    start = start_of(plan, key)
    tasks = [Play(game_of(start.position), player, plan.seed) for player in plan.load_players()]
    return [Request(task, start.deals) for task in tasks]
