"""What sections are made of, and the words and figures for a gain that several of them share."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from pauchok.engine.game.variants import Game
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.difficulty.contrasts import Effect, Option
from pauchok.engine.studies.difficulty.design import EXPERT, GREEDY, PLANNER
from pauchok.engine.studies.difficulty.evidence import Share
from pauchok.reports.language import gettext, ngettext, number
from pauchok.reports.page.names import capitalised, game_heading, player_name
from pauchok.reports.plots import style
from pauchok.reports.plots.overview import Cell, plot_gains
from pauchok.reports.plots.panels import Trace
from pauchok.reports.wording import (
    game_title,
    percent,
    percent_range,
    points,
    points_range,
    whole_percent,
)

_STROKES = {GREEDY: ":", PLANNER: "--", EXPERT: "-."}


class Picture(NamedTuple):
    figure: Figure
    caption: str
    note: str = ""  # drawn in the figure, since it must travel with it


class Table(NamedTuple):
    """Rows in groups, each under a heading such as a game's title."""

    columns: list[str]
    groups: list[tuple[str, list[list[str]]]]


class Finding(NamedTuple):
    subject: str  # usually a game's title
    sentences: list[str]


@dataclass
class Section:
    name: str  # also its template's
    title: str
    findings: list[Finding] = field(default_factory=list)
    pictures: dict[str, Picture] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)


def share_text(share: Estimate) -> str:
    return f"{percent(share.value)} ({percent_range(share.low, share.high)})"


def share_row(label: str, share: Share) -> list[str]:
    return [label, share_text(share.estimate), number(share.total)]


def with_count(label: str, counts: Collection[int]) -> str:
    fewest = min(counts)
    if fewest < max(counts):
        return ngettext(
            "{label} ({count} deal or more)", "{label} ({count} deals or more)", fewest, label=label
        )
    return ngettext("{label} ({count} deal)", "{label} ({count} deals)", fewest, label=label)


def player_trace(role: str, scores: Iterable[Share]) -> Trace:
    label = with_count(capitalised(player_name(role)), [wins.total for wins in scores])
    return Trace(label, style.PLAYER_COLOURS[role], _STROKES[role])


def gap_text(gap: Estimate) -> str:
    return f"{points(gap.value)} ({points_range(gap.low, gap.high)})"


def in_a_hundred(gap: Estimate) -> int:
    """The size of a gap that is not zero, for a sentence that says "about"."""
    return max(round(100 * abs(gap.value)), 1)


def winnable_sentence(share: Estimate, deals: int) -> str:
    return ngettext(
        "With every card known, {share} of {count} deal was proved winnable.",
        "With every card known, {share} of {count} deals were proved winnable.",
        deals,
        share=whole_percent(share.value),
    )


def gain_sentence(option: str, gain: Estimate) -> str:
    if gain.value > 0:
        return ngettext(
            "{option} adds about {count} win in a hundred deals.",
            "{option} adds about {count} wins in a hundred deals.",
            in_a_hundred(gain),
            option=capitalised(option),
        )
    return ngettext(
        "{option} costs about {count} win in a hundred deals.",
        "{option} costs about {count} wins in a hundred deals.",
        in_a_hundred(gain),
        option=capitalised(option),
    )


def best_sentence(option: str, gain: Estimate) -> str:
    return ngettext(
        "{option} helps the most: it adds about {count} win in a hundred deals.",
        "{option} helps the most: it adds about {count} wins in a hundred deals.",
        in_a_hundred(gain),
        option=capitalised(option),
    )


def worst_sentence(option: str, gain: Estimate) -> str:
    return ngettext(
        "{option} hurts the most: it costs about {count} win in a hundred deals.",
        "{option} hurts the most: it costs about {count} wins in a hundred deals.",
        in_a_hundred(gain),
        option=capitalised(option),
    )


def gains_picture(
    title: str,
    effects: Mapping[Game, Mapping[Option, Effect]],
    options: Iterable[Option],
    name: Callable[[Option], str],
) -> Picture:
    games = [
        (game_heading(game), {name(each): Cell(e.gain.value, e.clear) for each, e in own.items()})
        for game, own in effects.items()
    ]
    caption = gettext(
        "Blue with a plus is more wins, and orange with a minus is fewer. A figure in brackets "
        "may be no more than chance. A blank means that it does not apply or was not measured."
    )
    note = style.deal_count([each.deals for own in effects.values() for each in own.values()])
    return Picture(plot_gains(title, list(map(name, options)), games), caption, note)


def gain_rows(effects: Mapping[Option, Effect], name: Callable[[Option], str]) -> list[list[str]]:
    return [[name(each), gap_text(e.gain), number(e.deals)] for each, e in effects.items()]


def gain_columns(heading: str) -> list[str]:
    return [heading, gettext("Wins gained in a hundred deals"), gettext("Deals")]


def gains_table(
    heading: str, effects: Mapping[Game, Mapping[Option, Effect]], name: Callable[[Option], str]
) -> Table:
    groups = [(game_title(game), gain_rows(own, name)) for game, own in effects.items()]
    return Table(gain_columns(heading), groups)
