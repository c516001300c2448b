"""Whole decks as text: the cards in dealing order, with a space between them."""

from collections.abc import Sequence

import numpy as np

from pauchok.engine.game.cards import CARD_CODES, FACES
from pauchok.engine.game.openings import lay_out
from pauchok.engine.game.position import Position, describe, game_of, unpacked
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes

_SPELT = np.zeros(FACES, "S3")
_SPELT[list(CARD_CODES.values())] = [f"{name} " for name in CARD_CODES]


def deck_texts(decks: Bytes) -> list[str]:
    return [row.tobytes()[:-1].decode() for row in _SPELT[decks]]


def decks_of(texts: Sequence[str]) -> Bytes:
    """The inverse of `deck_texts`."""
    return np.array([[CARD_CODES[name] for name in text.split()] for text in texts], np.uint8)


def dealing_order_text(opening: Position) -> str:
    layout = describe(opening)
    columns = [iter(column) for column in layout["columns"]]
    dealt = [next(columns[column]) for column in game_of(opening).variant.dealing_order]
    return " ".join(dealt + layout["stock"])


def opening_position(game: Game, deck: Bytes) -> Position:
    return Position(game, unpacked(lay_out(game, deck[None])[0]))
