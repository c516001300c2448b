"""A log's win rates: the site's, each person's or each deal's. No move is judged."""

import numpy as np
import pandas as pd

from pauchok.engine.errors import unknown_name
from pauchok.engine.game.shuffles import LAST_RANGE_DEAL
from pauchok.engine.running.frames import DEAL, GAME
from pauchok.engine.statistics.clusters import Clusters, clustered_share
from pauchok.engine.statistics.intervals import wilson

TOTALS_BY = {"all": [], "player": ["player"], "deal": DEAL}
_RATE = ["win_rate", "ci_low", "ci_high"]


def checked_by(by: object) -> str:
    if (name := str(by).lower()) not in TOTALS_BY:
        raise unknown_name("--by", by, TOTALS_BY)
    return name


def _groups(games: pd.DataFrame, keys: list[str]) -> Clusters:
    grouped = games.groupby(keys, observed=True, sort=False, dropna=False)
    return np.asarray(grouped.ngroup(), np.intp)


def _site_figures(games: pd.DataFrame) -> list[float]:
    """One person's games hang together, and so do those on one deal."""
    people, deals = _groups(games, ["player"]), _groups(games, DEAL)
    rate = clustered_share(games["won"].to_numpy(), [people, deals])
    return [*rate, int(people.max()) + 1, int(deals.max()) + 1]


def _first_tries(log: pd.DataFrame) -> pd.DataFrame:
    """Cards that the log has under several ids are one deal, and go by the first id."""
    games = log[~log["repeat"]]
    given = games.dropna(subset=["label", "deck"])
    first_ids = given["label"].groupby(_groups(given, ["game", "deck"])).transform("first")
    return games.assign(label=games["label"].mask(games.index.isin(given.index), first_ids))


def _keys(by: str) -> list[str]:
    return ["game", *TOTALS_BY[by], "mode"]


def grouped_tries(log: pd.DataFrame, by: str) -> tuple[pd.DataFrame, Clusters]:
    """The first tries, and for each the row of `totals` that it counts in."""
    games = _first_tries(log)
    return games, _groups(games, _keys(by))


def totals(log: pd.DataFrame, by: str) -> pd.DataFrame:
    """A row for each game and mode, and for each of what `by` names. Only first tries count."""
    games, groups = grouped_tries(log, by)
    rows = games[_keys(by)].iloc[np.unique(groups, return_index=True)[1]].reset_index(drop=True)
    rows["games"] = np.bincount(groups)
    rows["wins"] = np.bincount(groups, games["won"]).astype(int)
    if by == "all":
        figures = [_site_figures(own) for _, own in games.groupby(groups)]
        return rows.join(pd.DataFrame(figures, columns=[*_RATE, "players", "deals"]))
    counts = rows[["wins", "games"]].drop_duplicates()
    counts[_RATE] = [wilson(*pair) for pair in counts.to_numpy().tolist()]
    return rows.merge(counts, how="left")


def with_plain_deals(rows: pd.DataFrame) -> pd.DataFrame:
    """Deal numbers of more than 64 bits stay Python's integers."""
    if "deal" not in rows or (rows["deal"].dropna() > LAST_RANGE_DEAL).any():
        return rows
    return rows.astype({"deal": "Int64"})


def published(rows: pd.DataFrame) -> pd.DataFrame:
    """With the columns that name a game in every result, in place of `game`."""
    games = pd.DataFrame([game.identity for game in rows["game"].cat.categories], columns=GAME)
    names = games.iloc[rows["game"].cat.codes].set_axis(rows.index)
    return with_plain_deals(pd.concat([names, rows.drop(columns="game")], axis=1))
