"""A folder of results that is open for writing: who may, and what is left to do."""

import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import filelock
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.deals import Deals, NumberedDeals, OwnDeals
from pauchok.engine.game.terms import UNKNOWN
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Longs
from pauchok.engine.running.tasks import SCHEMAS, Request, Solve, series_id
from pauchok.engine.storage.manifest import MANIFEST, Manifest
from pauchok.engine.storage.parts import Part, PartWriter, list_parts
from pauchok.engine.writing import PARTIAL_FILES, check_writable

_LOCK = ".lock"
_OUR_LEFTOVERS = {_LOCK, PARTIAL_FILES.replace("*", MANIFEST)}


class Patcher:
    """Replaces one stored `unknown` verdict with the result of a larger budget."""

    def __init__(self, part: Part, row: int) -> None:
        self._part, self._row = part, row

    def add(self, table: pa.Table) -> None:
        if (old := self._part.read()) is not None:
            self._part.write(pa.concat_tables([old[: self._row], table, old[self._row + 1 :]]))

    def flush(self) -> None:
        pass


class Missing(NamedTuple):
    deals: Deals
    keeper: PartWriter | Patcher | None


def check_folder(folder: Path) -> None:
    """Refuse a folder that is someone else's, or that cannot be written."""
    try:
        names = {path.name for path in folder.iterdir()}
    except OSError:
        names = set()
    if MANIFEST in names:
        Manifest.read(folder)
    elif names - _OUR_LEFTOVERS:
        raise InputError(
            f"{folder} has other files in it and no {MANIFEST}. Choose a new or empty folder."
        )
    check_writable(folder)


def _places(table: pa.Table, deals: Deals) -> Longs:
    """Each row's index among the deals, or -1."""
    if isinstance(deals, OwnDeals):
        found = pc.index_in(table["label"], pa.array(deals.labels, pa.string()))
        return np.asarray(found.fill_null(-1).to_numpy(), np.int64)
    places = table["deal"].to_numpy() - deals.numbers.start
    return np.where((places >= 0) & (places < len(deals)), places, -1)


def _may_hold(part: Part, deals: Deals) -> bool:
    if part.numbers is None or isinstance(deals, OwnDeals):
        return part.numbers is None and isinstance(deals, OwnDeals)
    return part.numbers.start < deals.numbers.stop and deals.numbers.start < part.numbers.stop


def _uncovered(deals: NumberedDeals, covered: list[range]) -> Iterator[Deals]:
    start = deals.numbers.start
    for numbers in [*covered, range(deals.numbers.stop, deals.numbers.stop)]:
        if start < numbers.start:
            yield NumberedDeals(range(start, numbers.start))
        start = max(start, numbers.stop)


class Store:
    def __init__(self, folder: Path) -> None:
        check_folder(folder)
        self.folder, self._lock = folder, filelock.FileLock(folder / _LOCK, timeout=0)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"another pauchok is writing to {folder}. Wait for it, or use another folder."
            ) from None
        except OSError as error:
            raise InputError(
                f"cannot write in {folder}: {error.strerror}. Choose another folder."
            ) from None
        if not (folder / MANIFEST).exists():
            Manifest().write(folder)
        self._parts: dict[str, list[Part]] = {}
        for kind in SCHEMAS:
            for partial in (folder / kind).glob(PARTIAL_FILES):
                partial.unlink()

    def close(self) -> None:
        self._lock.release()

    def _own_tables(self, series: str) -> Iterator[pa.Table]:
        tables = (part.read() for part in self._parts.get(series, []) if part.numbers is None)
        return (table for table in tables if table is not None)

    def _check_cards(self, manifest: Manifest, game: Game, deals: OwnDeals) -> None:
        """An id names one deal in the whole folder, or comparisons would pair different deals."""
        cards = deals.columns()["cards"]
        for key, series in manifest.series.items():
            if (series.columns["variant"], series.columns["suits"]) != (
                game.variant.name,
                game.suits,
            ):
                continue
            for table in self._own_tables(key):
                places = _places(table, deals)
                table = table.filter(places >= 0)
                edited = table.filter(pc.not_equal(table["cards"], cards.take(places[places >= 0])))
                if len(edited):
                    raise InputError(
                        f"deal {quote(edited['label'][0])} has other cards than when {self.folder} "
                        "stored it. Give it a new id, or use another --out folder."
                    )

    def admit(self, requests: Sequence[Request]) -> None:
        """Check all requests against what is stored, then record them."""
        manifest, checked = Manifest.read(self.folder), set()
        self._parts = list_parts(self.folder)
        for task, deals in requests:
            series = manifest.admit(task, self.folder)
            if isinstance(deals, NumberedDeals):
                series.ask_for(deals.numbers)
                continue
            if (task.game, deals) not in checked:
                checked.add((task.game, deals))
                self._check_cards(manifest, task.game, deals)
            others = sum(
                int((_places(t, deals) < 0).sum()) for t in self._own_tables(series_id(task))
            )
            series.own_deals = max(series.own_deals, others + len(deals))
        manifest.write(self.folder)

    def _sound_parts(self, request: Request) -> Iterator[tuple[Part, pa.Table]]:
        for part in self._parts.get(series_id(request.task), []):
            if not _may_hold(part, request.deals):
                continue
            if (table := part.read()) is not None:
                yield part, table
            else:
                logging.getLogger("pauchok").warning(
                    "Note: %s is damaged; its deals will be done again.", part.path
                )
                part.path.unlink(missing_ok=True)

    def recall(self, request: Request, take: Callable[[pa.Table], None]) -> list[Missing]:
        """Hand over the stored rows of an admitted request, and return what is still to do."""
        task, deals = request
        gaps, covered, held = [], [], set()
        for part, table in self._sound_parts(request):
            places = _places(table, deals)
            final = places >= 0
            if isinstance(task, Solve):
                unknown = pc.equal(table["verdict"], UNKNOWN).to_numpy()
                again = final & unknown & (table["budget"].to_numpy() < task.budget)
                gaps += [
                    Missing(deals[int(places[row]) : int(places[row]) + 1], Patcher(part, row))
                    for row in np.flatnonzero(again).tolist()
                ]
                final &= ~again
            if part.numbers is None:
                held.update(places.tolist())
            else:
                covered.append(part.numbers)
            take(table if final.all() else table.filter(final))
        if isinstance(deals, NumberedDeals):
            missing = list(_uncovered(deals, covered))
        else:
            missing = [deals.pick([index for index in range(len(deals)) if index not in held])]
        return gaps + [
            Missing(some, PartWriter(self.folder, task.kind, series_id(task)))
            for some in missing
            if len(some)
        ]
