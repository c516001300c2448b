"""What the commands print in their `table` format."""

import pandas as pd

from pauchok.engine.game.terms import VERDICTS
from pauchok.engine.running.frames import GAME, SERIES, by_game_id, records
from pauchok.engine.storage.populations import FAIR, LISTED, ONE_BY_ONE, POPULATION
from pauchok.engine.storage.tables import Legend
from pauchok.reports.language import deferred, gettext, number
from pauchok.reports.tables import cell_text, text_table
from pauchok.reports.wording import percent, percent_range, title_in

_HEADINGS = {
    "variant": deferred("variant"),
    "suits": deferred("suits"),
    "rules": deferred("rules"),
    "player": deferred("player"),
    "mode": deferred("mode"),
    "games": deferred("games"),
    "wins": deferred("wins"),
    "deals": deferred("deals"),
    "winnable": deferred("winnable"),
    "unwinnable": deferred("unwinnable"),
    "unknown": deferred("unknown"),
}


def population_title(name: str) -> str:
    if name == FAIR:
        return gettext("fair shuffles")
    if name in (LISTED, ONE_BY_ONE):
        return gettext("listed deals") if name == LISTED else gettext("deals chosen one by one")
    return gettext("deals from {file}", file=name)


def panels(frame: pd.DataFrame, legend: Legend) -> dict[str, pd.DataFrame]:
    """Each game's rows under its title. Populations get a panel each, unless all deals are fair."""
    found = {}
    all_fair = POPULATION not in frame or (frame[POPULATION] == FAIR).all()
    for game, rows in by_game_id(frame):
        title = title_in(legend, game)
        if all_fair:
            found[title] = rows
            continue
        for name, own in rows.groupby(POPULATION, sort=False):
            found[f"{title}\n{population_title(str(name))}"] = own
    return found


def _cell(value: object) -> str:
    return number(value) if isinstance(value, int) else cell_text(value)


def _share_table(frame: pd.DataFrame, plain: list[str], share: str, heading: str) -> str:
    headings = [*(gettext(_HEADINGS[name]) for name in plain), heading, gettext("95% interval")]
    if "adjusted" in frame:
        headings += [gettext("luck taken out"), gettext("95% interval")]
    if "moves" in frame:
        headings.append(gettext("moves in a win"))
    rows = []
    for row in records(frame):
        cells = [percent(row[share]), percent_range(row["ci_low"], row["ci_high"])]
        if "adjusted" in row:
            cells += [
                percent(row["adjusted"]),
                percent_range(row["adjusted_low"], row["adjusted_high"]),
            ]
        if "moves" in row:
            cells.append("" if row["moves"] is None else number(row["moves"]))
        rows.append([*(_cell(row[name]) for name in plain), *cells])
    return text_table(headings, rows)


def rates_table(summary: pd.DataFrame) -> str:
    return _share_table(summary, [*SERIES, "games", "wins"], "win_rate", gettext("win rate"))


def ceiling_table(shares: pd.DataFrame) -> str:
    table = _share_table(shares, [*GAME, "deals", *VERDICTS], "share", gettext("proved winnable"))
    note = gettext(
        "With every card known. The interval counts unknown deals as lost at its low end and as "
        "won at its high end."
    )
    return f"{table}\n\n{note}"
