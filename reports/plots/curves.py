"""A sweep over a number: a curve with its band for each player, and a panel for each game."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from pauchok.engine.game.terms import HONEST, UNDO
from pauchok.engine.game.variants import Game
from pauchok.engine.studies.curves import Curve, Curves
from pauchok.reports.language import gettext, number
from pauchok.reports.plots import style
from pauchok.reports.text import population_title
from pauchok.reports.wording import game_title, player_label

MOST_CURVES = 60
_PANEL_HEIGHT = 2.3
_MOST_TICKS = 9
_LOGARITHMIC_SPAN = 20
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "os^DvPX<>"


def _label(curve: Curve, with_rules: bool) -> str:
    name = player_label(curve.player, UNDO if curve.undoes else HONEST)
    return style.short_label(f"{name}, {curve.game.rules_label}" if with_rules else name, 60)


def _looks() -> Iterator[tuple[str, str]]:
    return zip(itertools.cycle(_COLOURS), itertools.cycle(_MARKERS))


def _draw(axes: Axes, curve: Curve, label: str, colour: str, marker: str) -> None:
    values = sorted(curve.rates)
    rates, lows, highs = 100 * np.array([curve.rates[value] for value in values]).T
    axes.fill_between(values, lows, highs, color=colour, alpha=0.18, linewidth=0)
    axes.plot(values, rates, color=colour, marker=marker, markersize=4, label=label)


def _mark_values(axes: Axes, values: Sequence[float]) -> None:
    """Values such as 10, 100 and 1,000 are spread out on a logarithmic axis."""
    gaps = np.diff(values)
    is_even = gaps.max() < 2 * gaps.min()
    if values[0] > 0 and values[-1] >= _LOGARITHMIC_SPAN * values[0] and not is_even:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
        gaps = np.diff(np.log(values))
    if len(values) <= _MOST_TICKS and gaps.min() > 0.08 * gaps.sum():
        axes.set_xticks(values)
    axes.xaxis.set_major_formatter(style.tick_text)


def _panels(curves: Sequence[Curve], with_rules: bool) -> dict[Game, list[Curve]]:
    """One game's house rules share a panel."""
    panels: dict[Game, list[Curve]] = {}
    for curve in curves:
        panels.setdefault(curve.game.standard if with_rules else curve.game, []).append(curve)
    return panels


@style.styled()
def plot_curves(sweep: Curves, title: str) -> Figure:
    curves = sweep.curves[:MOST_CURVES]
    with_rules = len({curve.game.rules_label for curve in curves}) > 1
    panels = _panels(curves, with_rules)
    looks = dict(zip(dict.fromkeys(_label(c, with_rules) for c in curves), _looks(), strict=False))
    legend_height = 0.21 * sum(label.count("\n") + 1 for label in looks)
    figure = style.new_figure(_PANEL_HEIGHT * len(panels) + legend_height + 1.06)
    all_axes = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    lines = {}
    for axes, (game, own) in zip(all_axes, panels.items(), strict=True):
        for curve in own:
            label = _label(curve, with_rules)
            _draw(axes, curve, label, *looks[label])
            lines[label] = axes.lines[-1]
        axes.set_title(f"{game_title(game)}\n{population_title(sweep.population)}")
        axes.set_ylabel(gettext("deals won, %"))
        axes.yaxis.set_major_formatter(style.tick_text)
        axes.grid()
    _mark_values(all_axes[-1], sorted(curves[0].rates))
    all_axes[-1].set_xlabel(sweep.setting)
    notes = [gettext("Bands are 95% intervals.")]
    if sweep.adjusted:
        notes.append(gettext("The luck is taken out."))
    if len(sweep.curves) > MOST_CURVES:
        shown = {"shown": MOST_CURVES, "all": number(len(sweep.curves))}
        notes.append(gettext("(curves: {shown} of {all})", **shown))
    caption = f"{' '.join(notes)}\n{style.deal_count(sweep.deals)}"
    figure.legend(lines.values(), lines, loc="outside lower center", title=caption)
    style.set_title(figure, title)
    return figure
