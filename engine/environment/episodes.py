"""Games as episodes: their deals, their rewards, and how they end."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.environment.batch import STAY, Batch, Masks, Shown
from pauchok.engine.environment.rewards import REWARDS, Flags, Rewards
from pauchok.engine.errors import IllegalMoveError, unknown_name
from pauchok.engine.game.arrays import Cells
from pauchok.engine.game.openings import lay_out
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL, LAST_RANGE_DEAL, shuffled_decks
from pauchok.engine.game.table import new_packed
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Longs
from pauchok.engine.players.referee import ENDINGS, Ending

_NAMES = np.array(ENDINGS, object)
# By ending. A game is truncated when it is cut short with moves left.
_TERMINATES = np.isin(list(Ending), (Ending.WON, Ending.NO_MOVES))
_TRUNCATES = np.isin(list(Ending), (Ending.CIRCLES, Ending.MOVE_LIMIT))


def training_deal(generator: np.random.Generator) -> int:
    return int(generator.integers(FIRST_TRAINING_DEAL, LAST_RANGE_DEAL))


def openings_of(game: Game, deals: Sequence[int]) -> Bytes:
    return lay_out(game, shuffled_decks(game, deals))


class Dealer:
    """Training deals for many tables, each table's from a generator of its own.

    Shuffling many decks costs little more than one, so each table's next deal is laid out early.
    """

    def __init__(self, game: Game, size: int) -> None:
        self._game = game
        self._generators = [np.random.default_rng() for _ in range(size)]
        self._next = new_packed(size)
        self._is_ready = np.zeros(size, np.bool_)

    def seed(self, row: int, seed: int) -> None:
        self._generators[row] = np.random.default_rng(seed)
        self._is_ready[row] = False

    def openings(self, rows: Longs) -> Bytes:
        if not self._is_ready[rows].all():
            used = np.flatnonzero(~self._is_ready)
            deals = [training_deal(self._generators[row]) for row in used.tolist()]
            self._next[used] = openings_of(self._game, deals)
            self._is_ready[used] = True
        self._is_ready[rows] = False
        return self._next[rows]


class Transition(NamedTuple):
    """What Gymnasium's `step` returns, with an item for each table."""

    observations: Cells
    rewards: Rewards
    terminated: Flags
    truncated: Flags
    info: dict[str, NDArray[Any]]


class Episodes:
    """An episode on each table of a batch."""

    def __init__(self, batch: Batch, reward: str) -> None:
        if reward not in REWARDS:
            raise unknown_name("reward", reward, REWARDS)
        self.batch = batch
        self._reward = REWARDS[reward](batch)
        size = len(batch.rows)
        self.is_started = np.zeros(size, np.bool_)
        self.is_over = np.zeros(size, np.bool_)  # and a step has said so
        # The latest masks, written over at every step.
        self.masks: Masks = np.zeros((size, len(batch.numbering.codes)), np.bool_)
        self._is_new = np.zeros(size, np.bool_)  # not yet shown

    def start(self, rows: Longs, openings: Bytes) -> None:
        """The next step, or `show`, gives these tables' openings."""
        self.batch.start(rows, openings)
        self.is_started[rows] = self._is_new[rows] = True
        self.is_over[rows] = False

    def _moving(self) -> Flags:
        """An opening without a move has ended already, though only its first step can say so."""
        unfinished = self.batch.results["ending"] == Ending.UNFINISHED.value
        return np.asarray(unfinished & ~self._is_new)

    def check(self, actions: Longs) -> None:
        """Those of tables that cannot move are not looked at."""
        rows = np.flatnonzero(self._moving())
        if (place := self.batch.first_illegal(rows, actions[rows])) is not None:
            row = int(rows[place])
            table = f" at table {row}" * (len(actions) > 1)
            raise IllegalMoveError(
                f"action {actions[row]}{table}: {self.batch.why_illegal(row, actions[row])}. "
                'Choose one that info["action_mask"] marks.'
            )

    def _transition(self, shown: Shown) -> Transition:
        np.copyto(self.masks, shown.masks)
        won, rewards = shown.endings == Ending.WON.value, self._reward.since_last(self._is_new)
        terminated = _TERMINATES.take(shown.endings) & ~self._is_new
        truncated, endings = _TRUNCATES.take(shown.endings), _NAMES.take(shown.endings)
        info = {"action_mask": shown.masks.view(np.int8), "won": won, "ending": endings}
        self._is_new[:] = False
        return Transition(shown.observations, rewards, terminated, truncated, info)

    def show(self) -> Transition:
        return self._transition(self.batch.show(self.batch.rows))

    def step(self, actions: Longs) -> Transition:
        """With actions that have been checked."""
        shown = self.batch.step(self.batch.rows, np.where(self._moving(), actions, STAY))
        transition = self._transition(shown)
        self.is_over = transition.terminated | transition.truncated
        return transition
