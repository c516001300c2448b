"""What each feature is worth, as a table and as a plot."""

from typing import TYPE_CHECKING, Any, NamedTuple

from pauchok.engine.running.frames import by_game_id, records
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.compare.contests import Comparison
from pauchok.engine.studies.compare.pairs import without_luck
from pauchok.reports.language import gettext, ngettext
from pauchok.reports.tables import text_table
from pauchok.reports.wording import percent, player_label, points, points_range, title_in

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Worth(NamedTuple):
    feature: str
    gap: Estimate
    clear: bool
    rate_without: float
    deals: int


def _worth(pair: dict[str, Any]) -> Worth:
    pair = without_luck(pair)
    gap = Estimate(pair["difference"], pair["ci_low"], pair["ci_high"])
    clear = pair["better"] is not None
    return Worth(pair["feature"], gap, clear, pair["second_win_rate"], pair["games"])


def _ranked(pairs: "pd.DataFrame") -> list[Worth]:
    return sorted(map(_worth, records(pairs)), key=lambda worth: -worth.gap.value)


def _finding(worth: Worth) -> str:
    if not worth.clear:
        return gettext("not clear")
    return gettext("helps") if worth.gap.value > 0 else gettext("harms")


def _table(pairs: "pd.DataFrame") -> str:
    heading = [gettext("feature"), gettext("wins without it"), gettext("worth")]
    rows = [
        [
            worth.feature,
            percent(worth.rate_without),
            points(worth.gap.value),
            points_range(worth.gap.low, worth.gap.high),
            _finding(worth),
        ]
        for worth in _ranked(pairs)
    ]
    return text_table([*heading, gettext("95% interval"), gettext("finding")], rows)


def _method(comparison: Comparison) -> list[str]:
    lines = [
        gettext("Worth: the points of win rate that are lost without the feature."),
        gettext("The intervals are widened to hold all together."),
    ]
    return [*lines, gettext("The luck is taken out.")] if "adjusted" in comparison.pairs else lines


def ablation_text(comparison: Comparison) -> str:
    lines = []
    for game, pairs in by_game_id(comparison.pairs):
        pair = records(pairs)[0]
        whole = ngettext(
            "{game}: {player} wins {rate} of {count} deal.",
            "{game}: {player} wins {rate} of {count} deals.",
            pair["games"],
            game=title_in(comparison.legend, game),
            player=player_label(pair["first"], pair["first_mode"]),
            rate=percent(pair["first_win_rate"]),
        )
        lines += [whole, _table(pairs), ""]
    caution = gettext(
        "Features that overlap can stand in for each other, and so seem worth little."
    )
    return "\n".join([*lines, " ".join(_method(comparison)), caution])


def plot_ablation(comparison: Comparison) -> "Figure":
    from pauchok.reports.plots import style
    from pauchok.reports.plots.pairs import ForestRow, plot_forest

    panels = {
        title_in(comparison.legend, game): [
            ForestRow(style.short_label(worth.feature), worth.gap, worth.clear, worth.deals)
            for worth in _ranked(pairs)
        ]
        for game, pairs in by_game_id(comparison.pairs)
    }
    figure = plot_forest(panels, "\n".join(_method(comparison)))
    pair = records(comparison.pairs[:1])[0]
    player = player_label(pair["first"], pair["first_mode"])
    with style.styled():
        style.set_title(figure, gettext("What each feature is worth to {player}", player=player))
    return figure
