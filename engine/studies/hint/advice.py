"""`hint`: one line to play, and the legal moves ranked by their chance of a win."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto
from typing import NamedTuple

import pandas as pd

from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position
from pauchok.engine.statistics.intervals import ALPHA, wilson
from pauchok.engine.statistics.paired import mcnemar
from pauchok.engine.studies.hint.lost_games import is_proved_lost
from pauchok.engine.studies.hint.rollouts import Adviser, Wins


class Outlook(Enum):
    WON = auto()
    SURE_WIN = auto()  # the line wins without showing a card
    OPEN = auto()
    NO_LAYOUT_WON = auto()
    LOST = auto()  # proved, whatever the unseen cards
    NO_MOVES = auto()


class Advice(NamedTuple):
    moves: pd.DataFrame  # best first, which is the line's first
    line: list[Move]
    level: list[Move]  # the other moves that the layouts cannot tell from the first
    outlook: Outlook


def _differ(wins: Mapping[Move, Wins], one: Move, other: Move) -> bool:
    """Clearly, allowing for a test of each move."""
    first, second = wins[one], wins[other]
    return mcnemar(int((first & ~second).sum()), int((second & ~first).sum())) * len(wins) < ALPHA


def _is_overruled(adviser: Adviser, line: list[Move], wins: Mapping[Move, Wins], top: Move) -> bool:
    """The expert thinks harder than the rollouts, so only a clear lead overrules its line."""
    if not line:
        return bool(wins[top].any())
    return _differ(wins, top, line[0]) and not adviser.wins_outright(line)


def _pooled_wins(wins: Mapping[Move, Wins], ranked: list[Move]) -> list[int]:
    """The first move is believed best, so those that lead it by chance share its figure."""
    counts = [int(wins[move].sum()) for move in ranked]
    size = 1
    while size < len(counts) and counts[size] * size > sum(counts[:size]):
        size += 1
    return [round(sum(counts[:size]) / size)] * size + counts[size:] if counts else []


def _outlook(adviser: Adviser, line: list[Move], wins: Mapping[Move, Wins]) -> Outlook:
    if not wins:
        return Outlook.WON if adviser.view.won else Outlook.NO_MOVES
    if adviser.wins_outright(line):
        return Outlook.SURE_WIN
    if any(won.any() for won in wins.values()):
        return Outlook.OPEN
    return Outlook.LOST if is_proved_lost(adviser.view) else Outlook.NO_LAYOUT_WON


def advise(board: Position, samples: int | None, seed: int, jobs: int) -> Advice:
    adviser = Adviser.of(board, seed)
    samples = samples or adviser.usual_samples()
    line, pool = adviser.line(), ThreadPoolExecutor(jobs)
    try:
        wins = adviser.rollouts(samples, pool.map, adviser.view.legal_moves())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    ranked = sorted(wins, key=lambda move: -wins[move].sum())
    if ranked and _is_overruled(adviser, line, wins, ranked[0]):
        line = adviser.line(ranked[0])
    ranked.sort(key=lambda move: [move] != line[:1])
    level = [move for move in ranked[1:] if not _differ(wins, ranked[0], move)]
    counts = zip(ranked, _pooled_wins(wins, ranked), strict=True)
    rows = [(str(move), samples, *wilson(count, samples)) for move, count in counts]
    moves = pd.DataFrame(rows, columns=["move", "samples", "win_chance", "ci_low", "ci_high"])
    return Advice(moves, line, level, _outlook(adviser, line, wins))
