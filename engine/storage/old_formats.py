"""Reading formats 1 and 2.

Both held users' source text and paths, and recorded no designs. 1 named games and players by title.
What those releases did is written out here, so that later changes cannot alter how they are read.
"""

import contextlib
import csv
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from pauchok.engine.formats.csv_guard import unguarded
from pauchok.engine.game.terms import UNDO
from pauchok.engine.game.variants import Game, GameId
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.plugins.digests import upgraded_settings
from pauchok.engine.plugins.spec_syntax import without_paths
from pauchok.engine.statistics.sequential import Score
from pauchok.engine.storage.deal_columns import with_deal_numbers
from pauchok.engine.storage.entries import (
    ComparisonDesign,
    Entry,
    Lineup,
    Span,
    digest_id,
    ranges_of,
)
from pauchok.engine.storage.populations import FAIR, LISTED
from pauchok.engine.storage.tables import GAMES, MAIN_TABLES, RowKind, Series, SeriesKey

_DEFAULT_OPTIONS = {"noise": 0.0, "deal": "best", "undos": 0, "stream": 0}
_DEFAULT_BUDGETS = {"planner": 2000, "expert": 10_000}
_SOLVER_REVISION = 1
_FIRST_STAGE = 100  # of a sequential comparison; each later one added half as many deals again


def _family(game: Game) -> str:
    """Whose weights a game was played with."""
    if game.variant.name == "spidike":
        return "spidike"
    if game.variant.name == "spider":
        return f"spider-{max(game.suits, 2)}"
    return f"spiderette-{game.suits}"


def _settings(written: Mapping[str, Any]) -> dict[str, Any]:
    if written["kind"] == "python":
        return {key: written[key] for key in ("class", "options", "source")}
    defaults = _DEFAULT_OPTIONS | {"budget": _DEFAULT_BUDGETS.get(written["kind"])}
    options = {name: value for name, value in written["options"].items() if value != defaults[name]}
    weights, inherit = written.get("weights", {}), written.get("inherit", True)
    return {"options": options, "weights": weights, "inherit": inherit}


def _build(written: Mapping[str, Any], game: Game, mode: str) -> dict[str, Any]:
    """It recorded every game's weights. Only this game's decided the rows."""
    if written["kind"] == "python":
        return {}
    family, build = _family(game), {"revision": written["revision"]}
    if written["kind"] == "expert":
        build["network"] = written["networks"][family]
    if "built-in weights" in written:
        build["built-in weights"] = written["built-in weights"][family]
    if written["kind"] == "expert" or mode == UNDO:
        build["solver revision"] = _SOLVER_REVISION
        build["solver weights"] = written["solver weights"][family]
    return build


def _series(manifest: Mapping[str, Any], table: str, columns: Mapping[str, Any]) -> Series:
    game = Game.of(columns["variant"], columns["suits"], columns["rules"])
    if "player" not in columns:
        return Series(table, game)
    name, mode = columns["player"], columns["mode"]
    written = manifest["players"][name]
    player = PlayerRecord(
        name, written["kind"], mode, _settings(written), _build(written, game, mode)
    )
    return Series(table, game, player, msgspec.convert(manifest["seed"], int))


def _entry(manifest: Mapping[str, Any], former_id: str, written: Mapping[str, Any]) -> Entry:
    if digest_id(written["columns"]) != former_id:
        raise ValueError(former_id)
    series = _series(manifest, MAIN_TABLES[written["kind"]].name, written["columns"])
    ranges = ranges_of(msgspec.convert(written["ranges"], list[Span]))
    # A deal might be both in a range and in a file, so the two counts cannot be added.
    asked = max(sum(map(len, ranges)), msgspec.convert(written["own_deals"], int))
    return replace(Entry.of(series), ranges=ranges, asked=asked, former_ids=(former_id,))


def format_1_entries(manifest: Mapping[str, Any]) -> list[Entry]:
    return [_entry(manifest, *each) for each in manifest["series"].items()]


def format_1_rows(rows: pa.Table, kind: RowKind, series: Series) -> pa.Table | None:
    """None if they are damaged. The part has no digest, so it is held against its series."""
    for name, value in series.columns.items():
        if [without_paths(str(each)) for each in rows[name].unique()] != [str(value)]:
            return None
    columns = {name: rows[name] for name in rows.column_names} | series.repeated(len(rows))
    if "revision" in kind.schema.names:
        columns["revision"] = pa.repeat(_SOLVER_REVISION, len(rows))
    return with_deal_numbers(kind.table(columns, len(rows)), series.game)


def publishable(entry: Entry) -> Entry:
    """Without source text and paths. Its id stays unless its rows must be written anew."""
    if (old := entry.series.player) is None:
        return entry
    player = replace(
        old,
        name=without_paths(old.name),
        settings=upgraded_settings(old.settings),
        retired_from=old.retired_from and without_paths(old.retired_from),
    )
    series = replace(entry.series, player=player)
    return replace(entry, series=series) if player.name == old.name else entry.redefined(series)


def _was_stopped(pair: Mapping[str, str]) -> bool:
    """A sequential test's interval is wider than one of a fixed-size test."""
    fixed = Score(*(int(pair[name]) for name in Score._fields)).interval()
    return float(pair["ci_high"]) - float(pair["ci_low"]) > 1.01 * (fixed.high - fixed.low)


def _lineups(
    pairs: Sequence[dict[str, str]], entries: Mapping[SeriesKey, Entry]
) -> Iterator[Lineup]:
    """The deals that were tested are known only if the folder holds just those that it played."""
    for game, group in itertools.groupby(
        pairs, lambda pair: GameId(pair["variant"], int(pair["suits"]), pair["rules"])
    ):
        own = list(group)
        players = tuple(dict.fromkeys(pair[side] for pair in own for side in ("first", "second")))
        asked = (entries[SeriesKey(GAMES.name, game, name)].ranges for name in players)
        ranges = min(asked, key=lambda each: sum(map(len, each)))
        tested = int(own[0]["games"])
        if len(ranges) == 1 and len(ranges[0]) <= max(tested + _FIRST_STAGE, tested * 3 // 2):
            span = ranges[0].start, ranges[0].start + tested - 1
            yield Lineup(game, players, FAIR, span, (), len(ranges[0]))
        else:
            yield Lineup(game, players, FAIR if ranges else LISTED, None, (), 0)


def _saved_pairs(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return [
            {name: without_paths(unguarded(cell)) for name, cell in row.items()}
            for row in csv.DictReader(file)
        ]


def saved_designs(folder: Path, entries: Mapping[SeriesKey, Entry]) -> Iterator[ComparisonDesign]:
    """Those of the last comparison and the last ablation, as the tables that they saved show."""
    for table in ("comparison", "ablation"):
        # Most folders have no such table, and a user may have edited one.
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, csv.Error):
            pairs = _saved_pairs(folder / "tables" / f"{table}.csv")
            design = ComparisonDesign(
                tuple(_lineups(pairs, entries)), adjust_luck="adjusted" in pairs[0]
            )
            if table == "ablation":
                names = (pair["second"] for pair in pairs)
                ablated = {name: name.rpartition(":")[2].removesuffix("=0") for name in names}
                yield msgspec.structs.replace(design, ablated=ablated)
            elif any(map(_was_stopped, pairs)):
                yield msgspec.structs.replace(design, sequential=True)
