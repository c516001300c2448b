"""Colours and habits that all figures share.

The colours are Okabe and Ito's, which readers with any common colour blindness can tell apart.
Each stands for one kind of play in every figure, and no figure relies on colour alone.
"""

import contextlib
import io
import re
import textwrap
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from pauchok.engine.game.terms import UNDO
from pauchok.engine.writing import replacing
from pauchok.reports.language import current, gettext, ngettext, number
from pauchok.reports.plots.fonts import AnyScriptFigure

INK, MUTED, FAINT = "#222222", "#666666", "#dddddd"
PLAYER_COLOURS = {
    "random": "#999999",
    "casual": "#882255",
    "greedy": "#E69F00",
    "planner": "#56B4E9",
    "expert": "#0072B2",
}
OWN_PLAYER, WITH_UNDO, ALL_KNOWN, IMPOSSIBLE = "#D55E00", "#CC79A7", "#009E73", "#000000"

WIDTH = 5.6  # inches: any wider, and the text is too small on a phone
ROW_HEIGHT = 0.25
_LABEL_LENGTH = 28
_LONGEST_WORD = 36
_TITLE_LENGTH = 52
_NOTE_LETTERS = 11  # in an inch
_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "text.parse_math": False,  # users' names stay text
    "text.usetex": False,
    "text.color": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.axisbelow": True,
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "grid.color": FAINT,
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text, which can be read aloud, searched and edited
    "svg.hashsalt": "pauchok",
}


@contextlib.contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(_STYLE):
        yield


def player_colour(kind: str, mode: str = "") -> str:
    return WITH_UNDO if mode == UNDO else PLAYER_COLOURS.get(kind, OWN_PLAYER)


def short_label(text: str, length: int = _LABEL_LENGTH) -> str:
    """In short lines, with nothing left out. A line ends at a space or before an option."""
    lines = [""]
    for piece in re.split(r"(?<= )|(?=:\S)", text):
        if lines[-1] and len(lines[-1] + piece.rstrip()) > length:
            lines.append("")
        lines[-1] += piece
    return "\n".join(part for line in lines for part in textwrap.wrap(line, _LONGEST_WORD))


def deal_count(counts: Collection[int]) -> str:
    """For a caption: the deals behind each of a figure's estimates."""
    fewest, most = min(counts), max(counts)
    if fewest == most:
        return ngettext(
            "Each estimate is from {count} deal.", "Each estimate is from {count} deals.", most
        )
    return gettext(
        "Deals for each estimate: {fewest} to {most}.", fewest=number(fewest), most=number(most)
    )


def with_count(label: str, count: int, counts: Collection[int]) -> str:
    """A row says its own count of deals where the rows' counts differ."""
    return label if min(counts) == max(counts) else f"{label}\nn = {number(count)}"


def set_title(figure: Figure, title: str) -> None:
    """An experiment's own title, for which the figure grows."""
    if lines := textwrap.wrap(title, _TITLE_LENGTH):
        figure.set_figheight(figure.get_figheight() + ROW_HEIGHT * len(lines))
        figure.suptitle("\n".join(lines), size=11, weight="bold", parse_math=False)


def tick_text(value: float, _: object) -> str:
    return f"{value:g}".replace("-", "−").translate(current().number_signs)


def new_figure(height: float, width: float = WIDTH) -> Figure:
    dpi = min(150, 30_000 / max(height, width))
    return AnyScriptFigure((width, height), dpi=dpi, layout="constrained")


def stacked_panels(rows: list[float]) -> tuple[Figure, list[Axes]]:
    """Panels over one x axis, each as tall as its rows need."""
    heights = [ROW_HEIGHT * (count + 0.2) for count in rows]
    figure = new_figure(sum(heights) + 0.36 * len(rows) + 0.76)
    panels = figure.subplots(len(rows), sharex=True, squeeze=False, height_ratios=heights)
    return figure, list(panels[:, 0])


def label_rows(axes: Axes, labels: list[str], title: str) -> None:
    axes.set_yticks(range(len(labels)), labels, parse_math=False, linespacing=0.95)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    axes.set_title(title)


def rows_needed(labels: list[str]) -> float:
    lines = max((label.count("\n") + 1 for label in labels), default=1)
    return len(labels) * max(1, 0.2 + 0.63 * lines)


def _add_note(figure: Figure, note: str) -> Bbox:
    """Under all that is drawn. Returns the area to save, in inches."""
    width, height = figure.get_size_inches()
    lines = textwrap.wrap(note, int(width * _NOTE_LETTERS))
    figure.text(0.004, -0.04 / height, "\n".join(lines), va="top", color=MUTED, in_layout=False)
    return Bbox([[0, -0.04 - 0.18 * len(lines)], [width, height]])


def figure_files(figure: Figure, forms: Iterable[str], note: str = "") -> dict[str, bytes]:
    files = {}
    with styled():
        area = _add_note(figure, note) if note else None
        for form in forms:
            file, metadata = io.BytesIO(), {"Date": None} if form == "svg" else None
            figure.savefig(file, format=form, bbox_inches=area, metadata=metadata)
            files[form] = file.getvalue()
    return files


def save_figure(figure: Figure, path: Path, note: str = "") -> None:
    (data,) = figure_files(figure, [path.suffix[1:].lower()], note).values()
    with replacing(path) as file:
        file.write(data)
