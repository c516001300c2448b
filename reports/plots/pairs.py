"""Paired differences: the forest plot and the head-to-head matrix."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pauchok.engine.errors import InputError
from pauchok.engine.running.frames import records, require_columns
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.storage.tables import NO_LEGEND, Legend
from pauchok.engine.studies.compare.pairs import COMPARISON_COLUMNS
from pauchok.reports.language import gettext, number
from pauchok.reports.plots import style
from pauchok.reports.text import panels
from pauchok.reports.wording import points

MOST_PAIRS = 200
_CELL = 0.62


class ForestRow(NamedTuple):
    label: str
    estimate: Estimate
    clear: bool
    deals: int
    colour: str = style.INK


def _draw_gaps(axes: Axes, gaps: Sequence[ForestRow]) -> None:
    axes.axvline(0, color=style.MUTED, linewidth=0.9)
    for place, (_, gap, clear, _, colour) in enumerate(gaps):
        axes.plot([100 * gap.low, 100 * gap.high], [place, place], color=colour, linewidth=1.8)
        axes.plot(
            100 * gap.value, place, "o", color=colour, markerfacecolor=colour if clear else "white"
        )
        axes.annotate(
            points(gap.value),
            (1, place),
            (6, 0),
            ("axes fraction", "data"),
            "offset points",
            va="center",
            size=9,
        )


@style.styled()
def plot_forest(forest: Mapping[str, Sequence[ForestRow]], axis_label: str) -> Figure:
    counts = {gap.deals for gaps in forest.values() for gap in gaps}
    labels = [
        [style.with_count(gap.label, gap.deals, counts) for gap in gaps] for gaps in forest.values()
    ]
    figure, all_axes = style.stacked_panels(list(map(style.rows_needed, labels)))
    for axes, (title, gaps), names in zip(all_axes, forest.items(), labels, strict=True):
        _draw_gaps(axes, gaps)
        style.label_rows(axes, names, title)
    all_axes[-1].xaxis.set_major_formatter(style.tick_text)
    key = gettext("Lines are 95% intervals; a hollow dot is no clear difference.")
    figure.supxlabel(f"{axis_label}\n{key}\n{style.deal_count(counts)}", size=9.5)
    return figure


def draw_differences(comparison: pd.DataFrame, legend: Legend) -> Figure:
    forest = {
        title: [
            ForestRow(
                "\n− ".join(style.short_label(pair[side]) for side in ("first", "second")),
                Estimate(pair["difference"], pair["ci_low"], pair["ci_high"]),
                pair["better"] is not None,
                pair["games"],
            )
            for pair in records(rows)
        ]
        for title, rows in panels(comparison[:MOST_PAIRS], legend).items()
    }
    label = gettext("Difference in win rate, in points")
    if len(comparison) > MOST_PAIRS:
        cut = gettext("(pairs: {shown} of {all})", shown=MOST_PAIRS, all=number(len(comparison)))
        label = f"{label} {cut}"
    return plot_forest(forest, label)


def _draw_matrix(axes: Axes, pairs: pd.DataFrame, players: list[str], strongest: float) -> None:
    gaps = np.full((len(players), len(players)), np.nan)
    for pair in records(pairs):
        first, second = players.index(pair["first"]), players.index(pair["second"])
        for row, column, gap in (
            (first, second, pair["difference"]),
            (second, first, -pair["difference"] or 0.0),
        ):
            gaps[row, column] = gap
            text = points(gap) if pair["better"] else f"({points(gap)})"
            axes.text(
                column,
                row,
                text,
                ha="center",
                va="center",
                size=8.5,
                color="white" if abs(gap) > 0.7 * strongest else style.INK,
            )
    axes.imshow(
        gaps,
        # Blue against red, which any common colour blindness tells apart. Grey is no pair.
        cmap=mpl.colormaps["RdBu"].with_extremes(bad=style.FAINT),
        vmin=-1.15 * strongest,
        vmax=1.15 * strongest,
        aspect="auto",
    )
    numbers = range(len(players))
    axes.set_yticks(
        numbers,
        [f"{style.short_label(name)}  [{n + 1}]" for n, name in enumerate(players)],
        parse_math=False,
    )
    axes.set_xticks(numbers, [f"[{n + 1}]" for n in numbers])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


@style.styled()
def draw_head_to_head(comparison: pd.DataFrame, legend: Legend) -> Figure:
    games = list(panels(comparison, legend).items())
    players = [list(dict.fromkeys([*rows["first"], *rows["second"]])) for _, rows in games]
    strongest = max(comparison["difference"].abs().max(), 0.01)
    labels = [list(map(style.short_label, names)) for names in players]
    heights = [max(0.36 * len(own), style.ROW_HEIGHT * style.rows_needed(own)) for own in labels]
    width = max(style.WIDTH, _CELL * max(map(len, players)) + 3)
    figure = style.new_figure(sum(heights) + 0.6 * len(games) + 0.76, width)
    all_axes = figure.subplots(len(games), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (title, rows), names in zip(all_axes, games, players, strict=True):
        _draw_matrix(axes, rows, names, strongest)
        axes.set_title(title, parse_math=False)
    label = gettext("The row's win rate minus the column's, in points.")
    key = gettext("Brackets mean no clear difference.")
    count = style.deal_count(comparison["games"].tolist())
    figure.supxlabel(f"{label}\n{key}\n{count}", size=9.5)
    return figure


def _require_pairs(comparison: pd.DataFrame) -> None:
    require_columns(comparison, COMPARISON_COLUMNS, "pauchok.compare")
    if comparison.empty:
        raise InputError("there are no rows to plot. Give the frame that pauchok.compare returns.")


def plot_differences(comparison: pd.DataFrame) -> Figure:
    """A forest plot of what `compare` returns."""
    _require_pairs(comparison)
    return draw_differences(comparison, NO_LEGEND)


def plot_head_to_head(comparison: pd.DataFrame) -> Figure:
    """A matrix of each player's lead over each other, from what `compare` returns."""
    _require_pairs(comparison)
    return draw_head_to_head(comparison, NO_LEGEND)
