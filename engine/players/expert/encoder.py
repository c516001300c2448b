"""The arrays in which a position's inputs are listed, and what several inputs look up."""

from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import (
    FACES,
    RANKS,
    SUIT_STEP,
    rank_of,
)
from pauchok.engine.game.rules import Rules, foundation_count
from pauchok.engine.game.table import (
    Table,
    foundation_top,
)
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, at, kernel
from pauchok.engine.kernels.vectors import (
    BLOCK,
    copy_block,
)
from pauchok.engine.players.expert.column_inputs import (
    ColumnCache,
    new_column_cache,
    run_of,
    summary_of,
)
from pauchok.engine.players.expert.inputs import (
    MAX_INPUTS,
    kind_of,
)

# Where the nearest card is that a run could move to, if not under 0, 1 or 2 other runs.
DEEP, SAME_COLUMN, NOT_IN_SIGHT = range(3, 6)

_FACES_AND_KINDS = 2 * FACES
_FAR = NOT_IN_SIGHT * SUIT_STEP + SUIT_STEP - 1  # in no column
UNSEEN_FACES, UNSEEN_CARDS, EXPOSED_KINDS, EXPOSED_TWICE = range(4)


class Encoder(NamedTuple):
    rows: Shorts
    columns: ColumnCache
    unseen: Bytes  # by face, then by kind
    totals: Longs
    nearest: Bytes  # by face, then by kind: the depth and column of the shallowest run's tail


def new_encoder(rules: Rules) -> Encoder:
    rows, unseen = np.zeros(MAX_INPUTS, np.int16), np.zeros(_FACES_AND_KINDS, np.uint8)
    nearest = np.full(_FACES_AND_KINDS + BLOCK, _FAR, np.uint8)  # the last block wipes the others
    return Encoder(rows, new_column_cache(rules), unseen, np.zeros(4, np.int64), nearest)


@kernel
def unseen_copies(encoder: Encoder, face: int) -> int:
    return int(np.int64(encoder.unseen[at(face)]))


@kernel
def unseen_faces(encoder: Encoder) -> int:
    return int(encoder.totals[UNSEEN_FACES])


@kernel
def exposed_kinds(encoder: Encoder) -> int:
    """A set, for the position whose inputs were last listed."""
    return int(encoder.totals[EXPOSED_KINDS])


@kernel
def of_kind(kind: int) -> int:
    """Its place in `unseen` and `nearest`."""
    return FACES + kind


@kernel
def note_tails(encoder: Encoder, rules: Rules) -> None:
    for start in range(0, _FACES_AND_KINDS, BLOCK):
        copy_block(encoder.nearest, start, encoder.nearest, _FACES_AND_KINDS)
    for column in range(rules.columns):
        for index in range(summary_of(encoder.columns, column)["runs"]):
            run = run_of(encoder.columns, column, index)
            place = min(run["depth"], DEEP) * SUIT_STEP + column
            for key in (at(run["tail"]), at(of_kind(kind_of(rules, run["tail"])))):
                encoder.nearest[key] = min(place, np.int64(encoder.nearest[key]))


@kernel
def whereabouts(encoder: Encoder, key: int, column: int) -> int:
    place = int(np.int64(encoder.nearest[at(key)]))
    return SAME_COLUMN if place & (SUIT_STEP - 1) == column else place >> 4


@kernel
def gap_to_foundation(rules: Rules, table: Table, card: int) -> int:
    gap = RANKS
    for foundation in range(foundation_count(rules)):
        distance = card - foundation_top(table, foundation) - 1
        gap = min(gap, distance if 0 <= distance < rank_of(card) else RANKS)
    return gap
