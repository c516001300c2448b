"""The columns of result frames, and their summaries."""

import collections
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pauchok.engine.errors import InputError
from pauchok.engine.game import terms
from pauchok.engine.game.variants import GameId
from pauchok.engine.statistics.intervals import Estimate, wilson, winnable_share
from pauchok.engine.statistics.luck import adjusted_rate
from pauchok.engine.storage.populations import FAIR, LISTED, POPULATION, SEPARATOR
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES, VERDICTS, RowKind

GAME = ["variant", "suits", "rules"]
SERIES = [*GAME, "player", "mode"]
DEAL = ["deal", "label"]
GAME_COLUMNS = [*SERIES, *DEAL, "won", "ending", "move_count", "turned_up", "removed"]
VERDICT_COLUMNS = [*GAME, *DEAL, "verdict", "nodes", "moves"]
SUMMARY_COLUMNS = [*SERIES, "games", "wins", "win_rate", "ci_low", "ci_high"]
CEILING_COLUMNS = [*GAME, "deals", *terms.VERDICTS, "share", "ci_low", "ci_high"]
ADJUSTED_COLUMNS = ["adjusted", "adjusted_low", "adjusted_high"]
PUBLIC_COLUMNS = {GAMES.name: GAME_COLUMNS, VERDICTS.name: VERDICT_COLUMNS}


def to_frame(kind: RowKind, tables: Sequence[pa.Table]) -> pd.DataFrame:
    table = pa.concat_tables(tables) if tables else kind.schema.empty_table()
    lists = [each.name for each in kind.schema if pa.types.is_list(each.type)]
    frame: pd.DataFrame = table.drop_columns(["deal", *lists]).to_pandas()
    # Left to itself, a column of numbers with blanks would turn to floats and lose digits.
    frame["deal"] = table["deal"].to_pandas(types_mapper=lambda _: pd.Int64Dtype())
    for name in lists:
        frame[name] = pd.Series(table[name].to_pylist(), dtype=object)
    return frame[table.column_names]  # type: ignore[no-any-return]


def require_columns(frame: object, columns: Sequence[str], origin: str) -> None:
    if not isinstance(frame, pd.DataFrame) or not set(columns) <= set(frame.columns):
        raise InputError(f"this needs a frame as {origin} returns it, with all its columns.")
    if "player" in columns and frame["player"].isna().any():
        raise InputError(
            "some rows have no player: pandas reads names such as None and NA as blanks. Read the "
            'file with pd.read_csv(path, keep_default_na=False, na_values=[""]).'
        )


def game_id_of(row: Any) -> GameId:
    """Of a row given as a mapping or a series."""
    return GameId(row["variant"], int(row["suits"]), row["rules"])


def by_game_id(frame: pd.DataFrame) -> Iterator[tuple[GameId, pd.DataFrame]]:
    for _, rows in frame.groupby(GAME, sort=False):
        yield game_id_of(rows.iloc[0]), rows


def deal_keys(rows: pd.DataFrame) -> "pd.Index[Any]":
    """What pairs rows: the number of a deal from a range, and the label of one from a file."""
    if rows["label"].isna().all():
        return cast("pd.Index[Any]", pd.Index(rows["deal"].to_numpy("int64")))
    labels, numbers = rows["label"].astype(object), rows["deal"].astype(object)
    return cast("pd.Index[Any]", pd.Index(labels.where(labels.notna(), numbers), dtype=object))


def summary_row(series: Mapping[str, Any], games: int, wins: int) -> list[Any]:
    return [*(series[name] for name in SERIES), games, wins, *wilson(wins, games)]


def ceiling_row(game: Mapping[str, Any], counts: Mapping[Any, int]) -> list[Any]:
    found = {verdict: int(counts.get(verdict, 0)) for verdict in terms.VERDICTS}
    deals = sum(found.values())
    share = winnable_share(found[terms.WINNABLE], found[terms.UNKNOWN], deals)
    return [*(game[name] for name in GAME), deals, *found.values(), *share]


