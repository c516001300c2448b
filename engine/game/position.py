"""A position for Python code to read and play on. The rules it follows are the kernels'."""

import array
import functools
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.errors import IllegalMoveError, InputError, quote
from pauchok.engine.game.arrays import NO_ACTION, Cells, all_moves, numbering, observation_of
from pauchok.engine.game.cards import (
    FACES,
    RANK_LETTERS,
    SUIT_LETTERS,
    UNSEEN,
    card_name,
    face_of,
    is_face_down,
    rank_of,
    suit_of,
)
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.listing import legal_moves
from pauchok.engine.game.moves import new_moves
from pauchok.engine.game.notation import Move, decode_move, encode_move
from pauchok.engine.game.openings import lay_out
from pauchok.engine.game.pictures import table_svg
from pauchok.engine.game.rules import Rules, Ruling, apply_move, foundation_count, rule_on
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.table import (
    STOCK,
    WASTE,
    Table,
    foundation_top,
    is_stock_seen,
    new_packed,
    new_table,
    pack,
    pile_cards,
    redeals,
    removed_count,
    stock_size,
    unpack,
)
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import hidden, sample_view, unseen_counts
from pauchok.engine.kernels.jit import Bytes, entry

# Searches in Python list and make millions of moves. A `bytearray` and an `array` hold the table
# and the moves' codes for them, since these are copied and read faster than NumPy's arrays.
_BLANK_CODES = array.array("h", new_moves())
_BROKEN_RULES = {
    Ruling.STOCK_IS_OUT: "the stock is out, and there is no redeal",
    Ruling.COLUMN_IS_EMPTY: "no deal is allowed while a column is empty",
    Ruling.NOT_STUCK: (
        "no deal is allowed while a move would turn a card up, empty a column, send a card up, "
        "or put a card on a parent when it lies on none"
    ),
    Ruling.NO_SUCH_COLUMN: "this game has no such column",
    Ruling.SAME_COLUMN: "cards must move to another column",
    Ruling.TOO_FEW_CARDS: "the column does not hold that many cards",
    Ruling.FACE_DOWN: "a face-down card cannot move",
    Ruling.WRONG_RANK: "a card goes only on one of the next higher rank",
    Ruling.NOT_A_KING: "an empty column takes only a king, or a run led by one",
    Ruling.NO_FOUNDATIONS: "in this game cards leave only as a whole run, by themselves",
    Ruling.ONE_AT_A_TIME: "cards go to a foundation one at a time",
    Ruling.NOT_NEXT_ON_FOUNDATION: "foundations build up from the ace, by suit",
    Ruling.NO_PASS_LEFT: "the stock is out, and this was the last pass",
    Ruling.NO_WASTE: "this game has no waste",
    Ruling.WASTE_IS_EMPTY: "the waste is empty",
    Ruling.ONLY_TOP_OF_WASTE: "only the top card of the waste may move",
    Ruling.NO_RETURN: "in this game no card comes back from a foundation",
    Ruling.NOT_ON_FOUNDATION: "that card is not on top of a foundation",
    Ruling.GAME_IS_WON: "the game is already won",
}
_MATCH_WORDS = {
    "any-suit": "",
    "same-suit": " in one suit",
    "same-colour": " in one colour",
    "alternate-colours": " in alternate colours",
}


def _broken_rule(ruling: Ruling, rules: Rules) -> str:
    if ruling == Ruling.NOT_A_GROUP:
        return f"cards move together only if they descend by one{_MATCH_WORDS[rules.groups]}"
    if ruling == Ruling.WRONG_SUIT:
        return f"columns build down only{_MATCH_WORDS[rules.build]}"
    return _BROKEN_RULES[ruling]


@entry
def _list_moves(fields: Any, cells: Any, codes: Any) -> int:
    return legal_moves(Rules(*fields), cells, codes)


@entry
def _try_move(fields: Any, cells: Any, move: int) -> int:
    rules = Rules(*fields)
    ruling = rule_on(rules, cells, move)
    if ruling == Ruling.LEGAL:
        apply_move(rules, cells, move)
    return ruling.value


@entry
def _count_removed(table: Table) -> int:
    return removed_count(table)


@entry
def _convert(table: Table, record: Bytes, packing: bool) -> None:
    if packing:
        pack(table, record, 0)
    else:
        unpack(record, 0, table)


class Card(NamedTuple):
    """A rank from 1 (ace) to 13 (king), and a suit: C, S, H or D."""

    rank: int
    suit: str

    def __str__(self) -> str:
        return RANK_LETTERS[self.rank - 1] + self.suit


