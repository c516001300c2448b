"""Win rates and winnable shares, a panel for each game."""

from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pauchok.engine.errors import InputError
from pauchok.engine.game.terms import UNDO
from pauchok.engine.running.frames import game_in, records, summary
from pauchok.engine.statistics.intervals import Estimate
from pauchok.reports.plots import style
from pauchok.reports.wording import CEILING, percent, player_label

MOST_BARS = 240


class Bar(NamedTuple):
    label: str
    share: Estimate
    colour: str
    hatch: str = ""  # marks play that has seen hidden cards


def _bars(rates: pd.DataFrame, ceilings: pd.DataFrame) -> dict[str, list[Bar]]:
    bars: dict[str, list[Bar]] = {}
    for row in records(rates[:MOST_BARS]):
        label = player_label(row["player"], row["mode"])
        colour = style.player_colour(row["player"], row["mode"])
        share = Estimate(row["win_rate"], row["ci_low"], row["ci_high"])
        bars.setdefault(game_in(row).title, []).append(
            Bar(label, share, colour, "//" * (row["mode"] == UNDO))
        )
    for row in records(ceilings):
        share = Estimate(row["share"], row["ci_low"], row["ci_high"])
        bars.setdefault(game_in(row).title, []).append(Bar(CEILING, share, style.ALL_KNOWN, "//"))
    return bars


def _draw(axes: Axes, bars: list[Bar]) -> None:
    for place, (_, share, colour, hatch) in enumerate(bars):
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
def plot_ladder(rates: pd.DataFrame, ceilings: pd.DataFrame) -> Figure:
    bars = _bars(rates, ceilings)
    if not bars:
        raise InputError("there are no rows to plot. Give the frame that pauchok.run returns.")
    labels = [[style.short_label(bar.label) for bar in own] for own in bars.values()]
    figure, panels = style.stacked_panels(list(map(style.rows_needed, labels)))
    for axes, (title, own), names in zip(panels, bars.items(), labels, strict=True):
        _draw(axes, own)
        style.label_rows(axes, names, title)
    cut = f"\n(the first {MOST_BARS} of {len(rates)} rows)" if len(rates) > MOST_BARS else ""
    panels[-1].set_xlabel(
        f"deals {'won' if len(rates) else 'winnable'}, %, with 95% intervals{cut}"
    )
    return figure


def plot(results: pd.DataFrame) -> Figure:
    """Plot what `run`, `solve` or `load` returns, or its `summary`."""
    shares = (
        results
        if {"win_rate", "share"} & set(getattr(results, "columns", ()))
        else summary(results)
    )
    return (
        plot_ladder(shares, shares[:0]) if "win_rate" in shares else plot_ladder(shares[:0], shares)
    )