def by_population(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each population in which a game counts. Without their column, `label` tells."""
    listed = rows["label"].notna().to_numpy() if "label" in rows else np.zeros(len(rows), bool)
    rows = rows.reset_index(drop=True)
    names = pd.Series(np.array([FAIR, LISTED], object)[listed.astype(int)])
    if POPULATION not in rows:
        return rows.assign(**{POPULATION: names})
    names = rows[POPULATION].astype(object).fillna(names)
    split = {name: name.split(SEPARATOR) for name in names.unique()}
    return rows.assign(**{POPULATION: names.map(split)}).explode(POPULATION, ignore_index=True)


def has_luck(games: pd.DataFrame) -> bool:
    return "luck" in games and bool(games["luck"].notna().any())


class Tally:
    """Counts each series' outcomes, so a summary needs no memory for the rows."""

    def __init__(self, kind: RowKind) -> None:
        self._kind = kind
        self.keys, self.outcome = (SERIES, "won") if kind == GAMES else (GAME, "verdict")
        self._counts: dict[tuple[Any, ...], collections.Counter[Any]] = {}

    def counts_of(self, row: Any) -> collections.Counter[Any]:
        """Those of a row's series. Series are listed in the order they were first named."""
        return self._counts.setdefault(tuple(row[key] for key in self.keys), collections.Counter())

    def add(self, table: pa.Table) -> None:
        """Rows of one series."""
        if len(table):
            counts = self.counts_of(table.select(self.keys)[:1].to_pylist()[0])
            for entry in pc.value_counts(table[self.outcome]).to_pylist():
                counts[entry["values"]] += entry["counts"]

    def summary(self) -> pd.DataFrame:
        named = [(dict(zip(self.keys, key, strict=True)), c) for key, c in self._counts.items()]
        if self._kind != GAMES:
            return pd.DataFrame([ceiling_row(*each) for each in named], columns=CEILING_COLUMNS)
        rows = [summary_row(series, counts.total(), counts[True]) for series, counts in named]
        return pd.DataFrame(rows, columns=SUMMARY_COLUMNS)


def _joined(summaries: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Those of several populations as one frame, with fair shuffles first."""
    names = sorted(summaries, key=lambda name: name != FAIR)
    named = (summaries[name].assign(**{POPULATION: name}) for name in names)
    return pd.concat(named, ignore_index=True)


def _adjusted_estimate(games: pd.DataFrame) -> Estimate:
    """Of one series. It is blank unless every game has its luck."""
    if games["luck"].isna().any():
        return Estimate(math.nan, math.nan, math.nan)
    return adjusted_rate(games["won"], games["luck"])


def _pooled_summary(rows: pd.DataFrame, kind: RowKind) -> pd.DataFrame:
    tally = Tally(kind)
    by_series = rows.groupby(tally.keys, sort=False)
    for _, own in by_series:
        tally.counts_of(own.iloc[0]).update(own[tally.outcome].value_counts().to_dict())
    shares = tally.summary()
    if has_luck(rows):
        shares[ADJUSTED_COLUMNS] = pd.DataFrame([_adjusted_estimate(own) for _, own in by_series])
    return shares


def summary(results: pd.DataFrame) -> pd.DataFrame:
    """Win rates with 95% Wilson intervals from `run`'s frame, or winnable shares from `solve`'s.

    Fair shuffles and each list of deals get rows of their own, named in `population` if there are
    several. Games that have their luck also get the rates with the luck taken out.
    """
    if "verdict" in getattr(results, "columns", ()):
        require_columns(results, GAME, "pauchok.solve")
    else:
        require_columns(results, [*SERIES, "won"], "pauchok.run")
    kind = VERDICTS if "verdict" in results else GAMES
    populations = by_population(results).groupby(POPULATION, sort=False)
    if populations.ngroups < 2:
        return _pooled_summary(results, kind)
    return _joined({str(name): _pooled_summary(rows, kind) for name, rows in populations})


def stored_summary(stored: Stored, kind: RowKind) -> pd.DataFrame:
    """With the column `population`, if the folder holds several."""
    tallies: dict[str, Tally] = collections.defaultdict(lambda: Tally(kind))
    for rows, masks in stored.pieces(kind, complain=False):
        for population, mask in masks.items():
            tallies[population].add(rows.filter(mask))
    if tallies and len(stored.populations) > 1:
        return _joined({population: tally.summary() for population, tally in tallies.items()})
    return next(iter(tallies.values()), Tally(kind)).summary()


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows of plain Python values, with None for a missing one."""
    plain = frame.astype(object).where(frame.notna(), None)
    names = list(frame.columns)
    return [dict(zip(names, row, strict=True)) for row in plain.to_numpy().tolist()]
