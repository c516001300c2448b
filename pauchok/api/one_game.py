"""`play` and `hint`, as `pauchok` offers them."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pauchok.engine.errors import InputError, quote, whole_number
from pauchok.engine.formats.boards import parse_board, read_board
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.deals import identity_of
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position, Tableau, game_of, numbered_position, table_of
from pauchok.engine.plugins.specs import PlayerSpec
from pauchok.engine.running.executors import checked_jobs
from pauchok.engine.running.given_deals import check_game, checked_position
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.single_games import BOARD_IDENTITY, play_position
from pauchok.engine.studies.hint.advice import advise

MOST_SAMPLES = 100_000


class PlayedGame(NamedTuple):
    won: bool
    ending: str
    moves: list[Move]
    start: Position
    end: Position  # `pop` steps back from it


class Hint(NamedTuple):
    moves: pd.DataFrame  # best first, with the columns of `hint --format csv`
    line: list[Move]


def play(
    deal: int | str | Position,
    player: PlayerSpec | None = None,
    *,
    variant: str | Path | None = None,
    suits: int | None = None,
    rules: str | Iterable[str] | None = None,
    seed: int = 0,
    undos: int = 0,
) -> PlayedGame:
    """One player's game of a numbered deal, or from a position. It is the game that `run` plays."""
    plan = Plan.of(variant, suits, rules, player, seed=seed, undos=undos)
    if isinstance(deal, Tableau):
        start = checked_position(deal, plan.games).copy()
        identity, name = BOARD_IDENTITY, "the position"
    else:
        number = parse_deal_number(deal)
        start = numbered_position(plan.games.one_game(), number)
        identity, name = identity_of(str(number)), f"deal {number}"
    chosen, *others = plan.load_players()
    if others:
        raise InputError("play gives one player's game. Give one player.")
    record, end = play_position(chosen, start, plan.seed, identity, name), start.copy()
    for move in record.moves:
        end.push(move)
    return PlayedGame(end.won, record.ending, record.moves, start, end)


def _position_of(board: object, plan: Plan) -> Position:
    if isinstance(board, Tableau):
        check_game(board, plan.games)
        return Position(game_of(board), table_of(board))
    if isinstance(board, str) and "\n" in board:
        return parse_board(board, plan.games, unseen=True)
    if isinstance(board, str | Path):
        return read_board(board, plan.games, unseen=True)
    raise InputError(
        f"a board is a Position, a View, a board's text or its file, not {quote(repr(board))}."
    )


def hint(
    board: Tableau | str | Path,
    *,
    variant: str | Path | None = None,
    suits: int | None = None,
    rules: str | Iterable[str] | None = None,
    samples: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Hint:
    """Rank the legal moves by their chance of a win, from what a person at the table sees."""
    plan = Plan.of(variant, suits, rules, seed=seed)
    count = None if samples is None else whole_number("samples", samples, 1, MOST_SAMPLES)
    advice = advise(_position_of(board, plan), count, plan.seed, checked_jobs(jobs))
    return Hint(advice.moves, advice.line)
