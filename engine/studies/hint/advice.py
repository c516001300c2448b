"""`hint`: one line to play, and the legal moves ranked by rollouts from the view alone."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pauchok.engine.game.cards import UNSEEN
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position, Tableau, game_of, packed, table_of, view_of
from pauchok.engine.game.table import STOCK, WASTE, is_stock_seen, pile_cards
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import sample_view, unseen_stock
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.expert.klondike.player import suits_klondike_expert
from pauchok.engine.players.expert.shipped import network_of, shipped_network
from pauchok.engine.players.referee import Ending
from pauchok.engine.running.single_games import play_position
from pauchok.engine.statistics.intervals import ALPHA, wilson
from pauchok.engine.statistics.paired import mcnemar
from pauchok.engine.studies.hint.lost_games import is_proved_lost, shows_a_card

ADVISER = CompiledPlayer("expert", "expert")
ROLLOUT_PLAYER = CompiledPlayer("expert:budget=100", "expert", {"budget": 100})
_ROLLOUTS = 3000  # for all moves together, in a one-deck game
_SAMPLES = (30, 600)
_OPINIONS = 7  # the expert's, where a board leaves out cards that have been seen

Wins = NDArray[np.bool_]


class Adviser(NamedTuple):
    view: Tableau
    seed: int

    @classmethod
    def of(cls, board: Position, seed: int) -> "Adviser":
        return cls(view_of(game_of(board), table_of(board)), seed)

    @property
    def _game(self) -> Game:
        return game_of(self.view)

    @property
    def _expert(self) -> CompiledPlayer:
        """Klondike's own expert deals through an unseen stock, even if that passes cards by."""
        if suits_klondike_expert(self._game) and unseen_stock(table_of(self.view)):
            return dataclasses.replace(ADVISER, network=shipped_network(network_of(self._game)))
        return ADVISER

    @property
    def has_forgotten_cards(self) -> bool:
        """Cards that have been through the waste, and that the board does not name."""
        table = table_of(self.view)
        piles = (WASTE, STOCK) if is_stock_seen(table) else (WASTE,)
        return any(UNSEEN in pile_cards(table, pile) for pile in piles)

    def _samples(self, count: int) -> list[Position]:
        seeds = np.random.PCG64(self.seed).random_raw(count).tolist()
        return [
            Position(self._game, sample_view(self.view.rules, table_of(self.view), s))
            for s in seeds
        ]

    def usual_samples(self) -> int:
        moves = max(len(self.view.legal_moves()), 1)
        return int(np.clip(_ROLLOUTS // self._game.variant.decks**2 // moves, *_SAMPLES))

    def _after(self, samples: list[Position], move: Move) -> Bytes:
        positions = [sample.copy() for sample in samples]
        for position in positions:
            position.push(move)
        return np.concatenate([packed(table_of(position)) for position in positions])

    def rollouts(
        self, count: int, mapper: Callable[..., Iterable[Any]], moves: list[Move]
    ) -> dict[Move, Wins]:
        """For each move, which of the same sampled layouts an honest player then wins."""
        samples = self._samples(count)
        seeds = np.random.PCG64(self.seed).jumped().random_raw(count)

        def wins(move: Move) -> Wins:
            results = ROLLOUT_PLAYER.play(self._game, self._after(samples, move), seeds)
            return np.asarray(results["ending"] == Ending.WON)

        return dict(zip(moves, mapper(wins, moves), strict=True))

    def wins_outright(self, line: list[Move]) -> bool:
        """Does the line win, with no card to show on the way?"""
        position = Position(self._game, table_of(self.view))
        for move in line:
            position.push(move)
        return position.won

    def _line_in(self, sample: Position, first: Move | None) -> tuple[Move, ...]:
        seen, line = Position(self._game, table_of(self.view)), [first] if first else []
        if first:
            seen.push(first)
            sample.push(first)
        if shows_a_card(seen):
            return tuple(line)
        for move in play_position(self._expert, sample, self.seed).moves:
            line.append(move)
            seen.push(move)
            if shows_a_card(seen):
                return tuple(line)
        while line[-1:] not in ([], [first]) and line[-1].is_deal:
            line.pop()  # deals that lead to nothing
        return tuple(line)

    def line(self, first: Move | None = None) -> list[Move]:
        """The expert's moves up to the next new card, perhaps after a first move that is given.

        The expert remembers what the board's writer has forgotten. So it is asked about several
        guesses at those cards, and the line that it gives most often is taken.
        """
        samples = self._samples(_OPINIONS if self.has_forgotten_cards else 1)
        lines = Counter(self._line_in(sample, first) for sample in samples)
        return list(max(lines, key=lambda line: (bool(line), lines[line])))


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
    has_forgotten_cards: bool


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
    return Advice(moves, line, level, _outlook(adviser, line, wins), adviser.has_forgotten_cards)
