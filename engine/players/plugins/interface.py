"""What a player written in Python is given, and what it must provide."""

import random
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from pauchok.engine.game.cards import FACES
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Card, Position, Tableau, card_of
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table, new_table
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes, entry
from pauchok.engine.players.view import count_unseen, hide, sample_view


@entry
def _hide(fields: Any, table: Table, shown: Table) -> None:
    hide(Rules(*fields), table, shown)


@entry
def _count_unseen(fields: Any, shown: Table, counts: Bytes) -> None:
    count_unseen(Rules(*fields), shown, counts)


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
        return Position(self._game, sample_view(self.rules, self._table, rng.getrandbits(64)))


def view_of(game: Game, table: Table) -> View:
    shown = new_table()
    _hide(tuple(game.rules), table, shown)
    return View(game, shown)


class Player(ABC):
    """Subclass this. Each game gets a new instance, built with the player's options."""

    @abstractmethod
    def choose(self, view: View, moves: list[Move], rng: random.Random) -> Move | str | None:
        """Return one of the legal `moves`, or None to give up."""
