"""Reading a board as people type or paste it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pauchok.engine.errors import InputError, in_source, quote
from pauchok.engine.formats.deck_check import SuitMap, check_deck
from pauchok.engine.game.cards import FACE_DOWN, KING, UNSEEN, make_card, suit_of
from pauchok.engine.game.notation import Spelling, check_tens_and_aces, read_card, without_comment
from pauchok.engine.game.position import Position, has_unknown_cards
from pauchok.engine.game.rules import Rules, empty_foundation, foundation_count, settle
from pauchok.engine.game.table import STOCK, Table, new_table, put_card, set_foundation_top
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import entry
from pauchok.engine.textfiles import display_name, read_text

_STOCK_LABELS = ("stock", "talon", "колода", "запас")
_FOUNDATION_LABELS = ("foundations", "foundation", "дом", "дома")
_LABEL = re.compile(r"\"?((?:column|col|столбец)? ?[0-9]{1,2} ?[:.)]|[^\W\d]{3,}\b ?:?)(.*)", re.I)
_TOKEN = re.compile(r"[<>]|[^\s,;|\"<>]+")
_DASHES = ("-", "–", "—", "--")
_SIGN_APART = re.compile(r"(?<=\w) (?=[♣♠♥♦♧♤♡♢](?!\w))")


class Written(NamedTuple):
    card: Spelling | None  # None for ??
    face_down: bool
    line: int


@dataclass
class Sheet:
    """A board's lines, read but not yet checked against a game."""

    columns: list[list[Written]] = field(default_factory=list)
    labelled: dict[str, list[Written]] = field(default_factory=dict)

    @property
    def stock(self) -> list[Written]:
        return self.labelled.get("stock", [])

    @property
    def foundations(self) -> list[Written]:
        return self.labelled.get("foundations", [])


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_SIGN_APART.sub("", text))


def _read_cards(text: str, line: int) -> list[Written]:
    tokens, cards, face_down = _tokens(text), [], False
    if len(tokens) == 1 and tokens[0] in _DASHES:
        return []
    for token in tokens:
        if token in "<>":
            if face_down == (token == "<"):
                raise InputError("the angle brackets do not match. Write a face-down card as <9H>.")
            face_down = token == "<"
        else:
            card = None if token in ("?", "??") else read_card(token)
            cards.append(Written(card, face_down, line))
    if face_down:
        raise InputError("an angle bracket is left open. Write a face-down card as <9H>.")
    return cards


def _read_stock(text: str, line: int, game: Game) -> list[Written]:
    """A lone number counts unseen cards: no game's stock is ever down to one card."""
    tokens = _tokens(text)
    if len(tokens) == 1 and re.fullmatch(r"[0-9]{1,9}", tokens[0]):
        _check_stock_size(int(tokens[0]), game)
        return [Written(None, False, line)] * int(tokens[0])
    return _read_cards(text, line)


def _check_stock_size(size: int, game: Game) -> None:
    if size > game.variant.stock:
        raise InputError(f"{game.variant.title}'s stock has at most {game.variant.stock} cards.")


def _is_card(token: str) -> bool:
    try:
        read_card(token)
    except InputError:
        return token in ("?", "??", "<", ">")
    return True


def _is_title(text: str) -> bool:
    """Words, not a column with a slip in it."""
    tokens = _tokens(text)
    worded = any(re.search(r"[^\W\d]{3}", token) for token in tokens)
    suited = [token for token in tokens if _is_card(token) and not token.isdigit()]
    return worded and 2 * len(suited) < len(tokens)


def _read_line(sheet: Sheet, text: str, line: int, game: Game) -> None:
    match = _LABEL.fullmatch(text)
    label, rest = (match[1].rstrip(" :.)").lower(), match[2]) if match else ("", text)
    if label in _STOCK_LABELS or label in _FOUNDATION_LABELS:
        name = "stock" if label in _STOCK_LABELS else "foundations"
        if name in sheet.labelled:
            raise InputError(f"a second {name} line. Keep one.")
        cards = _read_stock(rest, line, game) if name == "stock" else _read_cards(rest, line)
        sheet.labelled[name] = cards
    elif label[-1:].isdigit():
        if int(re.sub(r"[^0-9]", "", label)) != len(sheet.columns) + 1:
            raise InputError(
                f"column {len(sheet.columns) + 1} should come next, not {quote(label)}."
            )
        sheet.columns.append(_read_cards(rest, line))
    elif sheet.columns or not _is_title(text):
        sheet.columns.append(_read_cards(text, line))


def _read_sheet(text: str, game: Game) -> Sheet:
    sheet, seen = Sheet(), set()
    for line, raw in enumerate(text.split("\n"), 1):
        content = " ".join(without_comment(raw).split())
        if not _tokens(content) or content.startswith("```"):
            continue
        try:
            _read_line(sheet, content, line, game)
            if sheet.columns:
                seen |= set(filter(_is_card, _tokens(content)))
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    check_tens_and_aces(seen)
    return sheet


def _check_column(column: list[Written]) -> list[Written]:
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


def _foundation_cards(sheet: Sheet, game: Game) -> list[Written]:
    cards = []
    for top in sheet.foundations:
        if top.card is None:
            raise InputError(f"line {top.line}: name each foundation's top card.")
        if top.card.rank != KING and not game.rules.one_by_one:
            raise InputError(f"line {top.line}: only whole runs leave. Write a king for each.")
        ranks = range(1, top.card.rank + 1)
        cards += [top._replace(card=top.card._replace(rank=rank)) for rank in ranks]
    return cards


def _code(written: Written, suits: SuitMap) -> int:
    card = written.card
    return UNSEEN if card is None else make_card(card.rank, suits[card.suit])


@entry
def _settle_all(fields: Any, table: Table) -> None:
    for column in range(Rules(*fields).columns):
        settle(Rules(*fields), table, column)


def _build(sheet: Sheet, game: Game, suits: SuitMap) -> Table:
    table = new_table()
    for index, column in enumerate(sheet.columns):
        for written in column:
            put_card(table, index, _code(written, suits) | FACE_DOWN * written.face_down)
    for written in reversed(sheet.stock):
        put_card(table, STOCK, _code(written, suits))
    tops = [_code(written, suits) for written in sheet.foundations]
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


def _parse(text: str, game: Game) -> Table:
    sheet = _read_sheet(text, game)
    if len(sheet.columns) != game.variant.columns:
        raise InputError(
            f"{game.variant.title} has {game.variant.columns} columns, not {len(sheet.columns)}. "
            "Write one a line, with - for an empty one, and check --variant."
        )
    sheet.columns = [_check_column(column) for column in sheet.columns]
    on_table = [card for column in sheet.columns for card in column]
    everything = on_table + sheet.stock + _foundation_cards(sheet, game)
    named = [(each.card, f"line {each.line}") for each in everything if each.card]
    suits = check_deck(game, named, len(everything) - len(named))
    _check_stock_size(len(sheet.stock), game)
    return _build(sheet, game, suits)


def parse_board(text: str, game: Game, source: str = "board", unseen: bool = False) -> Position:
    """`unseen` allows `??`; such a position can be shown and advised on, but not played."""
    try:
        table = _parse(text, game)
        if not unseen and has_unknown_cards(table):
            raise InputError("this needs every card named, with no ??. For advice, use `hint`.")
    except InputError as error:
        raise in_source(source, error) from None
    return Position(game, table)


def read_board(path: str | Path, game: Game, unseen: bool = False) -> Position:
    return parse_board(read_text(path), game, display_name(path), unseen)
