"""The report's figures that set games side by side."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure

from pauchok.reports.language import gettext, number
from pauchok.reports.plots import style
from pauchok.reports.plots.sheet import LINE, TEXT_SIZE, WIDTH, Look, Sheet
from pauchok.reports.wording import signed, whole_percent

Heading = tuple[str, ...]  # a game's title, in parts that each start a line
Item = TypeVar("Item")

_GAMES_ACROSS = 4
_BARS_ACROSS = 20
_TALLEST_BAR = 100
_WIDEST_BAR = 40
_CELL = 15
_STACKED_BAR = 18
_WIDE_ENOUGH_FOR_A_NUMBER = 0.06
_BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 1}
_GAIN, _LOSS, _UNCLEAR = "#56B4E9", "#E69F00", "#f2f2f2"


class KeyEntry(NamedTuple):
    label: str
    look: Look


class Cell(NamedTuple):
    gain: float
    clear: bool


def _in_rows(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    return [items[start : start + most] for start in range(0, len(items), most)]


def _bar_label(share: float) -> str:
    if 0 < share < 0.005:
        return "<1"
    return ">99" if 0.995 <= share < 1 else number(100 * share)


def _draw_bars(sheet: Sheet, left: float, step: float, bars: Mapping[KeyEntry, float]) -> None:
    """They stand on `sheet.top`."""
    width = min((step - 6) / max(len(bars), 1), _WIDEST_BAR)
    size = min(TEXT_SIZE, 0.7 * width)  # so that neighbours' numbers stay apart
    start = left + (step - width * len(bars)) / 2
    for place, (entry, share) in enumerate(bars.items()):
        x, top = start + place * width, sheet.top - _TALLEST_BAR * share
        sheet.box(x + 0.5, top, width - 1, sheet.top - top, entry.look)
        sheet.text(x + width / 2, top - LINE / 2, _bar_label(share), size=size)
    sheet.box(start, sheet.top, width * len(bars), 0.8, Look(style.MUTED))


@style.styled()
def plot_overview(
    key: Sequence[KeyEntry], games: Sequence[tuple[Heading, Mapping[KeyEntry, float]]]
) -> Figure:
    sheet = Sheet()
    sheet.write(gettext("Deals won, out of a hundred"), weight="bold")
    sheet.key(key)
    rows = math.ceil(len(games) / min(_GAMES_ACROSS, max(_BARS_ACROSS // len(key), 1)))
    across = math.ceil(len(games) / rows)
    step = WIDTH / across
    for row in _in_rows(games, across):
        sheet.top += _TALLEST_BAR + LINE + 4
        for place, (_, bars) in enumerate(row):
            _draw_bars(sheet, place * step, step, bars)
        sheet.top += 3
        sheet.write_across([heading for heading, _ in row], step)
    return sheet.finished()


@style.styled()
def plot_card(title: str, bars: Mapping[KeyEntry, float]) -> Figure:
    sheet, room_for_number = Sheet(), 50
    sheet.write(title, weight="bold")
    for entry, share in bars.items():
        sheet.top += 3
        sheet.write(entry.label)
        length = (WIDTH - room_for_number) * share
        sheet.box(1, sheet.top, WIDTH - room_for_number, LINE - 3, Look(_UNCLEAR))
        sheet.box(1, sheet.top, length, LINE - 3, entry.look)
        sheet.text(WIDTH - 1, sheet.top + LINE / 2 - 1, whole_percent(share), "right")
        sheet.top += LINE - 2
    return sheet.finished()


@style.styled()
def plot_kinds(
    key: Sequence[KeyEntry], games: Sequence[tuple[str, Mapping[KeyEntry, float]]]
) -> Figure:
    sheet = Sheet()
    sheet.write(gettext("Deals of each kind, out of a hundred"), weight="bold")
    sheet.key(key)
    for title, shares in games:
        sheet.top += 6
        sheet.write(title)
        left = 0.0
        for entry, share in shares.items():
            sheet.box(left, sheet.top, WIDTH * share, _STACKED_BAR, entry.look)
            if share >= _WIDE_ENOUGH_FOR_A_NUMBER:
                middle = left + WIDTH * share / 2, sheet.top + _STACKED_BAR / 2
                sheet.text(*middle, number(100 * share), bbox=_BACKING)
            left += WIDTH * share
        sheet.top += _STACKED_BAR
    return sheet.finished()


def _tint(colour: str, strength: float) -> str:
    red, green, blue = (1 - (1 - part) * (0.25 + 0.75 * strength) for part in to_rgb(colour))
    return to_hex((red, green, blue))


def _draw_cell(sheet: Sheet, largest: float, left: float, step: float, cell: Cell) -> None:
    text = signed(100 * cell.gain, 0) if abs(cell.gain) > 0.005 else "0"
    colour = _tint(_GAIN if cell.gain > 0 else _LOSS, min(abs(cell.gain) / largest, 1))
    sheet.box(left + 1, sheet.top, step - 2, _CELL, Look(colour if cell.clear else _UNCLEAR))
    middle = left + step / 2, sheet.top + _CELL / 2
    if cell.clear:
        sheet.text(*middle, text, weight="bold")
    else:
        sheet.text(*middle, f"({text})", color=style.MUTED)


def _draw_grid(
    sheet: Sheet,
    labels: Sequence[str],
    games: Sequence[tuple[Heading, Mapping[str, Item]]],
    draw: Callable[[float, float, Item], None],
    height: float,
) -> None:
    """A row for each label, and a column for each game. `draw` gets a cell's left and width."""
    step = WIDTH / min(len(games), _GAMES_ACROSS)
    for block in _in_rows(games, _GAMES_ACROSS):
        sheet.top += 6
        sheet.write_across([heading for heading, _ in block], step)
        sheet.box(0, sheet.top + 1, WIDTH, 0.8, Look(style.MUTED))
        for label in labels:
            row = {place: own[label] for place, (_, own) in enumerate(block) if label in own}
            if row:
                sheet.top += 4
                sheet.write(label)
                for place, cell in row.items():
                    draw(place * step, step, cell)
                sheet.top += height


@style.styled()
def plot_gains(
    title: str, labels: Sequence[str], games: Sequence[tuple[Heading, Mapping[str, Cell]]]
) -> Figure:
    sheet = Sheet()
    largest = max(0.01, *(abs(cell.gain) for _, cells in games for cell in cells.values()))
    sheet.write(title, weight="bold")
    _draw_grid(sheet, labels, games, functools.partial(_draw_cell, sheet, largest), _CELL)
    return sheet.finished()


@style.styled()
def plot_pairs(
    title: str,
    key: Sequence[KeyEntry],
    labels: Sequence[str],
    games: Sequence[tuple[Heading, Mapping[str, Sequence[float]]]],
) -> Figure:
    """Each cell has a small bar for each entry of the key."""
    sheet, room_for_number, bar = Sheet(), 26, LINE - 2
    largest = max(0.01, *(max(shares) for _, cells in games for shares in cells.values()))

    def draw(left: float, width: float, shares: Sequence[float]) -> None:
        for place, (entry, share) in enumerate(zip(key, shares, strict=True)):
            top, length = sheet.top + place * bar, (width - room_for_number) * share / largest
            sheet.box(left + 1, top + 1, length, bar - 2, entry.look)
            sheet.text(left + length + 3, top + bar / 2, _bar_label(share), "left")

    sheet.write(title, weight="bold")
    sheet.key(key)
    _draw_grid(sheet, labels, games, draw, bar * len(key))
    return sheet.finished()
