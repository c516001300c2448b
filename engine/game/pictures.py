"""A table as a small SVG picture, which is what a notebook shows for a position."""

from collections.abc import Sequence

from pauchok.engine.game.cards import RANK_LETTERS, UNSEEN, face_of, is_face_down, rank_of, suit_of
from pauchok.engine.game.notation import SUIT_SIGNS

_WIDTH = 42
_HEIGHT = 56
_GAP = 8
_STEP_FACE_UP = 19
_STEP_FACE_DOWN = 7
_COLUMNS_TOP = _HEIGHT + 4 * _GAP
_BACK = "#4a6fa5"
_SUIT_COLOURS = ("#1a1a1a", "#1a1a1a", "#c62828", "#c62828")


def _left(column: int) -> int:
    return _GAP + column * (_WIDTH + _GAP)


def _text(x: float, y: int, text: object, colour: str) -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}" text-anchor="middle">{text}</text>'


def _box(x: int, y: int, fill: str, edge: str = "#24382c") -> str:
    size = f'width="{_WIDTH}" height="{_HEIGHT}"'
    return f'<rect x="{x}" y="{y}" {size} rx="4" fill="{fill}" stroke="{edge}"/>'


def _card(x: int, y: int, card: int) -> str:
    if is_face_down(card) or face_of(card) == UNSEEN:
        return _box(x, y, _BACK)
    name = RANK_LETTERS[rank_of(card) - 1].replace("T", "10") + SUIT_SIGNS[suit_of(card)]
    return _box(x, y, "white") + _text(x + _WIDTH / 2, y + 15, name, _SUIT_COLOURS[suit_of(card)])


def table_svg(
    columns: Sequence[Sequence[int]],
    stock_size: int,
    foundations: Sequence[int],
    waste: Sequence[int] | None = None,
) -> str:
    """The stock, any waste and the foundations, above the columns, numbered as in a move's text."""
    first = 1 if waste is None else 3
    shapes = [_card(_left(first + place), _GAP, top) for place, top in enumerate(foundations)]
    if waste is not None:
        shapes.append(_card(_left(1), _GAP, waste[-1]) if waste else _box(_left(1), _GAP, "none"))
    shapes.append(_box(_left(0), _GAP, _BACK if stock_size else "none"))
    shapes.append(_text(_left(0) + _WIDTH / 2, _GAP + _HEIGHT // 2 + 5, stock_size, "white"))
    lowest = _COLUMNS_TOP
    for column, cards in enumerate(columns):
        x, y = _left(column), _COLUMNS_TOP
        shapes += [_text(x + _WIDTH / 2, y - 5, column + 1, "white"), _box(x, y, "none")]
        for card in cards:
            shapes.append(_card(x, y, card))
            lowest = max(lowest, y)
            y += _STEP_FACE_DOWN if is_face_down(card) else _STEP_FACE_UP
    width = _left(max(len(columns), first + len(foundations)))
    size = f'width="{width}" height="{lowest + _HEIGHT + _GAP}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">'
        f'<rect {size} rx="6" fill="#35654d"/>{"".join(shapes)}</svg>'
    )