@functools.cache
def card_of(code: int) -> Card:
    return Card(rank_of(code), SUIT_LETTERS[suit_of(code)])


def _foundation_tops(game: Game, table: Table) -> list[int]:
    tops = [foundation_top(table, index) for index in range(foundation_count(game.rules))]
    return sorted(top for top in tops if rank_of(top))


def _board_name(code: int) -> str:
    return f"<{card_name(code)}>" if is_face_down(code) else card_name(code)


class Tableau:
    """What a position and a player's view have in common: the cards on show and the moves."""

    def __init__(self, game: Game, table: Table) -> None:
        self._game = game
        self._fields = tuple(game.rules)  # a plain tuple crosses into a kernel faster
        self._cells = bytearray(table.data)

    @property
    def _table(self) -> Table:
        return np.frombuffer(self._cells, np.uint8)

    def _piles(self) -> list[list[int]]:
        table = self._table
        return [pile_cards(table, column) for column in range(self.rules.columns)]

    @property
    def rules(self) -> Rules:
        return self._game.rules

    @property
    def face_up(self) -> list[list[Card]]:
        """Each column's face-up cards, from the buried one to the exposed one."""
        return [[card_of(c) for c in pile if not is_face_down(c)] for pile in self._piles()]

    @property
    def face_down(self) -> list[int]:
        """How many face-down cards each column holds."""
        return [sum(map(is_face_down, pile)) for pile in self._piles()]

    @property
    def stock_size(self) -> int:
        return stock_size(self._table)

    @property
    def waste(self) -> list[Card]:
        """From the buried card to the top one."""
        return [card_of(card) for card in pile_cards(self._table, WASTE)]

    @property
    def pass_number(self) -> int:
        """Which pass through the stock this is. With unlimited passes, all after 1 are 2."""
        return redeals(self._table) + 1

    @property
    def foundations(self) -> list[Card]:
        """Each foundation's top card: a king for a run that has left."""
        return [card_of(top) for top in _foundation_tops(self._game, self._table)]

    @property
    def removed(self) -> int:
        """How many cards have left the table."""
        return _count_removed(self._table)

    @property
    def won(self) -> bool:
        return self.removed == self.rules.cards

    def _legal_codes(self) -> "array.array[int]":
        codes = _BLANK_CODES[:]
        return codes[: _list_moves(self._fields, self._cells, codes)]

    def legal_moves(self) -> list[Move]:
        return [*map(decode_move, self._legal_codes())]

    @property
    def all_moves(self) -> tuple[Move, ...]:
        """Every move that this game could allow. A move's place here is its number."""
        return all_moves(self.rules)

    def move_number(self, move: Move | str) -> int:
        move = move if isinstance(move, Move) else Move.parse(move)
        number = int(numbering(self.rules).actions[encode_move(move)])
        if number == NO_ACTION:
            raise InputError(f"{move} is never legal in this game, so it has no number.")
        return number

    def legal_mask(self) -> NDArray[np.bool_]:
        """For each of `all_moves`, whether it is legal now."""
        codes, actions = numbering(self.rules)
        mask = np.zeros(len(codes), np.bool_)
        mask[actions.take(self._legal_codes())] = True
        return mask

    def _cards(self) -> tuple[tuple[int, ...], ...]:
        piles = [*self._piles(), pile_cards(self._table, WASTE), pile_cards(self._table, STOCK)]
        tops = _foundation_tops(self._game, self._table)
        return tuple(map(tuple, [*piles, tops, [self.pass_number]]))

    def __eq__(self, other: object) -> bool:
        """The same game with the same cards in the same places, however it was reached."""
        if not isinstance(other, Tableau) or type(other) is not type(self):
            return NotImplemented
        return self._game == other._game and self._cards() == other._cards()

    def __hash__(self) -> int:
        return hash(self._cards())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._game.title}:\n{self}\n>"

    def _repr_svg_(self) -> str:
        waste = pile_cards(self._table, WASTE) if self.rules.draw else None
        tops = _foundation_tops(self._game, self._table)
        return table_svg(self._piles(), self.stock_size, tops, waste)

    def __str__(self) -> str:
        """The board, in the notation that `--board` reads."""
        lines = [" ".join(map(_board_name, pile)) or "-" for pile in self._piles()]
        stock = pile_cards(self._table, STOCK)[::-1]
        if stock:
            named = any(card != UNSEEN for card in stock)
            lines.append(f"stock: {' '.join(map(card_name, stock)) if named else len(stock)}")
        if waste := pile_cards(self._table, WASTE):
            lines.append(f"waste: {' '.join(map(card_name, waste))}")
        if self.pass_number > 1:
            lines.append(f"pass: {self.pass_number}")
        if self.foundations:
            lines.append(f"foundations: {' '.join(map(str, self.foundations))}")
        return "\n".join(lines)


