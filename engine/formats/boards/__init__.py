"""Boards: telling the form of a text, and reading it."""

import re
from pathlib import Path

from pauchok.engine.errors import InputError
from pauchok.engine.formats.boards import columns, rows
from pauchok.engine.formats.boards.piles import pile_of
from pauchok.engine.formats.boards.text import FORMS, sort_lines
from pauchok.engine.formats.boards.written import WrittenBoard, checked_table
from pauchok.engine.formats.game_columns import NamedGame, printed_heading
from pauchok.engine.formats.json_values import json_start, json_values, keyed
from pauchok.engine.formats.layouts import SOLVITAIRE_COLUMNS, read_layout
from pauchok.engine.formats.sources import Source, on_line, reading_line
from pauchok.engine.game.catalogue import VARIANTS, built_in
from pauchok.engine.game.position import Position, has_unknown_cards
from pauchok.engine.game.variants import Game, GameChoice
from pauchok.engine.textfiles import RUSSIAN_CODE_PAGE

__all__ = ["parse_board", "read_board"]

_TALON = re.compile(r"^Talon:", re.MULTILINE)


def _from_text(source: Source, game: Game) -> WrittenBoard:
    found = sort_lines(source, source.lines)
    board = found.board
    variant = game.variant
    filled = [line for line in found.table if line.text]
    labelled = any(columns.is_column(" ".join(line.text.split())) for line in filled[:1])
    if spaced := columns.with_blanks_as_columns(found.table, variant):
        board.columns = columns.read_columns(spaced)
        source.summary = "Read the board with each blank line as an empty column."
    elif filled and not labelled and (cells := rows.find_rows(filled, variant)):
        board.columns = rows.read_rows(cells, variant)
        checked_table(board, game)  # a wrong card says more than a wrong shape
        rows.settle_face_down(source, board, variant)
        source.summary = "Read the board in rows, as on screen."
    else:
        board.columns = columns.read_columns(filled)
    return board


def _settle_pysol_opening(source: Source, board: WrittenBoard, game: Game, named: bool) -> None:
    """PySolFC's generator writes all of Klondike's family alike, and does not name the game."""
    shape = [(len(column), sum(card.face_down for card in column)) for column in board.columns]
    klondike = VARIANTS["klondike"]
    opening = list(zip(klondike.heights, klondike.face_down_counts, strict=True))
    if shape != opening or len(board.stock) != klondike.stock or not _TALON.search(source.text):
        return
    if not named:
        source.warn(f"it is taken as {game.variant.title}. For Klondike, add --variant klondike.")
    elif game.variant.has_waste and not game.variant.face_down:
        board.columns = [[c._replace(face_down=False) for c in pile] for pile in board.columns]
        source.warn(f"{game.variant.title} has no face-down cards, so those in <> are face up.")


def _game_of(choice: Game | GameChoice, named: NamedGame) -> Game:
    return choice if isinstance(choice, Game) else named.overridden_by(choice).one_game()


def _named_in_heading(source: Source) -> NamedGame:
    """Above a typed board, a comment that names no game of ours is only a comment."""
    heading = printed_heading(source.text.lstrip().partition("\n")[0].rstrip())
    return heading[0] if heading and built_in(heading[0].variant) else NamedGame()


def _from_json(
    source: Source, start: int, choice: Game | GameChoice
) -> tuple[WrittenBoard, NamedGame]:
    source.skip_titles(start, lambda _: False)
    values = list(json_values(source, start))
    records = [keyed(value.checked()) for value in values]
    if len(records) > 1 and records[0]:
        raise on_line(values[1].line, "a second board starts here. Keep one, or use --deals-from.")
    if not records or not records[0]:
        raise on_line(start, f"this is no board. {FORMS}")
    line = values[0].line
    with reading_line(line):
        layout = read_layout(records[0])
        piles = [pile_of(column, line) for column in layout.columns]
        board = WrittenBoard(piles, pile_of(layout.stock, line), pile_of(layout.foundations, line))
        board.waste, board.pass_number = pile_of(layout.waste, line), layout.pass_number
        variant = _game_of(choice, layout.game).variant
    if layout.face_down is not None:
        board.turn_down(layout.face_down)
    elif board.is_laid_out_as_opening(variant):
        board.turn_down(variant.face_down_counts)
        if variant.face_down:
            source.warn("it marks no face-down cards, so they are those of the game's opening.")
    if SOLVITAIRE_COLUMNS in records[0]:
        source.summary = "Read Solvitaire's board, whose stock is dealt from its last card."
    return board, layout.game


def _read(source: Source, choice: Game | GameChoice, unseen: bool) -> Position:
    with source:
        if (start := json_start(source)) is not None:
            board, named = _from_json(source, start, choice)
        else:
            named = _named_in_heading(source)
            board = _from_text(source, _game_of(choice, named))
        if not named.suits and board.suits > 2:
            named = named._replace(suits=4)
        game = _game_of(choice, named)
        is_named = isinstance(choice, Game) or bool(choice.variants or named.variant)
        _settle_pysol_opening(source, board, game, is_named)
        table = checked_table(board, game)
        if not unseen and has_unknown_cards(table):
            raise InputError("this needs every card named, with no ??. For advice, use `hint`.")
    return Position(game, table)


def parse_board(
    text: str, game: Game | GameChoice, name: str = "board", unseen: bool = False
) -> Position:
    """`unseen` allows `??`; such a position can be shown and advised on, but not played.

    Where a choice leaves the game open, the board may name it, or show four suits.
    """
    return _read(Source(name, text), game, unseen)


def read_board(
    path: str | Path, game: Game | GameChoice, unseen: bool = False, encoding: str | None = None
) -> Position:
    if isinstance(game, GameChoice):
        game.one_game()  # a wrong name is not the file's fault
    # Cards are in no language for chardet to know, and only Russian ones need a code page.
    return _read(Source.open(path, encoding, code_pages=RUSSIAN_CODE_PAGE), game, unseen)
