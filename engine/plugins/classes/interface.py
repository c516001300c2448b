"""What a player written in Python must provide."""

import random
from abc import ABC, abstractmethod

from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import View


class Player(ABC):
    """Subclass this. Each game gets a new instance, built with the player's options."""

    @abstractmethod
    def choose(self, view: View, moves: list[Move], rng: random.Random) -> Move | str | None:
        """Return one of the legal `moves`, or None to give up."""
