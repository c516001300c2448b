"""A campaign's measured chances against its ramp, with a panel for each game."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pauchok.engine.studies.grade.orders import Grades
from pauchok.reports.grade_text import chance_notes
from pauchok.reports.language import gettext, pgettext
from pauchok.reports.plots import style
from pauchok.reports.wording import game_title

_PANEL_HEIGHT = 2.9
_LINE_HEIGHT = 0.17
_CAPTION_LENGTH = 68
_CROWDED = 60  # steps


def _draw(axes: Axes, grades: Grades) -> None:
    rows = grades.rows
    steps, chances = rows["step"], 100 * rows["chance"]
    errors = [chances - 100 * rows["chance_low"], 100 * rows["chance_high"] - chances]
    axes.plot(steps, 100 * rows["target"], "--", color=style.MUTED, label=gettext("target"))
    axes.errorbar(
        steps,
        chances,
        errors,
        fmt="o",
        color=style.OWN_PLAYER,
        markersize=4 if len(rows) < _CROWDED else 1.5,
        elinewidth=1 if len(rows) < _CROWDED else 0.4,
        clip_on=False,
        label=gettext("measured, with its 95% interval"),
    )
    axes.set_title(style.short_label(game_title(grades.game), 50))
    axes.set_xlabel(pgettext("of a campaign", "step"))
    axes.set_ylabel(gettext("chance of a win, %"))
    axes.set_xlim(0.2, len(rows) + 0.8)
    axes.set_ylim(0, 100)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.grid()


@style.styled()
def plot_ramp(campaigns: Sequence[Grades]) -> Figure:
    caption = textwrap.wrap(" ".join(chance_notes(campaigns[0])), _CAPTION_LENGTH)
    figure = style.new_figure(_PANEL_HEIGHT * len(campaigns) + _LINE_HEIGHT * len(caption) + 0.4)
    panels = figure.subplots(len(campaigns), squeeze=False)[:, 0]
    for axes, grades in zip(panels, campaigns, strict=True):
        _draw(axes, grades)
    panels[0].legend(fontsize=9)
    figure.supxlabel("\n".join(caption), size=9.5)
    return figure
