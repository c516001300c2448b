"""The batched step: one compiled call moves on many tables, and shows each as a player sees it."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.environment.circles import (
    HISTORY,
    Histories,
    forget_tables,
    goes_in_circles,
    remember_table,
)
from pauchok.engine.errors import IllegalMoveError
from pauchok.engine.game.arrays import (
    Cells,
    Numbering,
    all_moves,
    numbering,
    observation_shape,
    write_observation,
)
from pauchok.engine.game.listing import legal_moves
from pauchok.engine.game.moves import move_at, new_moves
from pauchok.engine.game.position import Position, View, view_of
from pauchok.engine.game.rules import Rules, Ruling, rule_on
from pauchok.engine.game.table import (
    TABLE_SIZE,
    Table,
    new_table,
    unpack,
)
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import hide
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, at, entry
from pauchok.engine.players.referee import (
    MOVE_LIMIT,
    RESULT,
    Ending,
    Results,
    record_ending,
    record_move,
)

Masks = NDArray[np.bool_]

GIVE_UP = -1
STAY = -2  # no move: the table is only shown

_ALL_LEGAL = -1


class Shown(NamedTuple):
    """An item for each table that was stepped. The arrays are new at every step."""

    observations: Cells
    masks: Masks
    endings: NDArray[np.int8]


class _Games(NamedTuple):
    tables: Bytes
    results: Results
    histories: Histories


@entry
def _start(fields: Any, arrays: Any, rows: Longs, openings: Bytes, view: Table) -> None:
    rules, games = Rules(*fields), _Games(*arrays)
    for index in range(len(rows)):
        table, history = games.tables[rows[index]], games.histories[rows[index]]
        unpack(openings[index], 0, table, rules.columns)
        hide(rules, table, view)
        forget_tables(history)
        remember_table(rules, view, history)


@entry
def _first_illegal(fields: Any, codes: Shorts, tables: Bytes, rows: Longs, actions: Longs) -> int:
    rules = Rules(*fields)
    for index in range(len(rows)):
        if not 0 <= actions[index] < len(codes):
            return index
        if rule_on(rules, tables[rows[index]], move_at(codes, actions[index])) != Ruling.LEGAL:
            return index
    return _ALL_LEGAL


@entry
def _step(
    settings: Any, arrays: Any, rows: Longs, actions: Longs, out: Any, view: Table, moves: Shorts
) -> None:
    rules, numbers, move_limit = Rules(*settings[0]), Numbering(*settings[1]), settings[2]
    games, shown = _Games(*arrays), Shown(*out)
    for index in range(len(rows)):
        row, action = at(rows[index]), actions[index]
        table, result, history = games.tables[row], games.results[row], games.histories[row]
        if action >= 0:
            record_move(rules, table, move_at(numbers.codes, action), result)
        hide(rules, table, view)
        if action >= 0:
            remember_table(rules, view, history)

        write_observation(rules, view, shown.observations[index])
        legal = legal_moves(rules, view, moves)
        for each in range(legal):
            shown.masks[index, at(numbers.actions[at(move_at(moves, each))])] = True

        circles, too_long = goes_in_circles(rules, history), result["move_count"] >= move_limit
        if legal == 0 or action == GIVE_UP or circles or too_long:
            record_ending(rules, table, moves, result)
        if legal > 0 and (circles or too_long):
            result["ending"] = Ending.CIRCLES.value if circles else Ending.MOVE_LIMIT.value
        shown.endings[index] = result["ending"]


class Batch:
    """Tables of one game, each in a row. Methods take the `rows` to work on, and an item for each.

    With `jobs`, that many threads share each step.
    """

    def __init__(self, game: Game, size: int, move_limit: int = MOVE_LIMIT, jobs: int = 1) -> None:
        self.game = game
        self.rows = np.arange(size)
        self.tables = np.zeros((size, TABLE_SIZE), np.uint8)
        self.results = np.zeros(size, RESULT)
        self.numbering = numbering(game.rules)
        self._histories = np.zeros(size, HISTORY)
        self._shape = observation_shape(game.rules)
        self._jobs = jobs
        self._helpers = ThreadPoolExecutor(jobs - 1) if jobs > 1 else None
        # Plain tuples cross into a kernel many times faster than named ones.
        self._fields = tuple(game.rules)
        self._settings = self._fields, tuple(self.numbering), move_limit

    @property
    def _arrays(self) -> tuple[Any, ...]:
        return self.tables, self.results, self._histories

    def start(self, rows: Longs, openings: Bytes) -> None:
        self.results[rows] = 0
        _start(self._fields, self._arrays, rows, openings, new_table())

    def first_illegal(self, rows: Longs, actions: Longs) -> int | None:
        """Its place among the actions."""
        place = _first_illegal(self._fields, self.numbering.codes, self.tables, rows, actions)
        return None if place == _ALL_LEGAL else place

    def why_illegal(self, row: int, action: int) -> str:
        moves = all_moves(self.game.rules)
        if 0 <= action < len(moves):
            try:
                self.position(row).push(moves[action])
            except IllegalMoveError as error:
                return str(error).rstrip(".")
        return f"this game's actions run from 0 to {len(moves) - 1:,}"

    def _step_part(self, rows: Longs, actions: Longs, *out: Any) -> None:
        _step(self._settings, self._arrays, rows, actions, out, new_table(), new_moves())

    def step(self, rows: Longs, actions: Longs) -> Shown:
        """Each action must be legal, or else GIVE_UP or STAY."""
        count = len(rows)
        shown = Shown(
            np.zeros((count, *self._shape), np.int8),
            np.zeros((count, len(self.numbering.codes)), np.bool_),
            np.empty(count, np.int8),
        )
        if self._helpers is None:
            self._step_part(rows, actions, *shown)
            return shown
        whole: list[Any] = [rows, actions, *shown]
        size = math.ceil(count / self._jobs)
        own, *others = ([each[n : n + size] for each in whole] for n in range(0, count, size))
        running = [self._helpers.submit(self._step_part, *part) for part in others]
        self._step_part(*own)
        for future in running:
            future.result()
        return shown

    def show(self, rows: Longs) -> Shown:
        return self.step(rows, np.full(len(rows), STAY))

    def excuse_circles(self, row: int) -> None:
        """Let a game that circles have ended go on, with the count begun again."""
        self._histories["repeats"][row] = 0
        self.results["ending"][row] = Ending.UNFINISHED

    def position(self, row: int) -> Position:
        return Position(self.game, self.tables[row])

    def view(self, row: int) -> View:
        return view_of(self.game, self.tables[row])

    def close(self) -> None:
        if self._helpers:
            self._helpers.shutdown()
