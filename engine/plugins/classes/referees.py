"""Refereeing a user's player: one game at a time for `choose`, and hundreds for `choose_batch`."""

import hashlib
import inspect
import pickle
import random
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.environment.batch import GIVE_UP, Batch, Shown
from pauchok.engine.environment.traces import GameLog, ScoreLog, Traces
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, Longs, Words
from pauchok.engine.players.games import numbered_openings
from pauchok.engine.players.referee import Ending
from pauchok.engine.plugins.classes import answers
from pauchok.engine.plugins.user_code import pickled_with_code

Maker = Callable[[], Any]  # gives a new instance of the player
Caller = Callable[..., Any]  # runs a function of the user's with its arguments

_TRIAL_GAMES = 64


def _own_generator(seed: int) -> random.Random:
    """Hashed, so that the stream tells nothing of the deal."""
    return random.Random(hashlib.sha256(str(seed).encode()).digest())


def _fresh_randomness(seed: int) -> random.Random:
    """A game's own generator. The shared generators follow it."""
    rng = _own_generator(seed)
    random.seed(shared_seed := rng.getrandbits(64))
    np.random.seed(rng.getrandbits(32))
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(shared_seed)
    return rng


def _shared_generators() -> bytes:
    """Their state."""
    torch = sys.modules.get("torch")
    tensors = torch.get_rng_state().numpy() if torch else None
    return pickle.dumps((random.getstate(), np.random.get_state(), tensors))


class Referee(ABC):
    """Plays some games side by side, with one new instance of the player."""

    def __init__(self, game: Game, seeds: Words, call: Caller) -> None:
        self._rngs = list(map(_fresh_randomness, seeds.tolist()))
        self._batch = Batch(game, len(seeds))
        self._call = call

    @abstractmethod
    def _ask(self, rows: Longs, shown: Shown) -> tuple[Longs, object]:
        """The player's actions, checked, and its scores as it gave them."""

    @abstractmethod
    def _read_scores(self, scores: object, rows: Longs) -> NDArray[Any]: ...

    def _still_playing(self, rows: Longs, shown: Shown) -> tuple[Longs, Shown]:
        if not shown.endings.any():
            return rows, shown
        going = shown.endings == Ending.UNFINISHED.value
        return rows[going], Shown(*(each[going] for each in shown))

    def play(self, openings: Bytes, scored: bool, on_step: Callable[[int, int], None]) -> Traces:
        """`on_step` is told the first game that is still in play, and the step."""
        batch, step = self._batch, 0
        moves, scores = GameLog(len(openings), np.int16), ScoreLog(len(openings))
        batch.start(batch.rows, openings)
        rows, shown = self._still_playing(batch.rows, batch.show(batch.rows))
        while len(rows):
            on_step(rows[0], step + 1)
            actions, offered = self._ask(rows, shown)
            if scored and offered is not None:
                moving = actions != GIVE_UP
                scores.add_scores(rows[moving], step, self._read_scores(offered, rows)[moving])
            moves.add(rows, actions)
            rows, shown = self._still_playing(rows, batch.step(rows, actions))
            step += 1
        codes = [batch.numbering.codes[made[made != GIVE_UP]] for made in moves.by_game()]
        return Traces(batch.results, codes, scores.by_game())


class MoveReferee(Referee):
    """For `choose`, which may count its moves or toss a coin, and so find its way out of a circle.

    So circles end its game only the second time, and only if nothing in it has changed between.
    """

    def __init__(self, game: Game, seeds: Words, new_player: Maker, call: Caller) -> None:
        super().__init__(game, seeds, call)
        self._player = call(new_player)
        self._state_in_circles: object = None
        self._changes = False

    def _ask(self, rows: Longs, shown: Shown) -> tuple[Longs, object]:
        view = self._batch.view(0)
        answer = self._call(self._player.choose, view, view.legal_moves(), self._rngs[0])
        choice, scores = answers.split_answer(answer)
        return np.array([answers.chosen_action(choice, self._batch.position(0))]), scores

    def _read_scores(self, scores: object, rows: Longs) -> NDArray[Any]:
        position = self._batch.position(0)
        by_action = answers.scores_by_action(scores, position)
        return answers.legal_scores(by_action, position.legal_mask()[None])

    def _state(self) -> object:
        try:
            return pickled_with_code((self._player, self._rngs)), _shared_generators()
        except Exception:  # what cannot be pickled may have changed
            return object()

    def _may_break_out(self) -> bool:
        if self._changes:
            return True
        earlier, self._state_in_circles = self._state_in_circles, self._state()
        self._changes = earlier not in (None, self._state_in_circles)
        return earlier is None or self._changes

    def _still_playing(self, rows: Longs, shown: Shown) -> tuple[Longs, Shown]:
        if shown.endings[0] == Ending.CIRCLES.value and self._may_break_out():
            self._batch.excuse_circles(0)
            shown = self._batch.show(rows)
        return super()._still_playing(rows, shown)


class BatchReferee(Referee):
    """For `choose_batch`."""

    def __init__(self, game: Game, seeds: Words, new_player: Maker, call: Caller) -> None:
        _fresh_randomness(0)  # the player must not depend on the games that it is built for
        self._player = call(new_player)
        super().__init__(game, seeds, call)
        self._takes_rngs = "rngs" in inspect.signature(self._player.choose_batch).parameters

    def _ask(self, rows: Longs, shown: Shown) -> tuple[Longs, object]:
        extra = {"rngs": [self._rngs[row] for row in rows.tolist()]} if self._takes_rngs else {}
        answer = self._call(self._player.choose_batch, shown.observations, shown.masks, **extra)
        choices, scores = answers.split_answer(answer)
        return answers.chosen_actions(choices, self._batch, rows), scores

    def _read_scores(self, scores: object, rows: Longs) -> NDArray[Any]:
        """The masks are made again, since the player may have written on its own."""
        return answers.legal_scores(scores, self._batch.show(rows).masks)

    def _trial_answer(self, rows: Longs) -> list[int]:
        self._rngs = list(map(_own_generator, self._batch.rows.tolist()))
        return list(self._ask(rows, self._batch.show(rows))[0])

    @classmethod
    def shares_randomness(cls, game: Game, new_player: Maker, call: Caller) -> bool:
        """Does the player draw from one generator for all games, so that they affect each other?

        It is asked twice about the same openings.
        """
        deals = np.arange(_TRIAL_GAMES) + FIRST_TRAINING_DEAL
        try:
            trial = cls(game, deals.astype(np.uint64), new_player, call)
            batch, before = trial._batch, _shared_generators()
            batch.start(batch.rows, numbered_openings(game, deals))
            rows, _ = trial._still_playing(batch.rows, batch.show(batch.rows))
            differs = len(rows) > 0 and trial._trial_answer(rows) != trial._trial_answer(rows)
        except answers.PlayerFault:  # it is reported, with its deal, if it happens in a real game
            return False
        return differs or _shared_generators() != before
