"""The chance of a win from an end, by one layer of units over the rows of `inputs.py`."""

import functools
import io
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.rules import Rules
from pauchok.engine.kernels.jit import Floats, Ints, Shorts, at, kernel
from pauchok.engine.kernels.vectors import as_floats, load_row, total, where_positive
from pauchok.engine.search.weights import DATA
from pauchok.engine.solver.klondike.state import has_open_stock
from pauchok.engine.textfiles import check_format_version

FORMAT_VERSION = 1
STEP = 1 / 512  # of a weight of the first layer, which is a whole number so that sums are exact


class PatternNetwork(NamedTuple):
    first_layer: Shorts  # by row and unit, in steps
    outputs: Floats  # by stage and unit


def patterns_of(rules: Rules) -> str:
    """The family whose network plays. That for threes serves wherever several cards are turned."""
    return "klondike" if has_open_stock(rules) else "klondike-by-threes"


def patterns_path(family: str, data: Path = DATA) -> Path:
    return data / f"patterns-{family}.npz"


@functools.cache
def shipped_patterns(family: str) -> PatternNetwork:
    with np.load(patterns_path(family)) as file:
        check_format_version(file["format_version"].item(), FORMAT_VERSION, family)
        return PatternNetwork(file["first_layer"], file["outputs"])


def patterns_bytes(network: PatternNetwork) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, format_version=FORMAT_VERSION, **network._asdict())
    return file.getvalue()


@kernel
def logit_of(network: PatternNetwork, rows: Ints, count: int, stage: int) -> float:
    sums = load_row(network.first_layer, int(rows[0]))
    for index in range(1, count):
        sums = sums + load_row(network.first_layer, int(rows[at(index)]))
    units = as_floats(sums)
    return total(where_positive(units, units) * load_row(network.outputs, stage)) * STEP
