"""How many deals a comparison needs, in words."""

import pandas as pd

from pauchok.engine.running.frames import records
from pauchok.engine.storage.tables import Legend
from pauchok.reports.comparison_text import in_points
from pauchok.reports.language import current, gettext, ngettext, number
from pauchok.reports.tables import text_table
from pauchok.reports.text import panels
from pauchok.reports.wording import percent, span


def _goal(needed: pd.DataFrame) -> dict[str, str]:
    (row,) = records(needed[:1])
    power = f"{100 * row['power']:g}".translate(current().number_signs)
    return {"gap": in_points(row["gap"]), "power": gettext("{number}%", number=power)}


def _method(needed: pd.DataFrame) -> str:
    return ngettext(
        "The test is exact McNemar, two-sided, at 5% shared by {count} comparison.",
        "The test is exact McNemar, two-sided, at 5% shared by {count} comparisons.",
        needed["comparisons"].max(),
    )


def assumed_text(needed: pd.DataFrame, independent: bool) -> str:
    (row,) = records(needed)
    answer = ngettext(
        "{count} deal, played by both players, shows a gap of {gap} with a chance of {power}.",
        "{count} deals, played by both players, show a gap of {gap} with a chance of {power}.",
        row["deals"],
        **_goal(needed),
    )
    assumption = gettext(
        "That is if one of them alone wins {share} of the deals.", share=percent(row["discordant"])
    )
    advice = gettext(
        "Players that tend to win the same deals need fewer. Name them, or a folder of their "
        "games, to measure that share."
    )
    return "\n".join([answer, assumption, *[advice] * independent, _method(needed)])


def pilot_text(needed: pd.DataFrame, legend: Legend) -> str:
    heading = [gettext("first"), gettext("second"), gettext("deals so far")]
    heading += [gettext("won by one alone"), gettext("deals needed"), gettext("95% interval")]
    lines = []
    for title, pairs in panels(needed, legend).items():
        rows = [
            [
                *(pair["first"], pair["second"], number(pair["pilot_deals"])),
                *(percent(pair["discordant"]), number(pair["deals"])),
                span(number(pair["deals_low"]), number(pair["deals_high"])),
            ]
            for pair in records(pairs)
        ]
        lines += [title, text_table(heading, rows), ""]
    meaning = gettext(
        "So many deals show a gap of {gap} with a chance of {power}.", **_goal(needed)
    )
    return "\n".join([*lines, meaning, _method(needed)])
