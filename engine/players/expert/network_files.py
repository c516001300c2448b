"""A network as a NumPy `.npz` file, with an array for each input and layer under its own name."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np

from pauchok.engine.errors import InputError, in_source
from pauchok.engine.game.rules import Rules
from pauchok.engine.kernels.jit import Floats, Shorts
from pauchok.engine.kernels.vectors import WIDTH
from pauchok.engine.players.expert.inputs import INPUT_ROWS, INPUTS
from pauchok.engine.players.expert.network import (
    BANK_ROWS,
    CARD_LEVELS,
    DEAL_LEVELS,
    FIRST_BANK,
    KINDS,
    OUTPUT_BIAS,
    OUTPUTS,
    SECOND_BIAS,
    STEP,
    Network,
    in_steps,
    new_network,
    new_weights,
)
from pauchok.engine.search.features import FEATURES
from pauchok.engine.search.scores import UNIT
from pauchok.engine.textfiles import KILOBYTE, check_format_version, read_bytes

FORMAT_VERSION = 3
MOST_UNITS = 8 * WIDTH
MOST_POINTS_PER_LOGIT = 16 * UNIT
ODDS_ROUNDS = 5  # there is a factor for 0 to 4 deals to come
_SIZE_LIMIT = 32 * KILOBYTE**2  # packed or unpacked
_INPUT_PREFIX = "input_"
_NO_NETWORK_FILE = "it is not a network file. Give one that pauchok tune expert wrote."

_Factor = Annotated[float, msgspec.Meta(gt=0)]
_Factors = Annotated[list[_Factor], msgspec.Meta(min_length=ODDS_ROUNDS, max_length=ODDS_ROUNDS)]


class ValueModel(NamedTuple):
    """A network, with the linear score that it was trained to correct."""

    weights: Floats
    steps: Shorts
    points: Mapping[str, int]
    points_per_logit: int
    odds: Mapping[str, Sequence[float]] = {}  # its calibration, by the fingerprint of a game
    training: Mapping[str, Any] = {}  # what `tune` needs to go on with it

    @classmethod
    def of(cls, weights: Floats, points: Mapping[str, int], points_per_logit: int) -> "ValueModel":
        return cls(weights, in_steps(weights), points, points_per_logit)

    def network(self, rules: Rules) -> Network:
        """Fresh kernel state, for one thread."""
        return new_network(rules, self.weights, self.steps, self.points_per_logit)


def layers_of(weights: Floats) -> dict[str, Floats]:
    """The parts of a matrix of weights, as views of it. Where banks count, they come first."""
    banks = weights[FIRST_BANK:].reshape(-1, BANK_ROWS, WIDTH)
    return {
        "first_layer": banks[:, :INPUT_ROWS],
        "second_layer": banks[:, INPUT_ROWS:],
        "second_bias": weights[SECOND_BIAS],
        "outputs": weights[OUTPUTS:OUTPUT_BIAS],
        "output_bias": weights[OUTPUT_BIAS, : len(KINDS)],
        "card_levels": weights[CARD_LEVELS],
        "deal_levels": weights[DEAL_LEVELS],
    }


def _stored_layers(weights: Floats) -> dict[str, Floats]:
    """A file holds the first layer input by input."""
    layers, inputs, first = layers_of(weights), {}, 0
    banks = layers.pop("first_layer")
    for name, sizes in INPUTS.items():
        rows = banks[:, first : (first := first + int(np.prod(sizes)))]
        inputs[_INPUT_PREFIX + name] = rows.reshape(len(banks), *sizes, WIDTH)
    return inputs | layers


def model_bytes(model: ValueModel) -> bytes:
    layers = {
        name: np.rint(layer / STEP).astype(np.int16) if name.startswith(_INPUT_PREFIX) else layer
        for name, layer in _stored_layers(model.weights).items()
    }
    file = io.BytesIO()
    np.savez_compressed(
        file,
        allow_pickle=False,
        format_version=FORMAT_VERSION,
        features=list(model.points),
        points=list(model.points.values()),
        points_per_logit=model.points_per_logit,
        odds=json.dumps(model.odds),
        training=json.dumps(model.training),
        **layers,
    )
    return file.getvalue()


def _arrays_in(data: bytes) -> dict[str, Floats]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _SIZE_LIMIT:
            raise InputError(_NO_NETWORK_FILE)
    with np.load(io.BytesIO(data)) as file:
        return {name: np.asarray(array) for name, array in file.items()}


def _weights_from(arrays: Mapping[str, Floats]) -> Floats:
    """An input that the file lacks is one that its network ignores."""
    if not 0 < len(arrays["second_layer"]) * WIDTH <= MOST_UNITS:
        raise InputError(f"its first layer must have {WIDTH} to {MOST_UNITS} units. Train it anew.")
    weights = new_weights(len(arrays["second_layer"]))
    layers = _stored_layers(weights)
    for name in arrays.keys() | {name for name in layers if not name.startswith(_INPUT_PREFIX)}:
        if name not in layers or arrays[name].shape != layers[name].shape:
            raise InputError(f"this version has no {name} of that size. Train the network anew.")
        layers[name][...] = arrays[name] * (STEP if name.startswith(_INPUT_PREFIX) else 1)
    if not np.all(np.abs(weights) <= np.iinfo(np.int16).max * STEP):
        raise InputError("its weights are out of range. Train it anew, at a lower rate.")
    return weights


def _model_from(arrays: dict[str, Floats]) -> ValueModel:
    names, values = arrays.pop("features").tolist(), arrays.pop("points").tolist()
    points = {name: int(value) for name, value in zip(names, values, strict=True)}
    points_per_logit = int(arrays.pop("points_per_logit"))
    known = all(name in FEATURES and abs(value) <= UNIT for name, value in points.items())
    if not known or not 0 < points_per_logit <= MOST_POINTS_PER_LOGIT:
        raise InputError("this version does not know its linear score. Train the network anew.")
    odds, training = (str(arrays.pop(name, "{}")) for name in ("odds", "training"))  # from format 3
    return ValueModel.of(_weights_from(arrays), points, points_per_logit)._replace(
        odds=msgspec.json.decode(odds, type=dict[str, _Factors]),
        training=msgspec.json.decode(training, type=dict[str, Any]),
    )


class NetworkFile(NamedTuple):
    """Its bytes travel with a player, so a file that changes during a run does no harm."""

    name: str
    data: bytes

    @classmethod
    def at(cls, path: Path) -> "NetworkFile":
        return cls(str(path), read_bytes(path, _SIZE_LIMIT))

    @classmethod
    def of(cls, name: str, model: ValueModel) -> "NetworkFile":
        return cls(name, model_bytes(model))

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]

    def model(self) -> ValueModel:
        try:
            arrays = _arrays_in(self.data)
            version = arrays.pop("format_version").item()
        except (KeyError, ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error):
            raise InputError(f"{self.name}: {_NO_NETWORK_FILE}") from None
        check_format_version(version, FORMAT_VERSION, self.name)
        try:
            return _model_from(arrays)
        except InputError as error:
            raise in_source(self.name, error) from None
        except (KeyError, TypeError, ValueError, OverflowError, msgspec.DecodeError):
            raise InputError(f"{self.name}: {_NO_NETWORK_FILE}") from None