class Position(Tableau):
    """A game in progress with every card known, on which moves are made and taken back."""

    def __init__(self, game: Game, table: Table) -> None:
        super().__init__(game, table)
        self._earlier: list[tuple[bytearray, Move]] = []

    @classmethod
    def deal(
        cls,
        number: int | str,
        variant: str | Path = "spiderette",
        suits: int = 2,
        rules: str | Sequence[str] = (),
    ) -> "Position":
        """The opening of a numbered deal."""
        return numbered_position(Game.of(variant, suits, rules), parse_deal_number(number))

    def push(self, move: Move | str) -> None:
        """Make a move, or raise `IllegalMoveError` with the rule it breaks."""
        if not isinstance(move, Move):
            move = Move.parse(move)
        after = self._cells.copy()
        if ruling := _try_move(self._fields, after, move._code):
            reason = _broken_rule(Ruling(ruling), self.rules)
            raise IllegalMoveError(f"{move} is illegal: {reason}.")
        self._earlier.append((self._cells, move))
        self._cells = after

    def pop(self) -> Move:
        """Take the last move back, and return it."""
        if not self._earlier:
            raise InputError("there is no move to take back.")
        self._cells, move = self._earlier.pop()
        return move

    def copy(self) -> Self:
        twin = type(self)(self._game, self._table)
        twin._earlier = list(self._earlier)
        return twin

    def view(self) -> "View":
        """What a player sees of this position."""
        return view_of(self._game, self._table)


class View(Tableau):
    """A game as a person at the table sees it. It holds no hidden card, so none can be read."""

    @property
    def unseen(self) -> list[Card]:
        """The face-down cards, and the stock until it has been seen, sorted."""
        counts = unseen_counts(self.rules, self._table)
        return sorted(map(card_of, np.repeat(np.arange(FACES), counts).tolist()))

    @property
    def known_stock(self) -> list[Card]:
        """The stock in dealing order, once it has been seen; until then, nothing."""
        stock = pile_cards(self._table, STOCK)[::-1]
        return [card_of(card) for card in stock if card != UNSEEN]

    def sample(self, rng: random.Random) -> Position:
        """A full position that looks like this view, with the unseen cards dealt at random."""
        if not hasattr(rng, "getrandbits"):
            raise InputError(f"sample takes a random.Random, not {quote(repr(rng))}.")
        return Position(self._game, sample_view(self.rules, self._table, rng.getrandbits(64)))

    def to_array(self) -> Cells:
        """A row for each column, from its buried card; then the stock and the foundations' tops.

        With a waste, two more rows hold it and the number of the pass.
        A card is 13 × its suit (C, S, H, D from 0) + its rank. A hidden one is −1, and none is 0.
        """
        return observation_of(self.rules, self._table)


def view_of(game: Game, table: Table) -> View:
    return View(game, hidden(game.rules, table))


def game_of(position: Tableau) -> Game:
    return position._game


def table_of(position: Tableau) -> Table:
    return position._table


def unpacked(record: Bytes) -> Table:
    table = new_table()
    _convert(table, record, False)
    return table


def packed(table: Table) -> Bytes:
    """A batch of one packed position."""
    records = new_packed(1)
    _convert(table, records[0], True)
    return records


def numbered_position(game: Game, number: int) -> Position:
    return Position(game, unpacked(lay_out(game, shuffled_decks(game, [number]))[0]))


def has_unknown_cards(table: Table) -> bool:
    cards = (card for pile in range(STOCK + 1) for card in pile_cards(table, pile))
    return any(face_of(card) == UNSEEN for card in cards)


def names_hidden_cards(table: Table) -> bool:
    face_down = (c for column in range(STOCK) for c in pile_cards(table, column) if is_face_down(c))
    stock = [] if is_stock_seen(table) else pile_cards(table, STOCK)
    return any(face_of(card) != UNSEEN for card in (*face_down, *stock))


def describe(position: Position) -> dict[str, Any]:
    """Every card of a position, as `deal --format json` gives them."""
    table = table_of(position)
    layout = {
        "columns": [list(map(card_name, pile)) for pile in position._piles()],
        "face_down": position.face_down,
        "stock": list(map(card_name, pile_cards(table, STOCK)[::-1])),
    }
    later = {
        "waste": list(map(card_name, pile_cards(table, WASTE))),
        "pass": position.pass_number if position.pass_number > 1 else None,
        "foundations": list(map(str, position.foundations)),
    }
    return layout | {key: value for key, value in later.items() if value}
