"""A board drawn as on screen: each line holds every column's next card."""

import itertools
import operator
import re
from collections.abc import Sequence

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.boards.piles import DASHES, read_pile
from pauchok.engine.formats.boards.written import Pile, WrittenBoard
from pauchok.engine.formats.sources import Line, Source, is_blank, reading_line
from pauchok.engine.formats.tables import split_cells, ways_to_split
from pauchok.engine.game.variants import Variant

Grid = list[list[str]]  # a row of cells for each line; a blank cell is ""

_WORD = re.compile(r"\[ \]|\S+(?: [♣♠♥♦♧♤♡♢](?!\w))?")
_HEADING = re.compile(r"(?:column|col|pile|столбец|c)? ?([0-9]{1,2})", re.IGNORECASE)
_CORNER = re.compile(r"^[\s|]*(rows?|ряд|№)(?!\w)", re.IGNORECASE)  # above the rows' numbers
_ROW_NUMBER = re.compile(r"([\s|]*)((?:row ?|r)?([0-9]{1,2})[:.)]?)(?![^\s,;|])", re.IGNORECASE)
BLANK_CELLS = ("", "-", "–", *DASHES, ".", "..", "_", "__")
_HOW_TO_TELL = "Head rows with a line 1 2 3 …, or start each column's line with 1:, 2: and so on."


def is_row_header(text: str) -> bool:
    numbers = [int(number) for number in _HEADING.findall(text)]
    only_numbers = is_blank(_HEADING.sub("", _CORNER.sub("", text)))
    return only_numbers and len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1))


def _blanked(line: Line, start: int, end: int) -> Line:
    return line._replace(text=line.text[:start] + " " * (end - start) + line.text[end:])


def _without_row_numbers(header: Line, rows: Sequence[Line]) -> list[Line]:
    """Spaces take the numbers' place, so the cards stay under their columns."""
    lines = [
        _blanked(header, *corner.span(1)) if (corner := _CORNER.match(header.text)) else header
    ]
    for count, row in enumerate(rows, 1):
        number = _ROW_NUMBER.match(row.text)
        if not number or int(number[3]) != count:
            return [header, *rows]
        lines.append(_blanked(row, *number.span(2)))
    return lines


def _mark_dashes_unseen(grid: Grid) -> None:
    """Dashes from a column's top down to a card are face-down cards. Elsewhere they are blanks."""
    for index, column in enumerate(itertools.zip_longest(*grid, fillvalue="")):
        depth = len(list(itertools.takewhile(DASHES.__contains__, column)))
        if depth < len(column) and column[depth] not in BLANK_CELLS:
            for row in grid[:depth]:
                row[index] = "??"


def _delimited_grid(lines: Sequence[Line], delimiter: str, columns: int) -> Grid:
    grid = [[cell.strip() for cell in split_cells(line.text, delimiter)] for line in lines]
    if delimiter == "|" and len(grid[0]) > columns and all(row[:1] == [""] for row in grid):
        grid = [row[1:] for row in grid]  # the left side of a box
    margin = min(min(_filled(row), default=columns) for row in grid)
    overhang = max(max(_filled(row), default=0) for row in grid) + 1 - columns
    return [row[max(0, min(margin, overhang)) :] for row in grid]


def _places(first: str, columns: int) -> list[tuple[int, int]]:
    """Where each column lies on the line. One that is empty is found from the others' spacing."""
    spans = [word.span() for word in _WORD.finditer(first)]
    if not 1 < len(spans) < columns:
        return spans
    for edges in zip(*spans, strict=True):  # the words' left edges, then their right ones
        pitch = min(right - left for left, right in itertools.pairwise(edges))
        evenly_spaced = all((edge - edges[0]) % pitch == 0 for edge in edges)
        if evenly_spaced and edges[-1] - edges[0] == pitch * (columns - 1):
            start, end = spans[0]
            return [(start + pitch * column, end + pitch * column) for column in range(columns)]
    return spans


def _aligned_row(text: str, places: list[tuple[int, int]]) -> list[str] | None:
    words = list(_WORD.finditer(text))
    packed_left = text.rstrip() == " ".join(text.split())
    if packed_left or len(words) > len(places):
        return [word[0] for word in words]
    cells = [""] * len(places)
    for word in words:
        left, right = word.span()
        under = [n for n, (start, end) in enumerate(places) if left < end and start < right]
        if len(under) != 1 or cells[under[0]]:
            return None
        cells[under[0]] = word[0]
    return cells


def _filled(row: list[str]) -> list[int]:
    return [column for column, cell in enumerate(row) if cell not in BLANK_CELLS]


def _has_gap(grid: Grid) -> bool:
    """Is any card to the right of a blank cell? A column's line never has one."""
    return any(_filled(row) != list(range(len(_filled(row)))) for row in grid)


def _first_hole(grid: Grid) -> int | None:
    """The first row that has a card with none above it."""
    pairs = enumerate(itertools.pairwise(map(_filled, grid)), 1)
    return next((row for row, (above, below) in pairs if not set(below) <= set(above)), None)


