"""Reading formats 1 and 2. Both held users' source text, and 1 named games and players by title.

What those releases did is written out here, so that later changes cannot alter how they are read.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import msgspec
import pyarrow as pa

from pauchok.engine.game.terms import UNDO
from pauchok.engine.game.variants import Game
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.plugins.digests import upgraded_settings
from pauchok.engine.storage.deal_columns import with_deal_numbers
from pauchok.engine.storage.entries import Entry, Span, digest_id, ranges_of
from pauchok.engine.storage.tables import MAIN_TABLES, RowKind, Series

_DEFAULT_OPTIONS = {"noise": 0.0, "deal": "best", "undos": 0, "stream": 0}
_DEFAULT_BUDGETS = {"planner": 2000, "expert": 10_000}
_SOLVER_REVISION = 1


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
    if any(rows[name].unique().to_pylist() != [value] for name, value in series.columns.items()):
        return None
    columns = {name: rows[name] for name in rows.column_names}
    if "revision" in kind.schema.names:
        columns["revision"] = pa.repeat(_SOLVER_REVISION, len(rows))
    return with_deal_numbers(kind.table(columns, len(rows)), series.game)


def without_source(entry: Entry) -> Entry:
    """Its id stays, so its files keep their names."""
    if (player := entry.series.player) is None:
        return entry
    player = replace(player, settings=upgraded_settings(player.settings))
    return replace(entry, series=replace(entry.series, player=player))
