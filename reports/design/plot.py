"""Difficulty against skill: every candidate, and the finalists by their numbers."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.design.study import DesignResult
from pauchok.engine.studies.design.trials import GameTrial
from pauchok.reports.design.sentences import player_name
from pauchok.reports.language import gettext
from pauchok.reports.plots import style

_HEIGHT, _WIDTH = 6.8, 4.8
_ROUGH = "#aaaaaa"


def _places(trials: Sequence[GameTrial]) -> tuple[list[float], list[float]]:
    return (
        [100 * trial.rate.value for trial in trials],
        [100 * trial.skill_gap.value for trial in trials],
    )


def _arms(estimates: Sequence[Estimate]) -> list[list[float]]:
    return [
        [100 * max(each.value - each.low, 0) for each in estimates],
        [100 * max(each.high - each.value, 0) for each in estimates],
    ]


def _draw_target(axes: Axes, result: DesignResult) -> None:
    wanted, within = result.brief.goal
    low, high = 100 * max(wanted - within, 0), 100 * min(wanted + within, 1)
    axes.axvspan(low, high, color=style.ALL_KNOWN, alpha=0.13, lw=0, label=gettext("target"))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(style.tick_text)
    player = style.short_label(player_name(result.brief))
    axes.set_xlabel(gettext("deals won by {player}, %", player=player))
    axes.set_ylabel(gettext("skill gap, points"))
    axes.grid()


def _draw_all(axes: Axes, result: DesignResult, finalists: Sequence[GameTrial]) -> None:
    chosen = {trial.candidate for trial in finalists}
    others = [trial for trial in result.screened if trial.candidate not in chosen]
    if others:
        rough = gettext("other games, roughly")
        axes.plot(*_places(others), "o", color=_ROUGH, ms=4, mew=0, alpha=0.7, label=rough)
    axes.plot(*_places(finalists), "D", color=style.OWN_PLAYER, ms=5, label=gettext("finalists"))
    axes.set_xlim(-2, 102)
    axes.set_title(gettext("All the games tried"))


def _draw_finalists(axes: Axes, finalists: Sequence[GameTrial]) -> None:
    places = _places(finalists)
    axes.errorbar(
        *places,
        xerr=_arms([trial.rate for trial in finalists]),
        yerr=_arms([trial.skill_gap for trial in finalists]),
        fmt="none",
        color=style.OWN_PLAYER,
        alpha=0.4,
        elinewidth=1,
    )
    badge = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": style.OWN_PLAYER}
    for rank, (x, y) in reversed(list(enumerate(zip(*places, strict=True), 1))):
        axes.text(x, y, str(rank), size=9, ha="center", va="center_baseline", bbox=badge)
    axes.set_title(gettext("The finalists, with 95% intervals"))


@style.styled()
def plot_design(result: DesignResult) -> Figure:
    figure = style.new_figure(_HEIGHT, _WIDTH)
    whole, close = figure.subplots(2, gridspec_kw={"hspace": 0.06})
    finalists = [each.trial for each in result.finalists]
    for axes in (whole, close):
        _draw_target(axes, result)
    _draw_all(whole, result, finalists)
    _draw_finalists(close, finalists)
    figure.legend(
        *whole.get_legend_handles_labels(),
        loc="outside upper center",
        ncols=3,
        fontsize=9,
        columnspacing=1,
        handletextpad=0.3,
    )
    return figure