def opening_rows(variant: Variant) -> list[int]:
    """The cards in each row of the opening."""
    return [sum(height > row for height in variant.heights) for row in range(max(variant.heights))]


def _could_be_either(grid: Grid, delimited: bool, variant: Variant) -> bool:
    """For lines with no gap: read as columns they give one board, and read as rows another."""
    lengths = tuple(len(_filled(row)) for row in grid)
    if len(grid) != variant.columns or delimited:
        return True
    marked = [sum("<" in cell for cell in row) for row in grid]
    marks_suit_columns = all(map(operator.le, marked, variant.face_down_counts))
    opens_face_up = lengths == variant.heights and not variant.face_down
    if opens_face_up or (any(marked) and marks_suit_columns):
        return False
    return list(lengths) == opening_rows(variant)


def _is_in_rows(lines: Sequence[Line], grid: Grid, delimited: bool, variant: Variant) -> bool:
    columns = variant.columns
    one_card_a_cell = all(len(_WORD.findall(cell)) <= 1 for row in grid for cell in row)
    if not one_card_a_cell or any(column >= columns for row in grid for column in _filled(row)):
        return False
    full_width = len(_filled(grid[0])) == columns
    if _has_gap(grid):
        in_rows = full_width or _first_hole(grid) is None
        if in_rows and not delimited and len(grid[0]) < columns:
            raise lines[0].error(f"this does not show all {columns} columns. {_HOW_TO_TELL}")
        return in_rows
    if _first_hole(grid) is not None or len(grid[0]) < columns:
        return False
    heights = tuple(sum(column in _filled(row) for row in grid) for column in range(columns))
    padded = delimited or "  " in lines[0].text.strip()
    if len(grid) != columns and (padded or heights == variant.heights):
        return True
    if full_width and _could_be_either(grid, delimited, variant):
        raise lines[0].error(f"these lines could be rows or columns. {_HOW_TO_TELL}")
    return False


def find_rows(lines: Sequence[Line], variant: Variant) -> list[tuple[Line, list[str]]] | None:
    """Each line with its cells, or None if the lines are not rows."""
    headed = is_row_header(lines[0].text)
    if headed:
        lines = _without_row_numbers(lines[0], lines[1:])
    delimiter = next((sign for sign, _ in ways_to_split(lines[0].text) if sign.strip(" ")), None)
    if delimiter:
        grid = _delimited_grid(lines, delimiter, variant.columns)
    else:
        places = _places(lines[0].text, variant.columns)
        rows = [_aligned_row(line.text, places) for line in lines]
        grid = [row for row in rows if row is not None]
        if len(grid) < len(rows):
            ragged = len(lines) != variant.columns or lines[-1].text.startswith("    ")
            if headed or (ragged and len(places) == variant.columns):
                raise lines[rows.index(None)].error(
                    "a card is not under any one column. Align it, or put tabs between the cells."
                )
            return None
    _mark_dashes_unseen(grid[headed:])
    if not headed and not _is_in_rows(lines, grid, bool(delimiter), variant):
        return None
    return list(zip(lines, grid, strict=True))[headed:]


def read_rows(rows: Sequence[tuple[Line, list[str]]], variant: Variant) -> list[Pile]:
    width = max([variant.columns, *(column + 1 for _, cells in rows for column in _filled(cells))])
    columns: list[Pile] = [[] for _ in range(width)]
    for level, (line, cells) in enumerate(rows):
        for index in _filled(cells):
            with reading_line(line.number):
                if len(columns[index]) != level:
                    raise InputError(
                        f"{quote(cells[index])} has a blank above it in column {index + 1}. "
                        "Check that each card is under its own column."
                    )
                columns[index] += read_pile(cells[index], line.number)
    return columns


def _breaks(column: Pile) -> int:
    ranks = [written.card.rank for written in column if written.card]
    return sum(lower != upper + 1 for lower, upper in itertools.pairwise(ranks))


def settle_face_down(source: Source, board: WrittenBoard, variant: Variant) -> None:
    """Decide which cards are face down, where the rows mark none."""
    cards = [card for column in board.columns for card in column]
    if not variant.face_down or any(card.face_down or not card.card for card in cards):
        return
    if board.is_laid_out_as_opening(variant):
        board.turn_down(variant.face_down_counts)
        source.warn(
            f"the rows mark no face-down cards, so they are those of {variant.title}'s opening."
        )
        return
    # A face-up card lies out of sequence only where it was dealt.
    deals = 0 if variant.has_waste else -((len(board.stock) - variant.stock) // variant.columns)
    dealt_face_up = max(map(operator.sub, variant.heights, variant.face_down_counts))
    if any(_breaks(column) >= deals + dealt_face_up for column in board.columns):
        raise InputError(
            f"the rows do not show which cards are face down, and are not {variant.title}'s "
            "opening. Write a face-down card as <9H>, or as ?? if you have not seen it."
        )
    source.warn("the rows mark no face-down cards, so all are face up. Write <9H> for one.")
