"""A manifest's entry: one series, and the deals that were asked of it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Longs
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.storage.tables import Series

ID_LENGTH = 12


def digest_id(definition: Any) -> str:
    return hashlib.sha256(json.dumps(definition).encode()).hexdigest()[:ID_LENGTH]


def typed(value: Any, *kinds: type) -> Any:
    """A value from a manifest, if it has the type that we wrote."""
    if type(value) not in kinds:
        raise TypeError(value)
    return value


def read_ranges(pairs: Any) -> tuple[range, ...]:
    return tuple(range(first, last + 1) for first, last in pairs)


def _read_player(record: Mapping[str, Any]) -> PlayerRecord:
    texts = {key: typed(record[key], str) for key in ("name", "kind", "mode")}
    tables = {key: typed(record[key], dict) for key in ("settings", "build")}
    return PlayerRecord(**texts, **tables, retired_from=record["retired_from"])


def _read_series(record: Mapping[str, Any]) -> Series:
    if not record["table"].isidentifier():  # it names a folder
        raise ValueError(record["table"])
    player = None if record["player"] is None else _read_player(record["player"])
    seed = typed(record["seed"], int, type(None))
    return Series(record["table"], Game.from_record(record["game"]), player, seed)


@dataclass(frozen=True)
class Entry:
    id: str  # names its files; a player's name may be any text, so that will not do
    series: Series
    ranges: tuple[range, ...] = ()  # of the deal numbers asked for
    asked: int = 0  # deals in all, with those from files
    former_ids: tuple[str, ...] = ()  # which its files may still have

    @classmethod
    def of(cls, series: Series) -> "Entry":
        """The id follows from the definition, so copies of one run share it and no others do."""
        game = series.game.identity | dict(series.game.variant.keys)  # without its file and title
        return cls(digest_id(series.to_record() | {"game": game}), series)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Entry":
        return cls(
            typed(record["id"], str),
            _read_series(record),
            read_ranges(record["ranges"]),
            typed(record["asked"], int),
            tuple(typed(former, str) for former in record["former_ids"]),
        )

    def to_record(self) -> dict[str, Any]:
        ranges = [[numbers[0], numbers[-1]] for numbers in self.ranges]
        deals = {"ranges": ranges, "asked": self.asked, "former_ids": list(self.former_ids)}
        return {"id": self.id} | self.series.to_record() | deals

    def redefined(self, series: Series) -> "Entry":
        """The same rows as another series."""
        former_ids = (*self.former_ids, self.id)
        return replace(self, id=Entry.of(series).id, series=series, former_ids=former_ids)

    def with_range(self, numbers: range) -> "Entry":
        merged: list[range] = []
        for each in sorted([*self.ranges, numbers], key=lambda each: each.start):
            if merged and each.start <= merged[-1].stop:
                merged[-1] = range(merged[-1].start, max(merged[-1].stop, each.stop))
            else:
                merged.append(each)
        return replace(self, ranges=tuple(merged))

    def ranges_hold(self, numbers: Longs) -> NDArray[np.bool_]:
        held = np.zeros(len(numbers), bool)
        for each in self.ranges:
            held |= (each[0] <= numbers) & (numbers <= each[-1])
        return held
