"""Win rates and winnable shares, a panel for each game."""

from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pauchok.engine.errors import InputError
from pauchok.engine.game.terms import UNDO
from pauchok.engine.running.frames import (
    CEILING_COLUMNS,
    SUMMARY_COLUMNS,
    records,
    require_columns,
    summary,
)
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.storage.tables import NO_LEGEND, Legend
from pauchok.reports.language import gettext, number
from pauchok.reports.plots import style
from pauchok.reports.text import panels
from pauchok.reports.wording import percent, player_label

MOST_BARS = 240


class Bar(NamedTuple):
    label: str
    share: Estimate
    deals: int
    colour: str
    hatch: str = ""  # marks play that has seen hidden cards


def _rate_bar(row: dict[str, Any], legend: Legend) -> Bar:
    name, mode = row["player"], row["mode"]
    kind = legend.players[name].kind if name in legend.players else name
    share = Estimate(row["win_rate"], row["ci_low"], row["ci_high"])
    hatch = "//" if mode == UNDO else ""
    return Bar(
        player_label(name, mode), share, row["games"], style.player_colour(kind, mode), hatch
    )


def _bars(rates: pd.DataFrame, ceilings: pd.DataFrame, legend: Legend) -> dict[str, list[Bar]]:
    """By their panel's title."""
    bars = {
        title: [_rate_bar(row, legend) for row in records(rows)]
        for title, rows in panels(rates[:MOST_BARS], legend).items()
    }
    for title, rows in panels(ceilings, legend).items():
        for row in records(rows):
            share = Estimate(row["share"], row["ci_low"], row["ci_high"])
            bar = Bar(
                gettext("winnable, all cards known"), share, row["deals"], style.ALL_KNOWN, "//"
            )
            bars.setdefault(title, []).append(bar)
    return bars


def _draw(axes: Axes, bars: list[Bar]) -> None:
    for place, (_, share, _, colour, hatch) in enumerate(bars):
        axes.barh(
            place,
            100 * share.value,
            0.72,
            color=colour,
            hatch=hatch,
            edgecolor="white",
            linewidth=0,
        )
        axes.plot(
            [100 * share.low, 100 * share.high],
            [place, place],
            "|-",
            color=style.INK,
            linewidth=1.1,
            markersize=5,
        )
        axes.annotate(
            percent(share.value),
            (100 * share.high, place),
            (4, 0),
            textcoords="offset points",
            va="center",
            size=9,
        )
    axes.set_xlim(0, 116)
    axes.set_xticks(range(0, 101, 20))


@style.styled()
def plot_ladder(rates: pd.DataFrame, ceilings: pd.DataFrame, legend: Legend = NO_LEGEND) -> Figure:
    bars = _bars(rates, ceilings, legend)
    if not bars:
        raise InputError("there are no rows to plot. Give the frame that pauchok.run returns.")
    counts = {bar.deals for own in bars.values() for bar in own}
    labels = [
        [style.with_count(style.short_label(bar.label), bar.deals, counts) for bar in own]
        for own in bars.values()
    ]
    figure, all_axes = style.stacked_panels(list(map(style.rows_needed, labels)))
    for axes, (title, own), names in zip(all_axes, bars.items(), labels, strict=True):
        _draw(axes, own)
        style.label_rows(axes, names, title)
    if len(rates):
        label = gettext("deals won, %, with 95% intervals")
    else:
        label = gettext("deals winnable, %, with 95% intervals")
    if len(rates) > MOST_BARS:
        cut = gettext("(rows shown: {shown} of {all})", shown=MOST_BARS, all=number(len(rates)))
        label = f"{label}\n{cut}"
    figure.supxlabel(f"{label}\n{style.deal_count(counts)}", size=10)
    return figure


@style.styled()
def plot_shares(shares: pd.DataFrame, legend: Legend, title: str = "") -> Figure:
    """Win rates or winnable shares, as `summary` gives them."""
    if "win_rate" in shares:
        figure = plot_ladder(shares, shares[:0], legend)
    else:
        figure = plot_ladder(shares[:0], shares, legend)
    style.set_title(figure, title)
    return figure


def plot(results: pd.DataFrame) -> Figure:
    """Plot what `run`, `solve` or `load` returns, or its `summary`."""
    columns = results.columns if isinstance(results, pd.DataFrame) else ()
    if "win_rate" in columns:
        require_columns(results, SUMMARY_COLUMNS, "pauchok.summary")
    elif "share" in columns:
        require_columns(results, CEILING_COLUMNS, "pauchok.summary")
    else:
        results = summary(results)
    return plot_shares(results, NO_LEGEND)
