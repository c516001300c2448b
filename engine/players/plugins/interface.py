"""What a player written in Python is given, and what it must provide."""

import random
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.cards import FACES, RANKS, SUIT_LETTERS
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Card, Position, Tableau, card_of
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table, new_table
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, entry
from pauchok.engine.players.view import count_unseen, hide, sample_view

_HIDDEN = -1


@entry
def _hide(fields: Any, table: Table, shown: Table) -> None:
    hide(Rules(*fields), table, shown)


@entry
def _count_unseen(fields: Any, shown: Table, counts: Bytes) -> None:
    count_unseen(Rules(*fields), shown, counts)


def _card_number(card: Card) -> int:
    return SUIT_LETTERS.index(card.suit) * RANKS + card.rank


class View(Tableau):
    """A game as a person at the table sees it. It holds no hidden card, so none can be read."""

    @property
    def unseen(self) -> list[Card]:
        """The face-down cards and the stock together, sorted."""
        counts = np.zeros(FACES, np.uint8)
        _count_unseen(tuple(self.rules), self._table, counts)
        return sorted(map(card_of, np.repeat(np.arange(FACES), counts).tolist()))

    def sample(self, rng: random.Random) -> Position:
        """A full position that looks like this view, with the unseen cards dealt at random."""
        if not hasattr(rng, "getrandbits"):
            raise InputError(f"sample takes a random.Random, not {quote(repr(rng))}.")
        return Position(self._game, sample_view(self.rules, self._table, rng.getrandbits(64)))

    def to_array(self) -> NDArray[np.int8]:
        """A row for each column, from its buried card; then the stock and the foundations' tops.

        A card is 13 × its suit (C, S, H, D from 0) + its rank. A hidden one is −1, and none is 0.
        """
        rows = [
            [_HIDDEN] * hidden + list(map(_card_number, shown))
            for hidden, shown in zip(self.face_down, self.face_up, strict=True)
        ]
        rows += [[_HIDDEN] * self.stock_size, list(map(_card_number, self.foundations))]
        cells = np.zeros((len(rows), self.rules.cards), np.int8)
        for index, row in enumerate(rows):
            cells[index, : len(row)] = row
        return cells


def view_of(game: Game, table: Table) -> View:
    shown = new_table()
    _hide(tuple(game.rules), table, shown)
    return View(game, shown)


class Player(ABC):
    """Subclass this. Each game gets a new instance, built with the player's options."""

    @abstractmethod
    def choose(self, view: View, moves: list[Move], rng: random.Random) -> Move | str | None:
        """Return one of the legal `moves`, or None to give up."""
