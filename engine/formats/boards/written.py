"""A board as it was written, and its check against a game."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pauchok.engine.errors import InputError
from pauchok.engine.formats.cards import Spelling, SuitMap, check_deck
from pauchok.engine.game.cards import FACE_DOWN, KING, UNSEEN, make_card, suit_of
from pauchok.engine.game.rules import UNLIMITED, Rules, empty_foundation, foundation_count, settle
from pauchok.engine.game.table import (
    STOCK,
    WASTE,
    Table,
    new_table,
    put_card,
    set_foundation_top,
    set_redeals,
)
from pauchok.engine.game.variants import Game, Variant
from pauchok.engine.kernels.jit import entry


class WrittenCard(NamedTuple):
    card: Spelling | None  # None for a card that the writer has not seen
    face_down: bool
    line: int


Pile = list[WrittenCard]


@dataclass
class WrittenBoard:
    columns: list[Pile] = field(default_factory=list)
    stock: Pile = field(default_factory=list)
    foundations: Pile = field(default_factory=list)
    waste: Pile = field(default_factory=list)  # from the buried card to the top one
    pass_number: int = 1

    @property
    def suits(self) -> int:
        piles = (*self.columns, self.stock, self.waste, self.foundations)
        return len({written.card.suit for pile in piles for written in pile if written.card})

    def is_laid_out_as_opening(self, variant: Variant) -> bool:
        """Cards may have been turned onto the waste: many programs start so."""
        heights = tuple(map(len, self.columns))
        return heights == variant.heights and len(self.stock) + len(self.waste) == variant.stock

    def turn_down(self, counts: tuple[int, ...]) -> None:
        """Make so many of each column's buried cards face down."""
        for column, count in zip(self.columns, counts, strict=True):
            column[:count] = [card._replace(face_down=True) for card in column[:count]]


def _check_column(column: Pile) -> Pile:
    """`??` in a column is face down, with or without brackets."""
    column = [card._replace(face_down=True) if card.card is None else card for card in column]
    hidden = [card.face_down for card in column]
    if hidden and hidden[-1]:
        raise InputError(
            f"line {column[-1].line}: the exposed card is face up. Name it, without <>."
        )
    if hidden != sorted(hidden, reverse=True):
        raise InputError(
            f"line {column[0].line}: a face-down card lies on a face-up one. "
            "Write each column from the buried card to the exposed one."
        )
    return column


def _foundation_cards(board: WrittenBoard, game: Game) -> Pile:
    cards = []
    for top in board.foundations:
        if top.card is None:
            raise InputError(f"line {top.line}: name each foundation's top card.")
        if top.card.rank != KING and not game.rules.one_by_one:
            raise InputError(f"line {top.line}: only whole runs leave. Write a king for each.")
        ranks = range(1, top.card.rank + 1)
        cards += [top._replace(card=top.card._replace(rank=rank)) for rank in ranks]
    return cards


def _check_waste(board: WrittenBoard, game: Game) -> None:
    title, passes = game.variant.title, game.rules.passes
    if not game.rules.draw and (board.waste or board.pass_number > 1):
        raise InputError(
            f"{title} has no waste, and only one pass. Name a game that has, as in --variant "
            "klondike or --variant klondike-by-threes."
        )
    if passes != UNLIMITED and board.pass_number > passes:
        raise InputError(
            f"there is no pass {board.pass_number} in {title}, which allows {passes}. Check it, "
            "and --variant."
        )
    if board.waste and board.waste[-1].card is None:
        raise InputError(
            f"line {board.waste[-1].line}: name the waste's top card. Write the waste from the "
            "buried card to the top one."
        )


def _code(written: WrittenCard, suits: SuitMap) -> int:
    card = written.card
    return UNSEEN if card is None else make_card(card.rank, suits[card.suit])


@entry
def _settle_all(fields: Any, table: Table) -> None:
    for column in range(Rules(*fields).columns):
        settle(Rules(*fields), table, column)


def _build(board: WrittenBoard, game: Game, suits: SuitMap) -> Table:
    table = new_table()
    for index, column in enumerate(board.columns):
        for written in column:
            put_card(table, index, _code(written, suits) | FACE_DOWN * written.face_down)
    for written in reversed(board.stock):
        put_card(table, STOCK, _code(written, suits))
    for written in board.waste:
        put_card(table, WASTE, _code(written, suits))
    redeals = board.pass_number - 1
    set_redeals(table, min(redeals, 1) if game.rules.passes == UNLIMITED else redeals)
    tops = [_code(written, suits) for written in board.foundations]
    for foundation in range(foundation_count(game.rules)):
        empty = empty_foundation(game.rules, foundation)
        top = max((top for top in tops if suit_of(top) == suit_of(empty)), default=empty)
        set_foundation_top(table, foundation, top)
        if top in tops:
            tops.remove(top)
    settled = table.copy()
    _settle_all(tuple(game.rules), settled)
    if not (settled == table).all():
        raise InputError(
            "a whole run lies exposed, but it would have left. List it in foundations."
        )
    return table


def checked_table(board: WrittenBoard, game: Game) -> Table:
    variant = game.variant
    if len(board.columns) != variant.columns:
        raise InputError(
            f"{variant.title} has {variant.columns} columns, not {len(board.columns)}. "
            "Write one a line, with - for an empty one, and check --variant."
        )
    board.columns = [_check_column(column) for column in board.columns]
    _check_waste(board, game)
    reserve = board.stock + board.waste
    if len(reserve) > variant.stock:
        piles = "stock and waste have" if board.waste else "stock has"
        raise InputError(
            f"line {reserve[0].line}: {variant.title}'s {piles} at most {variant.stock} "
            "cards. Check it, and --variant."
        )
    on_table = [card for column in board.columns for card in column]
    everything = on_table + reserve + _foundation_cards(board, game)
    named = [(each.card, f"line {each.line}") for each in everything if each.card]
    return _build(board, game, check_deck(game, named, len(everything) - len(named)))
