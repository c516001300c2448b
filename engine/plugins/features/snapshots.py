"""A feature as it is now, with all that it refers to: fit to compile, to send and to compare."""

import functools
import inspect
import math
import pickle
import random
import threading
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType

import numpy as np

from pauchok.engine.errors import InputError, PlayerError
from pauchok.engine.game.notation import Move, decode_move, encode_move
from pauchok.engine.game.position import Position, numbered_position, table_of
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.table import TABLE_SIZE
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.games import numbered_openings, stream_seeds
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.plugins.digests import code_digest
from pauchok.engine.plugins.features.compiling import CompiledFeature, compile_feature, interpreted
from pauchok.engine.plugins.features.copies import copied
from pauchok.engine.plugins.features.diagnosis import agree, place_of, what_went_wrong
from pauchok.engine.plugins.features.visible import VisibleTable, move_in, probe_of
from pauchok.engine.plugins.user_code import pickled_with_code

_SAMPLE_DEALS = 64
_SAMPLE_GAMES = 5  # of those deals, evenly from the one that got least far to the furthest
_STEPS_OF_A_GAME = 16

_lock = threading.RLock()


@dataclass(frozen=True)
class Snapshot:
    name: str
    digest: str
    takes_move: bool
    meaning: str = field(compare=False)
    pickled: bytes = field(compare=False, repr=False)
    file: Path | None = field(compare=False)  # that a TOML player names for it

    def address(self) -> int:
        """Of a C function from a probe to the value. It is compiled once in a process."""
        with _lock:
            return _compiled(self).address

    def check(self, game: Game) -> None:
        """Refuse it if its compiled values in this game are not those of plain Python."""
        with _lock:
            _check(self, game)

    def what_went_wrong(self, probe: Bytes) -> str:
        function = pickle.loads(self.pickled)
        arguments = (VisibleTable(probe), *([move_in(probe)] if self.takes_move else []))
        value = _compiled(self).value_at(probe)
        return what_went_wrong(lambda: function(*arguments), value, place_of(function))


def takes_move(function: FunctionType) -> bool:
    """A second parameter is the move, unless it has a default and another name."""
    second = list(inspect.signature(function).parameters.values())[1:2]
    return any(each.name == "move" or each.default is each.empty for each in second)


def snapshot_of(function: FunctionType, file: Path | None = None) -> Snapshot:
    name, copy = function.__name__.lower(), copied(function)
    try:
        pickled = pickled_with_code(copy)
    except Exception as error:
        raise InputError(
            f"{place_of(function)}: the feature {name} cannot be compiled ({error}). Let it use "
            "only numbers, tuples and NumPy arrays."
        ) from None
    meaning = " ".join((function.__doc__ or "").split())
    return Snapshot(name, code_digest(copy), takes_move(function), meaning, pickled, file)


@functools.cache
def _compiled(snapshot: Snapshot) -> CompiledFeature:
    return compile_feature(snapshot.name, pickle.loads(snapshot.pickled), snapshot.takes_move)


def _sample_games(game: Game) -> dict[int, list[Move]]:
    """Some of greedy's games, by their deals."""
    numbers = FIRST_TRAINING_DEAL + np.arange(_SAMPLE_DEALS)
    seeds = stream_seeds(0, numbers.astype(np.uint64))
    moves = np.zeros((_SAMPLE_DEALS, MOVE_LIMIT), np.int16)
    greedy = CompiledPlayer("greedy", "greedy")
    results = greedy.play(game, numbered_openings(game, numbers), seeds, moves=moves)
    by_progress = np.lexsort((results["turned_up"], results["removed"]))
    picked = by_progress[np.linspace(0, _SAMPLE_DEALS - 1, _SAMPLE_GAMES, dtype=int)]
    lines = {int(numbers[each]): moves[each, : results["move_count"][each]] for each in picked}
    return {number: list(map(decode_move, line.tolist())) for number, line in lines.items()}


def _probe_after(game: Game, position: Position, move: Move) -> Bytes:
    """As a search imagines it: a card that the move turns up is not yet seen."""
    probe, imagined = probe_of(position), Position(game, table_of(position.view()))
    if not move.is_deal:
        imagined.push(move)
    probe[:TABLE_SIZE] = table_of(imagined)
    return probe


@functools.cache
def _sample_probes(game: Game, takes_move: bool) -> list[Bytes]:
    """From every stage of play, with the move that was made and with another legal one."""
    rng, probes = random.Random(0), []
    for number, line in _sample_games(game).items():
        position = numbered_position(game, number)
        steps = set(np.linspace(0, len(line) - 1, _STEPS_OF_A_GAME, dtype=int))
        for step, played in enumerate(line):
            if step in steps or (played.is_deal and not game.variant.has_waste):
                for move in (played, rng.choice(position.legal_moves())):
                    probes.append(
                        probe_of(position, encode_move(move))
                        if takes_move
                        else _probe_after(game, position, move)
                    )
            position.push(played)
    return probes


@functools.cache
def _check(snapshot: Snapshot, game: Game) -> None:
    compiled = _compiled(snapshot).value_at
    plain = interpreted(pickle.loads(snapshot.pickled), snapshot.takes_move)
    for probe in _sample_probes(game, snapshot.takes_move):
        # Where compiled code fails, Python might never return. Play reports such a failure.
        value = compiled(probe)
        with np.errstate(all="ignore"):
            if math.isfinite(value) and not agree(plain(probe), value):
                raise PlayerError(
                    f"on a sample position of {game.title}, the feature {snapshot.name} "
                    f"{snapshot.what_went_wrong(probe)}"
                )
